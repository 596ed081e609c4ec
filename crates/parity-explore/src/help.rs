//! What legacy's help says of its flags, their values and its subcommands.

use std::sync::LazyLock;

use parity_gate::draft::{entries, flags_in};
use regex::bytes::Regex;

/// A rewrite is expected to answer these in its own words.
const NOT_TRIED: [&str; 3] = ["--help", "--version", "--usage"];
const MAX_WORDS: usize = 200;

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    crate::values::pattern(
        r#"(?:^|[\s(])['"`‘]([^\s'"`’]{1,24})['"`’]|[Dd]efaults?(?::| is| to)? +([^\s)\],;]{1,24})"#,
    )
});
/// As in `json, csv or text`, `{a,b}` and `a|b`.
static ALTERNATIVES: LazyLock<Regex> = LazyLock::new(|| {
    crate::values::pattern(r"(?-u)[\w-]+(?:(?: \([^)]*\))?(?:, or |, ?| ?\| ?| or )[\w-]+)+")
});
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| crate::values::pattern(r"(?-u)\b[A-Z]{2,}(?:_[A-Z]+)+\b"));

#[derive(Debug, Default, Clone)]
pub(crate) struct Help {
    pub(crate) flags: Vec<Flag>,
    pub(crate) subcommands: Vec<String>,
    /// What it lists or quotes, such as the directives of a format.
    pub(crate) words: Vec<String>,
    /// The names in it that look like those of variables.
    pub(crate) variables: Vec<String>,
}

#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Flag {
    /// The longest comes first.
    pub(crate) names: Vec<String>,
    /// What the help calls its value, in upper case.
    pub(crate) value: Option<String>,
    /// Whether the value may be left out, and so must follow `=`.
    pub(crate) is_value_optional: bool,
    /// The values that its description seems to name.
    pub(crate) choices: Vec<String>,
}

impl Help {
    /// `None` for a text that is no help.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut help = Self {
            subcommands: entries(text).0.into_iter().map(|(name, _)| name).collect(),
            ..Self::default()
        };
        help.subcommands.retain(|name| name != "help");
        // The indent of the flag whose description may go on.
        let mut open = None;
        for line in text.lines() {
            let (body, indent) = (line.trim(), line.len() - line.trim_start().len());
            let (term, about) = body.split_once("  ").or(body.split_once('\t')).unwrap_or((body, ""));
            if let Some(flag) = Flag::parse(term, about).filter(|_| body.starts_with('-') && indent <= 12) {
                help.flags.push(flag);
                open = Some(indent);
            } else if let Some(flag) = help.flags.last_mut().filter(|_| open.is_some_and(|own| indent > own))
            {
                flag.choices.extend(named_values(body));
            } else {
                open = None;
                let is_listed = indent > 0 && !about.is_empty() && !term.contains(' ');
                help.words
                    .extend(is_listed.then(|| term.to_owned()).into_iter().chain(captured(&QUOTED, body)));
            }
        }
        // Some flags stand only in the lines of usage, as in `[-n COUNT]`.
        for part in text.split('[').skip(1).filter(|part| part.starts_with('-')) {
            let flags = part.split([']', '\n']).take(1).flat_map(|part| part.split(" | "));
            for flag in flags.filter_map(|term| Flag::parse(term, "")) {
                let is_new = help.flags.iter().all(|known| !known.names.contains(&flag.names[0]));
                help.flags.extend(is_new.then_some(flag));
            }
        }
        let is_help = help.flags.len() > 1 || text.to_lowercase().contains("usage");
        help.flags.retain(|flag| !flag.names.iter().any(|name| NOT_TRIED.contains(&name.as_str())));
        help.variables = captured(&VARIABLE, text);
        help.variables.retain(|name| help.flags.iter().all(|flag| flag.value.as_ref() != Some(name)));
        for words in [&mut help.words, &mut help.variables] {
            words.sort();
            words.dedup();
            words.truncate(MAX_WORDS);
        }
        is_help.then_some(help)
    }
}

impl Flag {
    /// `term` is as in `-o FILE, --output=FILE`.
    fn parse(term: &str, about: &str) -> Option<Self> {
        let mut names = flags_in(term);
        let rests = names.iter().filter_map(|name| term.rsplit_once(name.as_str())).map(|(_, rest)| rest);
        let is_value = |rest: &&str| {
            let word = rest.trim_start_matches([' ', '=', '[']);
            // Prose may follow a flag after a single space.
            let is_prose =
                rest.starts_with(' ') && word.starts_with(char::is_lowercase) && word.contains(' ');
            word.len() < rest.len()
                && word.starts_with(|first: char| first.is_alphabetic() || "<{'\"".contains(first))
                && !is_prose
        };
        let rest = { rests }.find(is_value).map(|rest| rest.split(", -").next().unwrap_or(rest));
        let choices = rest.map(|rest| [named_values(rest), named_values(about)].concat()).unwrap_or_default();
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        names.dedup();
        (!names.is_empty()).then(|| Self {
            names,
            value: rest.map(|rest| rest.trim_matches(|it: char| !it.is_alphanumeric()).to_uppercase()),
            is_value_optional: rest.is_some_and(|rest| rest.starts_with('[')),
            choices,
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.names[0]
    }

    /// Whether a word of its value's name, or of its own, begins with one of these.
    pub(crate) fn takes(&self, kinds: &[&str]) -> bool {
        let names = format!("{} {}", self.value.as_deref().unwrap_or_default(), self.name().to_uppercase());
        let fits = |word: &str, kind: &str| {
            word == kind || (kind.len() > 2 && (word.starts_with(kind) || word.ends_with(kind)))
        };
        names.split(|it: char| !it.is_alphabetic()).any(|word| kinds.iter().any(|kind| fits(word, kind)))
    }
}

/// Whether these arguments make a program only describe itself.
pub(crate) fn is_asked_for(argv: &[String]) -> bool {
    argv.iter().any(|word| NOT_TRIED.contains(&word.as_str()))
}

fn named_values(text: &str) -> Vec<String> {
    let lists = captured(&ALTERNATIVES, text);
    let listed = lists.iter().flat_map(|list| list.split([',', '|', ' '])).filter(|word| {
        !["", "or"].contains(word)
            && word.chars().all(|it| it.is_alphanumeric() || "_-".contains(it))
            && !word.starts_with('-')
    });
    listed.map(str::to_owned).chain(captured(&QUOTED, text)).collect()
}

/// Of each match, the last group that took part.
fn captured(pattern: &Regex, text: &str) -> Vec<String> {
    let each = pattern.captures_iter(text.as_bytes()).filter_map(|groups| groups.iter().flatten().last());
    each.map(|found| String::from_utf8_lossy(found.as_bytes()).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_flags_with_their_values_and_choices() {
        let help = Help::parse(
            "Usage: tool [-q] [-n COUNT] FILE\n\n  -r, --reference=FILE  use its time\n  -I[FMT], --iso[=FMT]  one of\n        'date' or 'ns'\n  -s SEP, --sep SEP  between\n  --as {json,csv}\n  -u be quiet about it\n  -h, --help  this text\n\n  %a   a weekday\nIt reads TOOL_HOME.\n",
        )
        .unwrap();
        let flags: Vec<_> = help
            .flags
            .iter()
            .map(|it| (it.names.join(" "), it.value.as_deref(), it.choices.join(" ")))
            .collect();
        let expected = [
            ("--reference -r", Some("FILE"), ""),
            ("--iso -I", Some("FMT"), "date ns"),
            ("--sep -s", Some("SEP"), ""),
            ("--as", Some("JSON,CSV"), "json csv"),
            ("-u", None, ""),
            ("-q", None, ""),
            ("-n", Some("COUNT"), ""),
        ];
        assert_eq!(
            flags,
            expected.map(|(names, value, choices)| (names.to_owned(), value, choices.to_owned()))
        );
        assert!(help.flags[1].is_value_optional);
        assert_eq!((help.words, help.variables), (vec!["%a".to_owned()], vec!["TOOL_HOME".to_owned()]));
        assert!(Help::parse("hello --help\n").is_none());
    }
}
