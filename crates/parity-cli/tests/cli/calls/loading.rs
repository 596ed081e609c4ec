//! How calls are named, and what is refused.

use super::library;
use crate::project::column;

fn names(calls: &str, fields: &str) -> Vec<String> {
    let run = library("cat", "cat").file("calls.jsonl", calls).case(fields).run().exits(0);
    column(&run.report["cases"], "name").into_iter().map(str::to_owned).collect()
}

#[test]
fn a_call_is_named_by_its_key_or_else_by_itself() {
    let calls = "\u{feff}{\"f\": \"add\", \"a\": [1]}\r\n\r\n{\"f\": \"add\", \"a\": [2]}";
    assert_eq!(names(calls, "calls: calls.jsonl\nkey: [f, a.0]"), ["only[add, 1]", "only[add, 2]"]);
    assert_eq!(names("7\n\"x\"\n7\n", "calls: calls.jsonl"), ["only[7]", "only[\"x\"]", "only[7 #2]"]);
}

#[test]
fn a_call_reaches_the_driver_as_it_is_written() {
    let call = r#"{"n": 1, "z": 1.10, "a": 12345678901234567890123, "s": "${SANDBOX_ROOT}"}"#;
    let run = library("cat", "exec sed -u 's/.*/0/'").file("calls.jsonl", call).run().exits(1);
    run.reports("/cases/0/legacy/stdout", format!("{call}\n"));
}

#[test]
fn a_wrong_call_is_refused_at_its_line() {
    for (calls, line, message) in [
        ("{\"n\": 1}\n\n{\"n\": 2", 3, "not JSON"),
        ("{\"n\": 1}\n{\"m\": 2}", 2, "has no `n`"),
        ("{\"n\": 1}\n{\"n\": 1, \"m\": 2}", 2, "on line 1"),
        ("", 1, "gives no case"),
    ] {
        let project = library("cat", "cat").file("calls.jsonl", calls);
        project.run().exits(2).has_error_at(&format!("calls.jsonl:{line}"), message);
    }
}

#[test]
fn what_has_no_meaning_for_a_call_is_refused() {
    for (fields, message) in [
        ("stdin: x", "`stdin`"),
        ("runs: [{ argv: [a] }, { argv: [b] }]", "`runs`"),
        ("terminal: true", "`terminal`"),
        ("compare: [stdout, wall_time]", "a measurement"),
        ("compare: [stdout, 'fs:out']", "a path"),
        ("compare: [exit_code]", "leave out the replies"),
    ] {
        library("cat", "cat").with_calls(fields).run().exits(2).has_error_at("t.yaml:2", message);
    }
    library("cat", "cat").case("key: n").run().exits(2).has_error_at("t.yaml:3", "add `calls: FILE`");
}
