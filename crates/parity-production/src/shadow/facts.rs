//! Reads what a record says about one side out of that side's capture.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader};

use parity_config::shadow::{Selection, Shadow};
use parity_diff::Input;
use parity_evaluate::capture::Capture;
use parity_report::Usage;
use parity_runner::driver::CaseRun;
use serde_json::Value;

use super::{MAX_NAME_CHARS, fractional_ms};
use crate::samples::{Measured, ToolUse};

/// These keep a record to one short line.
const MAX_NAMES: usize = 50;
const MAX_TOOL_CALLS: usize = 1000;
/// A larger file is read only as lines of JSON.
const MAX_DOCUMENT_BYTES: u64 = 16 << 20;

pub(super) fn measured(case_run: &CaseRun<'_>, shadow: &Shadow, capture: &Capture) -> Measured {
    let (finished, facts) = (capture.last(), &shadow.facts);
    let name = |item: &Item<'_>| name(case_run, &item.text("name").unwrap_or_else(|| "(none)".to_owned()));
    let mut measured = Measured {
        ended: finished.ending.to_string(),
        ms: fractional_ms(finished.duration),
        memory: finished.peak_memory,
        ..Measured::default()
    };
    each(&facts.usage, capture, &mut |item| {
        let usage = measured.usage.get_or_insert_default();
        let Usage { input_tokens, cached_tokens, output_tokens } = usage;
        for (sum, thing) in [(input_tokens, "input"), (cached_tokens, "cached"), (output_tokens, "output")] {
            *sum = sum.saturating_add(item.number(thing).unwrap_or(0.0) as u64);
        }
        item.number("cost").into_iter().for_each(|cost| *measured.cost.get_or_insert(0.0) += cost);
    });
    measured.usage = measured.usage.or(capture.traffic.usage);
    measured.cost =
        measured.cost.or(shadow.prices.zip(measured.usage).map(|(prices, usage)| prices.of(usage)));
    measured.cost = measured.cost.filter(|cost| cost.is_finite());

    let mut calls = Vec::new();
    each(&facts.tools, capture, &mut |item| {
        let failed = item.text("error").is_some_and(|error| !["", "false", "0"].contains(&error.as_str()));
        calls.extend((calls.len() < MAX_TOOL_CALLS).then(|| ToolUse {
            name: name(item),
            ms: item.number("ms"),
            failed,
        }));
    });
    let asked_for = if facts.tools.is_none() { capture.traffic.tool_calls() } else { &[] };
    let asked_for = asked_for.split(|byte| *byte == b'\n').filter_map(|line| {
        let call: Value = serde_json::from_slice(line).ok()?;
        Some(ToolUse { name: self::name(case_run, call["name"].as_str()?), ..ToolUse::default() })
    });
    measured.tools = calls.into_iter().chain(asked_for.take(MAX_TOOL_CALLS)).collect();

    each(&facts.findings, capture, &mut |item| {
        let is_listed = measured.findings.len() < MAX_NAMES || measured.findings.contains_key(&name(item));
        *measured.findings.entry(if is_listed { name(item) } else { "(others)".to_owned() }).or_default() +=
            1;
    });
    let mut classes = BTreeSet::new();
    match facts.errors {
        None => classes = classes_in_stderr(case_run, capture),
        Some(_) => each(&facts.errors, capture, &mut |item| classes.extend(item.text("name"))),
    }
    measured.errors = names(case_run, classes.into_iter());
    measured
}

/// Words such as `KeyError` and `IOException`, and Rust's and Go's panics.
fn classes_in_stderr(case_run: &CaseRun<'_>, capture: &Capture) -> BTreeSet<String> {
    let run_result = capture.last();
    let stream =
        if case_run.case.runs[0].pipeline.is_some() { run_result.stdout() } else { run_result.stderr() };
    let text = case_run.replacements.show(&[stream.head(), &stream.tail().unwrap_or_default()].join(&b'\n'));
    let is_class = |word: &&str| {
        word.starts_with(|first: char| first.is_ascii_uppercase())
            && ["Error", "Exception"].iter().any(|end| word.len() > end.len() && word.ends_with(end))
    };
    let panics = text.lines().any(|line| line.contains(" panicked at ") || line.starts_with("panic: "));
    let words = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(is_class);
    words.chain(panics.then_some("panic")).map(str::to_owned).collect()
}

/// The places that differ. An index in a path is left out, so that the same field adds up over samples.
pub(super) fn fields(case_run: &CaseRun<'_>, outcome: &parity_evaluate::Outcome) -> Vec<String> {
    let general = |path: &str| {
        let is_index =
            |piece: &str| piece.split_once(']').is_some_and(|(index, _)| index.parse::<u64>().is_ok());
        let pieces = path.split('[').map(|piece| match is_index(piece) {
            true => format!("*{}", piece.trim_start_matches(|it: char| it.is_ascii_digit())),
            false => piece.to_owned(),
        });
        pieces.collect::<Vec<_>>().join("[")
    };
    let places = outcome.differences.iter().filter(|it| !it.review).map(|it| match it.path.as_str() {
        "$" => it.target.clone(),
        path => format!("{} {}", it.target, general(path)),
    });
    names(case_run, places)
}

/// Scrubbed, cut, in order and without repeats.
pub(super) fn names(case_run: &CaseRun<'_>, texts: impl Iterator<Item = impl AsRef<str>>) -> Vec<String> {
    let names: BTreeSet<_> = texts.map(|text| name(case_run, text.as_ref())).collect();
    names.into_iter().take(MAX_NAMES).collect()
}

fn name(case_run: &CaseRun<'_>, text: &str) -> String {
    format!("{:.MAX_NAME_CHARS$}", case_run.replacements.show(text.as_bytes()))
}

/// One record that a selection has picked.
struct Item<'a>(&'a Selection, &'a Value);

impl Item<'_> {
    fn text(&self, thing: &str) -> Option<String> {
        text_at(self.1, self.0.fields.get(thing)?)
    }

    fn number(&self, thing: &str) -> Option<f64> {
        self.text(thing)?.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

fn text_at(record: &Value, field: &str) -> Option<String> {
    match record.get(field).or_else(|| field.split('.').try_fold(record, |value, key| value.get(key)))? {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

fn each(selection: &Option<Selection>, capture: &Capture, visit: &mut dyn FnMut(&Item<'_>)) {
    let Some(selection) = selection else { return };
    let mut visit = |document: Value| {
        for record in document.as_array().map_or(std::slice::from_ref(&document), Vec::as_slice) {
            let fits = |(field, allowed): &(String, Vec<String>)| {
                text_at(record, field).is_some_and(|it| allowed.contains(&it))
            };
            if record.is_object() && selection.filter.iter().all(fits) {
                visit(&Item(selection, record));
            }
        }
    };
    let produced = capture.produced(0);
    let (stream, files) =
        (produced.artifact(&selection.from), selection.from.files().map(|it| produced.named(it)));
    let written = files.iter().flatten().filter(|(name, _)| capture.files.changes.contains_key(*name));
    let files = written.filter_map(|(_, entry)| entry.file().map(Input::File));
    // What cannot be read has no facts. Whether that is a difference is for the comparison to say.
    stream
        .iter()
        .map(|stream| stream.input())
        .chain(files)
        .for_each(|input| _ = documents(input, &mut visit));
}

fn documents(input: Input<'_>, visit: &mut dyn FnMut(Value)) -> io::Result<()> {
    let whole = (input.size()? <= MAX_DOCUMENT_BYTES).then(|| input.open()).transpose()?;
    if let Some(document) = whole.and_then(|whole| serde_json::from_reader(BufReader::new(whole)).ok()) {
        visit(document);
        return Ok(());
    }
    for line in BufReader::new(input.open()?).split(b'\n') {
        serde_json::from_slice(&line?).into_iter().for_each(&mut *visit);
    }
    Ok(())
}
