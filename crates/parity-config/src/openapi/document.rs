//! A description as data, and the references inside it.

use std::cell::{Cell, OnceCell};

use parity_files::{Diagnostic, Position};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::yaml;

/// How many references may lead straight to another.
const MAX_HOPS: usize = 32;
/// What one operation's example may come to. Past it, values are left out.
const MAX_EXAMPLE_BYTES: usize = 256 << 10;

pub(super) fn parse(text: &str) -> Result<Value, Diagnostic> {
    let root: Value = if text.trim_start().starts_with('{') {
        serde_json::from_str(text).map_err(|error| {
            let cause = error.to_string();
            Diagnostic::new(format!(
                "this is not valid JSON: {}",
                cause.split(" at line").next().unwrap_or_default()
            ))
            .at(Position { line: error.line().max(1), column: error.column().max(1) })
            .help("fix it, or export the description again")
        })?
    } else {
        let json = yaml::parse_one(text)?.map_or(Some("null".to_owned()), |node| node.to_json());
        json.and_then(|json| serde_json::from_str(&json).ok()).ok_or_else(|| {
            Diagnostic::new("this cannot be read as JSON data")
                .help("remove its tags, and use only text as keys")
        })?
    };
    let major = |key: &str| root[key].to_string().trim_matches('"').split('.').next().map(str::to_owned);
    if major("openapi").as_deref() != Some("3") && major("swagger").as_deref() != Some("2") {
        return Err(Diagnostic::new("this is not a description in OpenAPI 3 or Swagger 2")
            .on_line(1)
            .help("name a file that has a key such as `openapi: 3.1.0`"));
    }
    Ok(root)
}

pub(super) struct Document<'a> {
    pub(super) root: &'a Value,
    /// On the operation at hand.
    spent: Cell<usize>,
    unfollowed: OnceCell<String>,
}

impl<'a> Document<'a> {
    pub(super) fn new(root: &'a Value) -> Self {
        Self { root, spent: Cell::new(0), unfollowed: OnceCell::new() }
    }

    /// What its `$ref` names.
    pub(super) fn target(&self, node: &Value) -> Option<&'a Value> {
        let reference = node["$ref"].as_str()?;
        let pointer = reference.strip_prefix('#').map(|it| percent_decode_str(it).decode_utf8_lossy());
        let target = pointer.and_then(|pointer| self.root.pointer(&pointer));
        if target.is_none() {
            self.unfollowed.get_or_init(|| reference.to_owned());
        }
        target
    }

    /// The node itself, or what its references end at.
    pub(super) fn resolve(&self, node: &'a Value) -> Option<&'a Value> {
        let hops = std::iter::successors(Some(node), |node| self.target(node));
        hops.take(MAX_HOPS).find(|node| !node["$ref"].is_string())
    }

    /// `None` once the example has grown too large.
    pub(super) fn spend(&self, bytes: usize) -> Option<()> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        (self.spent.get() <= MAX_EXAMPLE_BYTES).then_some(())
    }

    pub(super) fn take_spent(&self) -> usize {
        self.spent.take()
    }

    pub(super) fn into_unfollowed(self) -> Option<String> {
        self.unfollowed.into_inner()
    }
}
