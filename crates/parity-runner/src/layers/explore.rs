//! A layer's `explore`, as a step: gives the search its workers, and writes what it finds.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use parity_config::derived::CaseFile;
use parity_config::project::Layer;
use parity_config::scenario::Case;
use parity_explore::{Executor, FoundCase, Machine, Task, Ticket, Trial};
use parity_files::Diagnostic;
use parity_gate::conditions::{UnmetCondition, unmet_condition};
use parity_report::{Exploration, Find, LayerStatus, StepReport, Which};

use crate::case::{SearchContext, trial};
use crate::driver::Worker;
use crate::pool::{Tasks, with_tasks};
use crate::side::Session;
use crate::tool::Tool;
use crate::{CANCELLED, Context, Event, milliseconds, step};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const GENERATOR_TIMEOUT: Duration = Duration::from_secs(30);
/// A report holds a find's scenario up to this size.
const MAX_SCENARIO_BYTES: usize = 4096;
/// Plain bytes, Unicode without a language, another order of letters, a decimal comma, and a dotless i.
const LOCALES: [&str; 5] = ["C", "C.utf8", "en_US.utf8", "de_DE.utf8", "tr_TR.utf8"];

pub(super) fn unrun(context: &Context<'_>, layer: &Layer) -> StepReport {
    step::blank(context, layer, "explore".to_owned(), layer.line)
}

/// `file` is opened by the first search of a run that finds something.
pub(super) fn run(
    session: &Session<'_>,
    layer: &Layer,
    file: &mut Option<CaseFile>,
    observe: &mut dyn FnMut(Event<'_>),
) -> StepReport {
    let (context, started, settings) = (session.context, Instant::now(), layer.explore.unwrap_or_default());
    let refusal = Which::BOTH.into_iter().find_map(|which| session.why_not_confined(which));
    if let Some(cause) = refusal {
        let reason = Some(format!("a search always runs confined, but {cause}"));
        return StepReport { status: LayerStatus::Error, reason, ..unrun(context, layer) };
    }
    let waived_digests = context.project.waivers.digests_in_force(&context.options.today);
    let shared = &SearchContext { session, layer, waived_digests };
    // One lock for all, since few cases have any.
    let lock = &Mutex::new(());
    let worker = || {
        let mut worker = Worker::new(session);
        move |(case, task): (Case, Task)| {
            let _held =
                (!case.options.locks.is_empty()).then(|| lock.lock().unwrap_or_else(PoisonError::into_inner));
            match &mut worker {
                Ok(worker) => trial(shared, &case, task, worker),
                Err(cause) => Some(Trial::Unusable(cause.clone())),
            }
        }
    };
    let machine = machine(session);
    let (mut search, found) = with_tasks(context.options.jobs, worker, |tasks| {
        let mut workers = Workers { session, tasks, observe, shown: started, has_failed: false };
        let (mut search, found) = parity_explore::search(&layer.seeds, settings, &machine, &mut workers);
        search.fault = search
            .fault
            .or(workers.has_failed.then(|| "parity itself failed on an input; please report it".to_owned()));
        (search, found)
    });
    store(context, found, file, &mut search);
    let (mut status, mut reason) = parity_gate::exploration::judge(&search);
    if context.cancel.is_set() && status != LayerStatus::Failed {
        (status, reason) = (LayerStatus::Skipped, Some(CANCELLED.to_owned()));
    }
    StepReport {
        status,
        reason,
        duration_ms: milliseconds(started.elapsed()),
        reproduce: context.repeat_search(&search),
        exploration: Some(Box::new(search)),
        ..unrun(context, layer)
    }
}

fn machine(session: &Session<'_>) -> Machine {
    let Context { project, environment, options, .. } = session.context;
    let installed = Tool::find(environment, "locale").and_then(|tool| tool.call(&["-a"]).line().ok());
    let has_image = session.sides.iter().any(|side| side.image.is_some());
    let is_installed = |name: &&str| {
        *name == "C" || (!has_image && installed.iter().flat_map(|it| it.lines()).any(|it| it == *name))
    };
    let in_root = std::fs::read_dir("/").into_iter().flatten().flatten();
    Machine {
        root_entries: in_root.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect(),
        locales: LOCALES.into_iter().filter(is_installed).map(str::to_owned).collect(),
        operations: project.operations().to_vec(),
        has_default_files: project.has_default("files"),
        waived_causes: project
            .waivers
            .causes_in_force(&options.today)
            .into_iter()
            .map(str::to_owned)
            .collect(),
    }
}

/// A find that cannot be written is still reported.
fn store(
    context: &Context<'_>,
    found: Vec<FoundCase<'_>>,
    file: &mut Option<CaseFile>,
    search: &mut Exploration,
) {
    let (project, path) = (context.project, &context.options.found_file);
    let mut write = |finds: &mut Vec<Find>| {
        let file = match file {
            Some(file) => file,
            None if context.options.adds_to_found_file => file.insert(CaseFile::open(path)?),
            None => file.insert(CaseFile::new(path)),
        };
        for (FoundCase { seed, case, .. }, find) in found.iter().zip(finds) {
            let added = file.add(project, (seed, case), &|line| context.scrubber.text(line.as_bytes()))?;
            find.case.reproduce = context.run_found(&added.id);
            (find.case.id, find.case.name, find.case.source) = (added.id, added.name, added.source);
            find.scenario = (added.scenario.len() <= MAX_SCENARIO_BYTES).then_some(added.scenario);
        }
        file.save(project)
    };
    search.finds = found.iter().map(|found| found.find.clone()).collect();
    match (!found.is_empty()).then(|| write(&mut search.finds)) {
        Some(Ok(())) => search.file = Some(path.to_string_lossy().into_owned()),
        Some(Err(Diagnostic { message, .. })) => {
            search.fault = Some(format!("the finds were not saved: {message}"))
        }
        None => {}
    }
}

struct Workers<'w, 'a> {
    session: &'w Session<'a>,
    tasks: Tasks<'w, (Case, Task), Option<Trial>>,
    observe: &'w mut dyn FnMut(Event<'_>),
    /// When progress was last shown.
    shown: Instant,
    has_failed: bool,
}

impl Executor for Workers<'_, '_> {
    fn objection(&self, case: &Case) -> Option<String> {
        let session = self.session;
        let is_meant = session.sides.iter().any(|it| it.side.is_synthetic)
            || session.sides[Which::Legacy].side.git_ref.is_some();
        match unmet_condition(&case.conditions, session.context) {
            Some(UnmetCondition::Skipped(reason)) => Some(format!("it is skipped: {reason}")),
            Some(UnmetCondition::Lacking(reason)) => Some(reason),
            None if !is_meant && session.is_one_program(case) => Some(
                "both sides are the same program; correct a side's `command`, or write `evidence: \
                     synthetic` on a side if that is intended"
                    .to_owned(),
            ),
            None if case.has_http()
                && session
                    .sides
                    .iter()
                    .any(|it| it.side.server.as_ref().is_some_and(|it| it.url.is_some())) =>
            {
                Some(
                    "a side has a `url`, and varied requests go only to a server that parity starts"
                        .to_owned(),
                )
            }
            None => parity_evaluate::nothing_to_compare(case),
        }
    }

    fn start(&mut self, case: Case, task: Task, is_urgent: bool) -> Ticket {
        self.tasks.start((case, task), is_urgent)
    }

    fn finish(&mut self, ticket: Ticket) -> Option<Trial> {
        let result = self.tasks.finish(ticket);
        self.has_failed |= result.is_none();
        result.flatten().filter(|_| !self.session.context.cancel.is_set())
    }

    fn generate(&mut self, script: &str, number: u32) -> Result<Vec<u8>, String> {
        let context = self.session.context;
        let bash = Tool::find(&context.environment, "bash").ok_or("it needs bash on PATH")?;
        let root = &context.project.root;
        let call = bash
            .call(&["-c", script])
            .in_folder(root)
            .env("PROJECT_ROOT", root)
            .env("SEED", number.to_string());
        let output = call.timeout(GENERATOR_TIMEOUT).until(context.cancel).output()?;
        Ok(context.scrubber.replacements().apply(&output).into_owned())
    }

    fn show_progress(&mut self, so_far: &Exploration, finds: usize) {
        if self.shown.elapsed() >= PROGRESS_INTERVAL {
            self.shown = Instant::now();
            (self.observe)(Event::SearchProgress {
                tries: so_far.tries,
                behaviours: so_far.behaviours,
                finds,
            });
        }
    }
}
