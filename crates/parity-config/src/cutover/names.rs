//! The names of gates and platforms.

use parity_files::Diagnostic;

use crate::yaml::Node;

/// A gate's or a platform's name, which becomes part of a file's.
pub fn plain_name(text: &str) -> Result<String, &'static str> {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.len() <= 64
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
    is_plain.then(|| text.to_owned()).ok_or("use at most 64 letters and digits, joined by `-`, `_` or `.`")
}

pub(super) fn name(node: &Node) -> Result<String, Diagnostic> {
    let text = node.text("a name")?;
    plain_name(text)
        .map_err(|rule| node.error(format!("`{text}` cannot name a gate or a platform")).help(rule))
}

pub(super) fn names(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    let mut names = Vec::new();
    for item in node.one_or_more(what)? {
        let name = name(item)?;
        if names.contains(&name) {
            return Err(item.error(format!("{what} has `{name}` twice")).help("remove one"));
        }
        names.push(name);
    }
    Ok(names)
}
