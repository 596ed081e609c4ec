//! SQLite's files and seeds. The sides copy databases that the test has made, so they need no client.

use std::fs;

use rusqlite::Connection;

use crate::project::Project;

const SEED: &str =
    "create table orders (id integer primary key, note text); insert into orders values (1, 'a');";
const ENTRY: &str = "databases:\n  main: { sqlite: app.db, seed: seed.sql }";
const UPDATE: &str = "update orders set note = 'b';";

/// Each side leaves the files that a program would, had it run its SQL and then been killed.
fn leaving(legacy: &str, candidate: &str) -> Project {
    let copy = |folder| format!("cp \"$PROJECT_ROOT\"/{folder}/* .");
    let project = Project::pair(&copy("old"), &copy("new")).config(ENTRY).file("seed.sql", SEED);
    for (folder, sql) in [("old", legacy), ("new", candidate)] {
        let live = tempfile::tempdir().unwrap();
        let connection = Connection::open(live.path().join("app.db")).unwrap();
        connection.execute_batch(&format!("{SEED} {sql}")).unwrap();
        connection.cache_flush().unwrap();
        fs::create_dir(project.path(folder)).unwrap();
        for file in fs::read_dir(live.path()).unwrap().flatten() {
            fs::copy(file.path(), project.path(folder).join(file.file_name())).unwrap();
        }
    }
    project
}

#[test]
fn commits_that_are_only_in_the_write_ahead_log_count() {
    let logged = format!("pragma journal_mode = wal; {UPDATE}");
    let project = leaving(UPDATE, &logged);
    assert!(fs::metadata(project.path("new/app.db-wal")).unwrap().len() > 0);
    project.run().matches();
    leaving("", &logged).run().exits(1).differs_in("db:main");
}

#[test]
fn writes_that_were_never_committed_do_not_count_though_they_reached_the_disk() {
    for mode in ["wal", "delete"] {
        leaving(UPDATE, &format!("pragma journal_mode = {mode}; begin; {UPDATE}"))
            .run()
            .differs(&[r#"db:main $.orders[0] missing: {"_change":"changed","id":1,"note":"b"} | -"#]);
    }
}

#[test]
fn a_database_is_compared_whatever_compare_lists_unless_it_is_observed() {
    let project = leaving(UPDATE, "").case("compare: [exit_code]");
    project.run().exits(1).differs_in("db:main");
    project.case("observe: [db:main]").run().cases_are(&["matched"]);
}

#[test]
fn a_database_that_neither_side_changed_proves_nothing() {
    leaving("", "").case("compare: [db:main]").run().errs("nothing was left to compare");
    leaving("", "").run().exits(3);
}

#[test]
fn a_table_may_have_the_name_of_a_part_of_the_document() {
    let make = |value| format!("create table _schema (_change); insert into _schema values ({value});");
    leaving(&make(1), &make(2)).run().differs(&["db:main $.__schema[0].__change changed: 1 | 2"]);
}

#[test]
fn a_database_that_is_removed_ruined_or_replaced_by_a_link_never_matches() {
    let project = leaving("", "").script("candidate", "rm app.db");
    project.run().exits(1).differs_in("db:main");
    let project = project.script("candidate", "echo this is no database >app.db");
    project.run().errs("candidate's database `main` cannot be read: file is not a database");
    project.script("candidate", r#"ln -sf "$PROJECT_ROOT/new/app.db" app.db"#).run().errs("a link stands");
}

#[test]
fn a_seed_may_be_a_database_and_what_the_case_lays_is_not_the_sides_doing() {
    let added = "insert into orders values (2, 'c');";
    let expected = [r#"db:main $.orders[0] extra: - | {"_change":"changed","id":1,"note":"a"}"#];
    let project = leaving(&format!("{UPDATE} {added}"), added);
    let project = project
        .config(&ENTRY.replace("seed.sql", "[old/app.db, more.sql]"))
        .file("more.sql", "delete from orders where id = 2");
    project.run().differs(&expected);
    let project = project.config("databases:\n  main: { sqlite: app.db }");
    project.case("files: { app.db: { file: old/app.db } }").run().differs(&expected);
}

#[test]
fn a_seed_reads_the_same_however_it_was_saved() {
    let text = format!("\u{feff}-- Café\r\n{}\r\n", SEED.replace("; ", ";;\r\n"));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        let project = leaving(UPDATE, "").file("seed.sql", bytes);
        project
            .run()
            .differs(&[r#"db:main $.orders[0] missing: {"_change":"changed","id":1,"note":"b"} | -"#]);
    }
}

#[test]
fn a_faulty_seed_is_an_error_that_names_its_line() {
    for (rest, reason) in [
        (&b"\n\ninsert into orders values (1, 'again');"[..], "seed.sql:3 failed: UNIQUE constraint"),
        (b"\nselec 1;", "seed.sql:2 failed: near \"selec\""),
        (b"begin; delete from orders;", "leaves a transaction open"),
        (b"\n-- Caf\xe9", "`seed.sql` cannot be read on line 2"),
    ] {
        leaving(UPDATE, UPDATE).file("seed.sql", [SEED.as_bytes(), rest].concat()).run().errs(reason);
    }
}

#[test]
fn a_faulty_entry_is_refused_with_its_place() {
    for (entry, fact) in [
        ("{ seed: seed.sql }", "exactly one of"),
        ("{ sqlite: a.db, postgres: true }", "exactly one of"),
        ("{ sqlite: ../a.db }", "outside the sandbox"),
        ("{ sqlite: a.db, seed: absent.sql }", "cannot read `absent.sql`"),
        ("{ postgres: true }", "env: DATABASE_URL"),
        ("{ postgres: localhost, env: DB }", "names no PostgreSQL server"),
    ] {
        let project =
            Project::twins("echo").file("seed.sql", SEED).config(&format!("databases:\n  main: {entry}"));
        project.run().exits(2).has_error_at("parity.yaml:8", fact);
    }
    leaving("", "").case("compare: [db:mian]").run().exits(2).has_error("no database named `mian`");
}

#[test]
fn a_run_warns_of_a_database_that_no_case_changed() {
    let warnings = |project: &Project| project.run().matches().report["warnings"].to_string();
    let project = Project::twins("echo done").config(ENTRY).file("seed.sql", SEED);
    assert!(warnings(&project).contains("no case changed the database `main`"));
    assert!(!warnings(&project.case("observe: [db:main]")).contains("database"));
    assert!(!warnings(&leaving(UPDATE, UPDATE)).contains("database"));
}
