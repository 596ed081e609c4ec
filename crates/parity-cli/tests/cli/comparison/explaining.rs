//! Differences that people can act on, in traces of a realistic size, and `parity diff` itself.

use std::io::Write;
use std::process::Stdio;

use crate::comparison::saved::CompareOptions;
use crate::project::{Project, column, describe};

/// Events with much in common, as a real log's have.
fn events(range: impl Iterator<Item = usize>, prefix: &str) -> Vec<String> {
    range.map(|n| format!(r#"{{"v":1,"host":"a","level":"info","id":"{prefix}{n}","after":"{prefix}{}","step":{n},"text":"t{n}"}}"#, n / 2)).collect()
}

fn kinds(run: &crate::project::Run) -> Vec<String> {
    let differences = &run.report["differences"];
    column(differences, "path")
        .iter()
        .zip(column(differences, "kind"))
        .map(|(path, kind)| format!("{path} {kind}"))
        .collect()
}

#[test]
fn one_lost_event_is_one_difference_under_any_rules() {
    let legacy = events(0..300, "a");
    let rename = "- rename: [$..id, $..after]";
    for (rules, prefix) in [
        ("", "a"),
        (rename, "b"),
        (&format!("{rename}\n- unordered: $"), "b"),
        ("- { tolerance: $..step, abs: 0.5 }\n- ignore: [$..text, $..id, $..after]", "a"),
    ] {
        let mut candidate = events(0..300, prefix);
        candidate.remove(7);
        let run = CompareOptions("jsonl", rules).diff(legacy.join("\n"), candidate.join("\n")).exits(1);
        assert_eq!(kinds(&run), ["$[7] missing"], "{rules}");
        assert_eq!(run.report["trace"]["first_divergence"], "$[7]");
    }
}

#[test]
fn leftovers_pair_with_their_nearest_match_and_unrelated_ones_do_not() {
    let mut candidate = events((0..300).rev().filter(|n| *n != 20).chain([999]), "a");
    candidate[199] = candidate[199].replace("info", "warn");
    let run = CompareOptions("jsonl", "- unordered: $")
        .diff(events(0..300, "a").join("\n"), candidate.join("\n"))
        .exits(1);
    assert_eq!(kinds(&run), ["$[20] missing", "$[100].level changed", "$[299] extra"]);
}

#[test]
fn equal_traces_have_one_digest_and_different_ones_two() {
    let digests = |rules, candidate| {
        let trace =
            CompareOptions("jsonl", rules).diff("{\"a\":1,\"t\":1}\n{\"a\":2}", candidate).report["trace"]
                .clone();
        ["legacy", "candidate"].map(|side| trace[side]["sha256"].as_str().unwrap().to_owned())
    };
    let streamed = digests("- ignore: $..t\n- unordered: $", "{\"a\":2.0}\n{\"t\":2,\"a\":1}");
    assert!(streamed[0] == streamed[1] && streamed[0].len() == 64);
    // A text rule has the trace read whole, which must give the same.
    assert_eq!(
        digests("- ignore: $..t\n- unordered: $\n- use: ansi", "{\"a\":2.0}\n{\"t\":2,\"a\":1}"),
        streamed
    );
    assert_ne!(digests("- ignore: $..t\n- unordered: $", "{\"a\":3}\n{\"a\":1}")[1], streamed[0]);
}

#[test]
fn the_explanation_is_capped_and_the_verdict_is_not() {
    let legacy = events(0..8000, "a").join("\n");
    let run = CompareOptions("jsonl", "- unordered: $")
        .diff(&legacy, events(10_000..18_000, "b").join("\n"))
        .exits(1);
    assert_eq!((kinds(&run).len(), &run.report["differences_omitted"]), (100, &15_900.into()));
    // The one difference that blocks comes after thousands that do not.
    let gained = legacy.replace("\"v\":1", "\"v\":1,\"new\":1");
    CompareOptions("jsonl", "- unordered: $").diff_with(&["--extra", "review"], &legacy, &gained).exits(0);
    let run = CompareOptions("jsonl", "- unordered: $")
        .diff_with(&["--extra", "review"], &legacy, gained.replace("t7999", "lost"))
        .exits(1);
    assert_eq!(kinds(&run)[0], "$[7999].text changed");
}

#[test]
fn reviewing_extras_passes_only_what_the_candidate_added() {
    let review = |format, rules, legacy: &str, candidate: &str| {
        CompareOptions(format, rules).diff_with(&["--extra", "review"], legacy, candidate)
    };
    let run = review("jsonl", "", "{\"t\":1}\n{\"t\":2}", "{\"t\":2}\n{\"t\":1,\"v\":1}\n{\"t\":2,\"v\":1}")
        .exits(0);
    assert_eq!(run.report["differences"][0]["review"], true);
    review("text", "", "a\nc\n", "a\nb\nc\n").exits(0);
    review(
        "json",
        "- rename: [$..id, $..p]\n- { unordered: $, key: id }",
        r#"[{"id":"a","p":"b"}]"#,
        r#"[{"id":"b","p":"c","n":1}]"#,
    )
    .exits(0);
    for (legacy, candidate) in [
        ("[1,2]", "[2,1]"),
        ("{\"a\":1}", "{\"b\":1}"),
        ("{\"ok\":true}", "{\"ok\":true,\"ok\":false}"),
        ("{\"a\":[1,2]}", "{\"a\":[2,1],\"b\":1}"),
    ] {
        review("json", "", legacy, candidate).exits(1);
    }
    review("jsonl", "", "", "{\"a\":1}").exits(3);
}

/// Records that say only which id follows which, in rings of these sizes.
fn rings(sizes: &[usize], stride: usize) -> String {
    let mut records = Vec::new();
    for (ring, size) in sizes.iter().enumerate() {
        records.extend(
            (0..*size).map(|n| format!("{{\"id\":\"{ring}.{n}\",\"next\":\"{ring}.{}\"}}\n", (n + 1) % size)),
        );
    }
    (0..records.len()).map(|n| records[n * stride % records.len()].as_str()).collect()
}

#[test]
fn renaming_with_no_order_is_searched_in_full_within_a_budget() {
    let hard = CompareOptions("jsonl", "- rename: [$..id, $..next]\n- unordered: $");
    hard.equal(&rings(&[3, 4, 6], 1), &rings(&[6, 3, 4], 5));
    hard.diff(rings(&[6, 6], 1), rings(&[3, 3, 6], 5)).exits(1);
    hard.diff(rings(&[3000], 1), rings(&[1500, 1500], 7))
        .exits(3)
        .mentions("/error", "work budget")
        .mentions("/error", "`key:`");
    // A difference that is certain needs no search.
    hard.diff(rings(&[3000], 1), rings(&[1500, 1499], 7)).exits(1);
}

#[test]
fn many_alike_families_of_ids_are_paired_without_running_out() {
    let log = |order: &dyn Fn(usize) -> usize| -> String {
        let record =
            |n: usize| format!("{{\"type\":{},\"id\":\"c{}\",\"parent\":\"p{}\"}}\n", n % 2, n / 2, n / 6);
        (0..6000).map(order).map(record).collect()
    };
    CompareOptions("jsonl", "- rename: [$..id, $..parent]\n- unordered: $")
        .equal(&log(&|n| n), &log(&|n| n * 1009 % 6000));
}

#[test]
fn a_hint_names_what_would_absorb_the_difference() {
    let hints = [
        ("bytes", "a\r\n", "a\n", "`as: text`"),
        ("text", "{\"a\":1,\"b\":2}", "{\"b\": 2, \"a\": 1}", "`as: json`"),
        ("text", "{\"a\":1}\n[]", "{\"a\": 1}\n[]", "`as: jsonl`"),
        ("text", "a: 1\nb: 2\n", "b: 2\na: 1 # one\n", "`as: yaml`"),
        ("text", "a\nb\n", "b\na\n", "`as: lines` and the rule `unordered: $`"),
        ("json", "[1,2]", "[2,1]", "the rule `unordered: $`"),
        ("text", "a  b", "a b", "the rule `use: whitespace`"),
        ("text", "\x1b[1m10:00:00 up", "10:00:01 up", "the rules `use: ansi` and `use: timestamps`"),
    ];
    for (format, legacy, candidate, advice) in hints {
        assert_eq!(
            CompareOptions(format, "").diff(legacy, candidate).exits(1).report["hint"],
            format!("the two would be equal with {advice}")
        );
    }
    assert!(CompareOptions("text", "").diff("up", "down").report["hint"].is_null());
}

#[test]
fn a_hint_names_the_caches_and_following_it_leaves_the_real_difference() {
    let legacy = "mkdir -p ~/.cache/old; echo $$ >~/.cache/old/pid; echo 1 >cache";
    let project =
        Project::pair(legacy, "mkdir -p src/.new_cache; : >src/.new_cache/a; echo 2 >cache").case("argv: []");
    let observe = r#"observe: ["fs:home/.cache", "fs:src/.new_cache"]"#;
    project.run().exits(1).hints(&format!("`{observe}`"));
    let run = project.case(observe).run().exits(1);
    assert_eq!(column(&run.case()["differences"], "target"), ["fs:cache"]);
    assert!(run.case()["hints"].is_null());
}

#[test]
fn only_the_start_of_one_sides_binary_file_is_shown() {
    let candidate =
        r"printf 'PK\377\0 is its start, and then more' >data; printf 'names\0are no binary data' >list";
    let run = Project::pair(":", candidate).case("argv: []").run_with(&["--verbose"]).exits(1);
    run.says("+ PK⟨FF⟩␀ is its star\n").says("long values are cut").says("+ names␀are no binary data");
}

#[test]
fn folders_are_compared_by_name_in_both_directions() {
    let project = Project::empty().file("l/a", "1").file("l/b", "").file("c/a", "1").file("c/sub/c", "2");
    let run = project.json(&["diff", "l", "c"]).exits(1);
    assert_eq!(
        describe(&run.report["differences"]),
        ["b $ missing: an empty file | -", "sub/c $ extra: - | 2"]
    );
    project.json(&["diff", "l", "l"]).exits(0);
    project.json(&["diff", "l", "c/a"]).exits(2).has_error("is a folder");
    project.json(&["diff", "l", "absent"]).exits(2).has_error_at("absent", "cannot read");
    std::fs::create_dir(project.path("none")).unwrap();
    project.json(&["diff", "none", "none"]).exits(3);
}

#[test]
fn a_files_ending_gives_its_format_when_a_rule_needs_one() {
    let project = Project::empty()
        .file("l/a.json", "{\"t\":1,\"n\":1}")
        .file("c/a.json", "{\"n\":1,\"t\":2}")
        .file("r.yaml", "- ignore: $.t");
    project.json(&["diff", "l", "c", "--rules", "r.yaml"]).exits(0);
    project.json(&["diff", "l/a.json", "c/a.json", "--rules", "r.yaml"]).exits(0);
    project.json(&["diff", "l", "c"]).exits(1);
}

#[test]
fn files_that_rules_give_one_name_pair_wherever_they_can() {
    let rules = "- { match: '\\d', replace: N, at: names }\n- { tolerance: $, abs: 1 }";
    let project = Project::empty()
        .file("l/1", "10")
        .file("l/2", "12")
        .file("c/3", "11")
        .file("c/4", "9")
        .file("r.yaml", rules);
    project.json(&["diff", "l", "c", "--rules", "r.yaml"]).exits(0);
    project.file("c/4", "8").json(&["diff", "l", "c", "--rules", "r.yaml"]).exits(1);
}

#[test]
fn merged_files_are_one_list_and_a_broken_one_is_named() {
    let project = Project::empty()
        .file("l/x.json", "{\"k\":1}")
        .file("l/y.json", "{\"k\":2}")
        .file("all.json", "[{\"k\":1},{\"k\":2}]");
    project.json(&["diff", "l", "all.json", "--merge", "--as", "json"]).exits(0);
    project
        .file("l/z.json", "{")
        .json(&["diff", "l", "all.json", "--merge", "--as", "json"])
        .exits(3)
        .mentions("/error", "`z.json`");
}

#[test]
fn a_side_may_be_a_pipe_and_the_terminal_shows_rules_and_words() {
    let project = Project::empty().file("l", "one two\n").file("r.yaml", "- use: ansi");
    let mut child = project
        .command(&["diff", "l", "-", "--rules", "r.yaml"])
        .stdin(Stdio::piped())
        .env("CLICOLOR_FORCE", "1")
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all("one\u{a0}two\n".as_bytes()).unwrap();
    project
        .collect(child.wait_with_output().unwrap())
        .exits(1)
        .says("\x1b[4m\x1b[32mone⟨U+00A0⟩two")
        .says("never applied: use: ansi");
}

#[test]
fn the_files_of_an_observed_folder_are_one_blind_spot() {
    let project =
        Project::twins("echo hi; mkdir logs; echo 1 >logs/a; echo 2 >logs/b").case("observe: [fs:logs]");
    let run = project.finish(&mut project.command(&["audit", "--no-book"])).exits(0);
    let spots = run.report["audit"]["blind_spots"].as_array().unwrap();
    assert_eq!(spots.iter().map(|spot| &spot["cause"]["name"]).collect::<Vec<_>>(), ["fs:logs"]);
}
