//! A mismatch whose inputs were kept, and the scenario that it becomes. This is a stored format.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parity_config::Env;
use parity_config::shadow::Shadow;
use parity_files::store::Store;
use parity_files::{Diagnostic, files};
use parity_report::Difference;
use serde::{Deserialize, Serialize};
use serde_yaml::{Mapping, Value};

use super::Record;

/// The names in a sample's folder.
pub const MANIFEST: &str = "sample.json";
pub const STDIN: &str = "stdin";
pub const FILES: &str = "files";
/// The case under which a sample's cassette is stored.
pub const CASE_ID: &str = "cassette/sample";

/// The folder of a sandbox in which `files` compares nothing. A caller may have a real one of that name.
pub const TEMPORARY: &str = "tmp";

/// The script that joins a side's two streams, as the caller did.
pub const JOINED: &str = "exec \"$PROGRAM\" 2>&1";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KeptSample {
    pub format: u32,
    pub record: Record,
    pub argv: Vec<String>,
    pub env: Env,
    pub joins_streams: bool,
    /// The empty folders among its inputs, which git would not keep.
    pub folders: Vec<String>,
    pub differences: Vec<Difference>,
}

/// Holds one folder for each kept mismatch, named by its record's id.
pub fn mismatches(samples: &Path) -> PathBuf {
    samples.join("mismatches")
}

pub fn cassettes(sample: &Path) -> Store {
    Store { folder: sample.to_owned(), name: "the sample".to_owned() }
}

impl KeptSample {
    pub fn read(sample: &Path) -> Result<Self, Diagnostic> {
        let path = sample.join(MANIFEST);
        serde_json::from_str(&files::read_text(&path)?).map_err(|error| {
            Diagnostic::new(format!("this is not a whole sample: {error}"))
                .in_file(&path)
                .help("copy its folder again from the host")
        })
    }

    /// A scenario file with one case. `stdin` and `fixtures` are paths in the project.
    pub fn scenario(
        &self,
        name: &str,
        shadow: &Shadow,
        [stdin, fixtures]: [Option<String>; 2],
    ) -> Option<String> {
        let Record { id, time, outcome, .. } = &self.record;
        let mut case = Mapping::new();
        let mut set = |key: &str, value: Option<Value>| case.extend(value.map(|value| (key.into(), value)));
        let single =
            |key: &str, value: String| Value::Mapping([(key.into(), value.into())].into_iter().collect());
        set("name", Some(name.into()));
        set("description", Some(format!("Shadow sample {id} of {time}: {}", outcome.as_str()).into()));
        set("argv", Some(self.argv.clone().into()));
        set("cwd", Some(".".into()));
        set("env", serde_yaml::to_value(&self.env).ok().filter(|_| !self.env.is_empty()));
        set("stdin", Some(stdin.map_or("".into(), |file| single("file", file))));
        set("fixtures", fixtures.map(Value::from));
        let folders = self.folders.iter().map(|folder| (format!("{folder}/").into(), Value::Null));
        set("files", (!self.folders.is_empty()).then(|| Value::Mapping(folders.collect())));
        set("pipeline", self.joins_streams.then(|| JOINED.into()));
        set("replies", shadow.records.then_some(Value::Null));
        // A scenario runs offline, and may do no more than the project's other cases.
        for (key, json) in shadow.terms.iter().filter(|(key, _)| *key != "allow") {
            set(key, Some(serde_json::from_str(json).ok()?));
        }
        self.name_temporary_files(&mut case);
        let file: Mapping = [("cases".into(), vec![Value::Mapping(case)].into())].into_iter().collect();
        serde_yaml::to_string(&file).ok()
    }

    /// Without this, the case would match where the sample did not.
    fn name_temporary_files(&self, case: &mut Mapping) {
        let targets = self.differences.iter().map(|difference| difference.target.as_str());
        let is_temporary =
            |target: &&str| target.strip_prefix("fs:").is_some_and(|it| Path::new(it).starts_with(TEMPORARY));
        let temporary: BTreeSet<_> = targets.filter(is_temporary).collect();
        let mut compare = match case.get("compare") {
            Some(Value::Sequence(targets)) => targets.clone(),
            Some(target) => vec![target.clone()],
            None => ["exit_code", "stdout", "stderr", "files"].map(Value::from).into(),
        };
        if !temporary.is_empty() && compare.iter().any(|it| it == "files" || it["target"] == "files") {
            let optional =
                |target: &str| [("target".into(), target.into()), ("optional".into(), true.into())];
            compare.extend(temporary.into_iter().map(|target| Mapping::from_iter(optional(target)).into()));
            case.insert("compare".into(), compare.into());
        }
    }
}
