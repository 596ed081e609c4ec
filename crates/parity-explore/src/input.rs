//! The part of a case that a search changes.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::requests::{Field, Step};

/// It is about the case's last run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Input {
    /// The index of the seed, which has all that is not here.
    pub(crate) seed: usize,
    pub(crate) argv: Vec<String>,
    pub(crate) stdin: Vec<u8>,
    /// By their paths from the case's `cwd`.
    pub(crate) files: BTreeMap<String, Item>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) condition: Option<Condition>,
    /// Whether `stdin` is a call to a driver.
    pub(crate) is_call: bool,
    /// For a server.
    pub(crate) requests: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    File(Vec<u8>),
    ReadOnly(Vec<u8>),
    Folder,
    Link(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    Umask(u16),
    Terminal,
    /// A pause follows this many bytes.
    SlowStdin(usize),
    ClosedStdout,
}

/// Where an input has text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Place {
    Argument(usize),
    Stdin,
    File(String),
    Variable(String),
    Request(usize, Field),
}

impl Input {
    /// Empty for a place that it does not have.
    pub(crate) fn get(&self, place: &Place) -> &[u8] {
        match place {
            Place::Argument(index) => self.argv.get(*index).map_or(&[], String::as_bytes),
            Place::Stdin => &self.stdin,
            Place::File(name) => match self.files.get(name) {
                Some(Item::File(content) | Item::ReadOnly(content)) => content,
                _ => &[],
            },
            Place::Variable(name) => self.env.get(name).map_or(&[], String::as_bytes),
            Place::Request(index, field) => {
                self.requests.get(*index).and_then(|it| it.get(*field)).unwrap_or_default()
            }
        }
    }

    /// `None` if the place cannot hold these bytes.
    pub(crate) fn set(&mut self, place: &Place, bytes: Vec<u8>) -> Option<()> {
        let word = |bytes| String::from_utf8(bytes).ok().filter(|word| !word.contains('\0'));
        match place {
            Place::Argument(index) => *self.argv.get_mut(*index)? = word(bytes)?,
            Place::Stdin => self.stdin = bytes,
            Place::File(name) => match self.files.get_mut(name)? {
                Item::File(content) | Item::ReadOnly(content) => *content = bytes,
                Item::Folder | Item::Link(_) => return None,
            },
            Place::Variable(name) => *self.env.get_mut(name)? = word(bytes)?,
            Place::Request(index, field) => self.requests.get_mut(*index)?.set(*field, bytes)?,
        }
        Some(())
    }

    /// Stdin, each file that has a content, and the bodies of requests.
    pub(crate) fn contents(&self) -> impl Iterator<Item = Place> {
        let files = self.files.iter().filter(|(_, item)| matches!(item, Item::File(_) | Item::ReadOnly(_)));
        let files = files.map(|(name, _)| Place::File(name.clone()));
        [Place::Stdin].into_iter().chain(files).chain(self.request_places().filter(Place::is_content))
    }

    /// The paths of requests, and the values in their queries, headers and forms.
    pub(crate) fn request_values(&self) -> impl Iterator<Item = Place> {
        self.request_places().filter(|place| !place.is_content())
    }

    fn request_places(&self) -> impl Iterator<Item = Place> {
        let steps = self.requests.iter().enumerate();
        steps.flat_map(|(index, step)| {
            step.fields().into_iter().map(move |field| Place::Request(index, field))
        })
    }

    /// Whether it has this text as an argument, or anywhere in a request.
    pub(crate) fn has_value(&self, text: &[u8]) -> bool {
        self.argv.iter().any(|word| word.as_bytes() == text)
            || self.request_places().any(|it| self.get(&it) == text)
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = Place> {
        let variables = self.env.keys().cloned().map(Place::Variable);
        (0..self.argv.len())
            .map(Place::Argument)
            .chain(self.contents())
            .chain(variables)
            .chain(self.request_values())
    }

    pub(crate) fn size(&self) -> usize {
        self.places().map(|place| 1 + self.get(&place).len()).sum()
    }
}

impl Place {
    pub(crate) fn is_content(&self) -> bool {
        matches!(self, Self::Stdin | Self::File(_) | Self::Request(_, Field::Body | Field::Part(_)))
    }
}

/// The same in every run, so that a search can be repeated.
pub(crate) fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
