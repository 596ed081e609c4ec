//! Each rule hides its noise and nothing else.

use crate::comparison::saved::CompareOptions;
use crate::project::column;

const UUID: &str = "\"123e4567-e89b-12d3-a456-426614174000\"";
const OTHER_UUID: &str = "\"00000000-1111-2222-3333-444444444444\"";

#[test]
fn ignore_leaves_out_fields_and_items() {
    CompareOptions("json", "- ignore: $..id").differ(
        r#"{"id":1,"paid":true}"#,
        r#"{"id":2,"paid":false}"#,
        &["$.paid changed: true | false"],
    );
    let handoffs = CompareOptions("jsonl", "- ignore: $[?@.type=='handoff']");
    handoffs.equal("{\"type\":\"handoff\"}\n{\"n\":1}", "{\"n\":1}");
    handoffs.differ("{\"type\":\"handoff\"}\n{\"n\":1}", "{\"n\":2}", &["$[1].n changed: 1 | 2"]);
}

#[test]
fn no_rule_changes_what_another_selects() {
    CompareOptions("json", "- ignore: $..type\n- ignore: $[?@.type=='noise']")
        .equal(r#"[{"type":"noise","n":1},{"n":2}]"#, r#"[{"n":2}]"#);
}

#[test]
fn a_mask_accepts_only_its_shape() {
    let shapes = [
        ("uuid", UUID, OTHER_UUID, "\"oops\""),
        ("timestamp", "\"2026-01-05T10:00:00Z\"", "\"2027-02-06 11:01:01.5+01:00\"", "1767607200"),
        ("timestamp", "1767607200", "1767607999.5", "1767607200000"),
        ("number", "1", "-2.5", "\"1\""),
        ("string", "\"a\"", "\"\"", "1"),
        ("{ regex: 'run-\\d+' }", "\"run-1\"", "\"run-22\"", "\"run-1\\nx\""),
        ("{ one_of: [[a, 1], b] }", "[\"a\",1.0]", "\"b\"", "[\"a\",\"1\"]"),
    ];
    for (like, legacy, alike, unlike) in shapes {
        let rules = format!("- {{ mask: $.v, like: {like} }}");
        let [legacy, alike, unlike, null] =
            [legacy, alike, unlike, "null"].map(|value| format!("{{\"v\":{value}}}"));
        CompareOptions("json", &rules).equal(&legacy, &alike);
        for other in [&unlike, &null, "{}"] {
            CompareOptions("json", &rules).diff(&legacy, other).exits(1);
        }
    }
}

#[test]
fn renamed_ids_must_correspond_one_to_one() {
    let ids = CompareOptions("json", "- rename: $[*]");
    ids.equal(r#"["a","b","a"]"#, r#"["x","y","x"]"#);
    ids.differ(r#"["a","b","a"]"#, r#"["x","y","y"]"#, &["$[2] changed: \"a\" | \"y\""]);
    for (legacy, candidate) in [
        (r#"["a","b"]"#, r#"["x","x"]"#),
        (r#"["a"]"#, "[null]"),
        (r#"["a"]"#, "[1]"),
        (r#"["a"]"#, r#"[""]"#),
    ] {
        ids.diff(legacy, candidate).exits(1);
    }
}

#[test]
fn unordered_lists_are_multisets() {
    CompareOptions("json", "- unordered: $").differ(
        r#"["x","x","y"]"#,
        r#"["x","y","y"]"#,
        &["$[1] missing: \"x\" | -", "$[2] extra: - | \"y\""],
    );
    CompareOptions("json", "- unordered: $\n- ignore: $..t")
        .equal(r#"[{"k":1,"t":5},{"k":2,"t":6}]"#, r#"[{"k":2,"t":8},{"k":1,"t":9}]"#);
    CompareOptions("json", "- unordered: $").diff("[[1,2]]", "[[2,1]]").exits(1);
}

#[test]
fn items_with_a_key_pair_by_it_even_when_keys_collide_or_are_absent() {
    let keyed = CompareOptions("json", "- { unordered: $, key: [k] }");
    keyed.differ(
        r#"[{"k":1,"a":1,"b":1},{"k":2,"a":2}]"#,
        r#"[{"k":3,"a":2},{"k":1,"a":8,"b":9}]"#,
        &[
            "$[0].a changed: 1 | 8",
            "$[0].b changed: 1 | 9",
            "$[0] extra: - | {\"a\":2,\"k\":3}",
            "$[1] missing: {\"a\":2,\"k\":2} | -",
        ],
    );
    keyed.differ(
        r#"[{"a":1,"b":1},{"a":2,"b":2}]"#,
        r#"[{"a":2,"b":3},{"a":1,"b":1}]"#,
        &["$[1].b changed: 2 | 3"],
    );
}

#[test]
fn interleaved_lists_keep_each_actors_order() {
    let log = |events: &[&str]| {
        events
            .iter()
            .map(|it| format!("{{\"by\":{{\"id\":\"{}\"}},\"n\":{}}}\n", &it[..1], &it[1..]))
            .collect::<String>()
    };
    let lanes = CompareOptions("jsonl", "- { interleaved: $, by: by.id }");
    lanes.equal(&log(&["a1", "b1", "a2"]), &log(&["b1", "a1", "a2"]));
    lanes.diff(log(&["a1", "b1", "a2"]), log(&["a2", "b1", "a1"])).exits(1);
    let renamed = CompareOptions("jsonl", "- { interleaved: $, by: by.id }\n- rename: $..id");
    renamed.equal(&log(&["a1", "b1", "a2"]), &log(&["y1", "x1", "x2"]));
    renamed.diff(log(&["a1", "b1", "a2"]), log(&["x2", "y1", "x1"])).exits(1);
}

#[test]
fn a_tolerance_is_exact_at_its_edge_with_or_without_order() {
    for rules in ["- { tolerance: '$[*]', abs: 0.01 }", "- { tolerance: '$[*]', abs: 0.01 }\n- unordered: $"]
    {
        CompareOptions("json", rules).equal("[2.499, 0.3]", "[2.501, 0.31]");
        CompareOptions("json", rules).differ("[2.40]", "[2.49]", &["$[0] changed: 2.40 | 2.49"]);
        CompareOptions("json", rules).diff("[0.3]", "[0.31000000000000000001]").exits(1);
        CompareOptions("json", rules).diff("[1e999999999, \"1\"]", "[1, \"1.001\"]").exits(1);
    }
    let tenth = CompareOptions("json", "- { tolerance: $, rel: 10% }");
    assert_eq!(
        ["-90", "-110", "-89", "-111"].map(|candidate| tenth.diff("-100", candidate).code),
        [0, 0, 1, 1].map(Some)
    );
    CompareOptions("csv", "- { tolerance: '$[*].v', abs: 1 }").equal("v\n1.5\n", "v\n2\n");
}

#[test]
fn a_tolerance_inside_unordered_finds_the_pairing_that_works() {
    // Pairing the two equal points would leave the others too far apart.
    CompareOptions("json", "- { tolerance: $..*, abs: 1 }\n- unordered: $")
        .equal("[[1,1],[2,2]]", "[[2,2],[3,3]]");
}

#[test]
fn fuzzy_counts_edits_in_characters() {
    let similar = CompareOptions("text", "- { fuzzy: $, min: 0.95 }");
    similar.equal(&"é".repeat(20), &("é".repeat(19) + "e"));
    similar.diff("é".repeat(19), "é".repeat(18) + "e").exits(1).notes("l", "less similar");
}

#[test]
fn length_shape_presence_and_distinct_compare_one_aspect() {
    let aspects = [
        ("length: $", "\"abc\"", "\"äöü\"", "\"ab\""),
        (
            "shape: $",
            r#"{"a":[1],"b":"{\"c\":1}"}"#,
            r#"{"a":[2,3],"b":"{\"c\":2}"}"#,
            r#"{"a":[1],"b":"{\"c\":\"1\"}"}"#,
        ),
        ("presence: $.a", r#"{"a":"x"}"#, r#"{"a":"y"}"#, r#"{"a":""}"#),
        ("distinct: [$, '$[*]']", "[[1,2],[2,1],[3]]", "[[3,3],[1,2]]", "[[1,2]]"),
    ];
    for (rule, legacy, alike, unlike) in aspects {
        let rules = format!("- {rule}");
        CompareOptions("json", &rules).equal(legacy, alike);
        CompareOptions("json", &rules).diff(legacy, unlike).exits(1);
    }
}

#[test]
fn exact_takes_back_an_earlier_rule() {
    CompareOptions("json", "- ignore: $..t\n- unordered: $\n- exact: [$, '$[0].t']").differ(
        r#"[{"t":1},{"t":2}]"#,
        r#"[{"t":3},{"t":4}]"#,
        &["$[0].t changed: 1 | 3"],
    );
}

#[test]
fn a_rewrite_can_be_kept_to_the_strings_at_a_path() {
    CompareOptions("json", "- { match: '\\d+', replace: N, at: $.a }").differ(
        r#"{"a":"p1","b":"p1"}"#,
        r#"{"a":"p2","b":"p2"}"#,
        &["$.b changed: \"p1\" | \"p2\""],
    );
}

#[test]
fn a_rule_that_should_find_records_and_finds_none_is_an_error() {
    for rule in
        ["extract: 'E\\d+'", "select: $..absent", "sum: $..absent", "select: '$[*]', fields: [absent]"]
    {
        CompareOptions("json", &format!("- {{ {rule} }}"))
            .diff("[{\"a\":1}]", "[{\"a\":1}]")
            .exits(3)
            .mentions("/error", "finds nothing");
        CompareOptions("json", &format!("- {{ {rule}, optional: true }}"))
            .diff("[1]", "[1]")
            .exits(3)
            .mentions("/error", "nothing was compared");
    }
    CompareOptions("text", "- extract: 'E\\d+'").differ("E1", "", &["$[0] missing: \"E1\" | -"]);
    CompareOptions("json", "- sum: $[*]").diff("[1]", "[\"1\"]").exits(1).notes("l", "not a number");
}

#[test]
fn a_line_that_extract_does_not_touch_must_be_on_both_sides() {
    let codes = CompareOptions("text", "- extract: 'E\\d+'");
    codes.differ("E1\nE2\n", "E1\nGARBAGE\nE2\n", &["$ extra: - | GARBAGE"]).notes("l", "rest: ignore");
    codes.differ("done\nE1\ndone", "E1\ndone\n", &["$ missing: done | -"]);
    codes.equal("start\na E1 b\nc E2 d E3\nend\n", "end\n\nx E1\nstart\nE2 E3 y");
    CompareOptions("text", "- { extract: 'E\\d+', optional: true }").diff("fine", "broken").exits(1);
    CompareOptions("text", "- extract: '(?<code>E\\d+)\\n +at'").equal("E1\n at a\n", "E1\n at b\n");
    CompareOptions("text", "- { extract: 'E\\d+', rest: ignore }").equal("E1\n", "E1\nGARBAGE\n");
}

#[test]
fn rules_that_leave_nothing_prove_nothing() {
    for rules in ["- ignore: $", "- ignore: $[*]", "- ignore: $[*].a", "- { match: '.+', replace: '' }"] {
        CompareOptions("jsonl", rules)
            .diff("{\"a\":1}", "{\"a\":2}")
            .exits(3)
            .mentions("/error", "rules removed all");
    }
    CompareOptions("jsonl", "").diff("", "\n").exits(3).mentions("/error", "nothing was compared");
}

#[test]
fn each_rule_is_listed_with_its_reason_and_what_it_hid() {
    let rules = "- { ignore: $..t, reason: the clock }\n- ignore: $..same\n- ignore: $..absent\n- unordered: $\n- { tolerance: $..v, abs: 1 }\n- use: uuids";
    let legacy = format!(
        "[{{\"k\":1,\"t\":1,\"same\":0,\"v\":1}},{{\"k\":2,\"t\":2,\"v\":5}},{{\"k\":3,\"t\":3,\"u\":{UUID}}}]"
    );
    let candidate = format!(
        "[{{\"k\":2,\"t\":7,\"v\":5}},{{\"k\":1,\"t\":8,\"same\":0,\"v\":2}},{{\"k\":3,\"t\":3,\"u\":{OTHER_UUID}}}]"
    );
    let listed = CompareOptions("json", rules).equal(&legacy, &candidate).report["rules"].clone();
    let counts: Vec<_> = listed
        .as_array()
        .unwrap()
        .iter()
        .map(|rule| ["matched", "hidden"].map(|key| rule[key].as_u64().unwrap()))
        .collect();
    assert_eq!(counts, [[6, 2], [2, 0], [0, 0], [2, 1], [4, 1], [2, 1]]);
    assert_eq!((column(&listed, "rule")[0], &listed[0]["reason"]), ("ignore: $..t", &"the clock".into()));
}

#[test]
fn the_shipped_text_rules_hide_their_noise_and_not_what_stands_beside_it() {
    let uuids = |first: &str, second: &str| format!("{first} {second}");
    let (repeated, also_repeated, two) =
        (uuids(UUID, UUID), uuids(OTHER_UUID, OTHER_UUID), uuids(UUID, OTHER_UUID));
    let rules = [
        ("ansi", "\x1b[1;31mno\x1b[0m", "no", "\x1b[1;31mok\x1b[0m"),
        ("whitespace", " a \t b \n\n\nc\n", "a b\nc", "ab\nc"),
        (
            "timestamps",
            "2026-01-05T10:00:00.5Z up",
            "2027-02-06 11:01:01+01:00 up",
            "2026-01-05T10:00:00.5Z down",
        ),
        ("timestamps", "[2026-01-05 10:00:00,123] a", "[2026-01-05 10:00:01,456] a", "[2026-01-05] a"),
        (
            "timestamps",
            "2026-01-05 10:00:00,200 OK",
            "2026-01-06 10:00:00,200 OK",
            "2026-01-05 10:00:00,500 OK",
        ),
        (
            "timestamps",
            "Jan  5 10:00:00 2048 bytes",
            "Tue, 06 Jan 2026 11:00:00 GMT 2048 bytes",
            "Jan  5 10:00:00 1999 bytes",
        ),
        (
            "timestamps",
            "10:00:00 11:00:00: 00:11:22:33",
            "12:00:00 13:00:01: 00:11:22:33",
            "10:00:00 11:00:00: 00:11:23:33",
        ),
        ("uuids", &repeated, &also_repeated, &two),
        (
            "sequence-numbers",
            "seq=1 \"sequence\": 7 n=1",
            "seq=20 \"sequence\": 9 n=1",
            "seq=1 \"sequence\": 7 n=2",
        ),
        (
            "temp-names",
            "/tmp/tmp.Ab3dEf6hIj/a /tmp/tmpx1_y2z3w",
            "/tmp/.tmpZz9Yy8/a /tmp/tmpabcdefgh",
            "/tmp/tmp.Ab3dEf6hIj/b /tmp/tmpx1_y2z3w",
        ),
    ];
    for (name, legacy, noisy, changed) in rules {
        let rules = format!("- use: {name}");
        CompareOptions("text", &rules).equal(legacy, noisy);
        CompareOptions("text", &rules).diff(legacy, changed).exits(1);
    }
}

#[test]
fn a_wrong_rule_is_refused_with_its_position() {
    let wrong = [
        ("- ignor: $.a", "1:3", "did you mean `ignore`?"),
        ("- uuids", "1:3", "- use: uuids"),
        ("ignore: $.a", "1:1", "must be a list"),
        ("- { ignore: $.a, rename: $.b }", "1:18", "two rules"),
        ("- { ignore: $.a, key: b }", "1:18", "unknown key `key`"),
        ("- ignore: timestamp", "1:11", "a path begins with `$`"),
        ("- ignore: '$.a[?@.b = 1]'", "1:21", "at character 10: equality is written `==`"),
        ("- ignore: $.trace-id", "1:18", "['a-b']"),
        ("- ignore: $[?@..a == 1]", "1:14", "several values"),
        ("- ignore: []", "1:11", "is empty"),
        ("- { match: 'ab(c', replace: x }", "1:17", "at character 5"),
        ("- mask: $.a", "1:3", "has no `like`"),
        ("- { mask: $.a, like: uid }", "1:22", "did you mean `uuid`?"),
        ("- tolerance: $.a", "1:3", "needs a distance"),
        ("- { tolerance: $.a, abs: -1 }", "1:3", "not negative"),
        ("- { fuzzy: $.a, min: 0 }", "1:22", "above 0"),
        ("- interleaved: $", "1:3", "has no `by`"),
        ("- use: uuid", "1:8", "did you mean `uuids`?"),
        ("- extract: a\n- extract: b", "2:3", "only one `extract`"),
        ("rule_sets: { a: [use: a] }\nrules: []", "1:23", "no rule set named `a`"),
    ];
    for (rules, position, message) in wrong {
        CompareOptions("json", rules)
            .diff("1", "1")
            .exits(2)
            .has_error_at(&format!("rules.yaml:{position}"), message);
    }
    CompareOptions("json", &format!("- ignore: $[?{}@]", "(".repeat(10_000)))
        .diff("1", "1")
        .exits(2)
        .has_error_at("rules.yaml:1", "limit of 32");
}
