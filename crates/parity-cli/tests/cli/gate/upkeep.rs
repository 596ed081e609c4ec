//! The owner and the expiry of a rule and of a known gap.

use crate::comparison::saved::CompareOptions;
use crate::project::{Project, column};

const RULE: &str = "rules: [{ match: '[ab]', replace: x, UPKEEP }]";
const PATTERN: &str = "stdout_normalize_patterns: [{ match: '[ab]', replace: x, UPKEEP }]";
const SET: &str = "rules: [{ use: letters, UPKEEP }]";
const GAP: &str = "known_gap: { reason: Not yet, UPKEEP }";

fn with(project: Project, fields: &str, upkeep: &str) -> Project {
    let fields = fields.replace("UPKEEP", upkeep);
    project.cases(&format!(
        "rule_sets: {{ letters: [{{ match: '[ab]', replace: x, expires: 3000-01-01 }}] }}\n\
         cases:\n  - {{ name: it, argv: [x], {fields} }}\n  - name: other\n"
    ))
}

fn project(fields: &str, upkeep: &str) -> Project {
    with(Project::pair("echo ${1:+a}", "echo ${1:+b}"), fields, upkeep)
}

#[test]
fn each_is_shown_with_its_owner_and_fails_the_gate_once_it_has_expired() {
    for fields in [RULE, PATTERN, SET, GAP] {
        let lasting = project(fields, "owner: cli-team, expires: 2999-01-31");
        lasting.run_with(&[]).exits(0);
        lasting.finish(&mut lasting.command(&["book"])).exits(0);
        let page = lasting.read(".parity/book/overlooked.html");
        assert!(page.contains(">cli-team<") && page.contains(">2999-01-31<"), "{page}");

        let lapsed = project(fields, "expires: 2001-01-31");
        let run = lapsed.run().exits(1).mentions("/problems/0/message", "expired on 2001-01-31");
        assert_eq!(run.report["problems"][0]["source"]["line"], 3, "{fields}");
        assert!(lapsed.read(".parity/junit.xml").contains("expired on 2001-01-31"));
        lapsed.finish(&mut lapsed.command(&["book"])).exits(0);
        assert!(lapsed.read(".parity/book/overlooked.html").contains("✗ expired"));

        project(fields, "expires: soon").run().exits(2).has_error_at("t.yaml:3", "`soon` is not a date");
    }
    project("known_gap: { UPKEEP }", "owner: cli-team").run().exits(2).has_error_at("t.yaml:3", "reason");
}

#[test]
fn shards_that_are_merged_keep_an_expired_rules_failure() {
    let project = project(RULE, "expires: 2001-01-31");
    project.commit();
    for shard in ["1", "2"] {
        project.run_with(&["--shard", &format!("{shard}/2"), "--out", &format!(".parity/{shard}")]);
    }
    let merge = ["merge", ".parity/1/report.json", ".parity/2/report.json"];
    project
        .finish(&mut project.command(&merge))
        .exits(1)
        .mentions("/problems/*/message", "expired on 2001-01-31");
}

#[test]
fn only_a_later_day_or_none_weakens_the_gate() {
    for fields in [RULE, GAP] {
        for (upkeep, is_weaker) in [
            ("expires: 2999-06-01", true),
            ("owner: cli-team", true),
            ("owner: cli-team, expires: 2998-01-01", false),
        ] {
            let project = project(fields, "expires: 2999-01-31");
            project.commit();
            let run = with(project, fields, upkeep).run_with(&["--since", "HEAD"]);
            let changes = &run.report["weakening"]["changes"];
            let listed = if changes.is_array() { column(changes, "message") } else { Vec::new() };
            assert_eq!(listed.len(), usize::from(is_weaker), "{fields} {upkeep}: {listed:?}");
            assert!(listed.iter().all(|message| message.ends_with("lasts longer")), "{listed:?}");
        }
    }
}

#[test]
fn diff_fails_once_a_rule_has_expired() {
    let rules =
        |day: &str| format!("- {{ ignore: $.at, expires: {day} }}\n- {{ use: uuids, expires: {day} }}");
    let [legacy, candidate] = [r#"{"at":1,"n":0}"#, r#"{"at":2,"n":0}"#];
    CompareOptions("json", &rules("2999-01-31")).equal(legacy, candidate);
    let run = CompareOptions("json", &rules("2001-01-31")).diff(legacy, candidate).exits(1);
    assert_eq!(run.report["problems"][1]["source"]["line"], 2);
    let rule = &run.report["rules"][0];
    assert!(rule["hidden"] == 1 && rule["upkeep"]["expired"] == true, "{rule}");
    let saved = Project::empty().file("a.json", legacy).file("rules.yaml", rules("2001-01-31"));
    let run = saved.finish(&mut saved.command(&["diff", "a.json", "a.json", "--rules", "rules.yaml"]));
    run.exits(1).says("the rule `ignore: $.at` expired on 2001-01-31").says("2 expired rules");
}

#[test]
fn the_other_commands_that_apply_rules_name_an_expired_one() {
    let project = project(RULE, "expires: 2001-01-31");
    for (command, code) in [("check", 0), ("noise", 0), ("audit", 1), ("freeze", 3)] {
        project.finish(&mut project.command(&[command])).exits(code).says("expired on 2001-01-31");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_monitor_fails_until_the_shadows_expired_rule_is_renewed() {
    let shadow = "shadow: { rules: [{ match: '[ab]', replace: x, expires: 2001-01-31 }] }";
    let project = Project::pair("echo a", "echo b").config(shadow);
    project.finish(&mut project.command(&["check"])).exits(0).says("expired on 2001-01-31");
    let served = project.shadow(&[]).output().unwrap();
    assert_eq!(
        (served.status.code(), &served.stdout[..], &served.stderr[..]),
        (Some(0), &b"a\n"[..], &b""[..])
    );
    assert_eq!(project.records(1)[0]["outcome"], "matched");
    project
        .json(&["monitor"])
        .exits(1)
        .reports("/alerts/*/name", "expired_rule")
        .mentions("/alerts/*/message", "2001-01-31");
    let metric = r#"{name="expired_rule",severity="urgent"} 1"#;
    project.finish(&mut project.command(&["monitor", "--prometheus"])).says(metric);

    let renewed = project.read("parity.yaml").replace("2001", "2999");
    let project = project.file("parity.yaml", renewed);
    project.shadow(&[]).output().unwrap();
    project.records(2);
    project.finish(&mut project.command(&["monitor"])).exits(0);
}
