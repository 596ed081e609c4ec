//! Finds the tests and cases that an inventory row's `test_id` names. A name never matches by substring.

use std::collections::HashMap;

use parity_model::report::{CaseReport, CaseStatus, Evidence, LayerReport, Proof, TestResult, TestStatus};
use parity_model::{Which, nearest};

/// Comparing every unknown name with every known one would be quadratic.
const MAX_SUGGESTIONS: usize = 20;

#[derive(Default)]
pub(crate) struct Index {
    /// Each test and case, and what it proves of a row that names it alone.
    results: Vec<(Evidence, Proof)>,
    by_name: HashMap<String, Vec<usize>>,
    suggestions: usize,
}

impl Index {
    /// `unselected` has the names of each case that this run left out, beginning with its id.
    pub(crate) fn new<'a>(
        layers: &[LayerReport],
        cases: &[CaseReport],
        unselected: impl Iterator<Item = &'a Vec<String>>,
    ) -> Self {
        let mut index = Self::default();
        for layer in layers {
            for test in layer.steps.iter().flat_map(|step| &step.tests) {
                let proof = match test.status {
                    TestStatus::Passed => Proof::Verified,
                    TestStatus::Failed => Proof::Failed,
                    TestStatus::Skipped => Proof::NotRun,
                };
                index.add(spellings(test), &layer.name, test.id(), test.status.as_str(), proof);
            }
        }
        for case in cases {
            let proof = match case.status {
                // What legacy does alone says nothing of the rewrite.
                CaseStatus::Covered if case.only == Some(Which::Legacy) => Proof::NotRun,
                CaseStatus::Matched | CaseStatus::Covered => Proof::Verified,
                CaseStatus::Waived => Proof::Waived,
                CaseStatus::Diverged => Proof::Failed,
                CaseStatus::Skipped | CaseStatus::Error | CaseStatus::Flaky | CaseStatus::Unsupported => {
                    Proof::NotRun
                }
            };
            let basis = if case.frozen_from == Some(Which::Candidate) {
                ", against the candidate's own frozen result"
            } else {
                ""
            };
            index.add(
                case.names(),
                &case.layer,
                case.id.clone(),
                &format!("{}{basis}", case.status.as_str()),
                proof,
            );
        }
        for names in unselected {
            let status = CaseStatus::Skipped.as_str();
            index.add(names.clone(), "", names.first().cloned().unwrap_or_default(), status, Proof::NotRun);
        }
        index
    }

    fn add(&mut self, names: Vec<String>, layer: &str, id: String, status: &str, proof: Proof) {
        let position = self.results.len();
        for name in names {
            let positions = self.by_name.entry(name).or_default();
            if positions.last() != Some(&position) {
                positions.push(position);
            }
        }
        self.results.push((Evidence { layer: layer.to_owned(), id, status: status.to_owned() }, proof));
    }

    /// Everything that the name fits.
    pub(crate) fn find(&self, name: &str) -> Vec<&(Evidence, Proof)> {
        let positions = self.by_name.get(name).or_else(|| self.by_name.get(&from_pytest_node(name)?));
        positions.into_iter().flatten().map(|position| &self.results[*position]).collect()
    }

    pub(crate) fn suggest(&mut self, name: &str) -> Option<&str> {
        self.suggestions += 1;
        nearest(
            name,
            self.by_name.keys().map(String::as_str).take_while(|_| self.suggestions <= MAX_SUGGESTIONS),
        )
    }
}

/// The ways in which people type a test. Its name without parameters stands for all its variants.
fn spellings(test: &TestResult) -> Vec<String> {
    let plain = test.name.split_once('[').filter(|_| test.name.ends_with(']')).map(|(plain, _)| plain);
    let short_class = test.classname.rsplit_once('.').map(|(_, class)| class);
    let mut spellings = Vec::new();
    for name in [Some(test.name.as_str()), plain].into_iter().flatten() {
        spellings.push(name.to_owned());
        for class in [Some(test.classname.as_str()), short_class]
            .into_iter()
            .flatten()
            .filter(|class| !class.is_empty())
        {
            spellings.extend([".", "::", "#"].map(|separator| format!("{class}{separator}{name}")));
        }
    }
    spellings
}

/// pytest reports `tests/test_cart.py::TestCart::test_adds` in the class `tests.test_cart.TestCart`.
fn from_pytest_node(name: &str) -> Option<String> {
    let (file, rest) = name.split_once(".py::")?;
    let (path, parameters) = rest.split_at(rest.find('[').unwrap_or(rest.len()));
    Some(format!("{}.{}{parameters}", file.replace('/', "."), path.replace("::", ".")))
}
