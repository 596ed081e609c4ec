//! `parity accept`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::project::{self, CaseFilter};
use parity_config::waivers::{NewWaiver, Waivers};
use parity_files::{Diagnostic, files, suggest};
use parity_gate::accept::{self, Plan};
use parity_render::visible;
use parity_report::{CaseReport, Difference, Report, WaiverClass, WaiverReport, count};

use crate::exit::Exit;
use crate::failure::Failure;
use crate::project_args::{filled, out_folder};
use crate::terminal::Fenced;
use crate::{earlier, lock};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity accept --reason 'Not ported yet'
  parity accept --group 3f9a1c2e --class intended --reason 'Errors are worded anew'
  parity accept --case 'export/*' --owner data-team --expires 2030-01-31 --reason 'Waits for the new schema'
  parity accept --prune";
/// How much of each value a waiver shows its reviewer.
const MAX_SHOWN_CHARACTERS: usize = 200;

#[derive(Debug, clap::Args)]
pub(crate) struct AcceptArgs {
    /// Why these differences may stand.
    #[arg(long, value_name = "TEXT", required_unless_present = "prune", allow_hyphen_values = true, value_parser = filled)]
    reason: Option<String>,
    /// intended, legacy-bug or to-do [default: that of the waiver which it renews, or else to-do].
    #[arg(long, value_parser = class, requires = "reason")]
    class: Option<WaiverClass>,
    /// Who answers for them.
    #[arg(long, value_name = "NAME", value_parser = filled, requires = "reason")]
    owner: Option<String>,
    /// The last day on which the waivers hold, as YYYY-MM-DD.
    #[arg(long, value_name = "DATE", requires = "reason")]
    expires: Option<String>,
    /// Accept only the differences of the cases whose id or name matches. May be repeated.
    #[arg(long = "case", value_name = "GLOB", allow_hyphen_values = true, requires = "reason")]
    cases: Vec<String>,
    /// Accept only the differences in this group, by the id that the run showed. May be repeated.
    #[arg(long = "group", value_name = "ID", requires = "reason")]
    groups: Vec<String>,
    /// Remove the waivers that no longer applied in the last run.
    #[arg(long)]
    prune: bool,
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where the last run's report is [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

fn class(text: &str) -> Result<WaiverClass, &'static str> {
    WaiverClass::named(text).ok_or("use `intended`, `legacy-bug` or `to-do`")
}

pub(crate) fn accept(arguments: &AcceptArgs) -> Result<Exit, Failure> {
    let today = parity_config::ownership::day_of(SystemTime::now());
    let expires = arguments.expires.as_deref().map(parity_config::ownership::date).transpose()?;
    let file = project::load_waivers(arguments.config.as_deref())?.path;
    let report = earlier::last_run(&out_folder(arguments.out.as_deref(), arguments.config.as_deref()))?;
    file.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| unwritable(&file, &error))?;
    let _lock = lock::folder_of(&file)?;
    // Another `accept` may have changed them before the lock was free.
    let waivers = project::load_waivers(arguments.config.as_deref())?;
    let Plan { accepted, replaced, refused } = if arguments.reason.is_some() {
        plan(arguments, &report, &waivers, &today)?
    } else {
        Plan::default()
    };
    let mut pruned = if arguments.prune { accept::stale(&report, &waivers) } else { Vec::new() };
    let is_replaced: HashSet<_> = replaced.iter().map(|waiver| (&waiver.case, &waiver.digest)).collect();
    pruned.retain(|waiver| !is_replaced.contains(&(&waiver.case, &waiver.digest)));
    // The values are only for the reviewer, so together they get a quarter of the room that the file has left.
    let value_bytes = waivers.room() / 4 / (2 * accepted.len()).max(1);
    let added: Vec<_> = accepted
        .iter()
        .map(|(case, difference)| {
            let renewed =
                waivers.of_case(&case.id).find(|waiver| difference.digest.as_ref() == Some(&waiver.digest));
            new_waiver(arguments, expires.as_deref(), renewed, (case, difference), value_bytes)
        })
        .collect();
    if added.len() + pruned.len() > 0 {
        let text = waivers.edited(&[&replaced[..], &pruned].concat(), &added)?;
        waivers.save(&text).map_err(|error| unwritable(&file, &error))?;
    }

    let mut stdout = Fenced::new(anstream::stdout());
    let mut say = |line: String| _ = writeln!(stdout, "{}", visible::line(&line));
    for (case, difference) in &refused {
        say(format!(
            "cannot accept {}: {}",
            case.id,
            difference.note.as_deref().unwrap_or("its report has no digests; run it again")
        ));
    }
    if let Some(past) = expires.as_ref().filter(|last_day| **last_day < today && !added.is_empty()) {
        say(format!("warning: {past} is past, so these waivers fail the next run"));
    }
    let cases = accepted.chunk_by(|a, b| a.0.id == b.0.id).count();
    if arguments.reason.is_some() {
        let instead = if replaced.is_empty() {
            String::new()
        } else {
            format!(", in place of {}", count(replaced.len(), "waiver"))
        };
        say(format!("accepted {} in {}{instead}", count(added.len(), "difference"), count(cases, "case")));
    }
    if arguments.reason.is_some() && added.is_empty() && refused.is_empty() && !waivers.all().is_empty() {
        say(format!("to change a waiver that is in force, edit {}", waivers.name));
    }
    if let (Some(_), unproven @ 1..) = (&arguments.reason, report.tally().unproven) {
        say(format!("{} could not be compared, and no waiver excuses that", count(unproven, "case")));
    }
    if arguments.prune {
        say(format!("pruned {}", count(pruned.len(), "waiver")));
    }
    if added.len() + pruned.len() > 0 {
        say(format!("wrote {}", waivers.name));
    }
    Ok(if refused.is_empty() { Exit::Pass } else { Exit::Fail })
}

fn unwritable(file: &Path, error: &io::Error) -> Failure {
    let cause = Diagnostic::new(format!("cannot write the waivers: {}", files::describe(error)));
    let help = match error.kind() {
        io::ErrorKind::InvalidData => {
            "give a shorter reason, or write a rule for what the differences have in common; the file is as it was"
        }
        _ => "make room there; the file is as it was",
    };
    Failure { exit: Exit::Unproven, diagnostics: vec![cause.in_file(file).help(help)] }
}

fn plan<'a>(
    arguments: &AcceptArgs,
    report: &'a Report,
    waivers: &'a Waivers,
    today: &str,
) -> Result<Plan<'a>, Diagnostic> {
    let ids = || report.cases.iter().map(|case| case.id.as_str());
    let filters: Vec<_> = arguments.cases.iter().map(|pattern| CaseFilter::new(pattern, ids())).collect();
    if let Some(idle) =
        filters.iter().find(|filter| !report.cases.iter().any(|case| filter.selects(&case.names())))
    {
        return Err(idle.selects_nothing(ids()));
    }
    let groups: Vec<_> = report.groups.iter().map(|group| group.id.as_str()).collect();
    if let Some(unknown) = arguments.groups.iter().find(|id| !groups.contains(&id.as_str())) {
        let help = if groups.is_empty() {
            "it has no differences to accept".to_owned()
        } else {
            suggest(unknown, &groups[..groups.len().min(20)])
        };
        return Err(Diagnostic::new(format!("the last run has no group `{unknown}`")).help(help));
    }
    Ok(accept::plan(report, waivers, today, |case, difference| {
        (filters.is_empty() || filters.iter().any(|filter| filter.selects(&case.names())))
            && (arguments.groups.is_empty()
                || difference.group.as_ref().is_some_and(|group| arguments.groups.contains(group)))
    }))
}

fn new_waiver<'a>(
    arguments: &'a AcceptArgs,
    expires: Option<&'a str>,
    renewed: Option<&'a WaiverReport>,
    (case, difference): (&'a CaseReport, &'a Difference),
    value_bytes: usize,
) -> NewWaiver<'a> {
    let [legacy, candidate] = difference.values().map(|value| {
        let shown = value?
            .utf8_chunks()
            .map(|chunk| visible_value(chunk.valid()) + &chunk.invalid().escape_ascii().to_string())
            .collect::<String>();
        let start = format!("{:.MAX_SHOWN_CHARACTERS$}", &shown[..shown.floor_char_boundary(value_bytes)]);
        Some(if start.len() < shown.len() { start + "…" } else { start })
    });
    NewWaiver {
        case: &case.id,
        target: &difference.target,
        path: Some(&*difference.path).filter(|path| *path != "$"),
        legacy,
        candidate,
        digest: difference.digest.as_deref().unwrap_or_default(),
        reason: arguments.reason.as_deref().unwrap_or_default(),
        class: arguments.class.or(renewed.map(|old| old.class)).unwrap_or(WaiverClass::ToDo),
        owner: arguments.owner.as_deref().or_else(|| renewed?.owner.as_deref()),
        expires,
    }
}

/// On one line, so that the file stays a list that a reviewer can scan.
fn visible_value(text: &str) -> String {
    visible::line(&text.replace('\n', "\\n"))
}
