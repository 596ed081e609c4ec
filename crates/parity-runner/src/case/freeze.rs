//! Runs one side of a case and stores all that it produced, unless that proves nothing.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use parity_diff::{Entry, Identity, Input};
use parity_model::Which;
use parity_model::frozen::{self, Blob, FileKind, Frozen, FrozenFile, FrozenResult, FrozenRun};
use parity_model::report::{CaseReport, CaseStatus};
use parity_model::scenario::Source;

use super::{compare, summary};
use crate::capture::{Capture, Ran};
use crate::turn::{Abort, Bench, Turn};

/// Leaves the case `covered` when it is frozen now, and `skipped` when it need not be.
pub(super) fn freeze(
    turn: &Turn<'_>,
    which: Which,
    bench: &mut Bench<'_>,
    report: &mut CaseReport,
) -> Result<(), Abort> {
    let (project, case) = (turn.stage.context.project, turn.case);
    if let Some(reason) = needless(turn, which) {
        report.reason = Some(reason.to_owned());
        return Ok(());
    }
    let capture = turn.take(which, bench, true)?;
    *[&mut report.legacy, &mut report.candidate][which] = Some(summary::side(turn, &capture));
    if let Some(defect) = capture.defect.clone().or_else(|| flaw(turn, which, &capture)) {
        return Err(defect.into());
    }
    let mut store = Store { turn, room: frozen::MAX_RESULT_BYTES };
    let prepared = &turn.stage.sides[which];
    let named: Vec<_> = case.named_files(Which::Legacy).collect();
    let is_named = |name: &Path| named.iter().any(|files| files.names(name));
    let is_kept = |name: &Path| capture.changes.contains_key(name) || is_named(name);
    let removed =
        capture.before.names().filter(|name| is_kept(name) && capture.after.files.get(name).is_none());
    let result = FrozenResult {
        case: case.id.clone(),
        from: which,
        command: turn
            .written_command(which, &case.runs[0])
            .iter()
            .map(|word| turn.replacements.show(word.as_bytes()))
            .collect(),
        program_version: prepared.version(),
        synthetic: prepared.side.is_synthetic,
        fingerprint: fingerprint(turn),
        origin: prepared.origin().map(str::to_owned),
        runs: capture.runs.iter().map(|ran| store.run(ran)).collect::<Result<_, _>>()?,
        files: (capture.after.files.under(Path::new("")).filter(|(name, _)| is_kept(name)))
            .map(|(name, entry)| store.file(name, entry))
            .collect::<Result<_, _>>()?,
        removed: removed.map(|name| store.path(name)).collect(),
    };
    project.frozen.write(&result).map_err(|cause| format!("its result cannot be frozen: {cause}"))?;
    (report.status, report.reason) = (CaseStatus::Covered, None);
    Ok(())
}

fn needless(turn: &Turn<'_>, which: Which) -> Option<&'static str> {
    let (project, case) = (turn.stage.context.project, turn.case);
    let current =
        || project.frozen.read(&case.id).ok().filter(|stored| stored.fingerprint == fingerprint(turn));
    match which {
        _ if !project.starts(case, which) => Some("it runs on one side only"),
        Which::Legacy => None,
        // Freezing the candidate over a baseline that holds would hide whatever it has broken since.
        Which::Candidate => match current()?.from {
            Which::Legacy => Some("legacy's own result still holds"),
            Which::Candidate => (!project.filtered)
                .then_some("its result still holds; name the case with `--case` to replace it"),
        },
    }
}

/// What would make the case an error or a failure against any candidate at all.
fn flaw(turn: &Turn<'_>, which: Which, capture: &Capture) -> Option<String> {
    let case = turn.case;
    let unmet_ending = case
        .runs
        .iter()
        .zip(capture.endings())
        .find_map(|(run, ending)| parity_gate::case::unmet_ending(run, which, ending));
    let violated = || {
        super::violations(turn, which, capture)
            .map_or_else(Some, |violations| violations.into_iter().next()?.note)
    };
    let uncomparable = || match case.only {
        None if case.targets.is_empty() => Some("`compare` is empty".to_owned()),
        None => compare::targets(
            turn,
            [capture; 2],
            &turn.stage.context.program_names,
            &mut CaseReport::default(),
        )
        .err(),
        Some(_) => None,
    };
    parity_gate::case::reported_crash(case, which, &capture.endings())
        .or(unmet_ending)
        .or_else(violated)
        .or_else(uncomparable)
}

/// That of the case, and of the project's files that both sides are given by `${PROJECT_ROOT}/…`.
pub(super) fn fingerprint(turn: &Turn<'_>) -> String {
    let shared_words = turn.case.runs.iter().flat_map(|run| {
        let [legacy, candidate] = &run.sides;
        legacy.argv.iter().filter(|word| candidate.argv.contains(word))
    });
    let inputs: BTreeSet<_> =
        shared_words.filter_map(|word| Some(word.split_once("${PROJECT_ROOT}/")?.1)).collect();
    let files = inputs
        .into_iter()
        .map(|input| turn.stage.context.project.root.join(input))
        .filter(|file| file.is_file());
    let contents = files.filter_map(|file| Some(Identity::of_content(File::open(file).ok()?).ok()?.0));
    format!("{:.32}", contents.fold(turn.case.fingerprint(), Identity::and).to_hex())
}

/// Turns what was captured into what is stored.
struct Store<'a> {
    turn: &'a Turn<'a>,
    /// How many more bytes may be loaded.
    room: u64,
}

impl Store<'_> {
    fn run(&mut self, ran: &Ran) -> Result<FrozenRun, Abort> {
        let (case, finished) = (self.turn.case, &ran.finished);
        let show = |line: &String| self.turn.replacements.show(line.as_bytes());
        let requests = |refused| {
            finished
                .connections
                .iter()
                .filter(|it| it.refused == refused)
                .map(|it| show(&it.to_string()))
                .collect()
        };
        let run = FrozenRun {
            ended: finished.ending.to_string(),
            microseconds: case
                .measures(&Source::WallTime, Which::Legacy)
                .then(|| finished.duration.as_micros().try_into().unwrap_or(u64::MAX)),
            peak_memory: finished.peak_memory.filter(|_| case.measures(&Source::PeakMemory, Which::Legacy)),
            leftovers: finished.leftovers.iter().map(show).collect(),
            requests: requests(false),
            refused: requests(true),
            ..FrozenRun::default()
        };
        Ok(FrozenRun {
            stdout: self.blob(ran.stdout.input())?,
            stderr: self.blob(ran.stderr.input())?,
            during: self.blob(Input::Bytes(&ran.transcript))?,
            ..run
        })
    }

    fn file(&mut self, name: &Path, entry: &Entry) -> Result<FrozenFile, Abort> {
        let (kind, content) = match entry {
            Entry::File { location, executable: false, .. } => {
                (FileKind::File, self.blob(Input::File(location))?)
            }
            Entry::File { location, .. } => (FileKind::Executable, self.blob(Input::File(location))?),
            Entry::Folder => (FileKind::Folder, Blob::default()),
            Entry::Link(target) => (FileKind::Link, self.path(target)),
            Entry::Special(Entry::FIFO) => (FileKind::Fifo, Blob::default()),
            Entry::Special(Entry::SOCKET) => (FileKind::Socket, Blob::default()),
            Entry::Special(kind) => {
                return Err(format!("`{}` is {kind}, which cannot be frozen", name.display()).into());
            }
        };
        Ok(FrozenFile { path: self.path(name), kind, content })
    }

    fn path(&self, path: &Path) -> Blob {
        Blob::of(&self.turn.replacements.apply(path.as_os_str().as_encoded_bytes()))
    }

    fn blob(&mut self, input: Input<'_>) -> Result<Blob, Abort> {
        self.room = self
            .room
            .checked_sub(input.size()?)
            .ok_or_else(|| format!("its result cannot be frozen: {}", Frozen::too_large()))?;
        let bytes: Cow<'_, [u8]> = input.load().map_err(|error| error.to_string())?;
        Ok(Blob::of(&self.turn.replacements.apply(&bytes)))
    }
}
