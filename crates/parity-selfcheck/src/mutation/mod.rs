//! Small changes to an output, each of which a gate ought to notice.
//!
//! A mutation edits the bytes in place. Writing a document anew would change its layout too, and a target that
//! compares text would notice that instead.

mod json;
mod text;

use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;

/// Mutations begin within this many bytes of the start.
pub const MUTATED_BYTES: usize = 1 << 20;
const LETTER: &str = "a letter";
const MAX_QUOTED_CHARACTERS: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    DropField,
    /// An event, an item of a list, or a line.
    DropItem,
    ChangeValue,
    ChangeType,
    Swap,
    Add,
}

#[derive(Debug, Clone)]
pub struct Mutation {
    kind: Kind,
    /// Those that share this are much alike, such as the same field of every event.
    family: String,
    range: Range<usize>,
    replacement: Vec<u8>,
    /// Such as "drops the field `$[3].payload`".
    pub description: String,
}

impl Mutation {
    pub fn apply(&self, content: &[u8]) -> Vec<u8> {
        [&content[..self.range.start], &self.replacement, &content[self.range.end..]].concat()
    }
}

/// For each kind of mutation that suits the content, at most `limit` of them, in the order in which to try them.
/// Without `adds`, none makes the content longer by a line, an item or a field.
pub fn choose(content: &[u8], limit: usize, adds: bool, random: &mut Rng) -> Vec<Vec<Mutation>> {
    let mut all = json::mutations(content, random).unwrap_or_else(|| text::mutations(content, random));
    all.retain(|mutation| adds || mutation.kind != Kind::Add);
    random.shuffle(&mut all);
    // Each family has its turn before any has a second.
    let mut turns: HashMap<_, usize> = HashMap::new();
    let mut all: Vec<_> = all
        .into_iter()
        .map(|it| (*turns.entry((it.kind, it.family.clone())).and_modify(|turn| *turn += 1).or_default(), it))
        .collect();
    all.sort_by_key(|(turn, mutation)| (mutation.kind, *turn));
    let kinds = all.chunk_by(|(_, left), (_, right)| left.kind == right.kind);
    kinds.map(|kind| kind.iter().take(limit).map(|(_, mutation)| mutation.clone()).collect()).collect()
}

/// The text with one digit changed, and with one letter, since a rule may hide either. Escapes and placeholders are left whole.
fn change_characters(text: &[u8], random: &mut Rng) -> Vec<(Vec<u8>, &'static str)> {
    let mut open = Vec::new();
    let mut at = 0;
    while at < text.len().min(MUTATED_BYTES) {
        let rest = &text[at..];
        let placeholder = || rest.iter().take(80).position(|byte| *byte == b'>').map_or(1, |end| end + 1);
        at += match rest {
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            [b'<', b'A'..=b'Z', b'A'..=b'Z', ..] => placeholder(),
            _ if rest.starts_with(b"<secret:") => placeholder(),
            _ => {
                let character =
                    rest[..rest.len().min(4)].utf8_chunks().next().and_then(|it| it.valid().chars().next());
                open.extend(character.map(|character| (at, character)));
                character.map_or(1, char::len_utf8)
            }
        };
    }
    let mut change = |is_fit: fn(char) -> bool, what| {
        let (at, old) = *random.choice(open.iter().filter(|(_, it)| is_fit(*it)).collect::<Vec<_>>())?;
        // The next one is tried first, so that no number comes to begin with a zero.
        let new =
            [old as u32 + 1, old as u32 - 1].into_iter().filter_map(char::from_u32).find(|it| is_fit(*it))?;
        Some(([&text[..at], new.to_string().as_bytes(), &text[at + old.len_utf8()..]].concat(), what))
    };
    [change(|it| it.is_ascii_digit(), "a digit"), change(char::is_alphabetic, LETTER)]
        .into_iter()
        .flatten()
        .collect()
}

/// Exchanges two ranges, of which `first` ends before `second` begins.
fn swap(content: &[u8], first: &Range<usize>, second: &Range<usize>) -> (Range<usize>, Vec<u8>) {
    let parts = [second.clone(), first.end..second.start, first.clone()].map(|range| &content[range]);
    (first.start..second.end, parts.concat())
}

/// The start of a value, for a description.
fn quoted(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_QUOTED_CHARACTERS * 4 + 1)]);
    let mut words = text.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
    if let Some((end, _)) = words.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        words.replace_range(end.., "…");
    }
    format!("`{words}`")
}
