//! What steps report and are measured at, and the gates on that.

use serde_json::json;

use super::releasing_layers;
use crate::project::Project;

/// Holds 40 MB more after each pause.
const LEAK: &str = r#"perl -e 'for (1..3) { push @held, "x" x 4e7; select undef, undef, undef, 0.2 }'"#;

fn layer(steps: &[(&str, &str)]) -> String {
    let step = |(script, more): &(&str, &str)| format!("      - {{ run: {}, {more} }}\n", json!(script));
    format!("  - name: slow\n    steps:\n{}", steps.iter().map(step).collect::<String>())
}

fn after(steps: &[(&str, &str)], gate: &str) -> Project {
    let project = releasing_layers(Project::twins("echo done"), &layer(steps), &[gate], "");
    project.run_on("linux");
    project
}

#[test]
fn a_step_reports_the_last_value_that_it_prints_for_each_name() {
    let script =
        "echo kill_rate=0.1; echo 'kill_rate = 83%'; echo 'p99_ms: 12.5'; echo share=1/4; echo share_b=9";
    let project = Project::layers(&layer(&[(script, "figures: [kill_rate, p99_ms, share]")]));
    let run = project.finish(&mut project.command(&["run"])).exits(0).says("p99_ms 12.5 ms");
    let expected = [("kill_rate", 0.83), ("p99_ms", 12.5), ("share", 0.25)];
    let expected = expected.map(|(name, value)| json!({ "name": name, "value": value }));
    assert_eq!(run.report["layers"][0]["steps"][0]["figures"], json!(expected));
    assert!(project.read(".parity/book/layers.html").contains("kill_rate 83%"));
}

#[test]
fn a_figure_that_is_absent_or_no_number_is_an_error() {
    Project::layers(&layer(&[(":", "figures: kill_rate")])).run().exits(3).step_has_reason("printed no line");
    for value in ["", "0/0", "NaN", "inf", "45", "most"] {
        let script = format!("echo kill_rate=1; echo kill_rate={value}");
        Project::layers(&layer(&[(&script, "figures: kill_rate")]))
            .run()
            .exits(3)
            .step_has_reason("gave `kill_rate`");
    }
    Project::layers(&layer(&[(":", "figures: memory_growth")]))
        .run()
        .exits(2)
        .has_error_at("parity.yaml", "is measured");
    Project::layers(&layer(&[(":", "measure: true, image: debian")]))
        .run()
        .exits(2)
        .has_error_at("parity.yaml", "container");
}

#[test]
fn the_kill_rate_must_reach_its_limit_in_a_step_that_passed() {
    let killing = |script| after(&[(script, "figures: kill_rate")], "mutation");
    killing("echo kill_rate=4/5").decides("go");
    killing("echo kill_rate=79.9%").holds("mutation", "of 79.9%, under 80%");
    killing("echo kill_rate=1; exit 1").holds("mutation", "did not complete");
    after(&[(":", "name: idle")], "mutation").holds("mutation", "no report has the figure `kill_rate`");
    after(&[("echo score=45", "figures: score")], "mutation: { figure: score }").holds("mutation", "over 1");
}

#[test]
fn any_figure_can_have_limits() {
    let steps = [("echo p99_ms=250; echo coverage_rate=91%", "figures: [p99_ms, coverage_rate]")];
    after(&steps, "figures: { p99_ms: { max: 1s }, coverage_rate: { min: 90% } }").decides("go");
    after(&steps, "figures: { p99_ms: { max: 200 } }").holds("figures", "250 ms, over 200 ms");
}

#[test]
fn every_shards_figure_counts() {
    let steps = layer(&[("echo kill_rate=$RATE", "figures: kill_rate")]);
    let project = releasing_layers(
        Project::twins("echo done"),
        &format!("{steps}    scenarios: scenarios\n"),
        &["mutation"],
        "",
    );
    for (shard, rate, out) in [("1/2", "0.9", "keys/1"), ("2/2", "0.5", "keys/2")] {
        project
            .finish(project.command(&["run", "--no-book", "--shard", shard, "--out", out]).env("RATE", rate));
    }
    project.parity(&["merge", "keys/1", "keys/2", "--no-book", "--out", "parity-evidence/all"]).exits(0);
    project.holds("mutation", "of 50%");
}

#[test]
fn a_soak_must_complete_without_growing_or_leaving_anything() {
    let measured = "name: soak, measure: true";
    after(&[(LEAK, measured)], "soak").decides("go");
    after(&[(LEAK, measured)], "soak: { max_growth: 70MB }").holds("soak", "which is not under 70 MB");
    after(&[("setsid sleep 60 &", measured)], "soak").holds("soak", "left 1 program running");
    after(&[("sleep 60 & kill $!", measured)], "soak").decides("go");
    after(&[("sleep 60", "measure: true, timeout: 100ms")], "soak").holds("soak", "did not complete");
    after(&[(":", measured)], "soak: { duration: 1h }").holds("soak", "too short");
    after(&[(":", measured)], "soak: { step: long }")
        .holds("soak", "no report has a measured step named `long`");
    after(&[(":", "measure: { warm_up: 1h }")], "soak").holds("soak", "no report has a measured step");
}

#[test]
fn a_server_that_an_earlier_step_started_is_measured_from_the_soaks_start() {
    let server = r#"perl -e '
        sub await { select undef, undef, undef, 0.02 until -e "keys/$_[0]" }
        sub grow { $held{$_[0]} = "x"; $held{$_[0]} x= $_[1]; open my $mark, ">", "keys/$_[0]" }
        grow "ready", 1e8; await "go"; grow "grown", 3e7; sleep 60' &
        until [ -e keys/ready ]; do sleep 0.02; done"#;
    let steps = [
        (server, "name: serve"),
        ("touch keys/go; until [ -e keys/grown ]; do sleep 0.02; done", "measure: true"),
    ];
    let project = after(&steps, "soak: { max_growth: 20MB }");
    let decided = project.holds("soak", "not under 20 MB");
    assert_eq!(decided.gate("soak")["blockers"].as_array().unwrap().len(), 1);
    after(&steps, "soak: { max_growth: 90MB }").decides("go");
}

#[test]
fn the_coverage_of_legacys_code_is_a_figure() {
    for (min, decision) in [("50%", "go"), ("51%", "hold")] {
        let layers = format!("{}  - {{ name: coverage, coverage: true }}\n", crate::project::PARITY_LAYER);
        let gate = format!("figures: {{ code_coverage_rate: {{ min: {min} }} }}");
        let project =
            Project::twins("echo done").file("legacy", "#!/bin/bash\necho done ||\n    echo never\n");
        let project = releasing_layers(project, &layers, &[&gate], "");
        let config = project.read("parity.yaml").replace("./legacy }", "./legacy, coverage: shell }");
        let project = project.file("parity.yaml", config);
        project.commit();
        project.run_on("linux").exits(0);
        project.decides(decision);
    }
}
