//! Loads the gate as the base commit defines it, and learns what allows a weaker one.

mod checkout;
mod imports;
mod links;
mod policy;
mod workflows;

use std::path::{Path, PathBuf};

pub(crate) use checkout::BaseCheckout;
use parity_config::project::{BaseDefinition, BaseFiles, BaseGate, Project, Request};
use parity_config::weakening::{Approvals, WeakeningPolicy};
use parity_files::paths;
use parity_github::runner;
pub(crate) use policy::policy;

use crate::history::from_root;

pub(crate) const LABELS: &str = "PARITY_LABELS";
pub(crate) const APPROVERS: &str = "PARITY_APPROVERS";

/// What is returned holds the base's files, and must outlive the project.
pub(crate) fn attach(
    project: &mut Project,
    request: &Request,
    given: Option<&Approvals>,
) -> Option<BaseCheckout> {
    let (config, mut files) = (project.config_file.as_ref()?, None);
    let (policy, definition) = match project.base.history.as_ref()? {
        Err(reason) if !may_be_the_checkout(&project.root) => {
            (WeakeningPolicy::WARN, BaseDefinition::Unreadable(reason.clone()))
        }
        // The change's own config has no say, since that may be the very thing that it loosens.
        Err(reason) => (WeakeningPolicy::default(), BaseDefinition::Unreadable(reason.clone())),
        Ok(history) => match policy(&project.root, &history.base, config) {
            None => (WeakeningPolicy::WARN, BaseDefinition::Absent),
            Some((policy, Some(obstacle))) => (policy, BaseDefinition::Unreadable(obstacle)),
            Some((policy, None)) => {
                let loaded = BaseCheckout::of(&project.root, &history.base).and_then(|checkout| {
                    let files = files.insert(checkout);
                    let base = files.load(project, request)?;
                    Ok((base.definition.weakening.clone(), define(files, base)))
                });
                loaded.unwrap_or_else(|reason| (policy, BaseDefinition::Unreadable(reason)))
            }
        },
    };
    let approvals = given.cloned().unwrap_or_else(approvals);
    project.base.gate = Some(BaseGate { policy, definition, approvals });
    files
}

/// A job may also run parity on a project of its own making, which is no part of the pull request.
fn may_be_the_checkout(root: &Path) -> bool {
    let workspace =
        runner::variable("GITHUB_WORKSPACE").and_then(|path| Path::new(&path).canonicalize().ok());
    paths::repository(root).join(".git").exists() || workspace.is_some_and(|path| root.starts_with(path))
}

fn define(files: &BaseCheckout, base: Project) -> BaseDefinition {
    let name = |path: &PathBuf| from_root(&base.root, path);
    let files = BaseFiles {
        changed: links::changed(files).iter().map(name).collect(),
        workflows: workflows::changed(files, workflows::running().as_deref()),
        imports: imports::of_legacy(files, &base).iter().map(name).collect(),
    };
    BaseDefinition::Loaded(base.into(), files)
}

/// `mode: install` sets the variables. Without it, only the event that gives a label shows that it is not from an earlier push.
fn approvals() -> Approvals {
    let listed = |name| {
        let text = std::env::var(name).ok()?;
        Some(text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect())
    };
    let of_event = || parity_github::PullRequest::of_this_event().map(|pull| pull.new_labels);
    Approvals {
        labels: listed(LABELS).or_else(of_event).unwrap_or_default(),
        reviewers: listed(APPROVERS).unwrap_or_default(),
    }
}
