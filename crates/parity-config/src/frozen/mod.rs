//! The folder of frozen results: one reviewable file for each case.

mod format;

pub use format::{Blob, FileKind, FrozenFile, FrozenResult, FrozenRun, FrozenTime, FrozenTraffic, VERSION};
use parity_diff::Identity;
use parity_files::store::Store;
use parity_files::{Diagnostic, files};
use parity_report::Which;
use serde_json::Value;

use crate::yaml;

pub const MAX_RESULT_BYTES: u64 = 64 << 20;
const HEADING: &str = "# Written by `parity freeze`. The seal at the end shows any other change.";

#[derive(Debug, Default)]
pub struct Frozen {
    pub store: Store,
    /// Whether the results stand in for legacy in this run.
    pub in_use: bool,
    /// The command that `--legacy` gave. Results of another do not stand in for it.
    pub(crate) named_legacy: Option<Vec<String>>,
}

impl Frozen {
    pub(crate) fn stands_in(&self, id: &str, uses_command: bool) -> bool {
        let is_of_another = |named: &Vec<String>| {
            self.read(id).is_ok_and(|result| result.from == Which::Legacy && result.command != *named)
        };
        self.in_use
            && self.store.has(id)
            && !(uses_command && self.named_legacy.as_ref().is_some_and(is_of_another))
    }

    /// The error completes "the frozen result …".
    pub fn read(&self, id: &str) -> Result<FrozenResult, String> {
        let result = parse(&self.store.read(id, MAX_RESULT_BYTES)?.ok_or("is absent")?)?;
        if result.case == id { Ok(result) } else { Err(format!("is that of `{}`", result.case)) }
    }

    /// Replaces the case's file whole, or leaves it as it was.
    pub fn write(&self, result: &FrozenResult) -> Result<(), String> {
        let faithful = |result: &FrozenResult| {
            to_text(result)
                .filter(|text| parse(&files::decode_leniently(text.as_bytes())).as_ref() == Ok(result))
        };
        let text =
            faithful(result).or_else(|| faithful(&result.encoded())).ok_or("it cannot be written as YAML")?;
        self.store.write(&result.case, &text, MAX_RESULT_BYTES)
    }

    /// The fingerprint and the id of each result of legacy's that belongs to none of these cases.
    pub fn orphans<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Vec<(String, String)> {
        let read = |path: std::path::PathBuf| {
            parse(&files::decode(&files::read_limited(&path, MAX_RESULT_BYTES).ok()?).ok()?).ok()
        };
        let results = self.store.orphans(HEADING, ids).into_iter().filter_map(read);
        results
            .filter(|result| result.from == Which::Legacy)
            .map(|result| (result.fingerprint, result.case))
            .collect()
    }

    /// Removes the results of all but these cases, and returns their files' names. Other files stay.
    pub fn keep_only<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Result<Vec<String>, Diagnostic> {
        self.store.keep_only(HEADING, ids)
    }
}

fn seal(result: &FrozenResult) -> Option<String> {
    // Otherwise a lower number would switch comparisons off unnoticed.
    let version = (result.version > 1).then(|| result.version.to_string().into_bytes());
    Some(format!(
        "sha256-{}",
        Identity::of([serde_json::to_vec(result).ok()?].into_iter().chain(version)).to_hex()
    ))
}

fn to_text(result: &FrozenResult) -> Option<String> {
    let body = serde_yaml::to_string(result).ok()?;
    // The writer ends the document after text that ends in blank lines.
    let body = body.strip_suffix("\n...\n").map_or(body.clone(), |body| format!("{body}\n"));
    Some(format!("{HEADING}\nversion: {}\n{body}seal: {}\n", result.version, seal(result)?))
}

fn parse(text: &str) -> Result<FrozenResult, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("is damaged ({cause})");
    let root = yaml::parse_one(text).map_err(|error| damaged(&error.message))?;
    let json = root.and_then(|root| serde_json::from_str(&root.to_json()?).ok());
    let Some(Value::Object(mut fields)) = json else { return Err(damaged(&"it is not a map")) };
    let written = fields.remove("version").unwrap_or(1.into());
    let version =
        (1..=VERSION).find(|known| written == *known).ok_or("is in a later format than this parity reads")?;
    let written = fields.remove("seal").ok_or_else(|| damaged(&"it is cut short"))?;
    let result = serde_json::from_value(Value::Object(fields)).map_err(|error| damaged(&error))?;
    let result = FrozenResult { version, ..result };
    if written.as_str() != seal(&result).as_deref() {
        return Err("was changed by something other than `parity freeze`".to_owned());
    }
    Ok(result)
}
