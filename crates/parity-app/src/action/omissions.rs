//! Says what could not be posted. All that the token may not do makes one notice.

use parity_github::Error;

use super::log::JobLog;

/// Something to post, and the permission that it takes.
pub(super) type Part = (&'static str, &'static str);
pub(super) const CHECK: Part = ("the check run", "checks: write");
pub(super) const STATUS: Part = ("the commit status", "statuses: write");
pub(super) const COMMENT: Part = ("the comment", "pull-requests: write");
pub(super) const PAGES: Part = ("the report on Pages", "contents: write");

pub(super) struct Omissions<'a> {
    log: JobLog<'a>,
    denied: Vec<Part>,
}

impl<'a> Omissions<'a> {
    pub(super) fn new(log: JobLog<'a>) -> Self {
        Self { log, denied: Vec::new() }
    }

    pub(super) fn note<T>(&mut self, part @ (what, permission): Part, result: Result<T, Error>) -> Option<T> {
        match &result {
            Ok(_) => {}
            Err(Error::Denied) => self.denied.push(part),
            Err(error @ Error::NotFound) => {
                self.log
                    .warning(&format!("cannot post {what}: {error}; check that the job has `{permission}`"));
            }
            Err(error) => self.log.warning(&format!("cannot post {what}: {error}")),
        }
        result.ok()
    }

    pub(super) fn explain(self) {
        if self.denied.is_empty() {
            return;
        }
        let parts: Vec<_> =
            self.denied.iter().map(|(what, permission)| format!("{what} (`{permission}`)")).collect();
        self.log.notice(&format!(
            "The token lacks the permissions to post {}. For a pull request from a fork, post them from a \
             `workflow_run` workflow with `mode: publish`; elsewhere, add them to the job's `permissions`. \
             The verdict is still this step's exit code, summary and outputs.",
            parts.join(", ")
        ));
    }
}
