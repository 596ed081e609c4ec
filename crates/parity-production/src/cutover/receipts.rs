//! Whether a receipt closes its gate.

use std::time::SystemTime;

use parity_config::cutover::checklist;
use parity_gate::listed;
use parity_report::count;
use parity_report::cutover::{Blocker, Build};

use super::{Assessment, Dossier, short};
use crate::receipt::PASSED;
use crate::receipt::StoredReceipt;
use crate::release::Release;
use crate::sign::{AllowedSigners, Signer};

const AGAIN: &str = "make it again, in a clean checkout of this commit and with this artifact";

impl<'a> Dossier<'a> {
    /// A receipt that nothing asked for counts too, since it may say that the gate failed.
    pub(super) fn takes_receipt(&self, gate: &str) -> bool {
        self.settings.receipts.iter().any(|name| name == gate) || self.receipts_for(gate).next().is_some()
    }

    pub(super) fn receipts_for(&self, gate: &str) -> impl Iterator<Item = &'a StoredReceipt> {
        self.evidence.receipts.iter().filter(move |filed| filed.receipt.gate == gate)
    }

    /// Gives the gate's one receipt, sound or not. With a `platform`, only that platform's count.
    pub(super) fn require_receipt(
        &self,
        gate: &str,
        platform: Option<&str>,
        reviewers: u64,
        assessment: &mut Assessment,
    ) -> Option<&'a StoredReceipt> {
        let is_there =
            |filed: &&StoredReceipt| platform.is_none() || filed.receipt.platform.as_deref() == platform;
        let found: Vec<_> = self.receipts_for(gate).filter(is_there).collect();
        let place = platform.map(|name| format!(" for `{name}`")).unwrap_or_default();
        let [filed] = found[..] else {
            let files: Vec<_> = found.iter().map(|filed| filed.file.clone()).collect();
            let flag = platform.map(|name| format!(" --platform {name}")).unwrap_or_default();
            let from =
                if gate == "smoke" { "--checklist TICKED.md`" } else { "-- COMMAND` or `--checklist FILE`" };
            assessment.blockers.push(match files.len() {
                0 => Blocker::new(
                    format!("there is no receipt{place}"),
                    format!("run `parity receipt --gate {gate}{flag} {from}, and have a reviewer sign it"),
                ),
                _ => {
                    Blocker::new(format!("the receipt{place} is repeated, as {}", listed(&files)), "keep one")
                }
            });
            return None;
        };
        match vet(filed, self.release, (self.evidence.signers.as_ref(), reviewers), self.now) {
            Ok(finding) => assessment.find(finding),
            Err(blockers) => assessment.blockers.extend(blockers),
        }
        Some(filed)
    }
}

/// Says who vouches for a receipt, or all that keeps it from closing a gate of this release.
pub fn vet(
    filed: &StoredReceipt,
    release: &Release,
    (signers, reviewers): (Result<&AllowedSigners, &Blocker>, u64),
    now: SystemTime,
) -> Result<String, Vec<Blocker>> {
    let StoredReceipt { file, receipt, .. } = filed;
    let objections = objections(filed, release).into_iter();
    let mut blockers: Vec<_> =
        objections.map(|(cause, remedy)| Blocker::new(format!("`{file}` {cause}"), remedy)).collect();
    let names = match signers {
        Ok(signers) => signatories(filed, (signers, reviewers), now, &mut blockers),
        Err(fault) => return Err([blockers, vec![fault.clone()]].concat()),
    };
    if !blockers.is_empty() {
        return Err(blockers);
    }
    Ok(format!(
        "`{file}` was made by `{}` at {}, and signed by {}",
        receipt.producer,
        receipt.time,
        listed(&names)
    ))
}

/// Each completes a sentence that begins with the receipt's name.
fn objections(filed: &StoredReceipt, release: &Release) -> Vec<(String, &'static str)> {
    let (receipt, mut found) = (&filed.receipt, Vec::new());
    let items = filed.checklist.as_deref().and_then(|text| checklist::parse(text).ok());
    let has_passed = match receipt.command.is_empty() {
        true => items.is_some_and(|items| items.iter().all(|item| item.is_ticked)),
        false => receipt.exit_code == Some(0),
    };
    if receipt.status != PASSED {
        let cause = format!("has the status `{}`, and not `{PASSED}`", receipt.status);
        found.push((cause, "fix what it found, and make it again"));
    }
    if Some(&receipt.commit) != release.commit.as_ref() {
        found.push((format!("is of another commit, {}", short(&receipt.commit)), AGAIN));
    }
    if receipt.dirty {
        found.push(("was made with local changes".to_owned(), AGAIN));
    }
    match Build::digest(&release.builds, receipt.platform.as_deref()) {
        Some(released) if released == receipt.artifact_sha256 => {}
        Some(_) => {
            found.push((format!("is of another artifact, {}", short(&receipt.artifact_sha256)), AGAIN))
        }
        None => found.push((
            "cannot be checked without an artifact".to_owned(),
            "provide the artifact that is being released",
        )),
    }
    if receipt.producer.trim().is_empty() {
        found.push(("names no producer".to_owned(), "make it again with `--producer`"));
    }
    for (name, digest) in receipt.files() {
        let remedy = "copy that file again byte for byte, beside the receipt";
        match filed.digests.get(name) {
            Some(present) if present == digest => {}
            Some(_) => found.push((format!("depends on `{name}`, which has changed since"), remedy)),
            None => found.push((format!("depends on `{name}`, which cannot be read"), remedy)),
        }
    }
    if found.is_empty() && !has_passed {
        found.push((format!("says `{PASSED}`, but its exit code or its checklist does not"), AGAIN));
    }
    found
}

/// The distinct reviewers who signed. A signature that does not hold blocks, even beside one that does.
fn signatories(
    filed: &StoredReceipt,
    (signers, needed): (&AllowedSigners, u64),
    now: SystemTime,
    blockers: &mut Vec<Blocker>,
) -> Vec<String> {
    let StoredReceipt { file, receipt, .. } = filed;
    let sign = format!(
        "have an allowed reviewer other than its producer run `parity receipt sign {file} --key KEY`"
    );
    let (mut reviewers, mut is_self_signed, before): (Vec<Signer>, _, _) =
        (Vec::new(), false, blockers.len());
    for (name, signature) in &filed.signatures {
        match signers.verify(signature, &filed.bytes, now) {
            Ok(signer) if signer.may_be(&receipt.producer) => is_self_signed = true,
            Ok(signer) if reviewers.iter().any(|other| other.may_be_the_same_as(&signer)) => {}
            Ok(signer) => reviewers.push(signer),
            Err(refusal) => blockers.push(Blocker::new(
                format!("the signature `{name}` {refusal}"),
                format!("remove it, and {sign}"),
            )),
        }
    }
    if blockers.len() == before && (reviewers.len() as u64) < needed {
        let cause = match reviewers.len() {
            0 if is_self_signed => format!("is signed only by its own producer, `{}`", receipt.producer),
            0 => "is not signed".to_owned(),
            some => format!("is signed by {some} of {}", count(needed as usize, "reviewer")),
        };
        blockers.push(Blocker::new(format!("`{file}` {cause}"), sign));
    }
    reviewers.into_iter().map(|signer| signer.name).collect()
}
