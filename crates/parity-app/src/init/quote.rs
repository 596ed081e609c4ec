//! Quotes text for the files that `init` writes.

/// Text as a YAML value on one line.
pub(super) fn scalar(text: &str) -> String {
    let written = serde_yaml::to_string(text).ok().filter(|yaml| yaml.lines().count() == 1);
    written.map_or_else(|| serde_json::Value::from(text).to_string(), |yaml| yaml.trim_end().to_owned())
}

/// Text as one word of a script.
pub(super) fn word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.to_owned(), Into::into)
}
