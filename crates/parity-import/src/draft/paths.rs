//! Finds the paths of this machine in text, and the part of each that was made up for one test.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::call::Call;
use crate::places::{Places, Root};

/// What holds a test's files. All of its path is the machine's, and all below it the test's.
#[derive(Clone, PartialEq)]
pub(super) enum Area {
    Source(PathBuf),
    Temporary(PathBuf),
    /// A file right in the temporary folder, by its path without the ending. Its siblings begin in the same way.
    Loose(PathBuf),
}

impl Area {
    pub(super) fn of(path: &Path, call: &Call, places: &Places) -> Option<Self> {
        let root = places.root(path)?;
        let names: Vec<_> =
            path.strip_prefix(root.path()).ok()?.iter().map(|it| it.to_string_lossy()).collect();
        let name = |at: usize| names.get(at).map_or("", |name| &**name);
        let of_a_framework = (0..names.len()).rev().find_map(|at| match () {
            () if name(at).starts_with("pytest-of-") => {
                Some(at + 3 + usize::from(name(at + 2).starts_with("popen-gw")))
            }
            () if name(at).starts_with("bats-run-") => Some(at + if name(at + 1) == "suite" { 2 } else { 3 }),
            () => None,
        });
        let depth = match (root, of_a_framework) {
            (Root::Source(folder), None) => return Some(Self::Source(folder.to_owned())),
            (_, depth) => depth.unwrap_or(1),
        };
        let folders = names.len().checked_sub(usize::from(!call.is_folder(path)))?;
        let start =
            |count: usize| root.path().join(names[..count].iter().map(|it| &**it).collect::<PathBuf>());
        match depth.min(folders) {
            0 => names.first().map(|name| Self::Loose(root.path().join(stem(name)))),
            depth => Some(Self::Temporary(start(depth))),
        }
    }

    pub(super) fn path(&self) -> &Path {
        let (Self::Source(path) | Self::Temporary(path) | Self::Loose(path)) = self;
        path
    }

    pub(super) fn holds(&self, path: &Path) -> bool {
        match self {
            Self::Loose(start) => bytes(path).starts_with(bytes(start)),
            _ => path.starts_with(self.path()),
        }
    }
}

pub(super) fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// The name without an ending such as `.tar.gz`.
fn stem(name: &str) -> &str {
    let is_ending =
        |it: &str| it.len() <= 4 && it.starts_with(char::is_alphabetic) && !it.contains(char::is_uppercase);
    name.rsplit_once('.')
        .filter(|(rest, ending)| !rest.is_empty() && is_ending(ending))
        .map_or(name, |it| stem(it.0))
}

/// The part of a name that `mktemp` or a library like it has made up.
pub(super) fn made_up(name: &str) -> Option<&str> {
    static USUAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"^(tmp\.[[:alnum:]]{10}|tmp[a-z0-9_]{8}|\.tmp[[:alnum:]]{6})(?:$|\.)").ok()
    });
    Some(USUAL.as_ref()?.captures(name)?.get(1)?.as_str())
}

/// Whether a name ends in a process id or in random letters, as `test.4711` and `out-Zx81Qa` do.
pub(super) fn ends_at_random(name: &str) -> bool {
    let end = name.rsplit(['.', '-', '_']).next().unwrap_or(name);
    let digits = end.len() - end.trim_end_matches(|it: char| it.is_ascii_digit()).len();
    let is_mixed = end.contains(char::is_numeric) || end.chars().skip(1).any(char::is_uppercase);
    made_up(name).is_some() || digits >= 3 || (end.len() >= 6 && is_mixed)
}

/// Each place where one of the folders begins a path in the text, with the folder's index. The longest wins. One that
/// `is_open` may also begin a longer name.
pub(super) fn occurrences(text: &[u8], folders: &[(&[u8], bool)]) -> Vec<(usize, usize)> {
    let is_of_a_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let (mut found, mut done) = (Vec::new(), 0);
    for at in memchr::memchr_iter(b'/', text) {
        let (before, rest) = text.split_at(at);
        let follows_option = matches!(before, [.., b'-', letter] if letter.is_ascii_alphabetic());
        let begins_a_word =
            follows_option || !before.last().is_some_and(|it| is_of_a_name(it) || b".}".contains(it));
        let fits = |(_, (folder, is_open)): &(usize, &(&[u8], bool))| {
            // A short one such as `/src` is also the end of many other paths.
            rest.starts_with(folder)
                && (begins_a_word || folder[1..].contains(&b'/'))
                && (*is_open || !rest.get(folder.len()).is_some_and(is_of_a_name))
        };
        let longest = folders.iter().enumerate().filter(fits).max_by_key(|(_, (folder, _))| folder.len());
        if let Some((index, (folder, _))) = longest.filter(|_| at >= done) {
            found.push((at, index));
            done = at + folder.len();
        }
    }
    found
}

/// Puts the second text of each pair for the first, where that occurs as a path.
pub(super) fn replace(text: &[u8], pairs: &[(&[u8], bool, &[u8])]) -> Vec<u8> {
    let folders = Vec::from_iter(pairs.iter().map(|(folder, is_open, _)| (*folder, *is_open)));
    let (mut replaced, mut done) = (Vec::new(), 0);
    for (at, index) in occurrences(text, &folders) {
        replaced.extend(text[done..at].iter().chain(pairs[index].2));
        done = at + folders[index].0.len();
    }
    [&replaced, &text[done..]].concat()
}

/// With each folder spelt as it really is.
pub(super) fn without_aliases(text: &[u8], places: &Places) -> Vec<u8> {
    replace(
        text,
        &Vec::from_iter(places.aliases.iter().map(|(spelt, real)| (bytes(spelt), false, bytes(real)))),
    )
}

/// The paths in the source folder and in temporary folders that the text names.
pub(super) fn mentions(text: &[u8], call: &Call, places: &Places) -> Vec<PathBuf> {
    let text = without_aliases(text, places);
    let roots = Vec::from_iter(places.roots().map(|root| (bytes(root.path()), false)));
    let path_at = |(at, index): (usize, usize)| {
        let (root, rest) = (roots[index].0.len(), &text[at..]);
        let up_to = |ends: &[u8]| {
            let length =
                root + rest[root..].iter().take_while(|it| !ends.contains(it) && **it >= b' ').count();
            normal(Path::new(&*String::from_utf8_lossy(&rest[..length])))
        };
        // A name may hold blanks.
        let long = [up_to(b""), up_to(b"\"'")].into_iter().find(|path| call.files.contains_key(path));
        long.unwrap_or_else(|| up_to(b" \"'`:;,|&<>()[]{}\\"))
    };
    occurrences(&text, &roots).into_iter().map(path_at).collect()
}

/// Resolves `.` and `..` without a look at the disk.
pub(super) fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = normal.pop(),
            part => normal.push(part),
        }
    }
    normal
}
