//! Tells the format of an artifact by its content.

use std::io::Read;

use bumpalo::Bump;

use crate::read::archive::{is_tar, is_zip, zip_has};
use crate::read::image::is_image;
use crate::{Format, Input, read};

const START_BYTES: u64 = 64 << 10;
/// The first bytes of the files in a format, with its name.
const MARKS: [(&[u8], &str); 2] = [(b"SQLite format 3\0", "sqlite"), (b"PAR1", "parquet")];

impl Format {
    /// For a kind of file that two writers seldom write alike: one that is packed, binary or markup.
    pub fn of_content(input: Input<'_>) -> Option<Self> {
        let mut start = Vec::new();
        input.open_unpacked().ok()?.take(START_BYTES).read_to_end(&mut start).ok()?;
        let text = read::without_mark(&start).trim_ascii_start();
        let begins =
            |mark: &str| text.get(..mark.len()).is_some_and(|it| it.eq_ignore_ascii_case(mark.as_bytes()));
        let is_whole = (start.len() as u64) < START_BYTES;
        let reads_as = |format, text| read::parse(text, format, &Bump::new()).is_ok();
        Some(match &start[..] {
            _ if is_zip(&start) && input.load().is_ok_and(|it| zip_has(&it, "xl/workbook.xml")) => Self::Xlsx,
            _ if is_zip(&start) || is_tar(&start) => Self::Archive(&[]),
            _ if is_image(&start) => Self::Image,
            _ if let Some((_, name)) = MARKS.iter().find(|(mark, _)| start.starts_with(mark)) => {
                Self::named(name)?
            }
            _ if begins("<!doctype html") || begins("<html") => Self::Html,
            _ if begins("<?xml") || (begins("<") && is_whole && reads_as(Self::Xml, &start)) => Self::Xml,
            [0xFF, 0xFE, b'<', 0, ..] | [0xFE, 0xFF, 0, b'<', ..] => Self::Xml,
            _ if input.packing().ok()?.is_none() || start.contains(&0) => return None,
            _ if begins("{") || begins("[") => {
                let mut lines = read::lines(text);
                let has_records =
                    lines.next().is_some_and(|it| reads_as(Self::Json, it)) && lines.next().is_some();
                match has_records {
                    true => Self::Jsonl,
                    false if !is_whole || reads_as(Self::Json, &start) => Self::Json,
                    false => Self::Lines,
                }
            }
            _ if is_table(text) => Self::CSV,
            _ => Self::Lines,
        })
    }
}

/// Whether its first two lines have as many of one delimiter outside quotes.
fn is_table(text: &[u8]) -> bool {
    crate::exported::DELIMITERS.iter().any(|delimiter| {
        let count = |line: &[u8]| line.split(|it| *it == b'"').step_by(2).flatten().filter(|it| *it == delimiter).count();
        matches!(Vec::from_iter(read::lines(text).take(2).map(count))[..], [first, second] if first > 0 && first == second)
    })
}
