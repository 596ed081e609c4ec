//! The project's files that hold one case on each line.

use std::collections::HashMap;
use std::path::PathBuf;

use parity_diff::Identity;
use parity_files::{Diagnostic, files};
use serde::de::DeserializeOwned;

use super::inputs::Inputs;
use crate::yaml::Node;

/// The most cases that one written case may make.
pub(super) const MAX_CASES: usize = 100_000;
const MAX_LABEL_CHARACTERS: usize = 80;

#[derive(Debug)]
pub(super) struct DataFile {
    pub(super) path: PathBuf,
    pub(super) text: String,
}

impl DataFile {
    /// `node` names it.
    pub(super) fn open(node: &Node, what: &str, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let path = inputs.read(node, what)?.path;
        Ok(Self { text: files::read_text(&path)?, path })
    }

    /// The lines that are not blank, each with its number.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
    }

    /// Refuses a file with no cases or too many, and two cases with one label. Each label comes with its line.
    pub(super) fn check<'a>(
        &self,
        labels: impl ExactSizeIterator<Item = (usize, &'a str)>,
        fix_for_twins: &str,
    ) -> Result<(), Diagnostic> {
        let refuse = |message: String, line| Diagnostic::new(message).on_line(line).in_file(&self.path);
        match labels.len() {
            0 => Err(refuse("this file gives no case, so it would prove nothing".to_owned(), 1)
                .help("add a line for each case")),
            count if count > MAX_CASES => {
                Err(refuse(format!("this file gives more than the limit of {MAX_CASES} cases"), 1)
                    .help("split it"))
            }
            count => {
                let mut lines = HashMap::with_capacity(count);
                { labels }.try_for_each(|(line, label)| match lines.insert(label, line) {
                    None => Ok(()),
                    Some(first) => {
                        Err(refuse(format!("`{label}` already names the case on line {first}"), line)
                            .help(fix_for_twins))
                    }
                })
            }
        }
    }
}

/// One line of a JSONL file.
pub(super) fn parse_json<T: DeserializeOwned>(line: &str) -> Result<T, Diagnostic> {
    serde_json::from_str(line).map_err(|error| {
        let cause = error.to_string();
        Diagnostic::new(format!(
            "this line is not JSON: {}",
            cause.split(" at line ").next().unwrap_or_default()
        ))
        .help("write one whole JSON value on each line, as `jq -c '.[]'` does with a list")
    })
}

/// Names a case by its own input, so that adding one renames no other. The end of a long one gives way to a digest.
pub(super) fn label_of(input: &str) -> String {
    match input.char_indices().nth(MAX_LABEL_CHARACTERS) {
        None => input.to_owned(),
        Some((end, _)) => format!("{}~{:.12}", &input[..end], Identity::of([input]).to_hex()),
    }
}
