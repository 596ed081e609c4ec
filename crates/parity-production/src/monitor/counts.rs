//! Sums whose size does not grow with the number of records.

use std::time::SystemTime;

use foldhash::HashMap;
use parity_report::monitor::Spread;

/// Beyond this many, further names share one entry.
const MAX_NAMES: usize = 1000;
const OTHERS: &str = "(others)";

#[derive(Default)]
pub(super) struct Named<T>(HashMap<String, T>);

impl<T: Default> Named<T> {
    pub(super) fn at(&mut self, name: &str) -> &mut T {
        let is_full = self.0.len() >= MAX_NAMES && !self.0.contains_key(name);
        entry(&mut self.0, if is_full { OTHERS } else { name })
    }

    pub(super) fn get(&self, name: &str) -> Option<&T> {
        self.0.get(name)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// In the order of their names.
    pub(super) fn each(&self) -> impl Iterator<Item = (&String, &T)> {
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort_by_key(|(name, _)| *name);
        entries.into_iter()
    }
}

/// Copies the name only when it is new.
pub(crate) fn entry<'a, T: Default>(map: &'a mut HashMap<String, T>, name: &str) -> &'a mut T {
    if map.contains_key(name) {
        map.get_mut(name).expect("it was just found")
    } else {
        map.entry(name.to_owned()).or_default()
    }
}

#[derive(Default, Clone, Copy)]
pub(crate) struct Ratio {
    pub(crate) part: u64,
    pub(crate) whole: u64,
}

impl Ratio {
    pub(crate) fn add(&mut self, counts: bool) {
        self.part += u64::from(counts);
        self.whole += 1;
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self { part: self.part + other.part, whole: self.whole + other.whole }
    }

    pub(crate) fn rate(self) -> Option<f64> {
        (self.whole > 0).then(|| self.part as f64 / self.whole as f64)
    }
}

/// The first time and the last.
#[derive(Default, Clone, Copy)]
pub(super) struct Span(pub(super) Option<(SystemTime, SystemTime)>);

impl Span {
    pub(super) fn add(&mut self, time: SystemTime) {
        let (first, last) = self.0.unwrap_or((time, time));
        self.0 = Some((first.min(time), last.max(time)));
    }

    pub(super) fn first(self) -> Option<SystemTime> {
        self.0.map(|(first, _)| first)
    }

    pub(super) fn last(self) -> Option<SystemTime> {
        self.0.map(|(_, last)| last)
    }
}

#[derive(Default, Clone, Copy)]
pub(super) struct Mean {
    count: u64,
    sum: f64,
}

impl Mean {
    pub(super) fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
    }

    pub(super) fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// Values that agree in their first eight bits share a bucket, which knows their number and the highest.
#[derive(Default)]
pub(super) struct Histogram {
    mean: Mean,
    buckets: HashMap<u32, (u64, f64)>,
}

impl Histogram {
    pub(super) fn add(&mut self, value: f64) {
        let value = if value > 0.0 { value } else { 0.0 };
        self.mean.add(value);
        let (count, highest) = self.buckets.entry((value.to_bits() >> 45) as u32).or_default();
        (*count, *highest) = (*count + 1, highest.max(value));
    }

    pub(super) fn spread(&self) -> Option<Spread> {
        let mut buckets: Vec<_> = self.buckets.values().collect();
        buckets.sort_by(|left, right| left.1.total_cmp(&right.1));
        let percentile = |percent: u64| {
            let (rank, mut passed) = ((self.mean.count * percent).div_ceil(100), 0);
            let reaches_rank = |(count, _): &&&(u64, f64)| {
                passed += count;
                passed >= rank
            };
            buckets.iter().find(reaches_rank).map(|(_, highest)| *highest)
        };
        Some(Spread {
            count: self.mean.count,
            mean: self.mean.value()?,
            p50: percentile(50)?,
            p90: percentile(90)?,
            p99: percentile(99)?,
            max: percentile(100)?,
        })
    }
}
