//! The value of `as`: a format's name, or a map that gives a format its settings.

use parity_diff::Format;
use parity_files::{Diagnostic, suggest};

use crate::keys::{Form, YamlKey, form};
use crate::yaml::{self, Fields, Node};

/// The maps, each known by its first key.
const WITH_SETTINGS: &[(&[YamlKey], Read)] = &[];

type Read = fn(&Fields<'_>) -> Result<Format, Diagnostic>;

pub(super) fn form() -> Form {
    let maps = WITH_SETTINGS.iter().map(|(keys, _)| form::map(keys));
    form::named("format", form::either([form::choice(Format::NAMES)].into_iter().chain(maps)))
}

pub(super) fn read(node: &Node, what: &str) -> Result<Format, Diagnostic> {
    let Some(entries) = node.as_map() else { return node.choice(what, Format::NAMES) };
    let Some((keys, read)) = WITH_SETTINGS.iter().find(|(keys, _)| node.get(keys[0].name).is_some()) else {
        let known: Vec<_> = WITH_SETTINGS.iter().map(|(keys, _)| keys[0].name).collect();
        let written = entries.first().and_then(|(key, _)| key.as_text()).unwrap_or_default();
        return Err(node
            .error(format!("{what} names no format that has settings"))
            .help(suggest(written, &known)));
    };
    read(&Fields::of(node, what, keys)?)
}

/// As it is written after `--as`.
pub fn parse_format(text: &str) -> Result<Format, Diagnostic> {
    read(&yaml::parse_one(text)?.unwrap_or_else(Node::null), "the format")
}
