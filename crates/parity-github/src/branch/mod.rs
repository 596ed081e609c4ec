//! Reads the Pages branch and commits to it, beside other publishers.
//!
//! The branch is never checked out, so no link on it is followed and no file on it is run. Only the
//! files that are read are downloaded.

mod change;
mod git;
mod path;
mod snapshot;

use std::path::Path;
use std::time::Duration;

pub use change::Change;
use git::Git;
pub use path::BranchPath;
pub use snapshot::Snapshot;

use crate::{Cancelled, Context, Error, Token};

/// Each lost race is another publisher's success, so this many at once all land.
const MAX_RACES: u64 = 64;
const MAX_FAULTS: u64 = 3;
const FETCHED: &str = "refs/parity/fetched";

/// Fetches `what` from this repository into the clone whose `.git` is `folder`.
pub fn fetch(
    context: &Context,
    token: &Token,
    cancelled: Cancelled,
    folder: &Path,
    what: &[&str],
) -> Result<(), Error> {
    let url = format!("{}.git", context.repository_url());
    let fetch = [&["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", &url], what].concat();
    Git::at(folder, url.clone(), token, cancelled).run(&fetch, b"").map(drop)
}

pub struct Branch {
    git: Git,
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
            git: Git::init(format!("{}.git", context.repository_url()), &context.sha, token, cancelled)?,
            reference: format!("refs/heads/{name}"),
        })
    }

    pub fn tip(&self) -> Result<Snapshot<'_>, Error> {
        let refspec = format!("+{}:{FETCHED}", self.reference);
        let commit = match self.git.fetch(&["--depth=1", &refspec], b"") {
            Ok(()) => Some(self.resolve(FETCHED)?),
            Err(Error::NotFound) => None,
            Err(error) => return Err(error),
        };
        Snapshot::at(&self.git, commit)
    }

    /// Pushes the change that `plan` makes for `tip`, and returns the branch as it then is.
    ///
    /// When another publisher gets there first, `plan` is asked again about the new tip. It may
    /// answer `None` to leave the branch as it is.
    pub fn publish<'a>(
        &'a self,
        mut tip: Snapshot<'a>,
        mut plan: impl FnMut(&Snapshot<'_>) -> Result<Option<Change>, Error>,
    ) -> Result<Snapshot<'a>, Error> {
        let (mut races, mut faults) = (0, 0);
        loop {
            let Some(change) = plan(&tip)? else { return Ok(tip) };
            let draft = format!("refs/parity/draft-{}", races + faults);
            self.git
                .run(&["fast-import", "--quiet", "--date-format=now"], &change.to_stream(&draft, &tip)?)?;
            // Each push costs one of the few builds that Pages allows in an hour.
            let tree = |commit: &str| self.resolve(&format!("{commit}^{{tree}}"));
            if tip.commit().map(tree).transpose()? == Some(tree(&draft)?) {
                return Ok(tip);
            }
            // A thin pack is made against the old files, which would have to be downloaded.
            let push = ["push", "--quiet", "--no-thin", git::REMOTE, &format!("{draft}:{}", self.reference)];
            let refusal = match self.git.run(&push, b"") {
                Ok(_) => return Snapshot::at(&self.git, Some(self.resolve(&draft)?)),
                Err(refusal @ Error::Unavailable(_)) => refusal,
                Err(error) => return Err(error),
            };
            let longest_pause = (200 * (1 + races + faults)).min(2000);
            std::thread::sleep(Duration::from_millis(fastrand::u64(50..=longest_pause)));
            let new_tip = self.tip()?;
            *(if new_tip.commit == tip.commit { &mut faults } else { &mut races }) += 1;
            if races == MAX_RACES || faults == MAX_FAULTS {
                return Err(refusal);
            }
            tip = new_tip;
        }
    }

    fn resolve(&self, reference: &str) -> Result<String, Error> {
        let line = self.git.run(&["rev-parse", "--verify", reference], b"")?;
        Ok(String::from_utf8_lossy(&line).trim().to_owned())
    }
}
