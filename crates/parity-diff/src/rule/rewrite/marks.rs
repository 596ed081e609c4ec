//! Carries the identifiers that a pattern replaces through the rewritten text, so that they can be found
//! in their places once that text is parsed.
//!
//! A mark is written in private-use characters, which every format takes and no later pattern looks for.

use std::ops::Range;

use memchr::memmem;

use super::{Match, Piece, Rewrite};
use crate::node::RuleIndex;

const OPEN: &str = "\u{10FD00}";
const CLOSE: &str = "\u{10FD01}";
/// This character and the 255 after it stand for bytes.
const ZERO: u32 = 0x0010_FE00;

pub(crate) struct Mark {
    /// Where it stands in the text.
    pub(crate) range: Range<usize>,
    pub(crate) rule: RuleIndex,
    pub(crate) id: Vec<u8>,
}

impl Rewrite {
    pub(crate) fn numbers_its_matches(&self) -> bool {
        self.replacement.iter().any(|piece| matches!(piece, Piece::Ordinal))
    }

    /// With `by_groups`, the pattern's named groups are the identifiers, if it has any.
    pub(crate) fn marking(&self, rule: RuleIndex, by_groups: bool) -> Self {
        let groups = self.pattern.group_names().map(|(index, _)| index).filter(|_| by_groups).collect();
        let mut marking = self.clone();
        marking.replacement.push(Piece::Marks(rule, groups));
        marking
    }
}

/// `text[start..]` has just replaced the match. The marks go where the two part, which is inside any quotes.
pub(super) fn insert(text: &mut Vec<u8>, start: usize, found: &Match<'_>, rule: RuleIndex, groups: &[usize]) {
    let whole = found.group(0).unwrap_or_default();
    let changed = changed_words(whole, &text[start..]);
    let ids = match groups {
        [] if changed.is_empty() => vec![whole],
        [] => vec![&whole[changed.clone()]],
        _ => groups.iter().filter_map(|group| found.group(*group)).collect(),
    };
    let mut marks = String::new();
    for id in ids {
        marks.push_str(OPEN);
        let bytes = rule.to_be_bytes().into_iter().chain(id.iter().copied());
        marks.extend(bytes.filter_map(|byte| char::from_u32(ZERO + u32::from(byte))));
        marks.push_str(CLOSE);
    }
    let at = start + changed.start;
    text.splice(at..at, marks.into_bytes());
}

/// The part of `old` between the whole words that `new` begins and ends with too.
fn changed_words(old: &[u8], new: &[u8]) -> Range<usize> {
    let is_word =
        |at: usize| old.get(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
    let is_boundary = |at: &usize| *at == 0 || !is_word(at - 1) || !is_word(*at);
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let start = (0..=head).rev().find(is_boundary).unwrap_or(0);
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let tail = ends.take_while(|(old, new)| old == new).count();
    start..(old.len() - tail..old.len()).find(is_boundary).unwrap_or(old.len())
}

pub(crate) fn find(text: &[u8]) -> Vec<Mark> {
    let read = |start: usize| {
        let inside = &text[start + OPEN.len()..];
        let (characters, _) = inside.as_chunks::<4>();
        let byte = |character: &[u8; 4]| {
            let character = str::from_utf8(character).ok()?.chars().next()?;
            u8::try_from(u32::from(character).checked_sub(ZERO)?).ok()
        };
        let bytes: Vec<u8> = characters.iter().map_while(byte).collect();
        let length = 4 * bytes.len();
        let (rule, id) =
            bytes.split_first_chunk().filter(|_| inside[length..].starts_with(CLOSE.as_bytes()))?;
        let range = start..start + OPEN.len() + length + CLOSE.len();
        Some(Mark { range, rule: RuleIndex::from_be_bytes(*rule), id: id.to_vec() })
    };
    if text.is_ascii() { Vec::new() } else { memmem::find_iter(text, OPEN).filter_map(read).collect() }
}
