//! The action's own lines in the runner's log.

use parity_github::runner::{self, Annotation, Level, MAX_LOGGED_ERRORS};

use crate::frontend::{Frontend, Notice};

#[derive(Clone, Copy)]
pub(super) struct JobLog<'a> {
    pub(super) frontend: &'a dyn Frontend,
}

impl JobLog<'_> {
    pub(super) fn info(self, message: &str) {
        self.write(&runner::plain_line(message));
    }

    pub(super) fn notice(self, message: &str) {
        self.write(&runner::annotation(Level::Notice, message));
    }

    pub(super) fn warning(self, message: &str) {
        self.write(&runner::annotation(Level::Warning, message));
    }

    pub(super) fn error(self, message: &str) {
        self.write(&runner::annotation(Level::Error, message));
    }

    pub(super) fn annotations(self, annotations: &[Annotation]) {
        annotations.iter().take(MAX_LOGGED_ERRORS).for_each(|annotation| self.write(&annotation.log_line()));
    }

    fn write(self, line: &str) {
        self.frontend.notify(Notice::Log(line));
    }
}
