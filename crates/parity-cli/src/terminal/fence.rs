//! Keeps GitHub's runner from obeying workflow commands in what tested programs print.

use std::io::{self, Write};

/// A stream on which the runner reads no commands until it is dropped.
pub(crate) struct Fenced<W: Write> {
    stream: W,
    token: Option<String>,
}

impl<W: Write> Fenced<W> {
    pub(crate) fn new(mut stream: W) -> Self {
        let token = std::env::var_os("GITHUB_ACTIONS").map(|_| unguessable());
        if let Some(token) = &token {
            let _ = writeln!(stream, "::stop-commands::{token}");
        }
        Self { stream, token }
    }

    /// For a stream that another fence already guards.
    pub(super) fn inside(stream: W) -> Self {
        Self { stream, token: None }
    }
}

/// The standard hasher's keys come from the operating system's random source.
fn unguessable() -> String {
    use std::hash::{BuildHasher, RandomState};
    let keys = RandomState::new();
    format!("{:016x}{:016x}", keys.hash_one(0), keys.hash_one(1))
}

impl<W: Write> Write for Fenced<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl<W: Write> Drop for Fenced<W> {
    fn drop(&mut self) {
        if let Some(token) = &self.token {
            let _ = writeln!(self.stream, "::{token}::");
        }
    }
}
