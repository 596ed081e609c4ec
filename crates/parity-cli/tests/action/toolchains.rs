//! What the action says when its container lacks something that the runner has.

use std::process::Command;

use crate::job::{CONFIG, FAITHFUL, Job, config_with_step, output_of};
use crate::step::assert_has;

const IMAGE: &str = "give the step an";
const RUNNER: &str = "mode: install";

fn comment_on(config: &str, code: i32) -> String {
    let job = Job::on_base(&[FAITHFUL, ("parity.yaml", config)]);
    job.action().run().exits(code);
    job.github.only_comment()
}

#[test]
fn a_step_is_told_what_it_lacks_and_both_ways_out() {
    for (step, code) in
        [("no-such-tool | cat", 3), ("env no-such-tool", 3), ("sh -c no-such-tool || exit 2", 1)]
    {
        let comment = comment_on(&config_with_step(step), code);
        ["no-such-tool", "was not found", IMAGE, RUNNER].iter().for_each(|text| assert_has(&comment, text));
    }
    assert!(!comment_on(&config_with_step("cat no-such-file"), 1).contains(RUNNER));
}

#[test]
fn a_side_and_its_build_are_sent_to_the_runner() {
    for (own, other) in [
        ("[sh, ./candidate.sh]", "[no-such-tool]"),
        ("[sh, ./candidate.sh]", "[sh, ./candidate.sh], build: no-such-tool"),
        ("[sh, ./legacy.sh]", "[env, no-such-tool]"),
    ] {
        let comment = comment_on(&CONFIG.replace(own, other), 3);
        assert!(comment.contains(RUNNER) && !comment.contains(IMAGE), "{comment}");
    }
}

#[test]
fn a_program_that_was_built_against_a_newer_library_proves_nothing() {
    let config =
        CONFIG.replace("[sh, ./legacy.sh]", "./.parity/old").replace("[sh, ./candidate.sh]", "./.parity/new");
    let job = Job::on_base(&[FAITHFUL, ("parity.yaml", &config)]);
    let build = r#"mkdir -p .parity && cd .parity
        library() { echo "$1 { f; };" >map; echo 'int f(void) { return 0; }' | cc -shared -Wl,--version-script=map -o libf.so -xc -; }
        library NEW_2
        for side in old new; do echo "int f(void), $side; int main(void) { return f(); }" | cc -o $side -xc - -L. -lf -Wl,-rpath,"$PWD"; done
        library OLD_1"#;
    output_of(Command::new("sh").args(["-ec", build]).current_dir(&job.workspace));
    job.action().run().exits(3);
    let report = job.github.page_json("parity/pr/7/report.json");
    assert_eq!(report["cases"][0]["status"], "error");
    ["`NEW_2` was not found", RUNNER]
        .iter()
        .for_each(|it| assert_has(&report["cases"][0]["reason"].to_string(), it));
}
