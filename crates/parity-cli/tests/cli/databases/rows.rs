//! What counts as a difference, with each engine's own client as the sides.

use super::{Engine, POSTGRES, Pair, SQLITE, check};

const NOTHING: &str = "delete from log where 1 = 0";
const ALL: &str = "insert into orders (total) values (1); select * from orders; select * from log";

const ON_ANY_ENGINE: &[Pair<'_>] = &[
    (
        "update orders set note = null where id = 1",
        "update orders set note = '' where id = 1",
        &[r#"$.orders[?@.id==1].note changed: null | """#],
    ),
    (
        "update orders set note = 'gone' where id = 2",
        "delete from orders where id = 2",
        &[
            r#"$.orders[?@.id==2]._change changed: "changed" | "removed""#,
            r#"$.orders[?@.id==2].note missing: "gone" | -"#,
        ],
    ),
    (
        "update orders set total = 5 where id = 1; update orders set total = 6 where id = 2",
        "update orders set total = 6 where id = 1; update orders set total = 5 where id = 2",
        &["$.orders[?@.id==1].total changed: 5 | 6", "$.orders[?@.id==2].total changed: 6 | 5"],
    ),
    (
        "begin; insert into log values ('y'); commit",
        "begin; insert into log values ('y')",
        &[r#"$.log[0] missing: {"_change":"added","line":"y"} | -"#],
    ),
    (
        "insert into log values ('x')",
        "insert into log values ('x'), ('x')",
        &[r#"$.log[1] extra: - | {"_change":"added","line":"x"}"#],
    ),
    (
        "delete from log",
        "delete from log; insert into log values ('x')",
        &[r#"$.log[1] missing: {"_change":"removed","line":"x"} | -"#],
    ),
    ("insert into log values ('a'), ('b')", "insert into log values ('b'), ('a')", &[]),
    ("update orders set total = total", NOTHING, &[]),
    (
        "create table t (a text); insert into t values ('x')",
        "CREATE TABLE \"t\"(a TEXT); insert into t values ('y')",
        &[r#"$.t[0].a changed: "x" | "y""#],
    ),
    (
        "alter table orders add paid integer; update orders set paid = 1 where id = 1",
        "alter table orders add paid integer",
        &[r#"$.orders[?@.id==1] missing: {"_change":"changed","id":1,"paid":1} | -"#],
    ),
    (ALL, ALL, &[]),
];

/// Each of these leaves every table's rows as they were, and must still differ from doing nothing.
fn finds_what_leaves_no_row(engine: Engine, own: &[(&str, &str)]) {
    let shared = [
        ("drop table log", "_schema"),
        ("create table empty (a text)", "_schema"),
        ("create unique index one on orders (note)", "_schema"),
        ("create view big as select * from orders", "_schema"),
        ("insert into orders (total) values (1); delete from orders where id = 3", "_sequences"),
    ];
    let all = [&shared[..], own].concat();
    let cases = all.iter().map(|(sql, _)| serde_json::json!({ "name": sql, "argv": [NOTHING, sql] }));
    let cases = serde_json::json!({ "cases": Vec::from_iter(cases) });
    let run = engine.project("").cases(&cases.to_string()).run_with(&["--jobs", "1"]).exits(1);
    for (case, (sql, place)) in run.report["cases"].as_array().unwrap().iter().zip(all) {
        let first = case["differences"][0]["path"].as_str().unwrap_or_else(|| panic!("{sql}: {case}"));
        assert!(first.starts_with(&format!("$.{place}")), "{sql}: {first}");
    }
}

#[test]
#[ignore = "needs sqlite3"]
fn sqlite_rows_are_compared_by_key_and_with_their_types() {
    let set = |value: &str| format!("update loose set anything = {value}");
    let [whole, real, text, bytes] = ["42", "42.0", "'42'", "x'3432'"].map(set);
    let own: &[Pair<'_>] = &[
        (&whole, &real, &[r#"$.loose[?@.id==1].anything changed: 42 | {"_real":42.0}"#]),
        (&whole, &text, &[r#"$.loose[?@.id==1].anything changed: 42 | "42""#]),
        (&text, &bytes, &[r#"$.loose[?@.id==1].anything changed: "42" | {"_bytes":"42"}"#]),
        (
            r#"update loose set data = '{"a":1,"b":2}'"#,
            r#"update loose set data = '{ "b": 2, "a": 1 }'"#,
            &[],
        ),
        (
            "update loose set name = 'ANN'",
            NOTHING,
            &[r#"$.loose[?@.id==1] missing: {"_change":"changed","id":1,"name":"ANN"} | -"#],
        ),
        (
            "insert into texts values ('a'), ('b')",
            "insert into texts values ('a'); insert into texts values ('b')",
            &[],
        ),
        (
            "insert into texts values ('a')",
            "insert into texts values ('b')",
            &[r#"$.texts_content[?@.id==1].c0 changed: "a" | "b""#],
        ),
        (
            "update loose set data = '[42, 1.50]'",
            "update loose set data = '[42.0, 1.5]'",
            &["$.loose[?@.id==1].data[0] changed: 42 | 42.0"],
        ),
        ("pragma journal_mode = wal; delete from log", "select 'wal'; delete from log", &[]),
    ];
    let loose = "create table loose (id integer primary key, anything, data json, name text collate nocase);
        insert into loose (name) values ('ann'); create virtual table texts using fts5 (body);";
    check(SQLITE.project(loose), &[own, ON_ANY_ENGINE].concat());
}

#[test]
#[ignore = "needs sqlite3"]
fn a_secret_among_bytes_is_not_shown_in_hexadecimal() {
    let script = r#"sqlite3 "$DB" "insert into log values (cast(x'ff' || '$API_TOKEN' as blob))""#;
    let project = SQLITE.project("").script("legacy", script).case(&format!("argv: [{NOTHING}]"));
    let run = project.finish(project.command(&["run"]).env("API_TOKEN", "made-up-9f8e7d6c5b4a"));
    run.exits(1).mentions("/cases/0/differences/0/legacy", "ff<secret:API_TOKEN:hex>");
}

#[test]
#[ignore = "needs sqlite3"]
fn a_cause_says_what_a_side_did_to_a_row() {
    let run = SQLITE
        .project("")
        .case("argv: [delete from orders where id = 1, update orders set total = 0 where id = 2]")
        .run();
    run.mentions("/groups/*/title", "only legacy removes a row")
        .mentions("/groups/*/title", "only the candidate changes a row");
}

#[test]
#[ignore = "needs sqlite3"]
fn sqlite_schemas_and_sequences_are_compared() {
    let indexed = "create table docs_content (body); create virtual table docs using fts5 (body, content = 'docs_content');";
    let case = r#"argv: ["insert into docs values ('a')", "insert into docs values ('b')"]"#;
    SQLITE.project(indexed).case(case).run().exits(1).cases_are(&["diverged"]);
    let trigger = "create trigger t after delete on log begin select 1; end";
    finds_what_leaves_no_row(SQLITE, &[(trigger, "_schema"), ("pragma user_version = 2", "_schema")]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_rows_are_compared_by_key_and_with_their_types() {
    let own: &[Pair<'_>] = &[
        (
            "update orders set total = 0.10000000000000000001 where id = 1",
            "update orders set total = 0.1 where id = 1",
            &["$.orders[?@.id==1].total changed: 0.10000000000000000001 | 0.1"],
        ),
        (
            "update hr.typed set data = 'null'",
            "update hr.typed set data = null",
            &[r#"$['hr.typed'][?@.id==1].data changed: {"_json":null} | null"#],
        ),
        (
            "update hr.typed set at = '2020-01-01 01:00+01'",
            "update hr.typed set at = '2020-01-01 00:00Z'",
            &[],
        ),
        (
            "update hr.typed set at = '2020-01-01 00:00:00.000001Z', raw = '\\xff'",
            "update hr.typed set at = '2020-01-01 00:00Z', raw = ''",
            &[
                r#"$['hr.typed'][?@.id==1].at changed: "2020-01-01T00:00:00.000001+00:00" | "2020-01-01T00:00:00+00:00""#,
                r#"$['hr.typed'][?@.id==1].raw._bytes extra: - | """#,
                r#"$['hr.typed'][?@.id==1].raw._hex missing: "ff" | -"#,
            ],
        ),
        ("insert into parts values (1)", "insert into part values (2)", &["$.parts[0].n changed: 1 | 2"]),
        (
            "alter table orders add other text; update orders set other = note; alter table orders drop note; alter table orders rename other to note",
            "alter table orders drop note; alter table orders add note text",
            &[
                r#"$.orders[?@.id==1] extra: - | {"_change":"changed","id":1,"note":null}"#,
                r#"$.orders[?@.id==2] extra: - | {"_change":"changed","id":2,"note":null}"#,
            ],
        ),
        ("select note from orders where id = 1", "select 'a'", &[]),
        (
            "update orders set total = 10.00, note = 'c' where id = 1",
            "update orders set note = 'c' where id = 1",
            &[],
        ),
        ("create temp table scratch (a serial primary key, b text)", NOTHING, &[]),
        // The trigger must not fire while the table is loaded again.
        ("insert into lines (order_id) values (2)", "insert into lines (order_id) values (2)", &[]),
        ("select count(*) from log", "select 3", &[]),
        ("select twice from lines", "select 2", &[]),
        ("delete from log where ctid = '(0,3)'", "delete from log where line = 'line'", &[]),
    ];
    let more = "create schema hr;
        create table hr.typed (id int primary key, data jsonb, at timestamptz, raw bytea);
        insert into hr.typed (id, data) values (1, '{}');
        create table parts (n int) partition by range (n);
        create table part partition of parts default;
        create table lines (
            id int generated always as identity, order_id int references orders, twice int generated always as (order_id * 2) stored
        );
        create function note() returns trigger language plpgsql as $$ begin insert into log values ('line'); return new; end $$;
        create trigger noted after insert on lines for each row execute function note();
        insert into lines (order_id) values (1);";
    check(POSTGRES.project(more), own);
    check(POSTGRES.project(""), ON_ANY_ENGINE);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_shows_what_json_and_a_name_would_lose() {
    let project = POSTGRES.project(
        "create table lists (numbers int[], documents jsonb[]); create view big as select * from orders;
        create domain one as jsonb; create domain two as one; create table nested (document two);
        create type tagged as (tag text, document jsonb); create table composed (one tagged, many tagged[]);",
    );
    let pairs = [
        ["insert into nested values ('null')", "insert into nested values (null)"],
        ["insert into nested values ('[1]')", "insert into nested values ('[1.0]')"],
        ["insert into composed values ('(a,null)')", "insert into composed values ('(a,)')"],
        [
            "insert into composed values (null, array['(a,null)'::tagged])",
            "insert into composed values (null, array['(a,)'::tagged])",
        ],
        ["grant select (note) on big to public", "grant select (total) on big to public"],
        ["alter view big alter note set default 'a'", "alter view big alter note set default 'b'"],
        [
            "create aggregate fold(int) (sfunc = int4pl, stype = int)",
            "create aggregate fold(int) (sfunc = int4mul, stype = int)",
        ],
        ["insert into lists values ('{1}')", "insert into lists values ('[0:0]={1}')"],
        [
            "insert into lists values (null, array['null'::jsonb])",
            "insert into lists values (null, '{null}')",
        ],
        [
            "alter default privileges grant select on tables to public",
            "alter default privileges grant all on tables to public",
        ],
    ];
    let cases = pairs
        .iter()
        .enumerate()
        .map(|(at, argv)| serde_json::json!({ "name": at.to_string(), "argv": argv }));
    let project = project.cases(&serde_json::json!({ "cases": Vec::from_iter(cases) }).to_string());
    project.run().exits(1).cases_are(&["diverged"; 10]);
    project
        .case("argv: [alter role current_user set timezone = 'Asia/Tokyo', select]")
        .run()
        .errs("in the seed");
    let with_setting =
        "do $$ begin execute format('alter database %I set work_mem = 1024', current_database()); end $$;";
    POSTGRES.project(with_setting).case("argv: [delete from log]").run().errs("run it in `setup`");
}

#[test]
#[ignore = "needs sqlite3"]
fn the_case_of_a_quoted_word_counts_in_sqlite_only_where_it_may_be_a_string() {
    let statuses = |legacy: &str, candidate: &str, status: &str| {
        let case = serde_json::json!({ "cases": [{ "name": "a", "argv": [legacy, candidate], "expect": { "exit_code": 0 } }] });
        SQLITE.project("").cases(&case.to_string()).run().cases_are(&[status]);
    };
    statuses(
        r#"create table "Users" ("Id" int, primary key ("Id"))"#,
        "create table Users (Id int, primary key (Id))",
        "matched",
    );
    statuses(r#"create table t (y default "Y")"#, r#"create table t (y default "y")"#, "diverged");
    statuses(
        r#"create table t (a check (a in ("X")))"#,
        r#"create table t (a check (a in ("x")))"#,
        "diverged",
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_schemas_and_sequences_are_compared() {
    let of_schema = [
        "alter table orders alter note set default 'x'",
        "alter table orders add check (total > 0)",
        "alter table orders enable row level security",
        "alter table orders alter note set not null",
        "alter table log rename line to text",
        "alter sequence orders_id_seq increment 2",
        "alter sequence orders_id_seq owned by none",
        "alter index orders_pkey rename to other",
        "create policy p on orders using (true)",
        "create rule r as on delete to log do instead nothing",
        "create schema other",
        "create type mood as enum ('ok')",
        "create function f() returns int return 1",
        "create trigger t before update on log for each row execute function suppress_redundant_updates_trigger()",
        "create statistics s on total, note from orders",
        "comment on table log is 'x'",
        "grant select on log to public",
        "create domain tags as text[]",
        "do $$ begin execute format('alter database %I connection limit 0', current_database()); end $$",
        "do $$ begin execute format('revoke all on database %I from public', current_database()); end $$",
        "do $$ begin perform lo_from_bytea(0, 'x'); end $$",
    ];
    let rolled_back = ("begin; insert into orders (total) values (1); rollback", "_sequences");
    finds_what_leaves_no_row(
        POSTGRES,
        &[&of_schema.map(|sql| (sql, "_schema"))[..], &[rolled_back]].concat(),
    );
}
