//! The two things that block a merge: a check run and a commit status.

use http::Method;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Api, lacks};
use crate::Error;

pub const MAX_CHECK_SUMMARY_BYTES: usize = 65_535;
const MAX_TITLE_CHARS: usize = 255;
const MAX_DESCRIPTION_CHARS: usize = 140;

#[derive(Debug, Clone, Copy)]
pub struct CheckId(u64);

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
        let fields = json!({
            "status": "completed",
            "conclusion": result.conclusion,
            "output": { "title": one_line(result.title, MAX_TITLE_CHARS), "summary": result.summary },
        });
        if let Some(CheckId(id)) = started {
            match self.send_with_retries(
                &Method::PATCH,
                &self.route(&format!("check-runs/{id}")),
                Some(&fields),
            ) {
                // GitHub has been seen to refuse this edit. The newest check of a name is the one that counts.
                Err(Error::Denied | Error::NotFound) => {}
                result => return result.map(drop),
            }
        }
        self.create_check(name, sha, fields).map(drop)
    }

    pub fn set_status(
        &self,
        context: &str,
        sha: &str,
        state: State,
        description: &str,
        link: Option<&str>,
    ) -> Result<(), Error> {
        let fields = json!({
            "context": context,
            "state": state,
            "description": one_line(description, MAX_DESCRIPTION_CHARS),
            "target_url": link,
        });
        self.send_with_retries(&Method::POST, &self.route(&format!("statuses/{sha}")), Some(&fields))
            .map(drop)
    }

    fn create_check(&self, name: &str, sha: &str, mut fields: Value) -> Result<CheckId, Error> {
        fields["name"] = name.into();
        fields["head_sha"] = sha.into();
        let created = self.send_once(&Method::POST, &self.route("check-runs"), Some(&fields))?;
        created.body["id"].as_u64().map(CheckId).ok_or_else(|| lacks("id"))
    }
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
