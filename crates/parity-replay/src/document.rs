//! A request as one line of JSON, on which rules and comparisons work.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parity_config::cassette::{Body, Parameters, Request};
use serde_json::Value;

/// Without any header.
pub fn document(request: &Request) -> String {
    of(request, &Parameters::new(), &Parameters::new())
}

/// The request after a change to its path, to each of its values and to a body that is text.
pub fn with_texts(request: &Request, change: impl Fn(&str) -> String) -> Request {
    let parameters = |parameters: &Parameters| {
        let each = parameters
            .iter()
            .map(|(name, values)| (name.clone(), values.iter().map(|it| change(it)).collect()));
        each.collect()
    };
    let body = match &request.body {
        Body::Json(json) => Body::Json(change(json)),
        Body::Form(fields) => Body::Form(parameters(fields)),
        Body::Other(bytes) => {
            Body::Other(str::from_utf8(bytes).map_or_else(|_| bytes.clone(), |it| change(it).into()))
        }
        Body::None => Body::None,
    };
    Request {
        method: request.method.clone(),
        path: change(&request.path),
        query: parameters(&request.query),
        body,
    }
}

/// A conversation's `form` stands in place of the request's method, path and body.
pub(crate) fn of_conversation(
    form: &str,
    query: &Parameters,
    [headers, credentials]: [&Parameters; 2],
    field_order: &[String],
) -> String {
    let named = [("credentials", credentials), ("query", query), ("headers", headers)];
    let members = named.into_iter().filter(|(_, named)| !named.is_empty());
    let order = (!field_order.is_empty()).then(|| ("field_order", Value::from(field_order).to_string()));
    let members = members.map(|(key, named)| (key, parameters(named))).chain(order);
    let members: String = members.map(|(key, value)| format!("{}:{value},", string(key))).collect();
    ["{", &members, form.strip_prefix('{').unwrap_or(form)].concat()
}

/// Each kind of body has a field of its own, so that no two kinds can be equal.
pub(crate) fn of(request: &Request, headers: &Parameters, credentials: &Parameters) -> String {
    let body = match &request.body {
        Body::None => None,
        Body::Json(json) => Some(("body", json.clone())),
        Body::Form(fields) => Some(("form", parameters(fields))),
        Body::Other(bytes) => Some(content(bytes)),
    };
    let named =
        [("query", &request.query), ("headers", headers)].into_iter().filter(|(_, named)| !named.is_empty());
    let fields = [("method", string(&request.method)), ("path", string(&request.path))]
        .into_iter()
        .chain(named.map(|(key, named)| (key, parameters(named))));
    let credentials = (!credentials.is_empty()).then(|| ("credentials", parameters(credentials)));
    object(credentials.into_iter().chain(fields).chain(body))
}

pub(crate) fn content(bytes: &[u8]) -> (&'static str, String) {
    str::from_utf8(bytes)
        .map_or_else(|_| ("base64", string(&STANDARD.encode(bytes))), |text| ("text", string(text)))
}

/// The values are JSON already, since a number in one must not be rounded.
pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let members: Vec<_> = fields.into_iter().map(|(key, value)| format!("{}:{value}", string(key))).collect();
    format!("{{{}}}", members.join(","))
}

pub fn string(text: &str) -> String {
    Value::from(text).to_string()
}

fn parameters(parameters: &Parameters) -> String {
    object(parameters.iter().map(|(name, values)| match &values[..] {
        [only] => (name.as_str(), string(only)),
        _ => (name.as_str(), Value::from(values.clone()).to_string()),
    }))
}
