//! Reads a CSV table as spreadsheets and people save it, and never misreads one in silence.

use std::collections::BTreeMap;

use crate::{Diagnostic, nearest};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// How many rows of title may stand above the header.
const MAX_TITLE_ROWS: usize = 20;

pub(super) struct Row {
    pub(super) line: usize,
    /// By header, spelled as `identifier` spells it where it is a required one.
    pub(super) cells: BTreeMap<String, String>,
    /// Advice for when the row turns out wrong and its width is the likely cause.
    pub(super) width_hint: Option<String>,
}

/// Reads the rows under the header that has `columns`, or says what is wrong with each.
pub(super) fn read(text: &str, columns: &[&str]) -> Result<Vec<Result<Row, Diagnostic>>, Diagnostic> {
    let (delimiter, header_line) = find_header(text, columns)?;
    let body: String = text.split_inclusive('\n').skip(header_line - 1).collect();
    let (body, broken_quotes) = tidy_quotes(&body, delimiter, header_line);
    let mut records = records(&body, delimiter, header_line).into_iter();
    let headers = headers(&records.next().unwrap_or_default().1, columns)
        .map_err(|error| error.on_line(header_line))?;
    let rows = records.map(|(line, cells)| row(line, cells, &headers, delimiter));
    Ok(broken_quotes.into_iter().map(Err).chain(rows).collect())
}

/// Lower case, with `_` between words, so that `Feature ID` reads as `feature_id`.
pub(super) fn identifier(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// The column in `columns` that a header names, whatever its case and spacing.
fn column<'a>(header: &str, columns: &[&'a str]) -> Option<&'a str> {
    let letters = identifier(header).replace('_', "");
    columns.iter().copied().find(|column| column.replace('_', "") == letters)
}

fn find_header(text: &str, columns: &[&str]) -> Result<(char, usize), Diagnostic> {
    let lines = text.lines().zip(1usize..).take(MAX_TITLE_ROWS + 1);
    lines
        .flat_map(|(line, number)| {
            DELIMITERS.map(|delimiter| {
                let named = line.split(delimiter).filter(|cell| column(cell, columns).is_some()).count();
                (named, std::cmp::Reverse(number), delimiter)
            })
        })
        .max()
        .filter(|(named, ..)| *named >= 2)
        .map(|(_, number, delimiter)| (delimiter, number.0))
        .ok_or_else(|| {
            Diagnostic::new("this table has no header row")
                .on_line(1)
                .help(format!("begin it with `{}`", columns.join(",")))
        })
}

fn headers(cells: &[String], columns: &[&str]) -> Result<Vec<String>, Diagnostic> {
    let headers: Vec<String> =
        cells.iter().map(|cell| column(cell, columns).unwrap_or(cell).to_owned()).collect();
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

fn row(line: usize, cells: Vec<String>, headers: &[String], delimiter: char) -> Result<Row, Diagnostic> {
    let quote_it = format!("put double quotes around a cell that holds `{}`", delimiter.escape_default());
    let width = headers.iter().rposition(|header| !header.is_empty()).map_or(0, |last| last + 1);
    if let Some(last) = cells.iter().rposition(|cell| !cell.is_empty()).filter(|last| *last >= width) {
        let message = format!("this row has {} cells, but the header has {width}", last + 1);
        return Err(Diagnostic::new(message).on_line(line).help(quote_it));
    }
    let width_hint = (cells.len() != headers.len()).then(|| {
        let fix = if cells.len() < headers.len() { "add the ones that it lacks" } else { &quote_it };
        format!("this row has {} cells and the header has {}: {fix}", cells.len(), headers.len())
    });
    let named = headers.iter().cloned().zip(cells).filter(|(header, _)| !header.is_empty());
    Ok(Row { line, cells: named.collect(), width_hint })
}

/// The rows that are not blank, each with the line on which it begins.
fn records(text: &str, delimiter: char, first_line: usize) -> Vec<(usize, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter as u8)
        .from_reader(text.as_bytes());
    let trim = |cell: &str| {
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')).to_owned()
    };
    // Text in memory, read with no fixed width, cannot fail.
    let records = reader.records().map_while(Result::ok).map(|record| {
        // The reader places a record at the blank lines that it skipped before it.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let blank_lines = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
        (first_line + line - 1 + blank_lines, record.iter().map(trim).collect::<Vec<_>>())
    });
    records.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).collect()
}

/// Drops the spaces around quoted cells, and blanks each row whose quote is never closed, since
/// the CSV reader would take the rows after it for part of that cell.
fn tidy_quotes(text: &str, delimiter: char, first_line: usize) -> (String, Vec<Diagnostic>) {
    let mut tidy = String::with_capacity(text.len());
    let mut errors = Vec::new();
    let mut line = first_line;
    let mut rest = text;
    while !rest.is_empty() {
        let (row, after) = tidy_row(rest, delimiter).unwrap_or_else(|| {
            errors.push(
                Diagnostic::new("a cell in this row opens a quote and does not close it")
                    .on_line(line)
                    .help("end the cell with `\"`, and write a quote inside it as `\"\"`"),
            );
            ("\n".to_owned(), rest.split_once('\n').map_or("", |(_, after)| after))
        });
        line += row.matches('\n').count();
        tidy.push_str(&row);
        rest = after;
    }
    (tidy, errors)
}

/// The first row of `text`, and what follows it.
fn tidy_row(mut text: &str, delimiter: char) -> Option<(String, &str)> {
    let mut row = String::new();
    loop {
        text = text.trim_start_matches(' ');
        let length = if text.starts_with('"') {
            quoted_length(text)?
        } else {
            text.find([delimiter, '\n']).unwrap_or(text.len())
        };
        row.push_str(&text[..length]);
        let mut after = text[length..].trim_start_matches(' ').chars();
        match after.next() {
            Some(next) if next == delimiter => row.push(delimiter),
            Some('\n') | None => return Some((row + "\n", after.as_str())),
            Some(_) => return None,
        }
        text = after.as_str();
    }
}

fn quoted_length(text: &str) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += text[end + 1..].find('"')? + 2;
    }
    Some(end)
}
