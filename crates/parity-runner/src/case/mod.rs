//! Runs one case: legacy, then the candidate at the same path, then the comparison.

mod compare;
mod observe;
mod pool;
mod sandbox;
mod side;

use std::path::Path;
use std::time::Instant;

use parity_diff::Replacements;
use parity_model::files::describe;
use parity_model::project::{Layer, Sides};
use parity_model::report::{CaseInput, CaseReport, CaseStatus, SideRun};
use parity_model::scenario::Case;

use self::sandbox::Sandbox;
use self::side::{Capture, Turn, Wardens};
use crate::{CANCELLED, Context, expect, milliseconds};

pub(crate) use pool::Cases;

/// How much of each stream a report keeps for reading.
const EXCERPT_BYTES: usize = 2048;

/// Why a case has no result.
enum Abort {
    Error(String),
    Cancelled,
}

impl From<std::io::Error> for Abort {
    fn from(error: std::io::Error) -> Self {
        Self::Error(format!("the sandbox could not be used: {}", describe(&error)))
    }
}

pub(crate) fn all_skipped(context: &Context<'_>, layer: &Layer, reason: &str) -> Vec<CaseReport> {
    layer.cases().map(|case| unrun(context, layer, case, CaseStatus::Skipped, reason)).collect()
}

fn unrun(context: &Context<'_>, layer: &Layer, case: &Case, status: CaseStatus, reason: &str) -> CaseReport {
    CaseReport {
        id: case.id.clone(),
        name: case.name.clone(),
        status,
        layer: layer.name.clone(),
        description: case.description.clone(),
        reason: Some(reason.to_owned()),
        known_gap: case.known_gap.clone(),
        source: case.source.clone(),
        reproduce: context.reproduce(layer, Some(&case.id)),
        ..CaseReport::default()
    }
}

/// `folder` is where this case alone may keep its sandboxes.
fn run(
    context: &Context<'_>,
    layer: &Layer,
    sides: &Sides,
    case: &Case,
    folder: &Path,
    wardens: &mut Wardens,
) -> CaseReport {
    let started = Instant::now();
    let mut report = unrun(context, layer, case, CaseStatus::Skipped, CANCELLED);
    let sandbox = Sandbox::at(folder);
    let replacements = replacements(context, sandbox.root());
    let turn = Turn { context, case, sandbox: &sandbox, replacements: &replacements };
    if let Err(Abort::Error(reason)) = compare_sides(&turn, sides, wardens, &mut report) {
        report.status = CaseStatus::Error;
        report.reason = Some(replacements.show(reason.as_bytes()));
    }
    if matches!(report.status, CaseStatus::Matched | CaseStatus::Skipped) {
        drop_excerpts(&mut report);
    } else {
        report.input = Some(input(case, &replacements));
    }
    report.duration_ms = milliseconds(started.elapsed());
    report
}

fn compare_sides(
    turn: &Turn<'_>,
    sides: &Sides,
    wardens: &mut Wardens,
    report: &mut CaseReport,
) -> Result<(), Abort> {
    if turn.case.targets.is_empty() {
        return Err(Abort::Error(
            "`compare` is empty; list what to compare, or leave it out to compare everything".to_owned(),
        ));
    }
    let legacy = turn.take("legacy", &sides.legacy, wardens)?;
    report.legacy = Some(summary(&legacy, turn.replacements));
    if let Some(reason) = parity_gate::case::broken_baseline(turn.case, &legacy.finished.ending) {
        return Err(Abort::Error(reason));
    }
    let candidate = turn.take("candidate", &sides.candidate, wardens)?;
    report.candidate = Some(summary(&candidate, turn.replacements));
    report.observations = observe::observations(turn, [&legacy, &candidate])?;
    let mut flaw = compare::targets(turn, [&legacy, &candidate], report).err();
    let mut violations = Vec::new();
    for (expect, side, is_legacy) in
        [(&turn.case.expect.candidate, &candidate, false), (&turn.case.expect.legacy, &legacy, true)]
    {
        match expect::differences(expect, side.produced(), is_legacy, turn.replacements) {
            Ok(found) => violations.extend(found),
            Err(error) => flaw = flaw.or(Some(format!("`expect` could not be checked: {error}"))),
        }
    }
    let endings = [&legacy.finished.ending, &candidate.finished.ending];
    let judgement = parity_gate::case::judge(turn.case, endings, violations, &mut report.differences);
    (report.status, report.reason) = (judgement.status, judgement.reason);
    flaw.filter(|_| !judgement.is_final).map_or(Ok(()), |reason| Err(Abort::Error(reason)))
}

fn replacements(context: &Context<'_>, sandbox: &Path) -> Replacements {
    let mut replacements = context.scrubber.replacements().clone();
    replacements.add(sandbox.as_os_str().as_encoded_bytes(), "<SANDBOX_ROOT>");
    let project = &context.project.root;
    if project.parent().is_some() {
        replacements.add(project.as_os_str().as_encoded_bytes(), "<PROJECT_ROOT>");
    }
    replacements
}

fn summary(capture: &Capture, replacements: &Replacements) -> SideRun {
    let excerpt = |bytes: &[u8]| excerpt(bytes, replacements);
    SideRun {
        ended: capture.finished.ending.to_string(),
        duration_ms: milliseconds(capture.finished.duration),
        peak_memory_bytes: capture.finished.peak_memory,
        stdout: excerpt(&capture.stdout),
        stderr: excerpt(&capture.stderr),
        leftovers: capture.finished.leftovers.iter().map(|line| excerpt(line.as_bytes())).collect(),
    }
}

fn input(case: &Case, replacements: &Replacements) -> CaseInput {
    let excerpt = |text: &String| excerpt(text.as_bytes(), replacements);
    CaseInput {
        argv: case.argv.iter().map(excerpt).collect(),
        env: case.env.iter().map(|(name, value)| (name.clone(), excerpt(value))).collect(),
        setup: case.setup.as_ref().map(excerpt).unwrap_or_default(),
        cwd: case.cwd.to_string_lossy().into_owned(),
        stdin: excerpt(&case.stdin),
    }
}

fn excerpt(bytes: &[u8], replacements: &Replacements) -> String {
    crate::excerpt::start(&replacements.apply(bytes), EXCERPT_BYTES)
}

fn drop_excerpts(report: &mut CaseReport) {
    report.input = None;
    for run in [&mut report.legacy, &mut report.candidate].into_iter().flatten() {
        (run.stdout, run.stderr) = Default::default();
    }
}
