//! TOML as its value. An integer is not a float, and a date is not a string.

use bumpalo::Bump;
use toml::de::{DeTable, DeValue};

use super::{Unreadable, responses, utf8};
use crate::node::{Node, Value};

pub(super) fn read<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let document = DeTable::parse(utf8(text)?)
        .map_err(|error| Unreadable::at(text, error.span().map_or(0, |span| span.start), error.message()))?;
    let root = table(document.get_ref(), 0, arena)?;
    responses::mark_whole_floats(&root, arena);
    Ok(root)
}

fn table<'a>(table: &DeTable<'_>, depth: usize, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let members = table.iter().map(|(key, it)| {
        Ok((arena.alloc_str(key.get_ref()).as_bytes(), value(it.get_ref(), depth + 1, arena)?))
    });
    Ok(Node::object(members.collect::<Result<_, Unreadable>>()?, arena))
}

fn value<'a>(written: &DeValue<'_>, depth: usize, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    Ok(match written {
        _ if depth > super::MAX_DEPTH => return Err(Unreadable::too_deep(super::MAX_DEPTH)),
        DeValue::String(text) => Node::text(text.as_bytes(), arena),
        DeValue::Integer(integer) => {
            let number = i128::from_str_radix(integer.as_str(), integer.radix());
            Node::number(number.map_err(|_| Unreadable::new("an integer that is too large"))?, arena)
        }
        DeValue::Float(float) => Node::number(float.as_str().trim_start_matches('+'), arena),
        DeValue::Boolean(value) => Node::new(Value::Bool(*value)),
        DeValue::Datetime(datetime) => {
            let mut datetime = *datetime;
            if let Some(time) = &mut datetime.time {
                (time.second, time.nanosecond) =
                    (time.second.or(Some(0)), time.nanosecond.filter(|it| *it > 0));
            }
            Node::unquoted(datetime.to_string().replace("+00:00", "Z"), arena)
        }
        DeValue::Array(items) => {
            let items = items.iter().map(|item| value(item.get_ref(), depth + 1, arena));
            Node::array(items.collect::<Result<_, _>>()?, arena)
        }
        DeValue::Table(inner) => table(inner, depth, arena)?,
    })
}
