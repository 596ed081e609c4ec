//! Ideas for text: a pattern for just the part that varies, with enough of its context to leave the rest alone.

use std::collections::BTreeSet;
use std::ops::Range;

use regex::Regex;
use serde_yaml::{Mapping, Value};

use super::Reach;
use super::holes::{Line, Part};
use super::idea::{IdPart, Idea, rule};
use super::survey::Sighting;
use super::tokens::{self, Class};

/// For one text or one path. What they do not cover stays unexplained.
const MAX_PATTERNS: usize = 40;
/// How many words before and after a varying part are tried as its context.
const CONTEXTS: [(usize, usize); 5] = [(1, 0), (1, 1), (2, 1), (3, 3), (12, 12)];

/// The most words that say what a duration is of, as `done in` does.
const LABEL_WORDS: usize = 2;

/// What a rule rewrites.
#[derive(Clone, Copy)]
pub(super) enum At<'a> {
    Text,
    Names,
    Path(&'a str),
}

impl At<'_> {
    fn rule<const N: usize>(self, fields: [(&str, Value); N]) -> Mapping {
        let at = match self {
            Self::Text => None,
            Self::Names => Some("names"),
            Self::Path(path) => Some(path),
        };
        rule(fields.into_iter().chain(at.map(|at| ("at", at.into()))))
    }
}

pub(super) fn ideas(all: &[Sighting<'_>], at: At<'_>, reach: Reach) -> Vec<Idea> {
    let mut lines: Vec<_> = all.iter().filter_map(Line::of).collect();
    let mut ideas: Vec<_> =
        [Class::Uuid, Class::Time].iter().filter_map(|class| shipped(class, &mut lines, at)).collect();
    for index in 0..lines.len() {
        while let Some(cluster) = lines[index].first_cluster()
            && ideas.len() < MAX_PATTERNS
        {
            let best = best_pattern(&lines[index], &cluster, &lines, reach);
            if let Some((pattern, strays)) =
                best.filter(|(_, strays)| strays.is_empty() || reach == Reach::Likely)
            {
                let needy: BTreeSet<_> = lines
                    .iter_mut()
                    .filter_map(|line| line.settle_matches(&pattern.regex).then_some(line.member))
                    .collect();
                let spared = strays.into_iter().filter(|member| !needy.contains(member)).collect();
                ideas.push(pattern.idea(at, spared));
            }
            lines[index].settle(cluster);
        }
    }
    ideas
}

/// A shipped rule takes every UUID or every time, so it serves only where they all vary.
fn shipped(class: &Class, lines: &mut [Line<'_>], at: At<'_>) -> Option<Idea> {
    let members = |holds: &dyn Fn(&Part<'_>) -> bool| -> BTreeSet<_> {
        lines.iter().filter(|line| line.parts.iter().any(holds)).map(|line| line.member).collect()
    };
    let needy = members(&|part| part.hole.as_ref().is_some_and(|hole| hole.class == *class));
    needy.first()?;
    let spared = members(&|part| {
        part.hole.is_none() && part.text.len() >= 8 && Class::of(&[part.text]).as_ref() == Some(class)
    });
    needy.is_disjoint(&spared).then_some(())?;
    let parts = lines.iter_mut().flat_map(|line| &mut line.parts);
    parts
        .filter(|part| part.hole.as_ref().is_some_and(|hole| hole.class == *class))
        .for_each(|part| part.is_settled = true);
    let rungs = match class {
        Class::Time => vec![at.rule([("use", "timestamps".into())])],
        _ => vec![
            at.rule([("use", "uuids".into())]),
            at.rule([("match", class.pattern(&[]).into()), ("replace", "<UUID>".into())]),
        ],
    };
    let id_parts = Vec::from_iter((*class == Class::Uuid).then_some(None));
    Some(Idea { id_parts, ..Idea::new(rungs, &reason(class), spared) })
}

/// The shortest of those that match least besides what varies, and a member for each such stray match.
fn best_pattern(
    line: &Line<'_>,
    cluster: &Range<usize>,
    lines: &[Line<'_>],
    reach: Reach,
) -> Option<(Pattern, Vec<usize>)> {
    let mut best: Option<(Pattern, Vec<usize>)> = None;
    for context in CONTEXTS {
        let Some(pattern) = Pattern::around(line, cluster, context) else { continue };
        // A duration that was the same in these runs will not be in another, so only its label narrows the rule.
        let is_a_duration = reach == Reach::Likely && pattern.is_a_labelled_duration;
        if is_a_duration && (context.0 > LABEL_WORDS || (best.is_none() && pattern.names_a_clock)) {
            return Some((best.map_or(pattern, |(shorter, _)| shorter), Vec::new()));
        }
        let strays: Vec<_> = lines
            .iter()
            .filter(|line| line.has_stray_match(&pattern.regex))
            .map(|line| line.member)
            .collect();
        if strays.is_empty() {
            return Some((pattern, strays));
        }
        if best.as_ref().is_none_or(|(_, fewest)| strays.len() < fewest.len()) {
            best = Some((pattern, strays));
        }
    }
    best
}

struct Pattern {
    /// It has a group for each varying part, which `text` lacks.
    regex: Regex,
    text: String,
    replacement: String,
    class: Class,
    holes: usize,
    id_parts: Vec<IdPart>,
    is_a_labelled_duration: bool,
    names_a_clock: bool,
}

impl Pattern {
    fn around(line: &Line<'_>, cluster: &Range<usize>, (before, after): (usize, usize)) -> Option<Self> {
        let range = line.widened(cluster, before, after);
        let parts = &line.parts[range.clone()];
        let edge = |inner: Option<&Part<'_>>, outer: Option<&Part<'_>>, anchor| match (inner, outer) {
            (_, None) => anchor,
            (_, Some(outer)) if outer.text == "\n" => anchor,
            (Some(inner), Some(outer))
                if tokens::is_word(inner.text) && !tokens::is_word(outer.text) && outer.text != "_" =>
            {
                r"\b"
            }
            _ => "",
        };
        let start = edge(parts.first(), line.parts[..range.start].last(), "^");
        let end = edge(parts.last(), line.parts.get(range.end), "$");
        let write = |hole: &dyn Fn(&super::holes::Hole) -> String, text: &dyn Fn(&str) -> String| -> String {
            parts.iter().map(|part| part.hole.as_ref().map_or_else(|| text(part.text), hole)).collect()
        };
        let grouped = write(&|hole| format!("({})", hole.pattern), &tokens::escape);
        let holes = || parts.iter().filter_map(|part| part.hole.as_ref());
        let label = &line.parts[range.start..cluster.start];
        let has_label = label.iter().any(|part| tokens::is_word(part.text));
        let has_unit = line.parts[cluster.end..]
            .iter()
            .find(|part| part.text != " ")
            .is_some_and(|part| tokens::is_unit(part.text));
        Some(Self {
            regex: Regex::new(&format!("(?m){start}{grouped}{end}")).ok()?,
            text: format!("{start}{}{end}", write(&|hole| hole.pattern.clone(), &tokens::escape)),
            replacement: write(&|hole| format!("<{}>", hole.class.placeholder()), &|text| {
                text.replace('\\', r"\\").replace('$', "$$")
            }),
            class: holes().next()?.class.clone(),
            holes: holes().count(),
            id_parts: id_parts(line, range, start.len()),
            names_a_clock: label.iter().any(|part| tokens::names_a_clock(part.text)),
            is_a_labelled_duration: has_label && has_unit && holes().all(|hole| hole.class == Class::Number),
        })
    }

    /// An identifier is first numbered, so that it must still repeat in the same places.
    fn idea(self, at: At<'_>, spared: BTreeSet<usize>) -> Idea {
        let placeholder = self.class.placeholder();
        let numbered = (self.holes == 1
            && matches!(self.class, Class::Uuid | Class::Random(_))
            && matches!(at, At::Text))
        .then(|| self.replacement.replace(&format!("<{placeholder}>"), &format!("<{placeholder}:${{#}}>")));
        let rungs = numbered.into_iter().chain([self.replacement.clone()]);
        let rungs =
            rungs.map(|replace| at.rule([("match", self.text.as_str().into()), ("replace", replace.into())]));
        Idea { id_parts: self.id_parts.clone(), ..Idea::new(rungs, &reason(&self.class), spared) }
    }
}

/// The holes that may be identifiers, in a pattern that has these parts of the line from `offset` on.
fn id_parts(line: &Line<'_>, parts: Range<usize>, mut offset: usize) -> Vec<IdPart> {
    let is_alone = line.parts[parts.clone()].iter().filter(|part| part.hole.is_some()).count() == 1;
    let mut all = Vec::new();
    for at in parts {
        let Part { hole, text, .. } = &line.parts[at];
        let start = offset;
        offset += hole.as_ref().map_or_else(|| tokens::escape(text).len(), |hole| hole.pattern.len());
        let label = line.parts[..at].iter().rfind(|part| tokens::is_word(part.text));
        let next = line.parts[at + 1..].iter().find(|part| part.text != " ");
        let is_a_duration = label.is_some_and(|it| tokens::names_a_clock(it.text))
            || next.is_some_and(|it| tokens::is_unit(it.text));
        let may_be_id = match hole.as_ref().map(|hole| &hole.class) {
            Some(Class::Uuid | Class::Random(_)) => true,
            Some(Class::Number) => !is_a_duration,
            _ => false,
        };
        all.extend(may_be_id.then(|| (!is_alone).then_some(start..offset)));
    }
    all
}

fn reason(class: &Class) -> String {
    format!("{} that differs from run to run", class.noun())
}
