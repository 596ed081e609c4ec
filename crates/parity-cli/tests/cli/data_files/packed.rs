//! Gzip and zstd under a format, and what the hints, `noise`, the audit and `freeze` make of packed files.

use parity_diff::Packing;

use super::is_damaged;
use crate::project::Project;

const TABLE: &str = "id,total\n1,5\n2,7\n";
/// Gzip stores the file's time, which is here the number of the process.
const EXPORT: &str =
    r#"printf 'id,total\n1,5\n2,7\n' >out.csv; touch -d "@$$" out.csv; gzip out.csv; touch out.csv.gz"#;

#[test]
fn packing_does_not_count_and_damage_does() {
    let [gzip, zstd] = [Packing::Gzip, Packing::Zstd].map(|it| it.pack(TABLE.as_bytes()).unwrap());
    let mut flipped = gzip.clone();
    flipped[gzip.len() - 6] ^= 1;
    let project = (Project::empty().file("plain", TABLE).file("gz", &gzip).file("zst", &zstd))
        .file("padded", [&gzip[..], &[0; 100]].concat())
        .file("more-gz", [gzip.clone(), Packing::Gzip.pack(b"3,9\n").unwrap()].concat())
        .file("more-zst", [zstd.clone(), Packing::Zstd.pack(b"3,9\n").unwrap()].concat())
        .file("cut-gz", &gzip[..gzip.len() - 4])
        .file("cut-zst", &zstd[..zstd.len() - 1])
        .file("flipped", flipped)
        .file("followed", [&gzip[..], b"3,9\n"].concat());
    for other in ["plain", "zst", "padded"] {
        project.diff_as("csv", "gz", other).exits(0);
    }
    for longer in ["more-gz", "more-zst"] {
        project.diff_as("csv", "gz", longer).differs_at(&["gz $[2]"]);
    }
    for damaged in ["cut-gz", "cut-zst", "flipped", "followed"] {
        is_damaged(&project, "csv", ["gz", damaged], "damaged");
    }
    project.diff_as("text", "gz", "plain").exits(1);
}

#[test]
fn an_output_must_be_packed_as_legacy_s_is() {
    Project::pair(EXPORT, r"printf 'id,total\n1,5\n2,7\n' >out.csv.gz")
        .case("compare: [{ target: 'fs:out.csv.gz', as: csv }]")
        .run()
        .differs(&["fs:out.csv.gz $ changed: packed with gzip | not packed"]);
    Project::pair("echo id >out.csv; echo 1 >>out.csv", "(echo id; echo 1) | gzip >out.csv")
        .case("compare: [{ target: 'fs:out.csv', as: csv }]")
        .run()
        .differs(&["fs:out.csv $ changed: not packed | packed with gzip"]);
    Project::pair("echo [1] | gzip", "echo [1]")
        .case("compare: [{ target: stdout, as: json }]")
        .run()
        .differs(&["stdout $ changed: packed with gzip | not packed"]);
    Project::pair("echo 1 | gzip >out.dat", "echo 1 >out.dat")
        .case("compare: [{ target: 'fs:out.dat', as: lines }]")
        .run()
        .differs(&["fs:out.dat $ changed: packed with gzip | not packed"]);
    Project::pair("echo 1 | gzip >a.gz; echo 2 | gzip >b.gz", "echo 1 >a.gz; echo 2 >b.gz")
        .case("compare: [{ target: 'fs:*.gz', as: jsonl, merge: true }]")
        .run()
        .differs(&["fs:*.gz $ changed: packed with gzip | not packed"]);
    let as_archive = "compare: [{ target: 'fs:a.tar', as: archive }]";
    let tar = |flag| format!("echo 1 >one; tar c{flag}f a.tar one");
    Project::pair(&tar(""), &tar("z")).case(as_archive).run().matches();
    Project::pair(&tar(""), r"(printf 'PK\005\006'; head -c 18 /dev/zero) >a.tar")
        .case(as_archive)
        .run()
        .exits(1)
        .mentions("/cases/0/differences/*/candidate", "a zip archive");
}

#[test]
fn what_unpacks_past_the_limit_is_refused() {
    let bomb = Packing::Zstd.pack(&[b' '; 1 << 20]).unwrap().repeat(300);
    Project::empty()
        .file("a", bomb)
        .diff_as("json", "a", "a")
        .exits(3)
        .mentions("/error", "limit of 256 MiB");
}

#[test]
fn a_difference_in_bytes_says_how_the_content_compares() {
    let project = Project::pair(EXPORT, EXPORT).config("reruns: 0");
    project.run().exits(1).notes("fs:out.csv.gz", "their content is equal `as: csv`").hints("`as: csv`");
    let project = project.script("candidate", &EXPORT.replace('7', "8"));
    project
        .run()
        .exits(1)
        .notes("fs:out.csv.gz", "`as: csv` shows that their content differs too at `$[1].total`");
}

#[test]
fn noise_proposes_the_format_and_rules_for_what_varies_inside() {
    let script = EXPORT.replace(r"\n1,5\n2,7\n'", r",run\n1,5,%s\n' $(date +%s%N)");
    let project = Project::twins(&script);
    let proposal = project.finish(&mut project.command(&["noise"])).says("as: csv").says("$[*].run").stdout;
    let project = project.config(&proposal);
    project.run().matches();
    project
        .script("candidate", &script.replace("1,5", "1,6"))
        .run()
        .exits(1)
        .differs_in("fs:out.csv.gz $[0].total");
}

#[test]
fn the_audit_changes_what_is_packed_and_not_the_packing() {
    for (script, target) in [
        (EXPORT, "target: 'fs:out.csv.gz', as: csv"),
        (
            r"printf 'id,total\nx,5\n' >a.csv; tar czf a.tgz a.csv",
            "target: 'fs:a.tgz', as: { archive: { a.csv: csv } }",
        ),
    ] {
        let project =
            Project::twins(script).case(&format!("compare: [{{ {target}, rules: [ignore: $..total] }}]"));
        let run = project.finish(&mut project.command(&["audit", "--mutations", "200"]));
        run.reports("/audit/blind_spots/*/cause/kind", "rule");
    }
}

#[test]
fn a_packed_file_is_frozen_unless_it_holds_a_secret() {
    let case = "compare: [{ target: 'fs:out.csv.gz', as: csv }]";
    let project = Project::twins(EXPORT).case(case);
    project.finish(&mut project.command(&["freeze"])).exits(0);
    let project = project.script("legacy", "exit 9");
    project.run().matches();
    project
        .script("candidate", &EXPORT.replace('7', "8"))
        .run()
        .exits(1)
        .differs_in("fs:out.csv.gz $[1].total");

    let project = Project::twins(r#"printf 'id\n%s\n' "$API_TOKEN" | gzip >out.csv.gz"#).case(case);
    let run = project.finish(project.command(&["freeze"]).env("API_TOKEN", "made-up-9f8e7d6c5b4a"));
    run.exits(3).says("holds a secret");
    let project = Project::twins(r#"echo "$API_TOKEN" | gzip >a.gz; tar cf a.tar a.gz; rm a.gz"#);
    let run = project.finish(project.command(&["freeze"]).env("API_TOKEN", "made-up-9f8e7d6c5b4a"));
    run.exits(3).says("holds a secret");
}

#[test]
fn fixed_width_records_that_hold_the_sandbox_s_path_are_not_frozen() {
    let case = "compare: [stdout, { target: 'fs:a', as: { fixed: [{ name: path, width: 300 }] } }]";
    for (script, code) in [(r#"printf '%-300s\n' "$PWD" >a"#, 3), (r"pwd; printf '%-300s\n' x >a", 0)] {
        let project = Project::twins(script).case(case);
        project.finish(&mut project.command(&["freeze"])).exits(code);
    }
}
