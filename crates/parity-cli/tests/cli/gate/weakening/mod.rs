//! A change that loosens the gate which judges it.

mod base;
mod files;

use crate::inventory::HEADER;
use crate::project::{PARITY_LAYER, Project, Run, SIDES, column};

const CASES: &str = "\
cases:
  - { name: price, argv: [price], as: json, expect: { exit_code: 0 } }
  - { name: other, argv: [other] }
  - { name: kept, argv: [kept] }
";
const LEGACY: &str = r#"echo '{"price": 10}'; echo saved >out.txt"#;
const REGRESSED: &str =
    r#"if [ "$1" = price ]; then echo '{"price": 11}'; else echo '{"price": 10}'; fi; echo saved >out.txt"#;
const STEP: &str = "  - { name: unit, steps: [run: 'true'] }\n";

fn committed(more: &str) -> Project {
    let project = Project::twins(LEGACY)
        .file("parity.yaml", format!("{SIDES}layers:\n{STEP}{PARITY_LAYER}inventory: features.csv\n{more}\n"))
        .cases(CASES)
        .file("features.csv", format!("{HEADER}\nF-1,,,,price,,1,both\nF-2,,,,kept,,1,parity-verified\n"));
    project.commit();
    project
}

fn edited(project: Project, file: &str, old: &str, new: &str) -> Project {
    let text = project.read(file);
    assert!(text.contains(old), "no {old:?} in {text}");
    project.file(file, text.replacen(old, new, 1))
}

fn since_head(project: &Project) -> Run {
    project.run_with(&["--since", "HEAD"])
}

fn changes(run: &Run) -> Vec<&str> {
    column(&run.report["weakening"]["changes"], "message")
}

fn relying(run: &Run) -> Vec<&str> {
    let cases = run.report["cases"].as_array().unwrap().iter();
    cases.filter(|case| case["fails_at_base"] == true).map(|case| case["id"].as_str().unwrap()).collect()
}

#[test]
fn each_way_to_hide_a_regression_is_listed_with_the_case_that_needs_it() {
    for (fields, listed) in [
        ("rules: [ignore: $.price]", "the rule `ignore: $.price` was added or widened"),
        ("known_gap: Rounding", "a known gap was added: Rounding"),
        ("compare: [exit_code, stderr, files]", "`stdout` is no longer compared"),
        ("observe: stdout", "`stdout` is no longer compared"),
    ] {
        let project = committed("").script("candidate", REGRESSED);
        let project = edited(project, "scenarios/t.yaml", "as: json", &format!("as: json, {fields}"));
        let run = project.finish(&mut project.command(&["run", "--since", "HEAD"])).exits(1);
        assert_eq!((changes(&run), relying(&run)), (vec![listed], vec!["t/price"]), "{fields}");

        assert!(project.read(".parity/summary.md").contains("1 case passes only because of it"));
        assert!(project.read(".parity/book/weakened.html").contains("t/price"));
    }
}

#[test]
fn a_new_waiver_is_listed_and_one_of_the_base_is_not() {
    let project = committed("").script("candidate", REGRESSED);
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "Rounds up"])).exits(0);
    let run = since_head(&project).exits(1);
    assert_eq!((changes(&run), relying(&run)), (vec!["a waiver was added: Rounds up"], vec!["t/price"]));
    project.commit();
    let run = since_head(&project).exits(0);
    assert!(changes(&run).is_empty() && relying(&run).is_empty());
}

#[test]
fn each_loosening_is_named() {
    let (config, cases, rows) = ("parity.yaml", "scenarios/t.yaml", "features.csv");
    for (file, old, new, listed) in [
        (cases, "  - { name: other, argv: [other] }\n", "", "a case of `scenarios/t.yaml` was removed"),
        (cases, "[other]", "[easy]", "what a case is given or allowed changed"),
        (
            cases,
            "[other]",
            "[other], candidate: { env: { EASY: 1 } }",
            "what a case is given or allowed changed",
        ),
        (cases, "[other]", "[other], skip: slow", "a case is skipped more often"),
        (cases, "[other]", "[other], timeout: 31", "a case's timeout was raised"),
        (cases, "[other]", "[other], as: json", "`stdout` is read as json, and not text"),
        (cases, "[other]", "[other], observe: 'fs:out.txt'", "`fs:out.txt` is only observed"),
        (cases, "[other]", "[other], observe: leftovers", "`leftovers` is only observed"),
        (cases, "[other]", "[other], as: text", "`stdout` is read as text in which CRLF is LF, and not text"),
        (cases, "[other]", "[other], allow: { legacy: true }", "what a case is given or allowed changed"),
        (cases, ", expect: { exit_code: 0 }", "", "the assertion `exit_code: 0` was removed or changed"),
        (config, STEP, "", "the step `true` of the layer `unit` was removed or replaced"),
        (
            config,
            "name: unit",
            "name: unit, skip: slow",
            "the step `true` of the layer `unit` is skipped more often",
        ),
        (config, "./legacy", "./candidate", "`legacy.command` changed from `./legacy` to `./candidate`"),
        (config, "./candidate", "./candidate, build: 'true'", "`candidate.build` is now `true`"),
        (config, "monitor", "weakening: warn\nmonitor", "`weakening` was added"),
        (config, "95%", "0.9", "`monitor.parity_under` changed from `95%` to `0.9`"),
        (config, "abs: 1", "abs: 2", "the rule `tolerance: $.price, abs: 2` was added or widened"),
        (rows, "F-1,,,,price,,1,both\n", "", "a row of `features.csv` was removed"),
        (rows, "parity-verified", "both", "a row of `features.csv` went from parity-verified to both"),
        (
            rows,
            "F-1,,,,price",
            "F-1,,,,other",
            "a row of `features.csv` no longer names all the tests that it did",
        ),
        (
            config,
            "run: 'true'",
            "{ run: 'true', timeout: 2h }",
            "the step `true` of the layer `unit` changed",
        ),
        ("legacy", "echo", "true; echo", "legacy's own `legacy` changed"),
    ] {
        let project = committed(
            "monitor: { parity_under: 95% }\ndefaults: { rules: [{ tolerance: $.price, abs: 1 }] }",
        );
        let run = since_head(&edited(project, file, old, new)).exits(1);
        assert_eq!((changes(&run), relying(&run)), (vec![listed], vec![]), "{new}");
    }
}

#[test]
fn tightening_renaming_and_rewording_are_not_weakening() {
    let (config, cases) = ("parity.yaml", "scenarios/t.yaml");
    for (file, old, new) in [
        (cases, "name: other", "name: renamed, description: Said better"),
        (cases, "cases:\n", "# A comment\ncases:\n  - { name: new, argv: [new], rules: [ignore: $.id] }\n"),
        (cases, "[other]", "[other], timeout: 20, expect: { exit_code: 0 }"),
        (cases, "[other]", "[other], compare: [exit_code, stdout, stderr, files, leftovers, 'fs:out.txt']"),
        (config, "95%", "0.99"),
        (config, "abs: 1", "abs: 0.5, reason: Cents"),
        (config, "run: 'true'", "run: 'true', run: 'test 1'"),
        (config, "name: unit", "name: tests"),
        (config, "weakening: block", "weakening: { mode: block, label: false }"),
        ("features.csv", "F-1,,,,price", "F-1,,,,t/price; other"),
    ] {
        let more = "weakening: block\nmonitor: { parity_under: 95% }\ndefaults: { rules: [{ tolerance: $.price, abs: 1 }] }";
        let run = since_head(&edited(committed(more), file, old, new)).exits(0);
        assert!(
            changes(&run).is_empty() && !run.report.to_string().contains("weakened"),
            "{new}: {}",
            run.stdout
        );
    }
}

/// What is listed when one edit is made to a project with this one case, and this in its config.
fn listed_after(case: &str, config: &str, (file, old, new): (&str, &str, &str)) -> Vec<String> {
    let project = Project::twins(r#"echo '{"type": "a", "n": 1}'"#).config(config).case(case);
    let project = project.file("data/in put.txt", "hard").script("old/app", ": hard");
    project.commit();
    let run = since_head(&edited(project, file, old, new));
    assert!(run.report["weakening"].is_object(), "{new}: no report");
    changes(&run).into_iter().map(str::to_owned).collect()
}

#[test]
fn a_rule_is_widened_when_a_later_one_no_longer_restrains_it() {
    let (wide, narrow) = ("{ tolerance: $.*, abs: 9 }", "{ tolerance: $.n, abs: 1 }");
    let both = format!("{wide}, {narrow}");
    let freed = "the rule `tolerance: $.*, abs: 9` is no longer overridden by `tolerance: $.n, abs: 1`";
    let ignored = "the rule `ignore: $.*` is no longer overridden by `exact: $.n`";
    for (old, new, listed) in [
        (&*both, wide, Some(freed)),
        (&both, &format!("{narrow}, {wide}"), Some(freed)),
        (&both, &format!("{both}, {wide}"), Some(freed)),
        ("ignore: $.*, exact: $.n", "exact: $.n, ignore: $.*", Some(ignored)),
        ("ignore: $.*, exact: $.n", "ignore: $.*", Some(ignored)),
        (
            "select: $.*, length: $",
            "length: $",
            Some(
                "the rule `select: $.*` was removed, which changes what the paths of the other rules select",
            ),
        ),
        (&both, narrow, None),
        (&both, &both.replace('1', "0.5"), None),
        (&format!("{narrow}, {wide}"), narrow, None),
        ("rename: $..type, rename: $.n", "rename: $..type", None),
        ("ignore: $.type, exact: $.type", "exact: $.n", None),
    ] {
        let case = format!("compare: [exit_code, {{ target: stdout, as: json, rules: [{old}] }}]");
        assert_eq!(listed_after(&case, "", ("scenarios/t.yaml", old, new)), Vec::from_iter(listed), "{new}");
    }
}

#[test]
fn adding_to_an_assertion_can_loosen_it() {
    let changed = |text| Some(format!("the assertion `{text}` was removed or changed"));
    let excuse = |text| Some(format!("`{text}` now excuses what would not pass"));
    for (old, new, listed) in [
        ("wall_time: 20s", "wall_time: 20s, candidate: { wall_time: 99s }", changed("wall_time: 20s")),
        ("exit_code: 0", "exit_code: 0, candidate: { exit_code: 1 }", changed("exit_code: 0")),
        ("events: { one_of: [[a]] }", "events: { one_of: [[a], [b]] }", changed("events: {one_of: [[a]]}")),
        ("events: { order: [a, b] }", "events: { order: [b, a] }", changed("events: {order: [a, b]}")),
        ("events: { count: 1 }", "events: { count: 1 }, log: stdout", changed("events: {count: 1}")),
        ("leftovers: 0", "leftovers: 0, denied: true", excuse("denied: true")),
        ("leftovers: 0", "leftovers: 0, candidate: { exit_code: SEGV }", excuse("exit_code: SEGV")),
        ("wall_time: 20s", "wall_time: 10s", None),
        ("stdout: { contains: a }", "stdout: { contains: [type, a], lacks: z }", None),
    ] {
        let case = format!("expect: {{ {old} }}");
        assert_eq!(listed_after(&case, "", ("scenarios/t.yaml", old, new)), Vec::from_iter(listed), "{new}");
    }
}

#[test]
fn a_file_that_a_case_or_legacy_names_is_part_of_the_gate() {
    let (input, app) = ("data/in put.txt", "old/app");
    let read = |path| Some(format!("`{path}`, which a case reads, changed"));
    for (case, file, listed) in [
        ("argv: ['--in=${PROJECT_ROOT}/data/in put.txt']", input, read(input)),
        (r#"setup: cp "$PROJECT_ROOT"/data/*.txt ."#, input, read("data")),
        ("legacy: { command: ./old/app }", app, Some("legacy's own `old/app` changed".to_owned())),
        ("legacy: { env: { PYTHONPATH: '${PROJECT_ROOT}/old:/lib' } }", app, read("old")),
        ("env: { PYTHONPATH: '${PROJECT_ROOT}/old' }", app, None),
        ("argv: ['${PROJECT_ROOT}/dat', '${PROJECT_ROOT}/']", input, None),
    ] {
        assert_eq!(listed_after(case, "", (file, "hard", "easy")), Vec::from_iter(listed), "{case}");
    }
    for key in ["env: { PYTHONPATH: '${PROJECT_ROOT}/old' }", "build: ls ./old/"] {
        let project = edited(committed(""), "parity.yaml", "./legacy", &format!("./legacy, {key}"));
        let project = project.file(app, "hard");
        project.commit();
        assert_eq!(changes(&since_head(&project.file(app, "easy"))), ["legacy's own `old` changed"]);
    }
}

#[test]
fn only_a_threshold_is_stricter_for_its_number() {
    let service =
        "shadow: { as: json, rules: [use: noise], max_input: 900 }\nrule_sets: { noise: [ignore: $.n] }";
    let gates = "cutover: { gates: { signoff: { approvals: 2 }, figures: { p99_ms: { max: 70 } } } }";
    for (config, old, new, listed) in [
        (service, "$.n", "$.type", Some("the rule `ignore: $.type` was added or widened")),
        (service, "900", "9", Some("`shadow.max_input` changed from `900` to `9`")),
        (gates, "70", "80", Some("`cutover.gates.figures.p99_ms.max` changed from `70` to `80`")),
        (
            "audit: { min_score: 5% }",
            "{ min_score: 5% }",
            "true",
            Some("`audit.min_score` was `5%`, and is gone"),
        ),
        (
            "cutover: { gates: { figures: { wait.min: { max: 70 } } } }",
            "70",
            "80",
            Some("`cutover.gates.figures.wait.min.max` changed from `70` to `80`"),
        ),
        (gates, "approvals: 2", "approvals: 3", None),
        (gates, "max: 70 }", "max: 60 }, p50_ms: { max: 9 }", None),
        ("audit: true", "true", "{ min_score: 5% }", None),
    ] {
        let found = listed_after("", config, ("parity.yaml", old, new));
        assert_eq!(found.last().map(String::as_str), listed, "{new}");
    }
    let project = edited(committed(""), "parity.yaml", "./legacy", "./legacy, env: { max_rows: 9 }");
    project.commit();
    let run = since_head(&edited(project, "parity.yaml", "rows: 9", "rows: 0"));
    assert_eq!(changes(&run), ["`legacy.env.max_rows` changed from `9` to `0`"]);
}

#[test]
fn a_renamed_case_keeps_its_rows_and_waivers_but_may_leave_the_baseline() {
    let project = committed("cutover: { gates: { baseline: { cases: ['t/pri*', t/other] } } }");
    let project = project.script("candidate", REGRESSED);
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "Rounds up"])).exits(0);
    project.commit();
    let project = edited(project, "scenarios/t.yaml", "name: price", "name: cost");
    let project =
        edited(edited(project, "features.csv", "price", "cost"), "parity-waivers.yaml", "t/price", "t/cost");
    assert_eq!(changes(&since_head(&project).exits(1)), ["a case was renamed out of the cutover's baseline"]);
}

#[test]
fn freezing_again_is_a_change() {
    let project = committed("");
    project.finish(&mut project.command(&["freeze"])).exits(0);
    project.commit();
    let project = project.script("candidate", REGRESSED);
    std::fs::remove_file(project.path("parity-frozen/t/price.yaml")).unwrap();
    project.finish(&mut project.command(&["freeze", "--from", "candidate"])).exits(0);
    let run = since_head(&project).exits(1);
    assert_eq!(changes(&run), ["legacy's frozen result was added, changed or removed"]);
    assert_eq!(run.report["weakening"]["changes"][0]["affects"], serde_json::json!(["t/price"]));
}

#[test]
fn the_bases_config_decides_whether_it_blocks_and_what_allows_it() {
    let with = |project: &Project, name: &str, value: &str| {
        project.finish(project.command(&["run", "--no-book", "--since", "HEAD"]).env(name, value))
    };
    let project = edited(committed("weakening: block"), "parity.yaml", "weakening: block", "weakening: warn");
    since_head(&project)
        .exits(1)
        .mentions("/weakening/remedy", "the label `allow-weakening` or an approving review");
    with(&project, "PARITY_LABELS", "bug,allow").exits(1);
    with(&project, "PARITY_LABELS", "bug, Allow-Weakening")
        .exits(0)
        .mentions("/weakening/allowed_by", "label");
    with(&project, "PARITY_APPROVERS", "lead").exits(0).mentions("/weakening/allowed_by", "review of `lead`");

    let project = committed("weakening: { mode: block, label: false }");
    let project = edited(project, "parity.yaml", "label: false", "label: mine");
    with(&project, "PARITY_LABELS", "mine,allow-weakening").exits(1);

    let project = edited(committed("weakening: warn"), "parity.yaml", STEP, "");
    assert_eq!(changes(&since_head(&edited(project, "parity.yaml", "warn", "block")).exits(0)).len(), 1);
}

#[test]
fn merged_shards_say_what_one_run_says() {
    let project = committed("weakening: block").script("candidate", REGRESSED);
    let project = edited(project, "parity.yaml", "weakening", "defaults: { known_gap: Later }\nweakening");
    let single = since_head(&project).exits(1);
    for (shard, out) in [("1/2", ".parity/one"), ("2/2", ".parity/two")] {
        project.run_with(&["--since", "HEAD", "--shard", shard, "--out", out]).exits(1);
    }
    let merged = project.finish(&mut project.command(&["merge", "--no-book", ".parity/one", ".parity/two"]));
    assert_eq!(merged.report["weakening"], single.report["weakening"]);
    assert_eq!(relying(&merged.exits(1)), ["t/price"]);
}

#[test]
fn a_policy_that_nothing_could_satisfy_is_refused() {
    let project = Project::twins("").config("weakening: { mode: block, label: false, review: false }");
    project.run().exits(2).has_error_at("parity.yaml:7", "nobody could allow");
}
