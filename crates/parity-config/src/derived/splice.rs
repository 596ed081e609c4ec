//! Adds items to the lists of a scenario file, and leaves all else in it as it was.

use parity_files::{Diagnostic, paths};

use crate::yaml::{self, Node};

const ANOTHER_FILE: &str = "name another file with `--to`";
/// Any other key would bear on the cases that are added.
const HARMLESS_KEYS: [&str; 5] = ["cases", "adjust", "property", "description", "rule_sets"];

/// The lines are those of items of `adjust` and of `cases`, without an indent.
pub(super) fn add(text: &str, adjustments: &[String], case: &[String]) -> Result<String, Diagnostic> {
    append(&append(text, "cases", case)?, "adjust", adjustments)
}

/// Refuses a file that cannot take a case, or that would change how one is compared.
pub(super) fn check(text: &str) -> Result<(), Diagnostic> {
    let root = yaml::parse_one(text)?.unwrap_or_else(Node::null);
    let refuse = |node: &Node, what: &str| {
        Err(node.error(format!("cases cannot be added to a file that has {what}")).help(ANOTHER_FILE))
    };
    for (key, _) in root.as_map().unwrap_or_default() {
        if key.as_text().is_none_or(|name| !HARMLESS_KEYS.contains(&name) && !name.starts_with("x-")) {
            return refuse(key, &format!("`{}`", key.to_flow()));
        }
    }
    for entry in root.get("adjust").and_then(Node::as_list).unwrap_or_default() {
        let is_open = |cases: &Node| cases.one_or_many().iter().filter_map(Node::as_text).any(paths::is_glob);
        if entry.get("cases").is_none_or(is_open) {
            return refuse(entry, "an `adjust` for more than the cases that it names");
        }
    }
    let sample = ["- a".to_owned()];
    let added = append(text, "cases", &sample)?;
    if yaml::parse_one(&added).is_err() {
        return refuse(&root, "something after its last key");
    }
    append(&added, "adjust", &sample).map(drop)
}

pub(crate) fn append(text: &str, key: &str, item: &[String]) -> Result<String, Diagnostic> {
    if item.is_empty() {
        return Ok(text.to_owned());
    }
    let root = yaml::parse_one(text)?;
    let entries = root.as_ref().map(|root| root.map("a scenario file")).transpose()?.unwrap_or_default();
    let in_brackets = |node: &Node| {
        node.error("cases cannot be added to a file that is written in YAML's bracket style")
            .help(ANOTHER_FILE)
    };
    if let Some((name, _)) = entries.iter().find(|(name, _)| name.position.column > 1) {
        return Err(in_brackets(name));
    }
    let lines: Vec<_> = text.lines().collect();
    let (mut heading, mut end, mut indent) = (Some(format!("{key}:")), lines.len(), "  ");
    if let Some(at) = entries.iter().position(|(name, _)| name.as_text() == Some(key)) {
        let (name, list) = &entries[at];
        end = entries.get(at + 1).map_or(end, |(next, _)| next.position.line - 1);
        let own = lines.iter().take(end).skip(name.position.line);
        let first = own.into_iter().find_map(|line| line.split_once('-').filter(|it| it.0.trim().is_empty()));
        match first {
            Some((own_indent, _)) => indent = own_indent,
            None if list.as_text() == Some("") => {}
            None => return Err(in_brackets(list)),
        }
        heading = None;
    }
    let indented = |line: &String| if line.is_empty() { String::new() } else { format!("{indent}{line}") };
    let added = heading.into_iter().chain(item.iter().map(indented));
    let owned = |lines: &[&str]| Vec::from_iter(lines.iter().map(|line| (*line).to_owned()));
    Ok([owned(&lines[..end]), added.collect(), owned(&lines[end..])].concat().join("\n") + "\n")
}
