//! JSON text in one spelling, with its numbers exactly as they were written.

use bumpalo::Bump;

use crate::JsonPath;
use crate::path::{self, Document};
use crate::read::json::Parser;

/// On one line, with its keys sorted. `None` when it is not JSON in UTF-8.
pub fn compact(text: &[u8]) -> Option<String> {
    let arena = Bump::new();
    Parser::strict(&arena).parse(str::from_utf8(text).ok()?.as_bytes()).ok().map(|root| root.to_json())
}

/// The first value that `path` selects: as compact JSON, and as text, which for a string has no quotes.
pub fn select(text: &[u8], path: &JsonPath) -> Option<(String, String)> {
    let arena = Bump::new();
    let root = arena.alloc(Parser::new(&arena).parse(text).ok()?);
    let found = *path::select(std::slice::from_ref(path), Document { root, untyped: false }).first()?;
    let text = found
        .scalar_text()
        .map_or_else(|| found.to_json(), |text| String::from_utf8_lossy(text).into_owned());
    Some((found.to_json(), text))
}

/// What `compact` gave, with a line for each value.
pub fn pretty(compact: &str) -> String {
    let (mut text, mut depth, mut characters) = (String::new(), 0, compact.chars().peekable());
    let new_line = |text: &mut String, depth: usize| text.extend(["\n", &"  ".repeat(depth)]);
    while let Some(next) = characters.next() {
        if matches!(next, '}' | ']') && !text.ends_with(['{', '[']) {
            depth -= 1;
            new_line(&mut text, depth);
        }
        text.push(next);
        match next {
            '"' => {
                while let Some(inside) = characters.next() {
                    text.push(inside);
                    match inside {
                        '\\' => text.extend(characters.next()),
                        '"' => break,
                        _ => {}
                    }
                }
            }
            '{' | '[' if !matches!(characters.peek(), Some('}' | ']')) => {
                depth += 1;
                new_line(&mut text, depth);
            }
            ',' => new_line(&mut text, depth),
            ':' => text.push(' '),
            _ => {}
        }
    }
    text + "\n"
}
