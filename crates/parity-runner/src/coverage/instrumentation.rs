//! Applies a coverage recipe to each start of legacy, and keeps the data that those leave.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use parity_config::coverage::CoverageRecipe;
use parity_files::paths;
use walkdir::WalkDir;

use crate::environment::{Changes, Environment, expand};

pub(crate) struct Instrumentation<'a> {
    pub(crate) recipe: &'a CoverageRecipe,
    /// It holds the data, the recipe's helpers, and any copy of the project.
    pub(crate) folder: PathBuf,
    /// The id of the case for which legacy was started, each time.
    starts: Mutex<Vec<String>>,
}

impl<'a> Instrumentation<'a> {
    pub(crate) fn new(recipe: &'a CoverageRecipe, folder: PathBuf) -> io::Result<Self> {
        let this = Self { recipe, folder, starts: Mutex::default() };
        [this.data(), this.helpers()].iter().try_for_each(fs::create_dir_all)?;
        recipe.helpers.iter().try_for_each(|(name, text)| fs::write(this.helpers().join(name), text))?;
        Ok(this)
    }

    /// It has a folder for each start.
    pub(crate) fn data(&self) -> PathBuf {
        self.folder.join("data")
    }

    pub(crate) fn helpers(&self) -> PathBuf {
        self.folder.join("recipe")
    }

    /// What a recipe's scripts are told.
    pub(crate) fn variables(&self) -> [(&'static str, PathBuf); 4] {
        [
            ("COVERAGE_DIR", self.data()),
            ("RECIPE_DIR", self.helpers()),
            ("COVERAGE_SOURCES", self.helpers().join("sources.txt")),
            ("COVERAGE_PATHS", self.helpers().join("paths.txt")),
        ]
    }

    pub(crate) fn write_lists(&self, sources: &[PathBuf], program: &[PathBuf]) -> io::Result<()> {
        let [.., (_, of_sources), (_, of_program)] = self.variables();
        let line = |path: &PathBuf| [path.as_os_str().as_encoded_bytes(), b"\n"].concat();
        fs::write(of_sources, sources.iter().flat_map(line).collect::<Vec<_>>())?;
        fs::write(of_program, program.iter().flat_map(line).collect::<Vec<_>>())
    }

    /// Gives one start of legacy the recipe's variables, and an empty folder for its data.
    pub(crate) fn apply(
        &self,
        case: &str,
        (words, env): (&mut [OsString], &mut Changes),
        inherited: &Environment,
    ) -> io::Result<()> {
        let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = self.data().join(starts.len().to_string());
        fs::create_dir(&folder)?;
        starts.push(case.to_owned());
        env.extend(self.variables().map(|(name, path)| (name.to_owned(), Some(path.into()))));
        env.insert("COVERAGE_DIR".to_owned(), Some(folder.clone().into()));
        let before = env.clone();
        let value_of = |name: &str| {
            Some(before.get(name).map_or(inherited.get(name), Option::as_deref).unwrap_or_default())
        };
        for (name, value) in &self.recipe.env {
            // An empty entry at the end of a search path would mean the working folder.
            let own_value = format!(":${{{name}}}");
            let value = value
                .strip_suffix(&own_value)
                .filter(|_| value_of(name).is_some_and(OsStr::is_empty))
                .unwrap_or(value);
            env.insert(name.clone(), Some(expand(value, value_of)));
        }
        for word in words {
            if let Some(text) = word.to_str() {
                *word = expand(text, |name| (name == "COVERAGE_DIR").then_some(&folder));
            }
        }
        Ok(())
    }

    /// Removes the folders that hold no data. Gives the ids of their cases, and whether any folder is left.
    pub(crate) fn remove_empty(&self) -> (Vec<String>, bool) {
        let glob = self.recipe.data.as_deref().and_then(|glob| paths::glob(glob).ok());
        let has_data = |folder: &Path| {
            WalkDir::new(folder).into_iter().flatten().any(|entry| {
                glob.as_ref().is_none_or(|glob| glob.is_match(entry.file_name()))
                    && entry.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
            })
        };
        let (starts, mut cases) = (self.starts.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        for (number, case) in starts.iter().enumerate() {
            let folder = self.data().join(number.to_string());
            if !has_data(&folder) {
                parity_files::temporary::remove(&folder);
                cases.push(case.clone());
            }
        }
        let has_any = cases.len() < starts.len();
        (cases, has_any)
    }
}
