//! `parity receipt`: makes, signs and checks the evidence that a person answers for.

mod attach;
mod make;
mod sign;

use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use parity_production::cutover::vet;
use parity_report::cutover::Blocker;

use crate::cutover::evidence::{allowed_signers, read_receipt};
use crate::cutover::here;
use crate::cutover::release::ReleaseArgs;
use crate::exit::Exit;
use crate::failure::Failure;
use crate::terminal::{Fenced, conclusion};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity receipt --gate load-test -- ./load-test.sh
  parity receipt --gate smoke --platform linux-x86_64 --checklist ~/ticked.md

Exit codes: 0 passed, 1 failed, 2 bad usage or a bad input file, 3 it cannot close a gate";
const SIGN_EXAMPLES: &str = "\
Examples:
  parity receipt sign parity-evidence/load-test.receipt.json --key ~/.ssh/id_ed25519";
const VERIFY_EXAMPLES: &str = "\
Examples:
  parity receipt verify parity-evidence/load-test.receipt.json --artifact dist/app";

#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub(crate) struct ReceiptArgs {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    make: make::MakeArgs,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Sign a receipt with your SSH key, as `ssh-keygen -Y sign -n parity` does.
    #[command(after_help = SIGN_EXAMPLES)]
    Sign(sign::SignArgs),
    /// Check that a receipt passed for this commit and artifact, and that a reviewer signed it.
    #[command(after_help = VERIFY_EXAMPLES)]
    Verify(VerifyArgs),
}

#[derive(Debug, clap::Args)]
struct VerifyArgs {
    receipt: PathBuf,
    #[command(flatten)]
    release: ReleaseArgs,
}

pub(crate) fn receipt(arguments: &ReceiptArgs) -> Result<Exit, Failure> {
    match &arguments.action {
        None => make::make(&arguments.make),
        Some(Action::Sign(arguments)) => sign::sign(arguments),
        Some(Action::Verify(arguments)) => verify(arguments),
    }
}

fn verify(arguments: &VerifyArgs) -> Result<Exit, Failure> {
    let (project, filed) = (arguments.release.project()?, read_receipt(&arguments.receipt)?);
    let evidence = [here(&project, project.production.cutover.evidence())];
    let release = arguments.release.release(&project, &evidence, filed.receipt.platform.as_deref());
    let signers = allowed_signers(&project)?;
    match vet(&filed, &release, (Ok(&signers), 1), SystemTime::now()) {
        Ok(finding) => {
            say("pass", "SOUND", &finding);
            Ok(Exit::Pass)
        }
        Err(blockers) => {
            for Blocker { cause, remedy } in release.faults.iter().chain(&blockers) {
                say("unproven", "UNPROVEN", &format!("{cause}; {remedy}"));
            }
            Ok(Exit::Unproven)
        }
    }
}

/// One aligned line, whose word has the colour of the `verdict`.
fn say(verdict: &str, word: &str, text: &str) {
    let _ = Fenced::new(anstream::stdout()).write_all(conclusion(verdict, word, text).as_bytes());
}
