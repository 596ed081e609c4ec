//! The config's `cutover`.

use std::collections::BTreeMap;

use parity_files::Diagnostic;

use super::Gates;
use super::gate_keys::GATES;
use super::names::{name, names};
use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{Fields, Node};

/// The gate that says whether the evidence is sound. It cannot be switched off.
pub const EVIDENCE_GATE: &str = "evidence";
const KEYS: &[YamlKey] = &[
    key(
        "evidence",
        form::text,
        "The folder of [evidence](cutover.md#evidence). The default is `parity-evidence`.",
    ),
    key(
        "platforms",
        form::texts,
        "The required platforms, as `parity run --platform` names them. The default is those that have a \
         report.",
    ),
    key(
        "artifacts",
        || form::map_of(form::text()),
        "A path for each platform that has a build of its own. Each build needs its own samples and its own \
         canary. The default is the candidate's [`artifact`](shadow.md#which-build-it-is).",
    ),
    key(
        "allowed_signers",
        form::text,
        "The file that says [who may sign](receipts.md#allowed-signers) a receipt. The default is \
         `allowed_signers`.",
    ),
    key(
        "receipts",
        form::texts,
        "The gates that require a [receipt](receipts.md). A new name makes a new gate. A built-in gate in \
         this list requires both its usual evidence and a receipt.",
    ),
    key(
        "gates",
        || form::map(GATES),
        "The settings of each [gate](cutover.md#gates), or `{ off: REASON }` to switch a gate off.",
    ),
];

#[derive(Debug, Clone, Default)]
pub struct CutoverSettings {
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

impl CutoverSettings {
    pub fn evidence(&self) -> &str {
        self.evidence.as_deref().unwrap_or("parity-evidence")
    }

    pub fn allowed_signers(&self) -> &str {
        self.allowed_signers.as_deref().unwrap_or("allowed_signers")
    }

    /// The usual gates, and then the project's own.
    pub fn gate_names(&self) -> Vec<&str> {
        let usual = || GATES.iter().map(|gate| gate.name);
        let own = self.receipts.iter().map(String::as_str).filter(|name| usual().all(|gate| gate != *name));
        let mut names: Vec<&str> = usual().collect();
        names.extend(own);
        names
    }

    /// Where the smoke checklist must be signed off. It may be empty.
    pub fn smoke_platforms(&self) -> &[String] {
        self.gates.smoke.platforms.as_deref().unwrap_or(&self.platforms)
    }

    pub fn all_platforms(&self) -> impl Iterator<Item = &String> {
        self.platforms.iter().chain(self.smoke_platforms())
    }

    pub(crate) fn form() -> Form {
        form::map(KEYS)
    }

    pub(crate) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, KEYS)?;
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
                .error("a receipt cannot be for `evidence`, or for a gate that is switched off")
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
        let fields = Fields::of(node, what, GATES)?;
        for &YamlKey { name, .. } in GATES {
            let Some(gate) = fields.raw(name).filter(|gate| !gate.is_null()) else { continue };
            let (what, reason) = (format!("the gate `{name}`"), gate.get("off"));
            let lacks_reason = |node: &Node| {
                node.error("to switch a gate off, give a reason, which the decision will show")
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
