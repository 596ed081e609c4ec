//! The file of rules that `parity diff` takes.

use std::path::Path;

use super::{Catalog, Rules};
use crate::yaml::{self, Fields};
use crate::{Diagnostic, files};

/// The file is a list of rules, or a map with `rules` and the `rule_sets` that they use.
pub fn load_rules(path: &Path) -> Result<Rules, Diagnostic> {
    let read = || {
        let Some(root) = yaml::parse_one(&files::read_text(path)?)? else { return Ok(Rules::new()) };
        let catalog = Catalog::default();
        let mut scope = catalog.scope(&path.to_string_lossy());
        if root.get("rules").or(root.get("rule_sets")).is_none() {
            return scope.rules(&root, "a file of rules");
        }
        let fields = Fields::of_file(&root, "a file of rules", &["rules", "rule_sets"])?;
        scope.define_sets(&fields)?;
        fields.required("rules", |node, what| scope.rules(node, what))
    };
    read().map_err(|error: Diagnostic| error.in_file(path))
}
