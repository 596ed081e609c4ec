//! Where an artifact's bytes are: in memory, or in a file that may be too large to load.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::Error;

/// The most that is held in memory for one side.
pub(crate) const MAX_LOADED_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    Bytes(&'a [u8]),
    /// A regular file.
    File(&'a Path),
}

impl<'a> Input<'a> {
    pub fn size(self) -> io::Result<u64> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.len() as u64),
            Self::File(path) => Ok(fs::metadata(path)?.len()),
        }
    }

    pub fn load(self) -> Result<Cow<'a, [u8]>, Error> {
        check_size(self.size()?)?;
        match self {
            Self::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::File(path) => Ok(Cow::Owned(fs::read(path)?)),
        }
    }

    pub fn open(self) -> io::Result<Box<dyn Read + Send + 'a>> {
        match self {
            Self::Bytes(bytes) => Ok(Box::new(bytes)),
            Self::File(path) => Ok(Box::new(File::open(path)?)),
        }
    }

    pub(crate) fn read_at(self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => bytes.get(offset as usize..).unwrap_or_default().read_exact(buffer),
            Self::File(path) => std::os::unix::fs::FileExt::read_exact_at(&File::open(path)?, buffer, offset),
        }
    }
}

pub(crate) fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes > MAX_LOADED_BYTES {
        return Err(Error::Limit(format!(
            "it is larger than the limit of {} MiB; only JSONL under `ignore`, `mask`, `unordered` and `interleaved` may be larger",
            MAX_LOADED_BYTES >> 20
        )));
    }
    Ok(())
}
