//! The action's own lines in the runner's log.

use std::io::Write;

use parity_github::runner::{self, Annotation, Level, MAX_LOGGED_ERRORS};

pub(super) fn info(message: &str) {
    write(&runner::plain_line(message));
}

pub(super) fn notice(message: &str) {
    write(&runner::annotation(Level::Notice, message));
}

pub(super) fn warning(message: &str) {
    write(&runner::annotation(Level::Warning, message));
}

pub(super) fn error(message: &str) {
    write(&runner::annotation(Level::Error, message));
}

pub(super) fn annotations(annotations: &[Annotation]) {
    annotations.iter().take(MAX_LOGGED_ERRORS).for_each(|annotation| write(&annotation.log_line()));
}

fn write(line: &str) {
    // The log of a cancelled job may be closed, and the check must still be completed.
    let _ = writeln!(std::io::stdout(), "{line}");
}
