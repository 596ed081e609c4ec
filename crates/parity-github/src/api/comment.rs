//! Keeps one comment on a pull request up to date.

use http::Method;
use serde_json::json;

use super::{Api, lacks};
use crate::{Error, Run};

/// GitHub's limit is 65,536 characters, and the markers need some of them.
pub const MAX_COMMENT_BYTES: usize = 65_000;
const WORKFLOW_AUTHOR: &str = "github-actions[bot]";

/// A comment that this token made.
struct Own {
    id: u64,
    body: String,
}

impl Api {
    /// Writes `markdown` into the comment that this token made for `key`, or into a new one.
    ///
    /// Returns false when the comment is that of a run which supersedes `run`, and so stays.
    pub fn upsert_comment(
        &self,
        pull_request: u64,
        key: &str,
        run: &Run,
        markdown: &str,
    ) -> Result<bool, Error> {
        let body = format!("{}\n{}\n{markdown}", marker(key), stamp(run));
        let author = self.own_login()?;
        let upsert = |_| {
            let own = self.own_comments(pull_request, &author, key)?;
            if own.iter().filter_map(|own| stamped(&own.body)).any(|other| other.supersedes(run)) {
                return Ok(false);
            }
            if own.is_empty() {
                let route = self.route(&format!("issues/{pull_request}/comments"));
                self.send_once(&Method::POST, &route, Some(&json!({ "body": body })))?;
            }
            // Two runs that race can both create one, and neither may keep an old verdict.
            own.iter().try_for_each(|own| self.edit_comment(own.id, &body)).map(|()| true)
        };
        // Each attempt lists them again: a create that seemed to fail may have happened, and one may be deleted.
        match self.retrying(upsert) {
            Err(Error::NotFound) if !(self.cancelled)() => upsert(true),
            result => result,
        }
    }

    /// Rewrites the comment for `key`, if there is one.
    pub fn revise_comment(
        &self,
        pull_request: u64,
        key: &str,
        revise: impl Fn(&str) -> String,
    ) -> Result<(), Error> {
        for own in self.own_comments(pull_request, &self.own_login()?, key)? {
            let revised = revise(&own.body);
            if revised != own.body {
                self.retrying(|_| self.edit_comment(own.id, &revised))?;
            }
        }
        Ok(())
    }

    fn edit_comment(&self, id: u64, body: &str) -> Result<(), Error> {
        let route = self.route(&format!("issues/comments/{id}"));
        self.send_once(&Method::PATCH, &route, Some(&json!({ "body": body }))).map(drop)
    }

    /// Asks GraphQL, because `GET /user` is closed to the workflow's token and to apps.
    fn own_login(&self) -> Result<String, Error> {
        let route = format!("{}/graphql", self.root.trim_end_matches("/v3"));
        let query = json!({ "query": "query { viewer { login } }" });
        match self.send_with_retries(&Method::POST, &route, Some(&query)) {
            Ok(reply) => {
                Ok(reply.body["data"]["viewer"]["login"].as_str().unwrap_or(WORKFLOW_AUTHOR).to_owned())
            }
            Err(Error::Denied | Error::NotFound | Error::Unavailable(_)) => Ok(WORKFLOW_AUTHOR.to_owned()),
            Err(error) => Err(error),
        }
    }

    fn own_comments(&self, pull_request: u64, author: &str, key: &str) -> Result<Vec<Own>, Error> {
        let mut own = Vec::new();
        for comment in self.list(&format!("issues/{pull_request}/comments?"))? {
            let [login, body] =
                [&comment["user"]["login"], &comment["body"]].map(|it| it.as_str().unwrap_or_default());
            // Further down, the marker could be a program's output quoted in another of our comments.
            if body.starts_with(&marker(key))
                && (login == author || login.strip_suffix("[bot]") == Some(author))
            {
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
