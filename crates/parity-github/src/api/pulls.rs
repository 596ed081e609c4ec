//! Looks up pull requests, and the repository's own settings.

use serde_json::Value;

use super::{Api, lacks};
use crate::{Error, PullRequest, Repository};

impl Api {
    pub fn repository(&self) -> Result<Repository, Error> {
        Ok(Repository::of(&self.get("")?.body))
    }

    /// As it is now.
    pub fn pull_request(&self, number: u64) -> Result<PullRequest, Error> {
        PullRequest::of(&self.get(&format!("pulls/{number}"))?.body).ok_or_else(|| lacks("head.sha"))
    }

    /// Whether the label was last given after its head was pushed. A commit's own date is its author's to
    /// choose, so the push is dated by the first check suite that GitHub made for it on the pull request's branch.
    pub fn was_labelled_since_push(&self, pull: &PullRequest, label: &str) -> Result<bool, Error> {
        let PullRequest { number, head_sha: head, branch, .. } = pull;
        let events = self.list(&format!("issues/{number}/events?"))?;
        let latest = |is_wanted: &dyn Fn(&Value) -> bool| {
            events
                .iter()
                .filter(|event| is_wanted(event))
                .filter_map(|event| event["created_at"].as_str())
                .max()
        };
        let given = latest(&|event| {
            event["event"] == "labeled"
                && event["label"]["name"].as_str().is_some_and(|it| it.eq_ignore_ascii_case(label))
        });
        // These can bring back a commit that has had its suites for long, or change what it is compared with.
        let moved = latest(&|event| {
            event["event"] == "head_ref_force_pushed" || event["event"] == "base_ref_changed"
        });
        let reply = self.get(&format!("commits/{head}/check-suites?per_page=100"))?;
        let suites = reply.body["check_suites"].as_array().ok_or_else(|| lacks("check_suites"))?;
        let first_on = |branch: Option<&str>| {
            let suites = suites.iter().filter(|suite| suite["head_branch"].as_str() == branch);
            suites.filter_map(|suite| suite["created_at"].as_str()).min()
        };
        // A fork's suites may name no branch.
        let pushed = first_on(branch.as_deref()).or_else(|| first_on(None));
        // All these times are in UTC, and sort as text.
        Ok(pushed.is_some() && given > pushed.max(moved))
    }

    /// Those whose head is that commit, on that owner's branch. Open ones come first.
    pub fn pull_requests_from(
        &self,
        owner: &str,
        branch: &str,
        sha: &str,
    ) -> Result<Vec<PullRequest>, Error> {
        let head = super::encoded(&format!("{owner}:{branch}"));
        // GitHub ignores a filter that it cannot read, and lists them all.
        let is_from_there = |pull: &&Value| {
            let head = &pull["head"];
            let is_owners =
                head["user"]["login"].as_str().is_some_and(|login| login.eq_ignore_ascii_case(owner));
            is_owners && head["ref"] == branch && head["sha"] == sha
        };
        let listed = self.list(&format!("pulls?state=all&head={head}"))?;
        let mut found: Vec<_> = listed.iter().filter(is_from_there).filter_map(PullRequest::of).collect();
        found.sort_by_key(|pull| pull.is_closed);
        Ok(found)
    }

    pub fn open_pull_requests(&self) -> Result<Vec<PullRequest>, Error> {
        let listed = self.list("pulls?state=open")?;
        listed.iter().map(|pull| PullRequest::of(pull).ok_or_else(|| lacks("head.sha"))).collect()
    }
}
