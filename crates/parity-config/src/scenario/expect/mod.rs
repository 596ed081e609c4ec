//! What a side must do, whatever the other does.

mod events;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use parity_diff::Format;
use parity_diff::assertion::Assertion;
use parity_diff::rule::Pattern;
use parity_files::{Diagnostic, files};

use super::http::ResponseExpect;
use super::{Ending, Files, Source, ending, format};
use crate::keys::{Form, YamlKey, form, key};
use crate::weakening::Written;
use crate::yaml::{self, Fields, Node};
use crate::{rules, values};

const DEFAULT_LOG: &str = "**/events.jsonl";
const SIDE_KEYS: &[YamlKey] = &[
    key(
        "legacy",
        side_form,
        "More assertions for legacy alone. An exit code or a bound here overrides the shared one.",
    ),
    key("candidate", side_form, "More assertions for the candidate alone, in the same way."),
];
/// Those that need a running program.
const PROCESS_KEYS: &[YamlKey] = &[
    key("exit_code", form::text, "The exit code that the program must have, or a signal such as `SEGV`."),
    key("wall_time", form::duration, "The longest time that the program may take, such as `2s`."),
    key("peak_memory", form::size, "The most memory that the program may hold, such as `200MB` or `1GiB`."),
    key(
        "denied",
        form::flag,
        "With `true`, [a refusal by confinement](side-effects.md#when-confinement-stops-both-sides) is \
         expected, and does not make the case an error.",
    ),
    key("leftovers", form::whole, "How many processes must still be running after the program ends."),
];
const OUTPUT_KEYS: &[YamlKey] = &[
    key("stdout", text_form, "What stdout must hold."),
    key("stderr", text_form, "What stderr must hold."),
    key("files", || form::map_of(text_form()), "What each of these files must hold, by path."),
    key("exists", form::texts, "Paths or globs that must exist in the sandbox."),
    key("absent", form::texts, "Paths or globs that must not exist in the sandbox."),
    key(
        "log",
        records_form,
        "The stream or `fs:PATH` that `events` and `tools` read. The default is `fs:**/events.jsonl`.",
    ),
    key("events", events::events_form, "Assertions on [the log's events](assertions.md#events)."),
    key("tools", events::tools_form, "Assertions on [the log's tool calls](assertions.md#tools)."),
    key(
        "result",
        records_form,
        "The stream or `fs:PATH` that holds an agent's result as JSON. Its `is_error` must be false.",
    ),
];
const TEXT_KEYS: &[YamlKey] = &[
    key("contains", form::texts, "Text that must be present, or a list of such texts.").one_of(),
    key("lacks", form::texts, "Text that must not be present, or a list of such texts.").one_of(),
    key("line", form::texts, "A regular expression that some whole line must match, or a list of them.")
        .one_of(),
];
const RECORDS_KEYS: &[YamlKey] = &[
    key("target", Source::form, "The stream or `fs:PATH`, if you write a map.").required(),
    key("as", format::form, "The [format](rules.md#formats) in which the records are read."),
];

/// Legacy's and the candidate's.
pub type Expectations = [Expect; 2];

#[derive(Debug, Clone, Default)]
pub struct Expect {
    pub ending: Option<Ending>,
    /// Upper bounds.
    pub wall_time: Option<Duration>,
    pub peak_memory: Option<u64>,
    /// Whether being refused a file or a connection is what the case is about. It asserts nothing.
    pub denied: bool,
    /// How many processes outlive the program.
    pub leftovers: Option<usize>,
    pub exists: Vec<Files>,
    pub absent: Vec<Files>,
    pub checks: Vec<Check>,
    /// Those of the run's requests, by their places among them.
    pub responses: BTreeMap<usize, ResponseExpect>,
    /// The paths and the checks in the file's words. Each holds by itself, so one more never loosens another.
    pub written: Vec<String>,
}

/// Assertions on one stream, or on the files that one path names.
#[derive(Debug, Clone)]
pub struct Check {
    pub source: Source,
    /// How its records are read.
    pub format: Format,
    pub assertions: Vec<Assertion>,
}

pub(super) fn form() -> Form {
    form::named("expect", form::map(&[SIDE_KEYS, PROCESS_KEYS, OUTPUT_KEYS].concat()))
}

fn side_form() -> Form {
    form::named("expect-of-a-side", form::map(&[PROCESS_KEYS, OUTPUT_KEYS].concat()))
}

pub(super) fn read(node: &Node, what: &str) -> Result<Expectations, Diagnostic> {
    let fields = Fields::of(node, what, &[SIDE_KEYS, PROCESS_KEYS, OUTPUT_KEYS].concat())?;
    let mut both = Expect::default();
    both.add(&fields, None)?;
    let side = |name| {
        let mut expect = both.clone();
        fields.read(name, |node, what| {
            expect.add(&Fields::of(node, what, &[PROCESS_KEYS, OUTPUT_KEYS].concat())?, fields.raw("log"))
        })?;
        Ok::<_, Diagnostic>(expect)
    };
    let reads_a_log = |node: &Node| node.get("events").or(node.get("tools")).is_some();
    let sides = || ["legacy", "candidate"].into_iter().filter_map(|name| fields.raw(name));
    let outer_log = if reads_a_log(node) || sides().any(reads_a_log) { None } else { fields.raw("log") };
    let idle_log =
        outer_log.or_else(|| sides().filter(|side| !reads_a_log(side)).find_map(|side| side.get("log")));
    if let Some(log) = idle_log {
        return Err(log.error("this `log` has no assertion").help("add `events` or `tools` beside it"));
    }
    Ok([side("legacy")?, side("candidate")?])
}

impl Expect {
    /// Reads the file of assertions that `parity assert` takes. Its keys may stand under `expect`.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        let read = || {
            let nothing = || {
                Diagnostic::new("this file asserts nothing")
                    .on_line(1)
                    .help("add one such as `events: { order: [start, end] }`")
            };
            let root = yaml::parse_one(&files::read_text(path)?)?.ok_or_else(nothing)?;
            let node = match root.as_map() {
                Some([(key, inner)]) if key.as_text() == Some("expect") => inner,
                _ => &root,
            };
            let mut expect = Self::default();
            expect.add(&Fields::of_file(node, "assertions on saved output", OUTPUT_KEYS)?, None)?;
            if expect.is_empty() { Err(nothing()) } else { Ok(expect) }
        };
        read().map_err(|error| error.in_file(path))
    }

    pub fn is_empty(&self) -> bool {
        let has_bound = self.wall_time.is_some() || self.peak_memory.is_some() || self.leftovers.is_some();
        self.ending.is_none()
            && !has_bound
            && self.checks.is_empty()
            && self.responses.is_empty()
            && !self.names_files()
    }

    pub fn files(&self) -> impl Iterator<Item = &Files> {
        self.exists
            .iter()
            .chain(&self.absent)
            .chain(self.checks.iter().filter_map(|check| check.source.files()))
    }

    pub fn names_files(&self) -> bool {
        self.files().next().is_some()
    }

    /// The bounds and the ending of `more` replace these.
    #[must_use]
    pub(super) fn and(self, more: Self) -> Self {
        Self {
            ending: more.ending.or(self.ending),
            wall_time: more.wall_time.or(self.wall_time),
            peak_memory: more.peak_memory.or(self.peak_memory),
            denied: more.denied || self.denied,
            leftovers: more.leftovers.or(self.leftovers),
            exists: [self.exists, more.exists].concat(),
            absent: [self.absent, more.absent].concat(),
            checks: [self.checks, more.checks].concat(),
            responses: self.responses.into_iter().chain(more.responses).collect(),
            written: [self.written, more.written].concat(),
        }
    }

    /// A bound or an ending replaces the one that is there, and everything else is added.
    fn add(&mut self, fields: &Fields<'_>, outer_log: Option<&Node>) -> Result<(), Diagnostic> {
        self.ending = fields.read("exit_code", ending::read)?.or(self.ending.take());
        self.wall_time = fields.read("wall_time", values::duration)?.or(self.wall_time);
        self.peak_memory = fields.read("peak_memory", values::size)?.or(self.peak_memory);
        self.denied = fields.read("denied", Node::flag)?.unwrap_or(self.denied);
        self.leftovers = fields.read("leftovers", whole_number)?.or(self.leftovers);
        self.exists.extend(fields.read("exists", paths)?.unwrap_or_default());
        self.absent.extend(fields.read("absent", absent_paths)?.unwrap_or_default());
        for (key, source) in [("stdout", Source::STDOUT), ("stderr", Source::STDERR)] {
            self.checks.extend(fields.read(key, |node, what| text_check(source, node, what))?);
        }
        for (path, node) in fields.read("files", Node::map)?.unwrap_or_default() {
            let source = Source::Path { prefix: "fs", files: Files::read(path, &path.filled("a path")?)? };
            self.checks.push(text_check(source, node, "a file's assertions")?);
        }
        let mut assertions = fields.read("events", events::read_events)?.unwrap_or_default();
        assertions.extend(fields.read("tools", events::read_tools)?);
        if let Some(first) = fields.raw("events").or(fields.raw("tools")) {
            let (source, format) = match fields.raw("log").or(outer_log) {
                Some(log) => records(log, Format::Jsonl)?,
                None => {
                    (Source::Path { prefix: "fs", files: Files::read(first, DEFAULT_LOG)? }, Format::Jsonl)
                }
            };
            self.checks.push(Check { source, format, assertions });
        }
        let result = fields.read("result", |node, _| records(node, Format::Json))?;
        self.checks.extend(result.map(|(source, format)| Check {
            source,
            format,
            assertions: vec![Assertion::Succeeded],
        }));
        self.written.extend(in_words(fields, fields.raw("log").or(outer_log)));
        Ok(())
    }
}

/// An assertion on a log stays whole, since each of its keys and items bears on the others.
fn in_words(fields: &Fields<'_>, log: Option<&Node>) -> Vec<String> {
    let mut all = Vec::new();
    for key in ["stdout", "stderr", "files", "exists", "absent"] {
        let each = fields.raw(key).into_iter().flat_map(|node| Written::under(key, node));
        all.extend(each.map(|it| format!("{}: {}", it.path, it.value)));
    }
    let log = log.map(|log| format!(", log: {}", log.to_flow())).unwrap_or_default();
    for (key, place) in [("events", &*log), ("tools", &log), ("result", "")] {
        let each = fields.raw(key).into_iter().flat_map(Node::one_or_many);
        all.extend(each.map(|item| format!("{key}: {}{place}", item.to_flow())));
    }
    all
}

fn whole_number(node: &Node, what: &str) -> Result<usize, Diagnostic> {
    node.text(what)?
        .parse()
        .map_err(|_| node.error(format!("{what} must be a whole number")).help("write one such as `0`"))
}

fn paths(node: &Node, what: &str) -> Result<Vec<Files>, Diagnostic> {
    node.one_or_more(what)?
        .iter()
        .map(|path| Files::read(path, path.filled(what)?.trim_start_matches("fs:")))
        .collect()
}

/// Nothing expands in a path, so one that relies on that would always be absent.
fn absent_paths(node: &Node, what: &str) -> Result<Vec<Files>, Diagnostic> {
    for path in node.one_or_more(what)? {
        let text = path.text(what)?.trim_start_matches("fs:").trim_start_matches("${SANDBOX_ROOT}");
        if text.starts_with("~/") || text.starts_with("$HOME") || text.contains("${") {
            return Err(path
                .error("`~` and variables do not expand in a path, so this could never fail")
                .help("write the path under the sandbox root, where the home folder is `home/`"));
        }
    }
    paths(node, what)
}

fn text_form() -> Form {
    form::named("in-text", form::map(TEXT_KEYS))
}

fn text_check(source: Source, node: &Node, what: &str) -> Result<Check, Diagnostic> {
    let fields = Fields::of(node, what, TEXT_KEYS)?;
    let each = |key| Ok::<_, Diagnostic>(fields.read(key, Node::one_or_more)?.unwrap_or_default());
    let text = |node: &Node| match node.text("a text to look for")? {
        "" => Err(node.error("every output contains the empty text").help("write the text to look for")),
        text => {
            Ok(text.replace("${SANDBOX_ROOT}", "<SANDBOX_ROOT>").replace("${PROJECT_ROOT}", "<PROJECT_ROOT>"))
        }
    };
    let line = |node: &Node| {
        Ok(Assertion::Line(rules::pattern(node, "`line`", Pattern::whole)?, node.word("`line`")?))
    };
    let contains = each("contains")?.iter().map(|node| text(node).map(Assertion::Contains));
    let lacks = each("lacks")?.iter().map(|node| text(node).map(Assertion::Lacks));
    let assertions: Vec<_> =
        contains.chain(lacks).chain(each("line")?.iter().map(line)).collect::<Result<_, _>>()?;
    if assertions.is_empty() {
        return Err(node.error(format!("{what} asserts nothing")).help("add `contains`, `lacks` or `line`"));
    }
    Ok(Check { source, format: Format::Text, assertions })
}

fn records_form() -> Form {
    form::named("records", form::either([Source::form(), form::map(RECORDS_KEYS)]))
}

/// A stream or a path, alone or as `{ target, as }`. A file's ending gives its format.
fn records(node: &Node, usual: Format) -> Result<(Source, Format), Diagnostic> {
    let (source, format) = if node.get("target").is_some() {
        let fields = Fields::of(node, "a log or a result", RECORDS_KEYS)?;
        (fields.required("target", Source::read)?, fields.read("as", format::read)?)
    } else {
        (Source::read(node, "a log or a result")?, None)
    };
    let implied = match &source {
        Source::Path { prefix: "jsonfs", .. } => Some(Format::Json),
        Source::Path { files, .. } => Format::of_file(&files.path),
        &Source::STDOUT | &Source::STDERR => None,
        _ if source.database_name().is_some() => Some(Format::Json),
        _ if source.usual_format() == Format::Jsonl => Some(Format::Jsonl),
        _ => {
            return Err(node
                .error(format!("`{source}` holds no records"))
                .help("name `stdout`, `stderr` or `fs:PATH`"));
        }
    };
    Ok((source, format.or(implied).unwrap_or(usual)))
}
