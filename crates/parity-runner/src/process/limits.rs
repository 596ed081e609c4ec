//! Measures what a program uses while it runs, so that its supervisor can stop it at a limit.
//!
//! The kernel's own limits do not serve: that on processes does not hold for root, that on address space
//! breaks runtimes which reserve much of it, and a container may not make a control group. A short
//! program ends before it is first measured, and so costs nothing.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, Instant, UNIX_EPOCH};

use parity_confine::{Footprint, Jailer, procfs};
use parity_evaluate::capture::Resource;
use rustix::process::{self, Rlimit};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

/// The least time between two measurements.
const INTERVAL: Duration = Duration::from_millis(10);
/// A measurement is followed by a pause of this many times its own length.
const PAUSE_FACTOR: u32 = 4;
/// A limit of 0 would not stop a core dump that is piped to a crash reporter, and this one does.
pub(crate) const NO_CORE_DUMPS: u64 = 1;

/// The most that one run of a program may use, with all that it starts. It also dumps no core.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResourceLimits {
    /// Memory in use. What is only reserved, or mapped from a file, does not count. 1 GiB by default.
    pub memory_bytes: u64,
    /// Processes and threads at one time. 1,024 by default.
    pub processes: u64,
    /// Both streams together. 8 MiB by default.
    pub output_bytes: usize,
    /// A file may not reach this length. 64 MiB by default.
    pub file_bytes: u64,
    /// All the files that it makes or changes, and its shared memory. 256 MiB by default.
    pub disk_bytes: u64,
    /// The number of those files, with folders and links. 10,000 by default.
    pub files: u64,
}

impl Default for ResourceLimits {
    fn default() -> Self {
        Self {
            memory_bytes: 1 << 30,
            processes: 1024,
            output_bytes: 8 << 20,
            file_bytes: 64 << 20,
            disk_bytes: 256 << 20,
            files: 10_000,
        }
    }
}

/// The limits that programs inherit from their supervisor, which writes no file itself.
pub(super) struct KernelLimits {
    inherited: [(process::Resource, Rlimit); 2],
    file_bytes: Option<u64>,
}

impl KernelLimits {
    pub(super) fn inherited() -> Self {
        let resources = [process::Resource::Fsize, process::Resource::Core];
        Self { inherited: resources.map(|it| (it, process::getrlimit(it))), file_bytes: None }
    }

    pub(super) fn set(&mut self, limits: Option<&ResourceLimits>) -> io::Result<()> {
        let file_bytes = limits.map(|limits| limits.file_bytes);
        if std::mem::replace(&mut self.file_bytes, file_bytes) == file_bytes {
            return Ok(());
        }
        let wanted = [file_bytes, limits.and(Some(NO_CORE_DUMPS))];
        for ((resource, inherited), wanted) in self.inherited.into_iter().zip(wanted) {
            let current = wanted.map(|wanted| wanted.min(inherited.maximum.unwrap_or(u64::MAX)));
            process::setrlimit(resource, Rlimit { current: current.or(inherited.current), ..inherited })?;
        }
        Ok(())
    }
}

/// Measures the descendants of this process, and the files in one folder.
pub(super) struct Meter {
    limits: ResourceLimits,
    folder: PathBuf,
    is_confined: bool,
    /// The seconds and nanoseconds of its start. Files that have not changed since are the case's own.
    began: (i64, i64),
    next: Instant,
}

#[derive(Default)]
struct Tally {
    memory_bytes: u64,
    processes: u64,
    disk_bytes: u64,
    files: u64,
}

impl Meter {
    pub(super) fn start(limits: ResourceLimits, folder: PathBuf, is_confined: bool) -> Self {
        let now = parity_confine::file_time().duration_since(UNIX_EPOCH).unwrap_or_default();
        let began = (now.as_secs().cast_signed(), now.subsec_nanos().into());
        Self { limits, folder, is_confined, began, next: Instant::now() + INTERVAL }
    }

    /// The time until the next measurement is due.
    pub(super) fn patience(&self) -> Duration {
        self.next.saturating_duration_since(Instant::now())
    }

    /// The limit that the program has gone over. `is_over` when none of its processes is left.
    pub(super) fn check(&mut self, jailer: Option<&Jailer>, is_over: bool) -> Option<Resource> {
        let (started, mut tally) = (Instant::now(), Tally::default());
        let of_processes = if is_over { Ok(()) } else { self.count_processes(&mut tally) };
        let footprint = if self.is_confined { jailer.and_then(Jailer::footprint) } else { None };
        let outcome = of_processes.and_then(|()| self.count_files(footprint, &mut tally));
        self.next = Instant::now() + INTERVAL.max(started.elapsed() * PAUSE_FACTOR);
        outcome.err()
    }

    fn count_processes(&self, tally: &mut Tally) -> Result<(), Resource> {
        let mut processes = procfs::children_of(process::getpid().as_raw_pid());
        let mut next = 0;
        while let Some(&pid) = processes.get(next) {
            next += 1;
            let status = fs::read(format!("/proc/{pid}/status")).unwrap_or_default();
            let status = String::from_utf8_lossy(&status);
            let number = |name| procfs::number(&status, name).unwrap_or(0).cast_unsigned();
            tally.processes += number("Threads:");
            tally.memory_bytes += ["RssAnon:", "RssShmem:", "VmSwap:"].map(number).iter().sum::<u64>() << 10;
            processes.extend(procfs::children_of(pid));
            if tally.processes + (processes.len() - next) as u64 > self.limits.processes {
                return Err(Resource::Processes);
            }
        }
        if tally.memory_bytes > self.limits.memory_bytes {
            return Err(Resource::Memory);
        }
        // A file that is open takes room after it has lost its name. Processes may share one.
        let descriptors = processes.iter().flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd"))).flatten();
        let open = descriptors.flatten().flat_map(|descriptor| fs::metadata(descriptor.path()));
        let mut nameless: Vec<_> = open.filter(|file| file.is_file() && file.nlink() == 0).collect();
        nameless.sort_by_key(|file| (file.dev(), file.ino()));
        nameless.dedup_by_key(|file| (file.dev(), file.ino()));
        nameless.iter().try_for_each(|file| self.count_file(file, tally))
    }

    /// With no `footprint`, nothing has watched whether the program writes.
    fn count_files(&self, footprint: Option<Footprint>, tally: &mut Tally) -> Result<(), Resource> {
        let Footprint { has_written, shared_files, shared_bytes } =
            footprint.unwrap_or(Footprint { has_written: true, shared_files: Vec::new(), shared_bytes: 0 });
        tally.disk_bytes = tally.disk_bytes.saturating_add(shared_bytes);
        if tally.disk_bytes > self.limits.disk_bytes {
            return Err(Resource::Disk);
        }
        if !has_written {
            return Ok(());
        }
        let folders = [&self.folder].into_iter().chain(&shared_files);
        let entries = folders.flat_map(|folder| WalkDir::new(folder).follow_root_links(false)).flatten();
        entries
            .flat_map(|entry| entry.metadata())
            .filter(|file| (file.ctime(), file.ctime_nsec()) >= self.began)
            .try_for_each(|file| self.count_file(&file, tally))
    }

    fn count_file(&self, file: &Metadata, tally: &mut Tally) -> Result<(), Resource> {
        // A program that ignores SIGXFSZ, as Python does, only sees its write fail.
        if file.is_file() && file.len() >= self.limits.file_bytes {
            return Err(Resource::FileSize);
        }
        // A file with holes takes no room, but it is read in full when it is compared.
        tally.disk_bytes += file.len().max(file.blocks() * 512);
        tally.files += 1;
        if tally.disk_bytes > self.limits.disk_bytes || tally.files > self.limits.files {
            return Err(Resource::Disk);
        }
        Ok(())
    }
}
