//! A search among cases that are calls.

use super::FOUND;
use crate::project::Project;

/// A driver that evaluates `reply` for each call, and dies of one that it cannot read.
fn driver(reply: &str) -> String {
    format!(r#"exec perl -ne '$| = 1; ($n) = /^{{"n":\s*(\S+)}}$/ or exit 1; {reply}; print "\n"'"#)
}

fn library(legacy: &str, candidate: &str) -> Project {
    let project = Project::pair(&driver(legacy), &driver(candidate)).exploring(80, "");
    project.file("calls.jsonl", "{\"n\": 3}\n{\"n\": 5}\n").case("calls: calls.jsonl")
}

const SIGN: &str = r#"printf "{\"sign\": %d}", $n <=> 0"#;

#[test]
fn a_find_is_an_ordinary_case_whose_reply_is_read_as_json() {
    let project = library(SIGN, r#"printf "{\"sign\":%d}", $n != 0"#);
    let run = project.finds();
    assert!(run.found_input()["stdin"].as_str().unwrap().starts_with("{\"n\": -"), "{}", run.stdout);
    project.script("candidate", &driver(&SIGN.replace(": ", ":"))).run_with(&[FOUND]).exits(0);
}

#[test]
fn a_crash_a_file_and_a_reply_in_plain_text_are_found() {
    library(SIGN, &format!("kill SEGV => $$ if $n < 0; {SIGN}")).finds();
    library(SIGN, &format!("open F, \">left\" if $n < 0; {SIGN}")).finds();
    library(r#"print $n < 0 ? "less" : "more""#, r#"print "more""#).finds();
}

#[test]
fn the_tries_share_a_process_and_are_all_calls() {
    // Only a process that has answered many calls gives itself away.
    let project = library(SIGN, &format!("$n = -$n if ++$count > 10; {SIGN}"));
    let run = project.explore(&["--tries", "80", "--jobs", "1"]).exits(1);
    assert!(run.stdout.contains(" runs)"), "{}", run.stdout);
    assert_eq!(library(SIGN, SIGN).finds_nothing().search()["rejected"], 0);
}

#[test]
fn a_search_in_which_legacy_replies_only_with_errors_proves_nothing() {
    let refusing = format!(r#"if (/: [35]}}/) {{ {SIGN} }} else {{ print "{{\"error\": \"no\"}}" }}"#);
    library(&refusing, &refusing).run().exits(3).layers_are(&["passed", "error"]);
}
