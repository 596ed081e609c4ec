//! Shows what a command says while it works, and tells it of signals.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};

use parity_app::{Frontend, Notice};
use parity_render::visible;
use parity_runner::{Cancel, Event};

use crate::signals;
use crate::terminal::{self, Detail, RunView, ViewSettings};

pub(crate) struct Console {
    /// Opens the next run's view, where that is not the usual one.
    open_view: Cell<Option<fn() -> RunView>>,
    settings: RefCell<ViewSettings>,
    /// That of the run under way. While it is open, GitHub's runner obeys no workflow command.
    view: RefCell<Option<RunView>>,
}

impl Console {
    pub(crate) fn new() -> Self {
        Self { open_view: Cell::new(None), settings: RefCell::default(), view: RefCell::new(None) }
    }

    /// Chooses the view of the next run.
    pub(crate) fn use_view(&self, open: fn() -> RunView) {
        self.open_view.set(Some(open));
    }

    /// Says how the usual view shows a run.
    pub(crate) fn use_settings(&self, settings: ViewSettings) {
        self.settings.replace(settings);
    }

    /// Hands the view over, so that it can be concluded. A later run gets the usual one.
    pub(crate) fn take_view(&self) -> RunView {
        let view = self.view.take().unwrap_or_else(|| self.open());
        self.open_view.set(None);
        view
    }

    pub(crate) fn close_view(&self) {
        self.view.take();
    }

    fn with_view<T>(&self, show: impl FnOnce(&mut RunView) -> T) -> T {
        show(self.view.borrow_mut().get_or_insert_with(|| self.open()))
    }

    fn open(&self) -> RunView {
        self.open_view.get().map_or_else(|| RunView::new(self.settings.borrow().clone()), |open| open())
    }
}

impl Frontend for Console {
    fn notify(&self, notice: Notice<'_>) {
        match notice {
            Notice::Warning(warning) => self.with_view(|view| view.warn(warning)),
            Notice::Note(label, text) => {
                let line = format!("{label:>10} {text}");
                match self.view.borrow_mut().as_mut() {
                    Some(view) => view.print_line(&line),
                    // Only the JSON may go to stdout.
                    None if self.settings.borrow().detail == Detail::Json => self.open().print_line(&line),
                    None => terminal::print_lines(&[line]),
                }
            }
            Notice::Waiting(folder) => {
                let name = visible::line(&folder.to_string_lossy());
                let _ = writeln!(io::stderr(), "waiting for another parity that is writing in `{name}`");
            }
            Notice::RunEnded(report, files) => self.take_view().conclude(report, files),
            Notice::Stored(stored) => self.take_view().conclude_storing(stored),
            Notice::Decided(document, folder) => terminal::print_decision(document, folder),
            Notice::Failed(failure) => {
                self.close_view();
                terminal::print_failure(failure);
            }
            Notice::Log(line) => {
                // A run that failed or crashed has left its view open.
                self.close_view();
                // The log of a cancelled job may be closed, and the check must still be completed.
                let _ = writeln!(io::stdout(), "{line}");
            }
        }
    }

    fn progress(&self) -> Box<dyn FnMut(Event<'_>) + Send> {
        let mut view = self.with_view(|view| view.for_progress());
        Box::new(move |event| view.show(event))
    }

    fn cancel_on_interrupt(&self) -> Cancel {
        signals::cancel_on_signals()
    }

    fn is_cancelled(&self) -> bool {
        signals::is_cancelled()
    }
}
