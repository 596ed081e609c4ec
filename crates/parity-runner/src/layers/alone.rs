//! Makes legacy ready as for a run, for a command that has no layers.

use parity_config::project::Layer;
use parity_files::files;
use parity_report::{LayerStatus, Which};

use super::{Steps, Suite};
use crate::side::Session;
use crate::{Context, Event, process};

/// Does `work` between legacy's `build`, `before` and `probe` and its `after`. It is not told of orphans, so work that runs
/// cases must begin with [`process::adopt_orphans`].
pub fn with_legacy<T>(
    context: &Context<'_>,
    observe: &mut dyn FnMut(Event<'_>),
    work: impl FnOnce(&Session<'_>, &mut dyn FnMut(Event<'_>)) -> T,
) -> Result<T, String> {
    let orphanage = process::adopt_orphans().map_err(|error| files::describe(&error))?;
    let mut steps = Steps { context, observe, blocked: None, supervisors: Vec::new() };
    let (mut suite, layer) = (Suite::new(context), Layer::default());
    let preparations = suite.prepare(&mut steps, &layer, &[Which::Legacy]);
    drop(orphanage);
    let result = match preparations.iter().find(|step| step.status != LayerStatus::Passed) {
        Some(step) => Err(format!("`{}` did not pass", step.name)),
        None => match suite.session(&steps.supervisors) {
            Some(session) => Ok(work(session, steps.observe)),
            None => Err("there is no `legacy` command".to_owned()),
        },
    };
    suite.close(&mut steps, &layer);
    steps.supervisors.drain(..).for_each(process::Supervisor::dismiss);
    result
}
