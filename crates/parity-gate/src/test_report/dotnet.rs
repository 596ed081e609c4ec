//! Names a .NET test alike, whichever format reports it.

use parity_report::{TestResult, TestStatus};

use crate::xml::Element;

/// `shown` is the display name, which may begin with the class, hold arguments, or be any text at all.
/// The method is its alias, so that a row which names a method finds every case of it.
pub(super) fn named(class: &str, shown: &str, method: &str) -> TestResult {
    let (class, name) =
        if class.is_empty() { split(shown) } else { (class, after(class, shown).unwrap_or(shown)) };
    let method = if method.is_empty() { name } else { after(class, method).unwrap_or(method) };
    let alias = Some(without_arguments(method)).filter(|plain| !plain.contains(' ')).unwrap_or(method);
    TestResult {
        classname: class.to_owned(),
        name: name.to_owned(),
        alias: if alias == name { String::new() } else { alias.to_owned() },
        ..TestResult::default()
    }
}

/// What follows `scope` and a dot in `name`.
pub(super) fn after<'a>(scope: &str, name: &'a str) -> Option<&'a str> {
    name.strip_prefix(scope)?.strip_prefix('.').filter(|rest| !rest.is_empty())
}

fn without_arguments(name: &str) -> &str {
    name.split(['(', '<']).next().unwrap_or(name).trim_end()
}

/// A full name as its class and the rest. A sentence has no class.
fn split(name: &str) -> (&str, &str) {
    let plain = without_arguments(name);
    plain
        .rfind('.')
        .filter(|_| !plain.contains(' '))
        .map_or(("", name), |dot| (&name[..dot], &name[dot + 1..]))
}

/// Gives a test its status, and as its message the `notes`, or else the runner's word for the outcome.
pub(super) fn ended<'a>(
    test: TestResult,
    (status, outcome): (TestStatus, &str),
    notes: impl Iterator<Item = &'a Element>,
) -> TestResult {
    let message: String = notes.filter(|_| status != TestStatus::Passed).map(Element::all_text).collect();
    let is_unexplained = status == TestStatus::Failed && message.is_empty();
    let message = if is_unexplained { format!("its outcome is `{outcome}`") } else { message };
    TestResult { status, message, ..test }
}
