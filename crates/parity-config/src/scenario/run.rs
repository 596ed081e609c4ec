//! One start of the program. Most cases have one; `runs` gives a case several in the same sandbox.

use parity_files::Diagnostic;
use parity_report::Which;

use super::cue::{Action, Cue, Terminal};
use super::declare::Override::{Replace, ReplaceAlways, ReplaceOrClear};
use super::declare::case_keys;
use super::each::Variant;
use super::http::{self, HttpStep, Request};
use super::inputs::FILE_PLACEHOLDER;
use super::invocation::{self, Invocation};
use super::reader::CaseReader;
use super::{Ending, Expect, Expectations, InputContent, Source, declare, expect};
use crate::keys::{Form, YamlKey, form, key};
use crate::values::{self, Env};
use crate::yaml::{Fields, Node};

#[derive(Debug, Clone, Default)]
pub struct Run {
    pub sides: [Invocation; 2],
    pub stdin: InputContent,
    /// A bash script in which `$PROGRAM` is the side's command with its `argv`.
    pub pipeline: Option<String>,
    pub terminal: Option<Terminal>,
    pub cues: Vec<Cue>,
    /// If there are any, the side is started as a server, and is sent these.
    pub http: Vec<HttpStep>,
    /// A script that comes just before this run. The case's own `setup` is not one of these.
    pub setup: Option<String>,
    pub expect: Expectations,
    /// Whether the candidate's side starts legacy for it, as `cross` has it do.
    pub is_always_legacy: bool,
}

impl Run {
    /// Whose program a side starts.
    pub fn program_of(&self, which: Which) -> Which {
        if self.is_always_legacy { Which::Legacy } else { which }
    }

    pub fn is_http(&self) -> bool {
        !self.http.is_empty()
    }

    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        self.http.iter().filter_map(HttpStep::request)
    }

    /// Whether this can be compared in it. What a server prints is its log, and parity decides how it ends.
    pub fn compares(&self, source: &Source) -> bool {
        match *source {
            Source::RESPONSES => self.is_http(),
            Source::ExitCode | Source::STDOUT | Source::STDERR => !self.is_http(),
            _ => true,
        }
    }

    /// Whether the case asks for this ending, by `expect` or by sending that signal.
    pub fn foresees(&self, which: Which, ending: &Ending) -> bool {
        let is_sent = |cue: &Cue| matches!(cue.action, Action::Signal(name) if ending.is_death_by(name));
        self.expect[which].ending.as_ref() == Some(ending) || self.cues.iter().any(is_sent)
    }
}

case_keys! {
    struct RunKeys {
        stdin: Option<Stdin> {
            key: key("stdin", InputContent::form, "The program's standard input, as text or [bytes](running.md#files-and-input). By default \
                 there is none.").checked(),
            overrides: Replace,
            read: |node, what, reader| stdin(node, what, reader).map(Some),
        }
        pipeline: Option<String> {
            key: key("pipeline", form::texts, "[A bash script](running.md#pipelines) to run instead of the program. In it, `$PROGRAM` is \
                 the side's command.")
                .checked(),
            overrides: ReplaceOrClear,
            read: |node, what, _| pipeline(node, what).map(Some),
        }
        /// Until it is given, a run has a terminal if a cue types on one.
        terminal: Option<Option<Terminal>> {
            key: key("terminal", Terminal::form, "Gives the program [a pseudo-terminal](running.md#terminals-signals-and-other-cues). It is \
                 `true`, or a map with the size.").checked(),
            overrides: Replace,
            read: |node, what, _| Terminal::read(node, what).map(Some),
        }
        cues: Vec<Cue> {
            key: key("during", Cue::list_form, "[Keys, signals and scripts](running.md#terminals-signals-and-other-cues) to send or run \
                 while the program is running.").checked(),
            overrides: Replace,
            read: |node, _, _| Cue::read_list(node),
        }
        http: Vec<HttpStep> {
            key: key("http", http::form, "[HTTP requests](servers.md#requests) to send to each side's server.").checked(),
            overrides: ReplaceOrClear,
            read: |node, what, reader| http::read(node, what, reader.inputs),
        }
        expect: Expectations {
            key: key("expect", expect::form, "[Assertions](assertions.md): what a side must do, whatever the other side does.").checked(),
            overrides: ReplaceAlways,
            read: |node, what, _| expect::read(node, what),
        }
    }
}

/// Only an item of `runs` has this one. A case's `setup` is another.
const SETUP: YamlKey =
    key("setup", form::texts, "In an item of `runs`, a bash script that runs just before that run.")
        .checked();

/// What has been said of a run so far.
#[derive(Debug, Clone, Default)]
pub(super) struct RunSettings {
    sides: [Invocation; 2],
    written: RunKeys,
    setup: Option<String>,
    /// See [`declare::unchecked`].
    pub(super) unchecked: Vec<String>,
}

#[derive(Debug, Clone)]
enum Stdin {
    Given(InputContent),
    /// The file that `each` is at.
    Corpus,
}

impl RunSettings {
    /// Those that a run shares with a case.
    pub(super) fn keys() -> Vec<YamlKey> {
        [invocation::SHARED_KEYS, RunKeys::KEYS, invocation::SIDE_KEYS].concat()
    }

    fn item_keys() -> Vec<YamlKey> {
        [Self::keys(), vec![SETUP]].concat()
    }

    pub(super) fn list_form() -> Form {
        form::named("runs", form::filled_list(form::map(&Self::item_keys())))
    }

    pub(super) fn read(&mut self, fields: &Fields<'_>, reader: &CaseReader<'_>) -> Result<(), Diagnostic> {
        invocation::read(&mut self.sides, fields)?;
        for key in RunKeys::KEYS {
            if let Some(node) = fields.raw(key.name) {
                self.written.set(key.name, node, reader)?;
            }
        }
        Ok(())
    }

    /// Returns the items of `runs` unread, if each can be read.
    pub(super) fn check_list(
        node: &Node,
        what: &str,
        reader: &CaseReader<'_>,
    ) -> Result<Vec<Node>, Diagnostic> {
        let items = node.filled_list(what)?;
        for (index, item) in items.iter().enumerate() {
            let run = Self::default().with_item(item, reader)?;
            if index + 1 < items.len() && run.written.expect.iter().any(Expect::names_files) {
                return Err(item
                    .error("files are checked only after the last run")
                    .help("move these assertions to the case's `expect`"));
            }
        }
        Ok(items.to_vec())
    }

    /// Each item of `runs` overrides the case's own keys, whose `expect` is about the last.
    pub(super) fn into_runs(
        mut self,
        items: &[Node],
        reader: &CaseReader<'_>,
    ) -> Result<Vec<Self>, Diagnostic> {
        if items.is_empty() {
            return Ok(vec![self]);
        }
        let of_case = std::mem::take(&mut self.written.expect);
        let mut runs =
            items.iter().map(|item| self.clone().with_item(item, reader)).collect::<Result<Vec<_>, _>>()?;
        if let Some(RunKeys { expect, .. }) = runs.last_mut().map(|last| &mut last.written) {
            *expect = Which::BOTH.map(|which| of_case[which].clone().and(expect[which].clone()));
        }
        Ok(runs)
    }

    fn with_item(mut self, item: &Node, reader: &CaseReader<'_>) -> Result<Self, Diagnostic> {
        let keys = Self::item_keys();
        let fields = Fields::of(item, "a run", &keys)?;
        self.setup = fields.optional(SETUP.name, values::script)?;
        self.read(&fields, reader)?;
        self.unchecked = declare::unchecked(&fields, &keys);
        Ok(self)
    }

    pub(super) fn reads_corpus(&self) -> bool {
        matches!(self.written.stdin, Some(Stdin::Corpus)) || http::reads_corpus(&self.written.http)
    }

    /// `variant` is the choice that `each` is at.
    pub(super) fn resolve(&self, variant: Option<&Variant>) -> Result<Run, Diagnostic> {
        let corpus = variant.and_then(|variant| variant.file.as_ref()).map(|(_, file)| file);
        let of_row = variant.and_then(|variant| variant.stdin.as_ref());
        let cues = self.written.cues.clone();
        let types = cues.iter().any(|cue| matches!(cue.action, Action::Keys(_)));
        let terminal = self.written.terminal.unwrap_or(types.then_some(Terminal::USUAL));
        let stdin = match (&self.written.stdin, corpus) {
            (Some(Stdin::Corpus), _) if of_row.is_some() => {
                return Err(Diagnostic::new(format!("a row and `{FILE_PLACEHOLDER}` both give `stdin`"))
                    .help("take it out of the case, or out of the rows"));
            }
            _ if let Some(content) = of_row => content.clone(),
            (Some(Stdin::Given(content)), _) => content.clone(),
            (Some(Stdin::Corpus), Some(file)) if file.is_folder => {
                return Err(Diagnostic::new(format!(
                    "`{FILE_PLACEHOLDER}` is a folder, which cannot be `stdin`"
                ))
                .help("take the `/` off the end of the glob in `each`, or give it in `argv`"));
            }
            (Some(Stdin::Corpus), Some(file)) => InputContent::File(file.clone()),
            (Some(Stdin::Corpus), None) => {
                return Err(Diagnostic::new(format!("`{FILE_PLACEHOLDER}` has no value here"))
                    .help("add `each: { file: GLOB }`"));
            }
            (None, _) => InputContent::default(),
        };
        if types && terminal.is_none() {
            return Err(Diagnostic::new("`keys` need a terminal")
                .help("remove `terminal: false`, or give the text as `stdin`"));
        }
        if terminal.is_some() && !stdin.is_empty() {
            return Err(Diagnostic::new("a program on a terminal reads keys, and not `stdin`")
                .help("type the text with `during: [{ wait_for: PROMPT, keys: TEXT }]`, or pipe it in with `pipeline`"));
        }
        let mut expect = self.written.expect.clone();
        let requests = self.written.http.iter().filter_map(HttpStep::request).enumerate();
        for (index, request) in requests.filter(|(_, request)| !request.expect.is_empty()) {
            for expect in &mut expect {
                expect.responses.insert(index, request.expect.clone());
                expect
                    .written
                    .extend(request.expect.in_words().map(|it| format!("{it}, of request {}", index + 1)));
            }
        }
        Ok(Run {
            http: http::resolve(&self.written.http, corpus)?,
            sides: self.sides.clone(),
            stdin,
            pipeline: self.written.pipeline.clone(),
            terminal,
            cues,
            setup: self.setup.clone(),
            expect,
            is_always_legacy: false,
        })
    }

    /// The variables that one side gets.
    pub(super) fn env(&self, which: Which) -> &Env {
        &self.sides[which].env
    }
}

fn stdin(node: &Node, what: &str, reader: &CaseReader<'_>) -> Result<Stdin, Diagnostic> {
    match node.get("file").and_then(Node::as_text) {
        Some(FILE_PLACEHOLDER) => Ok(Stdin::Corpus),
        _ => InputContent::read(node, what, reader.inputs).map(Stdin::Given),
    }
}

fn pipeline(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let pipeline = values::filled_script(node, what)?;
    if !pipeline
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .any(|line| values::mentions(line, "PROGRAM"))
    {
        return Err(node
            .error("this pipeline never starts the program, so the sides could not differ")
            .help("write `$PROGRAM` where it goes"));
    }
    Ok(pipeline)
}
