//! Notes the ways in which a match may show nothing. The gate weighs them over the whole run.

use parity_model::Which;
use parity_model::report::{BareFailure, CaseReport};
use parity_model::scenario::{Case, Ending, Expect, Source};

use crate::capture::{Capture, Ran};
use crate::excerpt;
use crate::turn::Turn;

const MAX_MESSAGE_BYTES: usize = 1024;

pub(super) fn note(turn: &Turn<'_>, sides: [&Capture; 2], report: &mut CaseReport) {
    let case = turn.case;
    // A terminal takes both streams as one.
    let is_on_terminal = case.runs.iter().any(|run| run.terminal.is_some());
    let did_nothing = |side: &&Capture| {
        side.ledger.is_empty
            && side.changes.is_empty()
            && side.runs.iter().all(|ran| is_on_terminal || ran.stdout.len() == 0)
    };
    if !sides.iter().all(did_nothing)
        || !Which::BOTH.iter().all(|it| case.expectations(*it).all(Expect::is_empty))
    {
        return;
    }
    let runs = || sides.iter().flat_map(|side| &side.runs);
    let is_silent =
        |ran: &Ran| ran.finished.ending == Ending::Exited(0) && ran.stdout.len() + ran.stderr.len() == 0;
    report.silent = runs().all(is_silent) && !is_about_silence(case);
    let last = sides[Which::Legacy].last();
    let said = [last.stdout.head(), last.stderr.head()].concat();
    if runs().all(|ran| ran.finished.ending != Ending::Exited(0)) && !said.trim_ascii().is_empty() {
        let message = excerpt::start(&turn.replacements.apply(&said), MAX_MESSAGE_BYTES);
        let words = case.runs.iter().flat_map(|run| {
            let side = &run.sides[Which::Legacy];
            side.command.iter().flatten().chain(&side.argv).chain(&run.pipeline)
        });
        let shown =
            |word: &String| turn.replacements.show(turn.roots(Which::Legacy).expand(word).as_encoded_bytes());
        report.bare_failure =
            Some(BareFailure::new(message, &words.map(shown).collect::<Vec<_>>().join(" ")));
    }
}

/// Whether `compare` asks for no output, or for a file that is to stay as it was.
fn is_about_silence(case: &Case) -> bool {
    let sources = || case.targets.iter().map(|target| &target.source);
    sources().any(|source| source.files().is_some())
        || !sources().any(|source| matches!(source, Source::Stdout | Source::Stderr | Source::OtherFiles))
}
