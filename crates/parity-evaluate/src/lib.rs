//! Decides what the captures of one case mean. Every command that judges a case calls [`evaluate`].
//!
//! Nothing here starts a process, writes a file or prints.

mod alternatives;
pub mod behaviour;
pub mod capture;
mod compare;
mod context;
mod conversation;
pub mod defect;
mod denial;
mod emptiness;
mod expect;
mod ids;
mod misses;
mod observe;
mod other_files;
mod outcome;
mod placeholders;
pub mod replies;
mod requests;
pub mod responses;
mod rows;
mod side_effects;
mod status;
mod waivers;

use std::sync::{Mutex, PoisonError};

pub use alternatives::alternative_differences;
pub use compare::name_of_file;
pub use context::{CaseContext, PROJECT_PLACEHOLDER, SANDBOX_PLACEHOLDER, SideContext};
pub use expect::{Saved, check_saved};
pub use other_files::OtherFiles;
pub use outcome::Outcome;
use parity_config::scenario::{Case, Source};
use parity_report::{CaseStatus, Which};
pub use side_effects::is_side_effect;

use crate::capture::{Capture, Origin};
use crate::compare::Effort;
use crate::status::Findings;

/// Cases with an artifact larger than this are compared one at a time, however many run at once.
const BULKY_BYTES: u64 = 16 << 20;
static BULKY_COMPARISON: Mutex<()> = Mutex::new(());
/// How many of a case's blocking differences get a digest of their own. One more digest stands for the rest, so that
/// two outputs with nothing in common can still be compared in bounded memory, and accepted.
const MAX_DIGESTS: usize = 250_000;
/// The same for version 1 of the waivers file.
const MAX_DIGESTS_IN_VERSION_1: usize = 100;

/// The first capture is the baseline, and the second is held to it. A case that runs on one side has only that one.
///
/// Each is checked against the assertions of its own side, so both may be legacy's.
pub fn evaluate(context: &CaseContext<'_>, captures: [Option<&Capture>; 2]) -> Outcome {
    let full = Effort { limit: MAX_DIGESTS, wants_hints: context.explains, pairs_few: false };
    if context.waivers.is_empty() {
        return evaluate_with(full, context, captures);
    }
    // Hints take most of the time, and a case whose differences are all accepted needs none.
    let mut effort = Effort { wants_hints: false, ..full };
    let mut outcome = evaluate_with(effort, context, captures);
    if waivers::may_be_of_unpaired_records(&outcome) {
        let few = evaluate_with(Effort { pairs_few: true, ..effort }, context, captures);
        if waivers::stale(&few) < waivers::stale(&outcome) {
            (effort.pairs_few, outcome) = (true, few);
        }
    }
    if waivers::may_cover_the_rest(&outcome, MAX_DIGESTS_IN_VERSION_1) {
        let of_version_1 = Effort { limit: MAX_DIGESTS_IN_VERSION_1, ..effort };
        let shorter = evaluate_with(of_version_1, context, captures);
        if waivers::covers_the_rest(&shorter) {
            (effort, outcome) = (of_version_1, shorter);
        }
    }
    if context.explains && outcome.status.blocks() {
        return evaluate_with(Effort { wants_hints: true, ..effort }, context, captures);
    }
    outcome
}

fn evaluate_with(effort: Effort, context: &CaseContext<'_>, captures: [Option<&Capture>; 2]) -> Outcome {
    let mut outcome = Outcome { waivers: context.waivers.to_vec(), ..Outcome::default() };
    match judge(context, captures, effort, &mut outcome) {
        Ok(()) => outcome,
        Err(reason) => Outcome { status: CaseStatus::Error, reason: Some(reason), ..outcome },
    }
}

/// Why no captures could prove anything about this case, so that it need not run.
pub fn nothing_to_compare(case: &Case) -> Option<String> {
    (case.targets.is_empty() && case.only.is_none())
        .then(|| "`compare` is empty; list what to compare, or leave it out to compare everything".to_owned())
}

/// What would make the case an error or a failure against any other side at all.
pub fn flaw_of_baseline(context: &CaseContext<'_>, capture: &Capture) -> Option<String> {
    let captures =
        Which::BOTH.map(|which| context.case.only.is_none_or(|only| only == which).then_some(capture));
    let outcome = evaluate(&CaseContext { waivers: &[], explains: false, ..*context }, captures);
    let inexcusable = outcome.differences.into_iter().find(|it| it.digest.is_none()).and_then(|it| it.note);
    outcome.status.blocks().then(|| inexcusable.or(outcome.reason).unwrap_or_default())
}

fn judge(
    context: &CaseContext<'_>,
    captures: [Option<&Capture>; 2],
    effort: Effort,
    outcome: &mut Outcome,
) -> Result<(), String> {
    let (case, present) = (context.case, || captures.into_iter().flatten());
    let unreadable =
        |error| format!("the sandbox could not be used: {}", parity_files::files::describe(&error));
    nothing_to_compare(case).map_or(Ok(()), Err)?;
    let defect = present().find_map(|capture| capture.defect.as_ref()).map(ToString::to_string);
    // A real call cannot be made again, so its record keeps what differed, and a crash still counts as one.
    if present().all(|capture| capture.origin != Origin::Served) {
        defect.clone().map_or(Ok(()), Err)?;
    }
    present().for_each(|capture| misses::add(case, capture, captures, effort.limit, outcome));
    let missed = outcome.differences.iter().map(|difference| difference.digest.clone()).collect();
    if let [None, Some(alone)] = captures {
        defect::of_lone_candidate(context, alone)
            .map_err(unreadable)?
            .map_or(Ok(()), |it| Err(it.to_string()))?;
    }
    if case.cwd.starts_with("tmp") && case.sources().any(|source| *source == Source::OtherFiles) {
        outcome.warnings.push("its `cwd` is under `tmp/`, where `files` compares nothing".to_owned());
    }
    let is_bulky = present().any(|capture| capture.bulk() > BULKY_BYTES);
    let _alone = is_bulky.then(|| BULKY_COMPARISON.lock().unwrap_or_else(PoisonError::into_inner));
    if context.explains {
        outcome.observations = observe::observations(context, captures).map_err(unreadable)?;
    }
    let findings = examine(context, captures, effort, outcome);
    status::decide(context, Findings { flaw: defect.or(findings.flaw), ..findings }, outcome);
    misses::lead(&missed, outcome);
    if let Some(first) = present().next() {
        responses::name_requests(context, first, &mut outcome.differences);
    }
    if context.explains && outcome.status == CaseStatus::Diverged {
        let sign = captures[Which::Candidate].and_then(|capture| defect::hint_of_denial(context, capture));
        outcome.hints.extend(sign);
    }
    Ok(())
}

/// Compares the sides if there are two, and checks each against its assertions.
fn examine<'c>(
    context: &CaseContext<'_>,
    captures: [Option<&'c Capture>; 2],
    effort: Effort,
    outcome: &mut Outcome,
) -> Findings<'c> {
    let mut findings = Findings { captures, violations: Vec::new(), flaw: None };
    if let [Some(baseline), Some(other)] = captures {
        emptiness::note(context, [baseline, other], outcome);
        findings.flaw = compare::targets(context, [baseline, other], effort, outcome).err();
        // A frozen result and a mutant hold placeholders themselves.
        if baseline.origin != Origin::Frozen && other.origin != Origin::Mutated {
            findings.flaw = findings.flaw.or_else(|| placeholders::imitated(context, [baseline, other]));
        }
        outcome.warnings.extend(side_effects::unseen_requests(context));
    }
    if captures.iter().flatten().all(|capture| capture.origin != Origin::Served) {
        findings.flaw = findings.flaw.or(side_effects::compare(context, captures, outcome).err());
    }
    for capture in captures.into_iter().flatten().rev() {
        match expect::unmet(context, capture) {
            Ok(found) => findings.violations.extend(found),
            Err(flaw) => _ = findings.flaw.get_or_insert(flaw),
        }
    }
    findings
}
