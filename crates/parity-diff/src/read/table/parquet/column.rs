//! Reads one column of a row group, a value at a time.

use ::parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use ::parquet::data_type::DataType;
use ::parquet::schema::types::ColumnDescriptor;

use super::super::{Failure, damaged};
use super::value::{Kind, Stored};

const ROWS_AT_ONCE: usize = 256;

pub(super) struct Column {
    reader: ColumnReader,
    kind: Kind,
    /// The definition level at which a value is present.
    present: i16,
    batch: Batch,
    /// The places in the batch of the next levels, and of the next value.
    next_level: usize,
    next_value: usize,
}

#[derive(Default)]
struct Batch {
    levels: usize,
    /// Each is empty where the level is always 0.
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    /// The values that are present, as JSON, and where each ends.
    json: Vec<u8>,
    ends: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Levels {
    pub(super) definition: i16,
    pub(super) repetition: i16,
}

impl Column {
    pub(super) fn new(reader: ColumnReader, described: &ColumnDescriptor) -> Self {
        let (kind, present) = (Kind::of(described.self_type()), described.max_def_level());
        Self { reader, kind, present, batch: Batch::default(), next_level: 0, next_value: 0 }
    }

    /// Those of the next value, or `None` at the end.
    pub(super) fn levels(&mut self) -> Result<Option<Levels>, Failure> {
        if self.next_level == self.batch.levels {
            self.fill()?;
        }
        let level = |all: &[i16]| all.get(self.next_level).copied().unwrap_or(0);
        let levels =
            Levels { definition: level(&self.batch.definitions), repetition: level(&self.batch.repetitions) };
        Ok((self.next_level < self.batch.levels).then_some(levels))
    }

    /// The next value, which must be present or not as `is_present` says.
    pub(super) fn take(&mut self, is_present: bool) -> Result<&[u8], Failure> {
        let disagree = || damaged("its columns disagree about the number or the shape of its rows");
        self.levels()?
            .filter(|levels| (levels.definition == self.present) == is_present)
            .ok_or_else(disagree)?;
        self.next_level += 1;
        if !is_present {
            return Ok(&[]);
        }
        let end = *self.batch.ends.get(self.next_value).ok_or_else(disagree)?;
        let start = self.next_value.checked_sub(1).map_or(0, |before| self.batch.ends[before]);
        self.next_value += 1;
        Ok(&self.batch.json[start..end])
    }

    fn fill(&mut self) -> Result<(), Failure> {
        let kind = &self.kind;
        self.batch = match &mut self.reader {
            ColumnReader::BoolColumnReader(it) => Batch::read(it, kind, |it| Stored::Bool(*it)),
            ColumnReader::Int32ColumnReader(it) => Batch::read(it, kind, |it| Stored::Int32(*it)),
            ColumnReader::Int64ColumnReader(it) => Batch::read(it, kind, |it| Stored::Int64(*it)),
            ColumnReader::Int96ColumnReader(it) => Batch::read(it, kind, |it| Stored::Int96(it.data())),
            ColumnReader::FloatColumnReader(it) => Batch::read(it, kind, |it| Stored::Float(*it)),
            ColumnReader::DoubleColumnReader(it) => Batch::read(it, kind, |it| Stored::Double(*it)),
            ColumnReader::ByteArrayColumnReader(it) => Batch::read(it, kind, |it| Stored::Bytes(it.data())),
            ColumnReader::FixedLenByteArrayColumnReader(it) => {
                Batch::read(it, kind, |it| Stored::Bytes(it.data()))
            }
        }?;
        (self.next_level, self.next_value) = (0, 0);
        Ok(())
    }
}

impl Batch {
    fn read<T: DataType>(
        reader: &mut ColumnReaderImpl<T>,
        kind: &Kind,
        stored: fn(&T::T) -> Stored<'_>,
    ) -> Result<Self, Failure> {
        let (mut batch, mut values) = (Self::default(), Vec::new());
        let (definitions, repetitions) = (Some(&mut batch.definitions), Some(&mut batch.repetitions));
        (_, _, batch.levels) = reader.read_records(ROWS_AT_ONCE, definitions, repetitions, &mut values)?;
        for value in &values {
            kind.write(stored(value), &mut batch.json);
            batch.ends.push(batch.json.len());
        }
        Ok(batch)
    }
}
