//! Which folder of `pages-dir` each report has.

use parity_diff::Identity;
use parity_github::{BranchPath, Event};
use parity_render::site::Entry;

/// Each report's folder has its own, so that deleting a folder also takes it off the site.
pub(super) const ENTRY_FILE: &str = "entry.json";
const KINDS: [&str; 3] = ["pr", "branch", "nightly"];

/// `None` for an event whose report is not published.
pub(super) fn folder_of(name: &str, event: &Event) -> Option<String> {
    match event {
        Event::PullRequest(pull) => Some(format!("{}pr/{}", prefix(name), pull.number)),
        Event::Branch { name: branch, is_nightly: true } => {
            Some(format!("{}nightly/{}", prefix(name), slug(branch)))
        }
        Event::Branch { name: branch, .. } => Some(branch_folder(name, branch)),
        Event::Commit { .. } | Event::Proposal { .. } => None,
    }
}

pub(super) fn branch_folder(name: &str, branch: &str) -> String {
    format!("{}branch/{}", prefix(name), slug(branch))
}

/// The folder that `path` is the entry of. No other folder is ever listed or removed.
pub(super) fn folder_with_entry(path: &str) -> Option<&str> {
    let folder = path.strip_suffix(ENTRY_FILE)?.strip_suffix('/')?;
    match folder.split('/').collect::<Vec<_>>()[..] {
        [kind, _] | [_, kind, _] if KINDS.contains(&kind) => Some(folder),
        _ => None,
    }
}

/// Where version 0.1.0 kept this report, whatever its name clashed with.
pub(super) fn former_folder(name: &str, folder: &str) -> String {
    match folder.strip_prefix(&prefix(name)) {
        Some(rest) if name != Entry::USUAL_NAME => format!("{name}/{rest}"),
        _ => folder.to_owned(),
    }
}

/// A name stands beside the usual one's folders and the site's own files, so one that looks like those gets a digest.
fn prefix(name: &str) -> String {
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    if name == Entry::USUAL_NAME {
        String::new()
    } else if KINDS.contains(&name) || matches!(ending, Some("css" | "html" | "js" | "png" | "svg")) {
        format!("{name}-{:.8}/", Identity::of([name]).to_hex())
    } else {
        format!("{name}/")
    }
}

/// A branch's own name if that is plain, and otherwise one that no other branch gets.
fn slug(branch: &str) -> String {
    const MAX_LENGTH: usize = 40;
    if branch.len() <= MAX_LENGTH && !branch.contains('/') && BranchPath::new(branch).is_some() {
        return branch.to_owned();
    }
    let plain: String =
        branch.chars().take(MAX_LENGTH).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
    format!("{plain}-{:.8}", Identity::of([branch]).to_hex())
}
