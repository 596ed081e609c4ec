//! Checks what one side produced against the assertions that it must meet.

use std::path::Path;

use parity_config::scenario::{Check, Expect, Source};
use parity_diff::assertion::{self, Violation};
use parity_diff::{Error, Format, Input, Replacements, Tree};
use parity_report::{Difference, Which};

use crate::CaseContext;
use crate::capture::{Capture, Produced};

/// Checks saved output. A folder stands for the sandbox, and anything else for every stream and file.
///
/// `format` overrides that of the assertions' `log`.
pub fn check_saved(
    expect: &Expect,
    saved: Saved<'_>,
    format: Option<Format>,
) -> Result<Vec<(String, Violation)>, Error> {
    let checks =
        expect.checks.iter().map(|check| Check { format: format.unwrap_or(check.format), ..check.clone() });
    let expect = Expect { checks: checks.collect(), ..expect.clone() };
    let replacements = Replacements::default();
    match saved {
        Saved::Folder(folder) => {
            let found = violations(
                &expect,
                Produced { run: None, whole: None, files: &Tree::read(folder)? },
                &replacements,
            )?;
            Ok(found.into_iter().map(|(source, violation)| (source.to_string(), violation)).collect())
        }
        Saved::Single(input) => {
            let each = expect
                .checks
                .iter()
                .map(|check| assertion::check(&check.assertions, &[input], check.format, &replacements));
            Ok(each
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .flatten()
                .map(|violation| (String::new(), violation))
                .collect())
        }
    }
}

#[derive(Clone, Copy)]
pub enum Saved<'a> {
    Folder(&'a Path),
    Single(Input<'a>),
}

/// Each assertion of its side that the capture does not meet.
pub(crate) fn unmet(context: &CaseContext<'_>, capture: &Capture) -> Result<Vec<Difference>, String> {
    let (case, which, mut unmet) = (context.case, capture.side, Vec::new());
    for (index, (run, result)) in case.runs.iter().zip(&capture.runs).enumerate() {
        let mut found = violations(&run.expect[which], capture.produced(index), context.replacements)
            .map_err(|error| format!("`expect` could not be checked: {error}"))?;
        let of_responses = crate::responses::violations(context, run, which, result);
        found.extend(of_responses.into_iter().map(|violation| (Source::RESPONSES, violation)));
        // With no other side, nothing else would show that a cue was missed.
        if let (Some(_), Some(missed)) = (case.only, &result.missed_cue) {
            let missed = context.replacements.show(missed.as_bytes());
            found.push((Source::DURING, Violation::new("must be there for every cue", missed)));
        }
        unmet.extend(found.into_iter().map(|(source, violation)| {
            let [legacy, candidate] = Which::BOTH.map(|side| (side == which).then_some(&violation.found[..]));
            Difference::unmet(&case.target_name(&source, index), &which.to_string(), &violation)
                .with_values(legacy, candidate)
        }));
    }
    Ok(unmet)
}

/// Each with what it is about.
fn violations(
    expect: &Expect,
    produced: Produced<'_>,
    replacements: &Replacements,
) -> Result<Vec<(Source, Violation)>, Error> {
    let mut found = Vec::new();
    if let Some(finished) = produced.run {
        if let Some(count) = expect.leftovers.filter(|count| *count != finished.leftovers.len()) {
            let left = replacements.show(finished.leftovers.join("\n").as_bytes());
            found.push((Source::LEFTOVERS, Violation::new(format!("must leave {count} running"), left)));
        }
        if let Some(limit) = expect.wall_time.filter(|limit| finished.duration > *limit) {
            found.push((
                Source::WALL_TIME,
                Violation::new(format!("must end within {limit:?}"), format!("{:.3?}", finished.duration)),
            ));
        }
        if let Some(limit) =
            expect.peak_memory.filter(|limit| finished.peak_memory.is_none_or(|peak| peak > *limit))
        {
            let peak = finished.peak_memory.map_or("not measured".to_owned(), |peak| format!("{peak} bytes"));
            found
                .push((Source::PEAK_MEMORY, Violation::new(format!("must stay within {limit} bytes"), peak)));
        }
    }
    for (paths, must_exist) in [(&expect.exists, true), (&expect.absent, false)] {
        for files in paths {
            let first = produced
                .named(files)
                .first()
                .map(|(name, _)| replacements.show(name.as_os_str().as_encoded_bytes()));
            if first.is_some() != must_exist {
                let message = if must_exist { "must leave this path" } else { "must not leave this path" };
                found.push((
                    Source::Path { prefix: "fs", files: files.clone() },
                    Violation::new(message, first.unwrap_or_default()),
                ));
            }
        }
    }
    for check in &expect.checks {
        found.extend(
            of_check(check, produced, replacements)?
                .into_iter()
                .map(|violation| (check.source.clone(), violation)),
        );
    }
    Ok(found)
}

fn of_check(
    check: &Check,
    produced: Produced<'_>,
    replacements: &Replacements,
) -> Result<Vec<Violation>, Error> {
    let stream = produced.asserted(&check.source);
    let listing = check.source.files().map(|files| produced.named(files)).unwrap_or_default();
    let files = listing.iter().filter_map(|(_, entry)| entry.file().map(Input::File));
    let inputs: Vec<_> = stream.iter().map(|stream| stream.input()).chain(files).collect();
    if inputs.is_empty() {
        return Ok(vec![Violation::new("left no such file to check", "")]);
    }
    assertion::check(&check.assertions, &inputs, check.format, replacements)
}
