//! Visits the strings and numbers of a JSON text, and keeps its order and its numbers as they are.

pub(crate) enum Step {
    Key(String),
    Index(usize),
}

pub(crate) struct Scalar<'a> {
    pub(crate) path: &'a [Step],
    /// A string has no quotes.
    pub(crate) text: &'a str,
    pub(crate) is_string: bool,
}

impl Scalar<'_> {
    /// From the innermost.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.path.iter().rev().filter_map(|step| if let Step::Key(key) = step { Some(&**key) } else { None })
    }

    /// The selectors of the object or the list that it is in.
    pub(crate) fn holder(&self) -> String {
        Scalar { path: self.path.split_last().map_or(&[], |(_, above)| above), ..*self }.selectors()
    }

    /// What follows `$` in its JSONPath.
    pub(crate) fn selectors(&self) -> String {
        let each = self.path.iter().map(|step| match step {
            Step::Key(key) => member(key),
            Step::Index(index) => format!("[{index}]"),
        });
        each.collect()
    }
}

/// The JSONPath selector for a key.
pub(crate) fn member(key: &str) -> String {
    let is_plain = key.starts_with(|it: char| it.is_ascii_alphabetic())
        && key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if is_plain { format!(".{key}") } else { format!("[{}]", quoted(key)) }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// On one line, with the string that `replace` gives in a scalar's place. `None` unless it is JSON.
pub(crate) fn rewrite(json: &str, replace: &mut dyn FnMut(&Scalar<'_>) -> Option<String>) -> Option<String> {
    parity_diff::json::compact(json.as_bytes())?;
    let (mut written, mut path, mut rest, mut is_key) = (String::new(), Vec::new(), json.trim_start(), false);
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        if next == '"' {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            let text = strings.next()?.ok()?;
            length = strings.byte_offset();
            if std::mem::take(&mut is_key) {
                written += &quoted(&text).replace("${", "$${");
                *path.last_mut()? = Step::Key(text);
            } else {
                written +=
                    &quoted(&replace(&Scalar { path: &path, text: &text, is_string: true }).unwrap_or(text));
            }
        } else if next == '-' || next.is_ascii_digit() {
            length =
                rest.find(|it: char| !it.is_ascii_digit() && !"+-.eE".contains(it)).unwrap_or(rest.len());
            let text = &rest[..length];
            let replaced = replace(&Scalar { path: &path, text, is_string: false });
            written += &replaced.map_or_else(|| text.to_owned(), |it| quoted(&it));
        } else {
            match next {
                '{' => path.push(Step::Key(String::new())),
                '[' => path.push(Step::Index(0)),
                '}' | ']' => _ = path.pop(),
                _ => {}
            }
            if let (',', Some(Step::Index(index))) = (next, path.last_mut()) {
                *index += 1;
            }
            is_key = ['{', ','].contains(&next) && matches!(path.last(), Some(Step::Key(_)));
            written.push(next);
        }
        rest = rest[length..].trim_start();
    }
    Some(written)
}
