//! Parquet as a list of records, with the logical type of each column.
//!
//! The rows are put together here from the columns, since the library's own rows round some times and refuse some types.

mod column;
mod durations;
mod field;
mod value;

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use ::parquet::errors::ParquetError;
use ::parquet::file::reader::{FileReader, SerializedFileReader};

use self::column::Column;
use self::field::Field;
use super::{Failure, Opened, Property, Subject, damaged};
use crate::Error;

/// A few bytes can stand for billions of rows. The text may have this size, or this many times the file's.
const MAX_TEXT_BYTES: u64 = 1 << 30;
const MAX_RATIO: u64 = 1000;

impl From<ParquetError> for Failure {
    fn from(error: ParquetError) -> Self {
        damaged(error.to_string().trim_start_matches("Parquet error: "))
    }
}

pub(super) fn open(path: &Path) -> Result<Opened<'static>, Failure> {
    let file = File::open(path)?;
    // The library panics at some kinds of damage.
    catch_unwind(AssertUnwindSafe(|| read(file))).unwrap_or_else(|_| Err(damaged("its pages are damaged")))
}

fn read(file: File) -> Result<Opened<'static>, Failure> {
    let limit = file.metadata()?.len().saturating_mul(MAX_RATIO).max(MAX_TEXT_BYTES);
    let reader = SerializedFileReader::new(file)?;
    let metadata = reader.metadata().file_metadata();
    let schema = metadata.schema_descr();
    let root = Field::root(schema.root_schema())?;
    let of_arrow =
        metadata.key_value_metadata().into_iter().flatten().find(|it| it.key == durations::SCHEMA_KEY);
    let units = of_arrow.and_then(|it| durations::units(it.value.as_ref()?)).unwrap_or_default();
    let types = root.types().map(|(name, kind)| {
        let unit = units.iter().find(|(column, _)| column == name.as_bytes());
        let kind = unit.map_or(kind, |(_, unit)| format!("duration in {unit}"));
        Property::new(Subject::Type, kind).of_column(name)
    });
    let (mut opened, mut line, mut rows) =
        (Opened { properties: types.collect(), ..Opened::default() }, Vec::new(), 0);
    for group in 0..reader.num_row_groups() {
        let group = reader.get_row_group(group)?;
        let count = group.metadata().num_rows();
        let columns = (0..schema.num_columns())
            .map(|at| Ok(Column::new(group.get_column_reader(at)?, &schema.column(at))));
        let mut columns = columns.collect::<Result<Vec<_>, Failure>>()?;
        for _ in 0..count {
            line.clear();
            root.write(&mut columns, &mut line)?;
            line.push(b'\n');
            opened.text.push(&line)?;
            if opened.text.len() > limit {
                return Err(Failure::Other(Error::Limit(format!(
                    "its rows take more than the limit of {} GiB, and more than {MAX_RATIO} times its size",
                    MAX_TEXT_BYTES >> 30
                ))));
            }
        }
        for column in &mut columns {
            if column.levels()?.is_some() {
                return Err(damaged("a column has more values than there are rows"));
            }
        }
        rows += count;
    }
    if rows != metadata.num_rows() {
        return Err(damaged(format!("it has {rows} rows, but says that it has {}", metadata.num_rows())));
    }
    Ok(opened)
}
