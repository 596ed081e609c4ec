//! An upstream that names its own address, in a redirect or as the next page.

use std::io::Write;

use crate::project::Project;
use crate::traffic::http::{CASSETTE, Upstream, gzip, reply};

/// Records, and then replays with an upstream that does not exist.
#[track_caller]
fn assert_replays(upstream: &Upstream, script: &str, printed: &str) -> Project {
    let project = upstream.twins(script).printing(printed);
    project.record().matches();
    assert!(!project.read(CASSETTE).contains(&format!("{}/", upstream.address)));
    let project = project.config("services: { api: { env: API, upstream: 'http://gone.invalid/v1' } }");
    let asked = upstream.asked().len();
    project.run().matches();
    assert_eq!(upstream.asked().len(), asked);
    project
}

#[test]
fn a_redirect_to_its_own_address_has_one_location_and_comes_back() {
    for scheme in ["http:", ""] {
        let upstream = Upstream::raw(move |asked, stream| {
            let location = format!("location: {scheme}//{}/v1/new\r\n", stream.local_addr().unwrap());
            match &*asked.route {
                "GET /v1/new" => reply(stream, 200, "", b"moved here"),
                _ => reply(stream, 302, &location, b""),
            }
        });
        let printed = "200 moved here\n302 \nlocation: http://<SERVICE:api>/v1/new\n";
        let project = assert_replays(&upstream, "ask GET /old; SHOW=location ask POST /old a", printed);
        let one = "location: http://<SERVICE:api>/v1/new";
        let two = project
            .read(CASSETTE)
            .replace(one, "location: ['http://gone.invalid/v1/new', 'http://<SERVICE:api>/v1/new']");
        project.file(CASSETTE, two).run().matches();
    }
}

#[test]
fn a_link_to_the_next_page_is_followed_from_a_header_or_any_body() {
    let upstream = Upstream::raw(|asked, stream| {
        let next = format!("http://{}/v1/page", stream.local_addr().unwrap());
        let json = format!(r#"{{"next":"{next}"}}"#);
        match &*asked.route {
            "GET /v1/header" => reply(stream, 200, &format!("link: <{next}>; rel=\"next\"\r\n"), b""),
            "GET /v1/plain" => reply(stream, 200, "content-type: application/json\r\n", json.as_bytes()),
            "GET /v1/escaped" => reply(stream, 200, "", json.replace('/', "\\/").as_bytes()),
            "GET /v1/zipped" => reply(stream, 200, "content-encoding: gzip\r\n", &gzip(json.as_bytes())),
            "GET /v1/pieces" => {
                let pieces: String = json.chars().map(|it| format!("1\r\n{it}\r\n")).collect();
                write!(stream, "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n{pieces}0\r\n\r\n")
                    .unwrap();
            }
            _ => reply(stream, 200, "", b"page two"),
        }
    });
    let script = r#"for path in header plain escaped zipped pieces; do
  API=$(SHOW=link ask GET /$path | tr -d '\\' | grep -o 'http:[^">]*') ask GET ''
done"#;
    assert_replays(&upstream, script, &"200 page two\n".repeat(5));
}

#[test]
fn other_addresses_and_binary_bodies_stay_and_a_link_goes_back_as_it_came() {
    let upstream = Upstream::raw(|asked, stream| {
        let own = format!("http://{}", stream.local_addr().unwrap());
        match &*asked.route {
            "GET /v1/own" => reply(stream, 200, "", format!("{own}/v1/a").as_bytes()),
            "GET /v1/archive" => reply(stream, 200, "content-type: application/zip\r\n", own.as_bytes()),
            _ => reply(stream, 200, "", format!("{own}0/a").as_bytes()),
        }
    });
    let project = upstream.twins(r#"ask GET /archive; ask POST /other "$(ask GET /own | cut -c5-)""#);
    project.printing(&format!("200 http://{0}\n200 http://{0}0/a\n", upstream.address)).record().matches();
    assert_eq!(upstream.asked()[2].body, format!("http://{}/v1/a", upstream.address).as_bytes());
}
