//! Says which commit and which artifacts are being released.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parity_config::project::{self, Project, no_config};
use parity_files::Diagnostic;
use parity_files::files::describe;
use parity_production::cutover::Release;
use parity_report::Which;
use parity_report::cutover::Build;
use parity_runner::BuildArtifact;

use crate::checkout::{git, git_bytes};

#[derive(Debug, Default, clap::Args)]
pub(crate) struct ReleaseArgs {
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// What is released, as a file, a folder or a SHA-256 [default: the config's]. May be repeated.
    #[arg(long = "artifact", value_name = "[PLATFORM=]PATH")]
    pub(crate) artifacts: Vec<String>,
}

enum Source {
    Path(PathBuf),
    Digest(String),
    /// Why the config does not say.
    Unknown(Diagnostic),
}

/// By platform. The one under `None` serves every platform that has none of its own.
type Sources = BTreeMap<Option<String>, Source>;

impl ReleaseArgs {
    /// With only what the config itself says.
    pub(crate) fn project(&self) -> Result<Project, Diagnostic> {
        let project = project::load_config(self.config.as_deref())?;
        project.config_file.as_ref().ok_or_else(no_config)?;
        Ok(project)
    }

    /// New files under `evidence` are no local changes. With a `platform`, only its artifact is read.
    pub(crate) fn release(&self, project: &Project, evidence: &[PathBuf], platform: Option<&str>) -> Release {
        let sources = self.needed(project, platform);
        let mut release = Release::default();
        match sources.iter().map(|(platform, source)| build(platform, source)).collect() {
            Ok(builds) => release.builds = builds,
            Err(error) => release.faults.push(error.into()),
        }
        // An artifact that is the whole project must not excuse every new file in it.
        let built = self.paths(project).into_iter().filter(|path| !project.root.starts_with(path));
        let offered: Vec<_> = evidence.iter().filter_map(|it| it.canonicalize().ok()).chain(built).collect();
        match git(&project.root, &["rev-parse", "--verify", "HEAD"]).zip(changes(&project.root, &offered)) {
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
    pub(crate) fn require_known(&self, project: &Project, platform: Option<&str>) -> Result<(), Diagnostic> {
        match self.needed(project, platform).remove(&None) {
            Some(Source::Unknown(why)) => Err(why),
            _ => Ok(()),
        }
    }

    /// Of the artifacts that are there, without links.
    pub(crate) fn paths(&self, project: &Project) -> Vec<PathBuf> {
        let paths = self.sources(project).into_values().filter_map(|source| match source {
            Source::Path(path) => path.canonicalize().ok(),
            Source::Digest(_) | Source::Unknown(_) => None,
        });
        paths.collect()
    }

    fn needed(&self, project: &Project, platform: Option<&str>) -> Sources {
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

    fn sources(&self, project: &Project) -> Sources {
        let usual = BuildArtifact::of(project, Which::Candidate)
            .map_or_else(Source::Unknown, |it| Source::Path(it.path));
        let mut sources = Sources::from([(None, usual)]);
        for (platform, path) in &project.production.cutover.artifacts {
            sources.insert(Some(platform.clone()), Source::Path(project.root.join(path)));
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
            let source =
                if is_digest { Source::Digest(digest.to_lowercase()) } else { Source::Path(what.into()) };
            sources.insert(platform, source);
        }
        sources
    }
}

fn build(platform: &Option<String>, source: &Source) -> Result<Build, Diagnostic> {
    let sha256 = match source {
        Source::Digest(digest) => digest.clone(),
        Source::Path(path) => BuildArtifact { path: path.clone() }.sha256().map_err(|error| {
            Diagnostic::new(format!("cannot read the artifact `{}`: {}", path.display(), describe(&error)))
                .help("put the build that is released there, or give it or its SHA-256 with `--artifact`")
        })?,
        Source::Unknown(why) => return Err(why.clone()),
    };
    Ok(Build { platform: platform.clone(), sha256 })
}

/// What differs from the commit, less the untracked files among those `offered`.
fn changes(root: &Path, offered: &[PathBuf]) -> Option<Vec<String>> {
    let top = PathBuf::from(git(root, &["rev-parse", "--show-toplevel"])?);
    let status = git_bytes(root, &["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"])?;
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
