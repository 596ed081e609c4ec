//! `parity receipt`.

use std::path::PathBuf;
use std::time::Duration;

use parity_app::receipt::{self, MadeReceipt, ReceiptRequest, SignedReceipt, Verification};
use parity_app::{CommandStatus, Failure};
use parity_config::cutover::plain_name;
use parity_report::cutover::Blocker;

use crate::arguments::{ReleaseArgs, filled};
use crate::console::Console;
use crate::terminal::{RunView, print_conclusion};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity receipt --gate load-test -- ./load-test.sh
  parity receipt --gate smoke --platform linux-x86_64 --checklist ~/ticked.md

Exit codes: 0 passed, 1 failed, 2 bad usage or a bad input file, 3 an error, or local changes";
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
    action: Option<ReceiptCommand>,
    #[command(flatten)]
    make: MakeArgs,
}

#[derive(Debug, clap::Subcommand)]
enum ReceiptCommand {
    /// Sign a receipt with your SSH key, as `ssh-keygen -Y sign -n parity` does.
    #[command(after_help = SIGN_EXAMPLES)]
    Sign(SignArgs),
    /// Check that a receipt passed for this commit and artifact, and that a reviewer signed it.
    #[command(after_help = VERIFY_EXAMPLES)]
    Verify(VerifyArgs),
}

#[derive(Debug, clap::Args)]
struct MakeArgs {
    /// The cutover gate that the receipt is for: a built-in gate, or one under the config's `receipts`.
    #[arg(long, value_name = "NAME", required = true)]
    gate: Option<String>,
    /// A Markdown task list to check, in place of a command. It passes when every item is ticked.
    #[arg(long, value_name = "FILE", required_unless_present = "command", conflicts_with = "command")]
    checklist: Option<PathBuf>,
    /// The platform that was checked. The receipt then names that platform's artifact [default: none, or this
    /// machine's for `smoke`].
    #[arg(long, value_name = "NAME", value_parser = plain_name)]
    platform: Option<String>,
    /// Another file for the signature to cover. May be repeated.
    #[arg(long = "attach", value_name = "FILE")]
    attachments: Vec<PathBuf>,
    /// Who made the receipt, as allowed_signers names them [default: `$GITHUB_ACTOR`, or git's user.email].
    #[arg(long, value_name = "NAME", value_parser = filled)]
    producer: Option<String>,
    /// How long the command may take, up to a week.
    #[arg(long, value_name = "TIME", default_value = "7d", value_parser = timeout)]
    timeout: Duration,
    #[command(flatten)]
    release: ReleaseArgs,
    /// The folder for the receipt [default: the config's evidence folder].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// The command to run. It passes when it exits 0.
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

#[derive(Debug, clap::Args)]
struct SignArgs {
    /// The receipt to sign.
    receipt: PathBuf,
    /// Your private key, or the public key if an SSH agent or a hardware token holds the private one.
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
}

#[derive(Debug, clap::Args)]
struct VerifyArgs {
    /// The receipt to check.
    receipt: PathBuf,
    #[command(flatten)]
    release: ReleaseArgs,
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let time =
        humantime::parse_duration(text).ok().filter(|time| !time.is_zero() && time.as_secs() <= 7 * 86_400);
    time.ok_or("write one such as `30m`, of up to a week")
}

pub(crate) fn receipt(arguments: ReceiptArgs, console: &Console) -> Result<CommandStatus, Failure> {
    match arguments.action {
        None => make(arguments.make, console),
        Some(ReceiptCommand::Sign(arguments)) => sign(&arguments, console),
        Some(ReceiptCommand::Verify(arguments)) => verify(arguments),
    }
}

fn make(arguments: MakeArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let MakeArgs { gate, checklist, platform, attachments, producer, timeout, release, out, command } =
        arguments;
    let (gate, release) = (gate.unwrap_or_default(), release.into());
    let request =
        ReceiptRequest { gate, checklist, platform, attachments, producer, timeout, release, out, command };
    console.use_view(RunView::plain);
    let MadeReceipt { path, verdict, reason } = receipt::make(&request, console)?;
    console.close_view();
    print_conclusion("", "receipt", &path.display().to_string());
    print_conclusion(verdict.as_str(), &verdict.as_str().to_uppercase(), &reason);
    Ok(verdict.into())
}

fn sign(arguments: &SignArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let SignedReceipt { receipt, path, key } = receipt::sign(&arguments.receipt, &arguments.key, console)?;
    let gate =
        receipt.platform.iter().fold(receipt.gate.clone(), |gate, platform| format!("{gate} on {platform}"));
    let changes = if receipt.dirty { ", with local changes" } else { "" };
    print_conclusion("", "gate", &format!("{gate}: {}", receipt.status));
    print_conclusion("", "commit", &format!("{}{changes}", receipt.commit));
    print_conclusion("", "artifact", &receipt.artifact_sha256);
    print_conclusion("", "producer", &format!("{} at {}", receipt.producer, receipt.time));
    print_conclusion("pass", "SIGNED", &format!("{} with {key}", path.display()));
    Ok(CommandStatus::Pass)
}

fn verify(arguments: VerifyArgs) -> Result<CommandStatus, Failure> {
    match receipt::verify(&arguments.receipt, &arguments.release.into())? {
        Verification::Sound(finding) => {
            print_conclusion("pass", "SOUND", &finding);
            Ok(CommandStatus::Pass)
        }
        Verification::Unproven(blockers) => {
            for Blocker { cause, remedy } in blockers {
                print_conclusion("unproven", "UNPROVEN", &format!("{cause}; {remedy}"));
            }
            Ok(CommandStatus::Unproven)
        }
    }
}
