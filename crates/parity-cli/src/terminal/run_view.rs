//! Shows a run while it goes, and hands its report to the summary that was asked for.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use parity_app::StoredCases;
use parity_app::coverage::CompletedCoverage;
use parity_app::explore::CompletedSearch;
use parity_app::noise::NoiseStudy;
use parity_render::visible;
use parity_report::{CaseReport, CaseStatus, Report};
use parity_runner::{CANCELLED, Event, STOPPED_EARLY};

use super::fence::Fenced;
use super::progress::ProgressLine;
use super::{brief, coverage, json, lines, search, self_check, style, summary};

const NEWS_INTERVAL: Duration = Duration::from_secs(15);

type Stream = Box<dyn Write + Send>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Detail {
    Json,
    Quiet,
    #[default]
    Normal,
    Verbose,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct ViewSettings {
    pub(crate) detail: Detail,
    /// What the commands that it proposes need to find the report, each flag after a blank.
    pub(crate) report_flags: String,
}

pub(crate) struct RunView {
    stream: Fenced<Stream>,
    open: fn() -> Stream,
    progress: ProgressLine,
    settings: ViewSettings,
    /// What has been done to a case that is `covered`, when the run only stores results.
    stored_as: Option<&'static str>,
    /// The heading of the current layer, until there is something to print under it.
    heading: String,
    /// How many of the layer's cases have not passed.
    failures: usize,
    /// When a log last got a line about a search.
    last_news: Instant,
}

impl RunView {
    pub(crate) fn new(settings: ViewSettings) -> Self {
        match settings.detail {
            Detail::Json => Self::on(stderr, ProgressLine::hidden(), settings),
            Detail::Quiet => Self::on(stdout, ProgressLine::hidden(), settings),
            Detail::Normal | Detail::Verbose => Self::on(stdout, ProgressLine::on_stdout(), settings),
        }
    }

    /// For a command whose stdout is its result.
    pub(crate) fn on_stderr() -> Self {
        Self::on(stderr, ProgressLine::on_stderr(), verbose())
    }

    /// Prints every line, whoever is watching.
    pub(crate) fn plain() -> Self {
        Self::on(stdout, ProgressLine::hidden(), verbose())
    }

    pub(crate) fn for_storing(done: &'static str) -> Self {
        Self { stored_as: Some(done), ..Self::new(verbose()) }
    }

    fn on(open: fn() -> Stream, progress: ProgressLine, settings: ViewSettings) -> Self {
        let stream = Fenced::new(open());
        let (heading, last_news) = (String::new(), Instant::now());
        Self { stream, open, progress, settings, stored_as: None, heading, failures: 0, last_news }
    }

    /// A handle with which another thread can show progress while this one lives.
    pub(crate) fn for_progress(&self) -> Self {
        Self {
            stream: Fenced::inside((self.open)()),
            progress: self.progress.another(),
            settings: self.settings.clone(),
            heading: String::new(),
            ..*self
        }
    }

    pub(crate) fn print_line(&mut self, line: &str) {
        self.print(&(visible::line(line) + "\n"));
    }

    pub(crate) fn warn(&mut self, warning: &str) {
        self.print(&style::labelled("warning", warning));
    }

    pub(crate) fn show(&mut self, event: Event<'_>) {
        let (detail, is_watched) = (self.settings.detail, self.progress.is_watched());
        match event {
            _ if matches!(detail, Detail::Quiet | Detail::Json) => {}
            Event::LayerStarted(name, property) => {
                (self.heading, self.failures) = (lines::layer_heading(name, property), 0);
                if detail == Detail::Verbose {
                    self.print("");
                }
            }
            Event::StepStarted(name) if is_watched => self.progress.start_task(name),
            Event::StepStarted(name) => self.print(&lines::step_heading(name)),
            Event::StepOutput(line) if is_watched => self.progress.say(line),
            Event::StepOutput(line) => self.print(&lines::output(line)),
            Event::StepFinished(step) => {
                self.progress.clear();
                self.print(&lines::step(step, is_watched));
            }
            Event::CaseProgress { done, total } => match self.failures {
                0 => self.progress.count(done, total, "cases"),
                failures => self.progress.count(done, total, &format!("cases, {failures} did not pass")),
            },
            Event::SearchProgress { tries, behaviours, finds } => {
                let news = format!("tries: {tries}, behaviours: {behaviours}, finds: {finds}");
                if is_watched {
                    self.progress.say(&news);
                } else if self.last_news.elapsed() >= NEWS_INTERVAL {
                    self.last_news = Instant::now();
                    self.print(&lines::output(&news));
                }
            }
            Event::CaseFinished(case) => {
                self.failures += usize::from(case.status.blocks());
                if detail == Detail::Verbose {
                    self.show_case(case);
                }
            }
            Event::LayerFinished | Event::Concluded(_) => self.progress.clear(),
        }
    }

    fn show_case(&mut self, case: &CaseReport) {
        let is_quiet = match case.status {
            CaseStatus::Matched | CaseStatus::Covered => {
                case.known_gap.is_none() && case.differences.is_empty()
            }
            // Thousands of these would bury what ran before the run was stopped.
            _ => matches!(case.reason.as_deref(), Some(CANCELLED | STOPPED_EARLY)),
        };
        let stored_as = if case.status == CaseStatus::Covered { self.stored_as } else { None };
        let recording = stored_as.and(case.recording.as_ref());
        if !(self.progress.is_watched() && is_quiet) || recording.is_some() {
            self.print(&lines::case(case, stored_as.unwrap_or(case.status.as_str())));
            self.print(&recording.map(|it| lines::recording(it, &case.hints)).unwrap_or_default());
        }
    }

    pub(crate) fn conclude(mut self, report: &Report, files: &[(&str, PathBuf)]) {
        let flags = &self.settings.report_flags;
        let text = match self.settings.detail {
            Detail::Json => return json::print_summary(report, files, flags),
            Detail::Quiet => brief::first_cause_and_verdict(report),
            Detail::Normal => brief::conclusion(report, files, flags),
            Detail::Verbose => summary::conclusion(report, files, flags),
        };
        self.print(&text);
    }

    pub(crate) fn conclude_storing(mut self, stored: &StoredCases) {
        self.print(&summary::storing(stored, self.stored_as.unwrap_or_default()));
    }

    pub(crate) fn conclude_search(mut self, search: &CompletedSearch) {
        self.print(&search::conclusion(search));
    }

    pub(crate) fn conclude_coverage(mut self, completed: &CompletedCoverage) {
        self.print(&coverage::conclusion(completed));
    }

    pub(crate) fn conclude_noise(mut self, study: &NoiseStudy, runs: usize) {
        self.print(&self_check::noise(study, runs));
    }

    /// A reader that has gone away, as `head` does, must not stop the run or change its result.
    fn print(&mut self, text: &str) {
        let text = std::mem::take(&mut self.heading) + text;
        self.progress.suspend(|| _ = self.stream.write_all(text.as_bytes()));
    }
}

fn verbose() -> ViewSettings {
    ViewSettings { detail: Detail::Verbose, ..ViewSettings::default() }
}

fn stdout() -> Stream {
    Box::new(anstream::stdout())
}

fn stderr() -> Stream {
    Box::new(anstream::stderr())
}
