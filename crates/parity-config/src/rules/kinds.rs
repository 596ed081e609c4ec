//! Reads one rule. Its kind is the one key among its own that names a kind.

use parity_diff::rule::{Action, Like, Literal, Pattern, Rewrite, Rewriting, Rule, Similarity, Tolerance};
use parity_diff::{Decimal, Field, Invalid, JsonPath, Predicate};
use parity_files::{Diagnostic, suggest};
use parity_report::Ownership;

use super::keys::{self, KINDS, LIKE_KEYS, LIKES, REST};
use crate::keys::YamlKey;
use crate::yaml::{Fields, Node};

/// The rule, its reason and who answers for it.
pub(super) fn read(node: &Node) -> Result<(Rule, Option<String>, Ownership), Diagnostic> {
    let (key, options) = kind_of(node)?;
    let (kind, what) = (key.name, format!("the rule `{}`", key.name));
    let fields = Fields::of(node, &what, &keys::of_kind(key, options))?;
    let paths = || fields.required(kind, paths);
    let optional = || Ok::<_, Diagnostic>(fields.optional("optional", Node::flag)?.unwrap_or(false));
    let rule = match kind {
        "match" => {
            let pattern = fields.required(kind, |node, what| pattern(node, what, Pattern::new))?;
            let rewrite = fields.required("replace", |node, what| {
                Rewrite::new(pattern, node.text(what)?)
                    .map_err(|invalid| node.error(invalid.cause).help("write a literal `$` as `$$`"))
            })?;
            placed(Rewriting::Patterns(vec![rewrite]), fields.raw("at"))?
        }
        "extract" => Rule::Extract {
            pattern: fields.required(kind, |node, what| pattern(node, what, Pattern::new))?,
            optional: optional()?,
            ignores_rest: fields.optional("rest", |node, what| node.choice(what, &REST))?.unwrap_or(false),
        },
        "select" => Rule::Select {
            paths: paths()?,
            fields: fields.read("fields", named_fields)?.unwrap_or_default(),
            optional: optional()?,
        },
        "sum" => Rule::Sum { paths: paths()?, optional: optional()? },
        _ => Rule::At(paths()?, action(kind, node, &fields)?),
    };
    Ok((rule, fields.optional("reason", Node::filled)?, crate::ownership::read(&fields)?))
}

fn kind_of(node: &Node) -> Result<(YamlKey, &'static [YamlKey]), Diagnostic> {
    let names = || KINDS.iter().map(|(kind, _)| kind.name).chain(["use"]).collect::<Vec<_>>();
    let Some(entries) = node.as_map() else {
        let example = node.as_text().map_or("ignore: $..timestamp".to_owned(), |word| format!("use: {word}"));
        return Err(node.error("a rule must be a map").help(format!("write one such as `- {example}`")));
    };
    let mut kinds = entries.iter().filter_map(|(key, _)| {
        Some((key, KINDS.into_iter().find(|(kind, _)| key.as_text() == Some(kind.name))?))
    });
    match (kinds.next(), kinds.next()) {
        (Some((_, kind)), None) => Ok(kind),
        (Some((_, (first, _))), Some((key, (second, _)))) => Err(key
            .error(format!("`{}` and `{}` are two rules", first.name, second.name))
            .help("begin each with its own `- `")),
        (None, _) => {
            let first = entries
                .iter()
                .find_map(|(key, _)| key.as_text().filter(|key| !keys::is_note(key)))
                .unwrap_or_default();
            Err(node.error(format!("unknown rule `{first}`")).help(suggest(first, &names())))
        }
    }
}

fn action(kind: &str, node: &Node, fields: &Fields<'_>) -> Result<Action, Diagnostic> {
    Ok(match kind {
        "ignore" => Action::Ignore,
        "mask" => Action::Mask(fields.required("like", like)?),
        "rename" => Action::Rename,
        "unordered" => Action::Unordered { key: fields.read("key", field_list)?.unwrap_or_default() },
        "interleaved" => Action::Interleaved { by: fields.required("by", field_list)? },
        "tolerance" => {
            let (abs, rel) = (fields.read("abs", number)?, fields.read("rel", share)?);
            let tolerance = (abs.is_some() || rel.is_some()).then(|| Tolerance::new(abs, rel)).flatten();
            Action::Tolerance(tolerance.ok_or_else(|| {
                node.error("`tolerance` needs a distance that is not negative")
                    .help("add `abs: 0.01` or `rel: 0.05`")
            })?)
        }
        "fuzzy" => Action::Fuzzy(fields.required("min", |node, what| {
            Similarity::at_least(share(node, what)?).ok_or_else(|| {
                node.error("`min` must be above 0 and at most 1").help("write one such as `0.95`")
            })
        })?),
        "distinct" => Action::Distinct,
        "length" => Action::Length,
        "shape" => Action::Shape,
        "presence" => Action::Presence,
        _ => Action::Exact,
    })
}

/// `at` is `names`, or paths to strings. Without it, the whole text is rewritten.
pub(super) fn placed(rewriting: Rewriting, at: Option<&Node>) -> Result<Rule, Diagnostic> {
    Ok(match at {
        None => Rule::Rewrite(rewriting),
        Some(at) if at.as_text() == Some("names") => Rule::RewriteNames(rewriting),
        Some(at) => Rule::At(paths(at, "`at`")?, Action::Rewrite(rewriting)),
    })
}

fn like(node: &Node, what: &str) -> Result<Like, Diagnostic> {
    if node.as_map().is_none() {
        return node.choice(what, &LIKES);
    }
    let fields = Fields::of(node, what, LIKE_KEYS)?;
    let regex = fields.read("regex", |node, what| pattern(node, what, Pattern::whole))?;
    match (regex, fields.read("one_of", |node, what| node.filled_list(what)?.iter().map(literal).collect())?)
    {
        (Some(regex), None) => Ok(Like::Regex(regex)),
        (None, Some(values)) => Ok(Like::OneOf(values)),
        _ => Err(node
            .error("`like` takes one of `regex` and `one_of`")
            .help("write `like: { regex: 'run-[0-9]+' }`")),
    }
}

fn paths(node: &Node, what: &str) -> Result<Vec<JsonPath>, Diagnostic> {
    node.one_or_more(what)?.iter().map(|path| json_path(path, what)).collect()
}

fn field_list(node: &Node, what: &str) -> Result<Vec<Field>, Diagnostic> {
    node.one_or_more(what)?.iter().map(|item| field(item, what)).collect()
}

/// A list of fields, each under its own name, or a map from names to fields.
fn named_fields(node: &Node, what: &str) -> Result<Vec<(String, Field)>, Diagnostic> {
    match node.as_map() {
        Some(entries) => {
            entries.iter().map(|(name, value)| Ok((name.filled(what)?, field(value, what)?))).collect()
        }
        None => Ok(field_list(node, what)?.into_iter().map(|field| (field.to_string(), field)).collect()),
    }
}

pub(crate) fn json_path(node: &Node, what: &str) -> Result<JsonPath, Diagnostic> {
    let help = "paths are JSONPath, such as `$..id`, `$[*].name` or `$[?@.type=='start']`";
    // A YAML block ends in a line break, which is no part of the path.
    JsonPath::parse(node.text(what)?.trim_end_matches('\n'))
        .map_err(|invalid| inside(node, "path", invalid).help(help))
}

pub(crate) fn field(node: &Node, what: &str) -> Result<Field, Diagnostic> {
    Field::parse(node.filled(what)?.trim_end_matches('\n')).map_err(|invalid| {
        inside(node, "field", invalid).help("write a name, or names with dots such as `actor.id`")
    })
}

pub(crate) fn predicate(node: &Node, what: &str) -> Result<Predicate, Diagnostic> {
    Predicate::parse(node.text(what)?).map_err(|invalid| {
        inside(node, "condition", invalid).help("write one such as `\"@.end >= @.start\"`")
    })
}

pub(crate) fn pattern(
    node: &Node,
    what: &str,
    compile: fn(&str) -> Result<Pattern, Invalid>,
) -> Result<Pattern, Diagnostic> {
    compile(node.text(what)?).map_err(|invalid| {
        inside(node, "pattern", invalid).help("write a literal `(`, `[` or `*` with a backslash before it")
    })
}

pub(crate) fn literal(node: &Node) -> Result<Literal, Diagnostic> {
    node.to_json()
        .and_then(|json| Literal::from_json(&json))
        .ok_or_else(|| node.error("this value has no JSON form").help("use text for its keys, and no tags"))
}

pub(crate) fn number(node: &Node, what: &str) -> Result<Decimal, Diagnostic> {
    Decimal::parse(node.text(what)?)
        .ok_or_else(|| node.error(format!("{what} must be a number")).help("write one such as `3` or `0.05`"))
}

/// A number, or a percentage.
fn share(node: &Node, what: &str) -> Result<Decimal, Diagnostic> {
    let percentage = node
        .text(what)?
        .strip_suffix('%')
        .and_then(|percent| Decimal::parse(&format!("{}e-2", percent.trim())));
    percentage.map_or_else(|| number(node, what), Ok)
}

fn inside(node: &Node, kind: &str, invalid: Invalid) -> Diagnostic {
    let place = invalid.offset.map(|offset| format!(" at character {}", offset + 1)).unwrap_or_default();
    node.error_inside(
        invalid.offset.unwrap_or(0),
        format!("this {kind} cannot be used{place}: {}", invalid.cause),
    )
}

pub(super) fn one_line(rule: &Node) -> String {
    let entries = rule
        .as_map()
        .unwrap_or_default()
        .iter()
        .filter(|(key, _)| key.as_text().is_none_or(|key| !keys::is_note(key)));
    entries
        .map(|(key, value)| format!("{}: {}", key.to_flow(), value.to_flow()))
        .collect::<Vec<_>>()
        .join(", ")
}
