//! Which build a sample ran, and whether that is a program of its own.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use parity_config::Side;
use parity_config::project::Project;
use parity_diff::Identity;
use parity_files::files;
use parity_runner::artifact::{BuildArtifact, file_of};

/// Whether a side is a declared stub, or both are one program started in one way.
pub(super) fn is_synthetic(project: &Project) -> bool {
    let is_one_file = |left: &Path, right: &Path| {
        left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
    };
    project.sides.iter().flatten().any(|side| side.is_synthetic) || start_alike(project, is_one_file)
}

/// Whether the candidate, whose SHA-256 is `build`, is a copy of legacy. It may read both whole.
pub(super) fn is_copy(project: &Project, build: &str) -> bool {
    let sha256 = |path: &Path| BuildArtifact { path: path.to_owned() }.sha256().ok();
    let size = |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    let is_same_content = |left: &Path, right: &Path| {
        size(left).is_some() && size(left) == size(right) && sha256(left) == sha256(right)
    };
    // Two programs may begin with the same script, so the whole build must be legacy's too.
    let is_legacys = |[legacy, _]: &[Side; 2]| {
        let files = legacy.command.iter().filter_map(|word| file_of(word, &project.root));
        let whole = legacy.artifact.iter().map(|path| project.root.join(path));
        whole.chain(files.filter(|file| file.is_file())).any(|it| sha256(&it).as_deref() == Some(build))
    };
    start_alike(project, is_same_content) && project.sides.as_ref().is_some_and(is_legacys)
}

fn start_alike(project: &Project, is_same: impl Fn(&Path, &Path) -> bool) -> bool {
    let is_alike = |(left, right): (&String, &String)| {
        let files = || file_of(left, &project.root).zip(file_of(right, &project.root));
        left == right || files().is_some_and(|(left, right)| is_same(&left, &right))
    };
    project.sides.as_ref().is_some_and(|[legacy, candidate]| {
        (&legacy.argv0, &legacy.env, legacy.command.len())
            == (&candidate.argv0, &candidate.env, candidate.command.len())
            && legacy.command.iter().zip(&candidate.command).all(is_alike)
    })
}

/// Reads the artifact only when it has changed since a call left its digest in `folder`.
pub(super) fn remembered_sha256(artifact: &BuildArtifact, folder: &Path) -> Option<String> {
    let stamp = |file: &PathBuf| {
        let it = file.metadata().ok()?;
        Some(format!("{file:?} {} {} {} {}", it.ino(), it.size(), it.ctime(), it.ctime_nsec()))
    };
    let stamp = Identity::of(artifact.files().ok()?.iter().map(stamp).collect::<Option<Vec<_>>>()?).to_hex();
    let memo = folder.join("artifact");
    let remembered = fs::read_to_string(&memo).unwrap_or_default();
    if let Some(sha256) = remembered.strip_prefix(&stamp).filter(|sha256| sha256.len() == stamp.len()) {
        return Some(sha256.to_owned());
    }
    let sha256 = artifact.sha256().ok()?;
    // Without the memo, the next call reads the artifact again.
    let _ = super::slot::create_folder(folder)
        .and_then(|()| files::write_atomically(&memo, |file| write!(file, "{stamp}{sha256}")));
    Some(sha256)
}
