//! Where the caller's paths lie in the sandbox.

use std::io;
use std::path::{Component, Path, PathBuf};

use parity_config::Env;
use parity_diff::Replacements;
use parity_evaluate::SANDBOX_PLACEHOLDER;
use parity_runner::environment::Environment;
use serde::{Deserialize, Serialize};

const HOME: &str = "home";
/// Mirrors the whole file system, for what is in neither the caller's folder nor the home.
const ELSEWHERE: &str = "elsewhere";
const USER_FOLDERS: [&str; 4] = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"];

/// The caller's folder becomes the sandbox root, and the home its `home/`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Places {
    pub(super) cwd: PathBuf,
    home: Option<PathBuf>,
}

impl Places {
    pub(super) fn here(environment: &Environment) -> io::Result<Self> {
        let home = environment.get("HOME").map(PathBuf::from);
        let home = home.filter(|home| home.is_absolute() && home.parent().is_some());
        Ok(Self { cwd: std::env::current_dir()?, home })
    }

    /// Resolves `~/`, `.` and `..` without looking at the disk.
    pub(super) fn absolute(&self, written: &Path) -> PathBuf {
        let in_home = self.home.as_ref().zip(written.strip_prefix("~").ok());
        let mut path = PathBuf::new();
        for part in
            in_home.map_or_else(|| self.cwd.join(written), |(home, rest)| home.join(rest)).components()
        {
            match part {
                Component::ParentDir => _ = path.pop(),
                part => path.push(part),
            }
        }
        path
    }

    pub(super) fn inside(&self, real: &Path) -> PathBuf {
        let in_home = || Some(Path::new(HOME).join(real.strip_prefix(self.home.as_ref()?).ok()?));
        let elsewhere = || Path::new(ELSEWHERE).join(real.strip_prefix("/").unwrap_or(real));
        real.strip_prefix(&self.cwd).ok().map(Path::to_owned).or_else(in_home).unwrap_or_else(elsewhere)
    }

    /// As a case would write it.
    pub(super) fn in_sandbox(&self, real: &Path) -> String {
        under("${SANDBOX_ROOT}", &self.inside(real))
    }

    /// Those that lead the shadowing side to the copies of the user's folders, where a sandbox's own would not.
    pub(super) fn variables(&self, environment: &Environment) -> Env {
        let home = self.home.as_deref().filter(|home| self.inside(home) != Path::new(HOME));
        let others =
            USER_FOLDERS.into_iter().filter_map(|name| Some((name, Path::new(environment.get(name)?))));
        let folders =
            home.map(|home| ("HOME", home)).into_iter().chain(others).filter(|(_, it)| it.is_absolute());
        folders.map(|(name, folder)| (name.to_owned(), self.in_sandbox(folder))).collect()
    }

    /// Makes a path read the same whether a program saw it here or in the sandbox.
    pub(super) fn hide(&self, replacements: &mut Replacements, project: &Path, sandbox: Option<&Path>) {
        let mut add = |path: &Path, placeholder: String| {
            if path.parent().is_some() {
                replacements.add(path.as_os_str().as_encoded_bytes(), placeholder);
            }
        };
        let project = Some(project).filter(|project| project.starts_with(&self.cwd));
        if self.cwd.parent().is_some() {
            for real in [&*self.cwd].into_iter().chain(project).chain(self.home.as_deref()) {
                add(real, under(SANDBOX_PLACEHOLDER, &self.inside(real)));
            }
        }
        if let Some(sandbox) = sandbox {
            add(
                &if self.cwd.parent().is_some() { sandbox.join(ELSEWHERE) } else { sandbox.to_owned() },
                String::new(),
            );
        }
    }
}

pub(super) fn under(root: &str, relative: &Path) -> String {
    Path::new(root).join(relative).components().collect::<PathBuf>().to_string_lossy().into_owned()
}
