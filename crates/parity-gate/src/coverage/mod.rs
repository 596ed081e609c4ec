//! Reads what a coverage tool printed, judges it, and holds the inventory against it.

mod cobertura;
mod lcov;
mod rows;
mod tally;

use parity_files::files;
use parity_report::{CodeCoverage, Figure, FileCoverage, LayerStatus, StepReport, count, percent};
pub(crate) use rows::flag_rows;
pub use rows::{ClaimedRow, unreached_rows};

use self::tally::Tally;
use crate::layer::Judgement;

/// Reads LCOV or Cobertura. `locate` gives the name under which a file counts, or `None` for one that is not legacy's.
/// The error completes "the report …".
pub fn parse(bytes: &[u8], locate: &dyn Fn(&str) -> Option<String>) -> Result<Vec<FileCoverage>, String> {
    let (text, mut tally) = (files::decode_leniently(bytes), Tally::default());
    if text.trim_start().starts_with('<') {
        cobertura::read(&text, locate, &mut tally)?;
    } else {
        lcov::read(&text, locate, &mut tally)?;
    }
    Ok(tally.into_files())
}

/// Gives a step its status and its figure, from the coverage that it holds.
pub fn judge_step(step: &mut StepReport) {
    let Some(coverage) = &step.code_coverage else { return };
    (step.status, step.reason) = judge(coverage);
    let figure = |value| Figure { name: CodeCoverage::FIGURE.to_owned(), value };
    step.figures = coverage.rate().filter(|_| coverage.is_of_all_cases()).map(figure).into_iter().collect();
}

fn judge(coverage: &CodeCoverage) -> Judgement {
    let error = |reason| (LayerStatus::Error, Some(reason));
    let rate = coverage.rate().unwrap_or_default();
    let shortfall = |min| {
        format!("the cases reach {} of legacy's lines, under the minimum of {}", percent(rate), percent(min))
    };
    match (coverage.min.filter(|min| coverage.is_of_all_cases() && rate < *min), coverage.unknown.first()) {
        (_, Some(first)) if coverage.files.is_empty() => {
            error(format!("no run left any data, so the coverage is unknown; in `{}`, {}", first.case, first.reason))
        }
        // A shard's few cases may all be skipped.
        _ if rate == 0.0 && (coverage.is_of_all_cases() || !coverage.files.is_empty()) => error(
            "no line of legacy's source is known to have run; if legacy runs an installed copy of it, name that under `files`".to_owned(),
        ),
        (Some(min), Some(_)) => error(format!(
            "{}, but {} left no data and may have reached the rest",
            shortfall(min),
            count(coverage.unknown.len(), "case")
        )),
        (Some(min), None) => (LayerStatus::Failed, Some(shortfall(min) + "; add cases that reach the remaining code")),
        (None, _) => (LayerStatus::Passed, None),
    }
}

/// Each shard measures its own cases. If one could not, its step stands for the whole.
pub(crate) fn join_steps(all: &mut StepReport, more: &StepReport) {
    match (&mut all.code_coverage, &more.code_coverage) {
        (Some(coverage), Some(more)) => {
            join(coverage, more);
            judge_step(all);
        }
        (Some(_), None) => *all = more.clone(),
        (None, _) => {}
    }
}

fn join(all: &mut CodeCoverage, more: &CodeCoverage) {
    let mut tally = Tally::default();
    all.files.iter().chain(&more.files).for_each(|file| tally.add(file));
    all.files = tally.into_files();
    all.cases = all.cases.saturating_add(more.cases);
    all.unknown.extend(more.unknown.iter().cloned());
}

#[cfg(test)]
mod tests;
