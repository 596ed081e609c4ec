//! Finding the one comment, and deciding whether to replace it.

use std::sync::{Arc, Barrier};

use serde_json::json;

use crate::job::{BROKEN, FAITHFUL, Job, config_with_step};
use crate::stand_in::{BOT, Response};
use crate::step::{Step, assert_has};

const MARKER: &str = "<!-- parity/gate -->";

fn without_pages(job: &Job) -> Step<'_> {
    job.action().with("pages-branch", "")
}

#[test]
fn it_is_found_by_marker_and_author_on_any_page() {
    let job = Job::new(&[BROKEN]);
    {
        let mut state = job.github.state();
        state.add_comment("7", Some("contributor"), &format!("{MARKER}\nCopied"));
        state.add_comment("7", None, &format!("{MARKER}\nFrom a deleted account"));
        state.add_comment("7", Some(BOT), &format!("<!-- parity/other -->\nA program printed {MARKER}"));
        (0..230).for_each(|_| _ = state.add_comment("7", Some("contributor"), "Looks good"));
        state.add_comment("7", Some(BOT), &format!("{MARKER}\nPassed"));
    }
    let before = job.github.comments();
    without_pages(&job).run().exits(1).is_quiet();
    let after = job.github.comments();
    assert_eq!(after.len(), before.len());
    assert_eq!(after[..233], before[..233]);
    assert_has(&after[233], &job.head);
}

#[test]
fn a_personal_token_finds_its_own_and_leaves_the_bots() {
    let job = Job::new(&[FAITHFUL]);
    job.github.state().add_comment("7", Some(BOT), MARKER);
    job.github.state().login = "machine-user".to_owned();
    without_pages(&job).run().exits(0);
    without_pages(&job).run().exits(0);
    let comments = job.github.comments();
    assert_eq!((comments.len(), comments[0].as_str()), (2, MARKER));
}

#[test]
fn duplicates_left_by_a_race_become_one() {
    let job = Job::new(&[BROKEN]);
    (0..2).for_each(|_| _ = job.github.state().add_comment("7", Some(BOT), &format!("{MARKER}\nPassed")));
    without_pages(&job).run().exits(1).is_quiet();
    assert_has(&job.github.only_comment(), &job.head);
}

#[test]
fn runs_that_create_it_at_once_leave_one_with_the_later_verdict() {
    let old = Job::new(&[FAITHFUL]);
    let (has_arrived, may_create) = (Arc::new(Barrier::new(2)), Arc::new(Barrier::new(2)));
    let barriers = [has_arrived.clone(), may_create.clone()];
    old.github.intercept(("POST", "/comments"), 1, move |answer| {
        barriers.iter().for_each(|barrier| _ = barrier.wait());
        answer()
    });
    let late = without_pages(&old).spawn();
    has_arrived.wait();
    let new = old.beside(7, &[BROKEN]);
    without_pages(&new).run().exits(1);
    may_create.wait();
    late.wait().exits(0).is_quiet();
    assert_has(&old.github.only_comment(), &new.head);
    assert_eq!(old.github.gate(&old.head), ["success", "success"]);
}

#[test]
fn any_token_finds_its_own_while_graphql_is_down() {
    let spent = json!({ "data": null, "errors": [{ "type": "RATE_LIMITED" }] });
    for (login, fault) in [
        ("machine-user", Response::json(200, &spent)),
        ("migration-app[bot]", Response::error(502, "Bad Gateway")),
    ] {
        let job = Job::new(&[BROKEN]);
        job.github.state().login = login.to_owned();
        for author in ["contributor", login] {
            job.github.state().add_comment("7", Some(author), MARKER);
        }
        job.github.intercept(("POST", "/graphql"), usize::MAX, move |_| fault.clone());
        without_pages(&job).run().exits(1).is_quiet();
        let [copied, own] = job.github.comments().try_into().unwrap();
        assert_eq!(copied, MARKER);
        assert_has(&own, &job.head);
    }
}

#[test]
fn a_commits_id_in_plain_text_is_code_and_so_no_link() {
    let step = config_with_step("\"true\"")
        .replace("name: static", "name: since 0a1b2c3 (@4d5e6f7a), 1234567 defaced");
    let job = Job::on_base(&[FAITHFUL, ("parity.yaml", &step)]);
    without_pages(&job).run().exits(0);
    assert_has(
        &job.github.only_comment(),
        "since <code>0a1b2c3</code> (@\u{2060}<code>4d5e6f7a</code>), 1234567 defaced",
    );
}

#[test]
fn a_create_whose_answer_is_lost_is_not_doubled() {
    let job = Job::new(&[FAITHFUL]);
    job.github.intercept(("POST", "/comments"), 1, |answer| {
        answer();
        Response::error(502, "Bad Gateway")
    });
    without_pages(&job).run().exits(0).is_quiet();
    assert_has(&job.github.only_comment(), &job.head);
}

#[test]
fn a_stale_run_reports_on_its_own_commit_and_nowhere_else() {
    let old = Job::new(&[FAITHFUL]);
    let new = old.beside(7, &[BROKEN]);
    new.action().run().exits(1);
    let ended = old.action().run().exits(0);

    assert_eq!(ended.outputs["report-url"], "");
    assert_eq!(old.github.gate(&old.head), ["success", "success"]);
    assert_eq!(old.github.gate(&new.head), ["failure", "failure"]);
    assert_has(&old.github.only_comment(), &new.head);
    assert_eq!(old.github.page_json("parity/pr/7/entry.json")["commit"], new.head);
}

#[test]
fn when_the_head_is_unknown_only_a_failure_replaces_it() {
    let mut job = Job::new(&[FAITHFUL]);
    without_pages(&job).run().exits(0);
    job.github.intercept(("GET", "/pulls"), usize::MAX, |_| Response::error(410, "Gone"));
    job.push(&[BROKEN]);
    without_pages(&job).run().exits(1);
    let failure = job.github.only_comment();
    assert_has(&failure, &job.head);

    job.push(&[FAITHFUL]);
    without_pages(&job).run().exits(0).says("warning", &["the comment", "410"]);
    assert_eq!(job.github.only_comment(), failure);
}

#[test]
fn an_older_run_leaves_a_newer_ones_even_if_the_head_is_unknown() {
    let old = Job::new(&[BROKEN]);
    let (late, new) = (without_pages(&old), old.beside(7, &[FAITHFUL]));
    without_pages(&new).run().exits(0);
    let newer = old.github.only_comment();
    old.github.intercept(("GET", "/pulls/"), usize::MAX, |_| Response::error(410, "Gone"));
    assert_has(&late.run().exits(1).log, "a later run has already written the comment");
    assert_eq!(old.github.only_comment(), newer);
    assert_eq!(old.github.gate(&old.head), ["failure", "failure"]);
}

#[test]
fn of_two_runs_on_one_commit_the_one_that_began_later_stays() {
    let job = Job::new(&[FAITHFUL]);
    let later = format!("{MARKER}\n<!-- run 1 {} 2999-01-01T00:00:00Z -->\nFailed", job.head);
    job.github.state().add_comment("7", Some(BOT), &later);
    without_pages(&job).run().exits(0);
    assert_eq!(job.github.only_comment(), later);
    assert_eq!(job.github.gate(&job.head), ["success", "success"], "its own pending status must end");
}

#[test]
fn it_leads_with_the_verdict_and_ends_with_the_link() {
    let mut job = Job::new(&[FAITHFUL]);
    job.on_push("main").run().exits(0);
    job.push(&[BROKEN, ("scenarios/more.yaml", "cases: [{ name: no-setup, setup: 'false' }]")]);
    job.action().run().exits(1);
    let comment = job.github.only_comment();
    let mut rest = &comment[..];
    for part in [
        "Parity: fail\n\n3 cases (1 matched, 1 diverged, 1 unproven)",
        "| static |",
        "Parity rate **33.3%**, down from 100%. Inventory coverage **50%**, down from 100%.",
        "Since the base: 1 new",
        "**New:**",
        "- hello world\n+ hello nobody",
        "--case greeting/by-default",
        "`more/no-setup`",
        "Open the full report",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is absent or early in\n{comment}")).1;
    }
}
