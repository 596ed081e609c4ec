//! A side that goes over a limit is stopped, and its capture says which. Every loop here is bounded.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;

use parity_config::project::{Request, load};
use parity_config::scenario::Ending;
use parity_evaluate::capture::{Capture, Resource};
use parity_report::Which;
use parity_runner::driver::{CaseRun, ResourceLimits, Role, Worker};
use parity_runner::side::Session;
use parity_runner::{Cancel, Context, Options};

/// Supervisors are copies of the running program, and the test harness has the `main` of this one.
#[used]
#[expect(unsafe_code, reason = "it must run before `main`")]
#[unsafe(link_section = ".init_array")]
static SERVE: extern "C" fn() = {
    #[expect(clippy::exit, reason = "a helper must not go on to run the tests")]
    extern "C" fn serve() {
        if let Some(served) = parity_runner::serve_if_helper() {
            std::process::exit(served.is_err().into());
        }
    }
    serve
};

const SMALL: ResourceLimits = ResourceLimits {
    memory_bytes: 32 << 20,
    processes: 20,
    output_bytes: 1000,
    file_bytes: 1 << 20,
    disk_bytes: 4 << 20,
    files: 50,
};

/// Lends a session whose sides evaluate their argument, and whose one case has these fields.
fn with_session<T>(fields: &str, options: Options, act: impl FnOnce(&Session<'_>) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let config = "legacy: { command: sh -c }\ncandidate: { command: bash -c }\nlayers: [{ name: p, scenarios: t.yaml }]";
    fs::write(folder.path().join("parity.yaml"), config).unwrap();
    fs::write(folder.path().join("t.yaml"), format!("cases: [{{ name: only, {fields} }}]")).unwrap();
    let project =
        load(&Request { config: Some(folder.path().join("parity.yaml")), ..Request::default() }).unwrap();
    let cancel = Cancel::default();
    let context = Context::new(&project, &options, &cancel);
    act(&Session::new(&context, project.sides.as_ref().unwrap()))
}

/// What one worker's runs of the script give, under each of the limits in turn.
fn run_each<const N: usize>(script: &str, more: &str, limits: [Option<ResourceLimits>; N]) -> [Capture; N] {
    with_session(&format!("argv: [{script:?}], {more}"), Options::default(), |session| {
        let case = session.context.project.cases().next().unwrap();
        let mut worker = Worker::new(session).unwrap();
        limits.map(|limits| {
            let case_run = CaseRun { limits, ..CaseRun::new(session, case, &worker, None).unwrap() };
            case_run.run(Which::Legacy, &mut worker, Role::Baseline).ok().expect(script)
        })
    })
}

fn printed(capture: &Capture) -> &str {
    str::from_utf8(capture.last().stdout().head()).unwrap().trim()
}

#[test]
fn each_limit_stops_a_command_and_a_pipeline() {
    for (script, resource) in [
        ("perl -e '$n = 1e8; $x = 1 x $n; sleep 300'", Resource::Memory),
        // Each process is well within the limit, and together they have twice as much.
        (
            "for i in 1 2 3 4 5 6 7 8; do perl -e '$n = 8e6; $x = 1 x $n; sleep 300' & done; wait",
            Resource::Memory,
        ),
        ("for i in $(seq 40); do (setsid sleep 300 &); done; sleep 300", Resource::Processes),
        ("seq 2000; sleep 300", Resource::Output),
        ("seq 2000 >&2", Resource::Output),
        ("head -c 2000000 /dev/zero >f; true", Resource::FileSize),
        ("exec truncate -s 2M f", Resource::FileSize),
        ("trap '' XFSZ; head -c 2000000 /dev/zero >f", Resource::FileSize),
        ("for i in $(seq 9); do head -c 900000 /dev/zero >$i; done", Resource::Disk),
        ("touch $(seq 99)", Resource::Disk),
        ("mkdir $(seq 99); sleep 300", Resource::Disk),
        (
            "perl -e 'for (1..9) { open $f[$_], q(+>), undef; syswrite $f[$_], 1 x 9e5 } sleep 300'",
            Resource::Disk,
        ),
        ("ipcmk -M 5M", Resource::Disk),
    ] {
        for more in ["", "pipeline: $PROGRAM | cat"] {
            let [capture] = run_each(script, more, [Some(SMALL)]);
            assert_eq!(capture.exceeded(), Some(resource), "{script} {more}");
            assert!(capture.defect.is_some(), "{script} {more}");
        }
    }
}

#[test]
fn what_only_reserves_memory_or_stays_within_the_limits_runs_as_usual() {
    // It maps 64 GiB that it never touches.
    let mmap = if cfg!(target_arch = "x86_64") { 9 } else { 222 };
    let script = format!(
        "perl -e 'syscall({mmap}, 0, 1 << 36, 0, 0x4022, -1, 0) != -1 or die; select $x, $x, $x, 0.1' && touch f && head -c 1000 /dev/zero"
    );
    let [capture] = run_each(&script, "setup: touch $(seq 99); sleep 0.02", [Some(SMALL)]);
    assert_eq!((capture.exceeded(), &capture.last().ending), (None, &Ending::Exited(0)));
}

#[test]
#[ignore = "needs Go, Java, Node and Python"]
fn real_runtimes_fit_the_default_limits() {
    let script = "echo 'class A { public static void main(String[] a) {} }' >A.java && java A.java && echo 'package a' | gofmt \
                  && node -e 'new WebAssembly.Memory({initial: 1})' && python3 -c 'import json'";
    let [capture] = run_each(script, "", [Some(ResourceLimits::default())]);
    assert_eq!((capture.exceeded(), &capture.last().ending), (None, &Ending::Exited(0)));
}

#[test]
fn no_core_is_dumped_and_a_later_run_has_no_limits() {
    let [before, limited, after] =
        run_each("prlimit --core --fsize --raw --noheadings -o SOFT", "", [None, Some(SMALL), None]);
    assert_eq!(printed(&limited), "1\n1048576");
    assert_eq!(printed(&before), printed(&after));
}

#[test]
fn what_a_limited_side_leaves_in_shared_memory_counts_and_is_removed() {
    let [capture] =
        run_each("d=$(mktemp -d -p /dev/shm) && echo $d && cd $d && touch $(seq 99)", "", [Some(SMALL)]);
    assert_eq!(capture.exceeded(), Some(Resource::Disk));
    assert!(printed(&capture).starts_with("/dev/shm/") && !Path::new(printed(&capture)).exists());
}

#[test]
fn a_session_says_why_a_side_is_not_confined() {
    let why = |allows_side_effects| {
        let options = Options { allows_side_effects, ..Options::default() };
        with_session("", options, |session| session.why_not_confined(Which::Candidate))
    };
    assert_eq!(why(false), None);
    assert!(why(true).unwrap().contains("--allow-side-effects"));
}
