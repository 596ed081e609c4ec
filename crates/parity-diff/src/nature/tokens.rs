//! Cuts text into words, numbers and single marks.

/// Every byte outside ASCII counts as a letter.
pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Without the white space between them.
pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at += text[at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let rest = Some(&text[at..]).filter(|rest| !rest.is_empty())?;
        // After a word, a dash joins or subtracts.
        let may_be_signed = at == 0 || !is_word_byte(text[at - 1]);
        let length = number_length(rest, may_be_signed)
            .unwrap_or_else(|| rest.iter().take_while(|byte| is_word_byte(**byte)).count().max(1));
        at += length;
        Some(&rest[..length])
    })
}

/// A hash, a size with its unit and a version such as `1.2.3` are no numbers.
fn number_length(text: &[u8], may_be_signed: bool) -> Option<usize> {
    let digits_after = |from: usize| {
        let count = text.get(from..)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then_some(from + count)
    };
    let fraction_after = |end: usize| (text.get(end) == Some(&b'.')).then(|| digits_after(end + 1))?;
    let mut end = digits_after(usize::from(may_be_signed && text[0] == b'-'))?;
    end = fraction_after(end).unwrap_or(end);
    if matches!(text.get(end), Some(b'e' | b'E')) {
        end = digits_after(end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-'))))?;
    }
    (text.get(end).is_none_or(|next| !is_word_byte(*next)) && fraction_after(end).is_none()).then_some(end)
}

/// With one space where white space keeps two words apart, and none elsewhere.
pub(super) fn squeezed(text: &[u8]) -> impl Iterator<Item = u8> {
    let mut follows_word = false;
    text.split(u8::is_ascii_whitespace).filter(|piece| !piece.is_empty()).flat_map(move |piece| {
        let gap = (follows_word && is_word_byte(piece[0])).then_some(b' ');
        follows_word = is_word_byte(piece[piece.len() - 1]);
        gap.into_iter().chain(piece.iter().copied())
    })
}
