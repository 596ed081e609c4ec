//! The chapter of the parts of legacy that no case reached.

use minijinja::value::Serde;
use minijinja::{Error, context};
use parity_report::{CodeCoverage, SourceLine, Subject};

use super::chapters::Book;
use super::pages::Chapter;
use crate::code_coverage::{extent, gap, unreached_files};

/// How many ranges of a file's unreached lines are listed.
const MAX_GAPS: usize = 100;

impl Book<'_> {
    pub(super) fn code_coverage(&mut self) -> Result<Option<Chapter>, Error> {
        let Some(coverage) = self.report.code_coverage() else { return Ok(None) };
        let functions = coverage.unreached_functions();
        let mut chapter = Chapter::new("Code coverage", "coverage").counting(functions.len());
        let values = context! {
            rate => coverage.rate(),
            extent => extent(coverage),
            min => coverage.min,
            inventory => Serde(self.report.inventory.as_ref().map(|inventory| inventory.coverage)),
        };
        chapter.block(&self.part("code_coverage_intro", values)?);
        self.doubts(coverage, &mut chapter)?;
        if !functions.is_empty() {
            chapter.block("<h2>Functions that no case reached</h2>");
            chapter.sortable_table(&["Function", "Place", "Lines"]);
        }
        for (file, function, lines) in functions {
            let source = self.source(&SourceLine { file: file.file.clone(), line: function.first_line });
            let page = chapter
                .row(&self.part("unreached_function", context! { name => &function.name, source, lines })?);
            self.search.add(&function.name, &page, &format!("unreached function in {}", file.file));
        }
        chapter.block("<h2>Files</h2>");
        chapter.sortable_table(&["File", "Reached", "Unreached lines"]);
        let whole = coverage.files.iter().filter(|file| file.unreached.is_empty()).map(|file| (file, 1.0));
        for (file, rate) in unreached_files(coverage).chain(whole) {
            let (link, all) = (|line| self.repository.file(self.report, &file.file, line), file.gaps());
            let gaps = all
                .iter()
                .take(MAX_GAPS)
                .map(|it| context! { text => gap(it), link => link(Some(*it.start())) });
            let values = context! {
                name => &file.file,
                link => link(None),
                rate,
                reached => file.reached.len(),
                lines => file.lines(),
                gaps => gaps.collect::<Vec<_>>(),
                more => all.len().saturating_sub(MAX_GAPS),
            };
            chapter.row(&self.part("covered_file", values)?);
        }
        Ok(Some(chapter))
    }

    /// The rows that claim too much, and the cases of which nothing is known.
    fn doubts(&self, coverage: &CodeCoverage, chapter: &mut Chapter) -> Result<(), Error> {
        let rows =
            coverage.unreached_rows.iter().map(|it| (Subject::Feature, &it.feature_id, &it.source_ref));
        let cases = coverage.unknown.iter().map(|it| (Subject::Case, &it.case, &it.reason));
        for (intro, columns, items) in [
            ("unreached_rows_intro", ["Feature", "Source that never ran"], rows.collect::<Vec<_>>()),
            ("unmeasured_intro", ["Case", "What happened"], cases.collect()),
        ] {
            if !items.is_empty() {
                chapter.block(&self.part(intro, context! {})?);
                chapter.table(&columns);
            }
            for (about, name, text) in items {
                chapter
                    .row(&self.part("doubt_row", context! { name, link => self.link(about, name), text })?);
            }
        }
        Ok(())
    }
}
