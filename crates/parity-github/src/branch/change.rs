//! One commit to the Pages branch, as a stream for `git fast-import`.

use std::io::Write;

use super::{BranchPath, Snapshot};
use crate::Error;

const COMMITTER: &str = "github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>";
/// Without it, Pages passes the site through Jekyll.
const NO_JEKYLL: &str = ".nojekyll";
/// A branch with one of these holds a site that needs Jekyll, which copies the reports as they are.
const OF_JEKYLL: [&str; 3] = ["_config.yml", "index.md", "README.md"];

pub struct Change {
    pub message: String,
    /// Folders that go as a whole, before the `files` are written.
    pub removed: Vec<BranchPath>,
    pub files: Vec<(BranchPath, Vec<u8>)>,
}

impl Change {
    pub(super) fn to_stream(&self, reference: &str, base: &Snapshot<'_>) -> Result<Vec<u8>, Error> {
        // git would silently replace it with a folder, though it is somebody else's.
        let is_obstacle =
            |parent: &&str| base.has(parent) && self.removed.iter().all(|it| it.as_str() != *parent);
        if let Some(obstacle) = self.files.iter().flat_map(|(path, _)| path.parents()).find(is_obstacle) {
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
        for folder in &self.removed {
            writeln!(stream, "D {folder}")?;
        }
        let files = self.files.iter().map(|(path, content)| (path.as_str(), &content[..]));
        let is_settled = base.has(NO_JEKYLL) || OF_JEKYLL.iter().any(|name| base.has(name));
        for (path, content) in files.chain((!is_settled).then_some((NO_JEKYLL, &[][..]))) {
            writeln!(stream, "M 100644 inline {path}")?;
            write_data(&mut stream, content)?;
        }
        Ok(stream)
    }
}

fn write_data(stream: &mut Vec<u8>, content: &[u8]) -> std::io::Result<()> {
    writeln!(stream, "data {}", content.len())?;
    stream.extend_from_slice(content);
    writeln!(stream)
}
