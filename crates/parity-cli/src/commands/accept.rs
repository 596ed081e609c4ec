//! `parity accept`.

use std::path::PathBuf;

use parity_app::accept::Acceptance;
use parity_app::accept::{self, AcceptRequest};
use parity_app::{CommandStatus, Failure};
use parity_config::waivers::{Example, NewWaiver};
use parity_report::{WaiverClass, count};

use crate::arguments::filled;
use crate::console::Console;
use crate::terminal::print_lines;

/// How many of a cause's cases are named.
const MAX_NAMED: usize = 5;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity accept --reason 'Not ported yet' --dry-run
  parity accept --cause 3f9a1c2e --class intended --reason 'Errors are worded anew'
  parity accept --case 'export/*' --owner data-team --expires 2030-01-31 --reason 'Needs a schema'
  parity accept --prune";

#[derive(Debug, clap::Args)]
pub(crate) struct AcceptArgs {
    /// Why you accept these differences. It is required, unless you only give --prune.
    #[arg(long, value_name = "TEXT", required_unless_present = "prune", allow_hyphen_values = true, value_parser = filled)]
    reason: Option<String>,
    /// The kind of waiver: `intended`, `legacy-bug` or `to-do` [default: to-do, or the class of the waiver that
    /// is renewed].
    #[arg(long, value_parser = class, requires = "reason")]
    class: Option<WaiverClass>,
    /// Who is responsible for these differences.
    #[arg(long, value_name = "NAME", value_parser = filled, requires = "reason")]
    owner: Option<String>,
    /// The last day on which the waivers apply, as YYYY-MM-DD.
    #[arg(long, value_name = "DATE", requires = "reason")]
    expires: Option<String>,
    /// Accept only the differences of the cases whose id or name matches. May be repeated.
    #[arg(long = "case", value_name = "GLOB", allow_hyphen_values = true, requires = "reason")]
    cases: Vec<String>,
    /// Accept only the differences of this cause, by the id that the run printed. May be repeated.
    #[arg(long = "cause", alias = "group", value_name = "ID", requires = "reason")]
    groups: Vec<String>,
    /// Remove from the waivers each difference that the last run no longer had.
    #[arg(long)]
    prune: bool,
    /// Print what would be accepted or pruned, and write nothing.
    #[arg(long)]
    dry_run: bool,
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder that holds the last run's report [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

fn class(text: &str) -> Result<WaiverClass, &'static str> {
    WaiverClass::named(text).ok_or("use `intended`, `legacy-bug` or `to-do`")
}

pub(crate) fn accept(arguments: AcceptArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let AcceptArgs { reason, class, owner, expires, cases, groups, prune, dry_run, config, out } = arguments;
    let request = AcceptRequest { reason, class, owner, expires, cases, groups, prune, dry_run, config, out };
    let done = accept::accept(&request, console)?;
    print_lines(&describe(&request, &done));
    Ok(if done.refused.is_empty() { CommandStatus::Pass } else { CommandStatus::Fail })
}

fn describe(request: &AcceptRequest, done: &Acceptance) -> Vec<String> {
    let verb =
        |did: &str, would: &str| if request.dry_run { format!("would {would}") } else { did.to_owned() };
    let mut lines: Vec<_> =
        done.added.iter().flat_map(|(waiver, examples)| cause(waiver, examples)).collect();
    lines.extend(done.refused.iter().map(|(case, cause)| format!("cannot accept {case}: {cause}")));
    if let Some(past) = &done.past_expiry {
        lines.push(format!("warning: {past} is in the past, so these waivers fail the next run"));
    }
    if request.reason.is_some() {
        let instead = match done.replaced {
            0 => String::new(),
            replaced => format!(", in place of {replaced} accepted before"),
        };
        let added = done.added.iter().map(|(waiver, _)| differences(waiver)).sum();
        let (added, cases) = (count(added, "difference"), count(done.cases, "case"));
        lines.push(format!("{} {added} in {cases}{instead}", verb("accepted", "accept")));
        if done.added.is_empty() && done.refused.is_empty() && done.had_waivers {
            lines.push(format!("to change a waiver that still applies, edit {}", done.file));
        }
        if done.unproven_cases > 0 {
            lines.push(format!(
                "{} could not be compared, and a waiver cannot excuse that",
                count(done.unproven_cases, "case")
            ));
        }
    }
    if request.prune {
        lines.push(format!("{} {}", verb("pruned", "prune"), count(done.pruned, "difference")));
    }
    if done.renamed > 0 {
        lines.push(format!(
            "{} the id of {}",
            verb("updated", "update"),
            count(done.renamed, "renamed case")
        ));
    }
    if done.is_changed {
        lines.push(format!("{} {}", verb("wrote", "write"), done.file));
    }
    lines
}

/// What is accepted of one cause, and then an empty line.
fn cause(waiver: &NewWaiver, examples: &[Example]) -> Vec<String> {
    let NewWaiver { title, decision, cases } = waiver;
    let heading: Vec<_> = [&decision.cause, title].into_iter().flatten().map(String::as_str).collect();
    let named: Vec<_> = cases.iter().take(MAX_NAMED).map(|it| &*it.case).collect();
    let more = cases.len() - named.len();
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    let extent = format!("  {} in {}{more}", count(differences(waiver), "difference"), named.join(", "));
    let mut lines = vec![heading.join(" "), extent];
    for Example { place, legacy, candidate } in examples {
        lines.push(format!("  {place}"));
        lines.extend(legacy.iter().map(|value| format!("    - {value}")));
        lines.extend(candidate.iter().map(|value| format!("    + {value}")));
    }
    lines.push(String::new());
    lines
}

fn differences(waiver: &NewWaiver) -> usize {
    waiver.cases.iter().map(|case| case.digests.len()).sum()
}
