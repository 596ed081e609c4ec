//! Parses JSON without losing anything. General parsers round numbers and drop repeated keys,
//! either of which would make different documents equal.

use bumpalo::Bump;

use crate::value::Value;

const MAX_DEPTH: usize = 256;
const MAX_EXPONENT_DIGITS: usize = 9;

#[derive(Debug, thiserror::Error)]
#[error("{cause} at line {line}, column {column}")]
pub(crate) struct SyntaxError {
    cause: &'static str,
    line: usize,
    column: usize,
}

pub(crate) fn parse<'a>(bytes: &'a [u8], arena: &'a Bump) -> Result<Value<'a>, SyntaxError> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let locate = |cause, at: usize| {
        let line_start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1);
        let line = memchr::memchr_iter(b'\n', &bytes[..at]).count() + 1;
        SyntaxError {
            cause,
            line,
            column: String::from_utf8_lossy(&bytes[line_start..at]).chars().count() + 1,
        }
    };
    let text =
        str::from_utf8(bytes).map_err(|error| locate("a byte that is not UTF-8", error.valid_up_to()))?;
    let mut parser = Parser { text, at: 0, arena, items: Vec::new(), members: Vec::new() };
    parser.document().map_err(|cause| {
        locate(
            if parser.at >= bytes.len() { "the text ends too soon" } else { cause },
            parser.at.min(bytes.len()),
        )
    })
}

type Parsed<T> = Result<T, &'static str>;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    arena: &'a Bump,
    /// The children of all the arrays and objects that are open.
    items: Vec<Value<'a>>,
    members: Vec<(&'a [u8], Value<'a>)>,
}

impl<'a> Parser<'a> {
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
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ if self.eat("null") => Ok(Value::Null),
            _ if self.eat("true") => Ok(Value::Bool(true)),
            _ if self.eat("false") => Ok(Value::Bool(false)),
            _ => Err("expected a value"),
        }
    }

    fn array(&mut self, depth: usize) -> Parsed<Value<'a>> {
        let first = self.items.len();
        self.children(b']', |parser| {
            let item = parser.value(depth + 1)?;
            parser.items.push(item);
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
            let value = parser.value(depth + 1)?;
            parser.members.push((key, value));
            Ok(())
        })?;
        self.members[first..].sort_by_key(|(key, _)| *key);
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

    fn string(&mut self) -> Parsed<&'a [u8]> {
        self.at += 1;
        let mut unescaped = Vec::new();
        loop {
            let rest = self.rest();
            let plain =
                rest.iter().position(|byte| matches!(byte, b'"' | b'\\' | 0..0x20)).unwrap_or(rest.len());
            self.at += plain;
            if self.eat("\"") {
                if unescaped.is_empty() {
                    return Ok(&rest[..plain]);
                }
                unescaped.extend_from_slice(&rest[..plain]);
                return Ok(self.arena.alloc_slice_copy(&unescaped));
            }
            if !self.eat("\\") {
                return Err("a control character inside a string");
            }
            unescaped.extend_from_slice(&rest[..plain]);
            self.escape(&mut unescaped)?;
        }
    }

    fn escape(&mut self, out: &mut Vec<u8>) -> Parsed<()> {
        if !self.eat("u") {
            let index =
                self.rest().first().and_then(|code| b"\"\\/bfnrt".iter().position(|known| known == code));
            out.push(b"\"\\/\x08\x0c\n\r\t"[index.ok_or("an unknown escape")?]);
            self.at += 1;
            return Ok(());
        }
        let mut code = hex4(self.rest()).ok_or("expected four hexadecimal digits")?;
        self.at += 4;
        if let (0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) =
            (code, self.rest().strip_prefix(b"\\u").and_then(hex4))
        {
            code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
            self.at += 6;
        }
        match char::from_u32(code) {
            Some(character) => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            None => out.extend([0xED, 0x80 | (code >> 6 & 0x3F) as u8, 0x80 | (code & 0x3F) as u8]),
        }
        Ok(())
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

    fn next_token(&mut self) -> Option<u8> {
        self.at += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')).count();
        self.rest().first().copied()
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

fn hex4(bytes: &[u8]) -> Option<u32> {
    bytes.get(..4)?.iter().try_fold(0, |code, digit| Some(code << 4 | char::from(*digit).to_digit(16)?))
}
