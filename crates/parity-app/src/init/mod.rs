//! `parity init`: recognises the two programs, and writes a first gate for them.

mod artifact;
mod config;
mod folder;
mod language;
mod package;
mod quote;
mod recipe;
mod roles;
mod side;
mod starter;
mod suite;
mod workflow;

use std::fs;
use std::io;
use std::path::Path;

use parity_config::project::{self, Request};
use parity_config::schema;
use parity_files::{Diagnostic, files};
use parity_report::Which;

use self::folder::ProjectFolder;
use self::roles::Pair;
use self::starter::StarterFiles;
use self::workflow::Workflow;
use crate::failure::Failure;
use crate::frontend::Frontend;

const CONFIG: &str = "parity.yaml";
/// They are committed, so that an editor finds them in a fresh clone, with no network.
const CONFIG_SCHEMA: &str = ".parity-schemas/config.json";
const SCENARIO_SCHEMA: &str = ".parity-schemas/scenarios.json";
const MODELINE: &str = "# yaml-language-server: $schema=";

/// Each side is its project's folder, or a command. One that is not given is looked for.
#[derive(Debug, Default)]
pub struct InitRequest {
    pub legacy: Option<String>,
    pub candidate: Option<String>,
}

pub fn init(request: InitRequest, frontend: &dyn Frontend) -> Result<(), Failure> {
    let load = || project::load(&Request::default());
    if exists(Path::new(CONFIG)) && (request.legacy.is_some() || request.candidate.is_some()) {
        frontend.note(
            "note",
            &format!("{CONFIG} exists, so its sides stay as they are; edit it, or delete it first"),
        );
    }
    // A gate that works needs no more files of its own.
    if exists(Path::new(CONFIG)) && load().is_ok() {
        frontend.note("kept", CONFIG);
        for (path, text) in Workflow::here().files(&package::discover()?.iter().collect::<Vec<_>>(), true) {
            create(&path, &text, frontend)?;
        }
        return Ok(());
    }
    let pair = Pair::choose([request.legacy, request.candidate])?;
    for which in Which::BOTH {
        frontend.note(which.key(), &pair.sides[which].to_string());
    }
    let (starter, workflow) = (StarterFiles::here(), Workflow::here());
    create(
        Path::new(CONFIG),
        &format!("{MODELINE}./{CONFIG_SCHEMA}\n{}", config::text(&pair, &starter)),
        frontend,
    )?;
    if let Some((path, text)) = starter.scenario() {
        create(&path, &format!("{MODELINE}../{SCENARIO_SCHEMA}\n{text}"), frontend)?;
    }
    create(Path::new(starter.inventory), &starter.inventory_text(&pair), frontend)?;
    for (path, text) in workflow.files(&pair.packages(), pair.needs_history()) {
        create(&path, &text, frontend)?;
    }
    create(Path::new(CONFIG_SCHEMA), &schema::config(), frontend)?;
    create(Path::new(SCENARIO_SCHEMA), &schema::scenarios(), frontend)?;
    load()?;
    pair.notes.iter().for_each(|note| frontend.note("note", note));
    frontend
        .note("next", &format!("read {CONFIG}, add cases under {}/, and run `parity run`", starter.folder));
    let of_legacy = pair.sides[Which::Legacy].package.as_ref().map(|package| package.folder.clone());
    if let Some(command) =
        of_legacy.into_iter().chain([ProjectFolder::at("".into())]).find_map(|it| suite::command(&it))
    {
        let to = if starter.folder == "scenarios" {
            String::new()
        } else {
            format!(" --to {}/imported.yaml", starter.folder)
        };
        frontend.note(
            "next",
            &format!("make cases of your tests' calls to legacy: `parity import{to} -- {command}`"),
        );
        frontend.note("next", "see what no case reaches in legacy's code: `parity coverage`");
    }
    Ok(())
}

/// A link that leads nowhere is there too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Writes the file whole, unless something has its name.
fn create(path: &Path, text: &str, frontend: &dyn Frontend) -> Result<(), Diagnostic> {
    if exists(path) {
        frontend.note("kept", &path.to_string_lossy());
        return Ok(());
    }
    let write = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        files::write_atomically(path, |file| file.write_all(text.as_bytes()))
    };
    write().map_err(|error| {
        Diagnostic::new(format!("cannot write this file: {}", files::describe(&error)))
            .in_file(path)
            .help("check its folder and its permissions, and run `parity init` again")
    })?;
    frontend.note("wrote", &path.to_string_lossy());
    Ok(())
}
