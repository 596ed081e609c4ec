//! The databases of the sides: seeded, reset, and compared by their rows.

mod commands;
mod kept_servers;
mod postgres;
mod rows;
mod sqlite;

use serde_json::json;

use crate::project::{Project, Run, describe};

#[derive(Clone, Copy)]
struct Engine {
    /// Its key in the database's entry.
    entry: &'static str,
    /// Takes SQL as its next word.
    client: &'static str,
    /// The type of a key that counts up.
    serial: &'static str,
}

const SQLITE: Engine = Engine {
    entry: "sqlite: data/app.db",
    client: r#"sqlite3 "$DB""#,
    serial: "integer primary key autoincrement",
};
const POSTGRES: Engine =
    Engine { entry: "postgres: true", client: r#"psql -XqAt "$DB" -c"#, serial: "serial primary key" };

impl Engine {
    /// Legacy runs the SQL in its first argument, and the candidate that in its second.
    fn project(self, more_seed: &str) -> Project {
        let Self { entry, client, serial } = self;
        let seed = format!(
            "create table orders (id {serial}, total numeric, note text);
            create table log (line text);
            insert into orders (total, note) values (10, 'a'), (20, 'b');
            insert into log values ('x'), ('x');
            {more_seed}"
        );
        Project::pair(&format!("{client} \"$1\""), &format!("{client} \"${{2:-$1}}\""))
            .config(&format!("databases:\n  main: {{ {entry}, env: DB, seed: seed.sql }}"))
            .file("seed.sql", seed)
    }
}

/// Legacy's SQL, the candidate's, and the differences between them.
type Pair<'a> = (&'a str, &'a str, &'a [&'a str]);

/// The cases share one worker, so each also shows that the one before it was undone.
#[track_caller]
fn check(project: Project, pairs: &[Pair<'_>]) -> Run {
    let cases = pairs.iter().enumerate().map(|(at, (legacy, candidate, _))| {
        json!({ "name": at.to_string(), "argv": [legacy, candidate], "expect": { "exit_code": 0 } })
    });
    let run =
        project.cases(&json!({ "cases": Vec::from_iter(cases) }).to_string()).run_with(&["--jobs", "1"]);
    for (at, (legacy, _, expected)) in pairs.iter().enumerate() {
        let case = &run.report["cases"][at];
        let status = if expected.is_empty() { "matched" } else { "diverged" };
        assert_eq!(case["status"], status, "{legacy}\n{}{}", run.stdout, run.stderr);
        if !expected.is_empty() {
            let mut differences = case["differences"].clone();
            for difference in differences.as_array_mut().unwrap() {
                difference["path"] = difference.get("named_path").unwrap_or(&difference["path"]).clone();
            }
            let found = describe(&differences);
            let found = found.iter().map(|line| line.trim_start_matches("db:main "));
            assert_eq!(Vec::from_iter(found), *expected, "{legacy}");
        }
    }
    run
}
