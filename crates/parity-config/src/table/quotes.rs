//! Finds the quotes that a CSV reader would misread.

use parity_files::Diagnostic;

/// Drops the spaces around quoted cells, and blanks each row whose quote is never closed, since
/// the CSV reader would take the rows after it for part of that cell.
pub(super) fn tidy(text: &str, delimiter: char, first_line: usize) -> (String, Vec<Diagnostic>) {
    let mut tidy = String::with_capacity(text.len());
    let mut errors = Vec::new();
    let mut line = first_line;
    let mut rest = text;
    while !rest.is_empty() {
        let (row, after) = tidy_row(rest, delimiter).unwrap_or_else(|| {
            errors.push(unclosed(line));
            ("\n".to_owned(), rest.split_once('\n').map_or("", |(_, after)| after))
        });
        line += row.matches('\n').count();
        tidy.push_str(&row);
        rest = after;
    }
    (tidy, errors)
}

pub(super) fn unclosed(line: usize) -> Diagnostic {
    Diagnostic::new("a cell in this row opens a quote and does not close it")
        .on_line(line)
        .help("end the cell with `\"`, and write a quote inside it as `\"\"`")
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
