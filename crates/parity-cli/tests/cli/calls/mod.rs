//! `calls`: one process of each side answers a file of calls, and each call is a case.

mod commands;
mod faults;
mod loading;

use crate::project::{Project, Run};

const CASE: &str = "calls: calls.jsonl\nkey: n";
/// It counts the calls that it has answered, which only a process that lives on can do.
const COUNT: &str = r#"i=$((i + 1)); echo "{\"n\": $n, \"count\": $i}""#;
const DOUBLE: &str = r#"echo "{\"twice\": $((n * 2))}""#;

/// A driver that runs `body` for each call, with the call's number in `$n`.
fn driver(body: &str) -> String {
    format!("while read -r line; do n=${{line#*: }}; n=${{n%\\}}}}\n{body}\ndone")
}

/// It doubles, after it has run `deed` on call 2.
fn on_the_second(deed: &str) -> String {
    driver(&format!("if [ $n = 2 ]; then {deed}; fi; {DOUBLE}"))
}

fn calls(count: usize) -> String {
    (1..=count).map(|number| format!("{{\"n\": {number}}}\n")).collect()
}

fn library(legacy: &str, candidate: &str) -> Project {
    Project::pair(legacy, candidate).file("calls.jsonl", calls(4)).case(CASE)
}

impl Project {
    fn with_calls(self, more: &str) -> Self {
        self.case(&format!("{CASE}\n{more}"))
    }
}

impl Run {
    /// Asserts the status of the second of four calls, and that the others matched.
    #[track_caller]
    fn blames_the_second(self, status: &str) -> Self {
        self.cases_are(&["matched", status, "matched", "matched"])
    }
}

#[test]
fn each_side_starts_once_and_each_call_is_a_case() {
    let start = |body| format!("echo started >>\"$PROJECT_ROOT/starts\"\n{}", driver(body));
    let reordered = r#"i=$((i + 1)); echo "{\"count\":$i,\"n\":$((n == 3 ? 0 : n))}""#;
    let project = library(&start(COUNT), &start(reordered)).open_to_sides();
    let run =
        project.run_with(&["--jobs", "4"]).exits(1).cases_are(&["matched", "matched", "diverged", "matched"]);
    let run = run.reports("/cases/2/id", "t/only[3]").differs_in("stdout $.n");
    run.reports("/cases/2/input/stdin", "{\"n\": 3}\n").reports("/layers/0/cases/matched", 3);
    assert_eq!(project.read("starts"), "started\nstarted\n");
}

#[test]
fn rules_and_assertions_apply_to_each_reply() {
    let project = library(&driver(COUNT), &driver(r#"echo "{\"n\": $n, \"count\": 0}""#));
    let project = project.with_calls("rules: [ignore: $.count]");
    project.run().exits(0).cases_are(&["matched"; 4]);
    let project = project.with_calls("rules: [ignore: $.count]\nexpect: { stdout: { lacks: '\"n\": 2' } }");
    project.run().exits(1).blames_the_second("diverged");
}

#[test]
fn a_reply_that_is_not_json_is_compared_as_text() {
    let project = library(&driver("echo got $n"), &driver("[ $n = 2 ] && echo got NaN || echo got $n"));
    project.run().exits(1).blames_the_second("diverged");
}

#[test]
fn what_a_call_logs_is_its_own_however_long_it_is() {
    let noisy = on_the_second("perl -e 'print STDERR \"x\" x 200000'");
    library(&driver(DOUBLE), &noisy).run().exits(1).blames_the_second("diverged").differs_in("stderr");
    library(&noisy, &noisy).run().exits(0);
}

#[test]
fn a_call_and_a_reply_may_be_longer_than_a_pipe() {
    let long = format!("{{\"n\": 1, \"text\": \"{}\"}}\n{{\"n\": 2}}\n", "x".repeat(300_000));
    let project = library("cat", "perl -pe '$| = 1; s/x\"/y\"/'").file("calls.jsonl", long);
    project.run().exits(1).cases_are(&["diverged", "matched"]).differs_in("stdout $.text");
}

#[test]
fn the_last_call_answers_for_how_the_process_ends_and_for_its_files() {
    let sound = driver(DOUBLE);
    for (candidate, place) in [
        (format!("{sound}\nexit 3"), "exit_code"),
        (format!("{sound}\necho bye >&2"), "stderr"),
        (on_the_second("echo x >left"), "fs:left"),
        (on_the_second("(echo x >\"$PROJECT_ROOT/left\") 2>/dev/null"), "effects $.refused_writes"),
    ] {
        let run = library(&sound, &candidate).run().exits(1).differs_in(place);
        run.cases_are(&["matched", "matched", "matched", "diverged"]);
    }
}

#[test]
fn a_file_that_later_calls_overwrite_is_compared_after_each() {
    for write in ["echo $m >out", "mkdir -p a/b; echo $m >new; mv new a/b/out", "rm -f out*; echo $m >out$n"]
    {
        let writer = |number: &str| driver(&format!("m={number}; {write}; {DOUBLE}"));
        let project = library(&writer("$n"), &writer("$((n == 2 ? 7 : n))"));
        project.run().exits(1).blames_the_second("diverged");
        project.run_with(&["--case", "t/only[2]"]).exits(1);
        project.finish(&mut project.command(&["freeze"])).exits(0);
        project.run().exits(1).blames_the_second("diverged");
        project.script("candidate", &writer("$n")).run().exits(0);
    }
}

#[test]
fn a_file_that_grows_at_first_counts_once_it_is_overwritten() {
    let writer = |second| {
        driver(&format!(
            "case $n in 1) printf 1 ;; 2) printf {second} ;; 3) printf 123 ;; esac >out; {DOUBLE}"
        ))
    };
    let project = library(&writer("12"), &writer("123"));
    project.run().exits(1).cases_are(&["matched", "diverged", "diverged", "matched"]);
    project.run_with(&["--case", "t/only[2]"]).exits(1);
}

#[test]
fn a_log_may_be_closed_after_each_call_or_kept_open() {
    let kept_open = format!("exec 3>log\n{}", driver(&format!("echo $n >&3; {DOUBLE}")));
    library(&driver(&format!("echo $n >>log; {DOUBLE}")), &kept_open).run().exits(0);
}

#[test]
fn a_driver_that_ends_quietly_after_a_reply_has_not_gone_on() {
    let quitting = on_the_second(&format!("{DOUBLE}; exit 0"));
    library(&driver(DOUBLE), &quitting).run().exits(1).blames_the_second("diverged");
    library(&quitting, &quitting).run().exits(3).blames_the_second("error").has_reason("must go on");
}

#[test]
fn one_call_among_many_is_blamed_alone() {
    let sound = driver(DOUBLE);
    for deed in ["n=0", "echo oh >&2", "exit 3", "sleep 60", "echo 1 >out; elif [ $n = 3 ]; then rm out"] {
        let project = library(&sound, &on_the_second(deed)).file("calls.jsonl", calls(250));
        let run = project.with_calls("timeout: 2s").run().exits(1);
        run.reports("/cases/1/status", "diverged").reports("/layers/0/cases/matched", 249);
    }
}

#[test]
fn fixtures_setup_and_each_reach_the_process() {
    let reader = driver("echo \"[$n, $(cat laid), $(cat made), $A]\"");
    let project = library(&reader, &reader);
    let fields = "files: { laid: '1' }\nsetup: echo 2 >made\neach: { env: { A: [3, 4] } }\nexpect: { stdout: { contains: ', 1, 2, ' } }";
    project
        .with_calls(fields)
        .run()
        .exits(0)
        .cases_are(&["matched"; 8])
        .reports("/cases/7/id", "t/only[A=4][4]");
}
