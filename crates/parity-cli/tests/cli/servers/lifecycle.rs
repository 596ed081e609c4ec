//! Starting, watching and stopping a server, and servers that run already.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc;

use super::{servers, twins};
use crate::project::{PARITY_LAYER, is_running};

const OK: &str = "reply(200, 'ok')";

#[test]
fn both_sides_get_the_same_port_and_cases_run_in_parallel() {
    let cases: String = (0..8)
        .map(|it| format!("  - {{ name: c{it}, files: {{ conf: '${{PORT}}' }}, http: [get: /] }}\n"))
        .collect();
    twins("reply(slurp('conf') eq $ENV{PORT} ? 200 : 500, $ENV{PORT})")
        .cases(&format!("cases:\n{cases}"))
        .run_with(&["--jobs", "4"])
        .exits(0)
        .cases_are(&["matched"; 8]);
}

#[test]
fn legacy_not_starting_is_an_error_with_its_log() {
    twins(OK)
        .file("legacy.pl", "die 'no such module';")
        .run()
        .errs("before it was ready")
        .mentions("/cases/0/legacy/log", "no such module")
        .says("no such module");
}

#[test]
fn a_long_stack_trace_does_not_hide_its_error() {
    let crash = r#"die "Error: no such table\n", map "    at call (app.js:$_)\n", 1 .. 20;"#;
    twins(OK)
        .file("legacy.pl", crash)
        .run()
        .errs("before it was ready")
        .says("no such table")
        .says("app.js:1)");
}

#[test]
fn a_candidate_that_does_not_start_dies_or_hangs_diverges_whatever_excuses_it() {
    let case = "http: [get: /]\ntimeout: 3\nknown_gap: not done";
    for (project, fact) in [
        (twins(OK).file("candidate.pl", "exit 0;"), "before it was ready"),
        (twins(OK).file("candidate.pl", "sleep 60;"), "was not ready"),
        (servers(OK, "exit 3"), "ended with 3 at `GET /`"),
        (servers(OK, "sleep 60"), "did not finish answering `GET /`"),
    ] {
        project.case(case).run().exits(1).mentions("/cases/0/differences/0/note", fact);
    }
}

#[test]
fn a_dropped_connection_is_not_retried() {
    let drops_once = "reply(200, 'ok') if $count > 1";
    servers(drops_once, OK).run().errs("gave no whole response");
    servers(OK, drops_once).run().exits(1).mentions("/cases/0/differences/0/candidate", "no whole response");
}

#[test]
fn ready_waits_for_a_success() {
    let project = twins("reply($count > 3 ? 200 : 503, '')").serving("ready: /health", "");
    project.case("http: [{ get: /, expect: { status: 200 } }]").run().matches();
}

#[test]
fn a_restart_keeps_the_files_and_loses_the_memory() {
    let case = "http: [post: /, restart, get: /]";
    servers("append('data', 'x'); reply(200, length slurp('data'))", "reply(200, $count)")
        .case(case)
        .run()
        .differs(&[r#"responses $[1].body changed: "2" | "1""#]);
}

#[test]
fn a_server_may_clean_up_and_nothing_outlives_it() {
    let answer = r#"my $child = fork; if (!$child) { POSIX::setsid(); close $client; sleep 60; exit }
        $SIG{INT} = sub { append("$ENV{PROJECT_ROOT}/saved", 'x'); exit 1 };
        append("$ENV{PROJECT_ROOT}/pids", "$child\n"); reply(200, '')"#;
    for sides in ["", "reuse: true"] {
        let project = twins(answer).serving(sides, "allow: { paths: . }");
        project.run().matches();
        assert_eq!(project.read("saved"), "xx");
        assert!(!project.read("pids").lines().any(|pid| is_running(pid.parse().unwrap())));
    }
}

#[test]
fn a_program_can_be_both_a_command_and_a_server() {
    let case = "runs:\n  - argv: [hello]\n  - http: [{ get: /, expect: { body: { contains: hello } } }]";
    let project = twins("reply(200, slurp('data'))").script("tool", "echo $1 >data").case(case);
    project.serving("command: ./tool", "").run().matches();
}

#[test]
fn two_servers_that_are_one_program_prove_nothing() {
    let sides = "legacy: { serve: perl ./legacy.pl }\ncandidate: { serve: perl ./legacy.pl }\n";
    twins(OK)
        .file("parity.yaml", format!("{sides}layers:\n{PARITY_LAYER}"))
        .run()
        .exits(3)
        .says("same program");
}

#[test]
fn a_servers_own_calls_are_answered_and_compared() {
    let calling = |path: &str| {
        format!(
            r#"my $up = IO::Socket::INET->new($ENV{{UP}} =~ s/.*\/\///r); print $up "GET {path} HTTP/1.1\r\nHost: a\r\n\r\n"; reply(200, scalar <$up>); push @open, $up"#
        )
    };
    let case = "defaults: { http: [get: /], replies: [{ json: 1 }] }\ncases: [name: a, name: b]";
    for sides in ["", "reuse: true"] {
        let run = |path| {
            let project =
                servers(&calling("/a"), &calling(path)).serving(sides, "services: { up: { env: UP } }");
            project.cases(case).run_with(&["--jobs", "1"])
        };
        run("/a").exits(0).cases_are(&["matched"; 2]);
        run("/b").exits(1).reports("/cases/1/differences/0/target", "requests:up");
    }
}

#[test]
fn a_server_that_runs_already_gets_writes_only_by_permission() {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    let reply = format!("HTTP/1.1 200 OK\r\nLocation: {url}/a\r\nContent-Length: 0\r\n\r\n");
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
            sender.send(head.collect::<Vec<_>>().remove(0)).unwrap();
            stream.write_all(reply.as_bytes()).unwrap();
        }
    });
    let sides = format!("legacy: {{ url: '{url}' }}\ncandidate: {{ serve: perl ./candidate.pl }}\n");
    let project = twins(r#"reply(200, '', "Location: http://$header{host}/a")"#)
        .file("parity.yaml", format!("{sides}layers:\n{PARITY_LAYER}"))
        .case("http: [get: /, delete: /]");
    project.run().errs("`allow: {writes: true}`");
    assert!(requests.try_recv().is_err());
    project.case("http: [get: /, delete: /]\nallow: { writes: true }").run().matches();
    assert_eq!(Vec::from_iter(requests.try_iter()), ["GET / HTTP/1.1", "DELETE / HTTP/1.1"]);
}
