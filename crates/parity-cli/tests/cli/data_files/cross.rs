//! `cross`: each program on what the other's first run left.

use crate::project::{Project, column};

const CASE: &str = "cross: true\ncompare: [exit_code, stdout]\nruns: [{ argv: [save] }, { argv: [load] }]";

/// It saves its state as `written`, and loads any that `accepted` matches.
fn program(written: &str, accepted: &str) -> String {
    format!(
        "if [ $1 = save ]; then echo {written} >state; else grep -qE '{accepted}' state && echo loaded; fi"
    )
}

#[test]
fn the_upgrade_and_the_rollback_are_cases_of_their_own() {
    for (written, accepted, statuses) in [
        ("v1", "v1|v2", ["matched", "matched", "matched"]),
        ("v2", "v1|v2", ["matched", "matched", "diverged"]),
        ("v2", "v2", ["matched", "diverged", "diverged"]),
    ] {
        let run = Project::pair(&program("v1", "v1"), &program(written, accepted))
            .case(CASE)
            .run()
            .cases_are(&statuses);
        assert_eq!(column(&run.report["cases"], "id"), ["t/only", "t/only[upgrade]", "t/only[rollback]"]);
    }
}

#[test]
fn each_program_keeps_its_own_arguments_and_legacy_runs_beside_frozen_results() {
    let case = "cross: true\ncompare: [exit_code, stdout]\n\
        runs: [{ legacy: { argv: [save] }, candidate: { argv: [store] } }, { argv: [load] }]";
    let project =
        Project::pair(&program("v1", "v1"), &program("v2", "v1|v2").replace("save", "store")).case(case);
    project.finish(&mut project.command(&["freeze"])).exits(0);
    project.run().cases_are(&["matched", "matched", "diverged"]).differs_in("stdout#2");
}

#[test]
fn it_needs_several_runs() {
    Project::twins("true").case("cross: true").run().exits(2).has_error("a first run and a later one");
}
