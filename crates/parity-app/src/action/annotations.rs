//! Puts each failure on the line of its scenario, its inventory row or its test.

use std::collections::HashMap;
use std::path::Path;

use parity_github::runner::Annotation;
use parity_render::diff_view::DiffView;
use parity_render::{visible, words};
use parity_report::{Problem, Report, SourceLine, StepReport, Subject, TestStatus};

/// More than GitHub shows.
const MAX_ANNOTATIONS: usize = 50;
const DIFF_ROWS: usize = 6;

/// `checkout` is the tested repository's top folder, if this job has one.
pub(super) fn of(report: &Report, checkout: Option<&Path>) -> Vec<Annotation> {
    let steps =
        report.layers.iter().flat_map(|layer| &layer.steps).filter(|step| step.status.stops_the_run());
    let tracked = match checkout {
        Some(top) if steps.clone().next().is_some() => parity_git::bytes(top, &["ls-files", "-z"]),
        _ => None,
    };
    let tracked = tracked.as_deref().map(String::from_utf8_lossy);
    let tracked: Option<Vec<_>> = tracked.as_ref().map(|names| names.split_terminator('\0').collect());
    let of_tests = steps.flat_map(|step| of_tests(report, step, tracked.as_deref()));
    let cases: HashMap<_, _> = report.cases.iter().map(|case| (&case.id, case)).collect();
    let of_problems = report.problems.iter().filter_map(|problem| {
        let case = cases
            .get(&problem.name)
            .filter(|case| problem.about == Subject::Case && problem.source.as_ref() == Some(&case.source));
        let detail = case.map(|case| {
            let diff = case.blocking().find(|it| !it.waived).map(|it| DiffView::new(it, DIFF_ROWS).to_text());
            format!("\n{}Reproduce with: {}", diff.unwrap_or_default(), case.reproduce)
        });
        of_problem(report, problem, &detail.unwrap_or_default())
    });
    of_tests.chain(of_problems).take(MAX_ANNOTATIONS).collect()
}

fn of_problem(report: &Report, problem: &Problem, detail: &str) -> Option<Annotation> {
    let source = problem.source.as_ref()?;
    let title = format!("{}: {} {}", problem.verdict.as_str(), words::subject(problem), problem.name);
    Some(annotation(
        report.path_in_repository(&source.file)?,
        source,
        &title,
        &format!("{}{detail}", problem.message),
    ))
}

fn of_tests(report: &Report, step: &StepReport, tracked: Option<&[&str]>) -> Vec<Annotation> {
    let failed = step.tests.iter().filter(|test| test.status == TestStatus::Failed).take(MAX_ANNOTATIONS);
    let placed = failed.filter_map(|test| {
        let place = test.failed_at.as_ref()?;
        let file = find(report.path_in_repository(&place.file), &place.file, tracked)?;
        Some(annotation(file, place, &format!("failed: test {}", test.id()), &test.message))
    });
    placed.collect()
}

/// A runner names a file from its own working folder, or by an absolute path that may be a container's.
fn find(usual: Option<String>, named: &str, tracked: Option<&[&str]>) -> Option<String> {
    let Some(tracked) = tracked else { return usual };
    if usual.as_deref().is_some_and(|usual| tracked.contains(&usual)) {
        return usual;
    }
    let named = Path::new(named.trim_start_matches("./"));
    let enclosing = tracked
        .iter()
        .filter(|file| named.is_absolute() && named.ends_with(file))
        .max_by_key(|file| file.len());
    let fitting: Vec<_> = tracked.iter().filter(|file| Path::new(file).ends_with(named)).collect();
    let only = if let [only] = fitting[..] { Some(only) } else { None };
    enclosing.or(only).map(|file| (*file).to_owned())
}

/// GitHub refuses a whole check over an empty message or a line that it cannot store.
fn annotation(file: String, source: &SourceLine, title: &str, message: &str) -> Annotation {
    let message = visible::block(if message.trim().is_empty() { title } else { message });
    Annotation {
        file: visible::line(&file),
        line: source.line.clamp(1, 1 << 30),
        title: visible::line(title),
        message,
    }
}
