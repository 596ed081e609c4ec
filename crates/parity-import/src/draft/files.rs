//! Writes a call's files and texts as a case has them: without this machine's paths, and without secrets.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use parity_config::imported::{Content, NewFile, StagedFixtures};
use parity_report::shell_word;
use parity_runner::secrets::Scrubber;

use super::layout::Layout;
use super::selection::Selection;
use crate::call::{Call, Item, Kind, MAX_INPUT_BYTES, SANDBOX_UMASK};
use crate::reason::{LeftOut, Reason};

/// Stands in a file that legacy only found. The real one may be private, and an empty one could hide that a candidate reads it.
const UNREAD: &str = "not read\n";

pub(super) struct Writer<'a, 'c> {
    pub(super) call: &'c Call,
    pub(super) layout: &'a Layout<'a>,
    pub(super) scrubber: &'a Scrubber,
    pub(super) staged: &'a StagedFixtures,
}

#[derive(Default)]
pub(super) struct LaidFiles<'c> {
    pub(super) files: Vec<(String, NewFile)>,
    /// Lines for what `files` cannot say, such as modes.
    pub(super) setup: Vec<String>,
    /// Lines that would give the files their times.
    pub(super) times: Vec<String>,
    pub(super) has_unread: bool,
    pub(super) outputs: Vec<(PathBuf, Option<&'c Item>)>,
}

impl<'c> Writer<'_, 'c> {
    pub(super) fn text(&self, text: &[u8]) -> Result<Vec<u8>, LeftOut> {
        Ok(self.layout.rewrite(&self.scrubber.replacements().apply(text))?.0)
    }

    /// Also says whether a root must be expanded in it.
    pub(super) fn content(&self, bytes: &[u8]) -> Result<(Content, bool), LeftOut> {
        match self.layout.rewrite(&self.scrubber.replacements().apply(bytes))? {
            (bytes, false) => Ok((self.staged.content(&bytes)?, false)),
            (bytes, true) => match String::from_utf8(bytes) {
                Ok(text) => Ok((Content::Text(text), true)),
                Err(_) => {
                    Err(Reason::ForeignFile.because("a binary input holds the path of the test's folder"))
                }
            },
        }
    }

    pub(super) fn name(&self, path: &Path) -> Option<String> {
        self.layout.inside(path).map(|name| self.scrubber.text(name.as_bytes()))
    }

    /// A mode that only comes of the user's own `umask` is left out.
    pub(super) fn lay(
        &self,
        selection: &Selection<'_>,
        umask: u32,
        with_sizes: bool,
    ) -> Result<LaidFiles<'c>, LeftOut> {
        let call = self.call;
        let named = selection.files.iter().copied().chain(selection.mentions.iter().map(PathBuf::as_path));
        let known = named.flat_map(Path::ancestors).filter_map(|path| call.files.get_key_value(path));
        let placed = known
            .filter_map(|(path, file)| Some((self.name(path).filter(|it| !it.is_empty())?, (path, file))));
        let placed: BTreeMap<_, _> = placed.collect();
        let (mut laid, mut inodes) = (LaidFiles::default(), HashMap::new());
        let mut modes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let cwd = self.name(&call.cwd).unwrap_or_default();
        let holds_something = |name: &str| {
            let inner = placed.range::<str, _>((Bound::Excluded(name), Bound::Unbounded));
            let mut inner = inner.take_while(|(other, _)| other.starts_with(name));
            inner.any(|(other, (_, file))| file.before.is_some() && Path::new(other).starts_with(name))
        };
        if let Some(folder) = self.layout.loose.as_ref().filter(|folder| !holds_something(folder)) {
            laid.files.push((folder.clone(), NewFile::Folder));
        }
        for (name, (path, file)) in &placed {
            laid.outputs.extend(file.may_change.then(|| (name.into(), file.after.as_ref())));
            let Some(item) = &file.before else { continue };
            let word =
                shell_word(format!("{}{name}", if name.starts_with('-') { "./" } else { "" }).as_bytes());
            let twin = item.shared.map(|inode| inodes.entry(inode).or_insert_with(|| word.clone()));
            let new = match &item.kind {
                Kind::File { .. } if let Some(twin) = twin.filter(|twin| **twin != word) => {
                    laid.setup.push(format!("ln -f {twin} {word}"));
                    NewFile::File { content: Content::Text(String::new()), executable: false }
                }
                Kind::File { size, .. } => {
                    let mut names = placed
                        .values()
                        .filter_map(|(_, it)| it.before.as_ref())
                        .filter(|it| it.shared == item.shared);
                    let copy = call
                        .copy_of(item)
                        .or_else(|| item.shared.and_then(|_| names.find_map(|it| call.copy_of(it))));
                    let content = match copy {
                        Some(copy) => self.content(&fs::read(copy)?)?.0,
                        None if file.is_read && *size > MAX_INPUT_BYTES => {
                            return Err(Reason::TooLarge
                                .because(format!("`{name}` is over {} MiB", MAX_INPUT_BYTES >> 20)));
                        }
                        None if *size == 0 => Content::Text(String::new()),
                        None => {
                            laid.has_unread = true;
                            laid.setup.extend(with_sizes.then(|| format!("truncate -s {size} {word}")));
                            Content::Text(UNREAD.to_owned())
                        }
                    };
                    NewFile::File { content, executable: item.is_executable() }
                }
                Kind::Link(target) => match String::from_utf8(self.text(target.as_encoded_bytes())?) {
                    Ok(target) => NewFile::Link(target),
                    Err(_) => return Err(Reason::FileName.because(path.display())),
                },
                Kind::Special if file.is_read => {
                    return Err(Reason::Pipe.because(format!("it opened `{name}`")));
                }
                Kind::Special => {
                    laid.setup.push(format!("rm {word}; mkfifo {word}"));
                    NewFile::File { content: Content::Text(String::new()), executable: false }
                }
                Kind::Folder => NewFile::Folder,
            };
            // `mktemp` closes its folders to others, which is no part of a test.
            let is_private = item.is_folder() && item.mode == 0o700 && !file.may_change;
            let is_usual = item.has_mode_of(SANDBOX_UMASK) || item.has_mode_of(umask);
            let has_odd_mode = !matches!(new, NewFile::Link(_)) && !is_usual && !is_private;
            if has_odd_mode {
                // A folder's mode may close it, so what is in it comes first.
                let depth = if item.is_folder() { name.matches('/').count() } else { usize::MAX };
                modes.entry((std::cmp::Reverse(depth), item.mode)).or_default().push(word.clone());
            }
            if !item.is_folder() || (file.is_near && !Path::new(&cwd).starts_with(name)) {
                laid.times.push(format!("touch -h -d @{}.{:09} {word}", item.modified[0], item.modified[1]));
            }
            // The working folder is made anyway, but only after `setup`.
            let is_implied = holds_something(name) || (Path::new(&cwd).starts_with(name) && !has_odd_mode);
            if !item.is_folder() || !is_implied {
                laid.files.push((name.clone(), new));
            }
        }
        laid.setup.extend(
            modes.into_iter().map(|((_, mode), words)| format!("chmod {mode:03o} {}", words.join(" "))),
        );
        Ok(laid)
    }
}
