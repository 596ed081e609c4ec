//! The declared keys as a tree, from which the manual's tables are generated.

use super::{Form, Presence, YamlKey};

#[derive(Debug, Clone)]
pub struct DocumentedKey {
    pub name: &'static str,
    /// Markdown, whose links start from the manual's reference pages.
    pub description: &'static str,
    pub is_required: bool,
    /// The keys in its value, through any list and any map whose names the user chooses.
    pub keys: Vec<Self>,
}

/// One root for each kind of file: `config`, `scenarios` and `waivers`.
pub fn documented_keys() -> Vec<DocumentedKey> {
    let files = [
        ("config", crate::config::form()),
        ("scenarios", crate::scenario::file_form()),
        ("waivers", crate::waivers::form()),
    ];
    let root =
        |(name, form)| DocumentedKey { name, description: "", is_required: false, keys: keys_in(&form) };
    files.map(root).into()
}

fn keys_in(form: &Form) -> Vec<DocumentedKey> {
    let maps = maps_in(form);
    let mut keys: Vec<DocumentedKey> = Vec::new();
    for YamlKey { name, form, description, .. } in maps.iter().copied().flatten() {
        if !keys.iter().any(|known| known.name == *name && known.description == *description) {
            let requires = |key: &YamlKey| key.name == *name && key.presence == Presence::Required;
            let is_required = maps.iter().all(|map| map.iter().any(requires));
            keys.push(DocumentedKey { name, description, is_required, keys: keys_in(&form()) });
        }
    }
    keys
}

/// The maps that a value of this form may be, or may hold.
fn maps_in(form: &Form) -> Vec<&[YamlKey]> {
    match form {
        Form::Scalar(_) => Vec::new(),
        Form::List { item: form, .. } | Form::Named(_, form) => maps_in(form),
        Form::Either(forms) => forms.iter().flat_map(maps_in).collect(),
        Form::Top(keys) => vec![keys],
        Form::Map { keys, others } => {
            let own = Some(&keys[..]).filter(|keys| !keys.is_empty());
            own.into_iter().chain(others.iter().flat_map(|form| maps_in(form))).collect()
        }
    }
}
