//! `mode: review`: runs the gate again when a review changes whether its weakening is allowed.
//!
//! GitHub keeps a job's check for each event apart, so only the run that failed can turn its own check green.

use parity_github::{Api, Context, Error};
use parity_report::Report;

use super::log::JobLog;
use super::outcome::ActionOutcome;
use crate::status::CommandStatus;

/// Hidden lines of the comment.
const BLOCKED: &str = "<!-- weakening blocked -->";
const ALLOWED: &str = "<!-- weakening allowed -->";

/// What the comment begins with, so that a later review knows whether it matters.
pub(super) fn note(outcome: &ActionOutcome) -> String {
    let Report { weakening: Some(weakening), cases, .. } = &outcome.report else { return String::new() };
    let is_found = weakening.unknown.is_some()
        || !weakening.changes.is_empty()
        || cases.iter().any(|case| case.fails_at_base);
    let state = if weakening.allowed_by.is_some() { ALLOWED } else { BLOCKED };
    if weakening.blocks && is_found { format!("{state}\n") } else { String::new() }
}

pub(super) fn run_again(context: &Context, api: Option<&Api>, name: &str, log: JobLog<'_>) -> CommandStatus {
    let (Some(api), Some(pull)) = (api, context.event.pull_request()) else {
        log.error("`mode: review` needs a token and a pull request; use it under `on: pull_request_review`");
        return CommandStatus::BadInput;
    };
    let started = outdated_run(api, context, pull.number, name)
        .and_then(|run| run.map(|id| api.run_again(id).map(|()| id)).transpose());
    match started {
        Ok(Some(id)) => log.info(&format!("the gate's run {id} is started again")),
        Ok(None) => log.info("this review does not change whether the gate passes"),
        Err(error) => {
            log.error(&format!(
                "cannot start the gate again: {error}. That needs `actions: write`, which a fork's pull request \
                 does not get, and a run that has ended; run the gate's job again yourself"
            ));
            return CommandStatus::Unproven;
        }
    }
    CommandStatus::Pass
}

/// The run that judged the head, if the reviews have since come to say something else.
fn outdated_run(api: &Api, context: &Context, pull: u64, name: &str) -> Result<Option<u64>, Error> {
    let head = &context.run.commit;
    let comment = api.comment(pull, &format!("parity/{name}"))?.filter(|(run, _)| run.commit == *head);
    let Some((run, text)) = comment else { return Ok(None) };
    let is_outdated = match text.lines().next() {
        Some(BLOCKED) => {
            context.review.as_deref() == Some("approved") && !api.approvers(pull, head)?.is_empty()
        }
        Some(ALLOWED) => {
            matches!(context.review.as_deref(), Some("dismissed" | "changes_requested"))
                && api.approvers(pull, head)?.is_empty()
        }
        _ => false,
    };
    Ok(if is_outdated { run.id } else { None })
}
