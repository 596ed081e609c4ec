//! Go modules.

use parity_files::Diagnostic;

use super::{main_program, parent};
use crate::init::folder::ProjectFolder;
use crate::init::quote::word;
use crate::init::recipe::{DetectedProgram, Recipe, Setup, StarterStep};

const SETUP: &str = "actions/setup-go@7a3fe6cf4cb3a834922a1244abfce67bcef6a0c5 # v6.2.0";

pub(super) fn recognise(folder: &ProjectFolder) -> Result<Option<Recipe>, Diagnostic> {
    let Some(manifest) = folder.read("go.mod") else { return Ok(None) };
    let module = manifest.lines().find_map(|line| line.strip_prefix("module ")?.split_whitespace().next());
    let is_main = |file: &String| {
        folder
            .read(file)
            .is_some_and(|text| text.contains("\nfunc main()") && !text.contains("//go:build ignore"))
    };
    let module = module.map(|path| binary_name(path.trim_matches('"')));
    let named = |file: String| {
        let name = if file.contains('/') { binary_name(parent(&file)) } else { module.unwrap_or("main") };
        (name.to_owned(), file)
    };
    let mains = folder.sources(".go").into_iter().filter(is_main).map(named).collect();
    let mut notes = Vec::new();
    let program = main_program(mains, (folder, module), &mut notes).map(|(name, file)| {
        let package = if file.contains('/') { format!("./{}", parent(&file)) } else { ".".to_owned() };
        let binary = format!("{}/{name}", folder.scratch("bin"));
        DetectedProgram {
            command: word(&format!("./{binary}")),
            build: vec![format!("go build -o {} {}", word(&folder.reach(&binary)), word(&package))],
            env: Vec::new(),
            source: folder.path(&file),
            folders: Vec::new(),
        }
    });
    let has_tests = !folder.files("_test.go").is_empty();
    Ok(Some(Recipe {
        program,
        checks: vec![
            StarterStep::new("gofmt", ["gofmt -l . | (! grep -v ^vendor/)"]),
            StarterStep::new("go vet", ["go vet ./..."]),
        ],
        tests: has_tests.then(|| {
            StarterStep::reporting("go test", folder, (&[], "go test -json ./... >"), ".parity/unit.json")
        }),
        setup: Some(Setup { action: SETUP, inputs: vec![("go-version-file", folder.path("go.mod"))] }),
        notes,
    }))
}

/// The name that `go install` would give a package's binary, which its usage may print.
fn binary_name(path: &str) -> &str {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    path.rsplit('/').find(|part| !is_version(part)).unwrap_or("main")
}
