//! Which repository, commit and pull request a workflow run is about.

use serde_json::Value;

use crate::Error;
use crate::runner::variable;

/// The events that run the commit on which they report.
const EVENTS: [&str; 5] = ["pull_request", "push", "merge_group", "schedule", "workflow_dispatch"];

#[derive(Debug, Clone)]
pub struct Context {
    /// `owner/name`.
    pub repository: String,
    pub server_url: String,
    pub api_url: String,
    /// What `actions/checkout` checks out: on a pull request, the test merge commit.
    pub sha: String,
    /// The commit to report on. A status on a test merge commit would hide those of the head.
    pub head_sha: String,
    pub pull_request: Option<PullRequest>,
    /// True unless the event says that the repository is public.
    pub private: bool,
    /// Grows with each workflow run.
    pub run_id: Option<u64>,
}

#[derive(Debug, Clone)]
pub struct PullRequest {
    pub number: u64,
    pub title: String,
}

impl Context {
    /// Reads the runner's `GITHUB_*` variables and the event's payload.
    pub fn from_environment() -> Result<Self, Error> {
        let event = required("GITHUB_EVENT_NAME")?;
        check_event(&event)?;
        let payload = read_payload()?;
        let sha = commit("GITHUB_SHA", &required("GITHUB_SHA")?)?;
        let commit_at = |field: &str| {
            let value = payload.pointer(&format!("/{}", field.replace('.', "/")));
            commit(&format!("the event's `{field}`"), value.and_then(Value::as_str).unwrap_or_default())
        };
        let (head_sha, pull_request) = match event.as_str() {
            "pull_request" => (commit_at("pull_request.head.sha")?, Some(pull_request(&payload)?)),
            "merge_group" => (commit_at("merge_group.head_sha")?, None),
            _ => (sha.clone(), None),
        };
        Ok(Self {
            repository: repository()?,
            server_url: url("GITHUB_SERVER_URL")?,
            api_url: url("GITHUB_API_URL")?,
            sha,
            head_sha,
            pull_request,
            private: payload["repository"]["private"] != false,
            run_id: variable("GITHUB_RUN_ID").and_then(|id| id.parse().ok()),
        })
    }

    pub fn repository_url(&self) -> String {
        format!("{}/{}", self.server_url, self.repository)
    }

    /// The page of this workflow run, with its log and step summary.
    pub fn run_url(&self) -> Option<String> {
        self.run_id.map(|id| format!("{}/actions/runs/{id}", self.repository_url()))
    }
}

fn check_event(event: &str) -> Result<(), Error> {
    if EVENTS.contains(&event) {
        return Ok(());
    }
    Err(Error::Invalid(match event {
        "pull_request_target" | "workflow_run" => format!(
            "parity refuses the `{event}` event: it gives a write token to a job about code that anyone \
             can propose, and checks out another commit than the one to judge; use `on: pull_request`"
        ),
        _ => format!(
            "parity cannot tell which commit the `{event}` event is about; use one of `{}`",
            EVENTS.join("`, `")
        ),
    }))
}

fn required(name: &str) -> Result<String, Error> {
    variable(name).ok_or_else(|| {
        Error::Invalid(format!(
            "{name} is not set; `parity action` is for GitHub's runner, so use `parity run` elsewhere"
        ))
    })
}

fn read_payload() -> Result<Value, Error> {
    let path = required("GITHUB_EVENT_PATH")?;
    std::fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)).map_err(|error| {
        Error::Invalid(format!("cannot read the event at GITHUB_EVENT_PATH ({path}): {error}"))
    })
}

fn pull_request(payload: &Value) -> Result<PullRequest, Error> {
    let pull = &payload["pull_request"];
    let number = pull["number"].as_u64().or(payload["number"].as_u64());
    Ok(PullRequest {
        number: number.ok_or_else(|| Error::Invalid("the event has no `pull_request.number`".to_owned()))?,
        title: pull["title"].as_str().unwrap_or_default().to_owned(),
    })
}

fn commit(what: &str, text: &str) -> Result<String, Error> {
    if matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(text.to_ascii_lowercase());
    }
    Err(Error::Invalid(format!("{what} must be a full commit id, and is `{text}`")))
}

fn repository() -> Result<String, Error> {
    let text = required("GITHUB_REPOSITORY")?;
    let is_name = |part: &str| {
        !matches!(part, "" | "." | "..")
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    match text.split_once('/') {
        Some((owner, name)) if is_name(owner) && is_name(name) => Ok(text),
        _ => Err(Error::Invalid(format!("GITHUB_REPOSITORY must be `owner/name`, and is `{text}`"))),
    }
}

fn url(name: &str) -> Result<String, Error> {
    let text = required(name)?;
    match reqwest::Url::parse(&text) {
        Ok(url) if matches!(url.scheme(), "http" | "https" | "file") => {
            Ok(url.as_str().trim_end_matches('/').to_owned())
        }
        _ => Err(Error::Invalid(format!("{name} must be a URL, and is `{text}`"))),
    }
}
