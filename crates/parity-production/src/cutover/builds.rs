//! The builds of one release. What the logs say of one proves nothing of another.

use parity_report::cutover::{Blocker, Build};
use parity_report::monitor::Trial;

use super::{Assessment, Dossier, short};

impl Dossier<'_> {
    pub(super) fn trial(&self, build: &str) -> Option<&Trial> {
        self.evidence.monitor.candidates.iter().find(|trial| trial.artifact == build)
    }

    /// Whether a gate with this `platforms` of its own asks for evidence of the build.
    pub(super) fn is_required(&self, build: &str, platforms: Option<&[String]>) -> bool {
        let builds = &self.release.builds;
        match platforms.unwrap_or(&self.settings.platforms) {
            _ if builds.is_empty() => true,
            [] => builds.iter().any(|it| it.platform.is_none() && it.sha256 == build),
            platforms => platforms.iter().any(|it| Build::digest(builds, Some(it)).as_deref() == Some(build)),
        }
    }

    /// Adds what was found of one build, and names the build if the release has several.
    pub(super) fn add_build(&self, assessment: &mut Assessment, build: &str, found: Assessment) {
        let builds = &self.release.builds;
        let start = match builds.iter().find(|it| it.sha256 == build).map(|it| &it.platform) {
            _ if Build::distinct(builds).len() < 2 => String::new(),
            Some(Some(platform)) => format!("for `{platform}`, "),
            _ => format!("for the build {}, ", short(build)),
        };
        assessment.is_breached |= found.is_breached;
        assessment.findings.extend(found.findings.iter().map(|finding| format!("{start}{finding}")));
        let named = |blocker: Blocker| Blocker { cause: format!("{start}{}", blocker.cause), ..blocker };
        assessment.blockers.extend(found.blockers.into_iter().map(named));
    }
}
