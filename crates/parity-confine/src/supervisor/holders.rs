//! Finds out whether the run's own processes hold a socket.
//!
//! Looking through all their descriptors takes milliseconds, so it is done once for each server.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::seccomp::Request;

/// How many sockets are remembered.
const MAX_KNOWN: usize = 10_000;
/// How many of the caller's descriptors are tried before those of all processes.
const NEARBY: usize = 256;

#[derive(Default)]
pub(super) struct Holders {
    /// The descriptor in `/proc` that last led to each socket.
    own: HashMap<u64, PathBuf>,
    foreign: HashSet<u64>,
}

impl Holders {
    /// Whether the caller or one of the `processes` holds each of the sockets now.
    pub(super) fn hold(
        &mut self,
        sockets: &[u64],
        caller: &Request,
        processes: impl Fn() -> Vec<i32>,
    ) -> bool {
        if self.own.len() + self.foreign.len() > MAX_KNOWN {
            *self = Self::default();
        }
        sockets.iter().all(|socket| {
            // A program that connects to itself has most often just opened the listener.
            let nearby = (0..caller.descriptor()).rev().take(NEARBY).map(|number| caller.path_of(number));
            let all = std::iter::once_with(&processes).flat_map(descriptors);
            let mut places = self.own.remove(socket).into_iter().chain(nearby).chain(all);
            let place = places.find(|place| socket_at(place) == Some(*socket));
            match place {
                Some(place) => _ = self.own.insert(*socket, place),
                None => _ = self.foreign.insert(*socket),
            }
            self.own.contains_key(socket)
        })
    }

    /// Whether an earlier search for one of them found nothing.
    pub(super) fn have_lacked(&self, sockets: &[u64]) -> bool {
        sockets.iter().any(|socket| self.foreign.contains(socket) && !self.own.contains_key(socket))
    }
}

pub(super) fn held_by(processes: Vec<i32>) -> HashSet<u64> {
    descriptors(processes).filter_map(|place| socket_at(&place)).collect()
}

pub(super) fn descriptors(processes: Vec<i32>) -> impl Iterator<Item = PathBuf> {
    let folders = processes.into_iter().flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd")));
    folders.flatten().flatten().map(|descriptor| descriptor.path())
}

pub(super) fn socket_at(descriptor: &Path) -> Option<u64> {
    fs::read_link(descriptor).ok()?.to_str()?.strip_prefix("socket:[")?.strip_suffix(']')?.parse().ok()
}
