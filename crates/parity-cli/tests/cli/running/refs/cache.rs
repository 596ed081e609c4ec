//! What is removed from the cache of checkouts.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use super::{command, project, release, run};
use crate::project::Project;

fn entries(cache: &Project) -> Vec<std::path::PathBuf> {
    fs::read_dir(cache.path("refs")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn checkouts(cache: &Project) -> usize {
    entries(cache).iter().filter(|entry| entry.is_dir()).count()
}

fn age(cache: &Project) {
    for entry in entries(cache) {
        File::open(entry)
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(31 * 86_400))
            .unwrap();
    }
}

#[test]
fn a_project_keeps_its_latest_four_and_leaves_those_of_others() {
    let (other, cache) = (project("echo other", ""), Project::empty());
    release(&other, "v1");
    run(&other, &cache).matches();
    let mut project = project("echo same", "");
    for number in 0..6 {
        project = project.file("number", number.to_string());
        project.commit();
        project.git(&["tag", "-f", "v1"]);
        run(&project, &cache).matches();
    }
    assert_eq!((checkouts(&cache), entries(&cache).len()), (5, 20));
    run(&other, &cache).says("from the cache");
    project.git(&["tag", "-f", "v1", "HEAD~3"]);
    run(&project, &cache).says("from the cache");
}

#[test]
fn one_that_is_unused_for_a_month_goes_but_never_during_a_run() {
    let wait = "setup: echo $$ >$WAIT/pid; until [ -e $WAIT/go ]; do sleep 0.01; done";
    let (slow, other) = (project("echo slow", "").case(wait), project("echo other", ""));
    let cache = Project::empty().file("refs/own/file", "").file("refs/own.lock", "");
    release(&slow, "v1");
    release(&other, "v1");
    let child = command(&slow, &cache).env("WAIT", cache.root()).spawn().unwrap();
    cache.await_pid("pid");
    age(&cache);
    run(&other, &cache).matches();
    let cache = cache.file("go", "");
    slow.collect(child.wait_with_output().unwrap()).matches();
    assert_eq!(checkouts(&cache), 3);
    run(&other, &cache).says("from the cache");
    assert!(checkouts(&cache) == 2 && cache.path("refs/own/file").exists());
}
