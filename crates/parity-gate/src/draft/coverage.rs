//! The parts of legacy that no case reached.

use parity_config::inventory::{Feature, NewRow};
use parity_report::{CodeCoverage, source_places};

use super::row;

/// A row for each unreached function that no `source_ref` points into, the largest first, and for each unreached file
/// whose functions are not known. A function has the id and the description that a `function=` pattern gives it.
pub fn from_coverage(coverage: &CodeCoverage, features: &[Feature]) -> Vec<NewRow> {
    let places = features.iter().flat_map(|feature| source_places(&feature.source_ref));
    let named: Vec<_> = places.filter_map(|place| place.file.zip(place.line)).collect();
    let functions = coverage.unreached_functions().into_iter().filter(|(file, function, _)| {
        !named.iter().any(|(name, line)| *name == file.file && function.span().contains(line))
    });
    let functions = functions.map(|(file, function, _)| {
        let (file, name) = (&file.file, &function.name);
        let description = format!("The function `{name}` in `{file}`");
        let source_ref = format!("{file}:{}", function.first_line);
        NewRow { source_ref, ..row("function", &format!("{file}:{name}"), "function", description) }
    });
    let files = coverage.files.iter().filter(|file| file.reached.is_empty() && file.functions.is_empty());
    let files = files.map(|file| NewRow {
        source_ref: file.file.clone(),
        ..row("source", &file.file, "source", format!("The code in `{}`", file.file))
    });
    functions.chain(files).filter(|_| coverage.is_of_all_cases()).collect()
}
