//! Declares a key of a case in one place: its field and form, how it overrides `defaults`, and its reader.

use parity_files::Diagnostic;

use super::reader::CaseReader;
use crate::keys::{OnChange, YamlKey};
use crate::yaml::{Fields, Node};

/// Makes a struct with a field for each key, `KEYS` in the same order, and `set`, which reads one key.
macro_rules! case_keys {
    (
        $(#[$about:meta])*
        $visibility:vis struct $name:ident {$(
            $(#[$note:meta])*
            $field:ident: $type:ty { key: $key:expr, overrides: $overrides:expr, read: $read:expr, }
        )*}
    ) => {
        $(#[$about])*
        #[derive(Debug, Clone, Default)]
        $visibility struct $name {
            $($(#[$note])* $visibility $field: $type,)*
        }

        impl $name {
            pub(super) const KEYS: &[YamlKey] = &[$($key),*];

            /// Does nothing for a key that is not among its own.
            pub(super) fn set(
                &mut self,
                name: &str,
                node: &Node,
                reader: &CaseReader<'_>,
            ) -> Result<(), Diagnostic> {
                $(if name == const { $key.name } {
                    return $overrides.apply(&mut self.$field, name, node, reader, $read);
                })*
                Ok(())
            }
        }
    };
}
pub(super) use case_keys;

/// What a key does to the value that `defaults` gave it.
pub(super) enum Override<T> {
    /// Null leaves the value as it is.
    Replace,
    /// Null takes the value back.
    ReplaceOrClear,
    /// Null is read like any other value.
    ReplaceAlways,
    /// Null adds nothing.
    Add(fn(&mut T, T)),
}

impl<T: Default> Override<T> {
    pub(super) fn apply(
        self,
        value: &mut T,
        name: &str,
        node: &Node,
        reader: &CaseReader<'_>,
        read: fn(&Node, &str, &CaseReader<'_>) -> Result<T, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let read = || read(node, &format!("`{name}`"), reader);
        match self {
            Self::Replace | Self::Add(_) if node.is_null() => {}
            Self::ReplaceOrClear if node.is_null() => *value = T::default(),
            Self::Add(add) => add(value, read()?),
            Self::Replace | Self::ReplaceOrClear | Self::ReplaceAlways => *value = read()?,
        }
        Ok(())
    }
}

/// As they were written, those of `keys` that the weakening check has no comparison for.
pub(super) fn unchecked(fields: &Fields<'_>, keys: &[YamlKey]) -> Vec<String> {
    let listed = keys.iter().filter(|key| key.on_change != OnChange::PassedOver);
    listed.filter_map(|key| Some(format!("{}: {}", key.name, fields.raw(key.name)?.to_flow()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::{form, key};
    use crate::scenario::Case;

    #[test]
    fn a_key_counts_as_a_change_until_it_is_said_to_be_checked() {
        let keys = [key("new", form::text, ""), key("old", form::text, "").checked()];
        let fingerprint = |text: &str| {
            let node = crate::yaml::parse_one(text).unwrap().unwrap();
            let unchecked = unchecked(&Fields::of(&node, "a case", &keys).unwrap(), &keys);
            Case { unchecked, ..Case::default() }.fingerprint()
        };
        assert_ne!(fingerprint("new: 1"), fingerprint("new: 2"));
        assert_eq!(fingerprint("old: 1"), Case::default().fingerprint());
    }
}
