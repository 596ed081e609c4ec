//! Asks git what has changed since the base, for the inventory's pull-request rule.

use std::env;
use std::path::Path;

use parity_model::inventory::{self, History, Kind};
use parity_model::project::Project;
use parity_model::{Diagnostic, files, paths};

use crate::checkout::{git, git_bytes};

const FETCH_MORE: &str = "give `actions/checkout` `fetch-depth: 0`";

/// The base is where the work tree forked from `since`, or else a pull request's.
pub(crate) fn attach(mut project: Project, since: Option<&str>) -> Result<Project, Diagnostic> {
    let Some(inventory) = &project.inventory else { return Ok(project) };
    let root = &project.root;
    let base = match since {
        Some(name) => Some(Ok(fork_point(root, name).ok_or_else(|| {
            Diagnostic::new(format!("`--since {name}` names no commit that shares history with this one"))
                .help(format!("name a branch or a commit of this repository; in a workflow, {FETCH_MORE}"))
        })?)),
        None => pull_request_base(root),
    };
    project.history = base.map(|base| {
        history(root, base?, &inventory.file).ok_or_else(|| "git cannot compare with the base".to_owned())
    });
    Ok(project)
}

fn fork_point(root: &Path, name: &str) -> Option<String> {
    git(root, &["merge-base", "--end-of-options", name, "HEAD"])
}

fn pull_request_base(root: &Path) -> Option<Result<String, String>> {
    let branch = env::var("GITHUB_BASE_REF").ok().filter(|branch| !branch.is_empty())?;
    env::var("GITHUB_EVENT_NAME").ok().filter(|event| event.starts_with("pull_request"))?;
    let commit = |name: &str| git(root, &["rev-parse", "--verify", "--quiet", name]);
    // GitHub tests a merge into the base, so two commits of history are enough.
    let is_test_merge = env::var("GITHUB_REF").is_ok_and(|name| name.ends_with("/merge"))
        && commit("HEAD") == env::var("GITHUB_SHA").ok()
        && commit("HEAD^2").is_some();
    let base = if is_test_merge { commit("HEAD^1") } else { fork_point(root, &format!("origin/{branch}")) };
    Some(base.ok_or_else(|| format!("the base `{branch}` is not in this clone; {FETCH_MORE}")))
}

fn history(root: &Path, base: String, inventory: &str) -> Option<History> {
    let top = paths::repository(root);
    let tracked =
        git_bytes(top, &["diff", "--name-only", "--no-renames", "--no-relative", "-z", &base, "--"])?;
    let untracked = git_bytes(top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
    let names = String::from_utf8_lossy(&[tracked, untracked].concat()).into_owned();
    let changed = names.split_terminator('\0').map(|name| from_root(root, &top.join(name))).collect();
    let earlier = git_bytes(root, &["cat-file", "blob", &format!("{base}:./{inventory}")]);
    let (features, errors) =
        earlier.map(|bytes| inventory::salvage(&files::decode(&bytes), Kind::Features)).unwrap_or_default();
    Some(History { base, changed, features, is_damaged: !errors.is_empty() })
}

/// The project may be one folder of a repository, and watch another.
fn from_root(root: &Path, path: &Path) -> String {
    let shared = root.ancestors().enumerate().find(|(_, folder)| path.starts_with(folder));
    shared.map(|(up, folder)| "../".repeat(up) + &paths::relative(folder, path)).unwrap_or_default()
}
