//! Adds differences to the waivers file and removes them, and leaves all else in it as it was.

use std::collections::{HashMap, HashSet};

use parity_files::Diagnostic;

use super::entry::{CaseDigests, Decision, Entry, Example, Layout, NewWaiver};
use super::lines::Lines;
use super::read::{self, VERSION};
use super::write;

const HEADING: &str =
    "# Written by `parity accept`. A waiver covers only the differences whose digests it lists.\n";
const USUAL_INDENT: &str = "  ";

pub struct Edit<'a> {
    /// Each is a case's id as the file has it, and a digest.
    pub removed: HashSet<(&'a str, &'a str)>,
    /// Each has another decision. It joins an entry that has the same, if there is one.
    pub added: &'a [NewWaiver],
    /// For ids that the file has, the case's id now and the digest of its input, if that is known.
    pub cases: HashMap<&'a str, (&'a str, Option<&'a str>)>,
    /// Picks what to show of an entry's differences.
    pub examples: &'a dyn Fn(&[CaseDigests]) -> Vec<Example>,
}

/// `None` when nothing changes.
pub(super) fn apply(
    old: Option<&str>,
    entries: &[Entry],
    edit: &Edit<'_>,
) -> Result<Option<String>, Diagnostic> {
    let mut lines = Lines::new(old.unwrap_or(HEADING));
    let mut added: HashMap<_, _> = edit.added.iter().map(|new| (&new.decision, &new.cases[..])).collect();
    let mut expected = Vec::new();
    for entry in entries {
        let is_list =
            matches!(&entry.layout, Layout::List { list, cases, .. } if has_own_lines(*list, cases));
        let joining = is_list.then(|| added.remove(&entry.decision)).flatten().unwrap_or_default();
        let cases = cases_after(entry, edit, joining, is_list);
        if cases.iter().all(|case| case.digests.is_empty()) {
            lines.replace(lines.item(entry.line - 1), String::new());
            continue;
        }
        let remaining: Vec<_> = cases.iter().filter(|case| !case.digests.is_empty()).cloned().collect();
        rewrite_cases(&mut lines, entry, &cases);
        renew_examples(&mut lines, entry, edit, &remaining);
        expected.push((&entry.decision, remaining));
    }
    let new: Vec<_> = edit.added.iter().filter(|new| added.contains_key(&new.decision)).collect();
    if !new.is_empty() {
        append(&mut lines, entries, &new, edit);
        expected.extend(new.iter().map(|new| (&new.decision, new.cases.clone())));
    }
    if lines.is_changed() { checked(lines.into_text(), &expected).map(Some) } else { Ok(None) }
}

/// Lines say little about a file in flow style or with anchors, so the result is read back.
fn checked(text: String, expected: &[(&Decision, Vec<CaseDigests>)]) -> Result<String, Diagnostic> {
    let expected = expected.iter().map(|(decision, cases)| (*decision, cases));
    match read::parse(&text) {
        Ok(read) if read.iter().map(|entry| (&entry.decision, &entry.cases)).eq(expected) => Ok(text),
        _ => Err(Diagnostic::new("this file cannot be edited without changing other waivers").help(
            "write `waivers` as a list with each key and each case on a line of its own, and no anchor inside it",
        )),
    }
}

fn has_own_lines(list: usize, cases: &[usize]) -> bool {
    [list].iter().chain(cases).is_sorted_by(|one, next| one < next)
}

/// The entry's cases in their places, of which some may be left with no digest, and then those that are new to it.
fn cases_after(entry: &Entry, edit: &Edit<'_>, joining: &[CaseDigests], is_list: bool) -> Vec<CaseDigests> {
    let kept = entry.cases.iter().map(|old| {
        let mut kept = old.clone();
        kept.digests.retain(|digest| !edit.removed.contains(&(&*old.case, &**digest)));
        if let Some((id, input)) = edit.cases.get(&*old.case).filter(|_| is_list && old.input.is_some()) {
            (kept.case, kept.input) = ((*id).to_owned(), input.map(str::to_owned).or(kept.input));
        }
        kept
    });
    let (mut cases, mut places) = (Vec::<CaseDigests>::new(), HashMap::new());
    for mut case in kept.chain(joining.iter().cloned()) {
        let place = *places.entry(case.case.clone()).or_insert(cases.len());
        if let Some(first) = cases.get_mut(place) {
            first.digests.append(&mut case.digests);
            first.input = case.input.take().or(first.input.take());
        }
        cases.push(case);
    }
    cases
}

fn rewrite_cases(lines: &mut Lines<'_>, entry: &Entry, cases: &[CaseDigests]) {
    let Layout::List { cases: places, .. } = &entry.layout else { return };
    let Some(last) = places.last().map(|line| line - 1) else { return };
    let indent = lines.indent(last);
    let written =
        |case: &CaseDigests| if case.digests.is_empty() { String::new() } else { write::case(indent, case) };
    for ((old, new), line) in entry.cases.iter().zip(cases).zip(places) {
        if old != new {
            lines.replace_key(line - 1, &written(new));
        }
    }
    let new: String = cases[places.len()..].iter().map(written).collect();
    if !new.is_empty() {
        let end = lines.key_and_value(last).end;
        lines.replace(end..end, new);
    }
}

/// An example may show a difference that the entry no longer covers, or name a case by its old id.
fn renew_examples(lines: &mut Lines<'_>, entry: &Entry, edit: &Edit<'_>, remaining: &[CaseDigests]) {
    let Layout::List { examples: Some((line, places)), .. } = &entry.layout else { return };
    let is_shown = |old: &&CaseDigests| {
        places.iter().any(|place| place.strip_prefix(&old.case).is_some_and(|rest| rest.starts_with(',')))
    };
    let has_changed = |old: &CaseDigests| {
        edit.cases.get(&*old.case).is_some_and(|(id, _)| *id != old.case)
            || old.digests.iter().any(|digest| edit.removed.contains(&(&*old.case, &**digest)))
    };
    if lines.begins_with_key(line - 1, "examples") && entry.cases.iter().filter(is_shown).any(has_changed) {
        lines.replace_key(line - 1, &write::examples(lines.indent(line - 1), &(edit.examples)(remaining)));
    }
}

fn append(lines: &mut Lines<'_>, entries: &[Entry], new: &[&NewWaiver], edit: &Edit<'_>) {
    let (version, list) = (lines.top_key("version"), lines.top_key("waivers"));
    let last = entries.last().map(|entry| lines.item(entry.line - 1));
    let indent = last.as_ref().map_or(USUAL_INDENT, |last| lines.indent(last.start));
    let end = last.map(|last| last.end).or(list.map(|at| at + 1)).unwrap_or(lines.len());
    match version {
        Some(at) => {
            let (code, comment) =
                lines.line(at).split_at(lines.line(at).find('#').unwrap_or(lines.line(at).len()));
            lines.replace(at..at + 1, format!("{}{comment}\n", code.replacen('1', VERSION, 1)));
        }
        None => lines.replace(end..end, format!("version: {VERSION}\n")),
    }
    match list {
        Some(at) => {
            let without = |line: String, empty| line.replacen(&format!(": {empty}"), ":", 1);
            let bare = ["[]", "null", "~"].into_iter().fold(lines.line(at).to_owned(), without);
            lines.replace(at..at + 1, bare + "\n");
        }
        None => lines.replace(end..end, "waivers:\n".to_owned()),
    }
    let each = new.iter().map(|new| write::entry(indent, new, &(edit.examples)(&new.cases)));
    lines.replace(end..end, each.collect());
}
