//! Fixed-width records.

use crate::comparison::saved::CompareOptions;
use crate::project::Project;

const FIELDS: &str = "{ name: id, width: 3, type: zoned }, { name: name, width: 4 }";
const ZONED: &str = "{ fixed: [{ name: n, width: 3, type: zoned, scale: 1 }] }";
const PACKED: &str = "{ fixed: [{ name: n, width: 2, type: packed, scale: 2 }] }";

#[test]
fn two_programs_that_write_the_same_records_match_and_a_change_is_named() {
    let legacy = r#"awk 'BEGIN { printf "%03d%-4s\n%03d%-4s\n", 1, "ann", 2, "bo" }' >out.dat"#;
    let target = format!(
        "compare: [{{ target: 'fs:out.dat', as: {{ fixed: [{FIELDS}] }}, rules: [{{ unordered: $, key: id }}] }}]"
    );
    let run = |second: &str| {
        Project::pair(
            legacy,
            &format!(
                r#"perl -e 'print pack("A3 A4", @$_), "\n" for ["002", "{second}"], ["001", "ann"]' >out.dat"#
            ),
        )
        .case(&target)
        .run()
    };
    run("bo").matches();
    run(" bo").differs(&[r#"fs:out.dat $[1].name changed: "bo" | " bo""#]);
}

#[test]
fn ebcdic_has_text_and_zoned_and_packed_numbers_and_no_line_ends() {
    let layout = format!(
        "{{ fixed: {{ encoding: ebcdic, fields: [{FIELDS}, {{ name: sum, width: 3, type: packed, scale: 2 }}] }} }}"
    );
    let legacy = b"\xF0\xF0\xC1\xC1\x95\x95\x40\x00\x15\x0C\xF0\xF1\xD2\xC2\x96\x40\x40\x12\x34\x5D";
    let candidate = b"\xF0\xF0\xC1\xC1\x95\x51\x40\x00\x15\x0C\xF0\xF1\xD2\xC2\x96\x40\x40\x12\x34\x6D";
    let name = r#"$[0].name changed: "Ann" | "Ané""#;
    let run = CompareOptions(&layout, "")
        .diff(legacy, candidate)
        .lists(&[name, "$[1].sum changed: -123.45 | -123.46"]);
    run.reports("/differences/1/named_path", "$[?@.id==-12].sum");
    CompareOptions(&layout, "- { tolerance: $..sum, abs: 0.01 }").diff(legacy, candidate).lists(&[name]);
}

#[test]
fn no_two_spellings_of_a_number_are_equal() {
    let zoned = ["010", "01{", "+10", "10+", "01}", "01p", "-10", " 10", "10 ", "   ", "00{", "00}", "1.0"]
        .map(|it| format!("{it}\n"));
    let packed = [
        b"\x01\x0C",
        b"\x01\x0F",
        b"\x01\x0D",
        b"\x01\x0B",
        b"\x00\x0C",
        b"\x00\x0D",
        b"\x0A\x0C",
        b"\x01\x00",
    ];
    for (layout, all) in [
        (ZONED, Vec::from_iter(zoned.iter().map(String::as_bytes))),
        (PACKED, packed.map(|it| &it[..]).to_vec()),
    ] {
        for (at, legacy) in all.iter().enumerate() {
            for (distance, candidate) in all[at..].iter().enumerate() {
                CompareOptions(layout, "").diff(legacy, candidate).exits((distance > 0).into());
            }
        }
    }
    CompareOptions(PACKED, "")
        .diff(b"\x01\x0C\x02\x0C", b"\x01\x0F\x02\x0F")
        .lists(&["$[*].n changed: C | F"]);
}

#[test]
fn a_record_of_the_wrong_length_is_a_difference() {
    let terms = CompareOptions(ZONED, "- ignore: [$.._length, $.._rest]");
    terms.differ("001\n002\n", "001\n002 \n", &["$ changed: - | record 2 has 4 bytes and not 3"]);
    terms.diff_with(&["--extra", "review"], "001\n", "001\n\n").exits(1);
    terms.diff("01\n", "01\n").exits(1);
    CompareOptions(PACKED, "").diff(b"\x01\x0C", b"\x01\x0C\n").exits(1).notes("l $", "length");
}

#[test]
fn line_ends_count_unless_a_rule_hides_them() {
    CompareOptions(ZONED, "").differ("001\n", "001\r\n", &["$ changed: LF | CRLF"]);
    CompareOptions(ZONED, "").differ("001\n", "001", &["$ changed: LF | none"]);
    CompareOptions(ZONED, "- use: line-ends").equal("001\n", "001\r\n");
    let lines = "{ fixed: { lines: true, fields: [{ name: n, width: 1, type: packed }] } }";
    CompareOptions(lines, "")
        .diff(b"\x0D\n\x0A\n\x1C\n", b"\x0D\n\x0A\n\x2C\n")
        .lists(&["$[2].n changed: 1 | 2"]);
}

#[test]
fn a_wrong_layout_is_refused_with_its_place() {
    let wrong = [
        ("{ name: a, width: 0 }", "from 1"),
        ("{ name: a }", "no `width`"),
        ("{ name: a, width: 1, scale: 1 }", "no `scale`"),
        ("{ name: a, width: 1 }, { name: a, width: 1 }", "twice"),
    ];
    for (fields, cause) in wrong {
        Project::twins("echo a")
            .case(&format!("as: {{ fixed: [{fields}] }}"))
            .run()
            .exits(2)
            .has_error_at("t.yaml", cause);
    }
}
