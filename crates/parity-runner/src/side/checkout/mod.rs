//! Another commit of this repository, checked out and built once in the user's cache.

mod cache;
mod contents;
mod repository;

use std::fs;
use std::path::{Path, PathBuf};

pub(super) use cache::Lease;
use parity_config::Side;
use parity_diff::Identity;
use parity_files::paths;

use self::cache::Entry;
use self::contents::Contents;
use self::repository::Repository;
use crate::Context;

pub(crate) struct Checkout {
    pub(super) commit: String,
    /// Where the project is in it.
    pub(super) root: PathBuf,
    /// Whether the project's own tracked files are those of that commit.
    pub(super) is_at_head: bool,
    /// Whether an earlier run has built it.
    pub(crate) is_built: bool,
    is_shallow: bool,
    /// The submodules and LFS files that it lacks as the work tree does, from the top of the repository.
    left_out: Vec<PathBuf>,
    entry: Entry,
}

impl Checkout {
    pub(crate) fn of(context: &Context<'_>, side: &Side, name: &str) -> Result<Self, String> {
        let (git, project) = (context.git()?, &context.project.root);
        let ask = |arguments: &[&str]| git.git(project, arguments).line();
        let inside = ask(&["rev-parse", "--show-prefix"])
            .map_err(|cause| format!("`ref` needs a git repository: {cause}"))?;
        // A CI checkout has branches only as the remote's.
        let commit = [name.to_owned(), format!("origin/{name}")]
            .iter()
            .find_map(|name| ask(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]).ok())
            .ok_or_else(|| format!("this repository has no commit `{name}`; fetch it, as `fetch-depth: 0` does for `actions/checkout`"))?;
        let work_tree = paths::repository(project);
        let source = Repository::of(context, &git, work_tree)?;
        // A build may ask git for its version, which more tags or more history would change.
        let depth = source.is_shallow().then(|| ask(&["rev-list", "--count", &commit])).transpose()?;
        let history = Identity::of(&depth).and(source.tags_behind(&commit)?);
        let entry = Entry::open(context, &key(&commit, &inside, side, history))?;
        let (folder, contents) = (&entry.folder, Contents { context, top: &entry.folder, work_tree });
        let root: PathBuf = folder.join(&inside).components().collect();

        let earlier = fs::read(entry.mark()).ok().map(|listing| parity_git::paths(&listing));
        let earlier =
            earlier.filter(|left_out| root.is_dir() && left_out.iter().all(|it| contents.may_lack(it)));
        let is_built = earlier.is_some();
        let left_out = earlier.map_or_else(
            || {
                // What a failed build left must not help the next one.
                entry.clear();
                contents
                    .fill(&source, &commit, folder)
                    .map_err(|cause| format!("`{name}` cannot be checked out: {cause}"))
            },
            Ok,
        )?;
        if !root.is_dir() {
            return Err(format!("`{name}` has no folder `{inside}`, where the config is"));
        }
        let changes = ["diff", "--quiet", "--no-ext-diff", "--ignore-submodules=untracked", &commit, "--"];
        let is_at_head = git.git(work_tree, &changes).output().is_ok();
        Ok(Self { commit, root, is_at_head, is_built, is_shallow: depth.is_some(), left_out, entry })
    }

    /// Without the mark it is only built again next time.
    pub(crate) fn mark_built(self) {
        let listing = parity_git::listing(&self.left_out);
        let _ = parity_files::files::write_atomically(&self.entry.mark(), |file| file.write_all(&listing));
    }

    pub(super) fn lease(&self) -> Lease {
        self.entry.lease.clone()
    }

    pub(crate) fn summary(&self) -> Vec<String> {
        let commit =
            format!("commit {:.12}{}", self.commit, if self.is_built { ", from the cache" } else { "" });
        let shallow = "this clone is shallow, so `git describe` may not find the commit's tags";
        let lacking = self.left_out.first().map(|first| {
            format!("it lacks {}, as your work tree does", first_of(first, self.left_out.len()))
        });
        [commit].into_iter().chain(self.is_shallow.then(|| shallow.to_owned())).chain(lacking).collect()
    }
}

/// Another way to build the same commit gives another program.
fn key(commit: &str, inside: &str, side: &Side, history: Identity) -> String {
    let build = side.build.iter().map(|build| {
        let env = Identity::of(build.env.iter().flat_map(|(name, value)| [name, value]));
        Identity::of([&build.run, &build.image, &build.cwd].map(Identity::of)).and(env)
    });
    format!("{commit:.12}-{:.12}", Identity::of(build).and(commit).and(inside).and(history).to_hex())
}

fn first_of(first: &Path, count: usize) -> String {
    let more = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
    format!("`{}`{more}", first.display())
}
