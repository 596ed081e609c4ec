//! The chapter of what the gate cannot see.

use minijinja::value::Serde;
use minijinja::{Error, context};
use parity_report::Subject;

use super::chapters::Book;
use super::pages::Chapter;
use crate::audit;

impl Book<'_> {
    pub(super) fn audit(&mut self) -> Result<Option<Chapter>, Error> {
        let report = self.report;
        let Some(found) = &report.audit else { return Ok(None) };
        let spots = audit::blind_spots(report, found);
        let mut chapter = Chapter::new("Audit", "audit").counting(spots.len());
        chapter.block(
            &self.part("audit_intro", context! { score => found.score, words => audit::score(found) })?,
        );
        for (index, id) in found.vacuous_cases.iter().enumerate() {
            if index == 0 {
                chapter.block(&self.part("vacuous_intro", context! {})?);
                chapter.table(&["Case"]);
            }
            chapter.row(&self.part("vacuous_row", context! { id, link => self.link(Subject::Case, id) })?);
        }
        for (index, rule) in audit::dead_rules(report, found).into_iter().enumerate() {
            if index == 0 {
                chapter.block(&self.part("dead_rules_intro", context! {})?);
                chapter.table(&super::overlooked::RULE_COLUMNS);
            }
            chapter.row(&self.rule_row(rule)?);
        }
        for (index, spot) in spots.iter().enumerate() {
            let values = context! {
                is_first => index == 0,
                title => &spot.title,
                extent => &spot.extent,
                reason => spot.rule.and_then(|rule| rule.reason.clone()),
                source => spot.rule.and_then(|rule| rule.source.as_ref()).map(|source| self.source(source)),
            };
            let page = chapter.block(&self.part("blind_spot", values)?);
            self.search.add(&spot.title, &page, &format!("blind spot. {}", spot.extent));
            chapter.table(&["Case", "Output", "Mutation"]);
            for (id, survivor) in &spot.survivors {
                let values =
                    context! { id => *id, link => self.link(Subject::Case, id), survivor => Serde(survivor) };
                chapter.row(&self.part("survivor_row", values)?);
            }
        }
        Ok(Some(chapter))
    }
}
