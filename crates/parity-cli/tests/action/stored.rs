//! A site that an earlier release published keeps its entries and their history.

use serde_json::Value;

use crate::job::{FAITHFUL, Job};
use crate::pages::seed;
use crate::step::assert_has;

const ENTRY: &str = include_str!("../cli/stored/e06794a/entry.json");
const PLACE: &str = "parity/branch/main/entry.json";

#[test]
fn an_old_entry_feeds_the_home_page_and_then_becomes_history() {
    let job = Job::new(&[FAITHFUL]);
    seed(&job, &[(PLACE, ENTRY)], &[]);
    job.action().run().exits(0);
    assert_eq!(job.github.page(PLACE), ENTRY);
    assert_has(&job.github.page("parity/index.html"), "Parity rate, run by run: from 50% to 100%");

    job.on_push("main").env("GITHUB_RUN_ID", "900000").run().exits(0);
    let (old, new) = (serde_json::from_str::<Value>(ENTRY).unwrap(), job.github.page_json(PLACE));
    assert_eq!(new["earlier"].as_array().unwrap().len(), 2);
    for key in old["earlier"][0].as_object().unwrap().keys() {
        assert_eq!([&new["earlier"][0][key], &new["earlier"][1][key]], [&old["earlier"][0][key], &old[key]]);
    }
}
