//! Puts a pull request's book on the Pages branch, and lists it in the index.

use std::path::Path;
use std::time::SystemTime;

use parity_github::{
    Api, Branch, BranchPath, Cancelled, Change, Context, Error, PullRequest, Site, Snapshot,
};
use parity_render::{IndexEntry, IndexRow};

use super::inputs::{Identity, PagesSettings};
use super::log;
use super::outcome::Outcome;

/// Each report's folder has its own, so that deleting a folder also takes it off the index.
const ENTRY_FILE: &str = "entry.json";

pub(super) struct Pages<'a> {
    pub(super) context: &'a Context,
    pub(super) identity: &'a Identity,
    pub(super) settings: &'a PagesSettings,
    pub(super) pull: &'a PullRequest,
}

pub(super) struct Published {
    commit: String,
    /// `None` when the site does not serve the folder, or its address is unknown.
    pub(super) url: Option<String>,
}

impl Pages<'_> {
    pub(super) fn publish(
        &self,
        api: &Api,
        outcome: &Outcome,
        cancelled: &Cancelled,
    ) -> Result<Option<Published>, Error> {
        let PagesSettings { branch, dir, .. } = self.settings;
        let Some(token) = &self.identity.token else { return Ok(None) };
        let site = api.site();
        self.check_audience(&site)?;

        let folder = self.identity.home(dir).for_pull_request(self.pull.number);
        let entry = self.entry(outcome);
        let content = tempfile::Builder::new().prefix("parity-book-").tempdir()?;
        write_folder(content.path(), outcome, &entry)?;
        let pushed = Branch::open(self.context, branch, token, cancelled.clone())?.publish(|tip| {
            let Some(index) = self.index(tip, &folder, &entry)? else { return Ok(None) };
            let message = format!("Publish parity/{} for {}", entry.name, entry.commit);
            Ok(Some(Change { message, folder: &folder, content: content.path(), index: (dir, index) }))
        })?;
        let Some(commit) = pushed else {
            log::info("a later run has already put its report on Pages");
            return Ok(None);
        };
        Ok(Some(Published { commit, url: self.locate(site, &folder) }))
    }

    /// A report quotes the programs' output, and a private repository's site is public by default.
    fn check_audience(&self, site: &Result<Site, Error>) -> Result<(), Error> {
        let doubt = match site {
            _ if !self.context.private || self.settings.public => return Ok(()),
            Ok(site) if !site.public => return Ok(()),
            Ok(_) => "anyone can read its Pages site".to_owned(),
            Err(Error::Denied | Error::NotFound) => {
                "its Pages site may become public (Pages is off, or the job lacks `pages: read`)".to_owned()
            }
            Err(error) => format!("its Pages site may be public ({error})"),
        };
        Err(Error::Invalid(format!(
            "this repository is private and {doubt}; set `pages-public: true` to publish all the same, or \
             `pages-branch: \"\"` to turn publishing off"
        )))
    }

    fn entry(&self, outcome: &Outcome) -> IndexEntry {
        IndexEntry {
            format: IndexEntry::FORMAT,
            name: self.identity.name.to_string(),
            pull_request: self.pull.number,
            title: self.pull.title.clone(),
            commit: self.context.head_sha.clone(),
            run_id: self.context.run_id,
            verdict: outcome.report.verdict,
            parity_rate: outcome.report.parity_rate,
            inventory_coverage: outcome.inventory_coverage(),
            published_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        }
    }

    /// The index with `entry` in it, or `None` when a run for a later push won the race to `folder`.
    fn index(
        &self,
        tip: &Snapshot<'_>,
        folder: &BranchPath,
        entry: &IndexEntry,
    ) -> Result<Option<String>, Error> {
        let row = |folder: &BranchPath, entry| IndexRow {
            folder: folder.as_str()[self.settings.dir.as_str().len() + 1..].to_owned(),
            entry,
        };
        let mut rows = vec![row(folder, entry.clone())];
        for (other_folder, bytes) in tip.files_named(&self.settings.dir, ENTRY_FILE)? {
            // One damaged entry must not stop every other pull request's report.
            let Ok(other) = serde_json::from_slice::<IndexEntry>(&bytes) else { continue };
            if other_folder == *folder {
                if other.commit != entry.commit && entry.run_id.is_some() && other.run_id > entry.run_id {
                    return Ok(None);
                }
            } else if other_folder != self.settings.dir {
                rows.push(row(&other_folder, other));
            }
        }
        parity_render::site_index(&self.context.repository, rows).map(Some).map_err(unrenderable)
    }

    fn locate(&self, site: Result<Site, Error>, folder: &BranchPath) -> Option<String> {
        let branch = self.settings.branch.as_str();
        let (url, advice) = match site {
            Ok(site) => (site.url_of(branch, folder), "Pages serves something else"),
            Err(Error::NotFound) => (None, "Pages is off"),
            Err(_) => return Site::usual(self.context, branch).url_of(branch, folder),
        };
        if url.is_none() {
            log::notice(&format!(
                "The report is in `{folder}` on the branch `{branch}`, but {advice}. To serve it, choose \
                 Settings, Pages, \"Deploy from a branch\", `{branch}` and `/ (root)`."
            ));
        }
        url
    }
}

impl Published {
    pub(super) fn request_build(&self, api: &Api) {
        let Some(url) = &self.url else { return };
        log::info(&format!("the report will be at {url} in about a minute"));
        match api.build_site(&self.commit) {
            Ok(()) => {}
            Err(Error::Denied) => {
                log::info("if it does not appear, give the job `pages: write` to request a build")
            }
            Err(error) => log::warning(&format!("cannot request a Pages build: {error}")),
        }
    }
}

/// Renders the book afresh: the one in the workspace could hold anything that a test put there.
fn write_folder(folder: &Path, outcome: &Outcome, entry: &IndexEntry) -> Result<(), Error> {
    parity_render::write_book(&outcome.report, folder).map_err(unrenderable)?;
    let report = match &outcome.file {
        Some(file) => std::fs::read(file)?,
        None => serde_json::to_vec_pretty(&outcome.report).map_err(unrenderable)?,
    };
    std::fs::write(folder.join("report.json"), report)?;
    Ok(std::fs::write(folder.join(ENTRY_FILE), serde_json::to_vec_pretty(entry).map_err(unrenderable)?)?)
}

fn unrenderable(error: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("cannot render it: {error}"))
}
