//! Structured data with nothing lost: numbers as written, repeated keys, lone surrogates.

use std::fmt::Write;
use std::hash::{Hash, Hasher};

use crate::number::Decimal;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    /// UTF-8, except that a lone surrogate keeps its three bytes.
    String(&'a [u8]),
    Array(&'a [Value<'a>]),
    /// Sorted by key. Members with the same key keep their order.
    Object(&'a [(&'a [u8], Value<'a>)]),
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Number(left), Self::Number(right)) => {
                left == right || Decimal::parse(left) == Decimal::parse(right)
            }
            (Self::String(left), Self::String(right)) => left == right,
            (Self::Array(left), Self::Array(right)) => left == right,
            (Self::Object(left), Self::Object(right)) => left == right,
            _ => false,
        }
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Null => {}
            Self::Bool(value) => value.hash(state),
            Self::Number(text) => Decimal::parse(text).hash(state),
            Self::String(text) => text.hash(state),
            Self::Array(items) => items.hash(state),
            Self::Object(members) => members.hash(state),
        }
    }
}

impl Value<'_> {
    pub(crate) fn to_json(self) -> String {
        let mut json = String::new();
        self.write(&mut json);
        json
    }

    fn write(self, json: &mut String) {
        match self {
            Self::Null => json.push_str("null"),
            Self::Bool(value) => json.push_str(if value { "true" } else { "false" }),
            Self::Number(text) => json.push_str(text),
            Self::String(text) => write_quoted(text, '"', json),
            Self::Array(items) => {
                json.push('[');
                for (index, item) in items.iter().enumerate() {
                    json.push_str(if index > 0 { "," } else { "" });
                    item.write(json);
                }
                json.push(']');
            }
            Self::Object(members) => {
                json.push('{');
                for (index, (key, value)) in members.iter().enumerate() {
                    json.push_str(if index > 0 { "," } else { "" });
                    write_quoted(key, '"', json);
                    json.push(':');
                    value.write(json);
                }
                json.push('}');
            }
        }
    }
}

/// Writes a string literal as JSON and JSONPath both read it.
pub(crate) fn write_quoted(mut text: &[u8], quote: char, out: &mut String) {
    out.push(quote);
    while let Some(chunk) = text.utf8_chunks().next() {
        for character in chunk.valid().chars() {
            match character {
                '\n' => out.push_str("\\n"),
                '\r' => out.push_str("\\r"),
                '\t' => out.push_str("\\t"),
                '\0'..' ' => drop(write!(out, "\\u{:04x}", character as u32)),
                _ if character == quote || character == '\\' => out.extend(['\\', character]),
                _ => out.push(character),
            }
        }
        text = match &text[chunk.valid().len()..] {
            [0xED, high, low, rest @ ..] => {
                let _ =
                    write!(out, "\\u{:04x}", 0xD000 | u32::from(high & 0x3F) << 6 | u32::from(low & 0x3F));
                rest
            }
            [byte, rest @ ..] => {
                let _ = write!(out, "\\x{byte:02X}");
                rest
            }
            [] => &[],
        };
    }
    out.push(quote);
}
