//! The chapter of all that the gate has been told to let through.

use minijinja::value::{Serde, Value};
use minijinja::{Error, context};
use parity_report::{CaseReport, Ownership, RuleReport, Subject, WaiverStatus};

use super::chapters::Book;
use super::pages::Chapter;
use crate::words;

pub(super) const RULE_COLUMNS: [&str; 5] = ["Rule", "Reason", "Owner", "Expires", "Hits"];

impl Book<'_> {
    pub(super) fn overlooked(&mut self) -> Result<Option<Chapter>, Error> {
        let report = self.report;
        let gaps: Vec<_> = report.cases.iter().filter(|case| case.known_gap.is_some()).collect();
        let count = report.rules.len() + crate::waivers::entries(report).len() + gaps.len();
        let Some(mut chapter) = Self::chapter("Overlooked", "overlooked", count) else { return Ok(None) };
        chapter.block(&self.part("overlooked_intro", context! {})?);
        self.rules(&mut chapter)?;
        self.waivers(&mut chapter)?;
        self.known_gaps(&mut chapter, &gaps)?;
        Ok(Some(chapter))
    }

    fn rules(&mut self, chapter: &mut Chapter) -> Result<(), Error> {
        for (index, rule) in self.report.rules.iter().enumerate() {
            if index == 0 {
                chapter.block(&self.part("rules_intro", context! {})?);
                chapter.sortable_table(&RULE_COLUMNS);
            }
            let page = chapter.row(&self.rule_row(rule)?);
            self.search.add(
                &rule.rule,
                &page,
                &format!("rule. {}", rule.reason.as_deref().unwrap_or_default()),
            );
        }
        Ok(())
    }

    pub(super) fn rule_row(&self, rule: &RuleReport) -> Result<String, Error> {
        let source = rule.source.as_ref().map(|source| self.source(source));
        self.part("rule_row", context! { rule => Serde(rule), source, upkeep => self.upkeep(&rule.upkeep)? })
    }

    fn upkeep(&self, Ownership { owner, expires, expired }: &Ownership) -> Result<Value, Error> {
        let values = context! { owner => owner.clone(), expires => expires.clone(), expired => *expired };
        self.part("upkeep_cells", values).map(Value::from_safe_string)
    }

    fn waivers(&mut self, chapter: &mut Chapter) -> Result<(), Error> {
        let Some(waived) = words::waivers(self.report) else { return Ok(()) };
        chapter.block(&self.part("waivers_intro", context! { waived })?);
        chapter.sortable_table(&["Difference", "Reason", "Owner", "Expires", "Hits"]);
        for crate::waivers::WaiverEntry { waiver, cases, differences } in crate::waivers::entries(self.report)
        {
            let values = context! {
                waiver => Serde(waiver),
                link => self.link(Subject::Case, &waiver.case),
                source => self.source(&waiver.source),
                more_cases => cases.len() - 1,
                hits => if waiver.status == WaiverStatus::Applied { differences } else { 0 },
            };
            let page = chapter.row(&self.part("waiver_row", values)?);
            let owner = waiver.owner.as_deref().unwrap_or_default();
            self.search.add(&waiver.case, &page, &format!("waiver. {} {owner}", waiver.reason));
        }
        Ok(())
    }

    fn known_gaps(&self, chapter: &mut Chapter, gaps: &[&CaseReport]) -> Result<(), Error> {
        for (index, case) in gaps.iter().enumerate() {
            if index == 0 {
                chapter.block(&self.part("known_gaps_intro", context! {})?);
                chapter.sortable_table(&["Case", "Reason", "Owner", "Expires", "Hits"]);
            }
            let values = context! {
                id => &case.id,
                reason => case.known_gap.clone(),
                upkeep => self.upkeep(&case.known_gap_upkeep)?,
                status => case.status.as_str(),
                link => self.link(Subject::Case, &case.id),
                source => self.source(&case.source),
                hits => case.differences.iter().filter(|it| !it.review).count().saturating_add(case.differences_omitted),
            };
            chapter.row(&self.part("known_gap_row", values)?);
        }
        Ok(())
    }
}
