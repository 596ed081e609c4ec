//! What the terminal shows of an import: what was left out and why, and what was written.

use std::io::Write;

use parity_app::import::{CompletedImport, Omission};
use parity_config::imported::FIXTURES;
use parity_report::count;

use super::fence::Fenced;
use super::style::{aside, conclusion, detail, labelled, verdict_line};

/// `None` is an import that was cancelled.
pub(crate) fn print_import(import: Option<&CompletedImport>) {
    let text = import.map_or_else(|| verdict_line("cancelled", "nothing was imported"), summary);
    let _ = write!(Fenced::new(anstream::stdout()), "\n{text}");
}

fn summary(import: &CompletedImport) -> String {
    let CompletedImport { name, calls, cases, added, .. } = import;
    let file = import.file.display();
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
    if *cases == 0 {
        return text + &verdict_line("unproven", &format!("no case came of {}", count(*calls, "call")));
    }
    let kept = calls - import.omissions.iter().map(|it| it.calls).sum::<usize>();
    let share = format!(
        "{kept} of {} ({}%), as {}",
        count(*calls, "call"),
        kept * 100 / calls,
        count(*cases, "case")
    );
    text += &labelled("kept", &share);
    if added.fixtures > 0 {
        text += &labelled("wrote", &format!("{} in {FIXTURES}/", count(added.fixtures, "file")));
    }
    if !import.is_in_a_layer {
        text += &labelled("next", &format!("add {file} to the `scenarios` of a layer"));
    } else if added.cases > 0 {
        text += &labelled("next", "read the cases, and start `parity run`");
    }
    let known = match cases - added.cases {
        0 => String::new(),
        known => format!(", which had the other {known}"),
    };
    text + &match added.cases {
        0 => conclusion("pass", "IMPORTED", &format!("nothing new: {file} has every case already")),
        new => conclusion("pass", "IMPORTED", &format!("{} into {file}{known}", count(new, "new case"))),
    }
}

fn omission(Omission { reason, calls, example: [command, matter] }: &Omission) -> String {
    labelled("left out", &format!("{} that {}", count(*calls, "call"), reason.what()))
        + &detail(&format!("$ {command}\n{matter}"))
        + &aside(reason.remedy())
}
