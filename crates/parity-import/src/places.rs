//! The folders whose files may be a test's, as against the machine's and legacy's own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What is in these is taken to be on every machine.
const SYSTEM: [&str; 10] =
    ["/bin", "/dev", "/etc", "/lib", "/lib64", "/proc", "/run", "/sbin", "/sys", "/usr"];
const TEMPORARY: [&str; 3] = ["/tmp", "/var/tmp", "/dev/shm"];
/// Runtimes keep code in folders of these names.
const OF_RUNTIMES: [&str; 3] = ["__pycache__", "node_modules", "site-packages"];
const PRIVATE_NAMES: [&str; 3] = ["env", "secret", "credential"];

/// All its paths are free of links.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Places {
    pub(crate) project: PathBuf,
    sources: Vec<PathBuf>,
    temporary: Vec<PathBuf>,
    /// The other spellings that the suite was given for some of those.
    pub(crate) aliases: Vec<(PathBuf, PathBuf)>,
    pub(crate) home: Option<PathBuf>,
    /// The stand-in's folder.
    pub(crate) own: PathBuf,
    /// The files and folders that are known to hold its code.
    pub(crate) legacy: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Root<'a> {
    Source(&'a Path),
    Temporary(&'a Path),
}

impl Places {
    pub(crate) fn here(project: &Path, own: &Path, legacy: Vec<PathBuf>) -> Self {
        let of_variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|it| is_proper(it));
        let real = |paths: Vec<PathBuf>| -> Vec<_> {
            paths.iter().flat_map(|path| path.canonicalize()).filter(|path| is_proper(path)).collect()
        };
        let spelt = ["TMPDIR", "PWD"].into_iter().filter_map(of_variable);
        let aliases = spelt.filter_map(|it| Some((it.components().collect(), it.canonicalize().ok()?)));
        Self {
            project: project.to_owned(),
            sources: real(vec![parity_files::paths::repository(project).to_owned()]),
            temporary: real(of_variable("TMPDIR").into_iter().chain(TEMPORARY.map(Into::into)).collect()),
            aliases: aliases.filter(|(spelt, real)| spelt != real).collect(),
            home: of_variable("HOME").and_then(|home| home.canonicalize().ok()),
            own: own.to_owned(),
            legacy: real(legacy).into_iter().filter(|path| !project.starts_with(path)).collect(),
        }
        .around(&std::env::current_dir().unwrap_or_default(), None)
    }

    /// With the folder that a call starts in and the one for its temporary files, wherever the suite has put those.
    pub(crate) fn around(mut self, cwd: &Path, temporary: Option<&OsString>) -> Self {
        let is_new =
            |places: &Self, path: &Path| is_proper(path) && !is_system(path) && places.root(path).is_none();
        if let Some(folder) = temporary.map(Path::new).filter(|folder| is_new(&self, folder)) {
            self.temporary.push(folder.to_owned());
        }
        if is_new(&self, cwd) || self.root(cwd) == Some(Root::Temporary(cwd)) {
            self.sources.push(cwd.to_owned());
        }
        self
    }

    pub(crate) fn roots(&self) -> impl Iterator<Item = Root<'_>> {
        self.temporary
            .iter()
            .map(|it| Root::Temporary(it))
            .chain(self.sources.iter().map(|it| Root::Source(it)))
    }

    /// The innermost that holds the path. The user's own settings are in none, even if the project is their home.
    pub(crate) fn root(&self, path: &Path) -> Option<Root<'_>> {
        let holders = self.roots().filter(|root| path.starts_with(root.path()));
        let root = holders.max_by_key(|root| root.path().as_os_str().len())?;
        let in_home = self
            .home
            .as_ref()
            .filter(|home| home.starts_with(root.path()))
            .and_then(|it| path.strip_prefix(it).ok());
        let is_private = in_home.is_some_and(|rest| rest.as_os_str().as_encoded_bytes().starts_with(b"."));
        (!is_private && !path.starts_with(&self.own)).then_some(root)
    }

    pub(crate) fn is_legacys(&self, path: &Path) -> bool {
        self.legacy.iter().any(|legacy| path.starts_with(legacy))
            || path.iter().any(|name| OF_RUNTIMES.iter().any(|it| name == *it))
    }

    /// Whether it exists here, and need not on another machine.
    pub(crate) fn is_foreign(&self, path: &Path) -> bool {
        // A folder such as `/opt` is a likely word in a test's data.
        path.is_absolute()
            && path.components().count() > 2
            && !is_system(path)
            && path.canonicalize().is_ok_and(|real| !is_system(&real) && self.root(&real).is_none())
    }
}

impl<'a> Root<'a> {
    pub(crate) fn path(self) -> &'a Path {
        let (Self::Source(path) | Self::Temporary(path)) = self;
        path
    }
}

pub(crate) fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder))
}

/// Whether a file of this name may list secrets, as `.env` does.
pub(crate) fn is_private(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with('.') || PRIVATE_NAMES.iter().any(|word| name.contains(word))
}

fn is_proper(path: &Path) -> bool {
    path.is_absolute() && path.parent().is_some() && path.to_str().is_some()
}
