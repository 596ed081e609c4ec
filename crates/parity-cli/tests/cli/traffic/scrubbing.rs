//! What is taken out of an exchange before it is stored, and that no difference goes with it.

use std::fs;
use std::io::Write;

use crate::project::{Project, Run};
use crate::traffic::http::{CASSETTE, Upstream, gzip, reply};

const SECRET: &str = "fake/k+9=zz";
const FORMS: [&str; 3] = [SECRET, "fake%2Fk%2B9%3Dzz", "k+9"];

fn with_secret(project: &Project, command: &str, value: &str) -> Run {
    project.finish(project.command(&[command]).env("KEY", value))
}

/// Looks at the terminal, the cassettes and every file of the report.
#[track_caller]
fn assert_nowhere(project: &Project, run: &Run, texts: &[&str]) {
    let folders = ["parity-cassettes", ".parity"].map(|folder| walkdir::WalkDir::new(project.path(folder)));
    let files = folders.into_iter().flatten().filter_map(|entry| fs::read(entry.unwrap().path()).ok());
    let all: Vec<_> = files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
    assert!(!project.read(CASSETTE).contains("base64"), "it would hide them from this search");
    for (content, text) in
        all.iter().chain([&run.stdout, &run.stderr]).flat_map(|it| texts.iter().map(move |text| (it, text)))
    {
        assert!(!content.contains(text), "{text} is in {content:.2000}");
    }
}

#[test]
fn a_declared_secret_is_stored_in_no_form_and_replay_still_hits() {
    let upstream = Upstream::raw(|asked, stream| match &*asked.route {
        "GET /v1/chunks" => {
            let head = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n";
            stream.write_all(format!("{head}6\r\nfake/k\r\n").as_bytes()).unwrap();
            stream.write_all(b"5\r\n+9=zz\r\n0\r\n\r\n").unwrap();
        }
        "GET /v1/events" => {
            let event = |piece: &str| {
                format!("data: {{\"choices\":[{{\"delta\":{{\"content\":\"{piece}\"}}}}]}}\n\n")
            };
            reply(stream, 200, "", ["fake/", "k+9", "=zz"].map(event).concat().as_bytes());
        }
        _ => reply(
            stream,
            200,
            &format!("content-encoding: gzip\r\nx-echo: {SECRET}\r\n"),
            &gzip(SECRET.as_bytes()),
        ),
    });
    let script = r#"exec >/dev/null; ask GET /chunks; ask GET /events; ask POST /zipped @$PROJECT_ROOT/body.gz content-encoding=gzip
encoded=$(printf %s "$KEY" | sed 's|/|%2F|; s|+|%2B|; s|=|%3D|')
ask GET "/a/$encoded?q=$encoded&raw=$KEY"; ask POST /json "$(printf '{"k":"%s"}' "$KEY" | sed 's|/|\\u002f|')""#;
    let project = upstream.twins(script).file("body.gz", gzip(SECRET.as_bytes()));
    let project = project.config(&format!("{}secrets: [KEY]", upstream.service("")));
    assert_nowhere(&project, &with_secret(&project, "record", SECRET).matches(), &FORMS);
    assert!(project.read(CASSETTE).contains("q: <secret:KEY>"));
    // CI has another value, or a dummy.
    let project = project.file("body.gz", gzip(b"other/k+0=yy"));
    with_secret(&project, "run", "other/k+0=yy").matches();
}

#[test]
fn a_secret_in_a_request_that_misses_is_shown_nowhere() {
    let upstream = Upstream::fine();
    let project = upstream.pair("ask POST /a '{}'", r#"ask POST "/a" "{\"k\":\"$KEY\"}"; ask GET "/b/$KEY""#);
    let project = project.config(&format!("{}secrets: [KEY]", upstream.service(""))).recorded();
    assert_nowhere(&project, &with_secret(&project, "run", SECRET).exits(1).says("<secret:KEY>"), &FORMS);
}

#[test]
fn two_addresses_or_tokens_are_neither_stored_nor_equal() {
    let token = |start: &str, length| {
        [start.to_owned() + &"A".repeat(length), start.to_owned() + &"B".repeat(length)]
    };
    let tokens =
        [("sk-", 24), ("sk_live_", 24), ("ghp_", 36), ("github_pat_", 40), ("glpat-", 20), ("xoxb-", 12)];
    let more = [("AKIA", 16), ("AIza", 35), ("hf_", 34), ("eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.", 12)];
    let pairs = tokens.into_iter().chain(more).map(|(start, length)| token(start, length));
    for [one, other] in pairs.chain([["a@example.com", "b@example.com"].map(str::to_owned)]) {
        let [legacy, candidate] =
            [&one, &other].map(|value| format!(r#"ask POST /a '{{"text":"see\n{value}."}}'"#));
        let project = Upstream::fine().pair(&legacy, &candidate).recorded();
        assert_nowhere(
            &project,
            &project.run().exits(1).differs_in("requests:api $[0].body.text"),
            &[&one, &other],
        );
    }
}

#[test]
fn credentials_in_headers_queries_and_replies_are_not_stored() {
    let upstream = Upstream::raw(|_, stream| {
        let body = r#"{"access_token":"granted-1","you_sent":"header-key-1","session":"cookie-value"}"#;
        reply(stream, 200, "set-cookie: sid=cookie-value; Path=/\r\n", body.as_bytes());
    });
    let script = r#"token=$(ask GET '/login?api_key=query-key-1' '' x-api-key=header-key-1 | cut -d'"' -f4)
ask POST /use "{\"grant\":\"$token\"}" "authorization=Bearer $token" >/dev/null"#;
    let project = upstream.twins(script).config(&upstream.service("headers: [authorization]"));
    assert_nowhere(
        &project,
        &project.record().matches(),
        &["granted-1", "header-key-1", "query-key-1", "cookie-value"],
    );
    assert!(project.read(CASSETTE).contains("set-cookie: sid=scrubbed-"));
    project
        .caller("candidate", &script.replace("query-key-1", "query-key-2"))
        .run()
        .exits(1)
        .differs_in("requests:api $[0].query.api_key");
}

#[test]
fn a_scrubbed_value_that_a_program_echoes_still_matches() {
    let upstream = Upstream::saying(|_| "a@example.com".to_owned());
    let project = upstream.twins(r#"ask POST /mail "to $(ask GET /who | cut -c5-)" >/dev/null"#);
    assert_nowhere(&project, &project.record().matches(), &["a@example.com"]);
}

#[test]
fn what_a_reply_grants_is_not_stored_under_whatever_name_it_comes_back() {
    let upstream = Upstream::raw(|asked, stream| match &*asked.route {
        "GET /v1/json" => reply(stream, 200, "", br#"{"session_token":"granted-123"}"#),
        "GET /v1/form" => reply(stream, 200, "", b"access_token=granted-456&scope=a"),
        "GET /v1/signed" => {
            reply(stream, 200, "link: </a?token=granted-789>\r\n", b"/f?v=1&X-Amz-Signature=granted%2B0")
        }
        _ => reply(stream, 200, "", b"fine"),
    });
    let script = r#"exec >/dev/null; token=$(ask GET /json | cut -d'"' -f4); ask POST "/use/$token" "{\"t\":\"$token\"}"
ask GET /form; ask GET "$(ask GET /signed | cut -c5-)""#;
    let project = upstream.twins(script);
    assert_nowhere(&project, &project.record().matches(), &["granted"]);
}

#[test]
fn a_value_that_is_sent_before_it_is_known_for_a_credential_still_matches() {
    let upstream = Upstream::raw(|_, stream| reply(stream, 200, "set-cookie: region=eu-north-1\r\n", b""));
    let script = r#"ask POST '/new?in=eu-north-1' '{"note":"use\nheader-key-1."}'; ask GET /a '' x-api-key=header-key-1"#;
    let project = upstream.twins(script);
    assert_nowhere(&project, &project.record().matches(), &["header-key-1", "eu-north-1"]);
    project
        .caller("candidate", &script.replace("north-1", "north-2"))
        .run()
        .exits(1)
        .differs_in("requests:api $[0].query.in");
}

#[test]
fn one_services_credential_is_not_stored_with_another() {
    let upstream = Upstream::fine();
    let services =
        format!("{}  tools: {{ upstream: 'http://{}', env: TOOLS }}", upstream.service(""), upstream.address);
    let script = "API=$TOOLS ask POST /run 'export K=header-key-1'; ask GET /a '' x-api-key=header-key-1";
    let project = upstream.twins(script).config(&services);
    assert_nowhere(&project, &project.record().matches(), &["header-key-1"]);
}

#[test]
fn a_secret_is_found_across_lines_of_json_and_separate_records_stay_apart() {
    let upstream = Upstream::saying(|asked| {
        let pieces = if asked.index == 0 { ["fake/", "k+9", "=zz"] } else { ["one", "a@example.com", "two"] };
        pieces.map(|piece| format!("{{\"text\":\"{piece}\"}}\n")).concat()
    });
    let project = upstream.twins("ask GET /a >/dev/null; ask GET /b").printing(r#"{"text":"two"}"#);
    let project = project.config(&format!("{}secrets: [KEY]", upstream.service("")));
    assert_nowhere(&project, &with_secret(&project, "record", SECRET).matches(), &FORMS);
}

#[test]
fn more_credentials_than_can_be_scrubbed_are_not_recorded() {
    let upstream = Upstream::saying(|_| (0..5001).map(|n| format!("/a?sig=signed-{n:05} ")).collect());
    let project = upstream.twins("ask GET /a >/dev/null");
    project.record().exits(3).says("limit of 5000 credentials");
    assert!(!project.path(CASSETTE).exists());
}
