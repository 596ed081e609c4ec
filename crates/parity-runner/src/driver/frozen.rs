//! The driver that lets a frozen result stand in for legacy.
//!
//! Only what legacy changed is stored, so the case's files and `setup` make the rest as they did then.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::time::Duration;

use parity_config::frozen::{Blob, FileKind, FrozenFile, FrozenResult};
use parity_config::scenario::{Call, Case, Ending, Source};
use parity_diff::{Attributes, Entry, Modified, Replacements, Tree};
use parity_evaluate::capture::{
    Attempt, Capture, DatabaseChanges, Origin, RunResult, Spool, Tokens, Traffic,
};
use parity_evaluate::{PROJECT_PLACEHOLDER, SANDBOX_PLACEHOLDER};
use parity_files::paths;
use parity_report::Which;
use rustix::fs::FileType;

use super::{Abort, CaseRun, Driver, Role, Worker};
use crate::sandbox::{Snapshot, Writer};

pub(crate) struct FrozenDriver<'a> {
    case: &'a Case,
    frozen: &'a FrozenResult,
    roots: Replacements,
}

impl Driver for FrozenDriver<'_> {
    const ORIGIN: Origin = Origin::Frozen;

    fn side(&self) -> Which {
        Which::Legacy
    }

    fn invoke(&mut self, index: usize, worker: &mut Worker<'_>) -> Result<RunResult, Abort> {
        if index == 0 {
            worker.sandbox.spoil();
            self.lay_files(worker)?;
        }
        self.result(index, worker)
    }

    fn stop(&mut self) -> Traffic {
        Traffic::from_frozen(&self.frozen.services)
    }

    fn database_changes(&self) -> Option<Vec<DatabaseChanges>> {
        let each = self.frozen.databases.iter().map(|(name, json)| DatabaseChanges {
            source: Source::database(name),
            json: self.bytes(json),
            tables: Vec::new(),
        });
        Some(each.collect())
    }

    fn credentials(&self) -> (Replacements, Tokens) {
        (Replacements::default(), self.frozen.tokens.clone())
    }

    /// A file that is not stored was left as `setup` made it, as far as the result knows.
    fn restore_attributes(&self, before: &Snapshot, files: &mut Tree) {
        let frozen = self.frozen;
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
}

impl<'a> FrozenDriver<'a> {
    pub(crate) fn new(case_run: &CaseRun<'a>, frozen: &'a FrozenResult, worker: &Worker<'_>) -> Self {
        // A target read as bytes has the real roots in it.
        let mut roots = Replacements::default();
        roots.add(format!("{SANDBOX_PLACEHOLDER}/..").as_bytes(), worker.sandbox.folder().to_string_lossy());
        roots.add(SANDBOX_PLACEHOLDER.as_bytes(), case_run.root.to_string_lossy());
        roots.add(PROJECT_PLACEHOLDER.as_bytes(), case_run.session.context.project.root.to_string_lossy());
        Self { case: case_run.case, frozen, roots }
    }

    pub(crate) fn capture(self, case_run: &CaseRun<'_>, worker: &mut Worker<'_>) -> Result<Capture, Abort> {
        if self.case.call.as_ref().is_none_or(Call::is_last) || self.frozen.overwritten {
            return case_run.drive(self, worker, Role::Compared);
        }
        let result = self.result(0, worker)?;
        case_run.capture_of((self.side(), Self::ORIGIN), result, Default::default(), Default::default())
    }

    fn result(&self, index: usize, worker: &Worker<'_>) -> Result<RunResult, Abort> {
        let run = &self.frozen.runs[index];
        let attempts = |targets: &[String], refused| {
            Vec::from_iter(targets.iter().map(|target| Attempt { target: target.clone(), refused }))
        };
        let spool = |(source, blob)| {
            io::Result::Ok((source, Spool::of(&self.bytes(blob), || worker.scratch().stream_path())?))
        };
        // They are read line by line, so all of them stay in memory.
        let responses = (Source::RESPONSES, self.bytes(&run.responses).into());
        let streams =
            [(Source::STDOUT, &run.stdout), (Source::STDERR, &run.stderr), (Source::DURING, &run.during)];
        Ok(RunResult {
            ending: Ending::parse(&run.ended).ok_or(io::Error::from(io::ErrorKind::InvalidData))?,
            duration: Duration::from_micros(run.microseconds.unwrap_or_default()),
            peak_memory: run.peak_memory,
            memory_is_upper_bound: false,
            leftovers: run.leftovers.clone(),
            connections: attempts(&run.requests, false)
                .into_iter()
                .chain(attempts(&run.refused, true))
                .collect(),
            refused_writes: self.frozen.has_attributes().then(|| run.refused_writes.clone()),
            missed_cue: None,
            fault: None,
            exceeded: None,
            artifacts: streams.into_iter().map(spool).chain([Ok(responses)]).collect::<io::Result<_>>()?,
        })
    }

    fn lay_files(&self, worker: &Worker<'_>) -> io::Result<()> {
        let frozen = self.frozen;
        let writer: Writer<'_> = worker.sandbox.writer();
        worker.sandbox.unlock()?;
        // What `setup` made under a named path this time may not be what it made then.
        let made = worker.sandbox.snapshot()?;
        let named = made
            .names()
            .filter(|name| self.case.named_files(Which::Legacy).any(|files| files.names(name)))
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
            owner_names: None,
            modified: Some(modified),
            hard_link: Some(file.hard_link.as_ref().map(path)),
            extended: Some(
                file.extended_attributes
                    .iter()
                    .map(|[name, value]| (self.bytes(name), self.bytes(value)))
                    .collect(),
            ),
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
