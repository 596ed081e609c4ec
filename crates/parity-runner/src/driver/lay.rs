//! Lays a case's `fixtures` and `files` in the sandbox.

use std::fs::File;
use std::io;
use std::path::Path;

use parity_config::scenario::{InputContent, Placed, PlacedItem};
use parity_files::files::describe;
use parity_report::Which;

use super::{Abort, CaseRun};
use crate::process;
use crate::sandbox::{Sandbox, Writer};

impl CaseRun<'_> {
    pub(super) fn lay_files(&self, which: Which, sandbox: &mut Sandbox<'_>) -> Result<(), Abort> {
        if self.case.files.is_empty() {
            return Ok(());
        }
        sandbox.spoil();
        for placed in &self.case.files {
            let refused = |error| {
                format!(
                    "`{}` cannot be put in the sandbox: {}",
                    Path::new(".").join(&placed.path).display(),
                    describe(&error)
                )
            };
            self.lay(which, placed, sandbox.writer()).map_err(refused)?;
        }
        process::await_spawns();
        sandbox.writer().fix_times()?;
        Ok(sandbox.writer().make_like(self.real_files)?)
    }

    fn lay(&self, which: Which, Placed { path, item }: &Placed, writer: Writer<'_>) -> io::Result<()> {
        match item {
            PlacedItem::File { content: InputContent::Text(text), executable } => writer.file(
                path,
                self.roots(which).expand(&self.with_port(which, text)).as_encoded_bytes(),
                *executable,
            ),
            PlacedItem::File { content: InputContent::Bytes(bytes), executable } => {
                writer.file(path, &bytes[..], *executable)
            }
            PlacedItem::File { content: InputContent::File(file), executable } => {
                writer.file(path, File::open(&file.path)?, *executable)
            }
            PlacedItem::Link(target) => writer.link(path, self.roots(which).expand(target).as_ref()),
            PlacedItem::Folder => writer.folder(path).map(drop),
            PlacedItem::Copy(fixture) => writer.copy(&fixture.path, path),
        }
    }
}
