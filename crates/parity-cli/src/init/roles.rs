//! Says which program is legacy, and which the candidate.

use std::fmt;
use std::path::Path;

use parity_files::{Diagnostic, paths};
use parity_report::Which;

use super::language::LANGUAGES;
use super::package::{self, Folder, Package, Program};
use super::word;
use crate::checkout::git;

pub(super) const OLD_NAMES: [&str; 4] = ["legacy", "old", "original", "v1"];
pub(super) const NEW_NAMES: [&str; 6] = ["candidate", "new", "next", "port", "rewrite", "v2"];

pub(super) struct Pair {
    pub(super) sides: [Side; 2],
    pub(super) artifacts: [Option<String>; 2],
    /// What was guessed, and what is left to do.
    pub(super) notes: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Side {
    pub(super) program: Program,
    pub(super) package: Option<Package>,
    /// The commit from which it is built, if that is not the work tree.
    pub(super) commit: Option<String>,
}

impl Pair {
    /// `given` are the values of `--legacy` and `--candidate`.
    pub(super) fn choose(given: [Option<String>; 2]) -> Result<Self, Diagnostic> {
        let [legacy, candidate] =
            Which::BOTH.map(|which| given[which].as_deref().map(|it| Side::given(it, which)));
        let (mut legacy, mut candidate) = (legacy.transpose()?, candidate.transpose()?);
        let mut found: Vec<_> = package::discover()?.into_iter().filter_map(Side::of).collect();
        found.sort_by_key(Side::newness);
        for side in [&mut legacy, &mut candidate].into_iter().flatten() {
            side.claim(&mut found);
        }
        let candidate = candidate.or_else(|| found.pop()).ok_or_else(|| nothing_for(Which::Candidate))?;
        let mut notes = Vec::new();
        let legacy = match legacy {
            Some(legacy) => legacy,
            None if !found.is_empty() => found.remove(0),
            None if candidate.package.is_none() => return Err(nothing_for(Which::Legacy)),
            None => candidate.earlier_self(&mut notes),
        };
        let candidate = match (&candidate.package, &legacy.package) {
            (Some(own), Some(old)) => {
                own.without(old)?.and_then(Side::of).ok_or_else(|| nothing_for(Which::Candidate))?
            }
            _ => candidate,
        };
        let packages = [&legacy, &candidate].into_iter().filter_map(|side| side.package.as_ref());
        notes.extend(packages.flat_map(|package| package.recipe.notes.clone()));
        notes.dedup();
        if given.iter().any(Option::is_none) {
            notes.extend(
                found.iter().map(|side| format!("left out {side}; `--legacy` and `--candidate` choose")),
            );
        }
        for (which, side) in Which::BOTH.into_iter().zip([&legacy, &candidate]) {
            if side.package.is_none() && side.program.command.starts_with('.') {
                notes.push(format!("if {} must be built first, give it a `build`", which.key()));
            }
        }
        let artifacts = super::artifact::choose(&legacy, &candidate);
        if artifacts[Which::Candidate].is_none() {
            notes
                .push("give the candidate an `artifact`: the file or folder that holds all of it".to_owned());
        }
        Ok(Self { sides: [legacy, candidate], artifacts, notes })
    }

    pub(super) fn packages(&self) -> Vec<&Package> {
        self.sides.iter().filter_map(|side| side.package.as_ref()).collect()
    }

    pub(super) fn needs_history(&self) -> bool {
        self.sides[Which::Legacy].commit.is_some()
    }
}

impl Side {
    fn of(package: Package) -> Option<Self> {
        Some(Self { program: package.recipe.program.clone()?, package: Some(package), commit: None })
    }

    fn given(text: &str, which: Which) -> Result<Self, Diagnostic> {
        let flag = format!("`--{} {text}`", which.key());
        // `black` is a command, even beside a folder of that name with no project in it.
        if Path::new(text).is_dir() {
            let folder = paths::confine(Path::new(text)).ok_or_else(|| {
                Diagnostic::new(format!("{flag} is not below this folder"))
                    .help("start `parity init` in a folder that holds both projects, or give a command")
            })?;
            let mut sides: Vec<_> = Folder::at(folder).packages()?.into_iter().filter_map(Self::of).collect();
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
        let program = Program { command: words.join(" "), ..Program::default() };
        Ok(Self { program, package: None, commit: None })
    }

    /// Takes the project that this side is, or whose file its command names, out of those that are free.
    fn claim(&mut self, found: &mut Vec<Self>) {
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
    fn newness(&self) -> Option<(i8, Option<usize>, bool)> {
        let Package { folder, language, .. } = self.package.as_ref()?;
        let by_name = i8::from(folder.is_called(&NEW_NAMES)) - i8::from(folder.is_called(&OLD_NAMES));
        Some((
            by_name,
            LANGUAGES.iter().position(|it| it.name == language.name),
            folder.top.as_os_str().is_empty(),
        ))
    }

    /// With one program, the gate guards it against its own changes.
    fn earlier_self(&self, notes: &mut Vec<String>) -> Self {
        let here = Path::new(".");
        let is_committed =
            git(here, &["cat-file", "-e", &format!("HEAD:./{}", self.program.source)]).is_some();
        let commit = git(here, &["rev-parse", "--verify", "HEAD"]).filter(|_| is_committed);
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

fn nothing_for(which: Which) -> Diagnostic {
    Diagnostic::new(format!("found no Python, Node, Java, Go or Rust program to be the {} side", which.key()))
        .help("name the two commands: `parity init --legacy 'python3 ./old.py' --candidate ./new`")
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.program.command)?;
        if let Some(package) = &self.package {
            write!(f, " ({})", package.language.name)?;
        }
        self.commit.as_ref().map_or(Ok(()), |commit| write!(f, " at commit {commit:.12}"))
    }
}
