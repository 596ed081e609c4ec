//! The config's `shadow` and `monitor`.

use serde_json::Value;

use super::forms::*;
use super::scenarios;

pub(super) fn shadow() -> Value {
    let prices = map([
        ("input!", number(), "For a million input tokens."),
        ("cached", number(), "For a million cached tokens; by default as `input`."),
        ("output!", number(), "For a million output tokens."),
    ]);
    let own = [
        ("serve", which(), "The side that serves; by default legacy."),
        ("sample_rate", share(), "The share of calls that the other side repeats; by default 0.1."),
        ("log", text(), "The log's path; by default `shadow.jsonl`."),
        ("label", text(), "Groups the monitor's figures: `${1}`, `${--mode}` or `${NAME}`."),
        ("inputs", texts(), "What is copied for the other side: paths, globs and `${ARGS}`."),
        ("outputs", texts(), "Where the programs write, in the same forms as `inputs`."),
        ("record", flag(), "Whether the services' replies are recorded, and replayed to the other side."),
        ("max_running", whole(), "Samples at once; by default 4."),
        ("max_input", size(), "Stdin and `inputs` together; by default `64MiB`."),
        ("keep", whole(), "How many mismatches are kept for `parity capture`; by default 100."),
        ("keep_env", texts(), "The caller's variables that are kept with them."),
        ("split_streams", flag(), "Whether streams that the caller joined are captured apart."),
        ("allow_side_effects", flag(), "Whether the shadowing side runs unconfined."),
        ("read", facts(), "Where the output tells of tools, findings, errors and tokens."),
        ("prices", prices, "What tokens cost."),
    ];
    map(own.into_iter().chain(scenarios::terms()))
}

fn facts() -> Value {
    let selection = |things: &[Key]| {
        let keys = [
            ("from!", scenarios::source(), "The stream or the `fs:PATH` that holds the records."),
            ("where", map_of(texts()), "Fields, and the values that they must have."),
        ];
        map([&keys, things].concat())
    };
    let name = || ("name!", text(), "The field that holds its name.");
    let tools = [
        name(),
        ("ms", text(), "The field that holds its time in milliseconds."),
        ("error", text(), "The field that says whether it failed."),
    ];
    let usage = [
        ("input", text(), "The field that counts input tokens."),
        ("cached", text(), "The field that counts cached tokens."),
        ("output", text(), "The field that counts output tokens."),
        ("cost", text(), "The field that holds the cost."),
    ];
    map([
        ("tools", selection(&tools), "The records of tool calls."),
        ("findings", selection(&[name()]), "The records of findings."),
        ("errors", selection(&[name()]), "The records of errors."),
        ("usage", selection(&usage), "The records of tokens and cost."),
    ])
}

pub(super) fn monitor() -> Value {
    let alert = |threshold| either([threshold, flag()]);
    map([
        ("window", period(), "By default `7d`."),
        ("parity_under", alert(share()), "Alerts at a lower parity rate; by default `95%`."),
        ("crashes_over", alert(number()), "Alerts above this multiple of the baseline; by default 2."),
        ("crash_baseline", share(), "By default, legacy's crash rate in the logs."),
        ("cost_rise_over", alert(share()), "Alerts when a label's mean cost rises more; by default `20%`."),
        ("new_error_class", flag(), "Whether a class of error that is new raises an alert."),
    ])
}
