//! Lays out the cutover's decision as a readiness checklist.

use parity_report::count;
use parity_report::cutover::{Answer, Decision, Gate, GateStatus};

use super::{Body, Document, Item, Section, table};

pub fn cutover(decision: &Decision) -> Document {
    let commit = decision.commit.iter().map(|commit| vec!["commit".to_owned(), commit.clone()]);
    let builds = decision.artifacts.iter().map(|build| {
        let name =
            build.platform.as_ref().map_or("artifact".to_owned(), |name| format!("artifact for {name}"));
        vec![name, build.sha256.clone()]
    });
    let warning = |text: &String| Item { status: "warning", text: text.clone(), details: Vec::new() };
    let pieces = decision.evidence.iter().map(|piece| vec![piece.file.clone(), piece.kind.clone()]);
    Document {
        title: "Cutover",
        word: decision.decision.word(),
        tone: decision.decision.verdict(),
        headline: headline(decision),
        name: "cutover",
        sections: vec![
            Section { title: "Readiness", body: Body::Items(decision.gates.iter().map(gate).collect()) },
            Section { title: "Warnings", body: Body::Items(decision.warnings.iter().map(warning).collect()) },
            table("Release", &["What", "Digest"], commit.chain(builds)),
            table("Evidence", &["File", "Kind"], pieces),
        ],
        charts: Vec::new(),
    }
}

/// Stands in for a decision that could not be made.
pub fn undecided(cause: &str) -> Document {
    Document { headline: cause.to_owned(), ..cutover(&Decision::default()) }
}

fn headline(decision: &Decision) -> String {
    let with = |status| decision.gates.iter().filter(move |gate| gate.status == status);
    let names = |status| with(status).map(|gate| gate.name.as_str()).collect::<Vec<_>>().join(", ");
    let off = with(GateStatus::Off).count();
    let (closed, all) = (with(GateStatus::Closed).count(), count(decision.gates.len() - off, "gate"));
    let off = if off > 0 { format!("; switched off: {}", names(GateStatus::Off)) } else { String::new() };
    match decision.decision {
        Answer::Go => format!("{closed} of {all} closed{off}"),
        Answer::Hold => format!("{closed} of {all} closed; open: {}{off}", names(GateStatus::Open)),
        Answer::Rollback => {
            let first = with(GateStatus::Breached).flat_map(|gate| &gate.blockers).next();
            format!("let legacy serve again: {}", first.map_or("", |blocker| &blocker.cause))
        }
    }
}

fn gate(gate: &Gate) -> Item {
    let reason = gate.reason.iter().map(|reason| format!("switched off: {reason}"));
    let blockers = gate
        .blockers
        .iter()
        .flat_map(|blocker| [format!("✗ {}", blocker.cause), format!("→ {}", blocker.remedy)]);
    Item {
        status: gate.status.as_str(),
        text: format!("`{}`: {}", gate.name, gate.requirement),
        details: reason.chain(gate.findings.iter().cloned()).chain(blockers).collect(),
    }
}
