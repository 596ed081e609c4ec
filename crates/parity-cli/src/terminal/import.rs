//! What the terminal shows of a suite's import: what was left out and why, and what was written.

use parity_app::import::{CompletedImport, Omission};
use parity_report::count;

use super::imported::{left_out, outcome, print};
use super::style::{labelled, verdict_line};

/// `None` is an import that was cancelled.
pub(crate) fn print_import(import: Option<&CompletedImport>) {
    print(&import.map_or_else(|| verdict_line("cancelled", "nothing was imported"), summary));
}

fn summary(import: &CompletedImport) -> String {
    let CompletedImport { name, calls, written, .. } = import;
    let mut text: String = import.omissions.iter().map(omission).collect();
    if let Some(ending) = &import.failure_of_suite {
        text += &labelled(
            "warning",
            &format!("the suite ended with {ending}, so it may not have made all its calls"),
        );
    }
    if *calls == 0 {
        text += &labelled(
            "help",
            "have the suite find legacy on PATH or in `$PROGRAM`, and not by a path of its own",
        );
        text += &labelled("help", "if it knows legacy by another name, give that with `--name`");
        return text + &verdict_line("unproven", &format!("the suite never called `{name}`"));
    }
    let kept = calls - import.omissions.iter().map(|it| it.calls).sum::<usize>();
    text + &outcome(kept, (*calls, "call"), written)
}

fn omission(Omission { reason, calls, example: [command, matter] }: &Omission) -> String {
    left_out(&count(*calls, "call"), (reason.what(), reason.remedy()), &format!("$ {command}\n{matter}"))
}
