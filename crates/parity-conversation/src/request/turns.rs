//! The instructions and the turns: what the user said, what the model said and called, and each tool's result.

use std::collections::HashMap;

use super::{keep, parts, tools};
use crate::Dialect;
use crate::json::{Json, NONE, object};

/// The lists of a model's turn, in the order in which they come. What comes out of order begins a new turn.
const LISTS: [&str; 3] = ["reasoning", "content", "calls"];
const ROLES: [&str; 4] = ["user", "assistant", "system", "developer"];

struct Reader {
    dialect: Dialect,
    instructions: Vec<Json>,
    turns: Vec<Json>,
    /// The last list that was added to, while the model's turn may go on.
    open: Option<&'static str>,
    /// The tools' names, by the ids of their calls.
    called: HashMap<String, Json>,
}

/// `None` when the body has no list of turns.
pub(super) fn read(dialect: Dialect, body: &mut Json) -> Option<(Vec<Json>, Vec<Json>)> {
    let items = body.take_list(if dialect == Dialect::Responses { "input" } else { "messages" })?;
    let instructions = match dialect {
        Dialect::Chat => Vec::new(),
        Dialect::Responses => Vec::from_iter(body.take_text("instructions").map(|it| object! { "text": it })),
        Dialect::Messages => parts::read(dialect, body, "system", "system"),
    };
    let mut reader = Reader { dialect, instructions, turns: Vec::new(), open: None, called: HashMap::new() };
    for item in items {
        match dialect {
            Dialect::Chat => reader.of_chat(item),
            Dialect::Responses => reader.of_responses(item),
            Dialect::Messages => reader.of_messages(item),
        }
    }
    Some((reader.instructions, reader.turns))
}

fn take_role(message: &mut Json, roles: &[&'static str]) -> Option<&'static str> {
    let role = roles.iter().find(|role| message["role"] == **role)?;
    message.take("role").map(|_| *role)
}

impl Reader {
    fn of_chat(&mut self, mut message: Json) {
        if take_role(&mut message, &["tool"]).is_some() {
            return self.result(message, "tool_call_id", "content");
        }
        match take_role(&mut message, &ROLES) {
            Some("assistant") => {
                message.take_if("content", |content| *content == Json::Null);
                let mut content = parts::read(self.dialect, &mut message, "content", "assistant");
                content.extend(message.take_text("refusal").map(|refusal| object! { "refusal": refusal }));
                let calls = tools::list(self.dialect, &mut message, "tool_calls");
                self.push(message, object! { "role": "assistant", "content": content });
                self.open = Some("content");
                calls.into_iter().for_each(|call| self.call(call));
                self.open = None;
            }
            role => self.message(role, message),
        }
    }

    fn of_responses(&mut self, mut item: Json) {
        if item.take_type("function_call_output") {
            return self.result(item, "call_id", "output");
        }
        match item["type"].as_str() {
            Some("function_call") => self.call(item),
            Some("reasoning") => self.add("reasoning", keep(self.dialect, item, object! {})),
            Some("message") | None => {
                item.take_type("message");
                match take_role(&mut item, &ROLES) {
                    Some("assistant") => {
                        let content = parts::read(self.dialect, &mut item, "content", "assistant");
                        let begun = self.turns.pop_if(|_| self.open == Some("reasoning"));
                        self.push(
                            item,
                            begun.unwrap_or(object! { "role": "assistant" }).with("content", content),
                        );
                        self.open = Some("content");
                    }
                    role => self.message(role, item),
                }
            }
            Some(_) => self.message(None, item),
        }
    }

    fn of_messages(&mut self, mut message: Json) {
        let role = take_role(&mut message, &ROLES[..3]);
        let has_blocks = role.is_some() && !message["content"].items().is_empty();
        let (Some(role), Some(blocks)) = (role, has_blocks.then(|| message.take_list("content")).flatten())
        else {
            return self.message(role, message);
        };
        // Whether more content joins the last turn.
        let mut is_speaking = false;
        for mut block in blocks {
            match (role, block["type"].as_str()) {
                ("assistant", Some("tool_use")) => self.call(block),
                ("assistant", Some("thinking" | "redacted_thinking")) => {
                    self.add("reasoning", keep(self.dialect, block, object! {}));
                }
                ("assistant", _) => self.add("content", parts::part(self.dialect, block, role)),
                ("user", Some("tool_result")) => {
                    block.take("type");
                    self.result(block, "tool_use_id", "content");
                    is_speaking = false;
                }
                _ => {
                    let begun = self.turns.pop_if(|_| is_speaking);
                    let mut turn = begun.unwrap_or(object! { "role": role });
                    turn.entry("content").push(parts::part(self.dialect, block, role));
                    self.turns.push(turn);
                    is_speaking = true;
                }
            }
        }
        let last = self.turns.pop().unwrap_or_default();
        // What the message has must not pass for a field of its last result.
        let is_apart = last["role"] == "tool" && !message.members().is_empty();
        self.push(
            if is_apart {
                object! { "message": message }
            } else {
                message
            },
            last,
        );
    }

    /// `rest` is what is left of the item from which the turn was read.
    fn push(&mut self, rest: Json, turn: Json) {
        self.turns.push(keep(self.dialect, rest, turn));
        self.open = None;
    }

    /// Without a role that is known, all of it is kept as it is.
    fn message(&mut self, role: Option<&str>, mut message: Json) {
        let Some(role) = role else { return self.push(message, object! {}) };
        let content = parts::read(self.dialect, &mut message, "content", role);
        let instructs = matches!(role, "system" | "developer") && self.dialect != Dialect::Messages;
        if instructs && self.turns.is_empty() && !content.is_empty() && message.members().is_empty() {
            let marked = |part: Json| if role == "system" { part } else { part.with("role", role) };
            return self.instructions.extend(content.into_iter().map(marked));
        }
        self.push(message, object! { "role": role, "content": content });
    }

    /// Adds to one of the lists of the model's turn.
    fn add(&mut self, list: &'static str, item: Json) {
        let rank = |name| LISTS.iter().position(|it| *it == name);
        let begun = self.turns.pop_if(|_| self.open.is_some_and(|open| rank(open) <= rank(list)));
        let mut turn = begun.unwrap_or(object! { "role": "assistant", "content": NONE });
        turn.entry(list).push(item);
        self.turns.push(turn);
        self.open = Some(list);
    }

    fn call(&mut self, call: Json) {
        let call = tools::call(self.dialect, call);
        self.called.extend(call["id"].as_str().map(|id| (id.to_owned(), call["name"].clone())));
        self.add("calls", call);
    }

    fn result(&mut self, mut result: Json, id: &str, content: &str) {
        let id = result.take_text(id);
        let tool = id.as_ref().and_then(|id| self.called.get(id)).cloned().unwrap_or_default();
        if self.dialect == Dialect::Chat {
            // Older clients repeat the tool's name.
            result.take_if("name", |name| *name == tool);
        }
        let content = parts::read(self.dialect, &mut result, content, "tool");
        self.push(result, object! { "role": "tool", "call_id": id, "tool": tool, "content": content });
    }
}
