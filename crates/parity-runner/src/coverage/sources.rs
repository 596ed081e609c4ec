//! Says which files are legacy's source.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use parity_config::{Side, command};
use parity_files::paths;
use walkdir::{DirEntry, WalkDir};

use crate::side::with_jars;

/// Folders of other people's code.
const DEPENDENCIES: [&str; 4] = ["node_modules", "vendor", "site-packages", "__pycache__"];
/// A folder that holds one of these is a virtual environment or a build's cache.
const MARKS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];
/// Code under these names is no part of the program, unless the program loads it.
const BESIDE_THE_PROGRAM: &str = "**/{test,tests,__tests__,spec,fixtures,scenarios,docs,examples}/**";
const FILES_BESIDE_THE_PROGRAM: &str =
    "**/{test_*,*_test.*,*.test.*,*.spec.*,*.config.*,conftest.py,setup.py}";

pub(crate) struct Sources {
    root: PathBuf,
    /// They count even if no case loads them.
    pub(crate) expected: Vec<PathBuf>,
    /// All that count if the tool reports them, by their names, and the expected ones first.
    by_name: HashMap<OsString, Vec<PathBuf>>,
}

impl Sources {
    /// `files` is the recipe's, and `root` is where legacy runs from.
    pub(crate) fn find(
        root: &Path,
        files: &[String],
        [legacy, candidate]: [&Side; 2],
    ) -> Result<Self, String> {
        let (exceptions, chosen): (Vec<_>, Vec<_>) = files.iter().partition(|glob| glob.starts_with('!'));
        let expand = |glob: &str| paths::expand(root, glob).map_err(|error| error.message);
        let (mut expected, mut others) = (BTreeSet::new(), BTreeSet::new());
        for glob in &chosen {
            let places = Some(expand(glob)?).filter(|places| !places.is_empty());
            expected.extend(files_under(
                &places.ok_or_else(|| format!("`files` has `{glob}`, which names no file"))?,
            ));
        }
        if chosen.is_empty() {
            expected = usual_sources(root, legacy, candidate)?;
            others = files_under(&[root.to_owned()]);
        }
        for glob in exceptions {
            let excepted: BTreeSet<_> =
                expand(&glob[1..])?.iter().flat_map(|place| place.canonicalize()).collect();
            for files in [&mut expected, &mut others] {
                files.retain(|file| !file.ancestors().any(|place| excepted.contains(place)));
            }
        }
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for file in expected.iter().chain(others.difference(&expected)) {
            by_name.entry(file.file_name().unwrap_or_default().to_owned()).or_default().push(file.clone());
        }
        Ok(Self { root: root.to_owned(), expected: expected.into_iter().collect(), by_name })
    }

    /// The name in parity's report of a file that a tool's report names. `None` if it is not legacy's.
    pub(crate) fn locate(&self, reported: &str) -> Option<String> {
        let real = self.root.join(reported).canonicalize().ok();
        let namesakes = self.by_name.get(real.as_deref().unwrap_or(Path::new(reported)).file_name()?)?;
        // Java's tools give only the path within a folder of sources.
        let is_it = |file: &&PathBuf| real.as_ref().map_or(file.ends_with(reported), |real| real == *file);
        let file = namesakes.iter().find(is_it)?;
        let top = self.root.ancestors().enumerate().find(|(_, folder)| file.starts_with(folder));
        Some(match top.filter(|(_, folder)| folder.starts_with(paths::repository(&self.root))) {
            Some((levels, folder)) => "../".repeat(levels) + &paths::relative(folder, file),
            None => file.to_string_lossy().into_owned(),
        })
    }
}

/// What a side's command, its search paths and its `artifact` name in the project.
pub(crate) fn program_paths(root: &Path, side: &Side) -> Vec<PathBuf> {
    let paths = named(side).flat_map(|path| with_jars(root.join(path)));
    paths.flat_map(|path| path.canonicalize()).collect()
}

fn named(side: &Side) -> impl Iterator<Item = &str> {
    let search_paths = side.env.iter().filter(|(name, _)| command::is_search_path(name));
    let searched = search_paths.flat_map(|(_, value)| value.split(':')).filter_map(command::path_in_project);
    side.commands()
        .flat_map(|words| command::paths_in_project(words))
        .chain(searched)
        .chain(side.artifact.as_deref())
}

/// The files in legacy's `artifact` folder, or else in each top folder that it names, or else in the project.
fn usual_sources(root: &Path, legacy: &Side, candidate: &Side) -> Result<BTreeSet<PathBuf>, String> {
    let tops = |side| -> Vec<_> {
        let own = named(side).map(|path| root.join(top_of(path))).filter(|top| !is_foreign(top));
        own.flat_map(|top| top.canonicalize()).collect()
    };
    let (own, others) = (tops(legacy), tops(candidate));
    let artifact = legacy.artifact.as_ref().map(|path| root.join(path)).filter(|path| path.is_dir());
    let folders = match artifact {
        Some(folder) => vec![folder],
        None if own.is_empty() || !own.iter().all(|top| top.is_dir()) => {
            [own.clone(), vec![root.to_owned()]].concat()
        }
        None => own.clone(),
    };
    let glob = |text| paths::glob(text).map_err(|error| error.message);
    let beside = [glob(BESIDE_THE_PROGRAM)?, glob(FILES_BESIDE_THE_PROGRAM)?];
    let is_candidates = |file: &Path| {
        others
            .iter()
            .any(|top| file.starts_with(top) && !own.iter().any(|it| it.starts_with(top)) && top != root)
    };
    let mut sources = BTreeSet::new();
    for folder in folders.iter().flat_map(|folder| folder.canonicalize()) {
        sources.extend(files_under(std::slice::from_ref(&folder)).into_iter().filter(|file| {
            let within = file.strip_prefix(&folder).unwrap_or(file);
            !is_candidates(file) && !beside.iter().any(|glob| glob.is_match(within))
        }));
    }
    Ok(sources)
}

/// `legacy` of `legacy/bin/app`, and `../old` of `../old/app`.
fn top_of(path: &str) -> PathBuf {
    let parts: Vec<_> = Path::new(path).components().collect();
    let first_name = parts.iter().position(|part| matches!(part, Component::Normal(_)));
    parts.iter().take(first_name.map_or(parts.len(), |at| at + 1)).collect()
}

fn is_foreign(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || DEPENDENCIES.iter().any(|it| name == *it)
        || MARKS.iter().any(|mark| path.join(mark).exists())
}

fn files_under(places: &[PathBuf]) -> BTreeSet<PathBuf> {
    let is_own =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_type().is_dir() || !is_foreign(entry.path());
    let real = places.iter().flat_map(|place| place.canonicalize());
    let entries = real.flat_map(|place| WalkDir::new(place).into_iter().filter_entry(is_own)).flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}
