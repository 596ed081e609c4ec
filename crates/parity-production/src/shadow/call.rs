//! What a record says of the call itself: whether it repeats another, and whether it showed anything.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use parity_config::scenario::Source;
use parity_config::shadow::Shadow;
use parity_diff::Identity;
use parity_runner::environment::Environment;
use walkdir::WalkDir;

use super::sample::{Job, WRITTEN};
use super::streams::OUTPUTS;
use crate::samples::{CallDigest, ShowedOnly, kept};

/// In the shadow's own folder. It stays out of the log, since with it a short input could be found by guessing.
const SALT: &str = "salt";

/// Of all that a kept mismatch would repeat. The services' replies are left out, since few are the same twice.
pub(super) fn digest(shadow: &Shadow, job: &Job, folder: &Path) -> io::Result<CallDigest> {
    let content = |file: &Path| io::Result::Ok(Identity::of_content(File::open(file)?)?.0);
    let environment = Environment::of_this_process();
    let value = |name: &String| Identity::of(environment.get(name).map(|value| value.as_encoded_bytes()));
    let salt = salt(&job.samples)?;
    let mut digest = Identity::of([&salt])
        .and(Identity::of(&job.arguments[1]))
        .and(Identity::of(shadow.keep_env.iter().map(value)))
        .and(content(&folder.join(kept::STDIN))?);
    let files = folder.join(kept::FILES);
    for entry in WalkDir::new(&files).sort_by_file_name() {
        let entry = entry?;
        let held = match entry.file_type() {
            kind if kind.is_dir() => continue,
            kind if kind.is_symlink() => {
                Identity::of([fs::read_link(entry.path())?.as_os_str().as_encoded_bytes()])
            }
            _ => content(entry.path())?,
        };
        let name = entry.path().strip_prefix(&files).unwrap_or(entry.path());
        digest = digest.and(name.as_os_str().as_encoded_bytes()).and(held);
    }
    Ok(CallDigest {
        salt_id: format!("{:.12}", Identity::of([b"id", &salt[..]]).to_hex()),
        digest: format!("{:.12}", digest.to_hex()),
    })
}

fn salt(samples: &Path) -> io::Result<Vec<u8>> {
    let path = samples.join(SALT);
    if !path.exists() {
        let mut random = [0; 32];
        File::open("/dev/urandom")?.read_exact(&mut random)?;
        let mut draft =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o640)).tempfile_in(samples)?;
        writeln!(draft, "{}", Identity(random).to_hex())?;
        draft.as_file().sync_data()?;
        // Of several workers, the first one's stays.
        let _ = draft.persist_noclobber(&path);
    }
    let salt = fs::read(&path)?.trim_ascii().to_vec();
    if salt.len() < 32 {
        return Err(io::Error::other(format!("`{}` is too short for a salt; remove it", path.display())));
    }
    Ok(salt)
}

/// `None` when the serving side printed, changed or requested something, or its exit code is all that is compared.
pub(super) fn showed_only(shadow: &Shadow, job: &Job, folder: &Path) -> Option<ShowedOnly> {
    let [has_stdout, has_stderr] =
        OUTPUTS.map(|name| folder.join(name).metadata().is_ok_and(|it| it.len() > 0));
    let has_written = fs::read_dir(folder.join(WRITTEN)).is_ok_and(|mut files| files.next().is_some());
    let has_acted = has_stdout || has_written || !job.removed.is_empty() || !job.traffic.routes.is_empty();
    let is_the_point = shadow.targets().all(|target| target.source == Source::ExitCode);
    (!has_acted && !is_the_point).then_some(if has_stderr {
        ShowedOnly::Stderr
    } else {
        ShowedOnly::ExitCode
    })
}
