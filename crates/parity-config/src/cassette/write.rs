//! Writes a cassette. This is a stored format.

use serde_yaml::{Mapping, Value};

use super::{Body, Cassette, HEADING, Parameters, Request, Response, VERSION};
use crate::frozen::Blob;

/// With `encodes`, bodies are written in Base64 even where they are text.
pub(super) fn to_text(cassette: &Cassette, id: &str, encodes: bool) -> Option<String> {
    let exchanges = cassette.exchanges.iter().zip(1u64..).map(|(exchange, number)| {
        map([
            ("number", Some(number.into())),
            ("service", Some(exchange.service.as_str().into())),
            ("request", Some(request(&exchange.request, encodes))),
            ("response", Some(response(&exchange.response, encodes))),
        ])
    });
    let alternatives = cassette.alternatives.iter().map(|alternative| {
        map([
            ("service", Some(alternative.service.as_str().into())),
            ("instead_of", alternative.instead_of.map(|index| (index as u64 + 1).into())),
            ("reason", Some(alternative.reason.as_str().into())),
            ("request", Some(request(&alternative.request, encodes))),
            ("response", alternative.response.as_ref().map(|it| response(it, encodes))),
        ])
    });
    let document = map([
        ("case", Some(id.into())),
        ("note", cassette.note.as_deref().map(Into::into)),
        ("exchanges", Some(exchanges.collect())),
        ("alternatives", (!cassette.alternatives.is_empty()).then(|| alternatives.collect())),
        // YAML that is cut at a line's end is still YAML.
        ("end", Some(true.into())),
    ]);
    let body = serde_yaml::to_string(&document).ok()?;
    Some(format!("{HEADING}\nversion: {VERSION}\n{}", body.strip_suffix("...\n").unwrap_or(&body)))
}

fn request(request: &Request, encodes: bool) -> Value {
    let body = match &request.body {
        Body::None => ("body", None),
        Body::Json(json) => ("json", Some(blob(parity_diff::json::pretty(json).as_bytes(), encodes))),
        Body::Form(fields) => ("form", Some(parameters(fields).unwrap_or_else(|| Mapping::new().into()))),
        Body::Other(bytes) => ("body", Some(blob(bytes, encodes))),
    };
    map([
        ("method", Some(request.method.as_str().into())),
        ("path", Some(request.path.as_str().into())),
        ("query", parameters(&request.query)),
        body,
    ])
}

fn response(response: &Response, encodes: bool) -> Value {
    let body = (!response.body.is_empty()).then(|| blob(&response.body, encodes));
    map([
        ("status", Some(response.status.into())),
        ("headers", parameters(&response.headers)),
        ("body", body),
    ])
}

fn parameters(parameters: &Parameters) -> Option<Value> {
    let each = parameters.iter().map(|(name, values)| match &values[..] {
        [only] => (name.as_str().into(), only.as_str().into()),
        _ => (name.as_str().into(), values.iter().map(String::as_str).collect()),
    });
    (!parameters.is_empty()).then(|| each.collect::<Mapping>().into())
}

fn blob(bytes: &[u8], encodes: bool) -> Value {
    serde_yaml::to_value(if encodes { Blob::encoded(bytes) } else { Blob::of(bytes) }).unwrap_or_default()
}

fn map<const N: usize>(fields: [(&str, Option<Value>); N]) -> Value {
    fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect::<Mapping>().into()
}
