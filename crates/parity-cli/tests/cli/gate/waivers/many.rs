//! Cases with more differences than a report lists.

use serde_json::Value;

use super::{FILE, accept, accepted, digests, pair, with_candidate};
use crate::project::{Project, column};

const RECORDS: &str = r#"seq 3001 | sed 's/.*/{"n":&,"v":1}/'"#;

/// Every record but the last has another value.
fn changed(more: &str) -> String {
    format!("{RECORDS} | sed '$!s/1}}/2}}/; {more}'")
}

fn three_thousand() -> Project {
    pair(RECORDS, &changed(""), "as: jsonl")
}

fn omitted(case: &Value, is_waived: bool) -> usize {
    let own = case["omitted"].as_array().unwrap().iter().filter(|it| (it["waived"] == true) == is_waived);
    own.map(|it| it["digests"].as_array().unwrap().len()).sum()
}

#[test]
fn a_new_difference_among_three_thousand_accepted_is_named_in_every_view() {
    let project = accepted(three_thousand());
    assert_eq!(digests(&project.read(FILE)).len(), 3000);
    assert_eq!(project.read(FILE).matches("reason:").count(), 1);

    let project = with_candidate(project, &changed("$s/1}/987654}/"));
    let run = project.finish(&mut project.command(&["run"])).exits(1).says("987654");
    let first = &run.case()["differences"][0];
    assert_eq!([&first["path"], &first["candidate"]], ["$[3000].v", "987654"]);
    assert_eq!((omitted(run.case(), true), omitted(run.case(), false)), (2901, 0));
    assert_eq!(column(&run.case()["waivers"], "status"), ["applied"]);
    assert_eq!(run.report["groups"][0]["differences"], 1);
    for view in ["junit.xml", "summary.md"] {
        assert!(project.read(&format!(".parity/{view}")).contains("987654"), "{view}");
    }
    let pages = std::fs::read_dir(project.path(".parity/book")).unwrap();
    let mut pages = pages.filter_map(|page| std::fs::read_to_string(page.unwrap().path()).ok());
    assert!(pages.any(|page| page.starts_with("<!") && page.contains("987654")));
}

#[test]
fn mending_one_that_is_not_listed_leaves_the_others_waived() {
    let project = with_candidate(accepted(three_thousand()), &changed("2000s/2}/1}/"));
    let run = project.run().exits(1).cases_are(&["waived", "matched"]);
    assert_eq!(column(&run.case()["waivers"], "status"), ["applied", "stale"]);
    accept(&project, &["--prune"]).exits(0).says("pruned 1 difference");
    assert_eq!(digests(&project.read(FILE)).len(), 2999);
    project.run().exits(0);
}

#[test]
fn a_cause_that_begins_after_the_listed_differences_has_an_example_and_is_accepted_apart() {
    let project = pair(RECORDS, &changed(r#"2501,$s/"v":./"v":1,"w":0/"#), "as: jsonl");
    let run = project.run().exits(1);
    let groups = run.report["groups"].as_array().unwrap();
    assert_eq!(groups.iter().map(|group| &group["differences"]).collect::<Vec<_>>(), [2500, 501]);
    assert_eq!(groups[1]["example"]["difference"]["path"], "$[2500].w");
    assert_eq!(omitted(run.case(), false), 2901);

    let id = |at: usize| groups[at]["id"].as_str().unwrap();
    project.finish(&mut project.command(&["show", id(1)])).says("$[2500].w").says("and 500 more differences");
    accept(&project, &["--reason", "r", "--cause", id(1)]).exits(0).says("accepted 501 differences");
    let run = project.run().exits(1).reports("/groups/0/differences", 2500);
    assert_eq!(column(&run.report["groups"], "id"), [id(0)]);
}

#[test]
fn more_causes_than_a_case_lists_are_all_counted_and_accepted() {
    let object = |value| format!("echo \"{{$(seq -f '\"k%g\":{value}' -s, 150)}}\"");
    let project = pair(&object(1), &object(2), "as: json");
    let run = project.run().exits(1);
    let groups = run.report["groups"].as_array().unwrap();
    assert_eq!(groups.iter().map(|group| group["differences"].as_u64().unwrap()).sum::<u64>(), 150);
    let text = accepted(project).read(FILE);
    assert_eq!(digests(&text).len(), 150);
    assert!(text.matches("- in: ").count() <= groups.len());
}

#[test]
fn the_base_tells_a_new_difference_from_those_that_it_did_not_list() {
    let project = three_thousand();
    project.run().exits(1);
    let base = project.read(".parity/report.json");
    let project = with_candidate(accepted(project).file("base.json", base), &changed("$s/1}/9}/"));
    project
        .run_with(&["--base", "base.json"])
        .exits(1)
        .reports("/cases/0/differences/0/change", "new")
        .reports("/base/new", 1)
        .reports("/base/changed", 0)
        .reports("/base/known", 3000)
        .reports("/base/fixed", Value::Array(Vec::new()));
    let run = with_candidate(project, &changed("2000s/2}/1}/")).run_with(&["--base", "base.json"]);
    run.reports("/base/known", 2999).mentions("/base/fixed/*/difference/note", "1 difference");
}

#[test]
fn shards_merge_with_all_their_digests_and_those_can_be_accepted() {
    let project = three_thousand();
    for shard in ["1", "2"] {
        project.finish(&mut project.command(&[
            "run",
            "--no-book",
            "--shard",
            &format!("{shard}/2"),
            "--out",
            shard,
        ]));
    }
    let merge = ["merge", "--no-book", "1/report.json", "2/report.json"];
    project.finish(&mut project.command(&merge)).exits(1).reports("/groups/0/differences", 3000);
    accept(&project, &["--reason", "r"]).exits(0);
    project.run().exits(0);
}

#[test]
fn a_short_secret_does_not_corrupt_the_digests() {
    let project = pair(RECORDS, &changed(""), "as: jsonl, env: { TOKEN: abc }").config("secrets: [TOKEN]");
    accepted(project);
}
