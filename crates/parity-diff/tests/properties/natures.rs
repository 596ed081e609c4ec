//! What sort of change each difference is said to be.

use parity_diff::nature::Nature;
use parity_diff::{CompareOptions, Format, Input, compare};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::check;

fn natures(legacy: &[u8], candidate: &[u8]) -> Vec<Nature> {
    let options = CompareOptions { wants_hint: false, ..CompareOptions::new(Format::Text, &[]) };
    let diff = compare(Input::Bytes(legacy), Input::Bytes(candidate), &options).unwrap();
    let mut natures: Vec<_> = diff.listed().map(|difference| difference.nature.unwrap()).collect();
    natures.dedup();
    natures
}

#[test]
fn each_sort_of_change_is_told() {
    let table = [
        ("a\n", "a", "last-newline"),
        ("a\n", "a \n", "trailing-space"),
        ("a\nb\n", "a\n\nb\n", "blank-lines"),
        ("f(a,b)\n", "f(a, b)\n", "spacing"),
        ("  a\n", "\ta\n", "indentation"),
        ("f(a,\nb,\nc)\n", "f(\na,\nb,\nc\n)\n", "line-breaks"),
        (r#"{"b":1,"a":[{"d":1,"c":2}]}"#, r#"{"a":[{"c":2,"d":1}],"b":1}"#, "key-order"),
        (r#""é""#, r#""\u00e9""#, "escapes"),
        ("took 1.50 s", "took 1.5 s", "number-spelling"),
        (r#"["1.10"]"#, r#"["1.1"]"#, "number-in-string"),
        (r#"["a b"]"#, r#"["a  b"]"#, "space-in-value"),
        ("a b", "ab", "space-in-value"),
        ("cannot open 'a'", "error: no such file", "message"),
        ("unknown user 'ann'", "unknown user 'bob'", "text"),
        ("error: cannot read 3 rows", "error: cannot read 4 rows", "number"),
        (r#"["cannot add them",1]"#, r#"["expected two numbers",2]"#, "number"),
        (r#""a fine day""#, r#""cannot do that""#, "error-for-value"),
        ("a\nb\nc\n", "c\na\nb\n", "line-order"),
        ("[1,2,3]", "[3,1,2]", "item-order"),
        ("1,2", "2,1", "word-order"),
        ("x = 'a'", "x = \"a\"", "quotes"),
        ("return (a)", "return a", "brackets"),
        ("zip 01234", "zip 1234", "leading-zeros"),
        ("0.30000000000000004", "0.3", "precision"),
        ("9007199254740992", "9007199254740993", "large-number"),
        ("1700000000000001", "1700000000000002", "number"),
        ("v1.10.0", "v1.1.0", "number"),
        ("-0", "0", "sign"),
        ("-0042", "00-42", "character-order"),
        ("Straße", "straße", "letter-case"),
        ("café", "caf?", "non-ascii"),
        ("a,b,c", "a,b", "text-lost"),
        (r#"{"a":1,"b":2}"#, r#"{"b":2}"#, "missing-field"),
        ("[1,2]", "[0,1,2]", "extra-item"),
        ("a\nb\n", "a\n", "missing-lines"),
        ("[1]", "[null]", "null"),
        ("[1]", r#"["1"]"#, "type"),
        ("a\n", "", "only-legacy-writes"),
    ];
    let found = table.map(|(legacy, candidate, _)| {
        let names: Vec<_> =
            natures(legacy.as_bytes(), candidate.as_bytes()).iter().map(|it| it.name()).collect();
        format!("{legacy:?} {}", names.join(" "))
    });
    assert_eq!(found, table.map(|(legacy, _, name)| format!("{legacy:?} {name}")));
}

/// Objects in an object, with a line for each value. A member is its key, and its members' keys and values.
fn written(members: &[(u8, Vec<(u8, u8)>)]) -> String {
    let inner = |(key, value): &(u8, u8)| format!("\n  \"k{key}\": {value}");
    let outer = |(key, own): &(u8, Vec<_>)| {
        format!("\n \"k{key}\": {{{}\n }}", own.iter().map(inner).collect::<Vec<_>>().join(","))
    };
    format!("{{{}\n}}\n", members.iter().map(outer).collect::<Vec<_>>().join(","))
}

#[test]
fn moved_keys_are_form_exactly_when_no_value_changed() {
    let values = || vec(vec(0..2_u8, 3), 3);
    check(
        2000,
        (values(), values(), any::<bool>(), 0..3_usize, 0..3_usize),
        |(old, new, is_same, outer, inner)| {
            let keyed = |values: &[Vec<u8>]| -> Vec<(u8, Vec<_>)> {
                (0..).zip(values.iter().map(|own| (0..).zip(own.iter().copied()).collect())).collect()
            };
            let new = if is_same { &old } else { &new };
            let mut moved = keyed(new);
            moved.rotate_left(outer);
            moved.iter_mut().for_each(|(_, own)| own.rotate_left(inner));
            let found = natures(written(&keyed(&old)).as_bytes(), written(&moved).as_bytes());
            prop_assert_eq!(
                found.iter().all(|nature| *nature == Nature::KeyOrder),
                old == *new,
                "{:?}",
                found
            );
            prop_assert_eq!(found.iter().all(|nature| nature.is_of_form()), old == *new, "{:?}", found);
            Ok(())
        },
    );
}

#[test]
fn any_two_texts_have_a_nature_and_only_the_same_letters_are_form() {
    let pieces =
        ["{", "}", "[", "]", "\"", "\\", ",", ":", "\n", " ", "-", "1", ".", "e", "é", "x", "\\u", "\"x\""];
    let text = || vec(proptest::sample::select(pieces.to_vec()), 0..9).prop_map(|pieces| pieces.concat());
    check(20_000, (text(), text()), |(old, new)| {
        if natures(old.as_bytes(), new.as_bytes()).iter().all(|nature| nature.is_of_form()) {
            prop_assert_eq!(old.matches('x').count(), new.matches('x').count());
        }
        Ok(())
    });
}
