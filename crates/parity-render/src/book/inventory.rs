//! The chapters of the inventory and of the corrections.

use std::collections::HashMap;

use minijinja::value::Serde;
use minijinja::{Error, context};
use parity_model::report::{InventoryReport, Subject};

use super::chapters::Book;
use super::pages::Chapter;
use crate::words;

/// How many of a row's tests are listed under it, the worst first.
const MAX_EVIDENCE: usize = 5;

impl<'a> Book<'a> {
    pub(super) fn inventory(&mut self, table: &'a InventoryReport) -> Result<Chapter, Error> {
        let mut chapter = Chapter::new("Inventory", "inventory");
        chapter.block(&self.intro("inventory_intro", table)?);
        for (title, groups) in words::breakdowns(table) {
            chapter.block(&format!("## By {}", title.to_lowercase()));
            chapter.table(&[title, "Coverage", ""]);
            for group in groups {
                chapter.row(&self.part("subsystem_row", context! { subsystem => Serde(group) })?);
            }
        }
        chapter.block("## Features");
        chapter.table(&["Feature", "Proof", "Test"]);
        self.rows(chapter, table, Subject::Feature)
    }

    pub(super) fn corrections(&mut self, table: &'a InventoryReport) -> Result<Chapter, Error> {
        let mut chapter = Chapter::new("Corrections", "corrections");
        chapter.block(&self.intro("corrections_intro", table)?);
        chapter.table(&["Correction", "Proof", "Test"]);
        self.rows(chapter, table, Subject::Correction)
    }

    fn intro(&self, part: &str, table: &InventoryReport) -> Result<String, Error> {
        self.part(part, context! { file => &table.file, coverage => Serde(table.coverage) })
    }

    fn rows(
        &mut self,
        mut chapter: Chapter,
        table: &'a InventoryReport,
        about: Subject,
    ) -> Result<Chapter, Error> {
        let about_rows = self.report.problems.iter().filter(|problem| problem.about == about);
        let objections: HashMap<_, _> = about_rows.map(|problem| (&problem.name, &problem.message)).collect();
        for (row, number) in table.rows.iter().zip(1..) {
            let anchor = format!("feature-{number}");
            let link = row.evidence.first().and_then(|it| {
                self.link(Subject::Case, &it.id).or_else(|| self.link(Subject::Layer, &it.layer))
            });
            let evidence = row.evidence.iter().filter(|it| !it.layer.is_empty()).take(MAX_EVIDENCE);
            let values = context! {
                anchor => &anchor,
                row => Serde(row),
                names => if row.test_id.is_empty() { row.named_by.join(", ") } else { row.test_id.clone() },
                link,
                evidence => evidence.map(|it| format!("{}: {} in {}", it.id, it.status, it.layer)).collect::<Vec<_>>(),
                objection => objections.get(&row.feature_id).map(|message| message.as_str()),
            };
            let page = chapter.row(&self.part("feature_row", values)?);
            self.links.insert((about, &row.feature_id), format!("{page}#{anchor}"));
        }
        Ok(chapter)
    }
}
