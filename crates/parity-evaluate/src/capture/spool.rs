//! Named artifacts. A stream is in memory while it is small, and on disk after that.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use parity_config::scenario::Source;
use parity_diff::{Input, Replacements};

/// The most that a program may print on each stream.
pub const MAX_STREAM_BYTES: u64 = 256 << 20;
const MEMORY_BYTES: usize = 1 << 20;
const TAIL_BYTES: u64 = 64 << 10;

/// In the order in which they were added.
#[derive(Default)]
pub struct Artifacts(Vec<(Source, Spool)>);

impl Artifacts {
    pub fn get(&self, source: &Source) -> Option<&Spool> {
        self.iter().find(|(own, _)| *own == source).map(|(_, spool)| spool)
    }

    pub fn or_empty(&self, source: &Source) -> &Spool {
        static EMPTY: Spool = Spool { head: Vec::new(), spilled: None, length: 0 };
        self.get(source).unwrap_or(&EMPTY)
    }

    /// Adds an empty one if there is none.
    pub fn entry(&mut self, source: &Source) -> &mut Spool {
        let at = self.0.iter().position(|(own, _)| own == source).unwrap_or_else(|| {
            self.0.push((source.clone(), Spool::default()));
            self.0.len() - 1
        });
        &mut self.0[at].1
    }

    pub(super) fn replace(&mut self, replacements: &Replacements) {
        self.0.iter_mut().for_each(|(_, spool)| spool.replace(replacements));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Source, &Spool)> {
        self.0.iter().map(|(source, spool)| (source, spool))
    }
}

impl FromIterator<(Source, Spool)> for Artifacts {
    fn from_iter<I: IntoIterator<Item = (Source, Spool)>>(artifacts: I) -> Self {
        Self(artifacts.into_iter().collect())
    }
}

/// It stays in memory, whatever its size.
impl From<Vec<u8>> for Spool {
    fn from(head: Vec<u8>) -> Self {
        Self { length: head.len() as u64, head, spilled: None }
    }
}

impl From<String> for Spool {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

#[derive(Default)]
pub struct Spool {
    /// All of it, or its start.
    head: Vec<u8>,
    /// All of it, once it is large.
    spilled: Option<(PathBuf, File)>,
    length: u64,
}

impl Spool {
    /// Fails with `FileTooLarge` at the limit. `fresh_path` names the file for a large one.
    pub fn push(&mut self, bytes: &[u8], fresh_path: impl FnOnce() -> PathBuf) -> io::Result<()> {
        self.length += bytes.len() as u64;
        if self.length > MAX_STREAM_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        if self.spilled.is_none() && self.length > MEMORY_BYTES as u64 {
            let path = fresh_path();
            let file = File::create_new(&path)?;
            self.spilled.insert((path, file)).1.write_all(&self.head)?;
        }
        self.head.extend_from_slice(&bytes[..bytes.len().min(MEMORY_BYTES - self.head.len())]);
        self.spilled.as_mut().map_or(Ok(()), |(_, file)| file.write_all(bytes))
    }

    pub fn of(bytes: &[u8], fresh_path: impl FnOnce() -> PathBuf) -> io::Result<Self> {
        let mut spool = Self::default();
        spool.push(bytes, fresh_path).map(|()| spool)
    }

    /// Leaves a large one as it is.
    pub fn replace(&mut self, replacements: &Replacements) {
        if let (None, Cow::Owned(replaced)) = (&self.spilled, replacements.apply(&self.head)) {
            (self.length, self.head) = (replaced.len() as u64, replaced);
        }
    }

    pub fn size(&self) -> u64 {
        self.length
    }

    pub fn input(&self) -> Input<'_> {
        self.spilled.as_ref().map_or(Input::Bytes(&self.head), |(path, _)| Input::File(path))
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// Its end, if that lies past the head.
    pub fn tail(&self) -> io::Result<Vec<u8>> {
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
