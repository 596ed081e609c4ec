//! Edits of the requests to a server: their methods, paths, headers and fields, who sends them, and their order.

use parity_config::scenario::InputContent;
use parity_config::scenario::http::{Body, HttpStep, METHODS, Pairs, Request, encode_fields};

use super::Context;
use crate::input::Input;
use crate::requests::Step;

/// A client that has no cookies.
const STRANGER: &str = "stranger";

/// Each gets the path without its query, and the place of its last slash.
const OF_A_PATH: [fn(&str, usize) -> String; 14] = [
    |path, _| path.strip_suffix('/').map_or_else(|| format!("{path}/"), str::to_owned),
    |path, last| path[..last].to_owned(),
    |path, last| format!("{}/absent", &path[..last]),
    |path, last| format!("{}/999999", &path[..last]),
    |path, last| format!("{}/{}", &path[..last], &path[last..]),
    |path, last| format!("{}/.{}", &path[..last], &path[last..]),
    |path, _| if path.contains("${") { path.to_owned() } else { path.to_uppercase() },
    |path, last| {
        path[..=last].to_owned() + &String::from_iter(path[last + 1..].bytes().map(|it| format!("%{it:02X}")))
    },
    |path, last| format!("{}%2F{}", &path[..last], &path[last + 1..]),
    |path, _| format!("{path}%20"),
    |path, _| format!("{path}%00"),
    |path, _| format!("{path}%zz"),
    |path, _| format!("{path};x"),
    |path, _| format!("{path}.json"),
];

/// What clients, caches and proxies commonly send.
const HEADERS: [(&str, &str); 19] = [
    ("accept", "application/json"),
    ("range", "bytes=0-1"),
    ("if-none-match", "*"),
    ("accept", "text/html"),
    ("content-type", "text/plain"),
    ("accept-encoding", "gzip"),
    ("if-modified-since", "Fri, 01 Jan 2100 00:00:00 GMT"),
    ("origin", "http://localhost"),
    ("authorization", "Bearer wrong"),
    ("content-type", "application/json; charset=utf-8"),
    ("range", "bytes=999999999-"),
    ("if-match", "\"other\""),
    ("accept", "application/x-unknown"),
    ("accept-language", "de"),
    ("cookie", "session=wrong"),
    ("content-type", "application/x-www-form-urlencoded"),
    ("x-http-method-override", "DELETE"),
    ("x-forwarded-proto", "https"),
    ("range", "bytes=-1"),
];

const OF_FIELDS: [fn(&mut Pairs, usize); 5] = [
    |fields, one| _ = fields.remove(one),
    |fields, one| fields.insert(one + 1, (fields[one].0.clone(), fields[one].1.clone() + "1")),
    |fields, _| fields.push(("other".to_owned(), "1".to_owned())),
    |fields, _| fields.clear(),
    |fields, one| fields[one].0 = fields[one].0.to_uppercase(),
];

const OF_THE_ORDER: [fn(&mut Vec<Step>, usize); 6] = [
    |steps, one| _ = steps.remove(one),
    |steps, one| steps.insert(one, steps[one].clone()),
    |steps, one| steps.push(steps[one].clone()),
    |steps, one| steps.swap(one, one.saturating_sub(1)),
    |steps, one| steps[..=one].rotate_right(1),
    |steps, one| steps.insert(one, Step(HttpStep::Restart)),
];

/// One of the `options`, and the request to use it on.
fn pick<'i, 'o, T>(
    input: &'i mut Input,
    context: &mut Context<'_, '_>,
    options: &'o [T],
    fits: impl Fn(&Request) -> bool,
) -> Option<(&'o T, &'i mut Request)> {
    let indices =
        (0..input.requests.len()).rev().filter(|at| input.requests[*at].request().is_some_and(&fits));
    let indices: Vec<_> = indices.collect();
    let (option, index) = context.choices.pair_in_turn(options, &indices)?;
    Some((option, input.requests[*index].request_mut()?))
}

pub(super) fn method(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    pick(input, context, &METHODS, |_| true).map(|(method, request)| request.method = *method)
}

pub(super) fn path(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let (change, request) = pick(input, context, &OF_A_PATH, |request| request.path.starts_with('/'))?;
    let (path, query) = request.path.split_at(request.path.find('?').unwrap_or(request.path.len()));
    let path = change(path, path.rfind('/')?);
    request.path = format!("{}{path}{query}", if path.starts_with('/') { "" } else { "/" });
    Some(())
}

pub(super) fn header(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let ((name, value), request) = pick(input, context, &HEADERS, |_| true)?;
    request.headers.retain(|(own, _)| own != name);
    request.headers.push(((*name).to_owned(), (*value).to_owned()));
    Some(())
}

/// Leaves out, repeats and adds fields of a query or a form, and leaves out headers.
pub(super) fn fields(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let has_fields =
        |it: &Request| !it.query.is_empty() || !it.headers.is_empty() || matches!(it.body, Body::Form(_));
    let (change, request) = pick(input, context, &OF_FIELDS, has_fields)?;
    let form = if let Body::Form(fields) = &mut request.body { Some(fields) } else { None };
    let mut lists: Vec<_> = [Some(&mut request.query), form].into_iter().flatten().collect();
    lists.retain(|fields| !fields.is_empty());
    match context
        .choices
        .index(lists.len())
        .filter(|_| request.headers.is_empty() || !context.choices.one_in(3))
    {
        Some(list) => {
            let one = context.choices.index(lists[list].len())?;
            change(lists[list], one);
        }
        None => _ = request.headers.remove(context.choices.index(request.headers.len())?),
    }
    Some(())
}

/// Leaves the body out, or sends it without its type.
pub(super) fn body(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let (keeps_text, request) = pick(input, context, &[false, true], |it| !matches!(it.body, Body::None))?;
    request.body = match std::mem::take(&mut request.body) {
        Body::Json(json) if *keeps_text => Body::Raw(InputContent::Text(json)),
        Body::Form(fields) if *keeps_text => Body::Raw(InputContent::Text(encode_fields(&fields))),
        _ => Body::None,
    };
    Some(())
}

/// Has someone else send a request, which shows a missing check of who may do what.
pub(super) fn client(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let mut clients: Vec<_> =
        input.requests.iter().filter_map(|it| Some(it.request()?.client.clone())).collect();
    clients.push(STRANGER.to_owned());
    clients.sort();
    clients.dedup();
    pick(input, context, &clients, |_| true).map(|(client, request)| request.client.clone_from(client))
}

/// Leaves out, repeats and reorders requests, and restarts the server between them.
pub(super) fn order(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let indices = Vec::from_iter((0..input.requests.len()).rev());
    let (change, index) = context.choices.pair_in_turn(&OF_THE_ORDER, &indices)?;
    change(&mut input.requests, *index);
    Some(())
}

/// Adds a request of another input, or all of them.
pub(super) fn splice(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let others = &context.donor.requests;
    let at = context.choices.index(input.requests.len())? + 1;
    let added =
        if context.choices.one_in(4) { others } else { std::slice::from_ref(context.choices.any(others)?) };
    input.requests.splice(at..at, added.iter().cloned());
    Some(())
}

/// Tries an operation of the API's description after the case's own requests, which may have logged in and made data.
pub(super) fn operation(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let (has_options, operation) =
        context.choices.pair_in_turn(&[false, true], &context.machine.operations)?;
    let mut request = operation.example.clone();
    if *has_options {
        request.query.push(context.choices.any(&operation.optional_query)?.clone());
    }
    let sent: Vec<_> = input.requests.iter().filter_map(Step::request).collect();
    let last = sent.last()?;
    // A path that the case uses names something that exists.
    let known =
        sent.iter().rev().find(|it| it.method != "DELETE" && operation.matches(operation.method, &it.path));
    request.path = known.map_or(request.path, |it| it.path.clone());
    request.client.clone_from(&last.client);
    let credentials = last.headers.iter().filter(|(_, value)| value.contains("${"));
    request
        .headers
        .extend(Vec::from_iter(credentials.filter(|(name, _)| !request.has_header(name)).cloned()));
    input.requests.push(request.into());
    Some(())
}

/// If legacy refuses a changed request, what it was to save is missing and nothing is compared. So the flow may end there.
pub(crate) fn end_at_the_change(input: &mut Input, seed: &Input) {
    let is_changed =
        |step: &Step| step.request().is_some_and(|it| !it.save.is_empty()) && !seed.requests.contains(step);
    input.requests.truncate(input.requests.iter().position(is_changed).map_or(usize::MAX, |at| at + 1));
}
