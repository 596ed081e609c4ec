//! `parity init`: recognises the two programs, and writes a first gate for them.

mod artifact;
mod config;
mod language;
mod package;
mod roles;
mod starter;
mod workflow;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use parity_config::project::{self, Request};
use parity_config::schema;
use parity_files::{Diagnostic, files};
use parity_render::visible;
use parity_report::Which;

use self::roles::Pair;
use self::starter::Starter;
use self::workflow::Workflow;
use crate::exit::Exit;
use crate::failure::Failure;
use crate::project_args::filled;
use crate::terminal::Fenced;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity init
  parity init --legacy old/ --candidate new/
  parity init --legacy 'black -q' --candidate 'ruff format -q'";

const CONFIG: &str = "parity.yaml";
/// They are committed, so that an editor finds them in a fresh clone, with no network.
const CONFIG_SCHEMA: &str = ".parity-schemas/config.json";
const SCENARIO_SCHEMA: &str = ".parity-schemas/scenarios.json";
const MODELINE: &str = "# yaml-language-server: $schema=";

#[derive(Debug, clap::Args)]
pub(crate) struct InitArgs {
    /// The program that is being replaced: its project's folder, or a command.
    #[arg(long, value_name = "FOLDER|CMD", value_parser = filled)]
    legacy: Option<String>,
    /// The program that replaces it: its project's folder, or a command.
    #[arg(long, value_name = "FOLDER|CMD", value_parser = filled)]
    candidate: Option<String>,
}

pub(crate) fn init(arguments: InitArgs) -> Result<Exit, Failure> {
    let load = || project::load(&Request::default());
    // A gate that works needs no more files of its own.
    if exists(Path::new(CONFIG)) && load().is_ok() {
        say("kept", CONFIG);
        for (path, text) in Workflow::here().files(&package::discover()?.iter().collect::<Vec<_>>(), true) {
            create(&path, &text)?;
        }
        return Ok(Exit::Pass);
    }
    let pair = Pair::choose([arguments.legacy, arguments.candidate])?;
    for which in Which::BOTH {
        say(which.key(), &pair.sides[which].to_string());
    }
    let (starter, workflow) = (Starter::here(), Workflow::here());
    create(Path::new(CONFIG), &format!("{MODELINE}./{CONFIG_SCHEMA}\n{}", config::text(&pair, &starter)))?;
    if let Some((path, text)) = starter.scenario() {
        create(&path, &format!("{MODELINE}../{SCENARIO_SCHEMA}\n{text}"))?;
    }
    create(Path::new(starter.inventory), &starter.inventory_text(&pair))?;
    for (path, text) in workflow.files(&pair.packages(), pair.needs_history()) {
        create(&path, &text)?;
    }
    create(Path::new(CONFIG_SCHEMA), &schema::config())?;
    create(Path::new(SCENARIO_SCHEMA), &schema::scenarios())?;
    load()?;
    pair.notes.iter().for_each(|note| say("note", note));
    say("next", &format!("read {CONFIG}, add cases under {}/, and start `parity run`", starter.folder));
    Ok(Exit::Pass)
}

/// A link that leads nowhere is there too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Writes the file whole, unless something has its name.
fn create(path: &Path, text: &str) -> Result<(), Diagnostic> {
    if exists(path) {
        say("kept", &path.to_string_lossy());
        return Ok(());
    }
    let write = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        files::write_atomically(path, |file| file.write_all(text.as_bytes()))
    };
    write().map_err(|error| {
        Diagnostic::new(format!("cannot write this file: {}", files::describe(&error)))
            .in_file(path)
            .help("check its folder and its permissions, and start `parity init` again")
    })?;
    say("wrote", &path.to_string_lossy());
    Ok(())
}

fn say(label: &str, text: &str) {
    let _ = writeln!(Fenced::new(anstream::stdout()), "{label:>10} {}", visible::line(text));
}

/// Text as a YAML value on one line.
fn scalar(text: &str) -> String {
    let written = serde_yaml::to_string(text).ok().filter(|yaml| yaml.lines().count() == 1);
    written.map_or_else(|| serde_json::Value::from(text).to_string(), |yaml| yaml.trim_end().to_owned())
}

/// Text as one word of a script.
fn word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.to_owned(), Into::into)
}
