//! The keys of each kind of rule.

use parity_diff::rule::Like;

use super::ready_made;
use crate::keys::{Form, YamlKey, form, key};
use crate::ownership::{EXPIRES, OWNER};

/// These explain a rule, and do not change what it lets through.
pub(super) const NOTES: &[YamlKey] =
    &[key("reason", form::text, "Why this is right. The report shows it."), OWNER, EXPIRES];

/// The key that names each kind, and its other keys besides the `NOTES`.
pub(super) const KINDS: [(YamlKey, &[YamlKey]); 16] = [
    (on_paths("ignore", "Leaves out these fields or items."), &[IDS]),
    (
        on_paths("mask", "Any two values of one shape are equal here."),
        &[key("like", like_form, "The shape that both values must have.").required(), IDS],
    ),
    (on_paths("rename", "Identifiers here may differ, but must correspond one to one."), &[IDS]),
    (
        on_paths("unordered", "The order of this list does not count. Duplicates do."),
        &[key("key", form::texts, "The fields by which items pair.")],
    ),
    (
        on_paths("interleaved", "Order counts only among items with the same `by`."),
        &[key("by", form::texts, "The fields that say which items belong together.").required()],
    ),
    (
        on_paths("tolerance", "Numbers here may differ a little."),
        &[
            key("abs", form::number, "The distance.").one_of(),
            key("rel", form::share, "The distance, as a share of legacy's number.").one_of(),
        ],
    ),
    (
        on_paths("fuzzy", "Strings here may differ a little."),
        &[key("min", form::share, "The least Levenshtein similarity.").required()],
    ),
    (MATCH, &[REPLACE, AT, IDS]),
    (on_paths("exact", "Takes back the earlier rules for these very nodes."), &[]),
    (on_paths("distinct", "This list is a set."), &[]),
    (on_paths("length", "Compares only the number of characters or items."), &[]),
    (on_paths("shape", "Compares only keys and types."), &[]),
    (on_paths("presence", "Compares only whether it is empty."), &[]),
    (
        on_paths("select", "Compares only the list of what this selects."),
        &[
            key(
                "fields",
                || form::either([form::texts(), form::map_of(form::text())]),
                "Keeps only these fields, or renames them.",
            ),
            OPTIONAL,
        ],
    ),
    (on_paths("sum", "Compares only the sum of these numbers."), &[OPTIONAL]),
    (
        key("extract", form::text, "Compares this regular expression's matches as a list.").required(),
        &[OPTIONAL, key("rest", || form::choice(&REST), "Whether the lines that no match touches count.")],
    ),
];
/// The order in which editors offer the kinds. One that is not here comes first.
const OFFERED: &str = "ignore mask rename unordered interleaved distinct tolerance fuzzy length shape \
                       presence exact select sum extract match";

const MATCH: YamlKey =
    key("match", form::text, "Rewrites what this regular expression matches, on both sides.").required();
const REPLACE: YamlKey = key("replace", form::text, "The new text. A group is `$1` or `${name}`.").required();
const AT: YamlKey = key(
    "at",
    || form::either([form::words(["names"]), paths_form()]),
    "Rewrites only the strings at these paths, or the `names` of files.",
);
const OPTIONAL: YamlKey = key("optional", form::flag, "Whether it may find nothing.");
const IDS: YamlKey =
    key("ids", form::text, "These are identifiers, which must correspond across the rules with this name.");
const USE: YamlKey = key("use", sets_form, "The rules of these named sets.").required();

pub(super) const REST: [(&str, bool); 2] = [("compare", false), ("ignore", true)];
pub(super) const LIKES: [(&str, Like); 4] = [
    ("uuid", Like::Uuid),
    ("timestamp", Like::Timestamp),
    ("number", Like::Number),
    ("string", Like::String),
];
pub(super) const LIKE_KEYS: &[YamlKey] = &[
    key("regex", form::text, "A regular expression for all of the value.").one_of(),
    key("one_of", || form::filled_list(form::anything()), "The values that are allowed.").one_of(),
];

const fn on_paths(name: &'static str, description: &'static str) -> YamlKey {
    key(name, paths_form, description).required()
}

pub(super) fn of_kind(kind: YamlKey, options: &[YamlKey]) -> Vec<YamlKey> {
    [&[kind], NOTES, options].concat()
}

pub(super) fn of_pattern() -> Vec<YamlKey> {
    [&[MATCH, REPLACE], NOTES].concat()
}

pub(super) fn of_use() -> Vec<YamlKey> {
    [&[USE, AT], NOTES].concat()
}

pub(super) fn is_note(name: &str) -> bool {
    NOTES.iter().any(|key| key.name == name)
}

/// That of a list of rules.
pub(crate) fn form() -> Form {
    let mut kinds = KINDS;
    kinds.sort_by_key(|(kind, _)| OFFERED.split(' ').position(|name| name == kind.name));
    let each = kinds.into_iter().map(|(kind, options)| of_kind(kind, options)).chain([of_use()]);
    form::named("rules", form::list(form::either(each.map(|keys| form::map(&keys)))))
}

pub(crate) fn patterns_form() -> Form {
    form::list(form::map(&of_pattern()))
}

pub(crate) fn path_form() -> Form {
    form::named("path", form::text_like(r"^\s*\$", "$..id", "a JSONPath"))
}

fn paths_form() -> Form {
    form::named("paths", form::one_or_list(path_form()))
}

fn like_form() -> Form {
    form::either([form::choice(&LIKES), form::map(LIKE_KEYS)])
}

fn sets_form() -> Form {
    form::one_or_list(form::either([form::words(ready_made::names()), form::text()]))
}
