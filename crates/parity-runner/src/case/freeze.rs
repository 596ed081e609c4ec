//! Runs one side of a case and stores all that it produced, unless that proves nothing.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use parity_config::frozen::{self, Blob, FileKind, FrozenFile, FrozenResult, FrozenRun, FrozenTime};
use parity_config::scenario::{Run, Source};
use parity_diff::{Attributes, Entry, Format, Input};
use parity_evaluate::capture::RunResult;
use parity_files::store;
use parity_report::{CaseReport, CaseStatus, Which};

use super::fingerprint::fingerprint;
use super::tokens;
use crate::driver::{Abort, CaseRun, Worker};

/// Leaves the case `covered` when it is frozen now, and `skipped` when it need not be.
pub(super) fn freeze(
    case_run: &CaseRun<'_>,
    which: Which,
    worker: &mut Worker<'_>,
    report: &mut CaseReport,
) -> Result<(), Abort> {
    let (project, case) = (case_run.session.context.project, case_run.case);
    if let Some(reason) = needless(case_run, which)? {
        report.reason = Some(reason);
        return Ok(());
    }
    let capture = super::capture_to_store(case_run, which, worker, report)?;
    let mut store = Store { case_run, room: frozen::MAX_RESULT_BYTES };
    let prepared = &case_run.session.sides[which];
    let named: Vec<_> = case.named_files(Which::Legacy).collect();
    let is_named = |name: &Path| named.iter().any(|files| files.names(name));
    let is_kept =
        |name: &Path| (case.has_output_files() && capture.files.changes.contains_key(name)) || is_named(name);
    let removed = capture
        .files
        .before
        .iter()
        .map(PathBuf::as_path)
        .filter(|name| is_kept(name) && capture.files.after.get(name).is_none());
    let result = FrozenResult {
        version: frozen::VERSION,
        case: case.id.clone(),
        from: which,
        command: case_run
            .written_command(which, &case.runs[0])
            .iter()
            .map(|word| case_run.replacements.show(word.as_bytes()))
            .collect(),
        program_version: prepared.version(),
        synthetic: prepared.side.is_synthetic,
        overwritten: case.call.as_ref().is_some_and(|call| !call.is_last())
            && !capture.files.changes.is_empty(),
        fingerprint: fingerprint(case_run),
        origin: prepared.origin().map(str::to_owned),
        runs: case
            .runs
            .iter()
            .zip(&capture.runs)
            .map(|(run, result)| store.run(run, result))
            .collect::<Result<_, _>>()?,
        files: (capture.files.after.under(Path::new("")).filter(|(name, _)| is_kept(name)))
            .map(|(name, entry)| store.file(name, entry))
            .collect::<Result<_, _>>()?,
        removed: removed.map(|name| store.path(name)).collect(),
        services: capture.traffic.frozen(),
        databases: (capture.databases().filter_map(|(source, json)| Some((source.database_name()?, json))))
            .map(|(name, json)| Ok((name.to_owned(), store.blob(json.input(), &|_| false)?)))
            .collect::<Result<_, Abort>>()?,
        tokens: tokens::fixed(case_run, which, capture.tokens.clone(), worker)?,
    };
    regression(case_run, &result).map_or(Ok(()), Err)?;
    project.frozen.write(&result).map_err(|cause| format!("its result cannot be frozen: {cause}"))?;
    (report.status, report.reason) = (CaseStatus::Covered, None);
    Ok(())
}

/// Why the case need not be run. Freezing the candidate over a baseline that holds would hide whatever it has broken since.
fn needless(case_run: &CaseRun<'_>, which: Which) -> Result<Option<String>, String> {
    let (project, case) = (case_run.session.context.project, case_run.case);
    let frozen = &project.frozen;
    if case.is_crossed() {
        return Ok(Some("`cross` needs legacy itself".to_owned()));
    } else if !project.starts(case, which) {
        return Ok(Some("it runs on one side only".to_owned()));
    } else if which == Which::Legacy {
        return Ok(None);
    }
    let unusable = |fault| {
        format!(
            "the frozen result `{}` {fault}; restore it, or delete it if it is to be replaced",
            frozen.store.name_of(&case.id)
        )
    };
    let (stored, fingerprint) = (
        frozen.store.has(&case.id).then(|| frozen.read(&case.id)).transpose().map_err(unusable)?,
        fingerprint(case_run),
    );
    if let Some(stored) = stored.filter(|stored| stored.fingerprint == fingerprint) {
        return Ok(match stored.from {
            Which::Legacy => Some("legacy's own frozen result is still valid".to_owned()),
            Which::Candidate => (!project.selection.filtered).then(|| {
                "its frozen result is still valid; name the case with `--case` to replace it".to_owned()
            }),
        });
    }
    let Some((_, old_id)) =
        case_run.session.orphaned_results().iter().find(|(known, _)| *known == fingerprint)
    else {
        return Ok(None);
    };
    frozen.write(&FrozenResult { case: case.id.clone(), ..frozen.read(old_id)? })?;
    Ok(Some(format!("legacy's result for `{old_id}` is valid for this case, and was carried over")))
}

/// A legacy that has lost its runtime fails every case, and must not replace what it did when it worked.
fn regression(case_run: &CaseRun<'_>, result: &FrozenResult) -> Option<String> {
    let project = case_run.session.context.project;
    let stored = project
        .frozen
        .read(&result.case)
        .ok()
        .filter(|stored| stored.fingerprint == result.fingerprint && !project.selection.filtered)?;
    let (_, now) =
        stored.runs.iter().zip(&result.runs).find(|(then, now)| then.ended == "0" && now.ended != "0")?;
    Some(format!(
        "it ended with {}, where its frozen result has 0; name the case with `--case` to replace that",
        now.ended
    ))
}

/// Turns what was captured into what is stored.
struct Store<'a> {
    case_run: &'a CaseRun<'a>,
    /// How many more bytes may be loaded.
    room: u64,
}

impl Store<'_> {
    fn run(&mut self, written: &Run, run_result: &RunResult) -> Result<FrozenRun, Abort> {
        let (case, finished) = (self.case_run.case, run_result);
        let show = |line: &String| self.case_run.replacements.show(line.as_bytes());
        let requests = |refused| {
            finished
                .connections
                .iter()
                .filter(|it| it.refused == refused)
                .map(|it| show(&it.target))
                .collect()
        };
        let run = FrozenRun {
            ended: finished.ending.to_string(),
            microseconds: case
                .measures(&Source::WALL_TIME, Which::Legacy)
                .then(|| finished.duration.as_micros().try_into().unwrap_or(u64::MAX)),
            peak_memory: if case.measures(&Source::PEAK_MEMORY, Which::Legacy) {
                finished.peak_memory
            } else {
                None
            },
            leftovers: finished.leftovers.iter().map(show).collect(),
            requests: requests(false),
            refused: requests(true),
            refused_writes: finished.refused_writes.iter().flatten().map(show).collect(),
            ..FrozenRun::default()
        };
        // A server's log is another one each time, so it is stored only where the case reads it.
        let checks = written.expect[Which::Legacy].checks.iter().map(|check| &check.source);
        let read: Vec<_> = checks.chain(&case.observe).collect();
        let mut stream = |source: Source| match written.compares(&source) || read.contains(&&source) {
            true => self.blob(run_result.artifacts.or_empty(&source).input(), &|it| *it == source),
            false => Ok(Blob::default()),
        };
        Ok(FrozenRun {
            stdout: stream(Source::STDOUT)?,
            stderr: stream(Source::STDERR)?,
            responses: stream(Source::RESPONSES)?,
            during: self.blob(run_result.artifacts.or_empty(&Source::DURING).input(), &|_| false)?,
            ..run
        })
    }

    fn file(&mut self, name: &Path, entry: &Entry) -> Result<FrozenFile, Abort> {
        let names_it = |source: &Source| source.files().is_some_and(|files| files.names(name));
        let (kind, content) = match entry {
            Entry::File { location, executable: false, .. } => {
                (FileKind::File, self.blob(Input::File(location), &names_it)?)
            }
            Entry::File { location, .. } => {
                (FileKind::Executable, self.blob(Input::File(location), &names_it)?)
            }
            Entry::Folder(_) => (FileKind::Folder, Blob::default()),
            Entry::Link(target) => (FileKind::Link, self.path(target)),
            Entry::Special(Entry::FIFO, _) => (FileKind::Fifo, Blob::default()),
            Entry::Special(Entry::SOCKET, _) => (FileKind::Socket, Blob::default()),
            Entry::Special(kind, _) => {
                return Err(format!("`{}` is {kind}, which cannot be frozen", name.display()).into());
            }
        };
        let Attributes { mode, modified, hard_link, extended, .. } =
            entry.attributes().cloned().unwrap_or_default();
        // What is usual is left out, and so freezing again changes nothing.
        let modified =
            modified.filter(|time| !time.is_now || time.kept_from.is_some()).map(|time| FrozenTime {
                seconds: if time.is_now { None } else { time.seconds },
                now: time.is_now,
                unchanged: time.is_unchanged,
                offset: if time.is_now { None } else { time.offset },
                kept_from: time.kept_from.map(|file| self.path(&file)),
            });
        let mode = mode.filter(|mode| *mode != kind.usual_mode()).map(|mode| format!("{mode:03o}"));
        let hard_link = hard_link.flatten().map(|other| self.path(&other));
        let extended_attributes = (extended.iter().flatten())
            .map(|(name, value)| [Blob::of(name), Blob::of(&self.case_run.replacements.apply(value))])
            .collect();
        Ok(FrozenFile {
            path: self.path(name),
            kind,
            mode,
            modified,
            hard_link,
            extended_attributes,
            content,
        })
    }

    fn path(&self, path: &Path) -> Blob {
        Blob::of(&self.case_run.replacements.apply(path.as_os_str().as_encoded_bytes()))
    }

    /// `is_of` says whether a target with that source reads it.
    fn blob(&mut self, input: Input<'_>, is_of: &dyn Fn(&Source) -> bool) -> Result<Blob, Abort> {
        self.room = self.room.checked_sub(input.size()?).ok_or_else(|| {
            format!("its result cannot be frozen: {}", store::too_large(frozen::MAX_RESULT_BYTES))
        })?;
        let bytes: Cow<'_, [u8]> = input.load().map_err(|error| error.to_string())?;
        let secrets = self.case_run.session.context.scrubber.replacements();
        let (has_secret, targets) =
            (|content: &[u8]| *secrets.apply(content) != *content, &self.case_run.case.targets);
        // A placeholder would make such a file unreadable.
        let is_fragile =
            |format: Format| format.is_read_first() && targets.iter().any(|it| it.format == format);
        if input.hides(&has_secret)
            || (Format::of_content(input).is_some_and(is_fragile) && has_secret(&bytes))
        {
            return Err("its result cannot be frozen: a file in it holds a secret that cannot be taken out"
                .to_owned()
                .into());
        }
        let replaced = |content: &[u8]| self.case_run.replacements.apply(content).into_owned();
        // A path of this run would be another in the next. Only a format that unpacks passes over that.
        let unpacks = targets.iter().any(|target| target.format.unpacks());
        // A path of another length would move the fields that follow it.
        let is_fixed_width =
            targets.iter().any(|it| matches!(it.format, Format::Fixed(_)) && is_of(&it.source));
        let varies = |content: &[u8]| replaced(content) != content;
        if (unpacks && input.hides(&varies)) || (is_fixed_width && varies(&bytes)) {
            let cause = "a data file in it holds a secret, or a path or an address that changes in each run";
            return Err(
                format!("its result cannot be frozen: {cause}; have legacy write a relative one").into()
            );
        }
        Ok(Blob::of(&replaced(&bytes)))
    }
}
