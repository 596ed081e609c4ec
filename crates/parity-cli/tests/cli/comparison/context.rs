//! What stands around a difference: its record's key, the lines of a long text, and its case's input.

use std::process::Command;

use serde_json::{Value, json};

use crate::comparison::saved::CompareOptions;
use crate::project::{Project, Run, column};

fn named_paths(run: &Run) -> Vec<&str> {
    let differences = run.report["differences"].as_array().unwrap();
    differences.iter().map(|it| it["named_path"].as_str().unwrap_or("-")).collect()
}

#[test]
fn a_record_is_named_by_its_key_in_a_path_that_a_rule_takes() {
    let legacy =
        r#"[{"id":"a","n":1,"x":1},{"id":"it's","lines":[{"sku":7,"q":1},{"sku":8,"q":1}]},{"id":"c"}]"#;
    let candidate = legacy.replace("8,\"q\":1", "8,\"q\":2").replace(r#",{"id":"c"}"#, "");
    let run = CompareOptions("json", "").diff(legacy, &candidate).exits(1);
    assert_eq!(column(&run.report["differences"], "path"), ["$[1].lines[1].q", "$[2]"]);
    let paths = named_paths(&run);
    assert_eq!(paths, [r"$[?@.id=='it\'s'].lines[?@.sku==8].q", "$[?@.id=='c']"]);
    CompareOptions("json", &format!("- ignore: {}", json!(paths))).diff(legacy, &candidate).exits(0);
}

#[test]
fn a_declared_key_comes_first_and_a_field_that_names_nothing_is_no_key() {
    let rows = "ID,first name,town,n\n1,ann,york,1\n2,ann,hull,1\n";
    let changed = rows.replace("hull,1", "hull,2");
    let named = |format, rules, legacy: &str, candidate: &str| {
        named_paths(&CompareOptions(format, rules).diff(legacy, candidate).exits(1)).join(" ")
    };
    assert_eq!(named("csv", "", rows, &changed), "$[?@.ID=='2'].n");
    assert_eq!(
        named("csv", "- { unordered: $, key: [first name, town] }", rows, &changed),
        "$[?@['first name']=='ann' && @.town=='hull'].n"
    );
    assert_eq!(named("csv", "- { mask: $..ID, like: string }", rows, &changed), "-");
    let repeated = "{\"name\":\"x\",\"a\":1,\"n\":1}\n{\"name\":\"x\",\"a\":2,\"n\":2}\n";
    assert_eq!(named("jsonl", "", repeated, &repeated.replace("\"n\":2", "\"n\":3")), "-");
}

#[test]
fn a_long_string_and_text_as_bytes_are_one_difference_shown_by_lines() {
    let text: String = (1..=200).map(|line| format!("Rule number {line}.\n")).collect();
    let changed = text.replace("number 7.", "no. 7.").replace("0.\n", "0!\n");
    let prompt = |text: &str| json!({ "prompt": text }).to_string();
    for (format, legacy, candidate) in
        [("json", prompt(&text), prompt(&changed)), ("bytes", text.clone(), changed.clone())]
    {
        let project = Project::pair("cat $PROJECT_ROOT/old", "cat $PROJECT_ROOT/new");
        let project = project.file("old", legacy).file("new", candidate).case(&format!("as: {format}"));
        let run = project.finish(&mut project.command(&["run"])).exits(1);
        let [difference] = &run.case()["differences"].as_array().unwrap()[..] else { panic!("{format}") };
        let first = &difference["hunks"][0];
        assert_eq!([&first["legacy"], &first["candidate"]], ["Rule number 7.\n", "Rule no. 7.\n"]);
        assert_eq!([&first["lines"]["legacy"], &difference["hunks_omitted"]], [7, 11]);
        assert!(project.read(".parity/summary.md").contains("\n- Rule number 7.\n+ Rule no. 7.\n"));
        assert!(project.read(".parity/book/differences.html").contains("⟨and 11 more places⟩"));
    }
    let run = CompareOptions("bytes", "").diff(b"a\n\0b", b"a\n\0c").exits(1);
    assert_eq!(run.report["differences"][0]["hunks"], Value::Null);
}

#[test]
fn a_secret_of_several_lines_is_not_shown_by_its_lines() {
    let script = |last: &str| {
        format!("echo 'key: |'; printf '%s\\n' \"$TOKEN\" {last} {} | sed 's/^/  /'", "padding".repeat(20))
    };
    let project = Project::pair(&script("old"), &script("new")).config("secrets: [TOKEN]").case("as: yaml");
    let mut command = project.command(&["run", "--no-book"]);
    let run = project.finish(command.env("TOKEN", "first-half-1\nsecond-half-2\nthird-half-3")).exits(1);
    assert!(!run.report.to_string().contains("-half-"));
    run.mentions("/cases/0/differences/0/hunks/0/lines/before", "<secret:TOKEN");
}

#[test]
fn the_comment_and_the_book_show_the_command_line_and_the_input() {
    let project = Project::pair("cat", "tr a b").case("argv: [--sort, two words]\nstdin: banana");
    project.finish(&mut project.command(&["run"])).exits(1);
    for view in ["summary.md", "book/index.html", "book/causes.html", "book/differences.html"] {
        let text = project.read(&format!(".parity/{view}"));
        assert!(text.contains("./legacy --sort 'two words'") && text.contains("stdin"), "{view}: {text}");
    }
}

#[test]
fn every_differing_file_is_named_though_the_first_fills_the_list() {
    let tree = |mark: &str| {
        format!(
            "mkdir $1; seq 600 | sed '/[05]$/s/$/{mark}/' >$1/a; for n in b c z; do echo 1{mark} >$1/$n; done"
        )
    };
    let project = Project::pair(&tree("x"), &tree("y")).case("argv: [out]");
    let run = project
        .finish(&mut project.command(&["run"]))
        .exits(1)
        .reports("/cases/0/omitted/*/target", "fs:out/z");
    assert!(!column(&run.case()["differences"], "target").contains(&"fs:out/z"));
    for view in ["summary.md", "book/index.html", "book/differences.html"] {
        assert!(project.read(&format!(".parity/{view}")).contains("out/z"), "{view}");
    }
    project.finish(&mut project.command(&["show", "t/only"])).says("1 more difference in `fs:out/z`");

    for (side, folder) in [("legacy", "old"), ("candidate", "new")] {
        assert!(Command::new(project.path(side)).arg(project.path(folder)).status().unwrap().success());
    }
    project.json(&["diff", "old", "new"]).exits(1).reports("/unlisted_files", ["b", "c", "z"]);
}
