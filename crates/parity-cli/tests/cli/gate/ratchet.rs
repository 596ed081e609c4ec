//! Causes, `--base`, `--failed` and `--keep`.

use crate::project::{PARITY_LAYER, Project, Run, SIDES, column};

/// Each case's `L` and `C` are what the sides run.
fn scripted(cases: &[(&str, &str, &str)]) -> String {
    let case = |(name, legacy, candidate): &(&str, &str, &str)| {
        format!("  - {{ name: {name}, env: {{ L: {legacy:?}, C: {candidate:?} }} }}\n")
    };
    format!("cases:\n{}", cases.iter().map(case).collect::<String>())
}

fn project(cases: &[(&str, &str, &str)]) -> Project {
    Project::pair("eval \"$L\"", "eval \"$C\"").cases(&scripted(cases))
}

#[test]
fn a_binary_file_that_one_side_lacks_is_one_cause_in_every_case() {
    let project = project(&[("a", r"printf '\377a' >data", ""), ("b", r"printf '\377b' >data", "")]);
    let run = project.run().exits(1);
    assert_eq!(column(&run.report["groups"], "title"), ["there are files that only legacy has"]);
}

#[test]
fn differences_are_grouped_by_cause_with_silent_wrong_output_first() {
    let project = project(&[
        ("words", "echo bad >&2", "echo wrong >&2"),
        ("flag-a", "echo fine", "echo \"no option '-a'\" >&2; exit 2"),
        ("flag-b", "echo also fine", "echo \"no option '--bee'\" >&2; exit 2"),
        (
            "long",
            "echo \"src/long.py:10:1: F401 'system' unused\"",
            "echo \"src/long.py:10:8: F401 [*] 'system' unused\"",
        ),
        ("short", "echo \"a.py:1:1: F401 'os' unused\"", "echo \"a.py:1:8: F401 [*] 'os' unused\""),
        ("lenient", "exit 1", ""),
        ("same", "", ""),
    ]);
    let run = project
        .finish(&mut project.command(&["run"]))
        .exits(1)
        .reports("/groups/0/differences", 2)
        .reports("/groups/0/cases", 2)
        .reports("/groups/0/example/case", "t/short");
    let groups = &run.report["groups"];
    assert_eq!(column(groups, "symptom"), ["silent-output", "silent-success", "failure", "wording"]);
    assert_eq!(
        (&groups[0]["title"], &groups[2]["differences"]),
        (&"the same findings are reported at other places".into(), &6.into())
    );
    for view in ["summary.md", "book/causes.html"] {
        assert!(
            project.read(&format!(".parity/{view}")).contains(groups[0]["id"].as_str().unwrap()),
            "{view}"
        );
    }
    for group in [0, 2] {
        project
            .finish(&mut project.command(&[
                "accept",
                "--reason",
                "r",
                "--group",
                groups[group]["id"].as_str().unwrap(),
            ]))
            .exits(0);
    }
    let run = project
        .run()
        .exits(1)
        .cases_are(&["diverged", "waived", "waived", "waived", "waived", "diverged", "matched"]);
    assert_eq!(column(&run.report["groups"], "id"), [1, 3].map(|at| groups[at]["id"].as_str().unwrap()));
}

/// How many differences are new, changed, fixed and known.
fn changes(run: &Run) -> [usize; 4] {
    let base: parity_report::Base = serde_json::from_value(run.report["base"].clone()).unwrap();
    [base.new, base.changed, base.fixed.len(), base.known]
}

#[test]
fn a_base_labels_each_difference_and_names_deleted_cases() {
    let was = [
        ("known", "echo a", "echo b"),
        ("changed", "echo a", "echo b"),
        ("fixed", "echo a", "echo b"),
        ("new", "", ""),
        ("broken", "echo a", ""),
        ("gone", "", ""),
    ];
    let project = project(&was);
    project.run().exits(1);
    let now = [
        was[0],
        ("changed", "echo a", "echo c"),
        ("fixed", "echo a", "echo a"),
        ("new", "", "echo b"),
        ("broken", "exit 127", ""),
    ];
    let project = project.cases(&scripted(&now));
    let base = project.read(".parity/report.json");
    let run = project.finish(&mut project.command(&["run", "--base", ".parity/report.json"])).exits(1);
    assert_eq!(changes(&run), [1, 1, 1, 1]);
    let run = run.reports("/base/deleted_cases", ["t/gone"]);
    assert_eq!(
        [0, 1, 3].map(|at| run.report["cases"][at]["differences"][0]["change"].clone()),
        ["known", "changed", "new"]
    );
    assert_eq!(column(&run.report["base"]["fixed"], "case"), ["t/fixed"]);
    assert!(
        ["summary.md", "book/base.html"]
            .iter()
            .all(|view| project.read(&format!(".parity/{view}")).contains("t/gone"))
    );

    let project = project.file("base.json", base);
    let run = project
        .run_with(&["--base", "base.json", "--case", "known"])
        .reports("/base/deleted_cases", ["t/gone"]);
    assert_eq!(changes(&run), [0, 0, 0, 1]);
    project.run_with(&["--base", ".parity/report.json"]).exits(2).has_error_at("report.json", "as a base");
}

#[test]
fn a_report_of_format_1_from_before_digests_serves_as_a_base() {
    let project =
        project(&[("known", "echo a", "echo b")]).file("base.json", include_str!("../stored/report-1.json"));
    assert_eq!(changes(&project.run_with(&["--base", "base.json"]).exits(1)), [0, 0, 0, 1]);
}

#[test]
fn failed_reruns_only_what_failed_and_is_partial() {
    let project = project(&[("same", "", ""), ("differs", "", "echo"), ("errs", "exit 127", "")]);
    let project = project.file(
        "parity.yaml",
        format!("{SIDES}layers:\n  - {{ name: unit, steps: [{{ run: echo >>ran }}] }}\n{PARITY_LAYER}"),
    );
    project.run_with(&["--failed"]).exits(2).has_error("`parity run` first");
    project.run().exits(1);
    let project = project.cases(&scripted(&[("same", "", ""), ("differs", "", ""), ("errs", "", "")]));
    let run = project.run_with(&["--failed"]).exits(0).layers_are(&["skipped", "passed"]);
    assert_eq!(
        (column(&run.report["cases"], "name"), &run.report["partial"]),
        (vec!["differs", "errs"], &true.into())
    );
    assert_eq!(project.read("ran"), "\n");
    project.run_with(&["--failed"]).exits(2).has_error("no case or step failed");
}

#[test]
fn failed_reruns_a_failed_build_with_the_cases_that_it_held_back() {
    let config = format!(
        "legacy: {{ command: ./legacy, build: test -e ok }}\ncandidate: {{ command: ./candidate }}\nlayers:\n{PARITY_LAYER}"
    );
    let project = Project::twins("").file("parity.yaml", config);
    project.run().exits(3);
    project.file("ok", "").run_with(&["--failed"]).matches();
}

#[test]
fn keep_leaves_both_sandboxes_and_says_where() {
    let (project, scratch) = (Project::pair("echo a >f", "echo b >f"), tempfile::tempdir().unwrap());
    let run = project
        .finish(project.command(&["run", "--no-book", "--keep"]).env("TMPDIR", scratch.path()))
        .exits(1);
    for (side, content) in [("legacy", "a\n"), ("candidate", "b\n")] {
        let sandbox = run.case()[side]["sandbox"].as_str().unwrap();
        assert!(run.stdout.contains(sandbox));
        assert_eq!(std::fs::read_to_string(format!("{sandbox}/f")).unwrap(), content);
    }
}
