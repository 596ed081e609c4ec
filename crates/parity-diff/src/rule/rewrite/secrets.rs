//! Finds secrets that escapes, colour codes or line breaks have broken up.
//!
//! A placeholder keeps all that tells one spelling from another, so that no two texts become equal.

use std::collections::{BTreeMap, BTreeSet};

use super::escapes::{self, STARTS};
use crate::Identity;

/// How each placeholder begins.
pub(super) const OPENING: &str = "<secret:";
/// Shorter texts occur by chance.
const MIN_BYTES: usize = 6;
const MAX_PLACEHOLDER_BYTES: usize = 1024;

#[derive(Debug, Clone)]
pub(super) struct Secrets {
    /// Each with its label, the longest first.
    texts: Vec<(Vec<u8>, String)>,
    /// From each variable to the label of its value.
    labels: BTreeMap<String, String>,
    /// For each pair of bytes, whether anything that is looked for can begin with it.
    can_begin: Vec<bool>,
}

impl Default for Secrets {
    fn default() -> Self {
        let mut secrets =
            Self { texts: Vec::new(), labels: BTreeMap::new(), can_begin: vec![false; 1 << 16] };
        // The first character may itself be escaped.
        for (first, seconds) in [(b'\\', &b"\\ux0123"[..]), (b'%', b"0123456789CDEFcdef"), (b'&', b"#algq")] {
            secrets.allow(first, seconds);
        }
        secrets.allow(b'<', b"s");
        secrets
    }
}

impl Secrets {
    pub(super) fn add(&mut self, text: &[u8], label: String) {
        if text.len() >= MIN_BYTES && self.texts.iter().all(|(known, _)| known != text) {
            self.allow(text[0], &text[1..2]);
            self.allow(text[0], STARTS);
            let at = self.texts.partition_point(|(known, _)| known.len() >= text.len());
            self.texts.insert(at, (text.to_vec(), label));
        }
    }

    pub(super) fn add_name(&mut self, name: &str, label: &str) {
        self.labels.insert(name.to_owned(), label.to_owned());
    }

    fn allow(&mut self, first: u8, seconds: &[u8]) {
        seconds.iter().for_each(|second| self.can_begin[pair(first, *second)] = true);
    }

    /// `None` when there is nothing to replace.
    pub(super) fn replace(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let (mut replaced, mut done, mut at) = (Vec::new(), 0, 0);
        while at + 1 < bytes.len() {
            if self.can_begin[pair(bytes[at], bytes[at + 1])]
                && let Some((placeholder, length)) =
                    self.secret_at(&bytes[at..]).or_else(|| self.relabelled(&bytes[at..]))
            {
                replaced.extend_from_slice(&bytes[done..at]);
                replaced.extend(placeholder);
                at += length;
                done = at;
            } else {
                at += 1;
            }
        }
        (done > 0).then(|| {
            replaced.extend_from_slice(&bytes[done..]);
            replaced
        })
    }

    /// The placeholder for the secret at the start of `bytes`, and how many of them it stands for.
    fn secret_at(&self, bytes: &[u8]) -> Option<(Vec<u8>, usize)> {
        let escaped = escapes::unescape(bytes).map(|(meant, _)| meant[0]);
        let mut texts = self.texts.iter().filter(|(text, _)| text[0] == bytes[0] || Some(text[0]) == escaped);
        texts.find_map(|(text, label)| {
            let Spelling { length, marks, between } = Spelling::read(bytes, text)?;
            let digest = (!marks.is_empty()).then(|| format!(":{:.8}", Identity::of([marks]).to_hex()));
            let placeholder = format!("{OPENING}{label}{}>", digest.unwrap_or_default());
            Some(([placeholder.into_bytes(), between].concat(), length))
        })
    }

    /// Which variables share a value differs between machines, so a stored placeholder gets this one's label.
    fn relabelled(&self, bytes: &[u8]) -> Option<(Vec<u8>, usize)> {
        let rest = bytes.strip_prefix(OPENING.as_bytes())?;
        let length = rest.iter().take(MAX_PLACEHOLDER_BYTES).position(|byte| b":>".contains(byte))?;
        let stored = str::from_utf8(&rest[..length]).ok()?;
        let labels: BTreeSet<_> = stored.split('=').filter_map(|name| self.labels.get(name)).collect();
        let label = labels.first().filter(|label| labels.len() == 1 && **label != stored)?;
        Some((format!("{OPENING}{label}").into_bytes(), OPENING.len() + length))
    }
}

fn pair(first: u8, second: u8) -> usize {
    usize::from(first) << 8 | usize::from(second)
}

/// How a secret was written.
#[derive(Default)]
struct Spelling {
    length: usize,
    /// Where its escapes and line breaks are, and of what kind, without what they stand for.
    marks: Vec<u8>,
    /// Its colour codes and line breaks. They follow the placeholder, where rules can still remove them.
    between: Vec<u8>,
}

impl Spelling {
    fn read(bytes: &[u8], secret: &[u8]) -> Option<Self> {
        let (mut spelling, mut matched) = (Self::default(), 0);
        while matched < secret.len() {
            let (rest, wanted) = (&bytes[spelling.length..], &secret[matched..]);
            let (written, meant) = match character(rest, wanted) {
                Some((written, meant)) => {
                    if written != meant {
                        spelling.mark(matched, &rest[..written]);
                    }
                    (written, meant)
                }
                None if matched == 0 => return None,
                None => (spelling.skip(matched, rest)?, 0),
            };
            spelling.length += written;
            matched += meant;
        }
        Some(spelling)
    }

    /// Passes over the colour code or the line break at the start of `rest`, and returns its length.
    fn skip(&mut self, offset: usize, rest: &[u8]) -> Option<usize> {
        let length = match escapes::colour_code(rest) {
            // Its place is kept as one more code, which a rule that removes colours removes too.
            Some((escape, length)) => {
                self.between.extend([&rest[..escape], format!("[{offset}K").as_bytes()].concat());
                length
            }
            None => {
                let length = escapes::line_break(rest)?;
                if !rest.starts_with(b"\r\n") {
                    self.mark(offset, b"\n");
                }
                length
            }
        };
        self.between.extend_from_slice(&rest[..length]);
        Some(length)
    }

    fn mark(&mut self, offset: usize, written: &[u8]) {
        self.marks.extend((offset as u64).to_le_bytes());
        self.marks.extend(written.iter().map(|byte| match byte {
            b'0'..=b'9' => b'0',
            b'a'..=b'f' => b'a',
            b'A'..=b'F' => b'A',
            other => *other,
        }));
    }
}

/// If both begin with the same character, its length in each.
fn character(written: &[u8], wanted: &[u8]) -> Option<(usize, usize)> {
    let first = *written.first()?;
    if first == b'\\' && wanted[0] == b'\\' {
        return Some((escapes::backslashes(written), escapes::backslashes(wanted)));
    }
    let escape = STARTS.contains(&first).then(|| escapes::unescape(written)).flatten();
    match escape
        .filter(|(meant, length)| wanted.starts_with(meant) && !wanted.starts_with(&written[..*length]))
    {
        Some((meant, length)) => Some((length, meant.len())),
        None => (first == wanted[0]).then_some((1, 1)),
    }
}
