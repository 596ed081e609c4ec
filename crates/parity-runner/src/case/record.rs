//! Runs one side of a case against the real upstreams, and stores the exchanges unless the run failed.

use parity_config::cassette::{Alternative, Cassette, Exchange};
use parity_config::scenario::Ending;
use parity_diff::rule::{Action, Rule};
use parity_diff::{CompareOptions, Format, Input, JsonPath};
use parity_evaluate::alternative_differences;
use parity_evaluate::capture::Capture;
use parity_replay::Matching;
use parity_report::{CaseReport, CaseStatus, Difference, Recording, RecordingChange, Which, count};

use crate::driver::{Abort, CaseRun, Worker, matching};

/// Ids that a model draws anew in each reply, and that later requests repeat.
const CALL_IDS: [&str; 3] = ["$..call_id", "$..tool_call_id", "$..tool_use_id"];
const MAX_LISTED: usize = 20;

/// Leaves the case `covered` when it is recorded now, and `skipped` when it has nothing to record.
pub(super) fn record(
    case_run: &CaseRun<'_>,
    which: Which,
    worker: &mut Worker<'_>,
    report: &mut CaseReport,
) -> Result<(), Abort> {
    let (project, case, old) =
        (case_run.session.context.project, case_run.case, case_run.services.cassette.as_ref());
    if !project.starts(case, which) {
        let reason = match () {
            () if !case.runs_on(which) => "it does not run on that side",
            () if case.call.is_some() => "`calls` are not recorded",
            () => "its replies are scripted",
        };
        report.reason = Some(reason.to_owned());
        return Ok(());
    }
    let capture = super::capture_to_store(case_run, which, worker, report)?;
    // A case that legacy never runs has only the candidate's exchanges.
    let is_alternative = which == Which::Candidate && case.only.is_none();
    if !is_alternative || case_run.session.context.options.asks_upstream {
        rejection(case_run, which, &capture).map_or(Ok(()), Err)?;
    }
    let new = if is_alternative {
        with_alternatives(case_run, &capture, old)
    } else {
        with_exchanges(case_run, &capture, old, report)
    };
    if !project.cassettes.has(&case.id) && new.exchanges.is_empty() && new.alternatives.is_empty() {
        report.reason = Some("it made no request".to_owned());
        return Ok(());
    }
    let differences = old.map(|old| {
        if is_alternative { alternative_differences(&capture.traffic) } else { drift(case_run, old, &new) }
    });
    let is_unchanged = differences.as_ref().is_some_and(Vec::is_empty)
        && old.is_some_and(|old| {
            let has_same_alternatives = !is_alternative || old.alternatives == new.alternatives;
            has_same_alternatives
                && parity_replay::is_unchanged(old, &new, |service| {
                    matching(&project.services, case, service)
                })
        });
    if !is_unchanged {
        new.write(&project.cassettes, &case.id)
            .map_err(|cause| format!("its cassette cannot be stored: {cause}"))?;
    }
    let change = match &differences {
        None => RecordingChange::New,
        Some(differences) if differences.is_empty() || is_alternative => RecordingChange::Same,
        Some(_) => RecordingChange::Changed,
    };
    let differences = differences.unwrap_or_default().into_iter().take(MAX_LISTED).collect();
    report.recording =
        Some(Recording { file: project.cassettes.name_of(&case.id), from: which, change, differences });
    (report.status, report.reason) = (CaseStatus::Covered, None);
    Ok(())
}

/// A key that has expired would otherwise replace a good recording with a refusal.
fn rejection(case_run: &CaseRun<'_>, which: Which, capture: &Capture) -> Option<String> {
    let (Exchange { service, request, response }, _) = capture.traffic.forwarded.last()?;
    let is_expected = case_run.case.expectations(which).any(|expect| expect.ending.is_some());
    let has_failed = capture.endings().into_iter().any(|ending| *ending != Ending::Exited(0));
    let is_rejection =
        matches!(response.status, 401 | 403 | 429 | 500..) || (has_failed && response.status >= 400);
    (is_rejection && !is_expected).then(|| {
        format!(
            "`{service}` answered the last request, `{} {}`, with {}; if that is intended, give the case \
             an `expect` with its `exit_code`",
            request.method, request.path, response.status
        )
    })
}

fn with_exchanges(
    case_run: &CaseRun<'_>,
    capture: &Capture,
    old: Option<&Cassette>,
    report: &mut CaseReport,
) -> Cassette {
    let exchanges: Vec<_> = capture.traffic.forwarded.iter().map(|(exchange, _)| exchange.clone()).collect();
    // An alternative holds only as long as legacy still asks what it stands for.
    let alternatives = old.map_or_else(Vec::new, |old| {
        let old = case_run.session.context.scrubber.requests(old);
        parity_replay::carried_alternatives(&old, &exchanges, |service| {
            matching(&case_run.session.context.project.services, case_run.case, service)
        })
    });
    let dropped = old.map_or(0, |old| old.alternatives.len()) - alternatives.len();
    report.hints.extend((dropped > 0).then(|| {
        format!(
            "{} had to be removed, since legacy no longer makes those requests",
            count(dropped, "alternative")
        )
    }));
    let used = case_run
        .session
        .context
        .project
        .services
        .iter()
        .filter(|service| exchanges.iter().any(|exchange| exchange.service == service.name));
    let notes: Vec<_> = used.filter_map(|service| service.note.as_deref()).collect();
    Cassette { note: (!notes.is_empty()).then(|| notes.join("\n")), exchanges, alternatives }
}

fn with_alternatives(case_run: &CaseRun<'_>, capture: &Capture, old: Option<&Cassette>) -> Cassette {
    let options = case_run.session.context.options;
    let reason = options.reason.clone().unwrap_or_default();
    let alternatives = capture.traffic.forwarded.iter().cloned().map(
        |(Exchange { service, request, response }, instead_of)| Alternative {
            service,
            reason: reason.clone(),
            instead_of,
            request,
            response: options.asks_upstream.then_some(response),
        },
    );
    Cassette { alternatives: alternatives.collect(), ..old.cloned().unwrap_or_default() }
}

/// The old recording is on legacy's side, and the new one on the candidate's.
fn drift(case_run: &CaseRun<'_>, old: &Cassette, new: &Cassette) -> Vec<Difference> {
    let at = |paths: &[&str], action| {
        Rule::At(paths.iter().filter_map(|path| JsonPath::parse(path).ok()).collect(), action)
    };
    let call_ids = at(&CALL_IDS, Action::Ignore);
    // A plain `id` is drawn only in what is sent to a model. Anywhere else it is data.
    let sent_ids = at(&["$[?@.reply.tool_calls].request..id"], Action::Ignore);
    let rules = [&call_ids, &sent_ids, &at(&["$"], Action::Unordered { key: Vec::new() })];
    // What the case's own rules call noise is no drift either.
    let rules_of = |service: &str| {
        let ids = parity_replay::is_a_model(old, service).then(|| at(&["$..id"], Action::Ignore));
        let own = matching(&case_run.session.context.project.services, case_run.case, service);
        Matching { rules: own.rules.into_iter().chain(ids).chain([call_ids.clone()]).collect(), ..own }
    };
    let were = parity_replay::counterparts(old, &new.exchanges, rules_of);
    let mut new = new.clone();
    for (exchange, was) in new.exchanges.iter_mut().zip(were) {
        if let Some(index) = was {
            exchange.request = old.exchanges[index].request.clone();
        }
    }
    let [old, new] = [old, &new].map(parity_replay::for_comparing_recordings);
    differences("recording", [&old, &new], &rules)
}

fn differences(name: &str, [old, new]: [&str; 2], rules: &[&Rule]) -> Vec<Difference> {
    match parity_diff::compare(
        Input::Bytes(old.as_bytes()),
        Input::Bytes(new.as_bytes()),
        &CompareOptions::new(Format::Jsonl, rules),
    ) {
        Ok(outcome) => outcome.listed().map(|found| Difference::of(name, found)).collect(),
        Err(error) => vec![Difference {
            target: name.to_owned(),
            path: "$".to_owned(),
            note: Some(error.to_string()),
            ..Difference::default()
        }],
    }
}
