//! The chapter of what a search tried and found.

use minijinja::value::Serde;
use minijinja::{Error, context};
use parity_report::Find;

use super::chapters::Book;
use super::pages::Chapter;
use crate::diff_view::DiffView;
use crate::exploration;
use crate::input_view::InputView;

const ROWS: usize = 12;

impl Book<'_> {
    pub(super) fn exploration(&mut self) -> Result<Option<Chapter>, Error> {
        let report = self.report;
        if report.explorations().next().is_none() {
            return Ok(None);
        }
        let mut chapter = Chapter::new("Exploration", "exploration").counting(report.finds().count());
        for (layer, step, search) in report.explorations() {
            let values = context! {
                layer => &layer.name,
                status => step.status.as_str(),
                extent => exploration::extent(search),
                facts => Serde(exploration::facts(search)),
                reproduce => &step.reproduce,
            };
            chapter.block(&self.part("search", values)?);
            for find in &search.finds {
                let page = chapter.block(&self.find(find, true)?);
                self.search.add(&find.case.id, &page, &format!("find. {}", find.title));
            }
            for failure in &search.legacy_failures {
                let (words, input) = (exploration::legacy_failure(failure), InputView::brief(&failure.input));
                chapter.block(&self.part("legacy_failure", context! { words, input => Serde(input) })?);
            }
        }
        Ok(Some(chapter))
    }

    pub(super) fn find(&self, find: &Find, is_open: bool) -> Result<String, Error> {
        let values = context! {
            is_open,
            title => &find.title,
            severity => exploration::severity(find),
            origin => exploration::origin(find),
            input => Serde(find.case.input.as_ref().map(InputView::brief)),
            view => Serde(find.case.differences.first().map(|it| DiffView::new(it, ROWS))),
            scenario => find.scenario.clone(),
        };
        self.part("find", values)
    }
}
