use pep440_rs::{Version, VersionSpecifiers};
use serde_json::{Value, json};

fn answer(call: Value) -> Option<Value> {
    let version: Version = call["version"].as_str()?.parse().ok()?;
    let wanted: VersionSpecifiers = call["wanted"].as_str()?.parse().ok()?;
    Some(json!({ "normal": version.to_string(), "fits": wanted.contains(&version) }))
}

fn main() {
    for call in std::io::stdin().lines().map(|line| line.unwrap().parse().unwrap()) {
        println!("{}", answer(call).unwrap_or(json!({ "error": "invalid" })));
    }
}
