//! The config's `inventory` and `corrections`.

use parity_files::files::Encoding;
use parity_files::{Diagnostic, Position, paths};

use crate::inventory::Watch;
use crate::yaml::{Fields, Node};

#[derive(Debug)]
pub(crate) struct InventoryConfig {
    pub(crate) path: String,
    pub(crate) encoding: Encoding,
    pub(crate) position: Position,
    pub(crate) due_phases: Option<Vec<String>>,
    pub(crate) watch: Watch,
}

impl InventoryConfig {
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
            encoding: fields.optional("encoding", encoding)?.unwrap_or_default(),
            position: node.position,
            ..fields.required("path", Self::of_path)?
        })
    }

    pub(super) fn of_corrections(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        match node.as_map() {
            Some(_) => Self::of_file(node, &Fields::of(node, what, &["path", "encoding"])?),
            None => Self::of_path(node, what),
        }
    }

    pub(super) fn of_features(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        if node.as_map().is_none() {
            return Self::of_path(node, what);
        }
        let fields = Fields::of(node, what, &["path", "encoding", "due_phases", "watch", "if_unchanged"])?;
        let phases =
            |node: &Node, what: &str| node.one_or_many().iter().map(|phase| phase.filled(what)).collect();
        let watched = fields.read("watch", super::step::paths)?.unwrap_or_default();
        let required = fields.read("if_unchanged", |node, what| match watched.as_slice() {
            [] => Err(node
                .error("`if_unchanged` has no paths to watch")
                .help("add some, such as `watch: [src]`")),
            _ => node.choice(what, &[("warn", false), ("fail", true)]),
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

fn encoding(node: &Node, what: &str) -> Result<Encoding, Diagnostic> {
    let name = node.filled(what)?;
    Encoding::named(&name).ok_or_else(|| {
        node.error(format!("unknown encoding `{name}`"))
            .help("write one such as `windows-1252`, `iso-8859-2` or `shift_jis`")
    })
}
