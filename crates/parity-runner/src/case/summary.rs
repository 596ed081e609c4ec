//! The parts of a case's report that are only for reading.

use std::collections::BTreeSet;

use parity_config::scenario::{Case, Fixture, InputContent, PlacedItem};
use parity_diff::Replacements;
use parity_evaluate::capture::{Capture, RunResult, Spool};
use parity_evaluate::responses;
use parity_report::{CaseInput, CaseReport, SideRun, Which};

use crate::driver::CaseRun;
use crate::milliseconds;

/// How much of each stream a report keeps for reading.
const EXCERPT_BYTES: usize = 2048;
const MAX_LISTED: usize = 10;

pub(super) fn side(case_run: &CaseRun<'_>, capture: &Capture) -> SideRun {
    let finished = || capture.runs.iter();
    let of_kind = |is_http: bool| {
        finished()
            .zip(&case_run.case.runs)
            .filter(move |(_, run)| run.is_http() == is_http)
            .map(|(result, _)| result)
    };
    let stream = |pick: fn(&RunResult) -> &Spool| start(case_run, of_kind(false).map(pick), EXCERPT_BYTES);
    let mut endings: Vec<_> = finished().map(|finished| finished.ending.to_string()).collect();
    SideRun {
        ended: endings.pop().unwrap_or_default(),
        ended_earlier: endings,
        duration_ms: milliseconds(finished().map(|finished| finished.duration).sum()),
        peak_memory_bytes: finished().filter_map(|finished| finished.peak_memory).max(),
        memory_is_upper_bound: finished().all(|finished| finished.memory_is_upper_bound),
        stdout: stream(RunResult::stdout),
        stderr: stream(RunResult::stderr),
        log: of_kind(true)
            .next_back()
            .map(|result| end_of_log(case_run, result.stderr()))
            .unwrap_or_default(),
        statuses: Vec::from_iter(finished().flat_map(responses::statuses).collect::<BTreeSet<_>>()),
        leftovers: finished()
            .flat_map(|it| &it.leftovers)
            .take(MAX_LISTED)
            .map(|line| excerpt(line.as_bytes(), &case_run.replacements))
            .collect(),
        usage: capture.traffic.usage,
        effects: Some(capture.effects.clone()),
        unchanged_databases: (case_run.case.targets.iter().map(|target| &target.source))
            .filter(|source| capture.changed_databases().all(|changed| changed != *source))
            .filter_map(|source| source.database_name().map(str::to_owned))
            .collect(),
        sandbox: capture.files.lasting_root.as_ref().map(|root| root.display().to_string()),
        by_hand: None,
    }
}

/// Its last whole lines, without secrets.
fn end_of_log(case_run: &CaseRun<'_>, log: &Spool) -> String {
    let log = case_run.replacements.apply(log.head());
    let end = &log[log.len().saturating_sub(EXCERPT_BYTES)..];
    let cut = memchr::memchr(b'\n', end.trim_ascii_end()).filter(|_| end.len() < log.len());
    parity_diff::shown::text(&end[cut.map_or(0, |at| at + 1)..]).into_owned()
}

/// Of the streams, one after another, without secrets.
pub(super) fn start<'s>(
    case_run: &CaseRun<'_>,
    streams: impl IntoIterator<Item = &'s Spool>,
    bytes: usize,
) -> String {
    // Enough more is taken that a secret which begins in the part shown is scrubbed whole.
    let holdback = case_run.session.context.scrubber.holdback();
    let (room, heads) = (bytes * 4 + holdback, Vec::from_iter(streams.into_iter().map(Spool::head)));
    let is_long = heads.iter().map(|head| head.len()).sum::<usize>() > room;
    let start: Vec<u8> = heads.into_iter().flatten().copied().take(room).collect();
    let shown = case_run.replacements.apply(&start);
    let whole = if is_long { shown.len().saturating_sub(holdback) } else { shown.len() };
    parity_diff::shown::start(&shown[..whole], bytes)
}

/// Adds what a person needs to see the case again.
pub(super) fn add_input(case_run: &CaseRun<'_>, report: &mut CaseReport) {
    report.input = Some(input(case_run));
    for (which, run) in Which::BOTH.into_iter().zip([&mut report.legacy, &mut report.candidate]) {
        run.iter_mut().for_each(|run| run.by_hand = case_run.by_hand(which));
    }
}

pub(super) fn input(case_run: &CaseRun<'_>) -> CaseInput {
    let case = case_run.case;
    let excerpt = |text: &String| excerpt(text.as_bytes(), &case_run.replacements);
    let words = |words: &[String]| words.iter().map(excerpt).collect::<Vec<_>>();
    let which = case.only.unwrap_or(Which::Legacy);
    let (first, later) = (&case.runs[0], &case.runs[1..]);
    let whole_argv = |which: Which| {
        let side = &first.sides[which];
        words(&[side.command.as_deref().unwrap_or_default(), &side.argv].concat())
    };
    let spelled = |content: &InputContent| match content {
        InputContent::Text(text) => excerpt(text),
        InputContent::Bytes(bytes) => excerpt(&case_run.replacements.apply(bytes).escape_ascii().to_string()),
        InputContent::File(file) => {
            format!("the file {}", case_run.replacements.show(file.path.as_os_str().as_encoded_bytes()))
        }
    };
    let files =
        || case.files.iter().take(MAX_LISTED).map(|it| (format!("./{}", it.path.display()), &it.item));
    let contents = files().filter_map(|(path, item)| match item {
        PlacedItem::File { content, .. } if !content.is_empty() => Some((path, spelled(content))),
        _ => None,
    });
    // Where frozen results stand in for legacy, it may have no command.
    let commands =
        [which, Which::Candidate].map(|which| case_run.session.sides[which].side.command_for(first));
    let program = commands.into_iter().find(|it| !it.is_empty() && first.sides[which].command.is_none());
    CaseInput {
        program: program.map(|command| words(command)).unwrap_or_default(),
        argv: whole_argv(which),
        candidate_argv: Some(whole_argv(Which::Candidate))
            .filter(|argv| case.only.is_none() && *argv != whole_argv(which)),
        env: first.sides[which].env.iter().map(|(name, value)| (name.clone(), excerpt(value))).collect(),
        setup: case.setup.as_ref().map(excerpt).unwrap_or_default(),
        cwd: case.cwd.to_string_lossy().into_owned(),
        stdin: spelled(&first.stdin),
        pipeline: first.pipeline.as_ref().map(excerpt).unwrap_or_default(),
        files: files().map(|(path, _)| path).collect(),
        // The scrubber leaves the keys of a map alone.
        contents: contents.map(|(path, content)| (excerpt(&path), content)).collect(),
        during: first.cues.iter().take(MAX_LISTED).map(|cue| excerpt(&cue.to_string())).collect(),
        http: (case.runs.iter().flat_map(|run| &run.http).take(MAX_LISTED))
            .map(|step| step.request().map_or("restart".to_owned(), |request| excerpt(&request.name())))
            .collect(),
        later_runs: later.iter().take(MAX_LISTED).map(|run| words(&run.sides[which].argv)).collect(),
        bytes: Some(input_size(case, which)),
        digest: Some(parity_config::waivers::input_digest(case)),
    }
}

/// Of a folder, only its own entry counts.
fn input_size(case: &Case, which: Which) -> u64 {
    let of_fixture = |fixture: &Fixture| fixture.path.metadata().map_or(0, |it| it.len());
    let of_content = |content: &InputContent| match content {
        InputContent::Text(text) => text.len() as u64,
        InputContent::Bytes(bytes) => bytes.len() as u64,
        InputContent::File(file) => of_fixture(file),
    };
    let of_files = case.files.iter().map(|placed| match &placed.item {
        PlacedItem::File { content, .. } => 1 + of_content(content),
        PlacedItem::Copy(fixture) => of_fixture(fixture),
        PlacedItem::Link(_) | PlacedItem::Folder => 1,
    });
    let words = case.runs.iter().flat_map(|run| &run.sides[which].argv).chain(&case.setup);
    let of_words = words.map(|word| word.len() as u64 + 1);
    let of_requests = case.runs.iter().flat_map(|run| run.requests()).map(|it| it.name().len() as u64);
    of_files
        .chain(of_words)
        .chain(of_requests)
        .chain(case.runs.iter().map(|run| of_content(&run.stdin)))
        .sum()
}

fn excerpt(bytes: &[u8], replacements: &Replacements) -> String {
    parity_diff::shown::start(&replacements.apply(bytes), EXCERPT_BYTES)
}

pub(super) fn drop_excerpts(report: &mut CaseReport) {
    report.input = None;
    for run in [&mut report.legacy, &mut report.candidate].into_iter().flatten() {
        (run.stdout, run.stderr, run.log, run.by_hand) = Default::default();
    }
}
