//! Opens a table of any size as text with one record after another: CSV stays CSV, and every other format becomes
//! lines of JSON. So one reader of each serves them all, in memory and as a stream.

pub(crate) mod csv;
mod fixed;
mod parquet;
mod property;
pub(crate) mod sqlite;
mod write;

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::Path;

pub use self::csv::CsvSettings;
pub use self::fixed::{FieldType, FixedField, FixedLayout};
pub(crate) use self::property::{Property, Subject};
use super::{Format, Unreadable};
use crate::input::{MAX_LOADED_BYTES, check_size};
use crate::store::Store;
use crate::{Error, Input};

/// How many times its own size a packed table may unpack to, once that is more than can be loaded.
const MAX_PACKING_RATIO: u64 = 250;

#[derive(Default)]
pub(crate) struct Opened<'a> {
    pub(crate) text: Store<'a>,
    /// Those of a database. Any other text is one table.
    pub(crate) tables: Vec<NamedTable>,
    pub(crate) properties: Vec<Property>,
}

pub(crate) struct NamedTable {
    pub(crate) name: String,
    pub(crate) key: Vec<String>,
    /// Of its rows in the text.
    pub(crate) range: Range<u64>,
}

/// Why a table could not be opened.
enum Failure {
    Damaged(Unreadable),
    Other(Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::InvalidData => damaged(error),
            _ => Self::Other(error.into()),
        }
    }
}

fn damaged(cause: impl ToString) -> Failure {
    Failure::Damaged(Unreadable::new(cause.to_string()))
}

/// The inner error says that it is damaged.
pub(crate) fn open(input: Input<'_>, format: Format) -> Result<Result<Opened<'_>, Unreadable>, Error> {
    let opened = match format {
        Format::Csv(settings) => csv::open(input, settings),
        Format::Fixed(layout) => {
            unpacked(input).map_err(Failure::from).and_then(|it| fixed::open(it, layout))
        }
        Format::Parquet => on_disk(input, parquet::open),
        Format::Sqlite => on_disk(input, sqlite::open),
        _ => plain(input).map_err(Failure::from),
    };
    match opened {
        Ok(opened) => Ok(Ok(opened)),
        Err(Failure::Damaged(cause)) => Ok(Err(cause)),
        Err(Failure::Other(error)) => Err(error),
    }
}

/// The text of an artifact in any format, unpacked and in memory. A table's properties are added to `properties`.
pub(crate) fn load<'a>(
    input: Input<'a>,
    format: Format,
    properties: &mut Vec<Property>,
) -> Result<Result<Cow<'a, [u8]>, Unreadable>, Error> {
    if !format.is_table() || format == Format::Jsonl {
        return if format.unpacks() { input.load_unpacked() } else { input.load().map(Ok) };
    }
    let opened = match open(input, format)? {
        Ok(opened) => opened,
        Err(damage) => return Ok(Err(damage)),
    };
    check_size(opened.text.len())?;
    properties.extend(opened.properties);
    Ok(Ok(opened.text.read(0..opened.text.len())?.into()))
}

fn plain(input: Input<'_>) -> io::Result<Opened<'_>> {
    if input.packing()?.is_none() {
        return Ok(Opened { text: Store::of(input)?, ..Opened::default() });
    }
    let (mut opened, mut reader, mut block) = (Opened::default(), unpacked(input)?, vec![0; 64 << 10]);
    while let length @ 1.. = reader.read(&mut block)? {
        opened.text.push(&block[..length])?;
    }
    Ok(opened)
}

/// For the readers that must seek.
fn on_disk<T>(input: Input<'_>, read: fn(&Path) -> Result<T, Failure>) -> Result<T, Failure> {
    if let (Input::File(path), None) = (input, input.packing()?) {
        return read(path);
    }
    let mut copy = tempfile::NamedTempFile::new()?;
    io::copy(&mut unpacked(input)?, &mut copy)?;
    copy.flush()?;
    read(copy.path())
}

fn unpacked(input: Input<'_>) -> io::Result<impl Read> {
    let room = input.size()?.saturating_mul(MAX_PACKING_RATIO).max(MAX_LOADED_BYTES);
    Ok(Limited { reader: input.open_unpacked()?, room })
}

struct Limited<R> {
    reader: R,
    room: u64,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.room = self.room.checked_sub(length as u64).ok_or_else(|| {
            io::Error::other(format!(
                "it unpacks to more than the limit of {} MiB, and to more than {MAX_PACKING_RATIO} times its size",
                MAX_LOADED_BYTES >> 20
            ))
        })?;
        Ok(length)
    }
}
