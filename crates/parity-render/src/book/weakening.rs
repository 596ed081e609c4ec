//! The chapter of the changes that loosen the gate.

use minijinja::{Error, context};
use parity_report::Subject;

use super::chapters::Book;
use super::pages::Chapter;
use crate::weakening::{self, Weakened};

impl Book<'_> {
    pub(super) fn weakening(&self) -> Result<Option<Chapter>, Error> {
        let Some(weakened) = Weakened::of(self.report) else { return Ok(None) };
        let mut chapter = Chapter::new("Weakened", "weakened").counting(weakened.changes.len());
        chapter.block(&self.part("weakening_intro", context! { title => &weakened.title })?);
        chapter.sortable_table(&["Change", "Kind"]);
        for change in weakened.changes {
            let source = change.source.as_ref().map(|source| self.source(source));
            let values = context! { text => weakening::describe(change), kind => &change.kind, source };
            chapter.row(&self.part("weakening_row", values)?);
        }
        if let Some(consequence) = weakened.consequence() {
            chapter.block(&self.part("relying_intro", context! { consequence })?);
            chapter.table(&["Case", "Status"]);
        }
        for case in weakened.cases {
            let link = self.link(Subject::Case, &case.id);
            chapter.row(
                &self
                    .part("relying_row", context! { id => &case.id, link, status => case.status.as_str() })?,
            );
        }
        Ok(Some(chapter))
    }
}
