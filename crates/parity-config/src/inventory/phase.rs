//! Tells whether a row's phase is one of `due_phases`, however each of the two is spelled.

use crate::table::identifier;

/// Shorter words, such as `A` and `B` or `II` and `III`, are all one slip apart.
const MIN_SLIP_LETTERS: usize = 3;

/// A row may be in several phases, as in `1,2` or `mvp / beta`. `2030/Q2` is one.
pub(super) fn includes(of_row: &str, due: &str) -> bool {
    let parts: Vec<_> = of_row.split([',', ';', '/', '&', '+']).collect();
    let label = |part: &&str| Numbered::of(part).map(|it| it.before);
    let is_list = parts.iter().all(|part| label(part) == label(&parts[0]) || label(part).is_none());
    is_same(of_row, due) || (is_list && parts.iter().any(|part| is_same(part, due)))
}

/// Taking a row for due when it is not is noticed at once, and the reverse never. So `1.0`, `01`,
/// `Phase 1`, `P1` and `1 (core)` are all `1`. `1.5` is not, and `alpha 1` is not `beta 1`.
fn is_same(left: &str, right: &str) -> bool {
    let is_numbered_alike = |(left, right): (Numbered, Numbered)| {
        left.number == right.number
            && (left.before.starts_with(&right.before) || right.before.starts_with(&left.before))
            && left.after.iter().zip(&right.after).all(|(left, right)| left == right)
    };
    words(left) == words(right) || Numbered::of(left).zip(Numbered::of(right)).is_some_and(is_numbered_alike)
}

/// Whether two different phases are so alike that one must be misspelt.
pub(super) fn is_slip_for(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|phase| words(phase).concat());
    let is_word = |text: &String| text.len() >= MIN_SLIP_LETTERS && text.chars().all(char::is_alphabetic);
    is_word(&left) && is_word(&right) && parity_files::nearest(&left, [right.as_str()]).is_some()
}

/// In lower case, and without the word `phase`.
fn words(text: &str) -> Vec<String> {
    identifier(text).split('_').filter(|word| !matches!(*word, "" | "phase")).map(str::to_owned).collect()
}

/// A phase, split at its first number.
struct Numbered {
    before: String,
    /// The parts between its points or commas. Spreadsheets write `1` as `1.0`, `1,00` or `01`.
    number: Vec<String>,
    after: Vec<String>,
}

impl Numbered {
    fn of(text: &str) -> Option<Self> {
        let (before, rest) = text.split_at(text.find(|it: char| it.is_ascii_digit())?);
        let after = rest.trim_start_matches(|it: char| it.is_ascii_digit() || ".,".contains(it));
        let parts = rest[..rest.len() - after.len()].split(['.', ',']);
        let mut number: Vec<_> = parts.map(|part| part.trim_start_matches('0').to_owned()).collect();
        while number.pop_if(|part| part.is_empty()).is_some() {}
        Some(Self { before: words(before).concat(), number, after: words(after) })
    }
}
