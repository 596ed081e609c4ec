//! A find is an ordinary case, in a file that loses nothing.

use super::FOUND;
use crate::project::Project;

const CASE: &str = "vary: [stdin]\nstdin: \"a\\n\"";

fn dropping_carriage_returns() -> Project {
    Project::pair("cat", "tr -d '\\r'").exploring(30, "").case(CASE)
}

#[test]
fn it_is_compared_on_all_the_terms_of_its_seed() {
    let noisy = "echo \"pid $$\"; echo \"at $$\" >&2; echo \"n $$\" >log; echo \"m $$\" >more; cat extra shared data/a; echo \"$A$B\"";
    let config = "defaults: { env: { A: a }, argv: [unused], expect: { exit_code: 0, stdout: { contains: given } }, files: { shared: s } }\n\
                  adjust: [{ target: 'fs:more', cases: t/only, rules: [{ match: '\\d+', replace: N }] }]";
    let cases = r#"
rule_sets:
  inner: [{ match: 'pid \d+', replace: pid }]
  outer: [use: inner]
defaults: { rules: [use: outer], env: { B: b }, fixtures: { data: data }, cwd: . }
adjust: [{ target: 'fs:log', rules: [{ match: '\d+', replace: N }] }]
cases:
  - name: only
    vary: [stdin]
    argv: []
    stdin: "given\n"
    files: { extra: { hex: FF } }
    rules: [{ match: 'at \d+', replace: at }]
"#;
    let project = Project::pair(&format!("{noisy}; echo $#; cat"), &format!("{noisy}; echo $#; tr -d '\\r'"));
    let project = project.file("data/a", "d").exploring(30, config).cases(cases);
    project.finds();
    let project = project.script("candidate", &format!("{noisy}; echo 0; cat"));
    assert!(project.run_with(&[FOUND]).exits(0).report["warnings"].as_array().unwrap().is_empty());
}

#[test]
fn a_target_that_legacys_output_does_not_fit_is_still_compared_and_can_come_to_match() {
    let program = |text: &str, code: u8| {
        format!(
            "case $1 in --help) echo 'usage: x [-t] [-n]';; -t) echo {text}; echo >out;; -n) echo 1; exit {code};; *) echo 1; echo >out;; esac"
        )
    };
    let project = Project::pair(&program("total", 1), &program("wrong", 2)).exploring(20, "");
    let project = project.case("vary: [argv]\ncompare: [exit_code, { target: stdout, as: json }, 'fs:out']");
    assert_eq!(project.finds().names(), ["t", "n"]);
    project.script("candidate", &program("total", 1)).run_with(&[FOUND]).exits(0);
}

#[test]
fn only_the_last_of_several_runs_is_varied() {
    let program =
        |filter: &str| format!("[ \"$1\" = add ] && echo \"$2\" >>list || {{ cat list; {filter}; }}");
    let project = Project::pair(&program("cat"), &program("tr -d '\\r'")).exploring(40, "");
    let project =
        project.case("vary: [stdin]\nruns: [{ argv: [add, first] }, { argv: [show], stdin: \"a\\n\" }]");
    project.finds();
    assert!(project.read(FOUND).contains("{ argv: [add, first] }"), "{}", project.read(FOUND));
}

#[test]
fn to_adds_to_a_file_once_and_keeps_what_is_there() {
    let own = "# Mine\r\ncases:\r\n- name: only-with-crlf # kept\r\n  stdin: a\r\nproperty: It holds\r\n";
    let project = dropping_carriage_returns().file("mine.yaml", own);
    project.explore(&["--tries", "30", "--to", "mine.yaml"]).exits(1);
    let once = project.read("mine.yaml");
    let (start, end) = own.split_once("property").unwrap();
    assert!(
        once.starts_with(start) && once.ends_with(end) && once.contains("- name: only-with-crlf-2\r\n"),
        "{once}"
    );
    project.explore(&["--tries", "30", "--to", "mine.yaml"]).exits(1);
    assert_eq!(project.read("mine.yaml"), once);
    project.run_with(&["mine.yaml", "--case", "*-2"]).exits(1).cases_are(&["diverged"]);
}

#[test]
fn a_file_that_cannot_take_cases_is_refused_before_the_search() {
    for (text, fact) in [
        ("defaults: { argv: [a] }\ncases: [{ name: a }]", "has `defaults`"),
        ("cases: [{ name: a }]", "in YAML's bracket style"),
        ("adjust: [{ target: stdout, rules: [use: line-ends] }]", "an `adjust` for more"),
        ("cases:\n- name: a\n...\n", "after its last key"),
        ("just: [notes", "not valid YAML"),
    ] {
        let project = dropping_carriage_returns().file("mine.yaml", text);
        project.explore(&["--to", "mine.yaml"]).exits(2).has_error_at("mine.yaml", fact);
        assert_eq!(project.read("mine.yaml"), text);
    }
}

#[test]
fn finds_that_cannot_be_saved_are_still_shown() {
    let project = dropping_carriage_returns();
    project.explore(&["--tries", "30", "--to", "legacy/found.yaml"]).exits(1).says("not saved").says("CRLF");
}
