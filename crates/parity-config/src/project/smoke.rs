//! Loads the smoke checklist, and ties the rows that its items prove to them.

use parity_files::{Diagnostic, nearest};

use super::load::Loader;
use crate::config::Config;
use crate::cutover::checklist::{self, ChecklistItem};
use crate::inventory::Inventory;

impl Loader<'_> {
    /// Only a config with `cutover` has one, and it need not yet be at its usual path.
    pub(super) fn smoke(&mut self, config: &Config, tables: &mut [Option<Inventory>]) -> Vec<ChecklistItem> {
        let Some(cutover) = config.cutover.as_ref().filter(|it| !it.off.contains_key("smoke")) else {
            return Vec::new();
        };
        let path = self.place.root.join(cutover.gates.smoke.checklist());
        if !path.exists() {
            if let Some((written, position)) = &cutover.gates.smoke.checklist {
                let error = Diagnostic::new(format!("there is no checklist at `{written}`"));
                self.refuse_config(error.at(*position).help("paths are relative to the config's folder"));
            }
            return Vec::new();
        }
        let Some(text) = self.read(&path) else { return Vec::new() };
        self.record("smoke", &text);
        let items = checklist::parse(&text).map_err(|error| self.refuse(&path, [error])).unwrap_or_default();
        // A table that could not be read would make every id seem unknown.
        if self.errors.is_empty() {
            let errors: Vec<_> = items.iter().filter_map(|item| tie(item, tables).err()).collect();
            self.refuse(&path, errors);
        }
        items
    }
}

fn tie(item: &ChecklistItem, tables: &mut [Option<Inventory>]) -> Result<(), Diagnostic> {
    let refuse = |message: String| Diagnostic::new(message).on_line(item.line);
    if item.is_ticked {
        return Err(refuse("this item is ticked before anyone has checked it".to_owned())
            .help("write `[ ]` here, and tick a copy for each receipt"));
    }
    for id in item.proves() {
        let rows = tables.iter_mut().flatten().flat_map(|table| &mut table.features);
        let (named, others): (Vec<_>, Vec<_>) = rows.partition(|row| row.id == id);
        if named.is_empty() {
            let near = nearest(id, others.iter().map(|row| row.id.as_str()));
            return Err(refuse(format!("this item proves `{id}`, but no row has that id"))
                .help(near.map_or("add the row".to_owned(), |near| format!("did you mean `{near}`?"))));
        }
        named.into_iter().for_each(|row| row.smoke_items.push(item.text.clone()));
    }
    Ok(())
}
