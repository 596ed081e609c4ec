//! SQLite files.

use rusqlite::Connection;

use crate::comparison::saved::CompareOptions;
use crate::project::Project;

const SCHEMA: &str =
    "CREATE TABLE orders (code TEXT PRIMARY KEY, total REAL, note); CREATE TABLE log (line);";
const ROWS: &str =
    "INSERT INTO orders VALUES ('a', 1.5, 1), ('b', 2.5, 'x'); INSERT INTO log VALUES ('one'), ('two');";
/// The second has the database loaded.
const BOTH_WAYS: [&str; 2] = ["", "- { match: never, replace: x }\n"];

fn database(sql: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    Connection::open(file.path())
        .unwrap()
        .execute_batch(&format!("PRAGMA synchronous = OFF; {sql}"))
        .unwrap();
    std::fs::read(file.path()).unwrap()
}

fn changed(sql: &str) -> Vec<u8> {
    database(&format!("{SCHEMA} {ROWS} {sql}"))
}

#[test]
fn the_order_of_insertion_and_the_pages_do_not_count() {
    let other = "PRAGMA page_size = 512; PRAGMA encoding = 'UTF-16';
        create table log(line); create table \"orders\" (code text primary key, total real, note);
        INSERT INTO log VALUES ('two'), ('gone'), ('one'); DELETE FROM log WHERE line = 'gone';
        INSERT INTO orders VALUES ('b', 2.5, 'x'), ('a', 1.5, 1); ANALYZE";
    for rules in BOTH_WAYS {
        CompareOptions("sqlite", rules).diff(changed(""), database(other)).lists(&[]);
    }
}

#[test]
fn a_change_is_named_by_its_table_its_key_and_its_column() {
    for rules in BOTH_WAYS {
        let candidate =
            changed("UPDATE orders SET total = 9 WHERE code = 'b'; INSERT INTO log VALUES ('one')");
        let run = CompareOptions("sqlite", rules).diff(changed(""), &candidate);
        run.lists(&[r#"$.log[2] extra: - | {"line":"one"}"#, "$.orders[1].total changed: 2.5 | 9.0"])
            .reports("/differences/1/named_path", "$.orders[?@.code=='b'].total")
            .reports("/tables/1/path", "$.orders")
            .reports("/tables/1/columns/0/largest_difference", "6.5");
        let rules = format!("{rules}- ignore: $.log\n- {{ tolerance: '$.orders[*].total', abs: 7 }}");
        CompareOptions("sqlite", &rules).diff(changed(""), candidate).lists(&[]);
    }
}

#[test]
fn types_and_all_of_the_schema_count() {
    let changes = [
        "UPDATE orders SET note = '1' WHERE code = 'a'",
        "UPDATE orders SET note = 1.0 WHERE code = 'a'",
        "UPDATE orders SET note = x'78' WHERE code = 'b'",
        "UPDATE orders SET note = 'x' || char(0) WHERE code = 'b'",
        "UPDATE orders SET total = 1.5000000000000002 WHERE code = 'a'",
        "CREATE INDEX i ON log (line)",
        "CREATE VIEW v AS SELECT 1",
        "CREATE TABLE empty (a)",
        "CREATE TRIGGER t AFTER INSERT ON log BEGIN SELECT 1; END",
        "PRAGMA user_version = 2",
    ];
    for change in changes {
        CompareOptions("sqlite", "").diff(changed(""), changed(change)).exits(1);
    }
}

#[test]
fn a_damaged_or_an_empty_database_is_never_a_match() {
    let (terms, whole) = (CompareOptions("sqlite", ""), changed("CREATE INDEX i ON log (line)"));
    let mut wrong_index = whole.clone();
    let at = whole.windows(3).rposition(|it| it == b"two").unwrap();
    wrong_index[at] = b'u';
    for damaged in [&whole[..whole.len() - 4096], &wrong_index, b"x"] {
        terms.diff(damaged, damaged).exits(3).mentions("/error", "cannot be read as sqlite");
        terms.diff(&whole, damaged).exits(1).notes("l", "cannot be read as sqlite");
    }
    for rules in BOTH_WAYS {
        CompareOptions("sqlite", rules).diff("", "").exits(3);
    }
}

#[test]
fn commits_that_are_still_in_the_log_count() {
    let project = Project::empty();
    let open = |name: &str, value: u8| {
        let connection = Connection::open(project.path(name)).unwrap();
        let sql = format!(
            "PRAGMA journal_mode = WAL; CREATE TABLE t (id INTEGER PRIMARY KEY, v); INSERT INTO t VALUES (1, {value})"
        );
        connection.execute_batch(&sql).unwrap();
        connection
    };
    let _open = [open("old.db", 1), open("new.db", 2)];
    assert_eq!(
        std::fs::read(project.path("old.db")).unwrap(),
        std::fs::read(project.path("new.db")).unwrap()
    );
    project.json(&["diff", "old.db", "new.db", "--as", "sqlite"]).lists(&["$.t[0].v changed: 1 | 2"]);
}

#[test]
#[ignore = "needs sqlite3 and Python"]
fn the_shell_and_pythons_module_write_the_same_database() {
    let run = |total: &str| {
        let python = format!(
            "import os, sqlite3\ndb = sqlite3.connect('shop.db')\ndb.execute('PRAGMA journal_mode = WAL')\n\
             db.execute('create table orders(id integer primary key, total real, place text)')\n\
             db.executemany('insert into orders values (?, ?, ?)', [(2, {total}, os.getcwd()), (1, 0.1, None)])\n\
             db.commit()\nos._exit(0)"
        );
        let shell = "CREATE TABLE orders (id INTEGER PRIMARY KEY, total REAL, place TEXT); INSERT INTO orders VALUES (1, 0.1, NULL), (2, 5, '$PWD')";
        Project::pair(&format!("sqlite3 shop.db \"{shell}\""), &format!("python3 - <<'END'\n{python}\nEND"))
            .case("compare: [{ target: 'fs:shop.db', as: sqlite }, files]")
            .run()
    };
    run("5").matches();
    run("5.5").differs(&["fs:shop.db $.orders[1].total changed: 5.0 | 5.5"]);
}
