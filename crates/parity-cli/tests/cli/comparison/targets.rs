//! Rules, measurements and observations in a run, and how its views show them.

use crate::project::{Project, column};

#[test]
fn rules_from_every_level_apply_and_each_is_reported_once() {
    let config =
        "rule_sets:\n  clock: [{ use: timestamps, reason: the clock }]\ndefaults: { rules: [use: clock] }";
    let cases = "rule_sets:
  pids: [use: clock, { match: 'pid \\d+', replace: pid }]
defaults: { rules: [use: pids] }
cases:
  - { name: a, rules: [ignore: $..typo] }
  - { name: b, compare: [{ target: stderr, rules: [use: ansi] }] }
";
    let script = |time: &str| format!("echo {time} pid $$; echo {time} >&2; echo pid $$ >file");
    let project = Project::pair(&script("10:00:00"), &script("11:00:00")).config(config).cases(cases);
    let run = project
        .finish(&mut project.command(&["run"]))
        .exits(0)
        .reports("/rules/0/hidden", 3)
        .reports("/rules/0/reason", "the clock")
        .reports("/rules/2/matched", 0)
        .reports("/rules/2/hidden", 0);
    let rules = &run.report["rules"];
    assert_eq!(
        column(rules, "rule"),
        ["use: timestamps", "match: pid \\d+, replace: pid", "ignore: $..typo", "use: ansi"]
    );
    assert_eq!(
        (&rules[1]["hidden"], &rules[1]["set"], &rules[1]["source"]["line"]),
        (&2.into(), &"pids".into(), &2.into())
    );
    assert!(project.read(".parity/book/overlooked.html").contains("! never applied"));
    assert!(project.read(".parity/summary.md").contains("4 rules hid 5 differences; 2 hid nothing"));
}

#[test]
fn a_rule_that_replaces_an_artifact_needs_a_target() {
    Project::twins("").case("rules: [extract: a]").run().exits(2).has_error_at("t.yaml:3", "every target");
    Project::twins("")
        .case("compare: [{ target: exit_code, rules: [ignore: $] }]")
        .run()
        .exits(2)
        .has_error_at("t.yaml:3", "compared exactly");
    Project::twins("")
        .case("compare: [{ target: 'fs:*', merge: true }]")
        .run()
        .exits(2)
        .has_error_at("t.yaml:2", "`merge` joins");
}

#[test]
fn the_programs_own_names_can_be_hidden() {
    let usage = |more: &str| format!("echo \"usage: $0 ($(basename $0)) {more}\"");
    Project::pair(&usage(""), &usage("")).run().exits(1).hints("`use: program-name`");
    Project::pair(&usage(""), &usage("")).case("rules: [use: program-name]").run().matches();
    Project::pair(&usage("legacy-mode"), &usage("candidate-mode"))
        .case("rules: [use: program-name]")
        .run()
        .exits(1);
}

#[test]
fn a_glob_pairs_files_by_name_unless_it_is_one_unordered_list() {
    let project =
        Project::pair("echo 1 >a.json; echo 2 >b.json; echo x >c.txt", "echo 2 >a.json; echo 1 >z.json");
    let project = project.case("compare: [\"jsonfs:*.json\"]");
    project.run().differs(&[
        "jsonfs:a.json $ changed: 1 | 2",
        "jsonfs:b.json $ missing: 2\n | -",
        "jsonfs:z.json $ extra: - | 1\n",
    ]);
    let project = project.case("compare: [{ target: \"jsonfs:*.json\", rules: [unordered: $] }]");
    project.run().matches();
    project.case("compare: [exit_code, \"fs:*.jsno\"]").run().errs("exists on neither side");
}

#[test]
fn a_log_with_no_record_proves_nothing() {
    let fields = |more: &str| format!("compare: [exit_code, {{ target: \"fs:log\", as: jsonl{more} }}]");
    Project::twins(": >log").case(&fields("")).run().errs("legacy has no record");
    Project::pair(": >log", "echo 1 >log")
        .case(&fields(", extra: review"))
        .run()
        .errs("legacy has no record");
    Project::twins(": >log").case(&fields(", optional: true")).run().matches();
}

#[test]
fn extras_for_review_are_listed_in_every_view_and_do_not_block() {
    let project =
        Project::pair("echo a", "echo a; echo added").case("compare: [{ target: stdout, extra: review }]");
    let run = project.finish(&mut project.command(&["run", "--verbose"])).matches().says("extra, for review");
    assert_eq!(run.case()["differences"][0]["review"], true);
    assert!(project.read(".parity/book/review.html").contains("added"));
    assert!(project.read(".parity/summary.md").contains("listed for review"));
}

#[test]
fn many_extras_for_review_do_not_crowd_out_a_difference_that_blocks() {
    let fields = "compare: [{ target: stdout, as: lines, extra: review }, stderr]";
    let run = Project::pair("echo 1", "seq 500; echo x >&2").case(fields).run().exits(1);
    assert_eq!(run.case()["differences"][0]["target"], "stderr");
}

#[test]
fn a_trace_reports_its_first_divergence() {
    let project = Project::pair("seq 5", "seq 5 | grep -v 3").case("as: jsonl");
    let run = project
        .finish(&mut project.command(&["run"]))
        .differs(&["stdout $[2] missing: 3 | -"])
        .reports("/cases/0/traces/0/first_divergence", "$[2]");
    let digest = run.case()["traces"][0]["candidate"]["sha256"].as_str().unwrap();
    assert!(project.read(".parity/book/differences.html").contains(digest));
}

#[test]
fn wall_time_is_compared_only_when_the_case_asks() {
    Project::pair("echo done", "sleep 0.5; echo done").run().matches();
    Project::pair("sleep 2", "sleep 2.1").case("compare: [wall_time]").run().matches();
    let run = Project::pair("", "sleep 2")
        .case("compare: [wall_time]")
        .run()
        .exits(1)
        .notes("wall_time", "tolerance");
    assert_eq!(run.case()["differences"][0]["target"], "wall_time");
    Project::pair("", "sleep 0.3")
        .case("expect: { candidate: { wall_time: 100ms } }")
        .run()
        .exits(1)
        .notes("expect:wall_time", "100ms");
}

#[test]
fn peak_memory_is_each_programs_own() {
    let hold = |megabytes: usize| format!("dd if=/dev/zero of=/dev/null bs={megabytes}M count=1 2>/dev/null");
    Project::pair(&hold(100), &hold(110)).case("compare: [peak_memory]").run().matches();
    Project::pair(&hold(100), "").case("compare: [peak_memory]").run().exits(1);
    let bound = "expect: { candidate: { peak_memory: 80MB } }";
    let run = Project::pair(&hold(100), &hold(30)).case(bound).run().matches();
    assert!(run.case()["legacy"]["peak_memory_bytes"].as_u64().unwrap() > 100 << 20);
    Project::pair("", &hold(100)).case(bound).run().exits(1).notes("expect:peak_memory", "80000000 bytes");
}

#[test]
fn observations_are_shown_hashed_and_bounded_and_never_compared() {
    let fields = "observe: [stderr, \"fs:debug/*\", \"fs:absent\"]";
    let project = Project::pair(
        "mkdir debug; printf abc >debug/log",
        "mkdir debug; seq 100000 >debug/log; echo '<b>' >&2",
    )
    .case(fields);
    let run = project.finish(&mut project.command(&["run"])).matches();
    let observations = &run.case()["observations"];
    assert_eq!(column(observations, "target"), ["stderr", "fs:debug/log", "fs:absent"]);
    assert_eq!(
        observations[1]["legacy"]["sha256"],
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
    let long = &observations[1]["candidate"];
    assert!(
        long["bytes"] == 588_895 && long["truncated"] == true && long["text"].as_str().unwrap().len() < 8300
    );
    assert!(project.read(".parity/book/review.html").contains("&lt;b&gt;"));
    project.script("candidate", "touch other").run().exits(1);
}

#[test]
fn a_target_that_could_not_have_differed_proves_nothing() {
    let write = |text: &str| format!("mkdir d; echo {text} >d/f");
    for rule in ["ignore: $", "{ extract: x, rest: ignore, optional: true }"] {
        for path in ["d", "d/f"] {
            let fields = format!("compare: [{{ target: 'fs:{path}', rules: [{rule}] }}]");
            Project::pair(&write("a"), &write("b")).case(&fields).run().errs("the rules removed all");
        }
    }
    let review = "compare: [{ target: stdout, extra: review }]";
    Project::pair("", "echo anything").case(review).run().errs("nothing was left to compare");
    Project::twins("mkdir d; : >d/f; ln -s f d/l").case("compare: ['fs:d']").run().matches();
}
