//! `parity show` reads the last report, and runs nothing.

use super::show;
use crate::project::Project;

#[test]
fn it_needs_only_the_report() {
    let project = Project::pair("echo old $1", "echo new $1").case("each: { argv: [first, second] }");
    let run = project.run_with(&["--out", "saved"]).exits(1).says("parity show --out saved ");
    let report = run.with_report(&project.path("saved")).report;
    let elsewhere = Project::empty().file(".parity/report.json", project.read("saved/report.json"));
    show(&elsewhere, &[report["groups"][0]["id"].as_str().unwrap()])
        .exits(0)
        .says("+ new first")
        .says("+ new second");
    for name in ["id", "name"] {
        show(&elsewhere, &[report["cases"][1][name].as_str().unwrap()]).exits(0).says("| old second");
    }
}

#[test]
fn a_name_must_mean_one_thing() {
    let project = Project::twins("echo a").file("scenarios/u.yaml", "cases: [name: only]");
    show(&project, &[]).exits(2).has_error("run `parity run` first");
    project.run().exits(0);
    show(&project, &["only"]).exits(2).has_error("2 cases");
    show(&project, &["t/onyl"]).exits(2).has_error("did you mean `t/only`?");
    show(&project, &["u/only"]).exits(0).says("matched");
}

#[test]
fn users_text_stays_inert() {
    let project = Project::pair("cat", "printf '\\033[2J\\r'").case(
        "argv: [\"\\e[31m\\u202e\"]\nstdin: \"\\a\\n\"\nfiles: { \"a\\eb\": \"\\e\" }\nenv: { A: \"\\e\" }",
    );
    let run = project.run().exits(1);
    let cause = run.report["groups"][0]["id"].as_str().unwrap();
    for text in [&run.stdout, &show(&project, &[cause]).stdout, &show(&project, &["only"]).exits(0).stdout] {
        assert!(!text.contains(['\x1b', '\x07', '\r', '\u{202e}']), "{text}");
    }
}
