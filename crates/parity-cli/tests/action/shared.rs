//! Checks against GitHub's own samples, which are not part of this repository.

use serde_json::Value;

use crate::job::{BROKEN, Job, repository_root};
use crate::pull_request::fail_then_fix;

fn sample(name: &str) -> String {
    let path = repository_root().join("../shared/github").join(name);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

#[test]
#[ignore = "needs GitHub's sample events in ../shared/github"]
fn real_payloads_name_the_commit_to_report_on() {
    for (name, head) in [
        ("pull_request.opened", "/pull_request/head/sha"),
        ("pull_request.synchronize", "/pull_request/head/sha"),
        ("merge_group.checks_requested", "/merge_group/head_sha"),
        ("push.with-new-branch", "/after"),
    ] {
        let first = Job::new(&[]);
        let job = first.beside(2, &[BROKEN]);
        let event = name.split('.').next().unwrap();
        let sha = if event == "pull_request" { &job.head } else { &job.merge };
        let mut payload: Value = serde_json::from_str(&sample(&format!("events/{name}.json"))).unwrap();
        *payload.pointer_mut(head).unwrap() = sha.as_str().into();

        job.action().on(event, payload).run().exits(1).is_quiet();
        assert_eq!(job.github.gate(sha), ["failure", "failure"], "{name}");
        assert_eq!(job.github.comments().len(), usize::from(event == "pull_request"), "{name}");
    }
}

#[test]
#[ignore = "needs GitHub's API description in ../shared/github"]
fn every_request_fits_the_api_description() {
    let description: Value = serde_json::from_str(&sample("openapi-subset.json")).unwrap();
    let mut job = Job::new(&[BROKEN]);
    fail_then_fix(&mut job, |step| step.run());

    let requests = job.github.state().requests.clone();
    let rest: Vec<_> =
        requests.iter().filter(|sent| sent.path != "/graphql" && !sent.path.contains(".git/")).collect();
    assert!(rest.len() > 10);
    for request in rest {
        let what = format!("{} {}", request.method, request.path);
        let operation = (description["paths"].as_object().unwrap().iter())
            .filter(|(template, _)| fills(template, &request.path))
            .find_map(|(_, operations)| operations.get(request.method.to_lowercase()))
            .unwrap_or_else(|| panic!("{what} is not described"));
        match operation.pointer("/requestBody/content/application~1json/schema") {
            Some(schema) => assert_fits(schema, &serde_json::from_slice(&request.body).unwrap(), &what),
            None => assert!(request.body.is_empty(), "{what} takes no body"),
        }
    }
}

fn fills(template: &str, path: &str) -> bool {
    template.split('/').count() == path.split('/').count()
        && template
            .split('/')
            .zip(path.split('/'))
            .all(|(wanted, part)| wanted == part || wanted.starts_with('{'))
}

fn assert_fits(schema: &Value, value: &Value, what: &str) {
    match value {
        Value::Null => assert_eq!(schema["nullable"], true, "{what}"),
        Value::String(text) => {
            assert_eq!(schema["type"], "string", "{what}");
            assert!(schema["enum"].as_array().is_none_or(|values| values.contains(value)), "{what}: {text}");
            assert!(schema["maxLength"].as_u64().is_none_or(|limit| text.len() as u64 <= limit), "{what}");
        }
        Value::Object(fields) => {
            for name in schema["required"].as_array().into_iter().flatten() {
                assert!(fields.contains_key(name.as_str().unwrap()), "{what} lacks {name}");
            }
            for (name, field) in fields {
                assert_fits(&schema["properties"][name], field, &format!("{what} {name}"));
            }
        }
        other => panic!("{what}: this check does not cover {other}"),
    }
}
