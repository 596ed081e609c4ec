//! Reads a CSV table as spreadsheets and people save it, and never misreads one in silence.

mod quotes;

use std::collections::BTreeMap;

use parity_diff::exported::{MAX_TITLE_ROWS, best_delimiter};
use parity_files::{Diagnostic, nearest};

pub(crate) struct CsvRow {
    pub(crate) line: usize,
    /// By header, spelled as `identifier` spells it where it is a required one.
    pub(crate) cells: BTreeMap<String, String>,
    /// Advice for when the row turns out wrong and its width is the likely cause.
    pub(crate) width_hint: Option<String>,
}

pub(crate) struct Columns {
    pub(crate) required: &'static [&'static str],
    pub(crate) optional: &'static [&'static str],
    /// Other headers for the first required column, where the table does not have that one.
    pub(crate) aliases: &'static [&'static str],
    /// Those whose cells are data, and so keep their blanks and may hold any lines.
    pub(crate) verbatim: &'static [&'static str],
}

pub(crate) struct CsvTable {
    pub(crate) delimiter: char,
    pub(crate) header_line: usize,
    pub(crate) headers: Vec<String>,
    pub(crate) rows: Vec<Result<CsvRow, Diagnostic>>,
}

/// Reads the rows under the header that has `columns`, or says what is wrong with each.
pub(crate) fn read(text: &str, columns: &Columns) -> Result<CsvTable, Diagnostic> {
    let (delimiter, header_line) = find_header(text, columns)?;
    let body: String = text.split_inclusive('\n').skip(header_line - 1).collect();
    let (body, broken_quotes) = quotes::tidy(&body, delimiter, header_line);
    let mut records = records(&body, delimiter, header_line);
    let header = if records.is_empty() { Vec::new() } else { records.remove(0).1 };
    let header: Vec<_> = header.iter().map(|cell| trim(cell).to_owned()).collect();
    let headers = headers(&header, columns).map_err(|error| error.on_line(header_line))?;
    // An empty cell too many is padding if every row has it, or if a shift would have spoilt the status.
    let is_padded = (records.len() > 1 && records.iter().all(|(_, cells)| cells.len() == records[0].1.len()))
        || (columns.optional.is_empty() && headers.last().is_some_and(|last| last == "status"));
    let rows = records.into_iter().map(|record| row(record, (&headers, columns), delimiter, is_padded));
    let rows = broken_quotes.into_iter().map(Err).chain(rows).collect();
    Ok(CsvTable { delimiter, header_line, headers, rows })
}

/// Lower case, with `_` between words, so that `Feature ID` reads as `feature_id`.
pub(crate) fn identifier(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// The column in `columns` that a header names, whatever its case and spacing.
fn column<'a>(header: &str, columns: &[&'a str]) -> Option<&'a str> {
    let letters = identifier(header).replace('_', "");
    columns.iter().copied().find(|column| column.replace('_', "") == letters)
}

fn find_header(text: &str, columns: &Columns) -> Result<(char, usize), Diagnostic> {
    let known = [columns.required, columns.optional, columns.aliases].concat();
    let usual = if columns.required.is_empty() { columns.optional } else { columns.required };
    let (delimiter, best) = best_delimiter(|delimiter| {
        let named = |line: &str| {
            line.split(char::from(delimiter)).filter(|cell| column(cell, &known).is_some()).count()
        };
        text.lines().map(named).zip((1..=MAX_TITLE_ROWS + 1).map(std::cmp::Reverse)).max()
    });
    best.filter(|(named, _)| *named >= columns.required.len().clamp(1, 2))
        .map(|(_, line)| (delimiter.into(), line.0))
        .ok_or_else(|| {
            Diagnostic::new("this table has no header row")
                .on_line(1)
                .help(format!("begin it with `{}`", usual.join(",")))
        })
}

fn headers(cells: &[String], columns: &Columns) -> Result<Vec<String>, Diagnostic> {
    let (known, aliases, columns) =
        ([columns.required, columns.optional].concat(), columns.aliases, columns.required);
    let mut headers: Vec<String> =
        cells.iter().map(|cell| column(cell, &known).unwrap_or(cell).to_owned()).collect();
    if columns.first().is_some_and(|first| !headers.iter().any(|header| header == first))
        && let Some(alias) = headers.iter_mut().find(|header| column(header, aliases).is_some())
    {
        columns[0].clone_into(alias);
    }
    for (index, header) in headers.iter().enumerate() {
        if !header.is_empty() && headers[..index].contains(header) {
            return Err(
                Diagnostic::new(format!("the column `{header}` is there twice")).help("rename or remove one")
            );
        }
    }
    if let Some(absent) = columns.iter().find(|column| !headers.iter().any(|header| header == *column)) {
        let others = headers.iter().map(String::as_str).filter(|header| !columns.contains(header));
        return Err(Diagnostic::new(format!("the header has no `{absent}` column")).help(
            match nearest(absent, others) {
                Some(near) => format!("rename `{near}` to `{absent}`"),
                None => format!("add it; the columns are `{}`", columns.join(",")),
            },
        ));
    }
    Ok(headers)
}

fn row(
    (line, mut cells): (usize, Vec<String>),
    (headers, columns): (&[String], &Columns),
    delimiter: char,
    is_padded: bool,
) -> Result<CsvRow, Diagnostic> {
    let is_prose =
        |index: usize| headers.get(index).is_none_or(|it| !columns.verbatim.contains(&it.as_str()));
    for (_, cell) in cells.iter_mut().enumerate().filter(|(index, _)| is_prose(*index)) {
        *cell = trim(cell).to_owned();
    }
    let quote_it = format!("put double quotes around a cell that holds `{}`", delimiter.escape_default());
    let width = headers.iter().rposition(|header| !header.is_empty()).map_or(0, |last| last + 1);
    let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    if filled > width || (cells.len() > headers.len() && !is_padded) {
        let count = if filled > width { filled } else { width + cells.len() - headers.len() };
        let message = format!("this row has {count} cells, but the header has {width}");
        return Err(Diagnostic::new(message).on_line(line).help(quote_it));
    }
    // A stray quote further down closes an unclosed one, and the rows between become one cell.
    if cells.iter().enumerate().any(|(index, cell)| is_prose(index) && cell.contains('\n')) {
        let written = cells.join(&delimiter.to_string());
        if written.lines().all(|part| part.is_empty() || part.split(delimiter).count() == headers.len()) {
            return Err(quotes::unclosed(line));
        }
    }
    let width_hint = (cells.len() != headers.len()).then(|| {
        let fix = if cells.len() < headers.len() { "add the ones that it lacks" } else { &quote_it };
        format!("this row has {} cells and the header has {}: {fix}", cells.len(), headers.len())
    });
    let named = headers.iter().cloned().zip(cells).filter(|(header, _)| !header.is_empty());
    Ok(CsvRow { line, cells: named.collect(), width_hint })
}

/// The rows that are not blank, each with the line on which it begins.
fn records(text: &str, delimiter: char, first_line: usize) -> Vec<(usize, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter as u8)
        .from_reader(text.as_bytes());
    // Text in memory, read with no fixed width, cannot fail.
    let records = reader.records().map_while(Result::ok).map(|record| {
        // The reader places a record at the blank lines that it skipped before it.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let blank_lines = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
        (first_line + line - 1 + blank_lines, record.iter().map(str::to_owned).collect::<Vec<_>>())
    });
    records.filter(|(_, cells)| cells.iter().any(|cell| !trim(cell).is_empty())).collect()
}

fn trim(cell: &str) -> &str {
    cell.trim_matches(|it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}'))
}
