//! The shipped targets for agent harnesses pass on noise and fail on a real change.

use crate::project::{Project, Run, column};

const BODY: &str = "The login form accepts any password for the admin user, so the session can be taken.";

/// What a run leaves, by path. `n` seeds all its noise: ids, times, order, names and wording.
fn artifacts(n: usize) -> Vec<(String, String)> {
    let event = |agent: &str, kind: &str, tool: &str, payload: &str| {
        format!(
            r#"{{"timestamp":{n},"trace_id":"t{n}","event_type":"{kind}","actor":{{"agent_id":"{agent}{n}","tool_name":"{tool}"}},"payload":{payload}}}"#
        )
    };
    let tokens = if n == 1 {
        r#"{"prompt_tokens":1000,"completion_tokens":200,"total_tokens":1200}"#
    } else {
        r#"{"input_tokens":1050,"output_tokens":190,"total_tokens":1240}"#
    };
    let mut events = [
        event("root", "agent.created", "", "{}"),
        event(
            "root",
            "tool.execution.started",
            "browser",
            r#"{"args":{"url":"/login","flags":["a"],"parent_id":5}}"#,
        ),
        event("child", "agent.created", "", &format!(r#"{{"parent_id":"root{n}"}}"#)),
        event("child", "tool.execution.started", "terminal", r#"{"args":{"argv":"ls"}}"#),
        event("root", "usage", "", tokens),
    ];
    let mut findings =
        [r#""target":"app","endpoint":"/a","severity":"high""#, r#""target":"app","severity":"low""#]
            .map(|it| format!(r#"{{"id":"f{n}",{it}}}"#));
    let mut notes = ["auth", "scope"].map(|title| {
        format!(r#"{{"id":"{title}{n}","category":"web","title":"{title}","body":"{BODY}{n}"}}"#)
    });
    let mut sections = ["## Summary\n\nCWE-79 twice: CWE-79.\n", "## Details\n\nAnd CWE-89.\n"];
    if n != 1 {
        events.swap(1, 2);
        findings.reverse();
        notes.reverse();
        sections.reverse();
    }
    let files = [
        ("events.jsonl".to_owned(), events.join("\n")),
        (format!("findings/a{n}.json"), findings[0].clone()),
        (format!("findings/b{n}.json"), findings[1].clone()),
        ("findings.csv".to_owned(), format!("id,target,cve,score\n{n},app,CVE-1,9.8\n")),
        ("notes.jsonl".to_owned(), notes.join("\n")),
        (
            "report.md".to_owned(),
            format!("# Report\n\n{}\n{BODY}{}\n", sections.join("\n"), " Now.".repeat(n)),
        ),
        (format!("pages/login-{n}abcdef0.md"), format!("{BODY}{n}")),
        ("invoice-10000001.txt".to_owned(), "paid".to_owned()),
    ];
    files.map(|(name, text)| (format!("runs/scan-{n}f00dcafe/{name}"), text)).into()
}

/// Runs the harness after an edit to the candidate's paths and texts.
fn run_with(compare: &str, edit: impl Fn(String) -> String) -> Run {
    let copy = |side: &str, n: usize| {
        format!("cp -R \"$PROJECT_ROOT/left/{side}/.\" .; echo done at 10:00:0{n}; echo warning {n} >&2")
    };
    let mut project =
        Project::pair(&copy("legacy", 1), &copy("candidate", 2)).case(&format!("compare: {compare}"));
    for (name, text) in artifacts(1) {
        project = project.file(&format!("left/legacy/{name}"), text);
    }
    for (name, text) in artifacts(2) {
        project = project.file(&format!("left/candidate/{}", edit(name)), edit(text));
    }
    project.run()
}

/// The shipped target `name` alone.
fn only(name: &str) -> String {
    let all = "stdout stderr events tool-calls tool-arguments input-tokens output-tokens total-tokens findings findings-table \
               report-headings report-length report-weaknesses notes pages other-files";
    format!(
        "[{{ use: agent-harness, without: [{}] }}]",
        all.split_whitespace().filter(|other| *other != name).collect::<Vec<_>>().join(", ")
    )
}

#[test]
fn one_line_passes_on_all_the_noise() {
    let run = run_with("[use: agent-harness]", |text| text).matches();
    assert_eq!(run.case()["differences"], serde_json::json!([]));
}

#[test]
fn each_target_alone_catches_its_own_kind_of_change() {
    let longer = format!("{BODY}{BODY} Now.");
    let changes = [
        ("events", r#""parent_id":"root2""#, r#""parent_id":"child2""#, "$[2].payload.parent_id"),
        ("events", r#""usage""#, r#""used""#, "$[4].event_type"),
        ("tool-calls", "terminal", "shell", "$[1]"),
        ("tool-calls", r#""argv":"ls""#, r#""argv":["ls"]"#, "$[1].args.argv"),
        ("tool-arguments", r#"["a"]"#, r#"["a","-rf"]"#, "$[0].args.flags[1]"),
        ("tool-arguments", r#""parent_id":5"#, r#""parent_id":9"#, "$[0].args.parent_id"),
        ("input-tokens", "1050", "1051", "$"),
        ("output-tokens", ":190", ":189", "$"),
        ("total-tokens", "1240", "9000", "$"),
        ("findings", "high", "medium", "$[0].severity"),
        ("findings-table", "9.8", "5.0", "$[0].score"),
        ("report-headings", "## Details", "## Detail", "$[1]"),
        ("report-length", &format!("{BODY} Now."), &longer, "$"),
        ("report-weaknesses", "twice: CWE-79", "twice: CWE-89", "$[1]"),
        ("notes", "any password", "no passwords ever", "$[0].body"),
        ("pages", "any password", "no passwords ever", "$"),
        ("pages", "login-", "logout-", "$"),
        ("other-files", "10000001", "99999999", "$"),
    ];
    for (target, before, after, path) in changes {
        let edit = |text: String| text.replace(before, after);
        run_with("[use: agent-harness]", edit).exits(1);
        // Alone, `other-files` would take every file for its own.
        if target != "other-files" {
            run_with(&only(target), |text| text).matches();
            assert_eq!(
                column(&run_with(&only(target), edit).exits(1).case()["differences"], "path")[0],
                path,
                "{target}"
            );
        }
    }
}

#[test]
fn a_difference_says_which_of_the_event_logs_targets_found_it() {
    let run = run_with("[use: agent-harness]", |text| text.replace("1240", "9000")).exits(1);
    assert_eq!(
        column(&run.case()["differences"], "note"),
        ["outside the tolerance; compared as `total-tokens`"]
    );
}

#[test]
fn argument_values_may_differ_where_only_their_shapes_are_compared() {
    run_with(&only("tool-calls"), |text| text.replace("/login", "/signin")).matches();
}

#[test]
fn events_that_only_the_candidate_emits_are_for_review_and_lost_ones_block() {
    let heartbeat = r#"{"event_type":"heartbeat","actor":{"agent_id":"root2"},"payload":{"message_id":"m"}}"#;
    let added = |text: String| {
        if text.contains("event_type") {
            format!("{heartbeat}\n{}", text.replace("\"trace_id\"", "\"sdk\":2,\"trace_id\""))
        } else {
            text
        }
    };
    let run = run_with("[use: agent-harness]", added).matches();
    assert_eq!(column(&run.case()["differences"], "kind"), ["extra"; 6]);
    let lost = |text: String| {
        text.lines().filter(|line| !line.contains("\"payload\":{}")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(column(&run_with(&only("events"), lost).exits(1).case()["differences"], "kind"), ["missing"]);
}

#[test]
fn the_event_order_can_be_made_strict_or_free_and_event_types_dropped() {
    let events = |rules: &str| {
        only("events").replace("without:", &format!("with: {{ events: {{ rules: [{rules}] }} }}, without:"))
    };
    let reversed = |text: String| {
        if text.contains("event_type") { text.lines().rev().collect::<Vec<_>>().join("\n") } else { text }
    };
    run_with(&events("exact: $"), |text| text).exits(1);
    run_with(&events(""), reversed).exits(1);
    run_with(&events("unordered: $"), reversed).matches();
    run_with(&events("ignore: \"$[?@.event_type=='usage']\""), |text| text.replace("\"usage\"", "\"used\""))
        .matches();
    run_with(&events("").replace("events: {", "evnts: {"), |text| text)
        .exits(2)
        .has_error_at("t.yaml", "did you mean `events`?");
}

#[test]
fn only_the_event_log_is_required_and_it_must_have_events() {
    let harness = |script: &str| Project::twins(script).case("compare: [use: agent-harness]").run();
    harness("echo '{\"event_type\":\"a\"}' >events.jsonl").matches();
    harness("echo '{\"event_type\":\"a\"}' >events.jsonl; echo plain >report.md").matches();
    harness(": >events.jsonl").errs("legacy has no record");
    harness("").errs("exists on neither side");
}

#[test]
fn stderr_may_be_worded_differently_but_not_vanish() {
    let compare = |legacy, candidate| {
        Project::pair(legacy, candidate).case(&format!("compare: {}", only("stderr"))).run()
    };
    compare("echo no such file >&2", "echo not found >&2").matches();
    compare("echo no such file >&2", "").differs(&["stderr $ changed: \"not empty\" | \"empty\""]);
}

#[test]
fn the_changes_to_one_note_keep_their_order() {
    let log = |first: &str, second: &str| {
        format!("printf '{{\"op\":\"%s\",\"title\":\"t\"}}\\n' {first} {second} >notes.jsonl")
    };
    Project::pair(&log("create", "delete"), &log("delete", "create"))
        .case(&format!("compare: {}", only("notes")))
        .run()
        .exits(1);
}

#[test]
fn any_listed_call_sequence_is_accepted() {
    let rules =
        "[select: '$[*].tool', { mask: $, like: { one_of: [[search, read], [list, search, read]] } }]";
    let calls = |tools: &str| format!("printf '{{\"tool\":\"%s\"}}\\n' {tools}");
    let compare = |candidate| {
        Project::pair(&calls("search read"), &calls(candidate))
            .case(&format!("compare: [{{ target: stdout, as: jsonl, rules: {rules} }}]"))
            .run()
    };
    compare("list search read").matches();
    compare("read search").exits(1);
}

#[test]
fn a_linters_records_pair_by_key_whatever_their_wording() {
    let rules = r"[{ extract: '^(?<file>[^:\s]+):(?<line>\d+):\d+: (?<code>[A-Z]\d+)', rest: ignore }, { unordered: $, key: [file, line] }]";
    let legacy = "echo 'a.py:1:1: F401 unused'; echo 'b.py:2:80: E501 too long'";
    let compare = |candidate| {
        Project::pair(legacy, candidate)
            .case(&format!("compare: [{{ target: stdout, rules: {rules} }}]"))
            .run()
    };
    compare("echo 'b.py:2:89: E501 Line too long'; echo 'a.py:1:8: F401 [*] unused'; echo Found 2 errors.")
        .matches();
    compare("echo 'b.py:2:89: E502 other'; echo 'a.py:1:8: F401 unused'")
        .differs(&["stdout $[1].code changed: \"E501\" | \"E502\""]);
}
