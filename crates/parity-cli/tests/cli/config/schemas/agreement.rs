//! Walks each schema, and asks the loader at every place whether it takes the same keys, words and forms.
//!
//! The loader tells what it knows when it meets a word that is like none of that. There are thousands of
//! questions, so they go to the library and not to the binary.

use std::collections::BTreeSet;
use std::fs;

use parity_config::project::{self, Request};
use parity_config::rules;
use parity_files::Diagnostic;
use serde_json::{Map, Value, json};

use super::Schema;
use crate::inventory::HEADER;
use crate::project::Project;

const UNKNOWN: &str = "qqqqqqqq";
/// It is also the name of a file, of a service and of a layer's scenarios.
const ANY_TEXT: &str = "a";

#[test]
fn the_config() {
    agrees("config", "parity.yaml");
}

#[test]
fn scenario_files() {
    agrees("scenarios", "scenarios/t.yaml");
}

#[test]
fn the_rules_file() {
    agrees("rules", "rules.yaml");
}

#[test]
fn the_waivers_file() {
    agrees("waivers", "parity-waivers.yaml");
}

fn agrees(kind: &str, file: &str) {
    let project = Project::twins("").config("services: { a: { env: A } }").file(ANY_TEXT, HEADER);
    let schema = Schema::printed(kind);
    let mut walk = Walk { project, file, schema: &schema, entered: BTreeSet::new(), faults: BTreeSet::new() };
    walk.place(&schema.json, "$", &|value| value);
    let faults = Vec::from_iter(walk.faults).join("\n");
    assert!(faults.is_empty(), "fix the declarations of these keys:\n{faults}");
}

/// Makes a whole file that has this value at some place.
type Wrap<'a> = &'a dyn Fn(Value) -> Value;

struct Walk<'a> {
    project: Project,
    file: &'a str,
    schema: &'a Schema,
    /// A form that several places have is compared at each, and entered at the first.
    entered: BTreeSet<String>,
    faults: BTreeSet<String>,
}

impl<'a> Walk<'a> {
    fn place(&mut self, schema: &'a Value, path: &str, wrap: Wrap<'_>) {
        let forms = self.forms(schema);
        self.values(&forms, path, wrap);
        let stranger = json!({ UNKNOWN: ANY_TEXT });
        for key in self.told(&wrap(stranger)).unwrap_or_default() {
            let has_it = |form: &&Value| {
                form["properties"].get(&key).is_some()
                    || form["type"] == "object" && form["additionalProperties"] != false
            };
            if !forms.iter().any(has_it) {
                self.faults.insert(format!("{path}: the schema lacks `{key}`"));
            }
        }
        for form in forms {
            if form["additionalProperties"] == false {
                self.keys(form, path, wrap);
            }
            if self.entered.insert(form.to_string()) {
                self.enter(form, path, wrap);
            }
        }
    }

    fn enter(&mut self, form: &'a Value, path: &str, wrap: Wrap<'_>) {
        if let Some(item) = form.get("items") {
            self.place(item, &format!("{path}[]"), &|value| wrap(json!([value])));
        }
        let free = Some(&form["additionalProperties"]).filter(|it| it.is_object());
        let free = free.map(|schema| (if path.ends_with(".with") { "stdout" } else { ANY_TEXT }, schema));
        for (key, schema) in properties(form).chain(free) {
            if schema["description"].as_str().is_none_or(str::is_empty)
                && form["properties"].get(key).is_some()
            {
                self.faults.insert(format!("{path}: `{key}` has no description"));
            }
            let around = self.example_with(form, Some(key));
            self.place(schema, &format!("{path}.{key}"), &|value| {
                let mut map = around.clone();
                map[key] = value;
                wrap(map)
            });
        }
    }

    fn keys(&mut self, form: &'a Value, path: &str, wrap: Wrap<'_>) {
        let mut map = self.example(form);
        map[UNKNOWN] = ANY_TEXT.into();
        let (file, own) =
            (wrap(map), properties(form).map(|(key, _)| key.to_owned()).collect::<BTreeSet<_>>());
        let fault = match self.told(&file) {
            Some(known) if known == own => return,
            Some(known) => {
                format!("only one of them has {:?}", Vec::from_iter(known.symmetric_difference(&own)))
            }
            None => format!("{file} names no keys, but gives {:?}", self.load(&file)),
        };
        self.faults.insert(format!("{path}: {fault}"));
    }

    /// The schema takes whatever loads, and no word or form that the loader has never heard of.
    fn values(&mut self, forms: &[&'a Value], path: &str, wrap: Wrap<'_>) {
        let words = self.told(&wrap(UNKNOWN.into())).unwrap_or_default();
        let usual =
            json!([null, true, "off", 3, 0.5, "3", "5%", "2m", "1MB", "a", ["a"], [3], [], {}, { "a": "a" }]);
        let usual = usual.as_array().unwrap().iter().cloned().chain(words.into_iter().map(Value::from));
        for file in usual.map(wrap) {
            if self.schema.fault(&file).is_some() && self.load(&file).is_empty() {
                self.faults.insert(format!("{path}: the schema refuses {file}, which loads"));
            }
        }
        for form in forms.iter().filter(|form| form["type"] != "null") {
            let words = form["enum"].as_array().cloned();
            for file in words.clone().unwrap_or_else(|| vec![self.example(form)]).into_iter().map(wrap) {
                let is_strange = |error: &Diagnostic| {
                    let suggests = error
                        .help
                        .as_ref()
                        .is_some_and(|it| it.starts_with("use ") || it.starts_with("did "));
                    let is_here = error.file.as_ref().is_none_or(|path| path.ends_with(self.file));
                    is_here && (error.message.contains(", but it is ") || (words.is_some() && suggests))
                };
                if let Some(error) = self.load(&file).into_iter().find(is_strange) {
                    self.faults.insert(format!("{path}: the schema takes {file}, but {}", error.message));
                }
            }
        }
    }

    /// What the loader would have taken in the place of `UNKNOWN`.
    fn told(&self, file: &Value) -> Option<BTreeSet<String>> {
        let error = self.load(file).into_iter().find(|error| error.message.contains(UNKNOWN))?;
        let known = error.help.as_deref()?.strip_prefix("use ")?.split('`').skip(1).step_by(2);
        Some(known.map(str::to_owned).collect())
    }

    fn load(&self, file: &Value) -> Vec<Diagnostic> {
        if self.file == "rules.yaml" {
            return Vec::from_iter(rules::parse_rules(&file.to_string(), self.file).err());
        }
        fs::write(self.project.path(self.file), file.to_string()).unwrap();
        let request = Request {
            config: Some(self.project.path("parity.yaml")),
            commands: [Some("true".into()), Some("true".into())],
            ..Request::default()
        };
        project::load(&request).err().unwrap_or_default()
    }

    /// The alternatives, with references followed.
    fn forms(&self, schema: &'a Value) -> Vec<&'a Value> {
        match (schema["$ref"].as_str(), schema["anyOf"].as_array()) {
            (Some(name), _) => self.forms(self.schema.json.pointer(&name[1..]).unwrap()),
            (_, Some(forms)) if schema.get("type").is_none() => {
                forms.iter().flat_map(|it| self.forms(it)).collect()
            }
            _ => vec![schema],
        }
    }

    fn example(&self, schema: &'a Value) -> Value {
        let form = self.forms(schema)[0];
        let given = form["examples"].get(0).or(form["enum"].get(0)).cloned();
        given.unwrap_or_else(|| match form["type"].as_str() {
            Some("object") => self.example_with(form, None),
            Some("array") => json!([self.example(&form["items"])]),
            Some("boolean") => true.into(),
            Some("integer" | "number") => 1.into(),
            Some("string") => "1".into(),
            _ => ANY_TEXT.into(),
        })
    }

    /// The smallest map in which the loader comes to read `key`.
    fn example_with(&self, form: &'a Value, key: Option<&str>) -> Value {
        let choices: Vec<_> = form["anyOf"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|it| it["required"][0].as_str())
            .collect();
        let chosen = choices.first().copied().filter(|_| key.is_none_or(|key| !choices.contains(&key)));
        let companions: &[&str] = match key {
            Some("if_unchanged") => &["watch"],
            Some("args") => &["tool"],
            Some("log") => &["tools"],
            Some("artifacts") => &["platforms"],
            _ if form["properties"].get("services").is_some() => &["layers", "services"],
            _ if form["properties"].get("abort").is_some() => &["cohort", "duration", "abort"],
            _ if form["properties"].get("crash_rate").is_some() => &["crash_rate"],
            _ => &[],
        };
        let required = form["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let entry = |key: &str| {
            let value = match (key, form["properties"].get(key)?) {
                ("layers", _) => json!([{ "name": ANY_TEXT, "scenarios": "scenarios" }]),
                ("services", _) => json!({ ANY_TEXT: { "env": "A" } }),
                ("target", _) => "stdout".into(),
                ("digest", _) => "a".repeat(32).into(),
                (_, schema) => self.example(schema),
            };
            Some((key.to_owned(), value))
        };
        required
            .chain(chosen)
            .chain(companions.iter().copied())
            .filter_map(entry)
            .collect::<Map<_, _>>()
            .into()
    }
}

fn properties(form: &Value) -> impl Iterator<Item = (&str, &Value)> {
    form["properties"].as_object().into_iter().flatten().map(|(key, schema)| (key.as_str(), schema))
}
