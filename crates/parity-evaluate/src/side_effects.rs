//! Compares what the sides did or tried outside their sandboxes, which no target holds.

use parity_config::scenario::Source;
use parity_diff::Identity;
use parity_report::{Difference, Occurrences, Which};

use crate::capture::{Capture, RunResult};
use crate::{CaseContext, Outcome, defect};

/// The paths of these differences in the target `effects`.
const PATHS: [&str; 3] = ["$.left_running", "$.refused_writes", "$.refused_requests"];
const MAX_LISTED: usize = 20;

/// Whether it is one of those that are found here.
pub fn is_side_effect(difference: &Difference) -> bool {
    PATHS.contains(&difference.path.as_str()) && difference.target.starts_with("effects")
}

/// Adds what only one side did. The error says why the case proves nothing.
pub(super) fn compare(
    context: &CaseContext<'_>,
    sides: [Option<&Capture>; 2],
    outcome: &mut Outcome,
) -> Result<(), String> {
    let (case, [of_processes, of_writes, of_requests]) = (context.case, PATHS);
    let is_compared = |source: Source| case.targets.iter().any(|target| target.source == source);
    let compares_processes = is_compared(Source::OtherFiles)
        && !case.sources().any(|source| *source == Source::LEFTOVERS)
        && !is_compared(Source::EFFECTS)
        && !context.sides.iter().any(|side| side.has_image());
    let is_one_side_twice = matches!(sides, [Some(one), Some(other)] if one.side == other.side);
    let mut flaw = None;
    for (index, run) in case.runs.iter().enumerate() {
        let runs = sides.map(|side| side?.runs.get(index));
        let present = || Which::BOTH.into_iter().filter_map(|which| Some((which, runs[which]?)));
        // Sides that were stopped alike would match, though nobody knows what each would have written.
        if !is_one_side_twice
            && present().all(|(_, run_result)| !refused_writes(run_result).is_empty())
            && let Some((which, run_result)) = present().next()
            && !defect::expects_refusal(
                context,
                &run.expect[sides[which].map_or(which, |it| it.side)],
                run_result,
            )
        {
            let who = if case.only.is_some() { format!("{which} was") } else { "both sides were".to_owned() };
            flaw.get_or_insert(format!(
                "{who} kept from writing outside the sandbox, {which} at `{}`; add that path to `allow`, or write `expect: {{denied: true}}` if the case is about that",
                refused_writes(run_result)[0]
            ));
        }
        let [Some(legacy), Some(candidate)] = runs else { continue };
        let target =
            if case.runs.len() > 1 { format!("effects#{}", index + 1) } else { "effects".to_owned() };
        let mut one_sided = OneSided { context, runs: [legacy, candidate], target, outcome };
        if compares_processes {
            one_sided.add(of_processes, "left a process running", |run_result| {
                run_result.leftovers.iter().take(1).cloned().collect()
            });
        }
        // A container refuses unseen, so only the case can say that its side was refused too.
        if Which::BOTH.iter().any(|it| context.sides[*it].has_image() && run.expect[*it].denied) {
            continue;
        }
        if legacy.refused_writes.is_some() {
            one_sided.add(of_writes, "tried to write outside its sandbox", |run_result| {
                refused_writes(run_result).to_vec()
            });
        }
        if !is_compared(Source::EFFECTS) {
            one_sided.add(of_requests, "tried to reach this, and was refused", |run_result| {
                run_result.refused().filter(|target| is_behaviour(target)).cloned().collect()
            });
        }
    }
    flaw.map_or(Ok(()), Err)
}

struct OneSided<'a> {
    context: &'a CaseContext<'a>,
    runs: [&'a RunResult; 2],
    target: String,
    outcome: &'a mut Outcome,
}

impl OneSided<'_> {
    /// One difference for each item that a side has, if the other has none.
    fn add(&mut self, path: &str, deed: &str, items: impl Fn(&RunResult) -> Vec<String>) {
        let (items, mut earlier) = (self.runs.map(items), Occurrences::default());
        for which in Which::BOTH.into_iter().filter(|which| items[which.other()].is_empty()) {
            let shown: Vec<_> =
                items[which].iter().map(|item| self.context.replacements.show(item.as_bytes())).collect();
            let (listed, rest) = shown.split_at(shown.len().min(MAX_LISTED));
            let rest = (!rest.is_empty()).then(|| rest.join("\n"));
            for item in listed.iter().chain(&rest) {
                let [legacy, candidate] = Which::BOTH.map(|side| (side == which).then_some(item.as_bytes()));
                let found = parity_diff::Difference::new(path, legacy, candidate)
                    .with_note(format!("only {which} {deed}"));
                // A command line holds ports and process ids, which are other ones in each run.
                let identity =
                    if path == PATHS[0] { Identity::of([path, which.key()]) } else { found.identity };
                let difference = Difference::of(&self.target, &found).identified(identity, &mut earlier);
                let blocking = self.outcome.differences.partition_point(|difference| !difference.review);
                self.outcome.differences.insert(blocking, difference);
            }
        }
    }
}

fn refused_writes(run_result: &RunResult) -> &[String] {
    run_result.refused_writes.as_deref().unwrap_or_default()
}

/// Libraries send datagrams to this machine by themselves, for logs and statistics.
fn is_behaviour(target: &str) -> bool {
    let address =
        target.strip_prefix("udp ").and_then(|address| address.parse::<std::net::SocketAddr>().ok());
    !address.is_some_and(|it| it.ip().is_loopback() && it.port() != 53)
}

/// Only the supervisor sees requests, and without it an empty list would read as none made.
pub(super) fn unseen_requests(context: &CaseContext<'_>) -> Option<String> {
    if context.case.sources().all(|source| *source != Source::EFFECTS) {
        return None;
    }
    let is_unseen = |which: &Which| {
        let guards = &context.sides[*which].confinement;
        !guards.by.iter().any(|by| by == "seccomp")
            && (!guards.tcp || !context.case.options.allow.ports.is_empty())
    };
    let which = Which::BOTH.into_iter().find(is_unseen)?;
    Some(format!(
        "the requests of {which} cannot be seen here, so `effects` compares only files and processes"
    ))
}
