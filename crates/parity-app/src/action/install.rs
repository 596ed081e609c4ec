//! `mode: install`: copies this binary to where later steps find it.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_files::{Diagnostic, files};
use parity_github::runner;

use super::log::JobLog;

/// Where GitHub's runner mounts `<work>/_temp/_github_home`, in an action's container and in a job's.
const RUNNER_HOME: &str = "/github/home";
const FOLDER: &str = "parity-bin";

pub(super) fn install(log: JobLog<'_>) -> Result<(), Diagnostic> {
    let failed = |error: io::Error| {
        Diagnostic::new(format!("cannot install parity: {}", files::describe(&error))).help(
            "`mode: install` needs the folders and variables that GitHub's runner gives a Docker action",
        )
    };
    let (shared, on_host) = shared_folder().map_err(failed)?;
    copy_self(&shared).map_err(failed)?;
    // Later steps run either in a job container, which sees our path, or on the host.
    for folder in [Some(shared), on_host].into_iter().flatten() {
        runner::add_path(&folder.join(FOLDER)).map_err(failed)?;
    }
    log.info(&format!("version {} is on the PATH of later steps", env!("CARGO_PKG_VERSION")));
    Ok(())
}

/// A folder outside the workspace that outlives this container, and its path on the host if that differs.
fn shared_folder() -> io::Result<(PathBuf, Option<PathBuf>)> {
    let path_file = runner::command_file("GITHUB_PATH")?;
    if !path_file.starts_with("/github/file_commands") {
        // act mounts the folder of the command files at one path for all steps.
        return Ok((path_file.with_file_name(""), None));
    }
    // This is `<work>/<repository name>`, which the runner leaves untranslated as it is not mounted.
    let pipeline = runner::variable("RUNNER_WORKSPACE")
        .ok_or_else(|| io::Error::other("RUNNER_WORKSPACE is not set"))?;
    Ok((RUNNER_HOME.into(), Some(Path::new(&pipeline).with_file_name("_temp/_github_home"))))
}

fn copy_self(shared: &Path) -> io::Result<()> {
    let started = SystemTime::now();
    let binary = shared.join(FOLDER).join("parity");
    fs::create_dir_all(shared.join(FOLDER))?;
    let mut own = File::open(std::env::current_exe()?)?;
    files::write_atomically(&binary, |copy| io::copy(&mut own, copy).map(drop))?;
    fs::set_permissions(&binary, Permissions::from_mode(0o755))?;
    // The runner empties its temporary folder after the job, and not as root.
    parity_runner::give_back(shared, started)
}
