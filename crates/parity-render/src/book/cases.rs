//! The chapters that show cases in full, and the list of them all.

use std::collections::HashSet;

use minijinja::value::Serde;
use minijinja::{Error, context};
use parity_report::{CaseReport, CaseStatus, Difference, Subject};

use super::chapters::Book;
use super::pages::Chapter;
use crate::diff_view::DiffView;
use crate::input_view::InputView;
use crate::{files, words};

const DIFF_ROWS: usize = 200;
/// A longer list is split, so that it can go on over several pages.
const FILES_IN_A_LIST: usize = 2000;

impl<'a> Book<'a> {
    /// The cases that diverged, that are unproven, that were let through, and that matched with something to see.
    pub(super) fn details(&mut self) -> Result<[Option<Chapter>; 4], Error> {
        let is_notable = |case: &CaseReport| {
            let has_drifted = case.recording.as_ref().is_some_and(|it| !it.differences.is_empty());
            let has_more = !case.differences.is_empty() || !case.observations.is_empty() || has_drifted;
            let has_more = has_more || !case.alternative_differences.is_empty();
            case.status == CaseStatus::Matched && has_more
        };
        Ok([
            self.in_full(("Differences", "differences"), |case| case.status == CaseStatus::Diverged)?,
            self.in_full(("Unproven", "unproven"), |case| case.status.is_unproven())?,
            self.in_full(("Waived", "gaps"), |case| case.status == CaseStatus::Waived)?,
            self.in_full(("For review", "review"), is_notable)?,
        ])
    }

    fn in_full(
        &mut self,
        (title, name): (&'static str, &'static str),
        wanted: impl Fn(&CaseReport) -> bool,
    ) -> Result<Option<Chapter>, Error> {
        let cases: Vec<_> = self.report.cases.iter().zip(1..).filter(|(case, _)| wanted(case)).collect();
        let Some(mut chapter) = Self::chapter(title, name, cases.len()) else { return Ok(None) };
        chapter.block(&self.part(&format!("{name}_intro"), context! { count => cases.len() })?);
        for (case, number) in cases {
            self.case(&mut chapter, case, &format!("case-{number}"))?;
        }
        Ok(Some(chapter))
    }

    fn case(&mut self, chapter: &mut Chapter, case: &'a CaseReport, anchor: &str) -> Result<(), Error> {
        let [brief, whole] = [InputView::brief, InputView::whole].map(|view| case.input.as_ref().map(view));
        let has_more = brief.as_ref().map(InputView::to_text) != whole.as_ref().map(InputView::to_text);
        let values = context! {
            anchor,
            case => Serde(case),
            basis => words::basis(case),
            source => self.source(&case.source),
            omitted_are_waived => case.omitted_without_waiver() == 0,
            input => Serde(brief),
            whole_input => whole.filter(|_| has_more).map(|it| it.to_text()),
        };
        let page = chapter.block(&self.part("case", values.clone())?);
        self.place((Subject::Case, &case.id), format!("{page}#{anchor}"), &searched(case));
        let files = files::differing(case, None);
        for (index, some) in files.chunks(FILES_IN_A_LIST).enumerate().filter(|_| files.len() > 1) {
            let values = context! { files => Serde(some), count => files.len(), is_first => index == 0 };
            chapter.block(&self.part("files", values)?);
        }
        for table in &case.tables {
            let (title, columns) = (crate::table::title(table), crate::table::columns(table));
            chapter.block(&self.part("table", context! { title, columns })?);
        }
        let (shown, folded) = leading(&case.differences);
        for difference in shown.into_iter().chain(&case.alternative_differences) {
            chapter.block(&self.difference(difference, DIFF_ROWS)?);
        }
        for conversation in &case.conversations {
            chapter.block(&self.part("conversation", context! { conversation => Serde(conversation) })?);
        }
        for (index, difference) in folded.iter().enumerate() {
            let view = DiffView::new(difference, DIFF_ROWS);
            let values = context! { view => Serde(view), count => folded.len(), is_first => index == 0 };
            chapter.block(&self.part("folded", values)?);
        }
        for trace in case.traces.iter().filter(|trace| trace.first_divergence.is_some()) {
            chapter.block(&self.part("trace", context! { trace => Serde(trace) })?);
        }
        if let Some(recording) = &case.recording {
            chapter.block(&self.part("recording", context! { sentence => words::recording(recording) })?);
            for difference in &recording.differences {
                chapter.block(&self.difference(difference, DIFF_ROWS)?);
            }
        }
        for observation in &case.observations {
            chapter.block(&self.part("observation", context! { observation => Serde(observation) })?);
        }
        chapter.block(&self.part("case_end", values)?);
        Ok(())
    }

    pub(super) fn cases(&mut self) -> Result<Option<Chapter>, Error> {
        let Some(mut chapter) = Self::chapter("All cases", "cases", self.report.cases.len()) else {
            return Ok(None);
        };
        let mut file = None;
        for (case, number) in self.report.cases.iter().zip(1..) {
            if file.replace(&case.source.file) != Some(&case.source.file) {
                if let Some(tier) = self.report.tiers.iter().find(|tier| tier.file == case.source.file) {
                    let values = context! { tier => Serde(tier), anchor => format!("tier-{number}") };
                    chapter.block(&self.part("tier", values)?);
                }
                chapter.sortable_table(&["Case", "Status", "Time"]);
            }
            let anchor = format!("case-{number}");
            let row = context! {
                anchor => &anchor,
                link => self.link(Subject::Case, &case.id),
                name => &case.name,
                basis => words::basis(case),
                status => case.status.as_str(),
                reason => if case.status == CaseStatus::Skipped { case.reason.clone() } else { None },
                duration_ms => case.duration_ms,
            };
            let page = chapter.row(&self.part("case_row", row)?);
            self.place((Subject::Case, &case.id), format!("{page}#{anchor}"), &searched(case));
        }
        Ok(Some(chapter))
    }
}

/// Where the point at which two conversations part leads, each of their differences is shown once, and all else is folded.
fn leading(differences: &[Difference]) -> (Vec<&Difference>, Vec<&Difference>) {
    let is_led = differences.first().is_some_and(|first| first.summary.is_some() && !first.waived);
    let mut seen = HashSet::new();
    differences
        .iter()
        .partition(|it| !is_led || it.summary.as_ref().is_some_and(|summary| seen.insert(summary)))
}

fn searched(case: &CaseReport) -> String {
    let first = case.differences.first();
    let values = first.into_iter().flat_map(|it| [&it.candidate, &it.legacy]).flatten().cloned();
    let about =
        [case.reason.clone(), case.description.clone(), first.map(words::place)].into_iter().flatten();
    [case.status.as_str().to_owned()].into_iter().chain(about).chain(values).collect::<Vec<_>>().join(" · ")
}
