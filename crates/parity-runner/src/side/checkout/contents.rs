//! Gives a checkout what its commit only points to: submodules, and the files that Git LFS keeps.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use parity_files::paths;
use parity_git::lfs;

use super::first_of;
use super::repository::{Repository, settings};
use crate::Context;

/// How the user's repository reaches its remotes. `actions/checkout` leaves its token in these.
const OF_DOWNLOADS: &str =
    r"^(http|url|credential|protocol)\.|^core\.sshcommand$|^submodule\..*\.(url|update)$";

pub(super) struct Contents<'a> {
    pub(super) context: &'a Context<'a>,
    /// The top of the checkout, and that of the user's work tree.
    pub(super) top: &'a Path,
    pub(super) work_tree: &'a Path,
}

struct Submodule {
    /// From the top of the repository that holds it.
    path: PathBuf,
    commit: String,
    /// `None` for a repository that was committed by accident.
    name: Option<String>,
}

impl Contents<'_> {
    /// Checks the commit out in `folder`. Returns what had to be left out, from the top.
    pub(super) fn fill(
        &self,
        source: &Repository<'_>,
        commit: &str,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, String> {
        source.copy(commit, folder)?;
        self.complete(source, folder)
    }

    /// Whether the user has chosen to do without this submodule or LFS file.
    pub(super) fn may_lack(&self, name: &Path) -> bool {
        let today = self.work_tree.join(name);
        if self.top.join(name).is_dir() {
            return fs::read_dir(today).is_ok_and(|mut entries| entries.next().is_none());
        }
        let skip = self.context.environment.get(lfs::SKIP).and_then(OsStr::to_str).unwrap_or_default();
        ["1", "true", "on", "yes"].contains(&skip.to_lowercase().as_str()) && !lfs::has_content(&today)
    }

    fn complete(&self, source: &Repository<'_>, folder: &Path) -> Result<Vec<PathBuf>, String> {
        let inside = folder.strip_prefix(self.top).unwrap_or(folder);
        let mut left_out = self.fill_pointers(source, folder, inside)?;
        for submodule in submodules(source, folder)? {
            let (name, place) = (inside.join(&submodule.path), folder.join(&submodule.path));
            if let Some(local) = self.local(source, &submodule, &name) {
                left_out.extend(self.fill(&local, &submodule.commit, &place)?);
            } else if submodule.name.is_some() {
                match self.download(source, folder, &submodule) {
                    Ok(Some(own)) => left_out.extend(self.complete(&own, &place)?),
                    Ok(None) => {}
                    Err(_) if self.may_lack(&name) && !self.context.cancel.is_set() => {
                        // It may have been cloned, at another commit.
                        parity_files::temporary::remove_all_but(&place, &place);
                        left_out.push(name);
                    }
                    Err(cause) => {
                        return Err(format!(
                            "the submodule `{}` is needed at commit {:.12}, which is not in this clone and cannot be fetched: {cause}",
                            name.display(),
                            submodule.commit
                        ));
                    }
                }
            }
        }
        Ok(left_out)
    }

    /// A program that is given a pointer for its data may well do the same with any other.
    fn fill_pointers(
        &self,
        source: &Repository<'_>,
        folder: &Path,
        inside: &Path,
    ) -> Result<Vec<PathBuf>, String> {
        let is_pointer = |file: &PathBuf| lfs::is_pointer(&folder.join(file));
        let files = parity_git::paths(&source.call_on(folder, &lfs::LIST).output()?);
        let (left_out, wanted): (Vec<_>, Vec<_>) =
            files.into_iter().filter(is_pointer).partition(|file| self.may_lack(&inside.join(file)));
        let lacks = |files: &[PathBuf], cause: &str| {
            format!(
                "Git LFS keeps {}, and {cause}. If the program needs no such file, set {}=1",
                first_of(&inside.join(&files[0]), files.len()),
                lfs::SKIP
            )
        };
        if !wanted.is_empty() {
            if self.context.environment.tool("git-lfs").is_none() {
                return Err(lacks(&wanted, "`git-lfs` is not on PATH; install it"));
            }
            // Git would take them to be up to date.
            wanted.iter().for_each(|file| _ = fs::remove_file(folder.join(file)));
            let arguments =
                [&lfs::CONTENT[..], &["checkout-index", "--force", "--index", "-z", "--stdin"]].concat();
            let listing = parity_git::listing(&wanted);
            let outcome = source.call_on(folder, &arguments).env(lfs::SKIP, "0").stdin(&listing).output();
            let absent: Vec<_> =
                wanted.into_iter().filter(|file| !lfs::has_content(&folder.join(file))).collect();
            if !absent.is_empty() {
                let said = outcome.err().map(|said| format!("\n{said}")).unwrap_or_default();
                return Err(
                    lacks(&absent, "the content is not in this clone; get it with `git lfs fetch`") + &said
                );
            }
        }
        Ok(left_out.iter().map(|file| inside.join(file)).collect())
    }

    /// The user's own clone of it, if that has the commit or can fetch it.
    fn local<'s>(
        &self,
        source: &Repository<'s>,
        submodule: &Submodule,
        name: &Path,
    ) -> Option<Repository<'s>> {
        let today = self.work_tree.join(name);
        let in_work_tree = parity_git::outside_folder(&today).unwrap_or_else(|| today.join(".git"));
        let own_name = submodule.name.as_deref().and_then(|name| paths::confine(Path::new(name)));
        let stored = own_name
            .iter()
            .flat_map(|name| [&source.folder, &source.common].map(|it| it.join("modules").join(name)));
        let clones: Vec<_> =
            stored.chain([in_work_tree]).filter(|it| it.is_dir()).map(|it| source.at(it)).collect();
        let commit = submodule.commit.as_str();
        let fetch = [
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-recurse-submodules",
            "--no-write-fetch-head",
            "origin",
            commit,
        ];
        let has_it = clones.iter().find(|clone| clone.has(commit));
        has_it.or_else(|| clones.first().filter(|clone| clone.call(&fetch).output().is_ok())).cloned()
    }

    /// Clones it into the checkout. `None` when its settings say `update = none`.
    fn download<'s>(
        &self,
        source: &Repository<'s>,
        folder: &Path,
        submodule: &Submodule,
    ) -> Result<Option<Repository<'s>>, String> {
        let earlier = self.context.environment.git_settings();
        let run = |action: &str, settings: Vec<(String, String)>| {
            let path = submodule.path.to_string_lossy();
            let arguments =
                [&lfs::POINTERS[..], &["--literal-pathspecs", "submodule", "--quiet", action, "--", &path]];
            let call = source.git.git(folder, &arguments.concat()).until(self.context.cancel);
            let variables = parity_git::variables(earlier, settings);
            variables.iter().fold(call, |call, (name, value)| call.env(name, value)).output()
        };
        // A relative address is relative to the origin's.
        run("init", source.settings(r"^remote\.origin\.url$"))?;
        run("update", source.settings(OF_DOWNLOADS))?;
        Ok(parity_git::outside_folder(&folder.join(&submodule.path)).map(|own| source.at(own)))
    }
}

fn submodules(source: &Repository<'_>, folder: &Path) -> Result<Vec<Submodule>, String> {
    let index = source.call_on(folder, &["ls-files", "--stage", "-z"]).output()?;
    let declared = ["config", "--file", ".gitmodules", "-z", "--get-regexp", r"^submodule\..*\.path$"];
    let declared = settings(source.call_on(folder, &declared));
    let submodule = |entry: &[u8]| {
        let entry = entry.strip_prefix(b"160000 ")?;
        let (about, path) = entry.split_at(entry.iter().position(|byte| *byte == b'\t')?);
        let path = PathBuf::from(OsStr::from_bytes(&path[1..]));
        let key = declared.iter().find(|(_, value)| path == Path::new(value)).map(|(key, _)| key);
        let name =
            key.and_then(|key| key.strip_prefix("submodule.")?.strip_suffix(".path")).map(str::to_owned);
        Some(Submodule { commit: str::from_utf8(about).ok()?.split(' ').next()?.to_owned(), path, name })
    };
    Ok(index.split(|byte| *byte == 0).filter_map(submodule).collect())
}
