//! Adds imported cases to a scenario file, and keeps all that is there. It does not know where they came from.
//!
//! A comment beside each case's name says what it was made from. So a case is recognised later, however it has been edited.

mod case;
mod fixtures;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use parity_diff::Identity;
use parity_files::{Diagnostic, files, store};

pub use self::case::{Content, NewCase, NewFile};
pub use self::fixtures::{FIXTURES, StagedFixtures};
use crate::derived::splice;
use crate::project::{self, Request};
use crate::scenario::Case;
use crate::values::Env;
use crate::yaml::{self, Node};

const EMPTY: &str = "\
# Cases from `parity import`. Edit them freely: importing again adds only what is new, and knows
# each case by the comment beside its name.
cases:
";
const MARK: &str = "# imported ";
const MARK_DIGITS: usize = 12;
/// With this many variables, the cases that have the same ones share them.
const MIN_SHARED_VARIABLES: usize = 4;

pub struct ImportedCase {
    /// It gets a number if another case has it.
    pub name: String,
    /// The same in each import of what it was made from.
    pub origin: Identity,
    pub case: NewCase,
    /// The [`Case::input_identity`] of it as it reads in the file.
    pub input: Identity,
}

pub struct ImportFile {
    path: PathBuf,
    text: String,
    /// The text without its cases.
    frame: String,
    names: HashSet<String>,
    marks: HashSet<String>,
    inputs: HashSet<Identity>,
}

/// How many cases and fixtures were new.
pub struct Added {
    pub cases: usize,
    pub fixtures: usize,
}

impl ImportFile {
    /// It is refused if it does not load in this project, or if cases cannot be added to it.
    pub fn open(request: &Request, path: &Path) -> Result<Self, Vec<Diagnostic>> {
        let text = if path.symlink_metadata().is_ok() {
            files::read_text(path).map_err(|it| vec![it])?
        } else {
            String::new()
        };
        let text = if text.trim().is_empty() { EMPTY.to_owned() } else { text };
        let in_file = |error: Diagnostic| vec![error.in_file(path)];
        let root = yaml::parse_one(&text).map_err(in_file)?.unwrap_or_else(Node::null);
        let has_cases = root.get("cases").is_some_and(|cases| !cases.is_null());
        let cases = if has_cases { project::read_cases(request, path, &text, None)? } else { Vec::new() };
        let marks = text.lines().filter_map(|line| Some(line.rsplit_once(MARK)?.1.trim().to_owned()));
        let file = Self {
            path: path.to_owned(),
            frame: without_cases(&text, &root),
            names: cases.iter().map(|case| case.family.as_ref().unwrap_or(&case.name).clone()).collect(),
            marks: marks.collect(),
            inputs: cases.iter().map(Case::input_identity).collect(),
            text,
        };
        let sample = item("sample", "", &NewCase::default(), None);
        yaml::parse_one(&splice::append(&file.text, "cases", &sample).map_err(in_file)?).map_err(in_file)?;
        project::read_cases(
            request,
            path,
            &splice::append(&file.frame, "cases", &sample).map_err(in_file)?,
            None,
        )?;
        Ok(file)
    }

    /// The case as a run would read it from this file, under the file's and the config's `defaults`.
    pub fn read(&self, request: &Request, new: &NewCase, staged: &StagedFixtures) -> Result<Case, String> {
        let text = splice::append(&self.frame, "cases", &item("imported", "", new, None))
            .map_err(|it| it.message)?;
        let cases = project::read_cases(request, &self.path, &text, Some(&staged.root));
        match <[Case; 1]>::try_from(
            cases.map_err(|errors| errors.into_iter().map(|it| it.message).collect::<String>())?,
        ) {
            Ok([case]) if case.runs.len() == 1 && case.only.is_none() => Ok(case),
            _ => Err("`defaults` give it `each`, `runs` or `only`".to_owned()),
        }
    }

    pub fn has(&self, origin: Identity) -> bool {
        self.marks.contains(&mark(origin))
    }

    /// Writes those of the cases that the file does not have yet, and their fixtures.
    pub fn add(
        mut self,
        cases: &[ImportedCase],
        staged: &StagedFixtures,
        project: &Path,
    ) -> Result<Added, Diagnostic> {
        let mut is_new =
            |it: &&ImportedCase| self.marks.insert(mark(it.origin)) && self.inputs.insert(it.input);
        let new: Vec<_> = cases.iter().filter(|it| is_new(it)).collect();
        let mut added = Added { cases: new.len(), fixtures: 0 };
        if new.is_empty() {
            return Ok(added);
        }
        let aliases = self.share_variables(&new)?;
        let mut lines = Vec::new();
        for ImportedCase { name, origin, case, .. } in &new {
            let mut names = [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
            let name = names.find(|name| self.names.insert(name.clone())).unwrap_or_default();
            // Cases stand apart.
            lines.extend((self.names.len() > 1).then(String::new));
            let alias = aliases.get(&case.env).map(String::as_str);
            lines.extend(item(&name, &format!("  {MARK}{}", mark(*origin)), case, alias));
        }
        let text = files::with_line_ends_of(&self.path, &splice::append(&self.text, "cases", &lines)?);
        let mut write = || {
            for name in new.iter().flat_map(|it| it.case.fixtures()) {
                added.fixtures += usize::from(staged.copy_to(project, name)?);
            }
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let real = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
            let read = |draft: &Path| yaml::parse_one(&files::read_text(draft)?);
            store::replace(&real, |file| file.write_all(text.as_bytes()), read)
        };
        write().map_err(|error| {
            Diagnostic::new(format!("the cases cannot be written: {}", files::describe(&error)))
                .in_file(&self.path)
                .help("check the folder, or name another file with `--to`")
        })?;
        Ok(added)
    }

    /// Writes each long set of variables that several cases have above the cases, and returns its alias.
    fn share_variables<'a>(
        &mut self,
        cases: &[&'a ImportedCase],
    ) -> Result<BTreeMap<&'a Env, String>, Diagnostic> {
        let (mut seen, mut aliases, mut lines) = (HashSet::new(), BTreeMap::new(), Vec::new());
        let mut names = (1..).map(|number| format!("env-{number}")).filter(|name| !self.text.contains(name));
        for env in cases.iter().map(|it| &it.case.env).filter(|env| env.len() >= MIN_SHARED_VARIABLES) {
            if !seen.insert(env) && !aliases.contains_key(env) {
                let name = names.next().unwrap_or_default();
                lines.extend(case::env_lines(&format!("x-{name}: &{name}"), env));
                aliases.insert(env, name);
            }
        }
        let root = yaml::parse_one(&self.text)?.unwrap_or_else(Node::null);
        let mut all: Vec<_> = self.text.lines().map(str::to_owned).collect();
        let at = lines_of_cases(&root).map_or(all.len(), |(first, _)| first);
        all.splice(at..at, lines);
        self.text = all.join("\n") + "\n";
        Ok(aliases)
    }
}

fn mark(origin: Identity) -> String {
    format!("{:.MARK_DIGITS$}", origin.to_hex())
}

fn item(name: &str, comment: &str, new: &NewCase, env_alias: Option<&str>) -> Vec<String> {
    let heading = format!("- name: {}{comment}", case::scalar(name));
    [heading].into_iter().chain(case::indented(new.lines(env_alias))).collect()
}

/// The index of the line of `cases`, and that of the next key's.
fn lines_of_cases(root: &Node) -> Option<(usize, Option<usize>)> {
    let mut keys = root.as_map()?.iter().map(|(key, _)| key).skip_while(|key| key.as_text() != Some("cases"));
    Some((keys.next()?.position.line - 1, keys.next().map(|key| key.position.line - 1)))
}

fn without_cases(text: &str, root: &Node) -> String {
    let (first, next) = lines_of_cases(root).unwrap_or((0, Some(0)));
    let others =
        text.lines().enumerate().filter(|(at, _)| *at < first || next.is_some_and(|next| *at >= next));
    others.flat_map(|(_, line)| [line, "\n"]).collect()
}
