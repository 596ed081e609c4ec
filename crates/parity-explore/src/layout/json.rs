//! JSON, and JSON lines.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::{Format, Layout};

/// An array or an object that has not ended yet, or the whole text.
#[derive(Default)]
struct Open {
    start: usize,
    items: Vec<Range<usize>>,
    is_object: bool,
    /// Where the member begins whose value comes next.
    key: Option<usize>,
}

pub(super) fn read(bytes: &[u8]) -> Option<Layout> {
    bytes.trim_ascii_start().first().filter(|first| b"[{".contains(first))?;
    serde_json::Deserializer::from_slice(bytes)
        .into_iter::<IgnoredAny>()
        .try_for_each(|it| it.map(drop))
        .ok()?;
    let mut layout = Layout { format: Format::Json, ..Layout::default() };
    let (mut open, mut at) = (vec![Open::default()], 0);
    while let Some(&byte) = bytes.get(at) {
        let mut start = at;
        at += 1;
        match byte {
            b'[' | b'{' => {
                open.push(Open { start, is_object: byte == b'{', ..Open::default() });
                continue;
            }
            b']' | b'}' => {
                let ended = open.pop()?;
                start = ended.start;
                layout.add_list(ended.items, b",");
            }
            b',' | b':' | b' ' | b'\t' | b'\r' | b'\n' => continue,
            _ => {
                at = end_of_scalar(bytes, start);
                let around = open.last_mut()?;
                let is_key = around.is_object && around.key.is_none();
                layout.add_value(start..at, is_key, if around.is_object { around.items.len() } else { 0 });
                if is_key {
                    around.key = Some(start);
                    continue;
                }
            }
        }
        let around = open.last_mut()?;
        around.items.push(around.key.take().unwrap_or(start)..at);
    }
    layout.add_list(open.pop()?.items, b"\n");
    Some(layout)
}

fn end_of_scalar(bytes: &[u8], start: usize) -> usize {
    let (is_string, mut is_escaped) = (bytes[start] == b'"', false);
    let ends = |byte: &u8| {
        if !is_string {
            return b",[]{}\" \t\r\n".contains(byte);
        }
        let was_escaped = is_escaped;
        is_escaped = *byte == b'\\' && !was_escaped;
        *byte == b'"' && !was_escaped
    };
    bytes[start + 1..]
        .iter()
        .position(ends)
        .map_or(bytes.len(), |length| start + 1 + length + usize::from(is_string))
}
