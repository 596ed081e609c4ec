//! The config's `inventory` and `corrections`.

use crate::inventory::Watch;
use crate::yaml::{Fields, Node};
use crate::{Diagnostic, Position, paths};

#[derive(Debug)]
pub(crate) struct InventoryConfig {
    pub(crate) path: String,
    pub(crate) position: Position,
    pub(crate) due_phases: Option<Vec<String>>,
    pub(crate) watch: Watch,
}

impl InventoryConfig {
    pub(super) fn of_path(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        Ok(Self {
            path: node.filled(what)?,
            position: node.position,
            due_phases: None,
            watch: Watch::default(),
        })
    }

    pub(super) fn of_features(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        if node.as_map().is_none() {
            return Self::of_path(node, what);
        }
        let fields = Fields::of(node, what, &["path", "due_phases", "watch", "if_unchanged"])?;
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
            path: fields.required("path", Node::filled)?,
            position: node.position,
            due_phases: fields.read("due_phases", phases)?,
            watch: Watch { globs: globs.collect::<Result<_, _>>()?, required: required.unwrap_or(false) },
        })
    }
}
