//! `vary`: which parts of a case `parity explore` may change.

use parity_files::Diagnostic;

use crate::keys::{Form, YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

const KEYS: &[YamlKey] =
    &[key("generate", form::texts, "A bash script that prints one input for each `$SEED`.").required()];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Vary {
    /// Empty for a case that is left alone.
    Parts(Vec<InputPart>),
    /// A script that makes the inputs.
    Generate(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputPart {
    Argv,
    Stdin,
    Files,
    Env,
    Conditions,
    Http,
}

impl InputPart {
    const NAMES: [(&str, Self); 6] = [
        ("argv", Self::Argv),
        ("stdin", Self::Stdin),
        ("files", Self::Files),
        ("env", Self::Env),
        ("conditions", Self::Conditions),
        ("http", Self::Http),
    ];
}

impl Default for Vary {
    fn default() -> Self {
        Self::Parts(InputPart::NAMES.map(|(_, part)| part).into())
    }
}

impl Vary {
    pub(super) fn form() -> Form {
        form::either([form::flag(), form::one_or_list(form::choice(&InputPart::NAMES)), form::map(KEYS)])
    }

    pub(super) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        if node.as_map().is_some() {
            return Fields::of(node, what, KEYS)?
                .required("generate", values::filled_script)
                .map(Self::Generate);
        }
        if let Ok(is_on) = node.flag(what) {
            return Ok(if is_on { Self::default() } else { Self::Parts(Vec::new()) });
        }
        let parts = node.one_or_many().iter().map(|part| part.choice(what, &InputPart::NAMES));
        parts.collect::<Result<_, _>>().map(Self::Parts)
    }

    pub fn includes(&self, part: InputPart) -> bool {
        matches!(self, Self::Parts(parts) if parts.contains(&part))
    }

    /// Whether it changes all that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        match other {
            Self::Parts(parts) => parts.iter().all(|part| self.includes(*part)),
            Self::Generate(_) => self == other,
        }
    }
}
