//! Decides GO, HOLD or ROLLBACK. A gate is open until evidence closes it.

mod assess;
mod builds;
mod evidence;
mod figures;
mod gather;
mod production;
mod receipts;
mod runs;
mod samples;
mod shadow;
mod signoff;
mod tables;

use std::time::SystemTime;

pub use assess::{WorkflowEvidence, assess};
pub use evidence::Reviews;
use parity_config::cutover::checklist::ChecklistItem;
use parity_config::cutover::{CutoverSettings, EVIDENCE_GATE};
use parity_config::shadow::Shadow;
use parity_report::cutover::{Answer, Blocker, Decision, Gate, GateStatus};
pub use receipts::vet;

use self::evidence::{Admitted, Evidence};
use self::samples::Counter;

use crate::release::Release;

/// All that a decision rests on.
struct Dossier<'a> {
    settings: &'a CutoverSettings,
    /// The items of the commit's own smoke checklist.
    smoke: &'a [ChecklistItem],
    /// The commit's own settings for the shadow.
    shadow: Option<&'a Shadow>,
    release: &'a Release,
    evidence: &'a Evidence,
    now: SystemTime,
}

fn decide(dossier: &Dossier<'_>) -> Decision {
    let mut warnings = dossier.evidence.warnings.clone();
    let (soundness, admitted) = dossier.admit(&mut warnings);
    warnings.extend(dossier.other_breaches());
    let smoke = dossier.gate("smoke", &admitted, false);
    let is_smoke_signed = smoke.status == GateStatus::Closed;
    let names = dossier.settings.gate_names().into_iter().filter(|name| dossier.has_gate(name));
    let gates = names.map(|name| dossier.gate(name, &admitted, is_smoke_signed));
    let gates: Vec<_> = [soundness.into_gate(EVIDENCE_GATE)].into_iter().chain(gates).collect();
    let any = |status| gates.iter().any(|gate| gate.status == status);
    Decision {
        parity_cutover: 1,
        decision: match (any(GateStatus::Breached), any(GateStatus::Open)) {
            (true, _) => Answer::Rollback,
            (false, true) => Answer::Hold,
            (false, false) => Answer::Go,
        },
        time: humantime::format_rfc3339_seconds(dossier.now).to_string(),
        commit: dossier.release.commit.clone(),
        artifacts: dossier.release.builds.clone(),
        gates,
        warnings,
        evidence: dossier.evidence.pieces.clone(),
    }
}

impl Dossier<'_> {
    /// `figures` is a gate only where the config gives it something to ask for.
    fn has_gate(&self, name: &str) -> bool {
        name != "figures" || !self.settings.gates.figures.is_empty() || self.takes_receipt(name)
    }

    fn gate(&self, name: &str, admitted: &Admitted<'_>, is_smoke_signed: bool) -> Gate {
        let gates = &self.settings.gates;
        let mut assessment = match name {
            "layers" => runs::layers(&gates.layers, admitted),
            "baseline" => runs::baseline(&gates.baseline, admitted, self.release),
            "waivers" => runs::waivers(admitted, self.now),
            "corrections" => tables::corrections(admitted, is_smoke_signed),
            "inventory" => tables::inventory(&gates.inventory, admitted, is_smoke_signed),
            "mutation" => figures::mutation(&gates.mutation, admitted),
            "soak" => figures::soak(&gates.soak, admitted),
            "figures" => figures::within_limits(&gates.figures, admitted),
            "shadow" => self.shadow(),
            "canary" => self.canary(),
            "live" => self.live(),
            "smoke" => self.smoke(admitted),
            "signoff" => self.signoff(),
            _ => Assessment::default(),
        };
        if let Some(reason) = self.settings.off.get(name) {
            let (name, reason) = (name.to_owned(), Some(reason.clone()));
            let requirement = assessment.requirement;
            return Gate { name, status: GateStatus::Off, requirement, reason, ..Gate::default() };
        }
        if self.takes_receipt(name) && !["smoke", "signoff"].contains(&name) {
            let so_far = &mut assessment.requirement;
            so_far.push_str(if so_far.is_empty() { "A signed receipt" } else { ", with a signed receipt" });
            self.require_receipt(name, None, 1, &mut assessment);
        }
        assessment.into_gate(name)
    }
}

/// What the evidence shows of one gate.
#[derive(Default)]
struct Assessment {
    requirement: String,
    findings: Vec<String>,
    blockers: Vec<Blocker>,
    is_breached: bool,
}

impl Assessment {
    fn of(requirement: impl Into<String>) -> Self {
        Self { requirement: requirement.into(), ..Self::default() }
    }

    fn find(&mut self, finding: impl Into<String>) {
        self.findings.push(finding.into());
    }

    fn block(&mut self, cause: impl Into<String>, remedy: impl Into<String>) {
        self.blockers.push(Blocker::new(cause, remedy));
    }

    fn into_gate(self, name: &str) -> Gate {
        let Self { requirement, findings, blockers, is_breached } = self;
        let status = match (is_breached, blockers.is_empty()) {
            (true, _) => GateStatus::Breached,
            (false, false) => GateStatus::Open,
            (false, true) => GateStatus::Closed,
        };
        Gate { name: name.to_owned(), status, requirement, reason: None, findings, blockers }
    }
}

/// The last resort of a remedy.
fn or_switch_off(remedy: &str, gate: &str) -> String {
    format!("{remedy}; or write `{gate}: {{ off: REASON }}` under `cutover.gates`")
}

/// The start of a commit's id or of a SHA-256.
fn short(digest: &str) -> String {
    format!("{digest:.12}")
}
