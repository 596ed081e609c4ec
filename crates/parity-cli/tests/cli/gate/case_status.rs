//! When a case matches, diverges, is waived, or proves nothing.

use crate::project::Project;

#[test]
fn absent_programs_are_an_error_directly_or_through_a_shell() {
    let project = Project::twins("");
    project.run_with(&["--legacy", "./absent", "--candidate", "./absent"]).errs("`./absent` could not start");
    project.run_with(&["--legacy", "sh -c ./absent", "--candidate", "sh -c ./absent"]).errs("exited 127");
    project.run_with(&["--candidate", "no-such-program"]).errs("it is not on PATH");
    project.run_with(&["--candidate", "candidate"]).errs("write `./candidate`");
}

#[test]
fn a_program_without_its_executable_bit_is_an_error() {
    let project = Project::twins("").file("plain", "#!/bin/sh\n");
    project.run_with(&["--candidate", "./plain"]).errs("executable bit");
    project.run_with(&["--legacy", "sh -c ${PROJECT_ROOT}/plain"]).errs("exited 126");
}

#[test]
fn both_sides_timing_out_is_an_error() {
    Project::twins("sleep 300").case("timeout: 200ms").run().errs("legacy ran past the timeout of 200ms");
}

#[test]
fn both_sides_crashing_is_an_error_even_behind_a_wrapper() {
    for signal in ["SEGV", "ABRT", "BUS", "ILL", "KILL", "FPE", "TRAP"] {
        Project::twins(&format!("kill -{signal} $$")).run().errs(&format!("legacy died of {signal}"));
    }
    Project::twins("sh -c 'kill -SEGV $$' 2>/dev/null; exit $?")
        .case("compare: [exit_code]")
        .run()
        .errs("exited 139");
}

#[test]
fn an_expected_crash_or_127_is_compared() {
    Project::twins("kill -SEGV $$").case("expect: { exit_code: SEGV }").run().matches();
    Project::twins("exit 127").case("expect: { exit_code: 127 }").run().matches();
}

#[test]
fn an_unmet_expectation_never_matches() {
    Project::twins("exit 1").case("expect: { exit_code: 2 }").run().differs(&["exit_code $ changed: 1 | 1"]);
    Project::twins("")
        .case("expect: { legacy: { exit_code: 2 } }")
        .run()
        .exits(1)
        .notes("exit_code", "`expect` says 2");
}

#[test]
fn a_code_is_told_from_a_signal() {
    Project::pair("exit 143", "kill -TERM $$").run().differs(&["exit_code $ changed: 143 | signal TERM"]);
}

#[test]
fn the_candidates_crash_or_timeout_diverges_whatever_is_compared_or_excused() {
    for fields in ["compare: [stdout]", "known_gap: it differs", "compare: [\"fs:absent\"]"] {
        Project::pair("", "kill -SEGV $$")
            .case(fields)
            .run()
            .differs(&["exit_code $ changed: 0 | signal SEGV"]);
        Project::pair("", "sleep 300")
            .case(&format!("timeout: 1\n{fields}"))
            .run()
            .differs(&["exit_code $ changed: 0 | timeout"]);
    }
}

#[test]
fn a_failed_setup_is_an_error_that_no_known_gap_excuses() {
    let fields = "setup: echo no fixture >&2; exit 7\nknown_gap: it differs";
    Project::pair("echo a", "echo b")
        .case(fields)
        .run()
        .errs("`setup` for legacy ended with 7")
        .has_reason("no fixture");
}

#[test]
fn comparing_nothing_is_an_error() {
    Project::twins("").case("compare: []").run().errs("`compare` is empty");
    Project::twins("")
        .case("compare: [\"fs:none\"]\noptional: true")
        .run()
        .errs("nothing was left to compare");
    let erase = "compare: [stdout]\nstdout_normalize_patterns: [{ match: '.+', replace: '' }]";
    Project::pair("echo a", "echo b").case(erase).run().errs("nothing was left to compare");
    let beside_silence = erase.replace("[stdout]", "[stdout, stderr]");
    Project::pair("echo a", "echo b").case(&beside_silence).run().errs("nothing was left to compare");
    Project::twins("").case("compare: [stdout]").run().cases_are(&["matched"]);
}

#[test]
fn the_stderr_of_the_side_that_failed_is_shown_even_when_it_is_not_compared() {
    let project = Project::pair("", "echo no such table >&2; exit 1").case("compare: [exit_code]");
    project.run().exits(1).says("| no such table");
    assert!(project.read(".parity/summary.md").contains("no such table"));
}

#[test]
fn a_project_file_named_without_its_dot_gets_a_warning() {
    Project::twins("").file("app.sh", "").run_with(&["--legacy", "sh app.sh"]).warns("`./app.sh`");
}

#[test]
fn a_known_gap_waives_a_difference_and_still_reports_it() {
    let cases = "cases:\n  - { name: gap, argv: [x], known_gap: not ported }\n  - name: same\n";
    let run = Project::pair("echo $1", "echo").cases(cases).run().exits(0).cases_are(&["waived", "matched"]);
    assert_eq!(run.case()["differences"][0]["legacy"], "x\n");
    assert_eq!(run.report["parity_rate"], 0.5);
}

#[test]
fn a_known_gap_that_matches_fails_and_says_to_remove_the_mark() {
    let project = Project::twins("echo a").case("known_gap: not ported");
    project.run().exits(1).layers_are(&["failed"]).has_problem("case t/only", "remove its `known_gap`");
    assert!(
        project
            .read(".parity/junit.xml")
            .contains("<failure type=\"fail\" message=\"the two sides now match")
    );
}

#[test]
fn a_case_can_lift_the_known_gap_of_its_defaults() {
    let cases = "defaults: { known_gap: later }\ncases:\n  - { name: gap, argv: [x] }\n  - { name: done, known_gap: null }\n";
    Project::pair("echo $1", "echo").cases(cases).run().exits(0).cases_are(&["waived", "matched"]);
}

#[test]
fn a_run_in_which_no_case_matches_is_unproven() {
    Project::pair("echo a", "echo b")
        .case("known_gap: all of it")
        .run()
        .exits(3)
        .has_problem("run", "no case matched");
}

#[test]
fn a_legacy_that_never_succeeds_is_unproven_unless_that_is_expected() {
    let project = Project::twins("echo 'No module named app' >&2; exit 1");
    project.run().exits(3).cases_are(&["matched"]).has_problem("run", "legacy never exited 0");
    project.case("expect: { exit_code: 1 }").run().matches();
}

#[test]
fn one_broken_case_never_stops_the_others_and_failing_wins_over_unproven() {
    let cases = "cases:
  - { name: crashes, argv: ['kill -SEGV $$'] }
  - { name: hangs, argv: [sleep 300], timeout: 200ms }
  - { name: unprepared, setup: 'false' }
  - { name: differs, argv: ['echo $0'] }
  - { name: fine, argv: [echo ok] }
";
    let run = Project::twins("eval \"$1\"").cases(cases).run_with(&["--jobs", "1"]);
    assert_eq!(
        run.exits(1).cases_are(&["error", "error", "error", "diverged", "matched"]).report["parity_rate"],
        0.2
    );
}
