//! Adds up what several records say of the same files. A line or a function is reached if any of them says so.

use std::collections::BTreeMap;

use parity_report::{FileCoverage, FunctionCoverage};

#[derive(Default)]
pub(super) struct Tally(BTreeMap<String, FileTally>);

#[derive(Default)]
pub(super) struct FileTally {
    lines: BTreeMap<usize, bool>,
    /// By their first line, so that the instances of a generic function are one.
    functions: BTreeMap<usize, Function>,
}

struct Function {
    name: String,
    last_line: Option<usize>,
    is_reached: bool,
}

impl Tally {
    pub(super) fn file(&mut self, name: String) -> &mut FileTally {
        self.0.entry(name).or_default()
    }

    pub(super) fn add(&mut self, more: &FileCoverage) {
        let file = self.file(more.file.clone());
        more.reached.iter().for_each(|line| file.line(*line, true));
        more.unreached.iter().for_each(|line| file.line(*line, false));
        for function in &more.functions {
            file.function(&function.name, (function.first_line, Some(function.last_line)), function.reached);
        }
    }

    /// Those that hold code.
    pub(super) fn into_files(self) -> Vec<FileCoverage> {
        let files = self.0.into_iter().filter(|(_, file)| !file.lines.is_empty());
        files.map(|(name, file)| file.finish(name)).collect()
    }
}

impl FileTally {
    pub(super) fn line(&mut self, number: usize, is_reached: bool) {
        // Some tools give an empty file a line 0.
        if number > 0 {
            *self.lines.entry(number).or_default() |= is_reached;
        }
    }

    pub(super) fn function(
        &mut self,
        name: &str,
        (first, last_line): (usize, Option<usize>),
        is_reached: bool,
    ) {
        let new = || Function { name: name.to_owned(), last_line, is_reached };
        self.functions.entry(first).or_insert_with(new).is_reached |= is_reached;
    }

    fn finish(self, file: String) -> FileCoverage {
        let lines = |wanted| self.lines.iter().filter(move |(_, it)| **it == wanted).map(|(line, _)| *line);
        let mut later = self.functions.keys().skip(1);
        let functions = self.functions.iter().map(|(first_line, function)| {
            // One whose end is not given goes on to the last code before the next.
            let next = later.next().copied().unwrap_or(usize::MAX);
            let last_code = || self.lines.range(..next).next_back().map(|(line, _)| *line);
            FunctionCoverage {
                name: function.name.clone(),
                first_line: *first_line,
                last_line: function.last_line.or_else(last_code).unwrap_or_default().max(*first_line),
                reached: function.is_reached,
            }
        });
        let functions = functions.collect();
        FileCoverage { file, reached: lines(true).collect(), unreached: lines(false).collect(), functions }
    }
}
