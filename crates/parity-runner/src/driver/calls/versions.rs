//! Keeps what each call wrote to a file that a later call overwrites or removes, since the end of a pass does not show that.
//!
//! A file that only grows is left to the end. Whether a log is closed after each call or kept open is no behaviour.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_evaluate::capture::{MAX_STREAM_BYTES, SandboxFiles};
use parity_files::files;

use crate::sandbox::{Sandbox, Scratch, Watcher};

/// A log that each call opens is read again after each.
const MAX_READ_BYTES: u64 = 8 << 30;

/// A file as one call left it.
pub(super) struct Version {
    name: PathBuf,
    content: Vec<u8>,
    is_executable: bool,
}

#[derive(Default)]
pub(super) struct Versions {
    /// `None` in a case that compares no files.
    watcher: Option<(Watcher, PathBuf)>,
    /// The files of databases, whose rows are compared in their place.
    passed_over: Vec<PathBuf>,
    files: BTreeMap<PathBuf, History>,
    /// By the indices of the calls.
    of_calls: BTreeMap<usize, Vec<Version>>,
    read_bytes: u64,
    kept_bytes: u64,
}

#[derive(Default)]
struct History {
    /// `None` once it has been removed.
    content: Option<Vec<u8>>,
    /// While it has only grown: the calls that changed it, each with the length that it left and whether that was executable.
    growth: Vec<(usize, usize, bool)>,
    is_overwritten: bool,
}

impl Versions {
    pub(super) fn watch(root: &Path, passed_over: Vec<PathBuf>) -> io::Result<Self> {
        Ok(Self { watcher: Some((Watcher::new(root)?, root.to_owned())), passed_over, ..Self::default() })
    }

    /// Whether a later call could still give an earlier one a version.
    pub(super) fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub(super) fn stop(&mut self) {
        self.watcher = None;
    }

    /// Says whether any file was written.
    pub(super) fn note_after(&mut self, call: usize) -> io::Result<bool> {
        let Some((watcher, root)) = &mut self.watcher else { return Ok(false) };
        let (mut names, root) = (watcher.changed()?, root.clone());
        // A folder that has moved takes its files along, with no event for them.
        let inside = names.iter().flat_map(|name| {
            self.files.range(name.clone()..).map(|it| it.0).take_while(move |it| it.starts_with(name))
        });
        names.extend(inside.cloned().collect::<BTreeSet<_>>());
        names.retain(|name| !self.passed_over.contains(name));
        for name in &names {
            let path = root.join(name);
            let about = path.symlink_metadata().ok().filter(|about| about.is_file());
            let content = about.as_ref().and_then(|_| files::read_limited(&path, MAX_STREAM_BYTES).ok());
            self.read_bytes += content.as_ref().map_or(0, Vec::len) as u64;
            self.note(call, name, content, about.is_some_and(|it| it.permissions().mode() & 0o100 != 0));
            if self.kept_bytes > MAX_STREAM_BYTES || self.read_bytes > MAX_READ_BYTES {
                return Err(io::Error::other(format!(
                    "the calls write more than can be compared call by call, most recently to `{}`; write \
                     it under `$TMPDIR`, or split the file of calls",
                    name.display()
                )));
            }
        }
        Ok(!names.is_empty())
    }

    fn note(&mut self, call: usize, name: &Path, content: Option<Vec<u8>>, is_executable: bool) {
        if self.files.get(name).and_then(|known| known.content.as_ref()) == content.as_ref() {
            return;
        }
        let history = self.files.entry(name.to_owned()).or_default();
        let earlier = history.content.take().unwrap_or_default();
        history.is_overwritten |= !content.as_ref().is_some_and(|now| now.starts_with(&earlier));
        let mut keep = |call: usize, content: &[u8], is_executable| {
            self.kept_bytes += content.len() as u64;
            if self.kept_bytes <= MAX_STREAM_BYTES {
                let version = Version { name: name.to_owned(), content: content.to_vec(), is_executable };
                self.of_calls.entry(call).or_default().push(version);
            }
        };
        if history.is_overwritten {
            history.growth.drain(..).for_each(|(call, length, runs)| keep(call, &earlier[..length], runs));
            content.iter().for_each(|now| keep(call, now, is_executable));
        } else {
            history.growth.extend(content.as_ref().map(|now| (call, now.len(), is_executable)));
        }
        history.content = content;
    }

    /// As if the call had run alone in an empty sandbox.
    pub(super) fn take(&mut self, call: usize, scratch: &Scratch) -> io::Result<SandboxFiles> {
        let Some(versions) = self.of_calls.remove(&call) else { return Ok(SandboxFiles::default()) };
        let (mut sandbox, began) = (Sandbox::new(scratch), SystemTime::now());
        sandbox.reset()?;
        let mut before = sandbox.snapshot()?;
        sandbox.spoil();
        for Version { name, content, is_executable } in versions {
            sandbox.writer().file(&name, &content[..], is_executable)?;
        }
        let mut after = sandbox.set_aside(false)?;
        before.interpret_times(&mut after.files, began);
        after.since(&before)
    }
}
