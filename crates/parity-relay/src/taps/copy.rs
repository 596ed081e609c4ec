//! A copy of one stream, in a file.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

/// Its failure is noted, and never stops the stream. One that outgrows its room fails with `FileTooLarge`.
pub struct StreamCopy {
    file: io::Result<File>,
    name: &'static str,
    room: u64,
}

impl StreamCopy {
    pub fn new(folder: &Path, name: &'static str, room: u64) -> io::Result<Self> {
        Ok(Self { file: Ok(File::create_new(folder.join(name))?), name, room })
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        let Ok(file) = &mut self.file else { return };
        let Some(room) = self.room.checked_sub(bytes.len() as u64) else {
            let message = format!("{} is over the limit", self.name);
            self.file = Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
            return;
        };
        self.room = room;
        if let Err(error) = file.write_all(bytes) {
            self.file = Err(error);
        }
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.file.map(drop)
    }

    /// Copies a file from `offset` on. It leaves the file's own offset, which the program shares, where it is.
    pub fn take_rest(mut self, file: &File, mut offset: u64) -> io::Result<()> {
        let mut chunk = vec![0; 1 << 16];
        if file.metadata()?.len().saturating_sub(offset) > self.room {
            self.room = 0;
        }
        while self.file.is_ok() {
            match file.read_at(&mut chunk, offset)? {
                0 => break,
                length => {
                    self.push(&chunk[..length]);
                    offset += length as u64;
                }
            }
        }
        self.finish()
    }
}
