//! Another commit of this repository, checked out and built once in the user's cache.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parity_diff::Identity;
use parity_model::Side;
use parity_model::files::describe;

use crate::Context;
use crate::tool::Tool;

const LOCK_RECHECK: Duration = Duration::from_millis(100);

pub(crate) struct Checkout {
    pub(super) commit: String,
    /// Where the project is in it.
    pub(super) root: PathBuf,
    /// Whether the project's own tracked files are those of that commit.
    pub(super) is_at_head: bool,
    /// Exists once the build has passed.
    mark: PathBuf,
    /// Keeps another run from building in the same folder.
    _lock: File,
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
        let folder = cache(context, side)?.join(key(&commit, &inside, side));
        let unusable = |error| {
            format!(
                "the cache at `{}` cannot be used: {}; set PARITY_CACHE_DIR",
                folder.display(),
                describe(&error)
            )
        };
        let _lock = lock(context, &folder).map_err(unusable)?;
        let checkout = Self {
            root: folder.join(&inside).components().collect(),
            is_at_head: ask(&["diff", "--quiet", &commit, "--", ":/"]).is_ok(),
            mark: folder.with_extension("built"),
            commit,
            _lock,
        };
        if !checkout.is_built() {
            // What a failed build left must not help the next one.
            let _ = fs::remove_file(&checkout.mark);
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir_all(&folder).map_err(unusable)?;
            checkout
                .fill(context, &git, &folder)
                .map_err(|cause| format!("`{name}` cannot be checked out: {cause}"))?;
        }
        if !checkout.root.is_dir() {
            return Err(format!("`{name}` has no folder `{inside}`, where the config is"));
        }
        Ok(checkout)
    }

    /// A repository of its own, since builds ask git for their version, and a work tree would be recorded in the user's.
    fn fill(&self, context: &Context<'_>, git: &Tool, folder: &Path) -> Result<(), String> {
        let source = git.git(&context.project.root, &["rev-parse", "--absolute-git-dir"]).line()?;
        let upload =
            "--upload-pack=git -c 'safe.directory=*' -c uploadpack.allowAnySHA1InWant=true upload-pack";
        let fetch = ["fetch", "--quiet", "--update-shallow", upload, &source, &self.commit];
        for arguments in
            [&["init", "--quiet"][..], &fetch, &["checkout", "--quiet", "--detach", &self.commit]]
        {
            git.git(folder, arguments).until(context.cancel).output()?;
        }
        Ok(())
    }

    pub(crate) fn is_built(&self) -> bool {
        self.mark.exists() && self.root.is_dir()
    }

    /// Without the mark it is only built again next time.
    pub(crate) fn mark_built(self) {
        let _ = fs::write(&self.mark, "");
    }

    pub(crate) fn summary(&self) -> String {
        format!("commit {:.12}{}", self.commit, if self.is_built() { ", from the cache" } else { "" })
    }
}

fn cache(context: &Context<'_>, side: &Side) -> Result<PathBuf, String> {
    let named = |name, inside| {
        Some(Path::new(context.environment.get(name).filter(|value| !value.is_empty())?).join(inside))
    };
    let folder = named("PARITY_CACHE_DIR", "")
        .or_else(|| named("XDG_CACHE_HOME", "parity"))
        .or_else(|| named("HOME", ".cache/parity"));
    let folder = folder
        .ok_or_else(|| {
            format!(
                "there is no cache folder for `{}`; set PARITY_CACHE_DIR",
                side.git_ref.as_deref().unwrap_or_default()
            )
        })?
        .join("refs");
    let made = fs::create_dir_all(&folder).and_then(|()| folder.canonicalize());
    made.map_err(|error| {
        format!(
            "the cache at `{}` cannot be made: {}; set PARITY_CACHE_DIR",
            folder.display(),
            describe(&error)
        )
    })
}

/// Another way to build the same commit gives another program.
fn key(commit: &str, inside: &str, side: &Side) -> String {
    let build = side.build.iter().map(|build| {
        let env = Identity::of(build.env.iter().flat_map(|(name, value)| [name, value]));
        Identity::of([&build.run, &build.image, &build.cwd].map(Identity::of)).and(env)
    });
    format!("{commit:.12}-{:.12}", Identity::of(build).and(commit).and(inside).to_hex())
}

fn lock(context: &Context<'_>, folder: &Path) -> std::io::Result<File> {
    let file = File::create(folder.with_extension("lock"))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if !context.cancel.is_set() => std::thread::sleep(LOCK_RECHECK),
            Err(error) => return Err(error.into()),
        }
    }
}
