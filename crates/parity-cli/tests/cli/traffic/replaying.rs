//! Which recorded reply a request gets, and what a miss does to the case.

mod credentials;
mod tool_calls;
mod version_1;

use serde_json::json;

use crate::project::describe;
use crate::traffic::http::{CASSETTE, Upstream, callers};

const CHAT: &str = r#"ask POST /chat '{"model":"m","system":["a","b"],"t":0}' >/dev/null"#;

#[test]
fn repeated_requests_replay_in_order_for_each_side_and_one_more_goes_nowhere() {
    let upstream = Upstream::saying(|asked| ["busy", "done"][asked.index].to_owned());
    let project = upstream.twins("ask GET /job; ask GET /job").printing("200 busy\n200 done\n").recorded();
    project.run().matches();
    let project = project.caller("candidate", "ask GET /job; ask GET /job; ask GET /job >/dev/null");
    let run = project.run().differs(&[r#"requests:api $ extra: - | {"method":"GET","path":"/v1/job"}"#]);
    run.notes("requests:api", "more often");
    assert_eq!(upstream.asked().len(), 2);
}

#[test]
fn spelling_and_headers_do_not_count() {
    for (recorded, sent) in [
        (r#"/a '{"m":1,"t":0}'"#, r#"/a '{"t":0, "m":1}'"#),
        (
            r#"/a '{"m":"é/","n":1.50}'"#,
            r#"/a '{"m":"\u00e9\/","n":15e-1}' x-attempt=2 content-type=text/json"#,
        ),
        ("'/a?x=1&y=a+b'", "'/%61?y=a%20b&x=1'"),
        (
            "/a 'x=1&y=2' content-type=application/x-www-form-urlencoded",
            "/a 'y=%32&x=1' content-type=application/x-www-form-urlencoded",
        ),
        (
            "/a '--p1 a --p1--' 'content-type=multipart/form-data; boundary=p1'",
            "/a '--q2 a --q2--' 'content-type=multipart/form-data; boundary=q2'",
        ),
    ] {
        let project = Upstream::fine().pair(&format!("ask POST {recorded}"), &format!("ask POST {sent}"));
        project.printing("200 fine\n").recorded().run().matches();
    }
}

#[test]
fn any_other_change_is_a_miss_though_the_program_hides_it() {
    for (recorded, sent) in [
        ("POST /a @zero-ff", "POST /a @zero-fe"),
        (r#"POST /a '{"n":9007199254740993}'"#, r#"POST /a '{"n":9007199254740992}'"#),
        (r#"POST /a '{"n":1}'"#, r#"POST /a '{"n":"1"}'"#),
        (r#"POST /a '{"n":null}'"#, "POST /a '{}'"),
        (r#"POST /a '{"n":1,"n":2}'"#, r#"POST /a '{"n":2}'"#),
        ("POST /a '[1,2]'", "POST /a '[2,1]'"),
        ("GET '/a?x=1&x=2'", "GET '/a?x=2&x=1'"),
        ("GET '/a?x=%FF'", "GET '/a?x=%FE'"),
        ("GET /a/b", "GET /a%2Fb"),
        ("GET /a%2Fb", "GET /a%252Fb"),
        ("GET /a%252Fb", "GET /a%25252Fb"),
        ("GET /a", "DELETE /a"),
    ] {
        let [legacy, candidate] = [recorded, sent].map(|request| format!("ask {request} >/dev/null"));
        let project = Upstream::fine().pair(&legacy, &candidate);
        let files = "files: { zero-ff: { hex: 00ff }, zero-fe: { hex: 00fe } }\ncompare: [exit_code]";
        project
            .case(files)
            .recorded()
            .run()
            .exits(1)
            .cases_are(&["diverged"])
            .notes("requests:api", "no recorded reply");
    }
}

#[test]
fn a_candidates_miss_is_shown_field_by_field_against_the_nearest_request() {
    let other = r#"ask POST /chat '{"model":"x","system":[],"t":5}' >/dev/null"#;
    let changed = CHAT.replace(r#","b""#, "").replace(r#""m""#, r#""n""#);
    let project = Upstream::fine().pair(&format!("{other}; {CHAT}"), &format!("{other}; {changed}"));
    let expected = [
        r#"requests:api $[1].body.model changed: "m" | "n""#,
        r#"requests:api $[1].body.system[1] missing: "b" | -"#,
    ];
    project.recorded().run().differs(&expected).notes("requests:api", "exchange 2");
}

#[test]
fn a_miss_is_answered_so_that_clients_do_not_retry() {
    let project = Upstream::fine().pair("ask GET /a", "SHOW=x-should-retry ask GET /b").recorded();
    let printed = describe(&project.run().exits(1).case()["differences"]).join("\n");
    for text in ["400 {", r#""type":"replay_miss""#, "x-should-retry: false"] {
        assert!(printed.contains(text), "{printed}");
    }
}

#[test]
fn legacys_miss_is_a_stale_recording_even_if_both_miss_alike() {
    let project = Upstream::fine().twins(CHAT).recorded();
    let changed = CHAT.replace(r#""m""#, r#""n""#);
    let project = project.caller("legacy", &changed).caller("candidate", &changed).case("known_gap: any");
    project.run().errs("is stale").has_reason("parity record --case t/only").has_reason("$[0].body.model");
}

#[test]
fn a_call_never_made_is_missing_whatever_compare_lists() {
    let project = Upstream::fine().pair("ask DELETE /lock >/dev/null", "").case("compare: [exit_code]");
    project
        .recorded()
        .run()
        .differs(&[r#"requests:api $[0] missing: {"method":"DELETE","path":"/v1/lock"} | -"#]);
}

#[test]
fn rules_decide_matching_too_and_hide_no_more_than_they_name() {
    let upstream = Upstream::fine();
    let ask = |seed: &str, heat: &str| format!(r#"ask POST /a '{{"seed":{seed},"heat":{heat}}}'"#);
    let rules = "rules: [{ mask: $..seed, like: number }, { tolerance: $..heat, abs: 0.1 }]";
    let project =
        upstream.pair(&ask("1", "0.5"), &ask("2", "0.55")).config(&upstream.service(rules)).recorded();
    project.run().matches();
    for candidate in [ask("null", "0.5"), ask("1", "0.7")] {
        let project = upstream.pair(&ask("1", "0.5"), &candidate).config(&upstream.service(rules));
        project.recorded().run().exits(1).notes("requests:api", "no recorded reply");
    }
    let by_case = "compare: [stdout, { target: requests, rules: [{ ignore: $..seed }] }]";
    upstream.pair(&ask("1", "0"), &ask("2", "0")).case(by_case).recorded().run().matches();
}

#[test]
fn only_chosen_headers_are_compared() {
    let upstream = Upstream::fine();
    let project =
        upstream.pair("ask GET /a '' x-beta=cache x-os=a", "ask GET /a '' x-beta=none x-os=b").recorded();
    project.run().matches();
    let project = project.config(&upstream.service("headers: [X-Beta]"));
    project.run().differs(&[r#"requests:api $[0].headers['x-beta'] changed: "cache" | "none""#]);
}

#[test]
fn concurrent_requests_each_get_their_own_reply_and_order_counts_only_if_asked() {
    let upstream = Upstream::saying(|asked| asked.route.clone());
    let all = "for n in $(seq 12); do ask GET /$n >$n & done; wait; grep -c \"/$n\" $n";
    upstream.twins(all).printing("1\n").recorded().run().matches();
    let project = upstream.pair("ask GET /a >a; ask GET /b >b", "ask GET /b >b; ask GET /a >a").recorded();
    project.run().matches();
    project.config(&upstream.service("ordered: true")).run().exits(1).differs_in("requests:api");
}

#[test]
fn changes_to_one_resource_keep_their_order() {
    let upstream = Upstream::fine();
    let swapped = |first: &str, second: &str| {
        upstream.pair(&format!("ask {first}; ask {second}"), &format!("ask {second}; ask {first}")).recorded()
    };
    swapped("PUT /a 1", "DELETE /b").run().matches();
    swapped("PUT /a?part=1 1", "PUT /a?part=2 2").run().matches();
    swapped("PUT /a 1", "PUT /a 2").run().exits(1);
    let project = swapped("PUT /a 1", "DELETE /a");
    project.run().exits(1).hints("another order");
    project.config(&upstream.service("rules: [unordered: $]")).run().matches();
}

#[test]
fn each_service_has_its_own_endpoint_and_its_own_requests() {
    let upstream = Upstream::saying(|asked| asked.route.clone());
    let services =
        format!("{}  tools: {{ upstream: 'http://{}', env: TOOLS }}", upstream.service(""), upstream.address);
    let script = "ask GET /a; API=$TOOLS ask GET /v1/a; echo $API $TOOLS";
    let printed = "200 GET /v1/a\n200 GET /v1/a\nhttp://<SERVICE:api>/v1 http://<SERVICE:tools>\n";
    let project = upstream.twins(script).config(&services).printing(printed).recorded();
    project.run().matches();
    let run =
        project.caller("candidate", &script.replace("API=$TOOLS ask GET /v1", "ask GET ")).run().exits(1);
    run.differs_in("requests:api").differs_in("requests:tools");
}

#[test]
fn a_side_cannot_reach_the_upstream_by_itself() {
    let upstream = Upstream::fine();
    let project = upstream.pair("ask GET /a", &format!("API=http://{}/v1 ask GET /a", upstream.address));
    project.recorded().run().exits(1);
    assert_eq!(upstream.asked().len(), 1);
}

#[test]
fn an_absent_cut_or_later_cassette_is_an_error_that_names_the_file() {
    let upstream = Upstream::fine();
    let whole = upstream.twins(CHAT).recorded().read(CASSETTE);
    let project = || upstream.twins(CHAT);
    project()
        .run()
        .errs(&format!("there is no cassette `{CASSETTE}`"))
        .has_reason("parity record --case t/only");
    project()
        .file(CASSETTE, whole.replace("version: 1", "version: 2"))
        .run()
        .errs("later format")
        .has_reason(CASSETTE);
    project().file(CASSETTE, whole.replace("status:", "staus:")).run().errs("on line").has_reason(CASSETTE);
    for (end, _) in whole.trim_end().match_indices('\n').step_by(3) {
        project().file(CASSETTE, &whole[..end]).run().errs(CASSETTE);
    }
    project().file(CASSETTE, format!("\u{feff}{}", whole.replace('\n', "\r\n"))).run().matches();
    let damaged = project().file(CASSETTE, "{");
    assert!(damaged.record().exits(3).stdout.contains("delete it and run `parity record"));
    assert_eq!(damaged.read(CASSETTE), "{");
    std::fs::remove_file(damaged.path(CASSETTE)).unwrap();
    damaged.record().matches();
}

/// A stored format. This file must pass in every later release.
#[test]
fn a_cassette_of_version_1_still_replays() {
    let script = |mode: &str| {
        format!(
            r#"ask POST '/chat?v=2' '{{"mode":"{mode}","to":"a@example.com"}}'; ask PUT /blob @bytes | sed "s|$PWD|.|""#
        )
    };
    let fields =
        "files: { bytes: { hex: 00ff } }\nexpect: { stdout: { contains: \"200 hi\\n201 ./out\\n\" } }";
    let project = callers(&script("old"), &script("new")).case(fields);
    let project = project.config("services: { api: { env: API, upstream: 'https://api.example.com/v1' } }");
    let run = project.file(CASSETTE, include_str!("../stored/cassette-1.yaml")).run().matches();
    assert_eq!(run.case()["alternatives"], 1);
}

#[test]
fn a_frozen_result_holds_the_requests_and_goes_stale_with_the_cassette() {
    let project = Upstream::fine().twins("ask GET /a; ask GET /b >/dev/null").recorded();
    project.finish(&mut project.command(&["freeze"])).exits(0);
    let project = project.script("legacy", "exit 127");
    project.run().matches();
    let project = project.caller("candidate", "ask GET /a");
    project.run().exits(1).mentions("/cases/0/differences/*/legacy", "/v1/b");
    let edited = project.read(CASSETTE).replace("fine", "other");
    project.file(CASSETTE, edited).run().errs("is stale");
}

#[test]
fn a_waiver_excuses_one_miss_and_not_the_next() {
    let project = Upstream::fine().pair(CHAT, &CHAT.replace(r#""m""#, r#""n""#)).recorded();
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "r"])).exits(0);
    project.run().cases_are(&["waived"]);
    project.caller("candidate", &CHAT.replace(r#""m""#, r#""o""#)).run().exits(1).cases_are(&["diverged"]);
}

#[test]
fn a_body_past_the_limit_or_a_request_for_another_host_is_an_error() {
    let script = "head -c 33554433 /dev/zero >$TMPDIR/big; ask POST /a @$TMPDIR/big >/dev/null";
    callers(script, script).case("replies: [{}]").run().errs("larger than the limit of 32 MiB");
    let (upstream, other) = (Upstream::fine(), Upstream::fine());
    let proxied = |line: &str| {
        let connect = r#"$s = IO::Socket::INET->new($ENV{API} =~ m{//([^/]+)})"#;
        upstream.twins(&format!(
            r#"perl -MIO::Socket::INET -e '{connect}; print $s "{line} HTTP/1.1\r\n\r\n"; <$s>'"#
        ))
    };
    proxied(&format!("CONNECT {}", other.address)).record().exits(3).says("no proxy");
    proxied(&format!("GET http://{}/a", other.address)).record().exits(0);
    proxied(&format!("GET //{}/a", other.address)).record().exits(0);
    assert_eq!((upstream.asked().len(), other.asked().len()), (2, 0));
}

#[test]
fn the_ledger_lists_the_calls() {
    let run = Upstream::fine().twins("ask GET /a").case("compare: [effects]").recorded().run().matches();
    assert_eq!(run.case()["legacy"]["effects"]["requests"], json!(["api GET /v1/a"]));
}

#[test]
fn a_miss_is_listed_before_what_follows_from_it() {
    let project = Upstream::fine().pair("ask GET /a", "ask GET /b; exit 4").printing("200 fine");
    let run = project.recorded().run().exits(1).hints("may only be a result");
    assert_eq!(run.case()["differences"][0]["path"], "$[0].path");
}

#[test]
fn sides_that_give_up_before_their_first_request_prove_nothing() {
    let upstream = Upstream::fine();
    let project = upstream.twins("ask GET /a").recorded();
    let project = project.caller("legacy", "echo no key").caller("candidate", "echo no key");
    project.run().errs("legacy made none of the requests");
    project.record().matches();
    let project = upstream.twins("ask GET /a").case("only: candidate\nexpect: { exit_code: 0 }");
    project.record_with(&["--from", "candidate", "--reason", "It is new"]).exits(0);
    project.caller("candidate", "echo no key").run().errs("candidate made none of the requests");
}

#[test]
fn a_cassette_may_spell_its_end_as_yaml_allows() {
    let project = Upstream::fine().twins("ask GET /a").recorded();
    let edited = project.read(CASSETTE).replace("end: true", "end: True");
    project.file(CASSETTE, edited).run().matches();
}
