//! The causes between jq and gojq, on filters of every kind. In `filters.txt`, `<` gives the input of those below.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::project::{Project, column};

fn report(options: &[&str], defaults: Value) -> Value {
    let (mut input, mut cases) = ("", Vec::new());
    for (line, number) in include_str!("filters.txt").lines().zip(1..) {
        match line.strip_prefix("< ") {
            Some(json) => input = json,
            // The space keeps a filter that begins with a dash from being an option.
            None => cases.push(json!({
                "name": format!("line-{number}"),
                "description": line,
                "argv": Vec::from_iter(options.iter().map(ToString::to_string).chain([format!(" {line}")])),
                "stdin": format!("{input}\n"),
            })),
        }
    }
    let project = Project::empty().cases(&format!("{:#}", json!({ "defaults": defaults, "cases": cases })));
    project.run_with(&["--legacy", "jq", "--candidate", "gojq"]).exits(1).report
}

/// The titles of the causes that these filters have.
fn causes<'a>(report: &'a Value, filters: &[&str]) -> BTreeSet<&'a str> {
    let cases = report["cases"].as_array().unwrap();
    let case = |filter: &&str| cases.iter().find(|case| case["description"] == *filter).unwrap();
    let ids: Vec<_> =
        filters.iter().map(case).flat_map(|case| column(&case["differences"], "group")).collect();
    let groups = report["groups"].as_array().unwrap().iter();
    groups
        .filter(|it| ids.contains(&it["id"].as_str().unwrap()))
        .map(|it| it["title"].as_str().unwrap())
        .collect()
}

fn has_few_causes_that_keep_values_from_errors(report: &Value) {
    let diverged = column(&report["cases"], "status").into_iter().filter(|it| *it == "diverged").count();
    let titles = column(&report["groups"], "title");
    assert!(diverged >= 100 && titles.len() * 4 <= diverged, "{diverged} cases have {titles:#?}");
    let filters = || include_str!("filters.txt").lines();
    // gojq can index a string, so it has no error to catch here, and gives a value.
    let not_caught = "try .[0] catch .";
    let is_caught = |it: &&str| it.starts_with("try ") && !it.starts_with("try error") && *it != not_caught;
    let caught = causes(report, &filters().filter(is_caught).collect::<Vec<_>>());
    let uncaught = causes(report, &[".name.first", ".age | keys", ".[0] / 0", "nosuch", "1 +", "{a: 1"]);
    assert_eq!((caught.len(), uncaught.len()), (1, 1), "{caught:?} {uncaught:?}");
    let changed = [
        "[limit(0; .[])]",
        "9007199254740993",
        "map(to_entries[0].key)",
        "index(\"café\")",
        "[.[]]",
        not_caught,
    ];
    let of_values = causes(report, &changed);
    assert!(of_values.len() >= 5 && of_values.is_disjoint(&caught) && of_values.is_disjoint(&uncaught));
}

#[test]
#[ignore = "needs Debian 12's jq and gojq"]
fn as_text_key_order_is_one_cause() {
    let report = report(&[], json!({}));
    has_few_causes_that_keep_values_from_errors(&report);
    let reordered =
        [".", ".address", "{name, age}", "group_by(.tag)", "match(\"w\\\\w+\")", "tojson", "INDEX(.id)"];
    assert_eq!(Vec::from_iter(causes(&report, &reordered)), ["the keys of objects come in another order"]);
}

#[test]
#[ignore = "needs Debian 12's jq and gojq"]
fn as_records_changed_values_are_apart_from_reworded_errors() {
    let compare = json!(["exit_code", "stderr", { "target": "stdout", "as": "jsonl", "optional": true }]);
    has_few_causes_that_keep_values_from_errors(&report(&["-c"], json!({ "compare": compare })));
}
