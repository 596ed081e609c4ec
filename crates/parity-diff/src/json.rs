//! JSON text in one spelling, with its numbers exactly as they were written.

use bumpalo::Bump;

use crate::node::{Node, Value};
use crate::path::{self, Document};
use crate::read::json::Parser;
use crate::{Format, Input, JsonPath, Packing, read};

/// On one line, with its keys sorted. `None` when it is not JSON in UTF-8.
pub fn compact(text: &[u8]) -> Option<String> {
    let arena = Bump::new();
    Parser::strict(&arena).parse(str::from_utf8(text).ok()?.as_bytes()).ok().map(|root| root.to_json())
}

/// Whether both are JSON, and differ at most in how they are spelled.
pub fn are_equal(left: &[u8], right: &[u8]) -> bool {
    let arena = Bump::new();
    let [left, right] = [left, right].map(|text| Parser::strict(&arena).parse(text).ok());
    left.zip(right).is_some_and(|(left, right)| left.is_same(&right))
}

/// What a workbook, an archive or an image holds, with the name of its kind. `None` for anything else.
pub fn of_binary(bytes: &[u8]) -> Option<(&'static str, String)> {
    let input = Input::Bytes(bytes);
    let format = Format::of_content(input)
        .filter(|it| matches!(it, Format::Xlsx | Format::Archive(_) | Format::Image))?;
    let (content, arena) = (input.load_unpacked().ok()?.ok()?, Bump::new());
    let root = read::parse(&content, format, &arena).ok()?;
    let kind = match (format, Packing::of(bytes)) {
        (_, Some(packing)) => packing.name(),
        (Format::Archive(_), None) if read::archive::is_zip(bytes) => "zip",
        _ => format.name(),
    };
    Some((kind, compact(typed(&root, &arena).to_json().as_bytes())?))
}

/// With each value of a type that JSON lacks in a list of its own, so that it equals no string.
fn typed<'n, 'a>(node: &'n Node<'a>, arena: &'a Bump) -> &'n Node<'a> {
    node.children().for_each(|child| _ = typed(child, arena));
    if let (Value::String(text), true) = (node.value(), node.is_ambiguous.get()) {
        node.set(Node::array(vec![Node::text(text, arena)], arena).value());
    }
    node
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
