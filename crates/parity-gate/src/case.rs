//! Decides a case's status from how its sides ended and what differed.

use parity_model::report::{CaseStatus, Difference};
use parity_model::scenario::{Case, Ending, Expect, Source};

/// The signals by which a program dies rather than ends, with their numbers on Linux.
const CRASHES: [(&str, i32); 8] =
    [("ILL", 4), ("TRAP", 5), ("ABRT", 6), ("BUS", 7), ("FPE", 8), ("KILL", 9), ("SEGV", 11), ("SYS", 31)];
/// A shell reports a child's death by signal as this plus the signal's number.
const SHELL_SIGNAL_BASE: i32 = 128;

pub struct Judgement {
    pub status: CaseStatus,
    pub reason: Option<String>,
    /// Whether the case has failed even if one of its targets could not be compared.
    pub is_final: bool,
}

/// Why legacy's run cannot serve as the truth, if it cannot.
pub fn broken_baseline(case: &Case, legacy: &Ending) -> Option<String> {
    if case.expect.legacy.ending.as_ref() == Some(legacy) {
        return None;
    }
    let (what, expectation) = match legacy {
        Ending::TimedOut => {
            return Some(format!("legacy ran past the timeout of {:?}; raise `timeout`", case.timeout));
        }
        Ending::Exited(126) => ("exited 126, which means that a command could not be run".to_owned(), "126"),
        Ending::Exited(127) => ("exited 127, which means that a command was not found".to_owned(), "127"),
        Ending::Signalled(name) if is_crash(legacy) => (format!("died of {name}"), name.as_str()),
        _ => return None,
    };
    Some(format!("legacy {what}; if that is meant, write `expect: {{exit_code: {expectation}}}`"))
}

/// Judges a case whose sides both ran. Any difference in how they ended, and then the `violations`
/// of its assertions, go to the front of `differences`.
pub fn judge(
    case: &Case,
    [legacy, candidate]: [&Ending; 2],
    violations: Vec<Difference>,
    differences: &mut Vec<Difference>,
) -> Judgement {
    let violated = violations.first().and_then(|violation| violation.note.clone());
    differences.splice(..0, violations);
    let inexcusable = inexcusable(case, legacy, candidate);
    let compared = case.targets.iter().any(|target| target.source == Source::ExitCode);
    if inexcusable.is_some() || (compared && legacy != candidate) {
        let difference = Difference {
            target: Source::ExitCode.to_string(),
            path: "$".to_owned(),
            legacy: Some(legacy.to_string()),
            candidate: Some(candidate.to_string()),
            note: inexcusable.clone(),
            ..Difference::default()
        };
        differences.insert(0, difference);
    }
    let inexcusable = inexcusable.or(violated);
    let is_final = inexcusable.is_some();
    let differs = differences.iter().any(|difference| !difference.review);
    let (status, reason) = match inexcusable {
        Some(cause) => (
            CaseStatus::Diverged,
            case.known_gap.is_some().then(|| format!("{cause}, which no known gap excuses")),
        ),
        _ if case.known_gap.is_none() && differs => (CaseStatus::Diverged, None),
        _ if is_crash(legacy) && case.expect.legacy.ending.is_none() => (
            CaseStatus::Error,
            Some(format!(
                "legacy exited {legacy}, which is how a shell reports a crash; if that is meant, write `expect: {{exit_code: {legacy}}}`"
            )),
        ),
        _ if !differs => (CaseStatus::Matched, None),
        _ => (CaseStatus::Waived, None),
    };
    Judgement { status, reason, is_final }
}

/// What fails a case whatever it compares, and whatever its known gap says.
fn inexcusable(case: &Case, legacy: &Ending, candidate: &Ending) -> Option<String> {
    let unmet = |side: &str, ending: &Ending, expect: &Expect| {
        let expected = expect.ending.as_ref().filter(|expected| *expected != ending)?;
        Some(format!("{side} ended with {ending}, but `expect` says {expected}"))
    };
    if *candidate == Ending::TimedOut {
        Some(format!("the candidate ran past the timeout of {:?}", case.timeout))
    } else if is_crash(candidate)
        && candidate != legacy
        && case.expect.candidate.ending.as_ref() != Some(candidate)
    {
        Some("the candidate crashed".to_owned())
    } else {
        unmet("the candidate", candidate, &case.expect.candidate)
            .or_else(|| unmet("legacy", legacy, &case.expect.legacy))
    }
}

fn is_crash(ending: &Ending) -> bool {
    CRASHES.iter().any(|(name, number)| match ending {
        Ending::Signalled(signal) => signal == name,
        Ending::Exited(code) => *code == SHELL_SIGNAL_BASE + number,
        Ending::TimedOut => false,
    })
}
