//! Gives each row of the inventory and of the corrections its proof, from evidence and never from its own claim.

pub(crate) mod changes;
mod coverage;

use parity_config::inventory::{Claim, Feature, Inventory};
use parity_report::{
    CaseReport, InventoryReport, LayerReport, LayerStatus, Problem, Proof, RowReport, SourceLine, StepReport,
    Subject, Verdict, count,
};

use crate::RunPlan;
use crate::lookup::{Index, Named, Shown};

/// A name may fit thousands of parametrized tests. The worst are listed.
const MAX_EVIDENCE: usize = 20;
const MAX_NAMED: usize = 20;

/// What the two tables come to.
#[derive(Default)]
pub(crate) struct Judged {
    pub(crate) inventory: Option<InventoryReport>,
    pub(crate) corrections: Option<InventoryReport>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn judge(plan: &RunPlan, layers: &[LayerReport], cases: &[CaseReport], partial: bool) -> Judged {
    if plan.inventory.is_none() && plan.corrections.is_none() {
        return Judged::default();
    }
    let unselected = plan.whole.filtered_out.iter().chain(&plan.of_other_shards);
    let mut judge = Judge {
        index: Index::new(layers, cases, unselected, &plan.nightly_cases),
        partial,
        unknown: meaning_of_unknown(plan, layers),
        problems: Vec::new(),
        unseen: Vec::new(),
    };
    let mut inventory = plan.inventory.as_ref().map(|table| judge.table(table, Subject::Feature));
    let corrections = plan.corrections.as_ref().map(|table| judge.table(table, Subject::Correction));
    let Judge { mut problems, unseen, .. } = judge;
    let mut warnings = Vec::new();
    if let Some((report, changes)) = inventory.as_mut().zip(plan.whole.inventory_changes.as_ref()) {
        changes::judge(changes, &report.file, &mut problems, &mut warnings);
        report.changes = Some(changes.clone());
    }
    warnings.extend((!unseen.is_empty()).then(|| {
        format!(
            "{} ({}) named a test that is not in this run; only the nightly run can show that it exists",
            count(unseen.len(), "row"),
            listed(&unseen)
        )
    }));
    Judged { inventory, corrections, problems, warnings }
}

/// An unknown name may be in a report that went unread, or in a shard that is missing.
fn meaning_of_unknown(plan: &RunPlan, layers: &[LayerReport]) -> Shown {
    let is_unread = |step: &StepReport| {
        step.reads_reports && (step.tests.is_empty() || step.status == LayerStatus::Error)
    };
    let unread = layers.iter().filter(|layer| layer.steps.iter().any(is_unread));
    let meanings = unread.map(|layer| {
        if plan.whole.nightly_layers.contains(&layer.name) { Shown::Nightly } else { Shown::NotRun }
    });
    meanings.chain((!plan.gaps.is_empty()).then_some(Shown::NotRun)).min().unwrap_or(Shown::Unknown)
}

struct Judge<'a> {
    index: Index<'a>,
    partial: bool,
    /// What a name that fits nothing shows.
    unknown: Shown,
    problems: Vec<Problem>,
    /// The ids of the rows whose test is presumed to be in a nightly layer.
    unseen: Vec<String>,
}

impl Judge<'_> {
    fn table(&mut self, table: &Inventory, about: Subject) -> InventoryReport {
        let rows = table.features.iter().map(|feature| self.row(table, feature, about)).collect();
        coverage::report(&table.file, rows)
    }

    fn row(&mut self, table: &Inventory, feature: &Feature, about: Subject) -> RowReport {
        let named = self.index.find(&feature.test_id, &feature.named_by);
        let mut found: Vec<_> = named.found.iter().map(|position| self.index.get(*position)).collect();
        let mut layers = Vec::new();
        for layer in found.iter().filter_map(|it| it.ran_in()) {
            layers.extend((!layers.contains(&layer)).then_some(layer));
        }
        found.sort_by_key(|it| it.shown());
        let meaning = |name: &String| match self.unknown {
            Shown::Nightly if self.index.is_slip_for_a_case(name) => Shown::Unknown,
            other => other,
        };
        let of_unknown = named.unknown.iter().map(meaning).min();
        let manual = (!feature.smoke_items.is_empty()).then_some(Shown::Manual);
        let shown =
            found.first().map(|worst| worst.shown()).into_iter().chain(of_unknown).chain(manual).min();
        let awaits_smoke = shown == Some(Shown::Manual) && !feature.is_dropped();
        let proof = proof(feature, shown, table.is_due(feature));
        let nightly = proof == Proof::NotRun && shown == Some(Shown::Nightly);
        self.unseen.extend((nightly && of_unknown.is_some()).then(|| feature.id.clone()));
        if let Some((verdict, message)) = self.objection(feature, proof, &named)
            && !nightly
            && !awaits_smoke
        {
            let source = Some(SourceLine { file: table.file.clone(), line: feature.line });
            self.problems.push(Problem { verdict, about, name: feature.id.clone(), message, source });
        }
        let Feature {
            id,
            subsystem,
            description,
            source_ref,
            test_id,
            owner,
            phase,
            claim,
            extra,
            line,
            named_by,
            smoke_items,
        } = feature.clone();
        RowReport {
            feature_id: id,
            proof,
            subsystem,
            description,
            source_ref,
            test_id,
            owner,
            phase,
            status: claim.as_str().to_owned(),
            extra,
            line,
            named_by,
            layers: layers.into_iter().map(str::to_owned).collect(),
            nightly,
            smoke_items,
            awaits_smoke,
            evidence: found.into_iter().take(MAX_EVIDENCE).map(|it| it.evidence()).collect(),
        }
    }

    fn objection(&mut self, feature: &Feature, proof: Proof, named: &Named) -> Option<(Verdict, String)> {
        let worst = named.found.iter().map(|position| self.index.get(*position)).min_by_key(|it| it.shown());
        // Of several, the one that is to blame.
        let test = || match (worst.filter(|worst| worst.shown() != Shown::Passed), named.unknown.first()) {
            (Some(worst), _) if named.found.len() > 1 || feature.test_id.is_empty() => worst.evidence().id,
            (None, Some(unknown)) => unknown.clone(),
            _ => feature.test_id.clone(),
        };
        let claims = feature.claim == Claim::ParityVerified;
        let message = match proof {
            Proof::Failed => format!("its test `{}` failed", test()),
            Proof::NoTest => "its `test_id` is empty; name the test or case that proves it".to_owned(),
            Proof::UnknownTest => {
                let near = named.unknown.first().and_then(|name| self.index.suggest(name));
                let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                format!("no test or case is named {}{hint}", listed(&named.unknown))
            }
            Proof::Waived if claims => {
                format!("it claims `parity-verified`, but `{}` is waived; set its status to `both`", test())
            }
            Proof::Pending if claims => {
                "it claims `parity-verified`, but nothing verifies it; set its status to `both`".to_owned()
            }
            Proof::NotRun if claims && !self.partial => {
                let message = format!("it claims `parity-verified`, but `{}` gave no result", test());
                return Some((Verdict::Unproven, message));
            }
            _ => return None,
        };
        Some((Verdict::Fail, message))
    }
}

/// `shown` is `None` for a row that names nothing.
fn proof(feature: &Feature, shown: Option<Shown>, is_due: bool) -> Proof {
    match shown {
        _ if feature.is_dropped() => Proof::Dropped,
        Some(Shown::Passed) => Proof::Verified,
        // A test that was left out has not refuted the claim.
        Some(Shown::NotRun | Shown::Nightly | Shown::Manual)
            if is_due || feature.claim == Claim::ParityVerified =>
        {
            Proof::NotRun
        }
        Some(Shown::Failed) if is_due => Proof::Failed,
        Some(Shown::Unknown) if is_due => Proof::UnknownTest,
        Some(Shown::Waived) if is_due => Proof::Waived,
        None if is_due => Proof::NoTest,
        _ => Proof::Pending,
    }
}

/// The first few, each in backticks.
pub fn listed(names: &[String]) -> String {
    let more = names.len().saturating_sub(MAX_NAMED);
    let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
    format!("`{}`{rest}", names[..names.len() - more].join("`, `"))
}
