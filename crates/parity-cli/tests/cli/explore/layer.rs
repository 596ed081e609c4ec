//! A search as a layer of a run: its place in the views, in shards, and in the guard of the gate.

use crate::project::{Project, column};

const CASES: &str =
    "defaults: { vary: [stdin] }\ncases: [{ name: a, stdin: \"a\\n\" }, { name: b, stdin: \"<b>b</b>\\n\" }]";

fn project(candidate: &str) -> Project {
    Project::pair("cat", candidate).exploring(40, "").cases(CASES)
}

#[test]
fn every_view_has_the_finds() {
    let project = project("tr -d '\\r'");
    let run = project
        .finish(&mut project.command(&["run"]))
        .exits(1)
        .has_problem("layer explore", "the sides differ");
    let name = run.names()[0].to_owned();
    let json = project.run_with(&["--json"]).stdout;
    let quiet = project.run_with(&["--quiet"]).stdout;
    let shown = project.finish(&mut project.command(&["show"])).stdout;
    project.finish(&mut project.command(&["run"]));
    let files = ["summary.md", "junit.xml", "book/exploration.html"]
        .map(|file| project.read(&format!(".parity/{file}")));
    for view in [run.stdout, json, quiet, shown].iter().chain(&files) {
        assert!(view.contains(&name), "{view}");
    }
    assert!(files[2].contains("40 tries from 2 cases, with seed 1"));
}

#[test]
fn it_runs_only_where_a_whole_run_is_asked_for() {
    let project = project("tr -d '\\r'");
    project.run_with(&["--case", "a"]).exits(0).layers_are(&["passed", "skipped"]);
    let run =
        project.run_with(&["--case", "a", "--layer", "explore"]).exits(1).layers_are(&["skipped", "failed"]);
    assert_eq!(run.search()["cases"], 1);
    project.run_with(&["--failed"]).exits(1).layers_are(&["skipped", "failed"]);
    // A frozen result answers only its own case, so legacy runs all the same.
    project.finish(&mut project.command(&["freeze"])).exits(0);
    project.run().exits(1).layers_are(&["passed", "failed"]);
}

#[test]
fn shards_each_vary_their_own_cases() {
    for (candidate, code) in [("cat", 0), ("sed '/<b>/s/\\r//'", 1)] {
        let project = project(candidate);
        for shard in ["1/3", "2/3", "3/3"] {
            project.run_with(&["--shard", shard, "--out", &format!("shard-{}", &shard[..1])]);
        }
        let reports = ["1", "2", "3"].map(|index| format!("shard-{index}/report.json"));
        let run = project.finish(project.command(&["merge", "--no-book"]).args(reports)).exits(code);
        assert_eq!((&run.search()["tries"], &run.search()["cases"]), (&80.into(), &2.into()));
    }
}

#[test]
fn searching_less_weakens_the_gate() {
    for (file, old, new, fact) in [
        ("parity.yaml", "tries: 40", "tries: 39", Some("the search of the layer `explore`")),
        ("parity.yaml", "seed: 1", "seed: 2", Some("the search of the layer `explore`")),
        (
            "parity.yaml",
            "name: explore,",
            "name: explore, skip: Slow,",
            Some("the search of the layer `explore`"),
        ),
        ("scenarios/t.yaml", "[stdin]", "[argv]", Some("varies less")),
        ("parity.yaml", "tries: 40", "tries: 41", None),
        ("scenarios/t.yaml", "[stdin]", "[stdin, env]", None),
    ] {
        let project = project("cat");
        project.commit();
        let text = project.read(file).replace(old, new);
        let run = project.file(file, text).run_with(&["--since", "HEAD"]).exits(fact.is_some().into());
        fact.inspect(|fact| {
            assert!(column(&run.report["weakening"]["changes"], "message")[0].contains(fact))
        });
    }
}

#[test]
fn bad_settings_are_refused() {
    for (layer, fact) in [
        ("explore: { for: soon }", "must be a time"),
        ("explore: { tries: 0 }", "above zero"),
        ("explore: {}", "no cases to vary"),
    ] {
        Project::layers(&format!("  - {{ name: e, {layer} }}"))
            .run()
            .exits(2)
            .has_error_at("parity.yaml:2", fact);
    }
    project("cat").case("vary: [stdn]").run().exits(2).has_error("`stdin`");
    project("cat").explore(&["--for", "soon"]).exits(2).says("must be a time");
}
