//! The keys that give a case its input.

use std::path::Path;

use parity_files::paths;
use parity_report::Which;

use crate::project::Project;
use crate::scenario::{Action, Case, Cue, InputContent, PlacedItem, Run, Terminal, http};
use crate::values::Env;
use crate::yaml::Node;

/// A key, its value, and whether that is what a case has which does not give the key.
type Key = (&'static str, Node, bool);

/// A key with its usual value is written only where the config's `defaults` give it another.
pub(super) fn keys(project: &Project, case: &Case) -> Vec<(&'static str, Node)> {
    let needed = |keys: Vec<Key>| {
        let keys = keys.into_iter().filter(|(key, _, is_usual)| !is_usual || project.has_default(key));
        keys.map(|(key, value, _)| (key, value)).collect::<Vec<_>>()
    };
    let script =
        |key, script: &Option<String>| (key, Node::scalar(script.as_deref().unwrap_or("")), script.is_none());
    let mut keys = match &case.runs[..] {
        [run] if run.setup.is_none() && !project.has_default("runs") => of_run(project, run),
        runs => {
            let item = |run: &Run| {
                Node::of_map(needed([vec![script("setup", &run.setup)], of_run(project, run)].concat()))
            };
            vec![("runs", Node::of_list(runs.iter().map(item)), false)]
        }
    };
    let (mut fixtures, mut files) = (Vec::new(), Vec::new());
    for placed in &case.files {
        let name = path(&placed.path);
        match &placed.item {
            PlacedItem::Copy(fixture) => fixtures.push((name, fixture_path(project, &fixture.path))),
            PlacedItem::Folder => files.push((name + "/", Node::null())),
            PlacedItem::Link(target) => files.push((name, Node::of_map([("link", Node::scalar(target))]))),
            PlacedItem::File { content: text @ InputContent::Text(_), executable: false } => {
                files.push((name, content(project, text)));
            }
            PlacedItem::File { content, executable } => {
                let mode = executable.then(|| ("executable", Node::scalar(true)));
                files.push((name, Node::of_map([content_form(project, content)].into_iter().chain(mode))));
            }
        }
    }
    let timeout = format!("{}s", case.timeout.as_secs_f64());
    keys.extend([
        map_key("fixtures", fixtures),
        map_key("files", files),
        ("cwd", Node::scalar(path(&case.cwd)), case.cwd.as_os_str().is_empty()),
        script("setup", &case.setup),
        script("teardown", &case.teardown),
        ("timeout", Node::scalar(timeout), case.timeout == Case::DEFAULT_TIMEOUT),
    ]);
    keys.extend(["each", "calls", "known_gap", "only", "unsupported"].map(|key| (key, Node::null(), true)));
    if case.runs.len() > 1 {
        keys.push(expect(false));
    }
    needed(keys)
}

fn of_run(project: &Project, run: &Run) -> Vec<Key> {
    let words = |words: &[String]| Node::of_list(words.iter().map(Node::scalar));
    let [legacy, candidate] = &run.sides;
    let is_shared = |(name, value): &(&String, &String)| candidate.env.get(*name) == Some(value);
    let shared: Env =
        legacy.env.iter().filter(is_shared).map(|(name, it)| (name.clone(), it.clone())).collect();
    let env = |env: &Env, known: &Env| {
        let new = env.iter().filter(|(name, value)| known.get(*name) != Some(value));
        map_key("env", new.map(|(name, value)| (name.clone(), Node::scalar(value))).collect())
    };
    let [of_config, for_candidate] = &project.surroundings.0;
    let inherited = if of_config == for_candidate { of_config } else { &Env::new() };
    let mut keys = vec![("argv", words(&legacy.argv), legacy.argv.is_empty()), env(&shared, inherited)];
    for (which, side) in Which::BOTH.into_iter().zip(&run.sides) {
        let own = [
            ("command", words(side.command.as_deref().unwrap_or_default()), side.command.is_none()),
            ("argv", words(&side.argv), side.argv == legacy.argv),
            env(&side.env, &shared),
        ];
        let own = own.into_iter().filter(|(.., is_usual)| !is_usual);
        keys.push(map_key(which.key(), own.map(|(key, value, _)| (key.to_owned(), value)).collect()));
    }
    let size = |Terminal { columns, rows }| {
        Node::of_map([("columns", Node::scalar(columns)), ("rows", Node::scalar(rows))])
    };
    let is_usual = |terminal: &Terminal| *terminal == Terminal::USUAL;
    let terminal = run.terminal.filter(|it| !is_usual(it)).map_or(Node::scalar(run.terminal.is_some()), size);
    let requests = http::to_node(&run.http, &|content| content_form(project, content));
    let is_denied = run.expect.iter().any(|expect| expect.denied);
    keys.extend([
        ("stdin", content(project, &run.stdin), run.stdin.is_empty()),
        ("pipeline", run.pipeline.as_ref().map_or_else(Node::null, Node::scalar), run.pipeline.is_none()),
        ("terminal", terminal, run.terminal.is_none()),
        ("during", Node::of_list(run.cues.iter().map(cue)), run.cues.is_empty()),
        ("http", if run.is_http() { requests } else { Node::null() }, !run.is_http()),
        expect(is_denied),
    ]);
    keys
}

/// It asserts nothing.
fn expect(is_denied: bool) -> Key {
    map_key("expect", Vec::from_iter(is_denied.then(|| ("denied".to_owned(), Node::scalar(true)))))
}

/// Of entries with one name the last counts, as it does in the sandbox.
fn map_key(key: &'static str, mut entries: Vec<(String, Node)>) -> Key {
    let mut later = std::collections::HashSet::new();
    entries.reverse();
    entries.retain(|(name, _)| later.insert(name.clone()));
    let is_empty = entries.is_empty();
    (key, Node::of_map(entries.into_iter().rev()), is_empty)
}

fn path(path: &Path) -> String {
    if path.as_os_str().is_empty() { ".".to_owned() } else { path.to_string_lossy().into_owned() }
}

fn fixture_path(project: &Project, file: &Path) -> Node {
    Node::scalar(path(&paths::way_to(&project.root, file)))
}

fn content(project: &Project, content: &InputContent) -> Node {
    match content_form(project, content) {
        ("text", text) => text,
        form => Node::of_map([form]),
    }
}

fn content_form(project: &Project, content: &InputContent) -> (&'static str, Node) {
    match content {
        InputContent::Text(text) => ("text", Node::of_text(text.clone())),
        InputContent::Bytes(bytes) => ("hex", Node::scalar(hex::encode_upper(bytes))),
        InputContent::File(file) => ("file", fixture_path(project, &file.path)),
    }
}

fn cue(cue: &Cue) -> Node {
    let action = match &cue.action {
        Action::Keys(keys) => ("keys", Node::scalar(keys)),
        Action::Signal(name) => ("signal", Node::scalar(name)),
        Action::Run(script) => ("run", Node::scalar(script)),
    };
    let wait = cue.output.as_ref().map(|text| ("wait_for", Node::scalar(text)));
    let delay = cue.delay.map(|delay| ("after", Node::scalar(format!("{}s", delay.as_secs_f64()))));
    Node::of_map(wait.into_iter().chain(delay).chain([action]))
}
