//! Asks git what has changed since the base, for the inventory's pull-request rule and for weakening.

use std::env;
use std::path::Path;

use parity_config::inventory::{self, History, TableKind};
use parity_config::project::Project;
use parity_files::{Diagnostic, files, paths};
use parity_github::{PullRequest, runner};

const FETCH_MORE: &str = "give `actions/checkout` `fetch-depth: 0`";

/// The base is where the work tree forked from `since`, or else a pull request's.
pub(crate) fn attach(mut project: Project, since: Option<&str>) -> Result<Project, Diagnostic> {
    let inventory = project.tables.inventory.as_ref().map(|inventory| inventory.file.as_str());
    let root = &project.root;
    let base = match since {
        Some(name) => Some(Ok(fork_point(root, name).ok_or_else(|| {
            Diagnostic::new(format!("`--since {name}` names no commit that shares history with this one"))
                .help(format!("name a branch or a commit of this repository; in a workflow, {FETCH_MORE}"))
        })?)),
        None => pull_request_base(root, &|what| fetch(root, what)),
    };
    project.base.history = base.map(|base| {
        history(root, base?, inventory, project.tables.inventory_encoding)
            .ok_or_else(|| "git cannot compare with the base".to_owned())
    });
    Ok(project)
}

fn fork_point(root: &Path, name: &str) -> Option<String> {
    parity_git::text(root, &["merge-base", "--end-of-options", name, "HEAD"])
}

/// What a shallow clone lacks of it is asked of `fetch`.
pub(crate) fn pull_request_base(root: &Path, fetch: &dyn Fn(&[&str])) -> Option<Result<String, String>> {
    env::var("GITHUB_EVENT_NAME").ok().filter(|event| event.starts_with("pull_request"))?;
    // The runner sets no variable for the base of a review's pull request.
    let branch = runner::variable("GITHUB_BASE_REF").or_else(|| PullRequest::of_this_event()?.base)?;
    let commit = |name: &str| {
        parity_git::text(root, &["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")])
    };
    let head = commit("HEAD").unwrap_or_default();
    let is_merge_ref = env::var("GITHUB_REF").is_ok_and(|name| name.ends_with("/merge"))
        && env::var("GITHUB_SHA").is_ok_and(|sha| sha == head)
        && !PullRequest::of_this_event().is_some_and(|pull| pull.has_new_base);
    let tracking = format!("refs/remotes/origin/{branch}");
    let base = match &parity_git::parents(root, "HEAD")[..] {
        // GitHub tests a merge into the base, so one more commit is enough.
        [base, _] if is_merge_ref => commit(base).or_else(|| {
            fetch(&["--depth=1", base]);
            commit(base)
        }),
        _ => fork_point(root, &tracking).or_else(|| {
            let is_shallow = parity_git::text(root, &["rev-parse", "--is-shallow-repository"])? == "true";
            let refspec = format!("+refs/heads/{branch}:{tracking}");
            let all = ["--unshallow", &head, &refspec];
            fetch(if is_shallow { &all } else { &all[2..] });
            fork_point(root, &tracking)
        }),
    };
    Some(base.ok_or_else(|| format!("the base `{branch}` is not in this clone; {FETCH_MORE}")))
}

/// This works where the repository is public, or the checkout has kept its credentials.
fn fetch(root: &Path, what: &[&str]) {
    let patience = ["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=30"];
    parity_git::text(
        root,
        &[&patience[..], &["fetch", "--no-tags", "--no-recurse-submodules", "origin"], what].concat(),
    );
}

fn history(root: &Path, base: String, inventory: Option<&str>, encoding: files::Encoding) -> Option<History> {
    let top = paths::repository(root);
    let tracked =
        parity_git::bytes(top, &["diff", "--name-only", "--no-renames", "--no-relative", "-z", &base, "--"])?;
    let untracked = parity_git::bytes(top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
    let names = String::from_utf8_lossy(&[tracked, untracked].concat()).into_owned();
    let changed = names.split_terminator('\0').map(|name| from_root(root, &top.join(name))).collect();
    let earlier = inventory
        .and_then(|file| parity_git::bytes(root, &["cat-file", "blob", &format!("{base}:./{file}")]));
    let salvage = |bytes: Vec<u8>| match encoding.decode(&bytes) {
        Ok(text) => {
            let (features, errors) = inventory::salvage(&text, TableKind::Features);
            (features, !errors.is_empty())
        }
        // One stray byte must not hide the removal of all the other rows.
        Err(_) => (inventory::salvage(&files::decode_leniently(&bytes), TableKind::Features).0, true),
    };
    let (features, is_damaged) = earlier.map(salvage).unwrap_or_default();
    Some(History { base, changed, features, is_damaged })
}

/// The project may be one folder of a repository, and watch another.
pub(crate) fn from_root(root: &Path, path: &Path) -> String {
    let shared = root.ancestors().enumerate().find(|(_, folder)| path.starts_with(folder));
    shared.map(|(up, folder)| "../".repeat(up) + &paths::relative(folder, path)).unwrap_or_default()
}
