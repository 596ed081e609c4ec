//! Makes an input smaller while it keeps its cause: over conditions, requests, files and arguments, then records, then bytes.

use std::collections::HashSet;
use std::ops::Range;

use parity_config::scenario::InputPart;
use parity_config::scenario::http::{Pairs, Request};

use crate::input::{Input, Place, digest};
use crate::layout::{Format, Layout, splice};
use crate::options::{Command, CommandLine};
use crate::plain;
use crate::requests::Field;
use crate::seed::Seed;

/// Whether an input still has the cause. `None` ends the shrinking.
pub(crate) type Test<'t> = &'t mut dyn FnMut(&Input) -> Option<bool>;

pub(crate) fn shrink(input: Input, seed: &Seed<'_>, program: &Command, test: Test<'_>) -> Input {
    let mut shrinker = Shrinker { best: input, seed, program, test, tried: HashSet::new() };
    // What it has when it is stopped is as good a result.
    let _ = shrinker.all();
    shrinker.best
}

struct Shrinker<'a, 't> {
    best: Input,
    seed: &'a Seed<'a>,
    program: &'a Command,
    test: Test<'t>,
    tried: HashSet<u64>,
}

impl Shrinker<'_, '_> {
    fn all(&mut self) -> Option<()> {
        self.requests()?;
        self.toward_the_seed()?;
        self.drop_parts()?;
        let seed = self.seed;
        let contents = |input: &Input| {
            // A request that only prepares the way is best read as the case has it.
            let is_usual =
                |place: &Place| matches!(place, Place::Request(..)) && seed.input.has_value(input.get(place));
            Vec::from_iter(input.contents().filter(|place| seed.varies_place(place) && !is_usual(place)))
        };
        for place in contents(&self.best) {
            self.attempt(|input| input.set(&place, Vec::new()))?;
            self.lists(&place)?;
        }
        // An argument may have been needed only for a part of the content that is gone.
        self.drop_parts()?;
        for place in contents(&self.best) {
            self.bytes(&place, 0)?;
        }
        for (index, start) in CommandLine::read(self.program, &self.best.argv).values(&self.best.argv) {
            let (place, word) = (Place::Argument(index), &self.best.argv[index]);
            let is_file = self.best.files.contains_key(&word[start..]);
            if seed.varies_place(&place) && !seed.input.argv.contains(word) && !is_file {
                self.bytes(&place, start)?;
            }
        }
        for place in Vec::from_iter(self.best.request_values()) {
            if !seed.input.has_value(self.best.get(&place))
                && !matches!(place, Place::Request(_, Field::Header(_)))
            {
                self.bytes(&place, 0)?;
            }
        }
        Some(())
    }

    /// Whole requests, and then the headers and the query of each that is left.
    fn requests(&mut self) -> Option<()> {
        self.reduce(self.best.requests.clone(), |input, kept| {
            input.requests = kept.to_vec();
            Some(())
        })?;
        let lists: [fn(&mut Request) -> &mut Pairs; 2] = [|it| &mut it.headers, |it| &mut it.query];
        for (index, mut step) in self.best.requests.clone().into_iter().enumerate() {
            let Some(request) = step.request_mut() else { continue };
            for list in lists {
                self.reduce(list(request).clone(), |input, kept| {
                    input.requests[index].request_mut().map(|request| *list(request) = kept.to_vec())
                })?;
            }
        }
        Some(())
    }

    /// Whether the change was kept.
    fn attempt(&mut self, change: impl FnOnce(&mut Input) -> Option<()>) -> Option<bool> {
        let mut input = self.best.clone();
        change(&mut input).map_or(Some(false), |()| self.replace_by(input))
    }

    fn replace_by(&mut self, input: Input) -> Option<bool> {
        let is_kept = input != self.best && self.tried.insert(digest(&input)) && (self.test)(&input)?;
        if is_kept {
            self.best = input;
        }
        Some(is_kept)
    }

    /// Takes back the changes that do not matter, so that only what is special is left.
    fn toward_the_seed(&mut self) -> Option<()> {
        let seed = &self.seed.input;
        self.attempt(|input| input.condition.take().map(drop))?;
        self.replace_by(Input { env: seed.env.clone(), ..self.best.clone() })?;
        self.replace_by(Input { argv: seed.argv.clone(), ..self.best.clone() })?;
        self.replace_by(Input { stdin: seed.stdin.clone(), ..self.best.clone() })?;
        self.replace_by(Input { files: seed.files.clone(), ..self.best.clone() })?;
        for name in Vec::from_iter(self.best.env.keys().filter(|name| !seed.env.contains_key(*name)).cloned())
        {
            self.attempt(|input| input.env.remove(&name).map(drop))?;
        }
        self.replace_by(plain::with_plain_files(&self.best, seed)).map(drop)
    }

    /// Flags with their values, operands and files.
    fn drop_parts(&mut self) -> Option<()> {
        if self.seed.varies(InputPart::Argv) {
            let (argv, line) = (self.best.argv.clone(), CommandLine::read(self.program, &self.best.argv));
            let mut parts: Vec<_> = line.options.iter().map(|used| used.words.clone()).collect();
            parts.extend(line.operands(&argv).into_iter().map(|index| index..index + 1));
            parts.extend(argv.iter().position(|word| word == "--").map(|index| index..index + 1));
            parts.dedup();
            self.reduce(parts.clone(), |input, kept| {
                let is_dropped =
                    |index: &usize| parts.iter().any(|part| part.contains(index) && !kept.contains(part));
                input.argv = (0..argv.len())
                    .filter(|index| !is_dropped(index))
                    .map(|index| argv[index].clone())
                    .collect();
                Some(())
            })?;
        }
        let may_drop = |name: &&String| self.seed.varies(InputPart::Files) && self.seed.can_drop(name);
        let names: Vec<_> = self.best.files.keys().filter(may_drop).cloned().collect();
        self.reduce(names.clone(), |input, kept| {
            input.files.retain(|name, _| kept.contains(name) || !names.contains(name));
            Some(())
        })
    }

    /// From the outermost inward. What is left of an outer list keeps its place in that order.
    fn lists(&mut self, place: &Place) -> Option<()> {
        for index in 0.. {
            let (text, layout) = (self.best.get(place).to_vec(), Layout::of(&self.best, place));
            let Some(list) = layout.lists.get(index) else { break };
            // The fields of one record go only with those of all the others.
            if let (Format::Table(_), 1) = (layout.format, index) {
                return self.columns(place, &text, &layout);
            }
            self.reduce(list.texts(&text), |input, kept| input.set(place, list.rebuilt(&text, kept)))?;
        }
        Some(())
    }

    fn columns(&mut self, place: &Place, text: &[u8], layout: &Layout) -> Option<()> {
        let rows = &layout.lists[1..];
        let width = rows.iter().map(|row| row.items.len()).max().unwrap_or(0);
        self.reduce((0..width).collect(), |input, kept| {
            let narrowed = rows.iter().rev().fold(text.to_vec(), |so_far, row| {
                let fields = row.texts(text);
                row.rebuilt(
                    &so_far,
                    &Vec::from_iter(kept.iter().filter_map(|column| fields.get(*column).copied())),
                )
            });
            input.set(place, narrowed)
        })
    }

    /// In a format with a structure, only inside its values. Numbers stay whole, and so does a last line break.
    fn bytes(&mut self, place: &Place, start: usize) -> Option<()> {
        let (text, layout) = (self.best.get(place), Layout::of(&self.best, place));
        let whole = start..text.len() - usize::from(place.is_content() && text.ends_with(b"\n"));
        let mut spans = vec![whole];
        if layout.format != Format::Text {
            let inside = |span: &Range<usize>| match text[span.clone()] {
                [b'"', .., b'"'] => span.start + 1..span.end - 1,
                _ => span.clone(),
            };
            spans =
                layout.values.iter().filter(|value| !value.is_key).map(|value| inside(&value.span)).collect();
        }
        for span in spans.into_iter().rev() {
            let text = self.best.get(place).to_vec();
            let are_joined = |left: &u8, right: &u8| {
                (left.is_ascii_digit() && right.is_ascii_digit())
                    || (!left.is_ascii() && right & 0xC0 == 0x80)
            };
            let characters = text[span.clone()].chunk_by(are_joined).collect();
            self.reduce(characters, |input, kept| {
                input.set(place, splice(&text, span.clone(), &kept.concat()))
            })?;
        }
        Some(())
    }

    /// Leaves out halves, then quarters, and so on down to single items.
    fn reduce<T: Clone>(
        &mut self,
        mut items: Vec<T>,
        apply: impl Fn(&mut Input, &[T]) -> Option<()>,
    ) -> Option<()> {
        let mut size = items.len().div_ceil(2);
        while size > 0 {
            let mut end = items.len();
            while end > 0 {
                let start = end.saturating_sub(size);
                let rest = [&items[..start], &items[end..]].concat();
                if self.attempt(|input| apply(input, &rest))? {
                    items = rest;
                }
                end = start;
            }
            size = if size == 1 { 0 } else { size.min(items.len()).div_ceil(2) };
        }
        Some(())
    }
}
