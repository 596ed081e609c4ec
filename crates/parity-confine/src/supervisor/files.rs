//! Decides the calls that name a file, and keeps the paths that a program may not write.
//!
//! A call that would fail whatever the policy says, such as `mkdir` of a folder that exists, is left
//! to the kernel, which has the right error for it.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustix::io::Errno;

use super::calls::{FileCall, Follows, Name, OpenFlags};
use super::devices::{self, Devices};
use super::seccomp::{Answer, Request};
use super::sqlite::{self, Lock};
use super::{exemptions, paths};
use crate::{Descendants, Policy};

/// How many different refused paths are remembered for one program.
const MAX_REFUSED: usize = 100;

#[derive(Default)]
pub(super) struct Files {
    refused: BTreeSet<PathBuf>,
    /// The file that each thread was last kept from opening for update. It does not count if that
    /// thread's next `open` settles for reading it, as SQLite's does.
    may_be_retried: HashMap<u32, PathBuf>,
    /// The files that it was kept from opening for update, until SQLite turns out to be what opened them.
    may_be_databases: BTreeSet<PathBuf>,
    pub(super) forbidden: Option<PathBuf>,
    /// Whether it may have made or changed a file.
    pub(super) has_written: bool,
}

/// One call on a file, and what its decision depends on.
pub(super) struct FileAccess<'a> {
    pub(super) request: &'a Request,
    pub(super) policy: &'a Policy,
    pub(super) descendants: Descendants,
    pub(super) files: &'a mut Files,
    pub(super) devices: &'a mut Devices,
}

impl Files {
    pub(super) fn refused_writes(&self) -> Vec<OsString> {
        let all: BTreeSet<_> =
            self.refused.iter().chain(self.may_be_retried.values()).chain(&self.may_be_databases).collect();
        all.into_iter().map(Into::into).collect()
    }

    pub(super) fn refuse(&mut self, path: PathBuf) {
        if self.refused.len() < MAX_REFUSED && !exemptions::covers(&path) {
            self.refused.insert(path);
        }
    }
}

impl FileAccess<'_> {
    /// Landlock refuses the writes themselves. Only what it cannot refuse is refused here.
    pub(super) fn decide(&mut self, call: FileCall) -> Result<Answer, Errno> {
        let Self { request, policy, .. } = *self;
        let existing = |name, follows| paths::existing(&paths::named(request, name)?, follows);
        let vacant = |name| paths::vacant(&paths::named(request, name)?);
        let (used, written) = match call {
            FileCall::Open(name, flags) => {
                let Some(flags) = open_flags(request, flags).filter(|flags| flags & libc::O_PATH == 0) else {
                    return Ok(Answer::Continue);
                };
                let refused = self.open(name, flags)?;
                return Ok(refused.map_or(Answer::Continue, |path| self.refuse_open(path, flags)));
            }
            FileCall::Lock => match sqlite::lock(request) {
                Some(Lock::Write(file)) => (None, [Some(file), None]),
                Some(Lock::Read(file)) => {
                    self.files.may_be_databases.remove(&file);
                    return Ok(Answer::Continue);
                }
                None => return Ok(Answer::Continue),
            },
            FileCall::Run(_) if policy.forbidden.is_empty() => return Ok(Answer::Continue),
            FileCall::Run(name) => (existing(name, true), [None, None]),
            FileCall::Create(name) => (None, [vacant(name), None]),
            FileCall::Remove(name) => (None, [existing(name, false), None]),
            FileCall::Link(old, new) => (existing(old, true), [vacant(new), None]),
            FileCall::Rename(old, new) => {
                let Some(old) = existing(old, false) else { return Ok(Answer::Continue) };
                // Moving its folder would bring a forbidden file out from under its path.
                let inside = policy.forbidden.iter().map(PathBuf::from).find(|file| file.starts_with(&old));
                (inside, [Some(old), existing(new, false).or_else(|| vacant(new))])
            }
            FileCall::Metadata(name, follows) | FileCall::Touch(name, follows) => {
                let follows = match follows {
                    Follows::Yes => true,
                    Follows::No => false,
                    Follows::ByFlags(at) => request.arguments[at] as i32 & libc::AT_SYMLINK_NOFOLLOW == 0,
                };
                (None, [existing(name, follows), None])
            }
        };
        used.iter().chain(written.iter().flatten()).try_for_each(|path| self.check_forbidden(path))?;
        self.files.has_written |= written.iter().any(Option::is_some);
        let mut decision = Ok(Answer::Continue);
        for path in written.into_iter().flatten().filter(|path| !policy.lets_write(path)) {
            if devices::is_fixture(&path) && !matches!(call, FileCall::Touch(..)) {
                // As any other user is told. Programs give their output a mode, and go on if they cannot.
                return Err(Errno::PERM);
            }
            if devices::is_common(&path) {
                self.check_device(path)?;
                continue;
            }
            self.files.refuse(path);
            if matches!(call, FileCall::Metadata(..) | FileCall::Touch(..)) {
                decision = Err(Errno::ACCESS);
            }
        }
        decision
    }

    /// The file that Landlock will not let this call write, if there is one.
    fn open(&mut self, name: Name, flags: i32) -> Result<Option<PathBuf>, Errno> {
        let Self { request, policy, .. } = *self;
        let has = |wanted: i32| flags & wanted == wanted;
        let only_reads = flags & (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) == libc::O_RDONLY;
        let earlier = self.files.may_be_retried.remove(&request.thread);
        let named = paths::named(request, name);
        let is_device = named.as_deref().is_some_and(devices::is_device);
        // Most opens end here.
        if only_reads && !is_device && earlier.is_none() && policy.forbidden.is_empty() {
            return Ok(None);
        }
        let existing = named.as_ref().and_then(|path| paths::existing(path, true));
        if let Some(earlier) = earlier
            && !(only_reads && existing.as_ref() == Some(&earlier))
        {
            self.files.refuse(earlier);
        }
        // A device takes commands however it was opened.
        if is_device {
            return existing.map_or(Ok(()), |device| self.check_device(device)).and(Ok(None));
        }
        if only_reads {
            let file = existing.filter(|file| policy.forbids(file) && !file.is_dir());
            return file.map_or(Ok(()), |file| self.check_forbidden(&file)).and(Ok(None));
        }
        let written = match existing {
            Some(_) if has(libc::O_CREAT | libc::O_EXCL) => None,
            Some(folder) if folder.is_dir() => has(libc::O_TMPFILE).then_some(folder),
            Some(file) if flags & (libc::O_ACCMODE | libc::O_TRUNC) == libc::O_RDONLY => {
                return self.check_forbidden(&file).and(Ok(None));
            }
            Some(file) => Some(file),
            None if has(libc::O_CREAT) => named.as_deref().and_then(paths::vacant_behind_links),
            None => None,
        };
        let Some(written) = written else { return Ok(None) };
        self.check_forbidden(&written)?;
        self.files.has_written = true;
        if devices::is_common(&written) {
            return self.check_device(written).and(Ok(None));
        }
        let is_allowed = policy.lets_write(&written) || exemptions::covers_for(request, &written);
        Ok((!is_allowed).then_some(written))
    }

    fn refuse_open(&mut self, path: PathBuf, flags: i32) -> Answer {
        let is_update = flags & (libc::O_ACCMODE | libc::O_TRUNC | libc::O_APPEND) == libc::O_RDWR;
        if !is_update {
            self.files.refuse(path);
        } else if let Some(substitute) = sqlite::open_for_reading(self.request, &path, flags) {
            self.files.may_be_databases.extend((!substitute.is_database).then_some(path));
            return Answer::Return(substitute.descriptor.into());
        } else {
            self.files.may_be_retried.insert(self.request.thread, path);
        }
        Answer::Continue
    }

    fn check_forbidden(&mut self, path: &Path) -> Result<(), Errno> {
        if !self.policy.forbids(path) {
            return Ok(());
        }
        self.files.forbidden.get_or_insert_with(|| path.to_owned());
        Err(Errno::ACCESS)
    }

    fn check_device(&mut self, path: PathBuf) -> Result<(), Errno> {
        let Self { request, policy, descendants, .. } = *self;
        if policy.lets_write(&path)
            || (devices::is_common(&path) && self.devices.admit(&path, request, policy, descendants))
        {
            return Ok(());
        }
        self.files.refuse(path);
        Err(Errno::ACCESS)
    }
}

fn open_flags(request: &Request, flags: OpenFlags) -> Option<i32> {
    Some(match flags {
        OpenFlags::Argument(at) => request.arguments[at] as i32,
        OpenFlags::Structure(at) => {
            u64::from_ne_bytes(*request.read(request.arguments[at], 8).ok()?.first_chunk()?) as i32
        }
        OpenFlags::Create => libc::O_CREAT | libc::O_WRONLY | libc::O_TRUNC,
    })
}
