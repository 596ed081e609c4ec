//! Turns a mismatch that the shadow kept into a case.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use parity_config::cassette::Cassette;
use parity_config::project::{self, Project, Request};
use parity_files::files::{describe, write_atomically};
use parity_files::{Diagnostic, paths};
use walkdir::WalkDir;

use crate::samples::kept::{self, KeptSample};

const FIXTURES: &str = "parity-samples";

#[derive(Debug, Default)]
pub struct CaptureRequest {
    /// The start of the mismatch's id, or its folder.
    pub sample: PathBuf,
    pub config: Option<PathBuf>,
    pub name: Option<String>,
    /// The folder for the scenario file.
    pub into: Option<PathBuf>,
}

/// What was written.
#[derive(Debug)]
pub struct CapturedCase {
    pub scenario: PathBuf,
    pub fixtures: Option<PathBuf>,
    pub cassette: Option<String>,
}

pub fn plain_name(text: &str) -> Result<String, &'static str> {
    let is_plain = (1..=100).contains(&text.len())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    is_plain.then(|| text.to_owned()).ok_or("use letters, digits, `-` and `_`")
}

pub fn capture(request: &CaptureRequest) -> Result<CapturedCase, Diagnostic> {
    let project = project::load_config(request.config.as_deref())?;
    let shadow = project.production.shadow.as_ref().ok_or_else(parity_config::project::no_config)?;
    let folder = find(&request.sample, &kept::mismatches(&shadow.serving.folder(&project.root)))?;
    let sample = KeptSample::read(&folder)?;
    let name = request.name.clone().map_or_else(|| plain_name(&sample.record.id), Ok);
    let name =
        name.map_err(|_| Diagnostic::new("this sample's id cannot name a file").help("give `--name`"))?;
    let (tier, fixtures) = (format!("shadow-{name}"), Path::new(FIXTURES).join(&name));
    let file =
        request.into.clone().unwrap_or_else(|| usual_folder(request, &project)).join(format!("{tier}.yaml"));
    if let Some(taken) = [&file, &project.root.join(&fixtures)].into_iter().find(|path| path.exists()) {
        let error = Diagnostic::new(format!("`{}` is there already", paths::relative(&project.root, taken)));
        return Err(error.help("remove it, or choose another `--name`"));
    }
    let unwritable = |cause: String| {
        let _ = fs::remove_dir_all(project.root.join(&fixtures));
        Diagnostic::new(format!("the scenario file cannot be written: {cause}"))
            .help("check the sample and the folder")
    };
    let id = format!("{tier}/{name}");
    let cassette = Cassette::read(&kept::cassettes(&folder), kept::CASE_ID);
    let cassette = cassette.map_err(|fault| unwritable(format!("its cassette {fault}")))?;
    let inputs = [kept::STDIN, kept::FILES].map(|part| {
        let is_copied = copy(&folder.join(part), &project.root.join(&fixtures).join(part))?;
        io::Result::Ok(is_copied.then(|| fixtures.join(part).to_string_lossy().into_owned()))
    });
    let [stdin, files] = inputs.map(|copied| copied.map_err(|error| unwritable(describe(&error))));
    let text = sample
        .scenario(&name, shadow, [stdin?, files?])
        .ok_or_else(|| unwritable("it is not YAML".to_owned()))?;
    cassette.iter().try_for_each(|cassette| cassette.write(&project.cassettes, &id)).map_err(unwritable)?;
    let written = file.parent().map_or(Ok(()), fs::create_dir_all);
    let written = written.and_then(|()| write_atomically(&file, |file| file.write_all(text.as_bytes())));
    written.map_err(|error| unwritable(describe(&error)))?;
    Ok(CapturedCase {
        scenario: file,
        fixtures: Some(project.root.join(&fixtures)).filter(|folder| folder.exists()),
        cassette: cassette.map(|_| project.cassettes.name_of(&id)),
    })
}

fn find(given: &Path, mismatches: &Path) -> Result<PathBuf, Diagnostic> {
    if given.join(kept::MANIFEST).exists() {
        return Ok(given.to_owned());
    }
    let id = given.to_string_lossy();
    let kept = fs::read_dir(mismatches).into_iter().flatten().flatten();
    let fitting: Vec<_> =
        kept.filter(|entry| entry.file_name().to_string_lossy().starts_with(&*id)).collect();
    match &fitting[..] {
        [only] => Ok(only.path()),
        [] => Err(Diagnostic::new(format!("`{}` holds no mismatch `{id}`", mismatches.display())).help(
            "`parity monitor` lists the ids; copy the folder of one from another host, and name that folder",
        )),
        _ => Err(Diagnostic::new(format!("`{id}` is the start of the ids of {} mismatches", fitting.len()))
            .help("give more characters of the id")),
    }
}

fn usual_folder(request: &CaptureRequest, project: &Project) -> PathBuf {
    let loaded =
        project::load(&Request { config: request.config.clone(), ..Request::default() }).unwrap_or_default();
    let last = loaded.layers.iter().flat_map(|layer| &layer.tiers).next_back();
    project.root.join(last.and_then(|tier| Path::new(&tier.file).parent()).unwrap_or(Path::new("scenarios")))
}

/// Copies a file that is not empty, or a folder. Says whether there was one.
fn copy(from: &Path, to: &Path) -> io::Result<bool> {
    if !from.symlink_metadata().is_ok_and(|found| found.is_dir() || (found.is_file() && found.len() > 0)) {
        return Ok(false);
    }
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy: PathBuf =
            to.join(entry.path().strip_prefix(from).unwrap_or(Path::new(""))).components().collect();
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        match entry.file_type() {
            kind if kind.is_symlink() => std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?,
            kind if kind.is_file() => _ = fs::copy(entry.path(), copy)?,
            _ => {}
        }
    }
    Ok(true)
}
