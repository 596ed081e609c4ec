//! A map whose keys have been checked against the ones that its place allows.

use parity_files::{Diagnostic, suggest};

use super::Node;

pub(crate) struct Fields<'a> {
    node: &'a Node,
    what: &'a str,
}

impl<'a> Fields<'a> {
    pub(crate) fn of(node: &'a Node, what: &'a str, known: &[impl AsRef<str>]) -> Result<Self, Diagnostic> {
        Self::checked(node, what, known, |_| false)
    }

    /// The top of a file, where keys that begin with `x-` are free to hold anchors.
    pub(crate) fn of_file(
        node: &'a Node,
        what: &'a str,
        known: &[impl AsRef<str>],
    ) -> Result<Self, Diagnostic> {
        Self::checked(node, what, known, |key| key.starts_with("x-"))
    }

    fn checked(
        node: &'a Node,
        what: &'a str,
        known: &[impl AsRef<str>],
        is_free: fn(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        for (key, _) in node.map(what)? {
            let name = key.text("a key")?;
            if !known.iter().any(|key| key.as_ref() == name) && !is_free(name) {
                let known: Vec<_> = known.iter().map(AsRef::as_ref).collect();
                return Err(key.error(format!("unknown key `{name}` in {what}")).help(suggest(name, &known)));
            }
        }
        Ok(Self { node, what })
    }

    /// The value under `key`, even when it is null.
    pub(crate) fn raw(&self, key: &str) -> Option<&'a Node> {
        self.node.get(key)
    }

    /// Reads the value under `key`. The reader's second argument names the key in messages.
    pub(crate) fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node, &str) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.raw(key).map(|node| read(node, &format!("`{key}`"))).transpose()
    }

    /// Like `read`, for a key whose null value loses nothing by meaning "not given".
    pub(crate) fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node, &str) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        if self.raw(key).is_some_and(Node::is_null) { Ok(None) } else { self.read(key, read) }
    }

    pub(crate) fn required<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node, &str) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.read(key, read)?.ok_or_else(|| {
            self.node.error(format!("{} has no `{key}`", self.what)).help(format!("add `{key}:` to it"))
        })
    }
}
