//! Edits of one value: an argument, a word, a field, a key, or a number in one of these.

use std::collections::BTreeMap;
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
    /// How many such parts come before it in the text.
    nth: usize,
}

impl Slot {
    fn shape(&self) -> (bool, bool) {
        (
            self.value.is_key,
            self.text.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit()),
        )
    }
}

impl Slots {
    pub(super) fn of(input: &Input, context: &mut Context<'_, '_>, scope: Scope) -> Self {
        let mut places = context.places(input, scope);
        while scope != Scope::Arguments && places.len() > MOST_PLACES {
            places.swap_remove(context.choices.index(places.len()).unwrap_or(0));
        }
        let (mut layouts, mut slots) = (Vec::new(), Vec::new());
        for (place, start) in places {
            let (bytes, mut layout) = (input.get(&place), Layout::of(input, &place));
            // An argument is one value, and a script or a sentence in one is several too.
            if scope == Scope::Arguments && (layout.format == Format::Text || start > 0) {
                let whole = Value { span: start..bytes.len(), is_key: false, column: 0 };
                let parts = layout.values.iter().filter(|it| it.span.start >= start && it.span != whole.span);
                layout = Layout {
                    values: [whole.clone()].into_iter().chain(parts.cloned()).collect(),
                    ..Layout::default()
                };
            }
            slots.extend(layout.values.iter().map(|value| {
                let text = layout.decode(bytes, value);
                Slot { layout: layouts.len(), value: value.clone(), part: 0..text.len(), nth: 0, text }
            }));
            layouts.push((place, layout));
        }
        Self { layouts, slots }
    }

    /// One for each match in a value.
    fn matching(mut self, pattern: &Regex) -> Self {
        let of_slot = |slot: &Slot| {
            Vec::from_iter(pattern.find_iter(slot.text.as_bytes()).enumerate().map(|(nth, found)| Slot {
                part: found.range(),
                nth,
                ..slot.clone()
            }))
        };
        self.slots = self.slots.iter().flat_map(of_slot).collect();
        self
    }

    /// Keeps those that `fit`, if there are any. Now and then it keeps all.
    fn preferring(mut self, context: &mut Context<'_, '_>, fits: impl Fn(&Slot) -> bool) -> Self {
        if self.slots.iter().any(&fits) && (context.choices.is_in_turn || !context.choices.one_in(8)) {
            self.slots.retain(fits);
        }
        self
    }

    /// The slots that are likely to take the same values: those of one column, or all the keys.
    fn fields(&self) -> Vec<Vec<&Slot>> {
        let mut fields = BTreeMap::<_, Vec<_>>::new();
        for slot in &self.slots {
            let Value { is_key, column, .. } = slot.value;
            fields
                .entry((is_key, slot.nth, if is_key { 0 } else { column }, slot.layout))
                .or_default()
                .push(slot);
        }
        fields.into_values().collect()
    }

    /// The slots must be in their order. Of two that overlap, only the later one is filled.
    fn fill(&self, input: &mut Input, entry: &str, slots: &[&Slot]) -> Option<()> {
        for slots in slots.chunk_by(|left, right| left.layout == right.layout) {
            let (place, layout) = &self.layouts[slots[0].layout];
            let (old, mut pieces) = (input.get(place), Vec::new());
            let mut end = old.len();
            for slot in slots.iter().rev() {
                let Some(between) = old.get(slot.value.span.end..end) else { continue };
                let mut text = slot.text.clone();
                text.replace_range(slot.part.clone(), &fill(entry, &slot.text[slot.part.clone()]));
                pieces.extend([between.to_vec(), layout.encode(old, &slot.value, &text)]);
                end = slot.value.span.start;
            }
            pieces.push(old[..end].to_vec());
            pieces.reverse();
            input.set(place, pieces.concat())?;
        }
        Some(())
    }

    fn fill_in_turn(
        &self,
        input: &mut Input,
        context: &mut Context<'_, '_>,
        entries: &[&str],
        scope: Scope,
    ) -> Option<()> {
        if scope == Scope::AllContent {
            let all: Vec<_> = self.slots.iter().filter(|slot| !slot.value.is_key && slot.nth == 0).collect();
            let entry = context.choices.in_turn(if all.len() > 1 { entries } else { &[] })?;
            return self.fill(input, entry, &all);
        }
        let fields = self.fields();
        let (entry, field) = context.choices.pair_in_turn(entries, &fields)?;
        if scope == Scope::Content && !field[0].value.is_key && context.choices.one_in(3) {
            return self.fill(input, entry, field);
        }
        self.fill(input, entry, &[context.choices.any(field)?])
    }
}

pub(super) fn text(input: &mut Input, context: &mut Context<'_, '_>, scope: Scope) -> Option<()> {
    // In a content, marks such as `#` and `[x]` belong to its format.
    let is_word = |slot: &Slot| match scope {
        Scope::Arguments => !slot.text.starts_with(|first: char| first.is_ascii_digit()),
        Scope::Content | Scope::AllContent => slot.text.starts_with(char::is_alphabetic),
    };
    Slots::of(input, context, scope).preferring(context, is_word).fill_in_turn(input, context, TEXTS, scope)
}

pub(super) fn number(input: &mut Input, context: &mut Context<'_, '_>, scope: Scope) -> Option<()> {
    let is_free = |slot: &Slot| !DATE.is_match(slot.text.as_bytes());
    let slots = Slots::of(input, context, scope).matching(&NUMBER).preferring(context, is_free);
    slots.fill_in_turn(input, context, NUMBERS, scope)
}

pub(super) fn date(input: &mut Input, context: &mut Context<'_, '_>, scope: Scope) -> Option<()> {
    Slots::of(input, context, scope).matching(&DATE).fill_in_turn(input, context, DATES, scope)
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

/// Repeats a value from elsewhere, which makes duplicates, and lets an argument name what is in a file.
pub(super) fn borrow(input: &mut Input, context: &mut Context<'_, '_>, scope: Scope) -> Option<()> {
    let slots = Slots::of(input, context, scope);
    let slot = context.choices.any(&slots.slots)?;
    let from = if context.choices.one_in(4) { Scope::Arguments } else { Scope::Content };
    let mut others = Slots::of(input, context, from).slots;
    others.retain(|other| other.text != slot.text && (scope != from || other.shape() == slot.shape()));
    let word = match context.choices.any(&others) {
        Some(other) if !context.choices.one_in(5) => &other.text,
        _ => context.choices.any(&context.knowledge.words)?,
    };
    let word = if context.choices.one_in(6) { word.to_uppercase() } else { word.clone() };
    let is_spread = scope == Scope::Content && !slot.value.is_key && context.choices.one_in(3);
    let field =
        slots.fields().into_iter().find(|field| is_spread && field.iter().any(|it| std::ptr::eq(*it, slot)));
    slots.fill(input, &word, &field.unwrap_or_else(|| vec![slot]))
}

/// Gives all the records one's value in a column, which makes ties and duplicates.
pub(super) fn tie(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let slots = Slots::of(input, context, Scope::Content);
    let mut fields = slots.fields();
    fields.retain(|field| field.len() > 1 && !field[0].value.is_key);
    let field = context.choices.in_turn(&fields)?;
    let model = *context.choices.any(field)?;
    let alike = field.iter().copied().filter(|slot| slot.shape() == model.shape());
    slots.fill(input, &model.text, &Vec::from_iter(alike))
}

/// Changes an argument together with the words of the content that it names, so that it still names them.
pub(super) fn rename(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let both = [Scope::Arguments, Scope::Content].map(|scope| Slots::of(input, context, scope));
    let is_shared = |slot: &&Slot| {
        slot.text.starts_with(char::is_alphabetic) && both[1].slots.iter().any(|it| it.text == slot.text)
    };
    let shared: Vec<_> = both[0].slots.iter().filter(is_shared).collect();
    let (entry, name) = context.choices.pair_in_turn(TEXTS, &shared)?;
    both.iter().try_for_each(|slots| {
        slots.fill(input, entry, &Vec::from_iter(slots.slots.iter().filter(|it| it.text == name.text)))
    })
}
