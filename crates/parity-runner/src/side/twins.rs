//! Tells when both sides are one program, so that a match shows nothing.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use parity_model::Which;
use parity_model::scenario::{Case, Run};
use walkdir::WalkDir;

use super::identity::digest;
use super::{Prepared, Stage};
use crate::program_names::path_in_project;

/// How many files beside a copied one are looked at for one that differs.
const MAX_NEIGHBOURS: usize = 20_000;
/// Files with these endings are no part of a program.
const DOCUMENTS: [&str; 6] = ["md", "rst", "txt", "log", "pyc", "lock"];

impl Stage<'_> {
    /// Whether a case gives the same things to the same program twice.
    pub(crate) fn is_one_program(&self, case: &Case) -> bool {
        let is_same = |run: &Run| {
            let [legacy, candidate] = &run.sides;
            match (&legacy.command, &candidate.command) {
                _ if legacy.env != candidate.env
                    || self.leads_into_checkout(
                        legacy.argv.iter().chain(legacy.env.values()).chain(&run.pipeline),
                    ) =>
                {
                    false
                }
                (None, None) => legacy.argv == candidate.argv && self.are_twins(),
                _ => self.start_alike(Which::BOTH.map(|which| {
                    let command =
                        run.sides[which].command.as_ref().unwrap_or(&self.sides[which].side.command);
                    [&command[..], &run.sides[which].argv].concat()
                })),
            }
        };
        case.only.is_none() && case.runs.iter().all(is_same)
    }

    /// Whether the words name the project's files, and the sides have those from different commits.
    fn leads_into_checkout<'w>(&self, mut words: impl Iterator<Item = &'w String>) -> bool {
        self.sides.iter().any(|side| !side.is_at_head) && words.any(|word| word.contains("PROJECT_ROOT"))
    }

    pub(super) fn are_twins(&self) -> bool {
        *self.are_twins.get_or_init(|| {
            self.start_alike(self.sides.each_ref().map(|prepared| prepared.side.command.clone()))
        })
    }

    fn start_alike(&self, commands: [Vec<String>; 2]) -> bool {
        let has_checkout = self.sides.iter().any(|it| it.side.git_ref.is_some());
        let [legacy, candidate] = self.sides.each_ref().map(|prepared| {
            let (side, command) = (prepared.side, &commands[prepared.which]);
            let is_built = has_checkout && command.iter().any(|word| path_in_project(word).is_some());
            let build = side.build.as_ref().filter(|_| is_built).map(|build| &build.run);
            (&side.argv0, &side.env, &side.image, &side.hide, build)
        });
        let [old, new] = self.sides.each_ref().map(|side| self.real_words(side, &commands[side.which]));
        let artifacts = self.sides.each_ref().map(|side| side.report.artifact.as_ref());
        let is_copy = |old: &OsString, new: &OsString| match artifacts {
            _ if has_checkout => false,
            [Some(old), Some(new)] if old != new => false,
            _ => is_copy([old, new].map(Path::new)),
        };
        legacy == candidate
            && !self.leads_into_checkout(legacy.1.values())
            && old.len() == new.len()
            && old.iter().zip(&new).all(|(old, new)| old == new || is_copy(old, new))
    }

    /// With each file that they name as its real path.
    fn real_words(&self, prepared: &Prepared<'_>, command: &[String]) -> Vec<OsString> {
        let mut words: Vec<OsString> = command.iter().map(|word| prepared.command_word(word, None)).collect();
        if let Some((first, found)) = words.first_mut().zip(prepared.find(self.context, command)) {
            *first = found.into();
        }
        let real = |(at, word): (usize, OsString)| {
            let path = Path::new(&word);
            // A link to Python in a virtual environment leads to that environment's packages.
            let is_python =
                at == 0 && path.parent().is_some_and(|bin| bin.with_file_name("pyvenv.cfg").exists());
            let path =
                path.canonicalize().ok().filter(|_| path.is_absolute() && !is_python).unwrap_or(path.into());
            // A checkout of this very commit is the project over again.
            let inside = path.strip_prefix(&prepared.root).ok().filter(|_| prepared.is_at_head);
            inside.map_or(path.clone(), |inside| self.context.project.root.join(inside)).into()
        };
        words.into_iter().enumerate().map(real).collect()
    }
}

/// Two copies of one entry script are two programs if the files around them differ.
fn is_copy(files: [&Path; 2]) -> bool {
    let is_same = |[old, new]: [&Path; 2]| {
        old.metadata().ok().map(|it| it.len()) == new.metadata().ok().map(|it| it.len())
            && digest(old) == digest(new)
    };
    if !files.iter().all(|file| file.is_absolute() && file.is_file() && !file.is_symlink()) || !is_same(files)
    {
        return false;
    }
    let [old, new] = own_folders(files);
    let neighbours =
        WalkDir::new(&old).into_iter().flatten().take(if old == new { 0 } else { MAX_NEIGHBOURS });
    !neighbours.filter(|entry| entry.file_type().is_file()).any(|entry| {
        let counterpart = new.join(entry.path().strip_prefix(&old).unwrap_or(entry.path()));
        let is_document =
            entry.path().extension().is_some_and(|it| DOCUMENTS.iter().any(|ending| it == *ending));
        !is_document && counterpart.is_file() && !is_same([entry.path(), &counterpart])
    })
}

/// `old/bin/app` and `new/bin/app` belong to `old` and `new`.
fn own_folders(files: [&Path; 2]) -> [PathBuf; 2] {
    let [old, new] = files.map(|file| file.ancestors().skip(1));
    let mut folders = old.zip(new);
    let (old, new) =
        folders.find(|(old, new)| old == new || old.file_name() != new.file_name()).unwrap_or(files.into());
    [old.to_owned(), new.to_owned()]
}
