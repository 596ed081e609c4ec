//! Posts an outcome everywhere it belongs. Each part is tried whatever became of the others, and
//! none can change the exit code.

use parity_github::{
    Api, Cancelled, CheckId, CheckResult, Conclusion, Context, Error, MAX_CHECK_SUMMARY_BYTES,
    MAX_COMMENT_BYTES, PullRequest, State,
};

use super::inputs::{Identity, PagesSettings};
use super::outcome::Outcome;
use super::pages::{Pages, Published};
use super::{log, step};

/// Something to post, and the permission that it takes.
type Part = (&'static str, &'static str);
const CHECK: Part = ("the check run", "checks: write");
const STATUS: Part = ("the commit status", "statuses: write");
const COMMENT: Part = ("the comment", "pull-requests: write");
const PAGES: Part = ("the report on Pages", "contents: write");

/// Room for the line that [`Publisher::comment`] adds to the summary.
const FOOTER_BYTES: usize = 256;

pub(super) struct Publisher<'a> {
    context: &'a Context,
    identity: &'a Identity,
    cancelled: Cancelled,
    api: Option<Api>,
    check: Option<CheckId>,
}

impl<'a> Publisher<'a> {
    pub(super) fn new(context: &'a Context, identity: &'a Identity, cancelled: Cancelled) -> Self {
        let api = match identity.token.as_ref().map(|token| Api::new(context, token, cancelled.clone())) {
            Some(api) => api.inspect_err(|error| log::warning(&format!("nothing is posted: {error}"))).ok(),
            None => {
                log::notice("nothing is posted, because the input `github-token` is empty");
                None
            }
        };
        Self { context, identity, cancelled, api, check: None }
    }

    /// Marks the commit as being tested. What fails here is tried again at the end, and reported then.
    pub(super) fn start(&mut self) {
        let Some(api) = &self.api else { return };
        self.check = api.start_check(&self.check_name(), &self.context.head_sha).ok();
        let _ = self.set_status(api, State::Pending, "The layers are running", None);
    }

    pub(super) fn finish(&self, outcome: &Outcome, pages: Option<&PagesSettings>) {
        let Some(api) = &self.api else { return step::write(outcome, None) };
        let mut denied = Vec::new();
        let mut note = |part @ (what, permission): Part, result: Result<(), Error>| match result {
            Ok(()) => {}
            Err(Error::Denied) => denied.push(part),
            Err(error @ Error::NotFound) => {
                log::warning(&format!("cannot post {what}: {error}; check that the job has `{permission}`"));
            }
            Err(error) => log::warning(&format!("cannot post {what}: {error}")),
        };

        // First, so that nothing links to a report that did not arrive.
        let mut published = None;
        if let (Some(settings), Some(pull), false) =
            (pages, &self.context.pull_request, outcome.report.cancelled)
        {
            note(PAGES, self.publish_book(api, settings, pull, outcome).map(|result| published = result));
        }
        let link = published.as_ref().and_then(|published| published.url.as_deref());
        step::write(outcome, link);
        note(CHECK, self.complete_check(api, outcome, link));
        let state = match outcome.conclusion() {
            Conclusion::Success => State::Success,
            Conclusion::Failure => State::Failure,
            Conclusion::Cancelled => State::Error,
        };
        note(STATUS, self.set_status(api, state, &outcome.headline, link));
        if let Some(pull) = &self.context.pull_request {
            note(COMMENT, self.comment(api, pull, outcome, link));
        }
        if let Some(published) = published {
            published.request_build(api);
        }
        explain_denials(&denied);
    }

    fn publish_book(
        &self,
        api: &Api,
        settings: &PagesSettings,
        pull: &PullRequest,
        outcome: &Outcome,
    ) -> Result<Option<Published>, Error> {
        if (self.cancelled)() || !self.is_current(api, pull, outcome, PAGES)? {
            return Ok(None);
        }
        Pages { context: self.context, identity: self.identity, settings, pull }.publish(
            api,
            outcome,
            &self.cancelled,
        )
    }

    fn complete_check(&self, api: &Api, outcome: &Outcome, link: Option<&str>) -> Result<(), Error> {
        let summary = parity_render::summary(&outcome.report, link, MAX_CHECK_SUMMARY_BYTES);
        let result =
            CheckResult { conclusion: outcome.conclusion(), title: &outcome.headline, summary: &summary };
        api.complete_check(&self.check_name(), &self.context.head_sha, self.check, &result)
    }

    fn set_status(
        &self,
        api: &Api,
        state: State,
        description: &str,
        link: Option<&str>,
    ) -> Result<(), Error> {
        let run_url = self.context.run_url();
        api.set_status(
            &self.status_name(),
            &self.context.head_sha,
            state,
            description,
            link.or(run_url.as_deref()),
        )
    }

    fn comment(
        &self,
        api: &Api,
        pull: &PullRequest,
        outcome: &Outcome,
        link: Option<&str>,
    ) -> Result<(), Error> {
        if !self.is_current(api, pull, outcome, COMMENT)? {
            return Ok(());
        }
        let summary = parity_render::summary(&outcome.report, link, MAX_COMMENT_BYTES - FOOTER_BYTES);
        let name = self.status_name();
        let markdown =
            format!("{}\n\n`{name}` for the head commit {}\n", summary.trim_end(), self.context.head_sha);
        api.upsert_comment(pull.number, &name, &markdown)
    }

    /// Whether this run may replace what the pull request's last run left.
    fn is_current(
        &self,
        api: &Api,
        pull: &PullRequest,
        outcome: &Outcome,
        (what, _): Part,
    ) -> Result<bool, Error> {
        match api.pull_request_head(pull.number) {
            Ok(head) if head == self.context.head_sha => Ok(true),
            Ok(head) => {
                log::info(&format!("{what} is left to the run for {head}, the pull request's new head"));
                Ok(false)
            }
            // In doubt, a failure may replace a pass, but not the reverse.
            Err(_) if outcome.conclusion() != Conclusion::Success => Ok(true),
            Err(error) => Err(error),
        }
    }

    fn check_name(&self) -> String {
        format!("Parity {}", self.identity.name)
    }

    fn status_name(&self) -> String {
        format!("parity/{}", self.identity.name)
    }
}

fn explain_denials(denied: &[Part]) {
    if denied.is_empty() {
        return;
    }
    let parts: Vec<_> = denied.iter().map(|(what, permission)| format!("{what} (`{permission}`)")).collect();
    log::notice(&format!(
        "The token's permissions left out {}. A pull request from a fork never has them; elsewhere, add them \
         to the job's `permissions`. The verdict is still this step's exit code, summary and outputs.",
        parts.join(", ")
    ));
}
