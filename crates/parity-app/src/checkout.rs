//! Asks git which commit is being tested, and where.

use std::env;
use std::path::Path;

use parity_report::Report;

/// A report that has only what git knows about the project in `folder`.
pub(crate) fn describe(folder: &Path) -> Report {
    let Some(commit) = parity_git::head(folder) else { return Report::default() };
    Report {
        parents: parity_git::parents(folder, &commit),
        commit: Some(commit),
        repository: web_address(folder),
        folder: parity_git::text(folder, &["rev-parse", "--show-prefix"])
            .unwrap_or_default()
            .trim_end_matches('/')
            .to_owned(),
        // A tree that git cannot inspect is not known to be clean.
        dirty: parity_git::text(folder, &["status", "--porcelain"]).is_none_or(|changes| !changes.is_empty()),
        ..Report::default()
    }
}

pub(crate) fn platform() -> String {
    let named = env::var("PARITY_PLATFORM").ok().filter(|name| !name.is_empty());
    named.unwrap_or_else(|| format!("{}-{}", env::consts::OS, env::consts::ARCH))
}

/// A remote's address may hold a credential, so only its host and its path are taken.
fn web_address(folder: &Path) -> Option<String> {
    if let (Ok(server), Ok(repository)) = (env::var("GITHUB_SERVER_URL"), env::var("GITHUB_REPOSITORY")) {
        return Some(format!("{server}/{repository}"));
    }
    let remote = parity_git::text(folder, &["config", "--get", "remote.origin.url"])?;
    let place = match remote.split_once("://") {
        Some(("https" | "ssh", place)) => place.rsplit('@').next()?.to_owned(),
        Some(_) => return None,
        None => remote.split_once('@')?.1.replacen(':', "/", 1),
    };
    let is_plain = place.chars().all(|it| it.is_ascii_alphanumeric() || "-_./".contains(it));
    is_plain.then(|| format!("https://{}", place.trim_end_matches('/').trim_end_matches(".git")))
}
