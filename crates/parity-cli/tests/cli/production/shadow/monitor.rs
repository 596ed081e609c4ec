//! `parity monitor`, on logs whose right answers are known.

use std::sync::atomic::{AtomicUsize, Ordering};

use parity_production::samples::log;
use serde_json::{Value, json};

use super::LOG;
use crate::project::{Project, column};
use crate::traffic::http::gzip;

const UNTIL: [&str; 2] = ["--until", "2026-03-20T12:00:00Z"];

/// Lines of a clean sample on that day of March, with these fields changed.
pub(crate) fn lines(count: usize, day: usize, changes: &Value) -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let line = |_| {
        let id = NEXT.fetch_add(1, Ordering::Relaxed).to_string();
        let mut record = json!({
            "parity_shadow": 1, "id": id, "host": "a", "call": { "salt_id": "a", "digest": id },
            "time": format!("2026-03-{day:02}T10:00:00Z"), "serving": "legacy", "outcome": "matched", "artifact": "abc",
            "legacy": { "ended": "0", "ms": 10 }, "candidate": { "ended": "0", "ms": 5 },
        });
        record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        String::from_utf8(log::line_of(&serde_json::from_value(record).unwrap()).unwrap()).unwrap()
    };
    (0..count).map(line).collect()
}

fn clean(count: usize, day: usize) -> String {
    lines(count, day, &json!({}))
}

fn logged(parts: &[String]) -> Project {
    Project::twins("").file(LOG, parts.concat())
}

impl Project {
    pub(crate) fn monitored(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.finish(self.command(&["monitor", "--json"]).args(arguments)).stdout)
            .unwrap()
    }

    #[track_caller]
    fn alerts(&self, code: i32, names: &[&str]) {
        assert_eq!(column(&self.monitored(&UNTIL)["alerts"], "name"), names);
        self.finish(self.command(&["monitor"]).args(UNTIL)).exits(code);
    }
}

#[test]
fn seven_clean_samples_give_a_bound_and_none_give_no_pass() {
    let project =
        logged(&[clean(7, 19), lines(9, 19, &json!({ "outcome": "unsampled", "candidate": null }))]);
    let run = project.finish(project.command(&["monitor"]).args(UNTIL));
    run.exits(0).says("7 of 7 samples matched: 100%, and at least 65.2% with 95% confidence; 16 calls");
    logged(&[lines(3, 19, &json!({ "outcome": "dropped", "reason": "busy" }))]).alerts(3, &[]);
    Project::twins("").alerts(3, &[]);
    project
        .finish(&mut project.command(&["monitor", "absent.jsonl"]))
        .exits(2)
        .has_error_at("absent.jsonl", "cannot read");
}

#[test]
fn the_window_rolls_and_drift_is_ranked_over_time() {
    let differing =
        |count, day, field| lines(count, day, &json!({ "outcome": "diverged", "fields": [field] }));
    let parts = [differing(5, 11, "old"), clean(57, 17), differing(1, 18, "rare"), differing(2, 20, "usual")];
    let project = logged(&parts);
    project.alerts(0, &[]);
    let summary = project.monitored(&UNTIL);
    assert_eq!(summary["parity"]["rate"], 0.95);
    assert_eq!(column(&summary["drift"], "field"), ["usual", "rare", "old"]);
    assert_eq!(summary["drift"][1]["by_day"], json!([0, 0, 0, 0, 0, 0, 0, 1, 0, 0]));
    assert_eq!([6, 7].map(|day| summary["days"][day]["rolling"]["samples"].clone()), [62, 58]);
    let worse =
        project.file(LOG, parts.concat() + &lines(1, 20, &json!({ "outcome": "from-a-later-version" })));
    worse.alerts(1, &["parity_under"]);
    worse.config("monitor: { parity_under: 90% }").alerts(0, &[]);
}

#[test]
fn logs_of_many_hosts_add_up_and_bad_lines_are_only_counted() {
    let (first, altered) = (clean(2, 19), clean(1, 19).replace("\"ms\":5", "\"ms\":6"));
    let noise = format!(
        "{}\nnot json\n{{\"level\":1}}\n\u{0}\u{1}\n\n{altered}{}",
        &first[..50],
        "x".repeat(3 << 20)
    );
    let project = Project::empty()
        .file("logs/a/shadow.jsonl", format!("\u{feff}{}", first.replace('\n', "\r\n")))
        .file("logs/b/shadow.jsonl.1.gz", gzip(lines(3, 18, &json!({ "host": "b" })).as_bytes()))
        .file("logs/c.jsonl", first + &clean(1, 25) + &noise)
        .file("logs/notes.txt", "not a log");
    let summary = project.monitored(&["logs", UNTIL[0], UNTIL[1]]);
    assert_eq!([&summary["hosts"], &summary["parity"]["samples"]], [2, 6]);
    let counts = ["torn", "foreign", "altered", "repeated", "future"]
        .map(|kind| &summary["lines"]["flaws"][kind]["count"]);
    assert_eq!(counts, [1, 4, 1, 2, 1]);
    assert_eq!(summary["lines"]["flaws"]["torn"]["first"], "logs/c.jsonl:4");
    project.finish(project.command(&["monitor", "logs"]).args(UNTIL)).exits(0);
}

#[test]
fn crashes_are_urgent_above_twice_the_baseline() {
    let crashing = |count, side: &str, ended| lines(count, 19, &json!({ side: { "ended": ended, "ms": 1 } }));
    let parts = [clean(97, 19), crashing(1, "legacy", "139"), crashing(2, "candidate", "signal SEGV")];
    logged(&parts).alerts(0, &[]);
    let project = logged(&[parts.concat(), crashing(1, "candidate", "101"), crashing(1, "candidate", "1")]);
    project.alerts(1, &["crashes_over"]);
    assert_eq!(
        column(&project.monitored(&UNTIL)["crashes"], "category"),
        ["signal SEGV", "panic", "signal SEGV"]
    );
    project.config("monitor: { crash_baseline: 2% }").alerts(0, &[]);
}

#[test]
fn a_rising_cost_and_a_new_error_class_are_for_review() {
    let costing = |day, label, cost: f64| {
        lines(2, day, &json!({ "label": label, "legacy": { "ended": "0", "ms": 1, "cost": cost } }))
    };
    let project = logged(&[
        costing(10, "deep", 1.0),
        costing(19, "deep", 1.21),
        costing(10, "quick", 1.0),
        costing(19, "quick", 1.2),
    ]);
    project.alerts(0, &["cost_rise_over"]);
    project
        .json(&["monitor", "--strict", UNTIL[0], UNTIL[1]])
        .exits(1)
        .mentions("/alerts/0/message", "`deep` is up 21%");
    project.config("monitor: { cost_rise_over: off }").alerts(0, &[]);

    let failing = |day, serving, class| {
        lines(
            1,
            day,
            &json!({ "serving": serving, "candidate": { "ended": "1", "ms": 1, "errors": [class] } }),
        )
    };
    let project = logged(&[
        failing(19, "candidate", "NewError"),
        failing(18, "candidate", "OldError"),
        failing(2, "legacy", "OldError"),
    ]);
    project.alerts(0, &["new_error_class"]);
    let old = json!({ "class": "OldError", "legacy": 0, "candidate": 2, "is_new": false,
        "first_seen": "2026-03-02T10:00:00Z", "last_seen": "2026-03-18T10:00:00Z" });
    let summary = project.monitored(&UNTIL);
    assert_eq!(summary["errors"][1], old);
    let canary = &summary["candidates"][0]["canary"];
    assert_eq!(
        [&canary["cohort"], &canary["seconds"], &canary["metrics"]["error_rate"]],
        [2.0, 86400.0, 1.0]
    );
}

#[test]
fn distributions_tools_and_findings_reach_json_and_prometheus() {
    let run = |n: usize| {
        let tools = [json!({ "name": "a\"b\n", "ms": n, "failed": n <= 5 })];
        let usage = json!({ "input_tokens": n, "cached_tokens": 0, "output_tokens": 1 });
        let side = json!({ "ended": "0", "ms": n, "usage": usage, "tools": tools, "findings": { "xss": 2 } });
        lines(1, 19, &json!({ "label": "deep", "candidate": side }))
    };
    let project = logged(&(1..=100).map(run).collect::<Vec<_>>());
    let summary = project.monitored(&UNTIL);
    let tokens = json!({ "label": "deep", "side": "candidate", "metric": "tokens", "count": 100,
        "mean": 51.5, "p50": 51.0, "p90": 91.0, "p99": 100.0, "max": 101.0 });
    assert_eq!(summary["distributions"][2], tokens);
    assert_eq!(summary["findings"], json!([{ "category": "xss", "legacy": 0, "candidate": 200 }]));
    let tool = &summary["tools"][0];
    assert_eq!(
        [&tool["calls"], &tool["error_rate"], &tool["ms"]["p50"], &tool["ms"]["p99"]],
        [100.0, 0.05, 50.0, 99.0]
    );
    let run = project.finish(project.command(&["monitor", "--prometheus"]).args(UNTIL)).exits(0);
    assert!(run.stdout.lines().all(|line| line.starts_with("# ") || line.starts_with("parity_shadow_")));
    run.says("# TYPE parity_shadow_rate gauge\nparity_shadow_rate 1\n")
        .says("parity_shadow_run_seconds{label=\"deep\",side=\"candidate\",statistic=\"p99\"} 0.099\n")
        .says("parity_shadow_tool_calls{tool=\"a\\\"b");
    assert!(!project.path(".parity").exists());
}

#[test]
fn a_log_in_the_first_format_is_read() {
    let project = Project::twins("").file(LOG, include_str!("../../stored/shadow-1.jsonl"));
    let summary = project.config("monitor: { window: 300d }").monitored(&["--until", "2027-01-01T00:00:00Z"]);
    assert_eq!(summary["lines"], json!({ "records": 3, "flaws": {} }));
    assert_eq!(summary["outcomes"], json!({ "diverged": 1, "matched": 1, "unsampled": 1 }));
}

#[test]
fn the_book_has_charts_in_which_a_programs_text_stays_text() {
    let differing = lines(
        1,
        19,
        &json!({ "outcome": "diverged", "label": "<img src=x>", "fields": ["<script>x</script>"] }),
    );
    let project = logged(&[clean(30, 17), differing]);
    project.alerts(0, &[]);
    let page = project.read(".parity/monitor/book/index.html");
    for part in ["HEALTHY", "Rolling parity", "<polyline", "Samples that differ in", "Median time"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script>x") && !page.contains("<img src"));
    assert!(project.read(".parity/monitor/monitor.prom").contains("parity_shadow_samples 31"));
    assert_eq!(project.read(".parity/.gitignore"), "*\n");
}

#[test]
fn rotation_hides_no_part_of_the_window() {
    let project = logged(&[clean(1, 19)]).file("shadow.jsonl.1", clean(2, 18));
    let project = project.file("shadow.jsonl-20260317.gz", gzip(clean(4, 17).as_bytes()));
    let project = project.file("other.log.2.gz", gzip(clean(8, 16).as_bytes()));
    assert_eq!(project.monitored(&UNTIL)["parity"]["samples"], 7);
    assert_eq!(project.monitored(&[UNTIL[0], UNTIL[1], "."])["parity"]["samples"], 15);
}

#[test]
fn an_expired_rule_is_urgent_while_any_host_that_still_samples_has_it() {
    let stale = json!({ "host": "b", "terms": "t", "expired_rules": { "ignore: $.at": "2026-03-01" } });
    let renewed = lines(1, 20, &json!({ "terms": "t" }));
    let unsampled = lines(1, 20, &json!({ "host": "b", "outcome": "unsampled" }));
    logged(&[lines(1, 19, &stale), renewed.clone(), unsampled]).alerts(1, &["expired_rule"]);
    logged(&[lines(1, 18, &stale), renewed]).alerts(0, &[]);
}
