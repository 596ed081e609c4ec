//! The declaration of a YAML key. Each stands beside its reader, and the loader's known keys, the editors'
//! schemas, the manual's tables and the weakening check follow from it.

pub(crate) mod documented;
pub(crate) mod form;

use serde_json::Value;

#[derive(Debug, Clone, Copy)]
pub(crate) struct YamlKey {
    pub(crate) name: &'static str,
    /// A function, so that loading a file never builds a form.
    pub(crate) form: fn() -> Form,
    /// Whole sentences of Markdown. A link starts from the manual's reference pages, and editors get only its text.
    pub(crate) description: &'static str,
    pub(crate) presence: Presence,
    pub(crate) on_change: OnChange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Optional,
    Required,
    /// Its map must have at least one such key.
    OneOf,
}

/// What the weakening check makes of a change to a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnChange {
    /// Any change may loosen the gate.
    Listed,
    /// The gate compares what it comes to for each case, step or row, or it decides nothing.
    PassedOver,
    /// A lower bound. Raising it tightens the gate, and so does adding it if it has no default.
    Minimum { has_default: bool },
    /// The same for an upper bound.
    Maximum { has_default: bool },
}

/// What a value may look like. [`form`] has the functions that make one.
#[derive(Debug, Clone)]
pub(crate) enum Form {
    /// As a JSON Schema.
    Scalar(Value),
    List {
        item: Box<Form>,
        may_be_empty: bool,
    },
    /// `others` is the form of the values under keys that the user chooses.
    Map {
        keys: Vec<YamlKey>,
        others: Option<Box<Form>>,
    },
    /// The map at the top of a file, where keys that begin with `x-` are free.
    Top(Vec<YamlKey>),
    Either(Vec<Form>),
    /// A schema has it once, however many keys use it.
    Named(&'static str, Box<Form>),
}

/// A key that may be left out, and any change to which may loosen the gate.
pub(crate) const fn key(name: &'static str, form: fn() -> Form, description: &'static str) -> YamlKey {
    YamlKey { name, form, description, presence: Presence::Optional, on_change: OnChange::Listed }
}

impl YamlKey {
    pub(crate) const fn required(self) -> Self {
        Self { presence: Presence::Required, ..self }
    }

    pub(crate) const fn one_of(self) -> Self {
        Self { presence: Presence::OneOf, ..self }
    }

    /// The weakening check has a comparison of its own for what this key does.
    pub(crate) const fn checked(self) -> Self {
        Self { on_change: OnChange::PassedOver, ..self }
    }

    /// No value of this key can make the gate pass.
    pub(crate) const fn harmless(self) -> Self {
        Self { on_change: OnChange::PassedOver, ..self }
    }

    pub(crate) const fn minimum(self) -> Self {
        Self { on_change: OnChange::Minimum { has_default: true }, ..self }
    }

    pub(crate) const fn maximum(self) -> Self {
        Self { on_change: OnChange::Maximum { has_default: true }, ..self }
    }

    /// A lower bound that does not apply until it is written.
    pub(crate) const fn extra_minimum(self) -> Self {
        Self { on_change: OnChange::Minimum { has_default: false }, ..self }
    }

    /// An upper bound that does not apply until it is written.
    pub(crate) const fn extra_maximum(self) -> Self {
        Self { on_change: OnChange::Maximum { has_default: false }, ..self }
    }
}

impl AsRef<str> for YamlKey {
    fn as_ref(&self) -> &str {
        self.name
    }
}

impl Form {
    /// The path of each key in it that is not simply listed. In a path, `*` is a name that the user chooses.
    pub(crate) fn classified(&self) -> Vec<(String, OnChange)> {
        let under = |name: &str, form: &Self| -> Vec<_> {
            form.classified().into_iter().map(|(path, change)| (format!("{name}.{path}"), change)).collect()
        };
        let of_key = |key: &YamlKey| match key.on_change {
            OnChange::Listed => under(key.name, &(key.form)()),
            change => vec![(key.name.to_owned(), change)],
        };
        match self {
            // A list's items are compared whole.
            Self::Scalar(_) | Self::List { .. } => Vec::new(),
            Self::Map { keys, others } => {
                keys.iter().flat_map(of_key).chain(others.iter().flat_map(|form| under("*", form))).collect()
            }
            Self::Top(keys) => keys.iter().flat_map(of_key).collect(),
            Self::Either(forms) => forms.iter().flat_map(Self::classified).collect(),
            Self::Named(_, form) => form.classified(),
        }
    }
}
