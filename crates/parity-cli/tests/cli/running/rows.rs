//! Cases from data: `each.rows`, and exclusions in `each.file`.

use crate::project::{Project, column};

/// The candidate prints nothing, so that the report keeps what legacy was given.
fn project(name: &str, rows: impl AsRef<[u8]>) -> Project {
    let legacy = r#"printf '[%s]' "$@"; printf '%s|' "$A"; cat"#;
    let fields = format!("argv: [first]\nstdin: usual\neach: {{ rows: {name} }}");
    Project::pair(legacy, "").file(name, rows).case(&fields)
}

/// Each case's name, and what legacy printed.
fn seen(project: &Project) -> Vec<String> {
    let run = project.run().exits(1);
    let cases = run.report["cases"].as_array().unwrap().iter();
    let outputs = cases.map(|case| case["legacy"]["stdout"].as_str().unwrap());
    column(&run.report["cases"], "name")
        .iter()
        .zip(outputs)
        .map(|(name, it)| format!("{name} {it}"))
        .collect()
}

#[test]
fn a_row_sets_the_name_the_arguments_the_input_and_the_variables() {
    let expected = [
        "only[all] [first][-n][x y]1 2| a,b\n",
        "only[-r 7] [first][-r][7]|usual",
        "only[A=z, < null] [first]z|null",
    ];
    let jsonl = r#"{"name": "all", "argv": ["-n", "x y"], "stdin": " a,b\n", "env": {"A": "1 2"}}

{"argv": ["-r", 7], "stdin": null}
{"stdin": "null", "env": {"A": "z"}}"#;
    let csv = "name,argv,stdin,env\nall,-n 'x y',\" a,b\n\",A='1 2'\n,-r 7,,\n,,null,A=z\n";
    let saved = "\u{feff}Our cases\r\n\r\nEnv;Name;Argv;Stdin;\r\nA='1 2'; all ;-n 'x y';\" a,b\r\n\";\r\n;;;;\r\n;;-r 7;;\r\nA=z;;;null;";
    for (name, rows) in [("rows.jsonl", jsonl), ("rows.csv", csv), ("Rows.CSV", saved)] {
        assert_eq!(seen(&project(name, rows)), expected, "{name}");
    }
}

#[test]
fn one_column_is_enough_and_long_inputs_get_ids_of_their_own() {
    assert_eq!(seen(&project("r.csv", "stdin\n\"a\nb\n\"\nc|d\n")).len(), 2);
    let long = "x".repeat(100);
    let names = seen(&project("r.csv", format!("stdin\n{long}a\n{long}b\n")));
    assert!(names.iter().all(|it| it.find(']') < Some(105)), "{names:?}");
    assert_eq!(seen(&project("r.jsonl", r#"{"name": 1, "stdin": {"hex": "61"}}"#)), ["only[1] [first]|a"]);
}

#[test]
fn rows_combine_with_the_other_tables_and_one_can_run_alone() {
    let project = project("r.csv", "name,argv\na,1\nb,2\n").case("each: { rows: r.csv, env: { A: [x, y] } }");
    assert_eq!(seen(&project).len(), 4);
    let run = project.run_with(&["--case", "t/only[b, A=x]"]).cases_are(&["diverged"]);
    run.reports("/cases/0/legacy/stdout", "[2]x|");
}

#[test]
fn a_wrong_row_is_refused_at_its_line() {
    for (name, rows, line, message) in [
        ("r.jsonl", "{\"argv\": []}\n{\"args\": []}", 2, "did you mean `argv`?"),
        ("r.jsonl", "{\"argv\": [1.10]}", 1, "put quotes around it"),
        ("r.jsonl", "[\n{\"argv\": []}]", 1, "not JSON"),
        ("r.jsonl", "[\"-n\"]", 1, "must be a map"),
        ("r.jsonl", "\n", 1, "gives no case"),
        ("r.csv", "name,argv\n", 1, "gives no case"),
        ("r.csv", "name,stdn\na,b", 1, "did you mean `stdin`?"),
        ("r.csv", "a,b\nc,d", 1, "name,argv,stdin,env"),
        ("r.csv", "name,argv\na,1\nb,2\na,3", 4, "on line 2"),
        ("r.csv", "name,argv\na,\"1\nb,2", 2, "does not close"),
        ("r.csv", "name,argv\na,1,2", 2, "3 cells"),
        ("r.csv", "name,env\na,A", 2, "sets no variable"),
    ] {
        project(name, rows).run().exits(2).has_error_at(&format!("{name}:{line}"), message);
    }
    project("r.txt", "argv\n1").run().exits(2).has_error_at("t.yaml:5", ".jsonl");
    let twice =
        project("r.csv", "stdin\na").case("stdin: { file: '${FILE}' }\neach: { rows: r.csv, file: r.csv }");
    twice.run().exits(2).has_error("both give `stdin`");
}

#[test]
fn a_changed_row_changes_the_definition() {
    let digest = |rows| project("r.csv", rows).run().report["definition_sha256"].clone();
    assert_ne!(digest("name,argv\na,1"), digest("name,argv\na,2"));
}

#[test]
fn an_exclusion_takes_files_and_folders_out_of_a_corpus() {
    let files = ["c/a", "c/b.bak", "c/deep/d", "c/old/e"].into_iter();
    let project = files.fold(Project::twins("cat \"$1\""), |project, name| project.file(name, name));
    std::os::unix::fs::symlink("nowhere", project.path("c/dangling")).unwrap();
    let project = project.case("each: { file: ['!**/*.bak', c/**, '!c/old', '!c/dangling', '!c/none*'] }");
    assert_eq!(column(&project.run().exits(0).report["cases"], "name"), ["only[c/a]", "only[c/deep/d]"]);
    project.case("each: { file: [c/a, '!c/*'] }").run().exits(2).has_error("no file is left");
}
