//! Gathers the blocking differences by what seems to cause them. This never bears on a verdict.

pub mod caches;
mod cause;
mod content;
mod conversation;
mod endings;
mod findings;
mod input;
mod message;
mod origin;
mod place;
mod shorten;
mod statuses;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

pub use cause::{Cause, CauseKind};
pub use endings::reports_a_fault;
use parity_report::{CaseDifference, CaseReport, CaseStatus, Difference, Group};

/// The cause of one of the case's differences.
///
/// Besides the differences it reads `input`, to know which words are the input's, and each side's
/// ending, `stdout` and `stderr`.
pub fn cause_of(case: &CaseReport, difference: &Difference) -> Cause {
    if let Some(cache) = caches::cache_of(&difference.target) {
        return Cause::new(CauseKind::Cache, &[], caches::title(&[cache].into()));
    }
    // One that does not lead may follow from how the side ended.
    let is_led = case.differences.first().is_some_and(|first| first.summary.is_some() && !first.waived);
    if let Some(cause) = conversation::cause(conversation::origin(case, difference).unwrap_or(difference)) {
        return endings::of(case, difference).filter(|_| !is_led).unwrap_or(cause);
    }
    // A request that had no reply is why all else differs. Those lead the list.
    let leading = case.differences.first().filter(|first| !first.waived);
    if let Some(miss) = [Some(difference), leading].into_iter().flatten().find(|it| is_miss(it)) {
        let title =
            format!("the candidate sends a request that was not recorded: {}", what_missed(case, miss));
        return Cause::titled(CauseKind::Output, title);
    }
    let difference = origin::of(case, difference).unwrap_or(difference);
    let of_ending = endings::of(case, difference);
    match (of_ending, &difference.digest, &difference.note) {
        (Some(cause), ..) if cause.kind <= CauseKind::Hang => cause,
        (_, None, Some(note)) => {
            // What follows these counts what one case did.
            let demand =
                note.split("; this is the first").next().and_then(|it| it.split(" times, not ").next());
            Cause::new(CauseKind::Assertion, &[demand.unwrap_or(note)], note.clone())
        }
        (of_ending, ..) => {
            of_ending.or_else(|| statuses::of(difference)).unwrap_or_else(|| content::of(case, difference))
        }
    }
}

fn is_miss(difference: &Difference) -> bool {
    let is_unanswered =
        |note: &String| note.contains("recorded") || note.contains("no scripted reply was left");
    difference.target.starts_with("requests:") && difference.note.as_ref().is_some_and(is_unanswered)
}

fn what_missed(case: &CaseReport, miss: &Difference) -> String {
    match &*miss.path {
        "$" => format!("there is one too many {}", place::of(case, miss)),
        _ => content::of_change(case, miss),
    }
}

/// The differences of one cause, by their places in the run.
struct Members {
    cause: Cause,
    differences: usize,
    cases: usize,
    /// A case's differences come together, so it is counted when this changes.
    last_case: usize,
    smallest: Rank,
}

/// The sizes of a difference's input and of itself, its case, and its place among those that block.
type Rank = (u64, usize, usize, usize);

impl Members {
    fn add(&mut self, differences: usize, case: usize) {
        self.differences += differences;
        self.cases += usize::from(std::mem::replace(&mut self.last_case, case) != case);
    }
}

/// Leaves a case with the differences that a report lists in full, and the digests and causes of the others.
pub fn shorten(case: &mut CaseReport) {
    shorten::shorten(case, cause_of);
}

/// Marks each difference that is not waived with its group, and returns the groups.
pub(crate) fn assign(cases: &mut [CaseReport]) -> Vec<Group> {
    let mut all: HashMap<String, Members> = HashMap::new();
    for (index, case) in cases.iter_mut().enumerate() {
        let (input_size, mut ids) = (input::size(case), Vec::new());
        for (place, difference) in case.blocking().enumerate() {
            ids.push((case.status == CaseStatus::Diverged && !difference.waived).then(|| {
                let size = if origin::of(case, difference).is_some() {
                    usize::MAX
                } else if difference.summary.is_some() {
                    // The earliest turn is the best example.
                    0
                } else {
                    difference.size_as_example()
                };
                let rank = (input_size, size, index, place);
                join(&mut all, cause_of(case, difference), rank, 1)
            }));
        }
        case.blocking_mut().zip(ids).for_each(|(difference, id)| difference.group = id);
        let mut omitted = std::mem::take(&mut case.omitted);
        for omitted in omitted.iter_mut().filter(|it| case.status == CaseStatus::Diverged && !it.waived) {
            let count = omitted.digests.len();
            match omitted.group.as_ref().and_then(|id| all.get_mut(id)) {
                Some(members) => members.add(count, index),
                // The case has more causes than it lists differences.
                None => {
                    let rank = (u64::MAX, usize::MAX, index, usize::MAX);
                    omitted.group =
                        Some(join(&mut all, cause_of(case, &Difference::unlisted()), rank, count));
                }
            }
        }
        case.omitted = omitted;
    }
    let mut all: Vec<_> = all.into_values().collect();
    // Caches come first: one line hides them, and until then they hide which cases really differ.
    all.sort_by_cached_key(|Members { cause, cases: count, differences, smallest, .. }| {
        // Among causes that are as common, the point at which a conversation parts comes first.
        let (.., case, place) = *smallest;
        let leads = place == 0 && cases[case].differences.first().is_some_and(|it| it.summary.is_some());
        (
            cause.kind != CauseKind::Cache,
            cause.symptom,
            Reverse((*count, leads, *differences)),
            cause.id.clone(),
        )
    });
    all.into_iter().map(|members| group(members, cases)).collect()
}

/// Adds `count` differences of one case to those of their cause, and returns its id.
fn join(all: &mut HashMap<String, Members>, cause: Cause, rank: Rank, count: usize) -> String {
    let (id, (.., case, _)) = (cause.id.clone(), rank);
    let first =
        || Members { cause: cause.clone(), differences: 0, cases: 1, last_case: case, smallest: rank };
    let members = all.entry(id.clone()).or_insert_with(first);
    members.add(count, case);
    if rank < members.smallest {
        (members.smallest, members.cause) = (rank, cause);
    }
    id
}

fn group(members: Members, all: &[CaseReport]) -> Group {
    let Members { cause: Cause { id, mut title, symptom, kind }, differences, cases, smallest, .. } = members;
    if kind == CauseKind::Cache {
        let own = all.iter().flat_map(CaseReport::blocking).filter(|it| it.group.as_ref() == Some(&id));
        title = caches::title(&own.filter_map(|it| caches::cache_of(&it.target)).collect::<BTreeSet<_>>());
    }
    let (.., case, place) = smallest;
    let listed = all[case].blocking().nth(place).cloned();
    let difference = Difference { change: None, ..listed.unwrap_or_else(Difference::unlisted) };
    let example = CaseDifference { case: all[case].id.clone(), difference };
    Group { id, title, symptom, differences, cases, example }
}
