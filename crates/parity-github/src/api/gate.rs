//! The two things that block a merge: a check run and a commit status.

use http::Method;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Api, encoded, lacks};
use crate::Error;
use crate::runner::Annotation;

pub const MAX_CHECK_SUMMARY_BYTES: usize = 65_535;
/// GitHub takes no more in one request.
const MAX_ANNOTATIONS: usize = 50;
const MAX_TITLE_CHARS: usize = 255;
const MAX_DESCRIPTION_CHARS: usize = 140;

#[derive(Debug, Clone, Copy)]
pub struct CheckId(u64);

#[derive(Debug, Clone, Copy)]
pub struct StatusId(u64);

/// What other runs have done to a status since this one set it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Since {
    Nothing,
    /// Some ended, and none began.
    Ended,
    Began,
}

/// `neutral` and `skipped` are left out on purpose: both let a pull request merge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Conclusion {
    Success,
    Failure,
    Cancelled,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Pending,
    Success,
    Failure,
    Error,
}

pub struct CheckResult<'a> {
    pub conclusion: Conclusion,
    pub title: &'a str,
    /// Markdown of at most [`MAX_CHECK_SUMMARY_BYTES`].
    pub summary: &'a str,
    pub annotations: &'a [Annotation],
}

impl Api {
    pub fn start_check(&self, name: &str, sha: &str) -> Result<CheckId, Error> {
        self.create_check(name, sha, json!({ "status": "in_progress" }))
    }

    /// Completes the check that was `started`, or else creates one that is complete.
    pub fn complete_check(
        &self,
        name: &str,
        sha: &str,
        started: Option<CheckId>,
        result: &CheckResult<'_>,
    ) -> Result<(), Error> {
        let annotations: Vec<_> = result.annotations.iter().take(MAX_ANNOTATIONS).map(annotation).collect();
        let title = one_line(result.title, MAX_TITLE_CHARS);
        let fields = json!({
            "status": "completed",
            "conclusion": result.conclusion,
            "output": { "title": title, "summary": result.summary, "annotations": annotations },
        });
        // GitHub has been seen to refuse the edit. The newest check of a name is the one that counts.
        match started.map(|id| self.edit_check(id, &fields)) {
            None | Some(Err(Error::Denied | Error::NotFound)) => {
                self.create_check(name, sha, fields).map(drop)
            }
            Some(result) => result,
        }
    }

    /// An edit that arrived twice would add its annotations twice.
    fn edit_check(&self, CheckId(id): CheckId, fields: &Value) -> Result<(), Error> {
        let route = self.route(&format!("check-runs/{id}"));
        self.retrying(|is_again| {
            if is_again && self.send_once(&Method::GET, &route, None)?.body["status"] == "completed" {
                return Ok(());
            }
            self.send_once(&Method::PATCH, &route, Some(fields)).map(drop)
        })
    }

    pub fn set_status(
        &self,
        context: &str,
        sha: &str,
        state: State,
        description: &str,
        link: Option<&str>,
    ) -> Result<StatusId, Error> {
        let fields = json!({
            "context": context,
            "state": state,
            "description": one_line(description, MAX_DESCRIPTION_CHARS),
            "target_url": link,
        });
        let created =
            self.send_with_retries(&Method::POST, &self.route(&format!("statuses/{sha}")), Some(&fields))?;
        created.body["id"].as_u64().map(StatusId).ok_or_else(|| lacks("id"))
    }

    /// Starts all the jobs of a workflow run again, which replaces their checks.
    pub fn run_again(&self, run: u64) -> Result<(), Error> {
        let route = self.route(&format!("actions/runs/{run}/rerun"));
        self.send_with_retries(&Method::POST, &route, Some(&json!({}))).map(drop)
    }

    pub fn since_status(&self, context: &str, sha: &str, StatusId(own): StatusId) -> Result<Since, Error> {
        let statuses = self.list(&format!("commits/{sha}/statuses?"))?;
        let later: Vec<_> =
            statuses.iter().filter(|it| it["context"] == context && it["id"].as_u64() > Some(own)).collect();
        Ok(match later.iter().any(|it| it["state"] == "pending") {
            true => Since::Began,
            false if later.is_empty() => Since::Nothing,
            false => Since::Ended,
        })
    }

    /// Its `external_id` shows whether a create that seemed to fail has happened.
    fn create_check(&self, name: &str, sha: &str, mut fields: Value) -> Result<CheckId, Error> {
        let tag = format!("{:032x}", fastrand::u128(..));
        (fields["name"], fields["head_sha"], fields["external_id"]) =
            (name.into(), sha.into(), (*tag).into());
        let namesakes =
            format!("commits/{sha}/check-runs?check_name={}&filter=all&per_page=100", encoded(name));
        let created = self.retrying(|is_again| {
            if is_again {
                let listed = self.send_once(&Method::GET, &self.route(&namesakes), None)?.body;
                let mut checks = listed["check_runs"].as_array().into_iter().flatten();
                if let Some(own) = checks.find(|check| check["external_id"] == *tag) {
                    return Ok(own.clone());
                }
            }
            Ok(self.send_once(&Method::POST, &self.route("check-runs"), Some(&fields))?.body)
        })?;
        created["id"].as_u64().map(CheckId).ok_or_else(|| lacks("id"))
    }
}

fn annotation(annotation: &Annotation) -> Value {
    json!({
        "path": annotation.file,
        "start_line": annotation.line,
        "end_line": annotation.line,
        "annotation_level": "failure",
        "title": one_line(&annotation.title, MAX_TITLE_CHARS),
        "message": annotation.short_message(),
    })
}

/// GitHub refuses a status whose description is too long or holds a four-byte character.
fn one_line(text: &str, max_chars: usize) -> String {
    let safe = text.chars().map(|c| match c {
        _ if c.is_control() => ' ',
        _ if c.len_utf8() == 4 => char::REPLACEMENT_CHARACTER,
        _ => c,
    });
    if text.chars().count() <= max_chars {
        safe.collect()
    } else {
        safe.take(max_chars - 1).chain(['…']).collect()
    }
}
