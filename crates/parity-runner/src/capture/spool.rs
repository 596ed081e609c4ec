//! One stream of a program: in memory while it is small, and on disk after that.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use parity_diff::{Input, Replacements};

use crate::sandbox::Scratch;

/// The most that a program may print on each stream.
pub(crate) const MAX_STREAM_BYTES: u64 = 256 << 20;
const MEMORY_BYTES: usize = 1 << 20;
const TAIL_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub(crate) struct Spool {
    /// All of it, or its start.
    head: Vec<u8>,
    /// All of it, once it is large.
    spilled: Option<(PathBuf, File)>,
    length: u64,
}

impl Spool {
    /// Fails with `FileTooLarge` at the limit.
    pub(crate) fn push(&mut self, bytes: &[u8], scratch: &Scratch) -> io::Result<()> {
        self.length += bytes.len() as u64;
        if self.length > MAX_STREAM_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        if self.spilled.is_none() && self.length > MEMORY_BYTES as u64 {
            let path = scratch.fresh_path("stream-");
            let file = File::create_new(&path)?;
            self.spilled.insert((path, file)).1.write_all(&self.head)?;
        }
        self.head.extend_from_slice(&bytes[..bytes.len().min(MEMORY_BYTES - self.head.len())]);
        self.spilled.as_mut().map_or(Ok(()), |(_, file)| file.write_all(bytes))
    }

    pub(crate) fn of(bytes: &[u8], scratch: &Scratch) -> io::Result<Self> {
        let mut spool = Self::default();
        spool.push(bytes, scratch).map(|()| spool)
    }

    /// Leaves a large one as it is.
    pub(crate) fn replace(&mut self, replacements: &Replacements) {
        if let (None, Cow::Owned(replaced)) = (&self.spilled, replacements.apply(&self.head)) {
            (self.length, self.head) = (replaced.len() as u64, replaced);
        }
    }

    pub(crate) fn len(&self) -> u64 {
        self.length
    }

    pub(crate) fn input(&self) -> Input<'_> {
        self.spilled.as_ref().map_or(Input::Bytes(&self.head), |(path, _)| Input::File(path))
    }

    pub(crate) fn head(&self) -> &[u8] {
        &self.head
    }

    /// Its end, if that lies past the head.
    pub(crate) fn tail(&self) -> io::Result<Vec<u8>> {
        let Some((_, file)) = &self.spilled else { return Ok(Vec::new()) };
        let mut tail = vec![0; TAIL_BYTES as usize];
        file.read_exact_at(&mut tail, self.length - TAIL_BYTES).map(|()| tail)
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        // The scratch folder goes in the end anyway.
        self.spilled.iter().for_each(|(path, _)| _ = fs::remove_file(path));
    }
}
