//! What is being released, what is offered for it, and which of that is sound.

use std::collections::BTreeMap;

use parity_files::suggest;
use parity_gate::listed;
use parity_report::cutover::{Blocker, GateStatus, Piece};
use parity_report::monitor::Summary;
use parity_report::{Report, count};

use super::{Assessment, Counter, Dossier, short};
use crate::monitor::{ALTERED, FUTURE, REPEATED};
use crate::receipt::StoredReceipt;
use crate::release::Release;
use crate::sign::AllowedSigners;

pub(super) struct Evidence {
    pub pieces: Vec<Piece>,
    /// What could not be read.
    pub faults: Vec<Blocker>,
    pub warnings: Vec<String>,
    /// Each with its file's name.
    pub reports: Vec<(String, Report)>,
    pub receipts: Vec<StoredReceipt>,
    /// Of all the logs.
    pub monitor: Summary,
    pub samples: Counter,
    pub signers: Result<AllowedSigners, Blocker>,
    /// `None` where there is no pull request to ask about.
    pub reviews: Option<Result<Reviews, Blocker>>,
}

/// The accounts, other than the author's, that may write to the repository and have reviewed.
#[derive(Debug, Default)]
pub struct Reviews {
    /// Of the very commit.
    pub approving: Vec<String>,
    pub requesting_changes: Vec<String>,
}

/// The reports that count: one for each platform.
#[derive(Default)]
pub(super) struct Admitted<'a> {
    pub(super) reports: Vec<(&'a str, &'a Report)>,
    missing: Vec<Blocker>,
}

impl Admitted<'_> {
    /// For a gate that only all the platforms' reports together can close.
    pub(super) fn assessment(&self, requirement: impl Into<String>) -> Assessment {
        Assessment { blockers: self.missing.clone(), ..Assessment::of(requirement) }
    }
}

impl<'a> Dossier<'a> {
    pub(super) fn admit(&self, warnings: &mut Vec<String>) -> (Assessment, Admitted<'a>) {
        let mut soundness = Assessment::of("All evidence is complete, appears once, and is for this release");
        let Release { changes, faults, .. } = self.release;
        soundness.blockers.extend(faults.iter().chain(&self.evidence.faults).cloned());
        if !changes.is_empty() {
            let cause = format!("the work tree has local changes: {}", listed(changes));
            soundness.block(cause, "commit them, remove them, or have git ignore them");
        }
        let admitted = self.admit_reports(&mut soundness, warnings);
        self.admit_logs(&mut soundness, warnings);
        let gates = self.settings.gate_names();
        for StoredReceipt { file, receipt, .. } in &self.evidence.receipts {
            if !gates.contains(&receipt.gate.as_str()) {
                let remedy =
                    format!("list it under `cutover.receipts`, or {}", suggest(&receipt.gate, &gates));
                soundness.block(format!("`{file}` is for the unknown gate `{}`", receipt.gate), remedy);
            } else if self.settings.off.contains_key(&receipt.gate) {
                warnings
                    .push(format!("`{file}` is not used, since its gate is {}", GateStatus::Off.as_str()));
            }
        }
        if gates
            .iter()
            .all(|gate| self.settings.off.contains_key(*gate) || !self.has_gate(gate) || *gate == "live")
        {
            soundness.block("every gate is switched off, so nothing is proven", "switch at least one on");
        }
        let (reports, receipts) = (self.evidence.reports.len(), self.evidence.receipts.len());
        let records = count(self.evidence.monitor.lines.records as usize, "logged call");
        soundness.find(format!("{}, {} and {records}", count(reports, "report"), count(receipts, "receipt")));
        (soundness, admitted)
    }

    fn admit_reports(&self, soundness: &mut Assessment, warnings: &mut Vec<String>) -> Admitted<'a> {
        let (required, mut admitted) = (&self.settings.platforms, Admitted::default());
        let mut by_platform: BTreeMap<&str, Vec<(&String, &Report)>> = BTreeMap::new();
        for (file, report) in &self.evidence.reports {
            match self.platform_of(report) {
                Ok(platform) => by_platform.entry(platform).or_default().push((file, report)),
                Err((cause, remedy)) => soundness.block(format!("the report `{file}` {cause}"), remedy),
            }
        }
        for (platform, reports) in by_platform {
            let files: Vec<_> = reports.iter().map(|(file, _)| (*file).clone()).collect();
            if reports.len() > 1 {
                let cause = format!("the report for `{platform}` is repeated, as {}", listed(&files));
                soundness.block(cause, "keep one, or tell them apart with `parity run --platform NAME`");
            } else if required.is_empty() || required.iter().any(|it| it == platform) {
                admitted.reports.push((platform, reports[0].1));
            } else {
                warnings.push(format!(
                    "`{}` is not used, since `{platform}` is not a required platform",
                    files[0]
                ));
            }
        }
        let folder = self.settings.evidence();
        for platform in required.iter().filter(|it| admitted.reports.iter().all(|(found, _)| found != it)) {
            admitted.missing.push(Blocker::new(
                format!("there is no usable report for `{platform}`"),
                format!("there, run `parity run --platform {platform} --out {folder}/{platform}`"),
            ));
        }
        if required.is_empty() && admitted.reports.is_empty() {
            let remedy = format!("run `parity run --out {folder}/run`");
            admitted.missing.push(Blocker::new("there is no usable report", remedy));
        }
        admitted
    }

    /// The error completes "the report …", and has the remedy.
    fn platform_of<'r>(&self, report: &'r Report) -> Result<&'r str, (String, &'static str)> {
        let again = "run it again, in a clean checkout of this commit";
        let refuse = |cause: &str, remedy| Err((cause.to_owned(), remedy));
        let definitions = &self.release.definitions;
        match (&report.commit, &report.platform) {
            _ if report.may_be_altered => refuse(
                "has changed since it was written, or is from a parity that wrote no checksum",
                "copy it again byte for byte, or run it again",
            ),
            (None, _) => refuse("names no commit", again),
            (Some(commit), _) if Some(commit) != self.release.commit.as_ref() => {
                refuse(&format!("is of another commit, {}", short(commit)), again)
            }
            _ if report.dirty => refuse("was made with local changes", again),
            _ if report.partial || report.cancelled => {
                refuse("is partial", "run it to its end with no filter, and join shards with `parity merge`")
            }
            _ if !definitions.contains(&report.definition_sha256) => refuse(
                "is of another config, or of other commands or scenarios",
                "run it with this config, and without `--legacy` and `--candidate`",
            ),
            (_, None) => refuse("names no platform", "give all its shards the same `--platform`"),
            (_, Some(platform)) => Ok(platform),
        }
    }

    fn admit_logs(&self, soundness: &mut Assessment, warnings: &mut Vec<String>) {
        for (kind, flaw) in &self.evidence.monitor.lines.flaws {
            let lines = count(flaw.count as usize, &format!("{kind} line"));
            let cause = format!("the logs have {lines}, first at `{}`", flaw.first);
            match kind.as_str() {
                ALTERED => soundness.block(cause, "copy that log again from its host"),
                REPEATED => soundness.block(cause, "keep one copy of each log"),
                FUTURE => soundness.block(cause, "set that host's clock or this one's, or wait"),
                _ => warnings.push(cause),
            }
        }
    }
}
