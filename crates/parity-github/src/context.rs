//! Which repository and commit a workflow run is about.

use std::time::SystemTime;

use serde_json::Value;

use crate::Error;
use crate::event::{self, Event};
use crate::runner::{read_payload, required, variable};

#[derive(Debug, Clone)]
pub struct Context {
    /// `owner/name`.
    pub repository: String,
    pub server_url: String,
    pub api_url: String,
    /// What `actions/checkout` checked out for the tests: on a pull request, the test merge commit.
    pub sha: String,
    pub run: Run,
    pub event: Event,
    /// Under `workflow_run`, how the run that made the report ended.
    pub relayed: Option<String>,
    /// Whether the tested code is another repository's.
    pub is_from_fork: bool,
    /// The state of the review that started the run, such as `approved` or `dismissed`.
    pub review: Option<String>,
    /// `None` when the event does not describe the repository.
    pub settings: Option<Repository>,
}

/// The workflow run that tests a commit.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Run {
    /// The commit to report on. A status on a test merge commit would hide those of the head.
    pub commit: String,
    /// Grows with each workflow run, and stays the same when one is repeated.
    pub id: Option<u64>,
    /// RFC 3339, in UTC.
    pub started_at: String,
}

impl Run {
    /// Dates it by its tests, since an older run may be the later one to post. A repeated run is always the latest.
    pub fn tested_at(&mut self, time: &str) {
        if let (Ok(time), false) = (humantime::parse_rfc3339(time), is_repeated()) {
            self.started_at = humantime::format_rfc3339_seconds(time.min(SystemTime::now())).to_string();
        }
    }

    /// Whether what this run posted must not give way to the `other`.
    pub fn supersedes(&self, other: &Self) -> bool {
        if self.commit == other.commit {
            (&self.started_at, self.id) > (&other.started_at, other.id)
        } else {
            other.id.is_some() && self.id > other.id
        }
    }
}

#[derive(Debug, Clone)]
pub struct Repository {
    /// True unless GitHub says that it is public.
    pub private: bool,
    pub default_branch: Option<String>,
}

impl Repository {
    pub(crate) fn of(fields: &Value) -> Self {
        Self {
            private: fields["private"] != false,
            default_branch: fields["default_branch"].as_str().map(str::to_owned),
        }
    }
}

impl Context {
    /// Reads the runner's `GITHUB_*` variables and the event's payload. `runs_tests` says whether this step does.
    pub fn from_environment(runs_tests: bool) -> Result<Self, Error> {
        let name = required("GITHUB_EVENT_NAME")?;
        event::check_name(&name, runs_tests)?;
        let payload = read_payload()?;
        let mut sha = commit("GITHUB_SHA", &required("GITHUB_SHA")?)?;
        let repository = repository()?;
        let mut run = Run {
            commit: match event::head_field(&name) {
                Some(field) => {
                    let value = payload.pointer(&format!("/{}", field.replace('.', "/")));
                    commit(
                        &format!("the event's `{field}`"),
                        value.and_then(Value::as_str).unwrap_or_default(),
                    )?
                }
                None => sha.clone(),
            },
            id: variable("GITHUB_RUN_ID").and_then(|id| id.parse().ok()),
            started_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        };
        let mut relayed = None;
        if name == event::RELAY {
            let tested = &payload[event::RELAY];
            sha.clone_from(&run.commit);
            run.id = tested["id"].as_u64();
            run.started_at = tested["run_started_at"].as_str().map_or(run.started_at, str::to_owned);
            relayed = Some(tested["conclusion"].as_str().unwrap_or("no conclusion").to_owned());
        }
        // That of a fork which has been deleted is null.
        let source =
            ["/pull_request/head/repo", "/workflow_run/head_repository"].map(|it| payload.pointer(it));
        let is_own =
            |it: &Value| it["full_name"].as_str().is_some_and(|it| it.eq_ignore_ascii_case(&repository));
        Ok(Self {
            event: Event::of(&name, &payload, &repository)?,
            is_from_fork: !source.into_iter().flatten().all(is_own),
            review: payload["review"]["state"].as_str().map(str::to_lowercase),
            repository,
            server_url: url("GITHUB_SERVER_URL")?,
            api_url: url("GITHUB_API_URL")?,
            sha,
            run,
            relayed,
            settings: payload["repository"].is_object().then(|| Repository::of(&payload["repository"])),
        })
    }

    /// Whether a run of `commit` tests the commit that is reported on. GitHub's test merge can be of an earlier head.
    pub fn is_tested_by(&self, commit: &str, parents: &[String]) -> bool {
        // Under `workflow_run`, only the run that tested knows its test merge.
        let is_test_merge = commit == self.sha || self.relayed.is_some();
        commit == self.run.commit
            || (is_test_merge && matches!(parents, [_, head] if *head == self.run.commit))
    }

    /// A repeated run is given its first attempt's event, which may be a month old.
    pub fn fresh_settings(&self) -> Option<Repository> {
        if is_repeated() { None } else { self.settings.clone() }
    }

    pub fn repository_url(&self) -> String {
        format!("{}/{}", self.server_url, self.repository)
    }

    /// The page of the run that tested, with its log and step summary.
    pub fn run_url(&self) -> Option<String> {
        self.run.id.map(|id| format!("{}/actions/runs/{id}", self.repository_url()))
    }
}

fn is_repeated() -> bool {
    variable("GITHUB_RUN_ATTEMPT").is_some_and(|attempt| attempt != "1")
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
