//! Calls that end or hang a side, and drivers that do not keep to one line for each call.

use super::{DOUBLE, calls, driver, library, on_the_second};

#[test]
fn a_call_that_ends_or_hangs_the_candidate_is_blamed_alone() {
    for (deed, ended) in [
        ("kill -SEGV $$", "signal SEGV"),
        ("echo panicked >&2; exit 101", "101"),
        ("exit 0", "0"),
        ("printf '{\"twi'; exit 1", "1"),
        ("echo '{\"twice\": 4}'; kill -ABRT $$", "signal ABRT"),
        ("printf 'fatal\\nerror\\n'; kill -ABRT $$", "signal ABRT"),
        ("sleep 100", "timeout"),
        ("continue", "timeout"),
        ("yes | tr -d '\\n'", "signal KILL"),
    ] {
        let timeout = if ended == "timeout" { "timeout: 2" } else { "" };
        let run = library(&driver(DOUBLE), &on_the_second(deed)).with_calls(timeout).run();
        run.exits(1).blames_the_second("diverged").reports("/cases/1/candidate/ended", ended);
    }
}

#[test]
fn a_call_that_neither_side_answers_is_no_match() {
    for (deed, reason) in
        [("exit 1", "gave no reply"), ("exit 0", "gave no reply"), ("kill -SEGV $$", "SEGV")]
    {
        let both = on_the_second(deed);
        library(&both, &both).run().exits(3).blames_the_second("error").has_reason(reason);
    }
}

#[test]
fn a_stray_line_leaves_no_call_proven_even_if_both_sides_print_it() {
    let sound = driver(DOUBLE);
    for stray in [
        format!("echo Hello\n{sound}"),
        on_the_second("echo Hello; sleep 0.1"),
        format!("{sound}\necho Hello"),
    ] {
        for legacy in [&sound, &stray] {
            let run = library(legacy, &stray).run().exits(3).cases_are(&["error"; 4]);
            let run = run.has_reason("more lines than it was given calls, such as `Hello`");
            run.reports("/cases/0/reproduce", "parity run --case t/only");
        }
    }
}

#[test]
fn a_driver_that_does_not_flush_costs_one_timeout_and_is_told_so() {
    let project = library("cat", "exec perl -pe 1").file("calls.jsonl", calls(100)).with_calls("timeout: 1");
    project.run().exits(3).cases_are(&["error"; 100]).has_reason("a line break and a flush");
}

#[test]
fn a_driver_that_never_answers_is_given_up() {
    let project = library("sleep 100", "cat").file("calls.jsonl", calls(12)).with_calls("timeout: 50ms");
    let run = project.run().exits(3).cases_are(&["error"; 12]).mentions("/cases/9/reason", "raise `timeout`");
    run.mentions("/cases/10/reason", "10 calls in a row");
}

#[test]
fn a_driver_that_cannot_start_is_tried_once() {
    let broken = "echo started >>\"$PROJECT_ROOT/starts\"; echo 'No module named x' >&2; exit 1";
    let project = library("cat", broken).open_to_sides();
    project.run().exits(3).cases_are(&["error"; 4]).has_reason("before it read a call\nNo module named x");
    assert_eq!(project.read("starts"), "started\n");
}

#[test]
fn drivers_that_give_every_call_the_same_error_prove_nothing() {
    let failing = driver(r#"echo "{\"error\": \"cannot import it for call $n\"}""#);
    let project = library(&failing, &failing);
    project.run().exits(3).cases_are(&["error"; 4]).has_reason("every call the same reply");
    project.finish(&mut project.command(&["freeze"])).exits(3);
    project.with_calls("expect: { stdout: { contains: error } }").run().exits(0);
}

#[test]
fn a_candidate_that_uses_legacy_for_one_call_proves_none() {
    let project = library(&driver(DOUBLE), &on_the_second("cat \"$PROJECT_ROOT/legacy\" >/dev/null 2>&1"));
    project.run().exits(3).cases_are(&["error"; 4]).has_reason("legacy's file");
}
