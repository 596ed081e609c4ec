//! What `monitor` and `cutover` come to.

use std::io;
use std::path::{Path, PathBuf};

use parity_files::Diagnostic;
use parity_files::files::{describe, write_atomically};
use parity_render::production::{self, Document};

use crate::failure::Failure;
use crate::frontend::{Frontend, Notice};
use crate::lock;
use crate::outputs::BOOK;
use crate::status::CommandStatus;

/// A result that is not yet written, so that the caller can show it even if the disk is full or locked.
pub struct Publication {
    pub(crate) status: CommandStatus,
    /// `None` when nothing is to be written.
    pub(crate) folder: Option<PathBuf>,
    /// A file's name and its content.
    pub(crate) json: (&'static str, String),
    pub(crate) text: (&'static str, String),
    /// The first is the main one.
    pub(crate) documents: Vec<Document>,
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

impl Publication {
    pub fn notice(&self) -> Notice<'_> {
        Notice::Decided(&self.documents[0], self.folder.as_deref())
    }

    pub fn json(&self) -> &str {
        &self.json.1
    }

    /// The monitor's metrics for Prometheus, or the decision in Markdown.
    pub fn text(&self) -> &str {
        &self.text.1
    }

    /// Returns the status, unless that is a pass which could not be written.
    pub fn write(&self, frontend: &dyn Frontend) -> Result<CommandStatus, Failure> {
        let Some(folder) = &self.folder else { return Ok(self.status) };
        self.write_in(folder, frontend).map(|()| self.status).map_err(|cause| Failure {
            status: self.status.when_unwritten(),
            diagnostics: vec![
                Diagnostic::new(format!("cannot write under `{}`: {cause}", folder.display()))
                    .help("free some disk space, or choose another folder with `--out`"),
            ],
        })
    }

    fn write_in(&self, folder: &Path, frontend: &dyn Frontend) -> Result<(), String> {
        let write = |(name, text): &(&str, String)| {
            write_atomically(&folder.join(name), |file| file.write_all(text.as_bytes()))
        };
        let _lock = create_ignored(folder)
            .and_then(|()| lock::folder(folder, frontend))
            .map_err(|error| describe(&error))?;
        [&self.json, &self.text].into_iter().try_for_each(write).map_err(|error| describe(&error))?;
        production::write_book(&self.documents, &folder.join(BOOK)).map_err(|error| error.to_string())
    }
}
