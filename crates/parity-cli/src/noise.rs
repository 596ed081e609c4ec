//! `parity noise`.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::builder::RangedU64ValueParser;
use parity_config::project::{self, Purpose, Request};
use parity_runner::{Cancel, Event};

use crate::exit::Exit;
use crate::failure::Failure;
use crate::project_args::{CaseArgs, ProjectArgs};
use crate::terminal::Terminal;
use crate::{check, signals};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity noise
  parity noise --runs 10 --case 'tier1/*'
  parity noise >>parity.yaml";

#[derive(Debug, clap::Args)]
pub(crate) struct NoiseArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    cases: CaseArgs,
    /// How often legacy runs in each case. Where the order of its output moves, it runs four times as often.
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = RangedU64ValueParser::<usize>::new().range(2..=100))]
    runs: usize,
}

/// Only the YAML goes to stdout, so that it can be appended to a file.
pub(crate) fn noise(arguments: &NoiseArgs, cancel: &Cancel) -> Result<Exit, Failure> {
    let request =
        Request { purpose: Purpose::Noise(arguments.runs), ..arguments.cases.request(&arguments.project) };
    let (project, options) = (project::load(&request)?, arguments.cases.options(&arguments.project));
    let mut terminal = Terminal::on_stderr();
    if options.allows_side_effects {
        terminal.warn("side effects are allowed: whatever legacy does really happens, once for each run");
    }
    check::expired_rules(&project).iter().for_each(|warning| terminal.warn(warning));
    // A cancelled command waits for legacy to be stopped, but not for what it printed to be studied.
    let is_running = Arc::new(AtomicBool::new(false));
    let (running, cancelled, mut progress) =
        (Arc::clone(&is_running), cancel.clone(), terminal.for_progress());
    let find = move || {
        let found = parity_runner::find_noise(project, &options, &cancelled, &mut |event| {
            running.store(!matches!(event, Event::Concluded(_)), Ordering::SeqCst);
            progress.show(event);
        })?;
        std::io::Result::Ok(Some(found))
    };
    let gives_up = || (cancel.is_set() && !is_running.load(Ordering::SeqCst)).then_some(None);
    let found = signals::abandonable(find, gives_up).map_err(|error| Failure {
        exit: Exit::Unproven,
        diagnostics: vec![parity_files::Diagnostic::new(format!(
            "legacy cannot be run against itself: {error}"
        ))],
    })?;
    let Some((report, proposal)) = found.filter(|(report, _)| !report.cancelled) else {
        terminal.warn(parity_runner::CANCELLED);
        return Ok(Exit::Cancelled);
    };
    if !proposal.entries.is_empty() {
        // The line break ends a file that has none. A reader that has gone away changes nothing.
        let _ = write!(std::io::stdout(), "\n{}", proposal.to_yaml());
    }
    let is_complete = report.tally().covered > 0
        && proposal.unexplained.is_empty()
        && !report.layers.iter().any(|layer| layer.status.stops_the_run());
    terminal.conclude_noise(&report, &proposal, arguments.runs, is_complete);
    Ok(if is_complete { Exit::Pass } else { Exit::Unproven })
}
