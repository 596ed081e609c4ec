//! The names by which the two programs may call themselves, for the `program-name` rule.

use std::path::Path;

use parity_diff::rule::{Rewrite, ready_made};
use parity_model::project::Project;

/// A command's first word, its scripts in the project, and the module after `-m`: each as it is
/// printed in full, by its file's name, and without that name's ending.
pub(crate) fn rewrites(project: &Project) -> Vec<Rewrite> {
    let mut names = Vec::new();
    for command in project.sides.iter().flat_map(|sides| [&sides.legacy.command, &sides.candidate.command]) {
        for (index, word) in command.iter().enumerate() {
            let in_project = word
                .strip_prefix("./")
                .or_else(|| word.strip_prefix("${PROJECT_ROOT}/"))
                .or(word.starts_with("../").then_some(word));
            if index == 0 || in_project.is_some() || command[index - 1] == "-m" {
                let parts = [Path::new(word).file_name(), Path::new(word).file_stem()];
                names.extend(parts.into_iter().flatten().map(|part| part.to_string_lossy().into_owned()));
                names.push(in_project.map_or_else(|| word.clone(), |path| format!("<PROJECT_ROOT>/{path}")));
            }
        }
    }
    ready_made::program_names(names)
}
