//! What only all the calls together can tell: which texts are secrets, and which variables legacy has heard of.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;
use parity_runner::Context;
use parity_runner::secrets::Scrubber;
use walkdir::WalkDir;

use crate::call::Call;
use crate::places::{Places, is_private};

/// How much of legacy's code is searched for the names of variables.
const MAX_CODE_BYTES: u64 = 256 << 20;

pub(crate) struct Survey {
    /// It also knows the secrets that the suite put in variables, and those that legacy read from a private file.
    pub(crate) scrubber: Scrubber,
    /// Of the variables that the suite set, those whose names stand in legacy's code.
    pub(crate) known_variables: HashSet<String>,
}

impl Survey {
    pub(crate) fn of(context: &Context<'_>, places: &Places, folders: &[PathBuf]) -> Self {
        let (mut names, mut values) = (HashSet::new(), BTreeSet::new());
        for call in folders.iter().map(|folder| Call::read(folder)) {
            let set = call.variables.iter().filter_map(|(name, it)| Some((name, it.as_ref()?)));
            for (name, value) in set {
                names.insert(name.clone());
                values.insert((name.clone(), value.to_string_lossy().into_owned()));
            }
            let private = call.files.iter().filter(|(path, _)| is_private(path));
            let copies = private.filter_map(|(_, file)| call.copy_of(file.before.as_ref()?));
            copies.flat_map(fs::read_to_string).for_each(|text| values.extend(settings_in(&text)));
        }
        let mut scrubber = Scrubber::new(context.project, &context.environment);
        // The scrubber would take the path of a test's file for a secret, now that the file is gone.
        for (name, value) in values.iter().filter(|(_, value)| places.root(Path::new(value)).is_none()) {
            scrubber.learn_variable(context.project, name, value);
        }
        Self { scrubber, known_variables: named_in(&places.legacy, names) }
    }
}

/// The lines such as `export A="b"`, `a: b` and `"a": "b",`.
fn settings_in(text: &str) -> impl Iterator<Item = (String, String)> {
    let bare =
        |text: &str| text.trim_matches(|it: char| it.is_whitespace() || "\"',".contains(it)).to_owned();
    text.lines().filter_map(move |line| {
        let (name, value) = line.trim_start().trim_start_matches("export ").split_once(['=', ':'])?;
        Some((bare(name), bare(value.split(" #").next()?)))
    })
}

fn named_in(code: &[PathBuf], mut names: HashSet<String>) -> HashSet<String> {
    let (mut found, mut size) = (HashSet::new(), 0);
    let files = code.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()).flatten();
    for file in files.filter(|entry| entry.file_type().is_file()) {
        size += file.metadata().map_or(0, |about| about.len());
        if size > MAX_CODE_BYTES {
            break;
        }
        let content = fs::read(file.path()).unwrap_or_default();
        found.extend(names.extract_if(|name| memmem::find(&content, name.as_bytes()).is_some()));
    }
    found
}
