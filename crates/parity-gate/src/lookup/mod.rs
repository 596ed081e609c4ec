//! Finds the tests and cases that a row names. A name never matches by substring.

mod names;
mod result;
mod spelling;

use std::collections::{HashMap, HashSet};

pub use names::fits;
use parity_report::{CaseReport, LayerReport, TestResult, TestStatus};
pub(crate) use result::{Found, Shown};

use self::names::Names;

/// Comparing every unknown name with every known one would be quadratic.
const MAX_SUGGESTIONS: usize = 20;
/// What may stand between the names in a cell, the least likely to be part of a name first.
pub(crate) const LIST_MARKS: [char; 4] = ['\n', ';', '|', ','];
/// Reading a name in every way takes the square of its length.
const MAX_NAME_BYTES: usize = 2000;

#[derive(Default)]
pub(crate) struct Index<'a> {
    results: Vec<Found<'a>>,
    names: Names<'a>,
    /// The group of the names that have no scope.
    bare: usize,
    cases: HashMap<&'a str, usize>,
    suggestions: usize,
}

/// What a row names.
#[derive(Default)]
pub(crate) struct Named {
    /// Positions in the index.
    pub(crate) found: Vec<usize>,
    pub(crate) unknown: Vec<String>,
}

impl<'a> Index<'a> {
    /// `unselected` has the names of each case that this run left out, beginning with its id.
    pub(crate) fn new(
        layers: &'a [LayerReport],
        cases: &'a [CaseReport],
        unselected: impl Iterator<Item = &'a Vec<String>>,
        nightly_cases: &[String],
    ) -> Self {
        let mut index = Self::default();
        let mut tests = Vec::new();
        for layer in layers {
            let own = layer.steps.iter().flat_map(|step| &step.tests).flat_map(TestResult::with_subtests);
            tests.extend(own.map(|test| (layer.name.as_str(), test)));
        }
        index.bare = index.names.group(vec![String::new()]);
        index.add_tests(&tests);
        let nightly: HashSet<_> = nightly_cases.iter().collect();
        for case in cases {
            index.add_case(
                &case.id,
                case.names(),
                Found::Case { case, is_nightly: nightly.contains(&case.id) },
            );
        }
        for (id, names) in unselected.filter_map(|names| Some((names.first()?, names))) {
            index.add_case(id, names.clone(), Found::Unselected(id));
        }
        index
    }

    fn add_tests(&mut self, tests: &[(&'a str, &'a TestResult)]) {
        let mut groups = HashMap::new();
        // Neighbours mostly share their group, and comparing is quicker than hashing.
        let mut last = None;
        let ran = tests.iter().filter(|(_, test)| test.status != TestStatus::Skipped);
        let with_results: HashSet<_> = ran
            .flat_map(|(_, test)| spelling::go_parents(test).map(|parent| (&test.classname, parent)))
            .collect();
        for &(layer, test) in tests {
            let position = self.results.len();
            self.results.push(Found::Test { layer, test });
            // Go passes a test whose subtests were all skipped.
            let idle = spelling::go_parents(test)
                .filter(|parent| !with_results.contains(&(&test.classname, parent)));
            for (path, title) in spelling::titles(test).into_iter().chain(idle.map(|parent| ("", parent))) {
                let key = (&test.classname, &test.file, &test.suites, path);
                let group = match last {
                    Some((known, group)) if known == key => group,
                    _ => *groups.entry(key).or_insert_with(|| self.names.group(spelling::scopes(test, path))),
                };
                last = Some((key, group));
                self.names.add(group, title, position);
            }
            if let Some(line) = test.line
                && !test.file.is_empty()
            {
                self.names.add(self.bare, format!("{}:{line}", test.file.trim_start_matches("./")), position);
            }
        }
    }

    fn add_case(&mut self, id: &'a str, names: Vec<String>, found: Found<'a>) {
        let position = self.results.len();
        names.into_iter().for_each(|name| self.names.add(self.bare, name, position));
        self.cases.insert(id, position);
        self.results.push(found);
    }

    pub(crate) fn get(&self, position: usize) -> Found<'a> {
        self.results[position]
    }

    /// Everything that a `test_id` fits, and the cases with these ids.
    pub(crate) fn find(&mut self, cell: &str, cases: &[String]) -> Named {
        let mut named = Named::default();
        if !cell.is_empty() {
            self.find_list(cell, &LIST_MARKS, &mut named);
        }
        for id in cases {
            match self.cases.get(id.as_str()) {
                Some(position) => named.found.push(*position),
                None => named.unknown.push(id.clone()),
            }
        }
        named.found.sort_unstable();
        named.found.dedup();
        named
    }

    /// Text is split only if it is not a name as a whole.
    fn find_list(&mut self, text: &str, marks: &[char], named: &mut Named) {
        let forms = if text.len() <= MAX_NAME_BYTES { spelling::respellings(text) } else { Vec::new() };
        if let Some(found) = forms.iter().map(|form| self.names.exact(form)).find(|found| !found.is_empty()) {
            return named.found.extend(found);
        }
        for (used, mark) in marks.iter().enumerate() {
            let items = items(text, *mark);
            if items.first().is_some_and(|first| *first != text) {
                return items.into_iter().for_each(|item| self.find_list(item, &marks[used + 1..], named));
            }
        }
        let before = named.found.len();
        if text.contains('*') {
            named.found.extend(forms.iter().flat_map(|form| self.names.glob(form)));
        }
        named.unknown.extend((named.found.len() == before).then(|| text.to_owned()));
    }

    /// Whether it is all but the id of a case of the same tier. Every case is known, even one that did not run.
    pub(crate) fn is_slip_for_a_case(&self, name: &str) -> bool {
        let Some((tier, own)) = name.split_once('/') else { return false };
        let siblings = self.cases.keys().filter_map(|id| id.strip_prefix(tier)?.strip_prefix('/'));
        name.len() <= MAX_NAME_BYTES && parity_files::nearest(own, siblings).is_some()
    }

    pub(crate) fn suggest(&mut self, name: &str) -> Option<String> {
        self.suggestions += 1;
        (self.suggestions <= MAX_SUGGESTIONS && name.len() <= MAX_NAME_BYTES)
            .then(|| self.ending_in(name).or_else(|| self.names.nearest(name)))?
    }

    /// The full title of a test whose last words these are.
    fn ending_in(&self, words: &str) -> Option<String> {
        self.results.iter().find_map(|found| match found {
            Found::Test { test, .. } if test.name.strip_suffix(words)?.ends_with(' ') => {
                Some(test.name.clone())
            }
            _ => None,
        })
    }
}

/// Splits at a mark, except within a test's parameters.
fn items(text: &str, mark: char) -> Vec<&str> {
    let mut depth = 0usize;
    let pieces = text.split(|character| {
        match character {
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == mark && (depth == 0 || mark == '\n')
    });
    pieces.map(str::trim).filter(|item| !item.is_empty()).collect()
}
