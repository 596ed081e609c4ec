//! Keeps one comment on a pull request up to date.

use http::Method;
use serde_json::json;

use super::{Api, lacks};
use crate::Error;

/// GitHub's limit is 65,536 characters, and the marker needs some of them.
pub const MAX_COMMENT_BYTES: usize = 65_000;
const MAX_PAGES: u32 = 100;
const WORKFLOW_AUTHOR: &str = "github-actions[bot]";

impl Api {
    /// Writes `markdown` into the comment that this token made for `key`, or into a new one.
    pub fn upsert_comment(&self, pull_request: u64, key: &str, markdown: &str) -> Result<(), Error> {
        let marker = format!("<!-- {key} -->");
        let body = json!({ "body": format!("{marker}\n{markdown}") });
        let author = self.own_login()?;
        let comments = format!("issues/{pull_request}/comments");
        let upsert = || {
            let own = self.find_comments(&comments, &author, &marker)?;
            if own.is_empty() {
                return self.send_once(&Method::POST, &self.route(&comments), Some(&body)).map(drop);
            }
            // Two runs that race can both create one, and neither may keep an old verdict.
            own.iter().try_for_each(|id| {
                let route = self.route(&format!("issues/comments/{id}"));
                self.send_with_retries(&Method::PATCH, &route, Some(&body)).map(drop)
            })
        };
        match upsert() {
            // A create that seemed to fail may have happened, and a comment may just have been deleted.
            Err(Error::Unavailable(_) | Error::NotFound) if !(self.cancelled)() => upsert(),
            result => result,
        }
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

    fn find_comments(&self, comments: &str, author: &str, marker: &str) -> Result<Vec<u64>, Error> {
        let mut ids = Vec::new();
        for page in 1..=MAX_PAGES {
            let reply = self.get(&format!("{comments}?per_page=100&page={page}"))?;
            for comment in reply.body.as_array().ok_or_else(|| lacks("list of comments"))? {
                let login = comment["user"]["login"].as_str().unwrap_or_default();
                // Further down, the marker could be a program's output quoted in another of our comments.
                let marked = comment["body"].as_str().is_some_and(|body| body.starts_with(marker));
                if marked && (login == author || login.strip_suffix("[bot]") == Some(author)) {
                    ids.push(comment["id"].as_u64().ok_or_else(|| lacks("id"))?);
                }
            }
            if !reply.header("link").is_some_and(|links| links.contains("rel=\"next\"")) {
                return Ok(ids);
            }
        }
        Err(Error::Invalid(format!("the pull request has more than {MAX_PAGES} pages of comments")))
    }
}
