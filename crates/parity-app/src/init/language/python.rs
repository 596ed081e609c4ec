//! Python projects and lone scripts. What they need goes into a virtual environment of the gate's own.

use parity_files::Diagnostic;

use super::{at, main_program, parent, texts};
use crate::init::folder::ProjectFolder;
use crate::init::quote::word;
use crate::init::recipe::{DetectedProgram, Recipe, Setup, StarterStep};

const SETUP: &str = "actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0";
const USUAL_SCRIPTS: [&str; 4] = ["__main__.py", "main.py", "cli.py", "app.py"];
/// The extras and dependency groups that hold what the checks and the tests need.
const FOR_WORK: [&str; 6] = ["dev", "lint", "test", "testing", "tests", "typing"];

struct Python<'a> {
    folder: &'a ProjectFolder,
    manifest: toml::Value,
    /// From the project root.
    venv: String,
}

pub(super) fn recognise(folder: &ProjectFolder) -> Result<Option<Recipe>, Diagnostic> {
    // A package belongs to the folder above it.
    if folder.has("__init__.py") && !folder.top.as_os_str().is_empty() {
        return Ok(None);
    }
    let manifest = folder.toml("pyproject.toml")?.unwrap_or_else(|| toml::Table::new().into());
    let python = Python { folder, manifest, venv: folder.scratch("venv") };
    let mut notes = Vec::new();
    let program = python.program(&mut notes);
    if program.is_none() && python.requirements().is_empty() {
        return Ok(None);
    }
    Ok(Some(Recipe {
        program,
        checks: python.checks(),
        tests: python.tests(),
        setup: folder.has(".python-version").then(|| Setup {
            action: SETUP,
            inputs: vec![("python-version-file", folder.path(".python-version"))],
        }),
        notes,
    }))
}

impl Python<'_> {
    fn at(&self, keys: &[&str]) -> Option<&toml::Value> {
        at(&self.manifest, keys)
    }

    /// Each with the file that declares it.
    fn console_scripts(&self) -> Vec<(String, &'static str)> {
        let table = self.at(&["project", "scripts"]).or_else(|| self.at(&["tool", "poetry", "scripts"]));
        let in_setup = |file: &'static str| {
            let text = self.folder.read(file)?;
            let (before, _) =
                text.split_once("console_scripts")?.1.trim_start_matches([' ', '=']).split_once('=')?;
            let is_name = |it: char| it.is_alphanumeric() || "-_.".contains(it);
            before
                .trim_end()
                .rsplit(|it| !is_name(it))
                .next()
                .filter(|name| !name.is_empty())
                .map(|name| (name.to_owned(), file))
        };
        match table.and_then(toml::Value::as_table) {
            Some(scripts) => scripts.keys().map(|name| (name.clone(), "pyproject.toml")).collect(),
            None => in_setup("setup.cfg").or_else(|| in_setup("setup.py")).into_iter().collect(),
        }
    }

    /// Arguments for `pip install`.
    fn requirements(&self) -> Vec<String> {
        let listed = self.folder.has("requirements.txt").then(|| "-r requirements.txt".to_owned());
        let is_package = !self.console_scripts().is_empty()
            || self.folder.has("setup.py")
            || self.at(&["build-system"]).is_some();
        let own = match is_package {
            true => vec!["--editable .".to_owned()],
            false => texts(self.at(&["project", "dependencies"])).iter().map(|it| word(it)).collect(),
        };
        listed.into_iter().chain(own).collect()
    }

    /// More arguments for `pip install`: what the project's own checks and tests need.
    fn for_work(&self) -> Vec<String> {
        let files = ["requirements-dev.txt", "requirements-test.txt"].into_iter();
        let files = files.filter(|file| self.folder.has(file)).map(|file| format!("-r {file}"));
        let named = FOR_WORK.into_iter().flat_map(|group| {
            let poetry = self.at(&["tool", "poetry", "group", group, "dependencies"]);
            let poetry = poetry.and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::keys);
            let extra = texts(self.at(&["project", "optional-dependencies", group]));
            [extra, texts(self.at(&["dependency-groups", group])), poetry.cloned().collect()].concat()
        });
        files.chain(named.map(|requirement| word(&requirement))).collect()
    }

    /// The lines that install what the project needs, and these tools.
    fn install(&self, tools: &[&str]) -> Vec<String> {
        let mut wanted = self.requirements();
        if !tools.is_empty() {
            wanted.extend(self.for_work());
        }
        wanted.extend(tools.iter().map(|tool| (*tool).to_owned()));
        if wanted.is_empty() {
            return Vec::new();
        }
        let venv = self.folder.reach(&self.venv);
        vec![
            format!("test -x {venv}/bin/pip || python3 -m venv {venv}"),
            format!("{venv}/bin/pip install --quiet --disable-pip-version-check {}", wanted.join(" ")),
        ]
    }

    fn program(&self, notes: &mut Vec<String>) -> Option<DetectedProgram> {
        let (folder, build) = (self.folder, self.install(&[]));
        let python =
            if build.is_empty() { "python3".to_owned() } else { format!("./{}/bin/python", self.venv) };
        // A side may not write beside its source.
        let mut env = vec![("PYTHONDONTWRITEBYTECODE", "1".to_owned())];
        let sources = folder.sources(".py");
        let module = |name: &str| {
            sources.iter().find(|file| {
                let inner = file.strip_prefix("src/").unwrap_or(file).split_once('/');
                inner.is_some_and(|(_, rest)| rest == name)
                    && (name == "__main__.py" || folder.mentions(file, "__main__"))
            })
        };
        let project = self.at(&["project", "name"]).or_else(|| self.at(&["tool", "poetry", "name"]));
        let declared =
            main_program(self.console_scripts(), (folder, project.and_then(|it| it.as_str())), notes);
        let script = self.script(&sources);
        // A module that only has a usual name comes after a script, and in a package alone.
        let lesser = || {
            let is_packaged = |file: &&String| folder.has(&format!("{}/__init__.py", parent(file)));
            if script.is_none() {
                USUAL_SCRIPTS.into_iter().filter_map(module).find(is_packaged)
            } else {
                None
            }
        };
        let (command, source, package) = if let Some((name, source)) = declared {
            (word(&format!("./{}/bin/{name}", self.venv)), source, package_of(&name, &sources))
        } else if let Some(file) = module("__main__.py").or_else(lesser) {
            let path = format!("${{PROJECT_ROOT}}/{}", folder.path(parent(parent(file))));
            env.push(("PYTHONPATH", path.trim_end_matches('/').to_owned()));
            let name = file.trim_start_matches("src/").trim_end_matches(".py").trim_end_matches("/__main__");
            (format!("{python} -m {}", word(&name.replace('/', "."))), file.as_str(), Some(parent(file)))
        } else {
            (format!("{python} {}", word(&format!("./{}", folder.path(script?)))), script?, None)
        };
        let folders = [""].into_iter().chain(package).map(|name| folder.path(name)).collect();
        Some(DetectedProgram { command, env, build, source: folder.path(source), folders })
    }

    fn script<'s>(&self, sources: &'s [String]) -> Option<&'s str> {
        let is_tooling =
            |file: &str| is_test(file) || ["setup.py", "conftest.py", "noxfile.py"].contains(&file);
        let scripts =
            sources.iter().map(String::as_str).filter(|file| !file.contains('/') && !is_tooling(file));
        let mut starts = scripts.clone().filter(|file| {
            self.folder.read(file).is_some_and(|text| {
                text.starts_with("#!")
                    || ["__main__", "sys.argv", "parse_args("].iter().any(|it| text.contains(it))
            })
        });
        scripts.clone().find(|file| USUAL_SCRIPTS.contains(file)).or_else(|| starts.next())
    }

    /// The option by which a tool passes over legacy's folder.
    fn skipping(&self, option: &str, around: [&str; 2]) -> String {
        let [before, after] = around;
        let option = |path| format!(" {option} {}", word(&format!("{before}{path}{after}")));
        self.folder.legacy.as_ref().map(option).unwrap_or_default()
    }

    fn checks(&self) -> Vec<StarterStep> {
        // A path would override the ones that mypy's settings name.
        let names_files =
            self.at(&["tool", "mypy", "files"]).is_some() || self.folder.mentions("mypy.ini", "\nfiles");
        let tools = [
            ("ruff", "ruff.toml", format!(" check .{}", self.skipping("--extend-exclude", ["", ""]))),
            (
                "mypy",
                "mypy.ini",
                self.skipping("--exclude", ["^", "/"]) + if names_files { "" } else { " ." },
            ),
        ];
        let configured = tools
            .into_iter()
            .filter(|(tool, file, _)| self.at(&["tool", tool]).is_some() || self.folder.has(file));
        let step = |(tool, _, arguments)| {
            let line = format!("{}/bin/{tool}{arguments}", self.folder.reach(&self.venv));
            StarterStep::new(tool, self.install(&[tool]).into_iter().chain([line]))
        };
        let mut checks: Vec<_> = configured.map(step).collect();
        if checks.is_empty() {
            let cache = self.folder.reach(".parity/pycache");
            let legacy = self.folder.legacy.as_ref().map(|path| format!("|{path}/")).unwrap_or_default();
            let skipped = format!(r"/(\.|venv/|node_modules/{legacy})").replace('\'', ".");
            let line = format!("python3 -X pycache_prefix={cache} -m compileall -q -x '{skipped}' .");
            checks.push(StarterStep::new("syntax", [line]));
        }
        checks
    }

    fn tests(&self) -> Option<StarterStep> {
        let has_tests = self
            .folder
            .files(".py")
            .iter()
            .any(|file| is_test(file) && self.folder.mentions(file, "def test"));
        let (venv, ignored) = (self.folder.reach(&self.venv), self.skipping("--ignore", ["", ""]));
        let command = format!("{venv}/bin/python -B -m pytest{ignored} --junitxml=");
        has_tests.then(|| {
            StarterStep::reporting(
                "pytest",
                self.folder,
                (&self.install(&["pytest"]), &command),
                ".parity/unit.xml",
            )
        })
    }
}

/// The package that is called after a console script, or else the project's only one.
fn package_of<'s>(script: &str, sources: &'s [String]) -> Option<&'s str> {
    let name = |package: &'s str| package.strip_prefix("src/").unwrap_or(package);
    let packages = sources.iter().filter_map(|file| file.strip_suffix("/__init__.py"));
    let packages: Vec<_> = packages.filter(|package| !name(package).contains('/')).collect();
    let named = packages.iter().find(|package| name(package) == script.replace('-', "_"));
    named.or(if packages.len() == 1 { packages.first() } else { None }).copied()
}

fn is_test(file: &str) -> bool {
    file.rsplit('/').next().is_some_and(|name| name.starts_with("test_") || name.ends_with("_test.py"))
}
