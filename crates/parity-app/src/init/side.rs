//! One side of the gate: a project that was recognised, or a command that was given.

use std::fmt;
use std::path::Path;

use parity_files::{Diagnostic, paths};
use parity_report::Which;

use super::folder::{NEW_NAMES, OLD_NAMES};
use super::language::LANGUAGES;
use super::package::{self, Package};
use super::quote::word;
use super::recipe::DetectedProgram;

#[derive(Clone)]
pub(super) struct DetectedSide {
    pub(super) program: DetectedProgram,
    pub(super) package: Option<Package>,
    /// The commit from which it is built, if that is not the work tree.
    pub(super) commit: Option<String>,
}

impl DetectedSide {
    pub(super) fn of(package: Package) -> Option<Self> {
        Some(Self { program: package.recipe.program.clone()?, package: Some(package), commit: None })
    }

    pub(super) fn given(text: &str, which: Which) -> Result<Self, Diagnostic> {
        let flag = format!("`--{} {text}`", which.key());
        // `black` is a command, even beside a folder of that name with no project in it.
        if Path::new(text).is_dir() {
            let folder = paths::confine(Path::new(text)).ok_or_else(|| {
                Diagnostic::new(format!("{flag} is not below this folder"))
                    .help("run `parity init` in a folder that holds both projects, or give a command")
            })?;
            let mut sides: Vec<_> = package::packages_in(&folder)?.into_iter().filter_map(Self::of).collect();
            if which == Which::Legacy {
                sides.reverse();
            }
            if let Some(side) = sides.pop() {
                return Ok(side);
            } else if text.contains('/') || text == "." {
                return Err(nothing_for(which));
            }
        }
        let words = shlex::split(text)
            .filter(|words| !words.is_empty())
            .ok_or_else(|| Diagnostic::new(format!("{flag} is not a command")).help("close its quotes"))?;
        let words: Vec<_> = words.iter().enumerate().map(|(at, it)| word(&anchored(it, at == 0))).collect();
        let program = DetectedProgram { command: words.join(" "), ..DetectedProgram::default() };
        Ok(Self { program, package: None, commit: None })
    }

    /// Takes the project that this side is, or whose file its command names, out of those that are free.
    pub(super) fn claim(&mut self, found: &mut Vec<Self>) {
        let last_word = |side: &Self| side.program.command.rsplit(' ').next().map(str::to_owned);
        let is_it = |other: &Self| {
            other.program.command == self.program.command
                || last_word(other).filter(|it| it.starts_with("./")) == last_word(self)
        };
        let Some(other) = found.iter().position(is_it).map(|at| found.remove(at)) else { return };
        if other.program.command == self.program.command {
            *self = other;
        }
    }

    /// A folder's name counts before its language, and a project at the top is newer than one that it holds.
    pub(super) fn newness(&self) -> Option<(i8, Option<usize>, bool)> {
        let Package { folder, language, .. } = self.package.as_ref()?;
        let by_name = i8::from(folder.is_called(&NEW_NAMES)) - i8::from(folder.is_called(&OLD_NAMES));
        Some((
            by_name,
            LANGUAGES.iter().position(|it| it.name == language.name),
            folder.top.as_os_str().is_empty(),
        ))
    }

    /// With one program, the gate guards it against its own changes.
    pub(super) fn earlier_self(&self, notes: &mut Vec<String>) -> Self {
        let here = Path::new(".");
        let is_committed =
            parity_git::text(here, &["cat-file", "-e", &format!("HEAD:./{}", self.program.source)]).is_some();
        let commit = if is_committed { parity_git::head(here) } else { None };
        notes.push(match commit {
            Some(_) => "there is one program, so legacy is its last commit; move `ref` to a tag when you release",
            None => "there is one program and no commit of it, so both sides are the same: change legacy's `command`",
        }.to_owned());
        Self { commit, ..self.clone() }
    }
}

/// A side starts in a sandbox, where only a path that begins with `./` leads into the project.
fn anchored(word: &str, is_program: bool) -> String {
    let is_path = if is_program { word.contains('/') } else { Path::new(word).is_file() };
    let is_anchored = ["/", "./", "../", "$"].iter().any(|start| word.starts_with(start));
    if is_path && !is_anchored { format!("./{word}") } else { word.to_owned() }
}

pub(super) fn nothing_for(which: Which) -> Diagnostic {
    Diagnostic::new(format!("found no Python, Node, Java, Go or Rust program to be the {} side", which.key()))
        .help("name the two commands: `parity init --legacy 'python3 ./old.py' --candidate ./new`")
}

impl fmt::Display for DetectedSide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.program.command)?;
        if let Some(package) = &self.package {
            write!(f, " ({})", package.language.name)?;
        }
        self.commit.as_ref().map_or(Ok(()), |commit| write!(f, " at commit {commit:.12}"))
    }
}
