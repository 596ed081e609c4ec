//! The natures of a text's hunks. One change often makes several hunks, as a moved key or line does,
//! so each is read in the light of the whole.

use std::ops::Range;

use foldhash::HashMap;

use super::json::{self, Finding};
use super::kinds::Nature;
use super::{MAX_BYTES, of_artifacts, of_texts, text};
use crate::read::{is_blank, lines};

/// Legacy's and the candidate's lines, counted from 0.
type Hunk = (Range<usize>, Range<usize>);

/// A statement that was laid out anew makes up to this many hunks, with up to this many lines between two.
const MAX_JOINED: usize = 4;
const MAX_GAP: usize = 8;

/// `span` gives those lines of that side.
pub(crate) fn of_hunks<'a>(
    texts: [&'a [u8]; 2],
    hunks: &[Hunk],
    span: impl Fn(usize, Range<usize>) -> &'a [u8],
) -> Vec<Nature> {
    let sides = |(old, new): &Hunk| [span(0, old.clone()), span(1, new.clone())];
    let alone = |hunk: &Hunk| {
        let [old, new] = sides(hunk);
        of_texts(old, new)
    };
    if texts.iter().any(|text| text.is_empty()) {
        return vec![of_artifacts(texts[0], texts[1]); hunks.len()];
    } else if texts[0].len() + texts[1].len() > MAX_BYTES {
        return hunks.iter().map(alone).collect();
    } else if let Some(findings) = json::findings(texts).filter(|findings| !findings.is_empty()) {
        let white_space = |hunk: &Hunk| {
            let [old, new] = sides(hunk);
            text::white_space(old, new)
        };
        return in_json(&findings, hunks, white_space);
    }
    let mut natures: Vec<_> = hunks.iter().map(alone).collect();
    if hunks.len() > 1 {
        join_neighbours(hunks, &mut natures, sides);
        find_moves(&hunks.iter().map(sides).collect::<Vec<_>>(), &mut natures);
        if let Some(whole) = text::white_space(texts[0], texts[1]) {
            natures.iter_mut().filter(|it| !it.is_white_space()).for_each(|nature| *nature = whole);
        }
    }
    natures
}

/// A hunk has the gravest of the findings on its lines.
fn in_json(
    findings: &[Finding],
    hunks: &[Hunk],
    white_space: impl Fn(&Hunk) -> Option<Nature>,
) -> Vec<Nature> {
    let mut natures = vec![None; hunks.len()];
    let mut unplaced = None;
    for finding in findings {
        let mut is_placed = false;
        for (side, lines) in finding.lines.iter().enumerate() {
            let own = |hunk: &Hunk| if side == 0 { hunk.0.clone() } else { hunk.1.clone() };
            let first = hunks.partition_point(|hunk| own(hunk).end <= lines.start);
            let touched = (first..hunks.len()).take_while(|at| own(&hunks[*at]).start < lines.end);
            for at in touched.filter(|at| !own(&hunks[*at]).is_empty()) {
                (natures[at], is_placed) = (natures[at].max(Some(finding.nature)), true);
            }
        }
        // Its lines were paired with like ones elsewhere, so any hunk may be what shows it.
        if !is_placed {
            unplaced = unplaced.max(Some(finding.nature));
        }
    }
    let gravest = findings.iter().map(|finding| finding.nature).max().unwrap_or(Nature::Text);
    let each = natures.into_iter().zip(hunks);
    each.map(|(nature, hunk)| nature.or_else(|| white_space(hunk)).max(unplaced).unwrap_or(gravest)).collect()
}

/// Hunks that together differ only in white space or in marks all have that nature.
fn join_neighbours<'a>(hunks: &[Hunk], natures: &mut [Nature], sides: impl Fn(&Hunk) -> [&'a [u8]; 2]) {
    let mut first = 0;
    while first < hunks.len() {
        let lasts = (first + 1..hunks.len().min(first + MAX_JOINED))
            .take_while(|last| hunks[*last].0.start - hunks[last - 1].0.end <= MAX_GAP);
        let joined = |last: usize| {
            let (start, end) = (&hunks[first], &hunks[last]);
            let [old, new] = sides(&(start.0.start..end.0.end, start.1.start..end.1.end));
            Some((last, text::white_space(old, new).or_else(|| text::marks(old, new))?))
        };
        let is_explained = natures[first] <= Nature::Backslashes;
        if !is_explained && let Some((last, nature)) = lasts.into_iter().find_map(joined) {
            natures[first..=last].fill(nature);
            first = last;
        }
        first += 1;
    }
}

/// A hunk is a move if the other side has each of its lines as often.
fn find_moves(hunks: &[[&[u8]; 2]], natures: &mut [Nature]) {
    let filled = |text| lines(text).filter(|line| !is_blank(line));
    let mut surplus: HashMap<&[u8], isize> = HashMap::default();
    for [old, new] in hunks {
        filled(old).for_each(|line| *surplus.entry(line).or_default() += 1);
        filled(new).for_each(|line| *surplus.entry(line).or_default() -= 1);
    }
    for ([old, new], nature) in hunks.iter().zip(natures) {
        if *nature > Nature::Backslashes && filled(old).chain(filled(new)).all(|line| surplus[line] == 0) {
            *nature = Nature::LineOrder;
        }
    }
}
