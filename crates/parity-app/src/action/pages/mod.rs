//! The site on the Pages branch: reading a base from it, and adding or removing a report.

mod address;
mod layout;
mod retention;
mod update;

use std::path::PathBuf;
use std::time::SystemTime;

use parity_github::{Api, Branch, Cancelled, Context, Error, Event, Repository, Snapshot, Token};
use parity_render::site::{Entry, Site};
use parity_report::Report;

use self::address::{Address, Hosting};
use self::retention::Retention;
use self::update::Update;
use super::inputs::PagesSettings;
use super::log::JobLog;
use super::outcome::ActionOutcome;
use crate::outputs::REPORT;

pub(super) struct Pages<'a> {
    pub(super) api: &'a Api,
    pub(super) context: &'a Context,
    pub(super) name: &'a str,
    pub(super) token: &'a Token,
    pub(super) settings: &'a PagesSettings,
    pub(super) cancelled: &'a Cancelled,
    pub(super) log: JobLog<'a>,
}

#[derive(Default)]
pub(super) struct PublishedPages {
    /// The report's address, if the site serves this run's.
    pub(super) url: Option<String>,
    /// A copy of the whole site, where Pages does not serve the branch.
    pub(super) copy: Option<PathBuf>,
    /// The commit from which Pages is to build.
    to_build: Option<String>,
}

impl PublishedPages {
    pub(super) fn request_build(&self, api: &Api, log: JobLog<'_>) {
        self.url.iter().for_each(|url| log.info(&format!("the report will be at {url} in about a minute")));
        self.to_build.iter().for_each(|commit| address::request_build(api, commit, log));
    }
}

impl Pages<'_> {
    /// Compares the outcome with its base, and then adds it to the site if it is `wanted` there.
    /// That is also told whether the site has a report of the same commit.
    pub(super) fn publish(
        &self,
        outcome: &mut ActionOutcome,
        wanted: impl FnOnce(&ActionOutcome, bool) -> Result<bool, Error>,
    ) -> Result<PublishedPages, Error> {
        let folder = layout::folder_of(self.name, &self.context.event);
        if folder.is_none() && self.context.event.base().is_none() {
            return Ok(PublishedPages::default());
        }
        let branch = self.branch()?;
        let tip = branch.tip()?;
        match self.base(&tip) {
            Ok(base) => base.iter().for_each(|base| outcome.compare_with(base, self.log)),
            Err(error) => self.log.info(&format!("the base's report cannot be read: {error}")),
        }
        match folder {
            Some(folder) if wanted(outcome, self.has_this_commit(&tip, &folder)?)? => {
                self.push(&branch, tip, &folder, Some(outcome))
            }
            _ => Ok(PublishedPages::default()),
        }
    }

    pub(super) fn remove(&self) -> Result<PublishedPages, Error> {
        let Some(folder) = layout::folder_of(self.name, &self.context.event) else {
            return Ok(PublishedPages::default());
        };
        let branch = self.branch()?;
        let tip = branch.tip()?;
        if tip.commit().is_none() {
            Ok(PublishedPages::default())
        } else {
            self.push(&branch, tip, &folder, None)
        }
    }

    fn branch(&self) -> Result<Branch, Error> {
        Branch::open(self.context, &self.settings.branch, self.token, self.cancelled.clone())
    }

    fn has_this_commit(&self, tip: &Snapshot<'_>, folder: &str) -> Result<bool, Error> {
        let stored = tip.file(&self.settings.dir, &format!("{folder}/{}", layout::ENTRY_FILE))?;
        let entry = stored.and_then(|bytes| serde_json::from_slice::<Entry>(&bytes).ok());
        Ok(entry.is_some_and(|entry| entry.latest.commit == self.context.run.commit))
    }

    fn base(&self, tip: &Snapshot<'_>) -> Result<Option<Report>, Error> {
        let Some(branch) = self.context.event.base() else { return Ok(None) };
        let wanted = format!("{}/{REPORT}", layout::branch_folder(self.name, branch));
        let Some(bytes) = tip.file(&self.settings.dir, &wanted)? else {
            return Ok(None);
        };
        let base = Report::parse(&bytes).map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(Some(base).filter(|base| !base.partial))
    }

    /// Without an `outcome`, the folder is removed.
    fn push<'b>(
        &self,
        branch: &'b Branch,
        tip: Snapshot<'b>,
        folder: &str,
        outcome: Option<&ActionOutcome>,
    ) -> Result<PublishedPages, Error> {
        let Repository { private, default_branch } =
            self.context.fresh_settings().map_or_else(|| self.api.repository(), Ok)?;
        // Taking a report away shows nobody anything.
        let Address { url, hosting } =
            Address::find(self.api, self.context, self.settings, private && outcome.is_some())?;
        let (title, repository) =
            (format!("Parity · {}", self.context.repository), self.context.repository_url());
        let default_branch = default_branch.as_deref();
        let update = Update {
            context: self.context,
            dir: &self.settings.dir,
            site: Site { title: &title, url: url.as_deref(), repository: Some(&repository) },
            folder,
            default_branch,
            retention: self.retention(default_branch),
            log: self.log,
        };
        let mut is_own = false;
        let tip = branch.publish(tip, |tip| {
            let Some(outcome) = outcome else { return update.removing(tip) };
            let change;
            (change, is_own) = update.adding(tip, outcome)?;
            Ok(change)
        })?;
        if outcome.is_some() && !is_own {
            self.log.info("a later run has already put its report on Pages");
        }
        let mut published = PublishedPages {
            url: if is_own { url.as_ref().map(|url| format!("{url}{folder}/")) } else { None },
            ..PublishedPages::default()
        };
        match hosting {
            Hosting::Branch => published.to_build = tip.commit().map(str::to_owned),
            Hosting::Elsewhere(reason) => {
                published.copy =
                    self.copy(&tip, reason, !private || outcome.is_some() || self.settings.public)?
            }
        }
        Ok(published)
    }

    /// A run on the default branch also clears away the pull requests whose closing nobody reported.
    fn retention(&self, default_branch: Option<&str>) -> Retention<'_> {
        let is_on_default =
            matches!(&self.context.event, Event::Branch { name, .. } if Some(&**name) == default_branch);
        let now = SystemTime::now();
        let open = is_on_default.then(|| self.api.open_pull_requests().ok()).flatten();
        let open = open.map(|open| (now, open.iter().map(|pull| pull.number).collect()));
        Retention { name: self.name, days: self.settings.retention_days, open }
    }

    /// It is made to be uploaded, and so only when it `may_be_public` or its audience has been checked.
    fn copy(&self, tip: &Snapshot<'_>, reason: &str, may_be_public: bool) -> Result<Option<PathBuf>, Error> {
        if !may_be_public {
            return Ok(None);
        }
        let files = tip.files(&self.settings.dir, |_| true)?;
        let files: Vec<_> = files.into_iter().map(|(path, content)| (path.to_string(), content)).collect();
        let copy = &self.settings.copy;
        parity_render::replace_book(copy, &files)
            .map_err(|error| Error::Invalid(format!("cannot copy the site: {error}")))?;
        if self.settings.url.is_none() {
            address::advise(reason, self.settings, copy, self.log);
        }
        Ok(Some(copy.clone()))
    }
}
