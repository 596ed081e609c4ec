//! `parity.yaml`.

use serde_json::Value;

use super::forms::*;
use super::{cutover, production, rules, scenarios};

pub(super) fn file() -> Value {
    let own = [
        ("version", version(), "The version of this format."),
        ("legacy", side(), "The program that is being replaced."),
        ("candidate", side(), "The program that replaces it."),
        ("layers", filled_list(layer()), "What runs, in order. One that does not pass stops the rest."),
        ("inventory", inventory(), "The table of features, each with its proof."),
        ("corrections", corrections(), "The table of past bugs."),
        ("services", map_of(service()), "The HTTP services that parity stands in for, by name."),
        ("cassettes", text(), "The folder of cassettes; by default `parity-cassettes`."),
        ("frozen", text(), "The folder of frozen results; by default `parity-frozen`."),
        ("waivers", text(), "The waivers file; by default `parity-waivers.yaml`."),
        ("reruns", whole(), "How often legacy may run again in a case that diverged; by default 2."),
        ("audit", audit(), "Whether every run measures what the gate can see."),
        ("secrets", texts(), "Variables whose values are never stored or shown."),
        ("allow", scenarios::allow(), "Side effects that every case may have."),
        ("weakening", weakening(), "What becomes of a pull request that loosens the gate."),
        ("shadow", production::shadow(), "How `parity shadow` serves and samples real calls."),
        ("monitor", production::monitor(), "The window and the alerts of `parity monitor`."),
        ("cutover", cutover::settings(), "What `parity cutover` asks for."),
    ];
    // None is required: a production host's config has no layers.
    top(own.into_iter().chain(scenarios::for_all_cases()))
}

fn side() -> Value {
    let hook = || either([texts(), step()]);
    let version = map([
        ("run", texts(), "The script; by default `$PROGRAM --version`."),
        ("is", text(), "The version that it must name: `9.1` fits `9.1.2`."),
    ]);
    let keys = [
        ("command!", texts(), "Words, or a string that is split as by a shell. `./` is the project root."),
        ("artifact", text(), "The file or folder that holds the whole program."),
        ("argv0", text(), "The name under which the program sees itself."),
        ("env", env(), "Variables, under each case's own."),
        ("build", hook(), "A script or a step that runs once, before the first case."),
        ("before", hook(), "A script or a step that runs once, after both builds."),
        ("after", hook(), "A script or a step that runs once, after the last case."),
        ("probe", texts(), "A script that must succeed in a sandbox before any case runs."),
        ("version", either([texts(), version]), "A script that prints the version."),
        ("image", text(), "Runs the side in a container of this image."),
        ("ref", text(), "The tag, branch or commit from which the side is built."),
        ("hide", texts(), "Names or globs of programs that its `PATH` does not find."),
        ("evidence", choice(["production", "synthetic"]), "`synthetic` declares a stub."),
    ];
    named("side", map(keys))
}

fn layer() -> Value {
    let own = [
        ("name!", text(), "Any name that no other layer has."),
        ("property", text(), "The sentence that the layer proves."),
        ("steps", filled_list(step()), "They run in order, before any scenarios."),
        ("scenarios", texts(), "Scenario files, folders or globs."),
    ];
    with_one_of(&["steps", "scenarios"], map(own.into_iter().chain(scenarios::conditions())))
}

fn step() -> Value {
    let measure = map([("warm_up", duration(), "Growth counts from this long after the start.")]);
    let keys = [
        ("name", text(), "By default, the script's first line."),
        ("run", texts(), "A bash script, as a string or a list of lines."),
        ("reports", texts(), "Paths or globs of test reports, from the project root."),
        ("no_files", texts(), "Globs that no tracked file may match. `!` begins an exception."),
        ("image", text(), "Runs the step in a container of this image."),
        ("env", env(), "Variables to add."),
        ("cwd", text(), "The working folder; by default the project root."),
        ("timeout", duration(), "By default `1h`."),
        ("figures", texts(), "Names for which it must print a line such as `kill_rate=83%`."),
        ("measure", either([flag(), measure]), "Whether its memory and its leftovers are measured."),
    ];
    named("step", with_one_of(&["run", "reports", "no_files"], map(keys)))
}

fn inventory() -> Value {
    let keys = [
        ("path!", text(), "The inventory's file."),
        encoding(),
        ("due_phases", texts(), "The phases whose rows must be proven now."),
        ("watch", texts(), "A pull request that changes these paths should change the inventory."),
        ("if_unchanged", choice(["warn", "fail"]), "What happens when it does not."),
    ];
    either([text(), map(keys)])
}

fn corrections() -> Value {
    either([text(), map([("path!", text(), "The table's file."), encoding()])])
}

fn encoding() -> (&'static str, Value, &'static str) {
    let name = text_like("^[A-Za-z0-9_.:-]+$", "windows-1252", "an encoding");
    ("encoding", name, "The file's encoding, unless that is UTF-8 or it has a byte order mark.")
}

fn service() -> Value {
    let address = text_like(r"^ *(https?://|\$\{)", "https://api.example.com/v1", "an address");
    map([
        ("env!", texts(), "The variables that name the endpoint to the programs."),
        ("upstream", address, "Where `parity record` sends requests."),
        ("headers", texts(), "The request headers that are compared."),
        ("rules", rules::rules(), "For matching its requests, and for comparing them."),
        ("ordered", flag(), "Whether the order of its requests counts."),
        ("note", text(), "Text for each cassette that is recorded from it."),
    ])
}

fn audit() -> Value {
    let keys = [
        ("min_score", share(), "A lower sensitivity fails the run."),
        ("seed", whole(), "Chooses the mutations; by default 0."),
        ("mutations", whole(), "The most in one case; by default 40."),
    ];
    either([flag(), map(keys)])
}

fn weakening() -> Value {
    let mode = || choice(["warn", "block"]);
    let keys = [
        ("mode", mode(), "`block`, the default, fails the gate until a label or a review allows the change."),
        ("label", text(), "The label that allows it, or `false`; by default `allow-weakening`."),
        ("review", flag(), "Whether an approving review allows it."),
    ];
    either([mode(), map(keys)])
}
