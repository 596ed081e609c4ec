//! A case's `expect`.

use serde_json::Value;

use super::forms::*;
use super::{rules, scenarios};

pub(super) fn expect() -> Value {
    let side = || named("expect-of-a-side", map(assertions()));
    let sides = [
        ("legacy", side(), "What legacy alone must do."),
        ("candidate", side(), "What the candidate alone must do."),
    ];
    named("expect", map(assertions().into_iter().chain(sides)))
}

fn assertions() -> [Key; 14] {
    [
        ("exit_code", text(), "A code, or a signal such as `SEGV`."),
        ("stdout", in_text(), "What stdout holds."),
        ("stderr", in_text(), "What stderr holds."),
        ("files", map_of(in_text()), "What each of these files holds."),
        ("exists", texts(), "Paths or globs that must be in the sandbox."),
        ("absent", texts(), "Paths or globs that must not be in the sandbox."),
        ("wall_time", duration(), "The longest that it may take."),
        ("peak_memory", size(), "The most memory that it may hold."),
        ("leftovers", whole(), "How many processes outlive the program."),
        ("denied", flag(), "Whether a refusal by confinement is what the case is about."),
        ("log", records(), "Where `events` and `tools` look; by default `fs:**/events.jsonl`."),
        ("events", one_or_list(events()), "What holds of the log's events."),
        ("tools", tools(), "Which tools were called."),
        ("result", records(), "A turn's result, as JSON, whose `is_error` must be false."),
    ]
}

fn in_text() -> Value {
    let keys = [
        ("contains", texts(), "Text that must be there."),
        ("lacks", texts(), "Text that must not be there."),
        ("line", texts(), "A regular expression that a whole line must match."),
    ];
    named("in-text", with_one_of(&["contains", "lacks", "line"], map(keys)))
}

fn records() -> Value {
    let keys = [
        ("target!", scenarios::source(), "A stream or `fs:PATH`."),
        ("as", scenarios::format(), "How it is read."),
    ];
    named("records", either([scenarios::source(), map(keys)]))
}

fn bounds() -> Value {
    let ends = map([("min", number(), "At least this."), ("max", number(), "At most this.")]);
    named("bounds", either([number(), with_one_of(&["min", "max"], ends)]))
}

fn sequences() -> Value {
    filled_list(list(text()))
}

fn events() -> Value {
    let keys = [
        ("select", rules::path(), "The path to the events; by default `$[*]`."),
        ("order", filled_list(text()), "These types occur in this order, with any others between."),
        ("one_of", sequences(), "The types are exactly one of these sequences."),
        ("count", bounds(), "The number of events."),
        ("sum", bounds(), "The sum of the selected numbers."),
        ("every", texts(), "Each meets this condition, written as in a JSONPath filter."),
        ("unique", texts(), "Each has this field, and no value of it repeats."),
    ];
    named("events", with_one_of(&["order", "one_of", "count", "sum", "every", "unique"], map(keys)))
}

fn tools() -> Value {
    let call = map([
        ("name!", text(), "The tool's name."),
        ("args", anything(), "What the call's arguments must include."),
        ("count", bounds(), "How often it is called; by default at least once."),
    ]);
    let call = named("call", either([text(), call]));
    let from = map([
        ("select!", rules::path(), "The path to the calls."),
        ("name!", text(), "The field that holds a call's name."),
        ("args!", text(), "The field that holds its arguments."),
    ]);
    let keys = [
        ("called", one_or_list(call.clone()), "The tools that must be called."),
        ("one_of", sequences(), "The names of all the calls are exactly one of these sequences."),
        ("from", from, "Where the calls are in the log."),
    ];
    named("tools", either([text(), list(call), with_one_of(&["called", "one_of"], map(keys))]))
}
