//! `parity monitor`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::project;
use parity_render::production;
use parity_report::monitor::Health;

use crate::failure::Failure;
use crate::outputs::out_folder;
use crate::publication::{self, Publication};
use crate::status::CommandStatus;

#[derive(Debug, Default)]
pub struct MonitorRequest {
    pub logs: Vec<PathBuf>,
    pub config: Option<PathBuf>,
    pub artifact: Option<String>,
    pub until: Option<SystemTime>,
    /// Whether an alert that is only for review fails, too.
    pub strict: bool,
    /// `None` when nothing is to be written.
    pub out: Option<PathBuf>,
}

pub fn usual_folder(config: Option<&Path>) -> PathBuf {
    out_folder(None, config).join("monitor")
}

pub fn monitor(request: MonitorRequest) -> Result<Publication, Failure> {
    let project = project::load_config(request.config.as_deref())?;
    let summary =
        parity_production::monitor::summarize(&project, &request.logs, request.until, request.artifact)?;
    let status = match summary.health {
        Health::Urgent => CommandStatus::Fail,
        _ if request.strict && !summary.alerts.is_empty() => CommandStatus::Fail,
        Health::Healthy | Health::Review => CommandStatus::Pass,
        Health::Unproven => CommandStatus::Unproven,
    };
    Ok(Publication {
        status,
        folder: request.out,
        json: ("monitor.json", publication::json(&summary)),
        text: ("monitor.prom", production::prometheus(&summary)),
        documents: vec![production::monitor(&summary)],
    })
}
