//! What all readers of exported text share: how it is decoded, and how a table's delimiter is chosen.

use std::io::{self, Read};

use encoding_rs::{DecoderResult, Encoding};

/// The earlier wins a tie.
pub const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows of title are looked for above a header.
pub const MAX_TITLE_ROWS: usize = 20;
const BLOCK_BYTES: u64 = 64 << 10;

/// The delimiter that reads a table best, and how well.
pub fn best_delimiter<Score: Ord>(score: impl Fn(u8) -> Score) -> (u8, Score) {
    let [first, others @ ..] = DELIMITERS.map(|delimiter| (delimiter, score(delimiter)));
    others.into_iter().fold(first, |best, next| if next.1 > best.1 { next } else { best })
}

/// Gives the text a piece at a time. A byte order mark overrides `encoding`. If the text ends early, at a byte
/// that is not valid, this returns the encoding that it is not valid in.
pub fn decode(
    mut bytes: impl Read,
    encoding: &'static Encoding,
    take: &mut dyn FnMut(&str) -> io::Result<()>,
) -> io::Result<Option<&'static Encoding>> {
    let (mut decoder, mut block, mut text) = (encoding.new_decoder(), Vec::new(), String::new());
    loop {
        block.clear();
        text.clear();
        let is_last = bytes.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)? == 0;
        text.reserve(decoder.max_utf8_buffer_length_without_replacement(block.len()).unwrap_or_default());
        let (result, _) = decoder.decode_to_string_without_replacement(&block, &mut text, is_last);
        take(&text)?;
        if result != DecoderResult::InputEmpty || is_last {
            return Ok((result != DecoderResult::InputEmpty).then(|| decoder.encoding()));
        }
    }
}
