//! The chapters on causes, on waivers, and on what changed since the base.

use minijinja::value::Serde;
use minijinja::{Error, context};
use parity_model::report::{Change, Difference, Subject};

use super::chapters::Book;
use super::pages::Chapter;
use crate::diff_view::DiffView;
use crate::words;

const EXAMPLE_ROWS: usize = 12;

impl Book<'_> {
    pub(super) fn causes(&self) -> Result<Option<Chapter>, Error> {
        let mut chapter = Chapter::new("Causes", "causes");
        chapter.block(&self.part("causes_intro", context! {})?);
        for (group, number) in self.report.groups.iter().zip(1..) {
            let heading = context! {
                number,
                group => Serde(group),
                symptom => words::symptom(group.symptom),
                extent => words::extent(group),
                link => self.link(Subject::Case, &group.example.case),
            };
            chapter.block(&self.part("cause", heading)?);
            let view = DiffView::new(&group.example.difference, EXAMPLE_ROWS);
            chapter.block(&self.part("difference", context! { view => Serde(view) })?);
        }
        Ok((!self.report.groups.is_empty()).then_some(chapter))
    }

    pub(super) fn waivers(&self) -> Result<Option<Chapter>, Error> {
        let Some(waived) = words::waivers(self.report) else { return Ok(None) };
        let mut chapter = Chapter::new("Waivers", "waivers");
        chapter.block(&self.part("waivers_intro", context! { waived })?);
        chapter.table(&["Difference", "Reason", "Status"]);
        let mut waivers: Vec<_> = self.report.waivers().collect();
        waivers.sort_by_key(|waiver| !waiver.status.fails());
        for waiver in waivers {
            chapter.row(&self.part(
                "waiver_row",
                context! { waiver => Serde(waiver), link => self.link(Subject::Case, &waiver.case) },
            )?);
        }
        Ok(Some(chapter))
    }

    pub(super) fn since_base(&self) -> Result<Option<Chapter>, Error> {
        let Some(base) = &self.report.base else { return Ok(None) };
        let mut chapter = Chapter::new("Since the base", "base");
        chapter.block(&self.part(
            "base_intro",
            context! { commit => base.commit.clone(), changes => words::changes(base) },
        )?);
        let labelled = |change: Change| {
            let each = self
                .report
                .cases
                .iter()
                .flat_map(|case| case.blocking().map(move |difference| (&case.id, difference)));
            each.filter(move |(_, difference)| difference.change == Some(change))
                .map(move |(id, difference)| (change.as_str(), id, Some(difference)))
        };
        let fixed =
            base.fixed.iter().map(|fixed| (Change::Fixed.as_str(), &fixed.case, Some(&fixed.difference)));
        let deleted = base.deleted_cases.iter().map(|id| ("deleted", id, None::<&Difference>));
        for (index, (change, case, difference)) in
            labelled(Change::New).chain(labelled(Change::Changed)).chain(deleted).chain(fixed).enumerate()
        {
            if index == 0 {
                chapter.table(&["Change", "Case", "Difference"]);
            }
            let place = difference.map(words::place).unwrap_or_default();
            chapter.row(&self.part(
                "change_row",
                context! { change, case, place, link => self.link(Subject::Case, case) },
            )?);
        }
        Ok(Some(chapter))
    }
}
