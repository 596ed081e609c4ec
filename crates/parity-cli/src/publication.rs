//! Shows and writes what `monitor` and `cutover` come to.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parity_files::files::{describe, write_atomically};
use parity_files::{Diagnostic, paths};
use parity_render::production::{self, Document};
use parity_render::visible;

use crate::exit::Exit;
use crate::failure::Failure;
use crate::lock;
use crate::outputs::BOOK;
use crate::terminal::{self, Fenced};

pub(crate) struct Publication<'a> {
    /// `None` when nothing is to be written.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) files: &'a [(&'a str, &'a str)],
    /// The first is the one that the terminal shows.
    pub(crate) documents: &'a [Document],
}

pub(crate) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

/// Git is to ignore what this makes, or the work tree would count as changed.
pub(crate) fn create_ignored(folder: &Path) -> io::Result<()> {
    let outermost = folder.ancestors().take_while(|it| *it != Path::new("") && !it.exists()).last();
    std::fs::create_dir_all(folder)?;
    outermost.map_or(Ok(()), |new| std::fs::write(new.join(".gitignore"), "*\n"))
}

impl Publication<'_> {
    pub(crate) fn show(&self) {
        let document = &self.documents[0];
        let last_line = terminal::conclusion(document.tone.as_str(), document.word, &document.headline);
        let here = std::env::current_dir().unwrap_or_default();
        let book =
            self.folder.iter().map(|folder| paths::relative(&here, &folder.join(BOOK).join("index.html")));
        let book: String = book.map(|page| format!("{:>10} {}\n", "book", visible::line(&page))).collect();
        let _ = write!(Fenced::new(anstream::stdout()), "{}{book}{last_line}", document.to_text());
    }

    /// Returns `exit`, unless that is a pass which could not be written.
    pub(crate) fn write(&self, exit: Exit) -> Result<Exit, Failure> {
        let Some(folder) = &self.folder else { return Ok(exit) };
        self.write_in(folder).map(|()| exit).map_err(|cause| Failure {
            exit: if exit == Exit::Pass { Exit::Unproven } else { exit },
            diagnostics: vec![
                Diagnostic::new(format!("cannot write under `{}`: {cause}", folder.display()))
                    .help("make room there, or choose another folder with `--out`"),
            ],
        })
    }

    fn write_in(&self, folder: &Path) -> Result<(), String> {
        let write = |(name, text): &(&str, &str)| {
            write_atomically(&folder.join(name), |file| file.write_all(text.as_bytes()))
        };
        let _lock =
            create_ignored(folder).and_then(|()| lock::folder(folder)).map_err(|error| describe(&error))?;
        self.files.iter().try_for_each(write).map_err(|error| describe(&error))?;
        production::write_book(self.documents, &folder.join(BOOK)).map_err(|error| error.to_string())
    }
}
