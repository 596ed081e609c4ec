//! Names a case after the test that made the call, or else after its arguments.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::call::Call;

const MAX_TEST_CHARS: usize = 80;
const MAX_ARGUMENT_CHARS: usize = 40;

/// The test that was running, as its framework tells it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Test {
    /// The name of its file, by which cases are grouped.
    file: String,
    name: String,
}

impl Test {
    /// `clean` takes paths and secrets out of a text.
    pub(crate) fn of(call: &Call, clean: impl Fn(&[u8]) -> String) -> Option<Self> {
        let text = |name| call.variable(name).map(|value| value.to_string_lossy().into_owned());
        let of_pytest = || {
            let id = text("PYTEST_CURRENT_TEST")?;
            let (file, name) = id.rsplit_once(" (").map_or(&*id, |(id, _phase)| id).split_once("::")?;
            Some((file.to_owned(), name.to_owned()))
        };
        let of_bats = || {
            // It writes a blank as `_`, and any other sign as `-` and two digits.
            let name = text("BATS_TEST_NAME").filter(|name| !name.is_empty())?;
            let encoded = name.strip_prefix("test_").unwrap_or(&name).replace('_', " ").replace('-', "%");
            Some((
                text("BATS_TEST_FILENAME").unwrap_or_default(),
                percent_decode_str(&encoded).decode_utf8_lossy().into(),
            ))
        };
        let (file, name) = of_pytest().or_else(of_bats)?;
        let name = slug(&clean(name.as_bytes()), MAX_TEST_CHARS);
        (!name.is_empty())
            .then(|| Self { file: file.rsplit('/').next().unwrap_or_default().to_owned(), name })
    }
}

/// One for each case. The arguments tell apart the cases of one test.
pub(crate) fn names(cases: &[(Option<&Test>, &[String])]) -> Vec<String> {
    let mut counts = HashMap::new();
    cases.iter().for_each(|(test, _)| *counts.entry(test).or_insert(0) += 1);
    let name = |(test, argv): &(Option<&Test>, &[String])| match (test, of_arguments(argv)) {
        (Some(it), words) if counts[test] == 1 || words.is_empty() => it.name.clone(),
        (Some(it), words) => format!("{}-{words}", it.name),
        (None, words) if argv.is_empty() && words.is_empty() => "without-arguments".to_owned(),
        (None, words) if words.is_empty() => "call".to_owned(),
        (None, words) => words,
    };
    cases.iter().map(name).collect()
}

fn of_arguments(argv: &[String]) -> String {
    let short = |word: &String| match word.split_once("${SANDBOX_ROOT}") {
        Some((option, path)) => format!("{option} {}", path.rsplit('/').next().unwrap_or_default()),
        None => word.clone(),
    };
    slug(&Vec::from_iter(argv.iter().map(short)).join(" "), MAX_ARGUMENT_CHARS)
}

/// Its words, joined by `-`. It has nothing that a glob or a shell would read.
fn slug(text: &str, limit: usize) -> String {
    let words =
        text.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it)).map(|word| word.trim_matches('.'));
    let joined = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    joined.chars().take(limit).collect::<String>().trim_end_matches(['-', '.']).to_owned()
}
