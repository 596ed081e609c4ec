//! The variables that the suite set for legacy, as against those that a shell or a test framework keeps for itself.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use parity_config::{Env, command};

use super::paths::{self, bytes};
use crate::call::{Call, Item, Kind};
use crate::places::{Places, Root, is_system};
use crate::settings::Settings;

const BOOKKEEPING: [&str; 30] = [
    "BASH_FUNC_",
    "BATS_",
    "CARGO_BIN_",
    "CARGO_MANIFEST_",
    "CARGO_PKG_",
    "COVERAGE_",
    "COV_CORE_",
    "HARNESS_",
    "JEST_",
    "MAKE",
    "MAKEFLAGS",
    "MAKELEVEL",
    "MAKEOVERRIDES",
    "MAKE_",
    "MFLAGS",
    "NEXTEST_",
    "NODE_TEST_",
    "OLDPWD",
    "PROGRAM",
    "PROJECT_ROOT",
    "PWD",
    "PYENV_",
    "PYTEST_",
    "RBENV_",
    "SANDBOX_ROOT",
    "SHLVL",
    "TOX_",
    "VIRTUAL_ENV",
    "VITEST_",
    "npm_",
];
/// Libraries read these, so their names need not stand in a program's own code.
const OF_LIBRARIES: [&str; 16] = [
    "CLICOLOR",
    "CLICOLOR_FORCE",
    "COLUMNS",
    "FORCE_COLOR",
    "HOME",
    "LANG",
    "LANGUAGE",
    "LC_",
    "LINES",
    "NO_COLOR",
    "PATH",
    "POSIXLY_CORRECT",
    "TERM",
    "TMPDIR",
    "TZ",
    "XDG_",
];
/// Readline sets both in any program that loads it, as pytest does.
const WINDOW_SIZE: [&str; 2] = ["COLUMNS", "LINES"];
/// A suite that sets more than this exports its own settings too, as Automake does.
const MAX_DELIBERATE: usize = 10;
pub(super) const INHERITED_PATH: &str = "${PATH}";

#[derive(Default)]
pub(super) struct Variables {
    pub(super) set: BTreeMap<String, Vec<u8>>,
    /// The search paths that lead to code in the project.
    pub(super) for_legacy: Env,
    removed: Vec<String>,
    inherited: Vec<String>,
}

impl Variables {
    pub(super) fn of(call: &Call, settings: &Settings, places: &Places) -> Self {
        let is_own = |name: &&String| {
            let is_word = name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
            is_word && *name != "_" && !is_among(name, &BOOKKEEPING)
        };
        let inherited =
            settings.variables.keys().filter(is_own).filter(|name| !call.variables.contains_key(*name));
        let mut variables = Self { inherited: inherited.cloned().collect(), ..Self::default() };
        for (name, value) in call.variables.iter().filter(|(name, _)| is_own(name)) {
            match value.as_ref().map(|value| (value, value.to_string_lossy())) {
                None => variables.removed.push(name.clone()),
                Some((_, text)) if name == "PATH" => match program_path(&text, call, settings) {
                    path if path == INHERITED_PATH => variables.inherited.push(name.clone()),
                    path => _ = variables.set.insert(name.clone(), path.into()),
                },
                Some((_, text))
                    if command::SEARCH_PATHS.contains(&name.as_str())
                        && let Some(path) = code_path(&text, places) =>
                {
                    variables.for_legacy.insert(name.clone(), path);
                }
                // A sandbox has a temporary folder of its own.
                Some((value, _))
                    if places.root(Path::new(value)) == Some(Root::Temporary(Path::new(value))) => {}
                // If legacy needs it, the replay will tell.
                Some((value, _)) if places.is_foreign(Path::new(value)) => {}
                Some((value, _)) => _ = variables.set.insert(name.clone(), value.as_encoded_bytes().to_vec()),
            }
        }
        variables
    }

    /// The names of those that legacy is unlikely to read. `known` are the names that stand in its code.
    pub(super) fn incidental(&self, call: &Call, known: &HashSet<String>) -> HashSet<String> {
        let has_size = WINDOW_SIZE.iter().all(|name| self.set.contains_key(*name));
        let mut incidental: HashSet<_> =
            WINDOW_SIZE.into_iter().filter(|_| has_size).map(str::to_owned).collect();
        if self.set.len() > MAX_DELIBERATE {
            // Legacy may be an interpreter, whose script names them.
            let copies =
                call.files.values().filter_map(|file| call.copy_of(file.before.as_ref()?)).flat_map(fs::read);
            let inputs =
                Vec::from_iter(call.arguments.iter().map(|it| it.as_encoded_bytes().to_vec()).chain(copies));
            let is_named = |name: &String| {
                known.contains(name)
                    || inputs.iter().any(|it| memchr::memmem::find(it, name.as_bytes()).is_some())
            };
            // Any text may hold a name that is short, or in lower case.
            let is_meant = |name: &String| {
                is_among(name, &OF_LIBRARIES)
                    || (name.len() > 3 && !name.contains(char::is_lowercase) && is_named(name))
            };
            incidental.extend(self.set.keys().filter(|name| !is_meant(name)).cloned());
        }
        incidental
    }

    /// The words that start a program without the variables that the suite removed, if it removed any.
    pub(super) fn remover(&self) -> Option<String> {
        let kept = self.inherited.iter().chain(self.set.keys());
        let words: String = match self.removed.len() {
            0 => return None,
            count if count > self.inherited.len() => [" -i".to_owned()]
                .into_iter()
                .chain(kept.map(|name| format!(" {name}=\"${name}\"")))
                .collect(),
            _ => self.removed.iter().map(|name| format!(" -u {name}")).collect(),
        };
        Some(format!("env{words}"))
    }
}

/// A pattern that ends in `_` stands for all names that begin so.
fn is_among(name: &str, patterns: &[&str]) -> bool {
    patterns.iter().any(|it| name == *it || (it.ends_with('_') && name.starts_with(it)))
}

/// Of the folders that the suite added, it keeps those from which legacy ran something.
fn program_path(value: &str, call: &Call, settings: &Settings) -> String {
    let given = &settings.variables["PATH"];
    let original = given.split_once(':').map_or("", |(_, original)| original);
    let whole = if original.is_empty() { value.to_owned() } else { value.replace(original, INHERITED_PATH) };
    let is_wanted = |entry: &&str| {
        let folder = paths::normal(&call.cwd.join(entry));
        let has_run = call.files.iter().any(|(path, file)| {
            let is_used = |it: &Item| file.is_read || matches!(it.kind, Kind::Link(_));
            path.parent() == Some(&folder) && file.before.as_ref().is_some_and(is_used)
        });
        let is_environment = folder.with_file_name("pyvenv.cfg").exists();
        *entry == INHERITED_PATH
            || (has_run && !is_environment)
            || (is_system(&folder) && !whole.contains(INHERITED_PATH))
    };
    Vec::from_iter(whole.split(':').filter(is_wanted)).join(":")
}

/// `None` when it names no folder of the project's that was there before the suite began.
fn code_path(value: &str, places: &Places) -> Option<String> {
    let in_project = |entry: &str| {
        let rest =
            Path::new(entry).strip_prefix(&places.project).ok().filter(|_| Path::new(entry).exists())?;
        Some(
            String::from_utf8_lossy(bytes(&Path::new("${PROJECT_ROOT}").join(rest)))
                .trim_end_matches('/')
                .to_owned(),
        )
    };
    let entries = Vec::from_iter(value.split(':').filter_map(in_project));
    (!entries.is_empty()).then(|| entries.join(":"))
}
