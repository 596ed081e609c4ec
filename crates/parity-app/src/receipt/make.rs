//! Runs a command or takes a checklist, and writes its receipt.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use parity_config::cutover::checklist;
use parity_config::project::Project;
use parity_config::scenario::Ending;
use parity_files::files::{self, describe, write_atomically};
use parity_files::{Diagnostic, store, suggest};
use parity_production::locations::evidence_folder;
use parity_production::receipt::{
    ERROR, FAILED, PASSED, RECEIPT_ENDING, Receipt, attach, read_receipt, withdraw,
};
use parity_production::release::{Release, ReleaseRequest};
use parity_report::Verdict;
use parity_report::cutover::Build;
use parity_runner::{BuildArtifact, Cancel, Event};

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::{checkout, lock, publication};

#[derive(Debug)]
pub struct ReceiptRequest {
    pub gate: String,
    pub checklist: Option<PathBuf>,
    pub platform: Option<String>,
    pub attachments: Vec<PathBuf>,
    pub producer: Option<String>,
    pub timeout: Duration,
    pub release: ReleaseRequest,
    pub out: Option<PathBuf>,
    pub command: Vec<String>,
}

pub struct MadeReceipt {
    pub path: PathBuf,
    /// A pass when it can close its gate, once it is signed.
    pub verdict: Verdict,
    pub reason: String,
}

/// A status, the exit code, and the reason in words.
type Finding = (&'static str, Option<i32>, String);

pub fn make(request: &ReceiptRequest, frontend: &dyn Frontend) -> Result<MadeReceipt, Failure> {
    let project = request.release.project()?;
    let gate = request.gate(&project)?;
    let platform = request.platform.clone().or_else(|| (gate == "smoke").then(checkout::platform));
    let folder = request.out.clone().unwrap_or_else(|| evidence_folder(&project));
    let offered = [&folder].into_iter().chain(&request.checklist).chain(&request.attachments);
    let offered: Vec<_> = offered.cloned().chain([evidence_folder(&project)]).collect();
    let release = || request.release.release(&project, &offered, platform.as_deref());
    let (before, producer) = (release(), request.producer(&project)?);
    request.release.require_known(&project, platform.as_deref())?;
    // A command may build the artifact, but a checklist cannot.
    if before.commit.is_none() || request.checklist.is_some() {
        identify(&before, platform.as_deref())?;
    }
    let checklist = request.checklist.as_deref().map(read_checklist).transpose()?;

    let stem = platform.as_ref().map_or(gate.clone(), |platform| format!("{gate}.{platform}"));
    let path = folder.join(format!("{stem}{RECEIPT_ENDING}"));
    let evidence = format!("{stem}.receipt.{}", if checklist.is_some() { "md" } else { "log" });
    let unwritable = |error: io::Error| {
        Failure::unproven(
            Diagnostic::new(format!("cannot write the receipt `{}`: {}", path.display(), describe(&error)))
                .help("check `--attach`, free some disk space, or choose another folder with `--out`"),
        )
    };
    publication::create_ignored(&folder)
        .and_then(|()| withdraw(&path, &request.attachments))
        .map_err(unwritable)?;
    let (cancel, mut finding) = (frontend.cancel_on_interrupt(), (ERROR, None, String::new()));
    let mut _lock = None;
    write_atomically(&folder.join(&evidence), |file| {
        finding = match checklist {
            Some((text, finding)) => {
                file.write_all(parity_runner::scrubbed(&project, &text).as_bytes()).map(|()| finding)
            }
            None => request.run(&project, &cancel, file, frontend),
        }?;
        // From here the files are one attempt's, even if another has ended while the command ran.
        _lock = Some(lock::folder(&folder, frontend)?);
        withdraw(&path, &request.attachments)
    })
    .map_err(unwritable)?;

    let (after, (mut status, exit_code, mut reason)) = (release(), finding);
    let (commit, artifact_sha256) = identify(&after, platform.as_deref()).map_err(Failure::unproven)?;
    if status == PASSED && !before.builds.is_empty() && before.builds != after.builds {
        status = ERROR;
        reason += ", but the artifact changed meanwhile; build it first, and run the command again";
    }
    let receipt = Receipt {
        parity_receipt: 1,
        gate,
        platform,
        status: status.to_owned(),
        command: request.command.iter().map(|word| parity_runner::scrubbed(&project, word)).collect(),
        exit_code,
        commit,
        dirty: !(before.changes.is_empty() && after.changes.is_empty() && before.commit == after.commit),
        artifact_sha256,
        evidence_sha256: BuildArtifact { path: folder.join(&evidence) }.sha256().map_err(unwritable)?,
        evidence,
        attachments: attach(&project, &request.attachments, &folder, &stem).map_err(unwritable)?,
        producer,
        time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
    };
    store::replace(&path, |file| file.write_all(publication::json(&receipt).as_bytes()), read_receipt)
        .map_err(unwritable)?;
    let changed = before.changes.iter().chain(&after.changes).next().map_or("HEAD", String::as_str);
    Ok(conclude(&receipt, path, reason, changed))
}

impl ReceiptRequest {
    fn gate(&self, project: &Project) -> Result<String, Diagnostic> {
        let (gate, known) = (self.gate.clone(), project.production.cutover.gate_names());
        if !known.contains(&gate.as_str()) {
            return Err(Diagnostic::new(format!("there is no gate `{gate}`"))
                .help(format!("list it under `cutover.receipts`, or {}", suggest(&gate, &known))));
        }
        if gate == "smoke" && self.checklist.is_none() {
            return Err(Diagnostic::new("the gate `smoke` accepts only a checklist")
                .help("give it with `--checklist FILE`"));
        }
        Ok(gate)
    }

    fn producer(&self, project: &Project) -> Result<String, Diagnostic> {
        let known =
            [env::var("GITHUB_ACTOR").ok(), parity_git::text(&project.root, &["config", "user.email"])];
        self.producer
            .clone()
            .into_iter()
            .chain(known.into_iter().flatten())
            .find(|name| !name.is_empty())
            .ok_or_else(|| {
                Diagnostic::new("a receipt must name its producer")
                    .help("give `--producer`, or set git's `user.email`")
            })
    }

    fn run(
        &self,
        project: &Project,
        cancel: &Cancel,
        log: &mut dyn Write,
        frontend: &dyn Frontend,
    ) -> io::Result<Finding> {
        let (mut progress, mut written) = (frontend.progress(), Ok(()));
        let ending =
            parity_runner::run_command(project, (&self.command, self.timeout), cancel, &mut |line| {
                progress(Event::StepOutput(line));
                if written.is_ok() {
                    written = writeln!(log, "{line}");
                }
            });
        written?;
        Ok(match ending {
            Ok(Ending::Exited(code)) => {
                let status = match code {
                    0 => PASSED,
                    126 | 127 => ERROR,
                    _ => FAILED,
                };
                (status, Some(code), format!("the command exited {code}"))
            }
            Ok(Ending::Signalled(name)) => (FAILED, None, format!("the command was ended by signal {name}")),
            Ok(Ending::TimedOut) => (ERROR, None, "the command ran past its timeout".to_owned()),
            Err(cause) => (ERROR, None, format!("the command {cause}")),
        })
    }
}

/// The commit and the artifact's SHA-256.
fn identify(release: &Release, platform: Option<&str>) -> Result<(String, String), Diagnostic> {
    release.commit.clone().zip(Build::digest(&release.builds, platform)).ok_or_else(|| {
        let fault = release.faults.last().cloned().unwrap_or_default();
        Diagnostic::new(fault.cause).help(fault.remedy)
    })
}

fn read_checklist(path: &Path) -> Result<(String, Finding), Diagnostic> {
    let text = files::read_text(path)?;
    let items = checklist::parse(&text).map_err(|error| error.in_file(path))?;
    let finding = match items.iter().find(|item| !item.is_ticked) {
        Some(item) => (FAILED, None, format!("line {} is not ticked: {}", item.line, item.text)),
        None => (PASSED, None, format!("{} ticked", parity_report::count(items.len(), "item"))),
    };
    Ok((text, finding))
}

/// `changed` is a path that differs from the commit, if any does.
fn conclude(receipt: &Receipt, path: PathBuf, reason: String, changed: &str) -> MadeReceipt {
    let (verdict, reason) = match receipt.status.as_str() {
        PASSED if receipt.dirty => (
            Verdict::Unproven,
            format!(
                "{reason}, but no gate accepts a receipt that was made with local changes, such as the one \
                 to `{changed}`"
            ),
        ),
        PASSED => (Verdict::Pass, format!("{reason}; a reviewer can now run `parity receipt sign`")),
        FAILED => (Verdict::Fail, reason),
        _ => (Verdict::Unproven, reason),
    };
    MadeReceipt { path, verdict, reason }
}
