//! Keeps a run from passing a pull request's head that it has not judged, or that another pull request has too.

use std::path::Path;

use parity_files::Diagnostic;
use parity_github::{Api, Context, Error, Event};

use super::log::JobLog;

/// GitHub puts the job's own check on the head, whether or not a later step publishes anything.
pub(super) fn refuse_stale_merge(context: &Context, workspace: &Path) -> Result<(), Diagnostic> {
    match parity_git::head(workspace).filter(|commit| *commit == context.sha) {
        Some(commit) if !context.is_tested_by(&commit, &parity_git::parents(workspace, &commit)) => {
            Err(stale_merge(context))
        }
        _ => Ok(()),
    }
}

pub(super) fn stale_merge(Context { sha, run, .. }: &Context) -> Diagnostic {
    Diagnostic::new(format!(
        "GitHub gave this run the commit {sha}, which does not merge the head {}",
        run.commit
    ))
    .help(
        "push again, or close and reopen the pull request; running this job again would test the same commit",
    )
}

/// A run of a branch or a tag looks for no weakening, so it must not replace the result of a pull request's run.
pub(super) fn is_this_runs_to_judge(api: &Api, context: &Context, log: JobLog<'_>) -> bool {
    let default_branch = context.settings.as_ref().and_then(|settings| settings.default_branch.as_ref());
    let may_be_a_head = match &context.event {
        Event::Branch { name, is_nightly } => !is_nightly && Some(name) != default_branch,
        Event::Commit { base } => base.is_none() && context.relayed.is_none(),
        Event::PullRequest(_) | Event::Proposal { .. } => false,
    };
    let obstacle = match may_be_a_head.then(|| api.open_pull_requests()) {
        Some(Ok(open)) => (open.iter().find(|pull| pull.head_sha == context.run.commit)).map(|pull| {
            format!(
                "this commit is the head of pull request {}, whose own run posts the check and the status",
                pull.number
            )
        }),
        // A token that cannot see pull requests is that of a workflow which does not gate them.
        None | Some(Err(Error::Denied)) => None,
        Some(Err(error)) => Some(format!("this commit may be the head of a pull request ({error})")),
    };
    obstacle.inspect(|it| log.notice(&format!("no check or status is posted, because {it}"))).is_none()
}

/// The last line of the comment of a run that passed.
pub(super) const PASSED: &str = "<!-- passed -->";

/// GitHub keeps one result for a commit, so a pass would also let through another pull request with this head, which
/// may have another base and other labels. Each run writes its comment before it reads the others', so the last to
/// end sees them all.
pub(super) fn unproven_sharer(api: &Api, context: &Context, sharers: &[u64], key: &str) -> Option<u64> {
    let has_passed = |number: u64| {
        let comment = api.comment(number, key).ok().flatten();
        comment
            .is_some_and(|(run, text)| run.commit == context.run.commit && text.trim_end().ends_with(PASSED))
    };
    sharers.iter().copied().find(|number| !has_passed(*number))
}
