//! Servers that are kept from case to case.

use super::{servers, twins};
use crate::project::{Project, Run};

const COUNT: &str = r#"reply(200, "$count at $header{host} in $ENV{SANDBOX_ROOT}")"#;

/// Each case is the fields of one, with the count of requests that its server has had by its end.
fn run(project: Project, cases: &[(&str, u8)]) -> Run {
    let case = |(index, (fields, count)): (usize, &(&str, u8))| {
        format!(
            "  - {{ name: c{index}, http: [{{ get: '/${{P}}', expect: {{ body: {{ contains: '{count} at' }} }} }}], {fields} }}\n"
        )
    };
    let cases: String = cases.iter().enumerate().map(case).collect();
    let project = project
        .serving("reuse: true", "")
        .cases(&format!("defaults: {{ env: {{ P: a }} }}\ncases:\n{cases}"));
    project.run_with(&["--jobs", "1"])
}

#[test]
fn a_server_is_kept_until_a_case_needs_another() {
    let cases = [
        ("", 1),
        ("env: { P: b }", 2),
        ("compare: [responses, files]", 1),
        ("", 3),
        ("env: { OTHER: 1 }", 1),
        ("setup: echo >file", 1),
        ("setup: echo >file", 2),
    ];
    run(twins(COUNT), &cases).exits(0).cases_are(&["matched"; 7]);
}

#[test]
fn a_server_that_died_is_started_again() {
    let candidate = format!("exit 1 if $path eq '/die'; {COUNT}");
    let legacy = format!("$count = 0 if $path eq '/die'; {COUNT}");
    run(servers(&legacy, &candidate), &[("env: { P: die }", 0), ("", 1)]).cases_are(&["diverged", "matched"]);
}

#[test]
fn what_a_kept_server_was_refused_counts_against_that_case() {
    let candidate = format!(r#"open F, '>', "$ENV{{PROJECT_ROOT}}/out" if $path eq '/out'; {COUNT}"#);
    let legacy = format!("{COUNT}; $count = 0 if $path eq '/out'");
    run(servers(&legacy, &candidate), &[("env: { P: out }", 1), ("", 1)])
        .cases_are(&["diverged", "matched"])
        .reports("/cases/0/differences/0/path", "$.refused_writes");
}

#[test]
#[ignore = "needs python3"]
fn a_kept_server_finds_its_database_reset() {
    let server = "import http.server, os, secrets, sqlite3
db, count = sqlite3.connect(os.environ['DB']), 0
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        global count
        count, token = count + 1, 'feed7' + secrets.token_hex()
        db.execute('insert into sessions (token, kind) values (?, ?)', [token, KIND]); db.commit()
        self.send_response(200); self.send_header('Set-Cookie', 'sid=' + token); self.end_headers()
        self.wfile.write(b'%d at %d' % (count, db.execute('select count(*) from sessions').fetchone()[0]))
http.server.HTTPServer(('127.0.0.1', int(os.environ['PORT'])), Handler).serve_forever()";
    let side = |name| format!("{name}: {{ serve: python3 ./{name}.py, reuse: true }}\n");
    let rest = "databases: { main: { sqlite: app.db, env: DB, seed: seed.sql } }\nlayers: [{ name: p, scenarios: scenarios }]";
    let case = |count| {
        format!(
            "- {{ name: c{count}, http: [{{ get: /, expect: {{ body: {{ contains: {count} at 1 }} }} }}] }}\n"
        )
    };
    let run = Project::empty()
        .file("parity.yaml", side("legacy") + &side("candidate") + rest)
        .file("seed.sql", "create table sessions (id integer primary key, token text, kind text);")
        .file("legacy.py", server.replace("KIND", "'a'"))
        .file("candidate.py", server.replace("KIND", "'aab'[count - 1]"))
        .cases(&format!("cases:\n{}", [1, 2, 3].map(case).concat()))
        .run_with(&["--jobs", "1"])
        .reports("/cases/0/status", "matched")
        .reports("/cases/1/status", "matched")
        .reports("/cases/2/differences/0/target", "db:main");
    assert!(!run.report.to_string().contains("feed7"));
}
