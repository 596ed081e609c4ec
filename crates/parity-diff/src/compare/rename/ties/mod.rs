//! Finds the places at which two whole cases have identifiers that do not correspond.
//!
//! Any other difference is for the comparison of its own target to report, and may be waived there. Here it is
//! only left out, so that it cannot mislead the search for a labelling.

mod nodes;
mod walk;

use std::cell::Cell;
use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
pub(crate) use nodes::{NAMED_MEMBERS, entries, entries_rule, entry, lines, text};

use self::walk::Walk;
use super::{Ids, label, visit_fields};
use crate::compare::judge::Judge;
use crate::node::Node;
use crate::{Difference, Error, Rule};

pub(crate) struct Found<'a> {
    /// Legacy's identifiers as they first appear, each with the candidate's.
    pub(crate) counterparts: Vec<[&'a [u8]; 2]>,
    pub(crate) broken: Vec<Broken<'a>>,
}

pub(crate) struct Broken<'a> {
    pub(crate) part: usize,
    /// Its path on legacy's side.
    pub(crate) file: Option<&'a [u8]>,
    pub(crate) difference: Difference,
}

/// Each root is a list with one item for each part of the case. `bytes` is their size together.
pub(crate) fn check<'a>(roots: [&'a Node<'a>; 2], rules: &[&Rule], bytes: usize) -> Result<Found<'a>, Error> {
    roots[0]
        .items()
        .iter()
        .zip(roots[1].items())
        .for_each(|(old, new)| leave_out_unshared_fields([old, new]));
    // Only once what else differs is left out can the search be exact, and the order of items be trusted.
    let (found, is_settled, _) = match attempt(roots, rules, bytes) {
        (_, _, true) => attempt(roots, rules, bytes),
        first => first,
    };
    if found.broken.is_empty() || is_settled { Ok(found) } else { Err(Error::Budget) }
}

/// Also says whether the search ended within its budget, and whether anything was left out.
fn attempt<'a>(roots: [&'a Node<'a>; 2], rules: &[&Rule], bytes: usize) -> (Found<'a>, bool, bool) {
    let ids = Ids::number(roots);
    let mut spellings = vec![&[][..]; ids.labels.len()];
    roots.iter().for_each(|root| spell(root, &mut spellings));
    let judge = Judge::new(rules, &ids, bytes);
    let is_settled = label(roots, &ids, &judge, true);
    judge.renew_budget();
    let blank = Ids { labels: vec![Cell::new(0); ids.labels.len()], ..Ids::default() };
    let blind = Judge::new(rules, &blank, bytes);
    blind.is_blind_to_ids.set(true);
    let mut walk = Walk::new(&judge, &blind);
    walk.parts(roots);
    let mut by_label: HashMap<u64, VecDeque<&[u8]>> = HashMap::default();
    let all = || ids.labels.iter().map(Cell::get).zip(spellings.iter().copied());
    all().skip(ids.legacy_count).for_each(|(label, new)| by_label.entry(label).or_default().push_back(new));
    let pairs = all()
        .take(ids.legacy_count)
        .filter_map(|(label, old)| Some([old, by_label.get_mut(&label)?.pop_front()?]));
    (Found { counterparts: pairs.collect(), broken: walk.broken }, is_settled, walk.has_left_out)
}

fn spell<'a>(node: &Node<'a>, spellings: &mut [&'a [u8]]) {
    if let Some((id, text)) = node.id.get().zip(node.scalar_text()) {
        spellings[id as usize] = text;
    }
    node.kept_children().for_each(|child| spell(child, spellings));
}

/// A field that one side never has would make every record with it unrecognisable.
fn leave_out_unshared_fields<'a>(sides: [&'a Node<'a>; 2]) {
    let places = sides.map(|side| {
        let mut places = HashSet::default();
        visit_fields(side, 0, &mut |place, _| _ = places.insert(place));
        places
    });
    for (side, other) in sides.into_iter().zip(places.iter().rev()) {
        visit_fields(side, 0, &mut |place, field| {
            field.ignored_by.set((!other.contains(&place)).then_some(0))
        });
    }
}
