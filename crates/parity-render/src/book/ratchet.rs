//! The chapters on causes, and on what changed since the base.

use minijinja::value::Serde;
use minijinja::{Error, context};
use parity_report::{Change, Difference, Subject};

use super::chapters::Book;
use super::pages::Chapter;
use crate::causes::{self, Cause};
use crate::diff_view::DiffView;
use crate::input_view::InputView;
use crate::words;

const EXAMPLE_ROWS: usize = 12;
const MAX_CASES_OF_A_CAUSE: usize = 200;
/// Its case lists them all.
const MAX_FILES_OF_A_CAUSE: usize = 8;

impl Book<'_> {
    pub(super) fn causes(&mut self) -> Result<Option<Chapter>, Error> {
        let Some(mut chapter) = Self::chapter("Causes", "causes", self.report.groups.len()) else {
            return Ok(None);
        };
        chapter.block(&self.part("causes_intro", context! {})?);
        for (cause, number) in causes::ranked(self.report).iter().zip(1..) {
            let anchor = format!("group-{number}");
            let page = chapter.block(&self.cause(cause, Some(&anchor), true)?);
            let text = format!("cause {}, {}", cause.group.id, words::extent(cause.group));
            self.search.add(&cause.group.title, &format!("{page}#{anchor}"), &text);
        }
        Ok(Some(chapter))
    }

    /// With an `anchor` it is the fullest account, and lists its cases.
    pub(super) fn cause(
        &self,
        cause: &Cause<'_>,
        anchor: Option<&str>,
        is_open: bool,
    ) -> Result<String, Error> {
        let group = cause.group;
        let listed = cause.cases.iter().take(anchor.map_or(0, |_| MAX_CASES_OF_A_CAUSE));
        let cases =
            listed.map(|case| context! { id => &case.id, link => self.link(Subject::Case, &case.id) });
        let values = context! {
            anchor,
            is_open,
            id => &group.id,
            title => &group.title,
            change => cause.change,
            symptom => words::symptom(group.symptom),
            extent => words::extent(group),
            is_alone => group.cases == 1,
            example => &group.example.case,
            link => self.link(Subject::Case, &group.example.case),
            input => Serde(cause.example().and_then(|case| case.input.as_ref()).map(InputView::brief)),
            view => Serde(DiffView::new(&group.example.difference, EXAMPLE_ROWS)),
            files => cause.files(MAX_FILES_OF_A_CAUSE),
            reproduce => cause.reproduce(),
            cases => cases.collect::<Vec<_>>(),
            count => cause.cases.len(),
        };
        self.part("cause", values)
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
