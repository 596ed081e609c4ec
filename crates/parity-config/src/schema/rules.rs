//! Rules, wherever they stand.

use serde_json::Value;

use super::forms::*;

pub(super) fn file() -> Value {
    or_null(either([rules(), top([("rules!", rules(), "The rules, in order."), sets()])]))
}

pub(super) fn sets() -> Key {
    ("rule_sets", map_of(rules()), "Named lists of rules, for `use`. A set may use those above it.")
}

pub(super) fn path() -> Value {
    named("path", text_like(r"^\s*\$", "$..id", "a JSONPath"))
}

fn paths() -> Value {
    named("paths", one_or_list(path()))
}

fn rule(keys: &[Key]) -> Value {
    map([keys, &[("reason", text(), "Why this is right. The report shows it.")], &upkeep()].concat())
}

fn rewrite() -> [Key; 2] {
    [
        ("match!", text(), "Rewrites what this regular expression matches, on both sides."),
        ("replace!", text(), "The new text. A group is `$1` or `${name}`."),
    ]
}

pub(super) fn patterns() -> Value {
    list(rule(&rewrite()))
}

pub(super) fn rules() -> Value {
    let on = |kind, meaning, options: &[Key]| rule(&[&[(kind, paths(), meaning)], options].concat());
    let place = either([choice(["names"]), paths()]);
    let at = ("at", place, "Rewrites only the strings at these paths, or the `names` of files.");
    let optional = || ("optional", flag(), "Whether it may find nothing.");
    let ids =
        || ("ids", text(), "These are identifiers, which must correspond across the rules with this name.");
    let like = ("like!", like(), "The shape that both values must have.");
    let key = ("key", texts(), "The fields by which items pair.");
    let by = ("by!", texts(), "The fields that say which items belong together.");
    let distances = [
        ("abs", number(), "The distance."),
        ("rel", share(), "The distance, as a share of legacy's number."),
    ];
    let min = ("min!", share(), "The least Levenshtein similarity.");
    let fields = ("fields", either([texts(), map_of(text())]), "Keeps only these fields, or renames them.");
    let shipped = crate::rules::ready_made::names();
    let set = either([choice(shipped.iter().map(String::as_str)), text()]);
    let kinds = [
        on("ignore!", "Leaves out these fields or items.", &[ids()]),
        on("mask!", "Any two values of one shape are equal here.", &[like, ids()]),
        on("rename!", "Identifiers here may differ, but must correspond one to one.", &[ids()]),
        on("unordered!", "The order of this list does not count. Duplicates do.", &[key]),
        on("interleaved!", "Order counts only among items with the same `by`.", &[by]),
        on("distinct!", "This list is a set.", &[]),
        with_one_of(&["abs", "rel"], on("tolerance!", "Numbers here may differ a little.", &distances)),
        on("fuzzy!", "Strings here may differ a little.", &[min]),
        on("length!", "Compares only the number of characters or items.", &[]),
        on("shape!", "Compares only keys and types.", &[]),
        on("presence!", "Compares only whether it is empty.", &[]),
        on("exact!", "Takes back the earlier rules for these very nodes.", &[]),
        on("select!", "Compares only the list of what this selects.", &[fields, optional()]),
        on("sum!", "Compares only the sum of these numbers.", &[optional()]),
        rule(&[
            ("extract!", text(), "Compares this regular expression's matches as a list."),
            ("rest", choice(["compare", "ignore"]), "Whether the lines that no match touches count."),
            optional(),
        ]),
        rule(&[&rewrite()[..], &[at.clone(), ids()]].concat()),
        rule(&[("use!", one_or_list(set), "The rules of these named sets."), at]),
    ];
    named("rules", list(either(kinds)))
}

fn like() -> Value {
    let own = map([
        ("regex", text(), "A regular expression for all of the value."),
        ("one_of", filled_list(anything()), "The values that are allowed."),
    ]);
    either([choice(["uuid", "timestamp", "number", "string"]), with_one_of(&["regex", "one_of"], own)])
}
