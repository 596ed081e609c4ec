//! The line that shows progress while a person is watching.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use parity_render::visible;

const OF_A_TASK: &str = "{spinner:>10} [{elapsed:>7}] {prefix}  {wide_msg:.dim}";
const OF_A_COUNT: &str = "{spinner:>10} [{elapsed:>7}] {bar:30} {pos}/{len} {wide_msg}";
const REDRAW: Duration = Duration::from_millis(100);

/// It appears with the first thing that it is told. Where nobody is watching, it draws nothing.
pub(super) struct ProgressLine {
    target: Option<fn() -> ProgressDrawTarget>,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    pub(super) fn on_stdout() -> Self {
        Self::on(std::io::stdout().is_terminal(), ProgressDrawTarget::stdout)
    }

    pub(super) fn on_stderr() -> Self {
        Self::on(std::io::stderr().is_terminal(), ProgressDrawTarget::stderr)
    }

    pub(super) fn hidden() -> Self {
        Self { target: None, bar: None }
    }

    fn on(is_terminal: bool, target: fn() -> ProgressDrawTarget) -> Self {
        let is_plain =
            std::env::var_os("CI").is_some() || std::env::var_os("TERM").is_none_or(|term| term == "dumb");
        Self { target: (is_terminal && !is_plain).then_some(target), bar: None }
    }

    /// A line of its own in the same place.
    pub(super) fn another(&self) -> Self {
        Self { target: self.target, bar: None }
    }

    pub(super) fn is_watched(&self) -> bool {
        self.target.is_some()
    }

    pub(super) fn start_task(&mut self, name: &str) {
        self.bar(OF_A_TASK).inspect(|bar| bar.set_prefix(visible::line(name)));
    }

    /// The latest news of the task.
    pub(super) fn say(&mut self, news: &str) {
        self.bar(OF_A_TASK).inspect(|bar| bar.set_message(visible::line(&news.replace('\t', " "))));
    }

    /// `what` follows the two numbers.
    pub(super) fn count(&mut self, done: usize, total: usize, what: &str) {
        if let Some(bar) = self.bar(OF_A_COUNT) {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(visible::line(what));
        }
    }

    pub(super) fn clear(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }

    /// Takes the line away while `print` writes.
    pub(super) fn suspend(&self, print: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn bar(&mut self, template: &str) -> Option<&ProgressBar> {
        let target = self.target?;
        Some(self.bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = ProgressBar::with_draw_target(None, target()).with_style(style);
            bar.enable_steady_tick(REDRAW);
            bar
        }))
    }
}
