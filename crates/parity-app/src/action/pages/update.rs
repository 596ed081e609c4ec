//! Works out one commit to the site from what the branch holds.

use std::time::SystemTime;

use parity_github::{BranchPath, Change, Context, Error, Event, Run, Snapshot};
use parity_render::Files;
use parity_render::site::{Entry, Listed, Push, Site};
use serde_json::Value;

use super::layout::{self, ENTRY_FILE};
use super::retention::Retention;
use crate::action::log::JobLog;
use crate::action::outcome::ActionOutcome;
use crate::outputs::REPORT;

/// GitHub warns of a larger file, and refuses one of twice the size.
const MAX_STORED_REPORT_BYTES: usize = 50 << 20;
const MAX_FOLDER_BYTES: u64 = 200_000_000;
/// The fields of a report that differ in each run.
const VARYING_FIELDS: [&str; 6] =
    ["started_at", "duration_ms", "peak_memory_bytes", "memory_is_upper_bound", "performance", "checksum"];
/// Those that only say how it compares with its base.
const LABEL_FIELDS: [&str; 3] = ["base", "change", "changes"];

pub(super) struct Update<'a> {
    pub(super) context: &'a Context,
    pub(super) dir: &'a BranchPath,
    pub(super) site: Site<'a>,
    /// The report's own, within `dir`.
    pub(super) folder: &'a str,
    pub(super) default_branch: Option<&'a str>,
    pub(super) retention: Retention<'a>,
    pub(super) log: JobLog<'a>,
}

impl Update<'_> {
    /// Also says whether the folder is this run's afterwards, which it is not once a later run has had it.
    pub(super) fn adding(
        &self,
        tip: &Snapshot<'_>,
        outcome: &ActionOutcome,
    ) -> Result<(Option<Change>, bool), Error> {
        let (old, mut listed) = self.listed(tip)?;
        let mut new = self.list(self.folder, self.entry(outcome));
        let message = format!("Publish parity/{} for {}", self.retention.name, self.context.run.commit);
        let (is_own, mut files, mut removed) = match old {
            Some(old) if self.repeats(tip, &old.entry, (&new.entry, outcome))? => {
                listed.push(old);
                return Ok((Some(self.change(message, Vec::new(), listed, Files::new())?), true));
            }
            Some(mut old) if run_of(&old.entry.latest).supersedes(&self.context.run) => {
                // A branch's trend has a point for each push, in whatever order their runs end.
                if old.entry.branch.is_none() {
                    return Ok((None, false));
                }
                old.entry.remember([new.entry.latest]);
                new = old;
                (false, Files::new(), Vec::new())
            }
            old => {
                let former = layout::former_folder(self.retention.name, self.folder);
                let old = old.or_else(|| listed.extract_if(.., |it| it.folder == former).next());
                new.entry.remember(old.iter().flat_map(|old| old.entry.pushes()).cloned());
                (true, self.report_files(outcome, &mut new)?, old.into_iter().map(|old| old.folder).collect())
            }
        };
        removed.extend(is_own.then(|| self.folder.to_owned()));
        files.push((
            format!("{}/{ENTRY_FILE}", self.folder),
            serde_json::to_vec_pretty(&new.entry).map_err(unrenderable)?,
        ));
        listed.push(new);
        Ok((Some(self.change(message, removed, listed, files)?), is_own))
    }

    /// Whether the site already says all that this run found. Each night's run is news, since its history shows that it ran.
    fn repeats(
        &self,
        tip: &Snapshot<'_>,
        old: &Entry,
        (new, outcome): (&Entry, &ActionOutcome),
    ) -> Result<bool, Error> {
        // A branch's base is its own last report, so a run that is repeated has other labels than the first.
        let ignores_labels = new.branch.is_some();
        let about = |it: &Entry| (it.latest.commit.clone(), it.title.clone(), it.fork);
        if new.nightly || about(old) != about(new) || (!ignores_labels && old.changes != new.changes) {
            return Ok(false);
        }
        let stored = tip.file(self.dir, &format!("{}/{REPORT}", self.folder))?.unwrap_or_default();
        let is_ignored =
            |name: &str| VARYING_FIELDS.contains(&name) || (ignores_labels && LABEL_FIELDS.contains(&name));
        let [old, new] = [stored, outcome.json()?]
            .map(|json| Some(without_fields(serde_json::from_slice(&json).ok()?, is_ignored)));
        Ok(old.is_some() && old == new)
    }

    /// `None` when there is nothing to remove.
    pub(super) fn removing(&self, tip: &Snapshot<'_>) -> Result<Option<Change>, Error> {
        let (old, listed) = self.listed(tip)?;
        let remove = |old: Listed| {
            self.change(format!("Remove {}", old.folder), vec![old.folder], listed, Files::new())
        };
        old.map(remove).transpose()
    }

    /// What is in the report's own folder, and in the others.
    fn listed(&self, tip: &Snapshot<'_>) -> Result<(Option<Listed>, Vec<Listed>), Error> {
        let mut listed = Vec::new();
        for (path, bytes) in tip.files(self.dir, |path| layout::folder_with_entry(path).is_some())? {
            // One damaged entry must not stop every other report.
            match (layout::folder_with_entry(path.as_str()), serde_json::from_slice(&bytes)) {
                (Some(folder), Ok(entry)) => listed.push(self.list(folder, entry)),
                _ => self
                    .log
                    .info(&format!("`{}/{path}` cannot be read, so the site does not list it", self.dir)),
            }
        }
        let own = listed.iter().position(|it| it.folder == self.folder).map(|at| listed.remove(at));
        Ok((own, listed))
    }

    fn list(&self, folder: &str, entry: Entry) -> Listed {
        let is_headline =
            entry.branch.is_some() && entry.branch.as_deref() == self.default_branch && !entry.nightly;
        Listed { folder: folder.to_owned(), entry, is_headline }
    }

    fn entry(&self, outcome: &ActionOutcome) -> Entry {
        let (mut entry, run) = (Entry::of(&outcome.report), self.context.run.clone());
        let published_at = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        entry.latest = Push {
            commit: run.commit,
            run_id: run.id,
            started_at: run.started_at,
            published_at,
            ..entry.latest
        };
        self.retention.name.clone_into(&mut entry.name);
        match self.context.event.clone() {
            Event::PullRequest(pull) => Entry {
                pull_request: Some(pull.number),
                fork: self.context.is_from_fork,
                title: pull.title,
                ..entry
            },
            Event::Branch { name, is_nightly } => {
                Entry { branch: Some(name.clone()), nightly: is_nightly, title: name, ..entry }
            }
            Event::Commit { .. } | Event::Proposal { .. } => entry,
        }
    }

    /// Renders the book afresh: the one in the workspace could hold anything that a test put there.
    fn report_files(&self, outcome: &ActionOutcome, listed: &mut Listed) -> Result<Files, Error> {
        let mut files = self.site.report_files(&outcome.report, listed).map_err(unrenderable)?;
        let json = outcome.json()?;
        if json.len() <= MAX_STORED_REPORT_BYTES {
            listed.entry.bytes += json.len() as u64;
            files.push((format!("{}/{REPORT}", self.folder), json));
        }
        if listed.entry.bytes > MAX_FOLDER_BYTES {
            return Err(Error::Invalid(format!(
                "its pages exceed the limit of {} MB",
                MAX_FOLDER_BYTES / 1_000_000
            )));
        }
        Ok(files)
    }

    fn change(
        &self,
        message: String,
        mut removed: Vec<String>,
        mut listed: Vec<Listed>,
        mut files: Files,
    ) -> Result<Change, Error> {
        // Until the default branch is known, any branch may be it.
        let is_safe = |it: &Listed| {
            it.folder == self.folder || (self.default_branch.is_none() && it.entry.branch.is_some())
        };
        removed.extend(self.retention.prune(&mut listed, is_safe));
        files.extend(self.site.root_files(&listed).map_err(unrenderable)?);
        let placed = |path: &str| {
            BranchPath::new(path)
                .map(|path| self.dir.join(&path))
                .ok_or_else(|| unrenderable(format!("`{path}` is not a plain path")))
        };
        Ok(Change {
            message,
            removed: removed.iter().map(|folder| placed(folder)).collect::<Result<_, _>>()?,
            files: files
                .into_iter()
                .map(|(path, content)| Ok((placed(&path)?, content)))
                .collect::<Result<_, Error>>()?,
        })
    }
}

fn without_fields(mut report: Value, is_ignored: impl Fn(&str) -> bool) -> Value {
    let mut left = vec![&mut report];
    while let Some(value) = left.pop() {
        match value {
            Value::Array(items) => left.extend(items),
            Value::Object(fields) => {
                fields.retain(|name, _| !is_ignored(name));
                left.extend(fields.values_mut());
            }
            _ => {}
        }
    }
    report
}

fn run_of(push: &Push) -> Run {
    Run { commit: push.commit.clone(), id: push.run_id, started_at: push.started_at.clone() }
}

fn unrenderable(error: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("cannot render it: {error}"))
}
