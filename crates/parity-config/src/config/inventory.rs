//! The config's `inventory` and `corrections`.

use parity_files::files::Encoding;
use parity_files::{Diagnostic, Position, paths};

use crate::inventory::Watch;
use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{Fields, Node};

const ENCODING: YamlKey = key(
    "encoding",
    || form::text_like("^[A-Za-z0-9_.:-]+$", "windows-1252", "an encoding"),
    "The file's [encoding](inventory.md#encoding), if it is not UTF-8 and has no byte order mark.",
);
const IF_UNCHANGED: [(&str, bool); 2] = [("warn", false), ("fail", true)];
const FEATURE_KEYS: &[YamlKey] = &[
    key("path", form::text, "The path of the inventory's CSV file.").required(),
    ENCODING,
    key(
        "due_phases",
        form::texts,
        "The [phases](inventory.md#phases) whose rows must be verified now. By default, all rows must be.",
    ),
    key(
        "watch",
        form::texts,
        "Files, folders or globs. A pull request that changes one of them [should also change the \
         inventory](inventory.md#the-pull-request-rule).",
    ),
    key(
        "if_unchanged",
        || form::choice(&IF_UNCHANGED),
        "What happens when a watched path changes and the inventory does not: `warn`, the default, or \
         `fail`.",
    ),
];
const CORRECTION_KEYS: &[YamlKey] =
    &[key("path", form::text, "The path of the CSV file of corrections.").required(), ENCODING];

#[derive(Debug)]
pub(crate) struct InventoryConfig {
    pub(crate) path: String,
    pub(crate) encoding: Encoding,
    pub(crate) position: Position,
    pub(crate) due_phases: Option<Vec<String>>,
    pub(crate) watch: Watch,
}

impl InventoryConfig {
    pub(super) fn features_form() -> Form {
        form::either([form::text(), form::map(FEATURE_KEYS)])
    }

    pub(super) fn corrections_form() -> Form {
        form::either([form::text(), form::map(CORRECTION_KEYS)])
    }

    fn of_path(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        Ok(Self {
            path: node.filled(what)?,
            encoding: Encoding::default(),
            position: node.position,
            due_phases: None,
            watch: Watch::default(),
        })
    }

    fn of_file(node: &Node, fields: &Fields<'_>) -> Result<Self, Diagnostic> {
        Ok(Self {
            encoding: fields.optional("encoding", crate::values::encoding)?.unwrap_or_default(),
            position: node.position,
            ..fields.required("path", Self::of_path)?
        })
    }

    pub(super) fn of_corrections(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        match node.as_map() {
            Some(_) => Self::of_file(node, &Fields::of(node, what, CORRECTION_KEYS)?),
            None => Self::of_path(node, what),
        }
    }

    pub(super) fn of_features(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        if node.as_map().is_none() {
            return Self::of_path(node, what);
        }
        let fields = Fields::of(node, what, FEATURE_KEYS)?;
        let phases =
            |node: &Node, what: &str| node.one_or_many().iter().map(|phase| phase.filled(what)).collect();
        let watched = fields.read("watch", super::step::paths)?.unwrap_or_default();
        let required = fields.read("if_unchanged", |node, what| match watched.as_slice() {
            [] => Err(node
                .error("`if_unchanged` has no paths to watch")
                .help("add some, such as `watch: [src]`")),
            _ => node.choice(what, &IF_UNCHANGED),
        })?;
        let patterns: Vec<_> =
            watched.iter().map(|(path, _)| path.trim_start_matches("./").trim_end_matches('/')).collect();
        let globs =
            patterns.iter().map(|path| paths::glob(if matches!(*path, "" | ".") { "**" } else { path }));
        Ok(Self {
            due_phases: fields.read("due_phases", phases)?,
            watch: Watch { globs: globs.collect::<Result<_, _>>()?, required: required.unwrap_or(false) },
            ..Self::of_file(node, &fields)?
        })
    }
}
