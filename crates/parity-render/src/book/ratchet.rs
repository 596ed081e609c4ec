//! The chapters on causes, and on what changed since the base.

use minijinja::{Error, context};
use parity_report::{Change, Difference, Subject};

use super::chapters::Book;
use super::pages::Chapter;
use crate::causes::{self, Cause};
use crate::words;

const EXAMPLE_ROWS: usize = 12;
const MAX_CASES_OF_A_CAUSE: usize = 200;

impl Book<'_> {
    pub(super) fn causes(&mut self) -> Result<Option<Chapter>, Error> {
        let Some(mut chapter) = Self::chapter("Causes", "causes", self.report.groups.len()) else {
            return Ok(None);
        };
        chapter.block(&self.part("causes_intro", context! {})?);
        for (cause, number) in causes::ranked(self.report).iter().zip(1..) {
            let anchor = format!("group-{number}");
            let page = self.cause(&mut chapter, cause, Some(&anchor))?;
            let text = format!("cause {}, {}", cause.group.id, words::extent(cause.group));
            self.search.add(&cause.group.title, &format!("{page}#{anchor}"), &text);
        }
        Ok(Some(chapter))
    }

    /// With an `anchor` it is the fullest account, and lists its cases. Returns the page that it begins on.
    pub(super) fn cause(
        &self,
        chapter: &mut Chapter,
        cause: &Cause<'_>,
        anchor: Option<&str>,
    ) -> Result<String, Error> {
        let group = cause.group;
        let heading = context! {
            anchor,
            title => &group.title,
            change => cause.change,
            symptom => words::symptom(group.symptom),
            extent => words::extent(group),
            is_alone => group.differences == 1,
            example => &group.example.case,
            link => self.link(Subject::Case, &group.example.case),
        };
        let page = chapter.block(&self.part("cause", heading)?);
        chapter.block(&self.difference(&group.example.difference, EXAMPLE_ROWS)?);
        let listed = cause.cases.iter().take(anchor.map_or(0, |_| MAX_CASES_OF_A_CAUSE));
        let cases: Vec<_> = listed
            .map(|case| context! { id => &case.id, link => self.link(Subject::Case, &case.id) })
            .collect();
        let end =
            context! { id => &group.id, reproduce => cause.reproduce(), cases, count => cause.cases.len() };
        chapter.block(&self.part("cause_end", end)?);
        Ok(page)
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
        let worse = labelled(Change::New).chain(labelled(Change::Changed)).chain(deleted);
        for (index, (change, case, difference)) in
            worse.chain(fixed).chain(labelled(Change::Known)).enumerate()
        {
            if index == 0 {
                chapter.sortable_table(&["Case", "Change", "Difference"]);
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
