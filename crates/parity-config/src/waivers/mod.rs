//! The waivers file. Each waiver is one decision, and lets only the exact differences that it lists through.

mod edit;
mod entry;
mod lines;
mod read;
mod renames;
mod write;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub use edit::Edit;
pub use entry::{CaseDigests, Decision, Example, NewWaiver};
use parity_files::{Diagnostic, files, store};
use parity_report::{SourceLine, WaiverReport};
pub(crate) use read::form;
pub use renames::input_digest;

use self::entry::{Entry, Layout};
use crate::scenario::Case;

#[derive(Debug, Default)]
pub struct Waivers {
    pub path: PathBuf,
    /// The path as reports show it.
    pub name: String,
    /// `None` when there is no file.
    pub(crate) text: Option<String>,
    entries: Vec<Entry>,
    /// One for each case of each entry. None of them has been checked yet.
    all: Vec<WaiverReport>,
    by_case: HashMap<String, Vec<usize>>,
}

impl Waivers {
    pub(crate) fn load(path: PathBuf, name: String) -> Result<Self, Vec<Diagnostic>> {
        let text = path
            .symlink_metadata()
            .is_ok()
            .then(|| files::read_text(&path))
            .transpose()
            .map_err(|error| vec![error])?;
        let entries = text.as_deref().map(read::parse).transpose()?.unwrap_or_default();
        let each = entries.iter().flat_map(|entry| entry.cases.iter().map(move |case| (entry, case)));
        let all: Vec<_> = each.map(|(entry, case)| report(entry, case, &name)).collect();
        Ok(Self { path, name, text, entries, by_case: by_case(&all), all })
    }

    /// Gives the waivers of each case that `is_gone` to the one among `cases` that has its input.
    pub(crate) fn follow_renames(&mut self, cases: &[&Case], is_gone: impl Fn(&str) -> bool) {
        let written: Vec<_> = self.entries.iter().flat_map(|entry| &entry.cases).collect();
        for (index, id) in renames::find(&written, cases, is_gone) {
            let waiver = &mut self.all[index];
            waiver.renamed_from = Some(std::mem::replace(&mut waiver.case, id.to_owned()));
        }
        self.by_case = by_case(&self.all);
    }

    pub fn all(&self) -> &[WaiverReport] {
        &self.all
    }

    pub fn of_case(&self, id: &str) -> impl Iterator<Item = &WaiverReport> {
        self.by_case.get(id).into_iter().flatten().map(|index| &self.all[*index])
    }

    /// The digests of the differences that are waived today, for whichever case.
    pub fn digests_in_force(&self, today: &str) -> HashSet<&str> {
        self.in_force(today).flat_map(WaiverReport::digests).map(String::as_str).collect()
    }

    /// The ids of the causes of which some difference is waived today. An entry of version 1 names no cause.
    pub fn causes_in_force(&self, today: &str) -> HashSet<&str> {
        self.in_force(today).filter_map(|waiver| waiver.cause.as_deref()).collect()
    }

    fn in_force(&self, today: &str) -> impl Iterator<Item = &WaiverReport> {
        self.all.iter().filter(move |waiver| !waiver.has_expired(today))
    }

    /// The file's text after the change, or `None` if it stays as it is.
    pub fn edited(&self, edit: &Edit<'_>) -> Result<Option<String>, Diagnostic> {
        edit::apply(self.text.as_deref(), &self.entries, edit).map_err(|error| error.in_file(&self.path))
    }

    /// Replaces the file whole or not at all, with the line ends that it had. `text` is from [`Self::edited`].
    pub fn save(&self, text: &str) -> std::io::Result<()> {
        let text = files::with_line_ends_of(&self.path, text);
        // A link stays a link.
        let path = self.path.canonicalize().unwrap_or(self.path.clone());
        store::replace(&path, |file| file.write_all(text.as_bytes()), files::read_text)
    }
}

fn by_case(all: &[WaiverReport]) -> HashMap<String, Vec<usize>> {
    let mut by_case: HashMap<String, Vec<usize>> = HashMap::new();
    all.iter().enumerate().for_each(|(index, it)| by_case.entry(it.case.clone()).or_default().push(index));
    by_case
}

fn report(entry: &Entry, case: &CaseDigests, file: &str) -> WaiverReport {
    let Decision { cause, reason, class, owner, expires } = entry.decision.clone();
    let (target, path) = match &entry.layout {
        Layout::Single { target, path } => (target.clone(), path.clone()),
        Layout::List { .. } => (String::new(), "$".to_owned()),
    };
    let mut digests = case.digests.iter().cloned();
    WaiverReport {
        case: case.case.clone(),
        target,
        path,
        digest: digests.next().unwrap_or_default(),
        more_digests: digests.collect(),
        cause,
        title: entry.title.clone(),
        reason,
        class,
        owner,
        expires,
        source: SourceLine { file: file.to_owned(), line: entry.line },
        ..WaiverReport::default()
    }
}
