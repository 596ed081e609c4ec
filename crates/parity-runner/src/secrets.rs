//! The one scrubber through which text passes before it is stored or shown.

mod forms;
mod inherited;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::sync::LazyLock;

use parity_config::cassette::Cassette;
use parity_config::project::Project;
use parity_config::{Env, Side};
use parity_diff::Replacements;
use regex::bytes::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use self::inherited::without_credentials;
use crate::environment::{CREDENTIALS, Environment, Roots};

/// How many bytes may spell one of a secret's, as in `\u002f` or with a colour code on each side.
const MAX_GROWTH: usize = 16;
const FAILURE: &str = "the secrets could not be taken out of the results, so nothing was written; \
    check that no variable under `secrets` holds an ordinary word";
/// Lists that are as the fields below.
const OWN_LISTS: [&str; 2] = ["digests", "more_digests"];
/// Fields of a report that parity words itself, and that a short secret must not corrupt.
const OWN_FIELDS: [&str; 19] = [
    "verdict",
    "status",
    "kind",
    "proof",
    "about",
    "encoding",
    "commit",
    "definition_sha256",
    "sha256",
    "artifact",
    "digest",
    "class",
    "only",
    "frozen_from",
    "from",
    "evidence",
    "symptom",
    "change",
    "group",
];

pub struct Scrubber {
    replacements: Replacements,
    /// The length of the longest secret, in Base64 if that is looked for; 0 when there is none.
    longest: usize,
}

impl Scrubber {
    pub fn new(project: &Project, environment: &Environment) -> Self {
        let mut scrubber = Self { replacements: Replacements::default(), longest: 0 };
        let written = written_variables(project);
        // Each value, with the variables that hold it.
        let mut declared: Vec<(Vec<u8>, Vec<String>)> = Vec::new();
        let roots = Roots { sandbox: None, project: &project.root };
        for name in project.secrets.iter().map(String::as_str).chain(CREDENTIALS) {
            let mut values: Vec<OsString> = environment.get(name).map(Into::into).into_iter().collect();
            if project.secrets.iter().any(|declared| declared == name) {
                for value in
                    written.iter().filter_map(|env| Some(environment.expand_value(env.get(name)?, roots)))
                {
                    if !values.contains(&value) {
                        values.push(value);
                    }
                }
            }
            for (index, value) in values.iter().enumerate() {
                let label = if index == 0 { name.to_owned() } else { format!("{name}:{}", index + 1) };
                declared.push((value.as_encoded_bytes().trim_ascii().to_vec(), vec![label]));
            }
        }
        let mut undeclared: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (label, value) in inherited::of_this_process() {
            match declared.iter_mut().find(|(known, _)| known == value.as_bytes()) {
                Some((_, names)) => names.push(label),
                // The project's own dummy is the same on every machine, whether or not it is also inherited.
                None if written.iter().any(|env| env.values().any(|written| *written == value)) => {}
                None => undeclared.entry(value).or_default().push(label),
            }
        }
        for (value, names) in &declared {
            scrubber.learn(value, &names[0], &names[1..]);
        }
        for (value, names) in &undeclared {
            let label = names.join("=");
            scrubber.learn(value.as_bytes(), &label, names);
            // A cassette has this in its place if it was recorded where no variable held the value.
            let digest = parity_replay::placeholder(value);
            scrubber.replacements.add(digest.as_bytes(), format!("{}{label}>", Replacements::SECRET));
        }
        scrubber
    }

    /// Also hides the secret that another process had in this variable, if it holds one that is not known yet.
    pub fn learn_variable(&mut self, project: &Project, name: &str, value: &str) {
        let is_declared =
            project.secrets.iter().any(|declared| declared == name) || CREDENTIALS.contains(&name);
        let declared = is_declared.then(|| (name.to_owned(), value.trim().to_owned()));
        for (label, secret) in declared.into_iter().chain(inherited::credentials(name, value)) {
            if !secret.is_empty() && self.text(secret.as_bytes()) == secret {
                self.learn(secret.as_bytes(), &label, &[]);
            }
        }
    }

    fn learn(&mut self, value: &[u8], label: &str, names: &[String]) {
        let (plain, encoded) = (forms::plain(value), forms::encoded(value));
        for (text, form) in plain.iter().chain(&forms::escaped(value)) {
            self.replacements.add(text, format!("{}{label}{form}>", Replacements::SECRET));
        }
        for (text, form) in plain.iter().chain(&encoded) {
            self.longest = self.longest.max(text.len());
            self.replacements.add_secret(text, format!("{label}{form}"));
        }
        names.iter().for_each(|name| self.replacements.add_secret_name(name, label));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.longest == 0
    }

    pub fn replacements(&self) -> &Replacements {
        &self.replacements
    }

    pub fn text(&self, bytes: &[u8]) -> String {
        self.replacements.show(bytes)
    }

    /// The cassette with its requests as live ones are matched. It may have been recorded where a value was no secret.
    pub(crate) fn requests(&self, cassette: &Cassette) -> Cassette {
        let mut cassette = cassette.clone();
        let of_exchanges = cassette.exchanges.iter_mut().map(|it| &mut it.request);
        for request in of_exchanges.chain(cassette.alternatives.iter_mut().map(|it| &mut it.request)) {
            *request = parity_replay::with_texts(request, |text| self.text(text.as_bytes()));
        }
        cassette
    }

    /// A tool's log without its colour codes, which go first because they may lie inside a secret.
    pub(crate) fn log(&self, bytes: &[u8]) -> Vec<u8> {
        self.replacements.apply(&without_colours(bytes)).into_owned()
    }

    /// How many bytes at the end of unfinished output may be the start of a secret.
    pub(crate) fn holdback(&self) -> usize {
        self.longest * MAX_GROWTH
    }

    /// A part of a report, to be shown as progress. It is blank if it cannot be scrubbed.
    pub(crate) fn scrub<'a, T: Clone + Serialize + DeserializeOwned + Default>(
        &self,
        part: &'a T,
    ) -> Cow<'a, T> {
        self.scrubbed(part).unwrap_or_else(|_| Some(T::default())).map_or(Cow::Borrowed(part), Cow::Owned)
    }

    /// A part of a report, to be stored. After an error there is nothing that may be.
    pub fn scrub_owned<T: Serialize + DeserializeOwned>(&self, part: T) -> io::Result<T> {
        // The cause would quote the text.
        let failed = |_| io::Error::other(FAILURE);
        Ok(self.scrubbed(&part).map_err(failed)?.unwrap_or(part))
    }

    /// Scrubs every text, including the fields that the type may gain later. `None` when none holds a secret.
    fn scrubbed<T: Serialize + DeserializeOwned>(&self, part: &T) -> serde_json::Result<Option<T>> {
        if self.is_empty() {
            return Ok(None);
        }
        let mut value = serde_json::to_value(part)?;
        (self.scrub_value(&mut value) > 0).then(|| serde_json::from_value(value)).transpose()
    }

    /// Returns how many texts it changed.
    fn scrub_value(&self, value: &mut Value) -> usize {
        match value {
            Value::String(text) => match self.replacements.apply(text.as_bytes()) {
                Cow::Borrowed(_) => 0,
                Cow::Owned(scrubbed) => {
                    *text = String::from_utf8_lossy(&scrubbed).into_owned();
                    1
                }
            },
            Value::Array(items) => items.iter_mut().map(|item| self.scrub_value(item)).sum(),
            Value::Object(fields) => {
                let is_own = |name: &str, field: &Value| match field {
                    Value::Array(_) => OWN_LISTS.contains(&name),
                    _ => field.is_string() && OWN_FIELDS.contains(&name),
                };
                let foreign = fields.iter_mut().filter(|(name, field)| !is_own(name, field));
                foreign.map(|(_, field)| self.scrub_value(field)).sum()
            }
            _ => 0,
        }
    }
}

/// Only whole colour codes go. A terminal's parser would also drop the byte after a stray escape, which may be a secret's.
pub(crate) fn without_colours(bytes: &[u8]) -> Vec<u8> {
    static CODE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[mK]").ok());
    CODE.as_ref().map_or(bytes.into(), |code| code.replace_all(bytes, b"")).into_owned()
}

/// Each `env` of the project. All cases count, so that a secret has the same placeholder whichever of them run.
fn written_variables(project: &Project) -> Vec<&Env> {
    let sides = project.sides.iter().flatten();
    let steps =
        project.layers.iter().flat_map(|layer| &layer.steps).chain(sides.clone().flat_map(Side::steps));
    let mut cases: Vec<_> = project.all_cases().collect();
    cases.sort_by_key(|case| (&case.source.file, case.source.line, &case.id));
    let of_cases =
        cases.into_iter().flat_map(|case| &case.runs).flat_map(|run| &run.sides).map(|side| &side.env);
    steps.map(|step| &step.env).chain(sides.map(|side| &side.env)).chain(of_cases).collect()
}

#[cfg(test)]
mod tests {
    use parity_report::Which;

    use super::*;

    #[test]
    fn what_cannot_be_scrubbed_is_not_handed_on() {
        let mut scrubber = Scrubber { replacements: Replacements::default(), longest: 0 };
        scrubber.learn(b"legacy", "WORD", &[]);
        let error = scrubber.scrub_owned(vec![Which::Legacy]).unwrap_err();
        assert!(error.to_string().contains("nothing was written"), "{error}");
    }
}
