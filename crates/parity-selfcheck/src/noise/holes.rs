//! A text as its steady parts and its *holes*, the parts that differ from run to run.

use std::ops::Range;

use regex::Regex;

use super::survey::Sighting;
use super::tokens::{self, Class};

pub(super) struct Line<'a> {
    pub(super) member: usize,
    /// As the first run has it.
    text: &'a str,
    pub(super) parts: Vec<Part<'a>>,
}

pub(super) struct Part<'a> {
    pub(super) text: &'a str,
    start: usize,
    pub(super) hole: Option<Hole>,
    /// Whether a rule has been found for it, or none can be.
    pub(super) is_settled: bool,
}

pub(super) struct Hole {
    pub(super) class: Class,
    pub(super) pattern: String,
}

/// A pattern for all of each text, such as `run-[0-9a-f]{8}`.
pub(super) fn whole_pattern(texts: &[&str]) -> Option<String> {
    let each = parts(texts)?.into_iter();
    Some(each.map(|part| part.hole.map_or_else(|| tokens::escape(part.text), |hole| hole.pattern)).collect())
}

/// `None` when what varies is free text.
fn parts<'a>(texts: &[&'a str]) -> Option<Vec<Part<'a>>> {
    let mut runs: Vec<_> = texts.iter().map(|text| tokens::split(text)).collect();
    let classify = |runs: &[Vec<&'a str>]| {
        let mut start = 0;
        let each = (0..runs[0].len()).map(|index| {
            let (values, text): (Vec<_>, _) = (runs.iter().map(|run| run[index]).collect(), runs[0][index]);
            let hole = match values.iter().all(|value| *value == text) {
                true => None,
                false => {
                    Some(Class::of(&values).map(|class| Hole { pattern: class.pattern(&values), class })?)
                }
            };
            start += text.len();
            Some(Part { text, start: start - text.len(), hole, is_settled: false })
        });
        each.collect::<Option<Vec<_>>>()
    };
    let length = runs.first()?.len();
    if let Some(parts) = runs.iter().all(|run| run.len() == length).then(|| classify(&runs)).flatten() {
        return Some(parts);
    }
    // One value may be several tokens, as a name with a dash in it is.
    let shortest = runs.iter().map(Vec::len).min()?.checked_sub(1)?;
    let head = (0..shortest).take_while(|at| runs.iter().all(|run| run[*at] == runs[0][*at])).count();
    let is_shared = |back: &usize| runs.iter().all(|run| run[run.len() - back] == runs[0][length - back]);
    let tail = (1..=shortest - head).take_while(is_shared).count();
    for (run, text) in runs.iter_mut().zip(texts) {
        let (bytes, end) =
            (|tokens: &[&str]| tokens.iter().map(|it| it.len()).sum::<usize>(), run.len() - tail);
        let middle = &text[bytes(&run[..head])..bytes(&run[..end])];
        run.splice(head..end, [middle]);
    }
    classify(&runs)
}

impl<'a> Line<'a> {
    pub(super) fn of(sighting: &Sighting<'a>) -> Option<Self> {
        let texts = sighting.values.iter().map(|value| (*value)?.text()).collect::<Option<Vec<_>>>()?;
        let texts = if sighting.varies() { &texts[..] } else { &texts[..1] };
        Some(Self { member: sighting.spot.member, text: texts[0], parts: parts(texts)? })
    }

    /// The first open hole, with those that follow it too closely to have a context of their own.
    pub(super) fn first_cluster(&self) -> Option<Range<usize>> {
        let start = self.parts.iter().position(|part| part.hole.is_some() && !part.is_settled)?;
        let reachable = self.parts.iter().enumerate().skip(start).take_while(|(_, part)| {
            !part.is_settled
                && (part.hole.is_some()
                    || (part.is_quotable() && (!tokens::is_word(part.text) || tokens::is_unit(part.text))))
        });
        Some(start..reachable.filter(|(_, part)| part.hole.is_some()).last()?.0 + 1)
    }

    /// With that many words before and after it, and always with its unit. Another hole is never context.
    pub(super) fn widened(&self, cluster: &Range<usize>, before: usize, after: usize) -> Range<usize> {
        let take = |parts: &mut dyn Iterator<Item = &Part<'_>>, mut words: usize| {
            let wanted = parts.take_while(|part| {
                let is_wanted = words > 0 && part.hole.is_none() && part.is_quotable();
                words = words.saturating_sub(usize::from(tokens::is_word(part.text)));
                is_wanted
            });
            wanted.count()
        };
        let has_unit = self.parts.get(cluster.end).is_some_and(|part| tokens::is_unit(part.text));
        cluster.start - take(&mut self.parts[..cluster.start].iter().rev(), before)
            ..cluster.end + take(&mut self.parts[cluster.end..].iter(), after + usize::from(has_unit))
    }

    pub(super) fn settle(&mut self, parts: Range<usize>) {
        self.parts[parts].iter_mut().for_each(|part| part.is_settled |= part.hole.is_some());
    }

    /// Returns whether one of the pattern's groups took a hole.
    pub(super) fn settle_matches(&mut self, pattern: &Regex) -> bool {
        let holes = self.parts.iter().any(|part| part.hole.is_some());
        let taken: Vec<_> = holes.then(|| self.groups(pattern)).into_iter().flatten().flatten().collect();
        taken.iter().for_each(|index| self.parts[*index].is_settled = true);
        !taken.is_empty()
    }

    /// Whether one of the pattern's groups takes something that does not vary.
    pub(super) fn has_stray_match(&self, pattern: &Regex) -> bool {
        self.groups(pattern).contains(&None)
    }

    /// For each group of each match, the hole that it is.
    fn groups(&self, pattern: &Regex) -> Vec<Option<usize>> {
        let hole_at = |range: Range<usize>| {
            let index = self.parts.binary_search_by_key(&range.start, |part| part.start).ok()?;
            (self.parts[index].hole.is_some() && self.parts[index].text.len() == range.len()).then_some(index)
        };
        let matches = pattern.captures_iter(self.text);
        matches
            .flat_map(|found| {
                found.iter().skip(1).flatten().map(|group| hole_at(group.range())).collect::<Vec<_>>()
            })
            .collect()
    }
}

impl Part<'_> {
    /// Whether it can stand in a rule as it is, and be read there.
    fn is_quotable(&self) -> bool {
        self.text.chars().all(|it| it.is_alphanumeric() || it.is_ascii_graphic() || it == ' ' || it == '\t')
    }
}
