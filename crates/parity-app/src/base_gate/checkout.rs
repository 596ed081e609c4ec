//! The base commit's files, in a temporary folder. None of them is run.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use parity_config::project::{self, Project, Request};
use parity_files::temporary::TemporaryFolder;
use parity_files::{files, paths};
use parity_git::{lfs, run_for_paths};

/// The paths in its lists are from the top of the repository.
pub(crate) struct BaseCheckout {
    _folder: TemporaryFolder,
    /// Absolute, with no links.
    pub(super) top: PathBuf,
    /// The top of the work tree.
    pub(super) work_tree: PathBuf,
    pub(super) tracked: Vec<PathBuf>,
    /// The files that the work tree has added, changed or removed, whether or not git tracks them yet.
    pub(super) changed: BTreeSet<PathBuf>,
}

impl BaseCheckout {
    pub(super) fn of(root: &Path, commit: &str) -> Result<Self, String> {
        Self::make(root, commit)
            .map_err(|error| format!("the base cannot be checked out: {}", files::describe(&error)))
    }

    fn make(root: &Path, commit: &str) -> io::Result<Self> {
        let work_tree = paths::repository(&root.canonicalize()?).to_owned();
        let folder = TemporaryFolder::new(&std::env::temp_dir(), "parity-base-")?;
        let top = folder.path().canonicalize()?;
        // This marks the top, beyond which no fixture is read.
        fs::create_dir(top.join(".git"))?;
        let in_base = |arguments: &[&str]| {
            let mut git = parity_git::command(&top);
            git.env("GIT_DIR", work_tree.join(".git")).env("GIT_WORK_TREE", &top);
            git.env("GIT_INDEX_FILE", top.join(".git/index")).args(arguments);
            git
        };
        let in_work_tree =
            |arguments: &[&str]| run_for_paths(parity_git::command(&work_tree).args(arguments));
        run_for_paths(&mut in_base(&["read-tree", commit]))?;
        run_for_paths(in_base(&lfs::POINTERS).args(["checkout-index", "--all"]))?;
        let tracked = run_for_paths(&mut in_base(&["ls-files", "-z"]))?;
        let diff = ["diff", "--name-only", "--no-renames", "--ignore-submodules=dirty", "-z", commit, "--"];
        let new = in_work_tree(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        let changed: BTreeSet<_> = in_work_tree(&diff)?.into_iter().chain(new).collect();
        // An LFS file is in the same form as the work tree's, or it would seem to have changed.
        for name in run_for_paths(&mut in_base(&lfs::LIST))? {
            let (today, earlier) = (work_tree.join(&name), top.join(&name));
            if !lfs::is_pointer(&earlier) || !lfs::has_content(&today) {
                continue;
            }
            if changed.contains(&name) {
                // Without its content it still differs, as it should.
                let mut git = in_base(&lfs::CONTENT);
                let content = git
                    .env_remove(lfs::SKIP)
                    .args(["cat-file", "--filters"])
                    .arg(Path::new(":.").join(&name))
                    .output()?;
                if content.status.success() {
                    fs::write(earlier, content.stdout)?;
                }
            } else {
                fs::copy(today, earlier)?;
            }
        }
        Ok(Self { _folder: folder, top, work_tree, tracked, changed })
    }

    /// Empty for what is not a file of the base.
    pub(super) fn read(&self, name: &Path) -> Vec<u8> {
        let path = self.top.join(name).canonicalize().ok().filter(|path| path.starts_with(&self.top));
        path.and_then(|path| fs::read(path).ok()).unwrap_or_default()
    }

    /// The base's project that has the same config as `project`.
    pub(super) fn load(&self, project: &Project, request: &Request) -> Result<Project, String> {
        let tracked: HashSet<_> = self.tracked.iter().map(PathBuf::as_path).collect();
        let inputs = inputs(project);
        for name in inputs.iter().filter_map(|path| path.strip_prefix(&self.work_tree).ok()) {
            self.copy_untracked(name, &tracked).map_err(|error| {
                format!("`{}` cannot be copied for the base: {}", name.display(), files::describe(&error))
            })?;
        }
        let config = project.root.join(project.config_file.as_deref().unwrap_or_default());
        let request = Request {
            config: Some(self.top.join(config.strip_prefix(&self.work_tree).unwrap_or(&config))),
            commands: request.commands.clone(),
            ..Request::default()
        };
        project::load(&request).map_err(|errors| {
            let first = errors.first().map(ToString::to_string).unwrap_or_default();
            format!(
                "the base's version cannot be read: {}",
                first.replace(&format!("{}/", self.top.display()), "")
            )
        })
    }

    /// What git ignores, and what is in a submodule that did not move, is in no commit but is the base's as well.
    fn copy_untracked(&self, name: &Path, tracked: &HashSet<&Path>) -> io::Result<()> {
        let (from, to) = (self.work_tree.join(name), self.top.join(name));
        if name.ancestors().any(|it| self.changed.contains(it)) || to.is_symlink() {
            return Ok(());
        }
        if from.symlink_metadata()?.is_dir() {
            let entries: Vec<_> = fs::read_dir(&from)?.collect::<Result<_, _>>()?;
            if entries.is_empty() {
                fs::create_dir_all(&to)?;
            }
            return entries
                .iter()
                .try_for_each(|it| self.copy_untracked(&name.join(it.file_name()), tracked));
        }
        if tracked.contains(name) {
            return Ok(());
        }
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        match from.read_link() {
            Ok(target) => std::os::unix::fs::symlink(target, to),
            Err(_) if to.exists() => Ok(()),
            Err(_) => fs::copy(from, to).map(drop),
        }
    }
}

/// The files and folders that were read to load it, with no links in their paths.
fn inputs(project: &Project) -> BTreeSet<PathBuf> {
    let tables = [&project.tables.inventory, &project.tables.corrections]
        .into_iter()
        .flatten()
        .map(|table| &table.file);
    let written = project.layers.iter().flat_map(|layer| &layer.files).chain(tables);
    let written = written.filter_map(|name| project.root.join(name).canonicalize().ok());
    written.chain(project.definition.inputs.iter().cloned()).collect()
}
