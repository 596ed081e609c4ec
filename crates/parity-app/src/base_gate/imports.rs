//! Follows the imports of legacy's scripts by the names in them, which works alike for most languages.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parity_config::command;
use parity_config::project::Project;
use parity_report::Which;

use super::BaseCheckout;

/// A line that has one of these words may load another file.
const KEYWORDS: [&str; 7] = ["import", "from", "require", "require_relative", "include", "source", "use"];
/// The file that is loaded when a folder is named.
const INDEXES: [&str; 2] = ["__init__", "index"];

/// The files in the base's folder that legacy's scripts load, less those scripts and the candidate's.
pub(super) fn of_legacy(files: &BaseCheckout, base: &Project) -> BTreeSet<PathBuf> {
    let Some(sides) = base.sides.as_ref().filter(|sides| sides[Which::Legacy].git_ref.is_none()) else {
        return BTreeSet::new();
    };
    let scripts = Which::BOTH.map(|which| {
        let of_cases = base.all_cases().flat_map(|case| &case.runs).flat_map(|run| &run.sides[which].command);
        let commands = of_cases.chain(sides[which].commands());
        let paths: BTreeSet<_> = commands.flat_map(|words| command::paths_in_project(words)).collect();
        paths.iter().filter_map(|path| base.root.join(path).canonicalize().ok()).collect::<Vec<_>>()
    });
    let mut found = BTreeSet::new();
    for script in &scripts[Which::Legacy] {
        let mut unread = vec![script.clone()];
        while let Some(file) = unread.pop() {
            let bytes = files.read(&file);
            let lines = str::from_utf8(&bytes).unwrap_or_default().lines();
            let named = lines.flat_map(|line| named_in(line, &file, script, &files.top));
            unread.extend(
                named.filter(|it| !scripts.iter().flatten().any(|own| own == it) && found.insert(it.clone())),
            );
        }
    }
    found
}

/// Each word is tried as a folder and as a file, beside `file` and `script` and in the folders named so far.
fn named_in(line: &str, file: &Path, script: &Path, top: &Path) -> Vec<PathBuf> {
    let line = line.trim_start();
    let words: Vec<_> = line.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it)).collect();
    let is_comment = line.starts_with('#') || line.starts_with("//");
    if is_comment || !(line.starts_with(". ") || words.iter().any(|word| KEYWORDS.contains(word))) {
        return Vec::new();
    }
    let own = file.ancestors().skip(1).take(1 + line.matches("..").count());
    let mut folders: BTreeSet<_> =
        own.chain(script.parent()).filter(|it| it.starts_with(top)).map(Path::to_owned).collect();
    let mut named = Vec::new();
    for (index, word) in words.iter().enumerate().filter(|(_, word)| !word.is_empty()) {
        let endings = [words.get(index + 1).copied(), file.extension().and_then(|it| it.to_str())];
        for path in folders.iter().map(|folder| folder.join(word)).collect::<Vec<_>>() {
            for stem in INDEXES.iter().map(|index| path.join(index)).chain([path.clone()]) {
                named.extend(endings.iter().flatten().map(|ending| stem.with_extension(ending)));
            }
            folders.extend(path.is_dir().then_some(path));
        }
    }
    named.retain(|path| path.is_file());
    named
}
