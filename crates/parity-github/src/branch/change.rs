//! One commit to the Pages branch, as a stream for `git fast-import`.

use std::io::Write;
use std::path::Path;

use walkdir::WalkDir;

use super::{BranchPath, Snapshot};
use crate::Error;

const COMMITTER: &str = "github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>";
/// Without it, Pages passes the site through Jekyll.
const NO_JEKYLL: &str = ".nojekyll";

pub struct Change<'a> {
    pub message: String,
    /// The folder on the branch that is replaced as a whole.
    pub folder: &'a BranchPath,
    /// The folder on disk whose regular files replace it.
    pub content: &'a Path,
    /// A folder above `folder`, and the `index.html` that it gets.
    pub index: (&'a BranchPath, String),
}

impl Change<'_> {
    pub(super) fn to_stream(&self, reference: &str, base: &Snapshot<'_>) -> Result<Vec<u8>, Error> {
        // git would silently replace it with a folder, though it is somebody else's.
        if let Some(obstacle) = self.folder.parents().find(|parent| base.has(parent)) {
            return Err(Error::Invalid(format!(
                "`{obstacle}` on the branch is a file or a link, not a folder; remove it or choose another `pages-dir`"
            )));
        }
        let mut stream = Vec::new();
        writeln!(stream, "commit {reference}\ncommitter {COMMITTER} now")?;
        write_data(&mut stream, self.message.as_bytes())?;
        if let Some(parent) = &base.commit {
            writeln!(stream, "from {parent}")?;
        }
        writeln!(stream, "D {}", self.folder)?;
        for entry in WalkDir::new(self.content) {
            let entry = entry.map_err(std::io::Error::from)?;
            if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(self.content)) {
                write_file(
                    &mut stream,
                    &format!("{}/{}", self.folder, name.display()),
                    &std::fs::read(entry.path())?,
                )?;
            }
        }
        let (index_folder, index) = &self.index;
        write_file(&mut stream, &format!("{index_folder}/index.html"), index.as_bytes())?;
        if !base.has(NO_JEKYLL) {
            write_file(&mut stream, NO_JEKYLL, b"")?;
        }
        Ok(stream)
    }
}

fn write_file(stream: &mut Vec<u8>, path: &str, content: &[u8]) -> std::io::Result<()> {
    let quoted = path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    writeln!(stream, "M 100644 inline \"{quoted}\"")?;
    write_data(stream, content)
}

fn write_data(stream: &mut Vec<u8>, content: &[u8]) -> std::io::Result<()> {
    writeln!(stream, "data {}", content.len())?;
    stream.extend_from_slice(content);
    writeln!(stream)
}
