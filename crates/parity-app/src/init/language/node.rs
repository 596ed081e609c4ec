//! Node packages.

use parity_files::Diagnostic;
use serde_json::Value;

use super::main_program;
use crate::init::folder::ProjectFolder;
use crate::init::quote::word;
use crate::init::recipe::{DetectedProgram, Recipe, Setup, StarterStep};

const SETUP: &str = "actions/setup-node@6044e13b5dc448c55e2357c09f80417699197238 # v6.2.0";
const MANIFEST: &str = "package.json";

pub(super) fn recognise(folder: &ProjectFolder) -> Result<Option<Recipe>, Diagnostic> {
    let Some(text) = folder.read(MANIFEST) else { return Ok(None) };
    let manifest: Value = serde_json::from_str(&text)
        .map_err(|error| folder.unreadable(MANIFEST, error.line().max(1), &error.to_string()))?;
    let script = |name: &str| manifest["scripts"][name].as_str();
    let install: Vec<_> = install(folder, &manifest).map(str::to_owned).into_iter().collect();
    let build =
        [install.clone(), script("build").map(|_| "npm run build".to_owned()).into_iter().collect()].concat();
    let after = |first: &[String], line: &str| [first, &[line.to_owned()]].concat();

    let mut notes = Vec::new();
    let bins = manifest["bin"].as_object().into_iter().flatten();
    let bins = bins.filter_map(|(name, file)| Some((name.clone(), file.as_str()?))).collect();
    let name = manifest["name"].as_str().and_then(|name| name.rsplit('/').next());
    let declared = manifest["bin"].as_str().or(main_program(bins, (folder, name), &mut notes).map(|it| it.1));
    // A build may make the main file.
    let main = manifest["main"].as_str().filter(|file| folder.has(file) || script("build").is_some());
    let usual = ["cli.js", "index.js", "main.js", "app.js", "src/cli.js", "src/index.js"];
    let entry = declared.or(main).or_else(|| usual.into_iter().find(|file| folder.has(file)));

    let mut checks = Vec::new();
    if script("lint").is_some() {
        checks.push(StarterStep::new("lint", after(&install, "npm run lint")));
    }
    if folder.has("tsconfig.json") && manifest["devDependencies"]["typescript"].is_string() {
        checks.push(StarterStep::new("tsc", after(&install, "npx --no -- tsc --noEmit")));
    }
    if let Some(file) = entry.filter(|file| checks.is_empty() && folder.has(file)) {
        checks.push(StarterStep::new("syntax", [format!("node --check {}", word(file))]));
    }

    let tap =
        |command: &str| StarterStep::reporting("node --test", folder, (&build, command), ".parity/unit.tap");
    let has_test_files =
        || [".test.js", ".test.mjs", ".test.cjs"].iter().any(|it| !folder.files(it).is_empty());
    let tests = match script("test").filter(|test| !test.contains("no test specified")) {
        Some(test) if test.starts_with("node --test") && !test.contains("--test-reporter") => {
            Some(tap("NODE_OPTIONS=--test-reporter=tap npm test --silent | tee "))
        }
        Some(_) => Some(StarterStep::new("npm test", after(&build, "npm test"))),
        None => has_test_files().then(|| tap("node --test --test-reporter=tap | tee ")),
    };
    if tests.is_some()
        && let Some(legacy) = &folder.legacy
    {
        notes.push(format!(
            "keep the tests in {legacy}/ out of the `unit` layer, or legacy's own tests will count as \
             proof of the candidate's features"
        ));
    }
    let version = [".nvmrc", ".node-version"].into_iter().find(|file| folder.has(file));
    Ok(Some(Recipe {
        program: entry.map(|file| DetectedProgram {
            command: format!("node {}", word(&format!("./{}", folder.path(file)))),
            env: Vec::new(),
            source: folder.path(if folder.has(file) { file } else { MANIFEST }),
            folders: vec![folder.path("")],
            build,
        }),
        checks,
        tests,
        setup: version
            .map(|file| Setup { action: SETUP, inputs: vec![("node-version-file", folder.path(file))] }),
        notes,
    }))
}

/// The lock file says which package manager the project uses.
fn install(folder: &ProjectFolder, manifest: &Value) -> Option<&'static str> {
    let needs = |key| manifest[key].as_object().is_some_and(|packages| !packages.is_empty());
    let managers = [
        ("package-lock.json", "npm ci"),
        // Node 25 and later have no corepack, and npx fetches it there.
        ("pnpm-lock.yaml", "npx --yes corepack pnpm install --frozen-lockfile"),
        // Plain `node` cannot find the packages that Yarn 2 and later keep in archives.
        ("yarn.lock", "YARN_NODE_LINKER=node-modules npx --yes corepack yarn install --frozen-lockfile"),
    ];
    let locked = managers.into_iter().find(|(lock, _)| folder.has(lock));
    (needs("dependencies") || needs("devDependencies"))
        .then(|| locked.map_or("npm install --no-package-lock", |(_, command)| command))
}
