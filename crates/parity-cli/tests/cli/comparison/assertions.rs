//! `expect` in a run, and `parity assert` on saved output.

use crate::project::{Project, Run};

const LOG: &str = r#"{"id":1,"event_type":"start","start":1,"end":2}
{"id":2,"event_type":"tool.execution.started","actor":{"tool_name":"search"},"payload":{"args":{"q":"a","n":5},"tokens":10}}
{"id":3,"event_type":"tool.execution.started","actor":{"tool_name":"read"},"payload":{"args":"{\"path\":\"x\"}","tokens":20}}
{"id":4,"event_type":"end","start":3,"end":3,"cost":null}
"#;

fn assert_log(log: &str, expect: &str) -> Run {
    let project = Project::empty().file("events.jsonl", log).file("expect.yaml", expect);
    project.json(&["assert", "events.jsonl", "--expect", "expect.yaml"])
}

#[test]
fn each_assertion_on_a_saved_log_can_hold_and_can_fail() {
    let pairs = [
        ("events: { order: [start, end] }", "events: { order: [end, start] }", "`start` after `end`"),
        (
            "events: { select: '$[*].actor.tool_name', one_of: [[read], [search, read]] }",
            "events: { one_of: [[start, end]] }",
            "must have the events",
        ),
        (
            "events: { select: '$[?@.payload]', count: { min: 1, max: 2 } }",
            "events: { select: '$[?@.payload]', count: 3 }",
            "exactly 3",
        ),
        (
            "events: { select: $..error, count: 0 }",
            "events: { select: $..error, every: '@ > 0' }",
            "has no event at",
        ),
        (
            "events: { select: $..tokens, sum: { max: 30 } }",
            "events: { select: $..tokens, sum: { max: 29.9 } }",
            "at most 29.9",
        ),
        (
            "events: { select: $..tokens, every: '@ >= 10 && @ <= 20' }",
            "events: { select: $..cost, sum: { max: 5 } }",
            "must have a number",
        ),
        (
            "events: { select: '$[?@.end]', every: '@.end >= @.start' }",
            "events: { select: '$[?@.end]', every: '@.end > @.start' }",
            "`@.end > @.start`",
        ),
        ("events: { every: '@.id' }", "events: { every: '@.edn == @.strat || @.staus != 0' }", "first of 4"),
        ("events: { unique: id }", "events: { unique: event_type }", "never repeat"),
        ("events: { select: '$[*].id', unique: '@' }", "events: { unique: idd }", "must have a `idd`"),
        ("tools: [search, read]", "tools: [write]", "must call `write`"),
        (
            "tools: { called: [{ name: search, args: { n: 5.0 } }] }",
            "tools: { called: [{ name: search, args: { n: '5' } }] }",
            "must call `search` with",
        ),
        (
            "tools: { called: [{ name: read, args: { path: x }, count: 1 }] }",
            "tools: { called: [{ name: read, count: 0 }] }",
            "exactly 0 times",
        ),
        (
            "tools: { one_of: [[read, search], [search, read]] }",
            "tools: { one_of: [[search]] }",
            "must have the tool calls",
        ),
        (
            "expect: { stdout: { contains: search, lacks: write } }",
            "stdout: { lacks: read }",
            "must not write `read`",
        ),
        ("stdout: { line: '.*\"start\".*' }", "stdout: { line: start }", "a whole line"),
    ];
    for (holds, fails, message) in pairs {
        assert_log(LOG, holds).exits(0);
        assert_log(LOG, fails).exits(1).mentions("/differences/*/note", message);
    }
    assert_log(LOG, "events: { select: '$[?@.end]', every: '@.end > @.start' }")
        .reports("/differences/0/path", "$[3]");
}

#[test]
fn nothing_holds_of_a_log_that_is_empty_cut_short_or_not_understood() {
    for log in ["", "\n", &LOG[..LOG.len() - 9], "[{\"type\":\"error\"}]", "null"] {
        assert_log(log, "events: { select: \"$[?@.type=='error']\", count: 0 }").exits(1);
    }
    let never = "tools: { called: [{ name: rm, count: 0 }] }";
    assert_log(LOG, never).exits(0);
    assert_log("{\"type\":\"tool_use\",\"name\":\"rm\"}", never)
        .exits(1)
        .mentions("/differences/*/note", "`from`");
    assert_log(&format!("{LOG}{{\"tool_calls\":[{{\"name\":\"rm\"}}]}}"), never).exits(1);
    let elsewhere =
        "tools: { called: [rm], from: { select: \"$[?@.type=='tool_use']\", name: name, args: input } }";
    assert_log("{\"type\":\"tool_use\",\"name\":\"rm\"}", elsewhere).exits(0);
}

#[test]
fn assertions_that_assert_nothing_or_need_a_program_are_refused() {
    let wrong = [
        ("", "asserts nothing"),
        ("log: stdout", "asserts nothing"),
        ("events: { select: $..a }", "asserts nothing"),
        ("events: { count: {} }", "has no bound"),
        ("events: { every: '@.a >' }", "at character 6"),
        ("stdout: { contains: '' }", "empty text"),
        ("exit_code: 0", "unknown key `exit_code`"),
        ("exists: a", "only be checked in a folder"),
    ];
    for (expect, message) in wrong {
        assert_log(LOG, expect).exits(2).has_error_at("expect.yaml", message);
    }
}

#[test]
fn a_saved_folder_stands_for_the_sandbox() {
    let expect = "exists: '*/report.md'\nabsent: '**/*.lock'\nfiles: { '*/report.md': { contains: Done } }\nevents: { count: 4 }";
    let project = Project::empty()
        .file("run/x/events.jsonl", LOG)
        .file("run/x/report.md", "Done")
        .file("e.yaml", expect);
    project.json(&["assert", "run", "--expect", "e.yaml"]).exits(0);
    project
        .file("run/x/a.lock", "")
        .json(&["assert", "run", "--expect", "e.yaml"])
        .exits(1)
        .mentions("/differences/*/candidate", "x/a.lock");
}

#[test]
fn two_sides_that_are_wrong_alike_fail_and_no_known_gap_excuses_it() {
    let expected = ["expect:stdout $ changed: - | oops\n", "expect:stdout $ changed: oops\n | -"];
    Project::twins("echo oops")
        .case("expect: { stdout: { contains: Done } }\nknown_gap: later")
        .run()
        .differs(&expected);
    Project::twins("")
        .case("expect: { files: { absent.txt: { lacks: x } } }")
        .run()
        .exits(1)
        .notes("expect:fs:absent.txt", "no such file");
    Project::twins("touch a")
        .case("expect: { exists: [a, b] }")
        .run()
        .exits(1)
        .notes("expect:fs:b", "must leave");
}

#[test]
fn a_named_side_has_the_shared_assertions_and_its_own() {
    let fields = "compare: [exit_code]\nexpect:\n  log: stdout\n  events: { order: [a] }\n  candidate: { events: { order: [b] } }";
    let event = |name: &str| format!("echo '{{\"type\":\"{name}\"}}'");
    Project::pair(&event("a"), &format!("{}; {}", event("a"), event("b"))).case(fields).run().matches();
    Project::pair(&event("a"), &event("a"))
        .case(fields)
        .run()
        .exits(1)
        .notes("expect:stdout", "the candidate must have the event `b`");
    Project::pair(&event("a"), &event("b"))
        .case(fields)
        .run()
        .exits(1)
        .notes("expect:stdout", "the candidate must have the event `a`");
}

#[test]
fn lacks_sees_secrets_and_roots() {
    for unwanted in ["tok-Zq9", "<secret:", "${SANDBOX_ROOT}"] {
        let project = Project::twins("echo $MY_TOKEN; pwd")
            .config("secrets: MY_TOKEN")
            .case(&format!("expect: {{ stdout: {{ lacks: '{unwanted}' }} }}"));
        project
            .finish(project.command(&["run", "--no-book"]).env("MY_TOKEN", "tok-Zq9"))
            .exits(1)
            .notes("expect:stdout", "must not write");
        assert!(!project.read(".parity/report.json").contains("Zq9"));
    }
}

#[test]
fn a_reported_failure_keeps_its_partial_response_and_is_not_a_crash() {
    let fine =
        r#"echo '{"response":"all","is_error":false,"tool_calls":[{"name":"read","arguments":"{}"}]}'"#;
    let limited = r#"echo '{"response":"so far","is_error":true,"error_reason":"max_turns","tool_calls":[{"name":"read"}]}'"#;
    let fields = "compare: [exit_code]\nexpect: { result: stdout, log: stdout, tools: [read] }";
    Project::twins(fine).case(fields).run().matches();
    let run = Project::pair(fine, limited)
        .case(fields)
        .run()
        .differs(&["expect:stdout $.response changed: - | so far"]);
    let run = run.notes("expect:stdout", "the candidate reported a failure (`max_turns`)");
    assert!(!run.case().to_string().contains("crashed"));
    let run = Project::pair(fine, "kill -SEGV $$")
        .case(fields)
        .run()
        .exits(1)
        .mentions("/cases/0/differences/*/note", "the candidate crashed");
    assert!(!run.case().to_string().contains("reported a failure"));
    Project::twins("echo '{\"response\":\"\"}'")
        .case("expect: { result: stdout }")
        .run()
        .exits(1)
        .notes("expect:stdout", "neither true nor false");
    Project::twins(&format!("{limited} >a.json; {fine} >b.json"))
        .case("expect: { result: 'fs:*.json' }")
        .run()
        .exits(1);
}

#[test]
fn an_expectation_that_could_never_fail_is_refused() {
    let run = |fields: &str| Project::pair("echo a", "printf 'a\\n'").case(fields).run().exits(2);
    for expect in
        ["{}", "{ candidate: {} }", "{ denied: true }", "{ files: {} }", "{ legacy: { exit_code: 0 } }"]
    {
        run(&format!("only: candidate\nexpect: {expect}")).has_error_at("t.yaml", "could never fail");
    }
    run("only: legacy\nexpect: {}").has_error_at("t.yaml", "could never fail");
    for expect in [
        "events: { select: $..error, count: { min: 0 } }",
        "tools: [{ name: rm, count: { min: 0 } }]",
        "absent: ~/.apprc",
        "absent: ['${HOME}/.apprc']",
        "absent: ['${FILE}.bak']",
    ] {
        run(&format!("expect: {{ {expect} }}")).has_error_at("t.yaml:3", "could never fail");
    }
    for expect in ["log: stdout", "log: stdout, exit_code: 0", "candidate: { log: stdout }"] {
        run(&format!("expect: {{ {expect} }}")).has_error_at("t.yaml:3", "this `log` has no assertion");
    }
}

#[test]
fn a_carriage_return_can_be_looked_for() {
    let run = |expect: &str| {
        Project::pair(r"printf 'a\r\n'", r"printf 'a\015\n'")
            .case(&format!("expect: {{ stdout: {expect} }}"))
            .run()
    };
    run(r#"{ lacks: "\r\n" }"#).exits(1).notes("expect:stdout", "must not write");
    run(r#"{ contains: ["a\r\n", "a\n"], line: a }"#).matches();
}
