//! Unpacks gzip and zstd, which are known by their first bytes.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Write};

use flate2::bufread::GzDecoder;

use crate::input::MAX_LOADED_BYTES;
use crate::read::Unreadable;
use crate::{Error, Input};

const GZIP_MAGIC: &[u8] = b"\x1F\x8B\x08";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Gzip,
    Zstd,
}

impl Packing {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            _ if bytes.starts_with(GZIP_MAGIC) => Some(Self::Gzip),
            // The second begins a frame that is skipped.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
        }
    }

    pub fn pack(self, content: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
                packed.write_all(content)?;
                packed.finish()
            }
            Self::Zstd => zstd::encode_all(content, 1),
        }
    }
}

impl<'a> Input<'a> {
    pub fn packing(self) -> io::Result<Option<Packing>> {
        Ok(Packing::of(&self.start(4)?))
    }

    /// At most its first `length` bytes.
    pub(crate) fn start(self, length: u64) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        self.open()?.take(length).read_to_end(&mut start).map(|_| start)
    }

    /// Its content, of any size. Damage shows only as the reading reaches it, as an error of the kind `InvalidData`.
    pub fn open_unpacked(self) -> io::Result<Box<dyn Read + Send + 'a>> {
        let Some(packing) = self.packing()? else { return self.open() };
        let packed = BufReader::with_capacity(64 << 10, self.open()?);
        let decoder: Box<dyn Read + Send> = match packing {
            Packing::Gzip => Box::new(GzipMembers(Some(GzDecoder::new(packed)))),
            Packing::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
        };
        Ok(Box::new(Unpacked { packing, decoder }))
    }

    /// The inner error says that it is damaged.
    pub(crate) fn load_unpacked(self) -> Result<Result<Cow<'a, [u8]>, Unreadable>, Error> {
        if self.packing()?.is_none() {
            return self.load().map(Ok);
        }
        let mut content = Vec::new();
        match self.open_unpacked()?.take(MAX_LOADED_BYTES + 1).read_to_end(&mut content) {
            Ok(length) if length as u64 > MAX_LOADED_BYTES => Err(too_large()),
            Ok(_) => Ok(Ok(content.into())),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                Ok(Err(Unreadable::new(error.to_string())))
            }
            Err(error) => Err(error.into()),
        }
    }
}

pub(crate) fn too_large() -> Error {
    Error::Limit(format!("it unpacks to more than the limit of {} MiB", MAX_LOADED_BYTES >> 20))
}

struct Unpacked<'a> {
    packing: Packing,
    decoder: Box<dyn Read + Send + 'a>,
}

impl Read for Unpacked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::new(
                io::ErrorKind::InvalidData,
                format!("damaged {} ({error})", self.packing.name()),
            ),
        })
    }
}

/// The library's reader of several members refuses the zeros with which tar pads a stream, and which gzip allows.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            let length = member.read(buffer)?;
            if length > 0 {
                return Ok(length);
            }
            let Some(mut rest) = self.0.take().map(GzDecoder::into_inner) else { break };
            if rest.fill_buf()?.first() == GZIP_MAGIC.first() {
                self.0 = Some(GzDecoder::new(rest));
            } else if rest.bytes().any(|byte| !matches!(byte, Ok(0))) {
                return Err(io::Error::other("other bytes follow its end"));
            }
        }
        Ok(0)
    }
}
