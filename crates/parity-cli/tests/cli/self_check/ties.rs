//! What `parity noise` proposes keeps every tie that legacy had.

use super::{RANDOM, pair};
use crate::project::Project;
use crate::traffic::http::Upstream;

impl Project {
    /// With the proposal pasted, under which the honest candidate matches and nothing more is proposed.
    #[track_caller]
    fn settled(self) -> Self {
        let proposal = self.noise(&["--runs", "3"]).exits(0).stdout;
        let project = self.pasting(&proposal);
        project.run().matches();
        assert_eq!(project.noise(&["--runs", "2"]).exits(0).stdout, "");
        project
    }
}

/// `$a`, `$b` and `$c` are one value of `draw`. The candidate must not draw another for any that the script has.
#[track_caller]
fn keeps_ties(draw: &str, script: &str, case: &str) {
    let whole = format!("id=$({draw}); a=$id; b=$id; c=$id\n{script}");
    let mut project = pair(&whole, &format!("{whole}\n# The rewrite")).case(case).settled();
    for place in ["a", "b", "c"].into_iter().filter(|place| script.contains(&format!("${place}"))) {
        project = project.catches(&format!(" {place}=$id"), &format!(" {place}=$({draw})"));
    }
}

const SHORT: &str = "shuf -i 100000-999999 -n 1";
const ROW: &str = r#"echo "{\"id\":\"$a\",\"location\":\"/orders/$b\"}"; echo "{\"id\":\"$c\"}" >row.json"#;

#[test]
fn one_uuid_in_a_field_a_string_and_a_file_is_not_three() {
    let legacy = format!("a=$(uuid); b=$a; c=$a; {ROW}");
    let project = pair(&legacy, &format!("c=$(uuid); b=$c; a=$c; {ROW}")).settled();
    let project = project.replacing("candidate", "b=$c; a=$c", "b=$(uuid); a=$(uuid)");
    project.run().exits(1).cases_are(&["diverged"]);
}

#[test]
fn ties_hold_in_json_whatever_the_identifier_looks_like() {
    for draw in ["uuid", "hex", SHORT] {
        keeps_ties(draw, ROW, "");
    }
    keeps_ties(SHORT, r#"echo "{\"ticket\":$a,\"copy\":$b,\"job_id\":\"job-$c\"}""#, "");
}

#[test]
fn ties_hold_in_text_csv_and_the_names_of_files() {
    for draw in ["uuid", "hex", SHORT] {
        keeps_ties(
            draw,
            r#"echo "made job $a"; printf 'owner,n\n%s,1\n' $b >jobs.csv; echo done >log-$c.txt"#,
            "",
        );
    }
    keeps_ties("hex", "mkdir -p job-$a job-$b; echo 1 >job-$a/in; echo 2 >job-$b/out", "");
}

#[test]
fn ties_hold_beside_other_noise_and_where_the_order_moves() {
    keeps_ties(SHORT, r#"echo "[$(now) $a $(hex)] started"; echo "stopped $b" >&2"#, "");
    keeps_ties(
        "hex",
        r#"{ echo "won $a"; for n in $(seq 9); do echo "tried $n by $(hex)"; done; } | shuf; echo $b >winner"#,
        "",
    );
    keeps_ties("uuid", r#"echo "{\"id\":\"$a\",\"text\":\"$(seq $(shuf -i 1-900 -n 1) | xargs) $b\"}""#, "");
}

#[test]
fn a_tie_to_a_rule_that_is_there_already_is_kept() {
    let script = r#"echo "{\"id\":$a}"; echo "made $b" >&2"#;
    keeps_ties(SHORT, script, "as: json\nrules: [rename: $.id]");

    let script = format!("a=$(uuid); b=$a; c=$a; {ROW}");
    let followed = pair(&script, "").case("as: json\nrules: [rename: $.id]");
    followed.noise(&[]).exits(0).says("nothing varied");
}

#[test]
fn ties_hold_in_recorded_requests() {
    let script = format!(
        r#"{RANDOM}id=$(uuid); echo "made $id"; ask POST /orders "{{\"key\":\"$id\"}}" content-type=application/json; ask GET /orders/$id"#
    );
    let upstream = Upstream::fine();
    let project = upstream.pair(&script, &format!("{script} # Again"));
    project.record();
    project.settled().catches("orders/$id", "orders/$(uuid)").catches(r#":\"$id"#, r#":\"$(uuid)"#);
}

#[test]
fn equal_times_and_durations_are_no_tie() {
    let script = r#"n=$(number); t=$(now); s=$(date +%s); echo "took ${n}ms at $t, or $s"; echo "{\"elapsed\":$n,\"at\":\"$t\",\"when\":$s}" >out.json"#;
    let proposal = pair(script, "").noise(&[]).exits(0).stdout;
    assert!(proposal.contains("<N>ms") && !proposal.contains("ids:"), "{proposal}");
}

#[test]
fn a_tie_that_no_rule_keeps_is_unexplained() {
    let script = r#"for n in $(seq 12); do echo "$(uuid) $n"; done | tee all | cut -d' ' -f1 | sort"#;
    pair(script, "").noise(&[]).exits(3).says("do not correspond");
}

#[test]
fn a_tie_inside_a_longer_word_is_not_cut_in_silence() {
    for script in [
        r#"a=$(hex); echo "{\"id\":\"$a\"}"; echo x >run$a.txt"#,
        r#"a=$(shuf -i 100000-999999 -n 1); echo "{\"id\":$a,\"ref\":\"INV$a\"}""#,
        r#"a=$(uuid); echo "{\"id\":\"$a\",\"url\":\"/?q=%22$a%22\"}""#,
    ] {
        pair(script, script).noise(&["--runs", "3"]).exits(3).says("legacy repeats `");
    }
}

#[test]
fn reading_text_as_rows_keeps_its_line_ends() {
    for script in
        [r#"printf "id,n\r\n$(uuid),a\r\n$(uuid),b\r\n" >o.csv"#, r#"seq 30 | shuf | sed 's/$/\r/'"#]
    {
        pair(script, script)
            .settled()
            .replacing("candidate", r"\r", "")
            .run()
            .exits(1)
            .mentions("/cases/0/differences/*/legacy", "end with CRLF");
    }
}
