//! What `parity accept` writes, and what it leaves of a file that people have edited.

use super::{FILE, accept, digests};
use crate::project::{Project, column};

/// The candidate prints another number in the cases that it is given.
fn differing_in(project: Project, cases: &str) -> Project {
    let project =
        project.script("candidate", &format!("case $1 in {cases}) echo $1 2;; *) echo $1 1;; esac"));
    project.run();
    project
}

fn project(cases: &str) -> Project {
    let each = ["a", "b", "c", "same"].map(|name| format!("{{ name: {name}, argv: [{name}] }}"));
    differing_in(Project::pair("echo $1 1", "").cases(&format!("cases: [{}]", each.join(", "))), cases)
}

#[test]
fn one_decision_is_one_entry_and_a_new_difference_of_its_cause_still_fails() {
    let project = project("a|b");
    accept(&project, &["--reason", "Counts on"]).exits(0);
    let project = differing_in(project, "a|b|c");
    let run = project.run().exits(1).cases_are(&["waived", "waived", "diverged", "matched"]);
    assert_eq!(run.report["groups"][0]["id"], run.report["cases"][0]["waivers"][0]["cause"]);

    accept(&project, &["--reason", "Counts on"]).exits(0);
    let text = project.read(FILE);
    assert_eq!(
        (text.matches("reason:").count(), text.matches("in: ").count(), digests(&text).len()),
        (1, 2, 3)
    );
    project.run().exits(0);
}

#[test]
fn other_terms_make_another_entry() {
    let project = project("a|b");
    accept(&project, &["--reason", "r", "--case", "a", "--class", "intended"]).exits(0);
    accept(&project, &["--reason", "r"]).exits(0);
    project
        .run()
        .exits(0)
        .reports("/cases/0/waivers/0/class", "intended")
        .reports("/cases/1/waivers/0/class", "to-do");
}

#[test]
fn a_dry_run_prints_what_it_would_take_and_writes_nothing() {
    let project = project("a|b");
    let id = project.run().report["groups"][0]["id"].take();
    let dry = accept(&project, &["--reason", "r", "--dry-run"]).exits(0);
    dry.says(id.as_str().unwrap()).says("2 differences in t/a, t/b").says("+ a 2").says("would accept 2");
    assert!(!project.path(FILE).exists());

    accept(&project, &["--reason", "r"]).exits(0).says("2 differences in t/a, t/b");
    let (before, project) = (project.read(FILE), differing_in(project, "a"));
    accept(&project, &["--prune", "--dry-run"]).exits(0).says("would prune 1 difference");
    assert_eq!(project.read(FILE), before);
}

#[test]
fn comments_inside_an_entry_outlast_its_cases_and_its_examples() {
    let project = project("a|b");
    accept(&project, &["--reason", "r"]).exits(0);
    let text = project.read(FILE);
    let first = digests(&text)[0];
    let edited = text
        .replace(first, &format!("{first}  # Ask Ann"))
        .replace("      t/b:", "      # See #12\n      t/b:")
        .replace(r"legacy: a 1\n", "legacy: 'a # no comment' # Typical")
        .replace("reason: r", "reason: >\n      Two\n\n      - lines");
    let project = differing_in(project.file(FILE, edited), "b|c");
    accept(&project, &["--prune", "--reason", "Two\n- lines"]).exits(0);
    let text = project.read(FILE);
    for kept in ["# Ask Ann", "# See #12\n      t/b:", "    # Typical\n", "reason: >\n", "in: t/b,"] {
        assert!(text.contains(kept), "{kept} in {text}");
    }
    assert!(
        !text.contains("t/a") && !text.contains("no comment") && text.matches("reason").count() == 1,
        "{text}"
    );
    project.run().exits(0);
}

#[test]
fn a_file_of_version_1_keeps_every_line_when_it_gains_an_entry() {
    let project = project("a");
    let digest = project.run().report["cases"][0]["differences"][0]["digest"].take();
    let old = format!(
        "# Ours.\nx-terms: &terms {{ class: intended, owner: ann }}\nwaivers:\n# First.\n- case: t/a # Here.\n  \
         target: stdout\n  digest: {digest}\n  <<: *terms\n  reason: |\n    Two\n    # lines\n# The end.\nversion: 1 # Since 1 May.\n"
    );
    let project = differing_in(project.file(FILE, &old), "a|b");
    accept(&project, &["--prune"]).exits(0);
    assert_eq!(project.read(FILE), old);

    accept(&project, &["--reason", "r"]).exits(0).says("accepted 1 difference");
    let (text, old) = (project.read(FILE), old.replace("version: 1", "version: 2"));
    let (start, end) = old.split_at(old.find("# The end.").unwrap());
    assert!(text.starts_with(start) && text.ends_with(end), "{text}");
    let run = project.run().exits(0);
    assert_eq!(column(&run.report["cases"][0]["waivers"], "reason"), ["Two\n# lines"]);

    let project = differing_in(project, "a");
    accept(&project, &["--prune"]).exits(0);
    assert_eq!(project.read(FILE), old);
}

#[test]
fn a_file_that_cannot_be_edited_by_its_lines_is_left_alone() {
    let project = project("a|b");
    accept(&project, &["--reason", "r"]).exits(0);
    let value: serde_json::Value = serde_yaml::from_str(&project.read(FILE)).unwrap();
    let project = project.file(FILE, value.to_string());
    project.run().exits(0);
    let project = differing_in(project, "a");
    accept(&project, &["--prune"]).exits(2).has_error_at(FILE, "cannot be edited");
    assert_eq!(project.read(FILE), value.to_string());
}

#[test]
fn any_name_of_a_case_is_a_key() {
    let names = ["a: b # c", "- 'd' \"e\"", "? [f]", &"g".repeat(1100)].map(serde_json::Value::from);
    let each = names.map(|name| format!("{{ name: {name}, argv: [{name}] }}")).join(", ");
    let project =
        differing_in(project("a").cases(&format!("cases: [{each}, {{ name: s, argv: [s] }}]")), "??*");
    accept(&project, &["--reason", "r"]).exits(0);
    project.run().exits(0);
    let project = differing_in(project, "-*");
    accept(&project, &["--prune"]).exits(0).says("pruned 3");
    project.run().exits(0);
}
