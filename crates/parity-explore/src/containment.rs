//! Keeps made-up paths in the sandbox, and made-up addresses on loopback.
//!
//! Confinement refuses what goes further. This also keeps a program from reading the machine's files into a report.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::executor::Machine;
use crate::input::{Input, Place};
use crate::requests::{self, Field};

/// A host in a URL, an IPv4 address, or a variable that parity would expand.
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| crate::values::pattern(r"(?-u)://[^/\s]+|\b\d{1,3}(\.\d{1,3}){3}\b|\$\{\w+\}"));
const LOOPBACK: [&[u8]; 3] = [b"127.", b"localhost", b"[::1]"];
const SEPARATORS: &[u8] = b" \t\r\n\0\"'`=,:;|()[]{}<>@";

/// Whether it names nothing outside the sandbox but what its `seed` names in the same way, and is still a call or a flow of requests if that is one.
pub(crate) fn holds(input: &Input, seed: &Input, machine: &Machine) -> bool {
    let is_inside = |name: &String| !name.starts_with('/') && name.split('/').all(|part| part != "..");
    let changed = input.places().filter(|place| input.get(place) != seed.get(place));
    let named: Vec<_> = changed.flat_map(|place| outside(input, &place, machine)).collect();
    input.files.keys().all(is_inside)
        && (!seed.is_call || crate::call::is_like(&input.stdin, &seed.stdin))
        && (seed.requests.is_empty() || requests::can_be_sent(&input.requests, &seed.requests))
        && (named.is_empty() || {
            let own: HashSet<_> = seed.places().flat_map(|place| outside(seed, &place, machine)).collect();
            named.iter().all(|it| own.contains(it))
        })
}

/// Each with whether it is a whole argument, since a `/` in a formula is no reason to give one as a path.
fn outside<'a>(input: &'a Input, place: &Place, machine: &Machine) -> Vec<(&'a [u8], bool)> {
    let text = input.get(place);
    // A request's path starts at the server's root, and not at the machine's.
    let slashes =
        text.iter().take_while(|byte| **byte == b'/' && matches!(place, Place::Request(_, Field::Path)));
    let text = &text[slashes.count()..];
    let leaves = |word: &&[u8]| {
        // As in `-o/etc/passwd`.
        let word = if word.starts_with(b"-") { word.get(2..).unwrap_or_default() } else { word };
        let mut parts = word.split(|byte| *byte == b'/');
        let first = parts.clone().find(|part| !part.is_empty() && *part != b".");
        let is_at_root = |name: &[u8]| {
            name.iter().any(|byte| b"*?".contains(byte))
                || machine.root_entries.contains(&*String::from_utf8_lossy(name))
        };
        (word.starts_with(b"/") && first.is_none_or(is_at_root))
            || (word.starts_with(b"~") && word.get(1).is_some_and(u8::is_ascii_alphabetic))
            || word.starts_with(b"${PROJECT_ROOT}")
            || parts.any(|part| part == b"..")
    };
    let is_remote = |found: &&[u8]| {
        let host = found.strip_prefix(b"://").unwrap_or(found);
        !LOOPBACK.iter().any(|it| host.starts_with(it)) && *found != b"${SANDBOX_ROOT}"
    };
    let words = text.split(|byte| SEPARATORS.contains(byte)).chain([text]).filter(leaves);
    let references = REFERENCE.find_iter(text).map(|found| found.as_bytes()).filter(is_remote);
    let is_argument = matches!(place, Place::Argument(_));
    words.chain(references).map(|found| (found, is_argument && found.len() == text.len())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_seeds_own_words_may_lead_outside() {
        let machine = Machine { root_entries: ["etc".to_owned()].into(), ..Machine::default() };
        let of = |words: &[&str]| Input {
            argv: words.iter().map(|it| (*it).to_owned()).collect(),
            ..Input::default()
        };
        let seed = of(&["a / b", "/etc/hosts", "http://example.com/a", "${PROJECT_ROOT}/a"]);
        for word in
            ["a/b", "/x/d", "c / d", "/etc/hosts", "http://example.com/b", "http://127.0.0.1:9", "1.2.3", "~"]
        {
            assert!(holds(&of(&[word]), &seed, &machine), "{word}");
        }
        for word in [
            "/",
            "//",
            "/.",
            "/*",
            "/etc",
            "/./etc/hosts",
            "-o/etc",
            "--to=/etc",
            "..",
            "a/../..",
            "~root",
            "10.0.0.1",
            "http://example.co/a",
            "${HOME}",
            "${PROJECT_ROOT}/b",
        ] {
            assert!(!holds(&of(&[word]), &seed, &machine), "{word}");
        }
        assert!(!holds(&Input { stdin: b"a\n/etc/shadow\n".to_vec(), ..Input::default() }, &seed, &machine));
    }
}
