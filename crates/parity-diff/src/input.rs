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
}

pub(crate) fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes > MAX_LOADED_BYTES {
        return Err(Error::Limit(format!(
            "it is larger than the limit of {} MiB; only a table under rules that take one row at a time, such as `ignore`, `mask`, `tolerance` and `unordered`, may be larger",
            MAX_LOADED_BYTES >> 20
        )));
    }
    Ok(())
}
