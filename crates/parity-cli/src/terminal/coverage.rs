//! What the terminal shows of the code that the cases reach.

use parity_app::coverage::CompletedCoverage;
use parity_render::code_coverage::{extent, gaps, unreached_files};
use parity_render::words::{count, percent};
use parity_report::{CodeCoverage, Report, Verdict};

use super::style::{labelled, listed_up_to, verdict_line};
use super::summary;

const IN_A_RUN: usize = 5;
const ON_ITS_OWN: usize = 12;
const MAX_GAPS: usize = 8;

pub(super) fn of_run(report: &Report) -> String {
    let Some(coverage) = report.code_coverage() else { return String::new() };
    unreached(coverage, IN_A_RUN) + &labelled("coverage", &extent(coverage)) + "\n"
}

pub(super) fn conclusion(CompletedCoverage { report, files }: &CompletedCoverage) -> String {
    let mut text = "\n".to_owned();
    if let Some(coverage) = report.code_coverage() {
        text += &listed_up_to(
            ON_ITS_OWN,
            unreached_files(coverage).map(|(file, rate)| {
                labelled(&percent(rate), &format!("{}, missing {}", file.file, gaps(file, MAX_GAPS)))
            }),
        );
        text += &unreached(coverage, ON_ITS_OWN);
        text += &listed_up_to(
            ON_ITS_OWN,
            coverage.unreached_rows.iter().map(|row| {
                labelled(
                    "warning",
                    &format!(
                        "`{}` names a test, but no case reached its source `{}`",
                        row.feature_id, row.source_ref
                    ),
                )
            }),
        );
    }
    let about = match (report.code_coverage(), report.problems.first()) {
        (Some(coverage), _) if report.verdict == Verdict::Pass => extent(coverage),
        (_, problem) => problem.and_then(|it| it.message.lines().next()).unwrap_or_default().to_owned(),
    };
    text + &summary::places(report, files) + &verdict_line(report.verdict.as_str(), &about)
}

fn unreached(coverage: &CodeCoverage, limit: usize) -> String {
    let functions = coverage.unreached_functions().into_iter().map(|(file, function, lines)| {
        let place = format!("{}:{}", file.file, function.first_line);
        labelled("unreached", &format!("{} at {place} ({})", function.name, count(lines, "line")))
    });
    let unknown =
        coverage.unknown.iter().map(|it| labelled("no data", &format!("{}: {}", it.case, it.reason)));
    listed_up_to(limit, functions) + &listed_up_to(limit, unknown)
}
