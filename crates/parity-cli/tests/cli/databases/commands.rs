//! The rest of parity treats a database's changes as any other output.

use super::SQLITE;
use crate::project::{Project, Run, column};

const TOKENS: &str = "create table tokens (token text primary key, user text, at text);";

fn command(project: &Project, arguments: &[&str]) -> Run {
    project.finish(&mut project.command(arguments))
}

/// Each side makes two tokens at random, prints them, and stores them for these users.
fn issuing(users: [&str; 2]) -> Project {
    let script = |users| {
        format!(
            r#"for user in {users}; do
                token=$(cat /proc/sys/kernel/random/uuid)
                sqlite3 "$DB" "insert into tokens values ('$token', '$user', '$(date -u +%FT%T.%NZ)')"
                echo "{{\"token\": \"$token\"}}"
            done"#
        )
    };
    SQLITE.project(TOKENS).script("legacy", &script(users[0])).script("candidate", &script(users[1]))
}

#[test]
#[ignore = "needs sqlite3"]
fn one_rename_holds_across_the_output_and_the_rows() {
    let case = "as: jsonl\nrules: [{ rename: $..token }, { mask: $..at, like: timestamp }]";
    issuing(["ann bob", "ann bob"]).case(case).run().matches();
    issuing(["ann bob", "bob ann"]).case(case).run().exits(1);
}

#[test]
#[ignore = "needs sqlite3"]
fn noise_proposes_rules_for_rows() {
    let project = issuing(["ann bob", "ann bob"]).case("as: jsonl");
    project.run().cases_are(&["flaky"]);
    let config = project.read("parity.yaml") + &command(&project, &["noise"]).exits(0).stdout;
    let project = project.file("parity.yaml", config);
    project.run().matches();
    project.script("candidate", "echo '{}'").run().exits(1).differs_in("db:main");
}

#[test]
#[ignore = "needs sqlite3"]
fn the_audit_finds_a_rule_that_hides_rows() {
    let project = SQLITE.project("").case("argv: [update orders set total = 7]");
    let spots =
        |project: &Project| command(project, &["audit", "--no-book"]).report["audit"]["blind_spots"].clone();
    assert_eq!(spots(&project).as_array().map_or(0, Vec::len), 0);
    let spots = spots(&project.case("argv: [update orders set total = 7]\nrules: [ignore: $..total]"));
    assert_eq!(spots[0]["cause"]["kind"], "rule");
}

#[test]
#[ignore = "needs sqlite3"]
fn a_waiver_accepts_one_change_to_a_row_and_no_other() {
    let project = SQLITE.project("").case("argv: [update orders set total = 7 where id = 1]");
    let project =
        project.script("candidate", r#"sqlite3 "$DB" "$1; update orders set note = 'new' where id = 2""#);
    project.run().exits(1);
    command(&project, &["accept", "--reason", "Meant"]).exits(0);
    project.run().cases_are(&["waived"]);
    project
        .script("candidate", r#"sqlite3 "$DB" "$1; update orders set note = 'odd' where id = 2""#)
        .run()
        .exits(1);
}

#[test]
#[ignore = "needs sqlite3"]
fn a_frozen_result_holds_the_rows_until_the_seed_changes() {
    let project =
        SQLITE.project("update orders set note = random();").case("argv: [update orders set total = 7]");
    command(&project, &["freeze"]).exits(0);
    std::fs::remove_file(project.path("legacy")).unwrap();
    project.run().matches();
    let project = project.script("candidate", r#"sqlite3 "$DB" "$1 + id - 1""#);
    project.run().differs(&["db:main $.orders[1].total changed: 7 | 8"]);
    let seed = project.read("seed.sql") + "delete from log;";
    project.file("seed.sql", seed).run().errs("is stale");
}

#[test]
#[ignore = "needs sqlite3"]
fn assertions_see_what_the_side_wrote_and_not_what_setup_did() {
    let case = |count| {
        format!(
            "setup: sqlite3 \"$DB\" 'insert into log values (random())'\nargv: [insert into log values (1)]\n\
            expect: {{ log: db:main, events: [{{ select: '$.log[*]', count: {count} }}] }}"
        )
    };
    SQLITE.project("").case(&case(1)).run().matches();
    SQLITE.project("").case(&case(2)).run().exits(1).differs_in("expect:db:main");
}

#[test]
#[ignore = "needs sqlite3"]
fn a_search_finds_an_input_on_which_only_the_rows_differ() {
    let store = |cast| {
        format!(
            r#"sqlite3 "$DB" "insert into log values ({cast}(cast(x'$(printf %s "$1" | od -An -v -tx1 | tr -d ' \n')' as text)))""#
        )
    };
    let project = SQLITE
        .project("")
        .script("legacy", &store(""))
        .script("candidate", &store("lower"))
        .case("argv: [ann]");
    project.run().matches();
    command(&project, &["explore", "--seed", "1", "--tries", "100"]).exits(1).says("db:main");
}

#[test]
#[ignore = "needs sqlite3"]
fn another_seed_or_no_database_weakens_the_gate() {
    let project = SQLITE.project("").case("argv: [update orders set total = 7]");
    project.commit();
    let seed = project.read("seed.sql");
    let project = project.file("seed.sql", seed.clone() + "delete from orders where id = 2;");
    project
        .run_with(&["--since", "HEAD"])
        .exits(1)
        .mentions("/weakening/changes/*/message", "what a case is given");
    let run = project.file("seed.sql", seed).config("").run_with(&["--since", "HEAD"]);
    assert!(
        column(&run.report["weakening"]["changes"], "message").iter().any(|it| it.contains("databases.main"))
    );
}

#[test]
#[ignore = "needs sqlite3"]
fn what_a_file_of_calls_wrote_is_compared_with_its_last_call() {
    let driver = |sign| {
        format!(r#"while read -r n; do sqlite3 "$DB" "insert into log values ({sign}$n)"; echo "$n"; done"#)
    };
    let project = SQLITE.project("").file("calls.jsonl", "1\n2\n").case("calls: calls.jsonl");
    let project = project.script("legacy", &driver("")).script("candidate", &driver("+"));
    project.run().exits(0);
    project.script("candidate", &driver("-")).run().cases_are(&["matched", "diverged"]).differs_in("db:main");
}
