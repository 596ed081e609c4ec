//! One valid request for an operation, from its parameters and its body.

use std::collections::HashSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::document::Document;
use super::sample::{FILE_TEXT, STEP_BYTES, text};
use crate::scenario::InputContent;
use crate::scenario::http::{Body, Pairs, Part, Request};

const NOT_IN_A_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// The specification says to pass over the first three, and the others follow from the request.
const UNSENT_HEADERS: [&str; 6] =
    ["accept", "content-type", "authorization", "content-length", "transfer-encoding", "host"];
const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

/// Also gives the optional parameters of its query. `places` are the operation and its path's item.
pub(super) fn example<'a>(
    document: &Document<'a>,
    method: &'static str,
    template: &str,
    places: [&'a Value; 2],
) -> (Request, Pairs) {
    let mut request = Request { method, ..Request::default() };
    let (mut optional, mut in_path, mut form, mut cookies) =
        (Pairs::new(), Pairs::new(), Pairs::new(), Vec::new());
    let consumes = [places[0], document.root].into_iter().find_map(|place| place["consumes"].as_array());
    let consumes = || consumes.into_iter().flatten().filter_map(Value::as_str);
    let listed = places.into_iter().filter_map(|place| place["parameters"].as_array()).flatten();
    let mut seen = HashSet::new();
    for parameter in
        listed.map_while(|it| document.spend(STEP_BYTES).map(|()| document.resolve(it))).flatten()
    {
        let [name, place] = ["name", "in"].map(|key| parameter[key].as_str().unwrap_or_default());
        let is_required = parameter["required"] == true;
        if !seen.insert((name, place)) || (!is_required && ["header", "cookie"].contains(&place)) {
            continue;
        }
        let value = value_of(document, parameter).or_else(|| is_required.then(|| "example".into()));
        let Some(value) = document.spend(name.len()).and(value) else { continue };
        let header = name.to_ascii_lowercase();
        match place {
            "path" => in_path.push((name.to_owned(), joined(&value, ","))),
            "query" if is_required => request.query.extend(pairs(document, parameter, &value)),
            "query" => optional.extend(pairs(document, parameter, &value)),
            "formData" => form.extend(pairs(document, parameter, &value)),
            "header" if is_sendable(&header) => {
                request.headers.push((header, one_line(&joined(&value, ","))))
            }
            "cookie" => cookies.push(format!("{name}={}", joined(&value, ","))),
            "body" => set_body(&mut request, consumes().min_by_key(|it| rank(it)).unwrap_or(JSON), &value),
            _ => {}
        }
    }
    request
        .headers
        .extend((!cookies.is_empty()).then(|| ("cookie".to_owned(), one_line(&cookies.join("; ")))));
    if !form.is_empty() {
        let has_file = form.iter().any(|(_, value)| value == FILE_TEXT);
        let is_multipart = has_file || consumes().min_by_key(|it| rank(it)) == Some(MULTIPART);
        request.body = if is_multipart { multipart(form) } else { Body::Form(form) };
    }
    let content = document.resolve(&places[0]["requestBody"]).and_then(|body| body["content"].as_object());
    if let Some((kind, media)) = content.into_iter().flatten().min_by_key(|(kind, _)| rank(kind))
        && let Some(value) = document.example(media).or_else(|| document.sample(&media["schema"], &[]))
    {
        set_body(&mut request, kind, &value);
    }
    let pieces = template.split(['{', '}']).enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.to_owned(),
        _ => {
            let value = in_path.iter().find(|(name, value)| name == piece && !value.is_empty());
            let value = value.filter(|(_, it)| document.spend(it.len()).is_some()).map_or("1", |(_, it)| it);
            utf8_percent_encode(value, NOT_IN_A_SEGMENT).to_string()
        }
    });
    request.path = pieces.collect();
    (request, optional)
}

fn value_of<'a>(document: &Document<'a>, parameter: &'a Value) -> Option<Value> {
    if let Some(media) = parameter["content"].as_object().and_then(|content| content.values().next()) {
        let value = document.example(media).or_else(|| document.sample(&media["schema"], &[]));
        return value.map(|value| text(&value).into());
    }
    // In Swagger 2 a parameter is its own schema.
    document.example(parameter).or_else(|| document.sample(parameter.get("schema").unwrap_or(parameter), &[]))
}

/// A parameter of a query or a form, in its style.
fn pairs(document: &Document<'_>, parameter: &Value, value: &Value) -> Pairs {
    let name = parameter["name"].as_str().unwrap_or_default();
    let usual = if document.root.get("swagger").is_some() { "csv" } else { "form" };
    let style = parameter["style"].as_str().or(parameter["collectionFormat"].as_str()).unwrap_or(usual);
    let explodes = parameter["explode"].as_bool().unwrap_or(["form", "multi", "deepObject"].contains(&style));
    let separator = match style {
        "spaceDelimited" | "ssv" => " ",
        "pipeDelimited" | "pipes" => "|",
        "tsv" => "\t",
        _ => ",",
    };
    match value {
        Value::Object(members) if style == "deepObject" => {
            members.iter().map(|(key, value)| (format!("{name}[{key}]"), literal(value))).collect()
        }
        Value::Object(_) if explodes => fields(value),
        Value::Array(items) if explodes => {
            items.iter().map(|item| (name.to_owned(), literal(item))).collect()
        }
        _ => vec![(name.to_owned(), literal(&joined(value, separator).into()))],
    }
}

fn fields(object: &Value) -> Pairs {
    let each = object.as_object().into_iter().flatten().flat_map(|(name, value)| {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().map(move |item| (name.clone(), literal(item)))
    });
    each.collect()
}

fn joined(value: &Value, separator: &str) -> String {
    match value {
        Value::Array(items) => Vec::from_iter(items.iter().map(text)).join(separator),
        Value::Object(members) => {
            Vec::from_iter(members.iter().flat_map(|(key, value)| [key.clone(), text(value)])).join(separator)
        }
        _ => text(value),
    }
}

/// So that a request takes none of it for a variable.
fn literal(value: &Value) -> String {
    text(value).replace("${", "$${")
}

fn one_line(text: &str) -> String {
    literal(&text.replace(char::is_control, " ").trim().into())
}

fn is_sendable(header: &str) -> bool {
    !header.is_empty()
        && header.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        && !UNSENT_HEADERS.contains(&header)
}

/// The lower, the better parity can vary a body of this type.
fn rank(kind: &str) -> usize {
    match kind.split(';').next().unwrap_or_default().trim() {
        JSON => 0,
        kind if kind.ends_with("json") || kind == "*/*" => 1,
        FORM => 2,
        MULTIPART => 3,
        _ => 4,
    }
}

fn set_body(request: &mut Request, kind: &str, value: &Value) {
    request.body = match rank(kind) {
        0 | 1 => Body::Json(literal(&value.to_string().into())),
        2 => Body::Form(fields(value)),
        3 => multipart(fields(value)),
        _ => Body::Raw(InputContent::Text(literal(value))),
    };
    if [1, 4].contains(&rank(kind)) && !kind.contains('*') {
        request.headers.push(("content-type".to_owned(), one_line(kind)));
    }
}

fn multipart(fields: Pairs) -> Body {
    let part = |(name, value): (String, String)| Part {
        name,
        filename: (value == FILE_TEXT).then(|| "example.txt".to_owned()),
        content_type: None,
        content: InputContent::Text(value),
    };
    Body::Multipart(fields.into_iter().map(part).collect())
}
