//! Reads the formats that have one record on each line.

use bumpalo::Bump;

use super::{Unreadable, is_blank, json, lines};
use crate::node::{Node, Value};

pub(super) fn read<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    Ok(Node::array(lines(text).map(|line| Node::new(Value::String(line))).collect(), arena))
}

pub(super) fn read_json<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let mut parser = json::Parser::new(arena);
    let filled = lines(text).enumerate().filter(|(_, line)| !is_blank(line));
    let records = filled.map(|(index, line)| parser.parse(line).map_err(|fault| fault.after_lines(index)));
    Ok(Node::array(records.collect::<Result<_, _>>()?, arena))
}
