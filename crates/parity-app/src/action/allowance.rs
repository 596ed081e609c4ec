//! Does for a pull request's run what takes the token: fetches its base, and asks what allows a weaker gate.

use std::path::Path;

use parity_config::weakening::{Approvals, WeakeningPolicy};
use parity_github::{Api, Cancelled, Context, Error, PullRequest, Token};

use super::log::JobLog;
use crate::{base_gate, history};

/// `None` when nothing needs to be allowed, which saves the requests.
pub(super) fn prepare(
    context: &Context,
    (api, token): (&Api, &Token),
    cancelled: &Cancelled,
    config: &Path,
    log: JobLog<'_>,
) -> Option<Approvals> {
    let pull = context.event.pull_request()?;
    let root = Path::new(".").join(config).parent()?.to_owned();
    let git_folder = parity_git::text(&root, &["rev-parse", "--absolute-git-dir"])?;
    let fetch = |what: &[&str]| {
        let fetched = parity_github::fetch(context, token, cancelled.clone(), Path::new(&git_folder), what);
        if let Err(error) = fetched {
            log.info(&format!("the pull request's base cannot be fetched: {error}"));
        }
    };
    let base = history::pull_request_base(&root, &fetch)?;
    let policy = match base {
        Ok(base) => {
            base_gate::policy(&root, &base, config.file_name()?.to_str()?).filter(|(it, _)| it.blocks)?.0
        }
        Err(_) => WeakeningPolicy::default(),
    };
    let labels = policy.label.map(|label| standing(api, pull, label, log));
    let reviewers = policy.review.then(|| api.approvers(pull.number, &context.run.commit));
    Some(Approvals { labels: known("labels", labels, log), reviewers: known("reviews", reviewers, log) })
}

/// The label, if it is there now and was given for this head. Like a review, it says nothing of later pushes.
fn standing(api: &Api, pull: &PullRequest, label: String, log: JobLog<'_>) -> Result<Vec<String>, Error> {
    let is_among = |labels: &[String]| labels.iter().any(|given| given.eq_ignore_ascii_case(&label));
    // The event's own labels are those of its day, and a run may be repeated much later.
    if !is_among(&api.pull_request(pull.number)?.labels) {
        return Ok(Vec::new());
    }
    if is_among(&pull.new_labels) || api.was_labelled_since_push(pull, &label)? {
        return Ok(vec![label]);
    }
    log.warning(&format!(
        "the label `{label}` is from before the latest push; remove the label and add it again"
    ));
    Ok(Vec::new())
}

fn known(what: &str, answer: Option<Result<Vec<String>, Error>>, log: JobLog<'_>) -> Vec<String> {
    // This is no warning, since most pull requests need nothing allowed, and the others fail.
    let unread = |error: &Error| log.info(&format!("cannot read the pull request's {what}: {error}"));
    answer.and_then(|answer| answer.inspect_err(unread).ok()).unwrap_or_default()
}

/// Hands them to a later `parity run` step.
pub(super) fn export(Approvals { labels, reviewers }: &Approvals) -> std::io::Result<()> {
    parity_github::runner::set_variables(&[
        (base_gate::LABELS, labels.join(",")),
        (base_gate::APPROVERS, reviewers.join(",")),
    ])
}
