//! The value of `as`: a format's name, or a map that gives a format its settings.

use globset::Glob;
use parity_diff::{Conversion, Format, MemberFormat};
use parity_files::{Diagnostic, suggest};

use super::tables;
use crate::keys::{Form, YamlKey, form, key};
use crate::values;
use crate::yaml::{self, Fields, Node};

/// The maps, each known by its first key.
const WITH_SETTINGS: &[(&[YamlKey], Read)] = &[
    (ARCHIVE_KEYS, archive),
    (COMMAND_KEYS, command),
    (tables::CSV, tables::csv),
    (tables::FIXED, tables::fixed),
];
const ARCHIVE_KEYS: &[YamlKey] = &[key(
    "archive",
    || form::map_of(inner_form()),
    "Reads [an archive](formats.md#archives), with a map from globs of its members' names to their \
         formats.",
)
.required()];
const COMMAND_KEYS: &[YamlKey] = &[
    key(
        "command",
        form::texts,
        "[A program](formats.md#any-other-format) that is given the file, and prints its content.",
    )
    .required(),
    key("as", inner_form, "With `command`, the format of what the program prints. The default is text."),
];
/// How deep maps may lie in the value. Each level may unpack or start a program for each file of the one before.
const MAX_DEPTH: usize = 8;

type Read = fn(&Fields<'_>) -> Result<Format, Diagnostic>;

pub(super) fn form() -> Form {
    let maps = WITH_SETTINGS.iter().map(|(keys, _)| form::map(keys));
    form::named("format", form::either([form::choice(Format::NAMES)].into_iter().chain(maps)))
}

/// A schema cannot follow formats into formats without end.
fn inner_form() -> Form {
    let map = Form::Scalar(serde_json::json!({ "type": "object" }));
    form::either([form::choice(Format::NAMES), map])
}

pub(super) fn read(node: &Node, what: &str) -> Result<Format, Diagnostic> {
    let Some(entries) = node.as_map() else { return node.choice(what, Format::NAMES) };
    let Some((keys, read)) = WITH_SETTINGS.iter().find(|(keys, _)| node.get(keys[0].name).is_some()) else {
        let known: Vec<_> = WITH_SETTINGS.iter().map(|(keys, _)| keys[0].name).collect();
        let written = entries.first().and_then(|(key, _)| key.as_text()).unwrap_or_default();
        return Err(node
            .error(format!("`{written}` is not a format that has settings"))
            .help(suggest(written, &known)));
    };
    if depth(node) > MAX_DEPTH {
        return Err(node
            .error(format!("{what} is nested deeper than the limit of {MAX_DEPTH}"))
            .help("nest fewer formats"));
    }
    read(&Fields::of(node, what, keys)?)
}

fn depth(node: &Node) -> usize {
    node.as_map().map_or(0, |entries| entries.iter().map(|(_, value)| depth(value)).max().unwrap_or(0) + 1)
}

fn archive(fields: &Fields<'_>) -> Result<Format, Diagnostic> {
    let members = fields.required("archive", Node::map)?.iter().map(|(names, format)| {
        let glob = Glob::new(names.text("a member's name")?)
            .map_err(|error| names.error(format!("this glob is not valid: {}", error.kind())))?;
        Ok(MemberFormat::new(&glob, read(format, "a member's format")?))
    });
    Ok(Format::Archive(members.collect::<Result<Vec<_>, Diagnostic>>()?.leak()))
}

fn command(fields: &Fields<'_>) -> Result<Format, Diagnostic> {
    let command = fields.required("command", values::command)?;
    let format = fields.optional("as", read)?.unwrap_or(Format::Stream);
    Ok(Format::Command(Box::leak(Box::new(Conversion { command, format }))))
}

/// As it is written after `--as`.
pub fn parse_format(text: &str) -> Result<Format, Diagnostic> {
    read(&yaml::parse_one(text)?.unwrap_or_else(Node::null), "the format")
}
