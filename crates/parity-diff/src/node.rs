//! Structured data with nothing lost (numbers as written, repeated keys, lone surrogates), and the
//! marks that rules leave on it.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Write;

use bumpalo::Bump;

/// A rule's place in the list of rules that a comparison was given.
pub(crate) type RuleIndex = u16;
pub(crate) type Member<'a> = (&'a [u8], Node<'a>);

#[derive(Debug, Clone)]
pub(crate) struct Node<'a> {
    value: Cell<Value<'a>>,
    pub(crate) mode: Cell<Mode>,
    pub(crate) ignored_by: Cell<Option<RuleIndex>>,
    /// For an identifier under `rename`, its number among both sides' identifiers.
    pub(crate) id: Cell<Option<u32>>,
    pub(crate) replaced: Cell<Option<&'a Replaced<'a>>>,
    /// Whether some readers get another value, as YAML 1.1 does for `yes`, and a typed client for `42.0`.
    pub(crate) is_ambiguous: Cell<bool>,
    /// Whether its key is more than the string that names it: a YAML tag, a key of another type, or an ambiguous one.
    pub(crate) has_special_key: bool,
    /// Whether it stands in a column whose numbers are written as `1.234,5`.
    pub(crate) has_decimal_comma: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    /// Any bytes. A lone surrogate keeps its three.
    String(&'a [u8]),
    Array(&'a [Node<'a>]),
    /// Sorted by key. Members with the same key keep their order.
    Object(&'a [Member<'a>]),
}

/// How a node is compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    Exact,
    /// The number tells apart the shapes that one mask accepts.
    Masked(RuleIndex, u8),
    Near(RuleIndex),
    Similar(RuleIndex),
    Renamed(RuleIndex),
    Unordered(RuleIndex),
    Interleaved(RuleIndex),
}

/// A rule that replaced a node's value, and a hash of what stood there.
#[derive(Debug)]
pub(crate) struct Replaced<'a> {
    pub(crate) rule: RuleIndex,
    pub(crate) original: u64,
    pub(crate) earlier: Option<&'a Replaced<'a>>,
}

impl<'a> Node<'a> {
    pub(crate) fn new(value: Value<'a>) -> Self {
        Self {
            value: Cell::new(value),
            mode: Cell::new(Mode::Exact),
            ignored_by: Cell::new(None),
            id: Cell::new(None),
            replaced: Cell::new(None),
            is_ambiguous: Cell::new(false),
            has_special_key: false,
            has_decimal_comma: false,
        }
    }

    pub(crate) fn cell(value: Value<'a>, has_decimal_comma: bool) -> Self {
        Self { has_decimal_comma, ..Self::new(value) }
    }

    pub(crate) fn text(text: impl AsRef<[u8]>, arena: &'a Bump) -> Self {
        Self::new(Value::String(arena.alloc_slice_copy(text.as_ref())))
    }

    /// A value of a type that JSON lacks, such as a date. It equals no string, and is shown without quotes.
    pub(crate) fn unquoted(text: impl AsRef<[u8]>, arena: &'a Bump) -> Self {
        Self { is_ambiguous: Cell::new(true), ..Self::text(text, arena) }
    }

    pub(crate) fn number(number: impl ToString, arena: &'a Bump) -> Self {
        Self::new(Value::Number(arena.alloc_str(&number.to_string())))
    }

    pub(crate) fn array(items: Vec<Self>, arena: &'a Bump) -> Self {
        Self::new(Value::Array(arena.alloc_slice_fill_iter(items)))
    }

    pub(crate) fn object(mut members: Vec<Member<'a>>, arena: &'a Bump) -> Self {
        members.sort_by_key(|(key, _)| *key);
        Self::new(Value::Object(arena.alloc_slice_fill_iter(members)))
    }

    pub(crate) fn value(&self) -> Value<'a> {
        self.value.get()
    }

    pub(crate) fn set(&self, value: Value<'a>) {
        self.value.set(value);
    }

    pub(crate) fn replace(&self, value: Value<'a>, replaced: &'a Replaced<'a>) {
        self.value.set(value);
        self.is_ambiguous.set(false);
        self.replaced.set(Some(replaced));
    }

    /// Makes it a number that equals only those which are spelled the same.
    pub(crate) fn keep_spelling(&self, number: &'a str) {
        self.value.set(Value::Number(number));
        self.is_ambiguous.set(true);
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.ignored_by.get().is_none()
    }

    /// `NaN` and the infinities are signs of a fault, so no rule for numbers takes them for one.
    pub(crate) fn is_finite_number(&self) -> bool {
        matches!(self.value(), Value::Number(text) if crate::number::is_number(text))
    }

    pub(crate) fn items(&self) -> &'a [Node<'a>] {
        if let Value::Array(items) = self.value() { items } else { &[] }
    }

    pub(crate) fn members(&self) -> &'a [Member<'a>] {
        if let Value::Object(members) = self.value() { members } else { &[] }
    }

    /// The items of an array, or the values of an object.
    pub(crate) fn children(&self) -> impl Iterator<Item = &'a Node<'a>> + use<'a> {
        self.items().iter().chain(self.members().iter().map(|(_, child)| child))
    }

    pub(crate) fn kept_children(&self) -> impl Iterator<Item = &'a Node<'a>> + use<'a> {
        self.children().filter(|child| child.is_kept())
    }

    pub(crate) fn get(&self, key: &[u8]) -> Option<&'a Node<'a>> {
        self.members().iter().rfind(|(name, _)| *name == key).map(|(_, child)| child)
    }

    /// A string's bytes, or a number as it was written.
    pub(crate) fn scalar_text(&self) -> Option<&'a [u8]> {
        match self.value() {
            Value::String(text) => Some(text),
            Value::Number(text) => Some(text.as_bytes()),
            _ => None,
        }
    }

    /// Its text as a number is usually written, if it is one.
    pub(crate) fn number_text(&self) -> Option<Cow<'a, [u8]>> {
        crate::number::as_usual(self.scalar_text()?, self.has_decimal_comma)
    }

    /// Whether it reads as a number to calculate with.
    pub(crate) fn is_decimal(&self) -> bool {
        self.number_text().is_some_and(|text| crate::number::is_decimal(&text))
    }

    pub(crate) fn decimal(&self) -> Option<bigdecimal::BigDecimal> {
        crate::number::decimal(&self.number_text()?)
    }

    /// Whether the rules left anything of this node to compare.
    pub(crate) fn has_content(&self) -> bool {
        self.is_kept() && (self.children().next().is_none() || self.children().any(Node::has_content))
    }

    /// Compact JSON, without what is ignored inside the node.
    pub(crate) fn to_json(&self) -> String {
        let mut json = String::new();
        self.write(&mut json);
        json
    }

    /// Like `to_json`, but an ambiguous string has no quotes, so that it can be told from one that has.
    pub(crate) fn to_shown(&self) -> Vec<u8> {
        match self.scalar_text() {
            Some(text) if self.is_ambiguous.get() => text.to_vec(),
            _ => self.to_json().into_bytes(),
        }
    }

    fn write(&self, json: &mut String) {
        match self.value() {
            Value::Null => json.push_str("null"),
            Value::Bool(value) => json.push_str(if value { "true" } else { "false" }),
            Value::Number(text) => json.push_str(text),
            Value::String(text) => write_quoted(text, '"', json),
            Value::Array(_) => {
                json.push('[');
                for (index, item) in self.kept_children().enumerate() {
                    json.push_str(if index > 0 { "," } else { "" });
                    item.write(json);
                }
                json.push(']');
            }
            Value::Object(members) => {
                json.push('{');
                for (index, (key, value)) in members.iter().filter(|(_, value)| value.is_kept()).enumerate() {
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
                '\0'..' ' => _ = write!(out, "\\u{:04x}", character as u32),
                _ if character == quote || character == '\\' => out.extend(['\\', character]),
                _ => out.push(character),
            }
        }
        text = match &text[chunk.valid().len()..] {
            [0xED, high @ 0xA0..=0xBF, low @ 0x80..=0xBF, rest @ ..] => {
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

impl Node<'_> {
    /// Whether the two are equal with no rule applied.
    pub(crate) fn is_same(&self, other: &Node<'_>) -> bool {
        self.plain_form() == other.plain_form()
    }

    /// Bytes that are equal exactly when two nodes are the same.
    pub(crate) fn plain_form(&self) -> Vec<u8> {
        let mut form = Vec::new();
        self.write_plain(&mut form);
        form
    }

    fn write_plain(&self, out: &mut Vec<u8>) {
        let tagged = |tag: u8, bytes: &[u8], out: &mut Vec<u8>| {
            out.extend([tag].iter().chain(&bytes.len().to_le_bytes()).chain(bytes));
        };
        match self.value() {
            Value::Null => out.push(b'n'),
            Value::Bool(value) => out.push(if value { b't' } else { b'f' }),
            Value::Number(text) if self.is_ambiguous.get() => tagged(b'D', text.as_bytes(), out),
            Value::Number(text) => {
                out.push(b'd');
                crate::number::write_canonical(text, out);
            }
            Value::String(text) => tagged(if self.is_ambiguous.get() { b'?' } else { b's' }, text, out),
            Value::Array(items) => {
                out.push(b'[');
                items.iter().for_each(|item| item.write_plain(out));
            }
            Value::Object(members) => {
                out.push(b'{');
                for (key, value) in members {
                    tagged(if value.has_special_key { b'!' } else { b'k' }, key, out);
                    value.write_plain(out);
                }
            }
        }
        out.push(b';');
    }
}
