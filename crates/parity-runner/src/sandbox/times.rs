//! Works out what each modification time means, since the two sides never run at the same moment.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parity_diff::{Entry, Modified};

use super::writer::FIXED_SECONDS;

/// The kernel stamps files by a clock that lags a little.
const CLOCK_LAG: Duration = Duration::from_millis(50);
/// Archives round a time to an even second.
const ROUNDING: i64 = 2;
/// Some programs keep a time only to the millisecond.
const MILLISECOND: u32 = 1_000_000;
const DAY: i64 = 24 * 60 * 60;
const YEAR: i64 = 366 * DAY;

/// Seconds since 1970, and nanoseconds.
pub(super) type Stamp = (i64, u32);

pub(super) struct Times {
    /// The first and the last second of the side's turn.
    case_run: [i64; 2],
    /// The time that each file and folder had before the side ran.
    before: HashMap<PathBuf, Stamp>,
    /// Those of them that `setup` made in this turn.
    of_setup: BTreeSet<Stamp>,
    /// For each other time, the files that had it, by their own names and then by their paths.
    sources: HashMap<i64, BTreeSet<(PathBuf, PathBuf)>>,
}

impl Times {
    /// For a turn that `began` then and ends now.
    pub(super) fn new<'a>(began: SystemTime, before: impl Iterator<Item = (&'a Path, &'a Entry)>) -> Self {
        let case_run = [began - CLOCK_LAG, SystemTime::now()]
            .map(|time| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs().cast_signed());
        let mut times =
            Self { case_run, before: HashMap::new(), of_setup: BTreeSet::new(), sources: HashMap::new() };
        for (name, entry) in before {
            let Some(stamp @ (seconds, _)) = stamp_of(entry) else { continue };
            times.before.insert(name.to_owned(), stamp);
            if times.now().contains(&seconds) {
                times.of_setup.insert(stamp);
            } else if !entry.is_folder() && seconds != FIXED_SECONDS {
                times.sources.entry(seconds).or_default().insert(key(name));
            }
        }
        times
    }

    fn now(&self) -> RangeInclusive<i64> {
        self.case_run[0] - ROUNDING..=self.case_run[1] + ROUNDING
    }

    pub(super) fn interpret(&self, name: &Path, entry: &mut Entry) {
        let Some(stamp) = stamp_of(entry) else { return };
        let is_unchanged = self.before.get(name) == Some(&stamp);
        // A folder's time moves with each file that comes and goes in it, which is no behaviour.
        let is_a_standing_folder = entry.is_folder() && is_unchanged;
        let meaning = self.meaning(name, stamp);
        let modified = Modified { is_unchanged, is_now: meaning.is_now || is_a_standing_folder, ..meaning };
        if let Some(attributes) = entry.attributes_mut() {
            attributes.modified = Some(modified);
        }
    }

    fn meaning(&self, name: &Path, (seconds, nanoseconds): Stamp) -> Modified {
        let precision = if nanoseconds == 0 { u32::MAX } else { MILLISECOND };
        let kept = (seconds, nanoseconds)..(seconds, nanoseconds.saturating_add(precision));
        let of_setup = self.of_setup.range(kept).next().map(|_| Modified::SETUP.into());
        // A whole second may as well be the present one.
        if of_setup.is_some() && nanoseconds != 0 {
            return Modified { kept_from: of_setup, ..Modified::default() };
        }
        let [first, last] = self.case_run;
        let offset = [seconds.saturating_sub(last), seconds.saturating_sub(first)];
        // A distant date is a fixed one, unless it is whole days away.
        let may_follow_the_clock = seconds != FIXED_SECONDS
            && ((-YEAR..YEAR).contains(&offset[0]) || offset[1].rem_euclid(DAY) <= last - first);
        Modified {
            seconds: Some(seconds),
            is_now: self.now().contains(&seconds),
            offset: may_follow_the_clock.then_some(offset),
            kept_from: of_setup.or_else(|| self.source(name, seconds)),
            ..Modified::default()
        }
    }

    /// Of the files that had this time: the file itself, or else one of its name, or else the first.
    fn source(&self, name: &Path, seconds: i64) -> Option<PathBuf> {
        let (sources, own) = (self.sources.get(&seconds)?, key(name));
        let namesake = sources.range((own.0.clone(), PathBuf::new())..).next().filter(|it| it.0 == own.0);
        let (_, path) = sources.get(&own).or(namesake).or(sources.first())?;
        Some(path.clone())
    }
}

fn key(name: &Path) -> (PathBuf, PathBuf) {
    (name.file_name().unwrap_or_default().into(), name.to_owned())
}

pub(super) fn stamp_of(entry: &Entry) -> Option<Stamp> {
    let modified = entry.attributes()?.modified.as_ref()?;
    Some((modified.seconds?, modified.nanoseconds))
}
