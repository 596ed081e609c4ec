//! Faults that a case lays over its recording.

use crate::project::Project;
use crate::traffic::http::Upstream;

const RETRYING: &str = "ask GET /a; for try in 1 2 3; do ask GET /b | grep '^200 fine' && break; done";

fn recorded(candidate: &str, faults: &str) -> Project {
    let fields = format!("faults: {faults}\nexpect: {{ log: 'requests:api', events: {{ count: 4 }} }}");
    Upstream::fine().pair(RETRYING, candidate).case(&fields).recorded()
}

#[test]
fn each_kind_comes_before_the_recorded_reply_and_keeps_it_for_the_next_try() {
    for faults in [
        "[{ before: 2, status: 429, times: 2 }]",
        "[{ before: 2, fault: cut }, { before: 2, status: 500, json: { error: busy } }]",
    ] {
        recorded(RETRYING, faults).run().matches();
    }
}

#[test]
fn a_lost_retry_shows() {
    let once = "ask GET /a; ask GET /b | grep '^200 fine'";
    let project = Upstream::fine().pair(RETRYING, once).recorded();
    project.run().matches();
    project.case("faults: [{ before: 2, status: 429 }]").run().exits(1).differs_in("requests:api");
}

#[test]
fn a_delayed_reply_is_given_again_to_a_client_that_did_not_wait() {
    let impatient = r#"timeout 3 perl "$PROJECT_ROOT/ask" GET /a || { echo again; ask GET /a; }"#;
    let project = Upstream::fine().twins(impatient).recorded();
    let case = r#"faults: [{ before: 1, delay: 1m }]
expect: { stdout: { contains: "again\n200 fine" } }"#;
    project.case(case).run().matches();
}

#[test]
fn a_fault_that_never_strikes_proves_nothing() {
    let project = Upstream::fine().twins("ask GET /a").recorded();
    let project = project.case("faults: [{ before: 2, status: 429 }]");
    project.run().errs("never met a fault before reply 2");
    for (faults, message) in [
        ("[{ before: 1 }]", "nothing goes wrong"),
        ("[{ status: 429 }]", "`before`"),
        ("[{ before: 0, status: 429 }]", "above zero"),
    ] {
        Project::twins("").case(&format!("faults: {faults}")).run().exits(2).has_error(message);
    }
}
