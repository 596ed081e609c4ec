//! A side has no capability, and cannot disturb what belongs to other processes. Each target is the test's own.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::geteuid;

use super::confinement::{LIFT, attempt, worked};
use crate::project::{Project, eventually};

/// With a process of a script about, the supervisor guards signals, as it always does before Linux 6.12.
const BOTH_GUARDS: [&str; 2] = ["", "setup: sleep 300 &"];
const NO_CAPABILITY: &str = "! grep -E '^Cap(Inh|Prm|Eff|Amb):.*[1-9a-f]' /proc/self/status";

/// A process in a group of its own. It has no capability, or that alone would shield it from a side.
struct Bystander(Child);

impl Bystander {
    fn start() -> Self {
        let flags = if geteuid().is_root() { &["--bounding-set=-all", "--inh-caps=-all"][..] } else { &[] };
        let child =
            Command::new("setpriv").args(flags).args(["sleep", "300"]).process_group(0).spawn().unwrap();
        eventually(|| fs::read_to_string(format!("/proc/{}/comm", child.id())).unwrap() == "sleep\n");
        Self(child)
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// A system call, by its numbers on x86-64 and on ARM64.
fn call([x86, arm]: [u32; 2], arguments: &str) -> String {
    let number = if cfg!(target_arch = "x86_64") { x86 } else { arm };
    format!("perl -e 'syscall({number}, {arguments}) >= 0 or die'")
}

fn shell(script: &str) -> String {
    let output = Command::new("sh").args(["-c", script]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[test]
fn a_side_has_no_capability_in_a_pipeline_and_on_a_terminal_too() {
    for fields in ["", "pipeline: $PROGRAM | cat"] {
        assert!(worked(attempt(NO_CAPABILITY).case(fields).run()), "{fields}");
        assert!(!worked(attempt("touch f && chown 4242 f").case(fields).run()), "{fields}");
    }
    let on_terminal = attempt(NO_CAPABILITY).case("terminal: true").run();
    on_terminal.mentions("/cases/0/legacy/stdout", "yes");
    assert_eq!(worked(attempt("touch f && chown 4242 f").run_with(LIFT)), geteuid().is_root());
}

#[test]
fn root_keeps_its_access_to_files_only_where_another_users_project_needs_it() {
    let only_file_access = "grep -E '^CapEff:\\s0*[0a]$' /proc/self/status";
    let run = |script: &str, fields: &str, mode, drops_all: bool| {
        let project = attempt(script).case(fields).file("out/.keep", "");
        fs::set_permissions(project.root(), Permissions::from_mode(mode)).unwrap();
        if geteuid().is_root() {
            shell(&format!("chown -R 4242:4242 {}", project.root().display()));
        }
        worked(
            project
                .run()
                .reports("/sides/legacy/confinement/capabilities", drops_all || !geteuid().is_root()),
        )
    };
    assert!(run(NO_CAPABILITY, "", 0o755, true));
    assert!(run(only_file_access, "", 0o700, false));
    assert!(!run("echo >$PROJECT_ROOT/out/new", "", 0o700, false));
    let writes = format!("cd $PROJECT_ROOT/out && echo >new && chmod 600 .keep && {only_file_access}");
    assert!(run(&writes, "allow: { paths: out }", 0o755, false));
}

#[test]
fn no_signal_reaches_another_process() {
    let mut bystander = Bystander::start();
    let pid = bystander.0.id();
    let signals = |signal: u8| {
        [
            format!("kill -{signal} {pid}"),
            call([62, 129], &format!("-{pid}, {signal}")),
            call([200, 130], &format!("{pid}, {signal}")),
            call([234, 131], &format!("{pid}, {pid}, {signal}")),
            call([424, 424], &format!("syscall(434, {pid}, 0), {signal}, 0, 0")),
        ]
    };
    for fields in BOTH_GUARDS {
        assert!(!worked(attempt(&signals(15).join(" || ")).case(fields).run()), "{fields}");
        // The kernel tells the owner of a pipe that it can be read by SIGIO, which would end it.
        let by_a_pipe = format!(
            "perl -MFcntl -e 'pipe R, W; fcntl R, F_SETOWN, {pid}; fcntl R, F_SETFL, 020000; syswrite W, 1'"
        );
        assert!(worked(attempt(&by_a_pipe).case(fields).run()));
    }
    assert!(!worked(attempt("perl -e 'kill 0, -1 or die'").case(BOTH_GUARDS[1]).run()));
    assert!(bystander.0.try_wait().unwrap().is_none());
    assert!(worked(attempt(&signals(0).join(" && ")).run_with(LIFT)));
}

#[test]
fn a_side_signals_its_own_processes_and_those_of_its_setup() {
    let own = [
        "{ sleep 300 & kill $!; wait $!; [ $? = 143 ]; }",
        "{ timeout 0.01 sleep 300; [ $? = 124 ]; }",
        // A group whose leader has ended.
        "g=$(setsid sh -c 'sleep 300 >/dev/null & echo $$') && perl -e 'kill TERM => -shift or die' $g",
        "kill -0 $PPID",
    ];
    for fields in BOTH_GUARDS {
        assert!(worked(attempt(&own.join(" && ")).case(fields).run()), "{fields}");
    }
    assert!(worked(attempt("kill $(cat pid)").case("setup: sleep 300 & echo $! >pid").run()));
}

#[test]
fn only_its_own_processes_can_be_adjusted_or_traced() {
    let bystander = Bystander::start();
    let changes = |pid: &str| {
        [
            format!("renice -n 19 -p {pid}"),
            format!("ionice -c 3 -p {pid}"),
            format!("taskset -p ffffffff {pid}"),
            format!("chrt --batch -p 0 {pid}"),
            format!("prlimit --nofile=99 --pid {pid}"),
        ]
    };
    let pid = bystander.0.id().to_string();
    let others = [format!("renice -n 19 -g {pid}"), call([101, 117], &format!("0x4206, {pid}, 0, 0"))];
    assert!(!worked(attempt(&[&changes(&pid)[..], &others].concat().join(" || ")).run()));
    assert!(worked(attempt(&changes(&pid).join(" && ")).run_with(LIFT)));
    let own =
        format!("sleep 300 & {} && nice true && prlimit --pid {pid} && kill $!", changes("$!").join(" && "));
    assert!(worked(attempt(&own).run()));
}

#[test]
fn system_v_objects_of_others_are_out_of_reach_and_its_own_are_removed() {
    for (make, kind, used) in [
        ("-M 64", "m", "shmwrite shift, 1, 0, 1"),
        ("-S 1", "s", "semop shift, pack q(s3), 0, 1, 0"),
        ("-Q", "q", "msgsnd shift, pack(q(l!), 1), 0"),
    ] {
        let (make, used) = (format!("ipcmk {make} | tr -dc 0-9"), format!("perl -e '{used} or die'"));
        let id = shell(&make);
        let run = attempt(&format!("{used} {id} || ipcrm -{kind} {id}")).run();
        shell(&format!("ipcrm -{kind} {id}"));
        assert!(!worked(run.differs_in("effects $.refused_writes")), "{make}");

        let runs =
            format!("runs: [{{ argv: [\"{make} >id\"] }}, {{ argv: [\"{used} $(cat id) && cat id\"] }}]");
        let run = Project::pair("eval \"$1\"", "").case(&runs).run().exits(1);
        let id: u32 = run.case()["legacy"]["stdout"].as_str().unwrap().parse().unwrap();
        assert!(!shell(&format!("ipcs -{kind}")).contains(&format!(" {id} ")), "{make}");
    }
    // The candidate finds the key free again.
    let key = std::process::id();
    let by_key =
        format!("perl -e '$id = msgget {key}, 03600 or die; $id == msgget {key}, 0 or die; print 1'");
    Project::twins(&by_key).case("expect: { exit_code: 0 }").run().matches();
}

#[test]
fn posix_queues_of_others_and_keyrings_are_out_of_reach() {
    let name = format!("$n = q(parity-test-{})", std::process::id());
    let (create, remove) = (call([240, 180], &format!("{name}, 0300, 0600, 0")), call([241, 181], &name));
    Project::twins(&format!("{create} && echo made")).case("expect: { exit_code: 0 }").run().matches();
    shell(&create);
    let run = attempt(&remove).run();
    shell(&remove);
    assert!(!worked(run));
    // To the keyring of the process itself, which ends with it.
    assert!(!worked(attempt(&call([248, 217], "$t = q(user), $d = q(k), $p = q(v), 1, -2")).run()));
}

#[test]
fn shared_memory_from_before_the_run_cannot_be_changed() {
    let file = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    let path = file.path().display();
    // Files are dated by a clock that moves in steps.
    std::thread::sleep(Duration::from_millis(20));
    let project = attempt(&format!("echo >{path} || chmod 644 {path} || mv {path} {path}.new || rm {path}"));
    assert!(!worked(project.run().differs_in("effects $.refused_writes")));
    assert!(worked(project.case("allow: { paths: /dev/shm }").run()));
    assert!(worked(
        attempt("echo >$(cat name) && rm $(cat name)").case("setup: mktemp -p /dev/shm >name").run()
    ));
}

#[test]
fn only_its_own_terminals_can_be_opened() {
    let mut holder = Command::new("perl");
    holder.args(["-e", "open P, q(+<), q(/dev/ptmx); ioctl P, 0x40045431, $z = pack q(i), 0; ioctl P, 0x80045430, $z; print unpack q(i), $z; close STDOUT; <STDIN>"]);
    let mut holder = holder.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let terminal = format!("/dev/pts/{}", std::io::read_to_string(holder.stdout.take().unwrap()).unwrap());
    let project = attempt(&format!("echo >{terminal} || stty -F {terminal} -echo || chmod 600 {terminal}"));
    assert!(!worked(project.run()) && worked(project.run_with(LIFT)));
    holder.wait().unwrap();
    assert!(worked(attempt("script -qec 'echo >$(tty)' /dev/null").run()));
}

#[test]
fn the_mode_of_a_common_device_and_the_flags_of_a_file_stay() {
    let same_mode =
        format!("chmod {:o} /dev/null", Path::new("/dev/null").metadata().unwrap().mode() & 0o777);
    assert!(!worked(attempt(&same_mode).run()));
    let project =
        attempt("perl -e 'open F, shift; ioctl F, 0x40086602, $z = pack q(q), 0 or die' $PROJECT_ROOT/data");
    assert!(!worked(project.file("data", "").run().differs_in("effects $.refused_writes")));
}
