//! How a project in each language is recognised, built, checked and started.

mod go;
mod java;
mod node;
mod python;
mod rust;

use std::path::Path;

use parity_files::Diagnostic;

use super::folder::ProjectFolder;
use super::recipe::Recipe;

pub(super) struct Language {
    pub(super) name: &'static str,
    /// `None` when the folder is no project in this language.
    pub(super) recognise: fn(&ProjectFolder) -> Result<Option<Recipe>, Diagnostic>,
}

/// Rewrites mostly go from an earlier one to a later one.
pub(super) static LANGUAGES: [Language; 5] = [
    Language { name: "Python", recognise: python::recognise },
    Language { name: "Node", recognise: node::recognise },
    Language { name: "Java", recognise: java::recognise },
    Language { name: "Go", recognise: go::recognise },
    Language { name: "Rust", recognise: rust::recognise },
];

/// Of a project's programs, the one that is called after it or its folder, or else the first.
/// A gate on the wrong one would pass whatever became of the right one, so the others get a note.
fn main_program<T>(
    mut programs: Vec<(String, T)>,
    (folder, project): (&ProjectFolder, Option<&str>),
    notes: &mut Vec<String>,
) -> Option<(String, T)> {
    let plain = |name: &str| name.to_lowercase().replace('_', "-").trim_end_matches("-cli").to_owned();
    let real = Path::new(".").join(&folder.top).canonicalize().ok();
    let names = [project, real.as_deref().and_then(|path| path.file_name()?.to_str()), Some("cli")];
    let mut names = names.into_iter().flatten().map(plain);
    let at = names.find_map(|name| programs.iter().position(|(own, _)| plain(own) == name));
    let main = (!programs.is_empty()).then(|| programs.remove(at.unwrap_or(0)))?;
    if !programs.is_empty() {
        let others: Vec<_> = programs.iter().map(|(name, _)| name.as_str()).collect();
        notes.push(format!(
            "chose `{}` and not `{}`; if that is wrong, change `command` and `build`",
            main.0,
            others.join("`, `")
        ));
    }
    Some(main)
}

/// The folder that holds a file, which is `.` for one at the top.
fn parent(file: &str) -> &str {
    file.rsplit_once('/').map_or(".", |(folder, _)| folder)
}

fn at<'a>(manifest: &'a toml::Value, keys: &[&str]) -> Option<&'a toml::Value> {
    keys.iter().try_fold(manifest, |value, key| value.get(key))
}

/// The strings of a list.
fn texts(list: Option<&toml::Value>) -> Vec<String> {
    let items = list.and_then(toml::Value::as_array).into_iter().flatten();
    items.filter_map(toml::Value::as_str).map(str::to_owned).collect()
}
