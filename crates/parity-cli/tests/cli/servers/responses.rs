//! What counts in a response, and what does not.

use super::{servers, twins};

#[test]
fn spelling_and_framing_do_not_count() {
    let legacy = r#"reply(200, '{"a": 1.50, "b": 2.0}', 'Content-Type: application/json; charset=UTF-8', 'X-A: 1', 'Vary: B, a', 'Server: old', 'Date: ' . date(0), "Location: http://127.0.0.1:$ENV{PORT}/x", 'Set-Cookie: t=1; Max-Age=3600; HttpOnly; SameSite=Lax')"#;
    let candidate = r#"print $client "HTTP/1.1 200 Fine\r\nvary: a\r\nx-a: 1\r\nvary: b\r\nlocation: http://$header{host}/x\r\nset-cookie: t=1; samesite=lax; httponly; expires=@{[date(3600)]}\r\ncontent-type: application/json;charset=utf-8\r\ntransfer-encoding: chunked\r\n\r\n9\r\n{\"b\":2.00\r\n9\r\n,\"a\":1.5}\r\n0\r\n\r\n""#;
    servers(legacy, candidate).run().matches().reports("/cases/0/legacy/statuses", [200]);
}

#[test]
fn each_part_of_a_response_counts() {
    for (legacy, candidate, expected) in [
        ("reply(400, '')", "reply(500, '')", "$[0].status changed: 400 | 500"),
        ("reply(200, '', 'X-A: 1')", "reply(200, '')", r#"$[0].headers['x-a'] missing: "1" | -"#),
        ("json(200, '[42]')", "json(200, '[42.0]')", "$[0].body[0] changed: 42 | 42.0"),
        ("reply(200, 'a')", "reply(200, 'a ')", r#"$[0].body changed: "a" | "a ""#),
        ("json(200, 'null')", "json(200, '')", "$[0].body missing: null | -"),
        (
            "reply(200, '', 'Set-Cookie: sid=1; HttpOnly')",
            "reply(200, '', 'Set-Cookie: sid=2')",
            "$[0].cookies.sid.httponly missing: true | -",
        ),
        (
            "reply(200, '', 'Set-Cookie: lang=en; HttpOnly')",
            "reply(200, '', 'Set-Cookie: lang=de; HttpOnly')",
            r#"$[0].cookies.lang.value changed: "en" | "de""#,
        ),
        (
            "reply(200, '', 'Expires: ' . date(600))",
            "reply(200, '', 'Expires: ' . date(60))",
            "$[0].headers.expires changed: 600 | 60",
        ),
        (
            r#"json(200, '{"token": "expired"}')"#,
            r#"json(200, '{"token": "invalid"}')"#,
            r#"$[0].body.token changed: "expired" | "invalid""#,
        ),
    ] {
        servers(legacy, candidate).run().differs(&[&format!("responses {expected}")]);
    }
}

#[test]
fn the_length_in_the_answer_to_head_counts() {
    servers("reply(200, 'abc')", "reply(200, '')")
        .case("http: [head: /]")
        .run()
        .differs(&[r#"responses $[0].headers['content-length'] changed: "3" | "0""#]);
    let case = "http: [{ head: /, expect: { headers: { Content-Length: 3 } } }]";
    twins("reply(200, 'abc')").case(case).run().matches();
}

#[test]
fn a_body_that_is_not_what_its_type_says_equals_none_that_is() {
    servers(r#"json(200, '"abc"')"#, "json(200, 'abc')").run().exits(1).cases_are(&["diverged"]);
    servers(r#"reply(200, "\xff")"#, r#"reply(200, "\xfe")"#).run().exits(1).cases_are(&["diverged"]);
}

#[test]
fn a_tolerance_covers_a_whole_number_with_a_point() {
    let case = "http: [get: /]\nrules: [{ tolerance: $..n, abs: 0.001 }]";
    servers(r#"json(200, '{"n": 42}')"#, r#"json(200, '{"n": 42.0}')"#).case(case).run().matches();
}

#[test]
fn a_compressed_body_is_unpacked() {
    let answer = |command: &str| format!("json(200, scalar qx({command}), 'Content-Encoding: gzip')");
    servers(&answer("echo [1] | gzip -1"), &answer("echo [2] | gzip -9"))
        .run()
        .differs(&["responses $[0].body[0] changed: 1 | 2"]);
    for (encoding, frame) in
        [("br", r"\x0b\x01\x80[N]\x03"), ("zstd", r"\x28\xb5\x2f\xfd\x20\x03\x19\0\0[N]")]
    {
        let answer = |n| format!(r#"json(200, "{}", 'Content-Encoding: {encoding}')"#, frame.replace('N', n));
        servers(&answer("1"), &answer("2")).run().differs(&["responses $[0].body[0] changed: 1 | 2"]);
    }
}

#[test]
fn responses_pair_by_their_requests() {
    servers("reply(200, $count)", "reply(200, $count + 1)")
        .case("http: [get: /a, { post: /b, json: { n: 1 } }]")
        .run()
        .differs(&[r#"responses $[0].body changed: "1" | "2""#, r#"responses $[1].body changed: "2" | "3""#])
        .reports("/cases/0/differences/1/request/name", "POST /b")
        .mentions("/cases/0/differences/1/request/curl", r#"'{"n":1}' -X POST http://127.0.0.1:8080/b"#)
        .mentions("/cases/0/candidate/log", "got POST /b")
        .says("GET /a: responses at $[0].body")
        .says("curl -gi");
}

#[test]
fn events_are_a_list_even_in_a_stream_that_never_ends() {
    let stream = |second: u8| {
        format!(
            r#"print $client "HTTP/1.1 200 X\r\nContent-Type: text/event-stream\r\n\r\n: $$\n\ndata: a\ndata: b\n\nevent: n\ndata: [{second}]\n\ndata: $$\n\n"; <$client>"#
        )
    };
    let project = servers(&stream(1), &stream(2)).case("http: [{ get: /, events: 2 }]");
    project.run().differs(&["responses $[0].body[1].data[0] changed: 1 | 2"]);
    project.case("http: [get: /]\ntimeout: 3").run().errs("`events: N`");
}

#[test]
fn credentials_count_by_presence_and_are_never_stored() {
    let answer = r#"my $s = 'feed' . random(); print "issued $s\n"; json(200, qq({"access_token": "feed@{[random()]}", "echo": "is $s", "n": $$}), "Set-Cookie: session=$s")"#;
    let project = twins(answer).case("http: [{ get: /, headers: { authorization: Bearer feed7written1 } }]");
    let run = project.run().exits(3).cases_are(&["flaky"]);
    assert!(!format!("{}{}", run.report, run.stdout).contains("feed7"), "{}", run.report);
    let project = project.case("http: [get: /]\nrules: [{ ignore: $..n }]");
    project.run().matches();
    project.finish(&mut project.command(&["freeze"])).exits(0);
    assert!(!project.read("parity-frozen/t/only.yaml").contains("feed7"));
}

#[test]
fn a_credential_that_is_mixed_up_with_another_is_a_difference() {
    let answer = |index: u8| {
        format!(
            r#"our @given; push @given, random(); json(200, qq({{"token": "@{{[$given[$count < 3 ? -1 : {index}]]}}"}}))"#
        )
    };
    let case = "http: [post: /ann, post: /bob, get: /ann]";
    twins(&answer(0)).case(case).run().matches();
    servers(&answer(0), &answer(1))
        .case(case)
        .run()
        .differs(&[r#"responses $[2].body.token changed: "<credential:token@1>" | "<credential:token@2>""#]);
}

#[test]
fn a_value_that_no_server_made_up_is_compared_whatever_its_name() {
    let field = |value: &str| format!(r#"json(200, '{{"token": "{value}"}}')"#);
    let cookie = |cookie: &str| format!("reply(200, '', 'Set-Cookie: {cookie}')");
    for [legacy, candidate] in [
        ["2024-01-31", "1999-12-25"].map(field),
        ["0x5aaeb6053f3e94c9b9a09f33", "0x5aaeb6053f3e94c9b9a09f34"].map(field),
        ["seeded0key0of0ann0", "seeded0key0of0bob0"].map(field),
        ["has_session=true", "has_session=false"].map(cookie),
        ["last_author=alice2024", "last_author=mallory99"].map(cookie),
        ["p=role=viewer&uid=17; HttpOnly", "p=role=admin&uid=17; HttpOnly"].map(cookie),
    ] {
        let case = "http: [get: /]\nfiles: { keys: seeded0key0of0ann0 seeded0key0of0bob0 }";
        servers(&legacy, &candidate).case(case).run().exits(1).cases_are(&["diverged"]);
    }
}

#[test]
fn a_token_that_legacy_always_gives_is_compared_live_and_frozen() {
    let answer = |end: &str| format!(r#"json(200, '{{"token": "feed7c0de5feed7c0de5{end}"}}')"#);
    let expected = [
        r#"responses $[0].body.token changed: "<credential:token@1>" | "<credential:token@1, but not the value that legacy always gives>""#,
    ];
    for (end, differs) in [("a", false), ("b", true)] {
        let project = servers(&answer("a"), &answer(end));
        let live = project.run();
        project.finish(&mut project.command(&["freeze"])).exits(0);
        assert!(!project.read("parity-frozen/t/only.yaml").contains("feed7"));
        for run in [live, project.run()] {
            if differs {
                run.differs(&expected)
            } else {
                run.matches()
            };
        }
    }
}

#[test]
fn a_token_that_comes_from_the_clock_the_process_or_the_port_is_not_held_to_its_value() {
    for (source, of_sides) in [("time", ""), ("$$", "reuse: true"), ("$ENV{PORT}", "reuse: true")] {
        let answer =
            |salt: &str| format!(r#"json(200, qq({{"token": "feed7c0de5feed7{salt}@{{[{source}]}}"}}))"#);
        servers(&answer("a"), &answer("b")).serving(of_sides, "").run().matches();
    }
}

#[test]
fn web_tokens_and_the_tokens_of_forms_agree_and_are_never_stored() {
    for answer in [
        r#"json(200, qq({"access": "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.feed@{[random()]}"}))"#,
        r#"json(200, qq({"sessionId": "feed@{[random()]}", "client_secret": "feed7!#*x"}), 'X-Session-Id: feed' . random())"#,
        r#"reply(200, qq(<input type="hidden" name="csrfmiddlewaretoken" value="feed@{[random()]}">))"#,
    ] {
        let project = twins(answer).case("http: [get: /, get: /]");
        project.run().matches();
        project.finish(&mut project.command(&["freeze"])).exits(0);
        assert!(!project.read("parity-frozen/t/only.yaml").contains("feed7"), "{answer}");
    }
}

#[test]
fn an_imported_variable_is_a_secret_that_the_curl_line_takes_from_the_shell() {
    let project = servers("reply(200, $path)", "reply(404, $path)")
        .case("env: { PIN: '${IMPORTED_PIN}' }\nhttp: [get: '/${PIN}']");
    let run = project.finish(project.command(&["run"]).env("IMPORTED_PIN", "48151623")).exits(1);
    assert!(!run.report.to_string().contains("48151623"), "{}", run.report);
    run.mentions("/cases/0/differences/0/request/curl", r#"8080/"${IMPORTED_PIN}""#);
}

#[test]
fn a_cookie_that_may_be_a_session_is_compared_and_never_stored() {
    let answer = |end: &str| {
        format!("reply(200, 'at c0ffee11deadbeef{end}', 'Set-Cookie: visit=c0ffee11deadbeef{end}')")
    };
    let project = servers(&answer("01"), &answer("01 "));
    let run = project.run().exits(1).cases_are(&["diverged"]);
    assert_eq!(run.report["cases"][0]["differences"].as_array().unwrap().len(), 1);
    let project = servers(&answer("01"), &answer("02"));
    let run = project.run().exits(1).reports("/cases/0/differences/1/path", "$[0].cookies.visit.value");
    assert!(!format!("{}{}", run.report, run.stdout).contains("c0ffee11"), "{}", run.report);
    project.finish(&mut project.command(&["freeze"])).exits(0);
    assert!(!project.read("parity-frozen/t/only.yaml").contains("c0ffee11"));
}

#[test]
fn servers_that_only_fail_alike_prove_nothing() {
    let project = twins("reply(500, 'no database')");
    project.run().exits(3).says("answered every request with an error");
    project.case("http: [{ get: /, expect: { status: 500 } }]").run().matches();
}

#[test]
fn each_header_is_a_cause_of_its_own() {
    let run = servers("reply(200, '', 'X-Powered-By: a', 'X-Frame-Options: DENY')", "reply(200, '')").run();
    run.mentions("/groups/*/title", "`x-powered-by`").mentions("/groups/*/title", "`x-frame-options`");
}

#[test]
fn a_credential_that_must_not_be_there_is_still_found() {
    twins(r#"json(200, '{"password": "hunter2hunter2"}')"#)
        .case("http: [{ get: /, expect: { body: { lacks: hunter2hunter2 } } }]")
        .run()
        .exits(1);
}
