//! Finds the pull request that another workflow run has tested. The report has no say in that.

use parity_github::{Api, Context, Event};

use super::log::JobLog;

/// Where there is none, the commit alone is reported on.
pub(super) fn find_pull_request(api: Option<&Api>, context: &mut Context, log: JobLog<'_>) {
    let Event::Proposal { owner, branch } = &context.event else { return };
    let default_branch = context.settings.as_ref().and_then(|settings| settings.default_branch.clone());
    let found = api.map(|api| api.pull_requests_from(owner, branch, &context.run.commit)).transpose();
    let found = found.inspect_err(|error| log.warning(&format!("cannot find the pull request: {error}")));
    // One branch may be proposed to several bases.
    let pull = found
        .ok()
        .flatten()
        .into_iter()
        .flatten()
        .min_by_key(|pull| (pull.is_closed, pull.base != default_branch));
    if pull.is_none() {
        log.info(&format!(
            "no pull request from {owner}:{branch} is known to have the head {}",
            context.run.commit
        ));
    }
    context.event = pull.map_or(Event::Commit { base: None }, Event::PullRequest);
}
