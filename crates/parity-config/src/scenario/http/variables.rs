//! The `${NAME}` in a request, which stands for a saved value or for one of the case's variables.

use super::{Body, Pairs, Part, Request, ResponseExpect};
use crate::scenario::InputContent;

#[derive(Debug, Clone)]
pub struct Value {
    pub text: String,
    /// What takes the place of a JSON string that is only the variable.
    pub json: String,
}

impl Value {
    /// Text that JSON reads as a number, a truth value or null is one.
    pub fn of_text(text: &str) -> Self {
        let is_typed = !text.starts_with(['"', '[', '{'])
            && parity_diff::json::compact(text.as_bytes()).is_some_and(|json| json == text);
        Self { text: text.to_owned(), json: if is_typed { text.to_owned() } else { quoted(text) } }
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `None` leaves the variable as it is written.
type Lookup<'a> = &'a mut dyn FnMut(&str) -> Option<Value>;

impl Request {
    /// With each variable that `value_of` knows in its place.
    #[must_use]
    pub fn filled(&self, value_of: Lookup<'_>) -> Self {
        let body = match &self.body {
            Body::None => Body::None,
            Body::Json(json) => Body::Json(fill(json, true, value_of)),
            Body::Form(fields) => Body::Form(fill_pairs(fields, value_of)),
            Body::Raw(content) => Body::Raw(fill_content(content, value_of)),
            Body::Multipart(parts) => {
                let each = parts.iter().map(|part| Part {
                    content: fill_content(&part.content, value_of),
                    filename: part.filename.as_ref().map(|name| fill(name, false, value_of)),
                    ..part.clone()
                });
                Body::Multipart(each.collect())
            }
        };
        Self {
            path: fill(&self.path, false, value_of),
            query: fill_pairs(&self.query, value_of),
            headers: fill_pairs(&self.headers, value_of),
            body,
            ..self.clone()
        }
    }

    /// The names that it needs in order to be sent.
    pub fn variables(&self) -> Vec<String> {
        names_in(|note| _ = self.filled(note))
    }
}

impl ResponseExpect {
    #[must_use]
    pub fn filled(&self, value_of: Lookup<'_>) -> Self {
        let mut texts = |texts: &[String]| texts.iter().map(|text| fill(text, false, value_of)).collect();
        let (contains, lacks) = (texts(&self.contains), texts(&self.lacks));
        Self { status: self.status, headers: fill_pairs(&self.headers, value_of), contains, lacks }
    }

    pub fn variables(&self) -> Vec<String> {
        names_in(|note| _ = self.filled(note))
    }
}

fn names_in(fill: impl FnOnce(Lookup<'_>)) -> Vec<String> {
    let mut names = Vec::new();
    fill(&mut |name| {
        names.push(name.to_owned());
        None
    });
    names
}

pub(super) fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn fill_pairs(pairs: &Pairs, value_of: Lookup<'_>) -> Pairs {
    pairs.iter().map(|(name, value)| (name.clone(), fill(value, false, value_of))).collect()
}

fn fill_content(content: &InputContent, value_of: Lookup<'_>) -> InputContent {
    match content {
        InputContent::Text(text) => InputContent::Text(fill(text, false, value_of)),
        other => other.clone(),
    }
}

fn fill(mut text: &str, is_json: bool, value_of: Lookup<'_>) -> String {
    let mut filled = String::new();
    while let Some((before, after)) = text.split_once("${") {
        let plain = before.strip_suffix('$');
        filled += plain.unwrap_or(before);
        let reference = after.split_once('}').filter(|(name, _)| plain.is_none() && is_name(name));
        let Some((value, rest)) = reference.and_then(|(name, rest)| Some((value_of(name)?, rest))) else {
            filled += "${";
            text = after;
            continue;
        };
        let opens_string = before.ends_with('"') && !before.ends_with("\\\"");
        text = match rest.strip_prefix('"') {
            Some(rest) if is_json && opens_string && !rest.starts_with(':') => {
                filled.pop();
                filled += &value.json;
                rest
            }
            _ if is_json => {
                let quoted = quoted(&value.text);
                filled += &quoted[1..quoted.len() - 1];
                rest
            }
            _ => {
                filled += &value.text;
                rest
            }
        };
    }
    filled + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_keeps_its_type_only_where_it_is_a_whole_json_value() {
        let value_of = &mut |name: &str| Some(Value::of_text(if name == "n" { "7" } else { "a\"b" }));
        assert_eq!(
            fill(r##"{"${n}":["${n}","#${n}","\"${n}","${s}","${s}${n}","$${n}","${}"]}"##, true, value_of),
            r##"{"7":[7,"#7","\"7","a\"b","a\"b7","${n}","${}"]}"##
        );
    }
}
