//! The ways in which people type a test: a title, alone or after a scope such as its class or its file.
//!
//! Scopes are compared by their words, whatever separates those. Titles are compared as they are.

use std::borrow::Cow;

use parity_report::TestResult;

pub(super) const SEPARATORS: [char; 8] = ['.', ':', '#', '/', '\\', '$', '>', '›'];

/// Each title of a test, with the part of its name that comes before that title.
pub(super) fn titles(test: &TestResult) -> Vec<(&str, &str)> {
    let (name, class) = (test.name.as_str(), test.classname.as_str());
    let mut titles = Vec::new();
    // Only Go and googletest number their variants. Elsewhere `routes/404` is no variant of `routes`.
    let numbers_variants = name.starts_with("Test") || (class.contains('/') && !is_script(class));
    for form in without_parameters(name, numbers_variants) {
        titles.push(("", form));
        let path = form.split(['[', '(']).next().unwrap_or(form);
        // Only vitest, whose class is a file, joins titles with `>`. Elsewhere that is part of a title.
        let nesting = match form {
            _ if !path.contains([' ', ':']) && !form.contains(['>', '›']) => None,
            _ if !path.contains(' ') => path.rfind("::").map(|at| (at, "::".len())),
            _ if is_script(class) => form.rfind(" > ").map(|at| (at, " > ".len())),
            _ => form.rfind(" › ").map(|at| (at, " › ".len())),
        };
        titles.extend(nesting.map(|(at, length)| (&form[..at], &form[at + length..])));
    }
    // mocha-junit-reporter has the title as the class, and the full title as the name.
    let is_of_its_suite = |path: &&str| test.suites.last().is_some_and(|suite| path.ends_with(suite));
    titles.extend(
        name.strip_suffix(class)
            .and_then(|rest| rest.strip_suffix(' '))
            .filter(is_of_its_suite)
            .map(|path| (path, class)),
    );
    titles
        .extend(name.strip_prefix("test ").filter(|_| class.starts_with("Elixir.")).map(|title| ("", title)));
    titles.extend(after_outermost_group(test));
    titles.extend(Some(("", test.alias.as_str())).filter(|(_, alias)| !alias.is_empty()));
    titles
}

/// The tests that a Go subtest is part of.
pub(super) fn go_parents(test: &TestResult) -> impl Iterator<Item = &str> {
    let name = Some(test.name.as_str()).filter(|name| name.starts_with("Test") && !name.contains(' '));
    name.into_iter().flat_map(|name| name.match_indices('/').map(|(at, _)| &name[..at]))
}

fn is_script(class: &str) -> bool {
    let extension = class.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"].contains(&extension)
}

/// The name, and then the name less each layer of parameters. A shorter one stands for all its variants.
fn without_parameters(name: &str, numbers_variants: bool) -> impl Iterator<Item = &str> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    std::iter::successors(Some(name), move |name| {
        // A search for one character is much quicker to set up than a search for several.
        let before = |mark: char| name.split_once(mark).map(|(plain, _)| plain);
        let with = |mark: char| Some(*name).filter(|name| name.contains(mark));
        let is_one_word = |plain: &&str| !plain.contains(' ');
        let numbered = numbers_variants
            .then(|| name.rsplit_once(['/', '#']))
            .flatten()
            .filter(|(_, number)| is_number(number));
        // The first bracket in `sums(int[])[1]` is a type's.
        let with_types =
            before('[').filter(|plain| plain.contains('(')).and_then(|_| Some(&name[..=name.find(")[")?]));
        let rstest = with(':')
            .and_then(|name| name.rsplit_once("::case_"))
            .filter(|(_, rest)| rest.split('_').next().is_some_and(is_number));
        with(' ')
            .and_then(|name| name.split_once(" with data set "))
            .map(|(plain, _)| plain)
            .or(with_types.filter(|_| name.ends_with(']')))
            .or(before('[').filter(|_| name.ends_with(']')))
            .or(before('(').filter(|_| name.ends_with(')')).filter(is_one_word))
            .or(numbered.or(rstest).map(|(plain, _)| plain).filter(is_one_word))
            .filter(|plain| !plain.is_empty())
    })
    .take(4)
}

/// All that may stand before a title of this test, as `words` spells it. `path` is as `titles` gives it.
pub(super) fn scopes(test: &TestResult, path: &str) -> Vec<String> {
    let suites = test.suites.join(">");
    let mut owners: Vec<Cow<'_, str>> = without_parameters(&test.classname, true).map(Cow::from).collect();
    owners.extend(owners.last().and_then(|class| as_in_source(class)).map(Cow::from));
    owners.extend([
        suites.as_str().into(),
        test.file.as_str().into(),
        format!("{}>{suites}", test.file).into(),
    ]);
    // nextest calls `tests/basic.rs` `my-crate::basic`.
    owners.extend(test.classname.split_once("::").map(|(_, binary)| format!("tests/{binary}").into()));
    let mut scopes = vec![String::new()];
    for owner in owners {
        let full = format!("{owner}>{path}");
        let segments: Vec<_> = segments(&full).collect();
        scopes.extend((0..segments.len()).map(|first| segments[first..].join(" ").replace('-', "_")));
    }
    scopes.sort_unstable();
    scopes.dedup();
    scopes
}

/// .NET writes a nested class as `Outer+Inner`, and a generic one as `Box<Int32>` or ``Box`1``.
fn as_in_source(class: &str) -> Option<String> {
    let marks = ['<', '`'];
    let parts = || class.split('+').filter_map(|part| part.split(marks).next());
    ((class.contains('+') || class.contains(marks))
        && parts().all(|part| !part.is_empty() && !part.contains(' ')))
    .then(|| parts().collect::<Vec<_>>().join("."))
}

/// A scope without its separators. Crates are written with `-` or `_`.
pub(super) fn words(scope: &str) -> String {
    segments(scope).collect::<Vec<_>>().join(" ").replace('-', "_")
}

/// pytest and nextest name a module where people type its file.
fn segments(scope: &str) -> impl Iterator<Item = &str> {
    let parts = scope.split([':', '>']).map(|part| {
        let part = part.trim();
        part.strip_suffix(".py").or(part.strip_suffix(".rs")).unwrap_or(part)
    });
    parts.flat_map(|part| part.split(SEPARATORS)).map(str::trim).filter(|segment| !segment.is_empty())
}

/// Every way to read what was typed as a scope and a title.
pub(super) fn splits(typed: &str) -> impl Iterator<Item = (String, &str)> {
    let ends =
        typed.match_indices(|it| it == ' ' || SEPARATORS.contains(&it)).map(|(at, mark)| at + mark.len());
    ends.map(|end| (words(&typed[..end]), &typed[end..]))
        .filter(|(scope, title)| !scope.is_empty() && !title.is_empty())
}

/// What was typed, and then what some runner would have made of it.
pub(super) fn respellings(typed: &str) -> Vec<String> {
    let python_escape = |character: char| match u32::from(character) {
        0..0x80 => character.to_string(),
        code @ 0x80..0x100 => format!("\\x{code:02x}"),
        code @ 0x100..0x10000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    let mut forms = vec![typed.to_owned()];
    let others = [
        Some(typed.replace(" › ", " > ")),
        // jest and mocha join titles with spaces.
        Some(typed.replace(" › ", " ").replace(" > ", " ")),
        (!typed.is_ascii()).then(|| typed.chars().map(python_escape).collect()),
        // A Go subtest, and a Bazel label.
        typed.contains('/').then(|| typed.replace(' ', "_")),
        typed.strip_prefix("//").map(|label| label.replace(':', "/")),
    ];
    forms.extend(others.into_iter().flatten().filter(|form| form != typed));
    forms
}

/// jest-junit joins a test's groups and its title with spaces, and only the outermost group is known.
/// Nothing marks where the others end, so `adds one` may be the end of the title `never adds one`.
fn after_outermost_group(test: &TestResult) -> Option<(&str, &str)> {
    if test.classname != test.name {
        return None;
    }
    let group = test.suites.last()?;
    Some((group, test.name.strip_prefix(group)?.strip_prefix(' ')?))
}
