//! Edits of a whole text, of its lists, and of single bytes.

use super::{Context, Scope};
use crate::input::{Input, Place};
use crate::layout::{Format, Layout, List, splice};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// More than the buffers of 64 KiB that programs read into.
const LARGE_BYTES: usize = 70_000;
/// For a program that was given nothing to read.
const SOME_LINES: &[u8] = b"b 10\na 9\n";

/// It gets the text, the start of one of its lines, and a place inside one of its values.
type TextChange = fn(&[u8], usize, usize) -> Vec<u8>;
/// It gets the items, and the indices of two of them.
type ListChange = fn(&mut Vec<&[u8]>, usize, usize);

const OF_A_TEXT: [TextChange; 17] = [
    |_, _, _| Vec::new(),
    |text, _, _| text.strip_suffix(b"\n").map_or_else(|| [text, b"\n"].concat(), <[u8]>::to_vec),
    |text, _, _| replace(text, b'\n', b"\r\n"),
    |text, _, inside| splice(text, inside..inside, b"\xFF"),
    |text, _, _| [BYTE_ORDER_MARK, text].concat(),
    |text, line, _| splice(text, line..line, b"\n"),
    |text, _, _| [text, b"\n\n"].concat(),
    |text, _, _| replace(text, b'\n', b" \n"),
    |text, line, _| splice(text, line..line, b"  "),
    |text, _, inside| splice(text, inside..inside, b"\0"),
    |text, _, _| replace(text, b' ', b"\t"),
    |text, line, _| splice(text, line..line, b" \t\n"),
    |text, line, _| splice(text, line..line, b"# note\n"),
    |text, _, inside| text[..inside].to_vec(),
    |text, _, _| replace(text, b'\n', b"\r"),
    |_, _, _| b"\n".to_vec(),
    |text, _, inside| splice(text, inside..inside, &[b'x'; LARGE_BYTES]),
];

const OF_A_LIST: [ListChange; 9] = [
    |items, one, _| _ = items.remove(one),
    |items, one, other| items.insert(other + 1, items[one]),
    |items, one, other| items.swap(one, other),
    |items, _, _| items.truncate(1),
    |items, _, _| _ = items.pop(),
    |items, _, _| items.clear(),
    |items, _, _| items.reverse(),
    |items, one, _| items.extend(vec![items[one]; 11]),
    |items, one, _| items.extend(vec![items[one]; (LARGE_BYTES / (items[one].len() + 1)).min(1100)]),
];

fn replace(text: &[u8], byte: u8, with: &[u8]) -> Vec<u8> {
    text.split(|own| *own == byte).collect::<Vec<_>>().join(with)
}

pub(super) fn whole(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let places = context.places(input, Scope::Content);
    let (change, (place, _)) = context.choices.pair_in_turn(&OF_A_TEXT, &places)?;
    if input.get(place).is_empty() {
        input.set(place, SOME_LINES.to_vec())?;
    }
    let (text, layout) = (input.get(place), Layout::of(input, place));
    let value = context.choices.any(&layout.values).map_or(0..0, |value| value.span.clone());
    let line = text[..value.start].iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
    input.set(place, change(text, line, value.start + value.len().div_ceil(2)))
}

/// Each with its place and its format.
fn lists(input: &Input, places: &[(Place, usize)]) -> Vec<(Place, Format, List)> {
    let of_place = |(place, _): &(Place, usize)| {
        let Layout { format, lists, .. } = Layout::of(input, place);
        Vec::from_iter(lists.into_iter().map(|list| (place.clone(), format, list)))
    };
    places.iter().flat_map(of_place).collect()
}

/// Leaves out, repeats and reorders lines, records, fields and members.
pub(super) fn list(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let lists = lists(input, &context.places(input, Scope::Content));
    let (change, mut chosen) = context.choices.pair_in_turn(&OF_A_LIST, &lists)?;
    // The outermost list of a long text would otherwise seldom be chosen.
    if context.choices.one_in(3) {
        chosen = lists
            .iter()
            .find(|(place, _, list)| *place == chosen.0 && list.items.len() > 1)
            .unwrap_or(chosen);
    }
    let (place, _, list) = chosen;
    let mut items = list.texts(input.get(place));
    let [one, other] = [(); 2].map(|()| context.choices.index(items.len()).unwrap_or(0));
    change(&mut items, one, other);
    input.set(place, list.rebuilt(input.get(place), &items))
}

/// Adds an item of another input's list, or takes that input's whole text.
pub(super) fn splice_lists(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let donor = context.donor;
    let (own, others) = (context.places(input, Scope::Content), context.places(donor, Scope::Content));
    let (own, others) = ([context.choices.any(&own)?.clone()], [context.choices.any(&others)?.clone()]);
    let (place, text) = (&own[0].0, donor.get(&others[0].0));
    let (own, others) = (lists(input, &own), lists(donor, &others));
    // Lists at the same index are at the same depth more often than not.
    let index =
        if context.choices.one_in(2) { 0 } else { context.choices.index(own.len().min(others.len()))? };
    let new = match own.get(index).zip(others.get(index)) {
        Some(((_, format, list), (_, other_format, other)))
            if format == other_format && !context.choices.one_in(4) =>
        {
            let mut items = list.texts(input.get(place));
            items.insert(
                context.choices.index(items.len())? + 1,
                &text[context.choices.any(&other.items)?.clone()],
            );
            list.rebuilt(input.get(place), &items)
        }
        _ => text.to_vec(),
    };
    input.set(place, new)
}

pub(super) fn bytes(input: &mut Input, context: &mut Context<'_, '_>, scope: Scope) -> Option<()> {
    let places = context.places(input, scope);
    let (place, start) = context.choices.any(&places)?;
    let text = input.get(place);
    let at = start + context.choices.index(text.len().saturating_sub(*start) + 1)?;
    let end = (at + context.choices.index(3)?).min(text.len());
    let new = match context.choices.index(5)? {
        0 => Vec::new(),
        1 => text.get(at..end)?.repeat(2),
        2 if scope == Scope::Content => vec![context.choices.rng.u8(..)],
        3 => vec![*context.choices.any(text)?],
        _ => vec![context.choices.rng.u8(b' '..=b'~')],
    };
    input.set(place, splice(text, at.min(end)..end, &new))
}
