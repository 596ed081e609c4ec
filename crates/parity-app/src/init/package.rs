//! The projects in and below the working folder.

use std::path::Path;

use parity_files::Diagnostic;

use super::folder::{AUXILIARY, OLD_NAMES, ProjectFolder, walk};
use super::language::{LANGUAGES, Language};
use super::recipe::Recipe;

/// How far below the working folder a project may lie.
const MAX_DEPTH: usize = 2;
/// A project in one language. Its scripts run in its folder.
#[derive(Clone)]
pub(super) struct Package {
    pub(super) language: &'static Language,
    pub(super) folder: ProjectFolder,
    pub(super) recipe: Recipe,
}

/// The outer ones come first. What lies in a project of its own language is a part of that.
pub(super) fn discover() -> Result<Vec<Package>, Diagnostic> {
    let mut folders: Vec<_> =
        walk(Path::new(""), MAX_DEPTH, &AUXILIARY).filter(|path| path.is_dir()).collect();
    folders.sort_by_key(|folder| folder.components().count());
    let mut found: Vec<Package> = Vec::new();
    let packages: Vec<_> =
        folders.into_iter().map(|folder| packages_in(&folder)).collect::<Result<_, _>>()?;
    for package in packages.into_iter().flatten() {
        let holds_it = |outer: &Package| {
            outer.language.name == package.language.name
                && outer.recipe.program.is_some()
                && package.folder.top.starts_with(&outer.folder.top)
                && !package.folder.is_called(&OLD_NAMES)
        };
        if !found.iter().any(holds_it) {
            found.push(package);
        }
    }
    Ok(found)
}

impl Package {
    /// This project without `legacy`, whose program and tests would otherwise pass for its own.
    pub(super) fn without(&self, legacy: &Self) -> Result<Option<Self>, Diagnostic> {
        let inside = legacy.folder.top.strip_prefix(&self.folder.top).ok().and_then(Path::to_str);
        let inside = inside.filter(|path| !path.is_empty() && legacy.language.name == self.language.name);
        let folder = ProjectFolder { legacy: inside.map(str::to_owned), ..self.folder.clone() };
        Ok((self.language.recognise)(&folder)?.map(|recipe| Self { recipe, folder, ..*self }))
    }
}

pub(super) fn packages_in(top: &Path) -> Result<Vec<Package>, Diagnostic> {
    let folder = ProjectFolder::at(top.components().filter(|part| part.as_os_str() != ".").collect());
    let package = |language: &'static Language| {
        let recipe = (language.recognise)(&folder).transpose()?;
        Some(recipe.map(|recipe| Package { language, recipe, folder: folder.clone() }))
    };
    LANGUAGES.iter().filter_map(package).collect()
}
