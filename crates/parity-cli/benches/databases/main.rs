//! Times resetting and reading a PostgreSQL database, and measures the memory of a case on a table of a million rows.
//!
//! It needs PostgreSQL, `sqlite3` and GNU time.

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use parity_database::postgres::{PostgresSeed, Server, programs};
use parity_database::{Changes, Seed, SeedFile};
use postgres::{Client, NoTls};

type Outcome<T> = Result<T, Box<dyn Error>>;

const TABLES: usize = 20;
const CASES: usize = 51;
const LARGE_SEED: &str = "create table big (id integer primary key, name text, total numeric, note text);
    with recursive n (i) as (select 1 union all select i + 1 from n where i < 1000000)
    insert into big select i, 'customer ' || i, i * 0.25, 'a note of ordinary length, about row ' || i from n;";
const ENGINES: [(&str, &str, &str); 2] =
    [("SQLite", "sqlite: app.db", "sqlite3 \"$DB\""), ("PostgreSQL", "postgres: true", "psql -Xq -c")];

fn main() -> Outcome<()> {
    let mut out = std::io::stdout();
    twenty_tables(&mut out)?;
    writeln!(out, "\n| A million rows | Time | Peak memory |\n|---|--:|--:|")?;
    for (name, entry, client) in ENGINES {
        let (seconds, megabytes) = a_million_rows(entry, client)?;
        writeln!(out, "| {name} | {seconds:.1} s | {megabytes} MB |")?;
    }
    Ok(())
}

fn twenty_tables(out: &mut impl Write) -> Outcome<()> {
    let folder = tempfile::tempdir_in("/tmp")?;
    let folder = folder.path();
    let programs = programs(&std::env::var_os("PATH").unwrap_or_default()).ok_or("install PostgreSQL")?;
    let server = Server::throwaway(&programs, folder, Command::spawn)?;
    // Each of the last ten tables refers to one of the first ten.
    let table = |at: usize| {
        let refers = if at < TABLES / 2 { String::new() } else { format!("references t{}", at - TABLES / 2) };
        format!(
            "create table t{at} (id serial primary key, other int {refers}, name text, total numeric, at timestamptz);
            insert into t{at} (other, name, total, at) select i, 'row ' || i, i, now() from generate_series(1, 100) i;"
        )
    };
    let script = SeedFile { name: "seed".to_owned(), text: (0..TABLES).map(table).collect() };
    let seed = PostgresSeed::new(&server, &[script], folder)?;
    let mut sides = [seed.instance()?, seed.instance()?];
    writeln!(out, "| Tables that a case writes to | Resetting | Reading | Both |\n|--:|--:|--:|--:|")?;
    for written in [0, 3, TABLES] {
        let insert = |at| format!("insert into t{at} (other, name) values (1, 'new');");
        let sql = (0..written).map(insert).collect::<String>() + "select 1";
        let mut times = Vec::new();
        for _ in 0..CASES {
            let (mut resetting, mut reading) = (Duration::ZERO, Duration::ZERO);
            for side in &mut sides {
                let started = Instant::now();
                side.reset(folder)?;
                resetting += started.elapsed();
                Client::connect(&side.address(folder).location.to_string_lossy(), NoTls)?
                    .batch_execute(&sql)?;
                let started = Instant::now();
                let changes = Changes::since(
                    seed.snapshot(),
                    true,
                    &mut *side.read(folder)?,
                    parity_diff::json::are_equal,
                )?;
                reading += started.elapsed();
                if String::from_utf8(changes.json)?.matches("\"added\"").count() != written {
                    return Err("a row was missed, or left over from the case before".into());
                }
            }
            times.push([resetting + reading, resetting, reading]);
        }
        times.sort();
        let [both, resetting, reading] = times[CASES / 2].map(|time| time.as_secs_f64() * 1000.0);
        writeln!(out, "| {written} | {resetting:.0} ms | {reading:.0} ms | {both:.0} ms |")?;
    }
    Ok(())
}

/// The seconds and the megabytes of a whole run, with the loading of the seed.
fn a_million_rows(entry: &str, client: &str) -> Outcome<(f64, u64)> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text);
    write("seed.sql", LARGE_SEED)?;
    write("old.sh", &format!("{client} 'update big set total = -1 where id % 100000 = 0'"))?;
    write("new.sh", &format!("{client} 'update big set total = -1 where id % 100000 < 1'"))?;
    write(
        "cases.yaml",
        "cases: [{ name: ten, expect: { log: 'db:main', events: [{ select: '$.big[*]', count: 10 }] } }]",
    )?;
    write(
        "parity.yaml",
        &format!(
            "legacy: {{ command: sh ./old.sh }}\ncandidate: {{ command: sh ./new.sh }}
databases: {{ main: {{ {entry}, env: DB, seed: seed.sql }} }}\nlayers: [{{ name: parity, scenarios: cases.yaml }}]"
        ),
    )?;
    measure(folder.path())
}

fn measure(folder: &Path) -> Outcome<(f64, u64)> {
    let mut command = Command::new("time");
    command.args(["--format", "%e %M", "--output", "used", env!("CARGO_BIN_EXE_parity"), "run", "--no-book"]);
    let output = command.current_dir(folder).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stdout).into());
    }
    let used = fs::read_to_string(folder.join("used"))?;
    let (seconds, kilobytes) = used.trim().split_once(' ').ok_or("GNU time gave no figures")?;
    Ok((seconds.parse()?, kilobytes.parse::<u64>()? / 1000))
}
