//! The judge in tables: captures are made by hand, and no process runs.

mod behaviours;
mod sample;

use parity_config::scenario::{Ending, Source};
use parity_evaluate::capture::{Attempt, Defect, Miss, Origin};
use parity_report::CaseStatus::{Covered, Diverged, Error, Matched, Waived};
use parity_report::{WaiverReport, WaiverStatus, Which};

use crate::sample::{Sample, prints};

/// The case's fields, what happens to two sides that print `a`, and the status.
type Row = (&'static str, fn(&mut Sample), parity_report::CaseStatus);

fn check(rows: &[Row]) {
    for (index, (fields, change, status)) in rows.iter().enumerate() {
        let mut sample = Sample::of(fields);
        change(&mut sample);
        let outcome = sample.evaluate();
        assert_eq!(outcome.status, *status, "row {index}, `{fields}`: {outcome:#?}");
    }
}

fn killed(signal: &str) -> Ending {
    Ending::Signalled(signal.to_owned())
}

#[test]
fn targets_and_rules() {
    check(&[
        ("", |_| (), Matched),
        ("", |it| prints(it.candidate(), "b\n"), Diverged),
        ("", |it| prints(it.candidate(), "a\r\n"), Diverged),
        ("rules: [use: line-ends]", |it| prints(it.candidate(), "a\r\n"), Matched),
        ("compare: [exit_code]", |it| prints(it.candidate(), "b\n"), Matched),
        ("", |it| it.candidate().ending = Ending::Exited(1), Diverged),
        ("compare: [stdout]", |it| it.candidate().ending = Ending::Exited(1), Matched),
        ("known_gap: later", |it| prints(it.candidate(), "b\n"), Waived),
        ("known_gap: { reason: later, expires: 2001-01-01 }", |it| prints(it.candidate(), "b\n"), Diverged),
    ]);
}

#[test]
fn nothing_that_was_not_compared_passes() {
    check(&[
        ("compare: []", |_| (), Error),
        ("compare: ['fs:absent']", |_| (), Error),
        ("compare: [{ target: stdout, as: json }]", |_| (), Error),
        ("", |it| it.captures[0].defect = Some(Defect::Refused(String::new())), Error),
        ("", |it| it.captures[1].defect = Some(Defect::UsedLegacy(String::new())), Error),
        ("", |it| it.both(|run| run.ending = Ending::Exited(139)), Error),
        (
            "",
            |it| {
                it.captures[0].defect = Some(Defect::BadEnding(String::new()));
                it.captures[0].origin = Origin::Served;
            },
            Error,
        ),
        ("expect: { exit_code: 139 }", |it| it.both(|run| run.ending = Ending::Exited(139)), Matched),
    ]);
}

#[test]
fn no_gap_excuses_a_crash_a_timeout_or_an_unmet_assertion() {
    check(&[
        ("known_gap: later", |it| it.candidate().ending = killed("SEGV"), Diverged),
        (
            "",
            |it| {
                it.captures[0].defect = Some(Defect::BadEnding(String::new()));
                it.captures[0].origin = Origin::Served;
                it.candidate().ending = killed("SEGV");
            },
            Diverged,
        ),
        ("known_gap: later, compare: [stdout]", |it| it.candidate().ending = Ending::TimedOut, Diverged),
        ("known_gap: later, expect: { exit_code: 2 }", |_| (), Diverged),
        ("known_gap: later, expect: { stdout: { contains: b } }", |_| (), Diverged),
        ("expect: { stdout: { contains: a } }", |_| (), Matched),
    ]);
}

#[test]
fn a_candidate_alone_is_held_to_its_assertions() {
    const ALONE: &str = "only: candidate, expect: { stdout: { contains: a } }";
    check(&[
        (ALONE, |_| (), Covered),
        (ALONE, |it| prints(it.candidate(), "b"), Diverged),
        (ALONE, |it| it.candidate().ending = Ending::Exited(127), Error),
    ]);
}

#[test]
fn what_only_one_side_tried_differs_unless_nothing_watched_the_other() {
    fn is_refused(sample: &mut Sample) {
        sample.candidate().connections.push(Attempt { target: "tcp 192.0.2.1:80".to_owned(), refused: true });
    }
    check(&[
        ("", is_refused, Diverged),
        ("", |it| it.candidate().leftovers.push("sleep 9".to_owned()), Diverged),
        ("observe: [leftovers]", |it| it.candidate().leftovers.push("sleep 9".to_owned()), Matched),
        ("", |it| it.candidate().refused_writes = Some(vec!["/a".to_owned()]), Diverged),
        ("", |it| it.both(|run| run.refused_writes = Some(vec!["/a".to_owned()])), Error),
        (
            "expect: { denied: true }",
            |it| it.both(|run| run.refused_writes = Some(vec!["/a".to_owned()])),
            Matched,
        ),
        (
            "",
            |it| {
                is_refused(it);
                it.captures[0].origin = Origin::Served;
            },
            Matched,
        ),
    ]);
}

#[test]
fn a_request_without_a_reply_differs_on_whichever_side() {
    for which in Which::BOTH {
        let mut sample = Sample::of("");
        let miss = Miss { what: "`GET /`".to_owned(), document: "{}".to_owned(), ..Miss::default() };
        sample.captures[which].traffic.misses.push(("api".to_owned(), miss));
        let outcome = sample.evaluate();
        assert_eq!((outcome.status, &*outcome.differences[0].target), (Diverged, "requests:api"));
    }
}

#[test]
fn a_waiver_holds_for_its_own_difference_and_until_it_expires() {
    let mut sample = Sample::of("");
    prints(sample.candidate(), "b\n");
    let digest = sample.evaluate().differences[0].digest.clone().unwrap();
    for (printed, before, status, after) in [
        ("b\n", WaiverStatus::Unchecked, Waived, WaiverStatus::Applied),
        ("c\n", WaiverStatus::Unchecked, Diverged, WaiverStatus::Stale),
        ("a\n", WaiverStatus::Unchecked, Matched, WaiverStatus::Stale),
        ("b\n", WaiverStatus::Expired, Diverged, WaiverStatus::Expired),
    ] {
        sample.waivers = vec![WaiverReport { digest: digest.clone(), status: before, ..Default::default() }];
        prints(sample.candidate(), printed);
        let outcome = sample.evaluate();
        assert_eq!((outcome.status, outcome.waivers[0].status), (status, after), "{printed}");
    }
}

#[test]
fn a_second_run_of_legacy_is_held_to_legacys_assertions() {
    let mut sample = Sample::of("compare: [stdout], expect: { candidate: { exit_code: 2 } }");
    assert_eq!(sample.evaluate().status, Diverged);
    sample.captures[1].side = Which::Legacy;
    assert_eq!(sample.evaluate().status, Matched);
}

#[test]
fn a_match_in_which_nothing_happened_is_marked() {
    for (fields, is_silent) in
        [("", true), ("expect: { exit_code: 0 }", false), ("compare: [exit_code]", false)]
    {
        let mut sample = Sample::of(fields);
        sample.both(|run| *run.artifacts.entry(&Source::STDOUT) = String::new().into());
        assert_eq!(sample.evaluate().silent, is_silent, "{fields}");
    }
}
