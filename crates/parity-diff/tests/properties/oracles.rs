//! The parsers and JSONPath agree with established libraries, and no input makes them panic.

use parity_diff::assertion::{self, Assertion, Bounds, Events};
use parity_diff::rule::{Action, ready_made};
use parity_diff::{CompareOptions, Decimal, Diff, Format, Input, JsonPath, Replacements, Rule};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::check;
use crate::logs::at;

fn compare(
    format: Format,
    rules: &[&Rule],
    legacy: &[u8],
    candidate: &[u8],
) -> Result<Diff, parity_diff::Error> {
    parity_diff::compare(Input::Bytes(legacy), Input::Bytes(candidate), &CompareOptions::new(format, rules))
}

fn document() -> impl Strategy<Value = Value> {
    let leaf = select(vec![
        json!(null),
        json!(true),
        json!(0),
        json!(1),
        json!(-2.5),
        json!("a"),
        json!("ab"),
        json!("é\"\\\n😀"),
    ]);
    leaf.prop_recursive(3, 24, 4, |inner| {
        let key = select(&["a", "b", "c d"][..]).prop_map(str::to_owned);
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(Value::from),
            btree_map(key, inner, 0..4).prop_map(|map| map.into_iter().collect())
        ]
    })
}

/// Text made of a format's own pieces, of which much is nearly valid.
fn soup(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

#[test]
fn json_is_equal_exactly_when_a_general_parser_says_so() {
    check(1500, (document(), document()), |(legacy, candidate)| {
        let pretty = serde_json::to_vec_pretty(&legacy).unwrap();
        for format in [Format::Json, Format::Yaml] {
            let total =
                |other: &Value| compare(format, &[], &pretty, other.to_string().as_bytes()).unwrap().total();
            prop_assert_eq!(total(&legacy), 0);
            prop_assert_eq!(total(&candidate) == 0, legacy == candidate);
        }
        Ok(())
    });
}

#[test]
fn json_is_valid_exactly_when_a_general_parser_says_so() {
    const PIECES: &[&str] = &[
        "[",
        "]",
        "{",
        "}",
        ",",
        ":",
        "\"",
        "\"a\"",
        "\\",
        "\\u00e9",
        "0",
        "1",
        "-",
        ".",
        "e",
        "null",
        " ",
        "\n",
        "aaaaaaaaa",
    ];
    check(20_000, soup(PIECES, 7), |text| {
        let is_valid = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        prop_assert_eq!(compare(Format::Json, &[], text.as_bytes(), text.as_bytes()).is_ok(), is_valid);
        Ok(())
    });
}

#[test]
fn a_path_selects_what_the_rfc_says() {
    const SEGMENTS: &[&str] = &[
        ".a",
        "..a",
        ".*",
        "..*",
        "['c d']",
        "[\"a\",'b']",
        "[0]",
        "[-1]",
        "..[1]",
        "[1:]",
        "[::-1]",
        "[-3:4:2]",
        "[3:0:-2]",
        "[::0]",
        "[?@.a]",
        "[?!@.b]",
        "[?@==1]",
        "[?@.a==@.b]",
        "[?@.a!=null]",
        "[?@<'ab']",
        "[?@>=-2.50]",
        "[?@.a==$.a || @[0]==true && @[1]]",
        "..[?length(@)==2]",
        "[?count(@.*)>1]",
        "[?match(@,'a.')]",
        "[?search(@, 'b')]",
        "[?value(@..a)==0]",
        "[?!(@==0 || @==1)]",
    ];
    // An assertion shows what a path selects, and it takes only a document with something in it.
    let root = prop_oneof![
        vec(document(), 1..5).prop_map(Value::from),
        (document(), document()).prop_map(|(a, b)| json!({ "a": a, "b": b }))
    ];
    check(5000, (root, soup(SEGMENTS, 4)), |(document, segments)| {
        let path = format!("${segments}");
        let expected = json!(serde_json_path::JsonPath::parse(&path).unwrap().query(&document).all());
        let count = Decimal::parse(&expected.as_array().unwrap().len().to_string());
        let events = Events {
            select: JsonPath::parse(&path).unwrap(),
            written: path.clone(),
            count: Some(Bounds { min: count.clone(), max: count }),
            one_of: vec![
                expected
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
                    .collect(),
            ],
            order: Vec::new(),
            sum: None,
            every: Vec::new(),
            unique: Vec::new(),
        };
        let text = document.to_string();
        let violations = assertion::check(
            &[Assertion::Events(events)],
            &[Input::Bytes(text.as_bytes())],
            Format::Json,
            &Replacements::default(),
        );
        prop_assert!(violations.as_ref().unwrap().is_empty(), "{:?}", violations);
        Ok(())
    });
}

#[test]
fn a_path_is_read_exactly_when_the_rfc_allows_it() {
    const PIECES: &[&str] = &[
        ".", "..", "a", "*", "[", "]", "?", "@", "$", "'a'", "0", "-1", ":", ",", "==", "!", "(", ")", "&&",
        "length(", " ", "é", "\\",
    ];
    check(30_000, soup(PIECES, 8), |segments| {
        let path = format!("${segments}");
        prop_assert_eq!(JsonPath::parse(&path).is_ok(), serde_json_path::JsonPath::parse(&path).is_ok());
        Ok(())
    });
}

#[test]
fn any_text_equals_itself_or_is_refused_in_every_format() {
    const PIECES: &[&str] = &[
        "a", "1", " ", "\n", "\r\n", "- ", ": ", "# ", "> ", "\"", ",", "[", "]", "{", "}", "&x ", "*x", "|",
        "```", "---", "<b>", "\0", "é", "\u{feff}",
    ];
    let unordered = at(&["$", "$..*"], Action::Unordered { key: Vec::new() });
    check(1500, (soup(PIECES, 12), soup(PIECES, 12)), |(text, other)| {
        for &(_, format) in Format::NAMES {
            prop_assert!(
                !compare(format, &[&unordered], text.as_bytes(), text.as_bytes())
                    .is_ok_and(|outcome| outcome.total() > 0)
            );
            let is_exact = format == Format::Bytes;
            prop_assert!(
                compare(format, &[], text.as_bytes(), other.as_bytes())
                    .map_or(!is_exact, |it| !is_exact || (it.total() == 0) == (text == other))
            );
        }
        Ok(())
    });
}

#[test]
fn every_shipped_text_rule_compiles() {
    use parity_diff::rule::Rewriting;
    let counts = ready_made::names().map(|name| match ready_made::find(name).unwrap().0 {
        Rewriting::Patterns(patterns) => patterns.len(),
        Rewriting::ProgramNames => ready_made::program_names(vec!["a (b".to_owned()]).len(),
    });
    assert_eq!(counts.collect::<Vec<_>>(), [1, 4, 5, 1, 1, 1, 1]);
}
