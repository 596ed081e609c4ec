//! `adjust`: gives targets more rules or another format, without restating each case's `compare`.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use globset::GlobMatcher;
use parity_diff::Format;
use parity_files::{Diagnostic, paths};

use super::{Source, Target, format};
use crate::keys::{YamlKey, form, key};
use crate::rules::{self, RuleScope, Rules};
use crate::yaml::{Fields, Node};

pub(crate) const ADJUST: YamlKey = key(
    "adjust",
    || form::list(form::map(KEYS)),
    "[More rules or another format](rules.md#adjust) for some targets.",
)
.checked();
const KEYS: &[YamlKey] = &[
    key("target", Source::form, "The target to change, as `compare` spells it.").required(),
    key(
        "name",
        form::text,
        "Changes only the target of this name in [a shipped set](../agent-harness.md), such as \
         `tool-calls`.",
    ),
    key("cases", form::texts, "The ids, names or globs of the cases to change. The default is every case."),
    key("as", format::form, "A format that overrides the target's."),
    key("rules", rules::form, "Rules that apply after the target's own."),
];

/// Those of the config, and then those of one scenario file.
#[derive(Clone, Default)]
pub(crate) struct Adjustments {
    entries: Vec<Rc<Adjustment>>,
    /// The file and the line of each that has changed no case so far, in any file.
    unused: Rc<RefCell<BTreeSet<(String, usize)>>>,
}

struct Adjustment {
    place: (String, usize),
    source: Source,
    /// Picks one of a shipped set's targets, where several read the same thing.
    label: Option<String>,
    /// As they were written, and those that are globs. `None` is every case.
    cases: Option<(HashSet<String>, Vec<GlobMatcher>)>,
    format: Option<Format>,
    rules: Rules,
}

impl Adjustments {
    pub(crate) fn read(&mut self, fields: &Fields<'_>, scope: &RuleScope<'_>) -> Result<(), Diagnostic> {
        for node in fields.optional(ADJUST.name, Node::list)?.unwrap_or_default() {
            let adjustment = Adjustment::read(node, scope)?;
            self.unused.borrow_mut().insert(adjustment.place.clone());
            self.entries.push(Rc::new(adjustment));
        }
        Ok(())
    }

    /// `names` gives all that the case with these targets is called.
    pub(super) fn apply(
        &self,
        names: impl Fn() -> Vec<String>,
        targets: &mut Vec<Target>,
    ) -> Result<(), Diagnostic> {
        for adjustment in &self.entries {
            if adjustment.selects(&names) && adjustment.apply(targets)? {
                self.unused.borrow_mut().remove(&adjustment.place);
            }
        }
        Ok(())
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let warn = |(file, line): &(String, usize)| {
            format!("{file}:{line}: this entry of `adjust` names no target of any case; fix it or remove it")
        };
        self.unused.borrow().iter().map(warn).collect()
    }
}

impl Adjustment {
    fn read(node: &Node, scope: &RuleScope<'_>) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, "an entry of `adjust`", KEYS)?;
        let source = fields.required("target", Source::read)?;
        if source == Source::ExitCode {
            return Err(node.error("the exit code is always compared exactly").help("remove this entry"));
        }
        let cases = fields.read("cases", |node, what| {
            let names = node.one_or_more(what)?.iter().map(|name| name.filled("a case's name"));
            let names = names.collect::<Result<HashSet<_>, _>>()?;
            let globs = names.iter().filter(|name| paths::is_glob(name));
            let globs =
                globs.filter_map(|name| Some(globset::Glob::new(name).ok()?.compile_matcher())).collect();
            Ok((names, globs))
        })?;
        Ok(Self {
            place: (scope.file().to_owned(), node.position.line),
            source,
            label: fields.read("name", Node::filled)?,
            cases,
            format: fields.read("as", format::read)?,
            rules: fields.optional("rules", |node, what| scope.rules(node, what))?.unwrap_or_default(),
        })
    }

    fn selects(&self, of_case: impl Fn() -> Vec<String>) -> bool {
        self.cases.as_ref().is_none_or(|(names, globs)| {
            of_case().iter().any(|name| names.contains(name) || globs.iter().any(|glob| glob.is_match(name)))
        })
    }

    /// Returns whether it changed a target.
    fn apply(&self, targets: &mut Vec<Target>) -> Result<bool, Diagnostic> {
        // A path that only `files` covers becomes a target of its own, on the same terms.
        let is_new =
            self.source.files().is_some() && targets.iter().all(|target| target.source != self.source);
        if let Some(files) = targets.iter().find(|target| is_new && target.source == Source::OtherFiles) {
            targets.push(files.part(self.source.clone()));
        }
        let is_named = |target: &&mut Target| {
            target.source == self.source && (self.label.is_none() || self.label == target.label)
        };
        let mut has_changed = false;
        for target in targets.iter_mut().filter(is_named) {
            target.format = self.format.map_or(target.format, |format| self.source.read_as(format));
            target.rules.extend(self.rules.iter().cloned());
            rules::check(&target.rules)?;
            has_changed = true;
        }
        Ok(has_changed)
    }
}

impl Target {
    /// The target for some of the files that this one covers.
    #[must_use]
    pub fn part(&self, source: Source) -> Self {
        let format =
            if matches!(source, Source::Path { prefix: "jsonfs", .. }) { Format::Json } else { self.format };
        Self { source, format, optional: true, label: None, ..self.clone() }
    }
}
