//! Writes a node on one line: for people to read, or as JSON.

use super::{Node, NodeValue};

impl Node {
    pub(crate) fn to_flow(&self) -> String {
        match &*self.content {
            NodeValue::Scalar { text, .. } if text.is_empty() || text.trim() != text => format!("'{text}'"),
            NodeValue::Scalar { text, .. } | NodeValue::Tagged(text) => text.clone(),
            NodeValue::List(items) => {
                format!("[{}]", items.iter().map(Self::to_flow).collect::<Vec<_>>().join(", "))
            }
            NodeValue::Map(entries) => {
                let entries: Vec<_> = entries
                    .iter()
                    .map(|(key, value)| format!("{}: {}", key.to_flow(), value.to_flow()))
                    .collect();
                format!("{{{}}}", entries.join(", "))
            }
        }
    }

    /// An unquoted scalar is a number or a boolean only where JSON spells one that way.
    pub(crate) fn to_json(&self) -> Option<String> {
        let string = |text: &str| serde_json::Value::from(text).to_string();
        let is_typed = |text: &str| {
            matches!(
                serde_json::from_str(text),
                Ok(serde_json::Value::Number(_) | serde_json::Value::Bool(_))
            )
        };
        Some(match &*self.content {
            _ if self.is_null() => "null".to_owned(),
            NodeValue::Scalar { text, quoted } => {
                if !quoted && is_typed(text) {
                    text.clone()
                } else {
                    string(text)
                }
            }
            NodeValue::List(items) => {
                format!("[{}]", items.iter().map(Self::to_json).collect::<Option<Vec<_>>>()?.join(","))
            }
            NodeValue::Map(entries) => {
                let members = entries
                    .iter()
                    .map(|(key, value)| Some(format!("{}:{}", string(key.as_text()?), value.to_json()?)));
                format!("{{{}}}", members.collect::<Option<Vec<_>>>()?.join(","))
            }
            NodeValue::Tagged(_) => return None,
        })
    }
}
