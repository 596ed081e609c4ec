//! Reads a path's segments and selectors.

use super::{Invalid, Segment, Selector, advice};
use crate::node::write_quoted;
use crate::read::json;

/// The largest integer that every JSON reader holds exactly, to which the RFC limits an index.
const MAX_INDEX: i64 = (1 << 53) - 1;

pub(super) type Parsed<T> = Result<T, Invalid>;

pub(super) struct Cursor<'t> {
    text: &'t str,
    pub(super) at: usize,
    /// How many conditions are open.
    pub(super) depth: usize,
    pub(super) saw_root: bool,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, at: 0, depth: 0, saw_root: false }
    }

    /// Reads all of `text` with `read`.
    pub(super) fn whole<T>(text: &'t str, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let mut cursor = Self::new(text);
        let value = read(&mut cursor)?;
        match cursor.rest().trim_start().chars().next() {
            None if cursor.rest().is_empty() => Ok(value),
            None => Err(cursor.fault("a path cannot end in a blank; remove it")),
            Some(other) => Err(cursor.unexpected(format!(
                "unexpected `{other}`; a name with blanks or signs in it is written as `['a b']`"
            ))),
        }
    }

    pub(super) fn segments(&mut self) -> Parsed<Vec<Segment>> {
        let mut segments = Vec::new();
        loop {
            let before = self.at;
            self.blanks();
            let descends = self.eat("..");
            let selectors = if self.eat("[") {
                self.bracketed()?
            } else if descends || self.eat(".") {
                vec![if self.eat("*") { Selector::Wildcard } else { Selector::Name(self.name()?.into()) }]
            } else {
                self.at = before;
                return Ok(segments);
            };
            segments.push(Segment { descends, selectors });
        }
    }

    fn bracketed(&mut self) -> Parsed<Vec<Selector>> {
        let mut selectors = vec![self.selector()?];
        while self.eat_token(",") {
            selectors.push(self.selector()?);
        }
        if self.eat_token("]") { Ok(selectors) } else { Err(self.unexpected("expected `]` or `,`")) }
    }

    fn selector(&mut self) -> Parsed<Selector> {
        if self.eat_token("*") {
            return Ok(Selector::Wildcard);
        }
        if self.eat_token("?") {
            return self.condition().map(Selector::Filter);
        }
        self.blanks();
        if let Some(name) = self.string()? {
            return Ok(Selector::Name(name));
        }
        let start = self.integer()?;
        if !self.eat_token(":") {
            return start
                .map(Selector::Index)
                .ok_or_else(|| self.unexpected(advice::for_selector(self.rest())));
        }
        let end = self.integer()?;
        let step = if self.eat_token(":") { self.integer()? } else { None };
        Ok(Selector::Slice { start, end, step: step.unwrap_or(1) })
    }

    fn name(&mut self) -> Parsed<&'t str> {
        let start = self.at;
        let name = self.take(|it| it.is_ascii_alphanumeric() || it == '_' || !it.is_ascii());
        if !name.starts_with(|first: char| !first.is_ascii_digit()) {
            Err(self.fault_at(start, advice::for_name(&self.text[start..])))
        } else if self.rest().starts_with('-') {
            Err(self.fault("a name with `-` in it is written as `['a-b']`"))
        } else {
            Ok(name)
        }
    }

    fn integer(&mut self) -> Parsed<Option<i64>> {
        self.blanks();
        let text = self.take(|character| character.is_ascii_digit() || "+-.".contains(character));
        match text.parse::<i64>() {
            _ if text.is_empty() => Ok(None),
            Ok(number) if (-MAX_INDEX..=MAX_INDEX).contains(&number) && number.to_string() == text => {
                Ok(Some(number))
            }
            _ => Err(self.fault_at(self.at - text.len(), advice::for_index(text))),
        }
    }

    /// A quoted string, if one begins here.
    pub(super) fn string(&mut self) -> Parsed<Option<Vec<u8>>> {
        let start = self.at;
        let Some(quote) = self.rest().chars().next().filter(|it| matches!(it, '\'' | '"')) else {
            return Ok(None);
        };
        self.at += 1;
        let mut bytes = Vec::new();
        loop {
            bytes.extend(self.take(|it| it >= ' ' && it != '\\' && it != quote).bytes());
            let at = self.at;
            match self.next_char() {
                None => return Err(self.fault_at(start, "this quote is never closed")),
                Some('\\') => self.escape(quote, &mut bytes).map_err(|cause| self.fault_at(at, cause))?,
                Some(end) if end == quote => return Ok(Some(bytes)),
                Some(control) => {
                    let mut escaped = String::new();
                    write_quoted(&[control as u8], '`', &mut escaped);
                    return Err(self.fault_at(at, format!("this control character is written {escaped}")));
                }
            }
        }
    }

    /// Decodes what follows a backslash.
    fn escape(&mut self, quote: char, bytes: &mut Vec<u8>) -> Result<(), String> {
        let start = bytes.len();
        match self.rest().chars().next() {
            Some(own) if own == quote => {
                bytes.push(own as u8);
                self.at += 1;
            }
            Some(other @ ('\'' | '"')) => {
                return Err(format!("`{other}` takes no backslash between `{quote}`s; remove it"));
            }
            first => {
                self.at += json::unescape(self.rest().as_bytes(), bytes).map_err(|_| match first {
                    Some('u' | 'U' | 'x') => r"a code is written with four digits, as in `\u00e9`",
                    _ => r"an unknown escape; write a backslash as `\\`",
                })?;
            }
        }
        let lone = r"this is half of a surrogate pair; write both, as in `\ud83d\ude00`, or select with `*`";
        str::from_utf8(&bytes[start..]).map(drop).map_err(|_| lone.to_owned())
    }

    pub(super) fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.at += character.len_utf8())
    }

    pub(super) fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|character| !wanted(character)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub(super) fn blanks(&mut self) {
        self.take(|character| matches!(character, ' ' | '\t' | '\n' | '\r'));
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Like `eat`, after any blanks.
    pub(super) fn eat_token(&mut self, text: &str) -> bool {
        self.blanks();
        self.eat(text)
    }

    pub(super) fn expect(&mut self, text: &str, cause: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.fault(cause)) }
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// A fault at the next token, with the right spelling if that is a known slip.
    pub(super) fn unexpected(&mut self, otherwise: impl Into<String>) -> Invalid {
        self.blanks();
        self.fault(advice::for_slip(self.rest()).map_or_else(|| otherwise.into(), str::to_owned))
    }

    pub(super) fn fault(&self, cause: impl Into<String>) -> Invalid {
        self.fault_at(self.at, cause)
    }

    pub(super) fn fault_at(&self, at: usize, cause: impl Into<String>) -> Invalid {
        Invalid { cause: cause.into(), offset: Some(self.text[..at].chars().count()) }
    }
}
