//! The names by which the two programs may call themselves, for the `program-name` rule.

use std::path::Path;

use parity_config::command::path_in_project;
use parity_config::project::Project;
use parity_diff::rule::{Rewrite, ready_made};

use crate::side::is_wildcard;

/// For the project's sides, and for `more` commands that only one case has.
///
/// The names are a command's first word, its scripts in the project, and the module after `-m`: each
/// as it is printed in full, by its file's name, and without that name's ending.
pub(crate) fn rewrites(project: &Project, more: &[&[String]]) -> Vec<Rewrite> {
    let sides = || project.sides.iter().flatten();
    let own_names = sides().filter_map(|side| side.argv0.as_ref()).map(std::slice::from_ref);
    let mut names = Vec::new();
    for command in sides().map(|side| &side.command[..]).chain(own_names).chain(more.iter().copied()) {
        for (index, word) in command.iter().enumerate() {
            // A class path is no name of the program.
            let in_project = path_in_project(word).filter(|path| !path.contains(':') && !is_wildcard(path));
            if index == 0 || in_project.is_some() || command[index - 1] == "-m" {
                let parts = [Path::new(word).file_name(), Path::new(word).file_stem()];
                names.extend(parts.into_iter().flatten().map(|part| part.to_string_lossy().into_owned()));
                names.push(in_project.map_or_else(|| word.clone(), |path| format!("<PROJECT_ROOT>/{path}")));
            }
        }
    }
    ready_made::program_names(names)
}
