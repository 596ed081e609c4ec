//! An identifier is the same one wherever it stands in a case.

use super::{RANDOM, pair};
use crate::comparison::saved::CompareOptions;
use crate::project::{Project, describe};
use crate::traffic::http::callers;

const NOTE: &str = "do not correspond one to one across the case";

/// `$a` to `$e` are one identifier, until a test draws another for one of them.
const EVERYWHERE: &str = r#"id=$(uuid); a=$id; b=$id; c=$id; d=$id; e=$id
echo "{\"id\":\"$id\",\"location\":\"/orders/$a\",\"totals\":{\"$b\":7}}"
echo "created $c" >&2; echo "{\"id\":\"$d\"}" >row.json; echo paid >order-$e.txt"#;

fn twins(script: &str) -> Project {
    pair(script, &format!("{script}\n# The rewrite"))
}

#[test]
fn a_rename_on_a_case_holds_in_strings_keys_streams_files_and_names() {
    let mut project = twins(EVERYWHERE).case("as: json\nrules: [rename: $..id]");
    project.run().matches();
    for place in ["a", "b", "c", "d", "e"] {
        project = project.catches(&format!(" {place}=$id"), &format!(" {place}=$(uuid)"));
    }
}

#[test]
fn two_known_identifiers_cannot_change_places() {
    let script = r#"a=$(uuid); b=$(uuid); echo "[{\"id\":\"$a\",\"n\":1},{\"id\":\"$b\",\"n\":2}]"
        echo ready >&2; echo "paid $a" >&2; echo "{\"id\":\"$b\"}" >row.json; echo one >$a.txt; echo two >$b.txt"#;
    let case =
        "rules: [rename: $..id]\ncompare: [{ target: stdout, as: json }, stderr, 'jsonfs:row.json', files]";
    twins(script).case(case).run().matches();
    let run = pair(script, &script.replace("paid $a", "paid $b")).case(case).run();
    run.exits(1).cases_are(&["diverged"]).notes("stderr", NOTE).notes("stderr", "in line 2");
    twins(script)
        .case(case)
        .catches(r#"$b\"}" >row"#, r#"$a\"}" >row"#)
        .catches("one >$a.txt; echo two", "two >$a.txt; echo one");
}

#[test]
fn printing_legacys_identifier_is_not_repeating_ones_own() {
    let script = |id: &str| format!(r#"echo '{{"id":"{id}","location":"/orders/order-0001"}}'"#);
    let project = pair(&script("order-0001"), &script("order-7777")).case("as: json\nrules: [rename: $.id]");
    project.run().exits(1).notes("stdout", NOTE);
}

#[test]
fn short_identifiers_correspond_across_targets_and_are_not_sought_in_strings() {
    let script = |id: u8, row: u8| {
        format!(
            r#"echo '{{"id":{id},"text":"1 row of 2"}}'; echo 'step 1' >&2; printf 'id\n{row}\n' >v1.csv"#
        )
    };
    let targets = |rules: &str| {
        format!(
            "compare: [{{ target: stdout, as: json, {rules} }}, stderr, {{ target: 'fs:v1.csv', as: csv, {rules} }}]"
        )
    };
    let shared = format!("rules: [rename: $..id]\n{}", targets(""));
    pair(&script(1, 1), &script(2, 2)).case(&shared).run().matches();
    let broken = pair(&script(1, 1), &script(2, 3)).case(&shared);
    broken.run().differs(&["fs:v1.csv $[0].id changed: 1 | 3"]);
    // A rule of its own on each target is a correspondence of its own, unless the two have one name.
    let broken = broken.case(&targets("rules: [rename: $..id]"));
    broken.run().matches();
    broken.case(&targets("rules: [{ rename: $..id, ids: order }]")).run().exits(1).notes("fs:v1.csv", NOTE);
}

#[test]
fn a_counter_on_one_side_may_be_a_uuid_on_the_other() {
    let script = r#"echo "{\"id\":\"$id\"}"; echo "{\"id\":\"$id\"}" >row.json"#;
    let case = "compare: [{ target: stdout, as: json, rules: [rename: $.id] }, { target: 'jsonfs:row.json', rules: [rename: $.id] }]";
    pair(&format!("id=1; {script}"), &format!("id=$(uuid); {script}")).case(case).run().matches();
}

#[test]
fn one_targets_guess_does_not_bind_another_whatever_the_order() {
    let script = r#"set -- $(for n in $(seq 80); do uuid; done)
        printf '{"id":"%s"}\n' "$@" | shuf
        printf '{"from":{"id":"%s"},"to":{"id":"%s"}}\n' "$@" | shuf >pairs.jsonl
        for id in "$@"; do echo made >$id; done; echo "first $1, and then $2" >&2"#;
    let case = "rules: [rename: $..id]
compare:
  - { target: stdout, as: jsonl, rules: [unordered: $] }
  - { target: 'fs:pairs.jsonl', as: jsonl, rules: [unordered: $] }
  - stderr
  - files";
    let project = twins(script).case(case).config("reruns: 0");
    project.run().matches();
    project.catches("then $2", "then $4");
}

#[test]
fn numbers_under_a_tolerance_still_say_which_identifier_is_which() {
    let script = r#"a=$(uuid); b=$(uuid); echo "[{\"id\":\"$a\",\"v\":1},{\"id\":\"$b\",\"v\":50}]"; echo "best $b" >&2"#;
    let project =
        twins(script).case("as: json\nrules: [rename: $..id, unordered: $, { tolerance: $..v, abs: 2 }]");
    project.run().matches();
    project.catches("best $b", "best $a");
}

#[test]
fn a_renamed_value_must_hold_the_identifier_that_legacys_holds() {
    let rules = CompareOptions("json", "- rename: [$.id, $.url]");
    let text = |id: &str, inner: &str| format!(r#"{{"id":"{id}","url":"/orders/{inner}"}}"#);
    rules.equal(&text("aaaa1111", "aaaa1111"), &text("bbbb2222", "bbbb2222"));
    rules.diff(text("aaaa1111", "aaaa1111"), text("bbbb2222", "cccc3333")).exits(1);
    rules.equal(&text("aaaa1111", "dddd4444"), &text("bbbb2222", "bbbb2222"));
}

#[test]
fn a_match_with_ids_that_cannot_be_checked_is_no_pass() {
    let rules = CompareOptions("json", "- { match: '[0-9]+', replace: '0', ids: order }");
    rules.equal(r#"["1","1"]"#, r#"["2","2"]"#);
    rules.differ(r#"["1","1"]"#, r#"["2","3"]"#, &["$[1] changed: 1 | 3"]);
    rules.diff("[1,1]", "[2,3]").exits(3).mentions("/error", "`rename` with `ids`");
}

#[test]
fn exact_keeps_a_rename_out_of_a_string() {
    let text = |id: &str| format!(r#"{{"id":"{id}","url":"/{id}"}}"#);
    CompareOptions("json", "- rename: $.id").equal(&text("aaaa1111"), &text("bbbb2222"));
    CompareOptions("json", "- rename: $.id\n- exact: $.url").differ(
        &text("aaaa1111"),
        &text("bbbb2222"),
        &[r#"$.url changed: "/aaaa1111" | "/bbbb2222""#],
    );
}

#[test]
fn a_rename_holds_in_requests_and_from_one_run_to_the_next() {
    let script = format!(r#"{RANDOM}id=$(uuid); echo "{{\"id\":\"$id\"}}"; ask GET /orders/$id >/dev/null"#);
    let project = callers(&script, &format!("{script} # Again"))
        .case("as: json\nreplies: [{}]\nrules: [rename: $..id]");
    project.run().matches();
    project.catches("orders/$id", "orders/$(uuid)");

    let script = r#"[ -f tmp/id ] || number >tmp/id; echo "{\"id\":$(cat tmp/id)}""#;
    let project = twins(script).case("as: json\nruns: [argv: [add], argv: [show]]\nrules: [rename: $.id]");
    project.run().matches();
    project.catches("[ -f tmp/id ] || ", "");
}

#[test]
fn the_shipped_sets_keep_ties_across_targets() {
    let script =
        "id=$(uuid); echo made $id; echo $id >last; t=$(mktemp -u XXXXXXXXXX); echo tmp.$t; echo tmp.$t >&2";
    let project = twins(script).case("rules: [use: [uuids, temp-names]]");
    project.run().matches();
    project.catches("echo $id >last", "uuid >last").catches("tmp.$t >&2", "tmp.ABCDEFGHIJ >&2");

    let agent = r#"run=$(hex); id=$(uuid); mkdir $run; echo '# Report' >$run/report.md
        echo "{\"run_id\":\"$run\",\"finding_id\":\"$id\"}" >$run/events.jsonl
        echo "[{\"id\":\"$id\",\"target\":\"app\"}]" >$run/findings.json"#;
    let project = twins(agent).case("compare: [use: agent-harness]");
    project.run().matches();
    project.catches(r#"$id\",\"target"#, r#"$(uuid)\",\"target"#).catches(r#":\"$run"#, r#":\"$(hex)"#);
}

#[test]
fn extras_for_review_neither_break_a_tie_nor_hide_one() {
    let legacy = r#"a=$(uuid); b=$(uuid); printf '{"id":"%s"}\n' $a $b; echo "last $b" >&2"#;
    let candidate = r#"a=$(uuid); b=$(uuid); echo '{"hello":1}'; printf '{"id":"%s","more":1}\n' $a $b; echo "last $b" >&2"#;
    let project = pair(legacy, candidate)
        .case("rules: [rename: $..id]\ncompare: [{ target: stdout, as: jsonl, extra: review }, stderr]");
    project.run().exits(0);
    project.catches("last $b", "last $a");
}

#[test]
fn a_broken_tie_can_be_waived_and_a_waiver_hides_no_other() {
    let script = r#"a=$(uuid); b=$(uuid); printf '{"id":"%s"}\n' $a $b; echo "old $a" >&2; echo "x $a" >one; echo "y $b" >two"#;
    let candidate = script.replace("old $a", "new $a").replace("x $a", "x $b");
    let project = pair(script, &candidate).case("as: jsonl\nrules: [rename: $..id]");
    assert_eq!(describe(&project.run().exits(1).case()["differences"]).len(), 2);
    project.finish(&mut project.command(&["accept", "--reason", "Known"])).exits(0);
    project.run().cases_are(&["waived"]);
    project.catches("y $b", "y $a");
}

/// The release that compared each artifact on its own wrote these digests.
#[test]
fn waivers_of_differences_that_spell_an_identifier_out_still_apply() {
    let script = |id: &str, parent: &str| {
        format!(
            r#"echo '{{"id":"{id}","at":"/orders/{id}","parent":{{"id":"{parent}"}}}}'; echo 'made {id}' >&2"#
        )
    };
    let project = Project::pair(&script("order-0001", "order-0001"), &script("order-7777", "order-8888"))
        .case("as: json\nrules: [rename: $..id]")
        .file("parity-waivers.yaml", include_str!("ids-waivers-1.yaml"));
    project.run().cases_are(&["waived"]);
}

#[test]
fn a_broken_tie_is_no_noise_and_the_audit_sees_it() {
    let script = "id=$(uuid); echo $id; echo $id >last; echo took $(number)ms >&2";
    let project = pair(script, &script.replace("echo $id >last", "uuid >last")).case("rules: [use: uuids]");
    project.run().exits(1).cases_are(&["diverged"]).notes("fs:last", NOTE);

    let script = |id| format!(r#"echo '{{"id":{id}}}'; echo '{{"id":{id}}}' >row.json"#);
    let project = pair(&script(1), &script(5))
        .case("rules: [rename: $.id]\ncompare: [exit_code, { target: stdout, as: json }, 'jsonfs:row.json']");
    project.audit(&["--min-score", "100%"]).exits(0);
}
