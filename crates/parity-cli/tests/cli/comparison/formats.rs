//! What each format takes for the same, and that none loses anything in parsing.

use crate::comparison::saved::CompareOptions;

#[track_caller]
fn assert_format(format: &str, same: &[(&str, &str)], different: &[(&str, &str)]) {
    for (legacy, candidate) in same {
        CompareOptions(format, "").equal(legacy, candidate);
    }
    for (legacy, candidate) in different {
        assert_eq!(
            CompareOptions(format, "").diff(legacy, candidate).code,
            Some(1),
            "{legacy:?} and {candidate:?}"
        );
    }
}

#[test]
fn text_and_bytes() {
    assert_format(
        "text",
        &[("a\r\nb", "a\nb"), ("", "")],
        &[("ok\n\n", "ok"), ("a", "\u{feff}a"), ("a\r", "a")],
    );
    CompareOptions("bytes", "").differ("a\r\nb", "a\nb", &["$ changed: \r\nb | \nb"]).notes("l", "offset 1");
    CompareOptions("text", "").diff(b"A\xFF", b"A\xFE").exits(1);
    CompareOptions("text", "").diff(b"A\xFF", b"A\xFF").exits(0);
    CompareOptions("text", "").diff(b"ab\0c", b"ab\0d").exits(1).notes("l", "offset 3");
}

#[test]
fn lines() {
    assert_format("lines", &[("\u{feff}a\r\nb", "a\nb\n")], &[("a\n\nb", "a\nb"), ("a ", "a")]);
    CompareOptions("lines", "").differ("a\nb\nc\n", "a\nc\n", &["$[1] missing: \"b\" | -"]);
}

#[test]
fn json() {
    let same = [
        ("[7,[{\"a\":7}]]", "[7.0,[{\"a\":0.7e1}]]"),
        ("\u{feff}{\r\n}\r\n", "{}"),
        ("-0", "0"),
        ("1e400", "10e399"),
        ("[]", "[]"),
    ];
    let different = [
        ("7", "\"7\""),
        ("0.1", "0.10000000000000000000001"),
        ("{\"a\":null}", "{}"),
        ("[]", "{}"),
        ("10", "1"),
        ("[[1],[2]]", "[[1,2]]"),
    ];
    assert_format("json", &same, &different);
}

#[test]
fn json_may_hold_the_numbers_that_python_writes() {
    let (nan, null) = (r#"{"mean": NaN, "n": 0}"#, r#"{"mean": null, "n": 0}"#);
    CompareOptions("json", "").differ(nan, null, &["$.mean changed: NaN | null"]);
    CompareOptions("json", "- ignore: $.mean").equal(nan, null);
    let different = [("[Infinity]", "[-Infinity]"), ("[NaN]", "[\"NaN\"]"), ("[NaN]", "[nan]")];
    for format in ["json", "jsonl"] {
        assert_format(format, &[("[NaN,-Infinity]", "[ NaN, -Infinity ]")], &different);
    }
    for rule in ["mask: $.mean, like: number", "tolerance: $.mean, abs: 9", "shape: $", "rename: $.mean"] {
        let rules = format!("- {{ {rule} }}");
        let terms = CompareOptions("json", &rules);
        terms.diff(nan.replace("NaN", "1.5"), nan).exits(1);
        terms.equal(nan, nan);
    }
}

#[test]
fn jsonl() {
    let different = [("{\"a\":1}\n{\"a\":1}\n", "{\"a\":1}\n"), ("1\n2\n", "2\n1\n"), ("1\n", "")];
    assert_format("jsonl", &[("\u{feff}{\"a\":1}\r\n\r\n \n[2]", "{ \"a\": 1.0 }\n[2]\n")], &different);
}

#[test]
fn csv() {
    let same = [
        ("\u{feff}a,b\r\n1,\"x, \"\"y\"\"\"\r\n\r\n", "b,a\n\"x, \"\"y\"\"\",\"1\""),
        ("a;b\n1,5;2\n", "\"a\";b\n\"1,5\";2\n"),
    ];
    let different = [
        ("a\n007\n", "a\n7\n"),
        ("a,b\n1,2\n", "a;b\n1;2\n"),
        ("a,b\n", "a,c\n"),
        ("a,b,c\n1,2\n", "a,b\n1,2\n"),
        ("a\n1,2\n", "a\n1,3\n"),
        ("a,a\n1,2\n", "a,a\n3,2\n"),
    ];
    assert_format("csv", &same, &different);
    CompareOptions("csv", "").differ("id\tv\n1\ta\n", "id\tv\n1\tb\n", &["$[0].v changed: \"a\" | \"b\""]);
}

#[test]
fn a_blank_line_is_a_record_except_at_the_end_of_a_table_of_several_columns() {
    CompareOptions("csv", "").differ(
        "email\na@x\n\nb@x\n",
        "email\na@x\nb@x\n",
        &[r#"$[1] missing: {"email":""} | -"#],
    );
    let same = [
        ("email\r\na\r\n\r\nb\r\n", "email\na\n\"\"\nb"),
        ("email\r\r\na\r\r\n", "email\ra\r"),
        ("a,b\n1,2\n3,4\r\n\r\n\n", "a,b\n1,2\n3,4"),
    ];
    let different =
        [("e\na\n\n", "e\na\n"), ("e\n\na\n", "e\na\n"), ("e\n\n", "e\n"), ("e\n\n\na", "e\n\na")];
    assert_format("csv", &same, &different);
    let with_blank_line =
        [("a,b\n1,2\n\n3,4\n", "a,b\n1,2\n3,4\n"), ("a,b\n1,2\n\n3,4\n", "a,b\n1,2\n,\n3,4\n")];
    assert_format("csv", &[], &with_blank_line);
    assert_format("{ csv: { header: false } }", &[], &with_blank_line);
}

#[test]
fn yaml_tags_are_compared_as_resolved() {
    let tagged =
        |handle: &str, prefix: &str| format!("%TAG !{handle}! tag:{prefix},2020:\n---\n!{handle}!cart x");
    let (shop, other, renamed) =
        (tagged("s", "shop.example"), tagged("s", "till.example"), tagged("t", "shop.example"));
    let same =
        [(&*shop, &*renamed), (&shop, "!<tag:shop.example,2020:cart> x"), ("! 12", "'12'"), ("! [a]", "[a]")];
    let different = [
        (&*shop, &*other),
        ("! 12", "12"),
        ("!x 1", "'!x': 1"),
        ("1: a", "'? 1': a"),
        ("a\n---\nb", "'---': [a, b]"),
        ("%TAG ! tag:shop.example,2020:\n---\n!x 1", "!x 1"),
    ];
    assert_format("yaml", &same, &different);
}

#[test]
fn what_yaml_1_1_reads_differently_is_different() {
    CompareOptions("yaml", "").differ("mode: 0640", "mode: 640", &["$.mode changed: 0640 | 640"]);
    CompareOptions("yaml", "")
        .differ("a: yes", "a: \"yes\"", &["$.a changed: yes | \"yes\""])
        .notes("l $.a", "YAML 1.1");
    let different = [
        ("[yes]", "[true]"),
        ("[NO]", "['NO']"),
        ("[{on: {a: 1}}]", "[{'on': {a: 1}}]"),
        ("[0o17]", "[15]"),
        ("[0640]", "[6.4e2]"),
        ("[1e3]", "[1000]"),
        ("[22:22]", "['22:22']"),
        ("[1_000]", "['1_000']"),
        ("[0b11]", "['0b11']"),
        ("[2030-01-31]", "['2030-01-31']"),
        ("[2030-01-31 10:00:00Z]", "['2030-01-31 10:00:00Z']"),
        ("[&a off, *a]", "[off, 'off']"),
    ];
    let same = [
        ("on: [yes, 0640]", "{ on: [ yes, 0640 ] }"),
        ("[007, 1.0e+3, 0, 0.50, 1.2.3, yEs, 10:99]", "[7, 1000, 0.0, .5, '1.2.3', 'yEs', '10:99']"),
        ("[!!str yes, &a {n: no}, *a]", "['yes', {n: no}, {n: no}]"),
    ];
    assert_format("yaml", &same, &different);
    for rule in [
        "mask: $.a, like: string",
        "presence: $.a",
        "match: '.+', replace: x, at: $.a",
        "ignore: \"$[?@=='no']\"",
    ] {
        CompareOptions("yaml", &format!("- {{ {rule} }}")).equal("{a: no, b: 1}", "{a: 'no', b: 1}");
    }
}

#[test]
fn yaml() {
    let same = [
        (
            "# c\na: &x {n: 0x10, t: True}\r\nb: {<<: *x}\n",
            "{\"b\": {t: true, n: 16.0}, a: {t: true, n: 16}}",
        ),
        ("a: |\n  x\n", "a: \"x\\n\""),
    ];
    let different = [
        ("a: 1", "a: '1'"),
        ("1: a", "'1': a"),
        ("a: 7310000000000000001", "a: 7310000000000000002"),
        ("a: !x 1", "a: !y 1"),
        ("a: 1\n---\nb: 1", "- a: 1\n- b: 1"),
        ("'<<': {a: 1}", "a: 1"),
        ("a: 1\na: 2", "a: 2"),
    ];
    assert_format("yaml", &same, &different);
}

#[test]
fn markdown() {
    let same = [
        (
            "Title\n=====\n\n* a\n* _b_\n\none\ntwo\n\n    code\n",
            "# Title\n\n- a\n\n- *b*\n\none two\n\n```\ncode\n```\n",
        ),
        ("[a][r]\n\n[r]: x", "[a](x)"),
    ];
    let different = [
        ("# a", "## a"),
        ("*a*", "\\*a\\*"),
        ("[a](x)", "[a](y)"),
        ("![a](b)", "\\![a](b)"),
        ("- a\n  - b", "- a\n- b"),
        ("> a", "a"),
        ("- [x] a", "- [ ] a"),
        ("|a|b|\n|-|-|\n|`x|y`|PASS|", "|a|b|\n|-|-|\n|`x|y`|FAIL|"),
        ("x\n\n[CVE-1]: high", "x\n\n[CVE-1]: low"),
        ("---\nb:\n  c: 2\n---\nx", "---\nb:\nc: 2\n---\nx"),
    ];
    assert_format("markdown", &same, &different);
}

#[test]
fn what_does_not_parse_is_an_error_on_legacy_and_a_difference_on_the_candidate() {
    for (format, good, bad) in [
        ("json", "{}", "{\n\"a\":"),
        ("jsonl", "1\n2\n", "1\n{\"a\":\n"),
        ("csv", "a\n1\n", "a\n\"1\n2\n"),
        ("yaml", "a: 1", "a: 1\n b: ["),
    ] {
        CompareOptions(format, "").diff(bad, bad).exits(3).mentions("/error", "line 2");
        CompareOptions(format, "").diff(bad, good).exits(3).mentions("/error", "line 2");
        CompareOptions(format, "").diff(good, bad).exits(1).notes("l", "line 2");
    }
    let late = format!("{}\n\noops\n", "{\"a\": 1}\n".repeat(20_000));
    CompareOptions("jsonl", "").diff(&late, "").exits(3).mentions("/error", "line 20003");
}

#[test]
fn deep_nesting_and_exploding_aliases_are_refused() {
    let aliases: String =
        (1..30).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(10))).collect();
    let hostile = [
        ("json", "[".repeat(1 << 20)),
        ("yaml", "- ".repeat(200)),
        ("markdown", "> ".repeat(1000)),
        ("yaml", format!("a0: &a0 x\n{aliases}")),
    ];
    for (format, text) in hostile {
        CompareOptions(format, "").diff(&text, &text).exits(3).mentions("/error", "limit");
    }
    let deepest = format!("{}1{}", "[".repeat(256), "]".repeat(256));
    CompareOptions("json", "- unordered: [$, $..*]").diff(&deepest, deepest.replace('1', "2")).exits(1);
}

#[test]
fn a_file_past_the_size_limit_is_refused_or_compared_as_bytes() {
    let project = crate::project::Project::empty().file("l", "a").file("c", "b");
    for name in ["l", "c"] {
        std::fs::File::options()
            .write(true)
            .open(project.path(name))
            .unwrap()
            .set_len((256 << 20) + 1)
            .unwrap();
    }
    project.json(&["diff", "l", "c", "--as", "json"]).exits(3).mentions("/error", "256 MiB");
    project.json(&["diff", "l", "c", "--as", "jsonl"]).exits(3).mentions("/error", "64 MiB a line");
    project.json(&["diff", "l", "c"]).exits(1).notes("l", "offset 0");
}
