//! The value of a YAML scalar that has no quotes, by the 1.2 core schema.
//!
//! Many readers, PyYAML among them, follow YAML 1.1. Where they get another value, the node is marked,
//! and equals only a scalar that is written the same way.

use std::sync::LazyLock;

use bumpalo::Bump;
use regex::Regex;

use crate::node::{Node, Value};
use crate::number;

/// Told by its address from a quoted `"<<"`, which is an ordinary key.
pub(super) static MERGE_KEY: &[u8] = b"<<";

/// Strings in 1.2, and booleans in 1.1.
const OLD_BOOLEANS: [&str; 16] =
    ["y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF"];
/// Strings in 1.2, and in 1.1 numbers in base 2, 16, 10 or 60, dates and times.
const OLD_NUMBERS_AND_TIMES: &str = concat!(
    r"[-+]?(?:0b[01_]+|0x[0-9a-fA-F_]+|[0-9][0-9_]*(?::[0-5]?[0-9])*(?:\.[0-9_]*(?:[eE][-+][0-9]+)?)?)",
    r"|[-+]?\.[0-9][0-9_]*(?:[eE][-+][0-9]+)?",
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2}",
    r"|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt]|[ \t]+)[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]*)?",
    r"(?:[ \t]*(?:Z|[-+][0-9]{1,2}(?::[0-9]{2})?))?",
);
/// The decimals that are the same in both. In 1.1 `010` is eight, and `1e3` is a string.
const SHARED_DECIMALS: &str = r"[-+]?(?:[1-9][0-9]*|0*[0-7]|[0-9]*\.[0-9]*(?:[eE][-+][0-9]+)?)";

pub(super) fn read<'a>(text: &str, arena: &'a Bump) -> Node<'a> {
    static PATTERNS: LazyLock<[Option<Regex>; 2]> = LazyLock::new(|| {
        [OLD_NUMBERS_AND_TIMES, SHARED_DECIMALS].map(|text| Regex::new(&format!(r"\A(?:{text})\z")).ok())
    });
    let [old_number_or_time, shared_decimal] = &*PATTERNS;
    let fits = |pattern: &Option<Regex>| pattern.as_ref().is_some_and(|it| it.is_match(text));
    let integer = |prefix, radix| {
        u128::from_str_radix(text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?, radix).ok()
    };
    let (node, is_ambiguous) = match text {
        "" | "~" | "null" | "Null" | "NULL" => (Node::new(Value::Null), false),
        "<<" => (Node::new(Value::String(MERGE_KEY)), false),
        "true" | "True" | "TRUE" => (Node::new(Value::Bool(true)), false),
        "false" | "False" | "FALSE" => (Node::new(Value::Bool(false)), false),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => (Node::number(".inf", arena), false),
        "-.inf" | "-.Inf" | "-.INF" | ".nan" | ".NaN" | ".NAN" => {
            (Node::number(text.to_lowercase(), arena), false)
        }
        _ if number::is_number(text) => (Node::number(text, arena), !fits(shared_decimal)),
        _ => match (integer("0x", 16), integer("0o", 8)) {
            (Some(value), _) => (Node::number(value, arena), false),
            (_, Some(value)) => (Node::number(value, arena), true),
            _ => (Node::text(text, arena), OLD_BOOLEANS.contains(&text) || fits(old_number_or_time)),
        },
    };
    node.is_ambiguous.set(is_ambiguous);
    node
}
