//! Measures how a step's memory grows, and what it leaves running.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use parity_config::Measure;
use parity_report::Figure;

use crate::process::descendants_of;

const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How long a process that the step has just told to stop may take to do so.
const LINGER: Duration = Duration::from_secs(1);

/// Runs `step`, whose processes lie below the supervisor `own`. The memory of what lies below the
/// `earlier` supervisors counts too, since a soak may drive a server that another step started.
pub(super) fn measure<T>(
    settings: Measure,
    (own, earlier): (i32, &[i32]),
    step: impl FnOnce() -> T,
) -> (T, Result<[Figure; 3], String>) {
    let supervisors = [earlier, &[own]].concat();
    let (ended, has_ended) = mpsc::channel::<()>();
    let mut readings = Readings { settings, started: Instant::now(), lowest: None, growth: 0, peak: 0 };
    readings.take(&supervisors);
    let outcome = thread::scope(|scope| {
        let (readings, supervisors) = (&mut readings, &supervisors);
        scope.spawn(move || {
            while has_ended.recv_timeout(readings.pause()) == Err(RecvTimeoutError::Timeout) {
                readings.take(supervisors);
            }
        });
        let _ended = ended;
        step()
    });
    readings.take(&supervisors);
    let figures = match readings.lowest {
        None => Err("it ended within its `warm_up`, so no growth was measured".to_owned()),
        Some(_) => Ok([
            (Figure::MEMORY_GROWTH, readings.growth),
            (Figure::PEAK_MEMORY, readings.peak),
            (Figure::LEFT_RUNNING, left_running(own)),
        ]),
    };
    let figure = |(name, value): (&str, u64)| Figure { name: name.to_owned(), value: value as f64 };
    (outcome, figures.map(|figures| figures.map(figure)))
}

/// In bytes.
struct Readings {
    settings: Measure,
    started: Instant,
    /// Since the warm-up ended.
    lowest: Option<u64>,
    /// The largest rise from one reading to any later one.
    growth: u64,
    peak: u64,
}

impl Readings {
    fn take(&mut self, supervisors: &[i32]) {
        let held = descendants_of(supervisors).into_iter().filter_map(memory_of).sum();
        self.peak = self.peak.max(held);
        if self.started.elapsed() >= self.settings.warm_up {
            let lowest = *self.lowest.insert(self.lowest.unwrap_or(held).min(held));
            self.growth = self.growth.max(held - lowest);
        }
    }

    fn pause(&self) -> Duration {
        (self.started.elapsed() / 50).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
    }
}

/// What it has in memory or in swap. `None` once it has ended.
fn memory_of(pid: i32) -> Option<u64> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let kibibytes = |key: &str| {
        status
            .lines()
            .find_map(|line| line.strip_prefix(key)?.trim().strip_suffix(" kB")?.parse::<u64>().ok())
    };
    Some((kibibytes("VmRSS:")? + kibibytes("VmSwap:").unwrap_or(0)) << 10)
}

fn left_running(supervisor: i32) -> u64 {
    let started = Instant::now();
    loop {
        let living = descendants_of(&[supervisor]).len();
        if living == 0 || started.elapsed() >= LINGER {
            return living as u64;
        }
        thread::sleep(SHORTEST_PAUSE);
    }
}
