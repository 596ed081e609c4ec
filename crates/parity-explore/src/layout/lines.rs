//! Plain text as lines of words, and YAML as blocks of lines.

use std::ops::Range;

use super::{Format, Layout, records, split, trimmed};

pub(super) fn read_text(bytes: &[u8]) -> Layout {
    let (mut layout, lines) = (Layout::default(), records(bytes, |byte| byte == b'\n'));
    layout.add_list(lines.clone(), b"\n");
    for line in lines {
        let mut words = split(bytes, line, |byte| byte.is_ascii_whitespace());
        words.retain(|word| !word.is_empty());
        for (column, word) in words.iter().enumerate() {
            let parts = split(bytes, word.clone(), |byte| b"=,;\"(){}".contains(&byte));
            parts
                .into_iter()
                .filter(|part| !part.is_empty())
                .for_each(|part| layout.add_value(part, false, column));
        }
        layout.add_list(words, b" ");
    }
    layout
}

/// A text is YAML if its name says so, or if it has a key and each line has one or is an item.
pub(super) fn read_yaml(bytes: &[u8], name: &str) -> Option<Layout> {
    let mut lines = records(bytes, |byte| byte == b'\n');
    lines.retain(|line| !matches!(bytes[line.clone()].trim_ascii(), [] | [b'#', ..] | b"---"));
    let parts: Vec<_> = lines.iter().map(|line| key_and_value(bytes, line.clone())).collect();
    let is_item = |line: &Range<usize>| bytes[line.clone()].trim_ascii_start().starts_with(b"- ");
    let looks_like_it = parts.iter().any(|(key, _)| key.is_some())
        && lines.iter().zip(&parts).all(|(line, (key, _))| key.is_some() || is_item(line));
    if !(name.ends_with(".yaml") || name.ends_with(".yml") || (looks_like_it && lines.len() > 1)) {
        return None;
    }
    let mut layout = Layout { format: Format::Yaml, ..Layout::default() };
    for (column, (key, value)) in parts.into_iter().enumerate() {
        key.into_iter().for_each(|key| layout.add_value(key, true, column));
        if !value.is_empty() {
            layout.add_value(value, false, column);
        }
    }
    // The blocks that are open, from the outermost: the indent, and the items so far. An item reaches over those in it.
    let mut open: Vec<(usize, Vec<Range<usize>>)> = Vec::new();
    for line in &lines {
        // A list may stand at the indent of its key.
        let indent = 2 * (trimmed(bytes, line.clone()).start - line.start) + usize::from(is_item(line));
        while let Some((_, items)) = open.pop_if(|(own, _)| *own > indent) {
            layout.add_list(items, b"\n");
        }
        if open.last().is_none_or(|(own, _)| *own < indent) {
            open.push((indent, Vec::new()));
        }
        open.last_mut()?.1.push(line.clone());
        open.iter_mut().filter_map(|(_, items)| items.last_mut()).for_each(|item| item.end = line.end);
    }
    open.into_iter().for_each(|(_, items)| layout.add_list(items, b"\n"));
    Some(layout)
}

fn key_and_value(bytes: &[u8], line: Range<usize>) -> (Option<Range<usize>>, Range<usize>) {
    let mut rest = trimmed(bytes, line);
    if bytes[rest.clone()].starts_with(b"- ") {
        rest = trimmed(bytes, rest.start + 2..rest.end);
    }
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    let colon = rest.start + bytes[rest.clone()].iter().take_while(|byte| is_name(byte)).count();
    match &bytes[colon..rest.end] {
        [b':'] | [b':', b' ', ..] if colon > rest.start => {
            (Some(rest.start..colon), trimmed(bytes, colon + 1..rest.end))
        }
        _ => (None, rest),
    }
}
