//! Adds up the lines of shadow logs, in any order and in little memory.

mod alerts;
mod counts;
mod expiry;
mod read;
mod samples;
mod sides;
mod summary;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::time::{Duration, SystemTime};

use foldhash::HashSet;
use foldhash::quality::FixedState;
use parity_config::monitor::MonitorSettings;
use parity_report::Which;
use parity_report::monitor::{Flaw, Lines, Mismatch};

use self::counts::{Mean, Named, Span};
pub(crate) use self::counts::{Ratio, entry};
use self::expiry::ExpiredRules;
pub(crate) use self::samples::Samples;
use self::sides::Runs;
use self::trial::Evidence;
use crate::samples::log::Line;
use crate::samples::{Record, SampleOutcome};

pub use self::read::summarize;

/// The flaws that a line may have.
pub const TORN: &str = "torn";
pub const FOREIGN: &str = "foreign";
pub const ALTERED: &str = "altered";
pub const REPEATED: &str = "repeated";
pub const FUTURE: &str = "future";

const DAY: u64 = 24 * 3600;
/// How far a host's clock may be ahead.
const SKEW: Duration = Duration::from_secs(300);
const SHOWN_DAYS: usize = 28;
const MAX_MISMATCHES: usize = 20;

pub struct Tally {
    settings: MonitorSettings,
    now: SystemTime,
    /// Counts only the records that name this build, or none.
    only: Option<String>,
    /// The builds that a call with no digest may have gone to.
    release: Vec<String>,
    lines: Lines,
    ids: HashSet<u64>,
    /// The calls and the samples of each day since 1970.
    days: BTreeMap<u64, (u64, Samples)>,
    /// For each field, the samples in the window, and on each day counted back from today.
    drift: Named<(u64, [u64; SHOWN_DAYS])>,
    errors: Named<([u64; 2], Span)>,
    legacy_crashes: Ratio,
    cutover: Span,
    trials: foldhash::HashMap<String, Evidence>,
    /// For each label, in this window and the one before: the cost of what served, and of the candidate.
    costs: Named<[[Mean; 2]; 2]>,
    window: Window,
}

#[derive(Default)]
struct Window {
    hosts: Named<()>,
    outcomes: BTreeMap<SampleOutcome, u64>,
    dropped: Named<(u64, String)>,
    parity: Samples,
    sides: [Runs; 2],
    unwatched: Named<u64>,
    mismatches: BTreeSet<Mismatch>,
    expired_rules: ExpiredRules,
}

impl Tally {
    /// `only` is the start of one build's SHA-256.
    pub fn new(settings: MonitorSettings, now: SystemTime, only: Option<String>) -> Self {
        Self {
            settings,
            now,
            only,
            release: Vec::new(),
            lines: Lines::default(),
            ids: HashSet::default(),
            days: BTreeMap::new(),
            drift: Named::default(),
            errors: Named::default(),
            legacy_crashes: Ratio::default(),
            cutover: Span::default(),
            trials: foldhash::HashMap::default(),
            costs: Named::default(),
            window: Window::default(),
        }
    }

    /// These builds' canaries also get the recent calls whose build is unknown.
    pub fn set_release(&mut self, builds: Vec<String>) {
        self.release = builds;
    }

    /// Returns the line's record if that is used, and whether it lies in the window.
    pub fn add<'l>(&mut self, file: &str, number: usize, line: &'l Line) -> Option<(&'l Record, bool)> {
        let (record, flaw) = match line {
            Line::Whole(record) => (Some(record), None),
            Line::Altered(record) => (record.as_ref(), Some(ALTERED)),
            Line::Torn => (None, Some(TORN)),
            Line::Foreign => (None, Some(FOREIGN)),
        };
        let admitted = record.map(|record| self.admit(record));
        if let Some(flaw) = admitted.and_then(Result::err).or(flaw) {
            let first = || Flaw { count: 0, first: format!("{file}:{number}") };
            self.lines.flaws.entry(flaw.to_owned()).or_insert_with(first).count += 1;
        }
        record.zip(admitted?.ok()).map(|(record, time)| (record, self.windows_ago(time) == 0))
    }

    fn admit(&mut self, record: &Record) -> Result<SystemTime, &'static str> {
        let time = humantime::parse_rfc3339(&record.time).map_err(|_| ALTERED)?;
        if time > self.now + SKEW {
            return Err(FUTURE);
        }
        if !self.ids.insert(FixedState::default().hash_one(&record.id)) {
            return Err(REPEATED);
        }
        self.lines.records += 1;
        let builds = self.only.as_ref().zip(record.artifact.as_ref());
        if builds.is_none_or(|(wanted, found)| found.starts_with(wanted)) {
            self.count(record, time);
        }
        Ok(time)
    }

    fn windows_ago(&self, time: SystemTime) -> usize {
        let age = self.now.duration_since(time).unwrap_or_default();
        (age.as_secs_f64() / self.settings.window.as_secs_f64()) as usize
    }

    fn count(&mut self, record: &Record, time: SystemTime) {
        let windows_ago = self.windows_ago(time);
        let is_recent = windows_ago == 0;
        let (calls, samples) = self.days.entry(day_of(time.min(self.now))).or_default();
        *calls += 1;
        samples.add(record);
        let days_ago = day_of(self.now).saturating_sub(day_of(time)) as usize;
        for field in record.fields.iter().filter(|_| is_recent || days_ago < SHOWN_DAYS) {
            let (in_window, by_day) = self.drift.at(field);
            *in_window += u64::from(is_recent);
            by_day.get_mut(days_ago).into_iter().for_each(|count| *count += 1);
        }
        for which in Which::BOTH {
            for class in record.side(which).iter().flat_map(|side| &side.errors) {
                let (counts, span) = self.errors.at(class);
                counts[which] += 1;
                span.add(time);
            }
        }
        for (series, which) in [record.serving, Which::Candidate].into_iter().enumerate() {
            if let Some(cost) = record.side(which).and_then(|side| side.cost)
                && windows_ago < 2
            {
                self.costs.at(&record.label)[series][windows_ago].add(cost);
            }
        }
        record.legacy.iter().for_each(|run| self.legacy_crashes.add(sides::has_crashed(run)));
        if record.serving == Which::Candidate {
            self.cutover.add(time);
        }
        if record.artifact.is_some() || record.serving == Which::Candidate {
            let artifact = record.artifact.as_deref().unwrap_or_default();
            entry(&mut self.trials, artifact).add(record, time, is_recent);
            // A build that is missing from its host has no digest, and fails every call.
            let may_be_released = artifact.is_empty() && is_recent && !record.synthetic;
            for released in self.release.iter().filter(|_| may_be_released) {
                entry(&mut self.trials, released).add_to_canary(record, time, is_recent);
            }
        }
        if is_recent {
            self.window.add(record);
            self.window.expired_rules.add(record, time);
        }
    }
}

impl Window {
    fn add(&mut self, record: &Record) {
        self.hosts.at(&record.host);
        *self.outcomes.entry(record.outcome).or_default() += 1;
        self.parity.add(record);
        if record.outcome == SampleOutcome::Dropped {
            let (count, detail) = self.dropped.at(record.reason.as_deref().unwrap_or_default());
            *count += 1;
            record.detail.as_deref().unwrap_or_default().clone_into(detail);
        }
        for which in Which::BOTH {
            record.side(which).iter().for_each(|run| self.sides[which].add(&record.label, run));
        }
        record.unwatched.iter().for_each(|path| *self.unwatched.at(path) += 1);
        if record.kept {
            self.mismatches.insert(Mismatch {
                time: record.time.clone(),
                id: record.id.clone(),
                host: record.host.clone(),
                outcome: record.outcome.as_str().to_owned(),
                fields: record.fields.clone(),
            });
            if self.mismatches.len() > MAX_MISMATCHES {
                self.mismatches.pop_first();
            }
        }
    }
}

fn day_of(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs() / DAY
}

fn spelled(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time.max(SystemTime::UNIX_EPOCH)).to_string()
}
