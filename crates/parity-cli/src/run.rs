//! `parity run`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Instant, SystemTime};

use clap::builder::RangedU64ValueParser;
use parity_config::SelfCheck;
use parity_config::project::{self, Project, Purpose, Request, ShardOf};
use parity_config::weakening::Approvals;
use parity_files::Diagnostic;
use parity_report::{Recording, Report};
use parity_runner::{Cancel, Event, Options};

use crate::exit::Exit;
use crate::failure::Failure;
use crate::outputs::{self, Outputs};
use crate::project_args::{CaseArgs, ProjectArgs, out_folder};
use crate::terminal::Terminal;
use crate::{base_gate, checkout, earlier, signals};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity run
  parity run --layer parity --case 'tier1/*'
  parity run --failed --keep
  parity run --base main-report.json
  parity run --legacy env --candidate busybox cases.yaml";
pub(crate) const MAX_SHARDS: usize = 1000;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub(crate) project: ProjectArgs,
    #[command(flatten)]
    pub(crate) cases: CaseArgs,
    /// Where the report goes [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    pub(crate) out: Option<PathBuf>,
    /// Run only what failed in the last run.
    #[arg(long)]
    pub(crate) failed: bool,
    /// Run one of N equal parts of the cases, for `parity merge`.
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub(crate) shard: Option<ShardOf>,
    /// Label each difference as new, changed, fixed or known against this report.
    #[arg(long, value_name = "REPORT")]
    pub(crate) base: Option<PathBuf>,
    /// Compare the gate's definition and the watched paths with this git ref [default: a pull request's base].
    #[arg(long, value_name = "REF")]
    pub(crate) since: Option<String>,
    /// Run legacy itself, even where its results are frozen.
    #[arg(long)]
    pub(crate) live: bool,
    /// How often legacy may run again in a case that diverged, to see whether it is flaky [default: 2].
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(..=SelfCheck::MAX_RERUNS))]
    pub(crate) reruns: Option<usize>,
    /// Present for `parity audit`.
    #[arg(skip)]
    pub(crate) audit: Option<crate::audit::AuditSettingsArgs>,
    /// The platform's name in the report [default: $PARITY_PLATFORM, or one such as linux-x86_64].
    #[arg(long, value_name = "NAME", value_parser = parity_config::cutover::plain_name)]
    pub(crate) platform: Option<String>,
    /// Leave the sandboxes in place.
    #[arg(long)]
    pub(crate) keep: bool,
    /// Go on after a step or a layer that did not pass.
    #[arg(long)]
    pub(crate) keep_going: bool,
    /// Do not build the book.
    #[arg(long)]
    pub(crate) no_book: bool,
    /// What the action has learnt of the pull request.
    #[arg(skip)]
    pub(crate) approvals: Option<Approvals>,
    #[arg(skip)]
    pub(crate) is_in_action: bool,
}

fn shard(text: &str) -> Result<ShardOf, String> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let shard = numbers.map(|(index, count)| ShardOf { index, count });
    shard.filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= MAX_SHARDS).ok_or_else(
        || format!("write one such as `2/4`: shards are counted from 1, and there are at most {MAX_SHARDS}"),
    )
}

pub(crate) struct Finished {
    pub(crate) report: Report,
    /// The folder that holds `report.json`.
    pub(crate) out: PathBuf,
}

pub(crate) fn run(arguments: &RunArgs, cancel: &Cancel) -> Result<Finished, Failure> {
    run_after_recording(arguments, HashMap::new(), cancel)
}

/// `recordings` say, by the case's id, what has just been done to the cassettes.
pub(crate) fn run_after_recording(
    arguments: &RunArgs,
    recordings: HashMap<String, Recording>,
    cancel: &Cancel,
) -> Result<Finished, Failure> {
    let (started_at, started) = (SystemTime::now(), Instant::now());
    let folder = out_folder(arguments.out.as_deref(), arguments.project.config.as_deref());
    let request = Request {
        rerun: arguments.failed.then(|| earlier::what_failed(&earlier::last_run(&folder)?)).transpose()?,
        shard: arguments.shard,
        purpose: if arguments.live { Purpose::CompareLive } else { Purpose::Compare },
        ..arguments.cases.request(&arguments.project)
    };
    // The base is read first, since it may be the very report that this run replaces.
    let load = || {
        Ok::<_, Failure>((
            arguments.base.as_deref().map(earlier::base).transpose()?,
            crate::history::attach(project::load(&request)?, arguments.since.as_deref())?,
        ))
    };
    let (base, mut project) = load().inspect_err(|_| outputs::withdraw_pass(&folder))?;
    let _base_files = base_gate::attach(&mut project, &request, arguments.approvals.as_ref());
    crate::audit::settle(&mut project, arguments);
    let outputs = Outputs::prepare(folder, !arguments.no_book)?;
    let checkout = checkout::describe(&project.root);
    let mut options = Options {
        keep_going: arguments.keep_going,
        keeps_sandboxes: arguments.keep,
        is_in_action: arguments.is_in_action,
        recordings,
        ..arguments.cases.options(&arguments.project)
    };
    options.invocation.extend(arguments.live.then(|| "--live".to_owned()));
    let (project, mut terminal) = (Arc::new(project), Terminal::new());
    let mut report = Report {
        commit: checkout.commit,
        parents: checkout.parents,
        repository: checkout.repository,
        folder: checkout.folder,
        dirty: checkout.dirty,
        platform: Some(arguments.platform.clone().unwrap_or_else(checkout::platform)),
        parity_version: env!("CARGO_PKG_VERSION").to_owned(),
        started_at: humantime::format_rfc3339_seconds(started_at).to_string(),
        ..supervise(&project, options, cancel, &mut terminal)?
    };
    report.duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
    if let Some(base) = &base {
        let unreported = project
            .selection
            .filtered_out
            .iter()
            .chain(&project.selection.of_other_shards)
            .map(|case| case.id.as_str());
        parity_gate::base::label(&mut report, base, Some(unreported.collect()));
    }
    deliver(&report, &outputs, terminal)?;
    Ok(Finished { report, out: outputs.folder })
}

/// Runs the project, and shows its progress. When cancelled, it does not wait for the comparisons under way.
pub(crate) fn supervise(
    project: &Arc<Project>,
    options: Options,
    cancel: &Cancel,
    terminal: &mut Terminal,
) -> Result<Report, Failure> {
    if options.allows_side_effects {
        terminal.warn("side effects are allowed: the programs can write anywhere and reach anything");
    }
    let (project, cancel, mut progress) = (Arc::clone(project), cancel.clone(), terminal.for_progress());
    let (sender, partial) = mpsc::channel();
    let run = move || {
        parity_runner::run(&project, &options, &cancel, &mut |event| match event {
            Event::Concluded(report) if report.cancelled => _ = sender.send(report.clone()),
            event => progress.show(event),
        })
    };
    signals::abandonable(run, || partial.try_recv().ok()).map_err(|error| Failure {
        exit: Exit::Unproven,
        diagnostics: vec![Diagnostic::new(error.to_string())],
    })
}

/// Writes the report's files, and shows its verdict.
pub(crate) fn deliver(report: &Report, outputs: &Outputs, terminal: Terminal) -> Result<(), Failure> {
    let written = outputs.write(report);
    terminal.conclude(report, &written.clone().unwrap_or_default());
    // A pass that left no report behind is not one that anybody can rely on.
    let exit = Some(Exit::of(report)).filter(|exit| *exit != Exit::Pass).unwrap_or(Exit::Unproven);
    written.map(drop).map_err(|diagnostic| Failure { exit, diagnostics: vec![diagnostic] })
}
