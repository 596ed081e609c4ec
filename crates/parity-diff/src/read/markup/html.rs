//! Reads HTML into the tree that a browser builds of it.

use std::sync::LazyLock;

use bumpalo::Bump;
use html5ever::tendril::TendrilSink;
use html5ever::{ParseOpts, QualName, local_name, ns};
use regex::bytes::Regex;

use super::dom::{Data, Dom, DomNode};
use super::{Child, DOCTYPE, Element, MAX_DEPTH, MAX_NODES, spacing};
use crate::node::Node;
use crate::read::Unreadable;

/// The parser's time grows with the square of the depth, so the limits are checked after each piece.
const PIECE_BYTES: usize = 4096;
/// How far a browser looks for the encoding.
const HEAD_BYTES: usize = 1024;
/// Only their presence means anything.
const FLAGS: &str = "allowfullscreen async autofocus autoplay checked controls default defer disabled \
    formnovalidate hidden inert ismap loop multiple muted nomodule novalidate open readonly required reversed selected";

static CHARSET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u)<meta\s[^>]*charset\s*=\s*["']?([\w-]+)"#).expect("a valid pattern")
});
/// What only a whole page has.
static PAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)<(?:!doctype|html|head|body|frameset)[\s>]").expect("a valid pattern")
});

/// The tag of a row or a cell, or else something in which such a tag is only text.
static ROW_TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?is-u)<(t[rdh])[\s/>]|<!--.*?-->|<(?:script|style|textarea|title).*?</(?:script|style|textarea|title)|="[^"]*"|='[^']*'"#)
        .expect("a valid pattern")
});

pub(in crate::read) fn read<'a>(bytes: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let declared = CHARSET.captures(&bytes[..bytes.len().min(HEAD_BYTES)]);
    read_text(&super::decode(bytes, declared.and_then(|found| Some(found.get(1)?.as_bytes())))?, arena)
}

pub(in crate::read) fn read_text<'a>(text: &str, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    // The parser would drop it, and no page has one.
    if let Some(at) = text.find('\0') {
        return Err(Unreadable::at(text.as_bytes(), at, "a NUL"));
    }
    let is_page = PAGE.is_match(text.as_bytes());
    let dom = parse(text, is_page)?;
    let nodes = dom.nodes.borrow();
    if !is_page && has_lost_rows(text, &nodes) {
        return Err(Unreadable::new(
            "table rows or cells stand beside other elements and in no table, so a browser would drop their tags; \
             compare it `as: text`",
        ));
    }
    // The parser puts a fragment into an element of its own.
    let top = nodes[0].children.first().filter(|_| !is_page).copied().unwrap_or(0);
    let mut root = element(&nodes, top, 0)?;
    spacing::collapse(&mut root);
    Ok(root.to_root(arena))
}

fn has_lost_rows(text: &str, nodes: &[DomNode]) -> bool {
    let written = Vec::from_iter(ROW_TAG.captures_iter(text.as_bytes()).filter_map(|found| found.get(1)));
    ["tr", "td", "th"].into_iter().any(|name| {
        let built = nodes.iter().filter(|node| &*node.name.local == name).count();
        built < written.iter().filter(|tag| tag.as_bytes().eq_ignore_ascii_case(name.as_bytes())).count()
    })
}

fn parse(text: &str, is_page: bool) -> Result<Dom, Unreadable> {
    let (dom, mut options) = (Dom::new(), ParseOpts::default());
    // What is in `noscript` is then a tree too.
    options.tree_builder.scripting_enabled = false;
    let mut parser = if is_page {
        html5ever::parse_document(&dom, options)
    } else {
        // Anywhere else, the tags of rows and cells that stand in no table would be dropped.
        let template = QualName::new(None, ns!(html), local_name!("template"));
        html5ever::parse_fragment(&dom, options, template, Vec::new(), false)
    };
    let mut rest = text;
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
        parser.process(piece.into());
        if dom.depth.get() > MAX_DEPTH + 1 {
            return Err(Unreadable::too_deep(MAX_DEPTH));
        } else if dom.nodes.borrow().len() > MAX_NODES as usize {
            return Err(Unreadable::new(format!("more than the limit of {MAX_NODES} nodes")));
        }
    }
    parser.finish();
    if dom.is_cut.get() {
        return Err(Unreadable::at(text.as_bytes(), text.len(), "the text ends inside a tag or a comment"));
    }
    Ok(dom)
}

fn element(nodes: &[DomNode], index: usize, depth: usize) -> Result<Element, Unreadable> {
    if depth > MAX_DEPTH {
        return Err(Unreadable::too_deep(MAX_DEPTH));
    }
    let DomNode { name, data, children, .. } = &nodes[index];
    let mut own =
        Element { name: name.local.to_string(), namespace: name.ns.to_string(), ..Element::default() };
    if let Data::Element(attributes) = data {
        own.attributes.extend(attributes.iter().map(|attribute| {
            let QualName { prefix, local, .. } = &attribute.name;
            let is_flag =
                attribute.value.eq_ignore_ascii_case(local) && FLAGS.split(' ').any(|it| it == &**local);
            let name = prefix.as_ref().map_or(local.to_string(), |prefix| format!("{prefix}:{local}"));
            (name, if is_flag { String::new() } else { attribute.value.to_string() })
        }));
    }
    for child in children {
        match &nodes[*child].data {
            Data::Element(_) => own.children.push(Child::Element(element(nodes, *child, depth + 1)?)),
            Data::Text(text) => own.push_text(text),
            Data::Doctype(text) => own.children.push(Child::named(DOCTYPE, text.clone(), &own.namespace)),
            // Mail clients act on a condition, servers on an include, and browsers take `<?php` and CDATA for comments.
            Data::Comment(text) if text.starts_with(['[', '#', '?']) => {
                own.children.push(Child::named("#comment", text.to_string(), &own.namespace));
            }
            Data::Comment(_) => {}
        }
    }
    Ok(own)
}
