//! `parity record`: what passes through, what is stored, and when the old cassette stays.

mod links;

use std::io::Write;

use crate::project::describe;
use crate::project::{Project, eventually};
use crate::traffic::http::{CASSETTE, Upstream, callers, gzip, reply};

#[test]
fn the_upstream_gets_the_request_as_it_was_sent_and_the_cassette_is_readable() {
    let upstream = Upstream::raw(|_, stream| reply(stream, 201, "x-id: 7\r\ndate: today\r\n", b"made"));
    let project = upstream
        .twins(r#"SHOW=x-id ask POST '/a?q=1' '{"b": [1], "a":"é"}' 'authorization=Bearer live-key-123'"#);
    let project = project.printing("201 made\nx-id: 7\n").config(&upstream.service("note: From a mock"));
    project.record().matches().reports("/cases/0/recording/file", CASSETTE);
    let [asked] = &upstream.asked()[..] else { panic!("only legacy asks, and only once") };
    assert_eq!((&*asked.route, &*asked.body), ("POST /v1/a?q=1", r#"{"b": [1], "a":"é"}"#.as_bytes()));
    assert!(asked.headers.contains("authorization: Bearer live-key-123"), "{asked:?}");
    let expected = r#"# Written by `parity record`.
version: 1
case: t/only
note: From a mock
exchanges:
- number: 1
  service: api
  request:
    method: POST
    path: /v1/a
    query:
      q: '1'
    json: |
      {
        "a": "é",
        "b": [
          1
        ]
      }
  response:
    status: 201
    headers:
      x-id: '7'
    body: made
end: true
"#;
    assert_eq!(project.read(CASSETTE), expected);
}

#[test]
fn a_stream_passes_through_as_it_comes_and_replays_as_the_same_bytes() {
    let signals = tempfile::tempdir().unwrap();
    let has_read = signals.path().join("read");
    let script = format!("STREAM='echo >{}' ask GET /events", has_read.display());
    let upstream = Upstream::raw(move |_, stream| {
        stream
            .write_all(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\ndata: 1\r\n\r\n")
            .unwrap();
        eventually(|| has_read.exists());
        stream.write_all(b"data: 2 \n\n").unwrap();
    });
    let config = format!("{}allow: {{ paths: {} }}", upstream.service(""), signals.path().display());
    let project = upstream.twins(&format!("{script} | od -An -c | tr -d ' \\n'")).config(&config);
    project.printing(r"data:1\r\n\r\ndata:2\n\n200\n").record().matches();
}

#[test]
fn compressed_replies_and_head_replies_get_headers_that_are_true() {
    let upstream = Upstream::raw(|asked, stream| match &*asked.route {
        "HEAD /v1/zipped" => {
            _ = stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\ncontent-length: 25\r\n\r\n")
        }
        "HEAD /v1/plain" => _ = stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\n"),
        _ => reply(stream, 200, "content-encoding: gzip\r\n", &gzip(b"hello")),
    });
    let script =
        "export SHOW='content-encoding content-length'; ask HEAD /zipped; ask HEAD /plain; ask GET /zipped";
    let project = upstream.twins(script).recorded();
    let none = "content-encoding: \ncontent-length:";
    project.printing(&format!("200 \n{none} \n200 \n{none} 5\n200 hello\n{none} 5\n")).run().matches();
}

#[test]
fn odd_bytes_survive_the_cassette() {
    const BODIES: [&[u8]; 6] =
        [b"\x00\xff", b" a\r\n\n\n", b"\xef\xbb\xbfa\t\n", b"null", b"a\x1b\x7f\xc2\x85", b"- a: |\n..."];
    let upstream = Upstream::raw(|asked, stream| reply(stream, 200, "", BODIES[asked.index]));
    let hex = |body: &[u8]| {
        [b"200 ", body, b"\n"].concat().iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    let project = upstream.twins("for n in $(seq 6); do ask GET /a; done | od -An -v -tx1 | tr -d ' \\n'");
    project.printing(&BODIES.map(hex).concat()).record().matches();
}

#[test]
fn sandbox_paths_are_stored_as_a_placeholder_and_restored() {
    let upstream = Upstream::saying(|asked| String::from_utf8_lossy(&asked.body).into_owned());
    let script = r#"echo found >f; cat "$(ask POST /echo "$PWD/f" | cut -c5-)""#;
    let project = upstream.twins(script).printing("found\n").recorded();
    assert_eq!(project.read(CASSETTE).matches("body: <SANDBOX_ROOT>/f").count(), 2);
    project.run().matches();
}

#[test]
fn a_recording_that_fails_leaves_the_old_cassette() {
    let old = Upstream::fine().twins("ask GET /a").recorded().read(CASSETTE);
    let keeps = |project: Project, reason: &str| {
        let project = project.file(CASSETTE, &old);
        project.record().exits(3).says(reason);
        assert_eq!(project.read(CASSETTE), old);
    };
    keeps(Upstream::raw(|_, _| {}).twins("ask GET /a"), "the upstream gave no reply");
    let cut =
        Upstream::raw(|_, stream| _ = stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\npart"));
    keeps(cut.twins("ask GET /a"), "only part of a reply");
    keeps(Upstream::raw(|_, stream| reply(stream, 401, "", b"")).twins("ask GET /a"), "with 401");
    keeps(
        Upstream::raw(|_, stream| reply(stream, 200, "content-encoding: compress\r\n", b"x"))
            .twins("ask GET /a"),
        "`compress`",
    );
    keeps(Upstream::fine().twins("ask GET /b; kill -SEGV $$"), "SEGV");
    keeps(Upstream::fine().twins("ask GET /b; sleep 60").case("timeout: 2"), "timeout");
    keeps(
        callers("", "").config("services: { api: { env: API, upstream: '${NO_SUCH}/v1' } }"),
        "`NO_SUCH` is not set",
    );
}

#[test]
fn a_redirect_is_passed_on_and_never_followed_by_parity() {
    let other = Upstream::fine();
    let location = format!("location: http://{}/a\r\n", other.address);
    let upstream = Upstream::raw(move |_, stream| reply(stream, 307, &location, b""));
    upstream.twins("ask POST /a b").printing("307 \n").record().matches();
    assert!(other.asked().is_empty());
}

#[test]
fn recording_again_tells_a_drifting_model_from_a_broken_migration() {
    let upstream = Upstream::saying(|asked| {
        let (id, text) = (asked.index, ["yes", "yes", "yes", "maybe", "no"][asked.index]);
        format!(r#"{{"id":"c{id}","created":{id},"choices":[{{"message":{{"content":"{text}"}}}}]}}"#)
    });
    let project = upstream.twins("ask POST /chat {}");
    assert_eq!(project.record().matches().case()["recording"]["change"], "new");
    assert_eq!(project.record().matches().case()["recording"]["change"], "same");
    let project = project.caller("candidate", "ask POST /chat {} | sed s/yes/ja/");
    project.record().exits(1).warns("the service is not why");
    let project = project.caller("candidate", "ask POST /chat {} | sed 's/\"no\"/nein/'");
    let run = project
        .record()
        .matches()
        .warns("do not diverge on the new one")
        .reports("/cases/0/recording/differences/0/candidate", "\"maybe\"");
    assert_eq!(run.case()["recording"]["differences"][0]["path"], "$[0].reply.text");
    project.record().exits(1).warns("sides diverge on the new one");
}

#[test]
fn an_alternative_serves_only_the_candidate_and_only_that_request() {
    let ask = |choice: &str| format!(r#"ask GET /same; ask POST /chat '{{"m":1{choice}}}'"#);
    let upstream = Upstream::fine();
    let project = upstream.pair(&ask(""), &ask(r#","choice":"auto""#)).recorded();
    project.run().exits(1);
    project.record_with(&["--from", "candidate"]).exits(2).says("--reason");
    let run = project.record_with(&["--from", "candidate", "--reason", "The SDK adds it"]).matches();
    run.mentions("/cases/0/recording/differences/*/path", "body.choice").reports("/cases/0/alternatives", 1);
    assert_eq!(upstream.asked().len(), 2, "the alternative gets legacy's reply");
    assert!(project.read(CASSETTE).contains("instead_of: 2\n  reason: The SDK adds it"));
    assert_eq!(project.record().matches().case()["alternatives"], 1);

    let project = project.caller("candidate", &ask(r#","choice":"none""#));
    project.run().exits(1);
    let both = format!("{}; ask POST /chat '{{\"m\":1}}' >/dev/null", ask(r#","choice":"auto""#));
    let project = project.caller("candidate", &both);
    project.run().exits(1).reports("/cases/0/differences/0/kind", "extra");
    project.caller("legacy", &ask(r#","choice":"auto""#)).run().errs("is stale");
}

#[test]
fn an_alternative_gets_a_reply_of_its_own_only_when_that_is_asked_for() {
    let upstream = Upstream::saying(|asked| format!("reply {}", asked.index));
    let candidate = r#"ask POST /chat '{"m":1,"n":1}' >/dev/null; ask GET /more >/dev/null"#;
    let project = upstream.pair(r#"ask POST /chat '{"m":1}' >/dev/null"#, candidate).recorded();
    let (before, flags) = (project.read(CASSETTE), ["--from", "candidate", "--reason", "It is new"]);
    project.record_with(&flags).exits(3).says("`GET /v1/more` stands for none").says("--upstream");
    assert_eq!((project.read(CASSETTE), upstream.asked().len()), (before, 1));

    let run = project.record_with(&[&flags[..], &["--upstream"]].concat()).matches();
    assert!(project.read(CASSETTE).contains("reply 1") && project.read(CASSETTE).contains("reply 2"));
    let shown = describe(&run.case()["alternative_differences"]);
    assert_eq!(shown[0], "requests:api $[0].body.n extra: - | 1");
    assert!(shown[1].contains("/v1/more") && shown.len() == 2, "{shown:?}");
}

#[test]
fn what_a_services_rules_hide_is_no_drift_and_costs_no_alternative() {
    let ask = |more: &str| format!(r#"ask POST /chat '{{"run":'$$',{more}}}'"#);
    let upstream = Upstream::fine();
    let service = upstream.service("rules: [{ mask: $..run, like: number }]");
    let project = upstream.pair(&ask(r#""m":1"#), &ask(r#""m":1,"n":1"#)).config(&service).recorded();
    project.record_with(&["--from", "candidate", "--reason", "The SDK adds it"]).matches();
    let run = project.record().matches();
    assert_eq!(run.case()["recording"]["change"], "same");
    assert_eq!(run.case()["alternatives"], 1);

    let run = project.caller("legacy", &ask(r#""m":2"#)).record().exits(1);
    assert_eq!(run.case()["recording"]["change"], "changed");
    assert!(run.case()["alternatives"].as_u64().is_none_or(|used| used == 0));
}

#[test]
fn cassettes_of_cases_that_are_gone_are_removed_only_without_a_filter() {
    let upstream = Upstream::fine();
    let project = upstream
        .twins("ask GET /a")
        .recorded()
        .cases("cases: [{ name: other }, { name: by-hand, replies: [{}] }]");
    project.record_with(&["--case", "other"]).exits(0);
    assert!(project.path(CASSETTE).exists());
    project.record().exits(0).says("its replies are scripted");
    assert!(!project.path(CASSETTE).exists() && !project.path("parity-cassettes/t/by-hand.yaml").exists());
}

#[test]
fn a_service_that_is_written_wrongly_is_refused_with_its_line() {
    for (services, message) in [
        ("{ api: { upstream: 'https://a.example' } }", "`env`"),
        ("{ api: { env: API, upstream: a.example } }", "not the address of a service"),
        ("{ api: { env: API, upstream: 'https://me:pw@a.example' } }", "no credentials"),
        ("{ api: { env: API, upsteam: 'https://a.example' } }", "upstream"),
        ("{ a: { env: API }, b: { env: API } }", "already uses the variable `API`"),
        ("{ 'a b': { env: API } }", "cannot name a service"),
    ] {
        callers("", "")
            .config(&format!("services: {services}"))
            .run()
            .exits(2)
            .has_error_at("parity.yaml:7", message);
    }
    callers("", "").record().exits(2).has_error("`upstream`");
}

#[test]
fn a_cassette_is_not_rewritten_for_a_models_ids_alone() {
    let upstream = Upstream::saying(|asked| {
        let n = asked.index;
        format!(r#"{{"id":"c{n}","created":{n},"choices":[{{"message":{{"content":"yes"}}}}]}}"#)
    });
    let script = r#"id=$(ask POST /chat '{"id":"own"}' | cut -d'"' -f4); ask POST /chat "{\"id\":\"$id\"}""#;
    let project = upstream.twins(script).recorded();
    let first = project.read(CASSETTE);
    assert_eq!(project.record().matches().case()["recording"]["change"], "same");
    assert_eq!(project.read(CASSETTE), first);
    // The old one could not answer this, though only an id differs.
    let script = script.replace("own", "other");
    project.caller("legacy", &script).caller("candidate", &script).record().matches();
}

#[test]
fn an_id_in_what_is_not_a_models_is_drift() {
    let upstream = Upstream::saying(|asked| format!(r#"{{"id":{}}}"#, asked.index));
    let run = upstream.twins("ask GET /a").recorded().record().matches();
    assert_eq!(run.case()["recording"]["differences"][0]["path"], "$[0].reply.body.id");
}

#[test]
fn random_call_ids_cost_no_alternative() {
    let upstream = Upstream::saying(|asked| {
        let (n, text) = (asked.index, if asked.index < 11 { "fine" } else { "drifted" });
        let call = format!(
            r#"{{"id":"call_{n}x","type":"function","function":{{"name":"read","arguments":"{{}}"}}}}"#
        );
        let is_last = String::from_utf8_lossy(&asked.body).contains("\"last\"");
        let message =
            if is_last { format!(r#""content":"{text}""#) } else { format!(r#""tool_calls":[{call}]"#) };
        format!(r#"{{"id":"c{n}","choices":[{{"message":{{{message}}}}}]}}"#)
    });
    let agent = |more: &str| {
        format!(
            r#"next() {{ ask POST /chat "$1" | grep -o 'call_[0-9]*x'; }}
first=$(next '{{"m":1}}'); second=$(next '{{"tool_call_id":"'$first'"{more}}}')
next '{{"last":[{{"id":"'$first'"}},{{"id":"'$second'"}}]{more}}}'; echo done"#
        )
    };
    let project = upstream.pair(&agent(""), &agent(r#","choice":"auto""#)).recorded();
    project.record_with(&["--from", "candidate", "--reason", "The SDK adds it"]).matches();
    let before = project.read(CASSETTE);
    assert_eq!(before.matches("instead_of").count(), 2);
    for _ in 0..2 {
        assert_eq!(project.record().matches().case()["alternatives"], 2);
        assert_eq!(project.read(CASSETTE), before);
    }
    // The last answer has changed, and the alternatives follow the new ids.
    assert_eq!(project.record().matches().case()["alternatives"], 2);
    assert!(project.read(CASSETTE).contains("drifted"));
}
