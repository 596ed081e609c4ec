//! The causes in the output of linters and compilers, whose lines are a place, a code and a message.

use std::collections::BTreeMap;

use parity_report::Difference;

const MAX_CODES: usize = 6;

/// `None` unless the lines hold such findings. Codes say more than the wording around them does.
pub(super) fn phrase(difference: &Difference) -> Option<String> {
    difference.lines.as_ref()?;
    let [old, new] = [&difference.legacy, &difference.candidate]
        .map(|text| text.iter().flat_map(|text| text.lines()).filter_map(finding).collect::<Vec<_>>());
    let mut surplus = BTreeMap::<&str, isize>::new();
    old.iter().for_each(|(_, code)| *surplus.entry(code).or_default() += 1);
    new.iter().for_each(|(_, code)| *surplus.entry(code).or_default() -= 1);
    let [lost, gained] = [1, -1].map(|sign| {
        let codes = surplus.iter().filter(|(_, count)| count.signum() == sign);
        codes.take(MAX_CODES).map(|(code, _)| format!("`{code}`")).collect::<Vec<_>>().join(", ")
    });
    Some(match (&*lost, &*gained) {
        _ if surplus.is_empty() => return None,
        ("", "") if old == new => "the same findings are worded differently".to_owned(),
        ("", "") => "the same findings are reported at other places".to_owned(),
        (_, "") => format!("the candidate misses findings of {lost}"),
        ("", _) => format!("the candidate adds findings of {gained}"),
        _ => format!("the candidate misses findings of {lost} and adds findings of {gained}"),
    })
}

/// The place and the code of a line such as `a.py:1:80: E501 line too long`.
fn finding(line: &str) -> Option<(&str, &str)> {
    let (place, rest) = line.split_once(": ")?;
    let is_place =
        place.contains([':', '(']) && place.trim_end_matches(')').ends_with(|it: char| it.is_ascii_digit());
    let is_code = |word: &&str| {
        let digits = word.trim_start_matches(|it: char| it.is_ascii_uppercase());
        word.len() <= 10
            && (2..word.len()).contains(&digits.len())
            && digits.bytes().all(|it| it.is_ascii_digit())
    };
    let code = rest.split(' ').take(2).map(|word| word.trim_end_matches(':')).find(is_code)?;
    is_place.then_some((place, code))
}
