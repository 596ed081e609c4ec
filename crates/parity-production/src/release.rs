//! Says which commit and which artifacts are being released.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parity_config::project::{self, Project, no_config};
use parity_files::Diagnostic;
use parity_files::files::describe;
use parity_report::Which;
use parity_report::cutover::{Blocker, Build};
use parity_runner::BuildArtifact;

#[derive(Debug, Default)]
pub struct Release {
    pub commit: Option<String>,
    /// The paths that differ from that commit.
    pub changes: Vec<String>,
    /// Empty unless every one could be read.
    pub builds: Vec<Build>,
    /// The digests that a full run of this project may have.
    pub definitions: Vec<String>,
    /// What is wrong with it, or could not be learnt.
    pub faults: Vec<Blocker>,
}

/// What a person says of the release.
#[derive(Debug, Default)]
pub struct ReleaseRequest {
    pub config: Option<PathBuf>,
    /// Each a path or a SHA-256, perhaps after `PLATFORM=`. They replace the config's.
    pub artifacts: Vec<String>,
}

enum ArtifactSource {
    Path(PathBuf),
    Digest(String),
    /// Why the config does not say.
    Unknown(Diagnostic),
}

/// By platform. The one under `None` serves every platform that has none of its own.
type ArtifactSources = BTreeMap<Option<String>, ArtifactSource>;

impl ReleaseRequest {
    /// With only what the config itself says.
    pub fn project(&self) -> Result<Project, Diagnostic> {
        let project = project::load_config(self.config.as_deref())?;
        project.config_file.as_ref().ok_or_else(no_config)?;
        Ok(project)
    }

    /// New files under `evidence` are no local changes. With a `platform`, only its artifact is read.
    pub fn release(&self, project: &Project, evidence: &[PathBuf], platform: Option<&str>) -> Release {
        let sources = self.needed(project, platform);
        let mut release = Release::default();
        match sources.iter().map(|(platform, source)| build(platform, source)).collect() {
            Ok(builds) => release.builds = builds,
            Err(error) => release.faults.push(error.into()),
        }
        // An artifact that is the whole project must not excuse every new file in it.
        let built = self.paths(project).into_iter().filter(|path| !project.root.starts_with(path));
        let offered: Vec<_> = evidence.iter().filter_map(|it| it.canonicalize().ok()).chain(built).collect();
        match parity_git::head(&project.root).zip(changes(&project.root, &offered)) {
            Some((commit, changes)) => (release.commit, release.changes) = (Some(commit), changes),
            None => release.faults.push(
                Diagnostic::new("git cannot say which commit this is")
                    .help("run this in a clone, with the commit that is released checked out")
                    .into(),
            ),
        }
        release
    }

    /// Fails when no file that a command might build could say what is released.
    pub fn require_known(&self, project: &Project, platform: Option<&str>) -> Result<(), Diagnostic> {
        match self.needed(project, platform).remove(&None) {
            Some(ArtifactSource::Unknown(why)) => Err(why),
            _ => Ok(()),
        }
    }

    /// Of the artifacts that are there, without links.
    pub(crate) fn paths(&self, project: &Project) -> Vec<PathBuf> {
        let paths = self.sources(project).into_values().filter_map(|source| match source {
            ArtifactSource::Path(path) => path.canonicalize().ok(),
            ArtifactSource::Digest(_) | ArtifactSource::Unknown(_) => None,
        });
        paths.collect()
    }

    fn needed(&self, project: &Project, platform: Option<&str>) -> ArtifactSources {
        let mut sources = self.sources(project);
        if let Some(platform) = platform {
            let own = Some(platform.to_owned()).filter(|name| sources.contains_key(&Some(name.clone())));
            sources.retain(|name, _| *name == own);
        } else if !project.production.cutover.platforms.is_empty()
            && project
                .production
                .cutover
                .all_platforms()
                .all(|name| sources.contains_key(&Some(name.clone())))
        {
            sources.remove(&None);
        }
        sources
    }

    fn sources(&self, project: &Project) -> ArtifactSources {
        let usual = BuildArtifact::of(project, Which::Candidate)
            .map_or_else(ArtifactSource::Unknown, |it| ArtifactSource::Path(it.path));
        let mut sources = ArtifactSources::from([(None, usual)]);
        for (platform, path) in &project.production.cutover.artifacts {
            sources.insert(Some(platform.clone()), ArtifactSource::Path(project.root.join(path)));
        }
        for given in &self.artifacts {
            let (platform, what) = match given.split_once('=') {
                Some((name, what)) if project.production.cutover.all_platforms().any(|it| it == name) => {
                    (Some(name.to_owned()), what)
                }
                _ => (None, given.as_str()),
            };
            let digest = what.trim_start_matches("sha256:");
            let is_digest = digest.len() == 64 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
            let source = if is_digest {
                ArtifactSource::Digest(digest.to_lowercase())
            } else {
                ArtifactSource::Path(what.into())
            };
            sources.insert(platform, source);
        }
        sources
    }
}

fn build(platform: &Option<String>, source: &ArtifactSource) -> Result<Build, Diagnostic> {
    let sha256 = match source {
        ArtifactSource::Digest(digest) => digest.clone(),
        ArtifactSource::Path(path) => BuildArtifact { path: path.clone() }.sha256().map_err(|error| {
            Diagnostic::new(format!("cannot read the artifact `{}`: {}", path.display(), describe(&error)))
                .help("put the build that is released there, or give it or its SHA-256 with `--artifact`")
        })?,
        ArtifactSource::Unknown(why) => return Err(why.clone()),
    };
    Ok(Build { platform: platform.clone(), sha256 })
}

/// What differs from the commit, less the untracked files among those `offered`.
fn changes(root: &Path, offered: &[PathBuf]) -> Option<Vec<String>> {
    let top = PathBuf::from(parity_git::text(root, &["rev-parse", "--show-toplevel"])?);
    let status =
        parity_git::bytes(root, &["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"])?;
    let status = String::from_utf8_lossy(&status);
    let entries = status.split('\0').filter_map(|entry| entry.split_at_checked("?? ".len()));
    let is_offered = |path: &str| offered.iter().any(|place| top.join(path).starts_with(place));
    Some(
        entries
            .filter(|(state, path)| *state != "?? " || !is_offered(path))
            .map(|(_, path)| path.to_owned())
            .collect(),
    )
}
