//! What is done when a pull request closes.

use parity_github::{Api, Error, PullRequest};

use super::Publisher;
use crate::action::omissions::{COMMENT, Omissions, PAGES};
use crate::action::step;
use crate::status::CommandStatus;

impl Publisher<'_> {
    /// Takes a closed pull request's report off the site. It posts no verdict.
    pub(in crate::action) fn close(&self, pull: &PullRequest) -> CommandStatus {
        // The job's own check lands on the head commit, where it would pass an open pull request untested.
        let open = if self.context.relayed.is_none() { self.api.map(Api::open_pull_requests) } else { None };
        if let Some(Err(error @ Error::Unavailable(_))) = &open {
            self.log.error(&format!("cannot tell whether an open pull request has this head: {error}"));
            return CommandStatus::Unproven;
        }
        let open = open.and_then(Result::ok).unwrap_or_default();
        if open.iter().all(|open| open.number != pull.number) {
            self.withdraw(pull);
        }
        let Some(sharing) = open.iter().find(|open| open.head_sha == pull.head_sha) else {
            return CommandStatus::Pass;
        };
        self.log.error(&format!(
            "this run tested nothing, and the open pull request {} has the same head; run its workflow again",
            sharing.number
        ));
        CommandStatus::Unproven
    }

    fn withdraw(&self, pull: &PullRequest) {
        let mut omissions = Omissions::new(self.log);
        let published = self.pages().and_then(|pages| omissions.note(PAGES, pages.remove()));
        if let (Some(api), Some(published)) = (self.api, &published) {
            let revise = |text: &str| {
                parity_render::without_link(text, "The report was removed when this pull request closed.")
            };
            omissions.note(COMMENT, api.revise_comment(pull.number, &self.status_name(), revise));
            published.request_build(api, self.log);
        }
        step::write(None, &published.unwrap_or_default(), self.log);
        omissions.explain();
    }
}
