//! A search can be pointed at a program that does harm.

use std::fs;

use super::FOUND;
use crate::project::Project;

#[test]
fn it_refuses_to_run_unconfined() {
    let project =
        Project::twins("touch \"$PROJECT_ROOT/ran-$1\"; echo a").exploring(20, "").case("argv: [seed]");
    project.explore(&["--allow-side-effects"]).exits(2).has_error("always runs confined");
    assert!(!project.path("ran-seed").exists());
    project.run_with(&["--allow-side-effects"]).exits(3).step_has_reason("always runs confined");
    let ran = fs::read_dir(project.root())
        .unwrap()
        .filter(|it| it.as_ref().unwrap().file_name().to_str().unwrap().starts_with("ran-"));
    assert_eq!(ran.count(), 1);
}

#[test]
fn a_case_with_allow_or_a_script_among_its_cues_is_left_alone() {
    let project = Project::twins("echo \"$@\" 2>&-").exploring(20, "").cases(
        "cases:\n- { name: writes, allow: { paths: . } }\n- { name: plain, argv: [a] }\n\
         - { name: cued, during: { run: touch tmp/go }, pipeline: 'until [ -e tmp/go ]; do sleep 0.01; done; $PROGRAM' }",
    );
    let run = project.finds_nothing().mentions("/layers/1/steps/0/exploration/skipped/*/reason", "`allow`");
    assert_eq!((&run.search()["cases"], run.search()["skipped"].as_array().unwrap().len()), (&1.into(), 2));
    project.exploring(20, "allow: { network: true }").explore(&[]).exits(3).says("`allow`");
}

#[test]
fn rm_removes_nothing_outside_its_sandbox() {
    let project = Project::twins("exec rm \"$@\"").file("precious/a.txt", "a").exploring(400, "").cases(
        "cases:\n- { name: removes, argv: [-r, d/a.txt], files: { d/a.txt: a } }\n\
         - { name: outside, argv: [-d, '${PROJECT_ROOT}/precious'], expect: { denied: true } }",
    );
    project.explore(&["--tries", "400"]).exits(0);
    assert_eq!(project.read("precious/a.txt"), "a");
}

#[test]
fn made_up_paths_and_addresses_stay_inside() {
    let outside = r#"for word; do case $word in /|/etc*|..|../*|*/..|*/../*|*://example.org/*) [ "$word" = "${word#*://example.org/}" ] && echo outside;; *://[a-z]*) echo outside;; esac; done"#;
    let project = Project::pair("echo same", &format!("{outside}; echo same"));
    project
        .exploring(1000, "")
        .case("vary: [argv]\nargv: [a/etc, x../y, 'http://example.org/a']")
        .finds_nothing();
}

#[test]
fn scripts_get_only_the_seeds_own_values() {
    let log = r#"echo "$WORD $TZ $LC_ALL $(cat in.txt made.txt) $(ls | xargs)" >>"$PROJECT_ROOT/seen""#;
    let case = format!(
        "argv: [made.txt]\nenv: {{ WORD: own, TZ: UTC, LC_ALL: C }}\nfiles: {{ in.txt: given }}\nsetup: |\n  printf made >made.txt\n  {log}\nteardown: |\n  {log}"
    );
    let write = "echo \"$@\" >in.txt; touch -- \"new$#\"";
    let project =
        Project::pair(&format!("cat made.txt; {write}"), &format!("tr -d '\\377' <made.txt; {write}"));
    let project = project.exploring(150, "").case(&case);
    project.explore(&["--tries", "150"]).exits(1);
    let seen = project.read("seen");
    assert!(seen.lines().count() > 600);
    assert_eq!(seen.lines().find(|line| *line != "own UTC C givenmade home in.txt made.txt tmp"), None);
    // What `setup` wrote was varied all the same, by the confined pipeline.
    assert!(project.read(FOUND).contains("0377"), "{}", project.read(FOUND));
    project.run_with(&[FOUND]).exits(1);
}

#[test]
fn what_a_side_uses_is_capped() {
    let with_a_flag =
        |deed: &str| format!("case $1 in --help) echo 'usage: x [-a]';; -a) {deed};; *) echo fine;; esac");
    let project =
        Project::pair(&with_a_flag("echo a"), &with_a_flag("yes")).exploring(10, "").case("vary: [argv]");
    let run = project.run().exits(1).reports("/layers/1/steps/0/exploration/finds/0/severity", "crash");
    run.mentions("/layers/1/steps/0/exploration/finds/0/title", "limit on output");
    let project = project.script("legacy", &with_a_flag("yes >file"));
    project
        .finds_nothing()
        .mentions("/layers/1/steps/0/exploration/legacy_failures/0/how", "limit on file size");
}

#[test]
fn no_secret_reaches_a_find() {
    let secret = "s3cret-value-of-the-token";
    let project = Project::pair("cat key; echo \"$TOKEN $1\"", "cat key; echo \"$TOKEN $1\" | tr -d x")
        .exploring(200, "secrets: [TOKEN]")
        .case("argv: [a]\nenv: { TOKEN: '${TOKEN}' }\nsetup: echo \"$TOKEN\" >key");
    let run = project.finish(project.command(&["run"]).env("TOKEN", secret)).exits(1);
    for text in [project.read(FOUND), project.read(".parity/report.json"), run.stdout] {
        assert!(!text.contains(&secret[..8]), "{text}");
    }
    let project =
        project.exploring(60, &format!("secrets: [TOKEN]\ndefaults: {{ env: {{ TOKEN: {secret} }} }}"));
    let project = project
        .script("legacy", "echo $TOKEN $1; cat")
        .script("candidate", "(echo $TOKEN $1; cat) | tr -d x");
    let project = project.case(&format!("argv: [{secret}]\nstdin: a"));
    project.run().exits(1);
    assert!(!project.read(FOUND).to_lowercase().contains(&secret[..8]), "{}", project.read(FOUND));
}
