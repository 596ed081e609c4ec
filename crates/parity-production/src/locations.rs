//! Where the config says that the evidence and its signers are.

use std::path::PathBuf;

use parity_config::project::Project;
use parity_files::{Diagnostic, files, paths};

use crate::sign::AllowedSigners;

pub fn evidence_folder(project: &Project) -> PathBuf {
    from_working_folder(project, project.production.cutover.evidence())
}

pub fn allowed_signers(project: &Project) -> Result<AllowedSigners, Diagnostic> {
    let path = from_working_folder(project, project.production.cutover.allowed_signers());
    let help = "give it a line such as `qa@example.com ssh-ed25519 AAAA…` for each reviewer";
    let text = files::read_text(&path).map_err(|error| error.help(help))?;
    AllowedSigners::parse(&text)
        .map_err(|line| Diagnostic::new(line.cause).in_file(&path).on_line(line.number).help(help))
}

/// A path from the config, as it is reached from the working folder.
fn from_working_folder(project: &Project, path: &str) -> PathBuf {
    let working_folder = std::env::current_dir().unwrap_or_default();
    let near = paths::relative(&working_folder, &project.root.join(path));
    PathBuf::from(if near.is_empty() { "." } else { &near })
}
