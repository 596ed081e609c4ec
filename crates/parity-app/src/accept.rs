//! `parity accept`.

use std::collections::HashSet;
use std::io::{self};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::project::{self, CaseFilter};
use parity_config::waivers::{NewWaiver, Waivers};
use parity_files::{Diagnostic, files, suggest};
use parity_gate::accept::{self, Plan};
use parity_render::visible;
use parity_report::{CaseReport, Difference, Report, WaiverClass, WaiverReport};

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::outputs::out_folder;
use crate::{earlier, lock};

/// How much of each value a waiver shows its reviewer.
const MAX_SHOWN_CHARACTERS: usize = 200;

#[derive(Debug, Default)]
pub struct AcceptRequest {
    /// Without one, nothing is accepted.
    pub reason: Option<String>,
    pub class: Option<WaiverClass>,
    pub owner: Option<String>,
    pub expires: Option<String>,
    pub cases: Vec<String>,
    pub groups: Vec<String>,
    pub prune: bool,
    pub config: Option<PathBuf>,
    pub out: Option<PathBuf>,
}

/// What became of the waivers.
#[derive(Debug)]
pub struct Acceptance {
    pub file: String,
    pub had_waivers: bool,
    pub added: usize,
    /// How many cases the added waivers are for.
    pub cases: usize,
    pub replaced: usize,
    pub pruned: usize,
    /// For each difference that cannot be waived, its case and the cause.
    pub refused: Vec<(String, String)>,
    pub unproven_cases: usize,
    /// The last day of the added waivers, if that is already past.
    pub past_expiry: Option<String>,
}

pub fn accept(request: &AcceptRequest, frontend: &dyn Frontend) -> Result<Acceptance, Failure> {
    let today = parity_config::ownership::day_of(SystemTime::now());
    let expires = request.expires.as_deref().map(parity_config::ownership::date).transpose()?;
    let file = project::load_waivers(request.config.as_deref())?.path;
    let report = earlier::last_run(&out_folder(request.out.as_deref(), request.config.as_deref()))?;
    file.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| unwritable(&file, &error))?;
    let _lock = lock::folder_of(&file, frontend)?;
    // Another `accept` may have changed them before the lock was free.
    let waivers = project::load_waivers(request.config.as_deref())?;
    let Plan { accepted, replaced, refused } =
        if request.reason.is_some() { plan(request, &report, &waivers, &today)? } else { Plan::default() };
    let mut pruned = if request.prune { accept::stale(&report, &waivers) } else { Vec::new() };
    let is_replaced: HashSet<_> = replaced.iter().map(|waiver| (&waiver.case, &waiver.digest)).collect();
    pruned.retain(|waiver| !is_replaced.contains(&(&waiver.case, &waiver.digest)));
    // The values are only for the reviewer, so together they get a quarter of the room that the file has left.
    let value_bytes = waivers.room() / 4 / (2 * accepted.len()).max(1);
    let added: Vec<_> = accepted
        .iter()
        .map(|(case, difference)| {
            let renewed =
                waivers.of_case(&case.id).find(|waiver| difference.digest.as_ref() == Some(&waiver.digest));
            new_waiver(request, expires.as_deref(), renewed, (case, difference), value_bytes)
        })
        .collect();
    if added.len() + pruned.len() > 0 {
        let text = waivers.edited(&[&replaced[..], &pruned].concat(), &added)?;
        waivers.save(&text).map_err(|error| unwritable(&file, &error))?;
    }
    let refusal = |(case, difference): &(&CaseReport, &Difference)| {
        let cause = difference.note.as_deref().unwrap_or("its report has no digests; run it again");
        (case.id.clone(), cause.to_owned())
    };
    Ok(Acceptance {
        file: waivers.name.clone(),
        had_waivers: !waivers.all().is_empty(),
        added: added.len(),
        cases: accepted.chunk_by(|a, b| a.0.id == b.0.id).count(),
        replaced: replaced.len(),
        pruned: pruned.len(),
        refused: refused.iter().map(refusal).collect(),
        unproven_cases: report.tally().unproven,
        past_expiry: expires.clone().filter(|last_day| *last_day < today && !added.is_empty()),
    })
}

fn unwritable(file: &Path, error: &io::Error) -> Failure {
    let cause = Diagnostic::new(format!("cannot write the waivers: {}", files::describe(error)));
    let help = match error.kind() {
        io::ErrorKind::InvalidData => {
            "give a shorter reason, or write a rule for what the differences have in common; the file is as it was"
        }
        _ => "make room there; the file is as it was",
    };
    Failure::unproven(cause.in_file(file).help(help))
}

fn plan<'a>(
    request: &AcceptRequest,
    report: &'a Report,
    waivers: &'a Waivers,
    today: &str,
) -> Result<Plan<'a>, Diagnostic> {
    let ids = || report.cases.iter().map(|case| case.id.as_str());
    let filters: Vec<_> = request.cases.iter().map(|pattern| CaseFilter::new(pattern, ids())).collect();
    if let Some(idle) =
        filters.iter().find(|filter| !report.cases.iter().any(|case| filter.selects(&case.names())))
    {
        return Err(idle.selects_nothing(ids()));
    }
    let groups: Vec<_> = report.groups.iter().map(|group| group.id.as_str()).collect();
    if let Some(unknown) = request.groups.iter().find(|id| !groups.contains(&id.as_str())) {
        let help = if groups.is_empty() {
            "it has no differences to accept".to_owned()
        } else {
            suggest(unknown, &groups[..groups.len().min(20)])
        };
        return Err(Diagnostic::new(format!("the last run has no group `{unknown}`")).help(help));
    }
    Ok(accept::plan(report, waivers, today, |case, difference| {
        (filters.is_empty() || filters.iter().any(|filter| filter.selects(&case.names())))
            && (request.groups.is_empty()
                || difference.group.as_ref().is_some_and(|group| request.groups.contains(group)))
    }))
}

fn new_waiver<'a>(
    request: &'a AcceptRequest,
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
        reason: request.reason.as_deref().unwrap_or_default(),
        class: request.class.or(renewed.map(|old| old.class)).unwrap_or(WaiverClass::ToDo),
        owner: request.owner.as_deref().or_else(|| renewed?.owner.as_deref()),
        expires,
    }
}

/// On one line, so that the file stays a list that a reviewer can scan.
fn visible_value(text: &str) -> String {
    visible::line(&text.replace('\n', "\\n"))
}
