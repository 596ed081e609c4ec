//! A request, and the record by which it is matched and compared.

use hyper::HeaderMap;
use parity_config::cassette::{Body, Parameters, Request, Response};
use parity_conversation::{Dialect, History, field_order};

use crate::incoming::Sent;
use crate::scrub::Scrubber;
use crate::{credentials, document};

pub(crate) struct RequestRecord {
    pub(crate) request: Request,
    /// Present for a request to a model, on a service with `conversation`.
    pub(crate) conversation: Option<parity_conversation::Request>,
    /// Without any header.
    pub(crate) document: String,
}

/// What is compared of a request, and plays no part in finding its reply, since a cassette does not hold it.
#[derive(Default)]
pub(crate) struct Extras {
    pub(crate) headers: Parameters,
    pub(crate) credentials: Parameters,
    pub(crate) field_order: Vec<String>,
}

/// Reads one side's requests in turn, since a later one may continue from an earlier one's reply.
pub(crate) struct Reader(Option<History>);

impl Reader {
    pub(crate) fn new(conversations_at: Option<&str>) -> Self {
        Self(conversations_at.map(History::at))
    }

    pub(crate) fn reads_conversations(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn read(&self, request: Request) -> RequestRecord {
        let conversation = match (&self.0, &request.body) {
            (Some(history), Body::Json(json)) if request.method == "POST" => {
                history.read(&request.path, json)
            }
            _ => None,
        };
        let asked = RequestRecord { request, conversation, document: String::new() };
        RequestRecord { document: asked.with(&Extras::default()), ..asked }
    }

    pub(crate) fn remember(&mut self, asked: &mut RequestRecord, response: &Response) {
        if let (Some(history), Some(request), ..300) = (&mut self.0, &mut asked.conversation, response.status)
        {
            history.remember(request, &response.body);
        }
    }
}

impl RequestRecord {
    pub(crate) fn with(&self, Extras { headers, credentials, field_order }: &Extras) -> String {
        match &self.conversation {
            Some(it) => {
                document::of_conversation(&it.form, &self.request.query, [headers, credentials], field_order)
            }
            None => document::of(&self.request, headers, credentials),
        }
    }

    /// Its method and its path. For a conversation, it is the same in each API.
    pub(crate) fn route(&self) -> String {
        match &self.conversation {
            Some(conversation) => format!("POST {}/<conversation>", conversation.base),
            None => format!("{} {}", self.request.method, self.request.path),
        }
    }

    /// The API that its path belongs to, whether or not the service reads conversations.
    pub(crate) fn dialect(&self) -> Option<Dialect> {
        Dialect::of_path(&self.request.path).map(|(dialect, _)| dialect)
    }

    /// Of this request as it was `sent`.
    pub(crate) fn extras(&self, sent: &Sent, chosen_headers: &[String], scrubber: &Scrubber) -> Extras {
        let with_schema = self.conversation.as_ref().filter(|it| it.form.contains(r#""response_format":"#));
        let field_order = with_schema.map(|it| field_order(it.wanted.dialect, &sent.text(scrubber)));
        Extras {
            headers: sent.chosen_headers(chosen_headers, scrubber),
            credentials: self.credentials(&sent.headers),
            field_order: field_order.unwrap_or_default(),
        }
    }

    /// Anthropic takes in `x-api-key` what OpenAI takes in `authorization`.
    fn credentials(&self, headers: &HeaderMap) -> Parameters {
        let mut sent = credentials::presence(headers);
        let is_renamed = self.conversation.as_ref().is_some_and(|it| it.wanted.dialect == Dialect::Messages);
        if is_renamed
            && !sent.contains_key("authorization")
            && let Some(key) = sent.remove("x-api-key")
        {
            sent.insert("authorization".to_owned(), key);
        }
        sent
    }

    /// The request as it can be stored apart from those before it.
    pub(crate) fn standalone(&self) -> Request {
        let whole = self.conversation.as_ref().and_then(|it| it.whole_body.as_ref());
        let body = whole.and_then(|whole| parity_diff::json::compact(whole.as_bytes())).map(Body::Json);
        Request { body: body.unwrap_or_else(|| self.request.body.clone()), ..self.request.clone() }
    }
}
