//! The keys that say how a case is compared, gathered from all the places in its own file.
//!
//! What the config says of every case holds in any file, and is left out.

use globset::Glob;
use parity_files::{Diagnostic, files};

use crate::project::Project;
use crate::scenario::Case;
use crate::yaml::{self, Node};

/// A case's value replaces that of its file's `defaults`.
const REPLACED: [&str; 9] = [
    "compare",
    "as",
    "optional",
    "stdout_normalize_patterns",
    "observe",
    "replies",
    "faults",
    "lock",
    "vary",
];
/// A case's list follows that of its file's `defaults`.
const JOINED: [&str; 2] = ["rules", "needs"];

pub(super) struct Terms {
    pub(super) keys: Vec<(&'static str, Node)>,
    /// The entries of `adjust` that reach the case, each with whether it stands in the config.
    adjustments: Vec<(Node, bool)>,
}

impl Terms {
    pub(super) fn of(project: &Project, seed: &Case) -> Result<Self, Diagnostic> {
        let read = |file: &String| {
            Ok::<_, Diagnostic>(
                yaml::parse_one(&files::read_text(&project.root.join(file))?)?.unwrap_or_else(Node::null),
            )
        };
        let (file, config) = (read(&seed.source.file)?, project.config_file.as_ref().map(read).transpose()?);
        let name = seed.family.as_ref().unwrap_or(&seed.name);
        let is_seed = |case: &&Node| case.get("name").and_then(Node::as_text).map(str::trim) == Some(name);
        let case = items(&file, "cases")
            .iter()
            .filter(is_seed)
            .min_by_key(|it| it.position.line.abs_diff(seed.source.line));
        let case =
            case.ok_or_else(|| Diagnostic::new(format!("the case `{}` is no longer in its file", seed.id)))?;

        let layers = || file.get("defaults").into_iter().chain([case]);
        let replaced = REPLACED.into_iter().filter_map(|key| {
            // Null takes `replies` back, and leaves any other key as it is.
            let mut given =
                layers().filter_map(|it| it.get(key)).filter(|it| key == "replies" || !it.is_null());
            Some((key, given.next_back()?.clone()))
        });
        let joined = JOINED.into_iter().filter_map(|key| {
            let all: Vec<_> = layers().flat_map(|layer| items(layer, key)).cloned().collect();
            (!all.is_empty()).then(|| (key, Node::of_list(all)))
        });
        let has_format = project.has_default("as") || replaced.clone().any(|(key, _)| key == "as");
        let implied = (seed.call.is_some() && !has_format).then(|| ("as", Node::scalar("json")));
        let replaced = replaced.chain(implied);
        let sets = file.get("rule_sets");
        let of_config = config.iter().flat_map(|config| items(config, "adjust")).map(|it| (it.clone(), true));
        let of_file = items(&file, "adjust").iter().map(|it| (without_sets("", it, sets), false));
        Ok(Self {
            keys: replaced.chain(joined).map(|(key, value)| (key, without_sets(key, &value, sets))).collect(),
            adjustments: of_config
                .chain(of_file)
                .filter(|(entry, _)| selects(entry, &seed.names()))
                .collect(),
        })
    }

    /// With the targets that `case` has made optional, or has given another format.
    pub(super) fn loosened(mut self, seed: &Case, case: &Case) -> Self {
        for (old, new) in seed.targets.iter().zip(&case.targets) {
            if new.optional != old.optional {
                self.keys.retain(|(key, _)| *key != "optional");
                self.keys.push(("optional", Node::scalar(true)));
            }
            if new.format != old.format {
                let entry = [("target", Node::scalar(&new.source)), ("as", Node::scalar(new.format.name()))];
                self.adjustments.push((Node::of_map(entry), false));
            }
        }
        self
    }

    /// The lines of `adjust` for a new case, which has this name and is also called by `names`.
    pub(super) fn adjustments(&self, names: &[String], name: &str) -> Vec<String> {
        let needed =
            self.adjustments.iter().filter(|(entry, is_shared)| !(*is_shared && selects(entry, names)));
        needed.map(|(entry, _)| format!("- {}", with(entry, "cases", Node::scalar(name)).to_yaml())).collect()
    }
}

fn items<'a>(map: &'a Node, key: &str) -> &'a [Node] {
    map.get(key).filter(|value| !value.is_null()).map_or(&[], Node::one_or_many)
}

fn selects(adjustment: &Node, names: &[String]) -> bool {
    let fits = |pattern: &str, name: &String| {
        name == pattern || Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name))
    };
    let mut patterns = items(adjustment, "cases").iter().filter_map(Node::as_text);
    adjustment.get("cases").is_none() || patterns.any(|pattern| names.iter().any(|name| fits(pattern, name)))
}

fn with(map: &Node, key: &str, value: Node) -> Node {
    let entries =
        map.as_map().unwrap_or_default().iter().filter_map(|(name, it)| Some((name.as_text()?, it.clone())));
    Node::of_map(entries.filter(|(name, _)| *name != key).chain([(key, value)]))
}

/// The value of `key`, with the rules of its file's own `sets` in place of their names.
fn without_sets(key: &str, value: &Node, sets: Option<&Node>) -> Node {
    match (value.as_list(), value.as_map()) {
        _ if ["replies", "faults"].contains(&key) || sets.is_none() => value.clone(),
        (Some(rules), _) if key == "rules" => Node::of_list(rules.iter().flat_map(|rule| expand(rule, sets))),
        (Some(items), _) => Node::of_list(items.iter().map(|item| without_sets("", item, sets))),
        (_, Some(entries)) => Node::of_map(entries.iter().map(|(key, value)| {
            let key = key.as_text().unwrap_or_default();
            (key, without_sets(key, value, sets))
        })),
        _ => value.clone(),
    }
}

fn expand(rule: &Node, sets: Option<&Node>) -> Vec<Node> {
    let Some(used) = rule.get("use") else { return vec![rule.clone()] };
    let of_name = |name: &Node| match sets.zip(name.as_text()).and_then(|(sets, name)| sets.get(name)) {
        Some(set) => {
            let placed =
                |inner: Node| rule.get("at").map_or(inner.clone(), |at| with(&inner, "at", at.clone()));
            set.one_or_many().iter().flat_map(|inner| expand(inner, sets)).map(placed).collect()
        }
        None => vec![with(rule, "use", name.clone())],
    };
    used.one_or_many().iter().flat_map(of_name).collect()
}
