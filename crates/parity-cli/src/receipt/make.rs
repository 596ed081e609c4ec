//! Runs a command or takes a checklist, and writes its receipt.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use parity_config::cutover::{checklist, plain_name};
use parity_config::project::Project;
use parity_config::scenario::Ending;
use parity_files::files::{self, describe, write_atomically};
use parity_files::{Diagnostic, store, suggest};
use parity_production::cutover::Release;
use parity_production::receipt::{ERROR, FAILED, PASSED, Receipt};
use parity_report::cutover::Build;
use parity_runner::{BuildArtifact, Cancel, Event};

use super::say;
use crate::cutover::evidence::{RECEIPT_ENDING, read_receipt, signatures_of};
use crate::cutover::here;
use crate::cutover::release::ReleaseArgs;
use crate::exit::Exit;
use crate::failure::Failure;
use crate::terminal::Terminal;
use crate::{checkout, lock, project_args, publication, signals};

#[derive(Debug, clap::Args)]
pub(super) struct MakeArgs {
    /// The gate that it is to close.
    #[arg(long, value_name = "NAME", required = true)]
    gate: Option<String>,
    /// A Markdown task list, in place of a command. It passes when every item is ticked.
    #[arg(long, value_name = "FILE", required_unless_present = "command", conflicts_with = "command")]
    checklist: Option<PathBuf>,
    /// Where it was checked [default: none, or this machine's for `smoke`].
    #[arg(long, value_name = "NAME", value_parser = plain_name)]
    platform: Option<String>,
    /// A further file that the signature is to cover. May be repeated.
    #[arg(long = "attach", value_name = "FILE")]
    attachments: Vec<PathBuf>,
    /// Who made it, as allowed_signers would name them [default: $GITHUB_ACTOR, or git's user.email].
    #[arg(long, value_name = "NAME", value_parser = project_args::filled)]
    producer: Option<String>,
    /// How long the command may take.
    #[arg(long, value_name = "TIME", default_value = "7d", value_parser = timeout)]
    timeout: Duration,
    #[command(flatten)]
    release: ReleaseArgs,
    /// Where it goes [default: the config's folder of evidence].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// The command. It passes when it exits 0.
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

/// A status, the exit code, and the reason in words.
type Finding = (&'static str, Option<i32>, String);

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let time =
        humantime::parse_duration(text).ok().filter(|time| !time.is_zero() && time.as_secs() <= 7 * 86_400);
    time.ok_or("write one such as `30m`, of up to a week")
}

pub(super) fn make(arguments: &MakeArgs) -> Result<Exit, Failure> {
    let project = arguments.release.project()?;
    let gate = arguments.gate(&project)?;
    let platform = arguments.platform.clone().or_else(|| (gate == "smoke").then(checkout::platform));
    let folder =
        arguments.out.clone().unwrap_or_else(|| here(&project, project.production.cutover.evidence()));
    let offered = [&folder].into_iter().chain(&arguments.checklist).chain(&arguments.attachments);
    let offered: Vec<_> =
        offered.cloned().chain([here(&project, project.production.cutover.evidence())]).collect();
    let release = || arguments.release.release(&project, &offered, platform.as_deref());
    let (before, producer) = (release(), arguments.producer(&project)?);
    arguments.release.require_known(&project, platform.as_deref())?;
    // A command may build the artifact, but a checklist cannot.
    if before.commit.is_none() || arguments.checklist.is_some() {
        identify(&before, platform.as_deref())?;
    }
    let checklist = arguments.checklist.as_deref().map(read_checklist).transpose()?;

    let stem = platform.as_ref().map_or(gate.clone(), |platform| format!("{gate}.{platform}"));
    let path = folder.join(format!("{stem}{RECEIPT_ENDING}"));
    let evidence = format!("{stem}.receipt.{}", if checklist.is_some() { "md" } else { "log" });
    let unwritable = |error: io::Error| Failure {
        exit: Exit::Unproven,
        diagnostics: vec![
            Diagnostic::new(format!("cannot write the receipt `{}`: {}", path.display(), describe(&error)))
                .help("check `--attach`, make room there, or choose another folder with `--out`"),
        ],
    };
    publication::create_ignored(&folder).and_then(|()| arguments.withdraw(&path)).map_err(unwritable)?;
    let (cancel, mut finding) = (signals::cancel_on_signals(), (ERROR, None, String::new()));
    let mut _lock = None;
    write_atomically(&folder.join(&evidence), |file| {
        finding = match checklist {
            Some((text, finding)) => {
                file.write_all(parity_runner::scrubbed(&project, &text).as_bytes()).map(|()| finding)
            }
            None => arguments.run(&project, &cancel, file),
        }?;
        // From here the files are one attempt's, even if another has ended while the command ran.
        _lock = Some(lock::folder(&folder)?);
        arguments.withdraw(&path)
    })
    .map_err(unwritable)?;

    let (after, (mut status, exit_code, mut reason)) = (release(), finding);
    let (commit, artifact_sha256) = identify(&after, platform.as_deref())
        .map_err(|error| Failure { exit: Exit::Unproven, diagnostics: vec![error] })?;
    if status == PASSED && !before.builds.is_empty() && before.builds != after.builds {
        status = ERROR;
        reason += ", but the artifact changed meanwhile; build it first, and run the command again";
    }
    let receipt = Receipt {
        parity_receipt: 1,
        gate,
        platform,
        status: status.to_owned(),
        command: arguments.command.iter().map(|word| parity_runner::scrubbed(&project, word)).collect(),
        exit_code,
        commit,
        dirty: !(before.changes.is_empty() && after.changes.is_empty() && before.commit == after.commit),
        artifact_sha256,
        evidence_sha256: BuildArtifact { path: folder.join(&evidence) }.sha256().map_err(unwritable)?,
        evidence,
        attachments: super::attach::attach(&project, &arguments.attachments, &folder, &stem)
            .map_err(unwritable)?,
        producer,
        time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
    };
    store::replace(&path, |file| file.write_all(publication::json(&receipt).as_bytes()), read_receipt)
        .map_err(unwritable)?;
    let changed = before.changes.iter().chain(&after.changes).next().map_or("HEAD", String::as_str);
    let exit = conclude(&receipt, &path, (&reason, changed));
    Ok(if cancel.is_set() { Exit::Cancelled } else { exit })
}

impl MakeArgs {
    fn gate(&self, project: &Project) -> Result<String, Diagnostic> {
        let (gate, known) = (self.gate.clone().unwrap_or_default(), project.production.cutover.gate_names());
        if !known.contains(&gate.as_str()) {
            return Err(Diagnostic::new(format!("there is no gate `{gate}`"))
                .help(format!("list it under `cutover.receipts`, or {}", suggest(&gate, &known))));
        }
        if gate == "smoke" && self.checklist.is_none() {
            return Err(
                Diagnostic::new("only a checklist closes `smoke`").help("give it with `--checklist FILE`")
            );
        }
        Ok(gate)
    }

    fn producer(&self, project: &Project) -> Result<String, Diagnostic> {
        let known = [env::var("GITHUB_ACTOR").ok(), checkout::git(&project.root, &["config", "user.email"])];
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

    fn run(&self, project: &Project, cancel: &Cancel, log: &mut dyn Write) -> io::Result<Finding> {
        let (mut terminal, mut written) = (Terminal::plain(), Ok(()));
        let ending =
            parity_runner::run_command(project, (&self.command, self.timeout), cancel, &mut |line| {
                terminal.show(Event::StepOutput(line));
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

    /// An attempt that dies must not leave the last one's pass behind, nor the copies that were made for that.
    fn withdraw(&self, receipt: &Path) -> io::Result<()> {
        let name = receipt.file_name().unwrap_or_default().to_string_lossy();
        let (start, earlier) = (name.trim_end_matches("json"), read_receipt(receipt).ok());
        let copies = earlier.iter().flat_map(|filed| filed.digests.keys()).filter(|it| it.starts_with(start));
        let given: Vec<_> = self.attachments.iter().filter_map(|file| file.canonicalize().ok()).collect();
        let files = [receipt.to_owned()].into_iter().chain(signatures_of(receipt));
        files
            .chain(copies.map(|name| receipt.with_file_name(name)))
            .filter(|file| file.canonicalize().is_ok_and(|real| !given.contains(&real)))
            .try_for_each(fs::remove_file)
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

fn conclude(receipt: &Receipt, path: &Path, (reason, changed): (&str, &str)) -> Exit {
    say("", "receipt", &path.display().to_string());
    let (exit, verdict, about) = match receipt.status.as_str() {
        PASSED if receipt.dirty => (
            Exit::Unproven,
            "unproven",
            format!("{reason}, but no gate takes local changes, such as to `{changed}`"),
        ),
        PASSED => (Exit::Pass, "pass", format!("{reason}; a reviewer can now run `parity receipt sign`")),
        FAILED => (Exit::Fail, "fail", reason.to_owned()),
        _ => (Exit::Unproven, "unproven", reason.to_owned()),
    };
    say(verdict, &verdict.to_uppercase(), &about);
    exit
}
