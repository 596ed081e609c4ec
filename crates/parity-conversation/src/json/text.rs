//! Reads and writes the text of a [`Json`].

use std::fmt;

use serde::de::IgnoredAny;

use super::Json;

const MAX_DEPTH: usize = 200;

impl Json {
    /// `None` also for what it could not hold whole: a repeated key, half of a surrogate pair, or very deep nesting.
    pub fn parse(mut text: &str) -> Option<Self> {
        serde_json::from_str::<IgnoredAny>(text).ok()?;
        value(&mut text, 0)
    }
}

/// The text is known to be valid, so the separators need no checking.
fn value(rest: &mut &str, depth: usize) -> Option<Json> {
    let first = next_token(rest).filter(|_| depth < MAX_DEPTH)?;
    if first == b'"' {
        return string(rest).map(Json::Text);
    }
    if !b"[{".contains(&first) {
        let word;
        (word, *rest) = rest.split_at(rest.find([',', ']', '}']).unwrap_or(rest.len()));
        return Some(match word.trim_ascii_end() {
            "null" => Json::Null,
            "true" => Json::Bool(true),
            "false" => Json::Bool(false),
            number => Json::Number(number.to_owned()),
        });
    }
    *rest = &rest[1..];
    let (mut items, mut members) = (Vec::new(), Vec::new());
    while !b"]}".contains(&next_token(rest)?) {
        match first {
            b'[' => items.push(value(rest, depth + 1)?),
            _ => members.push((string(rest)?, value(rest, depth + 1)?)),
        }
    }
    *rest = &rest[1..];
    let mut keys: Vec<_> = members.iter().map(|(key, _)| key).collect();
    keys.sort_unstable();
    let has_repeats = keys.windows(2).any(|pair| pair[0] == pair[1]);
    (!has_repeats).then_some(if first == b'[' { Json::List(items) } else { Json::Object(members) })
}

fn next_token(rest: &mut &str) -> Option<u8> {
    *rest = &rest[rest.bytes().position(|byte| !b",: \t\r\n".contains(&byte))?..];
    rest.bytes().next()
}

fn string(rest: &mut &str) -> Option<String> {
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
    let text = strings.next()?.ok()?;
    *rest = &rest[strings.byte_offset()..];
    Some(text)
}

/// On one line.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::with_capacity(256);
        write(self, &mut bytes).map_err(|_| fmt::Error)?;
        f.write_str(str::from_utf8(&bytes).map_err(|_| fmt::Error)?)
    }
}

fn write(json: &Json, out: &mut Vec<u8>) -> serde_json::Result<()> {
    match json {
        Json::Null => out.extend(b"null"),
        Json::Bool(value) => serde_json::to_writer(out, value)?,
        Json::Number(number) => out.extend(number.as_bytes()),
        Json::Text(text) => serde_json::to_writer(out, text)?,
        Json::List(items) => {
            out.push(b'[');
            for (at, item) in items.iter().enumerate() {
                out.extend((at > 0).then_some(b','));
                write(item, out)?;
            }
            out.push(b']');
        }
        Json::Object(members) => {
            out.push(b'{');
            for (at, (key, value)) in members.iter().enumerate() {
                out.extend((at > 0).then_some(b','));
                serde_json::to_writer(&mut *out, key)?;
                out.push(b':');
                write(value, out)?;
            }
            out.push(b'}');
        }
    }
    Ok(())
}
