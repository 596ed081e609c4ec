//! `parity receipt`: makes, signs and checks the evidence that a person answers for.

mod make;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_production::cutover::vet;
use parity_production::locations::{allowed_signers, evidence_folder};
use parity_production::receipt::{Receipt, Signature, read_receipt};
use parity_production::release::ReleaseRequest;
use parity_report::cutover::Blocker;

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::lock;

pub use self::make::{MadeReceipt, ReceiptRequest, make};

pub struct SignedReceipt {
    pub receipt: Receipt,
    /// The signature's file.
    pub path: PathBuf,
    /// The key's fingerprint.
    pub key: String,
}

pub enum Verification {
    /// What the receipt shows.
    Sound(String),
    Unproven(Vec<Blocker>),
}

pub fn sign(file: &Path, key_file: &Path, frontend: &dyn Frontend) -> Result<SignedReceipt, Failure> {
    let stored = read_receipt(file)?;
    let signature = Signature::make(&stored, file, key_file)?;
    // Two reviewers must not both take the first free name.
    let _lock = lock::folder_of(file, frontend)?;
    let path = signature.write_beside(&stored)?;
    Ok(SignedReceipt { receipt: stored.receipt, path, key: signature.key })
}

pub fn verify(file: &Path, request: &ReleaseRequest) -> Result<Verification, Failure> {
    let (project, stored) = (request.project()?, read_receipt(file)?);
    let release = request.release(&project, &[evidence_folder(&project)], stored.receipt.platform.as_deref());
    let signers = allowed_signers(&project)?;
    Ok(match vet(&stored, &release, (Ok(&signers), 1), SystemTime::now()) {
        Ok(finding) => Verification::Sound(finding),
        Err(blockers) => Verification::Unproven([release.faults, blockers].concat()),
    })
}
