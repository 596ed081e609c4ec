//! Fixed-width records, cut into fields by a layout. Each field that differs in a byte differs in its value too,
//! except for how a sign is written, which is compared once for each column.

mod number;

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::LazyLock;

use super::{Failure, Opened, Property, Subject, damaged, write};

/// Of a line, past which the file cannot be one of such lines.
const MAX_LINE_BYTES: usize = 64 << 20;

/// Code page 037, as Latin-1. No two bytes have one character, so another code page is only shown wrongly.
static EBCDIC: LazyLock<Vec<u8>> = LazyLock::new(|| {
    hex::decode(
        "000102039c09867f978d8e0b0c0d0e0f101112139d8508871819928f1c1d1e1f80818283840a171b88898a8b8c050607\
         909116939495960498999a9b14159e1a20a0e2e4e0e1e3e5e7f1a22e3c282b7c26e9eaebe8edeeefecdf21242a293bac\
         2d2fc2c4c0c1c3c5c7d1a62c255f3e3ff8c9cacbc8cdcecfcc603a2340273d22d8616263646566676869abbbf0fdfeb1\
         b06a6b6c6d6e6f707172aabae6b8c6a4b57e737475767778797aa1bfd0dddeae5ea3a5b7a9a7b6bcbdbe5b5dafa8b4d7\
         7b414243444546474849adf4f6f2f3f57d4a4b4c4d4e4f505152b9fbfcf9faff5cf7535455565758595ab2d4d6d2d3d5\
         30313233343536373839b3dbdcd9da9f",
    )
    .unwrap_or_default()
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FixedLayout {
    /// At least one.
    pub fields: Vec<FixedField>,
    pub is_ebcdic: bool,
    /// Whether a line end follows each record.
    pub has_lines: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FixedField {
    pub name: String,
    /// In bytes, and at least one.
    pub width: usize,
    pub kind: FieldType,
    /// How many of a number's digits follow its point.
    pub scale: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldType {
    Text,
    Zoned,
    Packed,
}

impl FieldType {
    pub const NAMES: [(&str, Self); 3] =
        [("text", Self::Text), ("zoned", Self::Zoned), ("packed", Self::Packed)];
}

/// As YAML.
impl fmt::Display for FixedLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = self.fields.iter().map(|FixedField { name, width, kind, scale }| {
            let kind = FieldType::NAMES[*kind as usize].0;
            format!("{{ name: {name:?}, width: {width}, type: {kind}, scale: {scale} }}")
        });
        let (encoding, fields) = (if self.is_ebcdic { "ebcdic" } else { "ascii" }, Vec::from_iter(fields));
        write!(f, "{{ encoding: {encoding}, lines: {}, fields: [{}] }}", self.has_lines, fields.join(", "))
    }
}

/// How often each spelling was seen, by its subject and its field.
type Spellings = BTreeMap<(Subject, Option<usize>), BTreeMap<&'static str, u64>>;

pub(super) fn open(bytes: impl Read, layout: &FixedLayout) -> Result<Opened<'static>, Failure> {
    let length: usize = layout.fields.iter().map(|field| field.width).sum();
    let keys: Vec<_> = layout.fields.iter().map(|field| write::key(&field.name)).collect();
    let (mut bytes, mut opened, mut spellings) = (BufReader::new(bytes), Opened::default(), Spellings::new());
    let (mut record, mut line, mut first_wrong, mut wrong) = (Vec::new(), Vec::new(), None, 0u64);
    for count in 1u64.. {
        let end = layout.next_record(&mut bytes, length, &mut record)?;
        if record.is_empty() && end.is_none() {
            break;
        }
        let mut saw =
            |subject, field, it| *spellings.entry((subject, field)).or_default().entry(it).or_default() += 1;
        if layout.has_lines {
            saw(Subject::LineEnds, None, end.unwrap_or("none"));
        }
        line.clear();
        let mut rest = &record[..];
        for ((field, key), index) in layout.fields.iter().zip(&keys).zip(0..) {
            line.push(if index == 0 { b'{' } else { b',' });
            line.extend_from_slice(key);
            let value;
            (value, rest) = rest.split_at(field.width.min(rest.len()));
            if let Some((subject, sign)) = layout.write(field, value, &mut line) {
                saw(subject, Some(index), sign);
            }
        }
        if record.len() != length {
            write!(line, r#","_length":{},"_rest":"#, record.len())?;
            write::string(&layout.text(rest), &mut line);
            first_wrong.get_or_insert((count, record.len()));
            wrong += 1;
        }
        line.extend(b"}\n");
        opened.text.push(&line)?;
    }
    opened.properties.extend(first_wrong.map(|(count, found)| {
        let others =
            if wrong > 1 { format!(", and {} more have a wrong length", wrong - 1) } else { String::new() };
        Property::new(
            Subject::WrongLength,
            format!("record {count} has {found} bytes and not {length}{others}"),
        )
    }));
    opened.properties.extend(spellings.into_iter().map(|((subject, field), counts)| {
        let each = counts
            .iter()
            .map(|(it, count)| if counts.len() > 1 { format!("{it} in {count}") } else { (*it).to_owned() });
        let column = field.map(|index| layout.fields[index].name.clone().into());
        Property { column, ..Property::new(subject, Vec::from_iter(each).join(", ")) }
    }));
    Ok(opened)
}

impl FixedLayout {
    /// Returns the line end that follows it, if any.
    fn next_record(
        &self,
        bytes: &mut impl BufRead,
        length: usize,
        record: &mut Vec<u8>,
    ) -> Result<Option<&'static str>, Failure> {
        record.clear();
        // A packed number may hold the bytes that end a line.
        let is_binary = !self.has_lines || self.fields.iter().any(|field| field.kind == FieldType::Packed);
        let least = if is_binary { bytes.take(length as u64).read_to_end(record)? } else { 0 };
        while let (true, block @ [_, ..]) = (self.has_lines, bytes.fill_buf()?) {
            let found = if self.is_ebcdic {
                memchr::memchr2(0x15, 0x25, block)
            } else {
                memchr::memchr(b'\n', block)
            };
            let (taken, end) = (found.unwrap_or(block.len()), found.map(|at| block[at]));
            record.extend_from_slice(&block[..taken]);
            bytes.consume(taken + usize::from(end.is_some()));
            if let Some(end) = end {
                let has_return = record.len() > least && record.pop_if(|last| *last == b'\r').is_some();
                return Ok(Some(
                    ["LF", "CRLF", "NL", "CR and NL"][2 * usize::from(end == 0x15) + usize::from(has_return)],
                ));
            }
            if record.len() > MAX_LINE_BYTES {
                return Err(damaged(io::Error::other(
                    "a line is longer than 64 MiB; if the records have no line ends, give the layout `lines: false`",
                )));
            }
        }
        Ok(None)
    }

    /// Returns how a number's sign is written.
    fn write(&self, field: &FixedField, value: &[u8], out: &mut Vec<u8>) -> Option<(Subject, &'static str)> {
        let number = match field.kind {
            _ if value.len() < field.width => None,
            FieldType::Text => None,
            FieldType::Zoned => number::zoned(&self.text(value)),
            FieldType::Packed => number::packed(value),
        };
        match number {
            Some(number) => return Some(number.write(field.scale, out)),
            None if field.kind == FieldType::Packed => {
                write::string(format!("x'{}'", hex::encode(value)).as_bytes(), out)
            }
            // What is no number must not read as one once it is trimmed.
            None if field.kind == FieldType::Zoned => {
                write::string(&[b"'", &self.text(value)[..], b"'"].concat(), out)
            }
            None => {
                let text = self.text(value);
                write::string(
                    &text[..text.iter().rposition(|byte| *byte != b' ').map_or(0, |last| last + 1)],
                    out,
                );
            }
        }
        None
    }

    fn text<'t>(&self, bytes: &'t [u8]) -> std::borrow::Cow<'t, [u8]> {
        if !self.is_ebcdic {
            return bytes.into();
        }
        bytes
            .iter()
            .map(|byte| char::from(EBCDIC[usize::from(*byte)]))
            .collect::<String>()
            .into_bytes()
            .into()
    }
}
