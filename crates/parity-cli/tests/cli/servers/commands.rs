//! The other commands, on servers.

use std::process::Command;

use super::{servers, twins};
use crate::project::{PARITY_LAYER, Project, Run};

const ORDER: &str = r#"json(201, '{"total": 10, "note": "a"}', "Location: http://$header{host}/o/1")"#;
const CASE: &str = "http: [{ post: /o, json: { item: 7 }, expect: { status: 201 } }]";

fn parity(project: &Project, arguments: &[&str]) -> Run {
    project.finish(&mut project.command(arguments))
}

fn regressed() -> Project {
    servers(ORDER, &ORDER.replace("10", "11")).case(CASE)
}

#[test]
fn frozen_responses_stand_in_for_legacy() {
    let project = regressed();
    parity(&project, &["freeze"]).exits(0);
    let first = project.read("parity-frozen/t/only.yaml");
    parity(&project, &["freeze"]).exits(0);
    assert_eq!(project.read("parity-frozen/t/only.yaml"), first);
    let config = format!("candidate: {{ serve: perl ./candidate.pl, reuse: true }}\nlayers:\n{PARITY_LAYER}");
    let project = project.file("legacy.pl", "").file("parity.yaml", config);
    project.run().differs(&["responses $[0].body.total changed: 10 | 11"]);
    project.case(&CASE.replace('7', "8")).run().errs("is stale");
}

#[test]
fn a_difference_can_be_accepted() {
    let project = regressed();
    project.run().exits(1);
    parity(&project, &["accept", "--case", "only", "--class", "intended", "--reason", "tax"]).exits(0);
    project.run().cases_are(&["waived"]);
    let worse = project.read("candidate.pl").replace("11,", "12,");
    project.file("candidate.pl", worse).run().exits(1);
}

#[test]
fn noise_proposes_rules_that_let_the_case_pass() {
    let project = twins(
        r#"json(200, qq({"at": "@{[strftime '%FT%TZ', gmtime]}", "n": 1}), 'X-Request-Id: ' . random())"#,
    );
    let proposal = parity(&project, &["noise"]).stdout;
    assert!(proposal.contains("body.at") || proposal.contains("..at"), "{proposal}");
    let config = project.read("parity.yaml") + &proposal;
    project.file("parity.yaml", config).run().matches();
}

#[test]
fn the_audit_finds_what_a_rule_hides_in_a_response() {
    let project = twins(ORDER).case(CASE);
    let run = parity(&project, &["audit", "--no-book"]).exits(0);
    assert!(
        run.case()["audit"]["tried"].as_u64() > Some(3) && run.case()["audit"]["survivors"].get(0).is_none(),
        "{}",
        run.case()
    );
    let project = project.case(&format!("{CASE}\nrules: [{{ ignore: $..total }}]"));
    parity(&project, &["audit", "--no-book"]).reports("/cases/0/audit/survivors/*/output", "responses");
}

#[test]
fn a_changed_request_or_a_lost_expectation_weakens_the_gate() {
    for (old, new, fact) in [("7", "8", "is given"), (", expect: { status: 201 }", "", "status: 201")] {
        let project = twins(ORDER).case(CASE);
        project.commit();
        let run = project.case(&CASE.replace(old, new)).run_with(&["--since", "HEAD"]);
        run.mentions("/weakening/changes/*/message", fact);
    }
}

#[test]
fn the_book_shows_the_request_and_the_log() {
    let project = regressed();
    parity(&project, &["run"]).exits(1);
    let page = project.read(".parity/book/differences.html");
    assert!(["curl -gi", "got POST"].iter().all(|fact| page.contains(fact)), "{page}");
}

#[test]
#[ignore = "needs curl"]
fn the_script_by_hand_starts_the_server_and_sends_the_requests() {
    let echo = r#"reply(200, "$method $path $header{cookie} $body\n", 'Set-Cookie: a=1')"#;
    let project = servers(echo, "reply(200, '')").case(
        "http: [{ put: /a b, json: [\"it's\"] }, restart, { post: /, query: { q: '&' }, form: { a: b } }]",
    );
    let run = project.run().exits(1);
    let lines = run.case()["legacy"]["by_hand"]["script"].as_array().unwrap().iter();
    let script = lines.map(|line| line.as_str().unwrap()).collect::<Vec<_>>().join("\n");
    let (sandbox, port) =
        (Project::empty(), std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
    let reusable = project.read("legacy.pl").replace("Listen => 9", "Listen => 9, ReuseAddr => 1");
    let project = project.file("legacy.pl", reusable);
    let mut bash = Command::new("bash");
    bash.args(["-c", &script.replace("8080", &port.to_string())]).current_dir(sandbox.root());
    let output =
        bash.env("SANDBOX_ROOT", sandbox.root()).env("PROJECT_ROOT", project.root()).output().unwrap();
    project.collect(output).says("PUT /a%20b  [\"it's\"]").says("POST /?q=%26 a=1 a=b");
}
