//! The projects in and below the working folder, and what each needs to be built, checked and started.

use std::path::{Path, PathBuf};

use parity_files::{Diagnostic, files};
use walkdir::{DirEntry, WalkDir};

use super::language::{LANGUAGES, Language};

/// How far below the working folder a project may lie.
const MAX_DEPTH: usize = 2;
/// Folders that hold other people's code, or what a build made.
const FOREIGN: [&str; 8] =
    ["node_modules", "target", "vendor", "third_party", "venv", "build", "dist", "__pycache__"];
/// Folders whose programs serve the project, and are not it.
const AUXILIARY: [&str; 15] = [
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

/// A project in one language. Its scripts run in its folder.
#[derive(Clone)]
pub(super) struct Package {
    pub(super) language: &'static Language,
    pub(super) folder: Folder,
    pub(super) recipe: Recipe,
}

#[derive(Clone, Default)]
pub(super) struct Recipe {
    /// A library has none.
    pub(super) program: Option<Program>,
    pub(super) checks: Vec<Step>,
    pub(super) tests: Option<Step>,
    pub(super) setup: Option<Setup>,
    /// What was guessed, and what is left to do.
    pub(super) notes: Vec<String>,
}

#[derive(Clone, Default)]
pub(super) struct Program {
    pub(super) command: String,
    pub(super) env: Vec<(&'static str, String)>,
    pub(super) build: Vec<String>,
    /// The file or folder in which it starts, from the project root.
    pub(super) source: String,
    /// Those that hold its code, from the project root and the widest first. A native program has none.
    pub(super) folders: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Step {
    pub(super) name: &'static str,
    pub(super) lines: Vec<String>,
    /// From the project root.
    pub(super) report: Option<String>,
}

/// The workflow's step that installs the version of a toolchain which the project names.
#[derive(Clone)]
pub(super) struct Setup {
    pub(super) action: &'static str,
    /// One whose name ends in `-file` is a path from the project root.
    pub(super) inputs: Vec<(&'static str, String)>,
}

#[derive(Clone)]
pub(super) struct Folder {
    /// From the project root. The root's own is empty.
    pub(super) top: PathBuf,
    /// Legacy's folder, from this one, where it lies inside. Nothing in it is this project's.
    pub(super) legacy: Option<String>,
}

/// The outer ones come first. What lies in a project of its own language is a part of that.
pub(super) fn discover() -> Result<Vec<Package>, Diagnostic> {
    let mut folders: Vec<_> =
        walk(Path::new(""), MAX_DEPTH, &AUXILIARY).filter(|path| path.is_dir()).collect();
    folders.sort_by_key(|folder| folder.components().count());
    let mut found: Vec<Package> = Vec::new();
    let packages: Vec<_> =
        folders.into_iter().map(|folder| Folder::at(folder).packages()).collect::<Result<_, _>>()?;
    for package in packages.into_iter().flatten() {
        let holds_it = |outer: &Package| {
            outer.language.name == package.language.name
                && outer.recipe.program.is_some()
                && package.folder.top.starts_with(&outer.folder.top)
                && !package.folder.is_called(&super::roles::OLD_NAMES)
        };
        if !found.iter().any(holds_it) {
            found.push(package);
        }
    }
    Ok(found)
}

/// `folder` and what is in it, from `folder`. A name that a config could not hold as it is gets left out.
fn walk(folder: &Path, depth: usize, skipped: &[&str]) -> impl Iterator<Item = PathBuf> {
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

impl Package {
    /// This project without `legacy`, whose program and tests would otherwise pass for its own.
    pub(super) fn without(&self, legacy: &Self) -> Result<Option<Self>, Diagnostic> {
        let inside = legacy.folder.top.strip_prefix(&self.folder.top).ok().and_then(Path::to_str);
        let inside = inside.filter(|path| !path.is_empty() && legacy.language.name == self.language.name);
        let folder = Folder { legacy: inside.map(str::to_owned), ..self.folder.clone() };
        Ok((self.language.recognise)(&folder)?.map(|recipe| Self { recipe, folder, ..*self }))
    }
}

impl Folder {
    pub(super) fn at(top: PathBuf) -> Self {
        Self { top, legacy: None }
    }

    pub(super) fn packages(self) -> Result<Vec<Package>, Diagnostic> {
        let folder = Self::at(self.top.components().filter(|part| part.as_os_str() != ".").collect());
        let package = |language: &'static Language| {
            let recipe = (language.recognise)(&folder).transpose()?;
            Some(recipe.map(|recipe| Package { language, recipe, folder: folder.clone() }))
        };
        LANGUAGES.iter().filter_map(package).collect()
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
            .help("mend it, and start `parity init` again")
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

impl Step {
    pub(super) fn new(name: &'static str, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { name, lines: lines.into_iter().map(Into::into).collect(), report: None }
    }

    /// Runs `before`, and then `command` with the report's path after it.
    pub(super) fn reporting(
        name: &'static str,
        folder: &Folder,
        (before, command): (&[String], &str),
        report: &'static str,
    ) -> Self {
        let last =
            [format!("mkdir -p {}", folder.reach(".parity")), format!("{command}{}", folder.reach(report))];
        Self { name, lines: [before, &last].concat(), report: Some(report.to_owned()) }
    }
}
