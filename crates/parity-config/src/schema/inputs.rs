//! What a case gives its program: files, choices, cues and replies.

use serde_json::Value;

use super::forms::*;

const FORMS: [&str; 5] = ["text", "hex", "base64", "file", "link"];

fn content_keys() -> [Key; 4] {
    [
        ("text", text(), "The content as text."),
        ("hex", text(), "Two digits for each byte."),
        ("base64", text(), "The content in Base64."),
        ("file", text(), "A file in the project, or `${FILE}` for the one that `each` is at."),
    ]
}

pub(super) fn content() -> Value {
    named("content", either([text(), with_one_of(&FORMS[..4], map(content_keys()))]))
}

pub(super) fn files() -> Value {
    let more = [
        ("executable", flag(), "Whether the file is executable."),
        ("link", text(), "Makes a symbolic link to this path."),
    ];
    let file = with_one_of(&FORMS, map(content_keys().into_iter().chain(more)));
    named("files", map_of(either([text(), file])))
}

pub(super) fn each() -> Value {
    let keys = [
        ("argv", either([filled_list(texts()), map_of(texts())]), "Rows of arguments, as a list or by name."),
        ("env", map_of(texts()), "The values of each variable."),
        ("file", texts(), "Globs of the project's files. Each is `${FILE}` in turn."),
    ];
    named("each", with_one_of(&["argv", "env", "file"], map(keys)))
}

pub(super) fn terminal() -> Value {
    let size = map([("columns", whole(), "By default 80."), ("rows", whole(), "By default 24.")]);
    named("terminal", either([flag(), size]))
}

pub(super) fn cues() -> Value {
    let keys = [
        ("wait_for", text(), "Text that the program must print first."),
        ("after", duration(), "How long to wait then."),
        ("keys", text(), "Typed on the terminal. In double quotes, `\\r` is Enter."),
        ("signal", text(), "Sent to the program, such as `TERM` or `INT`."),
        ("run", texts(), "A bash script, with the program's process id in `PROGRAM_PID`."),
    ];
    one_or_list(named("cue", with_one_of(&["keys", "signal", "run"], map(keys))))
}

pub(super) fn replies() -> Value {
    let args = || ("args", anything(), "The tool's arguments. Text goes out as it is.");
    let call = map([("tool!", text(), "The tool's name."), args()]);
    let reply = map([
        ("text", text(), "A model's answer, written as the request's API would write it."),
        ("tool", text(), "The tool that the model calls."),
        args(),
        ("tools", filled_list(call), "Several calls in one turn."),
        ("json", anything(), "Any value, as the body."),
        ("body", content(), "The body as text or bytes."),
        ("status", whole(), "By default 200."),
        ("headers", map_of(texts()), "The reply's headers."),
        ("delay", duration(), "How long it waits first."),
        ("fault", choice(["drop", "cut"]), "Closes the connection at once, or halfway through the body."),
        ("times", whole(), "For how many requests in a row it serves."),
    ]);
    let queue = named("queue", either([list(reply), choice(["unreachable"])]));
    either([queue.clone(), map_of(queue)])
}
