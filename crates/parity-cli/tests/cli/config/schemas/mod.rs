//! `parity schema`, judged by an independent validator.

mod agreement;

use std::fs;

use serde_json::Value;

use crate::config::init::parity;
use crate::project::{Project, repository};
use crate::shipped::manual::blocks;

struct Schema {
    json: Value,
    compiled: (boon::Schemas, boon::SchemaIndex),
}

impl Schema {
    fn printed(kind: &str) -> Self {
        Self::of(&parity(&Project::empty(), &["schema", kind]).exits(0).stdout)
    }

    /// Compiling also checks it against the draft's own schema.
    fn of(text: &str) -> Self {
        let json: Value = serde_json::from_str(text).unwrap();
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        compiler.add_resource("urn:parity", json.clone()).unwrap();
        let index = compiler.compile("urn:parity", &mut schemas).unwrap();
        Self { json, compiled: (schemas, index) }
    }

    fn fault<'a>(&'a self, value: &'a Value) -> Option<boon::ValidationError<'a, 'a>> {
        self.compiled.0.validate(value, self.compiled.1).err()
    }

    #[track_caller]
    fn accepts(&self, yaml: &str) {
        if let Some(fault) = self.fault(&read(yaml)) {
            panic!("{fault:#}\nin:\n{yaml}");
        }
    }
}

/// As an editor reads it: with YAML 1.2's types, and merge keys applied.
fn read(yaml: &str) -> Value {
    let mut value: serde_yaml::Value =
        serde_yaml::from_str(yaml).unwrap_or_else(|error| panic!("{error}: {yaml}"));
    value.apply_merge().unwrap();
    serde_json::to_value(value).unwrap()
}

#[test]
fn the_manuals_examples_and_the_repositorys_files_are_valid() {
    let files = walkdir::WalkDir::new(repository().join("scenarios"))
        .into_iter()
        .filter_entry(|entry| !["target", ".parity"].iter().any(|name| entry.file_name() == *name))
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "yaml"))
        .chain([repository().join("parity.yaml")]);
    let [config, scenarios, rules, waivers] =
        ["config", "scenarios", "rules", "waivers"].map(Schema::printed);
    let mut checked = 0;
    for yaml in files.map(|path| fs::read_to_string(path).unwrap()).chain(blocks("yaml")) {
        let value = read(&yaml);
        let has = |key: &str| value.get(key).is_some();
        let are_steps = value.get(0).is_some_and(|item| item.get("uses").or(item.get("run")).is_some());
        match () {
            // GitHub's workflows, API descriptions, and the files that only parity writes.
            () if are_steps || has("jobs") || has("openapi") || has("exchanges") || has("seal") => continue,
            () if has("cases") => scenarios.accepts(&yaml),
            () if value["waivers"].is_array() => waivers.accepts(&yaml),
            () if value.is_array() => rules.accepts(&yaml),
            () => config.accepts(&yaml),
        }
        checked += 1;
    }
    assert!(checked > 50, "only {checked}");
}

#[test]
fn what_init_writes_names_a_schema_that_is_there_and_accepts_it() {
    let project = Project::empty().file("legacy/app.py", "").file("new/go.mod", "module app\n");
    let project = project.file("new/main.go", "package main\n\nfunc main() {}\n").file("new/a_test.go", "");
    parity(&project, &["init"]).exits(0);
    for (file, kind) in [("parity.yaml", "config"), ("scenarios/tier1.yaml", "scenarios")] {
        let yaml = project.read(file);
        let named = yaml.lines().next().unwrap().strip_prefix("# yaml-language-server: $schema=").unwrap();
        let schema = Schema::of(&fs::read_to_string(project.path(file).with_file_name(named)).unwrap());
        assert!(schema.json == Schema::printed(kind).json);
        schema.accepts(&yaml);
    }
}

#[test]
fn a_misspelt_key_or_a_wrong_type_is_refused() {
    let step = |fields: &str| format!("layers: [{{ name: a, steps: [{{ run: b, {fields} }}] }}]");
    let case = |fields: &str| format!("cases: [{{ name: a, {fields} }}]");
    let waiver =
        "version: 1\nwaivers: [{ case: a, digest: b, reason: c, class: to-do, expires: 2030-01-31 }]";
    for (kind, right, slips) in [
        ("config", step("timeout: 5m"), &[("layers", "layer"), ("timeout", "timout"), ("5m", "soon")][..]),
        ("config", step("env: { A: 1 }, measure: yes"), &[("{ A: 1 }", "[A]"), ("1", "[1]"), ("yes", "3")]),
        ("scenarios", case("argv: [-n, 1]"), &[("cases", "case"), ("argv", "args"), ("[-n, 1]", "-n")]),
        ("scenarios", case("compare: [stdout, 'fs:a']"), &[("stdout", "stdot"), ("name: a, ", "")]),
        ("scenarios", case("expect: { stdout: { lacks: b } }"), &[("lacks", "lack"), ("{ lacks: b }", "b")]),
        (
            "rules",
            "[{ mask: $.id, like: uuid }]".into(),
            &[("like", "key"), ("uuid", "guid"), ("$.id", "id")],
        ),
        ("waivers", waiver.into(), &[("expires", "expire"), ("to-do", "todo"), ("2030-01-31", "2030")]),
    ] {
        let schema = Schema::printed(kind);
        schema.accepts(&right);
        for (from, to) in slips {
            let wrong = right.replace(from, to);
            assert!(schema.fault(&read(&wrong)).is_some(), "{wrong}");
        }
    }
}
