//! Finds the tests and cases that a row names. A name never matches by substring.

mod names;
mod result;
mod spelling;

use std::collections::{HashMap, HashSet};

use parity_model::report::{CaseReport, LayerReport, TestResult};

use self::names::Names;

pub(crate) use names::fits;
pub(crate) use result::{Found, Shown};

/// Comparing every unknown name with every known one would be quadratic.
const MAX_SUGGESTIONS: usize = 20;
/// What may stand between the names in a cell, the least likely to be part of a name first.
const LIST_MARKS: [char; 4] = ['\n', ';', '|', ','];
/// Reading a name in every way takes the square of its length.
const MAX_NAME_BYTES: usize = 2000;

#[derive(Default)]
pub(crate) struct Index<'a> {
    results: Vec<Found<'a>>,
    names: Names<'a>,
    cases: HashMap<&'a str, usize>,
    /// Titles whose beginning had to be inferred. They are the last resort.
    inferred: HashMap<&'a str, Vec<usize>>,
    suggestions: usize,
}

/// What a row names.
#[derive(Default)]
pub(crate) struct Named {
    /// Positions in the index.
    pub(crate) found: Vec<usize>,
    pub(crate) unknown: Vec<String>,
    pub(crate) is_inferred: bool,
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
        index.add_tests(tests.iter().copied());
        index.infer_titles(tests.iter().map(|(_, test)| *test));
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

    fn add_tests(&mut self, tests: impl Iterator<Item = (&'a str, &'a TestResult)>) {
        let mut known_scopes: HashMap<_, Vec<usize>> = HashMap::new();
        for (layer, test) in tests {
            let position = self.results.len();
            self.results.push(Found::Test { layer, test });
            for (path, title) in spelling::titles(test) {
                let scopes = known_scopes
                    .entry((&test.classname, &test.file, &test.suites, path))
                    .or_insert_with(|| {
                        spelling::scopes(test, path)
                            .into_iter()
                            .map(|words| self.names.scope(words))
                            .collect()
                    });
                scopes.iter().for_each(|scope| self.names.add(*scope, title, position));
            }
            if let Some(line) = test.line.filter(|_| !test.file.is_empty()) {
                let bare = self.names.scope(String::new());
                self.names.add(bare, format!("{}:{line}", test.file.trim_start_matches("./")), position);
            }
        }
    }

    /// A title is taken to begin after the outermost group, or after all the words that another test shares.
    fn infer_titles(&mut self, tests: impl Iterator<Item = &'a TestResult> + Clone) {
        let mut sharing: HashMap<&str, HashSet<&str>> = HashMap::new();
        for (groups, title) in tests.clone().flat_map(spelling::joined_titles) {
            sharing.entry(groups).or_default().extend(title.split(' ').next());
        }
        for (position, test) in tests.enumerate() {
            for (depth, (groups, title)) in spelling::joined_titles(test).enumerate() {
                if depth == 0 || sharing[groups].len() > 1 {
                    self.inferred.entry(title).or_default().push(position);
                }
            }
        }
    }

    fn add_case(&mut self, id: &'a str, names: Vec<String>, found: Found<'a>) {
        let (bare, position) = (self.names.scope(String::new()), self.results.len());
        names.into_iter().for_each(|name| self.names.add(bare, name, position));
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
        if let Some(found) = self.inferred.get(text) {
            named.is_inferred = true;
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

    pub(crate) fn suggest(&mut self, name: &str) -> Option<String> {
        self.suggestions += 1;
        (self.suggestions <= MAX_SUGGESTIONS && name.len() <= MAX_NAME_BYTES)
            .then(|| self.names.nearest(name))?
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
