//! Finds the inventory's rows that are said to be tested, though their code never ran.

use std::collections::HashSet;
use std::path::Path;

use parity_report::{
    CodeCoverage, FileCoverage, InventoryReport, LayerReport, Proof, SourcePlace, UnreachedRow, source_places,
};

pub struct ClaimedRow<'a> {
    pub id: &'a str,
    pub source_ref: &'a str,
}

/// Notes the `verified` rows in each layer's coverage, and gives a warning for each.
pub(crate) fn flag_rows(layers: &mut [LayerReport], inventory: &InventoryReport) -> Vec<String> {
    let mut warnings = Vec::new();
    let steps = layers.iter_mut().flat_map(|layer| &mut layer.steps);
    for coverage in steps.filter_map(|step| step.code_coverage.as_mut()) {
        let unknown: HashSet<_> = coverage.unknown.iter().map(|it| &it.case).collect();
        let rows = inventory.rows.iter().filter(|row| {
            row.proof == Proof::Verified && !row.evidence.iter().any(|it| unknown.contains(&it.id))
        });
        let flagged = unreached_rows(
            coverage,
            rows.map(|row| ClaimedRow { id: &row.feature_id, source_ref: &row.source_ref }),
        );
        warnings.extend(flagged.iter().map(|UnreachedRow { feature_id, source_ref }| {
            format!("`{feature_id}` is verified, but no case reached its source `{source_ref}`; add a case that does, or correct its `source_ref`")
        }));
        coverage.unreached_rows = flagged;
    }
    warnings
}

/// None unless every case was measured, since another may reach them.
pub fn unreached_rows<'a>(
    coverage: &CodeCoverage,
    rows: impl Iterator<Item = ClaimedRow<'a>>,
) -> Vec<UnreachedRow> {
    let flag = |row: ClaimedRow<'_>| {
        let mut latest_file = None;
        let unreached = source_places(row.source_ref).filter(|place| {
            let more_of_the_last = place.text.split('-').next().and_then(|line| line.parse().ok());
            latest_file = place.file.or(latest_file.filter(|_| more_of_the_last.is_some()));
            latest_file.is_some_and(|file| never_ran(coverage, file, place, place.line.or(more_of_the_last)))
        });
        let source_ref = unreached.map(|place| place.text).collect::<Vec<_>>().join(", ");
        (!source_ref.is_empty()).then(|| UnreachedRow { feature_id: row.id.to_owned(), source_ref })
    };
    rows.filter(|_| coverage.is_of_all_cases()).filter_map(flag).collect()
}

/// False for a place that was not measured, such as one in the candidate.
fn never_ran(coverage: &CodeCoverage, path: &str, place: &SourcePlace<'_>, line: Option<usize>) -> bool {
    let files: Vec<_> =
        coverage.files.iter().filter(|file| Path::new(&file.file).starts_with(path)).collect();
    let after_path = place.text.split_once(path).map_or(place.text, |(_, rest)| rest);
    let name = after_path.trim_matches(|it: char| !it.is_alphanumeric() && it != '_');
    let last_line =
        after_path.split_once('-').and_then(|(_, last)| last.trim_start_matches('L').parse().ok());
    let is_unreached = |file: &&FileCoverage| match line {
        _ if file.reached.is_empty() => true,
        Some(first) => lines_never_ran(file, first, last_line.unwrap_or(first)),
        None => {
            let mut named =
                file.functions.iter().filter(|function| is_called(&function.name, name)).peekable();
            named.peek().is_some() && named.all(|function| !function.reached)
        }
    };
    !files.is_empty() && files.iter().all(is_unreached)
}

fn lines_never_ran(file: &FileCoverage, first: usize, last: usize) -> bool {
    // The line that defines a function runs whether or not the function does.
    let heads =
        file.functions.iter().filter(|it| !it.reached && it.first_line <= last && first <= it.last_line);
    let heads: Vec<_> = heads.collect();
    let is_named = |line: &&usize| (first..=last).contains(*line);
    let has_run =
        file.reached.iter().filter(is_named).any(|line| !heads.iter().any(|it| it.span().contains(line)));
    !has_run && (!heads.is_empty() || file.unreached.iter().any(|line| is_named(&line)))
}

/// `load` names `Store.load` and `store::load(int)` too.
fn is_called(function: &str, name: &str) -> bool {
    let function = function.split('(').next().unwrap_or(function).replace("::", ".");
    let rest = function.strip_suffix(&name.replace("::", "."));
    !name.is_empty() && rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
