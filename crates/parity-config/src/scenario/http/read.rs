//! Reads a case's requests.

use parity_diff::JsonPath;
use parity_files::Diagnostic;
use regex::Regex;

use super::variables::is_name;
use super::{
    Body, HttpStep, METHODS, Pairs, Part, Request, ResponseExpect, Save, UNCOMPARED_HEADERS, is_compared,
};
use crate::keys::{Form, YamlKey, form, key};
use crate::scenario::inputs::{FILE_PLACEHOLDER, Fixture, Inputs};
use crate::scenario::{InputContent, content};
use crate::values;
use crate::yaml::{Fields, Node};

pub(super) const RESTART: &str = "restart";
/// Stands for the file that `each` is at, until that is known.
const CORPUS: &str = "\0${FILE}";

const fn method(name: &'static str) -> YamlKey {
    key(
        name,
        || form::text_like(r"^(/|\$\{)", "/orders", "a path"),
        "Sends a request with this method, to this path and any query in it.",
    )
    .one_of()
}

/// The methods come first, in the order of [`METHODS`].
const KEYS: &[YamlKey] = &[
    method("get"),
    method("post"),
    method("put"),
    method("patch"),
    method("delete"),
    method("head"),
    method("options"),
    key("query", fields_form, "Parameters to add to the path. To repeat a parameter, give it a list."),
    key("headers", fields_form, "The request's headers. To repeat a header, give it a list."),
    key("json", form::anything, "A body of any value, sent as `application/json`."),
    key("form", fields_form, "A body of fields, sent URL-encoded."),
    key(
        "multipart",
        multipart_form,
        "A multipart body. Each part is text, or a map that gives [its \
         content](running.md#files-and-input).",
    ),
    key(
        "body",
        InputContent::form,
        "A body of text or [bytes](running.md#files-and-input). It has no content type unless `headers` \
         gives one.",
    ),
    key(
        "client",
        form::text,
        "The name of the client that sends the request. Each client has its own cookies.",
    ),
    key(
        "events",
        form::whole,
        "Stops reading after this many server-sent events. A stream that never ends needs this.",
    ),
    key(
        "save",
        save_form,
        "Values to [take from the response](servers.md#variables), which later requests use as `${NAME}`.",
    ),
    key("expect", || form::map(EXPECT_KEYS), "What the response must be, on both sides."),
];
const PART_KEYS: &[YamlKey] = &[
    key("filename", form::text, "In one part, sends that part as a file of this name."),
    key("type", form::text, "In one part, that part's content type."),
];
const SAVE_KEYS: &[YamlKey] = &[
    key("from", form::text, "For one saved value, a JSONPath into the response, such as `$.body`.")
        .required(),
    key("match", form::text, "For one saved value, a regular expression whose first group is saved."),
];
const EXPECT_KEYS: &[YamlKey] = &[
    key("status", form::whole, "The status that the response must have.").one_of(),
    key("headers", fields_form, "Headers that the response must have, each with its whole value.").one_of(),
    key("body", || form::map(TEXT_KEYS), "What the response's body must hold.").one_of(),
];
const TEXT_KEYS: &[YamlKey] = &[
    key("contains", form::texts, "Text that must be in the body.").one_of(),
    key("lacks", form::texts, "Text that must not be in the body.").one_of(),
];

pub(in crate::scenario) fn form() -> Form {
    form::named("http", form::filled_list(form::either([form::map(KEYS), form::words([RESTART])])))
}

fn fields_form() -> Form {
    form::map_of(form::texts())
}

fn multipart_form() -> Form {
    let part = form::either([form::text(), form::map(&[content::FORMS, PART_KEYS].concat())]);
    form::map_of(form::one_or_list(part))
}

fn save_form() -> Form {
    form::map_of(form::either([form::text(), form::map(SAVE_KEYS)]))
}

pub(in crate::scenario) fn read(
    node: &Node,
    what: &str,
    inputs: &Inputs,
) -> Result<Vec<HttpStep>, Diagnostic> {
    let step = |item: &Node| match item.as_text() {
        Some(RESTART) => Ok(HttpStep::Restart),
        Some(_) => {
            Err(item.error("this is not a request").help("write one such as `get: /orders`, or `restart`"))
        }
        None => request(item, inputs).map(|request| HttpStep::Request(request.into())),
    };
    let steps = node.filled_list(what)?.iter().map(step).collect::<Result<Vec<_>, _>>()?;
    if steps.iter().all(|step| step.request().is_none()) {
        return Err(node
            .error("this sends no request, so it would prove nothing")
            .help("add one such as `get: /`"));
    }
    Ok(steps)
}

fn request(node: &Node, inputs: &Inputs) -> Result<Request, Diagnostic> {
    let fields = Fields::of(node, "a request", KEYS)?;
    let mut methods =
        KEYS.iter().zip(METHODS).filter_map(|(key, method)| Some((method, fields.raw(key.name)?)));
    let (Some((method, path)), None) = (methods.next(), methods.next()) else {
        return Err(node
            .error("a request has exactly one method")
            .help("begin each with a `-` of its own, as in `- get: /orders`"));
    };
    let written = path.filled("a request's path")?;
    if !written.starts_with('/') && !written.starts_with("${") {
        return Err(path
            .error("a request's path begins with `/`")
            .help("leave out the host, since each side has its own"));
    }
    let bodies = [
        fields.read("json", super::super::reply::json)?.map(Body::Json),
        fields.read("form", pairs)?.map(Body::Form),
        fields.read("multipart", |node, what| multipart(node, what, inputs))?.map(Body::Multipart),
        fields
            .read("body", |node, what| {
                corpus(node).map_or_else(|| InputContent::read(node, what, inputs), Ok)
            })?
            .map(Body::Raw),
    ];
    let mut bodies = bodies.into_iter().flatten();
    let (body, None) = (bodies.next().unwrap_or_default(), bodies.next()) else {
        return Err(node
            .error("a request has only one body")
            .help("keep one of `json`, `form`, `multipart` and `body`"));
    };
    Ok(Request {
        method,
        path: written,
        query: fields.optional("query", pairs)?.unwrap_or_default(),
        headers: fields.optional("headers", sent_headers)?.unwrap_or_default(),
        body,
        client: fields.read("client", Node::filled)?.unwrap_or_default(),
        events: fields.read("events", values::positive)?.map(|count| count as usize),
        save: fields
            .read("save", Node::map)?
            .unwrap_or_default()
            .iter()
            .map(save)
            .collect::<Result<_, _>>()?,
        expect: fields.read("expect", |node, what| expect(node, what, method))?.unwrap_or_default(),
    })
}

fn pairs(node: &Node, what: &str) -> Result<Pairs, Diagnostic> {
    let each = node
        .map(what)?
        .iter()
        .flat_map(|(name, values)| values.one_or_many().iter().map(move |it| (name, it)));
    each.map(|(name, value)| Ok((name.text("a name")?.to_owned(), value.text("a value")?.to_owned())))
        .collect()
}

fn headers(node: &Node, what: &str, refused: &[&str], why: &str) -> Result<Pairs, Diagnostic> {
    let headers = values::headers(node, what)?;
    if let Some(name) = refused.iter().find(|name| headers.contains_key(**name)) {
        return Err(node.error(format!("the header `{name}` {why}")).help("remove it"));
    }
    let each = headers.iter().flat_map(|(name, values)| values.iter().map(|it| (name.clone(), it.clone())));
    Ok(each.collect())
}

fn sent_headers(node: &Node, what: &str) -> Result<Pairs, Diagnostic> {
    headers(node, what, &["content-length", "transfer-encoding"], "follows from the body")
}

fn corpus(node: &Node) -> Option<InputContent> {
    (node.get("file")?.as_text()? == FILE_PLACEHOLDER).then(|| InputContent::Text(CORPUS.to_owned()))
}

fn multipart(node: &Node, what: &str, inputs: &Inputs) -> Result<Vec<Part>, Diagnostic> {
    let part = |name: &Node, node: &Node| {
        let name = name.filled("a part's name")?;
        if node.as_map().is_none() {
            let content = InputContent::read(node, "a part", inputs)?;
            return Ok(Part { name, filename: None, content_type: None, content });
        }
        let fields = Fields::of(node, "a part", &[content::FORMS, PART_KEYS].concat())?;
        let of_file = fields.raw("file").and_then(Node::as_text).and_then(|path| path.rsplit('/').next());
        Ok(Part {
            name,
            filename: fields.read("filename", Node::word)?.or(of_file.map(str::to_owned)),
            content_type: fields.read("type", Node::filled)?,
            content: corpus(node).map_or_else(|| InputContent::read_form(node, &fields, inputs), Ok)?,
        })
    };
    node.map(what)?
        .iter()
        .flat_map(|(name, parts)| parts.one_or_many().iter().map(|it| part(name, it)))
        .collect()
}

fn save((key, node): &(Node, Node)) -> Result<Save, Diagnostic> {
    let name = key.filled("a saved value's name")?;
    if !is_name(&name) {
        return Err(key
            .error(format!("`{name}` cannot be used as a variable"))
            .help("use only letters, digits and `_`"));
    }
    let path = |node: &Node, what: &str| {
        JsonPath::parse(node.text(what)?).map_err(|fault| {
            node.error(fault.cause).help("write a path such as `$.body.id` or `$.headers.location`")
        })
    };
    if node.as_map().is_none() {
        return Ok(Save { name, path: path(node, "what is saved")?, pattern: None });
    }
    let fields = Fields::of(node, "a saved value", SAVE_KEYS)?;
    let pattern = |node: &Node, what: &str| {
        Regex::new(node.text(what)?).map_err(|error| {
            let error = error.to_string();
            node.error("this is not a regular expression").help(error.lines().last().unwrap_or_default())
        })
    };
    Ok(Save { name, path: fields.required("from", path)?, pattern: fields.read("match", pattern)? })
}

fn expect(node: &Node, what: &str, method: &str) -> Result<ResponseExpect, Diagnostic> {
    let fields = Fields::of(node, what, EXPECT_KEYS)?;
    let body = fields.raw("body").map(|node| Fields::of(node, "`body`", TEXT_KEYS)).transpose()?;
    let texts = |key| body.as_ref().map_or(Ok(None), |body| body.read(key, values::texts));
    let refused = Vec::from_iter(UNCOMPARED_HEADERS.into_iter().filter(|name| !is_compared(name, method)));
    let headers = |node: &Node, what: &str| headers(node, what, &refused, "is not kept among the headers");
    let expect = ResponseExpect {
        status: fields.read("status", values::status)?,
        headers: fields.read("headers", headers)?.unwrap_or_default(),
        contains: texts("contains")?.unwrap_or_default(),
        lacks: texts("lacks")?.unwrap_or_default(),
    };
    if expect.is_empty() {
        return Err(node.error(format!("{what} asserts nothing")).help("add `status`, `headers` or `body`"));
    }
    Ok(expect)
}

fn corpus_places(steps: &mut [HttpStep]) -> Vec<&mut InputContent> {
    let contents = steps.iter_mut().flat_map(|step| match step {
        HttpStep::Restart => Vec::new(),
        HttpStep::Request(request) => match &mut request.body {
            Body::Raw(content) => vec![content],
            Body::Multipart(parts) => parts.iter_mut().map(|part| &mut part.content).collect(),
            _ => Vec::new(),
        },
    });
    contents.filter(|content| matches!(content, InputContent::Text(text) if text == CORPUS)).collect()
}

/// Whether a request sends the file that `each` is at.
pub(in crate::scenario) fn reads_corpus(steps: &[HttpStep]) -> bool {
    !corpus_places(&mut steps.to_vec()).is_empty()
}

/// With that file in its places.
pub(in crate::scenario) fn resolve(
    steps: &[HttpStep],
    file: Option<&Fixture>,
) -> Result<Vec<HttpStep>, Diagnostic> {
    let mut steps = steps.to_vec();
    for content in corpus_places(&mut steps) {
        let file = file.filter(|file| !file.is_folder).ok_or_else(|| {
            Diagnostic::new(format!("`{FILE_PLACEHOLDER}` has no value here"))
                .help("add `each: { file: GLOB }`")
        })?;
        *content = InputContent::File(file.clone());
    }
    Ok(steps)
}
