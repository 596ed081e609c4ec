//! Which samples prove something: distinct calls, judged strictly, in which the program showed its work.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use parity_production::samples::SampleOutcome::{Diverged, Dropped, Matched};
use parity_production::samples::{CallDigest, Record};
use parity_report::Which::{Candidate, Legacy};

use super::production::{FILE, log_calls, sample_calls};
use super::{releasing, with_gates};
use crate::project::Project;

const SALT: &str = "shadow-samples/salt";

fn one_call(record: &mut Record) {
    record.call = Some(CallDigest { salt_id: "a".to_owned(), digest: "same".to_owned() });
}

fn loosely(record: &mut Record) {
    record.terms = Some("0".repeat(12));
}

#[test]
fn samples_of_one_and_the_same_call_count_once() {
    let project = with_gates(&["shadow"]);
    sample_calls(&project, &["app --month 3"; 310]);
    let decided =
        project.holds("shadow", "310 of 310 samples matched").blocks("shadow", "over 1 distinct call");
    decided.blocks("shadow", "collect 298 more clean samples, each with other arguments or input");
    let parity = &project.monitored(&[])["parity"];
    assert!(parity["calls"]["matched"] == 1 && parity["bound"].as_f64() < Some(0.06), "{parity}");
    log_calls(&project, (Legacy, Matched), 299, |_| ());
    project.decides("go");
}

#[test]
fn a_call_is_its_arguments_its_input_its_files_and_its_kept_variables() {
    let shadow = "shadow: { inputs: keys/in, keep_env: MODE }";
    let project = releasing(Project::pair("cat; echo hi", "cat;  echo hi"), &["shadow"], shadow);
    let lines = [
        "app",
        "app 1234",
        "app 12 34",
        "echo 1234 | app",
        "MODE=1234 app",
        "echo 1234 >keys/in; app",
        "echo 5678 >keys/in; app",
        "rm keys/in; OTHER=1 app",
    ];
    let calls: Vec<_> = sample_calls(&project, &lines).iter().map(|it| it["call"].to_string()).collect();
    assert_eq!(calls.iter().collect::<std::collections::BTreeSet<_>>().len(), 7, "{calls:?}");
    assert_eq!(calls[0], calls[7]);
}

#[test]
fn hosts_count_together_only_when_they_share_a_salt_and_the_log_does_not_hold_it() {
    let project = with_gates(&["shadow: { min: 45%, samples: 1 }"]);
    let host = |name: &str, lines: &[&str]| {
        let records = sample_calls(&project, lines);
        fs::rename(project.path(FILE), project.path(&format!("parity-evidence/{name}.jsonl"))).unwrap();
        records
    };
    let first = host("a", &["app 1", "app 2"]);
    let salt = project.read(SALT);
    assert_eq!(fs::metadata(project.path(SALT)).unwrap().permissions().mode() & 0o007, 0);
    assert!(!project.read("parity-evidence/a.jsonl").contains(&salt[..8]));

    fs::remove_file(project.path(SALT)).unwrap();
    assert_ne!(host("b", &["app 1", "app 2"])[0]["call"]["digest"], first[0]["call"]["digest"]);
    project.holds("shadow", "over 2 distinct calls").blocks("shadow", "copy the file `salt`");
    fs::write(project.path(SALT), &salt).unwrap();
    host("c", &["app 1", "app 2"]);
    project.holds("shadow", "over 2 distinct calls");
    host("d", &["app 3", "app 4"]);
    project.decides("go").finds("shadow", "over 4 distinct calls");
}

#[test]
fn a_repeated_call_neither_outweighs_a_mismatch_nor_hides_its_own() {
    let project = with_gates(&["shadow"]);
    log_calls(&project, (Legacy, Matched), 2000, one_call);
    log_calls(&project, (Legacy, Matched), 400, |_| ());
    project.decides("go");
    log_calls(&project, (Legacy, Diverged), 1, one_call);
    project.holds("shadow", "collect 72 more clean samples");
    log_calls(&project, (Legacy, Matched), 100, |_| ());
    project.decides("go");
    log_calls(&project, (Legacy, Diverged), 100, one_call);
    project.holds("shadow", "2500 of 2601");
}

#[test]
fn a_record_with_no_digest_of_its_call_or_of_its_rules_proves_little() {
    let project = with_gates(&["shadow"]);
    log_calls(&project, (Legacy, Matched), 310, |record| record.call = None);
    project.holds("shadow", "counted as one call: 310 samples");
    project.edit("parity.yaml", "    live:", "    shadow: { confidence: off }\n    live:");
    project.commit();
    project.decides("go");

    fs::remove_file(project.path(FILE)).unwrap();
    log_calls(&project, (Legacy, Matched), 310, |record| record.terms = None);
    project.holds("shadow", "310 samples that matched with no digest of the host's targets and rules");
}

#[test]
fn loose_matches_neither_prove_live_parity_nor_hide_its_breach() {
    let doubts: [fn(&mut Record); 3] =
        [loosely, |it| it.terms = None, |it| it.unwatched = vec!["out.csv".to_owned()]];
    for doubt in doubts {
        let project = with_gates(&["live", "shadow: { confidence: off, samples: 1, min: 1% }"]);
        log_calls(&project, (Candidate, Matched), 18, |_| ());
        project.decides("go");
        log_calls(&project, (Candidate, Matched), 100, doubt);
        project.holds("live", "is based on 100 samples whose match does not count");
        log_calls(&project, (Candidate, Diverged), 2, |_| ());
        project.decides("rollback").blocks("live", "18 of 20 samples matched");
    }
}

#[test]
fn loose_matches_do_not_lower_the_canarys_mismatch_rate() {
    let project = with_gates(&["canary: { cohort: 5, duration: 1m, abort: { mismatch_rate: 10% } }"]);
    log_calls(&project, (Candidate, Matched), 30, loosely);
    project.holds("canary", "`mismatch_rate` is based on 30 samples");
    let loose = project.read(FILE);
    log_calls(&project, (Candidate, Matched), 300, |_| ());
    project.decides("go");
    let project = project.file(FILE, loose);
    log_calls(&project, (Candidate, Matched), 3, |_| ());
    log_calls(&project, (Candidate, Diverged), 1, |_| ());
    project.decides("rollback").blocks("canary", "`mismatch_rate` is 25%");
}

#[test]
fn a_rule_of_the_shadows_own_that_has_expired_holds() {
    let rule = "shadow: { rules: [{ match: hi, replace: ho, expires: 2999-01-31 }] }";
    let project =
        releasing(Project::pair("echo hi", "echo ho"), &["shadow: { confidence: off, samples: 1 }"], rule);
    sample_calls(&project, &["app"]);
    project.decides("go");
    project.edit("parity.yaml", "2999", "2001");
    project.commit();
    project.holds("shadow", "has expired");
}

#[test]
fn matches_in_which_nothing_was_seen_hold_unless_the_exit_code_is_the_answer() {
    let gate = ["shadow: { confidence: off, samples: 1 }"];
    let sides = || Project::pair("echo 1 >keys/out; exit ${1:-0}", "exit ${1:-0}");
    let project = releasing(sides(), &gate, "");
    sample_calls(&project, &["app"]);
    project.holds("shadow", "printed, wrote and requested nothing");
    sample_calls(&project, &["app", "app 1"]);
    project.decides("go");
    let project = releasing(sides(), &gate, "shadow: { compare: [exit_code] }");
    sample_calls(&project, &["app"]);
    project.decides("go");
}

#[test]
fn matches_that_are_mostly_usage_errors_hold_and_other_failures_do_not() {
    let lines: Vec<_> = (0..10).map(|number| format!("app {number}")).collect();
    let lines: Vec<_> = lines.iter().map(String::as_str).collect();
    for (failure, answer) in [("echo unknown option >&2", "hold"), ("echo 3 findings", "go")] {
        let script = format!("[ $1 -lt 4 ] && echo hi || {{ {failure}; exit 1; }}");
        let sides = Project::pair(&script, &format!("{script} # Ported"));
        let project = releasing(sides, &["shadow: { confidence: off }"], "");
        sample_calls(&project, &lines);
        let decided = project.decides(answer);
        assert_eq!(decided.gate("shadow").to_string().contains("in 6 of 10 matches"), answer == "hold");
    }
}

#[test]
fn samples_do_not_speak_for_a_majority_of_calls_that_can_never_be_compared() {
    let dropped = |reason: &'static str| move |it: &mut Record| it.reason = Some(reason.to_owned());
    let project = with_gates(&["shadow: { confidence: off }"]);
    log_calls(&project, (Legacy, Matched), 10, |_| ());
    log_calls(&project, (Legacy, Dropped), 100, dropped("busy"));
    log_calls(&project, (Legacy, Dropped), 10, dropped("too-large"));
    project.decides("go").finds("shadow", "50% of the sampled calls");
    log_calls(&project, (Legacy, Dropped), 20, dropped("terminal"));
    project.holds("shadow", "75% of the sampled calls").blocks("shadow", "`terminal`");
    project.edit("parity.yaml", "confidence: off", "confidence: off, max_dropped: 80%");
    project.commit();
    project.decides("go");
}
