//! What the stand-in is told: how to start legacy, and what to watch.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use parity_config::{Env, Side, command};
use parity_runner::artifact::file_of;
use parity_runner::environment::{Environment, Roots};
use parity_runner::side::command_words;
use serde::{Deserialize, Serialize};

use crate::places::Places;

/// In the stand-in's folder.
pub(crate) const SETTINGS: &str = "settings.json";
pub(crate) const CALLS: &str = "calls";
/// Holds one copy of each large file, however many calls read it.
pub(crate) const LARGE_FILES: &str = "large";
/// The first argument with which this binary is the stand-in.
pub(crate) const CALL_ARGUMENT: &str = "__call";

/// These only start a program, which has a name of its own. A version may follow.
const LAUNCHERS: [&str; 18] = [
    "Rscript", "bash", "bun", "dash", "deno", "dotnet", "env", "java", "lua", "node", "nodejs", "perl",
    "php", "pypy", "python", "ruby", "sh", "tclsh",
];

#[derive(Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) legacy: Legacy,
    pub(crate) places: Places,
    /// The variables and the umask that the suite is started with.
    pub(crate) variables: BTreeMap<String, String>,
    pub(crate) umask: u32,
    /// The device and the inode of each of the suite's own streams.
    pub(crate) streams: Vec<[u64; 2]>,
    pub(crate) began: SystemTime,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Legacy {
    /// The file that its first word leads to. By that name the suite's `PATH` may lead to the stand-in.
    program: PathBuf,
    words: Vec<String>,
    root: PathBuf,
    argv0: Option<String>,
    env: Env,
}

/// The name by which a suite would call the program that this command starts.
pub fn program_name(command: &[String]) -> String {
    let name = |word: &String| Path::new(word).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_path_list = |at: usize| ["-cp", "-classpath", "--class-path", "-I"].contains(&&*command[at - 1]);
    let mut operands = command.iter().enumerate().filter(|(at, word)| {
        !is_launcher(word)
            && (*at == 0 || !(word.starts_with('-') || word.contains('=') || is_path_list(*at)))
    });
    let operands = Vec::from_iter(operands.by_ref().map(|(_, word)| word));
    let is_launched = command.first().is_some_and(|word| is_launcher(word));
    let script = operands.iter().find(|word| is_launched && word.contains('/'));
    script.or(operands.first()).copied().or(command.first()).map(name).unwrap_or_default()
}

fn is_launcher(word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    LAUNCHERS.contains(&name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
}

impl Legacy {
    /// `None` when its program is not there.
    pub(crate) fn of(side: &Side, root: &Path) -> Option<Self> {
        let first = side.command.first()?;
        let roots = Roots { sandbox: None, project: root };
        let own_path = side.env.get("PATH").map(|it| Environment::of_this_process().expand_value(it, roots));
        let on_own_path = own_path.iter().flat_map(std::env::split_paths).map(|folder| folder.join(first));
        let mut files = on_own_path.filter(|_| !first.contains('/')).chain(file_of(first, root));
        Some(Self {
            program: files.find(|file| file.is_file())?,
            words: side.command.clone(),
            root: root.to_owned(),
            argv0: side.argv0.clone(),
            env: side.env.clone(),
        })
    }

    /// The files and folders that are known to hold its code.
    pub(crate) fn code(&self, artifact: Option<&str>) -> Vec<PathBuf> {
        let searched = self.env.iter().filter(|(name, _)| command::SEARCH_PATHS.contains(&name.as_str()));
        let searched = searched.flat_map(|(_, value)| value.split(':')).filter_map(command::path_in_project);
        let named = command::paths_in_project(&self.words).chain(searched).chain(artifact);
        let in_project = named.map(|path| self.root.join(path.trim_end_matches('*')));
        let environments = self.program.ancestors().filter(|folder| folder.join("pyvenv.cfg").exists());
        in_project.chain(environments.chain([&*self.program]).map(Path::to_owned)).collect()
    }

    /// The name under which it sees itself in a sandbox, if a suite's call gives it another.
    pub(crate) fn name_in_sandbox(&self) -> Option<OsString> {
        let words = command_words(&self.words, Roots { sandbox: None, project: &self.root });
        words.into_iter().next().filter(|_| self.takes_callers_name())
    }

    /// An interpreter finds its libraries by its name.
    fn takes_callers_name(&self) -> bool {
        self.argv0.is_none() && !is_launcher(&self.words[0])
    }

    /// It gets its own `env`, but for the variables that `is_set` by the suite, as under a case's `env`.
    pub(crate) fn command(&self, called_as: &OsStr, cwd: &Path, is_set: impl Fn(&str) -> bool) -> Command {
        let roots = Roots { sandbox: Some(cwd), project: &self.root };
        let mut command = Command::new(&self.program);
        command.args(command_words(&self.words, roots).into_iter().skip(1));
        if !self.env.is_empty() {
            let (environment, own) =
                (Environment::of_this_process(), self.env.iter().filter(|it| !is_set(it.0)));
            command.envs(own.map(|(name, value)| (name, environment.expand_value(value, roots))));
        }
        if let Some(name) = &self.argv0 {
            command.arg0(roots.expand(name));
        } else if self.takes_callers_name() {
            command.arg0(called_as);
        }
        command
    }
}

/// It must be called while no other thread makes a file.
pub(crate) fn umask() -> u32 {
    let mask = rustix::process::umask(rustix::fs::Mode::RWXO | rustix::fs::Mode::RWXG);
    rustix::process::umask(mask);
    mask.bits()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_named_after_its_file_and_not_its_interpreter() {
        for (command, name) in [
            ("/usr/bin/grep -f ./patterns", "grep"),
            ("./legacy/app --config=./a.toml", "app"),
            (".venv/bin/python3.11 -X utf8 ./legacy/app.py", "app.py"),
            ("python3 -m black -q", "black"),
            ("env A=b perl -I ./lib ./bin/tool", "tool"),
            ("java -cp ./classes org.Main", "org.Main"),
            ("perl", "perl"),
        ] {
            assert_eq!(program_name(&Vec::from_iter(command.split(' ').map(str::to_owned))), name);
        }
    }
}
