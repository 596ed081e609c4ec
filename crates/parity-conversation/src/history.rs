//! What the Responses API remembers for a client, so that `previous_response_id` can be followed.

use std::collections::HashMap;

use crate::json::{Json, object};
use crate::request::Step;
use crate::{Dialect, Request, reply};

const PREVIOUS: &str = "previous_response_id";

#[derive(Default)]
pub struct History {
    /// Each with its own input and its output.
    steps: Vec<Step>,
    /// `None` for an id that several replies had, since a request with it could mean any of them.
    by_id: HashMap<String, Option<usize>>,
    upstream_path: String,
}

impl History {
    pub fn at(upstream_path: &str) -> Self {
        Self { upstream_path: upstream_path.to_owned(), ..Self::default() }
    }

    /// `None` for what is no request to a model.
    pub fn read(&self, path: &str, body: &str) -> Option<Request> {
        let (dialect, prefix) = Dialect::of_path(path)?;
        let base = &dialect.base(prefix, &self.upstream_path);
        let mut body = Json::parse(body)?;
        if dialect != Dialect::Responses {
            return Request::read(dialect, base, body);
        }
        let items = match body.take_text("input") {
            Some(text) => vec![object! { "role": "user", "content": text }],
            None => body.take_list("input")?,
        };
        // An id that is not known stays in the request, and so is compared.
        let previous = body[PREVIOUS].as_str().and_then(|id| *self.by_id.get(id)?);
        let mut chain: Vec<_> = std::iter::successors(previous, |at| self.steps[*at].previous).collect();
        chain.reverse();
        let earlier = chain.into_iter().flat_map(|at| &self.steps[at].items);
        body.set("input", earlier.chain(&items).cloned().collect::<Vec<_>>());
        let whole_body = previous.map(|_| {
            body.take(PREVIOUS);
            body.to_string()
        });
        let step = (body["store"] != Json::Bool(false)).then_some(Step { previous, items });
        Some(Request { whole_body, step, ..Request::read(dialect, base, body)? })
    }

    /// Lets later requests continue from the `reply` that this one got.
    pub fn remember(&mut self, request: &mut Request, reply: &[u8]) {
        let Some(mut step) = request.step.take() else { return };
        let Ok(mut reply) = reply::whole(Dialect::Responses, reply) else { return };
        if let Some(id) = reply.take_text("id") {
            step.items.extend(reply.take_list("output").unwrap_or_default());
            // A request that is tried again gets the same reply.
            let known = self.by_id.entry(id).or_insert(Some(self.steps.len()));
            known.take_if(|at| self.steps.get(*at).is_some_and(|earlier| *earlier != step));
            self.steps.push(step);
        }
    }
}
