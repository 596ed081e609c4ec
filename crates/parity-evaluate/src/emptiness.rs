//! Notes the ways in which a match may show nothing. The gate weighs them over the whole run.

use std::collections::BTreeSet;

use parity_config::scenario::{Case, Ending, Expect, Source};
use parity_report::{BareFailure, Which};

use crate::capture::{Capture, RunResult};
use crate::{CaseContext, Outcome, PROJECT_PLACEHOLDER, SANDBOX_PLACEHOLDER, responses};

const MAX_MESSAGE_BYTES: usize = 1024;

pub(super) fn note(context: &CaseContext<'_>, sides: [&Capture; 2], outcome: &mut Outcome) {
    let case = context.case;
    if case.has_http() {
        outcome.bare_failure = only_errors(case, sides[Which::Legacy]);
        return;
    }
    // A terminal takes both streams as one.
    let is_on_terminal = case.runs.iter().any(|run| run.terminal.is_some());
    let did_nothing = |side: &&Capture| {
        side.has_no_effects()
            && side.files.changes.is_empty()
            && side.changed_databases().next().is_none()
            && side.runs.iter().all(|run_result| is_on_terminal || run_result.stdout().size() == 0)
    };
    if !sides.iter().all(did_nothing)
        || !Which::BOTH.iter().all(|it| case.expectations(*it).all(Expect::is_empty))
    {
        return;
    }
    let runs = || sides.iter().flat_map(|side| &side.runs);
    let is_silent = |run_result: &RunResult| {
        run_result.ending == Ending::Exited(0) && run_result.stdout().size() + run_result.stderr().size() == 0
    };
    outcome.silent = runs().all(is_silent) && !is_about_silence(case);
    let last = sides[Which::Legacy].last();
    let said = [last.stdout().head(), last.stderr().head()].concat();
    if runs().all(|run_result| run_result.ending != Ending::Exited(0)) && !said.trim_ascii().is_empty() {
        let message = parity_diff::shown::start(&context.replacements.apply(&said), MAX_MESSAGE_BYTES);
        let words = case.runs.iter().flat_map(|run| {
            let side = &run.sides[Which::Legacy];
            side.command.iter().flatten().chain(&side.argv).chain(&run.pipeline)
        });
        let shown = |word: &String| {
            let word = word.replace("${SANDBOX_ROOT}", SANDBOX_PLACEHOLDER);
            context.replacements.show(word.replace("${PROJECT_ROOT}", PROJECT_PLACEHOLDER).as_bytes())
        };
        outcome.bare_failure =
            Some(BareFailure::new(message, &words.map(shown).collect::<Vec<_>>().join(" ")));
    }
}

/// If a server turned away every request, and the case does not say that it should.
fn only_errors(case: &Case, legacy: &Capture) -> Option<BareFailure> {
    let statuses: BTreeSet<_> = legacy.runs.iter().flat_map(responses::statuses).collect();
    let is_unasked = case.expectations(Which::Legacy).all(Expect::is_empty);
    let lowest = statuses.first().filter(|lowest| **lowest >= 400 && is_unasked)?;
    Some(BareFailure::new(format!("status {lowest}"), ""))
}

/// Whether `compare` asks for no output, or for a file that is to stay as it was.
fn is_about_silence(case: &Case) -> bool {
    let sources = || case.targets.iter().map(|target| &target.source);
    sources().any(|source| source.files().is_some())
        || !sources().any(|source| matches!(*source, Source::STDOUT | Source::STDERR | Source::OtherFiles))
}
