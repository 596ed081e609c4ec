//! One side's turn in the sandbox: its files, its setup, its runs, its teardown, and what they left.

mod container;
mod cues;
mod defect;
mod jvm;
mod launch;
mod lay;
mod program;
mod script;
mod services;

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_diff::{Replacements, Tree};
use parity_model::Which;
use parity_model::files::describe;
use parity_model::scenario::Case;

use self::jvm::JvmOptions;
pub(crate) use self::services::{Services, bypass_proxies, matching_rules, placeholder};
use crate::Cancel;
use crate::capture::{Capture, Ledger, Ran, Traffic};
use crate::environment::Roots;
use crate::process::Warden;
use crate::sandbox::{RealFile, Sandbox, Scratch, Snapshot};
use crate::side::Stage;

pub(crate) const SANDBOX_PLACEHOLDER: &str = "<SANDBOX_ROOT>";
pub(crate) const PROJECT_PLACEHOLDER: &str = "<PROJECT_ROOT>";
/// So that the modes of new files are the same on every machine.
const UMASK: u16 = 0o022;

/// Why a case has no result.
pub(crate) enum Abort {
    Error(String),
    Cancelled,
}

impl From<io::Error> for Abort {
    fn from(error: io::Error) -> Self {
        Self::Error(format!("the sandbox could not be used: {}", describe(&error)))
    }
}

impl From<String> for Abort {
    fn from(reason: String) -> Self {
        Self::Error(reason)
    }
}

/// Where one worker runs its cases, one after another.
pub(crate) struct Bench<'a> {
    scratch: &'a Scratch,
    pub(crate) sandbox: Sandbox<'a>,
    /// Apart from the program's, so that a server which `setup` starts is not taken for its leftover.
    scripts: Warden,
    program: Warden,
    /// Whether a script has run since `scripts` was last cleared.
    has_run_scripts: bool,
}

impl<'a> Bench<'a> {
    pub(crate) fn new(stage: &'a Stage<'_>) -> Result<Self, String> {
        let (scratch, context) = (stage.scratch()?, stage.context);
        Ok(Self {
            scratch,
            sandbox: Sandbox::new(scratch),
            scripts: context.warden(),
            program: context.warden(),
            has_run_scripts: false,
        })
    }

    pub(crate) fn scratch(&self) -> &'a Scratch {
        self.scratch
    }
}

/// What both sides of a case share.
pub(crate) struct Turn<'a> {
    pub(crate) stage: &'a Stage<'a>,
    pub(crate) case: &'a Case,
    pub(crate) root: PathBuf,
    pub(crate) replacements: Replacements,
    pub(crate) services: Services<'a>,
    /// Whether people will read its comparisons, and so want hints.
    pub(crate) is_reported: bool,
    /// `None` leaves the programs with parity's own.
    pub(crate) umask: Option<u16>,
    /// The files that are laid as copies of a caller's.
    pub(crate) real_files: &'a [RealFile],
}

impl<'a> Turn<'a> {
    pub(crate) fn new(stage: &'a Stage<'a>, case: &'a Case, bench: &Bench<'_>) -> Result<Self, String> {
        Self::replacing(stage, case, bench, stage.context.scrubber.replacements().clone())
    }

    /// The same turn under other terms, for comparing what has already run.
    pub(crate) fn judging(&self, case: &'a Case) -> Self {
        let (root, replacements) = (self.root.clone(), self.replacements.clone());
        Self {
            stage: self.stage,
            case,
            root,
            replacements,
            services: Services::default(),
            is_reported: false,
            umask: self.umask,
            real_files: self.real_files,
        }
    }

    /// The `replacements` begin with the scrubber's, and win over the usual ones for the same text.
    pub(crate) fn replacing(
        stage: &'a Stage<'a>,
        case: &'a Case,
        bench: &Bench<'_>,
        mut replacements: Replacements,
    ) -> Result<Self, String> {
        let mut add = |path: &Path, placeholder: &str| {
            replacements.add(path.as_os_str().as_encoded_bytes(), placeholder)
        };
        add(bench.sandbox.root(), SANDBOX_PLACEHOLDER);
        add(bench.sandbox.folder(), &format!("{SANDBOX_PLACEHOLDER}/.."));
        let project = &stage.context.project.root;
        let checkouts = stage.sides.iter().map(|side| &side.root).filter(|root| *root != project);
        checkouts
            .chain([project])
            .filter(|root| root.parent().is_some())
            .for_each(|root| add(root, PROJECT_PLACEHOLDER));
        let root = bench.sandbox.root();
        JvmOptions::new(&root.join("home"), &root.join("tmp")).hide_in(&mut replacements);
        let services = Services::open(stage, case, &mut replacements)?;
        Ok(Self {
            stage,
            case,
            root: root.to_owned(),
            replacements,
            services,
            is_reported: true,
            umask: Some(UMASK),
            real_files: &[],
        })
    }

    /// With `is_truth`, the runs stop at the first that cannot serve as the truth.
    pub(crate) fn take(&self, which: Which, bench: &mut Bench<'_>, is_truth: bool) -> Result<Capture, Abort> {
        let servings = RefCell::new(self.serve(which)?);
        let mut capture = self.around(
            which,
            bench,
            || self.stop_serving(servings.take()),
            |bench| {
                let mut runs = Vec::new();
                for run in &self.case.runs {
                    if let Some(script) = &run.setup {
                        self.hook(("setup", script), which, bench, self.stage.context.cancel)?;
                    }
                    let ran = self.run_program(which, run, bench, &servings.borrow())?;
                    let defect = if is_truth { self.defect(which, run, &ran)? } else { None };
                    runs.push(ran);
                    if defect.is_some() {
                        return Ok((runs, defect));
                    }
                }
                Ok((runs, None))
            },
            |_, _| (),
        )?;
        // A request that went unanswered explains whatever came of it.
        capture.defect = (self.use_of_legacy(&capture.runs))
            .or_else(|| self.traffic_defect(which, &capture.traffic, is_truth))
            .or(capture.defect)
            .or_else(|| self.unused_cassette(which, &capture.traffic, is_truth));
        Ok(capture)
    }

    /// Does all that comes before and after the runs, which `act` makes or imitates. An imitation does
    /// not give files their attributes, so `amend` sets those.
    pub(crate) fn around(
        &self,
        which: Which,
        bench: &mut Bench<'_>,
        traffic: impl FnOnce() -> Traffic,
        act: impl FnOnce(&mut Bench<'_>) -> Result<(Vec<Ran>, Option<String>), Abort>,
        amend: impl FnOnce(&Snapshot, &mut Tree),
    ) -> Result<Capture, Abort> {
        let began = SystemTime::now();
        let running = crate::case::abandon::forbid()?;
        bench.sandbox.reset()?;
        self.lay_files(which, &mut bench.sandbox)?;
        let acted = self.set_up(which, bench).and_then(|()| {
            let before = bench.sandbox.snapshot()?;
            if self.case.setup.is_some() {
                bench.sandbox.await_later_time(&before)?;
            }
            Ok((before, act(bench)?))
        });
        let after = match &self.case.teardown {
            // What is compared is what the program left, and not what `teardown` makes of it.
            Some(script) => {
                let after = bench.sandbox.set_aside(true);
                let torn_down = self.hook(("teardown", script), which, bench, &Cancel::default());
                bench.end_scripts();
                torn_down.and(after.map_err(Abort::from))
            }
            None => {
                bench.end_scripts();
                bench.sandbox.set_aside(false).map_err(Abort::from)
            }
        };
        let traffic = traffic();
        drop(running);
        // Two programs that could not write would fail alike.
        if bench.scratch.is_full() {
            return Err(Abort::Error(
                "the disk that holds the sandboxes is full; make room, or point TMPDIR at a folder outside the project".to_owned(),
            ));
        }
        let ((mut before, (runs, defect)), mut after) = (acted?, after?);
        before.interpret_times(&mut after.files, began);
        amend(&before, &mut after.files);
        let changes = before.changes(&after.files)?;
        let ledger = Ledger::of((&runs, &traffic.routes), &changes, &after.files, &self.replacements)?;
        Ok(Capture { runs, before, after, changes, ledger, traffic, defect })
    }

    fn set_up(&self, which: Which, bench: &mut Bench<'_>) -> Result<(), Abort> {
        if let Some(script) = &self.case.setup {
            self.hook(("setup", script), which, bench, self.stage.context.cancel)?;
        }
        self.cwd(&bench.sandbox).map(drop)
    }

    /// Creates it if it is absent.
    fn cwd(&self, sandbox: &Sandbox<'_>) -> Result<PathBuf, Abort> {
        sandbox.writer().folder(&self.case.cwd).map_err(|error| {
            format!("`cwd` is `{}`, where {}", self.case.cwd.display(), describe(&error)).into()
        })
    }

    /// A side that is another commit has that commit's project, or it could run today's code.
    pub(crate) fn roots(&self, which: Which) -> Roots<'_> {
        Roots { sandbox: Some(&self.root), project: &self.stage.sides[which].root }
    }
}

impl Bench<'_> {
    fn end_scripts(&mut self) {
        if std::mem::take(&mut self.has_run_scripts) {
            self.scripts.clear();
        }
    }
}
