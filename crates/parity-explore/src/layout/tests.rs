use super::*;
use crate::values::{NUMBERS, TEXTS, fill};

const JSON: &str = r#"{"a": [1, "x\"y", {}], "b": {"c": null}}"#;
const CSV: &str = "name,note\r\nx,\"a,\"\"b\"\"\"\r\n";
const YAML: &str = "a: 1\nb:\n- c: x\n- y\n";
const XML: &str = "<?xml version='1.0'?><a k=\"v\"><b>1</b><c/></a>\n";

fn layout(text: &[u8]) -> Layout {
    Layout::of(&Input { stdin: text.to_vec(), ..Input::default() }, &Place::Stdin)
}

#[test]
fn finds_the_values_and_the_lists_of_each_format() {
    for (text, format, values, lengths) in [
        (JSON, Format::Json, "a|1|x\"y|b|c|null", &[1, 2, 3, 1][..]),
        (CSV, Format::Table(b','), "name|note|x|a,\"b\"", &[2, 2, 2]),
        (YAML, Format::Yaml, "a|1|b|c|x|y", &[2, 2]),
        (XML, Format::Xml, "v|1", &[1, 2]),
        ("a k=v\n\nb\n", Format::Text, "a|k|v|b", &[3, 2, 1]),
    ] {
        let layout = layout(text.as_bytes());
        let found: Vec<_> = layout.values.iter().map(|it| layout.decode(text.as_bytes(), it)).collect();
        assert_eq!((layout.format, found.join("|").as_str()), (format, values));
        assert_eq!(Vec::from_iter(layout.lists.iter().map(|list| list.items.len())), lengths, "{text}");
        for list in &layout.lists {
            assert_eq!(list.rebuilt(text.as_bytes(), &list.texts(text.as_bytes())), text.as_bytes());
        }
    }
}

#[test]
fn a_new_value_keeps_json_and_csv_valid() {
    for text in [JSON, CSV].map(str::as_bytes) {
        let old = layout(text);
        for (index, value) in old.values.iter().enumerate() {
            for new in TEXTS.iter().chain(NUMBERS).map(|entry| fill(entry, "7")) {
                let edited = splice(text, value.span.clone(), &old.encode(text, value, &new));
                let now = layout(&edited);
                assert_eq!((now.format, now.decode(&edited, &now.values[index])), (old.format, new));
            }
        }
    }
}

#[test]
fn any_damage_leaves_a_layout_that_fits_the_text() {
    let mut rng = fastrand::Rng::with_seed(1);
    for text in [JSON, CSV, YAML, XML].iter().cycle().take(4000) {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let (at, from) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
            if rng.bool() { bytes.insert(at, bytes[from]) } else { _ = bytes.remove(at) }
        }
        let layout = layout(&bytes);
        assert!(layout.values.iter().all(|value| bytes.get(value.span.clone()).is_some()));
        assert!(layout.lists.iter().all(|list| list.rebuilt(&bytes, &list.texts(&bytes)) == bytes));
    }
}
