//! What programs print, and the paths and rules that are applied to it.

use parity_diff::rule::Action;
use parity_diff::{CompareOptions, Field, Format, Input, JsonPath, Predicate, Rule};
use serde_json::Value;

use crate::Folder;

/// Divides an input into legacy's part and the candidate's.
const DIVIDER: u8 = 0x1e;
const LEGACY: &[u8] =
    br#"[{"id":"a","n":1.5,"tags":["x","y"],"at":{"k":null}},{"id":"b","n":-2,"text":"one 2"}]"#;
const CANDIDATE: &[u8] =
    br#"[{"id":"c","n":-2.0,"text":"one 3"},{"id":"d","n":1e9,"tags":["y"],"at":{"k":true}},7]"#;

fn halves(input: &[u8]) -> [&[u8]; 2] {
    let mut parts = input.splitn(2, |byte| *byte == DIVIDER);
    [parts.next().unwrap_or_default(), parts.next().unwrap_or(input)]
}

/// `None` when they cannot be compared.
fn are_equal(format: Format, rules: &[&Rule], [legacy, candidate]: [&[u8]; 2]) -> Option<bool> {
    let outcome = parity_diff::compare(
        Input::Bytes(legacy),
        Input::Bytes(candidate),
        &CompareOptions::new(format, rules),
    );
    outcome.ok().map(|outcome| outcome.total() == 0)
}

pub(crate) fn pair(format: Format, input: &[u8]) {
    let [legacy, candidate] = halves(input);
    assert_ne!(are_equal(format, &[], [legacy, legacy]), Some(false), "an artifact differs from itself");
    if let [Some(forth), Some(back)] =
        [[legacy, candidate], [candidate, legacy]].map(|it| are_equal(format, &[], it))
    {
        assert_eq!(forth, back, "equality depends on which side is legacy");
    }
}

pub(crate) fn json(input: &[u8]) {
    pair(Format::Json, input);
    let sides = halves(input);
    if let [Ok(legacy), Ok(candidate)] = sides.map(serde_json::from_slice::<Value>) {
        let is_equal = are_equal(Format::Json, &[], sides);
        assert!(is_equal != Some(true) || may_be_equal(&legacy, &candidate), "different documents matched");
    }
}

/// The oracle rounds numbers, so it can only tell distant ones apart.
fn may_be_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| may_be_equal(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            let is_in_right = |(key, left)| right.get(key).is_some_and(|right| may_be_equal(left, right));
            left.len() == right.len() && left.iter().all(is_in_right)
        }
        _ => match left.as_f64().zip(right.as_f64()) {
            Some((left, right)) => (left - right).abs() <= 1e-9 * left.abs() + f64::MIN_POSITIVE,
            None => left == right,
        },
    }
}

pub(crate) fn json_path(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let _ = (Field::parse(&text), Predicate::parse(&text));
    if let Ok(path) = JsonPath::parse(&text) {
        under(&[&Rule::At(vec![path], Action::Ignore)]);
    }
}

pub(crate) fn rules(input: &[u8]) {
    if let Ok(rules) = parity_config::rules::load_rules(&Folder::new().write("rules.yaml", input)) {
        under(&rules.iter().map(|written| &written.rule).collect::<Vec<_>>());
    }
}

fn under(rules: &[&Rule]) {
    for format in [Format::Json, Format::Text] {
        are_equal(format, rules, [LEGACY, CANDIDATE]);
    }
    let is_masking = rules.iter().any(|rule| matches!(rule, Rule::At(_, Action::Mask(_))));
    assert!(
        is_masking || are_equal(Format::Json, rules, [LEGACY, LEGACY]) != Some(false),
        "a rule makes an artifact differ from itself"
    );
}
