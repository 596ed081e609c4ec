//! Scenario files, and the parts of them that the config has too.

use parity_diff::Format;
use serde_json::Value;

use super::forms::*;
use super::{expect, inputs, rules};

pub(super) fn file() -> Value {
    let case = [
        ("name!", text(), "The case's id is `<file stem>/<name>`."),
        ("description", text(), "Shown in the book."),
        ("proves", texts(), "The ids of the inventory's rows and corrections that it is evidence for."),
    ];
    let own = [
        ("cases!", filled_list(map(case.into_iter().chain(settings()))), "What both sides are given."),
        ("property", text(), "The sentence that this tier proves."),
        ("description", anything(), "A note for the file's readers."),
    ];
    top(own.into_iter().chain(for_all_cases()).chain(conditions()))
}

/// The keys at the top of the config and of a scenario file.
pub(super) fn for_all_cases() -> [Key; 3] {
    let adjustment = map([
        ("target!", source(), "As `compare` spells it."),
        ("name", text(), "Only the target of this name in a shipped set."),
        ("cases", texts(), "Ids, names or globs; by default every case."),
        ("as", format(), "Replaces the target's format."),
        ("rules", rules::rules(), "They follow the target's own."),
    ]);
    [
        ("defaults", map(settings()), "Fields that each case has unless it says otherwise."),
        ("adjust", list(adjustment), "More rules or another format for some targets."),
        rules::sets(),
    ]
}

/// The keys of a case and of `defaults`.
fn settings() -> Vec<Key> {
    let setup = ("setup", texts(), "A bash script that comes just before this run.");
    let run = map(of_a_run().into_iter().chain([setup]));
    let unsupported = map([
        ("legacy", text(), "Why legacy cannot run it."),
        ("candidate", text(), "Why the candidate cannot run it."),
    ]);
    let gap = map([("reason!", text(), "Why the two sides differ.")].into_iter().chain(upkeep()));
    let own = [
        ("setup", texts(), "A bash script that runs once for each side, in the sandbox root."),
        ("teardown", texts(), "A bash script that runs after each side's turn."),
        ("cwd", text(), "Where the program starts, under the sandbox root."),
        ("files", inputs::files(), "What lies in the sandbox before `setup`, by path."),
        ("fixtures", either([texts(), map_of(text())]), "The project's files that go into the sandbox."),
        ("runs", named("runs", filled_list(run)), "Several starts of the program in one sandbox."),
        ("each", inputs::each(), "Makes a case of every combination of these choices."),
        ("observe", one_or_list(source()), "What is shown side by side, and never compared."),
        ("known_gap", either([text(), gap]), "Why the two sides are expected to differ."),
        ("only", which(), "Runs on this side alone, against its `expect`."),
        ("unsupported", unsupported, "A side cannot run it, which keeps the run unproven."),
        ("lock", texts(), "No two cases with the same lock run at the same time."),
        ("replies", inputs::replies(), "What the services answer, in place of a cassette."),
    ];
    [&own[..], &of_a_run(), &terms(), &conditions()].concat()
}

fn of_a_run() -> [Key; 11] {
    let side = map([
        ("command", texts(), "Replaces this side's command."),
        ("argv", list(text()), "Replaces the case's `argv` for this side."),
        ("env", env(), "More variables for this side."),
    ]);
    let side = named("invocation", side);
    [
        ("argv", list(text()), "Appended to each side's command."),
        ("env", env(), "Variables to add."),
        ("stdin", inputs::content(), "The program's input; by default none."),
        ("pipeline", texts(), "A bash script in which `$PROGRAM` is the side's command."),
        ("terminal", inputs::terminal(), "Gives the program a pseudo-terminal."),
        ("during", inputs::cues(), "Keys, signals and scripts, each at its moment."),
        ("expect", expect::expect(), "What a side must do, whatever the other does."),
        ("legacy", side.clone(), "How legacy is called, where that differs."),
        ("candidate", side, "How the candidate is called, where that differs."),
        ("python_command", texts(), "Legacy's whole command line."),
        ("rust_command", texts(), "The candidate's whole command line."),
    ]
}

/// The keys that a case shares with `shadow`.
pub(super) fn terms() -> [Key; 7] {
    [
        ("compare", targets(), "By default the exit code, both streams and every file that changed."),
        ("rules", rules::rules(), "Rules for each stream and file."),
        ("as", format(), "How stdout is read."),
        ("optional", flag(), "Whether the named paths may be absent on both sides."),
        ("stdout_normalize_patterns", rules::patterns(), "`match` rules for stdout alone."),
        ("timeout", duration(), "For the program, and again for each script; by default 30 seconds."),
        ("allow", allow(), "Side effects that it may have."),
    ]
}

pub(super) fn format() -> Value {
    named("format", choice(Format::NAMES.map(|(name, _)| name)))
}

pub(super) fn source() -> Value {
    let path = text_like("^(fs|jsonfs|requests):", "fs:out.txt", "a target");
    named(
        "source",
        either([
            choice(
                crate::scenario::source::NAMED.map(|source| source.to_string()).iter().map(String::as_str),
            ),
            path,
        ]),
    )
}

fn targets() -> Value {
    let target = |key| {
        map([
            (key, source(), "What is compared."),
            ("as", format(), "How it is read."),
            ("rules", rules::rules(), "Its own rules, after the case's."),
            ("optional", flag(), "Whether the path may be absent on both sides."),
            ("extra", choice(["block", "review"]), "`review` only lists what the candidate alone has."),
            ("merge", flag(), "Whether the records of all its files are one list."),
        ])
    };
    let set = map([
        ("use!", choice([crate::rules::AGENT_HARNESS]), "A set of targets that ships with parity."),
        ("with", map_of(either([source(), target("target")])), "Changes to its targets, by name."),
        ("without", texts(), "The names of its targets that are left out."),
    ]);
    named("targets", one_or_list(named("target", either([source(), target("target!"), set]))))
}

pub(super) fn allow() -> Value {
    let keys = [
        ("paths", texts(), "Files and folders that may be written, from the project root."),
        ("ports", one_or_list(whole()), "Ports on loopback that may be connected to."),
        ("network", flag(), "Whether anything may be connected to."),
        ("legacy", flag(), "Whether the candidate may use legacy's files. Such a case verifies no row."),
    ];
    named("allow", map(keys))
}

pub(super) fn conditions() -> [Key; 2] {
    let needs = map([
        ("programs", texts(), "Programs on the `PATH`."),
        ("env", texts(), "Variables that are set."),
        ("optional", flag(), "Whether a missing one only skips."),
    ]);
    let needs = named("need", with_one_of(&["programs", "env"], needs));
    let events =
        || named("event-names", one_or_list(choice(crate::conditions::EVENTS.map(|(name, _)| name))));
    let skip = map([
        ("if_env", texts(), "Skips when this variable is on, or on `NAME=value`."),
        ("unless_env", texts(), "Skips unless this variable is on, or unless `NAME=value`."),
        ("if_event", events(), "Skips on these events."),
        ("unless_event", events(), "Skips on all other events."),
        ("reason", text(), "Shown with the skip."),
    ]);
    [
        ("needs", one_or_list(needs), "What must be there. Its absence is an error."),
        ("skip", one_or_list(named("skip", either([text(), skip]))), "A reason to skip, or a condition."),
    ]
}
