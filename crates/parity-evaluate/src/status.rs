//! Gives a case its status, from how the sides ended, what differs and what is waived.

use parity_config::scenario::{Case, Ending, Run, Source};
use parity_diff::Identity;
use parity_report::{CaseStatus, Difference, Occurrences, Which};

use crate::capture::Capture;
use crate::{CaseContext, Outcome, waivers};

/// What was found besides the differences of the targets.
pub(crate) struct Findings<'a> {
    pub(crate) captures: [Option<&'a Capture>; 2],
    pub(crate) violations: Vec<Difference>,
    /// Why some target or assertion proves nothing.
    pub(crate) flaw: Option<String>,
}

/// A code such as 139 may be a program's own, so it is no reason to stop, but it may not pass unasked.
fn reported_crash(case: &Case, capture: &Capture) -> Option<String> {
    let which = capture.side;
    let (_, ending) = case
        .runs
        .iter()
        .zip(capture.endings())
        .find(|(run, ending)| ending.is_crash() && !run.foresees(which, ending))?;
    Some(format!(
        "{which} exited {ending}, which is how a shell reports a crash; if that is intended, write \
         `expect: {{exit_code: {ending}}}`"
    ))
}

fn unmet_ending(run: &Run, which: Which, ending: &Ending) -> Option<String> {
    let expected = run.expect[which].ending.as_ref().filter(|expected| *expected != ending)?;
    Some(format!("{which} ended with {ending}, but `expect` says {expected}"))
}

/// Sets the status and the reason. Differences in how the sides ended, and then the violations, go
/// before the others.
pub(crate) fn decide(
    context: &CaseContext<'_>,
    Findings { captures, violations, flaw }: Findings<'_>,
    outcome: &mut Outcome,
) {
    let case = context.case;
    let of_endings: Vec<_> =
        (0..case.runs.len()).filter_map(|run| ending_difference(case, run, captures)).collect();
    let inexcusable = of_endings.iter().chain(&violations).find_map(|difference| difference.note.clone());
    outcome.differences.splice(..0, of_endings.into_iter().chain(violations));
    // A crash takes differences with it, and their waivers must not be pruned for that.
    if flaw.is_none() && inexcusable.is_none() {
        waivers::apply(outcome);
    }
    let differs = outcome.blocking().next().is_some();
    let lapse = (case.known_gap_upkeep.on(context.today).expired_on()).map(|day| {
        format!("its known gap expired on {day}; fix the difference, or give `expires` a later date")
    });
    let is_excused = (case.known_gap.is_some() && lapse.is_none())
        || outcome.blocking().all(|difference| difference.waived);
    (outcome.status, outcome.reason) = match (inexcusable, flaw) {
        (Some(cause), _) => (
            CaseStatus::Diverged,
            case.known_gap.is_some().then(|| format!("{cause}, which no known gap excuses")),
        ),
        (_, Some(flaw)) => (CaseStatus::Error, Some(flaw)),
        _ if !is_excused => (CaseStatus::Diverged, lapse),
        _ => match captures[Which::Legacy].and_then(|baseline| reported_crash(case, baseline)) {
            Some(reason) => (CaseStatus::Error, Some(reason)),
            None if case.only.is_some() => (CaseStatus::Covered, None),
            None if differs => (CaseStatus::Waived, None),
            None => (CaseStatus::Matched, None),
        },
    };
}

/// It has a note, and no digest, when nothing can excuse it.
fn ending_difference(case: &Case, run: usize, captures: [Option<&Capture>; 2]) -> Option<Difference> {
    let endings = captures.map(|capture| Some(&capture?.runs.get(run)?.ending));
    let sides = Which::BOTH.map(|place| captures[place].map_or(place, |capture| capture.side));
    let of_server = captures
        .into_iter()
        .flatten()
        .find_map(|capture| Some(format!("{} {}", capture.side, capture.runs.get(run)?.fault.as_ref()?)));
    let note = of_server.or_else(|| inexcusable(case, &case.runs[run], sides, endings));
    let is_compared =
        case.only.is_none() && case.targets.iter().any(|target| target.source == Source::ExitCode);
    if note.is_none() && !(is_compared && endings[0] != endings[1]) {
        return None;
    }
    let values = endings.map(|ending| ending.map(Ending::to_string));
    let identity = Identity::of_pair(b"$", values.clone());
    let [legacy, candidate] = values;
    let target = case.target_name(&Source::ExitCode, run);
    let difference =
        Difference { target, path: "$".to_owned(), legacy, candidate, note, ..Difference::default() };
    Some(if difference.note.is_some() {
        difference
    } else {
        difference.identified(identity, &mut Occurrences::default())
    })
}

/// What fails a case whatever it compares, and whatever its known gap or its waivers say.
fn inexcusable(case: &Case, run: &Run, sides: [Which; 2], endings: [Option<&Ending>; 2]) -> Option<String> {
    let unmet = |place: Which| unmet_ending(run, sides[place], endings[place]?);
    match endings {
        [_, Some(Ending::TimedOut)] => {
            Some(format!("the candidate ran past the timeout of {:?}", case.timeout))
        }
        [legacy, Some(ending)]
            if ending.is_crash()
                && Some(ending) != legacy
                && !run.foresees(sides[Which::Candidate], ending) =>
        {
            Some("the candidate crashed".to_owned())
        }
        _ => unmet(Which::Candidate).or_else(|| unmet(Which::Legacy)),
    }
}
