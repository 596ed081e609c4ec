//! Finds the recorded exchange that a request stands for, when it matches none.

use std::collections::HashSet;

use parity_diff::Diff;

use crate::plan::Asker;
use crate::record::RequestRecord;
use crate::recording::{Recording, Role};

/// How many recorded requests one is weighed against.
const MAX_RIVALS: usize = 50;

pub(crate) struct NearMatch {
    pub(crate) entry: usize,
    pub(crate) apart: Diff,
}

fn exchanges(recording: &Recording) -> impl Iterator<Item = (usize, &RequestRecord)> {
    let entries = recording.entries.iter().enumerate();
    entries.filter(|(_, entry)| matches!(entry.role, Role::Exchange(_))).map(|(at, entry)| (at, &entry.asked))
}

/// In a shadow, the recording may be the candidate's, and legacy's conversation is still the first.
fn near(recording: &Recording, entry: usize, asked: &RequestRecord, asker: Asker) -> Option<NearMatch> {
    let mut sides = [&recording.entries[entry].asked, asked];
    sides.rotate_left(usize::from(asker == Asker::Legacy && asked.conversation.is_some()));
    Some(NearMatch { entry, apart: recording.compare(sides)? })
}

/// The exchange whose reply lets the program go on. There is none for a request that seems to be a further one.
pub(crate) fn to_answer(
    recording: &Recording,
    asked: &RequestRecord,
    asker: Asker,
    used: &HashSet<usize>,
) -> Option<NearMatch> {
    fn progress(asked: &RequestRecord) -> Option<&str> {
        Some(&asked.conversation.as_ref()?.progress)
    }
    let route = asked.route();
    let mut rivals: Vec<_> = exchanges(recording)
        .filter(|(_, recorded)| recorded.route() == route)
        .map(|(entry, recorded)| (progress(recorded) != progress(asked), used.contains(&entry), entry))
        .collect();
    rivals.sort_unstable();
    let is_astray = rivals.first()?.0;
    let compared = rivals.into_iter().take_while(|it| it.0 == is_astray).take(MAX_RIVALS);
    let compared = compared.filter_map(|(_, was_used, entry)| {
        let near = near(recording, entry, asked, asker)?;
        Some(((count_in(&near, "turns"), near.apart.blocking(), was_used, entry), near))
    });
    let ((in_turns, _, was_used, _), near) = compared.min_by_key(|(rank, _)| *rank)?;
    let has_same_past = !is_astray && progress(asked).is_some_and(|said| !said.is_empty());
    let openings = exchanges(recording).filter(|(_, recorded)| progress(recorded) == Some(""));
    // A further conversation before legacy's only one is told from it by its tools or its settings too.
    let is_only_opening = used.is_empty()
        && openings.count() == 1
        && near.apart.blocking() == in_turns + count_in(&near, "instructions");
    let is_another =
        in_turns > 0 && count_in(&near, "instructions") > 0 && !has_same_past && !is_only_opening;
    (!was_used && !is_another).then_some(near)
}

/// How many differences lie in this field of a conversation.
fn count_in(near: &NearMatch, field: &str) -> usize {
    near.apart
        .listed()
        .filter(|it| it.path.strip_prefix("$[0].").is_some_and(|it| it.starts_with(field)))
        .count()
}

/// The exchange against which a miss is explained. Those that the side never had come first, and among them those at
/// the same path.
pub(crate) fn to_explain(
    recording: &Recording,
    asked: &RequestRecord,
    asker: Asker,
    taken: &HashSet<usize>,
) -> Option<NearMatch> {
    let is_elsewhere = |recorded: &RequestRecord| match asked.conversation {
        Some(_) => recorded.conversation.is_none(),
        None => recorded.request.path != asked.request.path,
    };
    let mut rivals: Vec<_> = exchanges(recording)
        .map(|(entry, it)| (it.document != asked.document, is_elsewhere(it), taken.contains(&entry), entry))
        .collect();
    rivals.sort_unstable();
    let compared = rivals.into_iter().take(MAX_RIVALS).filter_map(|(_, is_elsewhere, was_taken, entry)| {
        let near = near(recording, entry, asked, asker)?;
        Some(((near.apart.blocking() > 0, is_elsewhere, was_taken, near.apart.blocking(), entry), near))
    });
    compared.min_by_key(|(rank, _)| *rank).map(|(_, near)| near)
}
