//! A project's folder, and the files in it that are its own.

use std::path::{Path, PathBuf};

use parity_files::{Diagnostic, files};
use walkdir::{DirEntry, WalkDir};

pub(super) const OLD_NAMES: [&str; 4] = ["legacy", "old", "original", "v1"];
pub(super) const NEW_NAMES: [&str; 6] = ["candidate", "new", "next", "port", "rewrite", "v2"];
/// Folders that hold other people's code, or what a build made.
const FOREIGN: [&str; 8] =
    ["node_modules", "target", "vendor", "third_party", "venv", "build", "dist", "__pycache__"];
/// Folders whose programs serve the project, and are not it.
pub(super) const AUXILIARY: [&str; 15] = [
    "benches",
    "benchmarks",
    "ci",
    "doc",
    "docs",
    "examples",
    "fixtures",
    "fuzz",
    "scenarios",
    "scripts",
    "test",
    "testdata",
    "tests",
    "tools",
    "xtask",
];

#[derive(Clone)]
pub(super) struct ProjectFolder {
    /// From the project root. The root's own is empty.
    pub(super) top: PathBuf,
    /// Legacy's folder, from this one, where it lies inside. Nothing in it is this project's.
    pub(super) legacy: Option<String>,
}

impl ProjectFolder {
    pub(super) fn at(top: PathBuf) -> Self {
        Self { top, legacy: None }
    }

    pub(super) fn is_called(&self, names: &[&str]) -> bool {
        let path = self.top.to_string_lossy().to_lowercase();
        path.split(|it: char| !it.is_alphanumeric()).any(|part| names.contains(&part))
    }

    pub(super) fn is_auxiliary(path: &str) -> bool {
        path.split('/').any(|name| AUXILIARY.contains(&name))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.top.join(name).is_file()
    }

    pub(super) fn read(&self, name: &str) -> Option<String> {
        files::read_text(&self.top.join(name)).ok()
    }

    pub(super) fn mentions(&self, name: &str, text: &str) -> bool {
        self.read(name).is_some_and(|content| content.contains(text))
    }

    pub(super) fn toml(&self, name: &str) -> Result<Option<toml::Value>, Diagnostic> {
        let parse = |text: String| {
            toml::from_str(&text).map_err(|error| {
                let line = error
                    .span()
                    .and_then(|span| text.get(..span.start))
                    .map_or(0, |it| it.matches('\n').count());
                self.unreadable(name, line + 1, error.message())
            })
        };
        self.read(name).map(parse).transpose()
    }

    pub(super) fn unreadable(&self, name: &str, line: usize, cause: &str) -> Diagnostic {
        Diagnostic::new(format!("cannot read this project's manifest: {cause}"))
            .in_file(&self.top.join(name))
            .on_line(line)
            .help("fix it, and run `parity init` again")
    }

    /// The files with this ending, from this folder, tests included.
    pub(super) fn files(&self, ending: &str) -> Vec<String> {
        self.find(ending, &[])
    }

    /// The files with this ending that may be the program's own, the outer ones first.
    pub(super) fn sources(&self, ending: &str) -> Vec<String> {
        self.find(ending, &AUXILIARY)
    }

    fn find(&self, ending: &str, skipped: &[&str]) -> Vec<String> {
        let is_own = |path: &PathBuf| self.legacy.as_ref().is_none_or(|legacy| !path.starts_with(legacy));
        let names =
            walk(&self.top, 16, skipped).filter(is_own).map(|path| path.to_string_lossy().into_owned());
        let mut names: Vec<_> = names.filter(|name| name.ends_with(ending)).collect();
        names.sort_by_key(|name| name.matches('/').count());
        names
    }

    /// A path in this folder, as the project root sees it.
    pub(super) fn path(&self, name: &str) -> String {
        let path: PathBuf = self.top.join(name).components().filter(|part| part.as_os_str() != ".").collect();
        path.to_string_lossy().into_owned()
    }

    /// A path in the project root, as this folder sees it.
    pub(super) fn reach(&self, path: &str) -> String {
        "../".repeat(self.top.components().count()) + path
    }

    /// Where this project's `thing` goes, among the files that git ignores.
    pub(super) fn scratch(&self, thing: &str) -> String {
        let name = self.path(thing).replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        format!(".parity/{name}")
    }
}

/// `folder` and what is in it, from `folder`. A name that a config could not hold as it is gets left out.
pub(super) fn walk(folder: &Path, depth: usize, skipped: &[&str]) -> impl Iterator<Item = PathBuf> {
    let top = Path::new(".").join(folder);
    let is_wanted = |entry: &DirEntry| {
        let is_plain = |name: &str| {
            !name.starts_with(['.', '-']) && !name.contains(|it: char| it == '$' || it.is_control())
        };
        let is_skipped = |name| {
            FOREIGN.contains(&name) || skipped.contains(&name) || entry.path().join("pyvenv.cfg").exists()
        };
        entry.depth() == 0
            || entry.file_name().to_str().is_some_and(|name| is_plain(name) && !is_skipped(name))
    };
    let entries = WalkDir::new(&top).max_depth(depth).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let paths = entries.flatten().filter_map(|entry| Some(entry.path().strip_prefix(&top).ok()?.to_owned()));
    paths
        .map(|path| if path.as_os_str().is_empty() { ".".into() } else { path })
        .collect::<Vec<_>>()
        .into_iter()
}
