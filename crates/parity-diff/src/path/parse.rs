//! Reads a path's segments and selectors.

use super::{Invalid, Segment, Selector};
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
    /// Reads all of `text` with `read`.
    pub(super) fn whole<T>(text: &'t str, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let mut cursor = Self { text: text.trim_end(), at: 0, depth: 0, saw_root: false };
        let value = read(&mut cursor)?;
        match cursor.rest().chars().next() {
            None => Ok(value),
            Some('-') => Err(cursor.fault("a name with `-` in it is written as `['a-b']`")),
            Some(other) => Err(cursor.fault(format!("unexpected `{other}`"))),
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
        self.blanks();
        self.expect("]", "expected `]` or `,`")?;
        Ok(selectors)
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
                .ok_or_else(|| self.fault("expected a quoted name, an index, `*` or `?`"));
        }
        let end = self.integer()?;
        let step = if self.eat_token(":") { self.integer()? } else { None };
        Ok(Selector::Slice { start, end, step: step.unwrap_or(1) })
    }

    pub(super) fn name(&mut self) -> Parsed<&'t str> {
        if self.rest().starts_with(|first: char| first.is_ascii_digit()) {
            return Err(
                self.fault("an index is written as `[0]`, and a name that begins with a digit as `['0']`")
            );
        }
        match self
            .take(|character| character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii())
        {
            "" => Err(self.fault("expected a name")),
            name => Ok(name),
        }
    }

    fn integer(&mut self) -> Parsed<Option<i64>> {
        self.blanks();
        let text = self.take(|character| character.is_ascii_digit() || character == '-');
        match text.parse::<i64>() {
            _ if text.is_empty() => Ok(None),
            Ok(number) if (-MAX_INDEX..=MAX_INDEX).contains(&number) && number.to_string() == text => {
                Ok(Some(number))
            }
            _ => Err(self.fault_at(self.at - text.len(), format!("`{text}` is not an index"))),
        }
    }

    /// A quoted string, if one begins here.
    pub(super) fn string(&mut self) -> Parsed<Option<Vec<u8>>> {
        let start = self.at;
        let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) else { return Ok(None) };
        let mut bytes = Vec::new();
        loop {
            bytes.extend(self.take(|character| character != '\\' && !quote.starts_with(character)).bytes());
            if self.eat(quote) {
                return Ok(Some(bytes));
            }
            if !self.eat("\\") {
                return Err(self.fault_at(start, "this quote is never closed"));
            }
            if self.eat(quote) {
                bytes.extend(quote.bytes());
            } else {
                let unknown = |_| self.fault("an unknown escape; write a backslash as `\\\\`");
                self.at += json::unescape(self.rest().as_bytes(), &mut bytes).map_err(unknown)?;
            }
        }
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

    pub(super) fn fault(&self, cause: impl Into<String>) -> Invalid {
        self.fault_at(self.at, cause)
    }

    pub(super) fn fault_at(&self, at: usize, cause: impl Into<String>) -> Invalid {
        Invalid { cause: cause.into(), offset: Some(self.text[..at].chars().count()) }
    }
}
