//! What counts as a find, and what a search proves.

use rustix::process::{Pid, Signal, kill_process};

use super::FOUND;
use crate::project::{Project, column, eventually};
use crate::traffic::http::Upstream;

const SEARCH: &str = "/layers/1/steps/0/exploration";

/// It takes the flags `-a` to `-e`, and `branches` says what it does with them.
fn with_flags(branches: &str) -> String {
    format!(
        "case \"$*\" in --help) echo 'usage: x [-a] [-b] [-c] [-d] [-e]';; {branches} *) echo fine;; esac"
    )
}

fn flagged(legacy: &str, candidate: &str) -> Project {
    Project::pair(&with_flags(legacy), &with_flags(candidate)).exploring(40, "").case("vary: [argv]")
}

#[test]
fn finds_are_ranked_and_what_breaks_legacy_is_listed_apart() {
    let legacy = "-a) echo no >&2; exit 2;; -e) kill -SEGV $$;;";
    let candidate = "-a) echo never >&2; exit 2;; -b) exit 1;; -c) echo other;; -d) kill -SEGV $$;;";
    let run = flagged(legacy, candidate).finds();
    assert_eq!(column(&run.search()["finds"], "severity"), ["crash", "output", "rejection", "wording"]);
    assert_eq!(run.names(), ["d", "c", "b", "a"]);
    run.reports(&format!("{SEARCH}/legacy_failures/0/input/argv"), ["-e"]);
    flagged("-e) kill -SEGV $$;;", "").finds_nothing();
}

#[test]
fn two_bugs_with_one_cause_are_both_reported_if_they_need_other_flags() {
    let candidate = "'-a 1'|'-b 1') echo 1;; -[ab]' '[2-9]) echo 2;;";
    let program = |branches: &str| {
        format!("case \"$*\" in --help) echo 'usage: x [-a N] [-b N]';; {branches} *) echo 1;; esac")
    };
    let project = Project::pair(&program(""), &program(candidate)).exploring(100, "");
    let run = project
        .cases("defaults: { vary: [argv] }\ncases: [{ name: a, argv: [-a, 1] }, { name: b, argv: [-b, 1] }]")
        .finds();
    let mut flags: Vec<_> = run.finds().iter().map(|it| it["case"]["input"]["argv"][0].as_str()).collect();
    flags.sort_unstable();
    assert_eq!(flags, [Some("-a"), Some("-b")]);
}

#[test]
fn what_an_input_has_by_chance_makes_no_further_case() {
    let program = |answer: &str| format!("grep -qs -e '<&>' -- \"$1\" && echo {answer}; echo end");
    let project = Project::pair(&program("old"), &program("new")).exploring(200, "");
    let run =
        project.case("vary: [argv, files]\nargv: [in.txt]\nfiles: { in.txt: \"a 1\\nb 2\\n\" }").finds();
    assert_eq!(run.names(), ["only-with-other-content"]);
}

#[test]
fn a_hang_is_a_find_only_in_the_candidate() {
    flagged("", "-a) sleep 300;;").finds().reports(&format!("{SEARCH}/finds/0/title"), "the candidate hangs");
    flagged("-a) sleep 300;;", "")
        .finds_nothing()
        .reports(&format!("{SEARCH}/legacy_failures/0/how"), "hung");
}

#[test]
fn a_candidate_that_falls_back_on_legacy_is_found_out() {
    let project = flagged("", "-a) exec \"${0%/*}/legacy\" -a;;");
    project.run().exits(1).mentions(&format!("{SEARCH}/finds/0/title"), "legacy's file");
}

#[test]
fn where_legacy_differs_from_itself_nothing_is_found() {
    let noise = "-a) echo $$;; *-b*) od -An -N1 -tu1 /dev/urandom | awk '{ print $1 % 2 }';;";
    let run = flagged(noise, noise).finds_nothing();
    assert!(run.search()["unsteady"].as_u64() > Some(0));
    // Noise on stderr hides nothing on stdout.
    assert_eq!(flagged("-a) echo $$ >&2; echo a;;", "-a) echo $$ >&2; echo b;;").finds().finds().len(), 1);
}

#[test]
fn a_candidate_that_fails_only_at_times_is_found() {
    let at_times = "*-a*) [ $(od -An -N1 -tu1 /dev/urandom) -lt 100 ] && kill -SEGV $$; echo fine;;";
    let run = flagged("", at_times).exploring(150, "").run().exits(1);
    run.reports(&format!("{SEARCH}/finds/0/severity"), "crash")
        .mentions(&format!("{SEARCH}/finds/0/title"), "of 31 runs");
}

#[test]
fn a_search_is_no_pass_with_a_broken_case_or_with_sides_that_do_nothing() {
    let cases = "cases: [{ name: fine, argv: [a] }, { name: broken, candidate: { command: ./missing } }]";
    Project::twins("echo \"$1\" 2>&-")
        .cases(cases)
        .explore(&["--tries", "10"])
        .exits(3)
        .says("`t/broken` cannot be compared");
    Project::pair("exit 0", "true")
        .explore(&["--tries", "10"])
        .exits(3)
        .says("printed, wrote and requested nothing");
}

#[test]
fn a_short_search_reaches_every_case_or_says_how_many_it_did_not() {
    let cases: String =
        (0..20).map(|number| format!("\n- {{ name: c{number}, argv: [w{number}] }}")).collect();
    let project = Project::twins("echo \"$1\" 2>&-").cases(&format!("cases:{cases}"));
    assert_eq!(project.exploring(40, "").finds_nothing().search()["cases"], 20);
    let project = Project::twins("echo \"$1\" 2>&-").cases(&format!("cases:{cases}"));
    project.explore(&["--tries", "2"]).exits(0).says("10 cases, for which the search was too short");
}

#[test]
fn a_find_is_judged_by_its_seeds_rules_and_not_by_its_expect() {
    let project = Project::pair("echo \"$1 pid $$\" 2>&-", "echo \"$1 pid $$\" 2>&-").exploring(60, "");
    let run = project.case("argv: [a]\nrules: [{ match: 'pid \\d+', replace: pid }]\nexpect: { stdout: { contains: 'a pid' } }").finds_nothing();
    assert_eq!(run.search()["unsteady"], 0);
}

#[test]
fn a_waived_form_is_not_reported_again_and_a_waived_value_covers_only_itself() {
    let waived = |legacy: &str, candidate: &str| {
        let project = Project::pair(legacy, candidate).exploring(60, "").case("vary: [argv]\nargv: ['1']");
        project.run().exits(1);
        project.finish(&mut project.command(&["accept", "--reason", "Meant"])).exits(0);
        project.run_with(&["--layer", "explore"])
    };
    let count = "n=${#1}; echo";
    let run =
        waived(&format!(r#"{count} "{{\"a\":$n,\"b\":2}}""#), &format!(r#"{count} "{{\"b\":2,\"a\":$n}}""#))
            .exits(0);
    assert!(run.search()["waived"].as_u64() > Some(20));
    let run = waived(&format!("{count} $n"), &format!("{count} $((n + 1))")).exits(1);
    assert!(run.finds().iter().all(|find| find["case"]["differences"][0]["legacy"] != "1\n"));
    // Two exit codes are the same two whatever their cause.
    waived("echo a", "echo a; exit 1").exits(1);
}

#[test]
fn a_case_that_diverges_itself_is_no_pass() {
    let lines: String = (0..110)
        .map(|it| format!("line {it} has some {} in it\\n", if it == 71 { "wo~rds" } else { "words" }))
        .collect();
    let project = Project::pair("cat", "tr -d '~'")
        .exploring(1, "")
        .case(&format!("vary: [stdin]\nstdin: \"{lines}\""));
    let run = project.run_with(&["--layer", "explore"]).exits(1);
    assert!(run.found_input()["bytes"].as_u64() <= Some(3), "{}", run.found_input());
    assert!(run.search()["shrinking_runs"].as_u64() < Some(100));
}

#[test]
fn a_search_that_shows_nothing_is_unproven() {
    let picky = "[ \"$* $(cat)\" = 'a b' ] && echo fine 2>/dev/null || exit 2";
    let project =
        Project::twins(picky).exploring(300, "").case("vary: [argv, conditions]\nargv: [a]\nstdin: b");
    project.run().exits(3).step_has_reason("rejected nearly every");
    project.explore(&["--tries", "300"]).exits(3);
    project.explore(&["--tries", "5", "--candidate", "./legacy"]).exits(3).says("the same program");
    project.explore(&["--tries", "5", "--legacy", "./absent"]).exits(3).says("could not start");
}

#[test]
fn the_result_does_not_depend_on_the_number_of_jobs() {
    let project =
        Project::pair("cat; echo \"$@\"", "tr -d '\\r\\377'; echo \"$*\" | tr -s ' '").exploring(200, "");
    let project = project.case("vary: [argv, stdin]\nargv: [a, '1']\nstdin: \"b 2\\nc\\n\"");
    let [one, many] = ["1", "5"].map(|jobs| {
        let run = project.explore(&["--tries", "200", "--jobs", jobs]).exits(1);
        let lines =
            run.stdout.lines().filter(|line| !line.contains("] explore") && !line.contains("| tries:"));
        (project.read(FOUND), Vec::from_iter(lines.map(str::to_owned)))
    });
    assert_eq!(one, many);
}

#[test]
fn an_interrupted_search_keeps_its_finds() {
    let log = "echo >>\"$PROJECT_ROOT/turns\"";
    let project = Project::pair("echo \"$1\"", "echo \"$1\" | tr -d x").file("turns", "");
    let project = project.case(&format!("argv: [ax]\nsetup: {log}"));
    let child = project.command(&["explore", "--for", "1h", "--jobs", "1"]).spawn().unwrap();
    eventually(|| project.read("turns").len() > 100);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    project.collect(child.wait_with_output().unwrap()).exits(130).says(FOUND);
    project.run_with(&[FOUND]).exits(1);
}

#[test]
fn a_seed_with_a_cassette_is_varied_while_its_requests_hit() {
    let upstream = Upstream::fine();
    let ask = "ask GET \"/item/${#1}\"";
    let project = upstream.pair(&format!("{ask}; cat"), &format!("{ask}; tr -d '\\r'"));
    let project = project.case("argv: [a]\nstdin: \"b\\n\"").recorded();
    project.explore(&["--tries", "80"]).exits(1);
    assert!(project.read(FOUND).contains("\\r"));
    let run = project.run_with(&[FOUND]).exits(1).differs_in("stdout");
    assert!(column(&run.report["cases"], "status").iter().all(|status| *status == "diverged"));
    assert_eq!(upstream.asked().len(), 1);
}
