//! The gates that people close: the smoke checklist, and the team's sign-off.

use parity_config::cutover::checklist;
use parity_gate::listed;
use parity_report::count;

use super::evidence::{Admitted, Reviews};
use super::{Assessment, Dossier, or_switch_off};
use crate::receipt::StoredReceipt;

impl Dossier<'_> {
    pub(super) fn smoke(&self, admitted: &Admitted<'_>) -> Assessment {
        let mut assessment = Assessment::of("The smoke checklist is signed off on each platform");
        if self.smoke.is_empty() {
            let file = self.settings.gates.smoke.checklist();
            let remedy = format!("write `{file}` as a Markdown task list, and give the config a `cutover`");
            assessment.block("the project has no smoke checklist", or_switch_off(&remedy, "smoke"));
            return assessment;
        }
        let mut platforms: Vec<_> = self.settings.smoke_platforms().iter().map(String::as_str).collect();
        if platforms.is_empty() {
            platforms.extend(admitted.reports.iter().map(|(platform, _)| platform));
        }
        // A receipt from any other platform may say that the checklist failed there.
        for filed in self.receipts_for("smoke") {
            match filed.receipt.platform.as_deref() {
                Some(platform) => platforms.extend((!platforms.contains(&platform)).then_some(platform)),
                None => assessment
                    .block(format!("`{}` names no platform", filed.file), "make it again with `--platform`"),
            }
        }
        for platform in platforms.iter().copied().map(Some).chain(platforms.is_empty().then_some(None)) {
            if let Some(filed) = self.require_receipt("smoke", platform, 1, &mut assessment) {
                self.require_every_item(filed, &mut assessment);
            }
        }
        assessment
    }

    /// A tester may add notes after an item's text, but may not leave one out.
    fn require_every_item(&self, filed: &StoredReceipt, assessment: &mut Assessment) {
        let mut ticked =
            filed.checklist.as_deref().and_then(|text| checklist::parse(text).ok()).unwrap_or_default();
        ticked.retain(|item| item.is_ticked);
        // The longest goes first, since a shorter text may be the start of it.
        let mut items: Vec<_> = self.smoke.iter().map(|item| item.text.clone()).collect();
        items.sort_by_key(|text| std::cmp::Reverse(text.len()));
        items.retain(|text| {
            let is_it = |copy: &checklist::ChecklistItem| {
                copy.text.strip_prefix(text).is_some_and(|note| !note.starts_with(char::is_alphanumeric))
            };
            ticked.iter().position(is_it).map(|at| ticked.swap_remove(at)).is_none()
        });
        if !items.is_empty() {
            let file = self.settings.gates.smoke.checklist();
            assessment.block(
                format!("`{}` has no tick for {}", filed.file, listed(&items)),
                format!("check every item in a copy of `{file}`, and make the receipt from that"),
            );
        }
    }

    pub(super) fn signoff(&self) -> Assessment {
        let needed = self.settings.gates.signoff.approvals;
        let mut assessment =
            Assessment::of(format!("The team has signed off, with {}", count(needed as usize, "approval")));
        match self.evidence.reviews.as_ref().filter(|_| !self.takes_receipt("signoff")) {
            Some(Ok(reviews)) => self.require_approvals(reviews, &mut assessment),
            Some(Err(fault)) => assessment.blockers.push(fault.clone()),
            None => _ = self.require_receipt("signoff", None, needed, &mut assessment),
        }
        assessment
    }

    fn require_approvals(&self, reviews: &Reviews, assessment: &mut Assessment) {
        let gate = &self.settings.gates.signoff;
        let counts = |account: &&String| {
            let is_listed = |name: &String| name.trim_start_matches('@').eq_ignore_ascii_case(account);
            gate.reviewers.is_empty() || gate.reviewers.iter().any(is_listed)
        };
        let approving: Vec<_> = reviews.approving.iter().filter(counts).cloned().collect();
        if !approving.is_empty() {
            assessment.find(format!("{} approved this commit", listed(&approving)));
        }
        if (approving.len() as u64) < gate.approvals {
            let whom = if gate.reviewers.is_empty() {
                "those with write access".to_owned()
            } else {
                listed(&gate.reviewers)
            };
            assessment.block(
                format!(
                    "this commit has {} of {}",
                    approving.len(),
                    count(gate.approvals as usize, "approving review")
                ),
                format!("ask {whom} to review it, or add a signed receipt for `signoff`"),
            );
        }
        if !reviews.requesting_changes.is_empty() {
            let cause = format!("{} requested changes", listed(&reviews.requesting_changes));
            assessment.block(cause, "get their approval, or dismiss the review");
        }
    }
}
