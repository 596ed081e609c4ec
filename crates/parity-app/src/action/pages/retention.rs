//! Which reports a site no longer keeps.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::{Duration, SystemTime};

use parity_render::site::Listed;

/// Anyone can add reports from forks, so those have a share of their own. Pages allows a site 1 GB in all.
const OWN_SHARE: Share = Share { reports: 200, bytes: 500_000_000 };
const FORKS_SHARE: Share = Share { reports: 100, bytes: 250_000_000 };
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

struct Share {
    reports: usize,
    bytes: u64,
}

pub(super) struct Retention<'a> {
    /// Only this name's reports go by age, since another may be kept for longer.
    pub(super) name: &'a str,
    /// Zero keeps them at any age.
    pub(super) days: u32,
    /// The pull requests that were open at that time, where they have been listed.
    pub(super) open: Option<(SystemTime, HashSet<u64>)>,
}

impl Retention<'_> {
    /// Takes them out of `listed`, and returns their folders. A headline stays, and so does what `is_safe`.
    pub(super) fn prune(&self, listed: &mut Vec<Listed>, is_safe: impl Fn(&Listed) -> bool) -> Vec<String> {
        let stays = |it: &Listed| it.is_headline || is_safe(it);
        // A busy day of pull requests must not cost the nightly run its history.
        listed.sort_by_cached_key(|it| {
            (!stays(it), !it.entry.nightly, Reverse(it.entry.latest.published_at.clone()))
        });
        let (mut own, mut forks) = (OWN_SHARE, FORKS_SHARE);
        let goes = |it: &mut Listed| {
            let left = if it.entry.fork { &mut forks } else { &mut own };
            let is_over = left.reports == 0 || it.entry.bytes > left.bytes;
            let goes = !stays(it) && (is_over || self.is_outdated(it));
            if !goes {
                left.reports = left.reports.saturating_sub(1);
                left.bytes = left.bytes.saturating_sub(it.entry.bytes);
            }
            goes
        };
        listed.extract_if(.., goes).map(|it| it.folder).collect()
    }

    fn is_outdated(&self, Listed { entry, .. }: &Listed) -> bool {
        let Ok(published) = humantime::parse_rfc3339(&entry.latest.published_at) else { return false };
        let is_old = self.days > 0
            && entry.name == self.name
            && published.elapsed().is_ok_and(|age| age > DAY * self.days);
        // One that was published after the list was made may have been opened since.
        let is_closed = |(at, open): &(SystemTime, HashSet<u64>)| {
            published + Duration::from_secs(1) <= *at
                && entry.pull_request.is_some_and(|number| !open.contains(&number))
        };
        is_old || self.open.as_ref().is_some_and(is_closed)
    }
}
