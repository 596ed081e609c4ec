//! CRLF against LF.

use crate::project::Project;

const WRITER: &str = "python3 -c 'import csv, sys; csv.writer(sys.stdout).writerows([[1, 2], [3, 4]])'";
const CHANGED: &str = "stdout $ changed: lines that end with CRLF | lines that end with LF";

#[test]
fn a_csv_writer_that_changes_its_line_ends_differs() {
    let project = Project::pair(WRITER, r"printf '1,2\n3,4\n'");
    project.run().differs(&[CHANGED]).hints("`use: line-ends`");
    let project = project.case("rules: [use: line-ends]");
    assert_eq!(project.run().matches().report["rules"][0]["hidden"], 1);
    project.case("as: text").run().matches();
}

#[test]
fn a_format_that_was_asked_for_ignores_them() {
    let project = || Project::pair(r"printf 'a\r\n'", "echo a");
    project().case("as: auto").run().matches();
    project().case("compare: [{ target: stdout, as: text }]").run().matches();
}

#[test]
fn they_count_on_stderr_and_do_not_bury_other_differences() {
    Project::pair(r"printf 'a\r\nb\r\n' >&2", r"printf 'a\nc\n' >&2")
        .run()
        .differs(&["stderr $ changed: b\n | c\n", &CHANGED.replace("stdout", "stderr")])
        .hints("`use: line-ends`");
}

#[test]
fn one_line_end_in_another_place_differs() {
    Project::pair(r"printf 'a\r\nb\nc\n'", r"printf 'a\nb\r\nc\n'")
        .run()
        .exits(1)
        .mentions("/cases/0/differences/*/candidate", "line 2");
}

#[test]
fn rules_work_on_lines_that_end_with_crlf_on_both_sides() {
    let rules = "rules: [{ match: '\\d+$', replace: N }, { match: '^debug.*\\n', replace: '' }]";
    Project::pair(r"printf 'took 1\r\n'", r"printf 'took 22\r\n'").case(rules).run().matches();
    Project::pair(r"printf 'a\r\n'", r"printf 'debug\na\r\n'").case(rules).run().matches();
}

#[test]
fn the_rule_serves_text_files_and_leaves_binary_ones() {
    let with_rule =
        |legacy, candidate| Project::pair(legacy, candidate).case("rules: [use: line-ends]").run();
    Project::pair(r"printf 'a\r\n' >f", "echo a >f").run().exits(1).hints("`use: line-ends`");
    with_rule(r"printf 'a\r\n' >f", "echo a >f").matches();
    with_rule(r"printf '\0\r\n' >f", r"printf '\0\n' >f").exits(1);
}

#[test]
fn saved_files_are_compared_in_the_same_way() {
    let project = Project::empty().file("old", "a\r\n").file("new", "a\n");
    project.json(&["diff", "old", "new"]).exits(1).mentions("/hint", "`use: line-ends`");
    project.finish(&mut project.command(&["diff", "old", "new", "--as", "text"])).exits(0);
}
