//! Lays a request's settings for reruns and the audit over the config's.

use parity_config::SelfCheck;
use parity_config::project::Project;
use parity_report::AuditSettings;

/// Each that is given replaces what the config's `audit` says.
#[derive(Debug, Clone, Copy, Default)]
pub struct AuditOverrides {
    pub min_score: Option<f64>,
    pub seed: Option<u32>,
    pub mutations: Option<usize>,
}

pub(crate) fn apply_overrides(
    project: &mut Project,
    asked_reruns: Option<usize>,
    asked_audit: Option<AuditOverrides>,
) {
    let SelfCheck { reruns, audit } = &mut project.self_check;
    *reruns = asked_reruns.unwrap_or(*reruns);
    // The config's minimum is for the whole suite, and a few of its cases may well score less.
    if project.selection.filtered
        && let Some(settings) = audit
    {
        settings.min_score = None;
    }
    if let Some(asked) = asked_audit {
        let usual = audit.unwrap_or_default();
        *audit = Some(AuditSettings {
            seed: asked.seed.unwrap_or(usual.seed),
            mutations: asked.mutations.unwrap_or(usual.mutations),
            min_score: asked.min_score.or(usual.min_score),
        });
    }
}
