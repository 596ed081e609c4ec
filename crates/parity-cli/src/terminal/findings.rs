//! What `parity diff` and `parity assert` print.

use std::io::Write;

use parity_app::FileFindings;
use parity_render::{visible, words};
use parity_report::Verdict;

use super::fence::Fenced;
use super::lines::{DIFF_ROWS, differences, problem, rule, table, trace};
use super::style::{detail, labelled, listed, verdict_line};

/// A reader that has gone away does not change the exit code.
pub(crate) fn print_findings(findings: &FileFindings, as_json: bool) {
    if as_json {
        super::json::print(findings);
    } else {
        let _ = write!(Fenced::new(anstream::stdout()), "{}", describe(findings));
    }
    if let Some(error) = &findings.error {
        let _ = writeln!(Fenced::new(anstream::stderr()), "error: {}", visible::line(error));
    }
}

fn describe(findings: &FileFindings) -> String {
    let mut text =
        differences(&findings.differences, findings.differences_omitted, "", (usize::MAX, DIFF_ROWS));
    text.extend(findings.unlisted_files.iter().map(|name| format!("{} differs too\n", visible::line(name))));
    text.push_str(if text.is_empty() { "" } else { "\n" });
    text.extend(findings.rules.iter().map(rule));
    text.extend(findings.tables.iter().map(table));
    text.extend(findings.trace.iter().map(|it| detail(&trace(it))));
    text.extend(findings.hint.iter().map(|hint| labelled("hint", hint)));
    text += &listed(findings.problems.iter().map(problem));
    let for_review = findings.differences.iter().filter(|difference| difference.review).count();
    let about = match findings.differences.len() + findings.differences_omitted {
        0 if !findings.problems.is_empty() => words::count(findings.problems.len(), "expired rule"),
        _ if findings.error.is_some() => "nothing is proven".to_owned(),
        total if total > 0 && findings.verdict == Verdict::Pass => {
            format!("{}, all for review", words::count(total, "difference"))
        }
        total if for_review > 0 => format!("{}, some for review", words::count(total, "difference")),
        0 => "no differences".to_owned(),
        total => words::count(total, "difference"),
    };
    text + &verdict_line(findings.verdict.as_str(), &about)
}
