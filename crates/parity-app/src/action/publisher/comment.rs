//! The pull request's comment, which also shows which run judged its head last.

use parity_github::{Api, Error, MAX_COMMENT_BYTES, PullRequest};
use parity_report::Verdict;

use super::Publisher;
use crate::action::omissions::COMMENT;
use crate::action::outcome::ActionOutcome;
use crate::action::{head, review};

/// Room for the lines that [`Publisher::comment`] adds to the summary.
const FOOTER_BYTES: usize = 512;

/// Among the runs that have judged one commit.
pub(super) enum RunOrder {
    Latest,
    Outdone,
}

impl Publisher<'_> {
    pub(super) fn comment(
        &self,
        api: &Api,
        pull: &PullRequest,
        (outcome, link): (&ActionOutcome, Option<&str>),
        sharers: &[u64],
    ) -> Result<RunOrder, Error> {
        if !self.is_current(api, pull, outcome, COMMENT)? {
            return Ok(RunOrder::Latest);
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
            return Ok(RunOrder::Latest);
        };
        self.log.info("a later run has already written the comment");
        Ok(if later.commit == run.commit { RunOrder::Outdone } else { RunOrder::Latest })
    }

    /// A later run that found nothing new has left no mark on the site, but it has in the comment.
    pub(super) fn is_outdone(&self, api: &Api, pull: &PullRequest) -> bool {
        let comment = api.comment(pull.number, &self.status_name()).ok().flatten();
        comment.is_some_and(|(run, _)| run.supersedes(&self.context.run))
    }
}
