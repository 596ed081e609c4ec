//! Makes nodes for parity to write, and writes a node so that it reads back the same.

use std::rc::Rc;

use parity_files::Position;

use super::{Node, NodeValue};

impl Node {
    fn new(content: NodeValue) -> Self {
        Self { position: Position { line: 1, column: 1 }, content: Rc::new(content) }
    }

    pub(crate) fn null() -> Self {
        Self::new(NodeValue::Scalar { text: "null".to_owned(), quoted: false })
    }

    /// It is written without quotes where that reads the same.
    pub(crate) fn scalar(text: impl ToString) -> Self {
        let text = text.to_string();
        let plain = Self::new(NodeValue::Scalar { text: text.clone(), quoted: false });
        if plain.is_null() { Self::of_text(text) } else { plain }
    }

    pub(crate) fn of_list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(NodeValue::List(items.into_iter().collect()))
    }

    pub(crate) fn of_map<K: ToString>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::new(NodeValue::Map(
            entries.into_iter().map(|(key, value)| (Self::scalar(key), value)).collect(),
        ))
    }

    /// On one line.
    pub(crate) fn to_yaml(&self) -> String {
        match &*self.content {
            _ if self.is_null() => "null".to_owned(),
            NodeValue::Scalar { text, quoted: false } if is_plain(text) => text.clone(),
            NodeValue::Scalar { text, .. } | NodeValue::Tagged(text) => quoted(text),
            NodeValue::List(items) => {
                format!("[{}]", items.iter().map(Self::to_yaml).collect::<Vec<_>>().join(", "))
            }
            NodeValue::Map(entries) if entries.is_empty() => "{}".to_owned(),
            NodeValue::Map(entries) => {
                let entry = |(key, value): &(Self, Self)| format!("{}: {}", key.to_yaml(), value.to_yaml());
                format!("{{ {} }}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./=+$".contains(&byte))
        && text.bytes().any(|byte| byte.is_ascii_alphanumeric())
}

/// What cannot be seen is escaped too, so that a reader sees what is special.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|next| match next {
        '"' | '\\' => format!("\\{next}"),
        '\n' | '\r' | '\t' => next.escape_default().to_string(),
        ' '..='~' => next.to_string(),
        _ if next.is_alphanumeric() => next.to_string(),
        '\0'..='\u{ffff}' => format!("\\u{:04X}", u32::from(next)),
        _ => format!("\\U{:08X}", u32::from(next)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_reads_back_the_same() {
        let texts = "|null|~|-|--|-x|---|<<|a: b|a, b|#|1e3| x |\"|\\|\0|\r\n|\u{feff}|\u{85}|\u{2028}|é|😀|%d|*a|${A}";
        for text in texts.split('|') {
            let written = Node::of_map([(text, Node::of_list([Node::scalar(text)]))]).to_yaml();
            let read = crate::yaml::parse_one(&written).unwrap().unwrap();
            let item = &read.get(text).expect(&written).as_list().unwrap()[0];
            assert_eq!((item.as_text(), item.is_null()), (Some(text), false), "{written}");
        }
    }
}
