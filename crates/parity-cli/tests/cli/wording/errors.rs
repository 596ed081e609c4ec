//! The commonest errors, whole: the cause, the place, the quoted line and the fix.

use crate::inventory::HEADER;
use crate::project::Project;

fn project() -> Project {
    Project::twins("echo done")
}

#[test]
fn no_config() {
    Project::empty().prints(&["run"], "error-no-config");
}

#[test]
fn a_mistyped_key() {
    project().config("inventroy: features.csv").prints(&["run"], "error-unknown-key");
}

#[test]
fn broken_yaml() {
    project().case("argv: [a, b").prints(&["run"], "error-broken-yaml");
}

#[test]
fn several_wrong_cases_and_rows() {
    project()
        .config("inventory: features.csv")
        .cases("cases:\n  - { name: a, timeout: soon }\n  - { name: b, rules: [ignore: $.trace-id] }\n")
        .file("features.csv", format!("{HEADER}\nF-1,,,,a,,,done\n"))
        .prints(&["check"], "error-several");
}

#[test]
fn a_filter_that_selects_nothing() {
    project().prints(&["run", "--case", "olny"], "error-empty-filter");
}

#[test]
fn accepting_before_any_run() {
    project().prints(&["accept", "--reason", "Later"], "error-no-run");
}
