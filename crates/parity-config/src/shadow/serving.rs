//! The settings that every call needs, sampled or not. A wrong one must not keep the call from being served.

use std::path::{Path, PathBuf};

use parity_files::Diagnostic;
use parity_report::Which;

use crate::keys::{YamlKey, form, key};
use crate::values;
use crate::yaml::Node;

pub(super) const KEYS: &[YamlKey] = &[
    key(
        "log",
        form::text,
        "The path of [the log](shadow.md#the-log), relative to the config. The default is `shadow.jsonl`, \
         and `PARITY_SHADOW_LOG` overrides it.",
    ),
    key(
        "serve",
        form::which,
        "The side that serves the call. The default is `legacy`, and `PARITY_SHADOW_SERVE` overrides it.",
    ),
    key(
        "sample_rate",
        form::share,
        "The share of calls that the shadowing side repeats. The default is `0.1`, and \
         `PARITY_SHADOW_SAMPLE_RATE` overrides it.",
    ),
    key(
        "label",
        form::text,
        "The label under which the monitor counts a call. In it, `${1}` is an argument, `${--mode}` is an \
         option's value, and `${NAME}` is a variable. `PARITY_SHADOW_LABEL` overrides it.",
    ),
];

#[derive(Debug, Clone)]
pub struct Serving {
    /// Relative to the project root.
    pub log: PathBuf,
    pub serve: Which,
    pub sample_rate: f64,
    /// With `${…}` in it.
    pub label: String,
}

impl Serving {
    /// A setting that is wrong keeps its default, and the first such fault is returned.
    pub(crate) fn read_leniently(
        node: Option<&Node>,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> (Self, Option<Diagnostic>) {
        let mut settings =
            Self { log: "shadow.jsonl".into(), serve: Which::Legacy, sample_rate: 0.1, label: String::new() };
        let mut faults = Vec::new();
        for &YamlKey { name: key, .. } in KEYS {
            let written = node.and_then(|node| node.get(key)).filter(|node| !node.is_null());
            faults.extend(written.and_then(|node| settings.set(key, node, &format!("`{key}`")).err()));
            let name = format!("PARITY_SHADOW_{}", key.to_ascii_uppercase());
            let fault = variable(&name).and_then(|text| settings.set(key, &Node::of_text(text), &name).err());
            faults.extend(fault);
        }
        let force = "PARITY_SHADOW_FORCE";
        match variable(force).as_deref() {
            None | Some("0" | "false") => {}
            Some("1" | "true") => settings.sample_rate = 1.0,
            Some(_) => faults.push(Diagnostic::new(format!("{force} must be 1 or 0"))),
        }
        (settings, faults.into_iter().next())
    }

    fn set(&mut self, key: &str, node: &Node, what: &str) -> Result<(), Diagnostic> {
        match key {
            "log" => self.log = node.filled(what)?.into(),
            "serve" => {
                // Whoever misspells a rollback must not be left with the candidate.
                self.serve = Which::Legacy;
                self.serve = crate::values::which(node, what)?;
            }
            "sample_rate" => self.sample_rate = values::share(node, what)?,
            _ => self.label = node.word(what)?,
        }
        Ok(())
    }

    /// Lies beside the log, and holds the samples that are running and those that are kept.
    pub fn folder(&self, root: &Path) -> PathBuf {
        let mut name = root.join(&self.log).with_extension("").into_os_string();
        name.push("-samples");
        name.into()
    }
}
