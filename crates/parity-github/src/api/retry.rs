//! Tries a request again after a fault that may pass, within one budget for the whole job.

use std::time::{Duration, SystemTime};

use tokio::time::timeout;

use super::{Api, Reply};
use crate::Error;

const USUAL_WAITS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
/// How long all the waits of a job may last together.
pub(super) const PATIENCE: Duration = Duration::from_secs(150);
/// GitHub asks for this pause after a rate limit that names no time.
const AFTER_A_RATE_LIMIT: Duration = Duration::from_secs(60);

impl Api {
    /// `attempt` is told whether an earlier one failed, and so may have happened all the same.
    pub(super) fn retrying<T>(&self, mut attempt: impl FnMut(bool) -> Result<T, Error>) -> Result<T, Error> {
        let mut usual_waits = USUAL_WAITS.into_iter();
        let mut is_again = false;
        loop {
            match (attempt(is_again), usual_waits.next()) {
                (Err(Error::Unavailable(_)), Some(usual))
                    if self.pause(self.asked_wait.take().unwrap_or(usual)) => {}
                (result, _) => return result,
            }
            is_again = true;
        }
    }

    /// False when the wait is too long, and as soon as the job is cancelled.
    fn pause(&self, wait: Duration) -> bool {
        let Some(left) = self.patience.get().checked_sub(wait) else { return false };
        self.patience.set(left);
        self.runtime.block_on(async { timeout(wait, self.cancellation()).await.is_err() })
    }
}

impl Reply {
    /// Only its message tells a secondary rate limit from a denial.
    pub(super) fn is_rate_limit(&self) -> bool {
        let says_so =
            self.body["message"].as_str().is_some_and(|text| text.to_lowercase().contains("rate limit"));
        let is_spent = self.header("x-ratelimit-remaining") == Some("0");
        self.status == 429
            || (self.status == 403 && (says_so || is_spent || self.header("retry-after").is_some()))
    }

    pub(super) fn asked_wait(&self) -> Option<Duration> {
        let seconds = |name| self.header(name)?.parse().ok().map(Duration::from_secs);
        let until_reset = || {
            if self.header("x-ratelimit-remaining") != Some("0") {
                return None;
            }
            let reset = seconds("x-ratelimit-reset")?;
            Some(
                reset
                    .saturating_sub(SystemTime::UNIX_EPOCH.elapsed().ok()?)
                    .saturating_add(Duration::from_secs(1)),
            )
        };
        seconds("retry-after").or_else(until_reset).or(self.is_rate_limit().then_some(AFTER_A_RATE_LIMIT))
    }
}
