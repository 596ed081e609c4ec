//! Reduces each kind of tool call, in each API, to a name and arguments.

use serde_json::Value;

use crate::document;

/// The blocks that say something, or bring a tool's result, and so call nothing. Any other is a call.
const NO_CALLS: [&str; 7] = [
    "refusal",
    "reasoning",
    "thinking",
    "redacted_thinking",
    "compaction",
    "mcp_list_tools",
    "container_upload",
];
/// The fields of a call that were not asked for: its ids, and what came of it.
const NO_ARGUMENTS: [&str; 11] = [
    "type",
    "index",
    "id",
    "call_id",
    "container_id",
    "status",
    "result",
    "results",
    "output",
    "outputs",
    "error",
];

#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub(super) name: String,
    /// JSON, unless the tool takes other text.
    pub(super) arguments: String,
    /// The MCP server that has the tool.
    pub(super) server: Option<String>,
    pub(super) kind: Kind,
}

/// What is stored in version 1 knows the calls of functions only.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Function,
    /// Another kind in a chat completion, which version 1 holds without its name and arguments.
    OtherInChat,
    Other,
}

impl Call {
    /// An entry of a chat completion's `tool_calls`, which has its details under the name of its type.
    pub(super) fn of_chat(call: &Value) -> Self {
        match (&call["function"], &call["custom"]) {
            (function @ Value::Object(_), _) => Self::named(function, Kind::Function),
            (_, custom @ Value::Object(_)) => Self::named(custom, Kind::OtherInChat),
            _ => Self::built_in(call, Kind::OtherInChat),
        }
    }

    /// A block of Anthropic's, or an output item of OpenAI's. `streamed` is the input that came after it.
    pub(super) fn of_block(block: &Value, streamed: String) -> Option<Self> {
        let kind = block["type"].as_str()?;
        let named = |kind| {
            let call = Self::named(block, kind);
            Some(if streamed.is_empty() { call } else { Self { arguments: streamed.clone(), ..call } })
        };
        match kind {
            "function_call" | "tool_use" => named(Kind::Function),
            "custom_tool_call" | "mcp_call" | "server_tool_use" | "mcp_tool_use" => named(Kind::Other),
            _ if NO_CALLS.contains(&kind) || kind.ends_with("_result") || kind.ends_with("_output") => None,
            _ => {
                let mut block = block.clone();
                if !streamed.is_empty() {
                    block["input"] = serde_json::from_str(&streamed).unwrap_or(Value::String(streamed));
                }
                Some(Self::built_in(&block, Kind::Other))
            }
        }
    }

    pub(super) fn named(call: &Value, kind: Kind) -> Self {
        let arguments = match call.get("arguments").unwrap_or(&call["input"]) {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let server = call["server_label"].as_str().or(call["server_name"].as_str()).map(str::to_owned);
        Self { name: call["name"].as_str().unwrap_or_default().to_owned(), arguments, server, kind }
    }

    /// Its type names the tool, and all that it says is kept, so that a kind which is not known loses nothing.
    fn built_in(call: &Value, kind: Kind) -> Self {
        let name = call["type"].as_str().unwrap_or_default();
        let mut fields = call.as_object().cloned().unwrap_or_default();
        fields.retain(|field, _| !NO_ARGUMENTS.contains(&field.as_str()));
        let name = name.strip_suffix("_call").unwrap_or(name).to_owned();
        Self { name, arguments: Value::Object(fields).to_string(), server: None, kind }
    }

    /// `{"name": …, "arguments": …}`. Arguments that are not JSON are a string.
    pub fn document(&self) -> String {
        let arguments = if self.arguments.is_empty() { "{}" } else { &self.arguments };
        let arguments =
            parity_diff::json::compact(arguments.as_bytes()).unwrap_or_else(|| document::string(arguments));
        let server = self.server.as_deref().map(|server| ("server", document::string(server)));
        document::object(
            [("name", document::string(&self.name)), ("arguments", arguments)].into_iter().chain(server),
        )
    }

    /// As a frozen result of version 1 holds it, if it does.
    pub fn document_of_version_1(&self) -> Option<String> {
        match self.kind {
            Kind::Function => Some(self.document()),
            Kind::OtherInChat => Some(r#"{"name":"","arguments":{}}"#.to_owned()),
            Kind::Other => None,
        }
    }
}
