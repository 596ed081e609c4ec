//! The causes that lie in how the sides ended.

use parity_config::scenario::Ending;
use parity_report::{CaseReport, Difference, SideRun};

use super::cause::{Cause, CauseKind};
use super::message::Message;

const SUCCESS: &str = "0";
/// How the runtimes of Rust, Python, Go, Java and Node begin their report of a fault. They end with
/// an ordinary exit code.
const FAULTS: [&str; 5] =
    [" panicked at ", TRACEBACK, " [running]:\n", "Exception in thread \"", "\nNode.js v"];
const TRACEBACK: &str = "Traceback (most recent call last):";

/// When only one side fails, or the candidate crashes, all else that differs from then on follows from why.
pub(super) fn of(case: &CaseReport, difference: &Difference) -> Option<Cause> {
    let candidate = case.candidate.as_ref()?;
    let runs = || pairs(case).take(run_of(difference).map_or(usize::MAX, |run| run + 1));
    // With one side, an ending is a difference only where nothing foresaw it.
    let is_of_ending = difference.target.starts_with("exit_code");
    if case.legacy.is_none() && !is_of_ending {
        return None;
    }
    let is_server =
        !candidate.log.is_empty() || case.input.as_ref().is_some_and(|input| !input.http.is_empty());
    let decisive = runs().find_map(|[old, new]| match Ending::parse(new).and_then(|it| it.crash()) {
        _ if old == new => None,
        _ if new == Ending::TimedOut.to_string() => {
            Some(Cause::titled(CauseKind::Hang, "the candidate hangs"))
        }
        Some(signal) => {
            Some(Cause::titled(CauseKind::Crash, format!("the candidate crashes with SIG{signal}")))
        }
        None if is_server && old == SUCCESS => {
            Some(Cause::titled(CauseKind::Crash, format!("the candidate's server {}", ends(new))))
        }
        None if old == SUCCESS => Some(fault(case, candidate).unwrap_or_else(|| {
            let title = format!("the candidate {} where legacy succeeds", ends(new));
            saying(CauseKind::Rejection, title, &Message::of(case, candidate))
        })),
        None if new == SUCCESS => {
            let title = format!("the candidate succeeds where legacy {}", ends(old));
            Some(saying(CauseKind::Acceptance, title, &Message::of(case, case.legacy.as_ref()?)))
        }
        None => None,
    });
    decisive.or_else(|| both_fail(case, difference).then(|| fault(case, candidate))?).or_else(|| {
        let (old, new) = difference.legacy.as_ref().zip(difference.candidate.as_ref())?;
        let title = || format!("both fail, but the candidate {} where legacy {}", ends(new), ends(old));
        (is_of_ending && difference.note.is_none()).then(|| Cause::titled(CauseKind::ExitCode, title()))
    })
}

/// In the run that the difference is of, or else in the last.
pub(super) fn both_fail(case: &CaseReport, difference: &Difference) -> bool {
    let pair = run_of(difference).map_or_else(|| pairs(case).last(), |run| pairs(case).nth(run));
    case.legacy.is_some() && pair.is_some_and(|pair| !pair.contains(&SUCCESS))
}

/// Legacy's and the candidate's ending in each run. Legacy's is empty if it did not run.
fn pairs(case: &CaseReport) -> impl Iterator<Item = [&str; 2]> {
    let [legacy, candidate] = [&case.legacy, &case.candidate].map(|side| {
        side.iter().flat_map(|run| run.ended_earlier.iter().chain([&run.ended]).map(String::as_str))
    });
    legacy.chain(std::iter::repeat("")).zip(candidate).map(Into::into)
}

/// Counted from 0.
fn run_of(difference: &Difference) -> Option<usize> {
    let (_, number) = difference.target.split_once('#').filter(|(name, _)| !name.contains(':'))?;
    number.parse::<usize>().ok()?.checked_sub(1)
}

fn ends(ending: &str) -> String {
    ending
        .strip_prefix("signal ")
        .map_or_else(|| format!("exits {ending}"), |name| format!("dies of SIG{name}"))
}

fn saying(kind: CauseKind, title: String, message: &Message) -> Cause {
    Cause::new(kind, &[&title, &message.key()], title.clone() + &message.quoted())
}

/// Whether a runtime says in this text that its program panicked, or left an exception uncaught.
pub fn reports_a_fault(stderr: &str) -> bool {
    FAULTS.iter().any(|sign| stderr.contains(sign))
}

/// Unless that is how legacy rejects the input too.
fn fault(case: &CaseReport, candidate: &SideRun) -> Option<Cause> {
    let sign = |run: &SideRun| FAULTS.into_iter().find(|sign| run.stderr.contains(sign));
    let own = sign(candidate)?;
    if case.legacy.as_ref().is_some_and(|run| reports_a_fault(&run.stderr)) {
        return None;
    }
    let (_, after) = candidate.stderr.split_once(own)?;
    let mut following = after.lines().skip(1);
    let message = match own {
        TRACEBACK => following.find(|line| !line.starts_with(' ')).and_then(|line| line.split(':').next()),
        _ if own == FAULTS[0] => following.next().filter(|line| !line.starts_with("note: ")),
        _ => None,
    };
    let message = message.map_or_else(|| Message::of(case, candidate), |line| Message::in_line(case, line));
    Some(saying(CauseKind::Crash, "the candidate crashes".to_owned(), &message))
}
