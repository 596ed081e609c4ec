//! What a user's pattern finds in legacy's source: functions, routes, variables.

use std::str::FromStr;

use parity_config::inventory::NewRow;
use regex::{Regex, RegexBuilder};

use super::row;

/// `KIND=REGEX`. The regex's groups are the name of what it finds.
#[derive(Debug, Clone)]
pub struct Pattern {
    kind: String,
    regex: Regex,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_word = |kind: &str| {
            kind.starts_with(char::is_alphabetic)
                && kind.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
        };
        let (kind, regex) = text
            .split_once('=')
            .filter(|(kind, regex)| is_word(kind) && !regex.is_empty())
            .ok_or(r"write a word, `=` and a regex, such as `function=^def (\w+)`")?;
        let regex = RegexBuilder::new(regex).multi_line(true).build().map_err(|error| error.to_string())?;
        Ok(Self { kind: kind.to_owned(), regex })
    }
}

impl Pattern {
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// An id has the file but not the line, so that it outlasts edits.
    pub fn find(&self, file: &str, text: &str) -> Vec<NewRow> {
        let (kind, mut line, mut counted) = (&self.kind, 1, 0);
        let rows = self.regex.captures_iter(text).filter_map(|found| {
            let whole = found.get(0)?;
            let groups: Vec<_> = found.iter().skip(1).flatten().collect();
            let start = groups.first().unwrap_or(&whole).start();
            line += text[counted..start].matches('\n').count();
            counted = start;
            let parts = if groups.is_empty() { vec![whole] } else { groups };
            let name =
                parts.iter().flat_map(|part| part.as_str().split_whitespace()).collect::<Vec<_>>().join(" ");
            let described =
                row(kind, &format!("{file}:{name}"), kind, format!("The {kind} `{name}` in `{file}`"));
            (!name.is_empty()).then(|| NewRow { source_ref: format!("{file}:{line}"), ..described })
        });
        rows.collect()
    }
}
