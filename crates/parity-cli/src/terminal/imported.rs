//! What the terminal shows of a recording's import, and the lines that it shares with a suite's.

use std::io::Write;

use parity_app::import_har::Conversion;
use parity_app::imported::WrittenCases;
use parity_config::imported::FIXTURES;
use parity_report::count;

use super::fence::Fenced;
use super::style::{aside, conclusion, detail, labelled, verdict_line};

pub(crate) fn print_har_import(conversion: &Conversion, written: &WrittenCases) {
    let Conversion { requests, host, omissions, variables, .. } = conversion;
    let mut text = if host.is_empty() { String::new() } else { labelled("host", host) };
    for omission in omissions {
        text += &left_out(&count(omission.requests, "request"), omission.reason.words(), &omission.example);
    }
    for variable in variables {
        let [field, request] = &variable.first_use;
        text += &labelled(
            "set",
            &format!("{} for a run: it stands for the `{field}` of {request}", variable.name),
        );
    }
    let kept = requests - omissions.iter().map(|it| it.requests).sum::<usize>();
    print(&(text + &outcome(kept, (*requests, "request"), written)));
}

pub(super) fn print(text: &str) {
    let _ = write!(Fenced::new(anstream::stdout()), "\n{text}");
}

pub(super) fn left_out(how_many: &str, (what, remedy): (&str, &str), example: &str) -> String {
    labelled("left out", &format!("{how_many} that {what}")) + &detail(example) + &aside(remedy)
}

/// `kept` of `all` calls or requests became cases.
pub(super) fn outcome(kept: usize, (all, noun): (usize, &str), written: &WrittenCases) -> String {
    let WrittenCases { cases, added, is_in_a_layer, .. } = written;
    let file = written.file.display();
    if *cases == 0 {
        return verdict_line("unproven", &format!("no case was made of {}", count(all, noun)));
    }
    let share =
        format!("{kept} of {} ({}%), as {}", count(all, noun), kept * 100 / all, count(*cases, "case"));
    let mut text = labelled("kept", &share);
    if added.fixtures > 0 {
        text += &labelled("wrote", &format!("{} in {FIXTURES}/", count(added.fixtures, "file")));
    }
    if !is_in_a_layer {
        text += &labelled("next", &format!("add {file} to the `scenarios` of a layer"));
    } else if added.cases > 0 {
        text += &labelled("next", "read the cases, and run `parity run`");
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
