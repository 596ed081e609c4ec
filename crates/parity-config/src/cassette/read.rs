//! Reads a cassette, which a person may have edited.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parity_files::Diagnostic;

use super::{Alternative, Body, Cassette, Exchange, Parameters, Request, Response, VERSION};
use crate::values;
use crate::yaml::{self, Fields, Node};

pub(super) fn parse(text: &str) -> Result<Cassette, Diagnostic> {
    let root = yaml::parse_one(text)?.ok_or_else(|| Diagnostic::new("it is empty"))?;
    if let Some(version) = root.get("version").filter(|version| version.as_text() != Some(VERSION)) {
        return Err(version.error("it is in a later format than this parity reads"));
    }
    if !root.get("end").is_some_and(|end| end.flag("end").unwrap_or(false)) {
        return Err(Diagnostic::new("it is cut short, since it does not end in `end: true`"));
    }
    let fields = Fields::of_file(
        &root,
        "a cassette",
        &["version", "case", "note", "exchanges", "alternatives", "end"],
    )?;
    fields.required("version", Node::filled)?;
    let mut cassette = Cassette { note: fields.optional("note", Node::word)?, ..Cassette::default() };
    let mut by_number = HashMap::new();
    for node in fields.required("exchanges", Node::list)? {
        let fields = Fields::of(node, "an exchange", &["number", "service", "request", "response"])?;
        if let Some(number) = fields
            .read("number", Node::filled)?
            .filter(|number| by_number.insert(number.clone(), cassette.exchanges.len()).is_some())
        {
            return Err(node.error(format!("two exchanges have the number {number}")));
        }
        cassette.exchanges.push(Exchange {
            service: fields.required("service", Node::filled)?,
            request: fields.required("request", request)?,
            response: fields.required("response", response)?,
        });
    }
    for node in fields.optional("alternatives", Node::list)?.unwrap_or_default() {
        let fields =
            Fields::of(node, "an alternative", &["service", "instead_of", "reason", "request", "response"])?;
        let service = fields.required("service", Node::filled)?;
        let index = |node: &Node, what: &str| {
            let index = by_number
                .get(node.text(what)?)
                .copied()
                .filter(|index| cassette.exchanges[*index].service == service);
            index.ok_or_else(|| node.error(format!("no exchange with `{service}` has this number")))
        };
        let instead_of = fields.optional("instead_of", index)?;
        let response = if instead_of.is_some() {
            fields.read("response", response)?
        } else {
            Some(fields.required("response", response)?)
        };
        let (reason, request) =
            (fields.required("reason", Node::filled)?, fields.required("request", request)?);
        cassette.alternatives.push(Alternative { service, reason, instead_of, request, response });
    }
    Ok(cassette)
}

fn request(node: &Node, what: &str) -> Result<Request, Diagnostic> {
    let fields = Fields::of(node, what, &["method", "path", "query", "json", "form", "body"])?;
    let json = |node: &Node, what: &str| {
        parity_diff::json::compact(&bytes(node, what)?).ok_or_else(|| node.error("this is not valid JSON"))
    };
    let bodies = [
        fields.read("json", json)?.map(Body::Json),
        fields.read("form", parameters)?.map(Body::Form),
        fields.read("body", bytes)?.map(Body::Other),
    ];
    let mut bodies = bodies.into_iter().flatten();
    let (body, None) = (bodies.next().unwrap_or_default(), bodies.next()) else {
        return Err(node.error("a request has only one body"));
    };
    Ok(Request {
        method: fields.required("method", Node::filled)?,
        path: fields.required("path", Node::filled)?,
        query: fields.optional("query", parameters)?.unwrap_or_default(),
        body,
    })
}

fn response(node: &Node, what: &str) -> Result<Response, Diagnostic> {
    let fields = Fields::of(node, what, &["status", "headers", "body"])?;
    Ok(Response {
        status: fields.required("status", values::status)?,
        headers: fields.optional("headers", values::headers)?.unwrap_or_default(),
        body: fields.read("body", bytes)?.unwrap_or_default(),
    })
}

fn parameters(node: &Node, what: &str) -> Result<Parameters, Diagnostic> {
    let each = |(name, values): &(Node, Node)| {
        let values = values.one_or_many().iter().map(|value| value.text("a value").map(str::to_owned));
        Ok((name.text("a name")?.to_owned(), values.collect::<Result<_, _>>()?))
    };
    node.map(what)?.iter().map(each).collect()
}

fn bytes(node: &Node, what: &str) -> Result<Vec<u8>, Diagnostic> {
    match node.get("base64") {
        Some(encoded) => {
            STANDARD.decode(encoded.text(what)?.trim()).map_err(|_| encoded.error("this is not valid base64"))
        }
        None => Ok(node.text(what)?.into()),
    }
}
