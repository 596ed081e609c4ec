//! Where both kinds of import put their cases.

use std::path::{Path, PathBuf};

use parity_config::imported::{Added, ImportFile, ImportedCase, StagedFixtures};
use parity_config::project::{self, Request};
use parity_files::paths;

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::lock;
use crate::status::CommandStatus;

const DEFAULT_FILE: &str = "scenarios/imported.yaml";

pub struct WrittenCases {
    /// How many the import came to, whether or not the file had them.
    pub cases: usize,
    pub added: Added,
    /// From the working folder.
    pub file: PathBuf,
    /// Whether a run would read that file without being told.
    pub is_in_a_layer: bool,
}

impl WrittenCases {
    pub fn status(&self) -> CommandStatus {
        if self.cases == 0 { CommandStatus::Unproven } else { CommandStatus::Pass }
    }
}

/// The one that is named, or else the usual one beside the config.
pub(crate) fn file(named: Option<&Path>, to_load: &Request) -> PathBuf {
    let usual = || to_load.config.as_deref().unwrap_or(Path::new("")).with_file_name(DEFAULT_FILE);
    named.map_or_else(usual, Path::to_owned)
}

pub(crate) fn write(
    (to_load, root): (&Request, &Path),
    file: &Path,
    (cases, staged): (&[ImportedCase], &StagedFixtures),
    frontend: &dyn Frontend,
) -> Result<WrittenCases, Failure> {
    let _lock = lock::project(to_load.config.as_deref(), frontend)?;
    let added = ImportFile::open(to_load, file)?.add(cases, staged, root)?;
    let name = paths::relative(root, &file.canonicalize().unwrap_or_default());
    // A project that does not load yet gets its own errors from a run.
    let is_in_a_layer = project::load(to_load)
        .map_or(true, |it| it.layers.iter().flat_map(|layer| &layer.tiers).any(|tier| tier.file == name));
    Ok(WrittenCases { cases: cases.len(), added, file: file.to_owned(), is_in_a_layer })
}
