//! Posts an outcome everywhere it belongs. Each part is tried whatever became of the others, and
//! none that fails changes the exit code.

use std::cell::OnceCell;
use std::path::Path;

use parity_github::runner::Annotation;
use parity_github::{
    Api, Cancelled, CheckId, CheckResult, Conclusion, Context, Error, MAX_CHECK_SUMMARY_BYTES,
    MAX_COMMENT_BYTES, PullRequest, Since, State, StatusId,
};
use parity_report::Verdict;

use super::inputs::{Identity, PagesSettings};
use super::omissions::{CHECK, COMMENT, Omissions, PAGES, Part, STATUS};
use super::outcome::Outcome;
use super::pages::{Pages, Published};
use super::{annotations, head, log, review, step};
use crate::exit::Exit;

/// Room for the lines that [`Publisher::comment`] adds to the summary.
const FOOTER_BYTES: usize = 512;

/// Among the runs that have judged one commit.
enum Standing {
    Latest,
    Outdone,
}

/// What a run posted when it began, and must not leave pending.
#[derive(Clone, Copy)]
pub(super) struct Started {
    check: Option<CheckId>,
    status: Option<StatusId>,
}

pub(super) struct Publisher<'a> {
    pub(super) context: &'a Context,
    pub(super) identity: &'a Identity,
    pub(super) cancelled: Cancelled,
    /// `None` when nothing can be posted.
    pub(super) api: Option<&'a Api>,
    pub(super) pages: Option<&'a PagesSettings>,
    /// The pull request as it is when the tests have ended.
    pub(super) pull_now: OnceCell<PullRequest>,
    /// Whether it posts the check and the status.
    pub(super) sets_gate: bool,
}

impl Publisher<'_> {
    /// Marks the commit as being tested. What fails here is tried again at the end, and reported then.
    pub(super) fn start(&self) -> Option<Started> {
        let api = self.api.filter(|_| self.sets_gate)?;
        let check = api.start_check(&self.check_name(), &self.context.run.commit).ok();
        let status = self.set_status(api, State::Pending, "The layers are running", None).ok();
        Some(Started { check, status })
    }

    pub(super) fn finish(&self, mut outcome: Outcome, started: Option<Started>) -> Exit {
        self.post(&mut outcome, started);
        outcome.exit
    }

    fn post(&self, outcome: &mut Outcome, started: Option<Started>) {
        let annotations =
            annotations::of(&outcome.report, self.context.relayed.is_none().then_some(Path::new(".")));
        let Some(api) = self.api else {
            log::annotations(&annotations);
            return step::write(Some(outcome), &Published::default());
        };
        let mut omissions = Omissions::default();
        let pull = self.context.event.pull_request();
        let sharers = pull.map(|pull| self.sharers(api, pull, outcome)).unwrap_or_default();
        // First, so that nothing links to a report that did not arrive.
        let published =
            self.pages().filter(|_| !outcome.report.cancelled && !(self.cancelled)()).and_then(|pages| {
                let is_wanted = |outcome: &Outcome, is_judged: bool| {
                    let Some(pull) = pull else { return Ok(true) };
                    Ok(self.is_current(api, pull, outcome, PAGES)?
                        && !(is_judged && self.is_outdone(api, pull)))
                };
                omissions.note(PAGES, pages.publish(outcome, is_wanted))
            });
        let published = published.unwrap_or_default();
        let link = published.url.as_deref();
        step::write(Some(outcome), &published);
        // The comment shows whether a later run has judged this commit, but a cancelled job has no time to ask.
        let comment = |outcome: &Outcome| pull.map(|pull| self.comment(api, pull, (outcome, link), &sharers));
        let commented = (!(self.cancelled)()).then(|| comment(outcome)).flatten();
        if let Some(other) = head::unproven_sharer(api, self.context, &sharers, &self.status_name()) {
            outcome.headline =
                format!("unproven: pull request {other} has the same head, and has not passed");
            outcome.exit = Exit::Unproven;
            log::error(&format!(
                "{}. Run this job again when it has, or close it, or push a commit that only one of them has",
                outcome.headline
            ));
        }
        let is_outdone = matches!(commented, Some(Ok(Standing::Outdone)));
        // A check that was started must end, and is older than the later run's.
        let check = started.and_then(|started| started.check);
        let checked = (check.is_some() || (self.sets_gate && !is_outdone))
            .then(|| omissions.note(CHECK, self.complete_check(api, check, (outcome, link), &annotations)));
        if checked.flatten().is_none() {
            log::annotations(&annotations);
        }
        let state = match outcome.conclusion() {
            Conclusion::Success => State::Success,
            Conclusion::Failure => State::Failure,
            Conclusion::Cancelled => State::Error,
        };
        if self.yields_status(api, started.and_then(|started| started.status), outcome, is_outdone) {
            log::info("the status is left to a later run");
        } else if self.sets_gate {
            omissions.note(STATUS, self.set_status(api, state, &outcome.headline, link));
        }
        if let Some(commented) = commented.or_else(|| comment(outcome)) {
            omissions.note(COMMENT, commented);
        }
        published.request_build(api);
        omissions.explain();
    }

    /// The other open pull requests that this one's pass would let through.
    fn sharers(&self, api: &Api, pull: &PullRequest, outcome: &Outcome) -> Vec<u64> {
        if outcome.conclusion() != Conclusion::Success {
            return Vec::new();
        }
        let (own, others): (Vec<_>, Vec<_>) =
            api.open_pull_requests().unwrap_or_default().into_iter().partition(|it| it.number == pull.number);
        own.into_iter().for_each(|now| _ = self.pull_now.set(now));
        others.iter().filter(|it| it.head_sha == self.context.run.commit).map(|it| it.number).collect()
    }

    /// A later run that found nothing new has left no mark on the site, but it has in the comment.
    fn is_outdone(&self, api: &Api, pull: &PullRequest) -> bool {
        let comment = api.comment(pull.number, &self.status_name()).ok().flatten();
        comment.is_some_and(|(run, _)| run.supersedes(&self.context.run))
    }

    /// The run that last made the status pending always ends it. An earlier one may only fail it.
    fn yields_status(&self, api: &Api, own: Option<StatusId>, outcome: &Outcome, is_outdone: bool) -> bool {
        if outcome.conclusion() == Conclusion::Failure && !is_outdone {
            return false;
        }
        match own.and_then(|own| api.since_status(&self.status_name(), &self.context.run.commit, own).ok()) {
            Some(Since::Nothing) => false,
            Some(Since::Began) => true,
            Some(Since::Ended) | None => is_outdone,
        }
    }

    /// Takes a closed pull request's report off the site. It posts no verdict.
    pub(super) fn close(&self, pull: &PullRequest) -> Exit {
        // The job's own check lands on the head commit, where it would pass an open pull request untested.
        let open = self.api.filter(|_| self.context.relayed.is_none()).map(Api::open_pull_requests);
        if let Some(Err(error @ Error::Unavailable(_))) = &open {
            log::error(&format!("cannot tell whether an open pull request has this head: {error}"));
            return Exit::Unproven;
        }
        let open = open.and_then(Result::ok).unwrap_or_default();
        if open.iter().all(|open| open.number != pull.number) {
            self.withdraw(pull);
        }
        let Some(sharing) = open.iter().find(|open| open.head_sha == pull.head_sha) else {
            return Exit::Pass;
        };
        log::error(&format!(
            "this run tested nothing, and the open pull request {} has the same head; run its workflow again",
            sharing.number
        ));
        Exit::Unproven
    }

    fn withdraw(&self, pull: &PullRequest) {
        let mut omissions = Omissions::default();
        let published = self.pages().and_then(|pages| omissions.note(PAGES, pages.remove()));
        if let (Some(api), Some(published)) = (self.api, &published) {
            let revise = |text: &str| {
                parity_render::without_link(text, "The report was removed when this pull request closed.")
            };
            omissions.note(COMMENT, api.revise_comment(pull.number, &self.status_name(), revise));
            published.request_build(api);
        }
        step::write(None, &published.unwrap_or_default());
        omissions.explain();
    }

    fn pages(&self) -> Option<Pages<'_>> {
        Some(Pages {
            api: self.api?,
            context: self.context,
            name: self.identity.name.as_str(),
            token: self.identity.token.as_ref()?,
            settings: self.pages?,
            cancelled: &self.cancelled,
        })
    }

    fn complete_check(
        &self,
        api: &Api,
        started: Option<CheckId>,
        (outcome, link): (&Outcome, Option<&str>),
        annotations: &[Annotation],
    ) -> Result<(), Error> {
        let summary = parity_render::summary(&outcome.report, link, MAX_CHECK_SUMMARY_BYTES);
        let complete = |annotations| {
            let result = CheckResult {
                conclusion: outcome.conclusion(),
                title: &outcome.headline,
                summary: &summary,
                annotations,
            };
            api.complete_check(&self.check_name(), &self.context.run.commit, started, &result)
        };
        match complete(annotations) {
            // An annotation that GitHub refuses must not leave the check running.
            Err(Error::Invalid(_)) if !annotations.is_empty() => {
                complete(&[]).inspect(|()| log::annotations(annotations))
            }
            result => result,
        }
    }

    fn set_status(
        &self,
        api: &Api,
        state: State,
        description: &str,
        link: Option<&str>,
    ) -> Result<StatusId, Error> {
        let run_url = self.context.run_url();
        api.set_status(
            &self.status_name(),
            &self.context.run.commit,
            state,
            description,
            link.or(run_url.as_deref()),
        )
    }

    fn comment(
        &self,
        api: &Api,
        pull: &PullRequest,
        (outcome, link): (&Outcome, Option<&str>),
        sharers: &[u64],
    ) -> Result<Standing, Error> {
        if !self.is_current(api, pull, outcome, COMMENT)? {
            return Ok(Standing::Latest);
        }
        let summary = parity_render::summary(&outcome.report, link, MAX_COMMENT_BYTES - FOOTER_BYTES);
        let (name, run) = (self.status_name(), &self.context.run);
        let shared = sharers.first().map(|other| {
            format!("\n#{other} has the same head. GitHub keeps one result for both, so it is green once both have passed.\n")
        });
        let passed = (outcome.report.verdict == Verdict::Pass).then(|| format!("{}\n", head::PASSED));
        let markdown = format!(
            "{}{}\n\n`{name}` for the head commit {}\n{}{}",
            review::note(outcome),
            summary.trim_end(),
            run.commit,
            shared.unwrap_or_default(),
            passed.unwrap_or_default(),
        );
        let Some(later) = api.upsert_comment(pull.number, &name, run, &markdown)? else {
            return Ok(Standing::Latest);
        };
        log::info("a later run has already written the comment");
        Ok(if later.commit == run.commit { Standing::Outdone } else { Standing::Latest })
    }

    /// Whether this run may replace what the pull request's last run left.
    fn is_current(
        &self,
        api: &Api,
        pull: &PullRequest,
        outcome: &Outcome,
        part: Part,
    ) -> Result<bool, Error> {
        let look_up = || api.pull_request(pull.number).map(|now| self.pull_now.get_or_init(|| now));
        let obstacle = match self.pull_now.get().map_or_else(look_up, Ok) {
            Ok(now) if now.head_sha != self.context.run.commit => {
                format!("the pull request's head is now {}", now.head_sha)
            }
            Ok(now) if now.is_closed && part == PAGES => "the pull request is closed".to_owned(),
            Ok(_) => return Ok(true),
            // In doubt, a failure may replace a pass, but not the reverse.
            Err(_) if outcome.conclusion() != Conclusion::Success => return Ok(true),
            Err(error) => return Err(error),
        };
        log::info(&format!("{} is left alone, since {obstacle}", part.0));
        Ok(false)
    }

    fn check_name(&self) -> String {
        format!("Parity {}", self.identity.name)
    }

    fn status_name(&self) -> String {
        format!("parity/{}", self.identity.name)
    }
}
