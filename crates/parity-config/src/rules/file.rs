//! Rules outside a project: the file that `parity diff` takes, and those that `parity noise` tries.

use std::path::Path;

use parity_files::{Diagnostic, files};

use super::{Catalog, Rules};
use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{self, Fields};

const KEYS: &[YamlKey] = &[key("rules", super::form, "The rules, in order.").required(), super::SETS];

pub(crate) fn file_form() -> Form {
    form::or_null(form::either([super::form(), Form::Top(KEYS.to_vec())]))
}

pub fn load_rules(path: &Path) -> Result<Rules, Diagnostic> {
    let rules = files::read_text(path).and_then(|text| parse_rules(&text, &path.to_string_lossy()));
    rules.map_err(|error| error.in_file(path))
}

/// The text is a list of rules, or a map with `rules` and the `rule_sets` that they use.
pub fn parse_rules(text: &str, file: &str) -> Result<Rules, Diagnostic> {
    let Some(root) = yaml::parse_one(text)? else { return Ok(Rules::new()) };
    let catalog = Catalog::default();
    let mut scope = catalog.scope(file);
    if root.get("rules").or(root.get("rule_sets")).is_none() {
        return scope.rules(&root, "a file of rules");
    }
    let fields = Fields::of_file(&root, "a file of rules", KEYS)?;
    scope.define_sets(&fields)?;
    fields.required("rules", |node, what| scope.rules(node, what))
}
