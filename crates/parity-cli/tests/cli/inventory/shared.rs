//! Reports from real test runners, in a folder that is kept beside the repository.

use std::fs;

use serde_json::Value;

use crate::inventory::names::{self, reading};
use crate::project::{Project, column, repository};

#[test]
#[ignore = "needs ../shared"]
fn every_runners_report_gives_its_expected_counts() {
    let folder = repository().join("../shared/test-reports");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let project = Project::layers("  - { name: unit, steps: [reports: report] }")
            .file("report", fs::read(folder.join(row[0])).unwrap());
        let run = project.run();
        if row[2] == "error" {
            run.exits(3).layers_are(&["error"]);
        } else {
            let counts =
                ["passed", "failed", "skipped"].map(|key| run.report["layers"][0]["tests"][key].to_string());
            assert_eq!(counts, row[3..], "{}", row[0]);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_test_in_every_report_is_found_by_its_own_name() {
    let folder = repository().join("../shared/test-reports");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    for file in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        if !file.extension().is_some_and(|ending| ending == "xml" || ending == "tap") {
            continue;
        }
        assert!(table.contains(file.file_name().unwrap().to_str().unwrap()), "{file:?} has no counts");
        let project = reading(fs::read(&file).unwrap()).file("features.csv", names::table(["*"]));
        let report = project.run().report;
        let tests = report["layers"][0]["steps"][0]["tests"].as_array().into_iter().flatten();
        let named: Vec<_> = tests.filter(|test| test["name"] != "").collect();
        if named.is_empty() {
            continue;
        }
        let names = named.iter().map(|test| test["name"].as_str().unwrap());
        let run = project.file("features.csv", names::table(names)).run();
        for (test, proof) in named.iter().zip(column(&run.report["inventory"]["rows"], "proof")) {
            assert!(
                proof != "unknown-test" && (proof != "verified" || test["status"] == "passed"),
                "{test}: {proof}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_dotnet_report_gives_its_expected_counts_and_its_tests_by_name() {
    let folder = repository().join("../shared/dotnet-reports");
    let table = fs::read_to_string(folder.join("SOURCES.md")).unwrap();
    let rows = table.lines().map(|row| row.split('|').map(str::trim).collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row.len() == 7 && row[1].contains('.')).collect();
    assert_eq!(rows.len() + 1, fs::read_dir(&folder).unwrap().count());
    for row in rows {
        let project = reading(fs::read(folder.join(row[1])).unwrap());
        let project = project.file("features.csv", names::table(["*"]));
        let layer = project.run().exits(1).report["layers"][0].take();
        assert_eq!(["passed", "failed", "skipped"].map(|key| layer["tests"][key].to_string()), row[3..6]);
        let tests = layer["steps"][0]["tests"].as_array().unwrap();
        let full_name = |test: &Value| ["classname", "name"].map(|key| test[key].as_str().unwrap()).join(".");
        let names: Vec<_> = tests.iter().map(full_name).collect();
        let run = project.file("features.csv", names::table(names.iter().map(String::as_str))).run();
        for (test, proof) in tests.iter().zip(column(&run.report["inventory"]["rows"], "proof")) {
            let proofs = [("passed", "verified"), ("failed", "failed"), ("skipped", "not-run")];
            assert!(proofs.contains(&(test["status"].as_str().unwrap(), proof)), "{test}: {proof}");
        }
    }
}
