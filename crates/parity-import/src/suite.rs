//! Runs the user's command with a stand-in for legacy on its `PATH` and in `$PROGRAM`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use parity_config::Side;
use parity_files::files::describe;
use parity_files::temporary::TemporaryFolder;
use parity_runner::Cancel;
use rustix::process::{Pid, Signal, kill_process};

use crate::places::Places;
use crate::settings::{self, CALL_ARGUMENT, CALLS, LARGE_FILES, Legacy, SETTINGS, Settings};

const RECHECK: Duration = Duration::from_millis(5);
/// Ctrl-C reaches the suite as well as parity. If it still runs after this, the signal was for parity alone.
const GRACE: Duration = Duration::from_secs(1);

pub struct Suite {
    folder: TemporaryFolder,
    pub(crate) name: String,
    pub(crate) settings: Settings,
}

impl Suite {
    /// Makes the stand-in, under this name. Legacy's relative paths begin at `root`.
    pub fn prepare(project: &Path, (legacy, root): (&Side, &Path), name: &str) -> Result<Self, String> {
        let started = Legacy::of(legacy, root)
            .ok_or_else(|| format!("legacy's program `{}` is not there", legacy.command[0]))?;
        Self::install(project, started, legacy.artifact.as_deref(), name)
            .map_err(|error| format!("no stand-in for legacy could be made: {}", describe(&error)))
    }

    fn install(project: &Path, legacy: Legacy, artifact: Option<&str>, name: &str) -> io::Result<Self> {
        // The path stands in a `#!` line and in `PATH`, and suites leave `$PROGRAM` unquoted.
        let is_plain = |path: &PathBuf| {
            path.to_str().is_some_and(|it| {
                it.len() < 80 && parity_report::shell_word(it.as_bytes()) == it && !it.contains(':')
            })
        };
        let place = env::temp_dir().canonicalize().ok().filter(is_plain).unwrap_or("/tmp".into());
        let folder = TemporaryFolder::new(&place, "parity-import-")?;
        let (own, bin) = (folder.path(), folder.path().join("bin"));
        fs::set_permissions(own, Permissions::from_mode(0o700))?;
        for inner in [&bin, &own.join(CALLS), &own.join(LARGE_FILES)] {
            DirBuilder::new().mode(0o700).create(inner)?;
        }
        let (parity, stand_in) = (own.join("parity"), bin.join(name));
        symlink(env::current_exe()?, &parity)?;
        // The second line serves a suite that says `sh "$PROGRAM"`.
        let start = format!("{} {CALL_ARGUMENT}", parity.display());
        fs::write(&stand_in, format!("#!{start}\nexec {start} \"$0\" \"$@\"\n"))?;
        fs::set_permissions(&stand_in, Permissions::from_mode(0o755))?;

        let text = |text: OsString| text.to_string_lossy().into_owned();
        let mut variables: BTreeMap<_, _> = env::vars_os().map(|(name, it)| (text(name), text(it))).collect();
        let inherited = variables.get("PATH").map_or("/usr/local/bin:/usr/bin:/bin", String::as_str);
        variables.insert("PATH".to_owned(), format!("{}:{inherited}", bin.display()));
        variables.insert("PROGRAM".to_owned(), text(stand_in.into()));
        let streams = (0..3).flat_map(|number| fs::metadata(format!("/proc/self/fd/{number}")));
        let settings = Settings {
            places: Places::here(project, own, legacy.code(artifact)),
            legacy,
            variables,
            umask: settings::umask(),
            streams: streams.map(|it| [it.dev(), it.ino()]).collect(),
            began: parity_confine::file_time(),
        };
        fs::write(own.join(SETTINGS), serde_json::to_vec(&settings)?)?;
        Ok(Self { folder, name: name.to_owned(), settings })
    }

    /// The command has parity's own streams, folder and process group.
    pub fn run(&self, program: &OsString, arguments: &[OsString], cancel: &Cancel) -> io::Result<ExitStatus> {
        let ours = ["PATH", "PROGRAM"].map(|name| (name, &self.settings.variables[name]));
        let mut child = Command::new(program).args(arguments).envs(ours).spawn()?;
        let (mut cancelled, mut is_told) = (None, false);
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if cancel.is_set() && !is_told && cancelled.get_or_insert_with(Instant::now).elapsed() > GRACE {
                is_told = kill_process(Pid::from_child(&child), Signal::TERM).is_ok();
            }
            thread::sleep(RECHECK);
        }
    }

    /// A folder that lasts as long as this does.
    pub fn scratch(&self) -> &Path {
        self.folder.path()
    }

    /// The folder of each call's record, in the order in which the calls began.
    pub(crate) fn calls(&self) -> io::Result<Vec<PathBuf>> {
        let folders = fs::read_dir(self.folder.path().join(CALLS))?.map(|entry| Ok(entry?.path()));
        let mut folders = folders.collect::<io::Result<Vec<_>>>()?;
        folders.sort();
        Ok(folders)
    }
}
