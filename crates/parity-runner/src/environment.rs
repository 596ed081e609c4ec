//! The variables that steps and tested programs get, and the `${…}` in what people write.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use parity_config::Env;
use parity_files::paths;
use parity_git::{CONFIG_COUNT, REPOSITORY_VARIABLES};

/// The runner's tokens, whose values are scrubbed as well as withheld.
pub(crate) const CREDENTIALS: [&str; 6] = [
    "GITHUB_TOKEN",
    "GH_TOKEN",
    "INPUT_GITHUB-TOKEN",
    "ACTIONS_RUNTIME_TOKEN",
    "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
    "CI_JOB_TOKEN",
];
const COMMAND_FILES: [&str; 6] =
    ["GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY", "GITHUB_ARTIFACTS"];
/// Where toolchain managers keep themselves, which they look for under `HOME` unless told.
const TOOLCHAIN_HOMES: [(&str, &str); 13] = [
    ("RUSTUP_HOME", ".rustup"),
    ("CARGO_HOME", ".cargo"),
    ("PYENV_ROOT", ".pyenv"),
    ("PYTHONUSERBASE", ".local"),
    ("RBENV_ROOT", ".rbenv"),
    ("NODENV_ROOT", ".nodenv"),
    ("GOENV_ROOT", ".goenv"),
    ("NVM_DIR", ".nvm"),
    ("VOLTA_HOME", ".volta"),
    ("SDKMAN_DIR", ".sdkman"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("MISE_DATA_DIR", ".local/share/mise"),
    ("MISE_CONFIG_DIR", ".config/mise"),
];
pub(crate) const JVM_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Changes to the inherited variables. `None` removes one.
pub type Changes = BTreeMap<String, Option<OsString>>;

/// The variables as they were when parity started.
#[derive(Clone)]
pub struct Environment {
    variables: BTreeMap<OsString, OsString>,
    /// What every sandbox changes, wherever it lies.
    isolation: Changes,
    /// Whether git is to find things as parity's caller left them.
    pub leaves_git_alone: bool,
}

/// The two folders that `${SANDBOX_ROOT}` and `${PROJECT_ROOT}` stand for.
#[derive(Clone, Copy)]
pub struct Roots<'a> {
    pub sandbox: Option<&'a Path>,
    pub project: &'a Path,
}

impl Environment {
    pub fn of_this_process() -> Self {
        let mut environment = Self {
            variables: std::env::vars_os().collect(),
            isolation: Changes::new(),
            leaves_git_alone: false,
        };
        let user_folders =
            environment.names().filter(|name| name.starts_with("XDG_") && name.ends_with("_HOME"));
        let mut isolation: Changes =
            user_folders.chain(["OLDPWD"]).map(|name| (name.to_owned(), None)).collect();
        if let Some(home) = environment.get("HOME").map(Path::new) {
            let unset = TOOLCHAIN_HOMES.into_iter().filter(|(name, _)| environment.get(name).is_none());
            let present =
                unset.map(|(name, folder)| (name, home.join(folder))).filter(|(_, folder)| folder.is_dir());
            isolation.extend(present.map(|(name, folder)| (name.to_owned(), Some(folder.into()))));
        }
        environment.isolation = isolation;
        environment
    }

    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.keys().filter_map(|name| name.to_str())
    }

    /// The variables that no step or tested program inherits.
    pub(crate) fn withheld(&self) -> Vec<String> {
        let on_github = self.get("GITHUB_ACTIONS").is_some();
        self.names()
            .filter(move |name| {
                CREDENTIALS.contains(name)
                    || COMMAND_FILES.contains(name)
                    // From a hook, they would turn a test's `git init` and `git add` on the user's own repository.
                    || (REPOSITORY_VARIABLES.contains(name) && !self.leaves_git_alone)
                    || name.starts_with("ACTIONS_")
                    || (on_github && name.starts_with("INPUT_"))
            })
            .map(str::to_owned)
            .collect()
    }

    /// A step's own variables, and `PROJECT_ROOT`.
    pub(crate) fn for_step(&self, env: &Env, project: &Path) -> Changes {
        let mut changes = Changes::from([("PROJECT_ROOT".to_owned(), Some(project.into()))]);
        changes.extend(self.written(env, Roots { sandbox: None, project }));
        changes
    }

    pub(crate) fn for_sandbox(&self, env: &Env, sandbox: &Path, project: &Path) -> Changes {
        let tmp = sandbox.join("tmp");
        let folders = [
            ("SANDBOX_ROOT", sandbox),
            ("PROJECT_ROOT", project),
            ("HOME", &sandbox.join("home")),
            ("TMPDIR", &tmp),
            ("TMP", &tmp),
            ("TEMP", &tmp),
        ];
        let mut changes = self.isolation.clone();
        changes.extend(folders.map(|(name, folder)| (name.to_owned(), Some(folder.into()))));
        changes.extend(self.written(env, Roots { sandbox: Some(sandbox), project }));
        self.trust_if_foreign(&mut changes, project);
        changes
    }

    /// Git refuses a repository of another user's, as the workspace is in the action's container.
    pub(crate) fn trust_if_foreign(&self, changes: &mut Changes, project: &Path) {
        let is_foreign = |it: std::fs::Metadata| it.uid() != rustix::process::geteuid().as_raw();
        if !self.leaves_git_alone && project.metadata().is_ok_and(is_foreign) {
            trust(changes, paths::repository(project), self.git_settings());
        }
    }

    /// How many settings git inherits through variables.
    pub(crate) fn git_settings(&self) -> usize {
        count(self.get(CONFIG_COUNT))
    }

    fn written(&self, env: &Env, roots: Roots<'_>) -> impl Iterator<Item = (String, Option<OsString>)> {
        env.iter().map(move |(name, value)| (name.clone(), Some(self.expand_value(value, roots))))
    }

    /// The same as seen from inside an image, where `${PATH}` is the image's and this machine's folders are absent.
    pub(crate) fn in_image(&self, of_the_image: &[(&str, Option<&str>)]) -> Self {
        let mut variables = self.variables.clone();
        for (name, value) in of_the_image {
            let usual = if *name == "PATH" { DEFAULT_PATH } else { "" };
            variables.insert(name.into(), value.unwrap_or(usual).into());
        }
        variables.remove(OsStr::new(CONFIG_COUNT));
        Self { variables, isolation: Changes::new(), ..*self }
    }

    /// The value of `PATH` with `changes` applied.
    pub(crate) fn search_path<'a>(&'a self, changes: &'a Changes) -> &'a OsStr {
        changes.get("PATH").map_or(self.get("PATH"), Option::as_deref).unwrap_or(OsStr::new(DEFAULT_PATH))
    }

    /// Expands the roots, and any other `${NAME}` to its value when parity started.
    pub fn expand_value(&self, text: &str, roots: Roots<'_>) -> OsString {
        expand(text, |name| roots.get(name).or_else(|| Some(self.get(name).unwrap_or_default())))
    }

    /// The first `${NAME}` in `text` that would expand to nothing.
    pub fn first_unset<'t>(&self, text: &'t str) -> Option<&'t str> {
        parity_config::variables_in(text).find(|name| {
            !["SANDBOX_ROOT", "PROJECT_ROOT"].contains(name) && self.get(name).is_none_or(OsStr::is_empty)
        })
    }

    /// Finds a program as a shell would, with `changes` applied, from the folder `cwd`.
    pub(crate) fn find_program(&self, name: &OsStr, changes: &Changes, cwd: &Path) -> Option<PathBuf> {
        if name.as_encoded_bytes().contains(&b'/') {
            return Some(cwd.join(name));
        }
        std::env::split_paths(self.search_path(changes))
            .map(|folder| cwd.join(folder).join(name))
            .find(|file| is_program(file))
    }

    /// A program that parity itself needs. A step's or a case's own `PATH` cannot hide it.
    pub(crate) fn tool(&self, name: &str) -> Option<PathBuf> {
        self.find_program(OsStr::new(name), &Changes::new(), Path::new("/"))
    }
}

/// Has git accept a repository and its submodules, whoever owns them. It keeps the `inherited` settings.
pub(crate) fn trust(changes: &mut Changes, repository: &Path, inherited: usize) {
    let earlier = changes.get(CONFIG_COUNT).map_or(inherited, |written| count(written.as_deref()));
    let settings = [repository.to_owned(), repository.join("*")].map(|it| ("safe.directory".into(), it));
    changes.extend(parity_git::variables(earlier, settings).into_iter().map(|(name, it)| (name, Some(it))));
}

fn count(text: Option<&OsStr>) -> usize {
    text.and_then(|text| text.to_str()?.parse::<u16>().ok()).unwrap_or(0).into()
}

pub(crate) fn is_program(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

impl<'a> Roots<'a> {
    /// Expands the two roots and nothing else.
    pub fn expand(self, text: &str) -> OsString {
        expand(text, |name| self.get(name))
    }

    fn get(self, name: &str) -> Option<&'a OsStr> {
        match name {
            "SANDBOX_ROOT" => self.sandbox.map(Path::as_os_str),
            "PROJECT_ROOT" => Some(self.project.as_os_str()),
            _ => None,
        }
    }
}

/// Replaces each `${NAME}` that `value_of` knows, unless a backslash stands before it.
pub(crate) fn expand<V: AsRef<OsStr>>(mut text: &str, value_of: impl Fn(&str) -> Option<V>) -> OsString {
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let mut expanded = OsString::new();
    while let Some((before, after)) = text.split_once("${") {
        expanded.push(before);
        let reference = after.split_once('}').filter(|(name, _)| is_name(name) && !before.ends_with('\\'));
        let known = reference.and_then(|(name, rest)| Some((value_of(name)?, rest)));
        expanded.push(known.as_ref().map_or(OsStr::new("${"), |(value, _)| value.as_ref()));
        text = known.map_or(after, |(_, rest)| rest);
    }
    expanded.push(text);
    expanded
}
