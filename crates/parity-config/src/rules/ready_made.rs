//! The rule sets that ship with parity.

use std::collections::HashMap;

use parity_diff::Rule;
use parity_diff::rule::{Aspect, ready_made as text_rules};
use parity_files::Diagnostic;

use super::{Catalog, RuleScope, Rules, WrittenRule};
use crate::yaml::{self, Fields, Node};

pub(crate) const AGENT_HARNESS: &str = "agent-harness";

thread_local! {
    /// Nodes are not shared between threads, and a project is loaded on one.
    static SHIPPED: Result<Option<Node>, Diagnostic> = yaml::parse_one(include_str!("agent-harness.yaml"));
    static OF_MODELS: Result<Option<Node>, Diagnostic> = yaml::parse_one(include_str!("llm.yaml"));
}

fn shipped() -> Result<Node, Diagnostic> {
    SHIPPED.with(Clone::clone)?.ok_or_else(|| Diagnostic::new("the shipped rule sets are absent"))
}

fn sections(root: &Node) -> Result<Fields<'_>, Diagnostic> {
    Fields::of(root, "the shipped rule sets", &["rule_sets", "targets"])
}

/// Each with its name.
fn rule_sets() -> Result<Vec<(Node, Node)>, Diagnostic> {
    let mut sets = Vec::new();
    for root in [shipped()?].into_iter().chain(OF_MODELS.with(Clone::clone)?) {
        sets.extend_from_slice(sections(&root)?.required("rule_sets", Node::map)?);
    }
    Ok(sets)
}

pub(crate) fn names() -> Vec<String> {
    let sets = rule_sets().and_then(|sets| sets.iter().map(|(name, _)| name.word("a name")).collect());
    let single =
        text_rules::names().chain(Aspect::ALL.map(Aspect::name)).chain([text_rules::EXACT_LINE_ENDS]);
    single.map(str::to_owned).chain::<Vec<_>>(sets.unwrap_or_default()).collect()
}

pub(super) fn set(catalog: &Catalog, name: &str) -> Result<Option<Rules>, Diagnostic> {
    let aspect = Aspect::ALL.into_iter().find(|aspect| aspect.name() == name);
    let single = (text_rules::find(name)
        .map(|(rewriting, reason)| (Rule::Rewrite(rewriting.clone()), reason)))
    .or(aspect.map(|aspect| (Rule::Hide(aspect), aspect.description())))
    .or((name == text_rules::EXACT_LINE_ENDS)
        .then_some((Rule::ExactLineEnds, "nothing; line ends count in any format")));
    if let Some((rule, reason)) = single {
        let text = format!("use: {name}");
        let rule = || {
            Ok(WrittenRule {
                id: 0,
                rule,
                ids: None,
                text: text.clone(),
                reason: Some(reason.to_owned()),
                upkeep: Default::default(),
                source: None,
                set: None,
            })
        };
        return catalog.intern(text.clone(), rule).map(|rule| Some(vec![rule]));
    }
    let sets = rule_sets()?;
    let wanted = sets.iter().find(|(key, _)| key.as_text() == Some(name));
    wanted.map(|(_, rules)| scope(catalog).list(rules, name, Some(name))).transpose()
}

/// The targets of the agent harness, each with its name.
pub(crate) fn agent_harness() -> Result<Vec<(Node, Node)>, Diagnostic> {
    Ok(sections(&shipped()?)?.required("targets", Node::map)?.to_vec())
}

pub(super) fn scope(catalog: &Catalog) -> RuleScope<'_> {
    RuleScope { catalog, file: None, sets: HashMap::new() }
}
