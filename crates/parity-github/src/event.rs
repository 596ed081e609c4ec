//! What the event that started a workflow is about.

use serde_json::Value;

use crate::Error;
use crate::runner::variable;

/// The events that run the commit on which they report.
const EVENTS: [&str; 6] =
    ["pull_request", "pull_request_review", "push", "merge_group", "schedule", "workflow_dispatch"];
/// The event of a job that only posts what another run found.
pub(crate) const RELAY: &str = "workflow_run";

#[derive(Debug, Clone)]
pub enum Event {
    PullRequest(PullRequest),
    /// A relayed run's pull request, which is yet to be looked up. The payload lists none from a fork.
    Proposal {
        owner: String,
        branch: String,
    },
    Branch {
        name: String,
        is_nightly: bool,
    },
    /// A merge queue's commit, with its base branch; a tag; or a pull request that has moved on.
    Commit {
        base: Option<String>,
    },
}

#[derive(Debug, Clone)]
pub struct PullRequest {
    pub number: u64,
    pub title: String,
    pub head_sha: String,
    /// The branch that it is to be merged into.
    pub base: Option<String>,
    /// The branch that it comes from.
    pub branch: Option<String>,
    pub is_closed: bool,
    /// Whether this very event changed its base. GitHub's test merge is then still one into the old base.
    pub has_new_base: bool,
    pub labels: Vec<String>,
    /// Those that this very event gave it.
    pub new_labels: Vec<String>,
}

impl PullRequest {
    /// The one that the workflow's event names, for a step that is not the action.
    pub fn of_this_event() -> Option<Self> {
        let event = Event::of(&variable("GITHUB_EVENT_NAME")?, &crate::runner::read_payload().ok()?, "");
        event.ok()?.pull_request().cloned()
    }

    pub(crate) fn of(fields: &Value) -> Option<Self> {
        Some(Self {
            number: fields["number"].as_u64()?,
            title: fields["title"].as_str().unwrap_or_default().to_owned(),
            head_sha: fields["head"]["sha"].as_str()?.to_owned(),
            base: fields["base"]["ref"].as_str().map(str::to_owned),
            branch: fields["head"]["ref"].as_str().map(str::to_owned),
            is_closed: fields["state"] == "closed",
            has_new_base: false,
            labels: (fields["labels"].as_array().into_iter().flatten())
                .filter_map(|label| Some(label["name"].as_str()?.to_owned()))
                .collect(),
            new_labels: Vec::new(),
        })
    }
}

impl Event {
    pub(crate) fn of(name: &str, payload: &Value, repository: &str) -> Result<Self, Error> {
        let branch = |reference: &str| reference.strip_prefix("refs/heads/").map(str::to_owned);
        match name {
            "pull_request" | "pull_request_review" => {
                let mut fields = payload["pull_request"].clone();
                if fields["number"].is_null() {
                    fields["number"] = payload["number"].clone();
                }
                let pull = PullRequest::of(&fields)
                    .ok_or_else(|| Error::Invalid("the event has no `pull_request.number`".to_owned()))?;
                let new_labels = match payload["action"].as_str() {
                    Some("opened") => pull.labels.clone(),
                    Some("labeled") => Vec::from_iter(payload["label"]["name"].as_str().map(str::to_owned)),
                    _ => Vec::new(),
                };
                // A label or a review on a closed one must not pass its commit untested.
                Ok(Self::PullRequest(PullRequest {
                    is_closed: payload["action"] == "closed",
                    has_new_base: payload["changes"]["base"].is_object(),
                    new_labels,
                    ..pull
                }))
            }
            "merge_group" => Ok(Self::Commit { base: payload[name]["base_ref"].as_str().and_then(branch) }),
            RELAY => Self::relayed(&payload[RELAY], repository),
            _ => Ok(Self::on_branch(name, variable("GITHUB_REF").as_deref().and_then(branch))),
        }
    }

    fn on_branch(event: &str, branch: Option<String>) -> Self {
        branch.map_or(Self::Commit { base: None }, |name| Self::Branch {
            name,
            is_nightly: event == "schedule",
        })
    }

    fn relayed(run: &Value, repository: &str) -> Result<Self, Error> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (event, branch, source) =
            (text(&run["event"]), text(&run["head_branch"]), &run["head_repository"]);
        let is_own = text(&source["full_name"]).eq_ignore_ascii_case(repository);
        match event.as_str() {
            "pull_request" | "pull_request_review" => {
                Ok(Self::Proposal { owner: text(&source["owner"]["login"]), branch })
            }
            "merge_group" if is_own => Ok(Self::Commit { base: None }),
            "push" | "schedule" | "workflow_dispatch" if is_own => {
                Ok(Self::on_branch(&event, Some(branch).filter(|branch| !branch.is_empty())))
            }
            _ => Err(Error::Invalid(format!(
                "parity cannot tell what a run of `{event}` in {} has tested; start that workflow with one of `{}`",
                text(&source["full_name"]),
                EVENTS.join("`, `")
            ))),
        }
    }

    pub fn pull_request(&self) -> Option<&PullRequest> {
        if let Self::PullRequest(pull) = self { Some(pull) } else { None }
    }

    /// The branch whose report this run is compared with.
    pub fn base(&self) -> Option<&str> {
        match self {
            Self::PullRequest(PullRequest { base, .. }) | Self::Commit { base } => base.as_deref(),
            Self::Branch { name, .. } => Some(name),
            Self::Proposal { .. } => None,
        }
    }
}

/// Where the payload names the commit to report on, if that is not `GITHUB_SHA`.
pub(crate) fn head_field(name: &str) -> Option<&'static str> {
    match name {
        "pull_request" | "pull_request_review" => Some("pull_request.head.sha"),
        "merge_group" => Some("merge_group.head_sha"),
        RELAY => Some("workflow_run.head_sha"),
        _ => None,
    }
}

pub(crate) fn check_name(name: &str, runs_tests: bool) -> Result<(), Error> {
    let danger = "it gives a write token to a job about code that anyone can propose, and checks out another \
                  commit than the one to judge; use `on: pull_request`";
    Err(Error::Invalid(match name {
        _ if EVENTS.contains(&name) || (name == RELAY && !runs_tests) => return Ok(()),
        RELAY => format!("parity runs nothing under `{name}`: {danger}, and only `mode: publish` here"),
        "pull_request_target" => format!("parity refuses the `{name}` event: {danger}"),
        _ => format!(
            "parity cannot tell which commit the `{name}` event is about; use one of `{}`",
            EVENTS.join("`, `")
        ),
    }))
}
