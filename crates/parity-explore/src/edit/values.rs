//! Edits of one value: an argument, a word, a field, a key, or a number in one of these.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Context, Scope};
use crate::input::{Input, Place};
use crate::layout::{Format, Layout, Value, splice};
use crate::values::{DATES, LITERALS, NUMBERS, TEXTS, fill, pattern};

/// A dash is a sign only where it does not join two words.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)(?:\B-)?\d+(?:\.\d+)?"));
static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\d{4}-\d\d-\d\d"));
/// A large input has too many places to list for each try.
const MOST_PLACES: usize = 4;

/// The values of some of an input's texts.
pub(super) struct Slots {
    layouts: Vec<(Place, Layout)>,
    pub(super) slots: Vec<Slot>,
}

#[derive(Clone)]
pub(super) struct Slot {
    /// The index of its layout.
    layout: usize,
    pub(super) value: Value,
    pub(super) text: String,
    /// The part of the text that an edit replaces.
    part: Range<usize>,
}

impl Slots {
    pub(super) fn of(input: &Input, context: &mut Context<'_, '_>, scope: Scope) -> Self {
        let mut places = context.places(input, scope);
        while scope == Scope::Content && places.len() > MOST_PLACES {
            places.swap_remove(context.choices.index(places.len()).unwrap_or(0));
        }
        let (mut layouts, mut slots) = (Vec::new(), Vec::new());
        for (place, start) in places {
            let (bytes, mut layout) = (input.get(&place), Layout::of(input, &place));
            // An argument is one value, and a script or a sentence in one is several too.
            if scope == Scope::Arguments && (layout.format == Format::Text || start > 0) {
                let whole = Value { span: start..bytes.len(), is_key: false };
                let parts = layout.values.iter().filter(|it| it.span.start >= start && it.span != whole.span);
                layout = Layout {
                    values: [whole.clone()].into_iter().chain(parts.cloned()).collect(),
                    ..Layout::default()
                };
            }
            slots.extend(layout.values.iter().map(|value| {
                let text = layout.decode(bytes, value);
                Slot { layout: layouts.len(), value: value.clone(), part: 0..text.len(), text }
            }));
            layouts.push((place, layout));
        }
        Self { layouts, slots }
    }

    /// One for each match in a value.
    fn matching(mut self, pattern: &Regex) -> Self {
        let of_slot = |slot: &Slot| {
            Vec::from_iter(
                pattern
                    .find_iter(slot.text.as_bytes())
                    .map(|found| Slot { part: found.range(), ..slot.clone() }),
            )
        };
        self.slots = self.slots.iter().flat_map(of_slot).collect();
        self
    }

    /// Fills one entry into the chosen slot, or at times also into others that are like it.
    fn fill(
        &self,
        input: &mut Input,
        context: &mut Context<'_, '_>,
        entry: &str,
        chosen: &Slot,
    ) -> Option<()> {
        let (place, layout) = &self.layouts[chosen.layout];
        let (mut bytes, is_spread) =
            (input.get(place).to_vec(), place.is_content() && context.choices.one_in(2));
        let mut end = usize::MAX;
        for slot in self.slots.iter().rev().filter(|slot| slot.layout == chosen.layout) {
            let is_alike = slot.value.is_key == chosen.value.is_key
                && (slot.part.len() == slot.text.len()) == (chosen.part.len() == chosen.text.len());
            let is_chosen = std::ptr::eq(slot, chosen);
            if slot.value.span.end <= end
                && (is_chosen || (is_spread && is_alike && !context.choices.one_in(3)))
            {
                let mut text = slot.text.clone();
                text.replace_range(slot.part.clone(), &fill(entry, &slot.text[slot.part.clone()]));
                bytes = splice(
                    &bytes,
                    slot.value.span.clone(),
                    &layout.encode(input.get(place), &slot.value, &text),
                );
                end = slot.value.span.start;
            }
        }
        input.set(place, bytes)
    }

    fn fill_in_turn(&self, input: &mut Input, context: &mut Context<'_, '_>, entries: &[&str]) -> Option<()> {
        let (entry, mut slot) = context.choices.pair_in_turn(entries, &self.slots)?;
        // A program rejects most changes to the name of a column.
        if slot.value.is_key && !context.choices.one_in(3) {
            slot = context.choices.any(&self.slots)?;
        }
        self.fill(input, context, entry, slot)
    }
}

pub(super) fn text(input: &mut Input, context: &mut Context<'_, '_>, scope: Scope) -> Option<()> {
    let mut slots = Slots::of(input, context, scope);
    let is_word = |slot: &Slot| !slot.text.starts_with(|first: char| first.is_ascii_digit());
    if slots.slots.iter().any(is_word) && !context.choices.one_in(8) {
        slots.slots.retain(is_word);
    }
    slots.fill_in_turn(input, context, TEXTS)
}

pub(super) fn number(input: &mut Input, context: &mut Context<'_, '_>, scope: Scope) -> Option<()> {
    let mut slots = Slots::of(input, context, scope).matching(&NUMBER);
    let is_free = |slot: &Slot| !DATE.is_match(slot.text.as_bytes());
    if slots.slots.iter().any(is_free) && !context.choices.one_in(8) {
        slots.slots.retain(is_free);
    }
    slots.fill_in_turn(input, context, NUMBERS)
}

pub(super) fn date(input: &mut Input, context: &mut Context<'_, '_>, scope: Scope) -> Option<()> {
    Slots::of(input, context, scope).matching(&DATE).fill_in_turn(input, context, DATES)
}

/// Gives a value of JSON or YAML another type.
pub(super) fn literal(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let Slots { layouts, mut slots } = Slots::of(input, context, Scope::Content);
    slots.retain(|slot| {
        !slot.value.is_key && matches!(layouts[slot.layout].1.format, Format::Json | Format::Yaml)
    });
    let (entry, slot) = context.choices.pair_in_turn(LITERALS, &slots)?;
    let (place, span) = (&layouts[slot.layout].0, slot.value.span.clone());
    let new = fill(entry, &String::from_utf8_lossy(&input.get(place)[span.clone()]));
    input.set(place, splice(input.get(place), span, new.as_bytes()))
}

/// Repeats a value from elsewhere, which makes ties and duplicates, and lets an argument name what is in a file.
pub(super) fn borrow(input: &mut Input, context: &mut Context<'_, '_>, scope: Scope) -> Option<()> {
    let slots = Slots::of(input, context, scope);
    let slot = context.choices.any(&slots.slots)?;
    let from = if context.choices.one_in(4) { Scope::Arguments } else { Scope::Content };
    let mut others = Slots::of(input, context, from).slots;
    let shape =
        |slot: &Slot| (slot.value.is_key, slot.text.starts_with(|first: char| first.is_ascii_digit()));
    others.retain(|other| other.text != slot.text && (scope != from || shape(other) == shape(slot)));
    let word = match context.choices.any(&others) {
        Some(other) if !context.choices.one_in(5) => &other.text,
        _ => context.choices.any(&context.knowledge.words)?,
    };
    let word = if context.choices.one_in(6) { word.to_uppercase() } else { word.clone() };
    slots.fill(input, context, &word, slot)
}
