//! Answers a request with the next of a case's `replies`.

use parity_config::cassette::{Body, Response};
use parity_config::scenario::{Payload, Reply, ToolCall};
use parity_conversation::reply::{self, Part, Shape, Usage};
use parity_conversation::{Dialect, Json};
use parity_diff::{CompareOptions, Data, Format, Input, Rule};

use crate::log::{Answer, Log, ReadyReply};
use crate::record::RequestRecord;
use crate::{document, outgoing};

/// A usual rule of thumb, which makes a longer prompt count for more.
const BYTES_A_TOKEN: usize = 4;
const UNKNOWN_PATH: &str = "no API in which to write a model's turn";

/// An error is a miss, with what parity lacks if that is not just a reply.
pub(crate) fn answer(
    replies: &[Reply],
    rules: &[Rule],
    asked: &RequestRecord,
    log: &mut Log,
) -> Result<(Answer, ReadyReply), Option<&'static str>> {
    let (at, served) = log.script_at;
    let reply = replies.get(at).ok_or(None)?;
    let mut response = outgoing::scripted(reply);
    let mut counted = None;
    if let Payload::Turn { text, calls } = &reply.payload {
        let dialect = asked.dialect().ok_or(UNKNOWN_PATH)?;
        let body = if let Body::Json(json) = &asked.request.body { Json::parse(json) } else { None };
        let (body, number) = (body.unwrap_or_default(), log.calls.len() + 1);
        // In a conversation, both sides must be told the same ids whichever API they speak.
        let style = if log.reader.reads_conversations() { Dialect::Chat } else { dialect };
        let mut turn =
            reply::Reply { model: body["model"].clone(), ..turn(text.as_deref(), calls, style, number) };
        turn.usage.input = tokens(bytes_that_count(asked, rules));
        let write = |wanted: Shape| {
            let written =
                outgoing::with_turn(&response, &wanted, turn.write(&wanted, number).unwrap_or_default());
            Response {
                headers: written.headers.into_iter().chain(reply.headers.clone()).collect(),
                ..written
            }
        };
        // A stream may leave its counts out, which is no difference in what was used.
        counted = asked.conversation.is_some().then(|| write(Shape::of(dialect, &Json::Null)));
        response = write(Shape::of(dialect, &body));
    }
    log.script_at = if served + 1 < reply.times { (at, served + 1) } else { (at + 1, 0) };
    let counted = reply.fault.is_none().then(|| counted.unwrap_or_else(|| response.clone()));
    Ok((Answer::Scripted(counted), ReadyReply::as_in(reply, response)))
}

/// `number` counts the side's requests, and makes the ids.
fn turn(text: Option<&str>, calls: &[ToolCall], style: Dialect, number: usize) -> reply::Reply {
    let (of_reply, of_call) = match style {
        Dialect::Chat => ("chatcmpl", "call"),
        Dialect::Responses => ("resp", "call"),
        Dialect::Messages => ("msg", "toolu"),
    };
    let said =
        calls.iter().map(|call| call.name.len() + call.arguments.len()).chain(text.map(str::len)).sum();
    let calls = calls.iter().cloned().enumerate().map(|(at, ToolCall { name, arguments })| Part::Call {
        id: format!("{of_call}_{number}_{at}"),
        name,
        arguments,
    });
    reply::Reply {
        id: format!("{of_reply}_{number}_0"),
        parts: text.map(|text| Part::Text(text.to_owned())).into_iter().chain(calls).collect(),
        usage: Usage { output: tokens(said), ..Usage::default() },
        ..reply::Reply::default()
    }
}

fn tokens(bytes: usize) -> u64 {
    bytes.div_ceil(BYTES_A_TOKEN) as u64
}

/// The length of the request's JSON without what the rules hide, so that two equal requests count the same.
fn bytes_that_count(asked: &RequestRecord, rules: &[Rule]) -> usize {
    let rules: Vec<_> = rules.iter().filter(|rule| !rule.reshapes()).collect();
    let records = Data::read(
        &[Input::Bytes(asked.document.as_bytes())],
        false,
        &CompareOptions::new(Format::Jsonl, &rules),
    );
    let Some(Data::List(records, _)) = records else { return 0 };
    let counted =
        records.iter().filter_map(|it| if asked.conversation.is_some() { Some(it) } else { it.get("body") });
    counted.map(length).sum()
}

fn length(data: &Data) -> usize {
    let enclosed = |each: Vec<usize>| 2 + each.iter().sum::<usize>() + each.len().saturating_sub(1);
    match data {
        Data::Relaxed | Data::Ignored => 0,
        Data::Null | Data::Bool(true) => 4,
        Data::Bool(false) => 5,
        // `1.0` is `1`.
        Data::Number(number) => number.parse::<f64>().map_or(0, |number| number.to_string().len()),
        Data::Text(text) => document::string(text).len(),
        Data::List(items, _) => {
            enclosed(items.iter().filter(|it| **it != Data::Ignored).map(length).collect())
        }
        Data::Map(members) => enclosed(
            members.iter().map(|(key, value)| document::string(key).len() + 1 + length(value)).collect(),
        ),
    }
}
