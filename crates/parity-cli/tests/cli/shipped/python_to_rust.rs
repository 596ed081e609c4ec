//! The example of the common case, from `parity init` to the day after the Python is deleted.

use std::fs;

use crate::config::init::parity;
use crate::project::{Project, Run, column};
use crate::shipped::example::copy_of;

const WRITTEN_BY_INIT: [&str; 4] = [
    "parity.yaml",
    "scenarios/tier1.yaml",
    ".github/workflows/parity.yml",
    ".github/workflows/review-parity.yml",
];
const WAIVERS: &str = "parity-waivers.yaml";

#[test]
fn its_files_are_the_ones_that_init_writes() {
    let (shipped, project) = (copy_of("python-to-rust"), copy_of("python-to-rust"));
    for name in ["parity.yaml", "features.csv", WAIVERS] {
        fs::remove_file(project.path(name)).unwrap();
    }
    for name in ["scenarios", ".github"] {
        fs::remove_dir_all(project.path(name)).unwrap();
    }
    parity(&project, &["init"]).exits(0);
    // The example has no copy of the editors' schemas, and so no line that names them.
    let written = |name| {
        let text = project.read(name);
        text.split_inclusive('\n')
            .filter(|line| !line.starts_with("# yaml-language-server:"))
            .collect::<String>()
    };
    assert_eq!(WRITTEN_BY_INIT.map(written), WRITTEN_BY_INIT.map(|name| shipped.read(name)));
    assert!(shipped.read("features.csv").starts_with(&project.read("features.csv")));
    parity(&shipped, &["check"]).exits(0).says("13 cases");
}

fn run(project: &Project) -> Run {
    project.finish(project.command(&["run", "--no-book"]).env_remove("CARGO_TARGET_DIR"))
}

fn with_status<'a>(run: &'a Run, wanted: &str) -> Vec<&'a str> {
    let cases = column(&run.report["cases"], "name").into_iter().zip(column(&run.report["cases"], "status"));
    cases.filter(|(_, status)| *status == wanted).map(|(name, _)| name).collect()
}

fn delete_the_python(project: Project) -> Project {
    for name in ["legacy", ".parity/legacy-venv"] {
        fs::remove_dir_all(project.path(name)).unwrap();
    }
    let config = project.read("parity.yaml");
    let config = format!("version: 1\n{}", &config[config.find("\ncandidate:").unwrap()..])
        .replace("candidate:\n", "candidate:\n  hide: python*\n")
        .replacen("steps:\n", "steps:\n      - no_files: '*.py'\n", 1);
    let inventory = project.read("features.csv").replace("legacy/spend.py", "src/");
    project.file("parity.yaml", config).file("features.csv", inventory)
}

#[test]
#[ignore = "needs python3, PyPI, rustfmt and clippy"]
fn from_the_first_run_to_a_case_that_legacy_never_saw() {
    let project = copy_of("python-to-rust");
    let shipped_waivers = project.read(WAIVERS);
    fs::remove_file(project.path(WAIVERS)).unwrap();
    project.commit();
    let differing = ["sums-tenths", "refuses-a-command"];
    let first = project.run_readme("python-to-rust").exits(1).says("0.30000000000000004");
    assert_eq!(with_status(&first, "diverged"), differing);

    let readme = project.read("README.md");
    for line in readme.lines().filter(|line| line.trim_start().starts_with("parity accept")) {
        let words = shlex::split(line).unwrap();
        parity(&project, &words[1..].iter().map(String::as_str).collect::<Vec<_>>()).exits(0);
    }
    assert_eq!(project.read(WAIVERS), shipped_waivers);
    parity(&project, &["freeze"]).exits(0);

    let project = delete_the_python(project);
    run(&project).exits(1).says("legacy/spend.py").layers_are(&["failed", "skipped", "skipped", "skipped"]);
    project.commit();
    let passed = run(&project).exits(0);
    assert_eq!(with_status(&passed, "waived"), differing);
    assert_eq!(with_status(&passed, "matched").len(), 11);

    let new_case = "cases: [{ name: sums-nothing, files: { ledger.csv: '' }, argv: [total, --json] }]";
    let project = project.file("scenarios/tier4-new.yaml", new_case);
    run(&project).exits(3).says("parity freeze --from candidate");
    parity(&project, &["freeze", "--from", "candidate"]).exits(0);
    assert_eq!(with_status(&run(&project).exits(0), "matched").len(), 12);

    // Both kinds of baseline still catch a regression.
    let regressed = project.read("src/totals.rs").replace("{{{}}}", "[{{{}}}]");
    let failed = run(&project.file("src/totals.rs", regressed)).exits(1);
    assert_eq!(with_status(&failed, "diverged"), ["sums-as-json", "sums-tenths", "sums-nothing"]);
}
