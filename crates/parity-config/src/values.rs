//! Values that the config and scenario files share: commands, durations, variables and scripts.

use std::collections::BTreeMap;
use std::time::Duration;

use parity_files::Diagnostic;
use parity_files::files::Encoding;
use parity_report::parse_number;

use crate::yaml::Node;

pub type Env = BTreeMap<String, String>;

const MAX_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 3600);
const SHELL_OPERATORS: [&str; 9] = ["|", "||", "&&", "&", ";", ">", ">>", "<", "2>&1"];

pub(crate) fn split_command(text: &str) -> Result<Vec<String>, Diagnostic> {
    require_program(split_words(text)?)
}

/// Splits text as a shell splits words.
pub(crate) fn split_words(text: &str) -> Result<Vec<String>, Diagnostic> {
    let words = shlex::split(text)
        .ok_or_else(|| Diagnostic::new("this command has a quote that is never closed").help("close it"))?;
    // As a plain argument, an operator would make both sides do something that nobody meant.
    let is_bare = |operator: &&&str| {
        text.split_whitespace().any(|word| word == **operator) && words.iter().any(|word| word == **operator)
    };
    if let Some(operator) = SHELL_OPERATORS.iter().find(is_bare) {
        return Err(Diagnostic::new(format!(
            "a command is not run by a shell, so `{operator}` would be a plain argument"
        ))
        .help("put the line in a script, or write `sh -c '… \"$@\"' sh`"));
    }
    Ok(words)
}

fn require_program(words: Vec<String>) -> Result<Vec<String>, Diagnostic> {
    if words.first().is_none_or(String::is_empty) {
        return Err(Diagnostic::new("this command is empty")
            .help("name a program, such as `./app` or `python3 ./app.py`"));
    }
    Ok(words)
}

pub(crate) fn command(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    let command = if node.as_list().is_some() {
        require_program(words(node, what)?)
    } else {
        split_command(&node.word(what)?)
    };
    command.map_err(|error| error.at(node.position))
}

pub(crate) fn words(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    node.list(what)?.iter().map(|item| item.word(&format!("an item of {what}"))).collect()
}

/// A string, or a list of lines.
pub(crate) fn script(node: &Node, what: &str) -> Result<String, Diagnostic> {
    if node.as_list().is_some() { Ok(words(node, what)?.join("\n")) } else { node.word(what) }
}

pub(crate) fn is_command(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// A script that holds a command.
pub(crate) fn filled_script(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let script = script(node, what)?;
    if node.is_null() || !script.lines().any(is_command) {
        return Err(node
            .error(format!("{what} holds no command, so it could never fail"))
            .help("write the command, or remove it"));
    }
    Ok(script)
}

/// Whether a script reads this variable, as `$NAME` or `${NAME…`.
pub(crate) fn mentions(script: &str, name: &str) -> bool {
    script.split('$').skip(1).any(|after| {
        let rest = after.strip_prefix('{').unwrap_or(after).strip_prefix(name);
        rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_alphanumeric() || next == '_'))
    })
}

pub(crate) fn env(node: &Node, what: &str) -> Result<Env, Diagnostic> {
    node.map(what)?
        .iter()
        .map(|(name, value)| Ok((variable_name(name)?, value.word("a variable's value")?)))
        .collect()
}

/// What follows the colon in a target such as `db:main`.
pub(crate) fn part_name(node: &Node, kind: &str) -> Result<String, Diagnostic> {
    let name = node.filled(&format!("a {kind}'s name"))?;
    if !name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)) {
        return Err(node
            .error(format!("`{name}` cannot name a {kind}"))
            .help("use letters, digits, `-` and `_`"));
    }
    Ok(name)
}

/// The name in each `${NAME}`.
pub fn variables_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("${").skip(1).filter_map(|after| Some(after.split_once('}')?.0))
}

pub(crate) fn variable_name(node: &Node) -> Result<String, Diagnostic> {
    let name = node.filled("a variable's name")?;
    if name.contains(['=', '$', ' ']) {
        return Err(node
            .error(format!("`{name}` is not a variable's name"))
            .help("write the bare name, such as `MY_TOKEN`"));
    }
    Ok(name)
}

/// Seconds, or a number with `ms`, `s`, `m` or `h`.
pub(crate) fn duration(node: &Node, what: &str) -> Result<Duration, Diagnostic> {
    let text = node.text(what)?.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "ms" => Some(0.001),
        "" | "s" => Some(1.0),
        "m" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    unit.zip(number.trim().parse::<f64>().ok())
        .and_then(|(unit, number)| Duration::try_from_secs_f64(unit * number).ok())
        .filter(|duration| !duration.is_zero() && *duration <= MAX_TIMEOUT)
        .ok_or_else(|| {
            node.error(format!("{what} must be a time above zero and up to a week, but it is `{text}`"))
                .help("write seconds, such as `15`, or a number and a unit, such as `500ms` or `2m`")
        })
}

/// Bytes, or a number with a unit such as `MB` or `MiB`.
pub(crate) fn size(node: &Node, what: &str) -> Result<u64, Diagnostic> {
    let text = node.text(what)?.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let units = [
        ("", 1u64),
        ("b", 1),
        ("kb", 1000),
        ("mb", 1_000_000),
        ("gb", 1_000_000_000),
        ("kib", 1 << 10),
        ("mib", 1 << 20),
        ("gib", 1 << 30),
    ];
    let unit = units.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&text[number.len()..]));
    let bytes =
        unit.zip(number.trim().parse::<f64>().ok()).map(|((_, unit), number)| (number * unit as f64) as u64);
    bytes.filter(|bytes| *bytes > 0).ok_or_else(|| {
        node.error(format!("{what} must be a size above zero, but it is `{text}`"))
            .help("write one such as `200MB` or `1GiB`")
    })
}

pub(crate) fn status(node: &Node, what: &str) -> Result<u16, Diagnostic> {
    let status = node.text(what)?.parse().ok().filter(|status| (200..600).contains(status));
    status.ok_or_else(|| {
        node.error(format!("{what} must be a number from 200 to 599")).help("write one such as `429`")
    })
}

/// In lower case.
pub(crate) fn header_name(node: &Node) -> Result<String, Diagnostic> {
    let name = node.filled("a header's name")?.to_ascii_lowercase();
    if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte)) {
        return Err(node
            .error(format!("`{name}` is not the name of a header"))
            .help("write one such as `retry-after`"));
    }
    Ok(name)
}

/// A header that is repeated has a list.
pub(crate) fn headers(node: &Node, what: &str) -> Result<BTreeMap<String, Vec<String>>, Diagnostic> {
    let value = |node: &Node| match node.word("a header's value")? {
        text if text.contains(|it: char| it.is_ascii_control() && it != '\t') => {
            Err(node.error("a header's value must be one line").help("remove the line break"))
        }
        text => Ok(text),
    };
    node.map(what)?
        .iter()
        .map(|(name, values)| {
            Ok((header_name(name)?, values.one_or_many().iter().map(value).collect::<Result<_, _>>()?))
        })
        .collect()
}

/// A number from 0 to 1, or a percentage.
pub fn parse_share(text: &str) -> Option<f64> {
    parse_number(text).filter(|share| (0.0..=1.0).contains(share))
}

pub(crate) fn share(node: &Node, what: &str) -> Result<f64, Diagnostic> {
    parse_share(node.text(what)?).ok_or_else(|| {
        node.error(format!("{what} must be from 0 to 1, or a percentage")).help("write one such as `95%`")
    })
}

/// A number or a percentage that is not negative.
pub(crate) fn amount(node: &Node, what: &str) -> Result<f64, Diagnostic> {
    parse_number(node.text(what)?).filter(|number| *number >= 0.0).ok_or_else(|| {
        node.error(format!("{what} must be a number that is not negative")).help("write one such as `2.5`")
    })
}

pub(crate) fn positive(node: &Node, what: &str) -> Result<u64, Diagnostic> {
    node.text(what)?.trim().parse().ok().filter(|number| *number > 0).ok_or_else(|| {
        node.error(format!("{what} must be a whole number above zero")).help("write one such as `20`")
    })
}

/// A longer time than a timeout, which always has a unit.
pub(crate) fn period(node: &Node, what: &str) -> Result<Duration, Diagnostic> {
    const LONGEST: Duration = Duration::from_secs(366 * 24 * 3600);
    let period = humantime::parse_duration(node.text(what)?).ok();
    period.filter(|period| !period.is_zero() && *period <= LONGEST).ok_or_else(|| {
        node.error(format!("{what} must be a time above zero and up to a year"))
            .help("write a number and a unit, such as `12h` or `7d`")
    })
}

pub(crate) fn encoding(node: &Node, what: &str) -> Result<Encoding, Diagnostic> {
    let name = node.filled(what)?;
    Encoding::named(&name).ok_or_else(|| {
        node.error(format!("unknown encoding `{name}`"))
            .help("write one such as `windows-1252`, `iso-8859-2` or `shift_jis`")
    })
}

pub(crate) fn texts(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    node.one_or_more(what)?.iter().map(|item| item.filled(what)).collect()
}

pub(crate) fn which(node: &Node, what: &str) -> Result<parity_report::Which, Diagnostic> {
    node.choice(what, &parity_report::Which::BOTH.map(|which| (which.key(), which)))
}
