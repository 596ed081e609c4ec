//! Commits to the Pages branch, beside other publishers.
//!
//! The branch is never checked out, so no link on it is followed and no file on it is run.

mod change;
mod git;
mod path;
mod snapshot;

use std::time::Duration;

pub use change::Change;
use git::Git;
pub use path::BranchPath;
pub use snapshot::Snapshot;

use crate::{Cancelled, Context, Error, Token};

/// Each lost race is another publisher's success, so this many at once all land.
const MAX_RACES: u64 = 32;
const MAX_FAULTS: u64 = 3;
const FETCHED: &str = "refs/parity/fetched";

pub struct Branch {
    git: Git,
    remote: String,
    reference: String,
}

impl Branch {
    pub fn open(
        context: &Context,
        name: &BranchPath,
        token: &Token,
        cancelled: Cancelled,
    ) -> Result<Self, Error> {
        Ok(Self {
            git: Git::init(token, cancelled)?,
            remote: format!("{}.git", context.repository_url()),
            reference: format!("refs/heads/{name}"),
        })
    }

    /// Pushes the change that `plan` makes for the branch's tip, and returns its commit.
    ///
    /// When another publisher gets there first, `plan` is asked again about the new tip. It may
    /// answer `None` to leave the branch as it is.
    pub fn publish<'a>(
        &self,
        plan: impl Fn(&Snapshot<'_>) -> Result<Option<Change<'a>>, Error>,
    ) -> Result<Option<String>, Error> {
        let mut base = self.fetch()?;
        let (mut races, mut faults) = (0, 0);
        loop {
            let Some(change) = plan(&base)? else { return Ok(None) };
            let draft = format!("refs/parity/draft-{}", races + faults);
            self.git
                .run(&["fast-import", "--quiet", "--date-format=now"], &change.to_stream(&draft, &base)?)?;
            let refspec = format!("{draft}:{}", self.reference);
            let refusal = match self.git.run(&["push", "--quiet", "--", &self.remote, &refspec], b"") {
                Ok(_) => return self.resolve(&draft).map(Some),
                Err(refusal @ Error::Unavailable(_)) => refusal,
                Err(error) => return Err(error),
            };
            std::thread::sleep(Duration::from_millis(fastrand::u64(
                50..=(200 * (1 + races + faults)).min(1000),
            )));
            let tip = self.fetch()?;
            *(if tip.commit == base.commit { &mut faults } else { &mut races }) += 1;
            if races == MAX_RACES || faults == MAX_FAULTS {
                return Err(refusal);
            }
            base = tip;
        }
    }

    fn fetch(&self) -> Result<Snapshot<'_>, Error> {
        let refspec = format!("+{}:{FETCHED}", self.reference);
        let fetch = ["fetch", "--quiet", "--no-tags", "--depth=1", "--", &self.remote, &refspec];
        let commit = match self.git.run(&fetch, b"") {
            Ok(_) => Some(self.resolve(FETCHED)?),
            Err(Error::Unavailable(said)) if said.contains("couldn't find remote ref") => None,
            Err(error) => return Err(error),
        };
        Snapshot::at(&self.git, commit)
    }

    fn resolve(&self, reference: &str) -> Result<String, Error> {
        let line = self.git.run(&["rev-parse", "--verify", reference], b"")?;
        Ok(String::from_utf8_lossy(&line).trim().to_owned())
    }
}
