//! Prints the results that need no live view.

use std::io::{self, Write};
use std::path::Path;

use parity_app::{BOOK, CommandStatus, Failure};
use parity_files::{Diagnostic, files, paths};
use parity_render::production::Document;
use parity_render::visible;

use super::fence::Fenced;
use super::style::conclusion;

/// Each is shown as inert text on one line.
pub(crate) fn print_lines(lines: &[String]) {
    let mut stdout = Fenced::new(anstream::stdout());
    lines.iter().for_each(|line| _ = writeln!(stdout, "{}", visible::line(line)));
}

/// One aligned line, whose word has the colour of the `verdict`.
pub(crate) fn print_conclusion(verdict: &str, word: &str, text: &str) {
    let _ = Fenced::new(anstream::stdout()).write_all(conclusion(verdict, word, text).as_bytes());
}

pub(crate) fn print_decision(document: &Document, folder: Option<&Path>) {
    let last_line = conclusion(document.tone.as_str(), document.word, &document.headline);
    let here = std::env::current_dir().unwrap_or_default();
    let book = folder.iter().map(|folder| paths::relative(&here, &folder.join(BOOK).join("index.html")));
    let book: String = book.map(|page| format!("{:>10} {}\n", "html", visible::line(&page))).collect();
    let _ = write!(Fenced::new(anstream::stdout()), "{}{book}{last_line}", document.to_text());
}

/// Prints a file that the user will save. A reader that has had enough is no fault.
pub(crate) fn print_file(content: &[u8]) -> Result<CommandStatus, Failure> {
    let mut stdout = io::stdout();
    match stdout.write_all(content).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(format!("cannot write the output: {}", files::describe(&error))).into())
        }
        _ => Ok(CommandStatus::Pass),
    }
}
