//! What a change is compared with to see whether it loosens the gate, and what may allow that.

use parity_files::{Diagnostic, files};

use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{self, Fields, Node};

const DEFAULT_LABEL: &str = "allow-weakening";
const MODES: [(&str, bool); 2] = [("warn", false), ("block", true)];
const KEYS: &[YamlKey] = &[
    key(
        "mode",
        || form::choice(&MODES),
        "With `block`, the default, the gate fails until a label or a review allows the change. With \
         `warn`, the run only warns.",
    ),
    key(
        "label",
        form::text,
        "The pull request's label that allows the change, or `false` for none. The default is \
         `allow-weakening`.",
    ),
    key("review", form::flag, "Whether an approving review allows the change."),
];

/// The config's `weakening`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WeakeningPolicy {
    pub blocks: bool,
    /// The label that allows it.
    pub label: Option<String>,
    /// Whether an approving review does.
    pub review: bool,
}

/// What people have said of the pull request.
#[derive(Debug, Clone, Default)]
pub struct Approvals {
    /// Those that were given since its head commit was pushed.
    pub labels: Vec<String>,
    /// Those who have approved its head commit.
    pub reviewers: Vec<String>,
}

/// One scalar of a YAML file, or one item of a list in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Written {
    /// The keys that lead to it, with dots between them.
    pub path: String,
    pub value: String,
    pub line: usize,
}

impl Default for WeakeningPolicy {
    fn default() -> Self {
        Self { blocks: true, label: Some(DEFAULT_LABEL.to_owned()), review: true }
    }
}

impl WeakeningPolicy {
    pub const WARN: Self = Self { blocks: false, label: None, review: false };

    /// Whether it allows nothing that `other` does not.
    pub fn is_within(&self, other: &Self) -> bool {
        let has_no_other_label = self.label.is_none() || self.label == other.label;
        !other.blocks || (self.blocks && has_no_other_label && (other.review || !self.review))
    }

    pub(crate) fn form() -> Form {
        form::either([form::choice(&MODES), form::map(KEYS)])
    }

    pub(crate) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let blocks = |node: &Node, what: &str| node.choice(what, &MODES);
        let usual = Self::default();
        if node.as_map().is_none() {
            return Ok(Self { blocks: blocks(node, what)?, ..usual });
        }
        let fields = Fields::of(node, what, KEYS)?;
        let label = |node: &Node, what: &str| match node.flag(what) {
            Ok(is_on) => Ok(if is_on { usual.label.clone() } else { None }),
            Err(_) if node.text(what)?.contains(',') => {
                Err(node.error("this label cannot have a comma").help("choose one without"))
            }
            Err(_) => Ok(Some(node.filled(what)?.trim().to_owned())),
        };
        let policy = Self {
            blocks: fields.optional("mode", blocks)?.unwrap_or(usual.blocks),
            label: fields.optional("label", label)?.unwrap_or(usual.label.clone()),
            review: fields.optional("review", Node::flag)?.unwrap_or(usual.review),
        };
        if policy.label.is_none() && !policy.review {
            return Err(node
                .error(
                    "with `label` and `review` both off, nobody could allow a change that weakens the \
                     gate, even a change to this setting",
                )
                .help("switch on `label` or `review`"));
        }
        Ok(policy)
    }

    /// That of a config which may be faulty elsewhere. `None` for a file that is no config.
    pub fn of_config(bytes: &[u8]) -> Option<Self> {
        let text = files::decode_leniently(bytes);
        if !text.contains("layers") {
            return None;
        }
        let Ok(root) = yaml::parse_one(&text) else { return text.contains("candidate").then(Self::default) };
        let root = root?;
        let is_layer = |node: &Node| node.get("steps").or(node.get("scenarios")).is_some();
        let is_config =
            root.get("candidate").is_some() || root.get("layers")?.one_or_many().iter().any(is_layer);
        is_config
            .then(|| root.get("weakening").and_then(|node| Self::read(node, "").ok()).unwrap_or_default())
    }
}

impl Written {
    pub(crate) fn under(path: &str, node: &Node) -> Vec<Self> {
        let mut all = Vec::new();
        Self::gather(node, path, &mut all);
        all
    }

    fn gather(node: &Node, path: &str, all: &mut Vec<Self>) {
        let Some(entries) = node.as_map().filter(|entries| !entries.is_empty()) else {
            let items = node.as_list().filter(|items| !items.is_empty());
            return all.extend(items.unwrap_or(std::slice::from_ref(node)).iter().map(|item| Self {
                path: path.to_owned(),
                value: item.to_flow(),
                line: item.position.line,
            }));
        };
        for (key, value) in entries {
            let dot = if path.is_empty() { "" } else { "." };
            Self::gather(value, &format!("{path}{dot}{}", key.to_flow()), all);
        }
    }
}
