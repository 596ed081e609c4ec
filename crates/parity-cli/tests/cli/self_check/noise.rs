//! `parity noise` proposes narrow rules, which work when they are pasted.

use super::{RANDOM, pair};
use crate::project::Project;

const PATTERNS: &str = "/adjust/*/rules/*/match";

/// Asserts the proposal, less its comments and reasons, and that the script matches itself once that is pasted.
#[track_caller]
fn explained(project: Project, expected: &str) -> Project {
    let proposal = project.noise(&["--runs", "3"]).exits(0).stdout;
    let lines = proposal.lines().skip(2).filter(|line| !line.contains("# Hid") && !line.contains("reason:"));
    assert_eq!(lines.map(|line| line.trim().to_owned() + "\n").collect::<String>(), expected.trim_start());
    let project = project.pasting(&proposal);
    project.run().exits(0);
    project
}

fn twins(script: &str) -> Project {
    pair(script, script)
}

#[test]
fn a_steady_legacy_needs_no_rule_and_no_candidate() {
    let project = twins("echo same").replacing("parity.yaml", "candidate: { command: ./candidate }\n", "");
    let run = project.noise(&[]).exits(0).says("nothing varied");
    assert_eq!(run.stdout, "");
    assert!(!project.path(".parity").exists());
}

#[test]
fn identifiers_are_renamed_values_are_masked_and_only_a_fickle_field_is_ignored() {
    let script = r#"id=$(uuid)
printf '{"id":"%s","at":"%s","size":%s,"total":7}\n' $id $(now) $(number)
printf '{"id":"%s","parent":"%s"}\n' $(uuid) $id"#;
    let expected = "
- target: stdout
as: jsonl
rules:
- mask: $[*].at
like: timestamp
- rename:
- $[*].id
- $[*].parent
- mask: $[*].size
like: number
";
    explained(twins(script), expected)
        .catches("$(uuid) $id", "$(uuid) $(uuid)")
        .catches("$(now)", "soon")
        .catches(r#""total":7"#, r#""total":8"#);

    let fickle = r#"echo x >>"$PROJECT_ROOT/runs"; [ $(($(wc -l <"$PROJECT_ROOT/runs") % 2)) = 0 ] && more=',"cached":true'
echo "{\"total\":7$more}""#;
    explained(twins(fickle).open_to_sides(), "- target: stdout\nas: json\nrules:\n- ignore: $.cached\n");
}

#[test]
fn a_rule_reaches_only_the_kind_of_item_that_varies() {
    let script = r#"printf '[{"type":"load","value":%s},{"type":"total","value":7}]' $(number)"#;
    let expected = "- target: stdout\nas: json\nrules:\n- mask: $[?@.type=='load'].value\nlike: number\n";
    explained(twins(script), expected).catches(":7", ":8");
}

#[test]
fn a_pattern_takes_just_the_part_of_a_line_that_varies() {
    let script =
        r#"echo "copied 12 files, took $(number)ms (limit 500ms)"; echo "session $(hex) costs \$5" >&2"#;
    let expected = r"
- target: stderr
rules:
- match: ^session [0-9a-f]{12}\b
replace: session <ID:${#}>
- target: stdout
rules:
- match: \btook [0-9]+ms\b
replace: took <N>ms
";
    explained(twins(script), expected).catches("12 files", "13 files").catches("500ms", "50ms");
}

#[test]
fn a_pattern_grows_until_it_leaves_steady_numbers_alone() {
    let script =
        r#"echo "free bytes $(number)"; echo "used bytes 42"; echo "born 1999-12-31T23:59:59Z, seen $(now)""#;
    let project = twins(script);
    let proposal = project.noise(&["--runs", "2"]).exits(0).reports(PATTERNS, "^free bytes [0-9]+$").stdout;
    let project = project.pasting(&proposal);
    project.run().matches();
    project.catches("42", "43").catches("1999", "1998");
}

#[test]
fn a_clock_that_counts_seconds_is_seen_to_tick() {
    explained(twins("date '+started %F %T'"), "- target: stdout\nrules:\n- use: timestamps\n");
}

#[test]
fn order_is_let_go_only_where_it_moved() {
    let script = r#"list() { seq 9 | $1 | paste -sd,; }; echo "{\"found\":[$(list ${1:-cat})],\"ranks\":[$(list cat)]}""#;
    let project = twins(script).cases("cases: [{ name: racy, argv: [shuf] }, { name: calm }]");
    let expected = "- target: stdout\ncases:\n- t/racy\nas: json\nrules:\n- unordered: $.found\n";
    explained(project, expected).catches("list cat", "list tac").catches("1:-cat", "1:-tac");

    let lines = r#"seq 9 | shuf | while read n; do echo "worker $n took $(number)ms"; done"#;
    let expected = "- target: stdout\nas: lines\nrules:\n- match: \\btook [0-9]+ms$\nreplace: took <N>ms\n- unordered: $\n- use: exact-line-ends\n";
    explained(twins(lines), expected).catches("seq 9", "seq 2 10");
}

#[test]
fn events_of_workers_are_interleaved_and_not_unordered() {
    let script = r#"for w in a a a b b b c c c d d d; do echo $w; done | shuf | while read w; do
  eval "n=\$((n$w += 1))"; echo "{\"worker\":\"$w\",\"step\":\"$(echo open work close | cut -d' ' -f$n)\"}"
done"#;
    let expected = "- target: stdout\nas: jsonl\nrules:\n- interleaved: $\nby: worker\n";
    explained(twins(script), expected).catches("open work", "work open");
}

#[test]
fn files_with_random_names_pair_and_each_that_varies_gets_its_own_target() {
    let script = r#"d=job-$(hex); mkdir $d; printf 'name,bytes\na,%s\n' $(number) >$d/sizes.csv; echo 'a,1' >$d/notes.txt"#;
    let expected = r"
- target: files
rules:
- match: ^job-[0-9a-f]{12}\b
replace: job-<ID>
at: names
ids: id1
- target: fs:job-*/sizes.csv
as: csv
rules:
- mask: $[*].bytes
like: number
- use: exact-line-ends
";
    explained(twins(script), expected).catches("a,1", "a,2").catches("sizes.csv", "size.csv");
}

#[test]
fn rules_that_are_there_already_are_not_proposed_again() {
    let project = twins(r#"echo "$(uuid) pid $(number)""#).case("rules: [use: uuids]");
    let project = explained(project, "- target: stdout\nrules:\n- match: \\bpid [0-9]+$\nreplace: pid <N>\n");
    assert_eq!(project.noise(&[]).exits(0).stdout, "");
}

#[test]
fn each_rule_says_what_it_hid_and_a_filtered_run_names_its_cases() {
    let project = twins("echo pid $(number)").cases("cases: [{ name: a }, { name: b }]");
    project.noise(&["--runs", "4"]).exits(0).says("# Hid 6 differences in 2 cases");
    project.noise(&["--case", "a"]).exits(0).reports("/adjust/0/cases", ["t/a"]);
}

#[test]
fn what_no_rule_explains_is_said_and_is_not_a_success() {
    let script = r#"echo x >>"$PROJECT_ROOT/runs"; n=$(wc -l <"$PROJECT_ROOT/runs"); echo "pid $(number)"; [ $n = 2 ] && echo 'disk is slow'; exit $((n % 2))"#;
    let run =
        twins(script).open_to_sides().noise(&[]).exits(3).says("what varies in 1 case is not explained");
    assert!(run.stdout.contains("replace: pid <N>") && !run.stdout.contains("slow"), "{}", run.stdout);
    assert!(run.stderr.contains("+ disk is slow") && run.stderr.contains("exit_code"), "{}", run.stderr);
}

#[test]
fn a_legacy_that_cannot_run_proves_nothing() {
    twins("./absent").noise(&[]).exits(3).says("legacy exited 127").says("no case ran");
    twins("").noise(&["--runs", "1"]).exits(2);
}

#[test]
fn secrets_and_control_characters_stay_out_of_the_proposal() {
    let script = format!(r#"{RANDOM}printf '\033[1m%s %s\n' "$TOKEN" $(number)"#);
    let project = Project::twins(&script).config("secrets: [TOKEN]");
    let run = project.finish(project.command(&["noise"]).env("TOKEN", "hunter2hunter2")).exits(0);
    assert!(run.stdout.contains("match:"), "{}", run.stdout);
    assert!(!run.stdout.contains("hunter2") && !run.stdout.contains('\x1b'), "{}", run.stdout);
    let project = project.pasting(&run.stdout);
    project.finish(project.command(&["run", "--no-book"]).env("TOKEN", "hunter2hunter2")).matches();
}

#[test]
fn a_duration_spares_one_with_another_label_and_a_signed_number_is_a_number() {
    twins("echo retry in 30s; echo done in $(number)s")
        .noise(&[])
        .exits(0)
        .reports(PATTERNS, "^done in [0-9]+s$");
    let signed = twins("echo delta $((4 - 3 * $(cat tmp/turn))) left").case(super::flaky::COUNT);
    signed.noise(&[]).exits(0).mentions(PATTERNS, "^delta -?[0-9]+");
}

#[test]
fn no_pattern_is_proposed_for_bytes() {
    // Each byte of this time is a letter, as those of a real one sometimes are.
    let gzip =
        r#"echo report >r; touch -d @$((0x61616161 + $(number) % 20 * 256 + $(cat tmp/turn))) r; gzip r"#;
    let run = twins(gzip).case(super::flaky::COUNT).noise(&[]).exits(0).reports("/adjust/0/as", "lines");
    assert!(!run.stdout.contains("match:"), "{}", run.stdout);
    for script in [r"printf '\0\1 build %s \377' $(hex)", r"printf '\211\2 build %s\n' $(hex) >a.bin"] {
        let run = twins(script).case(super::flaky::COUNT).noise(&[]).exits(3).says("is not explained");
        assert!(!run.stdout.contains("match:"), "{}", run.stdout);
    }
    twins(r"printf 'caf\351 build %s\n' $(hex)").noise(&[]).exits(0).mentions(PATTERNS, "[0-9a-f]");
}

#[test]
fn a_time_of_another_day_is_not_masked_with_those_of_the_clock() {
    let script = r#"printf '[{"type":"born","at":"1999-12-31T23:59:59Z"},{"type":"seen","at":"%s"}]' $(now)"#;
    let expected = "- target: stdout\nas: json\nrules:\n- mask: $[?@.type=='seen'].at\nlike: timestamp\n";
    explained(twins(script), expected).catches("1999", "1998");
}
