//! Runs legacy several times in one case, for `parity noise`.

use std::io::Read;
use std::time::{Duration, Instant, SystemTime};

use parity_diff::Input;
use parity_evaluate::CaseContext;
use parity_evaluate::capture::{Capture, Defect};
use parity_report::{CaseReport, CaseStatus, Which};
use parity_selfcheck::noise::Series;
use parity_selfcheck::{Output, series};

use super::summary;
use crate::driver::{Abort, CaseRun, Role, Worker};

/// How much of each output is searched for the time.
const SEARCHED_BYTES: u64 = 64 << 10;

/// Where one order moves, others may, and a race can go the same way many times. So such a case runs more often.
const MORE_FOR_RACES: usize = 4;

/// Leaves the case `covered` once its outputs are with the run's samples.
pub(super) fn sample(
    case_run: &CaseRun<'_>,
    times: usize,
    worker: &mut Worker<'_>,
    report: &mut CaseReport,
) -> Result<(), Abort> {
    let (context, case) = (case_run.session.context, case_run.case);
    let Some(samples) = context.samples.filter(|_| context.project.starts(case, Which::Legacy)) else {
        report.reason = Some("it runs on one side only, so nothing in it is compared".to_owned());
        return Ok(());
    };
    let first = case_run.run(Which::Legacy, worker, Role::Baseline)?;
    // Runs within one second would show no noise in a clock that counts seconds.
    let next_second =
        (case.call.is_none() && shows_the_time(&first)).then(|| Instant::now() + Duration::from_secs(1));
    let mut captures = vec![first];
    let program_names = &case_run.program_names(None);
    let judged = CaseContext { program_names, ..case_run.context() };
    let comparators = || case.targets.iter().map(|target| series::comparator(&judged, target));
    let all_of = |captures: &[Capture]| -> Vec<_> {
        comparators().map(|comparator| series::of(&judged, comparator, &Vec::from_iter(captures))).collect()
    };
    let mut wanted = times;
    // A request without a reply may be noise too, but any other defect will only come again.
    while captures.len() < wanted
        && captures.iter().all(|it| matches!(it.defect, None | Some(Defect::Unanswered(_))))
    {
        if let Some(then) = next_second
            && captures.len() + 1 == times
        {
            std::thread::sleep(then.saturating_duration_since(Instant::now()));
        }
        captures.push(case_run.run(Which::Legacy, worker, Role::Baseline)?);
        let is_done = captures.len() == times && captures.iter().all(|it| it.defect.is_none());
        if is_done && all_of(&captures).iter().any(Series::has_moved) {
            wanted = times * MORE_FOR_RACES;
        }
    }
    if let Some((flawed, defect)) =
        captures.iter().find_map(|capture| Some((capture, capture.defect.clone()?)))
    {
        report.legacy = Some(summary::side(case_run, flawed));
        samples.add_unanswered(comparators().filter_map(|comparator| {
            let service = comparator.target.source.service()?;
            let lineup: Vec<_> = captures.iter().map(|capture| unanswered(capture, service)).collect();
            let lineups = if lineup.iter().any(Output::is_empty) { Vec::new() } else { vec![lineup] };
            Some(Series { case: case.id.clone(), lineups, comparator })
        }));
        return Err(defect.into());
    }
    let mut all = all_of(&captures);
    all.iter_mut().try_for_each(|one| series::preserve(one, || samples.fresh_path()))?;
    samples.add(all);
    (report.status, report.reason) = (CaseStatus::Covered, None);
    Ok(())
}

fn unanswered(capture: &Capture, service: &str) -> Output {
    let misses =
        capture.traffic.misses.iter().filter(|(name, miss)| name == service && !miss.document.is_empty());
    Output::Bytes(misses.flat_map(|(_, miss)| [&miss.document, "\n"]).collect::<String>().into())
}

/// Whether an output or a file's name has a time of day, or the present count of seconds since 1970. Binary
/// content may hold either unseen.
fn shows_the_time(capture: &Capture) -> bool {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let (epoch, day) = ((now / 10_000).to_string(), parity_config::ownership::day_of(SystemTime::now()));
    let marks = [epoch, day[..7].replace('-', ""), day[..7].to_owned()];
    let has_time = |text: &[u8]| {
        let is_clock = |part: &[u8]| {
            matches!(part, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'6', b'0'..=b'9'])
        };
        text.windows(7).any(is_clock)
            || marks.iter().any(|mark| memchr::memmem::find(text, mark.as_bytes()).is_some())
    };
    let streams = capture.runs.iter().flat_map(|run_result| {
        [run_result.stdout(), run_result.stderr(), run_result.responses()].map(|it| it.input())
    });
    let files = capture
        .files
        .changes
        .keys()
        .filter_map(|name| capture.files.after.get(name)?.file().map(Input::File));
    capture.files.changes.keys().any(|name| has_time(name.as_os_str().as_encoded_bytes()))
        || streams.chain(files).any(|input| {
            let mut start = Vec::new();
            input.open().and_then(|content| content.take(SEARCHED_BYTES).read_to_end(&mut start)).is_ok()
                && (has_time(&start) || start.contains(&0))
        })
}
