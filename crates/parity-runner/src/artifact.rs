//! The file or folder that stands for one build of a side, and its SHA-256.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use elf::ElfStream;
use elf::abi::{DT_RPATH, DT_RUNPATH};
use elf::endian::AnyEndian;
use parity_config::project::Project;
use parity_config::{Side, command};
use parity_diff::Identity;
use parity_files::Diagnostic;
use parity_report::Which;
use walkdir::WalkDir;

use crate::environment::{Environment, Roots};
use crate::side::resolve;

/// What running, checking and releasing a program leaves in its folder, by the usual names.
const BY_PRODUCTS: [&str; 10] = [
    ".git",
    ".mypy_cache",
    ".parity",
    ".pytest_cache",
    ".ruff_cache",
    "__pycache__",
    "parity-evidence",
    "parity.yaml",
    "shadow-samples",
    "shadow.jsonl",
];

pub struct BuildArtifact {
    pub path: PathBuf,
}

impl BuildArtifact {
    /// A file's is what `sha256sum` prints. A folder's covers the names and contents of its files.
    pub fn sha256(&self) -> io::Result<String> {
        let of_file = |path: &Path| io::Result::Ok(Identity::of_content(File::open(path)?)?.0);
        if self.path.is_file() {
            return Ok(of_file(&self.path)?.to_hex());
        }
        let files = self.files()?;
        let each = files.iter().map(|file| {
            let name = file.strip_prefix(&self.path).unwrap_or(file);
            Ok(of_file(file)?.and(name.as_os_str().as_encoded_bytes()))
        });
        Ok(Identity::of(each.collect::<io::Result<Vec<_>>>()?).to_hex())
    }

    pub fn files(&self) -> io::Result<Vec<PathBuf>> {
        let walk = WalkDir::new(&self.path).follow_links(true).sort_by_file_name().into_iter();
        let mut files = Vec::new();
        let is_by_product = |name: &OsStr| BY_PRODUCTS.map(OsStr::new).contains(&name);
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_by_product(entry.file_name())) {
            let entry =
                entry.map_err(|error| error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))?;
            files.extend(entry.file_type().is_file().then(|| entry.into_path()));
        }
        if files.is_empty() { Err(io::Error::other("it holds no file")) } else { Ok(files) }
    }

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
            return Err(unknown("an image's name may later refer to another image")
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
    command::is_search_path(name) || name.starts_with("LD_") || value.contains("PROJECT_ROOT")
}

/// Where a command's word leads if it is a path, or the name of a program.
pub fn file_of(word: &str, root: &Path) -> Option<PathBuf> {
    let word = resolve(word, Roots { sandbox: None, project: root });
    Environment::of_this_process().tool(word.to_str()?)
}
