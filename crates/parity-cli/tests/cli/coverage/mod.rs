//! `parity coverage`, and a layer's `coverage`.

mod layer;
mod measuring;
mod recipes;

use serde_json::Value;

use crate::project::{Project, Run};

/// Its commands are on lines 2, 5, 6, 7 and 9.
const LEGACY: &str = r#"greet() {
    echo hello
}
part() {
    echo good
    echo bye
    exit 0
}
"$@"
"#;
const GREETS: &str = "cases: [{ name: greets, argv: [greet] }]";
const BOTH: &str = "cases: [{ name: greets, argv: [greet] }, { name: parts, argv: [part] }]";

/// A bash script and its port. `more` goes at the config's end, where it may add layers.
fn project(recipe: &str, more: &str) -> Project {
    let config = format!(
        "legacy: {{ command: bash ./legacy/app.sh, coverage: {recipe} }}\ncandidate: {{ command: ./port }}\n\
         layers:\n  - {{ name: parity, scenarios: scenarios }}\n{more}\n"
    );
    let port = "if [ $1 = greet ]; then echo hello; else printf 'good\\nbye\\n'; fi";
    Project::empty()
        .file("parity.yaml", config)
        .file("legacy/app.sh", LEGACY)
        .script("port", port)
        .cases(GREETS)
}

impl Project {
    fn measure(&self, arguments: &[&str]) -> Run {
        let run = self.finish(self.command(&["coverage", "--no-book"]).args(arguments));
        if run.code == Some(2) { run } else { run.with_report(&self.path(".parity/coverage")) }
    }
}

impl Run {
    #[track_caller]
    fn coverage(&self) -> &Value {
        let steps =
            self.report["layers"].as_array().unwrap().iter().flat_map(|it| it["steps"].as_array().unwrap());
        steps.filter_map(|step| step.get("code_coverage")).next().unwrap_or_else(|| panic!("{}", self.stdout))
    }

    fn files(&self) -> &[Value] {
        self.coverage()["files"].as_array().unwrap()
    }

    /// Its reached lines, and its unreached ones.
    #[track_caller]
    fn lines(&self, name: &str) -> [Vec<u64>; 2] {
        let file = self
            .files()
            .iter()
            .find(|file| file["file"] == name)
            .unwrap_or_else(|| panic!("{}", self.stdout));
        ["reached", "unreached"].map(|key| serde_json::from_value(file[key].clone()).unwrap())
    }

    fn unreached_functions(&self) -> Vec<&str> {
        let all = self.files().iter().flat_map(|file| file["functions"].as_array().unwrap());
        all.filter(|it| it["reached"] == false).map(|it| it["name"].as_str().unwrap()).collect()
    }

    fn unknown(&self) -> Vec<&str> {
        self.coverage().get("unknown").map(|all| crate::project::column(all, "case")).unwrap_or_default()
    }
}
