//! Gives a case its status: legacy, then the candidate at the same path, then the comparison.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use parity_diff::rule::Rewrite;
use parity_gate::case::Findings;
use parity_model::Which;
use parity_model::report::{CaseReport, CaseStatus, Difference};
use parity_model::scenario::{Ending, Source};

use super::audit::Auditor;
use super::{compare, emptiness, misses, observe, rerun, side_effects, summary, thaw};
use crate::capture::Capture;
use crate::turn::{Abort, Bench, Turn};
use crate::{expect, program_names};

/// Cases with an artifact larger than this are compared one at a time, however many run at once.
const BULKY_BYTES: u64 = 16 << 20;
static BULKY_COMPARISON: Mutex<()> = Mutex::new(());

pub(super) fn prove(turn: &Turn<'_>, bench: &mut Bench<'_>, report: &mut CaseReport) -> Result<(), Abort> {
    let (stage, case) = (turn.stage, turn.case);
    if case.targets.is_empty() && case.only.is_none() {
        return Err("`compare` is empty; list what to compare, or leave it out to compare everything"
            .to_owned()
            .into());
    }
    let frozen = thaw::stored(turn)?;
    let is_stub = |which: Which| case.runs_on(which) && stage.sides[which].side.is_synthetic;
    report.frozen_from = frozen.as_ref().map(|frozen| frozen.from);
    report.legacy_changed = frozen.as_ref().is_some_and(|frozen| thaw::is_outdated(stage, frozen));
    report.frozen_lacks_attributes = frozen.as_ref().is_some_and(|frozen| !frozen.has_attributes());
    report.may_use_legacy = case.allow.legacy && case.runs_on(Which::Candidate);
    let is_declared = is_stub(Which::Candidate)
        || report.may_use_legacy
        || frozen.as_ref().map_or_else(|| is_stub(Which::Legacy), |frozen| frozen.synthetic);
    // One command on both sides may be a program that is compared with its own frozen past.
    let [old, new] = stage.sides.each_ref().map(|it| &it.side.command);
    let is_legacy_itself =
        frozen.as_ref().is_none_or(|it| it.from == Which::Legacy && !report.legacy_changed && old != new);
    let is_one_program = is_legacy_itself && stage.is_one_program(case);
    report.synthetic = is_declared || is_one_program;
    // A commit that changes nothing is compared with its base as a matter of course.
    report.same_program = is_one_program && !is_declared && stage.sides[Which::Legacy].side.git_ref.is_none();
    let mut legacy = match &frozen {
        Some(frozen) => Some(thaw::thaw(turn, frozen, bench)?),
        None if case.runs_on(Which::Legacy) => {
            Some(turn.take(Which::Legacy, bench, true).map_err(|abort| thaw::with_advice(turn, abort))?)
        }
        None => None,
    };
    report.legacy = legacy.as_ref().map(|capture| summary::side(turn, capture));
    if let Some(defect) = legacy.as_ref().and_then(|capture| capture.defect.clone()) {
        return Err(thaw::with_advice(turn, defect.into()));
    }
    let mut candidate =
        case.runs_on(Which::Candidate).then(|| turn.take(Which::Candidate, bench, false)).transpose()?;
    if report.frozen_lacks_attributes {
        legacy.iter_mut().chain(&mut candidate).for_each(|capture| capture.traffic.reduce_to_version_1());
    }
    report.candidate = candidate.as_ref().map(|capture| summary::side(turn, capture));
    if let Some(candidate) = &candidate {
        candidate.defect.clone().map_or(Ok(()), Err)?;
        report.alternatives = candidate.traffic.alternatives;
        misses::add(case, &candidate.traffic, report);
    }
    let missed: Vec<_> = report.differences.iter().map(|difference| difference.digest.clone()).collect();
    // With no legacy beside it, nothing else would show that it never got going.
    for (run, ran) in
        candidate.iter().filter(|_| legacy.is_none()).flat_map(|capture| case.runs.iter().zip(&capture.runs))
    {
        let never_ran = parity_gate::case::broken_baseline(case, run, Which::Candidate, &ran.finished.ending);
        let never_ran = never_ran.filter(|_| matches!(ran.finished.ending, Ending::Exited(_)));
        never_ran.or(turn.hindrance(Which::Candidate, run, ran)?).map_or(Ok(()), Err)?;
    }
    if case.cwd.starts_with("tmp") && case.sources().any(|source| *source == Source::OtherFiles) {
        report.warnings.push("its `cwd` is under `tmp/`, where `files` compares nothing".to_owned());
    }
    let sides = [legacy.as_ref(), candidate.as_ref()];
    if let [Some(legacy), Some(candidate)] = sides {
        emptiness::note(turn, [legacy, candidate], report);
    }
    let frozen_command = frozen.as_ref().map(|frozen| &frozen.command[..]);
    let on_base_terms = stage.context.base_terms.as_ref().and_then(|terms| terms.apply(case));
    let on_base_terms = on_base_terms.map(|(case, waivers)| {
        let dated = |waiver| parity_gate::case::dated(waiver, &stage.context.options.today);
        let known_gap_upkeep = case.known_gap_upkeep.on(&stage.context.options.today);
        (
            case,
            CaseReport {
                waivers: waivers.into_iter().map(dated).collect(),
                known_gap_upkeep,
                ..report.clone()
            },
        )
    });
    let findings = examine(turn, sides, frozen_command, report)?;
    parity_gate::case::judge(case, findings, report);
    if let Some((case, mut again)) = on_base_terms.filter(|_| !report.status.blocks()) {
        let findings = examine(&turn.judging(&case), sides, frozen_command, &mut again)?;
        parity_gate::case::judge(&case, findings, &mut again);
        report.fails_at_base = again.status == CaseStatus::Diverged;
    }
    misses::lead(&missed, report);
    if let Some(candidate) = candidate.as_ref().filter(|_| report.status == CaseStatus::Diverged) {
        let sign = case
            .runs
            .iter()
            .zip(&candidate.runs)
            .find_map(|(run, ran)| turn.sign_of_denial(Which::Candidate, run, ran).ok()?);
        report.hints.extend(sign.map(|sign| {
            turn.replacements
                .show(format!("the candidate {sign}, so confinement may have stopped it").as_bytes())
        }));
    }
    if let ([Some(legacy), Some(candidate)], None) = (sides, &frozen) {
        rerun::rerun(turn, [legacy, candidate], bench, report);
    }
    if let Some((terms, candidate)) =
        stage.context.project.self_check.audit.zip(candidate).filter(|_| !report.status.blocks())
    {
        let program_names = &names_of_programs(turn, frozen.as_ref().map(|frozen| &frozen.command[..]));
        let auditor =
            Auditor { turn, legacy: legacy.as_ref(), program_names, report, scratch: bench.scratch() };
        let warnings = auditor.warnings(&candidate);
        report.audit = Some(auditor.audit(candidate, &terms)?);
        report.warnings.extend(warnings);
    }
    Ok(())
}

/// What the `program-name` rule does in this case.
pub(super) fn names_of_programs<'a>(
    turn: &Turn<'a>,
    frozen_command: Option<&[String]>,
) -> Cow<'a, [Rewrite]> {
    let (context, case) = (turn.stage.context, turn.case);
    let own_commands = case.runs.iter().flat_map(|run| &run.sides).filter_map(|side| side.command.as_deref());
    let more: Vec<_> = own_commands.chain(frozen_command).collect();
    if more.is_empty() || case.targets.iter().all(|target| target.rules.is_empty()) {
        return Cow::Borrowed(&context.program_names);
    }
    Cow::Owned(program_names::rewrites(context.project, &more))
}

/// Compares the sides if there are two, and checks each against its assertions.
fn examine<'c>(
    turn: &Turn<'_>,
    sides: [Option<&'c Capture>; 2],
    frozen_command: Option<&[String]>,
    report: &mut CaseReport,
) -> Result<Findings<'c>, Abort> {
    let is_bulky = sides.iter().flatten().any(|capture| capture.bulk() > BULKY_BYTES);
    let _alone = is_bulky.then(|| BULKY_COMPARISON.lock().unwrap_or_else(PoisonError::into_inner));
    report.observations = observe::observations(turn, sides)?;
    let mut findings = Findings {
        endings: sides.map(|side| side.map(Capture::endings).unwrap_or_default()),
        violations: Vec::new(),
        flaw: None,
    };
    if let [Some(legacy), Some(candidate)] = sides {
        let names = names_of_programs(turn, frozen_command);
        findings.flaw = compare::targets(turn, [legacy, candidate], &names, report).err();
        if frozen_command.is_none() {
            findings.flaw =
                findings.flaw.or_else(|| super::placeholders::imitated(turn, [legacy, candidate]));
        }
        report.warnings.extend(unseen_requests(turn));
    }
    findings.flaw = findings.flaw.or(side_effects::compare(turn, sides, report).err());
    for which in [Which::Candidate, Which::Legacy] {
        match sides[which].map(|capture| violations(turn, which, capture)).transpose() {
            Ok(found) => findings.violations.extend(found.into_iter().flatten()),
            Err(flaw) => _ = findings.flaw.get_or_insert(flaw),
        }
    }
    Ok(findings)
}

pub(super) fn violations(
    turn: &Turn<'_>,
    which: Which,
    capture: &Capture,
) -> Result<Vec<Difference>, String> {
    let mut violations = Vec::new();
    for (index, (run, ran)) in turn.case.runs.iter().zip(&capture.runs).enumerate() {
        let mut found = expect::violations(&run.expect[which], capture.produced(index), &turn.replacements)
            .map_err(|error| format!("`expect` could not be checked: {error}"))?;
        // With no other side, nothing else would show that a cue was missed.
        found.extend(
            ran.missed_cue
                .iter()
                .filter(|_| turn.case.only.is_some())
                .map(|missed| expect::missed_cue(missed, &turn.replacements)),
        );
        violations.extend(found.into_iter().map(|(source, violation)| {
            let name = parity_gate::case::target_name(turn.case, &source, index);
            let [legacy, candidate] = Which::BOTH.map(|side| (side == which).then_some(&violation.found[..]));
            Difference::unmet(&name, &which.to_string(), &violation).with_values(legacy, candidate)
        }));
    }
    Ok(violations)
}

/// Only the supervisor sees requests, and without it an empty list would read as none made.
fn unseen_requests(turn: &Turn<'_>) -> Option<String> {
    let is_unseen = |which: &Which| {
        let guards = turn.stage.confinement(*which, &turn.case.allow);
        !guards.by.iter().any(|by| by == "seccomp") && (!guards.tcp || !turn.case.allow.ports.is_empty())
    };
    let which = Which::BOTH
        .into_iter()
        .filter(|_| turn.case.sources().any(|source| *source == Source::Effects))
        .find(is_unseen)?;
    Some(format!(
        "the requests of {which} cannot be seen here, so `effects` compares only files and processes"
    ))
}
