//! The files that a row's `source_ref` names.

use std::collections::HashMap;
use std::path::Path;

use super::{Feature, Inventory};
use crate::{count, paths};

/// One part of a `source_ref`, such as `a.py:12`, `a.py#L3`, `a.py::f` or `a.py (f)`.
pub struct SourcePlace<'a> {
    pub text: &'a str,
    /// `None` for an address, and for a bare number, which is one more line of the file before it.
    pub file: Option<&'a str>,
    pub line: Option<usize>,
}

pub fn source_places(source_ref: &str) -> impl Iterator<Item = SourcePlace<'_>> {
    source_ref.split([';', ',', '\n']).map(str::trim).filter(|text| !text.is_empty()).map(|text| {
        let (file, rest) = text.split_once([':', '#']).unwrap_or((text, ""));
        let file = file.split(" (").next().unwrap_or_default().trim();
        let file = file.trim_matches(['\'', '`']).trim_start_matches("./").trim_end_matches('/');
        let is_file = !text.contains("://") && !file.chars().all(|it| it.is_ascii_digit() || it == '-');
        let line = rest.trim_start_matches('L').split(|it: char| !it.is_ascii_digit()).next();
        SourcePlace { text, file: is_file.then_some(file), line: line.and_then(|line| line.parse().ok()) }
    })
}

impl Feature {
    pub fn source_files(&self) -> impl Iterator<Item = &str> {
        source_places(&self.source_ref).filter_map(|place| place.file)
    }
}

impl Inventory {
    /// One warning for each file that is named and is not under `root`.
    pub(crate) fn dangling_sources(&self, root: &Path) -> Vec<String> {
        let mut naming: HashMap<&str, usize> = HashMap::new();
        self.features
            .iter()
            .flat_map(Feature::source_files)
            .for_each(|file| *naming.entry(file).or_default() += 1);
        let mut warnings = Vec::new();
        for feature in &self.features {
            for file in feature.source_files() {
                let is_absent = |_: &usize| paths::expand(root, file).unwrap_or_default().is_empty();
                if let Some(rows) = naming.remove(file).filter(is_absent) {
                    let more = if rows > 1 {
                        format!(" and {}", count(rows - 1, "more row"))
                    } else {
                        String::new()
                    };
                    warnings.push(format!(
                        "{}:{}: the `source_ref` of `{}`{more} names `{file}`, but there is no such file",
                        self.file, feature.line, feature.id
                    ));
                }
            }
        }
        warnings
    }
}
