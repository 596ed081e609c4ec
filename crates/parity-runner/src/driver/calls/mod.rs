//! Gives each call of a file a capture of its own, cut from one pass of a side over the whole file.
//!
//! A pass always begins at the file's first call. So a call meets the same state whichever cases are selected, and
//! a failure that earlier calls led to comes again under `--case`.

mod pass;
mod standing;
mod transcript;
mod versions;

use std::time::Duration;

use parity_config::project::Purpose;
use parity_config::scenario::Call;
use parity_evaluate::capture::{Capture, Origin, RunResult, SandboxFiles, Traffic};
use parity_evaluate::defect;
use parity_report::Which;

use self::pass::Pass;
pub(super) use self::standing::StandingPair;
use super::{Abort, CaseRun, Role, Worker};

/// The passes over the file of calls that a worker is at.
pub(crate) struct Passes {
    /// How many of its calls are made.
    count: usize,
    /// A call that runs again, as for `noise`, takes its result from the next pass.
    of_sides: [Vec<Pass>; 2],
}

impl Passes {
    /// Only the call after the `last` one that is wanted shows whether the process lived through that.
    pub(crate) fn up_to(last: &Call) -> Self {
        Self { count: last.lines.len().min(last.index + 2), of_sides: Default::default() }
    }

    /// Whether this call has no result for a reason that lies with all the calls together.
    pub(crate) fn have_failed(&self, call: &Call) -> bool {
        let mut first = self.of_sides.iter().filter_map(|passes| passes.first());
        first.any(|pass| call.index >= pass.results.len() || pass.defect.is_some())
    }

    fn take(
        &mut self,
        case_run: &CaseRun<'_>,
        (call, which): (&Call, Which),
        worker: &mut Worker<'_>,
        role: Role,
    ) -> Result<Capture, Abort> {
        let passes = &mut self.of_sides[which];
        let is_used = |pass: &Pass| pass.results.get(call.index).is_some_and(Option::is_none);
        let at = passes.iter().take_while(|pass| is_used(pass)).count();
        if at == passes.len() {
            // Passes within one second would show no noise in a clock that counts seconds.
            if case_run.session.context.project.purpose == Purpose::Noise(at + 1) {
                std::thread::sleep(Duration::from_secs(1));
            }
            let mut pass = Pass::make(case_run, which, &call.lines[..self.count], worker, role)?;
            // Only the later calls show whether those files are overwritten.
            if pass.versions.has_files() && self.count < call.lines.len() {
                self.count = call.lines.len();
                pass = Pass::make(case_run, which, &call.lines, worker, role)?;
            }
            passes.push(pass);
        }
        let pass = &mut passes[at];
        let result = pass.results.get_mut(call.index).and_then(Option::take);
        let result = result.ok_or_else(|| pass.fault.clone().unwrap_or_default())?;
        let of_call = match role {
            Role::Baseline => {
                defect::of_baseline(&case_run.context(), which, &case_run.case.runs[0], &result)?
            }
            Role::Compared => None,
        };
        let whole = pass.whole.take_if(|_| call.is_last());
        let databases = whole.as_ref().map(Capture::database_changes).unwrap_or_default();
        let (files, traffic) = match whole {
            Some(whole) => (whole.files, whole.traffic),
            None => (pass.versions.take(call.index, worker.scratch)?, Traffic::default()),
        };
        let mut capture = case_run.capture_of((which, Origin::Live), result, files, traffic)?;
        databases.into_iter().for_each(|changes| capture.add_database(changes));
        Ok(Capture { defect: pass.defect.clone().or(of_call), ..capture })
    }
}

impl CaseRun<'_> {
    /// `None` unless the case is a call that shares its process with others.
    pub(super) fn run_call(
        &self,
        which: Which,
        worker: &mut Worker<'_>,
        role: Role,
    ) -> Option<Result<Capture, Abort>> {
        let (call, mut passes) = (self.case.call.as_ref()?, worker.passes.take()?);
        let capture = passes.take(self, (call, which), worker, role);
        worker.passes = Some(passes);
        Some(capture)
    }

    /// Of one call.
    pub(super) fn capture_of(
        &self,
        (which, origin): (Which, Origin),
        result: RunResult,
        files: SandboxFiles,
        traffic: Traffic,
    ) -> Result<Capture, Abort> {
        let mut capture = Capture::new(which, origin, vec![result], files, traffic);
        capture.collect(&self.replacements)?;
        Ok(capture)
    }
}
