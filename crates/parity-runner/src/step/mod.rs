//! Runs one step, here or in its container, and checks the reports and the files that it names.

mod container;
mod figures;
mod gauge;
mod reports;
mod tracked;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use parity_config::Step;
use parity_config::project::Layer;
use parity_config::scenario::Ending;
use parity_report::{LayerStatus, SourceLine, StepReport, TestCounts};

use self::container::Container;
use crate::environment::{Changes, Roots};
use crate::excerpt::Log;
use crate::process::{Job, JobKind, Launch, Stopped, Supervisor};
use crate::{CANCELLED, Context, milliseconds};

/// The report of something that has not run, and that is written on this line of the config.
pub(crate) fn blank(context: &Context<'_>, layer: &Layer, name: String, line: Option<usize>) -> StepReport {
    StepReport {
        name,
        status: LayerStatus::Skipped,
        reproduce: context.reproduce(layer, None),
        source: context.project.config_file.clone().zip(line).map(|(file, line)| SourceLine { file, line }),
        ..StepReport::default()
    }
}

pub(crate) fn skipped(context: &Context<'_>, layer: &Layer, step: &Step, reason: &str) -> StepReport {
    StepReport {
        run: step.run.clone(),
        image: step.image.clone(),
        reason: Some(reason.to_owned()),
        reads_reports: !step.reports.is_empty(),
        of_a_side: step.is_of_a_side,
        ..blank(context, layer, step.name.clone(), Some(step.line))
    }
}

/// `root` is the project's, or that of a checkout of it. The step's supervisor joins `supervisors`, so that
/// what it leaves running serves what comes after it.
pub(crate) fn run(
    context: &Context<'_>,
    (layer, step): (&Layer, &Step),
    root: &Path,
    supervisors: &mut Vec<Supervisor>,
    print: &mut dyn FnMut(&str),
) -> StepReport {
    let started = Instant::now();
    let mut report = skipped(context, layer, step, CANCELLED);
    let older = if step.run.is_some() {
        reports::Older::list(&context.project.root, &step.reports)
    } else {
        reports::Older::default()
    };
    let mut log = Log::new(&context.scrubber);
    let (mut printed, mut measured) = (figures::Printed::new(&step.figures), Ok(Vec::new()));
    let print = &mut |line: &str| {
        printed.take(line);
        print(line);
    };
    let ending = step.run.as_ref().map(|script| {
        let mut supervisor = context.supervisor();
        let watched = step.measure.and_then(|measure| Some((measure, supervisor.wake()?)));
        let mut execute =
            || execute(context, (step, script), root, &mut supervisor, &mut |bytes| log.take(bytes, print));
        let ending = match watched {
            None => execute(),
            Some((measure, own)) => {
                let earlier: Vec<_> = supervisors.iter().filter_map(Supervisor::pid).collect();
                let (ending, figures) = gauge::measure(measure, (own, &earlier), execute);
                measured = figures.map(Vec::from);
                ending
            }
        };
        supervisors.push(supervisor);
        ending
    });
    let outcome = ending.transpose().and_then(|ending| {
        let forbidden =
            if step.no_files.is_empty() { Vec::new() } else { tracked::forbidden(context, &step.no_files)? };
        forbidden.iter().for_each(|file| log.take(format!("{file}\n").as_bytes(), print));
        Ok((ending, forbidden))
    });
    let output = log.finish(print);
    match outcome {
        Ok((ending, forbidden)) => {
            let (tests, mut flaw) = reports::read(context, &step.reports, &older);
            for figures in printed.figures().map(|figure| figure.map(|it| vec![it])).chain([measured]) {
                report.figures.extend(figures.map_err(|cause| flaw.get_or_insert(cause)).unwrap_or_default());
            }
            (report.status, report.reason) = parity_gate::layer::judge_step(
                step,
                (ending.as_ref(), &output),
                context.place(step.image.as_deref()),
                TestCounts::of(&tests),
                &forbidden,
                flaw,
            );
            report.tests = tests;
        }
        Err(_) if context.cancel.is_set() => {}
        Err(reason) => (report.status, report.reason) = (LayerStatus::Error, Some(reason)),
    }
    if report.status != LayerStatus::Passed {
        report.output = output;
    }
    report.duration_ms = milliseconds(started.elapsed());
    report
}

fn execute(
    context: &Context<'_>,
    (step, script): (&Step, &str),
    root: &Path,
    supervisor: &mut Supervisor,
    log: &mut dyn FnMut(&[u8]),
) -> Result<Ending, String> {
    let cwd: PathBuf = root
        .join(Roots { sandbox: None, project: root }.expand(step.cwd.as_deref().unwrap_or(".")))
        .components()
        .collect();
    if !cwd.is_dir() {
        return Err(format!("its `cwd`, `{}`, is not a folder", step.cwd.as_deref().unwrap_or(".")));
    }
    let mut env = context.environment.for_step(&step.env, root);
    let container =
        step.image.as_deref().map(|image| Container::prepare(context, image, root)).transpose()?;
    let launch = match &container {
        Some(container) => container.launch(script, &cwd, env),
        None => {
            context.environment.trust_if_foreign(&mut env, root);
            on_this_machine(context, script, &cwd, env)?
        }
    };
    let outcome =
        supervisor.run(Job::new(launch, JobKind::Script, step.timeout), context.cancel, &mut |_, bytes| {
            log(bytes);
            ControlFlow::Continue(())
        });
    let ending = outcome.map(|finished| finished.ending).map_err(|stopped: Stopped| format!("it {stopped}"));
    match container {
        Some(container) => container.finish(ending),
        None => ending,
    }
}

/// As on GitHub's runners, the first command that fails ends the script, in a pipeline too.
fn on_this_machine(context: &Context<'_>, script: &str, cwd: &Path, env: Changes) -> Result<Launch, String> {
    let bash = context
        .environment
        .tool("bash")
        .ok_or("steps need bash on PATH; install it, or give the step an `image:`")?;
    let argv =
        ["bash", "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", "--", script].map(Into::into).into();
    Ok(Launch { program: bash.into(), argv, env, cwd: cwd.into(), confinement: None })
}
