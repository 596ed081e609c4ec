//! `parity import -- COMMAND`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;

use parity_config::imported::{ImportFile, StagedFixtures};
use parity_config::project::{self, Project, Request};
use parity_files::Diagnostic;
use parity_files::files::describe;
use parity_import::{Conversion, Destination, Suite};
pub use parity_import::{Omission, serve_if_stand_in};
use parity_report::Which;
use parity_runner::side::Session;
use parity_runner::{Cancel, Context, Event};

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::imported::{self, WrittenCases};
use crate::selection::{CaseSelection, ProjectSelection};

pub struct ImportRequest {
    pub config: Option<PathBuf>,
    pub legacy: Option<String>,
    pub jobs: Option<NonZeroUsize>,
    pub to: Option<PathBuf>,
    /// The name by which the suite calls legacy.
    pub name: Option<String>,
    pub command: Vec<OsString>,
}

pub struct CompletedImport {
    /// How the suite ended, unless it exited 0.
    pub failure_of_suite: Option<String>,
    /// The name under which legacy was looked for.
    pub name: String,
    pub calls: usize,
    pub omissions: Vec<Omission>,
    pub written: WrittenCases,
}

/// `None` when it is cancelled, and then nothing is written.
pub fn import(request: &ImportRequest, frontend: &dyn Frontend) -> Result<Option<CompletedImport>, Failure> {
    let cancel = frontend.cancel_on_interrupt();
    let project = ProjectSelection {
        config: request.config.clone(),
        legacy: request.legacy.clone(),
        ..Default::default()
    };
    let selection = CaseSelection { project, jobs: request.jobs, ..CaseSelection::default() };
    let (to_load, options) = (selection.request(), selection.options());
    let project = project::load_for_import(&to_load)?;
    let file = imported::file(request.to.as_deref(), &to_load);
    // It is refused now, and not after the suite has run.
    ImportFile::open(&to_load, &file)?;
    if project.sides.iter().flatten().any(|side| side.image.is_some()) {
        let error = Diagnostic::new("parity cannot record calls to legacy when legacy has an `image`");
        return Err(error.help("import where legacy is installed, and name it with `--legacy CMD`").into());
    }
    let import = Import {
        request,
        project: &project,
        to_load: &to_load,
        file,
        jobs: options.jobs,
        cancel: &cancel,
        frontend,
    };
    let context = Context::new(&project, &options, &cancel);
    match parity_runner::with_legacy(&context, &mut frontend.progress(), |session, observe| {
        import.run(session, observe)
    }) {
        Ok(result) => result,
        Err(_) if cancel.is_set() => Ok(None),
        Err(reason) => Err(unproven(reason, "fix that, and import again")),
    }
}

struct Import<'a> {
    request: &'a ImportRequest,
    project: &'a Project,
    to_load: &'a Request,
    file: PathBuf,
    jobs: usize,
    cancel: &'a Cancel,
    frontend: &'a dyn Frontend,
}

impl Import<'_> {
    fn run(
        &self,
        session: &Session<'_>,
        observe: &mut dyn FnMut(Event<'_>),
    ) -> Result<Option<CompletedImport>, Failure> {
        if !session.abilities().supervisor {
            let help =
                "import on Linux 5.8 or later, on x86-64 or ARM64, and not from a program that parity runs";
            return Err(unproven("this system does not let parity see which files legacy uses", help));
        }
        let sides = self.project.sides.clone().unwrap_or_default();
        let legacy = &sides[Which::Legacy];
        let name = self.request.name.clone().unwrap_or_else(|| parity_import::program_name(&legacy.command));
        let suite = Suite::prepare(&self.project.root, (legacy, session.root_of(Which::Legacy)), &name)
            .map_err(|reason| unproven(reason, "fix that, and import again"))?;
        // A progress line would be drawn over the suite's output.
        observe(Event::LayerFinished);
        let [program, arguments @ ..] = &self.request.command[..] else {
            return Err(Diagnostic::new("there is no command to run").help("write it after `--`").into());
        };
        let ended = suite.run(program, arguments, self.cancel).map_err(|error| {
            Diagnostic::new(format!("`{}` could not be started: {}", program.display(), describe(&error)))
                .help(
                    "write the command after `--` as separate words; for a shell command line, write `sh \
                     -c '…'`",
                )
        })?;

        let unusable = |error| {
            unproven(
                format!("the calls cannot be replayed: {}", describe(&error)),
                "check the temporary folder",
            )
        };
        let staged = StagedFixtures::new(suite.scratch()).map_err(unusable)?;
        let to = Destination {
            request: self.to_load,
            file: &ImportFile::open(self.to_load, &self.file)?,
            staged: &staged,
        };
        let Conversion { calls, cases, omissions } =
            parity_import::convert((session, self.jobs, self.cancel), &suite, &to, observe)
                .map_err(unusable)?;
        if self.cancel.is_set() {
            return Ok(None);
        }
        let project = (self.to_load, &*self.project.root);
        let written = imported::write(project, &self.file, (&cases, &staged), self.frontend)?;
        Ok(Some(CompletedImport {
            failure_of_suite: (!ended.success())
                .then(|| parity_runner::process::ending(ended.into_raw()).to_string()),
            name,
            calls,
            omissions,
            written,
        }))
    }
}

fn unproven(message: impl Into<String>, help: &str) -> Failure {
    Failure::unproven(Diagnostic::new(message).help(help))
}
