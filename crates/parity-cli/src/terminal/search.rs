//! What the terminal shows of a search: its finds, and how far it can be trusted.

use parity_app::CommandStatus;
use parity_app::explore::CompletedSearch;
use parity_render::exploration::{extent, facts, legacy_failure, origin, severity};
use parity_render::input_view::InputView;
use parity_render::words;
use parity_report::{Exploration, Find, Report};

use super::causes;
use super::style::{aside, cause_line, detail, labelled, listed_up_to, verdict_line};

const WITH_EXAMPLES: usize = 8;
const WITH_TITLES: usize = 12;

/// Of each search that a run made.
pub(super) fn of_run(report: &Report) -> String {
    let each = report.explorations().map(|(_, step, search)| {
        details(search) + &labelled("searched", &extent(search)) + &next_steps(search, &step.reproduce) + "\n"
    });
    each.collect()
}

pub(super) fn conclusion(CompletedSearch { status, step }: &CompletedSearch) -> String {
    let reason = step.reason.as_deref().unwrap_or_default();
    let Some(search) = step.exploration.as_deref() else {
        return verdict_line("unproven", &format!("nothing was explored: `{}`: {reason}", step.name));
    };
    let finds = words::count(search.finds.len(), "find");
    let verdict = match status {
        CommandStatus::Pass => verdict_line("pass", &format!("no find in {}", extent(search))),
        CommandStatus::Fail => verdict_line("fail", &format!("{finds} in {}", extent(search))),
        CommandStatus::Cancelled => verdict_line("cancelled", &format!("{finds} in {}", extent(search))),
        _ => verdict_line("unproven", reason),
    };
    format!("\n{}{}{verdict}", details(search), next_steps(search, &step.reproduce))
}

fn details(search: &Exploration) -> String {
    let (first, rest) = search.finds.split_at(search.finds.len().min(WITH_EXAMPLES));
    let mut text: String = first.iter().map(|find| with_example(find) + "\n").collect();
    if !rest.is_empty() {
        text += &(listed_up_to(WITH_TITLES, rest.iter().map(in_one_line)) + "\n");
    }
    for failure in &search.legacy_failures {
        text += &labelled("legacy", &legacy_failure(failure));
        text += &detail(&InputView::brief(&failure.input).to_text());
    }
    text + &facts(search).iter().map(|(label, fact)| labelled(label, fact)).collect::<String>()
}

pub(super) fn in_one_line(find: &Find) -> String {
    cause_line(severity(find), &format!("{} ({})", find.title, find.case.id))
}

pub(super) fn with_example(find: &Find) -> String {
    let example = match find.case.differences.first() {
        Some(difference) => causes::example(&find.case, difference),
        None => super::lines::input(&find.case),
    };
    cause_line(severity(find), &find.title) + &aside(&origin(find)) + &example
}

fn next_steps(search: &Exploration, repeat: &str) -> String {
    let Some((file, first)) = search.file.as_ref().zip(search.finds.first()) else { return String::new() };
    labelled("wrote", file) + &labelled("fix, rerun", &first.case.reproduce) + &labelled("repeat", repeat)
}
