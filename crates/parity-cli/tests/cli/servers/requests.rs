//! What is sent, and what a request saves and expects.

use super::{servers, twins};

const ECHO: &str = r#"reply(200, join '|', $method, $path, $header{'content-type'}, $header{'x-a'}, $body)"#;
const LOGIN: &str = r#"$path eq '/login' ? reply(303, '', 'Location: /me', "Set-Cookie: user=$body; Path=/") : $path eq '/out' ? reply(200, '', 'Set-Cookie: user=; Max-Age=0') : reply(200, "[$header{cookie}]")"#;

#[test]
fn requests_are_sent_as_written() {
    let case = r#"http:
  - { get: "/a/../é b?x=%2F", query: { q: [a&b, c] }, expect: { body: { contains: "GET|/a/../%C3%A9%20b?x=%2F&q=a%26b&q=c|" } } }
  - { put: /, json: { n: 1.10, s: "1" }, expect: { body: { contains: 'PUT|/|application/json||{"n":1.10,"s":"1"}' } } }
  - { post: /, form: { a: b c }, headers: { X-A: é }, expect: { body: { contains: "urlencoded|é|a=b%20c" } } }
  - { patch: /, body: { hex: "61 62" }, expect: { body: { contains: "PATCH|/|||ab" } } }
  - post: /
    multipart: { note: hi, upload: { file: data.txt, type: text/plain } }
    expect: { body: { contains: ["name=\"note\"\r\n\r\nhi\r\n", "filename=\"data.txt\"\r\nContent-Type: text/plain\r\n\r\nrows\r\n"] } }
  - { delete: "/$${id}", expect: { body: { contains: "DELETE|/$${id}|" } } }
  - { head: /, expect: { status: 200, body: { lacks: HEAD } } }
  - { options: /, expect: { body: { contains: OPTIONS } } }"#;
    twins(ECHO).file("data.txt", "rows").case(case).run().matches();
}

#[test]
fn each_client_has_its_own_cookies_and_follows_no_redirect() {
    let case = r#"http:
  - { post: /login, body: ann, expect: { status: 303, headers: { Location: /me } } }
  - { get: /me, client: bob, expect: { body: { contains: "[]" } } }
  - { get: /me, expect: { body: { contains: "[user=ann]" } } }
  - get: /out
  - { get: /me, expect: { body: { contains: "[]" } } }"#;
    twins(LOGIN).case(case).run().matches();
}

#[test]
fn each_side_uses_the_values_that_it_gave() {
    let answer = |id: u8| {
        format!(
            r#"$count == 1 ? json(201, '{{"id": {id}, "html": "<i v=x{id}>"}}', "Location: http://$header{{host}}/o/{id}") : reply("$path $body" eq '/o/{id} [{id},"x{id}"]' ? 200 : 404, '')"#
        )
    };
    let case = r#"rules: [{ ignore: ["$[0].body", "$[0].headers.location"] }]
http:
  - post: /o
    save: { id: $.body.id, link: $.headers.location, v: { from: $.body.html, match: 'v=(\w+)' } }
  - { put: "/o/${id}", json: ["${id}", "${v}"], expect: { status: 200 } }
  - { put: "${link}", json: ["${id}", "${v}"], expect: { status: 200 } }"#;
    servers(&answer(1), &answer(2)).case(case).run().matches();
}

#[test]
fn a_value_that_is_not_there_is_an_error_for_legacy_and_a_difference_for_the_candidate() {
    let (with, without) = (r#"json(200, '{"id": 1}')"#, "json(200, '{}')");
    let case = "rules: [{ ignore: $..id }]\nhttp: [{ get: /, save: { id: $.body.id } }, get: '/${id}']";
    servers(without, with).case(case).run().errs("nothing to save as `id`");
    servers(with, without)
        .case(case)
        .run()
        .exits(1)
        .reports("/cases/0/differences/0/path", "$[0].not_saved")
        .mentions("/cases/0/differences/1/candidate", "not sent")
        .mentions("/cases/0/differences/1/request/curl", "8080/1");
}

#[test]
fn a_saved_link_to_another_server_is_not_followed() {
    twins("reply(200, '', 'Location: http://127.0.0.1:1/')")
        .case("http: [{ get: /, save: { next: $.headers.location } }, get: '${next}']")
        .run()
        .errs("is no path on this server");
}

#[test]
fn an_expectation_fails_sides_that_agree() {
    for expect in ["status: 201", "headers: { x-a: b }", "body: { contains: POST }", "body: { lacks: GET }"] {
        twins(ECHO)
            .case(&format!("http: [get: /first, {{ get: /, expect: {{ {expect} }} }}]"))
            .run()
            .exits(1)
            .reports("/cases/0/differences/0/target", "expect:responses")
            .reports("/cases/0/differences/0/request/name", "GET /");
    }
}

#[test]
fn each_varies_requests() {
    let case = "each: { env: { ID: [1, 2] }, file: in/* }\nhttp: [{ post: '/${ID}/${FILE}', body: { file: '${FILE}' } }]";
    servers(ECHO, &format!("$body = '?' if $path eq '/2/b' && $body eq 'B'; {ECHO}"))
        .file("in/a", "A")
        .file("in/b", "B")
        .case(case)
        .run()
        .cases_are(&["matched", "matched", "matched", "diverged"]);
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    for (case, fact) in [
        ("http: [{ get: /, post: / }]", "exactly one method"),
        ("http: [get: 'http://127.0.0.1/']", "begins with `/`"),
        ("http: [{ post: /, json: 1, body: a }]", "only one body"),
        ("http: [get: '/${id}']", "has no value in"),
        ("env: { T: '${HOME}' }\nhttp: [{ get: /, expect: { body: { lacks: '${T}' } } }]", "cannot look for"),
        ("http: [restart]", "sends no request"),
        ("http: [{ get: /, expect: {} }]", "asserts nothing"),
        ("http: [{ get: /, save: { a: body } }]", "`$`"),
        ("http: [get: /]\ncompare: [stdout]", "is not compared"),
        ("http: [get: /]\nstdin: a", "cannot be combined with"),
        ("argv: [a]", "only a server"),
    ] {
        twins(ECHO).case(case).run().exits(2).has_error(fact);
    }
    twins(ECHO).config("").run().exits(2).has_error("is not a server");
}
