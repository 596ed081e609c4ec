//! What a side's program consists of, as far as its config and its files show that.

use std::fs::File;
use std::path::{Path, PathBuf};

use elf::ElfStream;
use elf::abi::{DT_RPATH, DT_RUNPATH};
use elf::endian::AnyEndian;
use parity_model::project::Project;
use parity_model::{Diagnostic, Side, Which};

use super::Artifact;
use crate::environment::{Environment, Roots};
use crate::side::command_word;

impl Artifact {
    /// The side's `artifact`, or else the one file of which its program must consist.
    pub fn of(project: &Project, which: Which) -> Result<Self, Diagnostic> {
        let unknown = |why: &str| {
            Diagnostic::new(format!("parity cannot tell what the {} program consists of: {why}", which.key()))
                .help(format!(
                    "give `{}` an `artifact`: the file or folder that holds all of it",
                    which.key()
                ))
        };
        let no_side = Side::default();
        let side = project.sides.as_ref().map_or(&no_side, |sides| &sides[which]);
        if let Some(artifact) = &side.artifact {
            return Ok(Self { path: project.root.join(artifact) });
        }
        if side.image.is_some() {
            return Err(unknown("an image's name may come to mean another image")
                .help("give the image's id as `--artifact sha256:ID`"));
        }
        let word = match &side.command[..] {
            [] => return Err(unknown("the config gives it no command")),
            [word] => word,
            // Nothing tells `./app serve` from `./venv/bin/python -m app`.
            _ => return Err(unknown("its command has several words, and the first may be an interpreter")),
        };
        if let Some((name, _)) = side.env.iter().find(|(name, value)| may_lead_to_code(name, value)) {
            return Err(unknown(&format!("its `{name}` may lead to more code")));
        }
        let path = file_of(word, &project.root).ok_or_else(|| unknown(&format!("`{word}` is not found")))?;
        let artifact = Self { path };
        // A file that is not there may be about to be built, and reading it says that it is missing.
        if artifact.path.exists() && !artifact.is_self_contained() {
            return Err(unknown(&format!("`{word}` is a script, or loads libraries of its own")));
        }
        Ok(artifact)
    }

    /// Whether it is a native program that looks for libraries only where the system keeps them.
    pub fn is_self_contained(&self) -> bool {
        let has_search_path = || {
            let file = File::open(self.path.is_file().then_some(&self.path)?).ok()?;
            let mut program = ElfStream::<AnyEndian, _>::open_stream(file).ok()?;
            let mut entries = program.dynamic().ok()?.into_iter().flatten();
            Some(entries.any(|entry| [DT_RPATH, DT_RUNPATH].contains(&entry.d_tag)))
        };
        has_search_path() == Some(false)
    }
}

fn may_lead_to_code(name: &str, value: &str) -> bool {
    name.ends_with("PATH") || name.starts_with("LD_") || value.contains("PROJECT_ROOT")
}

/// Where a command's word leads if it is a path, or the name of a program.
fn file_of(word: &str, root: &Path) -> Option<PathBuf> {
    let word = command_word(word, Roots { sandbox: None, project: root });
    Environment::of_this_process().tool(word.to_str()?)
}

/// Whether a side is a declared stub, or both are one program started in one way.
pub(super) fn is_synthetic(project: &Project) -> bool {
    let is_one_file = |left: &Path, right: &Path| {
        left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
    };
    project.sides.iter().flatten().any(|side| side.is_synthetic) || start_alike(project, is_one_file)
}

/// Whether the candidate, whose SHA-256 is `build`, is a copy of legacy. It may read both whole.
pub(super) fn is_copy(project: &Project, build: &str) -> bool {
    let sha256 = |path: &Path| Artifact { path: path.to_owned() }.sha256().ok();
    let size = |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    let is_same_content = |left: &Path, right: &Path| {
        size(left).is_some() && size(left) == size(right) && sha256(left) == sha256(right)
    };
    // Two programs may begin with the same script, so the whole build must be legacy's too.
    let is_legacys = |[legacy, _]: &[Side; 2]| {
        let files = legacy.command.iter().filter_map(|word| file_of(word, &project.root));
        let whole = legacy.artifact.iter().map(|path| project.root.join(path));
        whole.chain(files.filter(|file| file.is_file())).any(|it| sha256(&it).as_deref() == Some(build))
    };
    start_alike(project, is_same_content) && project.sides.as_ref().is_some_and(is_legacys)
}

fn start_alike(project: &Project, is_same: impl Fn(&Path, &Path) -> bool) -> bool {
    let is_alike = |(left, right): (&String, &String)| {
        let files = || file_of(left, &project.root).zip(file_of(right, &project.root));
        left == right || files().is_some_and(|(left, right)| is_same(&left, &right))
    };
    project.sides.as_ref().is_some_and(|[legacy, candidate]| {
        (&legacy.argv0, &legacy.env, legacy.command.len())
            == (&candidate.argv0, &candidate.env, candidate.command.len())
            && legacy.command.iter().zip(&candidate.command).all(is_alike)
    })
}
