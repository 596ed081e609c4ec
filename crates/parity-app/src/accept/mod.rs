//! `parity accept`.

mod examples;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::project::{self, CaseFilter};
use parity_config::waivers::{CaseDigests, Decision, Edit, Example, NewWaiver, Waivers};
use parity_files::{Diagnostic, files, suggest};
use parity_gate::accept::{self, Accepted, Plan};
use parity_report::{CaseReport, Difference, Report, WaiverClass};

use self::examples::Examples;
use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::outputs::out_folder;
use crate::{earlier, lock};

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
    /// Whether to leave the file as it is.
    pub dry_run: bool,
    pub config: Option<PathBuf>,
    pub out: Option<PathBuf>,
}

/// What became of the waivers.
#[derive(Debug)]
pub struct Acceptance {
    pub file: String,
    pub had_waivers: bool,
    /// Whether the file changed, or would have.
    pub is_changed: bool,
    /// What was accepted, by cause, with the examples of each.
    pub added: Vec<(NewWaiver, Vec<Example>)>,
    /// How many cases that is in.
    pub cases: usize,
    /// These two count differences.
    pub replaced: usize,
    pub pruned: usize,
    /// How many cases the file had under an old id.
    pub renamed: usize,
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
    let lock = || {
        file.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| unwritable(&file, &error))?;
        lock::folder_of(&file, frontend)
    };
    let _lock = (!request.dry_run).then(lock).transpose()?;
    // Another `accept` may have changed them before the lock was free.
    let waivers = project::load_waivers(request.config.as_deref())?;
    let Plan { accepted, replaced, refused } =
        if request.reason.is_some() { plan(request, &report, &waivers, &today)? } else { Plan::default() };
    let stale = if request.prune { accept::stale(&report, &waivers) } else { HashSet::new() };
    let added = new_waivers(request, expires.as_ref(), &report, &accepted);
    let examples = Examples::new(&report, added.len());
    let edit = Edit {
        removed: &replaced | &stale,
        added: &added,
        cases: cases_now(&report, &waivers),
        examples: &|cases| examples.pick(cases),
    };
    let text = waivers.edited(&edit)?;
    if let Some(text) = text.as_ref().filter(|_| !request.dry_run) {
        waivers.save(text).map_err(|error| unwritable(&file, &error))?;
    }
    let refusal = |(case, difference): &(&CaseReport, &Difference)| {
        let cause = difference
            .note
            .as_deref()
            .unwrap_or("its report has no digests of differences; run `parity run` again");
        (case.id.clone(), cause.to_owned())
    };
    Ok(Acceptance {
        file: waivers.name.clone(),
        had_waivers: !waivers.all().is_empty(),
        is_changed: text.is_some(),
        added: added.iter().map(|new| (new.clone(), examples.pick(&new.cases))).collect(),
        cases: accepted.chunk_by(|a, b| a.case.id == b.case.id).count(),
        replaced: replaced.len(),
        pruned: edit.removed.len() - replaced.len(),
        renamed: edit.cases.iter().filter(|(written, (id, _))| text.is_some() && *written != id).count(),
        refused: refused.iter().map(refusal).collect(),
        unproven_cases: report.tally().unproven,
        past_expiry: expires.clone().filter(|last_day| *last_day < today && !added.is_empty()),
    })
}

fn unwritable(file: &Path, error: &io::Error) -> Failure {
    let cause = Diagnostic::new(format!("cannot write the waivers: {}", files::describe(error)));
    let help = match error.kind() {
        io::ErrorKind::InvalidData => {
            "write a rule for what the differences have in common; the waivers file was not changed"
        }
        _ => "free some disk space; the waivers file was not changed",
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
        return Err(Diagnostic::new(format!("the last run has no cause `{unknown}`")).help(help));
    }
    let is_picked =
        |case: &&CaseReport| filters.is_empty() || filters.iter().any(|filter| filter.selects(&case.names()));
    Ok(accept::plan(report.cases.iter().filter(is_picked), waivers, today, |group| {
        request.groups.is_empty() || request.groups.iter().any(|id| Some(&**id) == group)
    }))
}

/// One for each cause, in the report's order. Renewals of waivers with other classes or owners stay apart.
fn new_waivers(
    request: &AcceptRequest,
    expires: Option<&String>,
    report: &Report,
    accepted: &[Accepted<'_>],
) -> Vec<NewWaiver> {
    let groups: HashMap<_, _> =
        report.groups.iter().enumerate().map(|(at, group)| (&*group.id, at)).collect();
    let (mut waivers, mut places) = (Vec::new(), HashMap::new());
    for &Accepted { case, digest, group, renews } in accepted {
        let class = request.class.or(renews.map(|old| old.class)).unwrap_or_default();
        let owner = request.owner.as_ref().or_else(|| renews?.owner.as_ref());
        let place = *places.entry((group, class, owner)).or_insert_with(|| {
            let decision = Decision {
                cause: group.map(str::to_owned),
                reason: request.reason.as_deref().unwrap_or_default().trim().to_owned(),
                class,
                owner: owner.cloned(),
                expires: expires.cloned(),
            };
            let title = group.and_then(|id| Some(report.groups[*groups.get(id)?].title.clone()));
            waivers.push(NewWaiver { title, decision, cases: Vec::new() });
            waivers.len() - 1
        });
        match waivers[place].cases.last_mut().filter(|last| last.case == case.id) {
            Some(last) => last.digests.push(digest.to_owned()),
            None => waivers[place].cases.push(CaseDigests {
                case: case.id.clone(),
                input: input_digest(case).map(str::to_owned),
                digests: vec![digest.to_owned()],
            }),
        }
    }
    waivers.sort_by_key(|new| new.decision.cause.as_deref().and_then(|id| groups.get(id).copied()));
    waivers
}

/// For each id in the file, the id and the input that the report has for its case.
fn cases_now<'a>(report: &'a Report, waivers: &Waivers) -> HashMap<&'a str, (&'a str, Option<&'a str>)> {
    let each = report.cases.iter().flat_map(|case| {
        case.waivers.iter().map(move |waiver| (waiver.written_case(), (&*case.id, input_digest(case))))
    });
    each.filter(|(written, _)| waivers.of_case(written).next().is_some()).collect()
}

fn input_digest(case: &CaseReport) -> Option<&str> {
    case.input.as_ref()?.digest.as_deref()
}
