//! Checks what one side produced against the assertions that it must meet.

use std::path::Path;

use parity_diff::assertion::{self, Violation};
use parity_diff::{Error, Format, Input, Replacements, Tree};
use parity_model::report::Difference;
use parity_model::scenario::{Check, Expect, Source};

use crate::produced::Produced;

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
            violations(&expect, Produced { run: None, files: &Tree::read(folder)? }, &replacements)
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

/// Each violation as a difference that has a value on the side at fault.
pub(crate) fn differences(
    expect: &Expect,
    produced: Produced<'_>,
    is_legacy: bool,
    replacements: &Replacements,
) -> Result<Vec<Difference>, Error> {
    let side = if is_legacy { "legacy" } else { "the candidate" };
    let difference = |(source, violation): (String, Violation)| {
        let found = Some(&violation.found[..]);
        Difference::unmet(&source, side, &violation)
            .with_values(found.filter(|_| is_legacy), found.filter(|_| !is_legacy))
    };
    Ok(violations(expect, produced, replacements)?.into_iter().map(difference).collect())
}

/// With the name of what each is about.
fn violations(
    expect: &Expect,
    produced: Produced<'_>,
    replacements: &Replacements,
) -> Result<Vec<(String, Violation)>, Error> {
    let mut found = Vec::new();
    if let Some((finished, _)) = produced.run {
        if let Some(limit) = expect.wall_time.filter(|limit| finished.duration > *limit) {
            found.push((
                Source::WallTime.to_string(),
                Violation::new(format!("must end within {limit:?}"), format!("{:.3?}", finished.duration)),
            ));
        }
        if let Some(limit) =
            expect.peak_memory.filter(|limit| finished.peak_memory.is_none_or(|peak| peak > *limit))
        {
            let peak = finished.peak_memory.map_or("not measured".to_owned(), |peak| format!("{peak} bytes"));
            found.push((
                Source::PeakMemory.to_string(),
                Violation::new(format!("must stay within {limit} bytes"), peak),
            ));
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
                    format!("fs:{}", files.path.display()),
                    Violation::new(message, first.unwrap_or_default()),
                ));
            }
        }
    }
    for check in &expect.checks {
        found.extend(
            of_check(check, produced, replacements)?
                .into_iter()
                .map(|violation| (check.source.to_string(), violation)),
        );
    }
    Ok(found)
}

fn of_check(
    check: &Check,
    produced: Produced<'_>,
    replacements: &Replacements,
) -> Result<Vec<Violation>, Error> {
    let stream = produced.bytes(&check.source);
    let listing = check.source.files().map(|files| produced.named(files)).unwrap_or_default();
    let files = listing.iter().filter_map(|(_, entry)| entry.file().map(Input::File));
    let inputs: Vec<_> = stream.as_deref().map(Input::Bytes).into_iter().chain(files).collect();
    if inputs.is_empty() {
        return Ok(vec![Violation::new("left no such file to check", "")]);
    }
    assertion::check(&check.assertions, &inputs, check.format, replacements)
}
