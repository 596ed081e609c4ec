//! Keeps each file as it was before a call first used it, and as the call left it.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use parity_confine::observer::{Access, FileUse, Named};
use parity_evaluate::capture::MAX_STREAM_BYTES;
use walkdir::WalkDir;

use crate::call::{Call, Item, Kind, MAX_INPUT_BYTES, UsedFile, paths_in};
use crate::places::{Places, is_private, is_system};
use crate::reason::{LeftOut, Reason};
use crate::settings::{LARGE_FILES, Settings};

const MAX_FILES: usize = 10_000;
/// As many as the kernel follows.
const MAX_LINKS: usize = 40;
const LARGE_BYTES: u64 = 64 << 10;

pub(super) struct Files {
    places: Places,
    copies: Copies,
    /// What the arguments name is the test's, even where legacy keeps its code.
    named: Vec<PathBuf>,
    used: BTreeMap<PathBuf, UsedFile>,
    /// The folders that were last opened by an absolute path, as Python opens the working folder to look for code.
    opened_from_afar: HashSet<PathBuf>,
    /// Each with whether its entries are near.
    listed: HashSet<(PathBuf, bool)>,
    flaw: Option<LeftOut>,
    pub(super) has_reopened_stdin: bool,
}

struct Copies {
    folder: PathBuf,
    large: PathBuf,
    count: usize,
    began: SystemTime,
}

impl Files {
    pub(super) fn new(settings: &Settings, call: &Call) -> Self {
        let mut files = Self {
            places: settings.places.clone().around(&call.cwd, call.variable("TMPDIR")),
            copies: Copies {
                folder: call.folder.clone(),
                large: settings.places.own.join(LARGE_FILES),
                count: 0,
                began: settings.began,
            },
            named: Vec::new(),
            used: BTreeMap::new(),
            opened_from_afar: HashSet::new(),
            listed: HashSet::new(),
            flaw: None,
            has_reopened_stdin: false,
        };
        files.walk("/".into(), &call.cwd, true, false);
        files.entry(&call.cwd, true);
        // A candidate may look at a file that legacy never got to.
        for path in call.arguments.iter().flat_map(paths_in) {
            let real = files.walk(call.cwd.clone(), path, true, true);
            files.named.extend(real.clone());
            real.iter().for_each(|real| files.mark(real, Access::Look, true));
        }
        for path in call.variables.values().flatten().map(Path::new).filter(|path| path.is_absolute()) {
            files.walk("/".into(), path, true, false);
        }
        files
    }

    pub(super) fn note(&mut self, used: FileUse) {
        match used {
            FileUse::Reopen(0) => self.has_reopened_stdin = true,
            FileUse::Reopen(1 | 2) => {}
            // Legacy's own descriptors are its own business.
            FileUse::Reopen(number) if !self.named.iter().any(|it| it.ends_with(format!("fd/{number}"))) => {}
            FileUse::Reopen(number) => {
                self.flaw = Some(Reason::Pipe.because(format!("it opened `/dev/fd/{number}`")))
            }
            FileUse::One(name, access) => {
                self.find(&name).into_iter().for_each(|it| self.mark(&it.0, access, it.1))
            }
            FileUse::Rename(from, to) => {
                let places = [self.find(&from), self.find(&to)];
                let walk = |(path, _): &(PathBuf, bool)| -> Vec<_> {
                    let entries =
                        WalkDir::new(path).follow_root_links(false).min_depth(1).into_iter().flatten();
                    entries
                        .take(MAX_FILES)
                        .flat_map(|it| it.path().strip_prefix(path).map(Path::to_owned))
                        .collect()
                };
                // All that is in a folder moves with it.
                let inside: Vec<_> = places.iter().flatten().flat_map(walk).collect();
                for (path, is_near) in places.into_iter().flatten() {
                    self.mark(&path, Access::Change, is_near);
                    inside.iter().for_each(|name| self.mark(&path.join(name), Access::Change, is_near));
                }
            }
        }
    }

    pub(super) fn finish(mut self) -> Result<BTreeMap<PathBuf, UsedFile>, LeftOut> {
        self.flaw.map_or(Ok(()), Err)?;
        for (path, file) in &mut self.used {
            // It may have been changed under another of its names.
            file.may_change |= file.is_read && file.before.as_ref().is_some_and(|it| it.shared.is_some());
            if file.may_change {
                file.after = self.copies.item(path);
                file.after.iter_mut().for_each(|item| self.copies.fill(item, path, MAX_STREAM_BYTES));
            }
        }
        Ok(self.used)
    }

    /// Its path without links, and whether it is near. `None` for a file that is none of the test's.
    fn find(&mut self, Named { folder, path, follows }: &Named) -> Option<(PathBuf, bool)> {
        let is_near = folder.as_ref().and_then(|folder| self.used.get(folder)).is_some_and(|it| it.is_near);
        let start = folder.clone().unwrap_or("/".into());
        let whole = start.join(path);
        let is_code = self.places.is_legacys(&whole) && !self.named.iter().any(|it| whole.starts_with(it));
        let is_aliased = self.places.aliases.iter().any(|(spelt, _)| whole.starts_with(spelt));
        // Most of what a program opens is the machine's, and is passed over without a look at the disk.
        if !is_near && (is_code || (self.places.root(&whole).is_none() && !is_aliased)) {
            return None;
        }
        let real = self.walk(start, path, *follows, is_near)?;
        self.used.contains_key(&real).then_some((real, is_near))
    }

    /// Resolves a path as the kernel does, and notes all that lies on the way.
    fn walk(&mut self, mut real: PathBuf, path: &Path, follows: bool, is_near: bool) -> Option<PathBuf> {
        let parts =
            |path: &Path| Vec::from_iter(path.components().rev().map(|it| PathBuf::from(it.as_os_str())));
        let (mut left, mut links) = (parts(path), 0);
        while let Some(part) = left.pop() {
            match part.components().next()? {
                Component::Normal(_) => real.push(part),
                Component::RootDir => real = part,
                Component::ParentDir => _ = real.pop(),
                _ => {}
            }
            // The links under `/proc` would lead to the stand-in's own files.
            let is_kernels = real.starts_with("/proc") || real.starts_with("/dev");
            let target =
                if is_kernels && self.places.root(&real).is_none() { None } else { real.read_link().ok() };
            let goes_up = left.last().is_some_and(|next| next == Path::new(".."));
            self.entry(&real, is_near && (left.is_empty() || goes_up || target.is_some()));
            match target.filter(|_| follows || !left.is_empty()) {
                Some(_) if links == MAX_LINKS => return None,
                Some(target) => {
                    real.pop();
                    left.extend(parts(&target));
                    links += 1;
                }
                None if !left.is_empty() && !is_system(&real) && !real.is_dir() => return None,
                None => {}
            }
        }
        Some(real)
    }

    /// Every change comes by here first, so what is found the first time is what was there before the call.
    fn entry(&mut self, path: &Path, is_near: bool) -> Option<&mut UsedFile> {
        if !self.used.contains_key(path) {
            self.places.root(path)?;
            let before = self.copies.item(path);
            let is_stand_in =
                |it: &Item| matches!(&it.kind, Kind::Link(to) if Path::new(to).starts_with(&self.places.own));
            if before.as_ref().is_some_and(is_stand_in) {
                return None;
            }
            if path.to_str().is_none() {
                self.flaw = self.flaw.take().or(before.map(|_| Reason::FileName.because(path.display())));
                return None;
            }
            if self.used.len() == MAX_FILES {
                self.flaw = Some(Reason::TooLarge.because(format!("it used over {MAX_FILES} files")));
                return None;
            }
            self.used.insert(path.to_owned(), UsedFile { before, ..UsedFile::default() });
        }
        let file = self.used.get_mut(path)?;
        file.is_near |= is_near;
        Some(file)
    }

    fn mark(&mut self, path: &Path, access: Access, is_near: bool) {
        self.entry(path, is_near);
        let Some(file) = self.used.get_mut(path) else { return };
        let is_folder = file.before.as_ref().is_some_and(Item::is_folder);
        let changes = match access {
            Access::Create => file.before.is_none(),
            _ => matches!(access, Access::Change | Access::Remove),
        };
        if (changes || access == Access::Read) && !std::mem::replace(&mut file.is_read, true) {
            file.before.iter_mut().for_each(|item| self.copies.fill(item, path, MAX_INPUT_BYTES));
        }
        file.may_change |= changes;
        let is_named = self.named.iter().any(|it| it == path);
        if access == Access::Look {
            // Legacy may have found the content in a cache, and a candidate may read it sooner than legacy would.
            let is_wanted = |item: &&mut Item| (item.is_new || is_named) && !is_private(path);
            file.before
                .iter_mut()
                .filter(is_wanted)
                .for_each(|item| self.copies.fill(item, path, LARGE_BYTES));
            if is_near || is_named {
                self.opened_from_afar.remove(path);
            } else if is_folder {
                self.opened_from_afar.insert(path.to_owned());
            }
        }
        // Whether a folder can be removed depends on what is in it.
        let lists = access == Access::List || (access == Access::Remove && is_folder);
        if lists {
            file.is_listed = true;
            let is_near = file.is_near && !self.opened_from_afar.contains(path);
            let is_first = self.listed.insert((path.to_owned(), is_near));
            for entry in is_first.then(|| fs::read_dir(path).ok()).flatten().into_iter().flatten().flatten() {
                self.entry(&entry.path(), is_near);
            }
        }
    }
}

impl Copies {
    /// Without its content.
    fn item(&self, path: &Path) -> Option<Item> {
        let about = path.symlink_metadata().ok()?;
        let kind = match about.file_type() {
            kind if kind.is_file() => Kind::File { size: about.len(), copy: None },
            kind if kind.is_dir() => Kind::Folder,
            kind if kind.is_symlink() => Kind::Link(path.read_link().ok()?.into()),
            _ => Kind::Special,
        };
        Some(Item {
            kind,
            // A folder takes setgid from the one above it.
            mode: about.mode() & if about.is_dir() { 0o5777 } else { 0o7777 },
            modified: [about.mtime(), about.mtime_nsec()],
            is_new: about.created().is_ok_and(|created| created >= self.began),
            shared: (about.is_file() && about.nlink() > 1).then(|| [about.dev(), about.ino()]),
        })
    }

    /// A file that is over the limit, or cannot be read, stays without a copy.
    fn fill(&mut self, item: &mut Item, path: &Path, limit: u64) {
        if let Kind::File { size, copy: copy @ None } = &mut item.kind
            && *size <= limit
        {
            self.count += 1;
            *copy = self.copy(path, &self.folder.join(self.count.to_string())).ok().map(|()| self.count);
        }
    }

    fn copy(&self, path: &Path, copy: &Path) -> io::Result<()> {
        let mut file = File::open(path)?;
        let known = Some(file.metadata()?)
            .filter(|it| it.len() > LARGE_BYTES)
            .and_then(|it| self.place_of_large(&it));
        if known.as_ref().is_none_or(|known| fs::hard_link(known, copy).is_err()) {
            io::copy(&mut file, &mut File::create_new(copy)?)?;
            known.iter().for_each(|known| _ = fs::hard_link(copy, known));
        }
        Ok(())
    }

    /// `None` for a file that could change again within one tick of the clock that dates it.
    fn place_of_large(&self, it: &Metadata) -> Option<PathBuf> {
        let now = SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs().cast_signed();
        let name = format!("{}-{}-{}-{}", it.dev(), it.ino(), it.ctime(), it.ctime_nsec());
        (it.ctime() < now - 2).then(|| self.large.join(name))
    }
}
