//! Writes requests so that they read back the same.

use super::read::RESTART;
use super::{Body, HttpStep, Pairs, Part, Request, ResponseExpect, Save};
use crate::scenario::InputContent;
use crate::yaml::{self, Node};

/// Gives the key and the value with which some content is written.
type ContentForm<'a> = &'a dyn Fn(&InputContent) -> (&'static str, Node);

pub(crate) fn to_node(steps: &[HttpStep], content: ContentForm<'_>) -> Node {
    Node::of_list(
        steps.iter().map(|step| step.request().map_or(Node::scalar(RESTART), |it| request(it, content))),
    )
}

/// Whether this compact JSON reads back the same from a scenario file. It does not with a repeated key, for one.
pub fn can_write_json(json: &str) -> bool {
    let read = |text: &str| yaml::parse_one(text).ok().flatten();
    // As deep as a body lies in a file.
    let nested = format!("[[[[[[{json}]]]]]]");
    read(&nested).and_then(|node| read(&node.to_yaml())?.to_json()).is_some_and(|again| again == nested)
}

fn request(request: &Request, content: ContentForm<'_>) -> Node {
    let body = match &request.body {
        Body::None => None,
        // JSON is YAML.
        Body::Json(json) => yaml::parse_one(json).ok().flatten().map(|node| ("json", node)),
        Body::Form(fields) => Some(("form", pairs(fields))),
        Body::Multipart(parts) => {
            Some(("multipart", grouped(parts.iter().map(|it| (&it.name, part(it, content))))))
        }
        Body::Raw(raw) => Some(("body", Node::of_map([content(raw)]))),
    };
    let method = request.method.to_lowercase();
    let keys = [
        Some((&*method, Node::scalar(&request.path))),
        (!request.query.is_empty()).then(|| ("query", pairs(&request.query))),
        (!request.headers.is_empty()).then(|| ("headers", pairs(&request.headers))),
        body,
        (!request.client.is_empty()).then(|| ("client", Node::scalar(&request.client))),
        request.events.map(|count| ("events", Node::scalar(count))),
        (!request.save.is_empty()).then(|| ("save", Node::of_map(request.save.iter().map(save)))),
        (!request.expect.is_empty()).then(|| ("expect", expect(&request.expect))),
    ];
    Node::of_map(keys.into_iter().flatten())
}

fn pairs(pairs: &Pairs) -> Node {
    grouped(pairs.iter().map(|(name, value)| (name, Node::scalar(value))))
}

/// A name that is repeated has a list.
fn grouped<'a>(entries: impl Iterator<Item = (&'a String, Node)>) -> Node {
    let mut groups: Vec<(&String, Vec<Node>)> = Vec::new();
    for (name, value) in entries {
        match groups.iter_mut().find(|(known, _)| *known == name) {
            Some((_, values)) => values.push(value),
            None => groups.push((name, vec![value])),
        }
    }
    let one_or_list =
        |mut values: Vec<Node>| if values.len() == 1 { values.remove(0) } else { Node::of_list(values) };
    Node::of_map(groups.into_iter().map(|(name, values)| (name, one_or_list(values))))
}

fn part(part: &Part, content: ContentForm<'_>) -> Node {
    let about = [("filename", &part.filename), ("type", &part.content_type)];
    let about = about.into_iter().filter_map(|(key, value)| Some((key, Node::scalar(value.as_ref()?))));
    Node::of_map([content(&part.content)].into_iter().chain(about))
}

fn save(save: &Save) -> (&String, Node) {
    let path = Node::scalar(save.path.as_str());
    match &save.pattern {
        Some(pattern) => (&save.name, Node::of_map([("from", path), ("match", Node::scalar(pattern))])),
        None => (&save.name, path),
    }
}

fn expect(expect: &ResponseExpect) -> Node {
    let texts = [("contains", &expect.contains), ("lacks", &expect.lacks)].into_iter();
    let texts = texts.filter(|(_, texts)| !texts.is_empty());
    let body: Vec<_> =
        texts.map(|(key, texts)| (key, Node::of_list(texts.iter().map(Node::scalar)))).collect();
    let keys = [
        expect.status.map(|status| ("status", Node::scalar(status))),
        (!expect.headers.is_empty()).then(|| ("headers", pairs(&expect.headers))),
        (!body.is_empty()).then(|| ("body", Node::of_map(body))),
    ];
    Node::of_map(keys.into_iter().flatten())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::inputs::Inputs;

    #[test]
    fn requests_read_back_the_same() {
        let written = r#"
- { get: "/a b/${x}", query: { q: [1, "null"], r: "" }, headers: { X-A: [b, c] }, client: bob, events: 2 }
- restart
- post: /
  json: { n: 1.10, s: "1", e: "", l: [null, "null", true, "é\n\u0085\"", 12345678901234567890123] }
  save: { a: $.body, b: { from: "$.body['x']", match: '(\d+)' } }
  expect: { status: 201, headers: { a: b }, body: { contains: x, lacks: [y, z] } }
- { put: /, form: { a: "&" } }
- { patch: /, multipart: { a: b, f: [{ hex: FF, filename: n, type: a/b }, c] } }
- { delete: /, body: "" }"#;
        let read = |text: &str| {
            let node = yaml::parse_one(text).unwrap().unwrap();
            super::super::read(&node, "`http`", &Inputs::new("/".as_ref())).unwrap()
        };
        let content = |content: &InputContent| match content {
            InputContent::Bytes(bytes) => ("hex", Node::scalar(hex::encode(bytes))),
            InputContent::Text(text) => ("text", Node::of_text(text.clone())),
            InputContent::File(_) => unreachable!(),
        };
        let steps = read(written);
        assert_eq!(format!("{:?}", read(&to_node(&steps, &content).to_yaml())), format!("{steps:?}"));
    }
}
