//! The chapter of the layers, their steps, and the tests that did not simply pass.

use minijinja::value::{Serde, Value};
use minijinja::{Error, context};
use parity_report::{LayerReport, StepReport, Subject, TestCounts, TestResult};

use super::chapters::Book;
use super::pages::Chapter;
use crate::words;

impl Book<'_> {
    pub(super) fn layers(&mut self) -> Result<Option<Chapter>, Error> {
        let mut chapter = Chapter::new("Layers", "layers");
        for (layer, number) in self.report.layers.iter().zip(1..) {
            let anchor = format!("layer-{number}");
            let page = chapter
                .block(&self.part("layer", context! { anchor => &anchor, ..self.about_layer(layer) })?);
            let text = format!(
                "layer, {}. {}",
                layer.status.as_str(),
                layer.property.as_deref().unwrap_or_default()
            );
            self.place((Subject::Layer, &layer.name), format!("{page}#{anchor}"), &text);
            for step in &layer.steps {
                self.step(&mut chapter, step)?;
            }
        }
        Ok((!self.report.layers.is_empty()).then_some(chapter))
    }

    pub(super) fn about_layer(&self, layer: &LayerReport) -> Value {
        context! {
            name => &layer.name,
            link => self.link(Subject::Layer, &layer.name),
            status => layer.status.as_str(),
            property => layer.property.clone(),
            needs => layer.needs.join(", "),
            reason => layer.reason.clone(),
            contents => words::contents(layer),
            duration_ms => layer.duration_ms,
        }
    }

    fn step(&mut self, chapter: &mut Chapter, step: &StepReport) -> Result<(), Error> {
        let values = context! {
            step => Serde(StepReport { tests: Vec::new(), ..step.clone() }),
            figures => step.figures.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
            tests => (!step.tests.is_empty()).then(|| words::tests(&TestCounts::of(&step.tests))),
        };
        chapter.block(&self.part("step", values)?);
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
            let values =
                context! { id => test.id_and_place(), status => test.outcome(), message => &test.message };
            let page = chapter.row(&self.part("test_row", values)?);
            self.search.add(&test.id(), &page, &format!("test, {}. {}", test.outcome(), test.message));
        }
        Ok(())
    }
}
