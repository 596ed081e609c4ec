//! Times the book of a large report, and one more publication to a site of 100 pull requests.
//!
//! The action posts to the tests' stand-in for GitHub, whose remote is a real repository.

#![allow(dead_code, reason = "it borrows the tests' helpers, and uses few of them")]

#[path = "../../tests/action/job.rs"]
mod job;
#[path = "../../tests/action/stand_in/mod.rs"]
mod stand_in;
#[path = "../../tests/action/step.rs"]
mod step;

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use job::Job;

const LEGACY: &str = "seq -f \"line %g of the output of case $1\" 12\n";
/// Differs in one line of every fifth case.
const CANDIDATE: &str =
    "seq -f \"line %g of the output of case $1\" 12 | sed \"/line 7.* $(($1 / 5 * 5))$/s/output/result/\"\n";

fn main() -> std::io::Result<()> {
    let mut out = std::io::stdout();
    let large = tested(10_000);
    let seconds = median((0..5).map(|_| timed(|| assert_eq!(large.parity(&["book"]), 0))));
    let largest = sizes(&large.workspace.join(".parity/book"), "html").max().unwrap_or_default();
    writeln!(
        out,
        "10,000 cases with 2,000 differences: {seconds:.2} s; the largest page has {:.2} MB",
        largest as f64 / 1e6
    )?;

    let mut job = tested(250);
    let publish = |job: &mut Job, number: u64| {
        job.number = number;
        job.push(&[]);
        let mut report: serde_json::Value =
            serde_json::from_str(&job.read(".parity/report.json")).unwrap_or_default();
        report["commit"] = job.merge.as_str().into();
        job.write(&[(".parity/report.json", &format!("{report:#}"))]);
        let before = sizes(&job.github.remote, "").sum::<u64>();
        job.github.state().requests.clear();
        let seconds = timed(|| job.action().with("mode", "publish").run().exits(1).is_quiet());
        (seconds, sizes(&job.github.remote, "").sum::<u64>().saturating_sub(before))
    };
    job.on_push("main").run().exits(1);
    (1..=100).for_each(|number| _ = publish(&mut job, number));
    let more: Vec<_> = (101..=105).map(|number| publish(&mut job, number)).collect();
    let listing = stand_in::git(&job.github.remote, &["ls-tree", "-r", "--format=%(objectsize)", "gh-pages"]);
    let site: f64 = listing.lines().filter_map(|size| size.parse::<f64>().ok()).sum();
    writeln!(
        out,
        "One more of 100 pull requests: {:.2} s and {} requests; the repository grows by {:.2} MB; 106 reports take {:.0} MB",
        median(more.iter().map(|(seconds, _)| *seconds)),
        job.github.api_requests().len(),
        median(more.iter().map(|(_, bytes)| *bytes as f64)) / 1e6,
        site / 1e6
    )
}

fn tested(cases: usize) -> Job {
    let cases: String =
        (0..cases).map(|number| format!("  - {{ name: case-{number}, argv: [{number}] }}\n")).collect();
    let rows: String = (0..100)
        .map(|row| format!("F-{row},part {},Does a thing,legacy.sh,case-{row},core,1,both\n", row % 8))
        .collect();
    let job = Job::new(&[
        ("legacy.sh", LEGACY),
        ("candidate.sh", CANDIDATE),
        ("scenarios/greeting.yaml", &format!("cases:\n{cases}")),
        (
            "features.csv",
            &format!("feature_id,subsystem,description,source_ref,test_id,owner,phase,status\n{rows}"),
        ),
    ]);
    assert_eq!(job.parity_run(&["--no-book"]), 1);
    assert_eq!(job.read(".parity/junit.xml").matches("<failure").count(), cases.lines().count() / 5 + 20 + 1);
    job
}

/// Of the files whose names have that ending.
fn sizes(folder: &Path, ending: &str) -> impl Iterator<Item = u64> {
    let files =
        walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files
        .filter(move |file| file.file_name().to_string_lossy().ends_with(ending))
        .filter_map(|file| Some(file.metadata().ok()?.len()))
}

fn timed(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
