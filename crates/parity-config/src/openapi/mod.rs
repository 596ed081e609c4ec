//! A server's operations, from its description in OpenAPI 3 or Swagger 2.

mod document;
mod pattern;
mod request;
mod sample;

use parity_files::Diagnostic;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use self::document::Document;
use crate::scenario::http::{METHODS, Pairs, Request};

/// What the examples of one file may come to. References let a small file ask for huge ones.
const MAX_EXAMPLES_BYTES: usize = 64 << 20;

#[derive(Debug, Clone)]
pub struct Operation {
    /// One of [`METHODS`].
    pub method: &'static str,
    /// The template, with the base path: `/api/orders/{id}`.
    pub path: String,
    /// A valid request, with its required parameters and its body. It has no credentials.
    pub example: Request,
    /// Each with a valid value.
    pub optional_query: Pairs,
    pub summary: String,
    /// The first of its tags.
    pub tag: Option<String>,
    /// The description, from the project root.
    pub file: String,
}

impl Operation {
    /// Such as `GET /orders/{id}`.
    pub fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// Its name without those of its parameters, which two descriptions of one operation need not share.
    pub fn shape(&self) -> String {
        format!("{} {}", self.method, Vec::from_iter(literals(&self.path)).join("{}"))
    }

    /// `path` may have a query.
    pub fn matches(&self, method: &str, path: &str) -> bool {
        let (own, given) = (self.path.split('/'), path.split('?').next().unwrap_or_default().split('/'));
        self.method.eq_ignore_ascii_case(method)
            && own.clone().count() == given.clone().count()
            && own.zip(given).all(|(template, segment)| fits(template, segment))
    }
}

/// The one that a server would choose: `/orders/new` goes before `/orders/{id}`.
pub fn find<'a>(operations: &'a [Operation], method: &str, path: &str) -> Option<&'a Operation> {
    let vagueness = |segment: &str| (segment.contains('{'), literals(segment).all(str::is_empty));
    let matching = operations.iter().filter(|operation| operation.matches(method, path));
    matching.min_by_key(|operation| Vec::from_iter(operation.path.split('/').map(vagueness)))
}

/// The text before, between and after a template's parameters.
fn literals(template: &str) -> impl Iterator<Item = &str> {
    template.split(['{', '}']).step_by(2)
}

/// A parameter stands for at least one character.
fn fits(template: &str, segment: &str) -> bool {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    let (segment, literals) = (decoded(segment), Vec::from_iter(literals(template).map(decoded)));
    let [first, middle @ .., last] = &literals[..] else { return segment == decoded(template) };
    let inner = segment.strip_prefix(&**first).and_then(|rest| rest.strip_suffix(&**last));
    let rest = middle.iter().fold(inner, |rest, literal| {
        let mut characters = rest?.chars();
        characters.next()?;
        Some(characters.as_str().split_once(&**literal)?.1)
    });
    rest.is_some_and(|rest| !rest.is_empty())
}

pub struct Description {
    pub operations: Vec<Operation>,
    /// The first `$ref` that an example needed, and that leads nowhere in the file.
    pub unfollowed: Option<String>,
}

/// `url` is the side's own, whose path each request gets anyway.
pub fn parse(text: &str, file: &str, url: Option<&str>) -> Result<Description, Diagnostic> {
    let root = document::parse(text)?;
    let (document, mut operations, mut spent) = (Document::new(&root), Vec::new(), 0);
    let paths = root["paths"].as_object().into_iter().flatten();
    for (template, item) in paths.filter(|(template, _)| !template.starts_with("x-")) {
        let item = document.resolve(item).ok_or_else(|| {
            Diagnostic::new(format!("the `$ref` of `{template}` refers to nothing in this file"))
                .help("bundle the description into one file")
        })?;
        for method in METHODS {
            let Some(operation) = item.get(method.to_lowercase()).filter(|it| it.is_object()) else {
                continue;
            };
            let base = base_path([operation, item, &root]);
            let base =
                base.strip_prefix(url.map_or("", path_of)).filter(|it| is_a_prefix(it)).unwrap_or(&base);
            let template = template.split(['?', '#']).next().unwrap_or_default();
            let path = format!("{base}/{}", template.strip_prefix('/').unwrap_or(template));
            let (example, optional_query) = request::example(&document, method, &path, [operation, item]);
            spent += document.take_spent() + path.len();
            if spent > MAX_EXAMPLES_BYTES {
                return Err(Diagnostic::new("the examples of its operations exceed the limit of 64 MiB")
                    .help("remove the operations that are not being rewritten"));
            }
            let summary = ["summary", "description"].iter().find_map(|key| operation[key].as_str());
            operations.push(Operation {
                method,
                path,
                example,
                optional_query,
                summary: summary.and_then(|it| it.trim().lines().next()).unwrap_or_default().to_owned(),
                tag: operation["tags"][0].as_str().map(str::to_owned),
                file: file.to_owned(),
            });
        }
    }
    if operations.is_empty() {
        return Err(Diagnostic::new("this description has no operations")
            .help("list them under `paths`, or remove `openapi` from the config"));
    }
    Ok(Description { operations, unfollowed: document.into_unfollowed() })
}

fn is_a_prefix(path: &str) -> bool {
    path.is_empty() || path.starts_with('/')
}

/// That of the first server, in the first of these places that names any.
fn base_path(places: [&Value; 3]) -> String {
    let Some(server) = places.iter().find_map(|place| place["servers"].get(0)) else {
        return rooted(places[2]["basePath"].as_str().unwrap_or_default());
    };
    let pieces = server["url"].as_str().unwrap_or_default().split(['{', '}']).enumerate();
    let url = pieces.map(|(index, piece)| match index % 2 {
        0 => piece.to_owned(),
        _ => format!("{:.200}", sample::text(&server["variables"][piece]["default"])),
    });
    rooted(path_of(&url.collect::<String>()))
}

fn path_of(url: &str) -> &str {
    let after_host = |(_, rest): (&str, &str)| rest.find('/').map_or(0, |at| rest.len() - at);
    url[url.len() - url.split_once("//").map_or(url.len(), after_host)..].trim_end_matches('/')
}

fn rooted(path: &str) -> String {
    let segments = path.split('/').filter(|segment| !["", "."].contains(segment));
    segments.flat_map(|segment| ["/", segment]).collect()
}

#[cfg(test)]
mod tests;
