//! A database at one moment. Its rows are on disk, and only their digests are in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::{Reader, Result, Row, Table};

/// No JSON text holds this byte.
const ROW_END: u8 = 0x1e;

pub struct Snapshot {
    pub(crate) tables: Vec<SavedTable>,
    file: File,
}

pub(crate) struct SavedTable {
    pub(crate) table: Table,
    /// Sorted.
    pub(crate) digests: Vec<u128>,
    place: Range<u64>,
}

impl Snapshot {
    /// The rows go to a file with no name in `folder`.
    pub fn take(reader: &mut dyn Reader, folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder)?;
        let (mut writer, mut tables, mut end) = (BufWriter::new(&file), Vec::new(), 0);
        for (index, table) in reader.tables().to_vec().into_iter().enumerate() {
            let (mut digests, start) = (Vec::new(), end);
            reader.rows(index, &mut |row| {
                digests.push(digest(row));
                end += row.0.len() as u64 + 1;
                writer.write_all(&row.0)?;
                Ok(writer.write_all(&[ROW_END])?)
            })?;
            digests.sort_unstable();
            tables.push(SavedTable { table, digests, place: start..end });
        }
        writer.flush()?;
        drop(writer);
        Ok(Self { tables, file })
    }

    pub(crate) fn rows(&self, saved: &SavedTable, mut take: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut reader = BufReader::new(Section(&self.file, saved.place.clone()));
        let mut row = Row::default();
        while reader.read_until(ROW_END, &mut row.0)? > 0 {
            row.0.pop();
            take(&row)?;
            row.clear();
        }
        Ok(())
    }
}

pub(crate) fn digest(row: &Row) -> u128 {
    Sha256::digest(&row.0).iter().take(16).fold(0, |number, byte| number << 8 | u128::from(*byte))
}

/// A part of a file that several threads read at once.
pub(crate) struct Section<'a>(pub(crate) &'a File, pub(crate) Range<u64>);

impl Read for Section<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(file, place) = self;
        let wanted = (place.end - place.start).min(buffer.len() as u64) as usize;
        let count = file.read_at(&mut buffer[..wanted], place.start)?;
        place.start += count as u64;
        Ok(count)
    }
}
