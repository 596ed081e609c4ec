//! Cargo packages and workspaces.

use parity_files::Diagnostic;

use super::{at, main_program, parent, texts};
use crate::init::folder::ProjectFolder;
use crate::init::quote::word;
use crate::init::recipe::{DetectedProgram, Recipe, StarterStep};

struct CargoBinary {
    source: String,
    /// Those without which it is not built.
    features: Vec<String>,
}

pub(super) fn recognise(folder: &ProjectFolder) -> Result<Option<Recipe>, Diagnostic> {
    let Some(manifest) = folder.toml("Cargo.toml")? else { return Ok(None) };
    let is_workspace = at(&manifest, &["workspace", "members"]).is_some();
    let scope = if is_workspace { workspace_scope(folder)? } else { String::new() };
    let mut members = if is_workspace { folder.sources("Cargo.toml") } else { vec!["Cargo.toml".to_owned()] };
    let usual = texts(at(&manifest, &["workspace", "default-members"]));
    members.sort_by_key(|file| !usual.iter().any(|member| member == parent(file)));
    let mut found = Vec::new();
    for file in members {
        found.extend(binaries(&ProjectFolder::at(folder.top.join(parent(&file))))?);
    }
    let name = ["default-run", "name"].iter().find_map(|key| at(&manifest, &["package", key])?.as_str());
    let mut notes = Vec::new();
    let program = main_program(found, (folder, name), &mut notes).map(|(name, binary)| {
        let features: String = binary.features.iter().map(|it| format!(" --features {}", word(it))).collect();
        DetectedProgram {
            command: word(&format!("./{}", folder.path(&format!("target/release/{name}")))),
            // With the user's own target folder, an old binary would be the one that is compared.
            build: vec![format!(
                "cargo build --release{scope} --bin {}{features} --target-dir target",
                word(&name)
            )],
            env: Vec::new(),
            source: binary.source,
            folders: Vec::new(),
        }
    });
    let has_tests = folder.files(".rs").iter().any(|file| {
        folder
            .read(file)
            .is_some_and(|text| ["#[test]", "::test]", "#[rstest]"].iter().any(|it| text.contains(it)))
    });
    let test = format!("cargo test{scope} --no-fail-fast 2>&1 | tee ");
    Ok(Some(Recipe {
        program,
        checks: vec![
            StarterStep::new("rustfmt", ["cargo fmt --all --check"]),
            StarterStep::new("clippy", [format!("cargo clippy{scope} --all-targets -- -D warnings")]),
        ],
        tests: has_tests
            .then(|| StarterStep::reporting("cargo test", folder, (&[], &test), ".parity/unit.txt")),
        setup: None,
        notes,
    }))
}

/// Cargo's options for every member but legacy.
fn workspace_scope(folder: &ProjectFolder) -> Result<String, Diagnostic> {
    let legacy = folder.legacy.as_ref().map(|path| folder.toml(&format!("{path}/Cargo.toml")));
    let legacy = legacy.transpose()?.flatten();
    Ok(match legacy.as_ref().and_then(|manifest| at(manifest, &["package", "name"])?.as_str()) {
        Some(name) => format!(" --workspace --exclude {}", word(name)),
        None => " --workspace".to_owned(),
    })
}

/// A package's binaries by name, the likeliest to be its main one first.
fn binaries(package: &ProjectFolder) -> Result<Vec<(String, CargoBinary)>, Diagnostic> {
    let Some(manifest) = package.toml("Cargo.toml")? else { return Ok(Vec::new()) };
    let text = |value: Option<&toml::Value>| value?.as_str().map(str::to_owned);
    let declared = manifest.get("bin").and_then(toml::Value::as_array).map_or(&[][..], Vec::as_slice);
    let with = |key, value: &str| {
        declared.iter().find(|bin| text(bin.get(key)).is_some_and(|it| it.trim_start_matches("./") == value))
    };
    let main = if package.has("src/main.rs") {
        with("path", "src/main.rs").or(manifest.get("package"))
    } else {
        None
    };
    let beside =
        ProjectFolder::at(package.top.join("src/bin")).sources(".rs").into_iter().filter_map(|file| {
            let name = file.strip_suffix("/main.rs").or(file.strip_suffix(".rs"))?;
            (!name.contains('/') && with("path", &format!("src/bin/{file}")).is_none())
                .then(|| name.to_owned())
        });
    let named = main.into_iter().chain(declared).filter_map(|table| text(table.get("name")));
    let mut binaries: Vec<(String, CargoBinary)> = Vec::new();
    for name in text(at(&manifest, &["package", "default-run"])).into_iter().chain(named).chain(beside) {
        if binaries.iter().all(|(known, _)| *known != name) {
            let source = package.path(if package.top.join("src").is_dir() { "src" } else { "Cargo.toml" });
            let features = texts(with("name", &name).and_then(|bin| bin.get("required-features")));
            binaries.push((name, CargoBinary { source, features }));
        }
    }
    Ok(binaries)
}
