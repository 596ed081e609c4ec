//! The content that does not stand in a scenario file. Each is stored once, under its digest.

use std::path::{Path, PathBuf};
use std::{fs, io};

use parity_diff::Identity;
use parity_files::files;

use super::Content;

/// In the project root, since a fixture that holds YAML must stay out of the scenario folders.
pub const FIXTURES: &str = "parity-fixtures";
const MAX_INLINE_BYTES: usize = 2048;
const NAME_DIGITS: usize = 16;

/// Holds fixtures outside the project, until it is known which cases are kept.
pub struct StagedFixtures {
    pub(super) root: PathBuf,
}

impl StagedFixtures {
    pub fn new(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder.join(FIXTURES))?;
        Ok(Self { root: folder.canonicalize()? })
    }

    /// For cases that have no fixtures.
    pub fn none(project: &Path) -> Self {
        Self { root: project.to_owned() }
    }

    /// Small text stands inline. Text in which a root would be expanded does not.
    pub fn content(&self, bytes: &[u8]) -> io::Result<Content> {
        let is_literal =
            |text: &&str| !["\0", "${SANDBOX_ROOT}", "${PROJECT_ROOT}"].iter().any(|it| text.contains(it));
        if let Some(text) =
            str::from_utf8(bytes).ok().filter(|it| it.len() <= MAX_INLINE_BYTES).filter(is_literal)
        {
            return Ok(Content::Text(text.to_owned()));
        }
        let name = format!("{FIXTURES}/{:.NAME_DIGITS$}", Identity::of([bytes]).to_hex());
        if !self.root.join(&name).exists() {
            files::write_atomically(&self.root.join(&name), |file| file.write_all(bytes))?;
        }
        Ok(Content::Fixture(name))
    }

    /// Says whether it was new there. One that someone has edited stays.
    pub(super) fn copy_to(&self, project: &Path, name: &str) -> io::Result<bool> {
        if project.join(name).exists() {
            return Ok(false);
        }
        fs::create_dir_all(project.join(FIXTURES))?;
        let mut staged = fs::File::open(self.root.join(name))?;
        files::write_atomically(&project.join(name), |file| io::copy(&mut staged, file).map(drop))
            .map(|()| true)
    }
}
