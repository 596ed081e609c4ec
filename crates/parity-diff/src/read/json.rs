//! Parses JSON without losing anything. General parsers round numbers and drop repeated keys,
//! either of which would make different documents equal.

use bumpalo::Bump;

use super::{MAX_DEPTH, Unreadable};
use crate::node::{Member, Node, Value};

const MAX_EXPONENT_DIGITS: usize = 9;

type Parsed<T> = Result<T, &'static str>;

pub(super) fn read<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    Parser::new(arena).parse(text)
}

/// Reads one document after another, with the same working memory.
pub(crate) struct Parser<'a> {
    text: &'a str,
    at: usize,
    arena: &'a Bump,
    /// Whether `NaN`, `Infinity` and `-Infinity` are numbers, as they are to Python.
    takes_non_finite: bool,
    /// The children of all the arrays and objects that are open.
    items: Vec<Node<'a>>,
    members: Vec<Member<'a>>,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(arena: &'a Bump) -> Self {
        Self { text: "", at: 0, arena, takes_non_finite: true, items: Vec::new(), members: Vec::new() }
    }

    /// Takes only what every reader of JSON does.
    pub(crate) fn strict(arena: &'a Bump) -> Self {
        Self { takes_non_finite: false, ..Self::new(arena) }
    }

    pub(crate) fn parse(&mut self, bytes: &'a [u8]) -> Result<Node<'a>, Unreadable> {
        (self.text, self.at) = (super::utf8(bytes)?, 0);
        self.document().map(Node::new).map_err(|cause| {
            let cause = if self.at >= self.text.len() { "the text ends too soon" } else { cause };
            Unreadable::at(self.text.as_bytes(), self.at, cause)
        })
    }

    fn document(&mut self) -> Parsed<Value<'a>> {
        let value = self.value(0)?;
        match self.next_token() {
            None => Ok(value),
            Some(_) => Err("more text after the end of the value"),
        }
    }

    fn value(&mut self, depth: usize) -> Parsed<Value<'a>> {
        match self.next_token() {
            Some(b'{' | b'[') if depth == MAX_DEPTH => Err("nesting deeper than the limit of 256"),
            Some(b'{') => self.object(depth),
            Some(b'[') => self.array(depth),
            Some(b'"') => self.string().map(Value::String),
            Some(b'-') if self.takes_non_finite && self.eat("-Infinity") => Ok(Value::Number("-Infinity")),
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ if self.eat("null") => Ok(Value::Null),
            _ if self.eat("true") => Ok(Value::Bool(true)),
            _ if self.eat("false") => Ok(Value::Bool(false)),
            _ if self.takes_non_finite && self.eat("NaN") => Ok(Value::Number("NaN")),
            _ if self.takes_non_finite && self.eat("Infinity") => Ok(Value::Number("Infinity")),
            _ => Err("expected a value"),
        }
    }

    fn array(&mut self, depth: usize) -> Parsed<Value<'a>> {
        let first = self.items.len();
        self.children(b']', |parser| {
            let item = parser.value(depth + 1)?;
            parser.items.push(Node::new(item));
            Ok(())
        })?;
        Ok(Value::Array(self.arena.alloc_slice_fill_iter(self.items.drain(first..))))
    }

    fn object(&mut self, depth: usize) -> Parsed<Value<'a>> {
        let first = self.members.len();
        self.children(b'}', |parser| {
            if parser.next_token() != Some(b'"') {
                return Err("expected a key in double quotes");
            }
            let key = parser.string()?;
            if parser.next_token() != Some(b':') {
                return Err("expected `:`");
            }
            parser.at += 1;
            // Most values are strings, and a call costs as much as reading one.
            let value = match parser.next_token() {
                Some(b'"') => Value::String(parser.string()?),
                _ => parser.value(depth + 1)?,
            };
            parser.members.push((key, Node::new(value)));
            Ok(())
        })?;
        // Most keys differ in their first byte, which is far quicker to compare alone.
        self.members[first..]
            .sort_by(|(left, _), (right, _)| left.first().cmp(&right.first()).then_with(|| left.cmp(right)));
        Ok(Value::Object(self.arena.alloc_slice_fill_iter(self.members.drain(first..))))
    }

    fn children(&mut self, close: u8, mut child: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.at += 1;
        if self.next_token() != Some(close) {
            child(self)?;
            while self.next_token() == Some(b',') {
                self.at += 1;
                child(self)?;
            }
            if self.next_token() != Some(close) {
                return Err("expected `,` or a closing bracket");
            }
        }
        self.at += 1;
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self) -> Parsed<&'a [u8]> {
        self.at += 1;
        let rest = self.rest();
        let plain = plain_length(rest);
        if rest.get(plain) != Some(&b'"') {
            return self.escaped_string();
        }
        self.at += plain + 1;
        Ok(&rest[..plain])
    }

    #[inline(never)]
    fn escaped_string(&mut self) -> Parsed<&'a [u8]> {
        let mut unescaped = Vec::new();
        loop {
            let rest = self.rest();
            let plain = plain_length(rest);
            self.at += plain;
            if self.eat("\"") {
                unescaped.extend_from_slice(&rest[..plain]);
                return Ok(self.arena.alloc_slice_copy(&unescaped));
            }
            if !self.eat("\\") {
                return Err("a control character inside a string");
            }
            unescaped.extend_from_slice(&rest[..plain]);
            self.at += unescape(self.rest(), &mut unescaped)?;
        }
    }

    fn number(&mut self) -> Parsed<Value<'a>> {
        let start = self.at;
        self.eat("-");
        if !self.eat("0") {
            self.digits()?;
        }
        if self.eat(".") {
            self.digits()?;
        }
        if self.eat("e") || self.eat("E") {
            let _ = self.eat("+") || self.eat("-");
            if self.digits()? > MAX_EXPONENT_DIGITS {
                return Err("an exponent longer than the limit of 9 digits");
            }
        }
        Ok(Value::Number(&self.text[start..self.at]))
    }

    fn digits(&mut self) -> Parsed<usize> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        if count == 0 { Err("expected a digit") } else { Ok(count) }
    }

    #[inline(always)]
    fn next_token(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.rest().starts_with(word.as_bytes());
        self.at += if found { word.len() } else { 0 };
        found
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }
}

/// How many bytes of a string come before a quote, a backslash or a control character.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xFF;
    // Eight bytes at a time: the top bit of each byte that is below `limit` is set.
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let (words, rest) = bytes.as_chunks();
    for (index, word) in words.iter().map(|word| u64::from_le_bytes(*word)).enumerate() {
        let special = below(word, 0x20)
            | below(word ^ (ONES * u64::from(b'"')), 1)
            | below(word ^ (ONES * u64::from(b'\\')), 1);
        if special != 0 {
            return index * 8 + special.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + rest.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | 0..0x20)).count()
}

/// Decodes the escape that follows a backslash, and returns its length.
pub(crate) fn unescape(escape: &[u8], out: &mut Vec<u8>) -> Parsed<usize> {
    let Some(digits) = escape.strip_prefix(b"u") else {
        let index = escape.first().and_then(|code| b"\"\\/bfnrt".iter().position(|known| known == code));
        out.push(b"\"\\/\x08\x0c\n\r\t"[index.ok_or("an unknown escape")?]);
        return Ok(1);
    };
    let high = hex4(digits).ok_or("expected four hexadecimal digits")?;
    let (code, length) = match (high, digits[4..].strip_prefix(b"\\u").and_then(hex4)) {
        (0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) => {
            (0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00), 11)
        }
        _ => (high, 5),
    };
    match char::from_u32(code) {
        Some(character) => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        None => out.extend([0xED, 0x80 | (code >> 6 & 0x3F) as u8, 0x80 | (code & 0x3F) as u8]),
    }
    Ok(length)
}

fn hex4(bytes: &[u8]) -> Option<u32> {
    bytes.get(..4)?.iter().try_fold(0, |code, digit| Some(code << 4 | char::from(*digit).to_digit(16)?))
}
