//! A server that lasts for one run, started from the installed programs. It has no port, only a socket in its folder.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use postgres::{Config, NoTls};

use crate::{Error, Result};

/// Starts a child that the caller must not take for a stray.
pub type Spawn = fn(&mut Command) -> io::Result<Child>;

const SUPERUSER: &str = "parity";
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;
const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
const START_PATIENCE: Duration = Duration::from_secs(60);
/// Folders that hold one folder for each version, and how the names of those begin: Debian's, Red Hat's and Homebrew's.
const INSTALLATIONS: [(&str, &str); 4] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql@"),
    ("/usr/local/opt", "postgresql@"),
];
/// Nothing has to survive a crash. Autovacuum would change query plans between one side and the other.
const SETTINGS: [&str; 12] = [
    "listen_addresses=",
    "max_connections=500",
    "fsync=off",
    "synchronous_commit=off",
    "full_page_writes=off",
    "wal_init_zero=off",
    "shared_buffers=32MB",
    "dynamic_shared_memory_type=mmap",
    "autovacuum=off",
    "jit=off",
    "timezone=UTC",
    "log_min_messages=fatal",
];
/// The shell's input closes when parity ends, however it ends.
const UNTIL_INPUT_ENDS: &str =
    r#"exec 3<&0; "$@" & server=$!; (read -r _ <&3; kill -QUIT $server) & wait $server"#;

/// The folder with `initdb` and `postgres`: the first on the search path, or else the newest that is installed.
pub fn programs(search_path: &OsStr) -> Option<PathBuf> {
    let mut installed: Vec<(u32, PathBuf)> = Vec::new();
    for (parent, prefix) in INSTALLATIONS {
        let folders = fs::read_dir(parent).into_iter().flatten().flatten();
        installed.extend(folders.filter_map(|folder| {
            Some((
                folder.file_name().to_str()?.strip_prefix(prefix)?.parse().ok()?,
                folder.path().join("bin"),
            ))
        }));
    }
    installed.sort();
    let mut folders = std::env::split_paths(search_path).chain(installed.into_iter().rev().map(|(_, it)| it));
    folders
        .find(|folder| ["initdb", "postgres"].iter().all(|name| folder.join(name).is_file()))?
        .canonicalize()
        .ok()
}

pub(super) struct Throwaway {
    shell: Child,
    pub(super) config: Config,
}

impl Throwaway {
    /// `folder` is empty, and others may pass through those above it.
    pub(super) fn start(programs: &Path, folder: &Path, spawn: Spawn) -> Result<Self> {
        let (data, log) = (folder.join("data"), folder.join("log"));
        let user = rustix::process::geteuid().is_root().then_some(NOBODY);
        fs::set_permissions(folder, Permissions::from_mode(0o711))?;
        fs::create_dir(&data)?;
        chown(&data, user, user)?;
        let command = |program: &Path| {
            let (mut command, output) = (Command::new(program), File::create(&log)?);
            command.env_clear().env("LC_ALL", "C").current_dir("/").process_group(0);
            command.stdin(Stdio::piped()).stdout(output.try_clone()?).stderr(output);
            if let Some(user) = user {
                command.uid(user).gid(user);
            }
            io::Result::Ok(command)
        };
        let failure = |what: &str| {
            let said = String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned();
            let lines: Vec<_> = said.lines().filter(|line| !line.is_empty()).collect();
            Error(format!("{what}\n{}", lines[lines.len().saturating_sub(5)..].join("\n")))
        };

        let initdb = programs.join("initdb");
        let mut make = command(&initdb)?;
        make.args([
            "--no-sync",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale",
            LOCALE,
            "--username",
            SUPERUSER,
        ]);
        let mut making = spawn(make.arg(&data)).map_err(|error| {
            let advice =
                "; PostgreSQL refuses to run as root, so install it where the user `nobody` can read it";
            Error(format!("`{}` could not start: {error}{}", initdb.display(), user.map_or("", |_| advice)))
        })?;
        if !making.wait()?.success() {
            return Err(failure("`initdb` failed"));
        }

        let mut serve = command(Path::new("/bin/sh"))?;
        serve.args(["-c", UNTIL_INPUT_ENDS, "sh"]).arg(programs.join("postgres"));
        serve.arg("-D").arg(&data).arg("-k").arg(&data).args(SETTINGS.iter().flat_map(|it| ["-c", it]));
        let mut config = Config::new();
        config.host_path(&data).user(SUPERUSER).dbname("postgres");
        let (mut server, started) = (Self { shell: spawn(&mut serve)?, config }, Instant::now());
        while server.config.connect(NoTls).is_err() {
            if server.shell.try_wait()?.is_some() || started.elapsed() > START_PATIENCE {
                return Err(failure("the PostgreSQL server did not start"));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(server)
    }
}

impl Drop for Throwaway {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.shell.wait();
    }
}
