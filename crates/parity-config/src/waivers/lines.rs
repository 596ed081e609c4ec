//! Replaces parts of a YAML file by their lines, and leaves every other line as it was. Lines are counted from 0.

use std::ops::Range;

use crate::yaml;

pub(super) struct Lines<'a> {
    lines: Vec<&'a str>,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { lines: text.lines().collect(), changes: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn is_changed(&self) -> bool {
        !self.changes.is_empty()
    }

    pub(super) fn line(&self, at: usize) -> &'a str {
        self.lines.get(at).copied().unwrap_or_default()
    }

    pub(super) fn indent(&self, at: usize) -> &'a str {
        let line = self.line(at);
        &line[..line.len() - line.trim_start_matches(' ').len()]
    }

    pub(super) fn begins_with_key(&self, at: usize, key: &str) -> bool {
        self.line(at)
            .split_once(':')
            .is_some_and(|(written, _)| written.trim().trim_matches(['"', '\'']) == key)
    }

    /// The line of a key at the top of the file.
    pub(super) fn top_key(&self, key: &str) -> Option<usize> {
        (0..self.len()).find(|at| self.indent(*at).is_empty() && self.begins_with_key(*at, key))
    }

    /// The lines of the list item whose first key is on line `first`, without the comments after it.
    pub(super) fn item(&self, first: usize) -> Range<usize> {
        let start =
            (0..=first).rev().find(|at| self.line(*at).trim_start().starts_with('-')).unwrap_or(first);
        start..self.end(first, |at| self.indent(at).len() > self.indent(start).len())
    }

    /// The lines of the key that begins line `first` and of its value, without the comments after them.
    pub(super) fn key_and_value(&self, first: usize) -> Range<usize> {
        let depth = self.indent(first).len();
        // The items of a list, and the value of a key after `?`, may stand as far left as the key.
        let is_marked = |at| matches!(self.line(at).split_whitespace().next(), Some("-" | ":"));
        first..self.end(first, |at| self.indent(at).len() + usize::from(is_marked(at)) > depth)
    }

    fn end(&self, first: usize, is_inside: impl Fn(usize) -> bool) -> usize {
        let text = |at: usize| self.line(at).trim();
        let following = (first + 1..self.len()).filter(|at| !text(*at).is_empty());
        let reached = following.take_while(|at| text(*at).starts_with('#') || is_inside(*at));
        reached.filter(|at| is_inside(*at)).last().unwrap_or(first) + 1
    }

    /// Texts that are put at one place keep their order.
    pub(super) fn replace(&mut self, range: Range<usize>, text: String) {
        self.changes.push((range, text));
    }

    /// Replaces a key and its value. Their comments move above the new text.
    pub(super) fn replace_key(&mut self, first: usize, text: &str) {
        let (range, indent) = (self.key_and_value(first), self.indent(first));
        let comments = range.clone().filter_map(|at| comment(self.line(at)));
        let comments: String = comments.map(|comment| format!("{indent}{comment}\n")).collect();
        self.replace(range, comments + text);
    }

    pub(super) fn into_text(mut self) -> String {
        self.changes.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut next) = (String::new(), 0);
        let end = (self.len()..self.len(), String::new());
        for (range, new) in self.changes.iter().chain([&end]) {
            text.extend((next..range.start).flat_map(|at| [self.line(at), "\n"]));
            text += new;
            next = next.max(range.end);
        }
        text
    }
}

fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    // Inside quotes a `#` is text, and then what stands before it is no whole YAML.
    let begins_comment = |at: &usize| {
        *at == 0 || (line[..*at].ends_with([' ', '\t']) && yaml::parse_one(&line[..*at]).is_ok())
    };
    line.match_indices('#').map(|(at, _)| at).find(begins_comment).map(|at| &line[at..])
}
