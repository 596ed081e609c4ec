//! A case that is varied, and the way back from an input to an ordinary case.
//!
//! `setup`, `teardown` and the scripts of cues are not confined, and they see the case's files and variables. So
//! in a case that has one, those stay the seed's own, and the confined pipeline makes the changes.

use std::time::Duration;

use parity_config::command::is_search_path;
use parity_config::scenario::{
    Action, Case, Expect, InputContent, InputPart, Placed, PlacedItem, Run, Terminal, Vary,
};
use parity_report::{Which, posix_word};

use crate::executor::SeedContent;
use crate::input::{Condition, Input, Item, Place};
use crate::requests::{self, Step};

/// On a terminal, stdin comes from this file. Nothing in `tmp/` is compared.
const STDIN_FILE: &str = "\"$TMPDIR/stdin\"";

pub(crate) struct Seed<'a> {
    pub(crate) case: &'a Case,
    pub(crate) input: Input,
    /// For its variants.
    pub(crate) timeout: Duration,
    varies_argv: bool,
    varies_stdin: bool,
    has_default_files: bool,
}

/// Why no run could vary this case.
pub(crate) fn objection(case: &Case) -> Option<&'static str> {
    let cues = case.runs.last().into_iter().flat_map(|run| &run.cues);
    Some(match () {
        () if case.options.vary == Vary::Parts(Vec::new()) => "it has `vary: false`",
        () if !Which::BOTH.iter().all(|which| case.runs_on(*which)) => "it does not run on both sides",
        () if case.known_gap.is_some() => "it has a known gap",
        () if case.options.allow != Default::default() => "it has `allow`, which a varied input never gets",
        () if { cues }.any(|cue| matches!(cue.action, Action::Run(_))) => {
            "its `during` runs a script, which is not confined and would see what a varied input did"
        }
        () => return None,
    })
}

impl<'a> Seed<'a> {
    pub(crate) fn new(
        (index, case): (usize, &'a Case),
        content: SeedContent,
        has_default_files: bool,
    ) -> Self {
        let SeedContent { stdin, files, secrets } = content;
        let run = last_run(case);
        let [legacy, candidate] = &run.sides;
        let is_plain = |(name, value): &(&String, &String)| {
            candidate.env.get(*name) == Some(value)
                && !value.contains("${")
                && !is_search_path(name)
                && !secrets.contains(value)
        };
        let input = Input {
            seed: index,
            argv: legacy.argv.clone(),
            stdin: stdin.clone().unwrap_or_default(),
            files: files.into_iter().map(|(name, content)| (name, Item::File(content))).collect(),
            env: legacy.env.iter().filter(is_plain).map(|(name, it)| (name.clone(), it.clone())).collect(),
            condition: None,
            is_call: case.call.is_some(),
            requests: run.http.iter().map(Step::of).collect(),
        };
        let varies_stdin = stdin.is_some() && run.terminal.is_none();
        let varies_argv =
            legacy.argv == candidate.argv && !legacy.argv.iter().any(|word| secrets.contains(word));
        Self { case, input, timeout: case.timeout, varies_argv, varies_stdin, has_default_files }
    }

    pub(crate) fn run(&self) -> &'a Run {
        last_run(self.case)
    }

    pub(crate) fn varies(&self, part: InputPart) -> bool {
        self.case.options.vary.includes(part)
            && (part == InputPart::Stdin || !self.input.is_call)
            && (part == InputPart::Http) == self.run().is_http()
            && match part {
                InputPart::Argv => self.varies_argv,
                InputPart::Stdin => self.varies_stdin,
                InputPart::Files | InputPart::Env | InputPart::Conditions | InputPart::Http => true,
            }
    }

    pub(crate) fn varies_place(&self, place: &Place) -> bool {
        self.generated_place().as_ref() == Some(place)
            || self.varies(match place {
                Place::Argument(_) => InputPart::Argv,
                Place::Stdin => InputPart::Stdin,
                Place::File(_) => InputPart::Files,
                Place::Variable(_) => InputPart::Env,
                Place::Request(..) => InputPart::Http,
            })
    }

    /// Whether the two have the same arguments, unless those may be varied.
    pub(crate) fn may_become(&self, input: &Input, other: &Input) -> bool {
        input.argv == other.argv || self.varies(InputPart::Argv)
    }

    /// What a user's generator fills: stdin, unless the case has none and has a file. For a server, the last body.
    pub(crate) fn generated_place(&self) -> Option<Place> {
        let Vary::Generate(_) = self.case.options.vary else { return None };
        if self.run().is_http() {
            return self.input.contents().filter(|place| matches!(place, Place::Request(..))).last();
        }
        let is_named = |name: &&String| self.input.argv.iter().any(|word| word.ends_with(*name));
        let file = self.input.files.keys().find(is_named).or(self.input.files.keys().next());
        let file = file.filter(|_| self.run().stdin.is_empty());
        Some(file.map_or(Place::Stdin, |name| Place::File(name.clone())))
    }

    /// Whether legacy's taking this input says that it takes what is made up. Another time zone alone does not.
    pub(crate) fn is_put_to_the_test_by(&self, input: &Input) -> bool {
        let own = &self.input;
        let data = [InputPart::Argv, InputPart::Stdin, InputPart::Files, InputPart::Http];
        (&input.argv, &input.stdin, &input.files, &input.requests)
            != (&own.argv, &own.stdin, &own.files, &own.requests)
            || (input != own && !data.into_iter().any(|part| self.varies(part)))
    }

    /// Whether the case gets shorter without this file.
    pub(crate) fn can_drop(&self, name: &str) -> bool {
        !self.input.files.contains_key(name) || self.lays_itself(name)
    }

    fn has_scripts(&self) -> bool {
        self.case.setup.is_some()
            || self.case.teardown.is_some()
            || self.case.runs.len() > 1
            || self.run().setup.is_some()
    }

    /// Whether the file is there only because an entry of the case names it.
    fn lays_itself(&self, name: &str) -> bool {
        let path = self.case.cwd.join(name);
        let is_folder_above = |placed: &Placed| {
            path != placed.path
                && path.starts_with(&placed.path)
                && !matches!(placed.item, PlacedItem::Folder)
        };
        !self.has_scripts() && !self.has_default_files && !self.case.files.iter().any(is_folder_above)
    }

    /// It has the seed's id, so that the seed's cassette answers it, and none of the seed's `expect`.
    pub(crate) fn case_of(&self, input: &Input) -> Case {
        let mut case = Case { timeout: self.timeout, ..self.case.clone() };
        let mut commands = self.change_files(input, &mut case.files);
        let is_denied = input.files.values().any(|item| matches!(item, Item::ReadOnly(_)));
        for run in &mut case.runs {
            run.expect = run
                .expect
                .each_ref()
                .map(|it| Expect { denied: it.denied || is_denied, ..Expect::default() });
            run.http = run.http.iter().map(|step| Step::of(step).0).collect();
        }
        let Some(run) = case.runs.last_mut() else { return case };
        run.http = requests::to_send(&input.requests);
        if input.argv != self.input.argv {
            run.sides.iter_mut().for_each(|side| side.argv.clone_from(&input.argv));
        }
        for (name, value) in input.env.iter().filter(|(name, it)| self.input.env.get(*name) != Some(it)) {
            if self.has_scripts() {
                commands.push(format!("export {}", posix_word(&format!("{name}={value}"))));
            } else {
                run.sides.iter_mut().for_each(|side| _ = side.env.insert(name.clone(), value.clone()));
            }
        }
        if input.stdin != self.input.stdin {
            run.stdin = input.stdin.clone().into();
        }
        let mut program = None;
        match input.condition {
            Some(Condition::Umask(mask)) => commands.push(format!("umask {mask:03o}")),
            Some(Condition::ClosedStdout) => program = Some("exec \"$PROGRAM\" >&-".to_owned()),
            Some(Condition::SlowStdin(first)) => {
                let pieces = format!("dd bs={first} count=1; sleep 0.1; cat; true");
                program = Some(format!("{{ {pieces}; }} 2>/dev/null | \"$PROGRAM\""));
            }
            Some(Condition::Terminal) => {
                (run.terminal, run.stdin) = (Some(Terminal::USUAL), InputContent::default());
                commands.push(write_command(&input.stdin, STDIN_FILE));
                program = Some(format!("exec \"$PROGRAM\" <{STDIN_FILE}"));
            }
            None => {}
        }
        if program.is_some() || !commands.is_empty() {
            commands.push(program.or(run.pipeline.take()).unwrap_or_else(|| "exec \"$PROGRAM\"".to_owned()));
            run.pipeline = Some(commands.join("\n"));
        }
        case
    }

    /// Returns the commands for the changes that the case's `files` cannot make.
    fn change_files(&self, input: &Input, laid: &mut Vec<Placed>) -> Vec<String> {
        let mut commands = Vec::new();
        let added = input.files.keys().filter(|name| !self.input.files.contains_key(*name));
        for name in self.input.files.keys().chain(added) {
            let (old, new) = (self.input.files.get(name), input.files.get(name));
            if old == new {
                continue;
            }
            let (path, word) = (self.case.cwd.join(name), posix_word(&format!("./{name}")));
            if self.lays_itself(name) {
                laid.retain(|placed| placed.path != path);
                laid.extend(new.map(|item| Placed { path, item: placed(item) }));
            } else {
                if old.is_some() && !matches!(new, Some(Item::File(_) | Item::ReadOnly(_))) {
                    commands.push(format!("rm -f {word}"));
                } else if let (None, Some((folder, _))) = (old, name.rsplit_once('/')) {
                    commands.push(format!("mkdir -p {}", posix_word(&format!("./{folder}"))));
                }
                commands.extend(new.map(|item| match item {
                    // Its time would be another on each side.
                    Item::File(bytes) | Item::ReadOnly(bytes) => {
                        format!("{}; touch -t 202001010000 {word}", write_command(bytes, &word))
                    }
                    Item::Folder => format!("mkdir -p {word}"),
                    Item::Link(target) => format!("ln -s -- {} {word}", posix_word(target)),
                }));
            }
            commands.extend(matches!(new, Some(Item::ReadOnly(_))).then(|| format!("chmod a-w {word}")));
        }
        commands
    }
}

pub(crate) fn last_run(case: &Case) -> &Run {
    &case.runs[case.runs.len() - 1]
}

fn placed(item: &Item) -> PlacedItem {
    match item {
        Item::File(bytes) | Item::ReadOnly(bytes) => {
            PlacedItem::File { content: bytes.clone().into(), executable: false }
        }
        Item::Folder => PlacedItem::Folder,
        Item::Link(target) => PlacedItem::Link(target.clone()),
    }
}

fn write_command(bytes: &[u8], file: &str) -> String {
    let escaped = bytes.iter().map(|byte| match byte {
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' if !b"'\\$".contains(byte) => char::from(*byte).to_string(),
        _ => format!("\\0{byte:03o}"),
    });
    format!("printf %b '{}' >{file}", escaped.collect::<String>())
}
