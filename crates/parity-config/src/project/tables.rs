//! Loads the inventory and the corrections, and ties their rows to the cases that name them.

use std::collections::HashMap;

use parity_files::{Diagnostic, files, nearest, paths};

use super::Layer;
use super::load::Loader;
use crate::config::{Config, InventoryConfig};
use crate::inventory::{self, Feature, Inventory, TableKind};

/// Comparing every unknown id with every known one would be quadratic.
const MAX_SUGGESTIONS: usize = 50;

impl Loader<'_> {
    pub(super) fn tables(&mut self, config: &Config, layers: &[Layer]) -> [Option<Inventory>; 2] {
        let errors_before = self.errors.len();
        let mut tables =
            [(TableKind::Features, &config.inventory), (TableKind::Corrections, &config.corrections)]
                .map(|(kind, table)| self.table(kind, table.as_ref()?));
        if self.errors.len() == errors_before && tables.iter().any(Option::is_some) {
            self.tie(tables.iter_mut().flatten().flat_map(|table| &mut table.features), layers);
        }
        let watched = config.inventory.iter().flat_map(|inventory| &inventory.watch.globs);
        for pattern in watched.map(|glob| glob.glob().glob()).filter(|pattern| !pattern.starts_with("**")) {
            if paths::expand(&self.place.root, pattern).is_ok_and(|found| found.is_empty()) {
                self.warnings.push(format!("the inventory watches `{pattern}`, but there is no such path"));
            }
        }
        tables
    }

    fn table(&mut self, kind: TableKind, config: &InventoryConfig) -> Option<Inventory> {
        let path: std::path::PathBuf = self.place.root.join(&config.path).components().collect();
        if !path.exists() {
            let error = Diagnostic::new(format!("there is no {} at `{}`", kind.noun(), config.path));
            self.refuse_config(error.at(config.position).help("paths are relative to the config's folder"));
            return None;
        }
        let text = files::read_limited(&path, files::MAX_INPUT_BYTES)
            .and_then(|bytes| inventory::decode(&bytes, config.encoding, kind));
        let text = text.map_err(|error| self.refuse(&path, [error])).ok()?;
        self.record(kind.noun(), &text);
        let features = inventory::parse(&text, kind).map_err(|errors| self.refuse(&path, errors)).ok()?;
        if features.is_empty() {
            let error = Diagnostic::new(format!("the {} has no rows", kind.noun()));
            self.refuse(&path, [error.on_line(1).help("add a row, or take the file out of the config")]);
            return None;
        }
        let table = Inventory {
            file: paths::relative(&self.place.root, &path),
            due_phases: config.due_phases.clone(),
            features,
        };
        if let Some((due, row)) = table.misspelt_phase() {
            let error = Diagnostic::new(format!(
                "this row has the phase `{}`, but `due_phases` lists `{due}`, which no row has",
                row.phase
            ));
            let help = format!("spell the two the same way, or take `{due}` out of `due_phases`");
            self.refuse(&path, [error.on_line(row.line).help(help)]);
        }
        let unused = table
            .unused_phases()
            .map(|phase| format!("`due_phases` lists `{phase}`, but no row has that phase"));
        self.warnings.extend(unused.chain(table.dangling_sources(&self.place.root)));
        Some(table)
    }

    fn tie<'a>(&mut self, rows: impl Iterator<Item = &'a mut Feature>, layers: &[Layer]) {
        let mut by_id: HashMap<String, Vec<&mut Feature>> = HashMap::new();
        rows.for_each(|row| by_id.entry(row.id.clone()).or_default().push(row));
        let mut refused = None;
        for (case, id) in
            layers.iter().flat_map(Layer::cases).flat_map(|case| case.proves.iter().map(move |id| (case, id)))
        {
            if let Some(rows) = by_id.get_mut(id) {
                rows.iter_mut().for_each(|row| row.named_by.push(case.id.clone()));
            } else if refused.replace((&case.source, id)) != Some((&case.source, id)) {
                let known =
                    by_id.keys().map(String::as_str).take_while(|_| self.errors.len() < MAX_SUGGESTIONS);
                let help = nearest(id, known)
                    .map_or("add the row, or take it out of `proves`".to_owned(), |near| {
                        format!("did you mean `{near}`?")
                    });
                let error = Diagnostic::new(format!("this case proves `{id}`, but no row has that id"));
                self.refuse(
                    &self.place.root.join(&case.source.file),
                    [error.on_line(case.source.line).help(help)],
                );
            }
        }
    }
}
