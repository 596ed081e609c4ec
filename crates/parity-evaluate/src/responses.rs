//! Reads a run's responses beside the requests that they answer.

use std::collections::HashMap;

use parity_config::scenario::http::{Request, ResponseExpect, Value};
use parity_config::scenario::{Case, Run, Source};
use parity_diff::assertion::Violation;
use parity_diff::{JsonPath, json, push_key, shown};
use parity_report::{Difference, HttpRequest, Which};

use crate::CaseContext;
use crate::capture::{Capture, RunResult};

/// A report lists fewer differences than this.
const MAX_NAMED: usize = 1000;
const MAX_CURL_BYTES: usize = 4096;

fn records(result: &RunResult) -> impl Iterator<Item = &[u8]> {
    result.responses().head().split(|byte| *byte == b'\n').filter(|line| !line.is_empty())
}

/// Of each request that was answered.
pub fn statuses(result: &RunResult) -> impl Iterator<Item = u16> {
    records(result).filter_map(status)
}

fn status(record: &[u8]) -> Option<u16> {
    str::from_utf8(record.strip_prefix(b"{\"status\":")?.get(..3)?).ok()?.parse().ok()
}

/// Calls `visit` with each request's place, its response if it has one, and the values known by then.
fn walk(
    context: &CaseContext<'_>,
    (run, which, result): (&Run, Which, &RunResult),
    mut visit: impl FnMut(usize, &Request, Option<&[u8]>, &HashMap<String, Value>),
) {
    let of_case = run.sides[which].env.iter().map(|(name, value)| (name.clone(), Value::of_text(value)));
    let (mut values, mut records) = (of_case.collect::<HashMap<_, _>>(), records(result));
    values.insert("PORT".to_owned(), Value::of_text("<PORT>"));
    for (index, request) in run.requests().enumerate() {
        let record = records.next().map(|record| context.replacements.apply(record));
        visit(index, request, record.as_deref(), &values);
        let found =
            request.save.iter().filter_map(|save| Some((save.name.clone(), save.find(record.as_ref()?)?)));
        values.extend(found);
    }
}

/// What the responses of one run do not meet.
pub(crate) fn violations(
    context: &CaseContext<'_>,
    run: &Run,
    which: Which,
    result: &RunResult,
) -> Vec<Violation> {
    let (expected, mut found) = (&run.expect[which].responses, Vec::new());
    if expected.is_empty() {
        return found;
    }
    walk(context, (run, which, result), |index, request, record, values| {
        // A server that never got this far has failed the case already.
        let Some((expect, record)) = expected.get(&index).zip(record) else { return };
        let own = |name: &str| request.save.iter().find(|save| save.name == name)?.find(record);
        let expect = expect.filled(&mut |name| own(name).or_else(|| values.get(name).cloned()));
        for (field, violation) in unmet(&expect, record) {
            found.push(Violation { path: format!("$[{index}]{field}"), ..violation });
        }
    });
    found
}

/// Each with the path of its field.
fn unmet(expect: &ResponseExpect, record: &[u8]) -> Vec<(String, Violation)> {
    let text = |field: &str| Some(json::select(record, &JsonPath::parse(&format!("${field}")).ok()?)?.1);
    if status(record).is_none() {
        return vec![(String::new(), Violation::new("must answer", record))];
    }
    let headers = expect.headers.iter().map(|(name, value)| {
        let mut field = ".headers".to_owned();
        push_key(&mut field, name.as_bytes());
        (field, value.clone())
    });
    let exact =
        expect.status.map(|status| (".status".to_owned(), status.to_string())).into_iter().chain(headers);
    let mut unmet = Vec::new();
    for (field, wanted) in exact {
        let found = text(&field);
        if found.as_ref() != Some(&wanted) {
            unmet.push((
                field,
                Violation::new(format!("must answer with `{wanted}`"), found.unwrap_or_default()),
            ));
        }
    }
    let texts = expect.contains.iter().map(|it| (it, true)).chain(expect.lacks.iter().map(|it| (it, false)));
    for (wanted, must_be_there) in texts {
        let body = text(".body").or_else(|| text(".malformed_body")).unwrap_or_default();
        let message = match text(".binary_body") {
            Some(_) => "must answer with text".to_owned(),
            None if body.contains(wanted) == must_be_there => continue,
            None => format!("must answer {} `{wanted}`", if must_be_there { "with" } else { "without" }),
        };
        unmet.push((".body".to_owned(), Violation::new(message, body)));
    }
    unmet
}

/// Gives each difference in a response its request, as the first side that ran sent it.
pub(crate) fn name_requests(context: &CaseContext<'_>, capture: &Capture, differences: &mut [Difference]) {
    let case = context.case;
    for (at, (run, result)) in
        case.runs.iter().zip(&capture.runs).enumerate().filter(|(_, it)| it.0.is_http())
    {
        let target = case.target_name(&Source::RESPONSES, at);
        let mut wanted: HashMap<usize, Vec<&mut Difference>> = HashMap::new();
        for difference in differences.iter_mut().take(MAX_NAMED) {
            if let Some(index) = place(case, &target, difference) {
                wanted.entry(index).or_default().push(difference);
            }
        }
        if wanted.is_empty() {
            continue;
        }
        walk(context, (run, capture.side, result), |index, request, record, values| {
            let Some(differences) = wanted.remove(&index) else { return };
            let curl = request
                .filled(&mut |name| values.get(name).cloned())
                .curl(run.sides[capture.side].env.values());
            let named = HttpRequest {
                name: context.replacements.show(request.name().as_bytes()),
                curl: shown::start(&context.replacements.apply(curl.as_bytes()), MAX_CURL_BYTES),
                status: record.and_then(status),
            };
            differences.into_iter().for_each(|difference| difference.request = Some(named.clone().into()));
        });
    }
}

/// The index of the response that a difference lies in. A rule that reshapes the list gives it other indexes.
fn place(case: &Case, target: &str, difference: &Difference) -> Option<usize> {
    let rules = case.targets.iter().filter(|it| it.source == Source::RESPONSES).flat_map(|it| &it.rules);
    let is_about_them = match difference.target.strip_prefix("expect:") {
        Some(checked) => checked == target,
        None => difference.target == target && !{ rules }.any(|written| written.rule.reshapes()),
    };
    difference.path.strip_prefix("$[").filter(|_| is_about_them)?.split(']').next()?.parse().ok()
}
