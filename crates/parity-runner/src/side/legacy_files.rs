//! The files of the project that are legacy. A candidate that used them would prove nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use parity_config::command;
use parity_config::scenario::{self, Case, InputContent, PlacedItem, Run};
use parity_diff::Identity;
use parity_files::paths;
use parity_report::Which;

use super::words::{is_wildcard, with_jars};
use super::{Prepared, Session, copies};

/// Real paths, with no link in them.
#[derive(Default)]
pub(crate) struct LegacyFiles {
    pub(crate) forbidden: Vec<PathBuf>,
    /// What the candidate may use even so, inside a forbidden folder.
    pub(crate) readable: Vec<PathBuf>,
}

impl Session<'_> {
    /// With the copies of them that the candidate's folders hold, now that it is built.
    pub(crate) fn legacy_files(&self, case: &Case, run: &Run) -> LegacyFiles {
        let copies = self.copies_of_legacy.get_or_init(|| {
            let programs = self.less_what_is_shared(Vec::new(), &Case::default(), &Run::default()).forbidden;
            let own = self.sides[Which::Candidate].files(&Run::default()).into_iter();
            let folders =
                own.filter_map(|path| if path.is_dir() { Some(path) } else { path.parent().map(Into::into) });
            // A refactoring leaves most files as they were.
            let has_checkout = self.sides.iter().any(|it| it.side.git_ref.is_some());
            copies::copies_of(
                &programs,
                &Vec::from_iter(folders.filter(|_| !has_checkout).collect::<BTreeSet<_>>()),
            )
        });
        self.less_what_is_shared(copies.clone(), case, run)
    }

    /// Legacy's own files and `more`, less those that the candidate or the case names.
    fn less_what_is_shared(&self, more: Vec<PathBuf>, case: &Case, run: &Run) -> LegacyFiles {
        let [legacy, candidate] = &self.sides;
        let (own, own_search) = (candidate.files(run), candidate.searched(run));
        let is_shared =
            |folder: &PathBuf| own.iter().any(|file| file.starts_with(folder)) || own_search.contains(folder);
        let mut forbidden = [legacy.files(run), more].concat();
        forbidden.extend(legacy.searched(run).into_iter().filter(|folder| !is_shared(folder)));
        // Without its checkout, the paths of a side from another commit lead to today's files.
        let is_absent = legacy.side.git_ref.is_some() && legacy.report.commit.is_none();
        if forbidden.is_empty() || is_absent || case.options.allow.legacy {
            return LegacyFiles::default();
        }
        let invocation = &run.sides[Which::Candidate];
        let (search_paths, variables): (Vec<_>, Vec<_>) = candidate
            .side
            .env
            .iter()
            .chain(&invocation.env)
            .partition(|(name, _)| command::is_search_path(name));
        let laid = case.files.iter().filter_map(|placed| match &placed.item {
            PlacedItem::Link(text) | PlacedItem::File { content: InputContent::Text(text), .. } => Some(text),
            _ => None,
        });
        let inputs = invocation.argv.iter().chain(&run.pipeline).chain(laid);
        let inputs = inputs.chain(variables.into_iter().map(|(_, value)| value));
        let mut readable = candidate.existing(inputs.flat_map(|text| mentions(text)));
        // A program that is given a folder reads all that is in it.
        forbidden.retain(|file| !readable.iter().any(|input| file.starts_with(input)));
        readable.extend(own);
        forbidden.retain(|file| !readable.contains(file));
        // A search path is often shared, and leads the candidate to legacy by accident.
        let searched = candidate.existing(search_paths.into_iter().flat_map(|(_, value)| mentions(value)));
        readable.extend(searched.into_iter().chain(own_search).filter(|folder| !forbidden.contains(folder)));
        readable.retain(|path| forbidden.iter().any(|folder| path.starts_with(folder)));
        LegacyFiles { forbidden, readable }
    }

    /// Each of legacy's files, as messages name it, with a digest of what is there now.
    pub(crate) fn legacy_digests(&self) -> Vec<(String, Option<Identity>)> {
        let files = self.less_what_is_shared(Vec::new(), &Case::default(), &Run::default());
        let is_alone = |file: &&PathBuf| !files.readable.iter().any(|path| path.starts_with(file));
        let digest = |file: &PathBuf| (self.name_of(file), scenario::identify(file).ok());
        files.forbidden.iter().filter(is_alone).filter(|file| !is_compiled_python(file)).map(digest).collect()
    }

    pub(crate) fn name_of(&self, legacy_file: &Path) -> String {
        paths::relative(&self.sides[Which::Legacy].root, legacy_file)
    }
}

impl Prepared<'_> {
    /// Its `artifact`, and the project's files and folders that its command names.
    fn files(&self, run: &Run) -> Vec<PathBuf> {
        let named = self.named(run).filter(|path| !is_wildcard(path));
        let mut files = self.existing(named.chain(self.side.artifact.as_deref()));
        files.extend(files.clone().iter().flat_map(|file| compiled_python(file)));
        files.sort();
        files.dedup();
        files
    }

    /// What it is given to search: all on its own search paths, such as `PYTHONPATH`, and the jars of Java's `lib/*`.
    fn searched(&self, run: &Run) -> Vec<PathBuf> {
        self.existing(self.search_paths().chain(self.named(run).filter(|path| is_wildcard(path))))
    }

    fn named<'r>(&'r self, run: &'r Run) -> impl Iterator<Item = &'r str> {
        let own_command = run.sides[self.which].command.as_ref();
        // A case that starts another program in legacy's place does not free legacy itself.
        let usual =
            self.side.commands().filter(move |_| own_command.is_none() || self.which == Which::Legacy);
        let entries = own_command.into_iter().chain(usual).flat_map(|words| command::entries(words));
        entries.flat_map(|entry| command::path_in_project(entry).into_iter().chain(mentions(entry)))
    }

    /// The entries of its own search paths, relative to its root.
    pub(super) fn search_paths(&self) -> impl Iterator<Item = &str> {
        let paths = self.side.env.iter().filter(|(name, _)| command::is_search_path(name));
        paths.flat_map(|(_, value)| value.split(':')).flat_map(mentions)
    }

    /// Those that lie inside the repository, and do not hold the whole project.
    fn existing<'p>(&self, relative: impl Iterator<Item = &'p str>) -> Vec<PathBuf> {
        let real =
            relative.flat_map(|path| with_jars(self.root.join(path))).flat_map(|path| path.canonicalize());
        real.filter(|path| !self.root.starts_with(path) && path.starts_with(paths::repository(&self.root)))
            .collect()
    }
}

/// What may follow `$PROJECT_ROOT/` as a path: the rest of the text, and the rest of the word.
fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let rests = text.split("PROJECT_ROOT").skip(1);
    rests.filter_map(|rest| rest.trim_start_matches(['}', '"']).strip_prefix('/')).flat_map(|rest| {
        [rest, rest.split(|it: char| it.is_whitespace() || "\"':;,|)<>".contains(it)).next().unwrap_or(rest)]
    })
}

/// Python imports these without opening the source.
fn compiled_python(source: &Path) -> Vec<PathBuf> {
    let cache = source.extension().filter(|it| *it == "py").map(|_| source.with_file_name("__pycache__"));
    let compiled = cache.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    compiled.filter(|file| file.file_prefix() == source.file_stem()).collect()
}

fn is_compiled_python(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "pyc")
}
