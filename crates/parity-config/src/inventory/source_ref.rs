//! The files that a row's `source_ref` names.

use std::collections::HashMap;
use std::path::Path;

use parity_files::paths;
use parity_report::{count, source_places};

use super::{Feature, Inventory};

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
