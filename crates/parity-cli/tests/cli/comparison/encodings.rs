//! Text is UTF-8 unless a byte order mark or the config says otherwise. Nothing is guessed.

use crate::inventory::HEADER;
use crate::inventory::names::{proves, reading, table};
use crate::project::{Project, column};

const CODE_PAGE: &str = "inventory: { path: f.csv, encoding: windows-1252 }";

fn latin(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

fn sheet(ids: &[&str]) -> String {
    ids.iter().fold(format!("{HEADER}\n"), |text, id| format!("{text}{id},,,,only,,,both\n"))
}

fn project(config: &str) -> Project {
    Project::pair("echo a", "printf 'a\\n'").config(config)
}

#[test]
fn one_stray_byte_in_an_inventory_is_refused_with_its_line() {
    let rows = [sheet(&["café", "\u{fffd}"]).as_bytes(), b"th\xE9,,,,only,,,both\n"].concat();
    let project = project("inventory: f.csv").file("f.csv", &rows).file("a.py", "def one");
    project
        .run()
        .exits(2)
        .has_error_at("f.csv:4:3", "UTF-8")
        .has_error_at("f.csv:4:3", "encoding: windows-1252");
    let draft = ["inventory", "draft", "--no-help", "--source", "a.py", "--pattern", r"fn=def (\w+)"];
    project.finish(&mut project.command(&draft)).exits(2).has_error_at("f.csv:4:3", "UTF-8");
    assert_eq!(std::fs::read(project.path("f.csv")).unwrap(), rows);
}

#[test]
fn a_table_in_a_code_page_names_it() {
    let project = project(&format!("{CODE_PAGE}\ncorrections: {{ path: c.csv, encoding: shift_jis }}"))
        .file("f.csv", latin(&sheet(&["café"])))
        .file("c.csv", b"id,test_id\n\x93\xfa\x96\x7b,only\n");
    let report = project.run().exits(0).report;
    assert_eq!(column(&report["inventory"]["rows"], "feature_id"), ["café"]);
    assert_eq!(column(&report["corrections"]["rows"], "feature_id"), ["日本"]);
    project
        .config("inventory: { path: f.csv, encoding: excel }")
        .run()
        .exits(2)
        .has_error_at("parity.yaml:7", "encoding `excel`");
}

#[test]
fn the_bases_inventory_is_read_in_the_bases_encoding() {
    let project = project(CODE_PAGE).file("f.csv", latin(&sheet(&["café", "thé"])));
    project.commit();
    let removed = |project: &Project| {
        let run = project.run_with(&["--since", "HEAD"]);
        assert!(run.report["inventory"]["changes"]["base_is_damaged"].is_null());
        assert!(!run.report.to_string().contains("cannot be read"), "{}", run.stdout);
        run.report["inventory"]["changes"]["removed"].clone()
    };
    let project = project.file("f.csv", latin(&sheet(&["café"])));
    assert_eq!(removed(&project), serde_json::json!(["thé"]));
    let converted = project.config("inventory: f.csv").file("f.csv", sheet(&["café"]));
    assert_eq!(removed(&converted), serde_json::json!(["thé"]));
}

#[test]
fn no_other_file_is_guessed_at() {
    for (name, text) in [
        ("scenarios/t.yaml", "cases:\r\n  - name: café\r\n"),
        ("parity.yaml", "version: 1\n# café\n"),
        ("parity-waivers.yaml", "waivers: []\n# café\n"),
    ] {
        project("").file(name, latin(text)).run().exits(2).has_error_at(&format!("{name}:2"), "as UTF-8");
    }
    let unmarked: Vec<u8> = "cases: [name: a]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    project("").file("scenarios/t.yaml", unmarked).run().exits(2).has_error_at("t.yaml", "byte order mark");
}

#[test]
fn a_junit_report_is_in_the_encoding_that_it_declares() {
    let report = |name: &str| {
        format!("<?xml version='1.0' encoding='{name}'?>\n<testsuite><testcase name='café'/></testsuite>")
    };
    proves(latin(&report("ISO-8859-1")), &[("café", "verified")]);
    // .NET declares this when it writes to a string, which is then saved as UTF-8.
    proves(report("utf-16"), &[("café", "verified")]);
    let run = |report: Vec<u8>| reading(report).file("features.csv", table(["café"])).run().exits(3);
    run(latin(&report("UTF-8"))).step_has_reason("line 2").step_has_reason("UTF-8");
    run(report("runes").into()).step_has_reason("encoding `runes`");
}

#[test]
fn a_log_may_hold_any_bytes_that_its_tests_printed() {
    proves(
        b"1..2\nok 1 - caf\xC3\xA9\n# \xFF\nok 2 - th\xE9\n",
        &[("café", "verified"), ("th⟨E9⟩", "verified")],
    );
}
