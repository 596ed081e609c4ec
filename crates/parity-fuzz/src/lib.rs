//! One fuzz target for each parser. A target panics where the parser does, or where it breaks a law.
//!
//! Each has a folder of the same name under `inputs/`, with its seeds and every input that once failed.

mod artifacts;
mod evidence;
mod results;
mod written;

use std::fs;
use std::path::PathBuf;

use parity_diff::Format;
use tempfile::TempDir;

pub type Target = fn(&[u8]);

pub const TARGETS: &[(&str, Target)] = &[
    ("json", artifacts::json),
    ("jsonl", |input| artifacts::pair(Format::Jsonl, input)),
    ("csv", |input| artifacts::pair(Format::CSV, input)),
    ("yaml", |input| artifacts::pair(Format::Yaml, input)),
    ("toml", |input| artifacts::pair(Format::Toml, input)),
    ("xml", |input| artifacts::pair(Format::Xml, input)),
    ("html", |input| artifacts::pair(Format::Html, input)),
    ("archive", |input| artifacts::pair(Format::Archive(&[]), input)),
    ("image", |input| artifacts::pair(Format::Image, input)),
    ("markdown", |input| artifacts::pair(Format::Markdown, input)),
    ("jsonpath", artifacts::json_path),
    ("rules", artifacts::rules),
    ("config", written::config),
    ("scenario", written::scenario),
    ("waivers", written::waivers),
    ("inventory", written::inventory),
    ("openapi", written::openapi),
    ("har", written::har),
    ("test-report", results::test_report),
    ("lcov", results::coverage),
    ("cobertura", results::coverage),
    ("help", results::help),
    ("model-reply", results::model_reply),
    ("cassette", results::cassette),
    ("frozen", results::frozen),
    ("shadow-log", results::shadow_log),
    ("report", results::report),
    ("checklist", evidence::checklist),
    ("figure", evidence::figure),
    ("receipt", evidence::receipt),
    ("allowed-signers", evidence::allowed_signers),
];

/// For the parsers that read files. It lies one level down, so that `..` in an input leads nowhere.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    fn root(&self) -> PathBuf {
        self.0.path().join("project")
    }

    fn write(&self, name: &str, content: &[u8]) -> PathBuf {
        let path = self.root().join(name);
        path.parent().map(fs::create_dir_all);
        fs::write(&path, content).expect("room for a file");
        path
    }
}
