//! The check run and the commit status, which are what blocks a merge.

use parity_github::runner::Annotation;
use parity_github::{
    Api, CheckId, CheckResult, Conclusion, Error, MAX_CHECK_SUMMARY_BYTES, Since, State, StatusId,
};

use super::Publisher;
use crate::action::outcome::ActionOutcome;

impl Publisher<'_> {
    pub(super) fn complete_check(
        &self,
        api: &Api,
        started: Option<CheckId>,
        (outcome, link): (&ActionOutcome, Option<&str>),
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
                complete(&[]).inspect(|()| self.log.annotations(annotations))
            }
            result => result,
        }
    }

    pub(super) fn set_status(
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

    /// The run that last made the status pending always ends it. An earlier one may only fail it.
    pub(super) fn yields_status(
        &self,
        api: &Api,
        own: Option<StatusId>,
        outcome: &ActionOutcome,
        is_outdone: bool,
    ) -> bool {
        if outcome.conclusion() == Conclusion::Failure && !is_outdone {
            return false;
        }
        match own.and_then(|own| api.since_status(&self.status_name(), &self.context.run.commit, own).ok()) {
            Some(Since::Nothing) => false,
            Some(Since::Began) => true,
            Some(Since::Ended) | None => is_outdone,
        }
    }
}
