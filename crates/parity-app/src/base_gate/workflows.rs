//! Finds the changed files that start the gate on GitHub: workflows, and the scripts and actions that they name.

use std::path::{Path, PathBuf};

use parity_github::runner;

use super::BaseCheckout;
use crate::repository;

const FOLDER: &str = ".github/workflows";
/// The commands that give a verdict or a decision.
const COMMANDS: [&str; 4] = ["run", "merge", "audit", "cutover"];

/// The workflow of this run, which need not name parity itself.
pub(super) fn running() -> Option<PathBuf> {
    let reference = runner::variable("GITHUB_WORKFLOW_REF")?;
    let (path, _) = reference.split_once("@refs/")?;
    Some(path.splitn(3, '/').nth(2)?.into())
}

/// A file that is new is not among them, since it takes nothing from the gate that the base runs.
pub(super) fn changed(base: &BaseCheckout, running: Option<&Path>) -> Vec<String> {
    let text = |name: &Path| String::from_utf8_lossy(&base.read(name)).into_owned();
    let is_workflow = |name: &Path| name.parent() == Some(FOLDER.as_ref());
    let workflows: String = base.tracked.iter().filter(|it| is_workflow(it)).map(|it| text(it)).collect();
    let is_named = |name: &Path| {
        // A workflow names a local action by its folder.
        let folder = if name.file_stem().is_some_and(|stem| stem == "action") { name.parent() } else { None };
        let path = folder.map_or_else(|| name.to_owned(), |folder| Path::new(".").join(folder));
        workflows.contains(&*path.to_string_lossy())
    };
    let starts_the_gate = |name: &Path| {
        let is_prose = name.extension().is_some_and(|ending| ending == "md");
        Some(name) == running
            || (!is_prose && (is_workflow(name) || is_named(name)) && text(name).lines().any(starts_parity))
    };
    let changed = base.tracked.iter().filter(|name| base.changed.contains(*name));
    changed.filter(|name| starts_the_gate(name)).map(|name| name.display().to_string()).collect()
}

fn starts_parity(line: &str) -> bool {
    let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
    let words: Vec<_> = words.map(|word| word.trim_matches(['"', '\''])).collect();
    words.windows(2).any(|pair| {
        (pair[0] == "uses:" && pair[1].to_lowercase().contains(&repository::name().to_lowercase()))
            || (pair[0].rsplit('/').next() == Some("parity") && COMMANDS.contains(&pair[1]))
    })
}
