//! Keeps one comment on a pull request up to date.

use http::Method;
use serde_json::json;

use super::{Api, lacks};
use crate::{Error, Run};

/// GitHub's limit is 65,536 characters, and the markers need some of them.
pub const MAX_COMMENT_BYTES: usize = 65_000;
const APP_SUFFIX: &str = "[bot]";

/// A comment that this token made.
struct Own {
    id: u64,
    body: String,
}

impl Api {
    /// Writes `markdown` into the comment that this token made for `key`, or into a new one.
    ///
    /// Returns the run that supersedes `run`, when the comment is such a one's, and so stays.
    pub fn upsert_comment(
        &self,
        pull_request: u64,
        key: &str,
        run: &Run,
        markdown: &str,
    ) -> Result<Option<Run>, Error> {
        let body = format!("{}\n{}\n{markdown}", marker(key), stamp(run));
        let upsert = |_| {
            let mut own = self.own_comments(pull_request, key)?;
            if own.is_empty() {
                let route = self.route(&format!("issues/{pull_request}/comments"));
                let created = self.send_once(&Method::POST, &route, Some(&json!({ "body": body })))?.body;
                _ = self.login.set(created["user"]["login"].as_str().map(str::to_owned));
                // Another run may have created one in the same moment.
                own = self.own_comments(pull_request, key).unwrap_or_default();
            }
            let later = (own.iter().filter_map(|own| Some((stamped(&own.body)?, &own.body))))
                .filter(|(other, _)| other.supersedes(run))
                .reduce(|one, other| if other.0.supersedes(&one.0) { other } else { one });
            self.keep_one(&own, later.as_ref().map_or(&body, |(_, body)| body))?;
            Ok(later.map(|(run, _)| run))
        };
        // Each attempt lists them again: a create that seemed to fail may have happened, and one may be deleted.
        match self.retrying(upsert) {
            Err(Error::NotFound) if !(self.cancelled)() => upsert(true),
            result => result,
        }
    }

    /// The run that wrote the comment for `key`, and its Markdown.
    pub fn comment(&self, pull_request: u64, key: &str) -> Result<Option<(Run, String)>, Error> {
        let read = |own: &Own| Some((stamped(&own.body)?, own.body.splitn(3, '\n').nth(2)?.to_owned()));
        Ok(self.own_comments(pull_request, key)?.first().and_then(read))
    }

    /// Rewrites the comment for `key`, if there is one.
    pub fn revise_comment(
        &self,
        pull_request: u64,
        key: &str,
        revise: impl Fn(&str) -> String,
    ) -> Result<(), Error> {
        for own in self.own_comments(pull_request, key)? {
            let revised = revise(&own.body);
            if revised != own.body {
                self.retrying(|_| self.edit_comment(own.id, &revised))?;
            }
        }
        Ok(())
    }

    /// Always the oldest, so that two runs which do this at once do not delete each other's.
    fn keep_one(&self, own: &[Own], body: &str) -> Result<(), Error> {
        let Some((oldest, doubles)) = own.split_first() else { return Ok(()) };
        if oldest.body != body {
            self.edit_comment(oldest.id, body)?;
        }
        doubles.iter().try_for_each(|Own { id, .. }| {
            match self.send_once(&Method::DELETE, &self.route(&format!("issues/comments/{id}")), None) {
                Err(Error::NotFound) => Ok(()),
                result => result.map(drop),
            }
        })
    }

    fn edit_comment(&self, id: u64, body: &str) -> Result<(), Error> {
        let route = self.route(&format!("issues/comments/{id}"));
        self.send_once(&Method::PATCH, &route, Some(&json!({ "body": body }))).map(drop)
    }

    /// `None` for an app whose name cannot be learnt. A wrong guess would double the comment.
    fn own_login(&self) -> Result<Option<String>, Error> {
        let route = format!("{}/graphql", self.root.trim_end_matches("/v3"));
        let query = json!({ "query": "query { viewer { login } }" });
        let viewer = self.send_with_retries(&Method::POST, &route, Some(&query)).ok();
        if let Some(login) = viewer.as_ref().and_then(|it| it.body["data"]["viewer"]["login"].as_str()) {
            return Ok(Some(login.to_owned()));
        }
        // This is closed to the workflow's token and to other apps.
        match self.send_with_retries(&Method::GET, &format!("{}/user", self.root), None) {
            Ok(reply) => Ok(Some(reply.body["login"].as_str().ok_or_else(|| lacks("login"))?.to_owned())),
            Err(Error::Denied | Error::NotFound) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn is_own(&self, author: &str) -> Result<bool, Error> {
        if self.login.get().is_none() {
            _ = self.login.set(self.own_login()?);
        }
        Ok(match self.login.get().and_then(Option::as_deref) {
            Some(login) => author == login || author.strip_suffix(APP_SUFFIX) == Some(login),
            None => author.ends_with(APP_SUFFIX),
        })
    }

    /// The oldest first.
    fn own_comments(&self, pull_request: u64, key: &str) -> Result<Vec<Own>, Error> {
        let mut own = Vec::new();
        for comment in self.list(&format!("issues/{pull_request}/comments?"))? {
            let [login, body] =
                [&comment["user"]["login"], &comment["body"]].map(|it| it.as_str().unwrap_or_default());
            // Further down, the marker could be a program's output quoted in another of our comments.
            if body.starts_with(&marker(key)) && self.is_own(login)? {
                own.push(Own {
                    id: comment["id"].as_u64().ok_or_else(|| lacks("id"))?,
                    body: body.to_owned(),
                });
            }
        }
        Ok(own)
    }
}

fn marker(key: &str) -> String {
    format!("<!-- {key} -->")
}

fn stamp(run: &Run) -> String {
    format!("<!-- run {} {} {} -->", run.id.unwrap_or_default(), run.commit, run.started_at)
}

/// The run that wrote a comment, which its second line names.
fn stamped(body: &str) -> Option<Run> {
    let mut words = body.lines().nth(1)?.strip_prefix("<!-- run ")?.split(' ');
    Some(Run {
        id: words.next()?.parse().ok(),
        commit: words.next()?.to_owned(),
        started_at: words.next()?.to_owned(),
    })
}
