//! The refused writes that are no behaviour of a program: its runtime makes them, and does as well without.

use std::path::Path;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};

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
    // `git status` refreshes the index if it can.
    "**/.git/**/index.lock",
    // Toolchain managers, whose real folders a side is given, and the cache of fonts.
    "**/.cargo/{.package-cache*,.global-cache*}",
    "**/.rustup/tmp",
    "**/shims/.*env-shim",
    "/var/cache/fontconfig",
];

pub(super) fn covers(path: &Path) -> bool {
    static GLOBS: LazyLock<GlobSet> = LazyLock::new(|| {
        let globs = EXEMPT.iter().flat_map(|glob| GlobBuilder::new(glob).literal_separator(true).build());
        GlobSet::new(globs).unwrap_or_default()
    });
    path.ancestors().any(|path| GLOBS.is_match(path))
}
