//! Gets one side's capture of a case: its files, its setup, its runs, its teardown, and what they left.
//!
//! What differs between kinds of side is behind [`Driver`].

mod by_hand;
mod calls;
mod container;
mod cues;
mod databases;
mod frozen;
mod jvm;
mod launch;
mod lay;
mod program;
mod script;
mod server;
mod services;
mod unanswered;

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::scenario::Case;
use parity_diff::rule::Rewrite;
use parity_diff::{Replacements, Tree};
use parity_evaluate::capture::{Capture, DatabaseChanges, Defect, Origin, RunResult, Tokens, Traffic};
use parity_evaluate::{CaseContext, PROJECT_PLACEHOLDER, SANDBOX_PLACEHOLDER, SideContext, defect};
use parity_files::files::describe;
use parity_report::Which;

pub(crate) use self::calls::Passes;
pub use self::databases::Databases;
pub(crate) use self::frozen::FrozenDriver;
use self::jvm::JvmOptions;
use self::program::ProgramDriver;
use self::server::{Place, Server, Servers};
pub(crate) use self::services::matching;
pub use self::services::{Services, bypass_proxies, placeholder, traffic_of};
use crate::environment::Roots;
use crate::pool::abandon;
pub use crate::process::ResourceLimits;
use crate::process::Supervisor;
use crate::sandbox::{RealFile, Sandbox, Scratch, Snapshot};
use crate::side::Session;
use crate::{Cancel, Context, program_names};

/// So that the modes of new files are the same on every machine.
pub const UMASK: u16 = 0o022;

/// One kind of side. It knows nothing of what is compared, or of statuses.
pub trait Driver {
    const ORIGIN: Origin;

    fn side(&self) -> Which;

    /// Makes or imitates one of the case's runs, in a sandbox that is set up.
    fn invoke(&mut self, index: usize, worker: &mut Worker<'_>) -> Result<RunResult, Abort>;

    /// Ends what it has started, and gives what the side asked of the services.
    fn stop(&mut self) -> Traffic;

    /// An imitation does not give files their attributes, so it sets those here.
    fn restore_attributes(&self, _before: &Snapshot, _after: &mut Tree) {}

    /// What an imitation changed in the databases, which it does not write to.
    fn database_changes(&self) -> Option<Vec<DatabaseChanges>> {
        None
    }

    /// What only the driver knows to be wrong, which explains whatever `of_a_run` came of it.
    fn defect(&self, _traffic: &Traffic, _role: Role, of_a_run: Option<Defect>) -> Option<Defect> {
        of_a_run
    }

    /// What takes the credentials that the side gave out from a text, since they may not be stored, and their digests.
    fn credentials(&self) -> (Replacements, Tokens) {
        Default::default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The other side will be held to it, so its runs stop at the first that cannot serve for that.
    Baseline,
    Compared,
}

/// Why a case has no result.
pub enum Abort {
    Error(String),
    Cancelled,
}

impl From<io::Error> for Abort {
    fn from(error: io::Error) -> Self {
        Self::Error(format!("the sandbox could not be used: {}", describe(&error)))
    }
}

impl From<Defect> for Abort {
    fn from(defect: Defect) -> Self {
        Self::Error(defect.to_string())
    }
}

impl From<String> for Abort {
    fn from(reason: String) -> Self {
        Self::Error(reason)
    }
}

/// Where one worker runs its cases, one after another.
pub struct Worker<'a> {
    context: &'a Context<'a>,
    /// The server that runs under `program`.
    server: Option<Server<'a>>,
    servers: Servers<'a>,
    scratch: &'a Scratch,
    pub sandbox: Sandbox<'a>,
    /// Apart from the program's, so that a server which `setup` starts is not taken for its leftover.
    scripts: Supervisor,
    program: Supervisor,
    /// Whether a script has run since `scripts` was last cleared.
    has_run_scripts: bool,
    /// Present while its cases are the calls of one file.
    pub(crate) passes: Option<Passes>,
    /// The latest that a search has used comes first.
    standing: Vec<calls::StandingPair<'a>>,
    databases: Databases,
}

impl<'a> Worker<'a> {
    pub fn new(session: &'a Session<'_>) -> Result<Self, String> {
        let mut worker = Self::in_scratch(session.scratch()?, session.context);
        worker.servers = Servers::new(session, worker.scratch);
        Ok(worker)
    }

    fn in_scratch(scratch: &'a Scratch, context: &'a Context<'a>) -> Self {
        Self {
            context,
            server: None,
            servers: Servers::default(),
            scratch,
            sandbox: Sandbox::new(scratch),
            scripts: context.supervisor(),
            program: context.supervisor(),
            has_run_scripts: false,
            databases: Databases::default(),
            passes: None,
            standing: Vec::new(),
        }
    }

    pub fn scratch(&self) -> &'a Scratch {
        self.scratch
    }
}

/// What both sides of a case share.
pub struct CaseRun<'a> {
    pub session: &'a Session<'a>,
    pub case: &'a Case,
    pub root: PathBuf,
    pub replacements: Replacements,
    pub services: Services<'a>,
    pub databases: Databases,
    /// Present in a case with `http`.
    pub servers: [Option<Place>; 2],
    pub sides: [SideContext<'a>; 2],
    /// `None` leaves the programs with parity's own.
    pub umask: Option<u16>,
    /// The files that are laid as copies of a caller's.
    pub real_files: &'a [RealFile],
    /// A program that goes over one is stopped, and its [`RunResult::exceeded`] says which.
    pub limits: Option<ResourceLimits>,
}

impl<'a> CaseRun<'a> {
    /// The requests of the side that it `records` go to the real upstreams.
    pub fn new(
        session: &'a Session<'a>,
        case: &'a Case,
        worker: &Worker<'_>,
        records: Option<Which>,
    ) -> Result<Self, String> {
        Self::replacing(session, case, worker, records, session.context.scrubber.replacements().clone())
    }

    /// The `replacements` begin with the scrubber's, and win over the usual ones for the same text.
    pub fn replacing(
        session: &'a Session<'a>,
        case: &'a Case,
        worker: &Worker<'_>,
        records: Option<Which>,
        mut replacements: Replacements,
    ) -> Result<Self, String> {
        let mut add = |path: &Path, placeholder: &str| {
            replacements.add(path.as_os_str().as_encoded_bytes(), placeholder)
        };
        add(worker.sandbox.root(), SANDBOX_PLACEHOLDER);
        add(worker.sandbox.folder(), &format!("{SANDBOX_PLACEHOLDER}/.."));
        let project = &session.context.project.root;
        let checkouts = session.sides.iter().map(|side| &side.root).filter(|root| *root != project);
        checkouts
            .chain([project])
            .filter(|root| root.parent().is_some())
            .for_each(|root| add(root, PROJECT_PLACEHOLDER));
        let root = worker.sandbox.root();
        JvmOptions::new(&root.join("home"), &root.join("tmp")).hide_in(&mut replacements);
        let servers = worker.servers.places(session, case, &mut replacements)?;
        let lasting =
            servers.iter().flatten().any(|it| it.kept_root.is_some()).then_some(&worker.servers.endpoints);
        let services = Services::open(session, case, (records, lasting), &mut replacements)?;
        let databases = Databases::open(session, case, worker, &mut replacements)?;
        Ok(Self {
            session,
            case,
            root: root.to_owned(),
            replacements,
            services,
            databases,
            servers,
            sides: Which::BOTH.map(|which| SideContext {
                confinement: session.confinement(which, &case.options.allow),
                place: session.context.place(session.sides[which].side.image.as_deref()),
            }),
            umask: Some(UMASK),
            real_files: &[],
            limits: None,
        })
    }

    /// For evaluating its captures. It has no waivers, and only the sides' own names for `program-name`.
    pub fn context(&self) -> CaseContext<'_> {
        let context = self.session.context;
        CaseContext {
            case: self.case,
            sides: &self.sides,
            secrets: context.scrubber.replacements(),
            replacements: &self.replacements,
            holdback: context.scrubber.holdback(),
            program_names: &context.program_names,
            converter: Some(&context.converter),
            waivers: &[],
            today: &context.options.today,
            explains: true,
            is_settled: &|_| false,
        }
    }

    /// What the `program-name` rule does in this case, with its own commands and that of its frozen result.
    pub(crate) fn program_names(&self, frozen_command: Option<&[String]>) -> Cow<'a, [Rewrite]> {
        let (context, case) = (self.session.context, self.case);
        let own_commands =
            case.runs.iter().flat_map(|run| &run.sides).filter_map(|side| side.command.as_deref());
        let more: Vec<_> = own_commands.chain(frozen_command).collect();
        if more.is_empty() || case.targets.iter().all(|target| target.rules.is_empty()) {
            return Cow::Borrowed(&context.program_names);
        }
        Cow::Owned(program_names::rewrites(context.project, &more))
    }

    /// Runs the side's own program.
    pub fn run(&self, which: Which, worker: &mut Worker<'_>, role: Role) -> Result<Capture, Abort> {
        if self.case.has_http() {
            return self.run_server(which, worker, role);
        }
        let of_call = self.run_call(which, worker, role);
        of_call.unwrap_or_else(|| self.drive(ProgramDriver::start(self, which)?, worker, role))
    }

    pub fn drive<D: Driver>(
        &self,
        mut driver: D,
        worker: &mut Worker<'_>,
        role: Role,
    ) -> Result<Capture, Abort> {
        let which = driver.side();
        let began = SystemTime::now();
        let running = abandon::forbid().ok_or(Abort::Cancelled)?;
        // A kept server goes on in the sandbox that it was started in, whose files no case looks at.
        let (is_kept, is_warm) = (self.is_kept(which), self.goes_on(which, worker)?);
        if !is_warm {
            worker.end_scripts();
            worker.sandbox.reset()?;
            self.reset_databases(which, worker)?;
            self.lay_files(which, &mut worker.sandbox)?;
        }
        let mut as_set_up = None;
        let acted = if is_warm { Ok(()) } else { self.set_up(which, worker) }.and_then(|()| {
            // `teardown` is not confined, so it must not see what a varied input led to.
            if self.limits.is_some() && self.case.teardown.is_some() {
                as_set_up = Some(worker.sandbox.set_aside(true)?);
            }
            let before = if is_kept { Snapshot::default() } else { worker.sandbox.snapshot()? };
            if self.case.setup.is_some() && !is_kept {
                worker.sandbox.await_later_time(&before)?;
            }
            let rows = self.snapshot_databases(which, worker)?;
            let results = self.invoke_all(&mut driver, worker, role)?;
            let stored = driver.database_changes();
            Ok((before, results, stored.map_or_else(|| self.read_databases(which, &rows, worker), Ok)?))
        });
        let after = match &self.case.teardown {
            // What is compared is what the program left, and not what `teardown` makes of it.
            Some(script) => {
                let after = worker.sandbox.set_aside(true);
                as_set_up.iter().try_for_each(|saved| worker.sandbox.restore(saved))?;
                let torn_down = self.hook(("teardown", script), which, worker, &Cancel::default());
                worker.end_scripts();
                torn_down.and(after.map_err(Abort::from))
            }
            None if is_kept => Ok(Default::default()),
            None => {
                worker.end_scripts();
                worker.sandbox.set_aside(false).map_err(Abort::from)
            }
        };
        if worker.server.is_none() {
            worker.program.release();
        }
        let traffic = driver.stop();
        drop(running);
        // Two programs that could not write would fail alike.
        if worker.scratch.is_full() {
            return Err(Abort::Error(
                "the disk that holds the sandboxes is full; free some space, or point TMPDIR at a folder \
                 outside the project"
                    .to_owned(),
            ));
        }
        let ((mut before, (runs, defect), databases), mut after) = (acted?, after?);
        self.note_read(which, &databases, worker);
        before.interpret_times(&mut after.files, began);
        driver.restore_attributes(&before, &mut after.files);
        let mut files = after.since(&before)?;
        self.database_files().iter().for_each(|file| _ = files.changes.remove(file));
        let defect = driver.defect(&traffic, role, defect);
        let (labels, tokens) = driver.credentials();
        let mut capture = Capture { defect, tokens, ..Capture::new(which, D::ORIGIN, runs, files, traffic) };
        databases.into_iter().for_each(|changes| capture.add_database(changes));
        capture.replace(&labels);
        capture.collect(&self.replacements)?;
        Ok(capture)
    }

    fn invoke_all(
        &self,
        driver: &mut impl Driver,
        worker: &mut Worker<'_>,
        role: Role,
    ) -> Result<(Vec<RunResult>, Option<Defect>), Abort> {
        let mut results = Vec::new();
        for (index, run) in self.case.runs.iter().enumerate() {
            let result = driver.invoke(index, worker)?;
            let defect = match role {
                Role::Baseline => defect::of_baseline(&self.context(), driver.side(), run, &result)?,
                Role::Compared => None,
            };
            let was_stopped = result.exceeded.is_some();
            results.push(result);
            if defect.is_some() || was_stopped {
                return Ok((results, defect));
            }
        }
        Ok((results, None))
    }

    fn set_up(&self, which: Which, worker: &mut Worker<'_>) -> Result<(), Abort> {
        if let Some(script) = &self.case.setup {
            self.hook(("setup", script), which, worker, self.session.context.cancel)?;
        }
        self.cwd(&worker.sandbox).map(drop)
    }

    /// Creates it if it is absent.
    fn cwd(&self, sandbox: &Sandbox<'_>) -> Result<PathBuf, Abort> {
        sandbox.writer().folder(&self.case.cwd).map_err(|error| {
            format!("`cwd` is `{}`, where {}", self.case.cwd.display(), describe(&error)).into()
        })
    }

    /// A side that is another commit has that commit's project, or it could run today's code.
    pub(crate) fn roots(&self, which: Which) -> Roots<'_> {
        Roots { sandbox: Some(self.root_of(which)), project: &self.session.sides[which].root }
    }

    /// The sandbox's root, which is the same for both sides unless a server is kept.
    fn root_of(&self, which: Which) -> &Path {
        self.kept_root(which).unwrap_or(&self.root)
    }
}

impl Worker<'_> {
    fn end_scripts(&mut self) {
        if std::mem::take(&mut self.has_run_scripts) {
            self.scripts.clear();
        }
    }
}
