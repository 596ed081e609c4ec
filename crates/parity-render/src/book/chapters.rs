//! What each chapter of the book holds, and the links between them.

use std::collections::HashMap;

use minijinja::value::{Serde, Value};
use minijinja::{Error, Template, context};
use parity_model::report::{CaseReport, CaseStatus, Report, Sides, Subject, TestCounts, TestResult};

use super::pages::{Chapter, Page};
use crate::diff_view::DiffView;
use crate::templates::{self, Markup};
use crate::words;

const DIFF_ROWS: usize = 200;
/// How many problems and warnings the overview lists. Their own chapters have the rest.
const OVERVIEW_ITEMS: usize = 100;

pub(super) fn all(report: &Report) -> Result<Vec<Page>, Error> {
    let environment = templates::environment(Markup::Html)?;
    let mut book = Book { report, parts: environment.get_template("parts")?, links: HashMap::new() };
    let is_open = |case: &CaseReport| case.status.blocks();
    // A chapter is made after those that it links to.
    let layers = book.layers()?;
    let differences =
        book.details(Chapter::new("Differences", "differences"), "differences_intro", is_open)?;
    let gaps = book.details(Chapter::new("Known gaps", "gaps"), "gaps_intro", |case| {
        case.status == CaseStatus::Waived
    })?;
    let is_notable = |case: &CaseReport| {
        case.status == CaseStatus::Matched
            && (!case.differences.is_empty()
                || !case.observations.is_empty()
                || case.recording.as_ref().is_some_and(|it| !it.differences.is_empty()))
    };
    let review = report
        .cases
        .iter()
        .any(is_notable)
        .then(|| book.details(Chapter::new("For review", "review"), "review_intro", is_notable))
        .transpose()?;
    let rules = (!report.rules.is_empty()).then(|| book.rules()).transpose()?;
    let cases = book.cases()?;
    let inventory = report.inventory.as_ref().map(|table| book.inventory(table)).transpose()?;
    let corrections = report.corrections.as_ref().map(|table| book.corrections(table)).transpose()?;
    let mut overview = Chapter::new("Verdict", "index");
    overview.block(&environment.get_template("overview")?.render(book.overview())?);
    let about_cases = [
        book.since_base()?,
        book.causes()?,
        Some(differences),
        Some(gaps),
        book.waivers()?,
        review,
        rules,
        Some(cases),
    ]
    .into_iter()
    .flatten()
    .filter(|_| !report.cases.is_empty());
    let layers = Some(layers).filter(|_| !report.layers.is_empty());
    Ok([overview]
        .into_iter()
        .chain(layers)
        .chain(about_cases)
        .chain(inventory)
        .chain(corrections)
        .flat_map(Chapter::into_pages)
        .collect())
}

pub(super) struct Book<'a> {
    pub(super) report: &'a Report,
    parts: Template<'a, 'a>,
    /// The fullest account of each layer, case and row.
    pub(super) links: HashMap<(Subject, &'a str), String>,
}

impl<'a> Book<'a> {
    fn overview(&self) -> Value {
        let report = self.report;
        let problems = report.problems.iter().take(OVERVIEW_ITEMS);
        let problems =
            problems.map(|it| context! { problem => Serde(it), link => self.link(it.about, &it.name) });
        let layers = report.layers.iter().map(|layer| {
            context! {
                name => &layer.name,
                link => self.link(Subject::Layer, &layer.name),
                status => layer.status.as_str(),
                property => layer.property.clone(),
                reason => layer.reason.clone(),
                contents => words::contents(layer),
                duration_ms => layer.duration_ms,
            }
        });
        context! {
            verdict => report.verdict.as_str(),
            counts => words::counts(report),
            parity_rate => report.parity_rate,
            tally => Serde(report.tally()),
            compared => report.tally().two_sided(),
            coverage => Serde(report.inventory.as_ref().map(|inventory| inventory.coverage)),
            problems => problems.collect::<Vec<_>>(),
            problem_count => report.problems.len(),
            warnings => Serde(report.warnings.iter().take(OVERVIEW_ITEMS).collect::<Vec<_>>()),
            warning_count => report.warnings.len(),
            layers => layers.collect::<Vec<_>>(),
            sides => report.sides.iter().flat_map(Sides::each).map(|(which, side)| context! {
                name => ["Legacy", "Candidate"][which],
                side => Serde(side),
                confinement => side.confinement.as_ref().map(words::confinement),
            }).collect::<Vec<_>>(),
            changes => report.base.as_ref().filter(|_| !report.cases.is_empty()).map(words::changes),
            commit => report.commit.clone(),
            dirty => report.dirty,
            started_at => &report.started_at,
            duration_ms => report.duration_ms,
            version => &report.parity_version,
            definition => &report.definition_sha256,
        }
    }

    fn layers(&mut self) -> Result<Chapter, Error> {
        let mut chapter = Chapter::new("Layers", "layers");
        for (index, layer) in self.report.layers.iter().enumerate() {
            let anchor = format!("layer-{}", index + 1);
            let heading = context! {
                anchor => &anchor,
                name => &layer.name,
                status => layer.status.as_str(),
                property => layer.property.clone(),
                reason => layer.reason.clone(),
                contents => words::contents(layer),
                duration_ms => layer.duration_ms,
            };
            let page = chapter.block(&self.part("layer", heading)?);
            self.links.insert((Subject::Layer, &layer.name), format!("{page}#{anchor}"));
            for step in &layer.steps {
                let tests = (!step.tests.is_empty()).then(|| words::tests(&TestCounts::of(&step.tests)));
                chapter.block(&self.part("step", context! { step => Serde(step), tests })?);
                let notable = ["failed", "flaky", "skipped"].map(|outcome| {
                    step.tests
                        .iter()
                        .flat_map(TestResult::with_subtests)
                        .filter(move |test| test.outcome() == outcome)
                });
                for (index, test) in notable.into_iter().flatten().enumerate() {
                    if index == 0 {
                        chapter.table(&["Test", "Status", "Message"]);
                    }
                    chapter.row(&self.part(
                        "test_row",
                        context! { id => test.id_and_place(), status => test.outcome(), test => Serde(test) },
                    )?);
                }
            }
        }
        Ok(chapter)
    }

    /// The cases that `wanted` picks, each with all its differences.
    fn details(
        &mut self,
        mut chapter: Chapter,
        intro: &str,
        wanted: impl Fn(&CaseReport) -> bool,
    ) -> Result<Chapter, Error> {
        let cases: Vec<_> = self.report.cases.iter().zip(1..).filter(|(case, _)| wanted(case)).collect();
        chapter.block(&self.part(intro, context! { count => cases.len() })?);
        for (case, number) in cases {
            let anchor = format!("case-{number}");
            let page = chapter.block(&self.part(
                "case",
                context! { anchor => &anchor, case => Serde(case), basis => words::basis(case) },
            )?);
            self.links.insert((Subject::Case, &case.id), format!("{page}#{anchor}"));
            for difference in &case.differences {
                chapter.block(
                    &self.part(
                        "difference",
                        context! { view => Serde(DiffView::new(difference, DIFF_ROWS)) },
                    )?,
                );
            }
            if let Some(recording) = &case.recording {
                chapter.block(&self.part("recording", context! { sentence => words::recording(recording) })?);
                for view in
                    recording.differences.iter().map(|difference| DiffView::new(difference, DIFF_ROWS))
                {
                    chapter.block(&self.part("difference", context! { view => Serde(view) })?);
                }
            }
            for observation in &case.observations {
                chapter.block(&self.part("observation", context! { observation => Serde(observation) })?);
            }
            let input = case.input.as_ref().and_then(|input| serde_yaml::to_string(input).ok());
            chapter.block(&self.part("case_end", context! { case => Serde(case), input })?);
        }
        Ok(chapter)
    }

    fn rules(&self) -> Result<Chapter, Error> {
        let mut chapter = Chapter::new("Rules", "rules");
        chapter.block(&self.part("rules_intro", context! {})?);
        chapter.table(&["Rule", "Effect", "Written at"]);
        for rule in &self.report.rules {
            chapter.row(&self.part("rule_row", context! { rule => Serde(rule) })?);
        }
        Ok(chapter)
    }

    fn cases(&mut self) -> Result<Chapter, Error> {
        let mut chapter = Chapter::new("All cases", "cases");
        let mut file = None;
        for (case, number) in self.report.cases.iter().zip(1..) {
            if file.replace(&case.source.file) != Some(&case.source.file) {
                if let Some(tier) = self.report.tiers.iter().find(|tier| tier.file == case.source.file) {
                    chapter.block(&self.part(
                        "tier",
                        context! { tier => Serde(tier), anchor => format!("tier-{number}") },
                    )?);
                }
                chapter.table(&["Case", "Status", "Time"]);
            }
            let anchor = format!("case-{number}");
            let row = context! {
                anchor => &anchor,
                link => self.link(Subject::Case, &case.id),
                name => &case.name,
                basis => words::basis(case),
                status => case.status.as_str(),
                reason => case.reason.clone().filter(|_| case.status == CaseStatus::Skipped),
                duration_ms => case.duration_ms,
            };
            let page = chapter.row(&self.part("case_row", row)?);
            self.links.entry((Subject::Case, &case.id)).or_insert(format!("{page}#{anchor}"));
        }
        Ok(chapter)
    }

    pub(super) fn link(&self, about: Subject, name: &'a str) -> Option<String> {
        self.links.get(&(about, name)).cloned()
    }

    pub(super) fn part(&self, name: &str, values: Value) -> Result<String, Error> {
        self.parts.render(context! { part => name, ..values })
    }
}
