//! Titles by scope. A scope is gathered and sorted when it is first searched, so a name or a glob costs a binary search.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound;

use super::spelling::{self, SEPARATORS};

/// With the position of its result.
type Title<'a> = (Cow<'a, str>, usize);

#[derive(Default)]
pub(super) struct Names<'a> {
    ids: BTreeMap<String, usize>,
    scopes: Vec<Scope<'a>>,
    /// The titles that share all their scopes, most of which nobody ever searches.
    groups: Vec<Vec<Title<'a>>>,
}

#[derive(Default)]
struct Scope<'a> {
    groups: Vec<usize>,
    sorted: Option<Vec<Title<'a>>>,
}

impl<'a> Names<'a> {
    /// The number by which `add` knows the titles that are in all these scopes.
    pub(super) fn group(&mut self, scopes: Vec<String>) -> usize {
        let group = self.groups.len();
        self.groups.push(Vec::new());
        for words in scopes {
            let id = *self.ids.entry(words).or_insert_with(|| {
                self.scopes.push(Scope::default());
                self.scopes.len() - 1
            });
            self.scopes[id].groups.push(group);
        }
        group
    }

    pub(super) fn add(&mut self, group: usize, title: impl Into<Cow<'a, str>>, position: usize) {
        self.groups[group].push((title.into(), position));
    }

    fn titles(&self, scope: usize) -> impl Iterator<Item = &Title<'a>> {
        self.scopes[scope].groups.iter().flat_map(|group| &self.groups[*group])
    }

    /// A whole title wins, since separators occur inside titles too.
    pub(super) fn exact(&mut self, typed: &str) -> Vec<usize> {
        let mut within = |scope: &str, title: &str| -> Vec<usize> {
            let equal = self.beginning_with(scope, title).take_while(|(other, _)| other == title);
            equal.map(|(_, position)| *position).collect()
        };
        let whole = within("", typed);
        if whole.is_empty() {
            spelling::splits(typed).flat_map(|(scope, title)| within(&scope, title)).collect()
        } else {
            whole
        }
    }

    pub(super) fn glob(&mut self, pattern: &str) -> Vec<usize> {
        let mut found = Vec::new();
        for (scope, title) in [(String::new(), pattern)].into_iter().chain(spelling::splits(pattern)) {
            let candidates = self.beginning_with(&scope, literal_start(title));
            found.extend(candidates.filter(|(other, _)| fits(title, other)).map(|(_, position)| *position));
        }
        // A `*` crosses separators, so that a file's glob takes in the classes of that file.
        if pattern.contains(SEPARATORS) {
            let pattern = spelling::words(pattern);
            let start = literal_start(&pattern);
            let from = self.ids.range::<str, _>((Bound::Included(start), Bound::Unbounded));
            for (scope, id) in from.take_while(|(scope, _)| scope.starts_with(start)) {
                let fitting = self
                    .titles(*id)
                    .filter(|(title, _)| fits(&pattern, &format!("{scope} {}", spelling::words(title))));
                found.extend(fitting.map(|(_, position)| *position));
            }
        }
        found
    }

    /// The known name that `typed` is most likely a slip for.
    pub(super) fn nearest(&self, typed: &str) -> Option<String> {
        let within = |scope: &str, title: &str| {
            let titles = self.titles(*self.ids.get(scope)?).map(|(title, _)| title.as_ref());
            parity_files::nearest(title, titles)
        };
        let rescoped = || {
            let (_, title) = typed.rsplit_once(SEPARATORS)?;
            within("", title.trim()).map(str::to_owned)
        };
        spelling::splits(typed)
            .filter(|(_, title)| !title.starts_with([':', ' ', '>', '›']))
            .find_map(|(scope, title)| {
                Some(format!("{}{}", &typed[..typed.len() - title.len()], within(&scope, title)?))
            })
            .or_else(|| within("", typed).map(str::to_owned))
            .or_else(rescoped)
    }

    fn beginning_with<'s>(&'s mut self, scope: &str, start: &'s str) -> impl Iterator<Item = &'s Title<'a>> {
        let titles = self.ids.get(scope).map_or(&[][..], |id| {
            let scope = &mut self.scopes[*id];
            scope.sorted.get_or_insert_with(|| {
                let mut titles: Vec<_> =
                    scope.groups.iter().flat_map(|group| &self.groups[*group]).cloned().collect();
                titles.sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
                titles
            })
        });
        let first = titles.partition_point(|(title, _)| title.as_ref() < start);
        titles[first..].iter().take_while(move |(title, _)| title.starts_with(start))
    }
}

fn literal_start(pattern: &str) -> &str {
    pattern.split('*').next().unwrap_or_default()
}

/// Only `*` is special, since brackets and question marks are common in titles.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    between.is_some_and(|text| {
        middle.split('*').try_fold(text, |text, part| Some(&text[text.find(part)? + part.len()..])).is_some()
    })
}
