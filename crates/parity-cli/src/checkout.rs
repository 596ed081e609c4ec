//! Asks git which commit is being tested.

use std::path::Path;
use std::process::{Command, Stdio};

pub(crate) struct Checkout {
    pub(crate) commit: Option<String>,
    pub(crate) dirty: bool,
}

impl Checkout {
    pub(crate) fn at(folder: &Path) -> Self {
        let commit = git(folder, &["rev-parse", "--verify", "HEAD"]);
        // A tree that git cannot inspect is not known to be clean.
        let dirty = commit.is_some()
            && git(folder, &["status", "--porcelain"]).is_none_or(|changes| !changes.is_empty());
        Self { commit, dirty }
    }
}

pub(crate) fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    git_bytes(folder, arguments).map(|output| String::from_utf8_lossy(&output).trim().to_owned())
}

pub(crate) fn git_bytes(folder: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    // In a container the workspace belongs to another user. Its commands are about to run anyway.
    let output = Command::new("git")
        .args(["-c", "safe.directory=*", "--no-optional-locks"])
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    output.status.success().then_some(output.stdout)
}
