//! YAML as people type it: a tree that keeps each scalar's text and each node's position.
//!
//! Nothing here guesses a type, so an unquoted `1.10`, `007` or `no` stays as written.

mod build;
mod fields;
mod parse;
mod write;

use std::rc::Rc;

pub(crate) use fields::Fields;
use parity_files::{Diagnostic, Position};
pub(crate) use parse::{parse_documents, parse_one};

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub(crate) position: Position,
    /// Shared between an anchor and its aliases.
    content: Rc<NodeValue>,
}

#[derive(Debug)]
enum NodeValue {
    Scalar {
        text: String,
        quoted: bool,
    },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
    /// A node with a tag such as `!env`, which no key of ours takes.
    Tagged(String),
}

impl Node {
    /// Lets a variable's value be read as the key that it overrides is.
    pub(crate) fn of_text(text: String) -> Self {
        Self {
            position: Position { line: 1, column: 1 },
            content: Rc::new(NodeValue::Scalar { text, quoted: true }),
        }
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.position)
    }

    /// An error so many characters into a scalar. It is exact for one on a single line without escapes.
    pub(crate) fn error_inside(&self, offset: usize, message: String) -> Diagnostic {
        let quote = usize::from(matches!(&*self.content, NodeValue::Scalar { quoted: true, .. }));
        Diagnostic::new(message)
            .at(Position { column: self.position.column + quote + offset, ..self.position })
    }

    /// The value under `key`, if this is a map that has it.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.iter().find(|(name, _)| name.as_text() == Some(key)).map(|(_, value)| value)
    }

    /// Whether nothing, `null` or `~` was written.
    pub(crate) fn is_null(&self) -> bool {
        matches!(&*self.content, NodeValue::Scalar { text, quoted: false } if matches!(&**text, "" | "~" | "null" | "Null" | "NULL"))
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match &*self.content {
            NodeValue::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_list(&self) -> Option<&[Node]> {
        match &*self.content {
            NodeValue::List(items) => Some(items),
            _ => None,
        }
    }

    pub(crate) fn as_map(&self) -> Option<&[(Node, Node)]> {
        match &*self.content {
            NodeValue::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// Any scalar, as typed. `what` names the value in messages.
    pub(crate) fn text(&self, what: &str) -> Result<&str, Diagnostic> {
        self.as_text().ok_or_else(|| self.mismatch(what, "text").help("put quotes around it"))
    }

    /// Text that can be handed to a process as an argument or a variable.
    pub(crate) fn word(&self, what: &str) -> Result<String, Diagnostic> {
        let text = self.text(what)?;
        if text.contains('\0') {
            return Err(self
                .error(format!("{what} holds a NUL character, which a process cannot be given"))
                .help("remove it"));
        }
        Ok(text.to_owned())
    }

    /// A word that is not blank.
    pub(crate) fn filled(&self, what: &str) -> Result<String, Diagnostic> {
        let text = self.word(what)?;
        if text.trim().is_empty() {
            return Err(self.error(format!("{what} is empty")).help("give it a value, or remove it"));
        }
        Ok(text)
    }

    pub(crate) fn flag(&self, what: &str) -> Result<bool, Diagnostic> {
        match self.as_text().map(str::to_ascii_lowercase).as_deref() {
            Some("true" | "yes" | "on") => Ok(true),
            Some("false" | "no" | "off") => Ok(false),
            _ => Err(self.mismatch(what, "true or false").help("write `true` or `false`")),
        }
    }

    pub(crate) fn list(&self, what: &str) -> Result<&[Node], Diagnostic> {
        self.as_list().ok_or_else(|| {
            self.mismatch(what, "a list").help("write it as `[first, second]`, or one `- item` on each line")
        })
    }

    pub(crate) fn filled_list(&self, what: &str) -> Result<&[Node], Diagnostic> {
        match self.list(what)? {
            [] => Err(self
                .error(format!("{what} is empty, so it would prove nothing"))
                .help("add an item, or remove it")),
            items => Ok(items),
        }
    }

    /// Like `one_or_many`, for a list that may not be empty.
    pub(crate) fn one_or_more(&self, what: &str) -> Result<&[Node], Diagnostic> {
        if self.as_list().is_some() { self.filled_list(what) } else { Ok(self.one_or_many()) }
    }

    /// The items of a list, or else the node alone.
    pub(crate) fn one_or_many(&self) -> &[Node] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub(crate) fn map(&self, what: &str) -> Result<&[(Node, Node)], Diagnostic> {
        self.as_map().ok_or_else(|| self.mismatch(what, "a map").help("write one `key: value` on each line"))
    }

    /// One of a fixed set of words.
    pub(crate) fn choice<T: Clone>(&self, what: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let word = self.text(what)?;
        choices.iter().find(|(name, _)| *name == word).map(|(_, value)| value.clone()).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.error(format!("{what} cannot be `{word}`")).help(parity_files::suggest(word, &names))
        })
    }

    fn mismatch(&self, what: &str, expected: &str) -> Diagnostic {
        let found = match &*self.content {
            _ if self.is_null() => "empty".to_owned(),
            NodeValue::Scalar { text, .. } => format!("`{}`", text.lines().next().unwrap_or_default()),
            NodeValue::List(_) => "a list".to_owned(),
            NodeValue::Map(_) => "a map".to_owned(),
            NodeValue::Tagged(tag) => format!("tagged `{tag}`"),
        };
        self.error(format!("{what} must be {expected}, but it is {found}"))
    }
}
