//! `parity explore`, and a layer with `explore`.

mod calls;
mod finds;
mod layer;
mod real;
mod safety;
mod servers;
mod variations;
mod writing;

use serde_json::Value;

use crate::project::{PARITY_LAYER, Project, Run, SIDES};

const FOUND: &str = ".parity/found.yaml";

impl Project {
    /// The usual config with a second layer that explores, and more top-level keys.
    fn exploring(self, tries: usize, more: &str) -> Self {
        let layer = format!("  - {{ name: explore, explore: {{ tries: {tries}, seed: 1 }} }}");
        self.file("parity.yaml", format!("{SIDES}layers:\n{PARITY_LAYER}{layer}\n{more}\n"))
    }

    fn explore(&self, arguments: &[&str]) -> Run {
        self.finish(self.command(&["explore", "--seed", "1"]).args(arguments))
    }

    /// Asserts that the search finds something, and that a run of what it wrote diverges for the same causes.
    #[track_caller]
    fn finds(&self) -> Run {
        let search = self.run().exits(1).layers_are(&["passed", "failed"]);
        let again = self.run_with(&[FOUND]).exits(1);
        for find in search.finds() {
            let cases = again.report["cases"].as_array().unwrap();
            let case = cases.iter().find(|case| case["id"] == find["case"]["id"]).unwrap();
            let mut differences = case["differences"].as_array().unwrap().iter();
            assert!(
                differences.any(|it| it["group"] == find["cause"]),
                "{}\n{}",
                self.read(FOUND),
                again.stdout
            );
        }
        search
    }

    #[track_caller]
    fn finds_nothing(&self) -> Run {
        self.run().exits(0).layers_are(&["passed", "passed"])
    }
}

impl Run {
    fn search(&self) -> &Value {
        let mut steps =
            self.report["layers"].as_array().unwrap().iter().flat_map(|it| it["steps"].as_array().unwrap());
        steps.find_map(|step| step.get("exploration")).expect(&self.stdout)
    }

    fn finds(&self) -> &[Value] {
        self.search()["finds"].as_array().unwrap()
    }

    fn names(&self) -> Vec<&str> {
        self.finds().iter().map(|find| find["case"]["name"].as_str().unwrap()).collect()
    }

    /// Of the gravest find.
    fn found_input(&self) -> &Value {
        &self.finds()[0]["case"]["input"]
    }
}
