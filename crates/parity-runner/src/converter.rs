//! Runs the command of `as: { command: … }` on a copy of one file, confined to a folder of its own.

use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, fs, io};

use parity_config::Env;
use parity_config::scenario::Ending;
use parity_confine::{Abilities, Policy};
use parity_diff::{Converter, Identity, Replacements, shown};
use parity_evaluate::SANDBOX_PLACEHOLDER;
use parity_files::files::describe;

use crate::Cancel;
use crate::environment::{Environment, Roots, expand};
use crate::process::{Job, JobKind, Launch, Stopped, Stream, Supervisor};
use crate::side::command_words;

/// The same for both sides, since many programs print it.
const FILE: &str = "file";
const TIMEOUT: Duration = Duration::from_secs(120);
const MAX_PRINTED_BYTES: usize = 256 << 20;
const MAX_REMEMBERED_BYTES: usize = 64 << 20;
const SHOWN_BYTES: usize = 1000;

pub struct CommandConverter {
    environment: Environment,
    /// What `./` in a command means.
    project: PathBuf,
    cancel: Cancel,
    /// One artifact is read several times: for its identifiers, for its differences and for their digests.
    remembered: Mutex<HashMap<Identity, Arc<[u8]>>>,
}

impl CommandConverter {
    pub fn new(environment: Environment, project: PathBuf, cancel: Cancel) -> Self {
        Self { environment, project, cancel, remembered: Mutex::default() }
    }

    fn run(&self, command: &[String], content: &[u8]) -> Result<Vec<u8>, String> {
        let unusable = |error: io::Error| format!("has no folder to run in: {}", describe(&error));
        let folder = tempfile::Builder::new().prefix("parity-format-").tempdir().map_err(unusable)?;
        let root = folder.path().canonicalize().map_err(unusable)?;
        ["home", "tmp"].iter().try_for_each(|name| fs::create_dir(root.join(name))).map_err(unusable)?;
        fs::write(root.join(FILE), content).map_err(unusable)?;
        let job = Job { stdin: content, ..Job::new(self.launch(command, &root)?, JobKind::Program, TIMEOUT) };
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let outcome =
            Supervisor::new(self.environment.withheld()).run(job, &self.cancel, &mut |stream, bytes| {
                if stream == Stream::Stdout { &mut stdout } else { &mut stderr }.extend_from_slice(bytes);
                if stdout.len() + stderr.len() > MAX_PRINTED_BYTES {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        let mut own_folder = Replacements::default();
        own_folder.add(root.as_os_str().as_encoded_bytes(), SANDBOX_PLACEHOLDER);
        let fault = match outcome {
            _ if stdout.len() + stderr.len() > MAX_PRINTED_BYTES => {
                format!("printed more than the limit of {} MiB", MAX_PRINTED_BYTES >> 20)
            }
            Err(Stopped::NotStarted(cause)) => format!("could not start: {cause}"),
            Err(stopped) => stopped.to_string(),
            Ok(finished) if finished.ending == Ending::Exited(0) => {
                return Ok(own_folder.apply(&stdout).into_owned());
            }
            Ok(finished) if finished.ending == Ending::TimedOut => {
                format!("ran past the limit of {TIMEOUT:?}")
            }
            Ok(finished) => format!("ended with {}", finished.ending),
        };
        // Whole lines, since secrets are taken out later.
        let said = shown::text(&own_folder.apply(stderr.trim_ascii())).into_owned();
        let start = said.floor_char_boundary(said.len().saturating_sub(SHOWN_BYTES));
        let last_lines =
            if start == 0 { &said } else { said[start..].split_once('\n').map_or("", |it| it.1) };
        Err(format!("{fault}\n{last_lines}").trim_end().to_owned())
    }

    /// The file is the last argument, unless the command says where with `${FILE}`.
    fn launch(&self, command: &[String], root: &Path) -> Result<Launch, String> {
        let named = |word: &String| {
            expand(word, |name| (name == "FILE").then_some(FILE)).to_string_lossy().into_owned()
        };
        let words: Vec<_> = command.iter().map(named).collect();
        let mut argv = command_words(&words, Roots { sandbox: Some(root), project: &self.project });
        argv.extend((words == command).then(|| OsString::from(FILE)));
        let env = self.environment.for_sandbox(&Env::default(), root, &self.project);
        let program = self
            .environment
            .find_program(&argv[0], &env, root)
            .ok_or("could not start: it is not on PATH")?;
        let policy = Policy { writable: vec![root.into()], keeps_file_access: true, ..Policy::default() };
        let abilities = Some(Abilities::probe()).filter(|abilities| *abilities != Abilities::default());
        Ok(Launch {
            program: program.into(),
            argv,
            env,
            cwd: root.into(),
            confinement: abilities.zip(Some(policy)),
        })
    }
}

impl Converter for CommandConverter {
    fn convert(&self, command: &[String], content: &[u8]) -> Result<Arc<[u8]>, String> {
        let key = Identity::of(command).and(content);
        let remembered = || self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(printed) = remembered().get(&key) {
            return Ok(printed.clone());
        }
        let printed: Arc<[u8]> = self.run(command, content)?.into();
        let mut remembered = remembered();
        if remembered.values().map(|it| it.len()).sum::<usize>() > MAX_REMEMBERED_BYTES {
            remembered.clear();
        }
        remembered.insert(key, printed.clone());
        Ok(printed)
    }
}

/// The variables may hold secrets.
impl fmt::Debug for CommandConverter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CommandConverter").finish_non_exhaustive()
    }
}
