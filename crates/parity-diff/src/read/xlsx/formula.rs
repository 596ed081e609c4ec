//! The names of cells, and formulas that a workbook writes once for a range of them.

use std::sync::LazyLock;

use regex::{Captures, Regex};

const MAX_ROWS: i64 = 1 << 20;
const MAX_COLUMNS: i64 = 1 << 14;

/// A row and a column, counted from 1.
pub(super) type Place = (i64, i64);

/// What is quoted or in brackets, or else a word with what follows it if it names a function or a sheet.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|'[^']*'!?|\[[^\]]*\]|[\w.$\\]+[(!\[]?"#).expect("a valid pattern")
});
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:(\$?)([A-Z]{1,3}))?(?:(\$?)([0-9]{1,7}))?$").expect("a valid pattern"));

/// Of a cell such as `B7`.
pub(super) fn place(name: &str) -> Option<Place> {
    let (letters, digits) =
        name.split_at(name.find(|it: char| !it.is_ascii_uppercase()).filter(|at| *at <= 3)?);
    Some((digits.parse().ok()?, column(letters))).filter(|place| is_in_sheet(*place))
}

pub(super) fn is_in_sheet((row, column): Place) -> bool {
    (1..=MAX_ROWS).contains(&row) && (1..=MAX_COLUMNS).contains(&column)
}

fn column(letters: &str) -> i64 {
    letters.bytes().fold(0, |column, letter| column * 26 + i64::from(letter - b'A') + 1)
}

pub(super) fn letters(column: i64) -> String {
    if column < 1 {
        return String::new();
    }
    format!("{}{}", letters((column - 1) / 26), char::from(b'A' + ((column - 1) % 26) as u8))
}

/// Without the quotes that some writers put around the name of any sheet.
pub(super) fn plain(formula: &str) -> String {
    let unquoted = TOKEN.replace_all(formula, |token: &Captures<'_>| {
        let sheet = token[0].strip_prefix('\'').and_then(|rest| rest.strip_suffix("'!"));
        let sheet = sheet.filter(|name| name.chars().all(char::is_alphanumeric));
        sheet.map_or(token[0].to_owned(), |name| format!("{name}!"))
    });
    unquoted.into_owned()
}

/// As it reads when it is copied this many rows down and columns to the right.
pub(super) fn moved(formula: &str, (rows, columns): Place) -> String {
    let moved = TOKEN.replace_all(formula, |token: &Captures<'_>| {
        let range = token.get_match().range();
        let is_in_range = formula[..range.start].ends_with(':') || formula[range.end..].starts_with(':');
        // A column or a row alone is a reference only as an end of a range.
        let parts =
            REFERENCE.captures(&token[0]).filter(|it| is_in_range || it.get(2).and(it.get(4)).is_some());
        let Some(parts) = parts else { return token[0].to_owned() };
        let part = |at| parts.get(at).map_or("", |it| it.as_str());
        let column = match (part(1), part(2)) {
            ("", name) if !name.is_empty() => letters(column(name) + columns),
            (fixed, name) => [fixed, name].concat(),
        };
        match (part(3), part(4).parse::<i64>()) {
            ("", Ok(row)) => format!("{column}{}", row + rows),
            (fixed, _) => format!("{column}{fixed}{}", part(4)),
        }
    });
    moved.into_owned()
}
