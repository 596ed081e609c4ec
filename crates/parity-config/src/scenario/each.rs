//! Expands one written case over tables of arguments, an environment matrix and a corpus.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use parity_diff::shown;
use parity_files::{Diagnostic, paths};

use super::data_file::MAX_CASES;
use super::http::Request;
use super::inputs::{FILE_PLACEHOLDER, Fixture, Inputs};
use super::{Case, InputContent, Placed, PlacedItem, Run, rows};
use crate::keys::{Form, YamlKey, form, key};
use crate::values::{self, Env};
use crate::yaml::{Fields, Node};

const FILE_VARIABLE: &str = "FILE";
const KEYS: &[YamlKey] = &[
    key(
        "argv",
        rows_form,
        "Alternative arguments to append to the case's `argv`, as a list or as a map from names to \
         arguments.",
    )
    .one_of(),
    key("env", || form::map_of(form::texts()), "The alternative values of each variable.").one_of(),
    key(
        "file",
        form::texts,
        "Globs of the project's files. Each file becomes `${FILE}` in turn, and `!` excludes some.",
    )
    .one_of(),
    key(
        "rows",
        form::text,
        "[A JSONL, CSV or TSV file](running.md#rows-from-a-file). Each row may set `name`, `argv`, `stdin` \
         and `env`.",
    )
    .one_of(),
];

/// One choice from each of the case's tables.
#[derive(Debug, Clone, Default)]
pub(super) struct Variant {
    /// Made of the choices themselves, so that adding one renames no other.
    labels: Vec<String>,
    argv: Vec<String>,
    env: Env,
    pub(super) stdin: Option<InputContent>,
    /// With the name that it has in the sandbox.
    pub(super) file: Option<(String, Fixture)>,
}

pub(super) fn form() -> Form {
    form::named("each", form::map(KEYS))
}

fn rows_form() -> Form {
    form::either([form::filled_list(form::texts()), form::map_of(form::texts())])
}

pub(super) fn read(node: &Node, what: &str, inputs: &Inputs) -> Result<Vec<Variant>, Diagnostic> {
    let fields = Fields::of(node, what, KEYS)?;
    let mut tables: Vec<Vec<Variant>> = fields.read("argv", arguments)?.into_iter().collect();
    let of_row =
        |rows::Row { label, argv, stdin, env }| Variant { labels: vec![label], argv, env, stdin, file: None };
    let rows = fields.read("rows", |node, what| rows::read(node, what, inputs))?;
    tables.extend(rows.map(|rows| rows.into_iter().map(of_row).collect()));
    for (name, choices) in fields.read("env", Node::map)?.unwrap_or_default() {
        let name = values::variable_name(name)?;
        let choice = |value: &Node| {
            let value = value.word("a variable's value")?;
            Ok(Variant {
                labels: vec![format!("{name}={value}")],
                env: Env::from([(name.clone(), value)]),
                ..Variant::default()
            })
        };
        tables.push(
            choices
                .one_or_more("this list of values")?
                .iter()
                .map(choice)
                .collect::<Result<_, Diagnostic>>()?,
        );
    }
    tables.extend(fields.read("file", |node, what| corpus(node, what, inputs))?);
    match tables.iter().map(Vec::len).fold(1, usize::saturating_mul) {
        count if count == 0 || tables.is_empty() => Err(node
            .error("`each` gives no case")
            .help("give it `argv`, `env`, `file` or `rows`, with at least one choice")),
        count if count > MAX_CASES => Err(node
            .error(format!("this expands to more than the limit of {MAX_CASES} cases"))
            .help("split it")),
        _ => Ok(tables.iter().fold(vec![Variant::default()], |so_far, table| {
            so_far.iter().flat_map(|left| table.iter().map(|right| left.and(right))).collect()
        })),
    }
}

/// A list of rows, or a map from names to rows. A row is a list, or a string that splits into words.
fn arguments(node: &Node, what: &str) -> Result<Vec<Variant>, Diagnostic> {
    let row = |name: Option<&Node>, row: &Node| {
        let argv = rows::arguments(row, "a row of arguments")?;
        let label = name.map(|name| name.filled("a row's name")).transpose()?;
        let label = label.unwrap_or_else(|| rows::spell(&argv));
        Ok(Variant { labels: vec![label], argv, ..Variant::default() })
    };
    match node.as_map() {
        Some(named) => named.iter().map(|(name, item)| row(Some(name), item)).collect(),
        None => node.filled_list(what)?.iter().map(|item| row(None, item)).collect(),
    }
}

fn corpus(node: &Node, what: &str, inputs: &Inputs) -> Result<Vec<Variant>, Diagnostic> {
    let (mut variants, mut patterns, mut excluded) = (Vec::new(), Vec::new(), HashSet::new());
    for item in node.one_or_more(what)? {
        let pattern = item.filled(what)?;
        match pattern.strip_prefix('!') {
            Some(glob) => {
                excluded.extend(paths::expand(&inputs.root, glob).map_err(|it| it.at(item.position))?)
            }
            None => patterns.push((item, pattern)),
        }
    }
    for (item, pattern) in patterns {
        let found = paths::expand(&inputs.root, &pattern).map_err(|error| error.at(item.position))?;
        let labels = labels(&inputs.root, &found);
        let wants_folders = pattern.ends_with('/');
        let fitting: Vec<_> =
            found.iter().zip(labels).filter(|(path, _)| path.is_dir() == wants_folders).collect();
        let is_excluded = |path: &Path| path.ancestors().any(|it| excluded.contains(it));
        for (path, label) in fitting.iter().filter(|(path, _)| !is_excluded(path)).cloned() {
            let fixture = inputs.open(path).map_err(|error| error.at(item.position))?;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            variants.push(Variant { labels: vec![label], file: Some((name, fixture)), ..Variant::default() });
        }
        if fitting.is_empty() {
            let kind = if wants_folders { "folder" } else { "file" };
            return Err(item.error(format!("no {kind} matches `{pattern}`")).help(
                "write a glob such as `corpus/*.txt`, or `corpus/*/` for folders, relative to the project root",
            ));
        }
    }
    if variants.is_empty() {
        return Err(node
            .error("no file is left, so this would prove nothing")
            .help("add a glob, or exclude less"));
    }
    Ok(variants)
}

/// Waivers and frozen results are stored under an id, in which bytes that are not UTF-8 are U+FFFD.
/// So those are spelled out only where two files would have one id.
fn labels(root: &Path, found: &[PathBuf]) -> Vec<String> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    found.iter().for_each(|path| *uses.entry(paths::relative(root, path)).or_default() += 1);
    let label = |path: &PathBuf| match paths::relative(root, path) {
        label if uses[&label] == 1 => label,
        _ => shown::text(path.strip_prefix(root).unwrap_or(path).as_os_str().as_encoded_bytes()).into_owned(),
    };
    found.iter().map(label).collect()
}

impl Variant {
    fn and(&self, other: &Self) -> Self {
        Self {
            labels: [&self.labels[..], &other.labels].concat(),
            argv: [&self.argv[..], &other.argv].concat(),
            env: self.env.clone().into_iter().chain(other.env.clone()).collect(),
            stdin: self.stdin.clone().or_else(|| other.stdin.clone()),
            file: self.file.clone().or_else(|| other.file.clone()),
        }
    }

    /// `reads_corpus` says whether the case takes the file on its standard input.
    pub(super) fn apply(&self, case: &mut Case, reads_corpus: bool) {
        case.add_label(&self.labels.join(", "));
        for side in case.runs.iter_mut().flat_map(|run| &mut run.sides) {
            side.argv.extend(self.argv.iter().cloned());
            side.env.extend(self.env.clone());
        }
        let Some((name, fixture)) = &self.file else { return };
        let variables = case.runs.iter().flat_map(Run::requests).flat_map(Request::variables);
        let in_request = { variables }.any(|name| name == FILE_VARIABLE);
        case.files
            .push(Placed { path: case.cwd.join(Path::new(name)), item: PlacedItem::Copy(fixture.clone()) });
        // No name may read as an option.
        let word = if name.starts_with('-') { format!("./{name}") } else { name.clone() };
        let scripts =
            case.runs.iter().flat_map(|run| [&run.pipeline, &run.setup]).chain([&case.setup]).flatten();
        let in_script = { scripts }.any(|script| values::mentions(script, FILE_VARIABLE)) || in_request;
        let in_argv = case
            .runs
            .iter()
            .flat_map(|run| &run.sides)
            .flat_map(|side| side.argv.iter().chain(side.env.values()))
            .any(|word| word.contains(FILE_PLACEHOLDER));
        // `setup` runs in the sandbox root, wherever the file is.
        let from_anywhere = if case.cwd.as_os_str().is_empty() {
            word.clone()
        } else {
            format!("${{SANDBOX_ROOT}}/{}/{name}", case.cwd.display())
        };
        for side in case.runs.iter_mut().flat_map(|run| &mut run.sides) {
            side.argv
                .iter_mut()
                .chain(side.env.values_mut())
                .for_each(|argument| *argument = argument.replace(FILE_PLACEHOLDER, &word));
            // A thousand cases that never open their file would prove what one does.
            side.argv.extend((!reads_corpus && !in_script && !in_argv).then(|| word.clone()));
            side.env.extend(in_script.then(|| (FILE_VARIABLE.to_owned(), from_anywhere.clone())));
        }
    }
}
