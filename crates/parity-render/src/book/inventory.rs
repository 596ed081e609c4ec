//! The chapters of the inventory and of the corrections.

use std::collections::HashMap;

use minijinja::value::{Serde, Value};
use minijinja::{Error, context};
use parity_report::{Evidence, InventoryReport, Proof, RowReport, SourceLine, Subject, source_places};

use super::chapters::Book;
use super::pages::Chapter;
use crate::words;

/// How many of a row's tests are listed under it, the worst first.
const MAX_EVIDENCE: usize = 5;
/// How many groups a chart of coverage shows.
const MAX_GROUPS: usize = 50;
const PROOFS: [Proof; 8] = [
    Proof::Verified,
    Proof::Failed,
    Proof::UnknownTest,
    Proof::NoTest,
    Proof::Waived,
    Proof::NotRun,
    Proof::Pending,
    Proof::Dropped,
];

impl<'a> Book<'a> {
    pub(super) fn inventory(&mut self, table: &'a InventoryReport) -> Result<Chapter, Error> {
        let mut chapter = Chapter::new("Inventory", "inventory").counting(table.rows.len());
        self.coverage(&mut chapter, "inventory_intro", table)?;
        chapter.block("<h2>Features</h2>");
        chapter.sortable_table(&["Feature", "Subsystem", "Owner", "Phase", "Proof", "Evidence"]);
        self.rows(chapter, table, Subject::Feature)
    }

    pub(super) fn corrections(&mut self, table: &'a InventoryReport) -> Result<Chapter, Error> {
        let mut chapter = Chapter::new("Corrections", "corrections").counting(table.rows.len());
        self.coverage(&mut chapter, "corrections_intro", table)?;
        chapter.sortable_table(&["Correction", "Subsystem", "Owner", "Phase", "Proof", "Evidence"]);
        self.rows(chapter, table, Subject::Correction)
    }

    fn coverage(&self, chapter: &mut Chapter, intro: &str, table: &InventoryReport) -> Result<(), Error> {
        chapter
            .block(&self.part(intro, context! { file => &table.file, coverage => Serde(table.coverage) })?);
        let counted =
            PROOFS.map(|proof| (proof.as_str(), table.rows.iter().filter(|row| row.proof == proof).count()));
        let proofs: Vec<_> = counted.into_iter().filter(|(_, count)| *count > 0).collect();
        let breakdowns =
            words::breakdowns(table).filter(|(_, groups)| groups.iter().any(|group| !group.name.is_empty()));
        let breakdowns = breakdowns.map(|(title, groups)| {
            context! { title, count => groups.len(), groups => Serde(&groups[..groups.len().min(MAX_GROUPS)]) }
        });
        let values = context! { proofs => Serde(proofs), total => table.rows.len(), breakdowns => breakdowns.collect::<Vec<_>>() };
        chapter.block(&self.part("coverage_charts", values)?);
        Ok(())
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
            let own_line = SourceLine { file: table.file.clone(), line: row.line };
            let values = context! {
                anchor => &anchor,
                row => Serde(row),
                row_link => self.repository.file(self.report, &own_line.file, Some(own_line.line)),
                sources => self.sources(row),
                names => if row.test_id.is_empty() { row.named_by.join(", ") } else { row.test_id.clone() },
                evidence => row.evidence.iter().take(MAX_EVIDENCE).map(|it| self.evidence(it)).collect::<Vec<_>>(),
                objection => objections.get(&row.feature_id).map(|message| message.as_str()),
            };
            let page = chapter.row(&self.part("feature_row", values)?);
            let text =
                [row.proof.as_str(), &row.description, &row.subsystem, &row.owner, &row.test_id].join(" · ");
            self.place((about, &row.feature_id), format!("{page}#{anchor}"), &text);
        }
        Ok(chapter)
    }

    fn sources(&self, row: &RowReport) -> Vec<Value> {
        let each = source_places(&row.source_ref).map(|place| {
            let link = place.file.and_then(|file| self.repository.file(self.report, file, place.line));
            context! { text => place.text, link }
        });
        each.collect()
    }

    fn evidence(&self, evidence: &Evidence) -> Value {
        let link =
            self.link(Subject::Case, &evidence.id).or_else(|| self.link(Subject::Layer, &evidence.layer));
        context! { id => &evidence.id, status => &evidence.status, layer => &evidence.layer, link }
    }
}
