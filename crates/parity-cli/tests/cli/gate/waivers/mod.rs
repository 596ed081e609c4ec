//! `parity accept`, and what a waiver does and does not let through.

mod editing;
mod many;
mod renames;

use crate::project::{Project, Run, column};

const FILE: &str = "parity-waivers.yaml";

/// The case `t/it` with these scripts as its sides, beside one that matches.
fn pair(legacy: &str, candidate: &str, fields: &str) -> Project {
    let project = Project::empty()
        .config("")
        .cases(&format!("cases:\n  - {{ name: it, argv: [x], {fields} }}\n  - name: other\n"));
    with_candidate(project.script("legacy", &only_it(legacy)), candidate)
}

fn only_it(script: &str) -> String {
    format!("[ -n \"$1\" ] || exec echo other\n{script}")
}

fn with_candidate(project: Project, script: &str) -> Project {
    project.script("candidate", &only_it(script))
}

fn accept(project: &Project, arguments: &[&str]) -> Run {
    project.finish(project.command(&["accept"]).args(arguments))
}

fn digests(file: &str) -> Vec<&str> {
    let is_digest = |word: &&str| word.len() == 32 && word.bytes().all(|digit| digit.is_ascii_hexdigit());
    file.split_whitespace().filter(is_digest).collect()
}

/// Fails, accepts all, and passes.
fn accepted(project: Project) -> Project {
    project.run().exits(1);
    accept(&project, &["--reason", "Not yet"]).exits(0);
    project.run().exits(0).cases_are(&["waived", "matched"]);
    project
}

#[test]
fn an_accepted_difference_passes_with_its_reason_in_every_view() {
    let project = pair("echo a", "echo b", "");
    project.run().exits(1);
    let flags = [
        "--reason",
        "Newer: wording #1",
        "--class",
        "legacy bug",
        "--owner",
        "cli-team",
        "--expires",
        "2999-01-31",
    ];
    accept(&project, &flags).exits(0).says("accepted 1 difference in 1 case");
    let run =
        project.finish(&mut project.command(&["run", "-v"])).exits(0).says("legacy-bug: Newer: wording #1");
    let waiver = &run.case()["waivers"][0];
    assert_eq!(
        [&waiver["status"], &waiver["owner"], &waiver["expires"]],
        ["applied", "cli-team", "2999-01-31"]
    );
    assert_eq!(
        (&run.report["parity_rate"], &run.case()["differences"][0]["waived"]),
        (&0.5.into(), &true.into())
    );
    for view in ["junit.xml", "summary.md", "book/overlooked.html"] {
        assert!(project.read(&format!(".parity/{view}")).contains("wording"), "{view}");
    }
    let before = project.read(FILE);
    accept(&project, &["--reason", "Again"]).exits(0);
    assert_eq!(project.read(FILE), before);
}

/// Each row: legacy, the candidate as it was accepted, the candidate after a change that no excerpt shows, and fields.
#[test]
fn a_change_that_no_report_shows_still_fails() {
    let long = "head -c 9000 /dev/zero | tr '\\0' x";
    let rows = [
        ("echo a".to_owned(), format!("{long}; echo 1"), format!("{long}; echo 2"), ""),
        (
            "printf 'a\\0'".to_owned(),
            format!("printf 'b\\0'; {long}; echo 1"),
            format!("printf 'b\\0'; {long}; echo 2"),
            "",
        ),
        (
            "seq 1000".to_owned(),
            "seq 1000 | sed 's/[05]$/x/'".to_owned(),
            "seq 1000 | sed 's/[05]$/x/; s/^99x/y/'".to_owned(),
            "",
        ),
        (
            "seq 1000".to_owned(),
            "seq 1000 | sed 's/$/1/'".to_owned(),
            "seq 1000 | sed 's/$/1/; $s/1$/2/'".to_owned(),
            "as: jsonl",
        ),
        ("echo [$(seq -s, 300)]".to_owned(), "echo []".to_owned(), "echo [301]".to_owned(), "as: json"),
        ("".to_owned(), "touch $(seq 200)".to_owned(), "touch $(seq 200); echo >99".to_owned(), ""),
        ("".to_owned(), "seq 300000 >big".to_owned(), "seq 300000 | sed '$s/3/4/' >big".to_owned(), ""),
        ("".to_owned(), "echo >f".to_owned(), "echo >f; chmod +x f".to_owned(), ""),
        ("mkdir f".to_owned(), "echo 1 >f".to_owned(), "echo 2 >f".to_owned(), ""),
        (
            "echo {}".to_owned(),
            format!("echo {{; {long}; echo 1"),
            format!("echo {{; {long}; echo 2"),
            "as: json",
        ),
        (
            "echo []".to_owned(),
            "echo [1]".to_owned(),
            "echo [1,1]".to_owned(),
            "as: json, rules: [{ unordered: $ }]",
        ),
        (
            "printf 'a\\nb\\na\\n'".to_owned(),
            "printf 'x\\nb\\na\\n'".to_owned(),
            "printf 'a\\nb\\nx\\n'".to_owned(),
            "",
        ),
    ];
    for (legacy, before, after, fields) in rows {
        let project = with_candidate(accepted(pair(&legacy, &before, fields)), &after);
        let run = project.run();
        assert_eq!(run.case()["status"], "diverged", "{after}");
    }
}

#[test]
fn a_new_difference_fails_beside_a_waived_one() {
    let project = with_candidate(accepted(pair("echo a", "echo b", "")), "echo b; echo more >&2");
    let run = project.run().exits(1).has_problem("case t/it", "differ in `stderr`");
    assert_eq!(run.case()["waivers"][0]["status"], "applied");
}

#[test]
fn a_new_difference_beside_a_waived_one_still_gets_its_hint() {
    let project = accepted(pair("echo a; echo [1] >&2", "echo b; echo [1] >&2", ""));
    let run = with_candidate(project, "echo b; echo '[ 1 ]' >&2").run().exits(1);
    run.mentions("/cases/0/hints/*", "`as: json`");
}

#[test]
fn noise_that_rules_remove_does_not_unsettle_a_waiver() {
    let rules = "as: jsonl, rules: [{ ignore: $..pid }, { rename: $..id }, { unordered: $, key: [k] }]";
    let records = |keys: &str, value: &str| {
        format!(
            "for k in {keys}; do echo '{{\"k\":'$k',\"v\":'{value}',\"pid\":'$$',\"id\":'$k$$'}}'; done | shuf"
        )
    };
    let project = accepted(pair(&records("$(seq 9)", "1"), &records("$(seq 2 10)", "$((1 + k / 9))"), rules));
    for _ in 0..5 {
        project.run().exits(0);
    }
}

#[test]
fn a_waiver_that_no_longer_applies_fails_until_it_is_pruned() {
    let project = accepted(pair("echo a; echo a >&2", "echo b; echo b >&2", ""));
    let edited = format!(
        "# Ours.\n{}# The end.\n",
        project.read(FILE).replacen("class: to-do", "class: to-do  # soon", 2)
    );
    let project = with_candidate(project.file(FILE, edited.replace('\n', "\r\n")), "echo a; echo b >&2");
    project
        .run()
        .exits(1)
        .cases_are(&["waived", "matched"])
        .layers_are(&["failed"])
        .has_problem("case t/it", "--prune");
    accept(&project, &["--prune"]).exits(0);
    let text = project.read(FILE);
    assert!(
        text.starts_with("# Ours.\r\n")
            && text.contains("# soon\r\n")
            && text.ends_with("\r\n# The end.\r\n")
            && !text.contains("stdout"),
        "{text}"
    );
    project.run().exits(0);

    let project = project.cases("cases: [{ name: other }]");
    project
        .run()
        .exits(1)
        .reports("/orphaned_waivers/0/status", "stale")
        .mentions("/problems/*/message", "no such case");
    accept(&project, &["--prune"]).exits(0);
    project.run().exits(0);
}

#[test]
fn a_changed_difference_replaces_its_waiver() {
    let project = accepted(with_candidate(accepted(pair("echo a", "echo b", "")), "echo c"));
    let text = project.read(FILE);
    assert_eq!(digests(&text).len(), 1);
    assert!(text.contains("candidate: c\\n") && !text.contains("candidate: b"), "{text}");
}

#[test]
fn an_expired_waiver_fails_until_it_is_renewed() {
    let project = pair("echo a", "echo b", "");
    project.run().exits(1);
    accept(&project, &["--reason", "r", "--expires", "2020-02-30"]).exits(2).has_error("not a date");
    accept(&project, &["--reason", "r", "--expires", "2020-02-29"]).exits(0).says("is in the past");
    project
        .run()
        .exits(1)
        .cases_are(&["diverged", "matched"])
        .reports("/cases/0/waivers/0/status", "expired")
        .has_problem("case t/it", "2020-02-29");
    let today = String::from_utf8(
        std::process::Command::new("date").args(["-u", "-d", "5 minutes", "+%F"]).output().unwrap().stdout,
    )
    .unwrap();
    accept(&project, &["--reason", "r", "--expires", today.trim()]).exits(0);
    let run = project.run().exits(0);
    assert_eq!(column(&run.case()["waivers"], "expires"), [today.trim()]);
}

#[test]
fn a_crash_or_a_missed_assertion_cannot_be_accepted_and_prunes_nothing() {
    let project = with_candidate(accepted(pair("echo a", "echo b", "")), "kill -SEGV $$");
    assert_eq!(project.run().exits(1).case()["waivers"][0]["status"], "unchecked");
    let before = project.read(FILE);
    accept(&project, &["--reason", "r", "--prune"])
        .exits(1)
        .says("cannot accept t/it: the candidate crashed");
    assert_eq!(project.read(FILE), before);
    let project = pair("", "", "expect: { stdout: { contains: a } }");
    project.run().exits(1);
    accept(&project, &["--reason", "r"]).exits(1);
    assert!(!project.path(FILE).exists());
}

#[test]
fn there_is_no_blanket_waiver_and_a_bad_file_is_named_by_line() {
    let project = accepted(pair("echo a", "echo b", ""));
    let good = project.read(FILE);
    let (digest, list) = (digests(&good)[0], &good[good.find("    differences:").unwrap()..]);
    let twice = format!("{digest} {digest}");
    let mut project = project;
    for (from, to, line, fact) in [
        (digest, "*", 13, "more than one"),
        (digest, "", 13, "no digest"),
        (digest, &twice, 13, "already has a waiver"),
        ("input=", "input=x", 13, "this case's input"),
        (list, "", 4, "no `differences`"),
        (list, "    differences: {}", 12, "lists no difference"),
        (list, "    case: t/it\n    digest: '*'", 4, "unknown key `title`"),
        ("Not yet", "''", 6, "reason"),
        ("to-do", "whatever", 7, "`whatever`"),
        ("version: 2", "version: 3", 2, "only versions 1 and 2"),
    ] {
        project = project.file(FILE, good.replace(from, to));
        project.run().exits(2).has_error_at(&format!("{FILE}:{line}"), fact);
    }
    let pattern = good.replace(list, &format!("    differences: {{ t/*: {digest} }}"));
    let run = project.file(FILE, pattern).run().exits(1);
    run.reports("/orphaned_waivers/0/case", "t/*").mentions("/problems/*/message", "no such case");
}

#[test]
fn accepting_needs_a_run_and_names_that_it_has() {
    let project = pair("echo a", "echo b", "");
    accept(&project, &["--reason", "r"]).exits(2).has_error("`parity run` first");
    project.run().exits(1);
    accept(&project, &["--reason", " "]).exits(2);
    accept(&project, &["--reason", "r", "--case", "t/ti"]).exits(2).has_error("did you mean `t/it`");
    accept(&project, &["--reason", "r", "--cause", "none"]).exits(2).has_error("cause `none`");
    assert!(!project.path(FILE).exists());
}

#[test]
fn hostile_text_stays_text_in_the_file_and_no_secret_reaches_it() {
    let project = pair(
        "echo a",
        "printf '%s\\n- case: x\\n\\033[31m\\377 \\342\\200\\250' $TOKEN",
        "env: { TOKEN: hunter2-hunter2 }",
    )
    .config("secrets: [TOKEN]");
    project.run().exits(1);
    accept(&project, &["--reason", "- one\n# two: 'three'\n\n  four"]).exits(0);
    let run = project.run().exits(0);
    assert_eq!(column(&run.case()["waivers"], "reason"), ["- one\n# two: 'three'\n\n  four"]);
    assert!(!project.read(FILE).contains("hunter2") && !project.read(FILE).contains('\x1b'));
}

/// The digests are a stored format. This file must pass in every later release.
#[test]
fn waivers_of_version_1_still_apply() {
    let legacy = "echo a; echo '{\"n\":1.0,\"l\":[1,2]}' >f.json; echo x >gone; exit 2";
    let candidate = "echo b; echo '{\"n\":2,\"l\":[2,{\"k\":null}]}' >f.json; exit 3";
    let fields =
        "compare: [exit_code, stdout, files, { target: 'jsonfs:f.json', rules: [{ unordered: $.l }] }]";
    pair(legacy, candidate, fields)
        .file(FILE, include_str!("../../stored/waivers-1.yaml"))
        .run()
        .exits(0)
        .cases_are(&["waived", "matched"]);
}

fn printing(records: &str) -> String {
    format!(
        "printf '%s\\n' {}",
        records.split(' ').map(|record| format!("'{record}'")).collect::<Vec<_>>().join(" ")
    )
}

/// Each row: the rules, legacy, the candidate as it was accepted, and the same fault in another place.
#[test]
fn a_waiver_does_not_move_to_another_record_or_another_identifier() {
    let steps = r#"{"by":1,"s":"lint","ok":1} {"by":1,"s":"pay","ok":1}"#;
    let faults = [
        r#"{"by":1,"s":"lint","ok":0} {"by":1,"s":"pay","ok":1}"#,
        r#"{"by":1,"s":"lint","ok":1} {"by":1,"s":"pay","ok":0}"#,
    ];
    let things = r#"{"id":"a","is":"temp"} {"id":"b","is":"db"}"#;
    for (rule, legacy, before, after) in [
        ("{ interleaved: $, by: by }", steps, faults[0], faults[1]),
        ("{ unordered: $, key: by }", steps, faults[0], faults[1]),
        (
            "{ interleaved: $, by: by }",
            steps,
            &format!(r#"{steps} {{"by":1,"rm":[]}}"#),
            &format!(r#"{{"by":1,"rm":[]}} {steps}"#),
        ),
        (
            "{ rename: [$..id, $..del] }",
            things,
            &format!(r#"{things} {{"del":"a"}}"#),
            &format!(r#"{things} {{"del":"b"}}"#),
        ),
        ("{ ignore: $..none }", r#"{"a":1}"#, r#"{"a":1,"a":2,"a":3}"#, r#"{"a":1,"a":3,"a":2}"#),
    ] {
        let project =
            accepted(pair(&printing(legacy), &printing(before), &format!("as: jsonl, rules: [{rule}]")));
        assert_eq!(
            with_candidate(project, &printing(after)).run().case()["status"],
            "diverged",
            "{rule}: {after}"
        );
    }
}

#[test]
fn mending_one_item_leaves_the_waivers_of_the_others() {
    let project = with_candidate(
        accepted(pair(&printing("a b c"), &printing("X a b c Y"), "as: lines")),
        &printing("a b c Y"),
    );
    let run = project.run().exits(1).cases_are(&["waived", "matched"]);
    assert_eq!(column(&run.case()["waivers"], "status"), ["stale", "applied"]);
}

#[test]
fn a_renewal_keeps_its_class_and_owner_and_the_file_stays_a_link() {
    let project = pair("echo a", "echo b", "").file("real.yaml", "version: 1\n\"waivers\": null\n");
    std::os::unix::fs::symlink("real.yaml", project.path(FILE)).unwrap();
    project.run().exits(1);
    accept(
        &project,
        &["--reason", "r", "--class", "intended", "--owner", "cli-team", "--expires", "2020-01-01"],
    )
    .exits(0);
    accept(&project, &["--reason", "r"]).exits(0);
    assert!(project.read("real.yaml").contains("class: intended\n    owner: cli-team\n    examples:"));
}
