//! How stdout and stderr are compared.

use crate::project::Project;

#[test]
fn a_trailing_newline_counts_and_is_made_visible() {
    Project::pair("printf 'ok\\n\\n'", "printf ok")
        .run()
        .differs(&["stdout $ changed: ok\n\n | ok"])
        .says("- ok↵\n");
}

#[test]
fn crlf_is_lf_as_text_but_not_as_bytes() {
    let project = Project::pair("printf 'a\\r\\nb'", "printf 'a\\nb'").case("as: text");
    project.run().matches();
    project.case("as: bytes").run().differs(&["stdout $ changed: \r\nb | \nb"]).notes("stdout", "offset 1");
}

#[test]
fn bytes_that_are_not_utf8_are_compared_and_stored_exactly() {
    let run =
        Project::pair("printf 'A\\377'", "printf 'A\\376'").run().differs(&["stdout $ changed: 41ff | 41fe"]);
    assert_eq!(run.says("- A⟨FF⟩").case()["differences"][0]["encoding"], "hex");
    Project::twins("printf 'A\\377'").run().matches();
}

#[test]
fn the_streams_are_compared_apart() {
    Project::pair("echo a", "echo a >&2")
        .run()
        .differs(&["stdout $ missing: a\n | -", "stderr $ extra: - | a\n"]);
}

#[test]
fn only_the_named_targets_are_compared() {
    Project::pair("echo a; echo b >&2; touch c", "echo a; exit 1").case("compare: [stdout]").run().matches();
}

#[test]
fn a_difference_far_into_a_long_line_is_the_part_that_is_kept() {
    let long = |end: &str| format!("printf '%020000d{end}' 0");
    let run = Project::pair(&long("left"), &long("right")).run().exits(1);
    let difference = &run.case()["differences"][0];
    assert_eq!(difference["truncated"], true);
    assert!(difference["candidate"].as_str().unwrap().ends_with("0right"));
}

#[test]
fn differences_past_the_limit_are_counted() {
    let run = Project::pair("seq 1000", "seq 1000 | sed '/0$/s/$/!/; /5$/d'").run().exits(1);
    assert_eq!(run.case()["differences"].as_array().unwrap().len(), 100);
    assert_eq!(run.case()["differences_omitted"], 100);
}

#[test]
fn patterns_rewrite_stdout_and_nothing_else() {
    let fields = r#"stdout_normalize_patterns: [{ match: "pid \\d+", replace: "pid N" }]"#;
    Project::pair("echo pid 1 up", "echo pid 22 up").case(fields).run().matches();
    Project::pair("echo pid 1 up", "echo pid 22 down")
        .case(fields)
        .run()
        .differs(&["stdout $ changed: pid N up\n | pid N down\n"]);
    Project::pair("echo pid 1 >&2", "echo pid 2 >&2").case(fields).run().exits(1);
}

#[test]
fn a_group_in_a_replacement_is_kept_in_either_dialect() {
    for group in ["\\1", "$1", "${1}", "\\g<word>", "${word}", "$word"] {
        let fields = format!(
            "stdout_normalize_patterns: [{{ match: '(?P<word>\\w+)=\\d+(?=ms$)', replace: '{group}=N' }}]"
        );
        Project::pair("echo a=1ms", "echo b=2ms")
            .case(&fields)
            .run()
            .differs(&["stdout $ changed: a=Nms\n | b=Nms\n"]);
    }
}

#[test]
fn auto_reads_json_only_when_both_sides_write_it() {
    Project::pair(r#"echo '{"a":1,"b":2}'"#, r#"echo '{"b": 2.0, "a": 1}'"#).case("as: auto").run().matches();
    Project::pair("echo '[1]'", "echo '[1'")
        .case("as: auto")
        .run()
        .differs(&["stdout $ changed: [1]\n | [1\n"]);
}
