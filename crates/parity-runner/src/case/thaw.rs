//! Lets a frozen result take legacy's turn.
//!
//! Only what legacy changed is stored, so the case's files and `setup` make the rest as they did then.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::time::Duration;

use parity_confine::Connection;
use parity_diff::{Attributes, Entry, Modified, Replacements, Tree};
use parity_model::frozen::{Blob, FileKind, FrozenFile, FrozenResult, FrozenRun};
use parity_model::scenario::Ending;
use parity_model::{Which, paths};
use rustix::fs::FileType;

use super::fingerprint::fingerprint;
use crate::capture::{Capture, Ran, Spool, Traffic};
use crate::process::Finished;
use crate::sandbox::{Scratch, Snapshot, Writer};
use crate::side::Stage;
use crate::turn::{Abort, Bench, PROJECT_PLACEHOLDER, SANDBOX_PLACEHOLDER, Turn};

/// The result that stands in for legacy in this case, if one does.
pub(super) fn stored(turn: &Turn<'_>) -> Result<Option<FrozenResult>, Abort> {
    let (project, case) = (turn.stage.context.project, turn.case);
    if !case.runs_on(Which::Legacy) || project.starts(case, Which::Legacy) {
        return Ok(None);
    }
    let current = project.frozen.read(&case.id).and_then(|frozen| {
        let is_current = frozen.fingerprint == fingerprint(turn) && frozen.runs.len() == case.runs.len();
        if is_current {
            Ok(frozen)
        } else {
            Err("is stale, since the case, its fixtures, its cassette or its targets have changed".to_owned())
        }
    });
    current.map(Some).map_err(|fault| {
        format!("the frozen result `{}` {fault}; {}", project.frozen.store.name_of(&case.id), mend(turn))
            .into()
    })
}

/// Says how to give a case a baseline when legacy could not, in a project that has frozen results.
pub(super) fn with_advice(turn: &Turn<'_>, abort: Abort) -> Abort {
    match abort {
        Abort::Error(reason) if turn.stage.context.project.frozen.in_use => {
            Abort::Error(format!("it has no frozen result; {}\n{reason}", mend(turn)))
        }
        abort => abort,
    }
}

fn mend(turn: &Turn<'_>) -> String {
    let command = |more: &[&str]| turn.stage.context.command("freeze", more, &turn.case.id);
    format!("run `{}`, or, if legacy is gone, `{}`", command(&[]), command(&["--from", "candidate"]))
}

/// Whether legacy is still there, and is no longer the program whose result this is.
pub(super) fn is_outdated(stage: &Stage<'_>, frozen: &FrozenResult) -> bool {
    let origins = frozen.origin.as_deref().zip(stage.sides[Which::Legacy].origin());
    frozen.from == Which::Legacy && origins.is_some_and(|(then, now)| then != now)
}

pub(super) fn thaw(turn: &Turn<'_>, frozen: &FrozenResult, bench: &mut Bench<'_>) -> Result<Capture, Abort> {
    // A target read as bytes has the real roots in it.
    let mut roots = Replacements::default();
    roots.add(format!("{SANDBOX_PLACEHOLDER}/..").as_bytes(), bench.sandbox.folder().to_string_lossy());
    roots.add(SANDBOX_PLACEHOLDER.as_bytes(), turn.root.to_string_lossy());
    roots.add(PROJECT_PLACEHOLDER.as_bytes(), turn.stage.context.project.root.to_string_lossy());
    let thaw = Thaw { roots, scratch: bench.scratch() };
    turn.around(
        Which::Legacy,
        bench,
        || Traffic::thawed(&frozen.services),
        |bench| {
            bench.sandbox.spoil();
            thaw.files(turn, frozen, bench)?;
            Ok((frozen.runs.iter().map(|run| thaw.run(frozen, run)).collect::<io::Result<_>>()?, None))
        },
        |before, files| thaw.set_attributes(frozen, before, files),
    )
}

struct Thaw<'a> {
    roots: Replacements,
    scratch: &'a Scratch,
}

impl Thaw<'_> {
    fn run(&self, frozen: &FrozenResult, run: &FrozenRun) -> io::Result<Ran> {
        let requests = [(&run.requests, false), (&run.refused, true)].into_iter();
        let finished = Finished {
            ending: Ending::parse(&run.ended).ok_or(io::ErrorKind::InvalidData)?,
            duration: Duration::from_micros(run.microseconds.unwrap_or_default()),
            peak_memory: run.peak_memory,
            leftovers: run.leftovers.clone(),
            connections: requests
                .flat_map(|(lines, refused)| {
                    lines.iter().filter_map(move |line| Connection::parse(line, refused))
                })
                .collect(),
            refused_writes: frozen.has_attributes().then(|| run.refused_writes.clone()),
            forbidden: None,
        };
        let spool = |blob| Spool::of(&self.bytes(blob), self.scratch);
        Ok(Ran {
            finished,
            stdout: spool(&run.stdout)?,
            stderr: spool(&run.stderr)?,
            transcript: self.bytes(&run.during),
            missed_cue: None,
        })
    }

    fn files(&self, turn: &Turn<'_>, frozen: &FrozenResult, bench: &Bench<'_>) -> io::Result<()> {
        let writer: Writer<'_> = bench.sandbox.writer();
        bench.sandbox.unlock()?;
        // What `setup` made under a named path this time may not be what it made then.
        let made = bench.sandbox.snapshot()?;
        let named = made
            .names()
            .filter(|name| turn.case.named_files(Which::Legacy).any(|files| files.names(name)))
            .map(|name| Ok(name.to_owned()));
        for name in named.chain(frozen.removed.iter().map(|name| self.inside(name))) {
            writer.remove(&name?)?;
        }
        for file in &frozen.files {
            let (name, content) = (self.inside(&file.path)?, self.bytes(&file.content));
            match file.kind {
                FileKind::File | FileKind::Executable => {
                    writer.file(&name, &content[..], file.kind == FileKind::Executable)?
                }
                FileKind::Folder => writer.replace_with_folder(&name)?,
                FileKind::Link => writer.link(&name, OsString::from_vec(content).as_ref())?,
                FileKind::Fifo => writer.special(&name, FileType::Fifo)?,
                FileKind::Socket => writer.special(&name, FileType::Socket)?,
            }
        }
        Ok(())
    }

    /// A file that is not stored was left as `setup` made it, as far as the result knows.
    fn set_attributes(&self, frozen: &FrozenResult, before: &Snapshot, files: &mut Tree) {
        let stored: HashMap<_, _> =
            frozen.files.iter().filter_map(|file| Some((self.inside(&file.path).ok()?, file))).collect();
        for (name, entry) in files.iter_mut() {
            let known = frozen.has_attributes().then(|| match stored.get(name) {
                Some(file) => Some(self.attributes(file)),
                None => before.get(name).and_then(Entry::attributes).cloned(),
            });
            if let Some(attributes) = entry.attributes_mut() {
                *attributes = known.flatten().unwrap_or_default();
            }
        }
    }

    fn attributes(&self, file: &FrozenFile) -> Attributes {
        let path = |name: &Blob| PathBuf::from(OsString::from_vec(self.bytes(name)));
        let modified =
            file.modified.as_ref().map_or(Modified { is_now: true, ..Modified::default() }, |time| {
                Modified {
                    seconds: time.seconds,
                    nanoseconds: 0,
                    is_now: time.now,
                    is_unchanged: time.unchanged,
                    offset: time.offset,
                    kept_from: time.kept_from.as_ref().map(path),
                }
            });
        Attributes {
            mode: file
                .mode
                .as_ref()
                .map_or(Some(file.kind.usual_mode()), |mode| u32::from_str_radix(mode, 8).ok()),
            // Users have other numbers on other machines.
            owner: None,
            modified: Some(modified),
            hard_link: Some(file.hard_link.as_ref().map(path)),
        }
    }

    /// Anyone can seal a file, so its paths are not trusted.
    fn inside(&self, name: &Blob) -> io::Result<PathBuf> {
        let name = OsString::from_vec(self.bytes(name));
        paths::confine(name.as_ref())
            .ok_or_else(|| io::Error::other("a frozen file's path leads outside the sandbox"))
    }

    fn bytes(&self, blob: &Blob) -> Vec<u8> {
        self.roots.apply(&blob.bytes()).into_owned()
    }
}
