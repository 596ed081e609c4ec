//! What `parity show` prints.

use std::io::Write;
use std::path::Path;

use parity_app::show::{ShowSubject, Shown};
use parity_render::causes::{Cause, ranked};
use parity_render::diff_view::DiffView;
use parity_render::input_view::InputView;
use parity_render::{visible, words};
use parity_report::{ByHand, CaseReport, Difference, OmittedDifferences, Report, SideRun, Which, shell_word};

use super::brief::{has_cause, problems_besides};
use super::fence::Fenced;
use super::style::{INDENT, aside, cause_line, detail, heading, labelled, status_line};
use super::{causes, lines, search, summary};

/// Of each side of a difference. A report keeps only a few kilobytes of it.
const ROWS: usize = 200;

/// A reader that has had enough is no fault.
pub(crate) fn print_shown(shown: &Shown, report_flags: &str) {
    let Shown { report, subject, project_root } = shown;
    let text = match subject {
        ShowSubject::Run => run(report, report_flags),
        ShowSubject::Cause(id) => {
            ranked(report).iter().filter(|it| it.group.id == *id).map(|it| cause(it, report_flags)).collect()
        }
        ShowSubject::Case(index) => case(&report.cases[*index], project_root),
        ShowSubject::Find(index) => {
            report.finds().skip(*index).take(1).map(|it| case(&it.case, project_root)).collect()
        }
    };
    let _ = Fenced::new(anstream::stdout()).write_all(text.as_bytes());
}

fn run(report: &Report, report_flags: &str) -> String {
    let mut text: String = ranked(report).iter().map(causes::in_one_line).collect();
    text.extend(report.finds().map(search::in_one_line));
    text.extend(problems_besides(report, has_cause).map(lines::problem));
    text.push_str(if text.is_empty() { "" } else { "\n" });
    text + &causes::next_steps(report, report_flags) + &summary::verdict(report)
}

/// The smallest case comes first.
fn cause(cause: &Cause<'_>, report_flags: &str) -> String {
    let group = cause.group;
    let mut text = cause_line(&group.id, &causes::title(cause)) + &aside(&words::extent(group));
    let mut cases = cause.cases.clone();
    cases.sort_by_key(|case| (case.id != group.example.case, case.input.as_ref().and_then(|it| it.bytes)));
    for case in cases {
        text += &format!("\n{}{}", labelled("case", &case.id), lines::input(case));
        text.extend(case.blocking().filter(|it| it.group.as_ref() == Some(&group.id)).map(difference));
        text.extend(case.omitted.iter().filter(|it| it.group.as_ref() == Some(&group.id)).map(omitted));
    }
    let look = causes::look("the smallest case", &group.example.case, report_flags);
    text + "\n" + &look + &causes::fix_or_accept(cause, report_flags)
}

fn case(case: &CaseReport, project_root: &Path) -> String {
    let basis = words::basis(case).map(|basis| format!(", {basis}")).unwrap_or_default();
    let title = format!("{} ({}{basis})", case.id, case.source);
    let mut text = status_line(case.status.as_str(), case.duration_ms, &title);
    text.extend([&case.description, &case.reason].into_iter().flatten().map(|it| detail(it)));
    text.extend(case.known_gap.iter().map(|reason| detail(&format!("known gap: {reason}"))));
    text += &lines::reproduce(&case.reproduce);
    match &case.input {
        Some(input) => text += &(heading("Input") + &detail(&InputView::whole(input).to_text())),
        None if case.status.blocks() && case.legacy.is_some() => {
            text += &detail(
                "The run was too large to keep this case's input and output. Run it alone to see them.",
            );
        }
        None => {
            text += &detail("A report has the input and output only of cases that ran and did not match.")
        }
    }
    let sides = || Which::BOTH.into_iter().filter_map(|which| Some((which, case.side(which)?)));
    text.extend(sides().map(|(which, run)| side(which, run)));
    text += &differences(case);
    let scripts: Vec<_> = sides().filter_map(|(which, run)| Some((which, run.by_hand.as_ref()?))).collect();
    if !scripts.is_empty() {
        text += &heading("By hand");
        text += &detail(
            "Paste one of these into bash. Nothing confines the program, and its files stay in $SANDBOX_ROOT.",
        );
        text.extend(scripts.into_iter().map(|(which, it)| by_hand(which, it, project_root)));
    }
    text
}

fn side(which: Which, run: &SideRun) -> String {
    let endings = [&run.ended_earlier[..], std::slice::from_ref(&run.ended)].concat().join(", then ");
    let mut text = heading(["Legacy", "Candidate"][which]);
    text += &labelled("ended", &format!("{endings}, after {}", words::duration(run.duration_ms)));
    for (name, stream) in [("stdout", &run.stdout), ("stderr", &run.stderr), ("log", &run.log)] {
        if !stream.is_empty() {
            text += &(labelled(name, "") + &lines::output(stream.strip_suffix('\n').unwrap_or(stream)));
        }
    }
    if let Some(ledger) = &run.effects {
        let effects = [("file", &ledger.files), ("request", &ledger.requests), ("refused", &ledger.refused)];
        text.extend(effects.iter().flat_map(|(label, items)| items.iter().map(|it| labelled(label, it))));
    }
    text.extend(run.sandbox.iter().map(|folder| labelled("sandbox", folder)));
    text
}

fn differences(case: &CaseReport) -> String {
    let mut text = String::new();
    for one in &case.differences {
        text += &difference(one);
        text.extend(one.group.iter().map(|id| aside(&format!("cause {id}"))));
    }
    text.extend(case.alternative_differences.iter().map(difference));
    let open = || case.omitted.iter().filter(|it| !it.waived);
    text.extend(open().map(omitted));
    let others = case.differences_omitted.saturating_sub(open().map(|it| it.digests.len()).sum());
    text.extend((others > 0).then(|| detail(&format!("and {}", words::count(others, "more difference")))));
    text.extend(case.tables.iter().map(lines::table));
    text.extend(
        case.traces.iter().filter(|it| it.first_divergence.is_some()).map(|it| detail(&lines::trace(it))),
    );
    text.extend(case.hints.iter().map(|hint| detail(&format!("hint: {hint}"))));
    if text.is_empty() { text } else { heading("Differences") + &text }
}

fn omitted(omitted: &OmittedDifferences) -> String {
    detail(&format!("and {} in `{}`", words::count(omitted.digests.len(), "more difference"), omitted.target))
}

fn difference(difference: &Difference) -> String {
    lines::difference(&DiffView::new(difference, ROWS), INDENT)
}

/// The script runs in a subshell, so that it leaves the user's own shell as it was.
fn by_hand(which: Which, by_hand: &ByHand, project_root: &Path) -> String {
    let notes = by_hand.notes.iter().map(|note| format!("# {}\n", visible::line(note)));
    let mut text = format!("\n# {}\n{}", which.key(), notes.collect::<String>());
    if !by_hand.script.is_empty() {
        let root = shell_word(project_root.as_os_str().as_encoded_bytes());
        text += "SANDBOX_ROOT=$(mktemp -d) && (\n";
        text += &format!("  export SANDBOX_ROOT PROJECT_ROOT={root}; cd \"$SANDBOX_ROOT\" || exit\n");
        text.extend(by_hand.script.iter().map(|line| format!("  {}\n", visible::line(line))));
        text += ")\n";
    }
    text
}
