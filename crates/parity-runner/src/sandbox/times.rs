//! Works out what each modification time means, since the two sides never run at the same moment.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parity_diff::{Entry, Modified};

use super::writer::FIXED_SECONDS;

/// The kernel stamps files by a clock that lags a little.
const CLOCK_LAG: Duration = Duration::from_millis(50);
/// Archives round a time to an even second.
const ROUNDING: i64 = 2;
const DAY: i64 = 24 * 60 * 60;
const YEAR: i64 = 366 * DAY;

pub(super) struct Times {
    /// The first and the last second of the side's turn.
    turn: [i64; 2],
    /// For each time, the files that had it before the side ran.
    files: HashMap<i64, Sources>,
    /// The time that each file and folder had then.
    before: HashMap<PathBuf, i64>,
}

/// By their own names, and then by their paths.
type Sources = BTreeSet<(PathBuf, PathBuf)>;

impl Times {
    /// For a turn that `began` then and ends now.
    pub(super) fn new<'a>(began: SystemTime, before: impl Iterator<Item = (&'a Path, &'a Entry)>) -> Self {
        let turn = [began - CLOCK_LAG, SystemTime::now()]
            .map(|time| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs().cast_signed());
        let mut times = Self { turn, files: HashMap::new(), before: HashMap::new() };
        for (name, entry) in before {
            let Some(seconds) = seconds_of(entry) else { continue };
            times.before.insert(name.to_owned(), seconds);
            if !entry.is_folder() && seconds != FIXED_SECONDS {
                times.files.entry(seconds).or_default().insert(key(name));
            }
        }
        times
    }

    pub(super) fn interpret(&self, name: &Path, entry: &mut Entry) {
        let Some(seconds) = seconds_of(entry) else { return };
        let [first, last] = self.turn;
        let is_unchanged = self.before.get(name) == Some(&seconds);
        // A folder's time moves with each file that comes and goes in it, which is no behaviour.
        let is_now =
            (first - ROUNDING..=last + ROUNDING).contains(&seconds) || (entry.is_folder() && is_unchanged);
        let offset = [seconds.saturating_sub(last), seconds.saturating_sub(first)];
        // A distant date is a fixed one, unless it is whole days away.
        let may_follow_the_clock = seconds != FIXED_SECONDS
            && ((-YEAR..YEAR).contains(&offset[0]) || offset[1].rem_euclid(DAY) <= last - first);
        let modified = Modified {
            seconds: Some(seconds),
            is_now,
            is_unchanged,
            offset: may_follow_the_clock.then_some(offset),
            kept_from: self.source(name, seconds).filter(|_| !is_now),
        };
        entry
            .attributes_mut()
            .into_iter()
            .for_each(|attributes| attributes.modified = Some(modified.clone()));
    }

    /// Of the files that had this time: the file itself, or else one of its name, or else the first.
    fn source(&self, name: &Path, seconds: i64) -> Option<PathBuf> {
        let (sources, own) = (self.files.get(&seconds)?, key(name));
        let namesake = sources.range((own.0.clone(), PathBuf::new())..).next().filter(|it| it.0 == own.0);
        let (_, path) = sources.get(&own).or(namesake).or(sources.first())?;
        Some(path.clone())
    }
}

fn key(name: &Path) -> (PathBuf, PathBuf) {
    (name.file_name().unwrap_or_default().into(), name.to_owned())
}

fn seconds_of(entry: &Entry) -> Option<i64> {
    entry.attributes()?.modified.as_ref()?.seconds
}
