//! Files as editors and spreadsheets really save them read the same as clean ones.

use serde_json::Value;

use crate::inventory::HEADER;
use crate::project::Project;

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The same text with other line ends and in other encodings.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![utf16(&marked), marked.into(), text.replace('\n', "\r").into(), text.trim_end().into()]
}

fn rows(csv: &[u8]) -> Value {
    let run = Project::twins("echo done")
        .config("inventory: features.csv")
        .file("features.csv", csv)
        .run()
        .exits(0);
    let mut rows = run.report["inventory"]["rows"].clone();
    rows.as_array_mut().unwrap().iter_mut().for_each(|row| row["line"] = Value::Null);
    rows
}

#[test]
fn an_inventory_reads_the_same_however_it_was_saved() {
    let clean = format!("{HEADER}\nF-1,cli,\"café, \"\"to go\"\"\",a.py,only,team,1,parity-verified\n");
    let expected = rows(clean.as_bytes());
    assert_eq!(expected[0]["description"], "café, \"to go\"");
    let delimited = |by: &str| clean.replace(',', by).replace(&format!("é{by}"), "é,");
    let forms = [
        delimited(";"),
        delimited("\t"),
        delimited(" , "),
        format!("sep=;\n{}", delimited(";")),
        format!("Feature inventory,,,\n\n{clean}"),
        clean.replace('\n', ",,\n,,,,\n\n"),
        clean
            .replace("feature_id", "Feature ID")
            .replace("test_id", "TestId")
            .replace("parity-verified", "Parity Verified"),
        "status,test_id,feature_id,phase,owner,source_ref,description,subsystem\n\
         parity-verified,only,F-1,1,team,a.py,\"café, \"\"to go\"\"\",cli\n"
            .to_owned(),
    ];
    for form in encodings(&clean).into_iter().chain(forms.map(String::into_bytes)) {
        assert_eq!(rows(&form), expected, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn yaml_reads_the_same_however_it_was_saved() {
    let cases = "cases:\n  - name: only\n    setup: |\n      echo café >f\n      true\n";
    for form in encodings(cases) {
        Project::pair("cat f", "echo café").file("scenarios/t.yaml", form).run().matches();
    }
    for form in encodings(&Project::twins("echo done").read("parity.yaml")) {
        Project::twins("echo done").file("parity.yaml", form).run().matches();
    }
}

#[test]
fn what_was_pasted_along_with_yaml_is_named() {
    for (cases, help) in [
        ("cases:\n  - name:\u{a0}only\n    argv: [a]\n", "no-break space (U+00A0) on line 2"),
        ("```yaml\ncases: [name: only]\n```\n", "Markdown fence on line 1"),
    ] {
        Project::twins("echo a").cases(cases).run().exits(2).has_error_at("t.yaml", help);
    }
}

#[test]
fn anchors_and_merge_keys_work() {
    let cases = "x-base: &base { argv: [base], env: { A: 007 } }
x-more: &more { argv: [more], stdin: more }
cases:
  - <<: [*base, *more]
    name: only
    stdin: own
";
    Project::pair("echo $1 $A $(cat)", "echo base 007 own").cases(cases).run().matches();
}

#[test]
fn unquoted_words_in_argv_and_env_stay_as_typed() {
    let fields = "argv: [1.10, 007, no, true]\nenv: { A: 1.10, B: 007, C: no, D: true }";
    Project::pair("echo $* $A $B $C $D", "echo 1.10 007 no true 1.10 007 no true")
        .case(fields)
        .run()
        .matches();
}

#[test]
fn every_row_that_could_be_misread_is_named_at_once() {
    let rows = "feature_id,status,subsystem,description,source_ref,test_id,owner,phase
F-1,both,cli,reads, then writes,a.py,only,,
F-2,both,cli,\"opens a quote,a.py,only,,
F-3,both,cli,is 5 wide\",a.py,only,,
F-4,done,cli,,,only,,
F-5,both,cli,\"two
lines\",,only,,
F-5,both,cli,,,only,,
F-6,both,cli,\"never closed,,only,,
";
    let mut run = Project::twins("echo done")
        .config("inventory: features.csv")
        .file("features.csv", rows)
        .run()
        .exits(2);
    for (line, cause) in
        [(2, "9 cells"), (3, "quote"), (5, "unknown status"), (8, "already used"), (9, "quote")]
    {
        run = run.has_error_at(&format!("features.csv:{line}"), cause);
    }
    assert_eq!(run.errors().len(), 5);
}
