//! The refused writes that are no behaviour of a program: its runtime makes them, and does as well without.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};

use super::seccomp::Request;

/// Each glob covers all that lies under it too.
const EXEMPT: &[&str] = &[
    // The kernel's settings for the process itself, and graphics cards, which libraries try as they load.
    "/proc",
    "/dev/{dri,kfd,nvidia*}",
    // Compiled code: Python, Node, Raku and Julia.
    "**/__pycache__",
    "**/*.py[co]",
    "**/node-compile-cache",
    "**/node_modules/.cache",
    "**/.precomp",
    "**/.julia/{compiled,logs}",
    // The files by which debuggers and monitors find a JVM or .NET. They are in `/tmp` whatever `TMPDIR` says.
    "/tmp/hsperfdata_*",
    "/tmp/.java_pid*",
    "/tmp/{.dotnet,clr-debug-pipe-*,dotnet-diagnostic-*}",
    // Toolchain managers, whose real folders a side is given, and the cache of fonts.
    "**/.cargo/{.package-cache*,.global-cache*}",
    "**/.rustup/tmp",
    "**/shims/.*env-shim",
    "/var/cache/fontconfig",
];

/// These commands refresh git's index if they can. Any other takes its lock in order to change it.
const READ_THE_GIT_INDEX: [&str; 3] = ["status", "diff", "describe"];
/// Git's own options that take the next argument as their value.
const GIT_OPTIONS: [&str; 5] = ["-C", "-c", "--git-dir", "--work-tree", "--namespace"];

/// Also what is exempt only for this caller.
pub(super) fn covers_for(caller: &Request, path: &Path) -> bool {
    covers(path)
        || (path.ends_with("index.lock")
            && git_command(caller).is_some_and(|command| READ_THE_GIT_INDEX.contains(&command.as_str())))
}

fn git_command(caller: &Request) -> Option<String> {
    let line = fs::read(format!("/proc/{}/cmdline", caller.thread)).ok()?;
    let line = String::from_utf8_lossy(&line);
    let arguments: Vec<_> = line.split('\0').collect();
    let command = arguments.windows(2).find(|it| !it[1].starts_with('-') && !GIT_OPTIONS.contains(&it[0]));
    command.map(|it| it[1].to_owned())
}

pub(super) fn covers(path: &Path) -> bool {
    static GLOBS: LazyLock<GlobSet> = LazyLock::new(|| {
        let globs = EXEMPT.iter().flat_map(|glob| GlobBuilder::new(glob).literal_separator(true).build());
        GlobSet::new(globs).unwrap_or_default()
    });
    path.ancestors().any(|path| GLOBS.is_match(path))
}
