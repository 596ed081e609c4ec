//! Picks, out of all the files that a call used, those that are the test's.
//!
//! Legacy reaches its own code by absolute paths that nothing in the call names. It will do so in a sandbox too.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::paths::{self, Area};
use crate::call::{Call, Kind, UsedFile, paths_in};
use crate::places::{Places, Root};

const CODE_ENDINGS: [&str; 14] =
    ["bash", "cjs", "class", "jar", "js", "lua", "mjs", "php", "pl", "pm", "py", "rb", "sh", "so"];

pub(super) struct Selection<'a> {
    call: &'a Call,
    places: &'a Places,
    pub(super) files: BTreeSet<&'a Path>,
    /// The absolute paths that the call's input holds, in the order in which they came.
    pub(super) mentions: Vec<PathBuf>,
    /// What lies under one of these is the test's.
    anchors: Vec<Area>,
}

impl<'a> Selection<'a> {
    /// `values` are those of the variables. With `takes_all` it has even the files that may be legacy's.
    pub(super) fn of(
        call: &'a Call,
        places: &'a Places,
        (values, stdin): (&[&[u8]], &[u8]),
        takes_all: bool,
    ) -> Self {
        let mut it = Self { call, places, files: BTreeSet::new(), mentions: Vec::new(), anchors: Vec::new() };
        for argument in &call.arguments {
            it.read(argument.as_encoded_bytes());
            let named = paths_in(argument).map(|path| paths::normal(&call.cwd.join(path)));
            it.anchors.extend(
                named
                    .filter(|path| it.is_inside_a_root(path) && call.is_folder(path))
                    .map(Area::Source)
                    .collect::<Vec<_>>(),
            );
        }
        for value in values {
            it.read(value);
            it.anchor(&paths::normal(&call.cwd.join(&*String::from_utf8_lossy(value))));
        }
        it.read(stdin);
        it.anchor(&call.cwd);
        // A file may name others.
        loop {
            let is_new = |(path, file): &(&PathBuf, &UsedFile)| {
                !it.files.contains(path.as_path()) && it.wants(path, file, takes_all)
            };
            let new: Vec<_> = call.files.iter().filter(is_new).collect();
            if new.is_empty() {
                return it;
            }
            for (path, file) in new {
                it.files.insert(path);
                match &file.before {
                    Some(item) if let Kind::Link(target) = &item.kind => it.read(target.as_encoded_bytes()),
                    Some(item) => {
                        call.copy_of(item).into_iter().flat_map(fs::read).for_each(|text| it.read(&text))
                    }
                    None => {}
                }
            }
        }
    }

    /// The files that it has left, although the call used them.
    pub(super) fn others(&self) -> impl Iterator<Item = (&'a Path, &'a UsedFile)> {
        let all = self.call.files.iter().map(|(path, file)| (path.as_path(), file));
        all.filter(|(path, file)| !self.files.contains(path) && file.items().any(|item| !item.is_folder()))
    }

    fn wants(&self, path: &Path, file: &UsedFile, takes_all: bool) -> bool {
        let call = self.call;
        // A program looks for its settings in the working folder, and may spell that out.
        let is_setting = || {
            let is_code = path.extension().is_some_and(|ending| CODE_ENDINGS.iter().any(|it| ending == *it));
            let is_plain = file.before.as_ref().is_some_and(|item| !item.is_executable());
            file.is_read && path.parent() == Some(&call.cwd) && is_plain && !is_code
        };
        let is_in_source = matches!(self.places.root(path), Some(Root::Source(_)));
        let is_on_the_way = call.cwd.starts_with(path) && !file.is_listed;
        file.items().next().is_some()
            && self.is_inside_a_root(path)
            && (file.is_near
                || (!is_on_the_way && self.anchors.iter().any(|anchor| anchor.holds(path)))
                || self.mentions.iter().any(|mention| mention == path)
                || (file.may_change && path.starts_with(&call.cwd))
                || is_setting()
                || (takes_all && is_in_source && !call.is_folder(path)))
    }

    /// Neither a temporary folder as a whole, nor a framework's folder above the test's.
    fn is_inside_a_root(&self, path: &Path) -> bool {
        let area = |path| Area::of(path, self.call, self.places);
        let is_above = |area: Area| area.path().starts_with(path) && area.path() != path;
        area(path).is_some() && !area(&self.call.cwd).is_some_and(is_above)
    }

    fn read(&mut self, text: &[u8]) {
        for path in paths::mentions(text, self.call, self.places) {
            let is_there = |area: &Area| {
                self.call.files.iter().any(|(path, file)| area.holds(path) && file.items().next().is_some())
            };
            let is_real = |area: Area| match &area {
                Area::Source(_) => true,
                // Anything else is only a word in the test's data.
                _ => {
                    is_there(&area)
                        || area.path().iter().any(|name| paths::ends_at_random(&name.to_string_lossy()))
                }
            };
            if !self.mentions.contains(&path) && Area::of(&path, self.call, self.places).is_some_and(is_real)
            {
                self.anchor(&path);
                self.mentions.push(path);
            }
        }
    }

    fn anchor(&mut self, path: &Path) {
        let anchor = match Area::of(path, self.call, self.places) {
            // That would take in all of legacy.
            Some(Area::Source(_)) if self.places.project.starts_with(path) => None,
            Some(Area::Source(_)) => Some(Area::Source(path.to_owned())),
            area => area,
        };
        self.anchors.extend(anchor.filter(|anchor| !self.anchors.contains(anchor)));
    }
}
