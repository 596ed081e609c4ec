//! PostgreSQL's servers: the throwaway one, and one of the user's.

use std::process::Command;

use parity_database::postgres::{Server, programs};
use tempfile::TempDir;

use super::{Engine, POSTGRES};
use crate::project::{Project, eventually, is_running};

const UPDATE: &str = "argv: [update orders set total = 7]";
const AT_URL: Engine = Engine { entry: "postgres: '${SERVER}'", ..POSTGRES };

/// A server of the test's own, which stands for the user's.
struct Existing {
    _server: std::sync::Arc<Server>,
    folder: TempDir,
}

impl Existing {
    fn start() -> Self {
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        let programs = programs(&std::env::var_os("PATH").unwrap()).unwrap();
        Self { _server: Server::throwaway(&programs, folder.path(), Command::spawn).unwrap(), folder }
    }

    fn url(&self, login: &str, database: &str) -> String {
        format!("postgresql://{login}@/{database}?host={}/data", self.folder.path().display())
    }

    fn sql(&self, database: &str, sql: &str) -> String {
        let output =
            Command::new("psql").args(["-XqAt", &self.url("parity", database), "-c", sql]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn databases(&self) -> String {
        self.sql("postgres", "select string_agg(datname, ' ' order by datname) from pg_database")
    }

    fn run(&self, project: &Project, login: &str) -> Command {
        let mut command = project.command(&["run", "--no-book", "--jobs", "1"]);
        command.env("SERVER", self.url(login, "shop"));
        command
    }
}

/// Its legacy writes what `report` prints to the project's file `pid`, and then waits.
fn waiting(engine: Engine, report: &str) -> Project {
    let script = format!("{report} >\"$PROJECT_ROOT/pid\"; sleep 60");
    engine.project("").script("legacy", &script).case("allow: { paths: . }\ntimeout: 2m")
}

#[test]
#[ignore = "needs PostgreSQL"]
fn on_the_users_server_only_parity_s_own_databases_are_touched_and_dropped() {
    let server = Existing::start();
    for sql in ["create role ci login createdb", "create database shop owner ci"] {
        server.sql("postgres", sql);
    }
    server.sql("postgres", "create database parity_0123456789abcdef_0001_01234567 owner ci");
    server.sql("shop", "create table orders as select 1 as total");
    let before = server.databases();

    let slow = waiting(AT_URL, "echo $$");
    let mut running = server.run(&slow, "ci").spawn().unwrap();
    slow.await_pid("pid");
    let with_those_of_a_live_run = server.databases();
    assert_ne!(with_those_of_a_live_run, before);
    let cases = "cases:\n  - { name: a, argv: [delete from orders] }\n  - { name: b, argv: [select count(*) from orders, select 2] }";
    let project = AT_URL.project("").cases(cases);
    project.finish(&mut server.run(&project, "ci")).exits(0);
    assert_eq!(server.databases(), with_those_of_a_live_run);

    running.kill().unwrap();
    running.wait().unwrap();
    eventually(|| {
        server.sql("postgres", "select count(*) from pg_stat_activity where usename = 'ci'") == "0"
    });
    let project = project.script("candidate", "echo \"$DB\"");
    let run = project.finish(&mut server.run(&project, "ci:hunter2-of-ci")).exits(1);
    assert!(!run.report.to_string().contains("hunter2"));
    assert_eq!(server.databases(), before);
    assert_eq!(server.sql("shop", "select * from orders"), "1");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_throwaway_server_ends_with_a_killed_run() {
    let project = waiting(POSTGRES, r#"psql -XqAt "$DB" -c "select pid from pg_stat_activity limit 1""#);
    let mut running = project.command(&["run"]).spawn().unwrap();
    let of_the_server = project.await_pid("pid");
    assert!(is_running(of_the_server));
    running.kill().unwrap();
    running.wait().unwrap();
    eventually(|| !is_running(of_the_server));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_side_reaches_only_its_own_database_and_is_no_superuser() {
    let script = r#"psql -XqAt -c "select usesuper from pg_user where usename = user"
        for other in $(psql -XqAt -c "select datname from pg_database where datname <> current_database()"); do
            psql -XqAt -d "$other" -c "select 'reached'" 2>&1 | grep -o 'reached\|only the database'
        done | sort -u
        psql -XqAt -U parity -c "select 'reached'" 2>/dev/null || echo "$DB""#;
    let expect =
        r#"expect: { stdout: { line: [f, only the database, "<DATABASE_URL:main>"], lacks: reached } }"#;
    POSTGRES.project("").script("legacy", script).script("candidate", script).case(expect).run().matches();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn what_pg_dump_writes_is_a_seed_and_a_fault_in_one_is_named() {
    let server = Existing::start();
    server.sql(
        "postgres",
        r"create extension pageinspect;
        create table orders (id serial primary key, total numeric, note text); alter table orders owner to postgres;
        insert into orders (note) values (E'a;\n\\.\n'), (null)",
    );
    let dump = Command::new("pg_dump").arg(server.url("parity", "postgres")).output().unwrap().stdout;
    let case = r#"argv: ["insert into orders (note) values ('c'); select sum(length(note)), max(id) from orders"]
expect: { stdout: { line: '7\|3' } }"#;
    let project = POSTGRES.project("").file("seed.sql", dump).case(case);
    project.run().matches();
    project
        .file("seed.sql", "select 1;\n\ninsert into absent values (1);")
        .run()
        .errs("seed.sql:3 failed: relation");
}

#[test]
fn a_server_that_cannot_be_named_is_an_error() {
    let project = AT_URL.project("").case(UPDATE);
    project.finish(project.command(&["run", "--no-book"]).env_remove("SERVER")).errs("`SERVER` is not set");
}
