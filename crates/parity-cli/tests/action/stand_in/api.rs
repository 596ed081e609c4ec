//! The part of GitHub's API that the action uses, refusing what the real one refuses.

use serde_json::{Value, json};

use super::remote::{git, git_command};
use super::{CONTRIBUTOR, REPOSITORY, Request, Response, State, TOKEN};

type Answer = Result<Response, Response>;

const CONCLUSIONS: [&str; 7] =
    ["action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out"];

pub(super) fn answer(state: &mut State, request: &Request) -> Answer {
    if request.header("user-agent").is_empty() {
        return Err(Response::error(403, "Please make sure your request has a User-Agent header"));
    }
    if request.header("authorization") != format!("Bearer {TOKEN}") {
        return Err(Response::error(401, "Bad credentials"));
    }
    let body = match request.body.as_slice() {
        [] => Value::Null,
        bytes => serde_json::from_slice(bytes).map_err(|_| Response::error(400, "Problems parsing JSON"))?,
    };
    let (rest, graphql) = if state.enterprise { ("/api/v3", "/api/graphql") } else { ("", "/graphql") };
    if (request.method.as_str(), request.path.as_str()) == ("POST", graphql) {
        valid(body["query"].as_str().is_some_and(|query| query.contains("viewer")), "query")?;
        return Ok(Response::json(200, &json!({ "data": { "viewer": { "login": state.login } } })));
    }
    if request.path == format!("{rest}/user") {
        let person = Some(&state.login).filter(|login| !login.ends_with("[bot]"));
        return Ok(Response::json(200, &json!({ "login": person.ok_or_else(denied)? })));
    }
    if request.path == format!("{rest}/repos/{REPOSITORY}") {
        return Ok(Response::json(200, &json!({ "private": state.private, "default_branch": "main" })));
    }
    let route = request.path.strip_prefix(&format!("{rest}/repos/{REPOSITORY}/")).ok_or_else(not_found)?;
    let route: Vec<_> = route.split('/').collect();
    let scope = match route[0] {
        "commits" if route.last() == Some(&"statuses") => "statuses",
        "check-runs" | "commits" => "checks",
        "issues" => "pull-requests",
        "pulls" | "collaborators" => "contents",
        other => other,
    };
    if !state.allows(scope, request.method != "GET") {
        return Err(denied());
    }
    match (request.method.as_str(), route.as_slice()) {
        ("POST", ["check-runs"]) => create_check(state, &body),
        ("PATCH", ["check-runs", id]) => update_check(find(&mut state.checks, id)?, &body, 200),
        ("POST", ["statuses", sha]) => create_status(state, sha, body),
        ("GET", ["check-runs", id]) => Ok(Response::json(200, find(&mut state.checks, id)?)),
        ("GET", ["commits", sha, "check-runs"]) => {
            let is_wanted = |check: &&Value| {
                check["head_sha"] == *sha
                    && check["name"].as_str() == request.parameter("check_name").as_deref()
            };
            Ok(Response::json(
                200,
                &json!({ "check_runs": state.checks.iter().filter(is_wanted).collect::<Vec<_>>() }),
            ))
        }
        ("GET", ["commits", sha, "check-suites"]) => {
            let suites = dated(state).filter(|(_, it)| it.starts_with(sha)).map(
                |(time, it)| json!({ "created_at": time, "head_branch": (it != *sha).then_some("another") }),
            );
            Ok(Response::json(200, &json!({ "check_suites": suites.collect::<Value>() })))
        }
        ("GET", ["issues", _, "events"]) => {
            let events = dated(state).filter(|(_, it)| !is_commit(state, it)).map(|(time, it)| match it {
                "forced" => json!({ "event": "head_ref_force_pushed", "created_at": time }),
                name => json!({ "event": "labeled", "label": { "name": name }, "created_at": time }),
            });
            Ok(Response::json(200, &events.collect()))
        }
        ("GET", ["commits", sha, "statuses"]) => Ok(Response::json(
            200,
            &state.statuses.iter().rev().filter(|it| it["sha"] == *sha).cloned().collect(),
        )),
        ("GET", ["pulls"]) => {
            let (wanted, head) =
                (request.parameter("state").unwrap_or("open".to_owned()), request.parameter("head"));
            let is_wanted = |pull: &Value| {
                (wanted == "all" || pull["state"] == wanted)
                    && head.as_ref().is_none_or(|head| pull["head"]["label"] == *head)
            };
            Ok(Response::json(200, &pulls(state).into_iter().filter(is_wanted).collect()))
        }
        ("GET", ["pulls", number]) => {
            let pull = pulls(state).into_iter().find(|pull| pull["number"].as_u64() == number.parse().ok());
            Ok(Response::json(200, &pull.ok_or_else(not_found)?))
        }
        ("GET", ["pulls", _, "reviews"]) => {
            let reviews = state.reviews.iter().map(
                |(login, state, commit)| json!({ "user": { "login": login }, "state": state, "commit_id": commit }),
            );
            Ok(Response::json(200, &reviews.collect()))
        }
        ("GET", ["collaborators", login, "permission"]) => {
            let permission = if login.starts_with("maintainer") { "write" } else { "read" };
            Ok(Response::json(200, &json!({ "permission": permission })))
        }
        ("GET", ["issues", number, "comments"]) => Ok(list_comments(state, number, request)),
        ("POST", ["issues", number, "comments"]) => {
            resolve(state, &format!("refs/pull/{number}/head")).ok_or_else(not_found)?;
            let author = state.login.clone();
            Ok(Response::json(201, state.add_comment(number, Some(&author), comment_text(&body)?)))
        }
        ("PATCH", ["issues", "comments", id]) => {
            let comment = find(&mut state.comments, id)?;
            comment["body"] = comment_text(&body)?.into();
            Ok(Response::json(200, comment))
        }
        ("DELETE", ["issues", "comments", id]) => {
            let gone = find(&mut state.comments, id)?.clone();
            state.comments.retain(|comment| *comment != gone);
            Ok(Response { status: 204, headers: Vec::new(), body: Vec::new() })
        }
        ("POST", ["actions", "runs", id, "rerun"]) => {
            state.repeated.push((*id).to_owned());
            Ok(Response::json(201, &json!({})))
        }
        ("GET", ["pages"]) => Ok(Response::json(200, state.site.as_ref().ok_or_else(not_found)?)),
        ("GET", ["pages", "builds", "latest"]) => Ok(Response::json(
            200,
            &json!({ "status": "built", "commit": state.builds.last().ok_or_else(not_found)? }),
        )),
        ("POST", ["pages", "builds"]) => {
            let branch = state.site.as_ref().and_then(|site| site["source"]["branch"].as_str());
            let commit = branch.and_then(|branch| resolve(state, branch)).ok_or_else(not_found)?;
            state.builds.push(commit);
            Ok(Response::json(201, &json!({ "status": "queued" })))
        }
        _ => Err(not_found()),
    }
}

fn dated(state: &State) -> impl Iterator<Item = (String, &str)> {
    state
        .timeline
        .iter()
        .enumerate()
        .map(|(minute, it)| (format!("2026-01-01T00:{minute:02}:00Z"), it.as_str()))
}

fn pulls(state: &State) -> Vec<Value> {
    let heads = git(
        &state.remote,
        &["for-each-ref", "--format=%(refname:lstrip=2)/%(objectname)", "refs/pull/*/head"],
    );
    let pull = |line: &str| {
        let (number, sha) = line.split_once("/head/").unwrap();
        let (branch, number) = (format!("work/{number}"), number.parse().unwrap());
        json!({
            "number": number, "title": "From a fork", "state": if state.closed.contains(&number) { "closed" } else { "open" },
            "head": { "sha": sha, "label": format!("{CONTRIBUTOR}:{branch}"), "ref": branch, "user": { "login": CONTRIBUTOR } },
            "base": { "ref": "main" },
            "labels": state.labels.iter().map(|name| json!({ "name": name })).collect::<Value>(),
        })
    };
    heads.lines().map(pull).collect()
}

fn create_check(state: &mut State, body: &Value) -> Answer {
    valid(body["name"].is_string(), "name")?;
    valid(body["head_sha"].as_str().is_some_and(|sha| is_commit(state, sha)), "head_sha")?;
    let mut check = json!({ "id": 4_000_000_000 + state.checks.len(), "status": "queued", "pull_requests": [{ "number": 7 }] });
    let response = update_check(&mut check, body, 201)?;
    state.checks.push(check);
    Ok(response)
}

fn update_check(check: &mut Value, body: &Value, status: u16) -> Answer {
    let fields = body.as_object().ok_or_else(|| Response::error(422, "Invalid request"))?;
    let absent_or_in =
        |name: &str, values: &[&str]| fields.get(name).is_none_or(|value| is_one_of(value, values));
    valid(absent_or_in("status", &["queued", "in_progress", "completed"]), "status")?;
    valid(absent_or_in("conclusion", &CONCLUSIONS), "conclusion")?;
    valid(body["status"] != "completed" || fields.contains_key("conclusion"), "conclusion")?;
    if let Some(output) = fields.get("output") {
        valid(output["title"].is_string(), "output.title")?;
        valid(output["summary"].as_str().is_some_and(|summary| summary.len() <= 65_535), "output.summary")?;
        let added = output["annotations"].as_array().cloned().unwrap_or_default();
        valid(
            added.len() <= 50 && added.iter().all(|it| it["message"] != "" && it["start_line"] != 0),
            "annotations",
        )?;
        // Each update adds to them.
        check["annotations"] =
            [check["annotations"].as_array().cloned().unwrap_or_default(), added].concat().into();
    }
    fields.iter().for_each(|(name, value)| check[name] = value.clone());
    Ok(Response::json(status, check))
}

fn create_status(state: &mut State, sha: &str, mut body: Value) -> Answer {
    valid(is_commit(state, sha), "sha")?;
    valid(is_one_of(&body["state"], &["error", "failure", "pending", "success"]), "state")?;
    let description = body["description"].as_str().unwrap_or_default();
    valid(
        description.chars().count() <= 140 && description.chars().all(|c| c.len_utf8() < 4),
        "description",
    )?;
    valid(body["target_url"].as_str().is_none_or(|url| url.starts_with("http")), "target_url")?;
    (body["sha"], body["id"]) = (sha.into(), (5_000_000_000 + state.statuses.len()).into());
    state.statuses.push(body.clone());
    Ok(Response::json(201, &body))
}

fn list_comments(state: &State, number: &str, request: &Request) -> Response {
    let (size, page) =
        (request.number("per_page").unwrap_or(30).min(100), request.number("page").unwrap_or(1));
    let all: Vec<_> = state.comments.iter().filter(|comment| comment["issue"] == number).collect();
    let response = Response::json(200, &json!(all.chunks(size).nth(page - 1).unwrap_or_default()));
    if all.len() <= size * page {
        return response;
    }
    let next = format!("http://{}{}?per_page={size}&page={}", request.header("host"), request.path, page + 1);
    response.with_header(&format!("Link: <{next}>; rel=\"next\""))
}

fn comment_text(body: &Value) -> Result<&str, Response> {
    let text = body["body"].as_str().unwrap_or_default();
    valid((1..=65_536).contains(&text.chars().count()), "body").map(|()| text)
}

fn find<'a>(items: &'a mut [Value], id: &str) -> Result<&'a mut Value, Response> {
    items.iter_mut().find(|item| item["id"].as_u64() == id.parse().ok()).ok_or_else(not_found)
}

fn resolve(state: &State, name: &str) -> Option<String> {
    let commit = format!("{name}^{{commit}}");
    let output = git_command(&state.remote).args(["rev-parse", "--verify", &commit]).output().unwrap();
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn is_commit(state: &State, sha: &str) -> bool {
    resolve(state, sha).is_some_and(|commit| commit == sha)
}

fn is_one_of(value: &Value, values: &[&str]) -> bool {
    value.as_str().is_some_and(|value| values.contains(&value))
}

fn valid(condition: bool, field: &str) -> Result<(), Response> {
    if condition { Ok(()) } else { Err(Response::error(422, &format!("Validation Failed: {field}"))) }
}

fn denied() -> Response {
    Response::error(403, "Resource not accessible by integration")
}

fn not_found() -> Response {
    Response::error(404, "Not Found")
}
