//! Coverage as a layer of a run: its minimum, its place in the views and in shards, and the inventory.

use serde_json::json;

use super::{BOTH, project};
use crate::inventory::HEADER;
use crate::project::{Project, column};

fn with_minimum(min: &str) -> Project {
    project("shell", &format!("  - {{ name: coverage, coverage: {{ min: {min} }} }}"))
}

#[test]
fn a_minimum_gates_a_run_of_all_the_cases() {
    with_minimum("40%").run().exits(0);
    with_minimum("41%").run().exits(1).has_problem("layer coverage", "40%");
    with_minimum("41%").measure(&[]).exits(1);
    let project = with_minimum("100%").cases(BOTH);
    project.run_with(&["--case", "greets"]).exits(0).layers_are(&["passed", "skipped"]);
    project.measure(&["--case", "greets"]).exits(0).says("in 1 of 2 cases");
}

#[test]
fn shards_add_up_to_the_whole() {
    let three = "cases: [{ name: a, argv: [greet] }, { name: b, argv: [greet] }, { name: c, argv: [part] }]";
    for (cases, code) in [(three.to_owned(), 0), (three.replace("part", "greet"), 1)] {
        let project = with_minimum("100%").cases(&cases);
        let whole = project.run().exits(code);
        for index in ["1", "2", "3"] {
            project.run_with(&["--shard", &format!("{index}/3"), "--out", index]).exits(0);
        }
        let merged = project.finish(&mut project.command(&["merge", "--no-book", "1", "2", "3"])).exits(code);
        assert_eq!(merged.coverage(), whole.coverage());
        let figures = "/layers/1/steps/0/figures";
        assert_eq!(merged.report.pointer(figures), whole.report.pointer(figures));
    }
}

#[test]
fn a_shard_that_could_not_measure_leaves_the_whole_unproven() {
    let recipe = "{ use: shell, report: 'test -z \"$BROKEN\"; perl $RECIPE_DIR/report.pl' }";
    let project = project(recipe, "  - { name: coverage, coverage: true }").cases(BOTH);
    for broken in ["1", "2"] {
        for index in ["1", "2"] {
            let mut shard =
                project.command(&["run", "--no-book", "--shard", &format!("{index}/2"), "--out", index]);
            project.finish(shard.env("BROKEN", if index == broken { "yes" } else { "" }));
        }
        project
            .finish(&mut project.command(&["merge", "--no-book", "1", "2"]))
            .exits(3)
            .step_has_reason("`report`");
    }
}

#[test]
fn the_comment_and_the_book_have_the_figure_and_its_trend() {
    let project = with_minimum("1%").cases(BOTH);
    project.run_with(&["--out", "before"]).exits(0);
    let project = project.file("legacy/more.sh", "a&<b>() {\n  :\n}\nsmall() { :; }\n").cases(super::GREETS);
    project.finish(&mut project.command(&["run", "--base", "before/report.json"])).exits(0);
    let comment = project.read(".parity/summary.md");
    assert!(comment.contains("**28.5%**, down from 100%") && comment.contains("`part`"), "{comment}");
    let page = project.read(".parity/book/coverage.html");
    let [large, small] = ["<code>part<", "<code>small<"].map(|name| page.find(name).unwrap());
    assert!(large < small && !page.contains("&<b>"));
    assert!(project.read(".parity/book/index.html").contains("2 of 7 lines"));
    project.finish(&mut project.command(&["book", "before", ".parity", "--out", "site"])).exits(0);
    assert!(project.read("site/index.html").contains("code, run by run"));
}

#[test]
fn the_inventory_is_held_against_the_code() {
    let rows =
        "F-1,,,legacy/app.sh:1,greets,,,parity-verified\nF-2,,,legacy/app.sh:4,greets,,,parity-verified";
    let project = project("shell", "  - { name: coverage, coverage: true }\ninventory: features.csv")
        .file("features.csv", format!("{HEADER}\n{rows}\n"))
        .file("legacy/more.sh", "idle() {\n  :\n}\n");
    for run in [project.measure(&[]), project.run().warns("`F-2` is verified")] {
        let flagged = json!([{ "feature_id": "F-2", "source_ref": "legacy/app.sh:4" }]);
        assert_eq!(run.exits(0).coverage()["unreached_rows"], flagged);
    }
    std::fs::remove_file(project.path(".parity/report.json")).unwrap();
    for _ in 0..2 {
        project.finish(&mut project.command(&["inventory", "draft", "--no-help"])).exits(0);
    }
    let drafted = project.read("features.csv");
    let added: Vec<_> = drafted.lines().skip(3).collect();
    assert!(
        matches!(added[..], [row] if row.starts_with("function:legacy/more.sh:idle,") && row.contains("more.sh:1"))
    );
}

#[test]
fn measuring_less_weakens_the_gate() {
    for (old, new, fact) in [
        ("min: 30%", "min: 20%", Some("minimum of 30%")),
        ("{ min: 30% }", "true", Some("minimum of 30%")),
        ("name: coverage,", "name: coverage, skip: Slow,", Some("minimum of 30%")),
        ("coverage: shell", "coverage: { use: shell, files: legacy/app.sh }", Some("legacy.coverage")),
        ("min: 30%", "min: 40%", None),
    ] {
        let project = with_minimum("30%");
        project.commit();
        let text = project.read("parity.yaml").replace(old, new);
        let run =
            project.file("parity.yaml", text).run_with(&["--since", "HEAD"]).exits(fact.is_some().into());
        fact.inspect(|fact| {
            assert!(column(&run.report["weakening"]["changes"], "message")[0].contains(fact))
        });
    }
    let measured = with_minimum("30%").read("parity.yaml");
    let project = project("shell", "");
    let plain = project.read("parity.yaml").replace(", coverage: shell", "");
    let project = project.file("parity.yaml", plain);
    project.commit();
    project.file("parity.yaml", measured).run_with(&["--since", "HEAD"]).exits(0);
}
