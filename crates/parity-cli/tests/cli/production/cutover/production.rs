//! The gates that logs close, and rollbacks.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use parity_production::samples::SampleOutcome::{self, Diverged, Matched, Timeout, Unsampled};
use parity_production::samples::{CallDigest, Measured, Record, log};
use parity_report::Which::{self, Candidate, Legacy};
use serde_json::Value;

use super::{RELEASED, releasing, with_gates};
use crate::production::shadow::{LOG, assert_outcome};
use crate::project::Project;

pub(super) const FILE: &str = "parity-evidence/web-1.jsonl";
const CANARY: &str = "canary: { cohort: 30, duration: 2h, abort: { crash_rate: 5%, p99_ms: 2s } }";

/// Logs distinct calls of the project's candidate, one a minute, that ended so many hours ago.
pub(super) fn log_calls(
    project: &Project,
    (serving, outcome): (Which, SampleOutcome),
    calls: u64,
    edit: impl Fn(&mut Record),
) {
    log_calls_at(project, (serving, outcome), (calls, 0), edit);
}

fn log_calls_at(
    project: &Project,
    (serving, outcome): (Which, SampleOutcome),
    (calls, hours_ago): (u64, u64),
    edit: impl Fn(&mut Record),
) {
    let build = parity_runner::BuildArtifact { path: project.path("candidate") }.sha256().ok();
    let config = parity_config::project::load_config(Some(&project.path("parity.yaml"))).unwrap();
    let terms = config.production.shadow.map(|shadow| shadow.digest_of_terms());
    static NEXT: AtomicU64 = AtomicU64::new(0);
    for minute in 0..calls {
        let time = SystemTime::now() - Duration::from_secs(60 * minute + 3600 * hours_ago);
        let run = Some(Measured { ended: "0".to_owned(), ms: 5.0, ..Measured::default() });
        let mut record = Record::new(format!("{:016x}", fastrand::u64(..)), time, serving);
        (record.outcome, record.artifact, record.candidate) = (outcome, build.clone(), run);
        let digest = NEXT.fetch_add(1, Ordering::Relaxed).to_string();
        (record.call, record.terms) = (Some(CallDigest { salt_id: "a".to_owned(), digest }), terms.clone());
        edit(&mut record);
        log::append(&project.path(FILE), &record).unwrap();
    }
}

/// Leaves as the evidence a real sample of each shell line, in which `app` is the program.
pub(super) fn sample_calls(project: &Project, lines: &[&str]) -> Vec<Value> {
    let (_, mut records) = (fs::remove_file(project.path(LOG)), Vec::new());
    for line in lines {
        project.shell(line).output().unwrap();
        records = project.records(records.len() + 1);
    }
    fs::copy(project.path(LOG), project.path(FILE)).unwrap();
    records
}

fn crash(record: &mut Record) {
    "signal SEGV".clone_into(&mut record.candidate.as_mut().unwrap().ended);
}

#[test]
fn the_bound_must_reach_the_target_and_hold_says_how_many_samples_that_takes() {
    let project = with_gates(&["shadow"]);
    project.holds("shadow", "no samples").blocks("shadow", "collect 299 more clean samples");
    with_gates(&["shadow: { min: 95% }"]).holds("shadow", "collect 59 more clean samples");
    log_calls(&project, (Legacy, Matched), 7, |_| ());
    project.holds("shadow", "at least 65.2% with 95% confidence").blocks("shadow", "collect 292 more");
    log_calls(&project, (Legacy, Matched), 291, |_| ());
    project.holds("shadow", "collect 1 more clean sample");
    log_calls(&project, (Legacy, Matched), 1, |_| ());
    project.decides("go");
    log_calls(&project, (Legacy, Timeout), 1, |_| ());
    project.holds("shadow", "collect 173 more clean samples, or fix");
}

#[test]
fn the_plain_rule_counts_only_real_samples_of_this_build() {
    let project = with_gates(&["shadow: { confidence: off }"]);
    log_calls(&project, (Legacy, Matched), 6, |_| ());
    log_calls(&project, (Legacy, Matched), 9, |record| record.artifact = Some("f".repeat(64)));
    log_calls(&project, (Legacy, Matched), 8, |record| record.synthetic = true);
    log_calls(&project, (Legacy, Unsampled), 8, |_| ());
    let decided = project.holds("shadow", "collect 1 more clean sample");
    decided.finds("shadow", "9 samples of other builds").finds("shadow", "8 samples synthetic");
    project.decides_with(&["--artifact", &"f".repeat(64)], "go");
    log_calls(&project, (Legacy, Matched), 1, |_| ());
    project.decides("go").finds("shadow", "at least 65.2%");
    log_calls(&project, (Legacy, Diverged), 1, |_| ());
    project.holds("shadow", "collect 92 more clean samples");
}

#[test]
fn a_torn_or_foreign_line_is_a_warning_and_any_other_flaw_holds() {
    let project = with_gates(&["shadow: { confidence: off }"]);
    log_calls(&project, (Legacy, Matched), 8, |_| ());
    let whole = project.read(FILE);
    let project = project.file(FILE, format!("{}\nrotated\n{whole}", &whole[..70]));
    let warnings = project.decides("go").0["warnings"].to_string();
    assert!(warnings.contains("1 torn line") && warnings.contains("1 foreign line"), "{warnings}");

    let project = project.file(FILE, whole.replacen("}\n", "\n", 1));
    project.holds("evidence", "1 altered line, first at `parity-evidence/web-1.jsonl:1`");
    let project = project.file(FILE, &whole).file("parity-evidence/copy.txt", &whole);
    project.holds("evidence", "8 repeated lines");
    let project =
        project.file("parity-evidence/copy.txt", "").file("parity-evidence/b.jsonl.gz", b"\x1f\x8b\x08");
    project.holds("evidence", "cannot read this log");
}

#[test]
fn a_long_log_is_read_whole_and_in_order() {
    let project = with_gates(&["shadow"]);
    log_calls(&project, (Legacy, Matched), 5000, |_| ());
    let whole = project.read(FILE);
    project.decides("go").finds("shadow", "5000 of 5000");
    let overlong = "x".repeat(3 << 20);
    let project = project.file(FILE, format!("{whole}\n{overlong}\n{whole}"));
    let decided = project.holds("evidence", "repeated lines, first at `parity-evidence/web-1.jsonl:5003`");
    assert!(decided.0["warnings"].to_string().contains("1 foreign line"), "{:#}", decided.0);
}

#[test]
fn a_canary_holds_while_it_is_absent_too_small_too_short_or_unmeasured() {
    with_gates(&["canary"]).holds("canary", "the config sets no canary");
    let project = with_gates(&[CANARY]);
    log_calls(&project, (Legacy, Matched), 200, |_| ());
    project.holds("canary", "this build has served no call");
    log_calls(&project, (Candidate, Unsampled), 29, |_| ());
    project.holds("canary", "add 1 more call").blocks("canary", "another 1h 3");
    log_calls_at(&project, (Candidate, Unsampled), (1, 3), |_| ());
    project.decides("go").finds("canary", "`p99_ms` is 5 ms, within 2 s");
    log_calls(&project, (Candidate, Unsampled), 2, |record| record.artifact = None);
    project.holds("canary", "2 calls went to a candidate whose build is unknown");

    let project = with_gates(&["canary: { cohort: 1, hosts: 2, duration: 1m, abort: { mean_cost: 2 } }"]);
    log_calls(&project, (Candidate, Matched), 3, |_| ());
    project.holds("canary", "no measurement of `mean_cost`").blocks("canary", "add 1 more host");
}

#[test]
fn a_breach_rolls_back_whatever_else_is_missing() {
    let project = with_gates(&[CANARY, "layers", "signoff"]);
    log_calls(&project, (Candidate, Unsampled), 19, |_| ());
    log_calls(&project, (Candidate, Unsampled), 1, crash);
    project.holds("canary", "too small");
    log_calls(&project, (Candidate, Unsampled), 1, crash);
    project.decides("rollback").blocks("canary", "`crash_rate` is 9.5%, over its abort threshold of 5%");
    // A mended build is not to blame for the last one.
    let warnings = project.decides_with(&["--artifact", "legacy"], "hold").0["warnings"].to_string();
    assert!(warnings.contains("roll back the other build") && warnings.contains("9.5%"), "{warnings}");

    fs::remove_file(project.path("candidate")).unwrap();
    fs::remove_dir_all(project.path(".git")).unwrap();
    project.file("scenarios/t.yaml", "cases: []").decides("rollback").blocks("evidence", "scenarios/t.yaml");
}

#[test]
fn a_long_good_past_hides_no_breach_in_the_window() {
    let project = with_gates(&[CANARY]);
    log_calls_at(&project, (Candidate, Unsampled), (300, 24 * 10), |_| ());
    log_calls(&project, (Candidate, Unsampled), 8, |_| ());
    project.decides("go");
    log_calls(&project, (Candidate, Unsampled), 2, crash);
    project.decides("rollback").blocks("canary", "`crash_rate` is 20% in the monitor's window");
}

#[test]
fn live_parity_under_95_percent_of_20_samples_rolls_back() {
    let project = with_gates(&["live", "signoff"]);
    log_calls(&project, (Legacy, Diverged), 30, |_| ());
    log_calls(&project, (Candidate, Matched), 17, |_| ());
    log_calls(&project, (Candidate, Diverged), 2, |_| ());
    assert_eq!(project.decides("hold").open_gates(), ["signoff"]);
    log_calls(&project, (Candidate, Matched), 1, |_| ());
    project.decides("rollback").blocks("live", "18 of 20 samples matched");
    log_calls_at(&project, (Candidate, Matched), (100, 24 * 10), |_| ());
    project.decides("rollback").blocks("live", "in the monitor's window");
    log_calls(&project, (Candidate, Matched), 20, |_| ());
    project.decides("hold");
}

#[test]
fn a_match_that_left_something_uncompared_is_not_counted_but_a_mismatch_is() {
    let unwatched = |record: &mut Record| record.unwatched = vec!["out.csv".to_owned()];
    let project = with_gates(&["shadow: { confidence: off }"]);
    log_calls(&project, (Legacy, Matched), 7, unwatched);
    project.holds("shadow", "7 samples that matched with files").blocks("shadow", "`out.csv`");
    log_calls(&project, (Legacy, Matched), 7, |_| ());
    project.decides("go").finds("shadow", "7 of 7");
    log_calls(&project, (Legacy, Diverged), 1, unwatched);
    project.holds("shadow", "7 of 8");

    let project = with_gates(&["shadow: { confidence: off, count_unwatched: true }"]);
    log_calls(&project, (Legacy, Matched), 7, unwatched);
    project.decides("go");
}

/// Leaves as the evidence one real sample from a host with this `shadow`, and returns its terms.
#[track_caller]
fn sample_under(project: &Project, shadow: &str, outcome: &str) -> String {
    fs::write(project.path("host.yaml"), format!("{RELEASED}shadow: {shadow}\n")).unwrap();
    let mut call = project.command(&["shadow", "--config", "host.yaml", "--"]);
    let record = project.sample(call.env("PARITY_SHADOW_FORCE", "1"));
    assert_outcome(&record, outcome);
    fs::rename(project.path(LOG), project.path(FILE)).unwrap();
    fs::remove_file(project.path("host.yaml")).unwrap();
    record["terms"].as_str().unwrap().to_owned()
}

#[test]
fn a_match_counts_only_under_the_terms_of_the_released_config() {
    let sides = Project::pair(r#"echo '{"at": 1, "total": 5}'"#, r#"echo '{"at": 2, "total": 5}'"#);
    let own = "shadow: { as: json, compare: [exit_code, stdout], rules: [ignore: $.at] }";
    let project = releasing(sides, &["shadow: { confidence: off, samples: 1 }"], own);
    let alike =
        "{ as: json, compare: [stdout, exit_code], rules: [{ ignore: '$.at', reason: Time }], keep: 1 }";
    // Logs store the digest, so it may never change.
    assert_eq!(sample_under(&project, alike, "matched"), "af874780043e");
    project.decides("go");

    let mut terms = String::new();
    for looser in [
        "{ as: json, compare: [exit_code], rules: [ignore: $.at] }",
        "{ as: json, compare: [stdout], rules: [ignore: $.at] }",
        "{ as: json, compare: [exit_code, { target: stdout, extra: review }], rules: [ignore: $.at] }",
        "{ as: yaml, compare: [exit_code, stdout], rules: [ignore: $.at] }",
        "{ as: json, compare: [exit_code, stdout], rules: [ignore: $.at, ignore: $.total] }",
    ] {
        terms = sample_under(&project, looser, "matched");
        project
            .holds("shadow", "1 sample that matched under other targets or rules")
            .blocks("shadow", &terms);
    }
    project.edit("parity.yaml", "samples: 1", &format!("samples: 1, other_terms: {terms}"));
    project.commit();
    project.decides("go").finds("shadow", "1 of 1");

    let elsewhere = |record: &mut Record| record.terms = Some("0".repeat(12));
    log_calls(&project, (Legacy, Matched), 3, |record| {
        elsewhere(record);
        record.unwatched = vec!["out.csv".to_owned()];
    });
    project.decides("go").finds("shadow", "1 of 1").finds("shadow", "3 samples that matched under other");
    log_calls(&project, (Legacy, Diverged), 1, elsewhere);
    project.holds("shadow", "1 of 2");
}

#[test]
fn a_host_that_leaves_a_file_uncompared_has_other_terms() {
    let (sides, own) = (Project::pair("echo 1 >out.csv; echo hi", "echo hi"), "{ outputs: [out.csv] }");
    let project = releasing(sides, &["shadow: { confidence: off, samples: 1 }"], &format!("shadow: {own}"));
    let observing = format!("{own}\ndefaults: {{ observe: ['fs:out.csv'] }}");
    for (shadow, outcome, cause) in [
        (own, "diverged", "0 of 1"),
        ("{}", "matched", "under other targets"),
        (&observing, "matched", "under other targets"),
    ] {
        sample_under(&project, shadow, outcome);
        fs::remove_file(project.path("out.csv")).unwrap();
        project.holds("shadow", cause);
    }
}

#[test]
fn samples_in_which_both_sides_only_fail_hold_unless_that_is_expected() {
    let sides = Project::pair("echo no config >&2; exit 1", "echo  no config >&2; exit 1");
    let project = releasing(sides, &["shadow: { confidence: off, samples: 1 }"], "");
    sample_under(&project, "{}", "matched");
    project.holds("shadow", "broken in the same way");
    log_calls(&project, (Legacy, Matched), 1, |record| record.terms = Some("0".repeat(12)));
    project.holds("shadow", "broken in the same way");
    log_calls(&project, (Legacy, Matched), 1, |_| ());
    project.decides("go").finds("shadow", "2 of 2");

    sample_under(&project, "{}", "matched");
    project.edit("parity.yaml", "samples: 1", "samples: 1, expect_failure: true");
    project.commit();
    project.decides("go").finds("shadow", "1 of 1");
}

#[test]
fn a_log_in_a_form_that_cannot_be_read_holds_and_hides_no_rollback() {
    let mut project = with_gates(&["shadow: { confidence: off }", "live"]);
    log_calls(&project, (Candidate, Diverged), 20, |_| ());
    let bad = project.read(FILE);
    fs::remove_file(project.path(FILE)).unwrap();
    log_calls(&project, (Legacy, Matched), 7, |_| ());
    let utf16: Vec<u8> = bad.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, content, cause) in [
        ("b.jsonl", &utf16[..], "no line of this log"),
        ("b.jsonl.1.xz", b"\xfd7zXZ\0", "no line of this log"),
        ("logs.zip", b"PK", "this is an archive"),
    ] {
        let file = format!("parity-evidence/{name}");
        project = project.file(&file, content);
        project.holds("evidence", cause);
        fs::remove_file(project.path(&file)).unwrap();
    }
    project.decides("go");
    std::os::unix::fs::symlink("nowhere", project.path("parity-evidence/a")).unwrap();
    project.holds("evidence", "parity-evidence/a: cannot read this");
    project
        .file("parity-evidence/b.log.1.gz", crate::traffic::http::gzip(bad.as_bytes()))
        .decides("rollback");
}

#[test]
fn a_candidate_that_is_missing_from_its_host_rolls_back() {
    let project = with_gates(&[CANARY]);
    log_calls(&project, (Candidate, Unsampled), 200, |it| (it.artifact, it.synthetic) = (None, true));
    project.holds("canary", "this build has served no call");
    log_calls(&project, (Candidate, Unsampled), 2, |record| {
        record.artifact = None;
        "127".clone_into(&mut record.candidate.as_mut().unwrap().ended);
    });
    project.decides("rollback").blocks("canary", "`crash_rate` is 100%");
}
