//! The stand-in: the copy of this binary that a suite starts in legacy's place. It runs legacy, and records the call.
//!
//! One thread starts legacy under a seccomp filter, and passes signals on. The first thread stays free of the filter, and
//! copies each file before legacy gets to use it.

mod files;
mod streams;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::iter::successors;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs, thread};

use parity_confine::observer::Observer;
use parity_confine::procfs::parent_of;
use parity_relay::{Ended, Relay};

use self::files::Files;
use self::streams::Streams;
use crate::call::Call;
use crate::reason::Reason;
use crate::settings::{self, CALL_ARGUMENT, CALLS, SETTINGS, Settings};

const LINGER_ARGUMENT: &str = "__linger";
const MAX_CALLERS: usize = 3;
/// How long the kernel may take to learn that all of legacy has ended.
const PATIENCE: Duration = Duration::from_millis(20);

/// Serves a suite's call if this process was started for one, and gives the code to exit with. The binary must call this
/// first. If legacy died of a signal, so does this process.
pub fn serve_if_stand_in() -> Option<u8> {
    let mut arguments = env::args_os();
    let this = PathBuf::from(arguments.next()?);
    let served = match arguments.next()?.to_str()? {
        CALL_ARGUMENT => serve(this.parent()?, arguments),
        LINGER_ARGUMENT => {
            Observer::of_remainder(io::stdin().as_fd().try_clone_to_owned().ok()?)
                .watch(None::<&fs::File>, drop);
            return Some(0);
        }
        _ => return None,
    };
    Some(match served {
        Ok(ended) => {
            ended.status.signal().into_iter().for_each(parity_relay::die_of);
            parity_relay::shell_code(ended.status)
        }
        Err(error) => {
            let cause = parity_files::files::describe(&error);
            let _ = writeln!(io::stderr(), "parity: legacy could not be started: {cause}");
            parity_relay::start_failure_code(&error)
        }
    })
}

/// The first of the `arguments` is the stand-in's path.
fn serve(own: &Path, mut arguments: env::ArgsOs) -> io::Result<Ended> {
    let relay = &Relay::begin();
    let settings: Settings = serde_json::from_slice(&fs::read(own.join(SETTINGS))?)?;
    let called_as = PathBuf::from(arguments.next().unwrap_or_default());
    let moment = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let this = std::process::id().cast_signed();
    let mut call = Call {
        folder: own.join(CALLS).join(format!("{moment}-{this}")),
        arguments: arguments.collect(),
        variables: changed_variables(&settings.variables),
        cwd: env::current_dir().unwrap_or_default(),
        umask: settings::umask(),
        callers: successors(parent_of(this), |pid| parent_of(*pid)).take(MAX_CALLERS).collect(),
        ..Call::default()
    };
    let name = called_as.file_name().unwrap_or_default();
    let mut command = settings.legacy.command(name, &call.cwd, |name| call.variable(name).is_some());
    // A wrapper may start another program of its own name, and must not get the stand-in again.
    let own_path = command.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, path)| path);
    if let Some(path) = own_path.map(OsString::from).or_else(|| env::var_os("PATH")) {
        let mut folders = Vec::from_iter(env::split_paths(&path));
        folders.sort_by_key(|folder| folder.starts_with(own));
        command.env("PATH", env::join_paths(folders).unwrap_or(path));
    }
    parity_relay::keep_streams_closed(command.args(&call.arguments));

    let ((observers, observer), (commands, ready)) = (mpsc::channel(), mpsc::channel());
    let (has_ended, running) = io::pipe()?;
    thread::scope(|scope| {
        let starter = thread::Builder::new().spawn_scoped(scope, move || {
            let (_running, _) = (running, observers.send(observe_this_thread()));
            run(relay, ready.recv().map_err(io::Error::other)?)
        });
        let (starter, observer) =
            match starter.and_then(|it| Ok((it, observer.recv().map_err(io::Error::other)??))) {
                Ok(started) => started,
                Err(error) => {
                    drop(commands);
                    // Where legacy calls itself, that is a part of the outer call, whose stand-in is watching already.
                    if error.kind() != io::ErrorKind::ResourceBusy {
                        call.flaw = Some(error.into());
                        let _ = make_private(&call.folder).and_then(|()| call.write());
                    }
                    return run(relay, command);
                }
            };
        let streams = make_private(&call.folder)
            .map_err(Into::into)
            .and_then(|()| Streams::tap(&settings, &call, &mut command));
        let mut files = Files::new(&settings, &call);
        let _ = commands.send(command);
        observer.watch(Some(&has_ended), |used| files.note(used));
        let ended = starter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        if let Some(remainder) = observer.into_remainder(PATIENCE) {
            let mut helper = parity_relay::helper(LINGER_ARGUMENT);
            let _ = parity_relay::spawn_detached(
                helper.stdin(remainder).stdout(Stdio::null()).stderr(Stdio::null()),
            );
        }
        let was_signalled = ended.as_ref().is_ok_and(|ended| ended.was_signalled);
        let streams = streams.and_then(|streams| streams.finish(was_signalled, files.has_reopened_stdin));
        let flaw = match &ended {
            Err(error) => Some(Reason::Unfit.because(format!("legacy could not be started: {error}"))),
            Ok(ended) => {
                (call.status, call.duration) = (ended.status.into_raw(), ended.duration);
                was_signalled.then(|| Reason::Signalled.into())
            }
        };
        let of_streams = streams.map(|streams| call.streams = streams).err();
        let of_files = files.finish().map(|files| call.files = files).err();
        call.flaw = flaw.or(of_streams).or(of_files);
        // The suite must not hear of a record that cannot be written. The import counts it.
        let _ = call.write();
        ended
    })
}

/// Valgrind lacks the system call, and would complain of it in the test's output.
fn observe_this_thread() -> io::Result<Observer> {
    match env::var("LD_PRELOAD") {
        Ok(libraries) if libraries.contains("vgpreload") => Err(io::Error::other("it ran under Valgrind")),
        _ => Observer::of_this_thread(),
    }
}

fn run(relay: &Relay, command: Command) -> io::Result<Ended> {
    let running = relay.start(command)?;
    // SAFETY: legacy has its own copies by now, and the record uses only descriptors that this process opened itself.
    #[expect(unsafe_code, reason = "inherited descriptors have no owner in Rust")]
    unsafe {
        parity_relay::release_inherited_files()
    };
    Ok(running.wait())
}

/// The suite's umask may be one that would close the folder.
fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
}

fn changed_variables(given: &BTreeMap<String, String>) -> BTreeMap<String, Option<OsString>> {
    let mut changed: BTreeMap<_, _> = given.keys().map(|name| (name.clone(), None)).collect();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy().into_owned();
        if given.get(&name).is_some_and(|given| *given == value.to_string_lossy()) {
            changed.remove(&name);
        } else {
            changed.insert(name, Some(value));
        }
    }
    changed
}
