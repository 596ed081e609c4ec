//! How one CSV file is written, as its settings say or its start shows.

use super::split::Records;
use super::{CsvSettings, decimal, header};
use crate::exported::{MAX_TITLE_ROWS, best_delimiter};
use crate::read::table::{Property, Subject};
use crate::read::{self, Unreadable};
use crate::rule::{Replacements, replace_all};

/// How much of a table's start is enough to tell its dialect.
pub(crate) const HEAD_BYTES: usize = 1 << 20;
const BLANK_LINE: &[u8] = b"(a blank line)";
const SAMPLED_ROWS: usize = 1000;

#[derive(Debug, Clone, Default)]
pub(crate) struct Dialect {
    pub(crate) delimiter: u8,
    pub(crate) has_header: bool,
    pub(crate) columns: Vec<Vec<u8>>,
    pub(crate) rows_start: usize,
    pub(crate) has_rows: bool,
    /// Whether what was taken for the header may be a row, so that the order of its cells must count.
    pub(crate) has_doubtful_header: bool,
    pub(crate) properties: Vec<Property>,
    /// For each column, and last for any other.
    decimal_commas: Vec<bool>,
    /// The text up to the end of the header, and where the header begins.
    above_rows: (Vec<u8>, usize),
}

impl Dialect {
    /// `text` is the table's start, or all of it. The candidate's is read as far as possible like `legacy`'s.
    pub(crate) fn of(
        text: &[u8],
        settings: &CsvSettings,
        legacy: Option<&Self>,
        replacements: &Replacements,
    ) -> Result<Self, Unreadable> {
        let first = text.len() - read::without_mark(text).len();
        let (delimiter, start) =
            match legacy.filter(|it| it.columns.len() > 1 && text[first..].starts_with(&it.above_rows.0)) {
                Some(legacy) => (legacy.delimiter, first + legacy.above_rows.1),
                None => find_table(text, first, settings, legacy),
            };
        let lines = header::lines(text, start, delimiter, SAMPLED_ROWS);
        let mut records = Records::new(text, delimiter);
        records.at = lines.first().map_or(text.len(), |line| line.place.start);
        let place = records.next()?.unwrap_or(text.len()..text.len());
        let has_header = settings.header != Some(false);
        let clean = |text: &[u8]| {
            let text = replacements.apply(text);
            replace_all(&text, b"\r\n", b"\n").unwrap_or_else(|| text.into_owned())
        };
        let names = lines.iter().take(1).flat_map(|line| &line.cells).enumerate();
        let columns: Vec<_> =
            names.map(|(at, name)| if has_header { clean(name) } else { numbered(at) }).collect();
        let rows = &lines[lines.len().min(has_header.into())..];
        let rows_start = if has_header {
            records.at
        } else if columns.len() == 1 {
            start
        } else {
            place.start
        };
        let mut dialect = Self {
            delimiter,
            has_header,
            rows_start,
            has_rows: !rows.is_empty() || (columns.len() == 1 && rows_start < text.len()),
            has_doubtful_header: settings.header.is_none() && header::looks_like_a_row(&lines),
            above_rows: (text[first..place.end].to_vec(), start - first),
            columns,
            ..Self::default()
        };
        let title = clean(&text[first..place.start.min(rows_start)]);
        let title =
            Vec::from_iter(read::lines(&title).map(|line| if line.is_empty() { BLANK_LINE } else { line }));
        let has_title = !title.is_empty() && !lines.is_empty();
        dialect.properties.extend(has_title.then(|| Property::new(Subject::Title, title.join(&b'\n'))));
        let shown = (dialect.columns.len() > 1).then(|| delimiter.escape_ascii().to_string());
        dialect.properties.extend(shown.map(|shown| Property::new(Subject::Delimiter, shown)));
        dialect.read_decimals(&decimal::marks(rows, dialect.columns.len()), settings.decimal, legacy);
        Ok(dialect)
    }

    pub(crate) fn has_decimal_comma(&self, column: usize) -> bool {
        self.decimal_commas[column.min(self.columns.len())]
    }

    /// `marks` has the one that each column shows.
    fn read_decimals(&mut self, marks: &[Option<u8>], said: Option<u8>, legacy: Option<&Self>) {
        for (name, mark) in self.columns.iter().zip(marks) {
            self.properties
                .extend(mark.map(|mark| Property::new(Subject::DecimalMark, [mark]).of_column(&name[..])));
        }
        // Where commas part the cells, one in a cell is as likely to part a list.
        let usual = self.delimiter != b',' && marks.contains(&Some(b','));
        let names = self.columns.iter().map(Some).chain([None]);
        let each = names.zip(marks.iter().chain([&None])).map(|(name, mark)| match legacy {
            Some(legacy) => {
                legacy.has_decimal_comma(legacy.columns.iter().take_while(|it| Some(*it) != name).count())
            }
            None => said.or(*mark).map_or(usual, |mark| mark == b','),
        });
        self.decimal_commas = each.collect();
    }
}

pub(super) fn numbered(column: usize) -> Vec<u8> {
    format!("#{}", column + 1).into_bytes()
}

/// The delimiter, and where the table begins under any title.
fn find_table(text: &[u8], first: usize, settings: &CsvSettings, legacy: Option<&Dialect>) -> (u8, usize) {
    let (of_legacy, legacy_has_title) =
        (legacy.map(|it| it.delimiter), legacy.is_some_and(|it| it.above_rows.1 > 0));
    let mut above = Records::new(text, b'\n');
    above.at = first;
    // Excel reads this line, and does not show it.
    let declared = match text[above.skip_line()] {
        [b's', b'e', b'p', b'=', mark] | [b'"', b's', b'e', b'p', b'=', mark, b'"'] if mark != b'"' => {
            Some(mark)
        }
        _ => None,
    };
    above.at = first;
    (0..settings.skip.unwrap_or(declared.is_some().into())).for_each(|_| _ = above.skip_line());
    let read = |delimiter| {
        let lines = header::lines(text, above.at, delimiter, 3 * MAX_TITLE_ROWS);
        let has_no_title = settings.skip.is_some() || settings.header == Some(false);
        let at = if has_no_title { 0 } else { header::find(&lines) };
        let cuts_header = lines.get(at).is_some_and(|header| header.cells.len() > 1);
        let start = at.checked_sub(1).map_or(above.at, |before| lines[before].next);
        // Legacy's delimiter may also cut a row of another table, with the real header taken for its title.
        let is_like_legacy = of_legacy == Some(delimiter) && cuts_header && (at == 0 || legacy_has_title);
        ((is_like_legacy, header::score(&lines, at)), start)
    };
    let delimiter = settings.delimiter.or(declared).unwrap_or_else(|| best_delimiter(|it| read(it).0).0);
    (delimiter, read(delimiter).1)
}
