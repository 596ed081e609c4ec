//! Servers that we did not write, and servers in containers.

use std::process::Command;

use super::{servers, twins};
use crate::project::{PARITY_LAYER, Project};

const FLASK: &str = "from flask import Flask, request, session
app = Flask(__name__)
app.secret_key = 'test'
@app.post('/login')
def log_in():
    session['user'] = request.form['user']
    return {'credit': 42}
@app.get('/me')
def me():
    return {'known': 'user' in session}
";
const FASTAPI: &str = "from fastapi import FastAPI, Request, Response
app = FastAPI()
@app.post('/login')
def log_in(response: Response):
    response.set_cookie('session', 'a1b2c3d4e5', samesite=None)
    return {'credit': 42.0}
@app.get('/me')
def me(request: Request):
    return {'known': 'session' in request.cookies}
";

#[test]
#[ignore = "needs python3 with Flask, FastAPI, uvicorn and coverage.py"]
fn flask_against_fastapi() {
    let sides = "legacy: { serve: 'python3 -m flask --app ./old/app.py run --port ${PORT}', reuse: true, coverage: python }\n\
                 candidate: { serve: 'python3 -m uvicorn --app-dir ./new main:app --port ${PORT}' }\n";
    let project = Project::empty()
        .file("old/app.py", FLASK)
        .file("new/main.py", FASTAPI)
        .file("parity.yaml", format!("{sides}layers:\n{PARITY_LAYER}"))
        .case("rules: [{ ignore: $..vary }]\nhttp: [{ post: /login, form: { user: ann } }, get: /me, { get: /me, client: bob }]");
    project
        .run()
        .differs(&[
            "responses $[0].body.credit changed: 42 | 42.0",
            "responses $[0].cookies.session.httponly missing: true | -",
        ])
        .reports("/cases/0/differences/0/nature", "type");
    project.finish(&mut project.command(&["coverage", "--no-book"])).exits(0).says("100%");
}

/// An image with only this machine's Perl.
fn perl_image() -> &'static str {
    let script = "ldd /usr/bin/perl /usr/lib/*/perl-base/auto/POSIX/POSIX.so | grep -o '/[^ ]* (' | tr -d ' (' | sort -u |
        tar -ch --hard-dereference -T - /usr/bin/perl /usr/lib/*/perl-base | docker import - parity-test/perl";
    assert!(Command::new("sh").args(["-c", script]).output().unwrap().status.success());
    "parity-test/perl"
}

#[test]
#[ignore = "needs Docker, on Debian or Ubuntu"]
fn a_server_in_a_container_needs_no_network() {
    let answer = r#"$SIG{TERM} = sub { append('stopped', 'gently'); exit };
        my $up = IO::Socket::INET->new($ENV{UP} =~ s/.*\/\///r); print $up "GET / HTTP/1.0\r\n\r\n";
        reply(200, join '', scalar <$up>, slurp('stopped'), slurp('/proc/net/dev') =~ /(\w+):/g)"#;
    let cases = "defaults: { replies: [{ json: 1, times: 2 }] }\ncases:\n\
                 - { name: a, http: [get: /, restart, { get: /, expect: { body: { contains: [200 OK, gently], lacks: eth } } }] }\n\
                 - { name: b, http: [get: /] }";
    let image = format!("image: {}", perl_image());
    for more in ["", ", reuse: true"] {
        let project =
            twins(answer).serving(&format!("{image}{more}"), "services: { up: { env: UP } }").cases(cases);
        project
            .run_with(&["--jobs", "1"])
            .exits(0)
            .cases_are(&["matched"; 2])
            .reports("/sides/legacy/confinement/tcp", true);
    }
    let dying = servers("reply(200, '')", "exit 3").serving(&image, "");
    dying.run().exits(1).mentions("/cases/0/differences/0/note", "ended with 3");
}
