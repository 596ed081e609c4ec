//! Tells a driver that gives every call the same reply. Two such drivers would match without reaching a library.

use std::collections::HashSet;

use parity_report::BareFailure;

/// Fewer calls may well have one right answer.
const FEWEST_FOR_ONE_ANSWER: usize = 10;
const WORDS_OF_FAILURE: [&str; 4] = ["error", "err", "exception", "failed"];
/// What follows such a word in a reply that reports no failure, as in `"error": null`.
const WORDS_OF_NONE: [&str; 3] = ["null", "false", "0"];

/// The reply that all of these calls got, if that shows nothing. An error may quote the call.
pub fn only_reply<'a>(exchanges: impl Iterator<Item = (&'a str, &'a [u8])>) -> Option<&'a [u8]> {
    let mut exchanges = exchanges.filter(|(_, reply)| !reply.is_empty());
    let (first_call, first) = exchanges.next()?;
    let (failure, mut calls) = (failure_in(first_call, first), HashSet::from([first_call]));
    for (call, reply) in exchanges {
        if reply != first && (failure.is_none() || failure != failure_in(call, reply)) {
            return None;
        }
        calls.insert(call);
    }
    (calls.len() >= if failure.is_some() { 2 } else { FEWEST_FOR_ONE_ANSWER }).then_some(first)
}

pub fn is_error(reply: &[u8]) -> bool {
    failure_in("", reply).is_some()
}

/// The words of a reply that reports a failure, less those of its call.
fn failure_in(call: &str, reply: &[u8]) -> Option<Vec<String>> {
    let (call, reply) = (call.to_lowercase(), String::from_utf8_lossy(reply).to_lowercase());
    let words: Vec<_> = BareFailure::words(&reply).collect();
    let reports_failure = |(at, word): (usize, &&str)| {
        WORDS_OF_FAILURE.iter().any(|it| word == it || (it.len() > 3 && word.ends_with(it)))
            && words.get(at + 1).is_none_or(|next| !WORDS_OF_NONE.contains(next))
    };
    let given: HashSet<_> = BareFailure::words(&call).collect();
    let own = words.iter().filter(|word| !given.contains(*word)).map(|word| (*word).to_owned());
    words.iter().enumerate().any(reports_failure).then(|| own.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_empty_proof(count: usize, reply: impl Fn(usize) -> String) -> bool {
        let exchanges: Vec<_> = (0..count).map(|it| (format!(r#"{{"id":{it}}}"#), reply(it))).collect();
        only_reply(exchanges.iter().map(|(call, reply)| (&**call, reply.as_bytes()))).is_some()
    }

    #[test]
    fn one_error_or_one_answer_for_all_shows_nothing() {
        assert!(is_empty_proof(2, |id| format!(r#"{{"id":{id},"error":"no function {id}"}}"#)));
        assert!(is_empty_proof(3, |_| r#"{"raised":"KeyError"}"#.to_owned()));
        assert!(is_empty_proof(10, |_| "null".to_owned()));
    }

    #[test]
    fn replies_that_depend_on_the_call_show_something() {
        assert!(!is_empty_proof(1, |_| r#"{"error":"x"}"#.to_owned()));
        assert!(!is_empty_proof(9, |_| "true".to_owned()));
        assert!(!is_empty_proof(20, |id| format!(r#"{{"error":null,"value":{id}}}"#)));
        assert!(!is_empty_proof(20, |id| format!(r#"{{"error":"{}"}}"#, ["long", "short"][id % 2])));
    }
}
