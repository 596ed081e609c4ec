//! Gives each inventory row its proof, from this run's evidence and never from its own claim.

use std::collections::HashMap;

use parity_model::inventory::{Claim, Feature, Inventory};
use parity_model::report::{
    Coverage, Evidence, InventoryReport, Problem, Proof, RowReport, SourceLine, Subject, SubsystemCoverage,
    Verdict,
};

use crate::lookup::Index;

/// A name may fit thousands of parametrized tests. The worst are listed.
const MAX_EVIDENCE: usize = 20;
/// When a name fits several results, the first of these that any of them gives is the row's proof.
const WORST_FIRST: [Proof; 4] = [Proof::Failed, Proof::NotRun, Proof::Waived, Proof::Verified];

/// How much of the definition the run covered.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) partial: bool,
    /// Whether a test report went unread or a shard is missing, so that an unknown name may be in it.
    pub(crate) results_unknown: bool,
}

pub(crate) fn judge(
    inventory: &Inventory,
    index: &mut Index,
    reach: Reach,
) -> (InventoryReport, Vec<Problem>) {
    let mut rows = Vec::new();
    let mut problems = Vec::new();
    for feature in &inventory.features {
        let (evidence, shown) = evidence(feature, index, reach);
        let proof = excuse(feature, shown, inventory.is_due(feature));
        problems.extend(objection(feature, proof, index, reach).map(|(verdict, message)| Problem {
            verdict,
            about: Subject::Feature,
            name: feature.id.clone(),
            message,
            source: Some(SourceLine { file: inventory.file.clone(), line: feature.line }),
        }));
        rows.push(row(feature.clone(), proof, evidence));
    }
    let report = InventoryReport {
        file: inventory.file.clone(),
        coverage: coverage(&rows),
        subsystems: by_subsystem(&rows),
        rows,
    };
    (report, problems)
}

/// What the row's `test_id` names, and what that shows.
fn evidence(feature: &Feature, index: &Index, reach: Reach) -> (Vec<Evidence>, Proof) {
    if feature.test_id.is_empty() {
        return (Vec::new(), Proof::NoTest);
    }
    let mut found = index.find(&feature.test_id);
    found.sort_by_key(|(_, proof)| WORST_FIRST.iter().position(|known| known == proof));
    let unknown = if reach.results_unknown { Proof::NotRun } else { Proof::UnknownTest };
    let proof = found.first().map_or(unknown, |(_, proof)| *proof);
    (found.into_iter().take(MAX_EVIDENCE).map(|(evidence, _)| evidence.clone()).collect(), proof)
}

fn excuse(feature: &Feature, shown: Proof, is_due: bool) -> Proof {
    match shown {
        _ if feature.claim == Claim::LegacyOnly && feature.approved_by().is_some() => Proof::Dropped,
        Proof::Verified => shown,
        // A test that was left out has not refuted the claim.
        Proof::NotRun if feature.claim == Claim::ParityVerified => shown,
        _ if !is_due => Proof::Pending,
        _ => shown,
    }
}

fn objection(feature: &Feature, proof: Proof, index: &mut Index, reach: Reach) -> Option<(Verdict, String)> {
    let test = &feature.test_id;
    let claims = feature.claim == Claim::ParityVerified;
    let message = match proof {
        Proof::Failed => format!("its test `{test}` failed"),
        Proof::NoTest => "its `test_id` is empty; name the test or case that proves it".to_owned(),
        Proof::UnknownTest => match index.suggest(test) {
            Some(near) => format!("no test or case is named `{test}`; did you mean `{near}`?"),
            None => format!("no test or case is named `{test}`"),
        },
        Proof::Waived if claims => {
            format!("it claims `parity-verified`, but `{test}` is waived; set its status to `both`")
        }
        Proof::Pending if claims => {
            "it claims `parity-verified`, but nothing verifies it; set its status to `both`".to_owned()
        }
        Proof::NotRun if claims && !reach.partial => {
            return Some((
                Verdict::Unproven,
                format!("it claims `parity-verified`, but `{test}` gave no result"),
            ));
        }
        _ => return None,
    };
    Some((Verdict::Fail, message))
}

fn row(feature: Feature, proof: Proof, evidence: Vec<Evidence>) -> RowReport {
    let Feature { id, subsystem, description, source_ref, test_id, owner, phase, claim, extra, line } =
        feature;
    let status = claim.as_str().to_owned();
    RowReport {
        feature_id: id,
        proof,
        subsystem,
        description,
        source_ref,
        test_id,
        owner,
        phase,
        status,
        extra,
        line,
        evidence,
    }
}

fn coverage<'a>(rows: impl IntoIterator<Item = &'a RowReport>) -> Coverage {
    let (verified, total) = rows.into_iter().fold((0, 0), |(verified, total), row| {
        (verified + usize::from(row.proof == Proof::Verified), total + 1)
    });
    Coverage { verified, total, rate: verified as f64 / usize::max(total, 1) as f64 }
}

fn by_subsystem(rows: &[RowReport]) -> Vec<SubsystemCoverage> {
    let mut groups: HashMap<&str, Vec<&RowReport>> = HashMap::new();
    for row in rows {
        groups.entry(&row.subsystem).or_default().push(row);
    }
    rows.iter()
        .filter_map(|row| groups.remove_entry(row.subsystem.as_str()))
        .map(|(name, rows)| SubsystemCoverage { name: name.to_owned(), coverage: coverage(rows) })
        .collect()
}
