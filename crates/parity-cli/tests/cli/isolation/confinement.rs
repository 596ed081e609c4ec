//! A side cannot write or connect outside its sandbox unless that is allowed. These need Landlock.

use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::CommandExt;

use serde_json::json;

use crate::project::{PARITY_LAYER, Project, Run, SIDES};

pub(super) const LIFT: &[&str] = &["--allow-side-effects"];

/// Legacy says whether the attempt worked, in words that the heuristic does not know.
pub(super) fn attempt(command: &str) -> Project {
    Project::pair(&format!("if ({command}) >/dev/null 2>&1; then echo yes; else echo no; fi"), "")
}

pub(super) fn worked(run: Run) -> bool {
    // A refused connection makes it an error, and anything else a difference.
    assert_ne!(run.code, Some(0));
    match run.case()["legacy"]["stdout"].as_str() {
        Some("yes\n") => true,
        Some("no\n") => false,
        other => panic!("{other:?}"),
    }
}

fn perl(code: &str) -> String {
    format!("perl -MIO::Socket::INET -MIO::Socket::UNIX -e '{code}'")
}

fn listener() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

#[test]
fn no_kind_of_write_gets_out_but_with_the_flag() {
    let writes = [
        "echo x >new",
        "echo x >>old",
        ": >old",
        "rm old",
        "mkdir made",
        "mv old $SANDBOX_ROOT",
        "ln -s old link",
        "ln old $SANDBOX_ROOT/hard && echo x >$SANDBOX_ROOT/hard",
        "ln -s $PWD/old $SANDBOX_ROOT/soft && echo x >$SANDBOX_ROOT/soft",
        "chmod 600 old",
        "touch -c -d 2001-01-01 old",
        "ln -s $PWD/old $SANDBOX_ROOT/soft && chmod 600 $SANDBOX_ROOT/soft",
        "perl -e 'open F, q(old); chmod 0600, *F or die'",
        "perl -e 'truncate q(old), 0 or die'",
    ];
    for write in writes {
        let project = attempt(&format!("cd $PROJECT_ROOT/data && {write}")).file("data/old", "old");
        let state = || {
            let file =
                project.path("data/old").metadata().ok().map(|file| (file.len(), file.mode(), file.mtime()));
            (std::fs::read_dir(project.path("data")).unwrap().count(), file)
        };
        let before = state();
        assert!(!worked(project.run()) && state() == before, "{write}");
        assert!(
            worked(project.run_with(LIFT).reports("/sides/candidate/confinement/lifted", true))
                && state() != before,
            "{write}"
        );
    }
    assert!(!worked(attempt("touch ../beside").run()));
}

#[test]
fn a_listener_on_loopback_is_out_of_reach_but_with_the_flag_or_a_permission() {
    let (listener, port) = listener();
    let project = attempt(&format!("bash -c 'echo hi >/dev/tcp/127.0.0.1/{port}'"));
    assert!(!worked(
        project.run().reports("/cases/0/legacy/effects/refused", [format!("tcp 127.0.0.1:{port}")])
    ));
    let project = project.case(&format!("allow: {{ ports: {} }}", port ^ 1));
    assert!(!worked(project.run()));
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    assert!(worked(project.run_with(LIFT)) && listener.accept().is_ok());
    let project = project.case(&format!("allow: {{ ports: [{port}] }}"));
    assert!(worked(project.run()) && listener.accept().is_ok());
    let run = project.case("allow: { network: true }").run();
    assert_eq!(run.report["sides"]["legacy"]["confinement"]["tcp"], false);
    assert!(worked(run) && listener.accept().is_ok());
}

#[test]
fn datagrams_and_unix_sockets_are_out_of_reach_too() {
    let (folder, udp) = (tempfile::tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (port, path) = (udp.local_addr().unwrap().port(), folder.path().join("socket"));
    let name = format!("parity-test-{port}");
    let _listeners =
        [UnixListener::bind(&path), UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap())]
            .map(Result::unwrap);
    for command in [
        format!("bash -c 'echo hi >/dev/udp/127.0.0.1/{port}'"),
        perl(&format!(
            "socket S, AF_INET, SOCK_DGRAM, 0; send S, q(hi), 0, pack_sockaddr_in({port}, INADDR_LOOPBACK) or die"
        )),
        perl(&format!("IO::Socket::UNIX->new(Peer => q({})) or die", path.display())),
        perl(&format!(
            "socket S, AF_UNIX, SOCK_STREAM, 0; connect S, pack(q(S), AF_UNIX) . qq(\\0{name}) or die"
        )),
    ] {
        let project = attempt(&command);
        assert!(!worked(project.run()) && worked(project.run_with(LIFT)), "{command}");
    }
}

#[test]
fn ordinary_programs_still_work() {
    let own_server = "my $s = IO::Socket::INET->new(Listen => 1, LocalAddr => q(127.0.0.1)) or die; IO::Socket::INET->new(q(127.0.0.1:) . $s->sockport) or die";
    for command in [
        "echo >/dev/null && echo >/dev/stderr && head -c1 /dev/urandom".to_owned(),
        "f=$(mktemp -p /dev/shm) && chmod 600 $f && rm $f".to_owned(),
        "mkdir -p a/b c && echo >a/b/f && ln a/b/f c/g && perl -e 'rename q(a/b), q(c/b) or die' && mkfifo p".to_owned(),
        "cp -a $PROJECT_ROOT/legacy . && tar cf t.tar legacy && tar xpf t.tar -C tmp && ln -s / root && touch -h root".to_owned(),
        perl("open P, q(+<), q(/dev/ptmx) or die"),
        perl(own_server),
        perl("my $s = IO::Socket::UNIX->new(Listen => 1, Local => q(s)) or die; IO::Socket::UNIX->new(Peer => q(s)) or die"),
    ] {
        assert!(worked(attempt(&command).run()), "{command}");
    }
}

#[test]
fn a_server_that_the_run_started_is_in_reach() {
    let serve = perl(
        "my $s = IO::Socket::INET->new(Listen => 9, LocalAddr => q(127.0.0.1)); print $s->sockport; close STDOUT; fork or sleep 300",
    );
    let connect = "bash -c \"echo >/dev/tcp/127.0.0.1/$(cat $PROJECT_ROOT/port)\"";
    let project = attempt(connect).script("serve", &format!("{serve} >$PROJECT_ROOT/port"));
    let project = project.case("setup: $PROJECT_ROOT/serve");
    assert!(worked(project.run()));
    let project = project
        .case("")
        .file("parity.yaml", format!("{SIDES}layers:\n{PARITY_LAYER}    steps: [{{ run: ./serve }}]"));
    assert!(worked(project.run()));
}

#[test]
fn a_named_path_can_be_written_and_no_other() {
    let project = attempt("cd $PROJECT_ROOT; echo >out/a && chmod 600 out/a && echo >>log && ! echo >>other")
        .file("out/.keep", "")
        .file("log", "");
    let project = project.config("allow: { paths: out }").case("allow: { paths: ['${PROJECT_ROOT}/log'] }");
    let run = project
        .run()
        .reports("/sides/candidate/confinement/allowed", ["path ${PROJECT_ROOT}/log", "path out"]);
    assert!(worked(run) && project.path("out/a").exists());
    let project = project.case("allow: { paths: absent }");
    project.run().errs("`allow` names `absent`");
    project.case("allow: { paths: '${NO_SUCH}/' }").run().errs("`NO_SUCH` is not set");
}

#[test]
fn the_report_says_what_was_enforced() {
    let project = Project::twins("echo done");
    let all = json!({ "by": ["landlock", "seccomp"], "files": true, "metadata": true, "tcp": true, "udp": true, "unix_sockets": true,
        "processes": true, "ipc": true, "capabilities": true });
    assert_eq!(project.run().matches().report["sides"]["candidate"]["confinement"], all);
    let lifted = project.run_with(LIFT).matches().report["sides"]["candidate"]["confinement"].take();
    assert_eq!([&lifted["lifted"], &lifted["files"], &lifted["tcp"]], [true, false, false]);
}

#[test]
fn two_sides_that_were_stopped_alike_do_not_pass() {
    let writes = "echo x >$PROJECT_ROOT/out; exit 0";
    Project::twins(writes).run().errs("so confinement may have stopped it");
    for expect in ["{ denied: true }", "{ stderr: { contains: Permission denied } }"] {
        Project::twins(writes).case(&format!("expect: {expect}\nrules: [use: program-name]")).run().matches();
    }
    Project::twins(writes).case("expect: { exit_code: 0 }").run().errs("Permission denied");
    let (_listener, port) = listener();
    Project::twins(&format!("bash -c 'echo >/dev/tcp/127.0.0.1/{port}' 2>/dev/null"))
        .run()
        .errs("was refused `tcp");
    Project::twins("echo 'open: permission denied'").run_with(LIFT).matches();
    Project::twins("echo deepermost").run().matches();
    Project::pair("", writes).run().exits(1).hints("the candidate printed");
}

#[test]
fn the_ledger_is_compared_apart_from_what_is_printed() {
    let (_listener, port) = listener();
    let quiet_request = format!("bash -c 'echo >/dev/tcp/127.0.0.1/{port}'");
    let project =
        Project::pair(&format!("echo a; pwd >f; rm old; {quiet_request}"), "echo b; pwd >f; rm old");
    let project =
        project.case(&format!("files: {{ old: x }}\nallow: {{ ports: {port} }}\ncompare: [effects]"));
    let run =
        project.run().differs(&[&format!("effects $.requests[0] missing: \"tcp 127.0.0.1:{port}\" | -")]);
    assert_eq!(run.case()["legacy"]["effects"]["files"], json!(["created f", "removed old"]));
    assert_ne!(run.case()["legacy"]["effects"]["sha256"], run.case()["candidate"]["effects"]["sha256"]);
    let run = project.script("legacy", "echo a; pwd >f; rm old").run().matches();
    assert_eq!(run.case()["legacy"]["effects"], run.case()["candidate"]["effects"]);
    Project::pair("echo 1 >f", "echo 2 >f")
        .case("compare: [effects]")
        .run()
        .exits(1)
        .differs_in("effects $.files.f.now");
}

/// A process can have only one supervisor, so the inner run has Landlock alone.
#[test]
fn under_another_parity_it_says_what_is_left_and_enforces_that() {
    let (listener, port) = listener();
    let inner = attempt(&format!("echo >$PROJECT_ROOT/out || bash -c 'echo >/dev/tcp/127.0.0.1/{port}'"));
    let fields = format!(
        "only: legacy\nexpect: {{ exit_code: 1 }}\nallow: {{ network: true, paths: {} }}",
        inner.root().display()
    );
    let script =
        format!("cd {} && exec {} run --no-book", inner.root().display(), env!("CARGO_BIN_EXE_parity"));
    Project::twins(&script).case(&fields).run().cases_are(&["covered"]);
    let report: serde_json::Value = serde_json::from_str(&inner.read(".parity/report.json")).unwrap();
    let confinement = &report["sides"]["legacy"]["confinement"];
    assert_eq!((&confinement["by"], &confinement["metadata"]), (&json!(["landlock"]), &json!(false)));
    assert!(report["warnings"].to_string().contains("cannot confine file metadata"));
    assert!(!inner.path("out").exists());
    assert_eq!(listener.accept().is_err(), confinement["tcp"] == true);
}

#[test]
fn it_needs_no_root() {
    let project = attempt("echo >$PROJECT_ROOT/out");
    // The build folder may be closed to the user, and a copy made by this process could not be run at once.
    assert!(
        std::process::Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_parity"))
            .arg(project.root())
            .status()
            .unwrap()
            .success()
    );
    std::fs::set_permissions(project.root(), std::fs::Permissions::from_mode(0o777)).unwrap();
    let run = |flags: &[&str]| {
        let mut command = std::process::Command::new(project.path("parity"));
        if rustix::process::geteuid().is_root() {
            command.uid(4242).gid(4242);
        }
        project.finish(command.args(["run", "--no-book"]).args(flags).current_dir(project.root()))
    };
    assert!(!worked(run(&[])) && worked(run(LIFT)));
}

#[test]
fn the_signs_of_being_stopped_are_found_in_other_shapes() {
    for said in
        ["\\033[31mEACCES", "attempt to write a readonly database", "write error: No space left on device"]
    {
        Project::twins(&format!("printf '{said}' >&2")).run().errs("legacy printed");
    }
    let two = Project::twins("echo 'a: Permission denied'; echo 'b: Permission denied'");
    two.case("expect: { stdout: { contains: 'a: Permission denied' } }")
        .run()
        .errs("printed `b: Permission denied`");
    Project::twins("head -c1 /dev/zero >$1; true").case("argv: [/dev/full]").run().matches();
    let (_listener, port) = listener();
    Project::twins(&format!("bash -c 'echo >/dev/tcp/127.0.0.1/{port}' 2>/dev/null; true"))
        .run()
        .errs("was refused `tcp");
}
