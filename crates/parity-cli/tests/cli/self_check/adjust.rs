//! `adjust` changes the targets that it names, and no others.

use crate::project::Project;

#[test]
fn it_reaches_only_its_target_and_its_cases() {
    let adjust = "adjust: [{ target: stdout, cases: ['a*'], rules: [{ match: '[0-9]', replace: N }] }]\n";
    let cases = "cases: [{ name: a1, argv: [1] }, { name: a2, argv: [2] }, { name: b, argv: [1] }]";
    let project = Project::pair("echo 1 >&$1", "echo 2 >&$1").cases(cases).config(adjust);
    project.run().cases_are(&["matched", "diverged", "diverged"]);
    project
        .config("")
        .cases(&format!("{adjust}{cases}"))
        .run()
        .cases_are(&["matched", "diverged", "diverged"]);
}

#[test]
fn a_path_that_files_covers_becomes_a_target_which_one_side_may_not_lack() {
    let project = Project::pair("echo '[1, 2]' >a.json; echo 1 >b", "echo '[1,2]' >a.json; echo 1 >b")
        .config("adjust: [{ target: 'fs:a.json', as: json }]");
    project.run().matches();
    project.script("candidate", "echo 1 >b").run().differs(&["fs:a.json $ missing: [1, 2]\n | -"]);
}

#[test]
fn an_entry_that_reaches_nothing_is_a_warning_and_a_wrong_one_an_error() {
    let project = Project::twins("echo").config("adjust: [{ target: stdout, cases: gone, as: lines }]");
    project.run().matches().warns("parity.yaml:7: this entry of `adjust`");
    let project = project.config("adjust: [{ target: exit_code }]");
    project.run().exits(2).has_error_at("parity.yaml:7", "compared exactly");
    project
        .config("adjust: [{ target: stdout, rule: [] }]")
        .run()
        .exits(2)
        .has_error_at("parity.yaml:7", "did you mean `rules`");
}
