//! `parity import FILE.har`.

use serde_json::{Value, json};

use super::twins;
use crate::project::{Project, Run};

const FILE: &str = "scenarios/imported.yaml";
const FORM: &str = "Content-Type: application/x-www-form-urlencoded";
const JSON: &str = "Content-Type: application/json";
const HTML: &str = "Content-Type: text/html";

/// It gives out other tokens and ids than the recorded one did.
const SHOP: &str = r#"our ($csrf, $session, $token);
    if ("$method $path" eq 'GET /login') { reply(200, '<input value="' . ($csrf = random()) . '" name="csrf">', 'Set-Cookie: session=' . ($session = random())) }
    elsif ($path eq '/login') { $body eq "csrf=$csrf&user=ann&password=of-the-seed" && $header{cookie} eq "session=$session" ? json(200, '{"token":"' . ($token = random()) . '"}') : reply(403, '') }
    elsif ($header{authorization} ne "Bearer $token") { reply(401, '') }
    elsif ($path eq '/orders') { reply(303, '', 'Location: /orders/52') }
    elsif ($path eq '/orders/52') { json(200, '{"lines":[{"id":8},{"id":9}]}') }
    else { reply($body eq '{"line_id":9,"as_text":{"line_id":"9"},"count":1,"price":1.50}' ? 204 : 400, '') }"#;

/// Each message is its first line, its headers, and perhaps an empty line and its body.
fn entry(request: &str, response: &str) -> Value {
    let read = |message: &str| {
        let (head, body) = message.split_once("\n\n").unwrap_or((message, ""));
        let headers = head.lines().skip(1).map(|line| line.split_once(": ").unwrap());
        let headers = Vec::from_iter(headers.map(|(name, value)| json!({ "name": name, "value": value })));
        (head.lines().next().unwrap().to_owned(), headers, json!({ "text": body }))
    };
    let ((line, sent, post), (status, received, content)) = (read(request), read(response));
    let (method, url) = line.split_once(' ').unwrap();
    let url = if url.starts_with('/') { format!("http://shop:8000{url}") } else { url.to_owned() };
    json!({
        "startedDateTime": "2024-01-31T12:00:00.000+01:00",
        "request": { "method": method, "url": url, "headers": sent, "postData": post },
        "response": { "status": status.parse::<i32>().unwrap(), "headers": received, "content": content },
    })
}

fn import(project: &Project, entries: &[Value], flags: &[&str]) -> Run {
    std::fs::write(project.path("r.har"), json!({ "log": { "entries": entries } }).to_string()).unwrap();
    project.finish(project.command(&["import", "r.har"]).args(flags))
}

fn cases(project: &Project) -> Vec<Value> {
    serde_yaml::from_str::<Value>(&project.read(FILE)).unwrap()["cases"].as_array().unwrap().clone()
}

#[test]
fn a_password_is_left_out_however_it_is_wrapped() {
    for (kind, body) in [
        (JSON, r#"{"source": "postgres://ann:hunter22x@db/shop"}"#),
        (JSON, r#"[{"name": "password", "value": "hunter22x"}]"#),
        (JSON, r#"[{"value": "hunter22x", "name": "password"}]"#),
        (JSON, r#"{"credentials": {"user": "ann", "data": "hunter22x"}}"#),
        (JSON, r#"{"link": "http://shop.test/reset/hunter22xhunter22x"}"#),
        (JSON, r#"{"a": "{\"b\": \"{\\\"password\\\": \\\"hunter22x\\\"}\"}"}"#),
        ("Content-Type: text/xml", r#"<p name="password" value="hunter22x"/>"#),
        (JSON, r#"{"passwords": ["hunter22x"]}"#),
        (JSON, r#"{"credentials": {"value": "hunter22x"}}"#),
        (JSON, r#"{"note": "Authorization: Bearer hunter22x"}"#),
        (JSON, r#"[["X-Access", "Bearer hunter22xhunter22x"]]"#),
        (JSON, r#"{"secrets": ["hunter22x"], "api_keys": ["hunter22xy"], "loginpwd": "hunter22xz"}"#),
        (JSON, r#"{"note": "see eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.hunter22x now"}"#),
        (JSON, r#"{"key": "-----BEGIN PRIVATE KEY-----\nhunter22x\n-----END PRIVATE KEY-----"}"#),
        (JSON, r#"{"password": "a&b hunter22x", "back": "/x?p=a%26b%20hunter22x"}"#),
        (FORM, "PHPSESSID=hunter22x&SAMLResponse=hunter22xy"),
        ("Content-Type: text/plain", "[db]\npassword = correct hunter22x"),
        ("Content-Type: text/xml", "<Password>\n  hunter22x\n</Password>"),
        ("Content-Type: text/xml", "<w:Password><![CDATA[hunter22x]]></w:Password>"),
    ] {
        let project = twins("reply(200, '')");
        import(&project, &[entry(&format!("POST /a\n{kind}\n\n{body}"), "200")], &[]).exits(0);
        let written = project.read(FILE);
        assert!(written.contains("${IMPORTED_") && !written.contains("hunter22x"), "{written}");
    }
}

fn shopping(salt: &str, order: u8) -> Vec<Value> {
    let (cookie, bearer) =
        (format!("Cookie: session=c00k1e{salt}"), format!("Authorization: Bearer t0ken{salt}"));
    vec![
        entry(
            "GET /login\nUser-Agent: Browser\nSec-Fetch-Mode: navigate",
            &format!("200\n{HTML}\nSet-{cookie}\n\n<input value=\"c5rf{salt}\" name=\"csrf\">"),
        ),
        entry(
            &format!("POST /login\n{FORM}\n{cookie}\n\ncsrf=c5rf{salt}&user=ann&password=pass+{salt}"),
            &format!("200\n{JSON}\n\n{{\"token\": \"t0ken{salt}\"}}"),
        ),
        entry(&format!("POST /orders\n{cookie}\n{bearer}"), &format!("303\nLocation: /orders/{order}")),
        entry(
            &format!("GET /orders/{order}\n{cookie}\n{bearer}"),
            &format!("200\n{JSON}\n\n{}", r#"{"lines": [{"id": 2}, {"id": 1}]}"#),
        ),
        entry(
            &format!(
                "PUT /cart\n{cookie}\n{bearer}\n{JSON}\n\n{}",
                r#"{"line_id": 1, "as_text": {"line_id": "1"}, "count": 1, "price": 1.50}"#
            ),
            "204",
        ),
    ]
}

#[test]
fn a_flow_runs_on_servers_that_give_other_ids_and_tokens() {
    let project = twins(SHOP);
    import(&project, &shopping("recorded", 7), &[])
        .exits(0)
        .says("set IMPORTED_PASSWORD")
        .says("5 of 5 requests");
    let text = project.read(FILE);
    assert!(!text.contains("recorded") && !text.contains("Browser") && !text.contains("sec-"), "{text}");
    assert_eq!(cases(&project)[0]["name"], "post-login-post-orders-put-cart");
    let run = |password| project.finish(project.command(&["run", FILE]).env("IMPORTED_PASSWORD", password));
    run("of-the-seed").exits(0);
    let refused = run("wrong");
    assert_ne!(refused.code, Some(0), "two sides that refuse the login matched");
}

#[test]
fn each_forms_token_counts_as_a_credential() {
    let entries = ["a1b2c3d4e5", "f6g7h8i9j0"].map(|token| {
        let page = format!("200\n{HTML}\n\n<input name=\"authenticity_token\" value=\"{token}\">");
        [entry("GET /", &page), entry(&format!("POST /\n{FORM}\n\nauthenticity_token={token}"), "200")]
    });
    let project =
        twins(r#"reply(200, $body ? 'ok' : '<input name="authenticity_token" value="' . random() . '">')"#);
    import(&project, &entries.concat(), &[]).exits(0);
    project.run_with(&[FILE]).matches();
}

#[test]
fn importing_again_adds_only_new_flows() {
    let project = twins(SHOP);
    import(&project, &shopping("recorded", 7), &[]).exits(0);
    let edited = project.read(FILE).replace("post-login-post-orders-put-cart", "mine").replace("ann", "bob");
    let project = project.file(FILE, &edited);
    let mut again = shopping("an0ther1", 31);
    import(&project, &again, &[]).exits(0).says("nothing new");
    assert_eq!(project.read(FILE), edited);
    again.push(entry("GET /about", "200"));
    import(&project, &again, &[]).exits(0).says("1 new case");
    assert!(project.read(FILE).starts_with(&edited));
    assert_eq!(cases(&project)[1]["name"], "get-about");
}

#[test]
fn no_credential_is_written_or_shown_wherever_it_stands() {
    let part = "--B\r\nContent-Disposition: form-data; name=\"api_key\"\r\n\r\nSECRETa\r\n--B--\r\n";
    let entries = [
        entry(
            "GET http://ann:SECRETb@shop:8000/form",
            &format!("200\n{HTML}\n\n<input type=password name=kennwort>"),
        ),
        entry(
            "POST https://login.example/t",
            &format!("200\n{JSON}\n\n{}", r#"{"access_token":"SECRETc123"}"#),
        ),
        entry(
            "GET /a/SECRETc123?x=see+SECRETc123&token=SECRETd\nX-Api-Key: SECRETe\nX-Shop: SECRETdeclared",
            "200",
        ),
        entry("GET /reset/SECRETf456\nAuthorization: Basic SECRETg=\nCookie: sid=SECRETh789", "200"),
        entry(
            &format!("POST /b\n{FORM}\n\nkennwort=SECRETi&again=SECRETi&back=/x%3Fsecret%3DSECRETj"),
            "200",
        ),
        entry(
            &format!(
                "POST /c\n{JSON}\n\n{}",
                r#"{"user":{"newPassword":"SECRETk"},"q":"login(password: \"SECRETl\")"}"#
            ),
            "200",
        ),
        entry(
            "POST /d\nContent-Type: text/xml\n\n<a><w:Password t='x'>SECRETm</w:Password><b>SECRETh789</b></a>",
            "200",
        ),
        entry(&format!("POST /e\nContent-Type: multipart/form-data; boundary=B\n\n{part}"), "200"),
        entry("GET /f?SECRETc123", "200"),
        entry("GET /g/SECRETc123/a.png?token=SECRETn", "200"),
    ];
    let project = twins("").serving("", "secrets: [SHOP]");
    import(&project, &[], &[]).exits(3);
    std::fs::write(project.path("r.har"), json!({ "log": { "entries": entries } }).to_string()).unwrap();
    let run = project.finish(project.command(&["import", "r.har"]).env("SHOP", "SECRETdeclared")).exits(0);
    let run = run.says("7 of 10 requests").says("1 request that had a credential in a field's name");
    let text = project.read(FILE) + &run.stdout + &run.stderr;
    assert!(!text.split("SECRET").skip(1).any(|rest| rest.starts_with(char::is_lowercase)), "{text}");
}

#[test]
fn a_session_from_before_the_recording_becomes_a_variable() {
    let project = twins("");
    import(&project, &[entry("GET /me\nCookie: _ga=GA1.2.3; session=a1b2c3d4e5", "200")], &[]).exits(0);
    assert_eq!(
        cases(&project)[0]["http"][0]["headers"],
        json!({ "cookie": "session=${IMPORTED_SESSION_COOKIE}" })
    );
}

#[test]
fn users_whose_requests_depend_on_each_other_are_clients_of_one_case() {
    let mut entries = vec![
        entry("POST /orders", &format!("201\nSet-Cookie: sid=ann12345\n{JSON}\n\n{}", r#"{"id": 1}"#)),
        entry("POST /guests", "200\nSet-Cookie: sid=bob12345"),
        entry("GET /orders/1?page=1\nCookie: sid=bob12345", "403"),
        entry("GET /books/1\nCookie: sid=ann12345", "304"),
        entry("GET /later\nCookie: sid=ann12345", "200"),
    ];
    entries[4]["startedDateTime"] = "2024-01-31T13:00:00+01:00".into();
    let project = twins("");
    import(&project, &entries, &[]).exits(0).says("as 1 case");
    let expected = json!([
        { "post": "/orders", "save": { "order_id": "$.body.id" }, "expect": { "status": 201 } },
        { "post": "/guests", "client": "client-2", "expect": { "status": 200 } },
        { "get": "/orders/${order_id}?page=1", "client": "client-2", "expect": { "status": 403 } },
        { "get": "/books/1" },
        { "get": "/later", "expect": { "status": 200 } },
    ]);
    assert_eq!(cases(&project)[0]["http"], expected);
    let apart = [entry("GET /sooner", "200"), entries.remove(4)];
    import(&project, &apart, &[]).exits(0).says("as 2 cases");
}

#[test]
fn a_pause_ends_a_flow_only_if_the_data_of_its_writes_is_not_needed() {
    let post = |path: &str| format!("POST {path}\n{FORM}\n\nuser=ann&password=right");
    for (first, second, expected) in [
        (post("/register"), post("/login"), "as 1 case"),
        ("POST /items".to_owned(), "GET /items?all".to_owned(), "as 1 case"),
        ("POST /items".to_owned(), "GET /about".to_owned(), "as 2 cases"),
        (post("/login"), post("/login") + "&remember=1", "as 2 cases"),
    ] {
        let mut entries = [entry(&first, "200"), entry(&second, "200")];
        entries[1]["startedDateTime"] = "2024-01-31T12:05:00.000+01:00".into();
        import(&twins(""), &entries, &[]).exits(0).says(expected);
    }
}

#[test]
fn a_short_password_is_left_out_of_a_sentence() {
    let body = json!({ "password": "tiger", "note": "It is tiger. Say (tiger)", "mail": "tiger@zoo.test" });
    let project = twins("");
    import(&project, &[entry(&format!("POST /in\n{JSON}\n\n{body}"), "200")], &[]).exits(0);
    let written = &cases(&project)[0]["http"][0]["json"];
    assert_eq!(written["note"], "It is ${IMPORTED_PASSWORD}. Say (${IMPORTED_PASSWORD})");
    assert_eq!(written["mail"], "tiger@zoo.test");
}

#[test]
fn a_refused_password_has_a_name_of_its_own_and_plain_values_stay() {
    let login = |password: &str| {
        format!("POST /in\n{FORM}\n\nstate=PartiallyShipped&grant_type=password&password={password}")
    };
    let project = twins("");
    let entries = [entry(&login("wrong"), "401\nSet-Cookie: lb=a"), entry(&login("password"), "200")];
    import(&project, &entries, &[]).exits(0).says("set IMPORTED_REFUSED_PASSWORD");
    let form =
        json!({ "state": "PartiallyShipped", "grant_type": "password", "password": "${IMPORTED_PASSWORD}" });
    assert_eq!(
        cases(&project)[0]["http"][1],
        json!({ "post": "/in", "form": form, "expect": { "status": 200 } })
    );
}

#[test]
fn what_is_left_out_is_counted_by_reason() {
    let entries = [
        entry("GET /", "200"),
        entry("GET /app.js?v=1", "200"),
        entry("GET /avatar\nSec-Fetch-Dest: image", "200"),
        entry("POST https://stats.example/hit", "204"),
        entry("OPTIONS /\nAccess-Control-Request-Method: PUT", "204"),
        entry("GET /gone", "-1"),
        entry("GET ws://shop:8000/live", "101"),
        entry("PROPFIND /", "207"),
        entry("POST /upload\nContent-Length: 900", "201"),
    ];
    let project = twins("");
    let run = import(&project, &entries, &[]).exits(0).says("host shop:8000").says("1 of 9 requests");
    let run = run.says("2 requests that fetched a static asset").says("POST stats.example/hit");
    assert_eq!(run.stdout.matches("left out").count(), 7, "{}", run.stdout);
    import(&project, &entries, &["--host", "https://stats.example/"]).exits(0);
    assert_eq!(cases(&project)[1]["name"], "post-hit");
    import(&project, &entries, &["--host", "shop"]).exits(2).has_error("no request to `shop`");
    import(&project, &entries[1..3], &["--to", "none.yaml"]).exits(3).says("no case was made of 2 requests");
    assert!(!project.path("none.yaml").exists());
}

#[test]
fn a_file_that_is_no_recording_is_refused_without_showing_it() {
    for (text, fact) in [
        (&br#"{"log": {"entries": [{"request": {"url": "http://a/?token=SECRET"#[..], "ends too early"),
        (br#"{"log": {"entries": "SECRET"}}"#, "not a HAR file"),
        (b"{\"SECRET\": 1}", "missing field `log`"),
        (b"SECRET\x1f\x8b", "not UTF-8"),
    ] {
        let project = twins("").file("r.har", text);
        let run = project.finish(&mut project.command(&["import", "r.har"])).exits(2).says(fact);
        assert!(!run.stderr.contains("SECRET") && !project.path(FILE).exists(), "{}", run.stderr);
    }
}
