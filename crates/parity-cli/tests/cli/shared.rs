//! Reports from real test runners, in a folder that is kept beside the repository.

use std::fs;

use crate::project::{Project, repository};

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
