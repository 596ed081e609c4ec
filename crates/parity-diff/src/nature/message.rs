//! Tells an error message from data, by its words.

/// Words that are seldom anything but a complaint.
const COMPLAINTS: &str = "bad can't cannot couldn't denied deprecated error exceeded exception expected \
    expecting expects fail failed failure fatal illegal incorrect invalid malformed missing must refused \
    required requires unable undefined unexpected unknown unrecognised unrecognized unsupported \
    unterminated usage warning wrong";
/// Words that most other complaints have, and much else too.
const DENIALS: &str = "doesn't isn't needs no not only too";
const USUAL: &str = "a an and are argument array as at be boolean but by character column defined \
    directory empty end field file flag for format found from function got has have in index input \
    integer is key length line long many name number object of on open operand option or out parse range \
    read string such supported the to token type value was with";
const MAX_MESSAGE_BYTES: usize = 1000;

/// Whether the word, in any case, is one with which programs complain.
pub fn is_complaint(word: &str) -> bool {
    is_among(word, COMPLAINTS) || is_among(word, DENIALS)
}

/// Whether the word is a message's own, even if the input happens to have it too.
pub fn is_usual_in_messages(word: &str) -> bool {
    is_among(word, USUAL)
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tone {
    Data,
    /// It may be a message.
    Denial,
    Complaint,
}

pub(super) fn tone(line: &[u8]) -> Tone {
    if line.len() > MAX_MESSAGE_BYTES || line.trim_ascii().contains(&b'\n') {
        return Tone::Data;
    }
    let line = String::from_utf8_lossy(line);
    let pieces = || line.split_whitespace().map(|piece| piece.trim_end_matches([':', ',', ';', '.']));
    let words = || pieces().filter(|it| it.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'\''));
    // Code and tables name errors too, among more marks and numbers than a sentence has.
    if words().count() < 2 || words().count() * 2 < pieces().count() {
        Tone::Data
    } else if words().any(|word| is_among(word, COMPLAINTS)) {
        Tone::Complaint
    } else if words().any(|word| is_among(word, DENIALS)) {
        Tone::Denial
    } else {
        Tone::Data
    }
}

/// Whether all that differs stands between quotation marks, where a message has its values.
pub(super) fn differ_only_in_quotes(legacy: &[u8], candidate: &[u8]) -> bool {
    b"'\"`".iter().any(|quote| {
        let [old, new] = [legacy, candidate].map(|line| line.split(|byte| byte == quote).collect::<Vec<_>>());
        old.len() % 2 == 1 && old.len() == new.len() && old.iter().step_by(2).eq(new.iter().step_by(2))
    })
}
