//! Shows each cause once, with its smallest case, and says what to do next.

use std::collections::HashSet;

use parity_gate::groups::caches;
use parity_render::causes::{self, Cause};
use parity_render::diff_view::{DiffView, Side};
use parity_render::words;
use parity_report::{CaseReport, Difference, Report, shell_word};

use super::lines;
use super::style::{INDENT, aside, cause_line, detail, labelled, listed_up_to};

/// Of each side of a difference, and of the stderr that explains it.
const EXAMPLE_ROWS: usize = 3;
/// How many characters are kept at each end of a long stretch of text.
const KEPT_CHARACTERS: usize = 50;
const MAX_HINTS: usize = 2;

/// How much of a list of causes is printed.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// Causes come with their examples until they have filled this many lines.
    pub(super) example_lines: usize,
    /// How many more come in one line each.
    pub(super) titles: usize,
}

pub(super) fn list(report: &Report, room: Room) -> String {
    let (mut causes, mut text) = (causes::ranked(report).into_iter(), String::new());
    let (mut hinted, mut summarised) = (HashSet::new(), HashSet::new());
    while text.lines().count() < room.example_lines
        && let Some(cause) = causes.next()
    {
        text += &with_example(&cause);
        text.extend(cause.example().filter(|case| summarised.insert(case.id.clone())).map(lines::tables));
        // The title of their own cause says how to hide the caches.
        hinted.extend(cause.example().and_then(|case| caches::hint(&case.differences)));
        let hints = cause.example().into_iter().flat_map(|case| &case.hints);
        let new = hints.filter(|hint| !hinted.contains(*hint)).take(MAX_HINTS).cloned().collect::<Vec<_>>();
        text.extend(new.iter().map(|hint| aside(&format!("hint: {hint}"))));
        hinted.extend(new);
        text.push('\n');
    }
    if causes.len() > 0 {
        text.extend(causes.by_ref().take(room.titles).map(|cause| in_one_line(&cause)));
        let more = words::count(causes.len(), "more cause");
        text.extend((causes.len() > 0).then(|| detail(&format!("and {more}, which `parity show` lists"))));
        text.push('\n');
    }
    text
}

pub(super) fn with_example(cause: &Cause<'_>) -> String {
    let group = cause.group;
    let extent = match group.cases {
        1 => format!("{} in {}", words::count(group.differences, "difference"), group.example.case),
        _ => format!("{}; the smallest is {}", words::extent(group), group.example.case),
    };
    let example = match cause.example() {
        Some(case) => example(case, &group.example.difference),
        None => difference(&group.example.difference),
    };
    cause_line(&group.id, &title(cause)) + &aside(&extent) + &example
}

pub(super) fn in_one_line(cause: &Cause<'_>) -> String {
    let cases = words::count(cause.group.cases, "case");
    cause_line(&cause.group.id, &format!("{} ({cases})", title(cause)))
}

pub(super) fn title(cause: &Cause<'_>) -> String {
    let change = cause.change.map(|change| format!(" [{change}]")).unwrap_or_default();
    format!("{}: {}{change}", words::symptom(cause.group.symptom), cause.group.title)
}

/// The case's command line and input, and one of its differences, in a few lines.
pub(super) fn example(case: &CaseReport, one: &Difference) -> String {
    let stderr = if one.target.starts_with("exit_code") || one.request.is_some() {
        telling_stderr(case)
    } else {
        String::new()
    };
    let reason = case.reason.as_deref().and_then(|reason| reason.lines().next()).map(detail);
    lines::input(case) + &difference(one) + &stderr + &reason.unwrap_or_default()
}

pub(super) fn telling_stderr(case: &CaseReport) -> String {
    let Some((side, stderr)) = words::telling_stderr(case, EXAMPLE_ROWS) else { return String::new() };
    let lines = stderr.lines().map(|line| lines::output(&shortened(line)));
    detail(&format!("{side}:")) + &listed_up_to(EXAMPLE_ROWS, lines)
}

/// Of the lines that both sides share, it keeps only those next to a change.
pub(super) fn difference(difference: &Difference) -> String {
    let mut view = DiffView::new(difference, EXAMPLE_ROWS);
    let is_changed: Vec<_> = view.rows.iter().map(|row| row.side != Side::Both).collect();
    let mut is_near = (0..is_changed.len())
        .map(|at| is_changed.iter().take(at + 2).skip(at.saturating_sub(1)).any(|it| *it));
    view.rows.retain(|row| is_near.next().unwrap_or_default() || row.is_heading);
    for piece in view.rows.iter_mut().flat_map(|row| &mut row.pieces) {
        piece.text = shortened(&piece.text);
    }
    lines::difference(&view, INDENT)
}

fn shortened(text: &str) -> String {
    let characters: Vec<_> = text.chars().collect();
    if characters.len() <= 3 * KEPT_CHARACTERS {
        return text.to_owned();
    }
    let (start, end) = (&characters[..KEPT_CHARACTERS], &characters[characters.len() - KEPT_CHARACTERS..]);
    start.iter().chain(&['…']).chain(end).collect()
}

/// For the first cause, or else for the first case that is unproven.
pub(super) fn next_steps(report: &Report, flags: &str) -> String {
    match (causes::ranked(report).first(), report.cases.iter().find(|case| case.status.blocks())) {
        (Some(cause), _) => look("the first cause", &cause.group.id, flags) + &fix_or_accept(cause, flags),
        (None, Some(case)) => look("the first case", &case.id, flags) + &fix(&case.reproduce),
        (None, None) => String::new(),
    }
}

/// `subject` is a cause's id or a case's.
pub(super) fn look(what: &str, subject: &str, flags: &str) -> String {
    labelled("next", &format!("look at {what}: {}", show_command(subject, flags)))
}

/// Accepting comes last, since a difference is a bug until someone has looked at it.
pub(super) fn fix_or_accept(cause: &Cause<'_>, flags: &str) -> String {
    let id = shell_word(cause.group.id.as_bytes());
    let accept = format!("or accept it, if it is intended: parity accept{flags} --cause {id} --reason TEXT");
    // A crash or an unmet assertion has no digest, and cannot be waived.
    let accept = cause.group.example.difference.digest.as_ref().map(|_| labelled("", &accept));
    cause.reproduce().map(fix).into_iter().chain(accept).collect()
}

fn fix(reproduce: &str) -> String {
    labelled("", &format!("fix it, and run again: {reproduce}"))
}

pub(super) fn show_command(subject: &str, flags: &str) -> String {
    let end_of_flags = if subject.starts_with('-') { " --" } else { "" };
    format!("parity show{flags}{end_of_flags} {}", shell_word(subject.as_bytes()))
}
