//! What is left of one artifact to compare once the rules have acted, for those who study it.

use bumpalo::Bump;

use crate::node::{Mode, Node, Value};
use crate::side::{Side, Texts};
use crate::{CompareOptions, Format, Input};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Data {
    Null,
    Bool(bool),
    /// As it was written.
    Number(String),
    Text(String),
    /// With whether a rule already relaxes its order.
    List(Vec<Data>, bool),
    /// Sorted by key.
    Map(Vec<(String, Data)>),
    /// A rule says how it may differ.
    Relaxed,
    /// An item that a rule leaves out. It keeps the later ones at their indexes.
    Ignored,
}

impl Data {
    /// Unless they are merged into one list, there is one input. `None` for what cannot be read.
    pub fn read(inputs: &[Input<'_>], are_merged: bool, options: &CompareOptions<'_>) -> Option<Self> {
        if let Format::Command(conversion) = options.format {
            let printed = inputs.iter().map(|input| conversion.apply(*input, 0, options).ok());
            let printed = printed.collect::<Option<Vec<_>>>()?;
            let inputs: Vec<_> = printed.iter().map(|it| Input::Bytes(it)).collect();
            return Self::read(
                &inputs,
                are_merged,
                &CompareOptions { format: conversion.format, ..*options },
            );
        }
        let side = match inputs {
            [only] if !are_merged => Side::Single(*only),
            _ => Side::Merged(inputs.iter().map(|input| (String::new(), *input)).collect()),
        };
        let (texts, arena) = (Texts::load(&side, options).ok()?, Bump::new());
        let read =
            |format| texts.prepare(format, options, &arena).ok().map(|prepared| Self::of(prepared.root));
        read(options.format).or_else(|| (options.format == Format::Auto).then(|| read(Format::Text))?)
    }

    fn of(node: &Node<'_>) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        match (node.value(), node.mode.get()) {
            _ if !node.is_kept() => Self::Ignored,
            (Value::Array(items), mode) => {
                Self::List(items.iter().map(Self::of).collect(), mode != Mode::Exact)
            }
            (_, mode) if mode != Mode::Exact => Self::Relaxed,
            (Value::Null, _) => Self::Null,
            (Value::Bool(value), _) => Self::Bool(value),
            (Value::Number(number), _) => Self::Number(number.to_owned()),
            (Value::String(bytes), _) => Self::Text(text(bytes)),
            (Value::Object(members), _) => {
                let kept = members.iter().filter(|(_, value)| value.is_kept());
                Self::Map(kept.map(|(key, value)| (text(key), Self::of(value))).collect())
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.members().iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn members(&self) -> &[(String, Self)] {
        if let Self::Map(members) = self { members } else { &[] }
    }

    /// A string, or a number as it was written.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Number(text) = self { Some(text) } else { None }
    }
}
