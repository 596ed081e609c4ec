//! One case as the loader reads it, and two captures for it.

use parity_config::project::{self, Request};
use parity_config::scenario::{Case, Ending, Source};
use parity_diff::Replacements;
use parity_evaluate::capture::{Capture, Origin, RunResult};
use parity_evaluate::{CaseContext, Outcome, SideContext, evaluate};
use parity_gate::toolchain::Place;
use parity_report::{WaiverReport, Which};

pub(crate) struct Sample {
    case: Case,
    pub(crate) captures: [Capture; 2],
    pub(crate) waivers: Vec<WaiverReport>,
}

pub(crate) fn prints(run: &mut RunResult, text: &str) {
    *run.artifacts.entry(&Source::STDOUT) = text.to_owned().into();
}

impl Sample {
    /// Both sides print `a` and exit 0.
    pub(crate) fn of(fields: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (config, scenarios) = (folder.path().join("parity.yaml"), folder.path().join("t.yaml"));
        let sides = "legacy: { command: old }\ncandidate: { command: new }\n";
        std::fs::write(&config, format!("{sides}layers: [{{ name: parity, scenarios: t.yaml }}]")).unwrap();
        std::fs::write(scenarios, format!("cases: [{{ name: only, {fields} }}]")).unwrap();
        let project = project::load(&Request { config: Some(config), ..Request::default() }).unwrap();
        let captures = Which::BOTH.map(|which| {
            let mut run =
                RunResult { refused_writes: Some(Vec::new()), ..RunResult::ended(Ending::Exited(0)) };
            prints(&mut run, "a\n");
            Capture::new(which, Origin::Live, vec![run], Default::default(), Default::default())
        });
        Self { case: project.cases().next().unwrap().clone(), captures, waivers: Vec::new() }
    }

    pub(crate) fn candidate(&mut self) -> &mut RunResult {
        &mut self.captures[Which::Candidate].runs[0]
    }

    pub(crate) fn both(&mut self, change: impl Fn(&mut RunResult)) {
        self.captures.iter_mut().for_each(|capture| change(&mut capture.runs[0]));
    }

    pub(crate) fn evaluate(&mut self) -> Outcome {
        let none = &Replacements::default();
        self.captures.iter_mut().for_each(|capture| capture.collect(none).unwrap());
        let context = CaseContext {
            case: &self.case,
            sides: &Which::BOTH
                .map(|_| SideContext { confinement: Default::default(), place: Place::Machine }),
            secrets: none,
            replacements: none,
            holdback: 0,
            program_names: &[],
            converter: None,
            waivers: &self.waivers,
            today: "2026-01-01",
            explains: true,
            is_settled: &|_| false,
        };
        evaluate(&context, Which::BOTH.map(|which| self.case.runs_on(which).then_some(&self.captures[which])))
    }
}
