//! The live view of a run: a progress line on a terminal, and plain lines anywhere else.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use parity_app::StoredCases;
use parity_app::noise::NoiseStudy;
use parity_render::visible;
use parity_report::{CaseStatus, Report};
use parity_runner::Event;

use super::fence::Fenced;
use super::{lines, self_check, style, summary};

const STEP_PROGRESS: &str = "{spinner:>10} [{elapsed:>7}] {prefix}  {wide_msg:.dim}";
const CASE_PROGRESS: &str = "{spinner:>10} [{elapsed:>7}] {bar:30} {pos}/{len} cases";
const REDRAW: Duration = Duration::from_millis(100);

type Stream = Box<dyn Write + Send>;

pub(crate) struct RunView {
    stream: Fenced<Stream>,
    open: fn() -> Stream,
    draw_target: fn() -> ProgressDrawTarget,
    /// Whether a person is watching, so that what is over and fine can make way for what is not.
    is_live: bool,
    /// What has been done to a case that is `covered`, when the run only stores results.
    stored_as: Option<&'static str>,
    progress: Option<ProgressBar>,
}

impl RunView {
    pub(crate) fn new() -> Self {
        Self::on(|| Box::new(anstream::stdout()), std::io::stdout().is_terminal(), ProgressDrawTarget::stdout)
    }

    /// For a command whose stdout is its result.
    pub(crate) fn on_stderr() -> Self {
        Self::on(|| Box::new(anstream::stderr()), std::io::stderr().is_terminal(), ProgressDrawTarget::stderr)
    }

    fn on(open: fn() -> Stream, is_terminal: bool, draw_target: fn() -> ProgressDrawTarget) -> Self {
        let is_plain =
            std::env::var_os("CI").is_some() || std::env::var_os("TERM").is_none_or(|term| term == "dumb");
        Self {
            stream: Fenced::new(open()),
            open,
            draw_target,
            is_live: is_terminal && !is_plain,
            stored_as: None,
            progress: None,
        }
    }

    /// Prints every line, whoever is watching.
    pub(crate) fn plain() -> Self {
        Self { is_live: false, ..Self::new() }
    }

    pub(crate) fn for_storing(done: &'static str) -> Self {
        Self { stored_as: Some(done), ..Self::new() }
    }

    /// A handle with which another thread can show progress while this one lives.
    pub(crate) fn for_progress(&self) -> Self {
        Self { stream: Fenced::inside((self.open)()), progress: None, ..*self }
    }

    pub(crate) fn print_line(&mut self, line: &str) {
        self.print(&(visible::line(line) + "\n"));
    }

    pub(crate) fn warn(&mut self, warning: &str) {
        self.print(&style::labelled("warning", warning));
    }

    pub(crate) fn show(&mut self, event: Event<'_>) {
        match event {
            Event::LayerStarted(name, property) => self.print(&lines::layer_heading(name, property)),
            Event::StepStarted(name) if self.is_live => {
                self.progress(STEP_PROGRESS).set_prefix(visible::line(name))
            }
            Event::StepStarted(name) => self.print(&lines::step_heading(name)),
            Event::StepOutput(line) if self.is_live => {
                self.progress(STEP_PROGRESS).set_message(visible::block(line).replace('\t', " "))
            }
            Event::StepOutput(line) => self.print(&lines::output(line)),
            Event::StepFinished(step) => {
                self.end_progress();
                self.print(&lines::step(step, self.is_live));
            }
            Event::CaseProgress { done, total } if self.is_live => {
                let progress = self.progress(CASE_PROGRESS);
                progress.set_length(total as u64);
                progress.set_position(done as u64);
            }
            Event::CaseProgress { .. } => {}
            Event::CaseFinished(case) => {
                let is_quiet = match case.status {
                    CaseStatus::Matched | CaseStatus::Covered => {
                        case.known_gap.is_none() && case.differences.is_empty()
                    }
                    // Thousands of these would bury what ran before the signal.
                    _ => case.reason.as_deref() == Some(parity_runner::CANCELLED),
                };
                let stored_as = if case.status == CaseStatus::Covered { self.stored_as } else { None };
                let recording = stored_as.and(case.recording.as_ref());
                if !(self.is_live && is_quiet) || recording.is_some() {
                    self.print(&lines::case(case, stored_as.unwrap_or(case.status.as_str())));
                    self.print(
                        &recording
                            .map(|recording| lines::recording(recording, &case.hints))
                            .unwrap_or_default(),
                    );
                }
            }
            Event::LayerFinished | Event::Concluded(_) => self.end_progress(),
        }
    }

    pub(crate) fn conclude(mut self, report: &Report, files: &[(&str, PathBuf)]) {
        self.print(&summary::conclusion(report, files));
    }

    pub(crate) fn conclude_storing(mut self, stored: &StoredCases) {
        self.print(&summary::storing(stored, self.stored_as.unwrap_or_default()));
    }

    pub(crate) fn conclude_noise(mut self, study: &NoiseStudy, runs: usize) {
        self.print(&self_check::noise(study, runs));
    }

    fn progress(&mut self, template: &str) -> &ProgressBar {
        self.progress.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
            let progress = ProgressBar::with_draw_target(None, (self.draw_target)()).with_style(style);
            progress.enable_steady_tick(REDRAW);
            progress
        })
    }

    fn end_progress(&mut self) {
        if let Some(progress) = self.progress.take() {
            progress.finish_and_clear();
        }
    }

    /// A reader that has gone away, as `head` does, must not stop the run or change its result.
    fn print(&mut self, text: &str) {
        let mut write = || _ = self.stream.write_all(text.as_bytes());
        match &self.progress {
            Some(progress) => progress.suspend(write),
            None => write(),
        }
    }
}
