//! Lays a difference out as rows, with the words that changed marked and nothing invisible.

use parity_report::{Change, Difference, Lines};
use serde::Serialize;
use similar::{Algorithm, DiffTag};

use crate::{visible, words};

/// Values that are longer than a report's own are not worth aligning.
const MAX_ALIGNED_BYTES: usize = 16 << 10;
/// Enough to tell what kind of file it is.
const MAX_BINARY_BYTES: usize = 16;

#[derive(Debug, Serialize)]
pub struct DiffView {
    /// The target, the place in it and the kind.
    pub title: String,
    pub note: Option<String>,
    pub rows: Vec<Row>,
    /// Sends the request whose response differs.
    pub curl: Option<String>,
    /// Each is a caption, and a PNG in base64.
    pub pictures: Vec<(&'static str, String)>,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub side: Side,
    pub pieces: Vec<Piece>,
    /// Whether it is no text of the sides, and says where the rows after it stand.
    pub is_heading: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Legacy,
    Candidate,
}

#[derive(Debug, Serialize)]
pub struct Piece {
    pub text: String,
    /// Whether the other side lacks this piece.
    pub changed: bool,
}

impl Side {
    pub fn sign(self) -> char {
        match self {
            Self::Both => ' ',
            Self::Legacy => '-',
            Self::Candidate => '+',
        }
    }
}

impl DiffView {
    /// Shows at most `max_rows` rows of each side.
    pub fn new(difference: &Difference, max_rows: usize) -> Self {
        let (rows, is_cut) = if difference.hunks.is_empty() {
            let mut values = difference.values();
            let is_cut = cut_binary(&mut values) || difference.truncated;
            (rows(&values, difference.lines.as_ref(), max_rows), is_cut)
        } else {
            rows_of_hunks(difference, max_rows)
        };
        let cut = is_cut.then_some("long values are cut to the part around the first difference");
        let notes: Vec<_> = difference.note.as_deref().into_iter().chain(cut).collect();
        Self {
            title: title(difference),
            note: (!notes.is_empty()).then(|| visible::line(&notes.join("; "))),
            rows,
            curl: difference.request.as_ref().map(|request| visible::line(&request.curl)),
            pictures: (difference.pictures.iter())
                .flat_map(|it| {
                    [("legacy", &it.legacy), ("candidate", &it.candidate), ("difference", &it.difference)]
                })
                .map(|(caption, png)| (caption, png.clone()))
                .collect(),
        }
    }

    /// The rows as in a unified diff, under the title.
    pub fn to_text(&self) -> String {
        let mut text = format!("@@ {}\n", self.title);
        text.extend(self.note.iter().map(|note| format!("  ({note})\n")));
        for row in &self.rows {
            text.extend([row.side.sign(), ' ']);
            text.extend(row.pieces.iter().map(|piece| piece.text.as_str()));
            text.push('\n');
        }
        text.extend(self.curl.iter().map(|curl| format!("  {curl}\n")));
        text
    }
}

impl Row {
    fn plain(side: Side, text: String) -> Self {
        Self { side, pieces: vec![Piece { text, changed: false }], is_heading: false }
    }

    fn heading(text: &str) -> Self {
        Self { is_heading: true, ..Self::plain(Side::Both, format!("⟨{text}⟩")) }
    }
}

/// Also says whether any of those shown is an excerpt.
fn rows_of_hunks(difference: &Difference, max_rows: usize) -> (Vec<Row>, bool) {
    let (mut all, mut is_cut, mut left) = (Vec::new(), false, difference.hunks.len());
    for hunk in &difference.hunks {
        let line = if hunk.legacy.is_some() { hunk.lines.legacy } else { hunk.lines.candidate };
        all.push(Row::heading(&format!("line {line}")));
        let values = [&hunk.legacy, &hunk.candidate].map(|text| text.clone().map(String::into_bytes));
        all.extend(rows(&values, Some(&hunk.lines), max_rows));
        (is_cut, left) = (is_cut || hunk.truncated, left - 1);
        if all.len() >= max_rows * 2 {
            break;
        }
    }
    let more = Some(left.saturating_add(difference.hunks_omitted)).filter(|more| *more > 0);
    all.extend(more.map(|more| Row::heading(&format!("and {}", words::count(more, "more place")))));
    (all, is_cut)
}

/// `place` is there when the values are lines of text.
fn rows(values: &[Option<Vec<u8>>; 2], place: Option<&Lines>, max_rows: usize) -> Vec<Row> {
    // Line ends are marked only where they, or blanks before them, may be what differs.
    let is_plain = |line: &[u8]| {
        line.strip_suffix(b"\n").and_then(<[u8]>::last).is_some_and(|last| !last.is_ascii_whitespace())
    };
    let mark_ends = place.is_none() || !values.iter().flatten().flat_map(|value| lines(value)).all(is_plain);
    let [legacy, candidate] = marked_words(values);
    let context =
        |text: &str| text.lines().map(|line| Row::plain(Side::Both, visible::line(line))).collect::<Vec<_>>();
    let mut rows = place.map_or_else(Vec::new, |lines| context(&lines.before));
    for (side, words, value) in [(Side::Legacy, legacy, &values[0]), (Side::Candidate, candidate, &values[1])]
    {
        let mut own = side_rows(side, &words, mark_ends);
        if value.as_ref().is_some_and(Vec::is_empty) {
            own.push(Row::plain(side, "⟨nothing⟩".to_owned()));
        }
        if own.len() > max_rows + 1 {
            let hidden = own.split_off(max_rows).len();
            own.push(Row::plain(side, format!("⟨{hidden} more lines⟩")));
        }
        rows.extend(own);
    }
    rows.extend(place.iter().flat_map(|lines| context(&lines.after)));
    rows
}

fn title(difference: &Difference) -> String {
    let kind = match difference.kind.as_str() {
        _ if difference.is_unmet_assertion() => "not met",
        _ if difference.review => "extra, for review",
        kind => kind,
    };
    let since_base = difference
        .change
        .map(|change| if change == Change::Changed { "changed since the base" } else { change.as_str() });
    let marks: String = since_base
        .into_iter()
        .chain(difference.waived.then_some("waived"))
        .map(|mark| format!(" [{mark}]"))
        .collect();
    visible::line(&match &difference.summary {
        Some(summary) => format!("{summary} ({}){marks}", words::place(difference)),
        None => format!("{}: {kind}{marks}", words::place(difference)),
    })
}

/// Keeps only the start of binary data that one side has, and says whether any went.
fn cut_binary(values: &mut [Option<Vec<u8>>; 2]) -> bool {
    let ([Some(value), None] | [None, Some(value)]) = values else { return false };
    // A NUL alone may separate names, and bytes that are not UTF-8 alone may be Latin-1.
    let is_cut = value.len() > MAX_BINARY_BYTES && value.contains(&0) && str::from_utf8(value).is_err();
    if is_cut {
        value.truncate(MAX_BINARY_BYTES);
    }
    is_cut
}

fn lines(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    value.split_inclusive(|byte| *byte == b'\n')
}

/// Each side's words, and for each whether the other side lacks it.
fn marked_words(values: &[Option<Vec<u8>>; 2]) -> [Vec<(&[u8], bool)>; 2] {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let [old, new] = values.each_ref().map(|value| {
        value
            .as_deref()
            .unwrap_or_default()
            .chunk_by(|left, right| is_word(left) && is_word(right))
            .collect::<Vec<_>>()
    });
    let mut marked = [&old, &new].map(|words| words.iter().map(|word| (*word, false)).collect::<Vec<_>>());
    if values.iter().all(|value| value.as_ref().is_some_and(|value| value.len() <= MAX_ALIGNED_BYTES)) {
        for op in similar::capture_diff_slices(Algorithm::Myers, &old, &new)
            .iter()
            .filter(|op| op.tag() != DiffTag::Equal)
        {
            for (words, range) in marked.iter_mut().zip([op.old_range(), op.new_range()]) {
                words[range].iter_mut().for_each(|(_, changed)| *changed = true);
            }
        }
    }
    marked
}

fn side_rows(side: Side, words: &[(&[u8], bool)], mark_ends: bool) -> Vec<Row> {
    let row = |words: &[(&[u8], bool)]| {
        let words = words
            .split_last()
            .filter(|((last, _), _)| *last == b"\n" && !mark_ends)
            .map_or(words, |(_, rest)| rest);
        let pieces = words.chunk_by(|(_, left), (_, right)| left == right).map(|run| {
            let bytes: Vec<u8> = run.iter().flat_map(|(word, _)| *word).copied().collect();
            let (text, changed) = (visible::bytes(&bytes), run[0].1);
            let is_blank = changed && bytes.trim_ascii().is_empty();
            Piece { text: if is_blank { text.replace(' ', "·") } else { text }, changed }
        });
        Row { side, pieces: pieces.collect(), is_heading: false }
    };
    words.split_inclusive(|(word, _)| *word == b"\n").map(row).collect()
}
