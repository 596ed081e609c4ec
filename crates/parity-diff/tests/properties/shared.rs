//! RFC 9535's compliance suite, in a folder that is kept beside the repository.

use parity_diff::{CompareOptions, Data, Format, Input, JsonPath, Rule};
use serde_json::Value;

fn read(document: &Value, rules: &[&Rule]) -> Option<Data> {
    Data::read(
        &[Input::Bytes(document.to_string().as_bytes())],
        false,
        &CompareOptions::new(Format::Json, rules),
    )
}

fn complies(test: &Value) -> bool {
    let is_invalid = test["invalid_selector"] == true;
    let Ok(path) = JsonPath::parse(test["selector"].as_str().unwrap()) else { return is_invalid };
    let select = Rule::Select { paths: vec![path], fields: Vec::new(), optional: true };
    let selected = read(&test["document"], &[&select]);
    // Where the order of an object's members matters, the suite lists each that is right.
    let mut right = test["results"].as_array().into_iter().flatten().chain(test.get("result"));
    !is_invalid && selected.is_some() && right.any(|result| read(result, &[]) == selected)
}

#[test]
#[ignore = "needs ../shared"]
fn paths_pass_the_whole_compliance_suite() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/jsonpath/cts.json");
    let suite: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let tests = suite["tests"].as_array().unwrap();
    let failed: Vec<_> = tests.iter().filter(|test| !complies(test)).map(|test| &test["name"]).collect();
    assert!(!tests.is_empty() && failed.is_empty(), "{} of {}: {failed:#?}", failed.len(), tests.len());
}
