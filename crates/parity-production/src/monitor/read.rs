//! Reads the shadow's logs into a summary.

use std::path::PathBuf;
use std::time::SystemTime;

use parity_config::project::Project;
use parity_files::Diagnostic;
use parity_report::monitor::Summary;

use super::Tally;
use crate::samples::{find, log};

/// Reads the config's log if none is `named`. With an `artifact`, the records of other builds are left out.
pub fn summarize(
    project: &Project,
    named: &[PathBuf],
    until: Option<SystemTime>,
    artifact: Option<String>,
) -> Result<Summary, Diagnostic> {
    let logs = match &project.production.shadow {
        _ if !named.is_empty() => find::logs_in(named)?,
        // Before the first call there is no log.
        Some(shadow) => {
            let given = std::env::var_os("PARITY_SHADOW_LOG").filter(|it| !it.is_empty());
            let log = given.map_or(shadow.serving.log.clone(), PathBuf::from);
            log::with_rotations(&project.root.join(log))
        }
        None => {
            return Err(Diagnostic::new("there is no log to read")
                .help("name a log, or give a config that has `shadow`"));
        }
    };
    let mut tally =
        Tally::new(project.production.monitor.clone(), until.unwrap_or_else(SystemTime::now), artifact);
    for file in logs {
        let name = file.to_string_lossy();
        log::read(&file, &mut |number, line| _ = tally.add(&name, number, line))?;
    }
    Ok(tally.summary())
}
