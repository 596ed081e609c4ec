//! Adds and removes waivers, and leaves every other line of the file as it was.

use std::collections::HashSet;

use parity_files::{Diagnostic, files, store};
use parity_report::{WaiverClass, WaiverReport};
use serde::Serialize;

use super::{VERSION, Waivers, parse};

const HEADING: &str =
    "# Written by `parity accept`. A waiver covers only the difference that has its digest.\n";
const USUAL_INDENT: &str = "  ";

#[derive(Debug, Serialize)]
pub struct NewWaiver<'a> {
    pub case: &'a str,
    pub target: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<&'a str>,
    /// The two values are there for the reviewer, and are never matched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legacy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate: Option<String>,
    pub digest: &'a str,
    pub reason: &'a str,
    pub class: WaiverClass,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<&'a str>,
}

impl Waivers {
    /// The file's text after the change.
    pub fn edited(&self, removed: &[&WaiverReport], added: &[NewWaiver<'_>]) -> Result<String, Diagnostic> {
        let old = self.text.as_deref().unwrap_or(HEADING);
        let mut lines: Vec<&str> = old.lines().collect();
        let first_line = self.all.first().map(|first| lines[extent(&lines, first.source.line - 1).start]);
        let indent = first_line.map_or(USUAL_INDENT, |line| &line[..line.len() - line.trim_start().len()]);
        let removed: HashSet<_> = removed.iter().map(|waiver| (&waiver.case, &waiver.digest)).collect();
        let is_removed = |waiver: &&WaiverReport| removed.contains(&(&waiver.case, &waiver.digest));
        let extents: Vec<_> = self.all.iter().map(|waiver| extent(&lines, waiver.source.line - 1)).collect();
        let list_key = lines.iter().position(|line| has_key(line, "waivers"));
        let bare_key = list_key
            .map(|at| {
                [" []", " null", " ~"]
                    .iter()
                    .fold(lines[at].to_owned(), |line, empty| line.replacen(&format!(":{empty}"), ":", 1))
            })
            .unwrap_or_default();
        list_key.into_iter().for_each(|at| lines[at] = &bare_key);
        let end = extents.last().map(|last| last.end).or(list_key.map(|at| at + 1)).unwrap_or(lines.len());
        let dropped: HashSet<usize> = self
            .all
            .iter()
            .zip(extents)
            .filter(|(waiver, _)| is_removed(waiver))
            .flat_map(|(_, extent)| extent)
            .collect();

        let kept = |range: std::ops::Range<usize>| {
            range.filter(|at| !dropped.contains(at)).flat_map(|at| [lines[at], "\n"]).collect::<String>()
        };
        let mut text = kept(0..end);
        if !lines.iter().any(|line| has_key(line, "version")) {
            text += &format!("version: {VERSION}\n");
        }
        if list_key.is_none() {
            text += "waivers:\n";
        }
        if !added.is_empty() {
            let written = serde_yaml::to_string(added).map_err(|error| Diagnostic::new(error.to_string()))?;
            text.extend(written.lines().flat_map(|line| [indent, line, "\n"]));
        }
        text += &kept(end..lines.len());

        // Lines say little about a file in flow style or with anchors, so the result is read back.
        let remaining = self.all.iter().filter(|waiver| !is_removed(waiver));
        let expected = remaining
            .map(|it| (&*it.case, &*it.digest, &*it.reason))
            .chain(added.iter().map(|it| (it.case, it.digest, it.reason)));
        match parse(&text, &self.name) {
            Ok(read) if read.iter().map(|it| (&*it.case, &*it.digest, &*it.reason)).eq(expected) => Ok(text),
            _ => Err(Diagnostic::new("this file cannot be edited without changing other waivers")
                .in_file(&self.path)
                .help("write `waivers` as a list with one `- case:` line for each, and no anchor inside it")),
        }
    }

    /// How many more bytes the file may hold.
    pub fn room(&self) -> usize {
        (files::MAX_INPUT_BYTES as usize).saturating_sub(self.text.as_ref().map_or(0, String::len))
    }

    /// Replaces the file whole or not at all, with the line ends that it had. `text` is from [`Self::edited`].
    pub fn save(&self, text: &str) -> std::io::Result<()> {
        let had_crlf = std::fs::read(&self.path).is_ok_and(|old| old.windows(2).any(|pair| pair == b"\r\n"));
        let text = if had_crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        // A link stays a link.
        let path = self.path.canonicalize().unwrap_or(self.path.clone());
        store::replace(&path, |file| file.write_all(text.as_bytes()), files::read_text)
    }
}

fn has_key(line: &str, key: &str) -> bool {
    line.split_once(':').is_some_and(|(written, _)| written.trim_end().trim_matches(['"', '\'']) == key)
}

/// The lines of the list item whose first key is on line `first`, without the comments after it.
fn extent(lines: &[&str], first: usize) -> std::ops::Range<usize> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let start = (0..=first).rev().find(|at| lines[*at].trim_start().starts_with('-')).unwrap_or(first);
    let is_filler = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
    let inside = (first + 1..lines.len())
        .take_while(|at| is_filler(lines[*at]) || depth(lines[*at]) > depth(lines[start]));
    let last =
        inside.filter(|at| !lines[*at].trim().is_empty() && depth(lines[*at]) > depth(lines[start])).last();
    start..last.unwrap_or(first) + 1
}
