//! Real programs and their rewrites, each with a divergence that is known to be there in Debian 12.

use crate::project::{Project, Run, describe};

const UUTILS: &str = "coreutils";

fn compare(legacy: &str, candidate: &str, fields: &str) -> Run {
    Project::empty().case(fields).run_with(&["--legacy", legacy, "--candidate", candidate]).exits(1)
}

fn differences(legacy: &str, candidate: &str, fields: &str) -> Vec<String> {
    describe(&compare(legacy, candidate, fields).case()["differences"])
}

#[test]
#[ignore = "needs Debian 12's rust-coreutils"]
fn uutils_loses_bytes_pads_wrongly_and_leaves_a_child() {
    assert_eq!(
        differences("env", UUTILS, "argv: [tr, -d, x]\nstdin: { hex: 61 FF 62 }"),
        ["stdout $ missing: 61ff62 | -"]
    );
    assert_eq!(
        differences("env", UUTILS, "argv: [printf, '%05d\\n', -42]"),
        ["stdout $ changed: -0042\n | 00-42\n"]
    );
    let terminated = "argv: [timeout, 9, sleep, 8]\nduring: { after: 1, signal: TERM }\ncompare: [leftovers]";
    assert_eq!(differences("env", UUTILS, terminated), ["leftovers $ extra: - | sleep 8\n"]);
}

#[test]
#[ignore = "needs Debian 12's busybox"]
fn busybox_dies_of_its_own_timeout_and_has_no_nanoseconds() {
    assert_eq!(
        differences("env", "busybox", "argv: [timeout, 1, sleep, 2]"),
        ["exit_code $ changed: 124 | signal TERM"]
    );
    let clock = "argv: [date, +%s%N]\nrules: [{ match: '\\d+', replace: DIGITS }]";
    assert_eq!(differences("env", "busybox", clock), ["stdout $ changed: DIGITS\n | DIGITS%N\n"]);
}

#[test]
#[ignore = "needs Debian 12's jq and gojq"]
fn gojq_sorts_keys_and_agrees_on_a_pipe_but_not_on_a_terminal() {
    assert_eq!(
        differences("jq", "gojq", "argv: [-nr, '{b:1,a:2}|[.[]]|@csv']"),
        ["stdout $ changed: 1,2\n | 2,1\n"]
    );
    let project = Project::empty().cases(
        "defaults: { argv: [-n, '{a:1}'] }\ncases: [{ name: pipe }, { name: terminal, terminal: true }]",
    );
    project.run_with(&["--legacy", "jq", "--candidate", "gojq"]).cases_are(&["matched", "diverged"]);
}

#[test]
#[ignore = "needs Debian 12's gawk and mawk"]
fn mawk_caps_its_integers() {
    let fields = "argv: ['BEGIN{printf \"%d\\n\",3000000000}']";
    assert_eq!(differences("gawk", "mawk", fields), ["stdout $ changed: 3000000000\n | 2147483647\n"]);
}

#[test]
#[ignore = "needs black and ruff"]
fn ruff_formats_a_folder_that_black_leaves_alone() {
    let fields =
        "argv: [.]\nfiles: { build/a.py: \"x=1\\n\", b.py: \"y=2\\n\" }\ncompare: [exit_code, 'fs:**/*.py']";
    assert_eq!(differences("black", "ruff format", fields), ["fs:build/a.py $ changed: x=1\n | x = 1\n"]);
}

#[test]
#[ignore = "needs Debian 12's busybox"]
fn the_coreutils_example_passes_by_its_waivers_and_can_be_accepted_anew() {
    let project = crate::shipped::example::copy_of("coreutils");
    let tally = project.run_readme("coreutils").exits(0).report["layers"][0]["cases"].take();
    assert!(tally["matched"].as_u64().unwrap() >= 100 && tally["waived"].as_u64().unwrap() >= 20, "{tally}");
    std::fs::remove_file(project.path("parity-waivers.yaml")).unwrap();
    let run = project.run().exits(1).appears_in("book/src/command-line.md", "parity run");
    assert_eq!(run.report["layers"][0]["cases"]["diverged"], tally["waived"]);
    project.finish(&mut project.command(&["accept", "--reason", "Again"])).exits(0);
    project.run().exits(0);
}
