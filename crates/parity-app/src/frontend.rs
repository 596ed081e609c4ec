//! What a command needs of the program that calls it.

use std::path::{Path, PathBuf};

use parity_render::production::Document;
use parity_report::Report;
use parity_runner::{Cancel, Event};

use crate::failure::Failure;
use crate::stored::StoredCases;

pub trait Frontend {
    fn notify(&self, notice: Notice<'_>);

    fn note(&self, label: &str, text: &str) {
        self.notify(Notice::Note(label, text));
    }

    /// Takes the events of a run that is about to start. They may come from another thread.
    fn progress(&self) -> Box<dyn FnMut(Event<'_>) + Send>;

    /// From this call on, an interruption only sets the flag, so that the command can end its programs first.
    /// Each call returns the same flag.
    fn cancel_on_interrupt(&self) -> Cancel;

    /// Whether that flag is set.
    fn is_cancelled(&self) -> bool;
}

/// What a command has to say before it returns. Any text in it may come from a tested program.
#[derive(Clone, Copy)]
pub enum Notice<'a> {
    Warning(&'a str),
    /// One thing that was found or done, after a word such as `wrote`.
    Note(&'a str, &'a str),
    /// Another parity holds this folder's lock.
    Waiting(&'a Path),
    /// The report, and the files worth pointing a person to, by label.
    RunEnded(&'a Report, &'a [(&'a str, PathBuf)]),
    Stored(&'a StoredCases),
    /// A decision, and the folder in which its files are about to be written.
    Decided(&'a Document, Option<&'a Path>),
    /// The action goes on after this, to post it.
    Failed(&'a Failure),
    /// A line of the action's log. It is already escaped, and GitHub's runner must be able to obey it.
    Log(&'a str),
}
