//! The keys of each kind of rule.

use parity_diff::rule::Like;

use super::ready_made;
use crate::keys::{Form, YamlKey, form, key};
use crate::ownership::{EXPIRES, OWNER};

/// These explain a rule, and do not change what it lets through.
pub(super) const NOTES: &[YamlKey] =
    &[key("reason", form::text, "Why the rule is right. The report shows this text."), OWNER, EXPIRES];

/// The key that names each kind, and its other keys besides the `NOTES`.
pub(super) const KINDS: [(YamlKey, &[YamlKey]); 16] = [
    (on_paths("ignore", "Leaves out the fields or items at these paths."), &[IDS]),
    (
        on_paths("mask", "Treats any two values here as equal, if both have the shape in `like`."),
        &[key("like", like_form, "With `mask`, the shape that both values must have: `uuid`, `timestamp` (ISO 8601, or a count \
             since 1970), `number`, `string`, or a map.").required(), IDS],
    ),
    (on_paths("rename", "Lets the identifiers here differ, if they correspond one to one."), &[IDS]),
    (
        on_paths("unordered", "Ignores the order of this list. Duplicates still count."),
        &[key("key", form::texts, "With `unordered`, the fields by which items are paired.")],
    ),
    (
        on_paths("interleaved", "Compares order only among the items that have the same `by`."),
        &[key("by", form::texts, "With `interleaved`, the fields that say which items belong together.").required()],
    ),
    (
        on_paths("tolerance", "Lets the numbers here differ by up to `abs` or `rel`."),
        &[
            key("abs", form::number, "With `tolerance`, the largest distance between two numbers that count as equal.").one_of(),
            key("rel", form::share, "With `tolerance`, that distance as a share of legacy's number, such as `0.05` or `5%`.").one_of(),
        ],
    ),
    (
        on_paths("fuzzy", "Lets the strings here differ, if their similarity is at least `min`."),
        &[key("min", form::share, "With `fuzzy`, the lowest Levenshtein similarity at which two strings count as equal, such as \
             `0.95`.").required()],
    ),
    (MATCH, &[REPLACE, AT, IDS]),
    (on_paths("exact", "Cancels earlier rules for exactly these values."), &[]),
    (on_paths("distinct", "Ignores both order and duplicates in this list."), &[]),
    (on_paths("length", "Compares only the number of characters or items."), &[]),
    (on_paths("shape", "Compares only the keys and the types of these values."), &[]),
    (on_paths("presence", "Compares only whether the value is empty."), &[]),
    (
        on_paths("select", "Replaces the content with the list of values at these paths."),
        &[
            key(
                "fields",
                || form::either([form::texts(), form::map_of(form::text())]),
                "With `select`, the fields to keep, as a list or as a map from new names to fields.",
            ),
            OPTIONAL,
        ],
    ),
    (on_paths("sum", "Replaces the content with the sum of the numbers at these paths."), &[OPTIONAL]),
    (
        key("extract", form::text, "Replaces the text with a list that has one record for each match of this regular expression. A \
             record holds the named groups, or else the matched text.").required(),
        &[OPTIONAL, key("rest", || form::choice(&REST), "With `extract`, `ignore` leaves out the lines that no match touches. The default is `compare`.")],
    ),
];
/// The order in which editors offer the kinds. One that is not here comes first.
const OFFERED: &str = "ignore mask rename unordered interleaved distinct tolerance fuzzy length shape \
                       presence exact select sum extract match";

const MATCH: YamlKey = key(
    "match",
    form::text,
    "[Rewrites](rules.md#rewriting-text) whatever this regular expression matches, on both sides.",
)
.required();
const REPLACE: YamlKey =
    key("replace", form::text, "With `match`, the new text. Write a group as `$1` or `${name}`.").required();
const AT: YamlKey = key(
    "at",
    || form::either([form::words(["names"]), paths_form()]),
    "With `match` or `use`, rewrites only the strings at these paths. `at: names` rewrites the names of \
     files.",
);
const OPTIONAL: YamlKey = key(
    "optional",
    form::flag,
    "With `extract`, `select` or `sum`, whether the rule may find nothing on either side.",
);
const IDS: YamlKey = key(
    "ids",
    form::text,
    "With `rename`, `match`, `mask` or `ignore`, says that the hidden values are \
         [identifiers](rules.md#identifiers). They must correspond across all the rules that have this \
         name.",
);
const USE: YamlKey =
    key("use", sets_form, "Applies the rules of one or more [named sets](rules.md#named-sets).").required();

pub(super) const REST: [(&str, bool); 2] = [("compare", false), ("ignore", true)];
pub(super) const LIKES: [(&str, Like); 4] = [
    ("uuid", Like::Uuid),
    ("timestamp", Like::Timestamp),
    ("number", Like::Number),
    ("string", Like::String),
];
pub(super) const LIKE_KEYS: &[YamlKey] = &[
    key("regex", form::text, "A regular expression that the whole value must match.").one_of(),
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
