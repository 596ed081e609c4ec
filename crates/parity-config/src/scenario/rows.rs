//! `each.rows`: a JSONL or CSV file in which each row gives a case its name, arguments, input and variables.

use parity_files::{Diagnostic, suggest};
use serde_json::Value;

use super::InputContent;
use super::data_file::{DataFile, label_of, parse_json};
use super::inputs::Inputs;
use crate::table::{self, Columns, CsvRow};
use crate::values::{self, Env};
use crate::yaml::{Fields, Node};

const KEYS: [&str; 4] = ["name", "argv", "stdin", "env"];
const COLUMNS: Columns = Columns { required: &[], optional: &KEYS, aliases: &[], verbatim: &["stdin"] };

pub(super) struct Row {
    pub(super) label: String,
    pub(super) argv: Vec<String>,
    pub(super) stdin: Option<InputContent>,
    pub(super) env: Env,
}

/// Each row as a map, with its line.
type Maps = Vec<(usize, Result<Node, Diagnostic>)>;

pub(super) fn read(node: &Node, what: &str, inputs: &Inputs) -> Result<Vec<Row>, Diagnostic> {
    let file = DataFile::open(node, what, inputs)?;
    let maps = match node.text(what)?.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "jsonl" | "ndjson" => of_jsonl(&file),
        "csv" | "tsv" => of_csv(&file).map_err(|error| error.in_file(&file.path))?,
        _ => {
            return Err(node
                .error("this file's extension does not say which format it has")
                .help("name a file that ends in `.jsonl`, `.csv` or `.tsv`"));
        }
    };
    let read_row = |(line, map): (usize, Result<Node, Diagnostic>)| match map.and_then(|it| row(&it, inputs))
    {
        Ok(row) => Ok((line, row)),
        Err(error) => Err(error.on_line(line).in_file(&file.path)),
    };
    let rows = maps.into_iter().map(read_row).collect::<Result<Vec<_>, _>>()?;
    let labels = rows.iter().map(|(line, row)| (*line, &*row.label));
    file.check(labels, "remove one of the two rows, or give each a `name` of its own")?;
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}

fn row(map: &Node, inputs: &Inputs) -> Result<Row, Diagnostic> {
    let fields = Fields::of(map, "a row", &KEYS)?;
    let argv = fields.optional("argv", arguments)?.unwrap_or_default();
    let env = fields.optional("env", values::env)?.unwrap_or_default();
    let stdin = fields.optional("stdin", |node, what| InputContent::read(node, what, inputs))?;
    let label = fields.optional("name", Node::filled)?.unwrap_or_else(|| {
        let words = (!argv.is_empty()).then(|| spell(&argv));
        let variables = env.iter().map(|(name, value)| format!("{name}={value}"));
        let input = stdin.as_ref().and(fields.raw("stdin")).map(|stdin| format!("< {}", stdin.to_flow()));
        label_of(&words.into_iter().chain(variables).chain(input).collect::<Vec<_>>().join(", "))
    });
    Ok(Row { label, argv, stdin, env })
}

/// A list, or a string that splits into words.
pub(super) fn arguments(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    match node.as_list() {
        Some(_) => values::words(node, what),
        None => values::split_words(&node.word(what)?).map_err(|error| error.at(node.position)),
    }
}

/// As a case's id has them.
pub(super) fn spell(argv: &[String]) -> String {
    let quoted = |word: &String| {
        if word.is_empty() || word.contains(' ') { format!("'{word}'") } else { word.clone() }
    };
    argv.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn of_jsonl(file: &DataFile) -> Maps {
    file.lines().map(|(number, line)| (number, parse_json(line).and_then(node_of))).collect()
}

fn node_of(value: Value) -> Result<Node, Diagnostic> {
    Ok(match value {
        Value::Null => Node::null(),
        Value::String(text) => Node::of_text(text),
        Value::Number(number) if number.is_f64() => {
            return Err(Diagnostic::new(format!(
                "the number {number} may have lost digits that it was written with"
            ))
            .help("put quotes around it"));
        }
        Value::Number(_) | Value::Bool(_) => Node::scalar(value),
        Value::Array(items) => Node::of_list(items.into_iter().map(node_of).collect::<Result<Vec<_>, _>>()?),
        Value::Object(members) => {
            let members = members.into_iter().map(|(key, value)| Ok((key, node_of(value)?)));
            Node::of_map(members.collect::<Result<Vec<_>, Diagnostic>>()?)
        }
    })
}

fn of_csv(file: &DataFile) -> Result<Maps, Diagnostic> {
    let table = table::read(&file.text, &COLUMNS)?;
    // If a misspelt column were passed over, every case would lack what it gives.
    if let Some(unknown) = table.headers.iter().find(|it| !it.is_empty() && !KEYS.contains(&it.as_str())) {
        let error = Diagnostic::new(format!("unknown column `{unknown}`")).on_line(table.header_line);
        return Err(error.help(suggest(unknown, &KEYS)));
    }
    let map = |CsvRow { line, cells, .. }| {
        let filled = cells.into_iter().filter(|(_, cell)| !cell.is_empty()).map(|(header, cell)| {
            let value = if header == "env" { variables(&cell)? } else { Node::of_text(cell) };
            Ok((header, value))
        });
        (line, filled.collect::<Result<Vec<_>, Diagnostic>>().map(Node::of_map))
    };
    table.rows.into_iter().map(|row| row.map(map)).collect()
}

/// As they stand before a command in a shell.
fn variables(cell: &str) -> Result<Node, Diagnostic> {
    let variable = |word: String| match word.split_once('=') {
        Some((name, value)) => Ok((name.to_owned(), Node::of_text(value.to_owned()))),
        None => Err(Diagnostic::new(format!("`{word}` sets no variable"))
            .help("write the cell as in a shell, such as `TZ=UTC GREETING='good day'`")),
    };
    values::split_words(cell)?.into_iter().map(variable).collect::<Result<Vec<_>, _>>().map(Node::of_map)
}
