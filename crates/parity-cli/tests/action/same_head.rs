//! Two pull requests with one head, for which GitHub keeps one check and one status.

use crate::job::{BROKEN, FAITHFUL, Job};
use crate::step::assert_has;

/// Pull requests 7 and 8.
fn pair() -> (Job, Job) {
    let one = Job::new(&[FAITHFUL]);
    let mut other = one.beside(8, &[]);
    other.git(&["fetch", "origin", "refs/pull/7/merge"]);
    (other.head, other.merge) = (one.head.clone(), one.merge.clone());
    other.git(&["push", "origin", &format!("+{}:refs/pull/8/head", other.head)]);
    other.git(&["checkout", "--detach", &other.merge]);
    (one, other)
}

#[test]
fn the_commit_passes_once_both_have() {
    let (one, other) = pair();
    let ended = one.action().run().exits(3);
    ended.says("error", &["pull request 8 has the same head"]);
    assert_eq!(ended.outputs["verdict"], "unproven");
    assert_eq!(one.github.gate(&one.head), ["failure", "failure"]);
    assert_has(&one.github.only_comment(), "#8 has the same head");
    other.action().run().exits(0).is_quiet();
    assert_eq!(one.github.gate(&one.head), ["success", "success"]);
    one.action().run().exits(0).is_quiet();
}

#[test]
fn a_pass_does_not_replace_the_others_failure_until_that_is_closed() {
    let (one, other) = pair();
    // As its own base might make of it.
    other.write(&[BROKEN]);
    other.action().run().exits(1);
    assert_eq!(one.parity_run(&[]), 0);
    for mode in ["publish", "run"] {
        one.action().with("mode", mode).run().exits(3);
        assert_eq!(one.github.gate(&one.head), ["failure", "failure"]);
    }
    one.github.state().closed.push(8);
    one.action().run().exits(0);
    assert_eq!(one.github.gate(&one.head), ["success", "success"]);
}

#[test]
fn the_others_pass_of_an_earlier_head_does_not_count() {
    let one = Job::new(&[FAITHFUL]);
    one.beside(8, &[FAITHFUL]).action().run().exits(0);
    one.git(&["push", "origin", &format!("+{}:refs/pull/8/head", one.head)]);
    one.action().run().exits(3);
}
