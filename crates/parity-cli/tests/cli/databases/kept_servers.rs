//! Servers that are kept from case to case, with a connection that stays open.

use super::{Engine, POSTGRES, SQLITE};
use crate::project::Project;

/// A request's `sql` is run, and committed unless it begins with a blank. The answer has its rows, and the number of the request.
const SERVER: &str = "import http.server, os, signal, sqlite3, urllib.parse, psycopg
db, count = (psycopg if '://' in os.environ['DB'] else sqlite3).connect(os.environ['DB']), 0
def run(sql):
    cursor = db.execute(sql)
    rows = [row[0] for row in cursor] if cursor.description else []
    if sql[0] != ' ': db.commit()
    return rows
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        global count
        count, rows = count + 1, run(urllib.parse.parse_qs(self.path[2:])['sql'][0])
        self.send_response(200); self.end_headers(); self.wfile.write(f'{count}: {rows}'.encode())
def write_and_end(*_):
    run('delete from log'); os._exit(0)
if 'WRITES_LATE' in os.environ: signal.signal(signal.SIGTERM, write_and_end)
run(AT_START)
http.server.HTTPServer(('127.0.0.1', int(os.environ['PORT'])), Handler).serve_forever()";
const INSERT: &str = "insert into orders (total) values (1) returning id";

fn kept_servers(engine: Engine, at_start: &str) -> Project {
    let server = SERVER.replace("AT_START", &format!("{at_start:?}"));
    let project = engine.project("").file("legacy.py", &server).file("candidate.py", server + "\n");
    let kept = |config: String, side| {
        config.replace(&format!("command: ./{side}"), &format!("serve: python3 ./{side}.py, reuse: true"))
    };
    let config = ["legacy", "candidate"].into_iter().fold(project.read("parity.yaml"), kept);
    project.file("parity.yaml", config)
}

/// Each case sends its SQL, and must get its answer from both sides.
#[track_caller]
fn answers(engine: Engine, at_start: &str, cases: &[[&str; 2]]) {
    let each = cases.iter().enumerate().map(|(at, [sql, answer])| {
        format!("- {{ name: c{at}, http: [{{ get: /, query: {{ sql: {sql:?} }}, expect: {{ body: {{ contains: {answer:?} }} }} }}] }}\n")
    });
    let project = kept_servers(engine, at_start).cases(&format!("cases:\n{}", String::from_iter(each)));
    project.run_with(&["--jobs", "1"]).exits(0).cases_are(&vec!["matched"; cases.len()]);
}

#[test]
#[ignore = "needs python3 with psycopg, and PostgreSQL"]
fn the_database_is_reset_in_place_unless_that_would_break_the_server() {
    for engine in [SQLITE, POSTGRES] {
        let cases = [
            [INSERT, "1: [3]"],
            [INSERT, "2: [3]"],
            ["update orders set note = 'z' where id = 1", "3: []"],
            ["select note from orders", "4: ['a', 'b']"],
            // Each of the next two ends the server.
            ["create table more (a int)", "5: []"],
            [&format!(" {INSERT}"), "1: [3]"],
            [INSERT, "1: [3]"],
        ];
        answers(engine, "select 1", &cases);
    }
}

#[test]
#[ignore = "needs python3 with psycopg, and PostgreSQL"]
fn a_server_that_writes_when_it_starts_is_not_kept() {
    for engine in [SQLITE, POSTGRES] {
        answers(engine, INSERT, &[[INSERT, "1: [4]"]; 2]);
    }
}

#[test]
#[ignore = "needs python3 with psycopg, and PostgreSQL"]
fn a_write_after_the_last_response_is_an_error_of_its_own_case() {
    let case = |name, env| format!("- {{ name: {name}, env: {{ {env} }}, http: [get: '/?sql=select+1'] }}\n");
    let cases = [case("a", "WRITES_LATE: x"), case("b", ""), case("c", "WRITES_LATE: x")].concat();
    for engine in [SQLITE, POSTGRES] {
        let run =
            kept_servers(engine, "select 1").cases(&format!("cases:\n{cases}")).run_with(&["--jobs", "1"]);
        run.exits(3).cases_are(&["error", "matched", "error"]).says("remove `reuse`");
    }
}
