//! One start of the program. Most cases have one; `runs` gives a case several in the same sandbox.

use parity_files::Diagnostic;
use parity_report::Which;

use super::cue::{Action, Cue, Terminal};
use super::each::FILE_PLACEHOLDER;
use super::inputs::{Fixture, Inputs};
use super::{Content, Ending, Expect, Expectations};
use crate::config::step::script;
use crate::values::{self, Env};
use crate::yaml::{Fields, Node};

/// The keys that a run shares with a case.
pub(super) const KEYS: [&str; 11] = [
    "argv",
    "env",
    "stdin",
    "pipeline",
    "terminal",
    "during",
    "expect",
    "legacy",
    "candidate",
    "python_command",
    "rust_command",
];
/// How older files give a side's whole command line.
const WHOLE_COMMAND_KEYS: [&str; 2] = ["python_command", "rust_command"];

#[derive(Debug, Clone, Default)]
pub struct Run {
    pub sides: [Invocation; 2],
    pub stdin: Content,
    /// A bash script in which `$PROGRAM` is the side's command with its `argv`.
    pub pipeline: Option<String>,
    pub terminal: Option<Terminal>,
    pub cues: Vec<Cue>,
    /// A script that comes just before this run. The case's own `setup` is not one of these.
    pub setup: Option<String>,
    pub expect: Expectations,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    /// Replaces the side's command.
    pub command: Option<Vec<String>>,
    pub argv: Vec<String>,
    pub env: Env,
}

impl Run {
    /// Whether the case asks for this ending, by `expect` or by sending that signal.
    pub fn foresees(&self, which: Which, ending: &Ending) -> bool {
        let is_sent = |cue: &Cue| matches!(cue.action, Action::Signal(name) if ending.is_death_by(name));
        self.expect[which].ending.as_ref() == Some(ending) || self.cues.iter().any(is_sent)
    }
}

/// A run's fields as one level wrote them.
#[derive(Debug, Clone, Default)]
pub(super) struct RunSettings {
    commands: [Option<Vec<String>>; 2],
    argv: [Option<Vec<String>>; 2],
    env: [Env; 2],
    stdin: Option<Stdin>,
    pipeline: Option<Option<String>>,
    terminal: Option<Option<Terminal>>,
    cues: Option<Vec<Cue>>,
    setup: Option<String>,
    pub(super) expect: Option<Expectations>,
}

#[derive(Debug, Clone)]
enum Stdin {
    Given(Content),
    /// The file that `each` is at.
    Corpus,
}

impl RunSettings {
    pub(super) fn read(fields: &Fields<'_>, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let argv = fields.optional("argv", values::words)?;
        let env = fields.optional("env", values::env)?.unwrap_or_default();
        let stdin = |node: &Node, what: &str| match node.get("file").and_then(Node::as_text) {
            Some(FILE_PLACEHOLDER) => Ok(Stdin::Corpus),
            _ => Content::read(node, what, inputs).map(Stdin::Given),
        };
        let mut settings = Self {
            commands: Default::default(),
            argv: [argv.clone(), argv],
            env: [env.clone(), env],
            stdin: fields.optional("stdin", stdin)?,
            pipeline: fields.read("pipeline", pipeline)?,
            terminal: fields.optional("terminal", Terminal::read)?,
            cues: fields.optional("during", Cue::read_list)?,
            setup: None,
            expect: fields.read("expect", super::expect::read)?,
        };
        for which in Which::BOTH {
            if let Some(command) = fields.optional(WHOLE_COMMAND_KEYS[which], values::command)? {
                (settings.commands[which], settings.argv[which]) = (Some(command), Some(Vec::new()));
            }
            fields.optional(which.key(), |node, what| {
                settings.read_side(&Fields::of(node, what, &["command", "argv", "env"])?, which)
            })?;
        }
        Ok(settings)
    }

    fn read_side(&mut self, fields: &Fields<'_>, which: Which) -> Result<(), Diagnostic> {
        self.commands[which] = fields.read("command", values::command)?.or(self.commands[which].take());
        self.argv[which] = fields.optional("argv", values::words)?.or(self.argv[which].take());
        self.env[which].extend(fields.optional("env", values::env)?.unwrap_or_default());
        Ok(())
    }

    /// The items of `runs`.
    pub(super) fn read_list(node: &Node, what: &str, inputs: &Inputs) -> Result<Vec<Self>, Diagnostic> {
        let items = node.filled_list(what)?;
        let read = |(index, item): (usize, &Node)| {
            let fields = Fields::of(item, "a run", &[&KEYS[..], &["setup"]].concat())?;
            let run =
                Self { setup: fields.optional("setup", values::script)?, ..Self::read(&fields, inputs)? };
            if index + 1 < items.len() && run.expect.iter().flatten().any(Expect::names_files) {
                return Err(item
                    .error("files are looked at only after the last run")
                    .help("move these assertions to the case's `expect`"));
            }
            Ok(run)
        };
        items.iter().enumerate().map(read).collect()
    }

    /// `env` merges with the level below, and any other field replaces it.
    pub(super) fn over(mut self, below: &Self) -> Self {
        Self {
            commands: Which::BOTH
                .map(|which| self.commands[which].take().or_else(|| below.commands[which].clone())),
            argv: Which::BOTH.map(|which| self.argv[which].take().or_else(|| below.argv[which].clone())),
            env: Which::BOTH.map(|which| {
                below.env[which].clone().into_iter().chain(std::mem::take(&mut self.env[which])).collect()
            }),
            stdin: self.stdin.or_else(|| below.stdin.clone()),
            pipeline: self.pipeline.or_else(|| below.pipeline.clone()),
            terminal: self.terminal.or(below.terminal),
            cues: self.cues.or_else(|| below.cues.clone()),
            setup: self.setup,
            expect: self.expect.or_else(|| below.expect.clone()),
        }
    }

    pub(super) fn reads_corpus(&self) -> bool {
        matches!(self.stdin, Some(Stdin::Corpus))
    }

    /// `corpus` is the file that `each` is at.
    pub(super) fn resolve(&self, corpus: Option<&Fixture>) -> Result<Run, Diagnostic> {
        let cues = self.cues.clone().unwrap_or_default();
        let types = cues.iter().any(|cue| matches!(cue.action, Action::Keys(_)));
        let terminal = self.terminal.unwrap_or(types.then_some(Terminal::USUAL));
        let stdin = match (&self.stdin, corpus) {
            (Some(Stdin::Given(content)), _) => content.clone(),
            (Some(Stdin::Corpus), Some(file)) if file.is_folder => {
                return Err(Diagnostic::new(format!(
                    "`{FILE_PLACEHOLDER}` is a folder, which cannot be `stdin`"
                ))
                .help("take the `/` off the end of the glob in `each`, or give it in `argv`"));
            }
            (Some(Stdin::Corpus), Some(file)) => Content::File(file.clone()),
            (Some(Stdin::Corpus), None) => {
                return Err(Diagnostic::new(format!("`{FILE_PLACEHOLDER}` stands for nothing here"))
                    .help("add `each: { file: GLOB }`"));
            }
            (None, _) => Content::default(),
        };
        if types && terminal.is_none() {
            return Err(Diagnostic::new("`keys` need a terminal")
                .help("remove `terminal: false`, or give the text as `stdin`"));
        }
        if terminal.is_some() && !stdin.is_empty() {
            return Err(Diagnostic::new("a program on a terminal reads keys, and not `stdin`")
                .help("type the text with `during: [{ wait_for: PROMPT, keys: TEXT }]`, or pipe it in with `pipeline`"));
        }
        Ok(Run {
            sides: Which::BOTH.map(|which| Invocation {
                command: self.commands[which].clone(),
                argv: self.argv[which].clone().unwrap_or_default(),
                env: self.env[which].clone(),
            }),
            stdin,
            pipeline: self.pipeline.clone().flatten(),
            terminal,
            cues,
            setup: self.setup.clone(),
            expect: self.expect.clone().unwrap_or_default(),
        })
    }

    /// The variables that one side gets from this level.
    pub(super) fn env(&self, which: Which) -> &Env {
        &self.env[which]
    }
}

/// Null lifts a pipeline that `defaults` gave.
fn pipeline(node: &Node, what: &str) -> Result<Option<String>, Diagnostic> {
    if node.is_null() {
        return Ok(None);
    }
    let pipeline = script(node, what)?;
    if !pipeline
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .any(|line| values::mentions(line, "PROGRAM"))
    {
        return Err(node
            .error("this pipeline never starts the program, so the sides could not differ")
            .help("write `$PROGRAM` where it goes"));
    }
    Ok(Some(pipeline))
}
