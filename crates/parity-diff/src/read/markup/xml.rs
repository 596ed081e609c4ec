//! Reads XML, with its namespaces resolved. No entity is ever fetched.

use std::borrow::Cow;
use std::sync::LazyLock;

use bumpalo::Bump;
use regex::{Captures, Regex};
use roxmltree::{Document, NS_XML_URI, NodeType, ParsingOptions};

use super::{Child, DOCTYPE, Element, MAX_DEPTH, MAX_NODES};
use crate::input::MAX_LOADED_BYTES;
use crate::node::Node;
use crate::read::Unreadable;

const SCHEMA: &str = "http://www.w3.org/2001/XMLSchema";
const SCHEMA_INSTANCE: &str = "http://www.w3.org/2001/XMLSchema-instance";
/// The attributes of XSLT and XML Schema that hold several names.
const PATHS: [&str; 6] = ["select", "match", "test", "use", "xpath", "memberTypes"];
/// How many others the parser lets one entity refer to.
const MAX_INNER_REFERENCES: u64 = 256;

static ENCODING: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    regex::bytes::Regex::new(r#"(?-u)\A<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]*)"#).expect("a valid pattern")
});
/// A comment, an instruction, an entity that stands for a text, a quoted value, or a word.
static PROLOG_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"(?:"[^"]*"|'[^']*')"#;
    Regex::new(&format!(
        r#"(?s)<!--.*?-->|<\?.*?\?>|(<!ENTITY\s+[^%\s]+\s+{quoted}\s*>)|({quoted}|[^\s"'<>\[\]]+)"#
    ))
    .expect("a valid pattern")
});
static PREFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\b([A-Za-z_][\w.-]*):([A-Za-z_*])").expect("a valid pattern"));
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new("&([^#;&]+);").expect("a valid pattern"));

pub(in crate::read) fn read<'a>(bytes: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    read_text(&decode(bytes)?, arena)
}

pub(in crate::read) fn read_text<'a>(text: &str, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let document = parse(text)?;
    let mut root = element(document.root(), false, 0)?;
    root.children.splice(..0, doctype(&text[..document.root_element().range().start]));
    Ok(root.to_root(arena))
}

pub(in crate::read) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Unreadable> {
    match ENCODING.captures(bytes).and_then(|found| Some(found.get(1)?.as_bytes())) {
        // The library follows browsers, which take this for Windows-1252.
        Some(label) if label.eq_ignore_ascii_case(b"iso-8859-1") => {
            Ok(encoding_rs::mem::decode_latin1(bytes))
        }
        Some(label) if label.eq_ignore_ascii_case(b"us-ascii") && !bytes.is_ascii() => {
            Err(Unreadable::new("it declares the encoding ASCII, but has other bytes"))
        }
        label => super::decode(bytes, label),
    }
}

pub(in crate::read) fn parse(text: &str) -> Result<Document<'_>, Unreadable> {
    check_entities(text)?;
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{NoRootNode, NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
        let place = error.pos();
        let line: usize = text.split_inclusive('\n').take(place.row as usize - 1).map(str::len).sum();
        let column: usize = text[line..].chars().take(place.col as usize - 1).map(char::len_utf8).sum();
        match error {
            NodesLimitReached => Unreadable::new(format!("more than the limit of {MAX_NODES} nodes")),
            NoRootNode => Unreadable::new("no element"),
            UnclosedRootNode | UnexpectedEndOfStream => {
                Unreadable::at(text.as_bytes(), text.len(), "the text ends too soon")
            }
            _ => Unreadable::at(
                text.as_bytes(),
                line + column,
                error.to_string().replace(&format!(" at {place}"), ""),
            ),
        }
    })
}

/// The parser limits how entities nest, but not how often a long one is used.
fn check_entities(text: &str) -> Result<(), Unreadable> {
    let Some(start) = text.find("<!ENTITY") else { return Ok(()) };
    let own = |text| {
        REFERENCE.captures_iter(text).filter(|it| !matches!(&it[1], "amp" | "lt" | "gt" | "quot" | "apos"))
    };
    let sizes = text[start..].split("<!ENTITY").filter_map(|rest| {
        let open = rest.find(['"', '\''])?;
        let value = rest[open + 1..].split(&rest[open..=open]).next()?;
        Some((value.len() as u64, own(value).next().is_some()))
    });
    let (longest, nests) = sizes.fold((0, false), |(longest, nests), it| (longest.max(it.0), nests || it.1));
    let most =
        (own(text).count() as u64).saturating_mul(longest * if nests { MAX_INNER_REFERENCES } else { 1 });
    if most > MAX_LOADED_BYTES {
        return Err(Unreadable::new(format!(
            "entities that may expand past the limit of {} MiB",
            MAX_LOADED_BYTES >> 20
        )));
    }
    Ok(())
}

/// A DTD can give attributes their defaults, so its words count. A bare name, and entities that were replaced, do not.
fn doctype(prolog: &str) -> Option<Child> {
    let words = PROLOG_TOKEN.captures_iter(prolog).filter_map(|token| Some(token.get(2)?.as_str()));
    let words: Vec<_> = words.map(|word| word.trim_matches(['"', '\''])).collect();
    (words.len() > 2).then(|| Child::named(DOCTYPE, words[1..].join(" "), ""))
}

/// `keeps_spaces` says that all white space counts in its parent.
fn element(node: roxmltree::Node<'_, '_>, keeps_spaces: bool, depth: usize) -> Result<Element, Unreadable> {
    if depth > MAX_DEPTH {
        return Err(Unreadable::too_deep(MAX_DEPTH));
    }
    let name = node.tag_name();
    let mut own = Element {
        name: name.name().to_owned(),
        namespace: name.namespace().unwrap_or_default().to_owned(),
        attributes: node.attributes().map(|it| attribute(node, &it)).collect(),
        children: Vec::new(),
    };
    let has_text =
        node.children().any(|it| it.is_text() && !it.text().unwrap_or_default().trim_ascii().is_empty());
    let keeps_spaces =
        has_text || node.attribute((NS_XML_URI, "space")).map_or(keeps_spaces, |it| it == "preserve");
    for child in node.children() {
        match (child.node_type(), child.pi()) {
            (NodeType::Element, _) => {
                own.children.push(Child::Element(element(child, keeps_spaces, depth + 1)?))
            }
            (NodeType::Text, _) => own.push_text(child.text().unwrap_or_default()),
            (_, Some(pi)) => {
                let text = pi.value.unwrap_or_default().trim_ascii_end().to_owned();
                own.children.push(Child::named(format!("?{}", pi.target), text, &own.namespace));
            }
            _ => {}
        }
    }
    if let [Child::Text(text)] = &mut own.children[..] {
        *text = resolved(node, text).unwrap_or(std::mem::take(text));
    } else if !keeps_spaces {
        // Indentation means nothing, but a space between two elements on one line may part two words.
        let (last, mut index) = (own.children.len(), 0);
        own.children.retain(|child| {
            index += 1;
            !matches!(child, Child::Text(blank) if blank.contains('\n') || index == 1 || index == last)
        });
    }
    Ok(own)
}

fn attribute(node: roxmltree::Node<'_, '_>, attribute: &roxmltree::Attribute<'_, '_>) -> (String, String) {
    let (name, value) = (attribute.name(), attribute.value());
    let is_type = (attribute.namespace() == Some(SCHEMA_INSTANCE) && name == "type")
        || (node.tag_name().namespace() == Some(SCHEMA)
            && ["type", "ref", "base", "itemType"].contains(&name));
    let of_type = node
        .default_namespace()
        .filter(|_| is_type && !value.contains(':'))
        .map(|uri| format!("{{{uri}}}{value}"));
    let name = match attribute.namespace() {
        None => name.to_owned(),
        Some(NS_XML_URI) => format!("xml:{name}"),
        Some(uri) => format!("{{{uri}}}{name}"),
    };
    let with_namespace = |found: &Captures<'_>| {
        node.lookup_namespace_uri(Some(&found[1]))
            .map_or(found[0].to_owned(), |uri| format!("{{{uri}}}{}", &found[2]))
    };
    let whole = of_type.or_else(|| resolved(node, value));
    let of_path =
        || PATHS.contains(&attribute.name()).then(|| PREFIX.replace_all(value, with_namespace).into_owned());
    (name, whole.or_else(of_path).unwrap_or_else(|| value.to_owned()))
}

/// A value such as `soap:Server` means another name if its prefix stands for another namespace.
fn resolved(node: roxmltree::Node<'_, '_>, value: &str) -> Option<String> {
    let (prefix, name) = value.split_once(':')?;
    let is_name = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
    Some(format!("{{{}}}{name}", node.lookup_namespace_uri(Some(prefix)).filter(|_| is_name)?))
}
