//! A side with `image:`, and confinement inside the action's own container.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::process::Command;

use serde_json::{Value, json};

use super::{DEBIAN, action_image, in_container, make_base_images};
use crate::job::{CONFIG, FAITHFUL, Job, PARITY, output_of};
use crate::step::assert_has;

/// Both sides evaluate their first argument, and legacy does so in the image.
fn job(cases: &str) -> Job {
    make_base_images();
    let config = CONFIG
        .replace("./legacy.sh] }", &format!("./legacy.sh], image: {DEBIAN}, probe: '! command -v git' }}"))
        .replace("inventory:", "x-inventory:");
    let evaluates = "eval \"$1\"\n";
    Job::on_base(&[
        ("parity.yaml", &config),
        ("legacy.sh", evaluates),
        ("candidate.sh", evaluates),
        ("scenarios/greeting.yaml", cases),
    ])
}

fn run(job: &Job, flags: &[&str], code: i32) -> Value {
    let output = Command::new(PARITY)
        .args(["run", "--no-book"])
        .args(flags)
        .current_dir(&job.workspace)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(code), "{}", String::from_utf8_lossy(&output.stdout));
    report(job)
}

fn report(job: &Job) -> Value {
    serde_json::from_str(&job.read(".parity/report.json")).unwrap()
}

fn listener() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

/// A case that says whether it could write in the project, and whether it could reach the port.
fn attempts(port: u16) -> String {
    let script = format!(
        "(echo >$PROJECT_ROOT/out) 2>/dev/null && echo wrote; bash -c \"echo >/dev/tcp/127.0.0.1/{port}\" 2>/dev/null && echo reached; echo >f"
    );
    format!("cases:\n  - name: tries\n    argv: ['{script}']\n    expect: {{ denied: true }}\n")
}

#[test]
#[ignore = "needs Docker"]
fn every_kind_of_case_means_the_same_in_a_container() {
    let job = job(r#"cases:
  - { name: files, argv: ['cat a - >b; pwd; echo $HOME $X; mine; echo e >&2; exit 3'], stdin: { hex: ff }, cwd: sub,
      files: { sub/a: a, bin/mine: { text: "echo mine", executable: true } }, env: { X: "a b", PATH: "${SANDBOX_ROOT}/bin:${PATH}" } }
  - { name: pipeline, argv: [cat], pipeline: 'echo a | "$PROGRAM" | tr a b' }
  - { name: signal, argv: ['trap "echo bye; exit" TERM; echo up; while :; do sleep 0.1; done'], during: { wait_for: up, signal: TERM } }
  - { name: terminal, argv: ['printf "? "; read a; test -t 1 && echo $a$a'], during: { wait_for: "? ", keys: "y\r" } }
"#);
    let report = run(&job, &[], 0);
    let id = output_of(Command::new("docker").args(["image", "inspect", "--format={{.Id}}", DEBIAN]));
    assert_eq!(format!("sha256:{}", report["sides"]["legacy"]["sha256"].as_str().unwrap()), id.trim());
    assert_eq!(report["parity_rate"], 1.0);
}

#[test]
#[ignore = "needs Docker"]
fn the_container_confines_its_side_but_with_the_flag() {
    let (listener, port) = listener();
    let job = job(&attempts(port));
    assert_eq!(run(&job, &[], 0)["sides"]["legacy"]["confinement"]["by"], json!(["container"]));
    assert!(!job.workspace.join("out").exists());
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    run(&job, &["--allow-side-effects"], 0);
    assert!(job.workspace.join("out").exists() && listener.accept().is_ok() && listener.accept().is_ok());
}

#[test]
#[ignore = "needs Docker"]
fn a_side_in_a_container_has_no_capability() {
    let job = job(
        "cases:\n  - name: none\n    argv: ['grep -E \"^(CapPrm|CapEff|NoNewPrivs)\" /proc/self/status | tr -d \"0\\t\\n\"']\n    \
         expect: { stdout: { contains: 'CapPrm:CapEff:NoNewPrivs:1' } }\n",
    );
    assert_eq!(run(&job, &[], 0)["sides"]["legacy"]["confinement"]["capabilities"], true);
}

#[test]
#[ignore = "needs Docker"]
fn a_timeout_or_an_absent_program_is_an_error_and_leaves_no_container() {
    let job = job(
        "cases:\n  - { name: hangs, argv: ['trap \"\" TERM; sleep 300'], timeout: 5 }\n  - { name: absent, legacy: { command: git } }\n",
    );
    let report = run(&job, &[], 3).to_string();
    assert_has(&report, "ran past the timeout");
    assert_has(&report, "legacy's container could not start");
    let mounts =
        output_of(Command::new("docker").args(["ps", "--all", "--no-trunc", "--format={{.Mounts}}"]));
    assert!(!mounts.contains(job.workspace.to_str().unwrap()), "{mounts}");
}

#[test]
#[ignore = "needs Docker"]
fn inside_the_action_one_side_is_a_sibling_and_the_kernel_confines_the_other() {
    let (listener, port) = listener();
    let job = job(&attempts(port));
    in_container(job.action()).wait().exits(0);
    let all = json!({ "by": ["landlock", "seccomp"], "files": true, "metadata": true, "tcp": true, "udp": true, "unix_sockets": true,
        "processes": true, "ipc": true, "capabilities": true });
    assert_eq!(report(&job)["sides"]["candidate"]["confinement"], all);
    assert!(!job.workspace.join("out").exists() && listener.accept().is_err());
}

/// Runs a script in the action's image, in the job's workspace.
fn in_image(job: &Job, options: &[&str], script: &str) -> String {
    let mut docker = Command::new("docker");
    docker.args(["run", "--rm", "--network=none", "--entrypoint=bash", "--workdir=/project"]).args(options);
    output_of(docker.arg(format!("--volume={}:/project:ro", job.workspace.display())).args([
        action_image(),
        "-c",
        script,
    ]))
}

#[test]
#[ignore = "needs Docker"]
fn where_the_platform_offers_nothing_it_says_so_and_runs() {
    let job = Job::new(&[FAITHFUL]);
    let lacking = ["landlock_create_ruleset", "seccomp"];
    let profile = json!({ "defaultAction": "SCMP_ACT_ALLOW", "syscalls": [{ "names": lacking, "action": "SCMP_ACT_ERRNO" }] });
    std::fs::write(job.temp.join("old-kernel.json"), profile.to_string()).unwrap();
    let option = format!("--security-opt=seccomp={}", job.temp.join("old-kernel.json").display());
    let printed = in_image(&job, &[&option], "parity run --no-book --out /out");
    assert_has(&printed, "this platform cannot confine files, file metadata, TCP, UDP, Unix sockets");
}

#[test]
#[ignore = "needs Docker"]
fn a_full_disk_is_an_error_and_leaves_no_half_written_file() {
    let script = r#"cp -r . /small/p && cd /small/p && parity freeze >/dev/null
echo 'seq 9000' >legacy.sh; parity run --live --no-book --out /out >/dev/null
state() { find . -type f -exec cksum {} + | sort; }; before=$(state)
cat /dev/zero >/small/filler 2>/dev/null
parity freeze; echo "freeze: $?"; parity accept --out /out --reason r 2>&1; echo "accept: $?"
[ "$before" = "$(state)" ] && echo unchanged
TMPDIR=/small parity run --no-book --out /out --live --legacy 'sh -c "echo >f"' --candidate 'sh -c "echo >f" x'; echo "run: $?""#;
    let printed = in_image(&Job::new(&[crate::job::BROKEN]), &["--tmpfs=/small:size=1m"], script);
    for text in [
        "No space left on device",
        "freeze: 3",
        "accept: 3",
        "unchanged",
        "the disk that holds the sandboxes is full",
    ] {
        assert_has(&printed, text);
    }
    assert!(!printed.contains("run: 0"), "{printed}");
}

#[test]
#[ignore = "needs Docker"]
fn a_side_whose_container_has_no_network_reaches_its_service() {
    let job = job(
        "cases:\n  - name: asks\n    argv: ['bash $PROJECT_ROOT/ask.sh']\n    replies: { api: [json: { is: up }] }\n    \
         expect: { stdout: { contains: up } }\n",
    );
    let ask = r#"port=${API##*:}; exec 3<>"/dev/tcp/127.0.0.1/${port%/}"
printf 'GET /state HTTP/1.1\r\nHost: api\r\nConnection: close\r\n\r\n' >&3; tail -n 1 <&3"#;
    let config = job.read("parity.yaml") + "services: { api: { env: API } }\n";
    job.write(&[("ask.sh", ask), ("parity.yaml", &config)]);
    assert_eq!(run(&job, &[], 0)["cases"][0]["status"], "matched");
}

#[test]
#[ignore = "needs Docker"]
fn a_candidate_in_a_container_finds_legacys_files_empty() {
    make_base_images();
    let config = |candidate: &str| {
        format!(
            "legacy: {{ command: sh ./old/app.sh, artifact: lib }}\ncandidate: {{ command: {candidate}, image: {DEBIAN} }}\nlayers: [{{ name: parity, scenarios: cases.yaml }}]"
        )
    };
    let answer = "echo answer\n";
    for (candidate, script, code) in [
        ("sh ./new.sh", ". \"$PROJECT_ROOT/old/app.sh\"", 1),
        ("sh ./new.sh", "cat \"$PROJECT_ROOT\"/lib/* 2>/dev/null | sh", 1),
        ("sh ./lib/shared.sh", "", 0),
        // Only the image tells these two apart.
        ("sh ./old/app.sh", "", 0),
    ] {
        let job = Job::on_base(&[
            ("parity.yaml", &config(candidate)),
            ("old/app.sh", answer),
            ("lib/shared.sh", answer),
            ("new.sh", script),
            ("cases.yaml", "cases: [name: answers]"),
        ]);
        run(&job, &[], code);
    }
}

#[test]
#[ignore = "needs Docker"]
fn a_call_that_ends_or_hangs_a_container_is_blamed_alone() {
    let driver = "while read -r n; do case $n in 2) exit 1;; 4) sleep 100;; esac; echo $n; done";
    let job = job(&format!(
        "cases: [{{ name: c, calls: calls.jsonl, timeout: 10, legacy: {{ argv: ['{driver}'] }}, candidate: {{ argv: [cat] }} }}]"
    ));
    std::fs::write(job.workspace.join("calls.jsonl"), "1\n2\n3\n4\n5\n").unwrap();
    let report = run(&job, &[], 3);
    let statuses: Vec<_> = report["cases"].as_array().unwrap().iter().map(|it| &it["status"]).collect();
    assert_eq!(statuses, ["matched", "error", "matched", "error", "matched"]);
}

#[test]
#[ignore = "needs Docker and PostgreSQL"]
fn a_side_in_a_container_without_a_network_reaches_its_database() {
    make_base_images();
    // The image has no client, so this speaks the protocol itself.
    let client = r#"use IO::Socket::INET;
        my $server = IO::Socket::INET->new("$ENV{PGHOST}:$ENV{PGPORT}") or die $!;
        sub message { pack("N", 4 + length $_[0]) . $_[0] }
        print $server message(pack("N", 3 << 16) . "user\0$ENV{PGUSER}\0database\0$ENV{PGDATABASE}\0\0"),
            "Q", message("insert into t values ($ARGV[0])\0"), "X", message("");
        1 while <$server>;"#;
    let config = format!(
        "legacy: {{ command: perl ./client.pl 1, image: {DEBIAN} }}
candidate: {{ command: perl ./client.pl 2, image: {DEBIAN} }}
databases: {{ main: {{ postgres: true, env: DB, seed: seed.sql }} }}
layers: [{{ name: parity, scenarios: cases.yaml }}]"
    );
    let job = Job::on_base(&[
        ("parity.yaml", &config),
        ("client.pl", client),
        ("seed.sql", "create table t (n int)"),
        ("cases.yaml", "cases: [name: writes]"),
    ]);
    let difference = &run(&job, &[], 1)["cases"][0]["differences"][0];
    assert_eq!(["target", "legacy", "candidate"].map(|key| &difference[key]), ["db:main", "1", "2"]);
}
