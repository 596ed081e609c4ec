//! A layer's `coverage`, as a step: runs its cases on an instrumented legacy, in a session of their own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parity_config::project::Layer;
use parity_config::scenario::{Tier, identify};
use parity_config::{Side, Step, command};
use parity_files::files;
use parity_report::{
    CaseReport, CaseStatus, CodeCoverage, FileCoverage, LayerStatus, StepReport, UnmeasuredCase, Which,
    shell_word,
};

use crate::case::Cases;
use crate::coverage::{Instrumentation, Sources, copy_project, program_paths};
use crate::side::Session;
use crate::{CANCELLED, Context, Event, Options, milliseconds, step};

/// An instrumented program is slower.
const TIMEOUT_FACTOR: u32 = 3;
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(3600);
const MAX_REPORT_BYTES: u64 = 256 << 20;

pub(super) fn unrun(context: &Context<'_>, layer: &Layer) -> StepReport {
    step::blank(context, layer, "coverage".to_owned(), layer.line)
}

/// `compared` is the session in which the sides are compared, whose legacy is ready.
pub(super) fn run(compared: &Session<'_>, layer: &Layer, observe: &mut dyn FnMut(Event<'_>)) -> StepReport {
    let (context, started) = (compared.context, Instant::now());
    let mut report = unrun(context, layer);
    match measure(compared, layer, observe) {
        _ if context.cancel.is_set() => return report.skipped(CANCELLED),
        Ok(coverage) => {
            report.code_coverage = Some(Box::new(coverage));
            parity_gate::coverage::judge_step(&mut report);
        }
        Err(Fault { reason, output }) => {
            (report.status, report.reason, report.output) = (LayerStatus::Error, Some(reason), output)
        }
    }
    let needs = compared.sides[Which::Legacy].side.coverage.as_ref().and_then(|recipe| recipe.needs.as_ref());
    if let Some((reason, needs)) = report.reason.as_mut().zip(needs)
        && report.code_coverage.as_ref().is_none_or(|coverage| coverage.files.is_empty())
    {
        *reason += &format!("\nThe recipe needs {needs}.");
    }
    StepReport { duration_ms: milliseconds(started.elapsed()), ..report }
}

struct Fault {
    reason: String,
    /// The end of what a script printed.
    output: String,
}

impl From<String> for Fault {
    fn from(reason: String) -> Self {
        Self { reason, output: String::new() }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        format!("its temporary files could not be written: {}", files::describe(&error)).into()
    }
}

fn measure(
    compared: &Session<'_>,
    layer: &Layer,
    observe: &mut dyn FnMut(Event<'_>),
) -> Result<CodeCoverage, Fault> {
    let [legacy, candidate] = compared.sides.each_ref().map(|prepared| prepared.side);
    let recipe = legacy.coverage.as_ref().ok_or("legacy has no `coverage`".to_owned())?;
    let instrumentation = Instrumentation::new(recipe, compared.scratch()?.fresh_path("coverage-"))?;
    let options = Options { fail_fast: None, keeps_sandboxes: false, ..compared.context.options.clone() };
    let mut context = Context::new(compared.context.project, &options, compared.context.cancel);
    context.instrumentation = Some(&instrumentation);
    let command = recipe.command.as_ref().unwrap_or(&legacy.command).clone();
    let mut sides = [Side { command, ..legacy.clone() }, candidate.clone()];
    let Side { server, command, is_only_a_server, .. } = &mut sides[Which::Legacy];
    server.iter_mut().filter(|_| *is_only_a_server).for_each(|server| server.command = command.clone());
    let scripts =
        Scripts { context: &context, instrumentation: &instrumentation, layer, side: &sides[Which::Legacy] };

    let root = scripts.build(&compared.sides[Which::Legacy].root, observe)?;
    let sources = Sources::find(&root, &recipe.files, [legacy, candidate])?;
    instrumentation.write_lists(&sources.expected, &program_paths(&root, scripts.side))?;
    let session = compared.with_legacy_at(&context, &sides, root.clone());
    let cases = run_cases(session, &instrumented(layer, &instrumentation), observe);

    let (without_data, has_data) = instrumentation.remove_empty();
    let is_reported = has_data && !context.cancel.is_set();
    Ok(CodeCoverage {
        cases: layer.measured.len(),
        all_cases: context.project.all_cases().filter(|case| case.is_two_sided()).count(),
        min: layer.coverage.and_then(|settings| settings.min),
        files: if is_reported { scripts.report(&root, &sources, observe)? } else { Vec::new() },
        unknown: unknown(cases, &without_data.into_iter().collect()),
        unreached_rows: Vec::new(),
    })
}

/// A layer of the cases to measure, which may write their data.
fn instrumented(layer: &Layer, instrumentation: &Instrumentation<'_>) -> Layer {
    let folders =
        [instrumentation.data(), instrumentation.helpers()].map(|it| it.to_string_lossy().into_owned());
    let mut cases = layer.measured.clone();
    for case in &mut cases {
        case.options.allow.paths.extend(folders.clone());
        case.timeout *= TIMEOUT_FACTOR;
    }
    let tier = Tier { name: String::new(), file: String::new(), property: None, cases };
    Layer { name: layer.name.clone(), tiers: vec![tier], ..Layer::default() }
}

fn run_cases(session: Session<'_>, layer: &Layer, observe: &mut dyn FnMut(Event<'_>)) -> Vec<CaseReport> {
    let context = session.context;
    std::thread::scope(|scope| {
        Cases::new(context, scope).run(layer, Some(&session.into()), &mut |event| {
            if let Event::CaseProgress { .. } = event {
                observe(event);
            }
        })
    })
}

fn unknown(cases: Vec<CaseReport>, without_data: &HashSet<String>) -> Vec<UnmeasuredCase> {
    let unknown =
        cases.into_iter().filter(|case| case.status == CaseStatus::Error || without_data.contains(&case.id));
    unknown.map(|case| UnmeasuredCase { case: case.id, reason: case.reason.unwrap_or_default() }).collect()
}

/// Runs a recipe's scripts as steps.
struct Scripts<'a> {
    context: &'a Context<'a>,
    instrumentation: &'a Instrumentation<'a>,
    layer: &'a Layer,
    side: &'a Side,
}

impl Scripts<'_> {
    /// Gives the root from which the instrumented legacy runs.
    fn build(&self, root: &Path, observe: &mut dyn FnMut(Event<'_>)) -> Result<PathBuf, Fault> {
        let Some(instrument) = &self.instrumentation.recipe.instrument else { return Ok(root.to_owned()) };
        // A build that installs elsewhere would replace the program that is compared.
        let is_in_project = command::paths_in_project(&self.side.command).next().is_some();
        let build = self.side.build.as_ref().filter(|_| is_in_project).ok_or(
            "legacy must be built again with instrumentation; give it a `build` that makes its program in the project, as `./legacy/app`".to_owned(),
        )?;
        let copy = copy_project(root, &self.instrumentation.folder.join("copy"))?;
        let run = Some(format!("{instrument}\n{}", build.run.as_deref().unwrap_or_default()));
        let step =
            Step { run, reports: Vec::new(), figures: Vec::new(), no_files: Vec::new(), ..build.clone() };
        let digests =
            || Vec::from_iter(program_paths(root, self.side).iter().map(|path| identify(path).ok()));
        let before = digests();
        self.run("the instrumented build", step, &copy, observe)?;
        if digests() != before {
            return Err(Fault::from(
                "the instrumented build changed the legacy that is compared; have `build` write only \
                 through relative paths and links, and build legacy again"
                    .to_owned(),
            ));
        }
        Ok(copy)
    }

    fn report(
        &self,
        root: &Path,
        sources: &Sources,
        observe: &mut dyn FnMut(Event<'_>),
    ) -> Result<Vec<FileCoverage>, Fault> {
        let (recipe, file) = (self.instrumentation.recipe, self.instrumentation.folder.join("report"));
        // The tool is where the compiler is, or else where the program runs.
        let build = self.side.build.as_ref().filter(|_| recipe.instrument.is_some());
        let step = Step {
            run: Some(format!(
                "exec >{}\n{}",
                shell_word(file.as_os_str().as_encoded_bytes()),
                recipe.report
            )),
            image: build.map_or(&self.side.image, |build| &build.image).clone(),
            env: build.map_or(&self.side.env, |build| &build.env).clone(),
            timeout: SCRIPT_TIMEOUT,
            ..Step::default()
        };
        self.run("the recipe's `report`", step, root, observe)?;
        let text = files::read_limited(&file, MAX_REPORT_BYTES).map_err(|error| error.message);
        let files = text.and_then(|text| parity_gate::coverage::parse(&text, &|name| sources.locate(name)));
        match files.map_err(|cause| format!("what the recipe's `report` printed {cause}"))? {
            files if files.is_empty() => {
                Err("the recipe's `report` names none of legacy's files; say which they are under `files`"
                    .to_owned()
                    .into())
            }
            files => Ok(files),
        }
    }

    fn run(
        &self,
        name: &str,
        mut step: Step,
        root: &Path,
        observe: &mut dyn FnMut(Event<'_>),
    ) -> Result<(), Fault> {
        let variables = self.instrumentation.variables();
        step.env.extend(variables.map(|(name, path)| (name.to_owned(), path.to_string_lossy().into_owned())));
        let mut supervisors = Vec::new();
        let print = &mut |line: &str| observe(Event::StepOutput(line));
        let report = step::run(self.context, (self.layer, &step), root, &mut supervisors, print);
        supervisors.into_iter().for_each(crate::process::Supervisor::dismiss);
        match report.reason {
            Some(reason) => {
                Err(Fault { reason: format!("{name} did not pass: {reason}"), output: report.output })
            }
            None => Ok(()),
        }
    }
}
