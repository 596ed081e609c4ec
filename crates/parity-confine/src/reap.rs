//! Collects a child that has ended, with how much memory it held.

#![expect(unsafe_code, reason = "only libc's `wait4` gives the usage of one child")]

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

/// The bytes in a unit of `ru_maxrss`.
const MEMORY_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

pub struct Reaped {
    pub pid: i32,
    /// As `wait` gives it.
    pub status: i32,
    /// The most bytes that it, or any one process that it waited for, held.
    pub peak_memory: u64,
}

/// Never waits. `None` if every child is still running, and an error if there is no child.
pub fn reap_any() -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
    };
    match pid {
        ..0 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(Some(Reaped { pid, status, peak_memory: usage.ru_maxrss as u64 * MEMORY_UNIT })),
    }
}

/// Linux counts the moment before a child starts its program, when it is as large as this process.
/// So a `peak_memory` up to that size says only that the program held no more.
pub fn is_too_small_to_measure(peak_memory: u64) -> bool {
    // This process's own peak only grows, so most programs need no new reading.
    static KNOWN: AtomicU64 = AtomicU64::new(0);
    if peak_memory > KNOWN.load(Ordering::Relaxed) {
        KNOWN.store(own_peak_memory(), Ordering::Relaxed);
    }
    peak_memory <= KNOWN.load(Ordering::Relaxed)
}

fn own_peak_memory() -> u64 {
    // The kernel's counts of pages lag a little.
    const MARGIN: u64 = 512 << 10;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    crate::procfs::number(&status, "VmHWM:").map_or(0, |units| units as u64 * MEMORY_UNIT + MARGIN)
}
