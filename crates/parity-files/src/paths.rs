//! Finds files by glob, and puts names in the order in which people count.

use std::cmp::Ordering;
use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use walkdir::WalkDir;

use crate::Diagnostic;

pub fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?', '[', '{'])
}

/// Compiles a glob over paths, in which `*` stays within a folder and `**` crosses them.
pub fn glob(pattern: &str) -> Result<GlobMatcher, Diagnostic> {
    GlobBuilder::new(pattern).literal_separator(true).build().map(|glob| glob.compile_matcher()).map_err(
        |error| {
            Diagnostic::new(format!("`{pattern}` is not a valid glob: {}", error.kind()))
                .help("write a literal `[`, `{`, `*` or `?` with a backslash before it")
        },
    )
}

/// The existing paths that a path or a glob names under `root`, in natural order.
pub fn expand(root: &Path, pattern: &str) -> Result<Vec<PathBuf>, Diagnostic> {
    let literal = root.join(pattern);
    if literal.symlink_metadata().is_ok() {
        return Ok(vec![literal.components().collect()]);
    }
    let parts: Vec<_> = Path::new(pattern).components().filter(|part| *part != Component::CurDir).collect();
    let fixed = parts.iter().take_while(|part| !is_glob(&part.as_os_str().to_string_lossy())).count();
    let base = root.join(parts[..fixed].iter().collect::<PathBuf>());
    if fixed == parts.len() || !base.is_dir() {
        return Ok(Vec::new());
    }
    let matcher = glob(&parts[fixed..].iter().collect::<PathBuf>().to_string_lossy())?;
    let unbounded = pattern.contains("**");
    let walk = WalkDir::new(&base).min_depth(1).follow_links(!unbounded);
    let mut found = Vec::new();
    for entry in walk.max_depth(if unbounded { usize::MAX } else { parts.len() - fixed }) {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            // A dangling link matters only if the glob names it, and then reading it says so.
            Err(error) => match error.path().filter(|path| path.is_symlink()) {
                Some(link) => link.to_owned(),
                None => {
                    return Err(Diagnostic::new(format!("cannot search for `{pattern}`: {error}"))
                        .help("narrow the glob"));
                }
            },
        };
        if path.strip_prefix(&base).is_ok_and(|relative| matcher.is_match(relative)) {
            found.push(path);
        }
    }
    found.sort_by(|left, right| natural_order(left, right));
    Ok(found)
}

/// Compares runs of digits by their value, so that `tier9` comes before `tier10`.
pub fn natural_order(left: &Path, right: &Path) -> Ordering {
    fn key(path: &Path) -> Vec<(usize, Vec<u8>)> {
        let text = path.with_extension("").into_os_string().into_encoded_bytes();
        text.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
            .map(|run| match run {
                [first, ..] if first.is_ascii_digit() => {
                    let digits: Vec<u8> = run.iter().copied().skip_while(|digit| *digit == b'0').collect();
                    (usize::from(b'0') << 16 | digits.len(), digits)
                }
                _ => (usize::from(run[0]) << 16, Vec::new()),
            })
            .collect()
    }
    key(left).cmp(&key(right)).then_with(|| left.cmp(right))
}

/// A path as reports show it: relative to the project root where it lies inside.
pub fn relative(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned()
}

/// The way from `folder` to `path`, with `..` where it lies outside. Both are absolute.
pub fn way_to(folder: &Path, path: &Path) -> PathBuf {
    let from_above = |(steps, above): (usize, &Path)| {
        Some(PathBuf::from("../".repeat(steps)).join(path.strip_prefix(above).ok()?))
    };
    folder.ancestors().enumerate().find_map(from_above).unwrap_or_else(|| path.to_owned())
}

/// Resolves `.` and `..` in a relative path. `None` when it is absolute or climbs out.
pub fn confine(path: &Path) -> Option<PathBuf> {
    let mut inside = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => inside.push(name),
            Component::CurDir => {}
            Component::ParentDir if inside.pop() => {}
            _ => return None,
        }
    }
    Some(inside)
}

/// The git repository that holds `root`, or else `root`.
pub fn repository(root: &Path) -> &Path {
    root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root)
}
