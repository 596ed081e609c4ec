//! The paths in a side's command and in its search paths.
//!
//! A side starts in a sandbox, so a path that begins with `./` or `../` is resolved against the project root.

use std::ffi::OsString;
use std::path::Path;

use crate::Env;

/// The options whose value is a list of paths, in the next word or after `=`.
const LIST_OPTIONS: [&str; 8] = [
    "-cp",
    "-classpath",
    "--class-path",
    "-Djava.class.path",
    "--module-path",
    "--upgrade-module-path",
    "--patch-module",
    "-Djava.library.path",
];
/// The options that are one word with their paths.
const JOINED_OPTIONS: [&str; 3] = ["-Xbootclasspath/a:", "-javaagent:", "-agentpath:"];
/// The variables that lead to code. A name that merely ends in `PATH` may as well be that of a file in the sandbox.
pub const SEARCH_PATHS: [&str; 10] = [
    "CLASSPATH",
    "DYLD_LIBRARY_PATH",
    "GEM_PATH",
    "LD_LIBRARY_PATH",
    "NODE_PATH",
    "PATH",
    "PERL5LIB",
    "PYTHONPATH",
    "RUBYLIB",
    "R_LIBS",
];
const PROJECT_ROOT: &str = "${PROJECT_ROOT}/";

/// A piece of a word. Joined, the pieces are the word again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece<'a> {
    /// An option's name, or a separator.
    Text(&'a str),
    /// An entry in a list of paths, or else a whole word or the rest of one.
    Entry(&'a str),
}

/// The pieces of each word.
pub fn pieces(command: &[String]) -> impl Iterator<Item = Vec<Piece<'_>>> {
    command.iter().enumerate().map(|(index, word)| {
        let follows_option = match &command[..index] {
            // Other programs have other uses for it.
            [earlier @ .., option] if option == "-p" => {
                earlier.iter().any(|it| Path::new(it).ends_with("java"))
            }
            earlier => earlier.last().is_some_and(|option| LIST_OPTIONS.contains(&option.as_str())),
        };
        let is_value_of = |option: &&str| word.strip_prefix(option).is_some_and(|rest| rest.starts_with('='));
        if let Some(option) = JOINED_OPTIONS.iter().find(|option| word.starts_with(**option)) {
            // An agent's own options follow its file.
            let value = &word[option.len()..];
            let (paths, rest) = value.split_at(value.find('=').unwrap_or(value.len()));
            [vec![Piece::Text(option)], list(paths), vec![Piece::Entry(rest)]].concat()
        } else if follows_option || LIST_OPTIONS.iter().any(is_value_of) {
            // `--patch-module` has a module's name before its paths.
            let names = word.split('/').next().and_then(|start| start.rfind('=')).map_or(0, |at| at + 1);
            [vec![Piece::Text(&word[..names])], list(&word[names..])].concat()
        } else if index > 0 && is_list(word) {
            list(word)
        } else {
            vec![Piece::Entry(word)]
        }
    })
}

/// `file:./app.db` and a shell's script are none.
fn is_list(word: &str) -> bool {
    let begins_with_path =
        is_relative(word) || ["/", ".:", PROJECT_ROOT].iter().any(|it| word.starts_with(it));
    begins_with_path && !word.contains(char::is_whitespace)
}

fn list(text: &str) -> Vec<Piece<'_>> {
    text.split(':').flat_map(|entry| [Piece::Text(":"), Piece::Entry(entry)]).skip(1).collect()
}

/// Each word, or each entry of a word that is a list.
pub fn entries(command: &[String]) -> impl Iterator<Item = &str> {
    pieces(command).flatten().filter_map(|piece| match piece {
        Piece::Entry(entry) => Some(entry),
        Piece::Text(_) => None,
    })
}

/// What the command names, relative to the project root. Java's `lib/*` is left as it is.
pub fn paths_in_project(command: &[String]) -> impl Iterator<Item = &str> {
    entries(command).filter_map(path_in_project)
}

pub fn path_in_project(entry: &str) -> Option<&str> {
    entry
        .strip_prefix("./")
        .or_else(|| entry.strip_prefix(PROJECT_ROOT))
        .or(is_relative(entry).then_some(entry))
}

pub fn is_relative(entry: &str) -> bool {
    entry.starts_with("./") || entry.starts_with("../")
}

/// The words, with each entry as `rewrite` gives it.
pub fn rewrite(command: &[String], rewrite: impl Fn(&str) -> OsString) -> Vec<OsString> {
    let written = |piece| match piece {
        Piece::Text(text) => text.into(),
        Piece::Entry(entry) => rewrite(entry),
    };
    pieces(command).map(|word| word.into_iter().map(written).collect()).collect()
}

/// Whether a variable may hold folders in which a program looks for code.
pub fn is_search_path(name: &str) -> bool {
    name.ends_with("PATH") || SEARCH_PATHS.contains(&name)
}

/// Writes the relative entries of a side's own search paths with `${PROJECT_ROOT}`.
pub(crate) fn anchor_search_paths(mut env: Env) -> Env {
    for (_, value) in env.iter_mut().filter(|(name, _)| SEARCH_PATHS.contains(&name.as_str())) {
        let anchored = value.split(':').map(|entry| match path_in_project(entry) {
            Some(path) => format!("{PROJECT_ROOT}{path}"),
            None => entry.to_owned(),
        });
        *value = anchored.collect::<Vec<_>>().join(":");
    }
    env
}
