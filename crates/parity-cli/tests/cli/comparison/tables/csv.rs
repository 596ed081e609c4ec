//! CSV as spreadsheets, databases and mainframes export it.

use crate::comparison::saved::CompareOptions;
use crate::project::Project;

const CSV: CompareOptions<'_> = CompareOptions("csv", "");
const NEAR: &str = "- { tolerance: '$[*].sum', abs: 0.01 }";
/// This one has the tables loaded, and the other has them streamed.
const BOTH_WAYS: [&str; 2] = ["\n- { match: never, replace: x }", "\n- ignore: $..never"];

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_change_is_named_by_its_row_and_column_however_the_table_is_written() {
    let tables = [
        "id|name\n1|a, b\n2|X\n",
        "sep=;\r\nid;name\r\n1;a,b,c\r\n2;X\r\n",
        "sep=^\nid^name\n1^a\n2^X\n",
        "Orders\n\nid,name\n1,a\n2,X\n",
        "Orders;;\n;;\nid;name;sum\n1;a;1,5\n2;X;2,5\n",
        "\"Big\" orders, May\n\nid\tname\tsum\n1\ta\t1\n2\tX\t2\n",
        "Made on,2030-01-31\nid,name,b,c,d\n1,a,,,\n2,X,,,\n",
        ",name\n0,a\n1,X\n",
        "id,name\r1,a\r2,X\r",
    ];
    for (table, rules) in tables.into_iter().flat_map(|table| BOTH_WAYS.map(|rules| (table, rules))) {
        let terms = CompareOptions("csv", rules);
        terms.differ(table, &table.replace('X', "Y"), &[r#"$[1].name changed: "X" | "Y""#]);
        let [legacy, candidate] =
            ["é", "è"].map(|name| utf16(&format!("\u{feff}{}", table.replace('X', name))));
        terms.diff(legacy, candidate).lists(&[r#"$[1].name changed: "é" | "è""#]);
    }
}

#[test]
fn lines_above_the_header_and_blank_records_are_compared() {
    for rules in BOTH_WAYS {
        let rules = format!("- unordered: ${rules}");
        let terms = CompareOptions("csv", &rules);
        terms
            .differ("May\na,b\n1,2\n", "June\na,b\n1,2\n", &["$ changed: May | June"])
            .notes("l", "above the header");
        terms.differ("a,b\n1,2\n", "\na,b\n1,2\n", &["$ changed: - | (a blank line)"]);
        terms.differ("a,b\n1,2\n", "sep=,\na,b\n1,2\n", &["$ changed: - | sep=,"]);
        terms.diff_with(&["--extra", "review"], "a,b\n1,2\n", "Oops\na,b\n1,2\n").exits(1);
        terms.differ("a,b\n1,2\n,\n", "a,b\n1,2\n", &[r#"$[1] missing: {"a":"","b":""} | -"#]);
        terms.equal("May\r\na,b\r\n1,2\r\n3,4\r\n", "May\nb,a\n4,3\n2,1\n");
    }
    CompareOptions("csv", "- { match: 'May|June', replace: x }").equal("May\na,b\n1,2\n", "June\na,b\n1,2\n");
}

#[test]
fn sides_with_other_delimiters_encodings_or_decimal_marks_differ() {
    CSV.differ("a,b\n1,2\n", "a|b\n1|3\n", &["$ changed: , | |", r#"$[0].b changed: "2" | "3""#]);
    CSV.differ("a,b,c\n1,\"x, y\",z\n", "a;b;c\n1;x, y;z\n", &["$ changed: , | ;"]);
    CSV.diff("a,b\n1,2\n", utf16("\u{feff}a,b\n1,2\n")).lists(&["$ changed: UTF-8 | UTF-16LE"]);
    let named = CompareOptions("{ csv: { encoding: windows-1252 } }", "");
    named.diff(b"a\n\xE9\n", b"a\n\xE8\n").lists(&[r#"$[0].a changed: "é" | "è""#]);
    named.diff(b"a\n\xE9\n", "\u{feff}a\né\n").lists(&["$ changed: windows-1252 | UTF-8"]);
    named.diff(b"a\n\xE9\n", "a\né\n").exits(1);
    for rules in [NEAR, "- { mask: '$[*].sum', like: number }"] {
        CompareOptions("csv", rules)
            .diff("id;sum\n1;1,5\n", "id;sum\n1;1.5\n")
            .exits(1)
            .notes("l $[*].sum", "decimal mark");
        CompareOptions("csv", rules).diff("id;sum\n1;1.500\n", "id;sum\n1;1,500\n").exits(1);
    }
}

#[test]
fn rules_for_numbers_read_decimal_commas() {
    for rules in BOTH_WAYS.map(|more| format!("{NEAR}{more}")) {
        let terms = CompareOptions("csv", &rules);
        terms.equal("id;sum\n1;1,50\n2;1.000,00\n3;7\n", "id;sum\n1;1,505\n2;1.000,01\n3;6,999\n");
        let run =
            terms.differ("id;sum\n1;1,50\n", "id;sum\n1;1,75\n", &[r#"$[0].sum changed: "1,50" | "1,75""#]);
        run.reports("/tables/0/columns/0/largest_difference", "0.25");
        // These points part thousands.
        terms.diff("sum;tax\n1.234;0,5\n", "sum;tax\n1.239;0,5\n").exits(1);
        terms.diff("id;sum\n1;1,234\n", "id;sum\n1;1,239\n").exits(1).mentions("/hint", "decimal");
        CompareOptions("{ csv: { decimal: ',' } }", &rules).equal("id;sum\n1;1,234\n", "id;sum\n1;1,239\n");
    }
    CompareOptions("csv", "- sum: $[*].b").equal("a;b\n1;0,5\n2;0,5\n", "a;b\n1;0,25\n2;0,75\n");
    CompareOptions("csv", "- ignore: $[?@.b<1]").equal("a;b\n1;0,5\n2;1,5\n", "a;b\n2;1,5\n");
}

#[test]
fn settings_settle_what_is_ambiguous() {
    let with = |settings: &str, legacy: &str, expected: &str| {
        CompareOptions(&format!("{{ csv: {{ {settings} }} }}"), "").differ(
            legacy,
            &legacy.replace('X', "Y"),
            &[expected],
        );
    };
    with("header: false", "X,b\nc,d\n", r#"$[0]['#1'] changed: "X" | "Y""#);
    with("delimiter: ':'", "a,b:c\n1,2:X\n", r#"$[0].c changed: "X" | "Y""#);
    with("delimiter: tab", "a,b,c\td\n1,2,3\tX\n", r#"$[0].d changed: "X" | "Y""#);
    with("skip: 1", "by,ann\na,b\n1,X\n", r#"$[0].b changed: "X" | "Y""#);
    with("skip: 1", "by,X\na,b\n1,2\n", "$ changed: by,X | by,Y");
    with("skip: 0", "name\nLee, Al\nX, Bo\n", r#"$[1].name changed: "X" | "Y""#);
    let unmarked = utf16("a,b\n1,2\n");
    CSV.diff(&unmarked, &unmarked).exits(3).mentions("/error", "encoding: utf-16le");
    CompareOptions("{ csv: { encoding: utf-16le } }", "").diff(&unmarked, &unmarked).exits(0);
    CompareOptions("{ csv: { encoding: utf-16le } }", "")
        .diff(&unmarked[..9], "")
        .exits(3)
        .mentions("/error", "line 2");
}

#[test]
fn two_columns_of_a_table_without_a_header_cannot_change_places_unseen() {
    CSV.differ("1,2\n3,4\n", "2,1\n4,3\n", &["$ changed: 1,2 | 2,1"]).notes("l", "header: true");
    CompareOptions("{ csv: { header: true } }", "").equal("1,2\n3,4\n", "2,1\n4,3\n");
}

#[test]
fn a_wrong_setting_is_refused_with_its_place() {
    for (settings, cause) in
        [("delimiter: ab", "one ASCII character"), ("decimal: x", "decimal"), ("skip: -1", "whole number")]
    {
        Project::twins("echo a")
            .case(&format!("as: {{ csv: {{ {settings} }} }}"))
            .run()
            .exits(2)
            .has_error_at("t.yaml", cause);
    }
}
