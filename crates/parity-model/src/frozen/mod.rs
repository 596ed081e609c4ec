//! The folder of frozen results: one reviewable file for each case.

mod format;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use parity_diff::Identity;
use serde_json::Value;
use walkdir::WalkDir;

use crate::{Diagnostic, files, paths, yaml};

pub use format::{Blob, FileKind, FrozenFile, FrozenResult, FrozenRun};

pub const DEFAULT_FOLDER: &str = "parity-frozen";
pub const MAX_RESULT_BYTES: u64 = 64 << 20;
const HEADING: &str = "# Written by `parity freeze`. The seal at the end shows any other change.\n";
const MAX_NAME_BYTES: usize = 100;

#[derive(Debug, Default)]
pub struct Frozen {
    pub folder: PathBuf,
    /// The folder as messages name it.
    pub name: String,
    /// Whether the results stand in for legacy in this run.
    pub in_use: bool,
}

impl Frozen {
    /// Names that differ only in letter case, or in what a file's name cannot hold, get different files.
    fn file_of(id: &str) -> PathBuf {
        let plain = |name: &str| {
            let is_safe = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "-_".contains(it);
            if name.len() <= MAX_NAME_BYTES && !name.is_empty() && name.chars().all(is_safe) {
                return name.to_owned();
            }
            let lower = name.to_ascii_lowercase();
            let words: Vec<_> =
                lower.split(|it: char| !is_safe(it)).filter(|word| !word.is_empty()).collect();
            format!("{:.MAX_NAME_BYTES$}~{:.8}", words.join("_"), Identity::of([name]).to_hex())
        };
        let (tier, name) = id.split_once('/').unwrap_or(("", id));
        Path::new(&plain(tier)).join(plain(name) + ".yaml")
    }

    /// The case's file, as messages name it.
    pub fn name_of(&self, id: &str) -> String {
        Path::new(&self.name).join(Self::file_of(id)).to_string_lossy().into_owned()
    }

    pub fn has(&self, id: &str) -> bool {
        self.folder.join(Self::file_of(id)).symlink_metadata().is_ok()
    }

    /// The error completes "the frozen result …".
    pub fn read(&self, id: &str) -> Result<FrozenResult, String> {
        let bytes = files::read_limited(&self.folder.join(Self::file_of(id)), MAX_RESULT_BYTES);
        let result =
            parse(&files::decode(&bytes.map_err(|error| format!("was not read: {}", error.message))?))?;
        if result.case == id { Ok(result) } else { Err(format!("is that of `{}`", result.case)) }
    }

    /// Replaces the case's file whole, or leaves it as it was.
    pub fn write(&self, result: &FrozenResult) -> Result<(), String> {
        let faithful = |result: &FrozenResult| {
            to_text(result).filter(|text| parse(&files::decode(text.as_bytes())).as_ref() == Ok(result))
        };
        let text =
            faithful(result).or_else(|| faithful(&result.encoded())).ok_or("it cannot be written as YAML")?;
        if text.len() as u64 > MAX_RESULT_BYTES {
            return Err(Self::too_large());
        }
        let path = self.folder.join(Self::file_of(&result.case));
        let made = fs::create_dir_all(path.parent().unwrap_or(&self.folder));
        made.and_then(|()| files::write_atomically(&path, |file| file.write_all(text.as_bytes()))).map_err(
            |error| {
                format!("`{}` cannot be written: {}", self.name_of(&result.case), files::describe(&error))
            },
        )
    }

    pub fn too_large() -> String {
        format!(
            "it is larger than the limit of {} MiB; give the case a smaller input",
            MAX_RESULT_BYTES >> 20
        )
    }

    /// Removes the results of all but these cases, and returns their files' names. Other files stay.
    pub fn keep_only<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Result<Vec<String>, Diagnostic> {
        let kept: HashSet<_> = ids.map(|id| self.folder.join(Self::file_of(id))).collect();
        let is_ours = |path: &Path| {
            files::read_limited(path, MAX_RESULT_BYTES)
                .is_ok_and(|bytes| bytes.starts_with(HEADING.trim_end().as_bytes()))
        };
        let files =
            WalkDir::new(&self.folder).min_depth(2).max_depth(2).sort_by_file_name().into_iter().flatten();
        let orphans =
            files.map(walkdir::DirEntry::into_path).filter(|path| !kept.contains(path) && is_ours(path));
        let remove = |path: PathBuf| {
            fs::remove_file(&path).map_err(|error| {
                Diagnostic::new(format!("cannot remove this: {}", files::describe(&error))).in_file(&path)
            })?;
            // It goes only if it is empty now.
            let _ = path.parent().map(fs::remove_dir);
            Ok(format!("{}/{}", self.name, paths::relative(&self.folder, &path)))
        };
        orphans.map(remove).collect()
    }
}

fn seal(result: &FrozenResult) -> Option<String> {
    Some(format!("sha256-{}", Identity::of([serde_json::to_vec(result).ok()?]).to_hex()))
}

fn to_text(result: &FrozenResult) -> Option<String> {
    let body = serde_yaml::to_string(result).ok()?;
    // The writer ends the document after text that ends in blank lines.
    let body = body.strip_suffix("\n...\n").map_or(body.clone(), |body| format!("{body}\n"));
    Some(format!("{HEADING}version: {}\n{body}seal: {}\n", format::VERSION, seal(result)?))
}

fn parse(text: &str) -> Result<FrozenResult, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("is damaged ({cause})");
    let root = yaml::parse_one(text).map_err(|error| damaged(&error.message))?;
    let json = root.and_then(|root| serde_json::from_str(&root.to_json()?).ok());
    let Some(Value::Object(mut fields)) = json else { return Err(damaged(&"it is not a map")) };
    if fields.remove("version").is_some_and(|version| version != format::VERSION) {
        return Err("is in a later format than this parity reads".to_owned());
    }
    let written = fields.remove("seal").ok_or_else(|| damaged(&"it is cut short"))?;
    let result = serde_json::from_value(Value::Object(fields)).map_err(|error| damaged(&error))?;
    if written.as_str() != seal(&result).as_deref() {
        return Err("was changed by something other than `parity freeze`".to_owned());
    }
    Ok(result)
}
