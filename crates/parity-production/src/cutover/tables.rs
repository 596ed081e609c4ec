//! The gates of the inventory and of the corrections.

use std::collections::BTreeMap;

use parity_config::cutover::InventoryGate;
use parity_gate::listed;
use parity_report::{InventoryReport, Proof, Report, RowReport, count, percent};

use super::evidence::Admitted;
use super::{Assessment, or_switch_off};

const VERIFIED: &str = "verified";
const DROPPED: &str = "dropped";
const AWAITING_SMOKE: &str = "waiting for the smoke checklist";

/// The ids of a table's rows, by how they stand over all platforms.
struct Rows(BTreeMap<&'static str, Vec<String>>);

pub(super) fn corrections(admitted: &Admitted<'_>, is_smoke_signed: bool) -> Assessment {
    let mut assessment = admitted.assessment("Every correction has its tests green");
    match Rows::of(admitted, |report| report.corrections.as_ref(), is_smoke_signed) {
        Some(rows) => {
            assessment.find(format!(
                "{} of {} verified",
                rows.count(VERIFIED),
                count(rows.total(), "correction")
            ));
            rows.object(&[VERIFIED], "give each a test that passes", &mut assessment);
        }
        None if admitted.reports.is_empty() => {}
        None => assessment.block(
            "the config names no table of corrections",
            or_switch_off("add `corrections: corrections.csv`", "corrections"),
        ),
    }
    assessment
}

pub(super) fn inventory(gate: &InventoryGate, admitted: &Admitted<'_>, is_smoke_signed: bool) -> Assessment {
    let rest = if gate.rest_must_be_dropped { ", and the rest is dropped with approval" } else { "" };
    let least = percent(gate.min);
    let mut assessment = admitted.assessment(format!("At least {least} of the inventory is verified{rest}"));
    let Some(rows) = Rows::of(admitted, |report| report.inventory.as_ref(), is_smoke_signed) else {
        if !admitted.reports.is_empty() {
            let remedy = or_switch_off("begin one with `parity inventory draft`", "inventory");
            assessment.block("the config names no inventory", remedy);
        }
        return assessment;
    };
    let (verified, total) = (rows.count(VERIFIED), rows.total());
    let rate = |verified: usize| verified as f64 / total as f64;
    let (share, dropped) = (percent(rate(verified)), rows.count(DROPPED));
    assessment
        .find(format!("{verified} of {} verified ({share}), and {dropped} dropped", count(total, "row")));
    if rate(verified) < gate.min {
        let more = (verified..total).take_while(|verified| rate(*verified) < gate.min).count();
        let remedy = format!("verify {}", count(more, "more row"));
        assessment.block(format!("{share} of the inventory is verified, under {least}"), remedy);
    }
    if gate.rest_must_be_dropped {
        let remedy = "verify each, or make it `legacy-only` with its owner under `approved_by`";
        rows.object(&[VERIFIED, DROPPED], remedy, &mut assessment);
    }
    assessment
}

impl Rows {
    fn of(
        admitted: &Admitted<'_>,
        table: fn(&Report) -> Option<&InventoryReport>,
        is_smoke_signed: bool,
    ) -> Option<Self> {
        let mut by_id: BTreeMap<&String, Vec<&RowReport>> = BTreeMap::new();
        for row in admitted.reports.iter().filter_map(|(_, report)| table(report)).flat_map(|it| &it.rows) {
            by_id.entry(&row.feature_id).or_default().push(row);
        }
        let mut rows = Self(BTreeMap::new());
        for (id, each) in by_id {
            rows.0.entry(standing(&each, is_smoke_signed)).or_default().push(id.clone());
        }
        (rows.total() > 0).then_some(rows)
    }

    fn count(&self, standing: &str) -> usize {
        self.0.get(standing).map_or(0, Vec::len)
    }

    fn total(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    fn object(&self, accepted: &[&str], remedy: &str, assessment: &mut Assessment) {
        for (standing, ids) in self.0.iter().filter(|(standing, _)| !accepted.contains(standing)) {
            let remedy = if *standing == AWAITING_SMOKE { "close the gate `smoke`" } else { remedy };
            let verb = if ids.len() == 1 { "is" } else { "are" };
            assessment
                .block(format!("{} {verb} {standing}: {}", count(ids.len(), "row"), listed(ids)), remedy);
        }
    }
}

/// A test may be for one platform, so a row that did not run on another is verified all the same.
fn standing(on_each_platform: &[&RowReport], is_smoke_signed: bool) -> &'static str {
    let each = on_each_platform.iter().map(|row| match row.proof {
        _ if row.awaits_smoke && !is_smoke_signed => (1, AWAITING_SMOKE),
        _ if row.awaits_smoke => (2, VERIFIED),
        Proof::Verified => (2, VERIFIED),
        Proof::NotRun => (3, Proof::NotRun.as_str()),
        other => (0, other.as_str()),
    });
    each.min().map_or("", |(_, standing)| standing)
}
