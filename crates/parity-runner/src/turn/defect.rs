//! Says whether a run can serve as the truth.

use std::io;

use parity_gate::denial::{self, Confined};
use parity_gate::toolchain;
use parity_model::Which;
use parity_model::scenario::{Ending, Run, Script};

use super::Turn;
use crate::capture::Ran;

impl Turn<'_> {
    /// Why this run cannot serve as the truth, if it cannot.
    pub(super) fn defect(&self, which: Which, run: &Run, ran: &Ran) -> io::Result<Option<String>> {
        let missed = ran.missed_cue.as_ref().map(|missed| format!("for {which}, {missed}"));
        let broken = parity_gate::case::broken_baseline(self.case, run, which, &ran.finished.ending);
        let refused = ran.finished.refused_writes.iter().flatten().next();
        let cause =
            refused.map(|path| format!("\nit was kept from writing `{path}`, which `allow` can permit"));
        let lack = (self.stage.context.options.is_in_action && ran.finished.ending == Ending::Exited(127))
            .then(|| format!("\n{}", self.way_out(which)));
        Ok(match (broken.map(|broken| broken + &cause.or(lack).unwrap_or_default()), missed) {
            (Some(broken), Some(missed)) => Some(format!("{missed}\n{broken}")),
            (Some(broken), None) => Some(broken),
            (None, missed) => self.hindrance(which, run, ran)?.or(missed),
        })
    }

    /// Why it seems that something other than the case decided what the program did.
    pub(crate) fn hindrance(&self, which: Which, run: &Run, ran: &Ran) -> io::Result<Option<String>> {
        let mut written = run.sides[which].argv.iter().chain(&run.pipeline).chain(&self.case.setup);
        let fills_on_purpose = written.any(|text| text.contains("/dev/full"));
        let full_disk = self
            .with_output(ran, |output| denial::full_disk(which, output, &run.expect[which]))?
            .filter(|_| !fills_on_purpose);
        // A later command would hide its exit code.
        let stderr = String::from_utf8_lossy(if run.pipeline.is_some() { ran.stderr.head() } else { &[] });
        let absent =
            stderr.lines().find(|line| line.starts_with("bash: ") && line.ends_with(": command not found"));
        let absent = absent.map(|line| format!("the pipeline needs a program that is not here: {line}"));
        let ending = &ran.finished.ending;
        let unloaded = (*ending != Ending::Exited(0) && !run.foresees(which, ending))
            .then(|| toolchain::absent_library(&String::from_utf8_lossy(ran.stderr.head())))
            .flatten()
            .map(|lack| format!("{which} could not start, since {lack}; {}", self.way_out(which)));
        Ok(self
            .sign_of_denial(which, run, ran)?
            .map(|sign| denial::reason(which, &sign))
            .or(full_disk)
            .or(absent)
            .or(unloaded))
    }

    pub(super) fn way_out(&self, which: Which) -> String {
        toolchain::way_out(self.stage.context.place(self.stage.sides[which].side.image.as_deref()))
    }

    pub(crate) fn sign_of_denial(&self, which: Which, run: &Run, ran: &Ran) -> io::Result<Option<String>> {
        let guards = self.stage.confinement(which, &self.case.allow);
        let refused: Vec<_> =
            ran.finished.connections.iter().filter(|it| it.refused).map(ToString::to_string).collect();
        self.with_output(ran, |output| {
            let (guards_files, guards_network) = (
                guards.files || guards.metadata,
                guards.tcp && !self.case.scripts.values().any(Script::breaks_connections),
            );
            Confined { guards_files, guards_network, ending: &ran.finished.ending, output, refused: &refused }
                .sign(&run.expect[which])
        })
    }

    /// Whether the case says that it is about a write that is refused.
    pub(crate) fn expects_refusal(&self, which: Which, run: &Run, ran: &Ran) -> bool {
        self.with_output(ran, |output| denial::is_expected(output, &run.expect[which])).unwrap_or(false)
    }

    pub(super) fn use_of_legacy(&self, runs: &[Ran]) -> Option<String> {
        let file = self.stage.name_of(runs.iter().find_map(|ran| ran.finished.forbidden.as_ref())?);
        Some(format!(
            "the candidate tried to use legacy's file `{file}`, so a match would prove nothing. If both sides share that file, name it in the candidate's command or the case. For a port that is half done, write `allow: {{legacy: true}}`"
        ))
    }

    /// Lends the start and the end of each stream, as assertions see them.
    fn with_output<T>(&self, ran: &Ran, read: impl FnOnce(&[&[u8]]) -> T) -> io::Result<T> {
        let tails = [ran.stderr.tail()?, ran.stdout.tail()?];
        let parts = [ran.stderr.head(), ran.stdout.head(), &tails[0], &tails[1]]
            .map(|part| self.replacements.apply(part));
        Ok(read(&parts.each_ref().map(|part| &**part)))
    }
}
