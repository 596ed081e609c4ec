//! The config's `cutover`.

use std::collections::BTreeMap;

use parity_files::Diagnostic;

use super::Gates;
use super::gates::NAMES;
use crate::yaml::{Fields, Node};

/// The gate that says whether the evidence is sound. It cannot be switched off.
pub const EVIDENCE_GATE: &str = "evidence";

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// A folder, relative to the project root.
    pub evidence: Option<String>,
    /// When there are none, whichever platforms have a report.
    pub platforms: Vec<String>,
    /// The paths of the artifacts of the platforms that have their own.
    pub artifacts: BTreeMap<String, String>,
    pub allowed_signers: Option<String>,
    /// The gates that take a receipt. They need not be among the usual ones.
    pub receipts: Vec<String>,
    pub gates: Gates,
    /// Why each gate that is switched off is so.
    pub off: BTreeMap<String, String>,
}

impl Settings {
    pub fn evidence(&self) -> &str {
        self.evidence.as_deref().unwrap_or("parity-evidence")
    }

    pub fn allowed_signers(&self) -> &str {
        self.allowed_signers.as_deref().unwrap_or("allowed_signers")
    }

    /// The usual gates, and then the project's own.
    pub fn gate_names(&self) -> Vec<&str> {
        let own = self.receipts.iter().map(String::as_str).filter(|name| !NAMES.contains(name));
        NAMES.into_iter().chain(own).collect()
    }

    /// Where the smoke checklist must be signed off. It may be empty.
    pub fn smoke_platforms(&self) -> &[String] {
        self.gates.smoke.platforms.as_deref().unwrap_or(&self.platforms)
    }

    pub fn all_platforms(&self) -> impl Iterator<Item = &String> {
        self.platforms.iter().chain(self.smoke_platforms())
    }

    pub(crate) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::of(
            node,
            what,
            &["evidence", "platforms", "artifacts", "allowed_signers", "receipts", "gates"],
        )?;
        let mut settings = Self {
            evidence: fields.optional("evidence", Node::filled)?,
            allowed_signers: fields.optional("allowed_signers", Node::filled)?,
            platforms: fields.optional("platforms", names)?.unwrap_or_default(),
            receipts: fields.optional("receipts", names)?.unwrap_or_default(),
            ..Self::default()
        };
        fields.optional("gates", |node, what| settings.read_gates(node, what))?;
        for (platform, path) in fields.optional("artifacts", Node::map)?.unwrap_or_default() {
            settings
                .artifacts
                .insert(settings.known_platform(platform)?, path.filled("a platform's artifact")?);
        }
        let listed = ["shadow", "canary"].map(|gate| fields.raw("gates")?.get(gate)?.get("platforms"));
        for platform in listed.into_iter().flatten().flat_map(Node::one_or_many) {
            settings.known_platform(platform)?;
        }
        let contradicted = fields.raw("receipts").map_or(&[][..], Node::one_or_many).iter().find(|gate| {
            gate.as_text().is_some_and(|name| name == EVIDENCE_GATE || settings.off.contains_key(name))
        });
        match contradicted {
            Some(gate) => Err(gate
                .error("a receipt cannot close a gate that is switched off, nor `evidence`")
                .help("give the receipt's gate a name of its own")),
            None => Ok(settings),
        }
    }

    fn known_platform(&self, node: &Node) -> Result<String, Diagnostic> {
        let platform = name(node)?;
        if self.all_platforms().all(|known| *known != platform) {
            return Err(node
                .error(format!("`{platform}` is not a required platform"))
                .help("list it under `cutover.platforms`"));
        }
        Ok(platform)
    }

    fn read_gates(&mut self, node: &Node, what: &str) -> Result<(), Diagnostic> {
        let fields = Fields::of(node, what, &NAMES)?;
        for name in NAMES {
            let Some(gate) = fields.raw(name).filter(|gate| !gate.is_null()) else { continue };
            let (what, reason) = (format!("the gate `{name}`"), gate.get("off"));
            let lacks_reason = |node: &Node| {
                node.error("a gate is switched off only with a reason, which the decision shows")
                    .help(format!("write `{name}: {{ off: Why it does not apply }}`"))
            };
            match (reason, gate.flag(&what)) {
                (Some(reason), _) if reason.is_null() || reason.flag(&what).is_ok() => {
                    return Err(lacks_reason(reason));
                }
                (Some(reason), _) => _ = self.off.insert(name.to_owned(), reason.filled("the reason")?),
                (None, Ok(false)) => return Err(lacks_reason(gate)),
                (None, Ok(true)) => {}
                (None, Err(_)) => self.gates.adjust(name, gate, &what)?,
            }
        }
        Ok(())
    }
}

/// A gate's or a platform's name, which becomes part of a file's.
pub fn plain_name(text: &str) -> Result<String, &'static str> {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.len() <= 64
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
    is_plain.then(|| text.to_owned()).ok_or("use at most 64 letters and digits, joined by `-`, `_` or `.`")
}

fn name(node: &Node) -> Result<String, Diagnostic> {
    let text = node.text("a name")?;
    plain_name(text)
        .map_err(|rule| node.error(format!("`{text}` cannot name a gate or a platform")).help(rule))
}

pub(super) fn names(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    let mut names = Vec::new();
    for item in node.one_or_more(what)? {
        let name = name(item)?;
        if names.contains(&name) {
            return Err(item.error(format!("{what} has `{name}` twice")).help("remove one"));
        }
        names.push(name);
    }
    Ok(names)
}
