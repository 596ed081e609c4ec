//! Bytes that are kept in memory while they are few, and in a temporary file from then on.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use crate::Input;

const MEMORY_BYTES: usize = if cfg!(test) { 1 << 10 } else { 1 << 20 };
const BUFFER_BYTES: usize = MEMORY_BYTES / 8;
const CHUNK_BYTES: usize = MEMORY_BYTES / 128;

#[derive(Default)]
pub(crate) struct Store<'a> {
    /// It holds the first `in_file` bytes, and `rest` holds the others.
    file: Option<File>,
    in_file: u64,
    rest: Cow<'a, [u8]>,
}

impl<'a> Store<'a> {
    /// Only to be read.
    pub(crate) fn of(input: Input<'a>) -> io::Result<Self> {
        Ok(match input {
            Input::Bytes(bytes) => Self { rest: bytes.into(), ..Self::default() },
            Input::File(path) => {
                Self { file: Some(File::open(path)?), in_file: input.size()?, ..Self::default() }
            }
        })
    }

    pub(crate) fn len(&self) -> u64 {
        self.in_file + self.rest.len() as u64
    }

    /// Fills all of `buffer`.
    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let from_file = self.in_file.saturating_sub(offset).min(buffer.len() as u64);
        let (early, late) = buffer.split_at_mut(from_file as usize);
        self.file.iter().try_for_each(|file| file.read_exact_at(early, offset))?;
        let start = offset.saturating_sub(self.in_file) as usize;
        late.copy_from_slice(self.rest.get(start..start + late.len()).ok_or(io::ErrorKind::UnexpectedEof)?);
        Ok(())
    }

    /// As much of the range as there is.
    pub(crate) fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; range.end.min(self.len()).saturating_sub(range.start) as usize];
        self.read_at(range.start.min(self.len()), &mut bytes).map(|()| bytes)
    }

    /// All that lies before `end`, a piece at a time.
    pub(crate) fn pieces(&self, end: u64) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        (0..end)
            .step_by(BUFFER_BYTES)
            .map(move |start| self.read(start..end.min(start + BUFFER_BYTES as u64)))
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.rest.to_mut().extend_from_slice(bytes);
        if self.rest.len() < if self.file.is_some() { BUFFER_BYTES } else { MEMORY_BYTES } {
            return Ok(());
        }
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok);
        file.and_then(|file| self.file.insert(file).write_all(&self.rest)).map_err(|error| {
            let folder = std::env::temp_dir();
            io::Error::other(format!(
                "a large table needs room in `{}`, which cannot be written: {error}; set TMPDIR to another folder",
                folder.display()
            ))
        })?;
        self.in_file += self.rest.len() as u64;
        self.rest.to_mut().clear();
        Ok(())
    }
}

/// Lists of bytes that are written in any order, and then read one at a time.
pub(crate) struct Buckets {
    store: Store<'static>,
    /// For each bucket, its chunks in the store, and what follows them.
    all: Vec<(Vec<Range<u64>>, Vec<u8>)>,
}

impl Buckets {
    pub(crate) fn new(count: usize) -> Self {
        Self { store: Store::default(), all: vec![Default::default(); count] }
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    /// The bucket for an evenly spread number. A greater number never gets an earlier bucket.
    pub(crate) fn for_hash(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.all.len() as u128) >> u64::BITS) as usize
    }

    pub(crate) fn push(&mut self, bucket: usize, bytes: &[u8]) -> io::Result<()> {
        let (chunks, rest) = &mut self.all[bucket];
        if rest.len() + bytes.len() > CHUNK_BYTES {
            chunks.push(self.store.len()..self.store.len() + rest.len() as u64);
            self.store.push(rest)?;
            rest.clear();
        }
        rest.extend_from_slice(bytes);
        Ok(())
    }

    /// Adds the bucket's bytes to `out`.
    pub(crate) fn read(&self, bucket: usize, out: &mut Vec<u8>) -> io::Result<()> {
        let (chunks, rest) = &self.all[bucket];
        for chunk in chunks {
            let start = out.len();
            out.resize(start + (chunk.end - chunk.start) as usize, 0);
            self.store.read_at(chunk.start, &mut out[start..])?;
        }
        out.extend_from_slice(rest);
        Ok(())
    }

    /// If there is one bucket, all its bytes in order.
    pub(crate) fn into_store(mut self) -> io::Result<Store<'static>> {
        self.all.iter().try_for_each(|(_, rest)| self.store.push(rest))?;
        Ok(self.store)
    }
}
