//! Whether a request had a credential header is compared, and its value is not.

use crate::traffic::http::{CASSETTE, Upstream, callers};

const SIGNED: &str = "ask GET /a '' 'authorization=Bearer made-up-1234'";

#[test]
fn a_credential_header_on_one_side_only_is_a_difference() {
    let upstream = Upstream::fine();
    let project = upstream.pair(SIGNED, "ask GET /a").recorded();
    let run =
        project.run().differs(&[r#"requests:api $[0].credentials missing: {"authorization":"sent"} | -"#]);
    assert!(!format!("{}{}", run.report, project.read(CASSETTE)).contains("made-up"));

    let project = project.caller("candidate", "ask GET /a '' 'authorization=Bearer '");
    project.run().differs(&[r#"requests:api $[0].credentials.authorization changed: "sent" | "empty""#]);
    let project = project.caller("candidate", &format!("{SIGNED} x-api-key=made-up-5678"));
    project.run().differs(&[r#"requests:api $[0].credentials['x-api-key'] extra: - | "sent""#]);
    project.config(&upstream.service("rules: [{ ignore: '$[*].credentials' }]")).run().matches();
}

#[test]
fn it_counts_for_each_request_and_with_scripted_replies() {
    let signed = |body: &str| format!("ask POST /a {body} cookie=id=made-up-1234");
    let project =
        callers(&format!("{}; ask POST /a 2", signed("1")), &format!("ask POST /a 1; {}", signed("2")));
    project.case("replies: [{ body: hi, times: 2 }]").run().exits(1).cases_are(&["diverged"]);
}

#[test]
fn another_value_or_an_idempotency_key_is_no_difference() {
    let other = "ask GET /a '' 'authorization=Bearer made-up-5678' x-idempotency-key=1";
    Upstream::fine().pair(SIGNED, other).recorded().run().matches();
}

#[test]
fn a_missing_request_has_one_digest_with_or_without_credentials() {
    let digests = [SIGNED, "ask GET /a"].map(|ask| {
        let project = Upstream::fine().pair(&format!("{ask} >/dev/null; echo hi"), "echo hi").recorded();
        project.run().exits(1).case()["differences"][0]["digest"].as_str().unwrap().to_owned()
    });
    assert_eq!(digests[0], digests[1]);
}
