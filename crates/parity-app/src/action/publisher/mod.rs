//! Posts an outcome everywhere it belongs. Each part is tried whatever became of the others, and
//! none that fails changes the exit code.

mod check;
mod close;
mod comment;

use std::cell::OnceCell;
use std::path::Path;

use parity_github::{Api, Cancelled, CheckId, Conclusion, Context, Error, PullRequest, State, StatusId};

use self::comment::RunOrder;
use super::inputs::{GateIdentity, PagesSettings};
use super::log::JobLog;
use super::omissions::{CHECK, COMMENT, Omissions, PAGES, Part, STATUS};
use super::outcome::ActionOutcome;
use super::pages::{Pages, PublishedPages};
use super::{annotations, head, step};
use crate::status::CommandStatus;

/// What a run posted when it began, and must not leave pending.
#[derive(Clone, Copy)]
pub(super) struct PendingPosts {
    check: Option<CheckId>,
    status: Option<StatusId>,
}

pub(super) struct Publisher<'a> {
    pub(super) context: &'a Context,
    pub(super) identity: &'a GateIdentity,
    pub(super) cancelled: Cancelled,
    /// `None` when nothing can be posted.
    pub(super) api: Option<&'a Api>,
    pub(super) pages: Option<&'a PagesSettings>,
    /// The pull request as it is when the tests have ended.
    pub(super) pull_now: OnceCell<PullRequest>,
    /// Whether it posts the check and the status.
    pub(super) sets_gate: bool,
    pub(super) log: JobLog<'a>,
}

impl Publisher<'_> {
    /// Marks the commit as being tested. What fails here is tried again at the end, and reported then.
    pub(super) fn start(&self) -> Option<PendingPosts> {
        if !self.sets_gate {
            return None;
        }
        let api = self.api?;
        let check = api.start_check(&self.check_name(), &self.context.run.commit).ok();
        let status = self.set_status(api, State::Pending, "The layers are running", None).ok();
        Some(PendingPosts { check, status })
    }

    pub(super) fn finish(&self, mut outcome: ActionOutcome, started: Option<PendingPosts>) -> CommandStatus {
        self.post(&mut outcome, started);
        outcome.status
    }

    fn post(&self, outcome: &mut ActionOutcome, started: Option<PendingPosts>) {
        let annotations =
            annotations::of(&outcome.report, self.context.relayed.is_none().then_some(Path::new(".")));
        let Some(api) = self.api else {
            self.log.annotations(&annotations);
            return step::write(Some(outcome), &PublishedPages::default(), self.log);
        };
        let mut omissions = Omissions::new(self.log);
        let pull = self.context.event.pull_request();
        let sharers = pull.map(|pull| self.sharers(api, pull, outcome)).unwrap_or_default();
        let pages = if outcome.report.cancelled || (self.cancelled)() { None } else { self.pages() };
        // First, so that nothing links to a report that did not arrive.
        let published = pages.and_then(|pages| {
            let is_wanted = |outcome: &ActionOutcome, is_judged: bool| {
                let Some(pull) = pull else { return Ok(true) };
                Ok(self.is_current(api, pull, outcome, PAGES)? && !(is_judged && self.is_outdone(api, pull)))
            };
            omissions.note(PAGES, pages.publish(outcome, is_wanted))
        });
        let published = published.unwrap_or_default();
        let link = published.url.as_deref();
        // The comment shows whether a later run has judged this commit, but a cancelled job has no time to ask.
        let comment =
            |outcome: &ActionOutcome| pull.map(|pull| self.comment(api, pull, (outcome, link), &sharers));
        let commented = (!(self.cancelled)()).then(|| comment(outcome)).flatten();
        if let Some(other) = head::unproven_sharer(api, self.context, &sharers, &self.status_name()) {
            outcome.headline =
                format!("unproven: pull request {other} has the same head, and has not passed");
            outcome.status = CommandStatus::Unproven;
            self.log.error(&format!(
                "{}. Run this job again when it has, or close it, or push a commit that only one of them has",
                outcome.headline
            ));
        }
        step::write(Some(outcome), &published, self.log);
        let is_outdone = matches!(commented, Some(Ok(RunOrder::Outdone)));
        // A check that was started must end, and is older than the later run's.
        let check = started.and_then(|started| started.check);
        let checked = (check.is_some() || (self.sets_gate && !is_outdone))
            .then(|| omissions.note(CHECK, self.complete_check(api, check, (outcome, link), &annotations)));
        if checked.flatten().is_none() {
            self.log.annotations(&annotations);
        }
        let state = match outcome.conclusion() {
            Conclusion::Success => State::Success,
            Conclusion::Failure => State::Failure,
            Conclusion::Cancelled => State::Error,
        };
        if self.yields_status(api, started.and_then(|started| started.status), outcome, is_outdone) {
            self.log.info("the status is left to a later run");
        } else if self.sets_gate {
            omissions.note(STATUS, self.set_status(api, state, &outcome.headline, link));
        }
        if let Some(commented) = commented.or_else(|| comment(outcome)) {
            omissions.note(COMMENT, commented);
        }
        published.request_build(api, self.log);
        omissions.explain();
    }

    /// The other open pull requests that this one's pass would let through.
    fn sharers(&self, api: &Api, pull: &PullRequest, outcome: &ActionOutcome) -> Vec<u64> {
        if outcome.conclusion() != Conclusion::Success {
            return Vec::new();
        }
        let (own, others): (Vec<_>, Vec<_>) =
            api.open_pull_requests().unwrap_or_default().into_iter().partition(|it| it.number == pull.number);
        own.into_iter().for_each(|now| _ = self.pull_now.set(now));
        others.iter().filter(|it| it.head_sha == self.context.run.commit).map(|it| it.number).collect()
    }

    fn pages(&self) -> Option<Pages<'_>> {
        Some(Pages {
            api: self.api?,
            context: self.context,
            name: self.identity.name.as_str(),
            token: self.identity.token.as_ref()?,
            settings: self.pages?,
            cancelled: &self.cancelled,
            log: self.log,
        })
    }

    /// Whether this run may replace what the pull request's last run left.
    fn is_current(
        &self,
        api: &Api,
        pull: &PullRequest,
        outcome: &ActionOutcome,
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
        self.log.info(&format!("{} was not updated, since {obstacle}", part.0));
        Ok(false)
    }

    fn check_name(&self) -> String {
        format!("Parity {}", self.identity.name)
    }

    fn status_name(&self) -> String {
        format!("parity/{}", self.identity.name)
    }
}
