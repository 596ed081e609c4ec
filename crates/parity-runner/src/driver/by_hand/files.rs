//! The commands that lay a case's files, as `lay` does in a sandbox.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use parity_config::scenario::{Fixture, InputContent, Placed, PlacedItem};
use parity_files::paths;

use super::words::{Words, print};
use crate::environment::Roots;

pub(super) struct Files<'a> {
    pub(super) words: Words<'a>,
    pub(super) roots: Roots<'a>,
    /// The folder that holds the fixtures, and the shell's variable for it.
    pub(super) project: (&'a Path, &'static str),
}

impl Files<'_> {
    pub(super) fn lay(&self, files: &[Placed]) -> Vec<String> {
        let (mut lines, mut folders, mut may_have_links) = (Vec::new(), BTreeSet::new(), false);
        for Placed { path, item } in files {
            let is_folder =
                matches!(item, PlacedItem::Folder | PlacedItem::Copy(Fixture { is_folder: true, .. }));
            let folder = if is_folder { Some(path.as_path()) } else { path.parent() };
            let new = folder.filter(|it| !it.as_os_str().is_empty() && folders.insert(it.to_path_buf()));
            lines.extend(new.map(|folder| format!("mkdir -p {}", self.words.path(folder))));
            let path = self.words.path(path);
            // Writing through an earlier link could change a file outside the sandbox.
            lines.extend((may_have_links && !is_folder).then(|| format!("rm -rf {path}")));
            match item {
                PlacedItem::File { content, executable } => {
                    let source = match content {
                        InputContent::Text(text) => {
                            print(self.roots.expand(text).as_bytes(), |it| self.words.expanded(it))
                        }
                        other => self.print(other),
                    };
                    lines.push(format!("{source} >{path}"));
                    lines.extend(executable.then(|| format!("chmod +x {path}")));
                }
                PlacedItem::Link(target) => {
                    lines.push(format!("ln -s -- {} {path}", self.words.expanded(self.roots.expand(target))));
                }
                PlacedItem::Folder => {}
                PlacedItem::Copy(fixture) if is_folder => {
                    let replacing = if may_have_links { " --remove-destination" } else { "" };
                    lines.push(format!("cp -RP{replacing} {}/. {path}", self.fixture(fixture)));
                }
                PlacedItem::Copy(fixture) => lines.push(format!("cp {} {path}", self.fixture(fixture))),
            }
            may_have_links |=
                matches!(item, PlacedItem::Link(_) | PlacedItem::Copy(Fixture { is_folder: true, .. }));
        }
        if files.iter().any(|placed| matches!(placed.item, PlacedItem::Copy(_))) {
            lines.push("chmod -R u=rwX,go=rX .".to_owned());
        }
        lines.extend(
            (!files.is_empty()).then(|| "find . -exec touch -h -d 2020-01-01T00:00:00Z {} +".to_owned()),
        );
        lines
    }

    /// A command that prints the content as it is.
    pub(super) fn print(&self, content: &InputContent) -> String {
        match content {
            InputContent::Text(text) => print(text.as_bytes(), |it| self.words.literal(it)),
            InputContent::Bytes(bytes) => print(bytes, |it| self.words.literal(it)),
            // The case may have set another `PATH` by now.
            InputContent::File(file) => format!("command -p cat {}", self.fixture(file)),
        }
    }

    /// It may lie beside the project, in the same repository.
    fn fixture(&self, fixture: &Fixture) -> String {
        let (root, variable) = self.project;
        format!("\"${variable}\"/{}", self.words.literal(paths::way_to(root, &fixture.path)))
    }
}
