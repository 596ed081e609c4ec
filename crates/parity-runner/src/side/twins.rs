//! Tells when both sides are one program, so that a match shows nothing.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use parity_config::command::{self, Piece};
use parity_config::scenario::{Case, Run};
use parity_report::Which;

use super::copies::{is_copy, is_copy_of_folder};
use super::words::{resolve, with_jars};
use super::{Prepared, Session};

impl Session<'_> {
    /// Whether a case gives the same things to the same program twice.
    pub(crate) fn is_one_program(&self, case: &Case) -> bool {
        let urls = self.sides.each_ref().map(|it| it.side.server.as_ref()?.url.as_ref());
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
                _ if run.is_http() && urls != [None, None] => urls[0] == urls[1],
                (None, None) if self.sides.iter().all(|it| *it.side.command_for(run) == it.side.command) => {
                    legacy.argv == candidate.argv && self.are_twins()
                }
                _ => self.start_alike(Which::BOTH.map(|which| {
                    let command =
                        run.sides[which].command.as_ref().unwrap_or(self.sides[which].side.command_for(run));
                    [&command[..], &run.sides[which].argv].concat()
                })),
            }
        };
        case.only.is_none() && case.runs.iter().filter(|run| !run.is_always_legacy).all(is_same)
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
            let is_built = has_checkout
                && command::paths_in_project(command).chain(prepared.search_paths()).next().is_some();
            let build = side.build.as_ref().filter(|_| is_built).map(|build| &build.run);
            (&side.argv0, &side.env, &side.image, &side.hide, build)
        });
        let [old, new] = self.sides.each_ref().map(|side| self.real_words(side, &commands[side.which]));
        let [old, new] = match old.len() == new.len() {
            true => [old, new],
            false => [without_own_interpreter(&commands[0], old), without_own_interpreter(&commands[1], new)],
        };
        let [old_folder, new_folder] =
            self.sides.each_ref().map(|it| it.root.join(it.side.artifact.as_ref()?).canonicalize().ok());
        let artifacts = old_folder.zip(new_folder).map(<[_; 2]>::from);
        let is_copy = |old: &OsString, new: &OsString| {
            let both = [old, new].map(Path::new);
            !has_checkout && (is_copy(both, artifacts.clone()) || is_copy_of_folder(both))
        };
        legacy == candidate
            && !self.leads_into_checkout(legacy.1.values())
            && old.len() == new.len()
            && old.iter().zip(&new).all(|(old, new)| old == new || is_copy(old, new))
    }

    /// With each file that they name as its real path, and each entry of a list as a word of its own.
    fn real_words(&self, prepared: &Prepared<'_>, command: &[String]) -> Vec<OsString> {
        let mut words: Vec<OsString> = Vec::new();
        for piece in command::pieces(command).flatten() {
            match piece {
                Piece::Text("" | ":") => {}
                Piece::Text(text) => words.push(text.into()),
                Piece::Entry(entry) => match resolve(entry, prepared.roots(None)) {
                    path if Path::new(&path).is_absolute() => {
                        words.extend(with_jars(path.into()).into_iter().map(Into::into))
                    }
                    word => words.push(word),
                },
            }
        }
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
            let inside = if prepared.is_at_head { path.strip_prefix(&prepared.root).ok() } else { None };
            inside.map_or(path.clone(), |inside| self.context.project.root.join(inside)).into()
        };
        words.into_iter().enumerate().map(real).collect()
    }
}

/// `python3 app.py` is `app.py`, if that names `python3` in its first line.
fn without_own_interpreter(command: &[String], words: Vec<OsString>) -> Vec<OsString> {
    let names_it = |script: &OsString| {
        let mut line = String::new();
        BufReader::new(File::open(Path::new(script).is_file().then_some(script)?).ok()?.take(256))
            .read_line(&mut line)
            .ok()?;
        let named = line.strip_prefix("#!")?.split_whitespace().last()?;
        Some(named == command[0] || named.strip_suffix(&command[0])?.ends_with("bin/"))
    };
    let is_implied = words.get(1).and_then(names_it).unwrap_or(false);
    words.into_iter().skip(usize::from(is_implied)).collect()
}
