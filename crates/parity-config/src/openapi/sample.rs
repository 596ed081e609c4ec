//! A value that a schema allows: the one that the description gives, or else a plain one of its type.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::document::Document;
use super::pattern;

/// The content of a file that is uploaded.
pub(super) const FILE_TEXT: &str = "an example file\n";
const MAX_DEPTH: usize = 16;
const MAX_LENGTH: u64 = 4096;
/// What each step counts for, so that work is bounded as size is.
pub(super) const STEP_BYTES: usize = 16;
const FORMATS: [(&str, &str); 15] = [
    ("date", "2024-01-31"),
    ("date-time", "2024-01-31T12:00:00Z"),
    ("time", "12:00:00Z"),
    ("duration", "P1D"),
    ("email", "user@example.com"),
    ("hostname", "example.com"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("uri", "https://example.com/"),
    ("url", "https://example.com/"),
    ("uuid", "3f2b8c1e-5d4a-4b6f-9a7c-0e1d2c3b4a59"),
    ("uuid4", "3f2b8c1e-5d4a-4b6f-9a7c-0e1d2c3b4a59"),
    ("decimal", "1"),
    ("byte", "ZXhhbXBsZQ=="),
    ("binary", FILE_TEXT),
];

/// As a parameter or a field has it.
pub(super) fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A schema, with all that its `$ref` and `allOf` name and one choice of each `oneOf` and `anyOf`.
struct Parts<'a>(Vec<&'a Value>);

impl<'a> Parts<'a> {
    fn all(&self, key: &'a str) -> impl Iterator<Item = &'a Value> {
        self.0.iter().filter_map(move |&part| part.get(key))
    }

    fn get(&self, key: &'a str) -> Option<&'a Value> {
        self.all(key).next()
    }

    fn count(&self, key: &'a str) -> Option<usize> {
        self.get(key)?.as_u64().map(|count| count.min(MAX_LENGTH) as usize)
    }

    fn types(&self) -> impl Iterator<Item = &'a str> {
        let each =
            self.all("type").flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        each.filter_map(Value::as_str)
    }
}

impl<'a> Document<'a> {
    /// The example of a parameter, a media type or a schema.
    pub(super) fn example(&self, node: &'a Value) -> Option<Value> {
        let listed = || match &node["examples"] {
            Value::Object(named) => named.values().find_map(|it| self.resolve(it)?.get("value")),
            list => list.get(0),
        };
        let own = ["example", "x-example"].iter().find_map(|key| node.get(key));
        self.copy(own.or_else(listed).filter(|value| !value.is_null())?)
    }

    /// `outer` has the schemas of the values that this one is inside. `None` when every value would hold itself.
    pub(super) fn sample(&self, schema: &'a Value, outer: &[&'a Value]) -> Option<Value> {
        if outer.len() > MAX_DEPTH || outer.iter().any(|it| std::ptr::eq(*it, schema)) {
            return None;
        }
        let outer = [outer, &[schema]].concat();
        (0..).map_while(|choice| self.parts(schema, choice)).find_map(|parts| {
            let is_nullable =
                || parts.types().any(|it| it == "null") || parts.get("nullable") == Some(&Value::Bool(true));
            self.of_parts(&parts, &outer).or_else(|| is_nullable().then_some(Value::Null))
        })
    }

    fn copy(&self, value: &Value) -> Option<Value> {
        self.spend(0)?;
        self.spend(value.to_string().len()).map(|()| value.clone())
    }

    /// With this choice of its first alternatives, or `None` if there is no such choice.
    fn parts(&self, schema: &'a Value, mut choice: usize) -> Option<Parts<'a>> {
        let (mut parts, mut waiting) = (Vec::<&Value>::new(), vec![schema]);
        while let Some(part) = waiting.pop() {
            self.spend(STEP_BYTES + parts.len())?;
            if parts.iter().any(|known| std::ptr::eq(*known, part)) {
                continue;
            }
            parts.push(part);
            waiting.extend(self.target(part));
            waiting.extend(part["allOf"].as_array().into_iter().flatten().rev());
            for alternatives in ["oneOf", "anyOf"].iter().filter_map(|key| part[key].as_array()) {
                let of_kind =
                    |is_null| alternatives.iter().filter(move |it| (it["type"] == "null") == is_null);
                waiting.push(of_kind(false).chain(of_kind(true)).nth(std::mem::take(&mut choice))?);
            }
        }
        (choice == 0).then_some(Parts(parts))
    }

    fn of_parts(&self, parts: &Parts<'a>, outer: &[&'a Value]) -> Option<Value> {
        let given = parts.get("const").and_then(|it| self.copy(it));
        let given = given.or_else(|| parts.0.iter().find_map(|part| self.example(part))).or_else(|| {
            let allowed = parts.all("enum").filter_map(Value::as_array).flatten();
            self.copy(parts.all("default").chain(allowed).find(|value| !value.is_null())?)
        });
        if given.is_some() {
            return given;
        }
        match parts.types().find(|it| *it != "null") {
            Some("boolean") => Some(Value::Bool(true)),
            Some("integer" | "number") => number(parts),
            Some("file") => Some(FILE_TEXT.into()),
            Some("array") => self.list(parts, outer),
            Some("object") => self.object(parts, outer),
            None if parts.get("properties").is_some() => self.object(parts, outer),
            None if parts.get("items").is_some() => self.list(parts, outer),
            None if parts.types().next().is_some() => Some(Value::Null),
            _ => self.string(parts).map(Value::String),
        }
    }

    fn string(&self, parts: &Parts<'a>) -> Option<String> {
        let least = parts.count("minLength").unwrap_or(0);
        let format = FORMATS.iter().find(|(name, _)| parts.get("format").is_some_and(|it| it == *name));
        let text = match (format, parts.get("pattern").and_then(Value::as_str)) {
            (Some((_, text)), _) => (*text).to_owned(),
            _ if parts.get("contentMediaType").is_some() => FILE_TEXT.to_owned(),
            (None, Some(pattern)) => {
                self.spend(pattern.len()).and_then(|()| pattern::sample(pattern, least))?
            }
            (None, None) => {
                let length = least.max("example".len()).min(parts.count("maxLength").unwrap_or(usize::MAX));
                "example".chars().cycle().take(length).collect()
            }
        };
        self.spend(text.len()).map(|()| text)
    }

    fn list(&self, parts: &Parts<'a>, outer: &[&'a Value]) -> Option<Value> {
        if let Some(tuple) = parts.all("prefixItems").chain(parts.all("items")).find_map(Value::as_array) {
            return tuple.iter().map(|item| self.sample(item, outer)).collect();
        }
        let least = parts.count("minItems").unwrap_or(0);
        let wanted = least.max(1).min(parts.count("maxItems").unwrap_or(usize::MAX));
        let item = parts.get("items").unwrap_or(&Value::Null);
        let items = Vec::from_iter((0..wanted).map_while(|_| self.sample(item, outer)));
        (items.len() >= least).then_some(Value::Array(items))
    }

    /// The outermost one has its optional properties too, since a body of only those would otherwise be empty.
    fn object(&self, parts: &Parts<'a>, outer: &[&'a Value]) -> Option<Value> {
        let required = parts.all("required").filter_map(Value::as_array).flatten().filter_map(Value::as_str);
        let required = BTreeSet::from_iter(required);
        self.spend(required.iter().map(|name| name.len() + 1).sum())?;
        let properties = || parts.all("properties").filter_map(Value::as_object);
        let has = |schema: &'a Value, flag: &str| {
            schema[flag] == true || self.resolve(schema).is_some_and(|it| it[flag] == true)
        };
        let mut object = Map::new();
        for name in required {
            let schema = properties().find_map(|it| it.get(name)).unwrap_or(&Value::Null);
            if !has(schema, "readOnly") {
                object.insert(name.to_owned(), self.sample(schema, outer)?);
            }
        }
        // With `oneOf`, the optional ones may exclude each other.
        let takes_optional = outer.len() == 1 && parts.get("oneOf").is_none();
        let room = parts.count("maxProperties").unwrap_or(usize::MAX);
        for (name, schema) in properties().flatten().take_while(|_| takes_optional) {
            if self.spend(name.len() + 1).is_none() || object.len() >= room {
                break;
            }
            if !object.contains_key(name) && !has(schema, "readOnly") && !has(schema, "deprecated") {
                object.extend(self.sample(schema, outer).map(|value| (name.clone(), value)));
            }
        }
        Some(Value::Object(object))
    }
}

/// 1, or a whole number near it, or else the middle of its range.
fn number(parts: &Parts<'_>) -> Option<Value> {
    let bound = |plain: &'static str, exclusive: &'static str, absent: f64| match parts.get(exclusive) {
        Some(Value::Number(bound)) => (bound.as_f64().unwrap_or(absent), true),
        flag => {
            (parts.get(plain).and_then(Value::as_f64).unwrap_or(absent), flag == Some(&Value::Bool(true)))
        }
    };
    let (low, excludes_low) = bound("minimum", "exclusiveMinimum", f64::MIN);
    let (high, excludes_high) = bound("maximum", "exclusiveMaximum", f64::MAX);
    let step = parts.get("multipleOf").and_then(Value::as_f64).filter(|step| *step > 0.0).unwrap_or(1.0);
    let near = (1.0_f64.max(low).min(high) / step).ceil();
    let is_allowed = |value: &f64| {
        (low..=high).contains(value) && !(excludes_low && *value == low) && !(excludes_high && *value == high)
    };
    let value = [near * step, (near + 1.0) * step, (near - 1.0) * step, low.midpoint(high)]
        .into_iter()
        .find(is_allowed)?;
    Some(if value.fract() == 0.0 && value.abs() < 1e18 {
        Value::from(value as i64)
    } else {
        Value::from(value)
    })
}
