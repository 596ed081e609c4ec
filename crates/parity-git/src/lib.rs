//! Starts git on the repository that holds a folder, whatever the environment says.

pub mod lfs;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

/// These name one repository or a part of it, and win over the working folder. Git sets some for its hooks.
pub const REPOSITORY_VARIABLES: [&str; 16] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NAMESPACE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];
pub const CONFIG_COUNT: &str = "GIT_CONFIG_COUNT";

/// Git in `folder`. It asks no question and runs no hook.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // In a container the workspace belongs to another user. Its commands are about to run anyway.
    command.args(["-c", "safe.directory=*", "-c", "core.hooksPath=/dev/null", "--no-optional-locks"]);
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command.current_dir(folder).env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null());
    command
}

/// What git prints, or `None` if it fails.
pub fn bytes(folder: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    let output = command(folder).args(arguments).output().ok()?;
    output.status.success().then_some(output.stdout)
}

/// What git prints, trimmed, or `None` if it fails.
pub fn text(folder: &Path, arguments: &[&str]) -> Option<String> {
    bytes(folder, arguments).map(|output| String::from_utf8_lossy(&output).trim().to_owned())
}

/// The commit that is checked out.
pub fn head(folder: &Path) -> Option<String> {
    text(folder, &["rev-parse", "--verify", "HEAD"])
}

/// A shallow clone hides a commit's parents from all but its own text.
pub fn parents(folder: &Path, commit: &str) -> Vec<String> {
    let text = text(folder, &["cat-file", "commit", commit]).unwrap_or_default();
    let header = text.lines().take_while(|line| !line.is_empty());
    header.filter_map(|line| line.strip_prefix("parent ")).map(str::to_owned).collect()
}

/// Runs git, and returns the paths that it prints. Its error is the first line of its complaint.
pub fn run_for_paths(git: &mut Command) -> io::Result<Vec<PathBuf>> {
    let output = git.output()?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(said.lines().next().unwrap_or_default().to_owned()));
    }
    Ok(paths(&output.stdout))
}

/// The variables that give git these settings, after the `earlier` ones that it has in the same way.
pub fn variables<V: Into<OsString>>(
    earlier: usize,
    settings: impl IntoIterator<Item = (V, V)>,
) -> Vec<(String, OsString)> {
    let mut variables = Vec::new();
    for (index, (key, value)) in (earlier..).zip(settings) {
        variables.push((format!("GIT_CONFIG_KEY_{index}"), key.into()));
        variables.push((format!("GIT_CONFIG_VALUE_{index}"), value.into()));
    }
    variables.push((CONFIG_COUNT.to_owned(), (earlier + variables.len() / 2).to_string().into()));
    variables
}

/// The paths that git has printed under `-z`.
pub fn paths(listing: &[u8]) -> Vec<PathBuf> {
    let names = listing.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    names.map(|name| OsStr::from_bytes(name).into()).collect()
}

/// Paths for git to read under `-z --stdin`.
pub fn listing<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<u8> {
    paths.into_iter().flat_map(|path| [path.as_os_str().as_bytes(), b"\0"].concat()).collect()
}

/// Where a linked work tree or a submodule has its history, which is outside it.
pub fn outside_folder(work_tree: &Path) -> Option<PathBuf> {
    let link = fs::read_to_string(work_tree.join(".git")).ok()?;
    let own = work_tree.join(link.strip_prefix("gitdir: ")?.trim_end());
    let common = fs::read_to_string(own.join("commondir")).unwrap_or_default();
    own.join(common.trim_end()).canonicalize().ok().filter(|folder| !folder.starts_with(work_tree))
}
