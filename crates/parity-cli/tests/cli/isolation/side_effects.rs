//! What a side left running, and what it tried outside its sandbox.

use crate::project::Project;

const SWALLOWED: &str = "{ echo x >\"$PROJECT_ROOT/stray\"; } 2>/dev/null; echo done";

#[test]
fn a_process_that_only_one_side_leaves_is_a_difference() {
    let daemon = |seconds| format!("sleep {seconds} >/dev/null 2>&1 & echo started");
    Project::pair("echo started", &daemon(100))
        .run()
        .differs(&["effects $.left_running extra: - | sleep 100"]);
    Project::pair(&daemon(100), "echo started")
        .run()
        .differs(&["effects $.left_running missing: sleep 100 | -"]);
    Project::pair(&daemon(100), &daemon(200)).run().matches();
    Project::pair("echo started", &daemon(100)).case("observe: [leftovers]").run().matches();
}

#[test]
fn a_refused_write_that_one_side_swallows_is_a_difference() {
    let run = Project::pair("echo done", SWALLOWED).run();
    run.differs(&["effects $.refused_writes extra: - | <PROJECT_ROOT>/stray"]);
    let project = Project::pair(SWALLOWED, "echo done").case("compare: [stdout]");
    project.run().differs(&["effects $.refused_writes missing: <PROJECT_ROOT>/stray | -"]);
    project.finish(&mut project.command(&["freeze"])).exits(0);
    project.run().differs(&["effects $.refused_writes missing: <PROJECT_ROOT>/stray | -"]);
}

#[test]
fn every_way_of_writing_is_seen() {
    for write in [
        "mkdir new",
        "rm kept",
        "mv kept moved",
        "ln -s kept new",
        "chmod 600 kept",
        "mkfifo new",
        "touch kept",
    ] {
        let candidate = format!("cd \"$PROJECT_ROOT\"; {write} 2>/dev/null; echo done");
        let project = Project::pair("echo done", &candidate).file("kept", "x");
        project.run().exits(1).mentions("/cases/0/differences/*/note", "only the candidate tried to write");
        assert_eq!(project.read("kept"), "x");
    }
}

#[test]
fn a_write_that_both_sides_swallow_is_an_error() {
    let project = Project::twins(SWALLOWED);
    project.run().errs("`<PROJECT_ROOT>/stray`").has_reason("`allow`");
    let project = project.case("only: candidate\nexpect: { exit_code: 0 }");
    project.run().errs("`<PROJECT_ROOT>/stray`");
    let project = project.case("expect: { denied: true }");
    project.run().matches();
    project.case("allow: { paths: . }").run().matches();
}

#[test]
fn a_refused_connection_that_one_side_swallows_is_a_difference() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    Project::pair("echo done", &format!("bash -c ': </dev/tcp/127.0.0.1/{port}' 2>/dev/null; echo done"))
        .run()
        .differs(&[&format!("effects $.refused_requests extra: - | tcp 127.0.0.1:{port}")]);
}

#[test]
fn what_runtimes_write_for_themselves_is_no_behaviour() {
    let candidate = r#"
cd "$PROJECT_ROOT"
env -u PYTHONDONTWRITEBYTECODE python3 -c 'import helper, sqlite3; sqlite3.connect("data.db").execute("select * from sqlite_master")'
mkdir -p scenarios
{ echo name >/proc/self/comm; } 2>/dev/null
git -C library status >/dev/null
echo done"#;
    let project = Project::pair("echo done", candidate).file("helper.py", "").file("data.db", "");
    let project = project.file("library/a", "x");
    project.git(&["init", "-q", "library"]);
    project.git(&["-C", "library", "add", "a"]);
    project.file("library/a", "x").run().matches();
}

/// A project with a database, whose sides each run a statement on it, or on another `file`, and swallow any error.
fn sides_with_database(journal: &str, file: &str, statements: [&str; 2]) -> Project {
    let [legacy, candidate] = statements.map(|statement| {
        format!(
            r#"python3 -c '
import os, sqlite3
try:
    with sqlite3.connect(os.environ["PROJECT_ROOT"] + "/{file}") as db:
        print(db.execute("{statement}").fetchall())
    db.close()
except sqlite3.Error:
    print([])'"#
        )
    });
    let project = Project::pair(&legacy, &candidate).file("empty", "").file("one-byte", "\n");
    let make = format!(
        "import sqlite3; sqlite3.connect('data').executescript('pragma journal_mode={journal}; create table t(a); insert into t values (7)').connection.close()"
    );
    let mut python = std::process::Command::new("python3");
    assert!(python.args(["-c", &make]).current_dir(project.root()).status().unwrap().success());
    project
}

#[test]
fn a_swallowed_change_to_a_database_outside_is_seen() {
    let inserts = ["insert into t values (1)", "insert into t values (2)"];
    sides_with_database("delete", "data", inserts).run().errs("`<PROJECT_ROOT>/data`");
    sides_with_database("wal", "data", inserts).run().errs("`<PROJECT_ROOT>/data-wal`");
    for file in ["empty", "one-byte", "absent"] {
        let project = sides_with_database("delete", file, ["create table a(a)", "create table b(b)"]);
        project.run().errs(&format!("`<PROJECT_ROOT>/{file}`"));
    }
    sides_with_database("delete", "data", ["select a from t where a = 0", "delete from t"])
        .run()
        .differs(&["effects $.refused_writes extra: - | <PROJECT_ROOT>/data"]);
}

#[test]
fn a_program_that_only_opens_a_file_as_sqlite_does_is_still_seen() {
    let write = r#"perl -MFcntl -e 'sysopen F, "$ENV{PROJECT_ROOT}/empty", O_RDWR | O_NOFOLLOW and syswrite F, $$; print 1'"#;
    let project = Project::pair("printf 1", write).file("empty", "");
    project.run().differs(&["effects $.refused_writes extra: - | <PROJECT_ROOT>/empty"]);
    assert_eq!(project.read("empty"), "");
}

#[test]
fn a_database_outside_can_be_read() {
    let project = sides_with_database("delete", "data", ["select a from t", "select 3 + 4"]);
    project.run().matches();
}

#[test]
fn a_swallowed_change_to_a_git_index_outside_is_seen() {
    let git = |command| format!("git -C \"$PROJECT_ROOT/status\" {command} >/dev/null 2>&1; echo done");
    let project = Project::pair(&git("diff"), &git("rm --cached -f status")).file("status/status", "x");
    project.git(&["init", "-q", "status"]);
    project.git(&["-C", "status", "add", "status"]);
    let project = project.file("status/status", "x");
    project.run().differs(&["effects $.refused_writes extra: - | <PROJECT_ROOT>/status/.git/index.lock"]);
}

#[test]
#[ignore = "needs Java"]
fn java_has_the_sandbox_for_its_home() {
    let source = r#"
import java.nio.file.*;
public class App {
    public static void main(String[] arguments) throws Exception {
        Files.createTempFile("app", null);
        Path settings = Path.of(System.getProperty("user.home"), ".apprc");
        System.out.println(Files.exists(settings) ? Files.readString(settings).trim() : "plain");
    }
}"#;
    let java = "exec java \"$PROJECT_ROOT/App.java\"";
    let project =
        Project::pair(java, "echo plain").file("App.java", source).case("files: { home/.apprc: fancy }");
    project.run().differs(&["stdout $ changed: fancy\n | plain\n"]);
    let project = project.script("candidate", "cat ~/.apprc; echo");
    project.run().matches();
    let project =
        project.case("files: { home/.apprc: fancy }\ncompare: [{ target: stderr, as: bytes }, stdout]");
    project.run().matches();
    project
        .case("env: { JAVA_TOOL_OPTIONS: -Dx=1 }")
        .script("candidate", "echo plain")
        .run()
        .differs(&["stderr $ missing: Picked up JAVA_TOOL_OPTIONS: -Dx=1\n | -"]);
}
