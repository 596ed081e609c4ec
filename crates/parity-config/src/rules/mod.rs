//! Rules as people write them, and the named sets in which they are reused.

mod file;
mod keys;
mod kinds;
mod ready_made;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use file::file_form;
pub use file::{load_rules, parse_rules};
pub(crate) use keys::{form, path_form, patterns_form};
pub(crate) use kinds::{field, json_path, literal, number, pattern, predicate};
use parity_diff::rule::{Action, MAX_RULES, Rule};
use parity_files::{Diagnostic, suggest};
use parity_report::{Ownership, SourceLine};
pub(crate) use ready_made::{AGENT_HARNESS, agent_harness};

use crate::keys::{YamlKey, key};
use crate::yaml::{Fields, Node};

pub(crate) const SETS: YamlKey = key(
    "rule_sets",
    || crate::keys::form::map_of(form()),
    "[Named lists of rules](rules.md#named-sets), for `use`. A set may use the sets above it.",
)
.checked();

#[derive(Debug, Clone)]
pub struct WrittenRule {
    /// Tells it from the project's other rules, however many cases use it.
    pub id: usize,
    pub rule: Rule,
    /// Says that what it hides are identifiers. Rules with the same name here share one correspondence.
    pub ids: Option<String>,
    /// On one line, without its reason, owner and expiry.
    pub text: String,
    pub reason: Option<String>,
    pub upkeep: Ownership,
    /// `None` for a rule that ships with parity.
    pub source: Option<SourceLine>,
    /// The named set that it is in.
    pub set: Option<String>,
}

pub type Rules = Vec<Arc<WrittenRule>>;

/// Every rule that has been read, so that one that is used in many places stays one rule.
#[derive(Debug, Default)]
pub(crate) struct Catalog {
    by_identity: RefCell<HashMap<String, Arc<WrittenRule>>>,
}

/// Where rules are being read: the file, and the sets that it can name.
#[derive(Debug, Clone)]
pub(crate) struct RuleScope<'a> {
    catalog: &'a Catalog,
    /// `None` for the files that ship with parity.
    file: Option<String>,
    sets: HashMap<String, Rules>,
}

impl Catalog {
    pub(crate) fn scope(&self, file: &str) -> RuleScope<'_> {
        RuleScope { catalog: self, file: Some(file.to_owned()), sets: HashMap::new() }
    }

    fn intern(
        &self,
        identity: String,
        make: impl FnOnce() -> Result<WrittenRule, Diagnostic>,
    ) -> Result<Arc<WrittenRule>, Diagnostic> {
        if let Some(known) = self.by_identity.borrow().get(&identity) {
            return Ok(known.clone());
        }
        let rule = make()?;
        let mut all = self.by_identity.borrow_mut();
        let rule = Arc::new(WrittenRule { id: all.len() + 1, ..rule });
        all.insert(identity, rule.clone());
        Ok(rule)
    }
}

impl RuleScope<'_> {
    /// The scope of another file, which sees this one's sets.
    pub(crate) fn within(&self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self.clone() }
    }

    pub(crate) fn file(&self) -> &str {
        self.file.as_deref().unwrap_or_default()
    }

    /// The scope of the files that ship with parity.
    pub(crate) fn shipped(&self) -> Self {
        ready_made::scope(self.catalog)
    }

    /// Reads `rule_sets`. A set may use those above it.
    pub(crate) fn define_sets(&mut self, fields: &Fields<'_>) -> Result<(), Diagnostic> {
        for (key, rules) in fields.optional(SETS.name, Node::map)?.unwrap_or_default() {
            let name = key.filled("a rule set's name")?;
            if self.sets.contains_key(&name) || ready_made::names().contains(&name) {
                return Err(key
                    .error(format!("there is already a rule set named `{name}`"))
                    .help("give this one another name"));
            }
            let rules = self.list(rules, &format!("the rule set `{name}`"), Some(&name))?;
            self.sets.insert(name, rules);
        }
        Ok(())
    }

    /// The rules of one target.
    pub(crate) fn rules(&self, node: &Node, what: &str) -> Result<Rules, Diagnostic> {
        self.list(node, what, None)
    }

    /// Rules that apply to every target of a case.
    pub(crate) fn shared_rules(&self, node: &Node, what: &str) -> Result<Rules, Diagnostic> {
        let rules = self.rules(node, what)?;
        match rules.iter().find(|written| written.rule.reshapes()) {
            Some(written) => Err(node
                .error(format!(
                    "`{}` replaces a target's whole content, so it cannot apply to every target",
                    written.text
                ))
                .help("move it to the `rules` of one target, as in `{ target: stdout, rules: […] }`")),
            None => Ok(rules),
        }
    }

    /// `stdout_normalize_patterns`, which are `match` rules and no others.
    pub(crate) fn patterns(&self, node: &Node, what: &str) -> Result<Rules, Diagnostic> {
        node.list(what)?.iter().try_for_each(|item| {
            Fields::of(item, "a pattern", &keys::of_pattern())?.required("match", Node::text).map(drop)
        })?;
        self.rules(node, what)
    }

    fn list(&self, node: &Node, what: &str, set: Option<&str>) -> Result<Rules, Diagnostic> {
        let mut rules = Rules::new();
        for item in node.list(what)? {
            if item.get("use").is_some() {
                rules.extend(self.used(item)?)
            } else {
                rules.push(self.rule(item, set)?)
            }
            check(&rules).map_err(|error| error.at(item.position))?;
        }
        Ok(rules)
    }

    fn rule(&self, node: &Node, set: Option<&str>) -> Result<Arc<WrittenRule>, Diagnostic> {
        self.catalog.intern(format!("{:?} {:?} {}", self.file, node.position, node.to_flow()), || {
            let (rule, reason, upkeep) = kinds::read(node)?;
            let source = self.file.clone().map(|file| SourceLine { file, line: node.position.line });
            Ok(WrittenRule {
                id: 0,
                rule,
                ids: node.get("ids").map(|name| name.filled("`ids`")).transpose()?,
                text: kinds::one_line(node),
                reason,
                upkeep,
                source,
                set: set.map(str::to_owned),
            })
        })
    }

    fn used(&self, node: &Node) -> Result<Rules, Diagnostic> {
        let fields = Fields::of(node, "a `use`", &keys::of_use())?;
        let upkeep = crate::ownership::read(&fields)?;
        let reason = fields.optional("reason", Node::filled)?;
        let mut rules = Rules::new();
        for name in fields.required("use", |names, _| Ok(names.one_or_many()))? {
            rules.extend(self.set(name)?);
        }
        if fields.raw("at").is_none() && reason.is_none() && upkeep == Ownership::default() {
            return Ok(rules);
        }
        let adapt = |written: &Arc<WrittenRule>| {
            self.catalog.intern(format!("{:?} {:?} {}", self.file, node.position, written.id), || {
                let mut adapted = WrittenRule {
                    reason: reason.clone().or_else(|| written.reason.clone()),
                    ..WrittenRule::clone(written)
                };
                adapted.upkeep.owner = upkeep.owner.clone().or(adapted.upkeep.owner);
                // The earlier day counts, and the line to mend is the one that names it.
                if written.upkeep.outlasts(&upkeep) {
                    adapted.upkeep.expires.clone_from(&upkeep.expires);
                    adapted.source =
                        self.file.clone().map(|file| SourceLine { file, line: node.position.line });
                }
                if let Some(at) = fields.raw("at") {
                    let (Rule::Rewrite(rewriting)
                    | Rule::RewriteNames(rewriting)
                    | Rule::At(_, Action::Rewrite(rewriting))) = &written.rule
                    else {
                        return Err(at
                            .error(format!(
                                "`at` works only with rules that rewrite text, and `{}` is not one",
                                written.text
                            ))
                            .help("remove `at`"));
                    };
                    adapted.rule = kinds::placed(rewriting.clone(), Some(at))?;
                    adapted.text = format!("{}, at: {}", written.text, at.to_flow());
                }
                Ok(adapted)
            })
        };
        rules.iter().map(adapt).collect()
    }

    fn set(&self, node: &Node) -> Result<Rules, Diagnostic> {
        let name = node.text("a rule set's name")?;
        if let Some(rules) = self.sets.get(name) {
            return Ok(rules.clone());
        }
        ready_made::set(self.catalog, name)?.ok_or_else(|| {
            let shipped = ready_made::names();
            let mut known: Vec<_> = self.sets.keys().chain(&shipped).map(String::as_str).collect();
            known.sort_unstable();
            let help = if name == AGENT_HARNESS {
                format!("it is a set of targets: write `compare: [use: {name}]`")
            } else {
                suggest(name, &known)
            };
            node.error(format!("there is no rule set named `{name}`")).help(help)
        })
    }
}

/// What a target's whole list of rules must satisfy.
pub(crate) fn check(rules: &Rules) -> Result<(), Diagnostic> {
    if rules.len() > MAX_RULES {
        return Err(Diagnostic::new(format!(
            "this makes more than the limit of {MAX_RULES} rules for one target"
        ))
        .help("give one rule a list of paths"));
    }
    if rules.iter().filter(|written| matches!(written.rule, Rule::Extract { .. })).count() > 1 {
        return Err(Diagnostic::new("a target can have only one `extract`")
            .help("name the target once for each pattern"));
    }
    Ok(())
}

impl WrittenRule {
    /// What a report says of it before it has done anything.
    pub fn report(&self) -> parity_report::RuleReport {
        let WrittenRule { id, text, reason, upkeep, set, source, rule: _, ids: _ } = self;
        parity_report::RuleReport {
            id: *id,
            rule: text.clone(),
            reason: reason.clone(),
            upkeep: upkeep.clone(),
            set: set.clone(),
            source: source.clone(),
            matched: 0,
            hidden: 0,
        }
    }
}
