//! The other commands, on cases that are calls.

use std::fs;

use super::{COUNT, DOUBLE, calls, driver, library, on_the_second};
use crate::config::init::parity;
use crate::inventory::HEADER;
use crate::project::column;

#[test]
fn a_failure_that_earlier_calls_led_to_comes_again_with_the_printed_command() {
    let stale = driver("echo \"{\\\"twice\\\": $((${kept:-$n} * 2))}\"; kept=; [ $n != 2 ] || kept=$n");
    let project = library(&driver(DOUBLE), &stale);
    let run = project.run().exits(1).cases_are(&["matched", "matched", "diverged", "matched"]);
    parity(&project, &["show", "t/only[3]"]).says("the calls above it");
    let words = shlex::split(run.report["cases"][2]["reproduce"].as_str().unwrap()).unwrap();
    let again = parity(&project, &words[1..].iter().map(String::as_str).collect::<Vec<_>>());
    again.differs(&["stdout $.twice changed: 6 | 4"]);
    project.run_with(&["--failed"]).differs(&["stdout $.twice changed: 6 | 4"]);
}

#[test]
fn a_call_has_the_same_result_alone_as_among_the_others() {
    let ends_badly = library(&driver(DOUBLE), &format!("{}\nexit 3", driver(DOUBLE)));
    ends_badly.run_with(&["--case", "t/only[2]"]).matches();
    let dies_after = library(&driver(DOUBLE), &on_the_second("echo '{\"twice\": 4}'; exit 1"));
    dies_after.run_with(&["--case", "t/only[2]"]).differs(&["exit_code $ changed: 0 | 1"]);
}

#[test]
fn a_waiver_covers_one_call_wherever_it_moves_in_the_file() {
    let project = library(&driver(DOUBLE), &on_the_second("n=7"));
    project.run().exits(1);
    parity(&project, &["accept", "--reason", "Meant"]).exits(0);
    project.run().exits(0).blames_the_second("waived");
    let project = project.file("calls.jsonl", "{\"n\": 9}\n{\"n\": 1}\n{\"n\": 2}\n");
    project.run().exits(0).cases_are(&["matched", "matched", "waived"]);
    project.script("candidate", &on_the_second("n=8")).run().exits(1);
}

#[test]
fn frozen_replies_and_files_stand_in_for_legacy() {
    let writer = |text| format!("{}\necho {text} >out", driver(COUNT));
    let project = library(&writer("a"), &writer("a")).with_calls("files: { laid: x }");
    parity(&project, &["freeze"]).exits(0);
    fs::remove_file(project.path("legacy")).unwrap();
    project.run().exits(0).cases_are(&["matched"; 4]).reports("/cases/1/frozen_from", "legacy");
    let project = project.script("candidate", &writer("b").replace("$n,", "$((n == 2 ? 0 : n)),"));
    project.run().exits(1).cases_are(&["matched", "diverged", "matched", "diverged"]).differs_in("fs:out");

    let project = project.script("candidate", &writer("a")).file("calls.jsonl", calls(5));
    project.run().exits(3).mentions("/cases/4/reason", "--from candidate");
    parity(&project, &["freeze", "--from", "candidate"]).exits(0);
    project.run().exits(0).cases_are(&["matched"; 5]);
}

#[test]
fn a_reply_that_varies_is_flaky_and_noise_proposes_its_rule() {
    let varying = driver(r#"echo "{\"n\": $n, \"pid\": $((n == 2 ? $$ : 0))}""#);
    let project = library(&varying, &varying);
    project.run().exits(3).blames_the_second("flaky");
    parity(&project, &["noise"]).exits(0).says("$.pid");
}

#[test]
fn the_audit_finds_what_a_rule_hides_in_replies() {
    let project = library(&driver(COUNT), &driver(COUNT)).with_calls("rules: [ignore: $.count]");
    parity(&project, &["audit"]).mentions("/cases/1/audit/survivors/*/mutation", "$.count");
}

#[test]
fn shards_together_give_what_one_run_does() {
    let project = library(&driver(COUNT), &driver(&COUNT.replace("$n,", "$((n == 2 ? 0 : n)),")));
    project.commit();
    for (shard, out) in [("1/2", ".parity/one"), ("2/2", ".parity/two")] {
        project.run_with(&["--shard", shard, "--out", out]);
    }
    let merged = parity(&project, &["merge", ".parity/one/report.json", ".parity/two/report.json"]);
    merged.exits(1).blames_the_second("diverged");
}

#[test]
fn a_row_of_the_inventory_names_one_call_or_all() {
    let rows = format!("{HEADER}\nA,,,,only[1],,1,parity-verified\nB,,,,only,,1,parity-verified\n");
    let project =
        library(&driver(DOUBLE), &on_the_second("n=7")).config("inventory: f.csv").file("f.csv", rows);
    let run = project.run().exits(1);
    let named = column(&run.report["problems"], "name");
    assert!(named.contains(&"B") && !named.contains(&"A"), "{named:?}");
}

#[test]
fn removing_or_changing_a_call_weakens_the_gate_and_adding_one_does_not() {
    let mut project = library("cat", "cat");
    project.commit();
    for (calls, expected) in [
        (calls(5), vec![]),
        (calls(3), vec!["a case of `scenarios/t.yaml` was removed"]),
        (calls(4).replacen('}', ", \"easy\": true}", 1), vec!["what a case is given or allowed changed"]),
    ] {
        project = project.file("calls.jsonl", calls);
        let run = project.run_with(&["--since", "HEAD"]);
        let changes = run.report["weakening"]["changes"].as_array().into_iter().flatten();
        assert_eq!(changes.map(|it| it["message"].as_str().unwrap()).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_library_gets_scripted_replies_from_a_service() {
    let fetch = "perl -MHTTP::Tiny -e 'print HTTP::Tiny->new->get($ENV{API})->{content}, qq(\\n)'";
    let project = library(&driver(fetch), &driver(fetch)).config("services: { api: { env: API } }");
    project.run().exits(3).has_reason("`calls` are not recorded");
    project.with_calls("replies: [{ json: 1 }, { json: 2, times: 3 }]").run().exits(0);
}
