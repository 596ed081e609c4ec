//! The first page, which says in one screen whether the change is safe and what it broke.

use minijinja::value::Serde;
use minijinja::{Error, context};
use parity_report::{Sides, Subject};

use super::chapters::Book;
use super::pages::Chapter;
use crate::causes::{self, Cause};
use crate::{measures, words};

/// How many problems and warnings it lists. Their own chapters have the rest.
const MAX_ITEMS: usize = 100;
const MAX_CAUSES: usize = 20;
/// The examples of the others are a click away, so that all the titles can be read together.
const OPEN_CAUSES: usize = 3;

impl Book<'_> {
    pub(super) fn overview(&self) -> Result<Chapter, Error> {
        let report = self.report;
        let mut chapter = Chapter::new("Verdict", "index");
        let [parity_change, coverage_change, code_change] = words::movements(report);
        let figures = context! {
            verdict => report.verdict.as_str(),
            counts => words::counts(report),
            parity_rate => report.parity_rate,
            tally => Serde(report.tally()),
            compared => report.tally().two_sided(),
            coverage => Serde(report.inventory.as_ref().map(|inventory| inventory.coverage)),
            parity_change,
            coverage_change,
            code => report.code_coverage().map(|it| context! { rate => it.rate(), lines => crate::code_coverage::lines(it) }),
            code_change,
            base => report.base.as_ref().filter(|_| !report.cases.is_empty()).map(|base| context! {
                new => base.new.saturating_add(base.changed),
                changes => words::changes(base),
            }),
        };
        chapter.block(&self.part("verdict", figures)?);

        let causes: Vec<Cause<'_>> = causes::ranked(report);
        let (explained, others) = causes::split_problems(report, &causes);
        if !causes.is_empty() {
            chapter.block(&self.part(
                "top_causes",
                context! { count => causes.len(), cases => explained.len(), shown => MAX_CAUSES },
            )?);
        }
        for (index, cause) in causes.iter().take(MAX_CAUSES).enumerate() {
            chapter.block(&self.cause(cause, None, index < OPEN_CAUSES)?);
        }
        for (index, find) in report.finds().take(MAX_CAUSES).enumerate() {
            if index == 0 {
                chapter.block(&self.part("top_finds", context! { count => report.finds().count() })?);
            }
            chapter.block(&self.find(find, index < OPEN_CAUSES)?);
        }
        let problems = others.iter().take(MAX_ITEMS);
        let problems =
            problems.map(|it| context! { problem => Serde(it), link => self.link(it.about, &it.name) });
        let values = context! { problems => problems.collect::<Vec<_>>(), count => others.len(), has_causes => !causes.is_empty() };
        chapter.block(&self.part("problems", values)?);

        chapter.block(&self.measures()?);
        if !report.layers.is_empty() {
            chapter.block("<h2>Layers</h2>");
            chapter.table(&["Layer", "Status", "Ran", "Time"]);
        }
        for layer in &report.layers {
            chapter.row(&self.part("layer_row", self.about_layer(layer))?);
        }
        let warnings = Serde(&report.warnings[..report.warnings.len().min(MAX_ITEMS)]);
        chapter.block(&self.part("warnings", context! { warnings, count => report.warnings.len() })?);
        chapter.block(&self.facts()?);
        if !report.unknown_fields.is_empty() {
            chapter.block(&self.part("unknown_intro", context! {})?);
            chapter.table(&["Field", "Value"]);
        }
        for (path, value) in &report.unknown_fields {
            chapter.row(&self.part("unknown_row", context! { path, value })?);
        }
        Ok(chapter)
    }

    fn measures(&self) -> Result<String, Error> {
        let all = measures::slow_cases(self.report);
        let cases = all.iter().take(MAX_ITEMS).map(|it| {
            context! { id => &it.case, link => self.link(Subject::Case, &it.case), times => measures::slow_times(it) }
        });
        let heading = measures::slow_heading(all.len());
        let measures = Serde(measures::all(self.report));
        self.part(
            "measures",
            context! { measures, heading, cases => cases.collect::<Vec<_>>(), count => all.len() },
        )
    }

    fn facts(&self) -> Result<String, Error> {
        let report = self.report;
        let sides = report.sides.iter().flat_map(Sides::each).map(|(which, side)| {
            let confinement = side.confinement.as_ref().map(words::confinement);
            context! { name => ["Legacy", "Candidate"][which], side => Serde(side), confinement }
        });
        let values = context! {
            sides => sides.collect::<Vec<_>>(),
            commit => report.commit.clone(),
            commit_link => report.commit.as_ref().and_then(|commit| self.repository.link("commit", commit)),
            dirty => report.dirty,
            started_at => &report.started_at,
            duration_ms => report.duration_ms,
            version => &report.parity_version,
            definition => &report.definition_sha256,
        };
        self.part("facts", values)
    }
}
