//! Runs a step in a container of its own, through the Docker client.
//!
//! The project is mounted at the path that it has here, so paths in output mean the same inside
//! and out. When parity is itself in a container, the step's container is its sibling.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use parity_model::scenario::Ending;
use serde_json::Value;

use crate::environment::Changes;
use crate::process::{Job, Launch, Role, Stream, Warden};
use crate::{Cancel, Context, ownership};

/// The exit code by which `docker run` says that it failed itself.
const DOCKER_FAILED: i32 = 125;
const DOCKER_PATIENCE: Duration = Duration::from_secs(60);
/// Runs `$1` under bash where the image has it, so that a step means the same as outside.
const SHELL: &str = r#"if command -v bash >/dev/null 2>&1; then exec bash --noprofile --norc -e -o pipefail -c -- "$1"; fi
if (set -o pipefail) 2>/dev/null; then exec sh -e -o pipefail -c "$1"; fi
exec sh -e -c "$1""#;
/// Gives the paths on its input to the owner of `$1`, as the container sees that owner.
const CHOWN: &str = r#"xargs -0 chown -hR "$(stat -c %u:%g "$1")" --"#;

pub(super) struct Container<'a> {
    context: &'a Context<'a>,
    docker: PathBuf,
    image: &'a str,
    name: String,
    /// The repository that holds the project, or else the project.
    shared: &'a Path,
    /// The arguments that mount `shared` and join this container's network.
    placement: Vec<OsString>,
    started: SystemTime,
}

impl<'a> Container<'a> {
    pub(super) fn prepare(context: &'a Context<'a>, image: &'a str) -> Result<Self, String> {
        let root = &context.project.root;
        let mut container = Self {
            context,
            docker: context
                .environment
                .tool("docker")
                .ok_or("`image:` needs `docker` on PATH; install Docker")?,
            image,
            name: format!("parity-step-{:016x}", fastrand::u64(..)),
            shared: root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root),
            placement: Vec::new(),
            started: SystemTime::now(),
        };
        // Without a daemon, some clients exit 1, which would read as the step's own failure.
        container
            .docker(&["version".into()], &[])
            .map_err(|cause| format!("Docker cannot be reached: {cause}"))?;
        container.placement = container.placement()?;
        Ok(container)
    }

    /// Only the step's own variables and `CI` go in, since this machine's paths mean nothing there.
    pub(super) fn launch(&self, script: &str, cwd: &Path, mut env: Changes) -> Launch {
        let mut argv: Vec<OsString> =
            ["docker", "run", "--rm", "--init", "--name", &self.name, "--env", "CI"].map(Into::into).into();
        argv.extend(self.placement.iter().cloned());
        argv.extend(["--workdir".into(), cwd.into()]);
        // A value stays out of the process list, unless it would change how the client behaves.
        env.retain(|name, value| {
            let steers_client = matches!(name.as_str(), "PATH" | "HOME") || name.starts_with("DOCKER_");
            let mut argument = OsString::from(name);
            if let (true, Some(value)) = (steers_client, value) {
                argument.push("=");
                argument.push(value);
            }
            argv.extend(["--env".into(), argument]);
            !steers_client
        });
        argv.extend(["--entrypoint", "sh", self.image, "-c", SHELL, "sh", script].map(Into::into));
        Launch { program: self.docker.clone().into(), argv, env, cwd: cwd.into() }
    }

    /// Removes the container if it still runs, and tells Docker's failures from the step's.
    pub(super) fn finish(self, ending: Result<Ending, String>) -> Result<Ending, String> {
        if !matches!(ending, Ok(Ending::Exited(_))) {
            // It may be gone already.
            let _ = self.docker(&["rm", "--force", &self.name].map(Into::into), &[]);
        }
        if ending == Ok(Ending::Exited(DOCKER_FAILED)) {
            return Err(format!(
                "Docker could not start a container from `{}`; check that this image exists",
                self.image
            ));
        }
        self.give_back_files();
        ending
    }

    /// Best effort: an image may lack the tools, and the step's result stands either way.
    fn give_back_files(&self) {
        if rustix::process::geteuid().is_root() {
            let _ = ownership::give_back(self.shared, self.started);
            return;
        }
        let foreign = ownership::foreign_files(self.shared, self.started).unwrap_or_default();
        if !foreign.is_empty() {
            let list: Vec<u8> = foreign
                .iter()
                .flat_map(|path| [path.as_os_str().as_encoded_bytes(), b"\0"].concat())
                .collect();
            let mut arguments: Vec<OsString> =
                ["run", "--rm", "--interactive", "--user", "0"].map(Into::into).into();
            arguments.extend(self.placement.iter().cloned());
            arguments.extend(["--entrypoint", "sh", self.image, "-c", CHOWN, "sh"].map(Into::into));
            arguments.push(self.shared.into());
            let _ = self.docker(&arguments, &list);
        }
    }

    fn placement(&self) -> Result<Vec<OsString>, String> {
        let own = own_container_id()
            .and_then(|id| self.docker(&["container", "inspect", &id].map(Into::into), &[]).ok());
        let Some(own) = own.and_then(|json| serde_json::from_slice::<Value>(&json).ok()) else {
            return Ok(vec!["--mount".into(), bind(self.shared, self.shared)]);
        };
        // The daemon resolves a mount's source on its own host, where our paths do not exist.
        let mounts = own[0]["Mounts"].as_array().into_iter().flatten().filter_map(|mount| {
            let inside = self.shared.strip_prefix(mount["Destination"].as_str()?).ok()?;
            Some((inside.components().count(), Path::new(mount["Source"].as_str()?).join(inside)))
        });
        let (_, source) = mounts.min().ok_or_else(|| {
            format!(
                "`{}` exists only in parity's own container; mount it from the host",
                self.shared.display()
            )
        })?;
        let mut arguments = vec!["--mount".into(), bind(source.components().as_path(), self.shared)];
        if let Some(network) =
            own[0]["HostConfig"]["NetworkMode"].as_str().filter(|network| *network != "default")
        {
            arguments.extend(["--network".into(), network.into()]);
        }
        Ok(arguments)
    }

    /// Runs the client for its output. Cancelling does not stop it, since it also cleans up.
    fn docker(&self, arguments: &[OsString], stdin: &[u8]) -> Result<Vec<u8>, String> {
        let argv = [&["docker".into()], arguments].concat();
        let launch =
            Launch { program: self.docker.clone().into(), argv, env: Changes::new(), cwd: "/".into() };
        let job =
            Job { launch, stdin, timeout: DOCKER_PATIENCE, role: Role::Program, measures_memory: false };
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let outcome =
            Warden::new(&self.context.environment).run(job, &Cancel::default(), &mut |stream, bytes| {
                if stream == Stream::Stdout { &mut stdout } else { &mut stderr }.extend_from_slice(bytes);
                ControlFlow::Continue(())
            });
        match outcome.map_err(|stopped| format!("the client {stopped}"))?.ending {
            Ending::Exited(0) => Ok(stdout),
            ending => Err(format!("{} ({ending})", String::from_utf8_lossy(&stderr).trim())),
        }
    }
}

/// `--mount` reads a CSV record, so each field that holds a path is quoted.
fn bind(source: &Path, target: &Path) -> OsString {
    let [source, target] = [source, target].map(|path| path.to_string_lossy().replace('"', "\"\""));
    format!("type=bind,\"source={source}\",\"target={target}\"").into()
}

/// Docker mounts `/etc/hostname` from a folder named for the container, whatever its host name is.
fn own_container_id() -> Option<String> {
    let mounts = std::fs::read_to_string("/proc/self/mountinfo").ok()?;
    let line = mounts.lines().find(|line| line.split(' ').nth(4) == Some("/etc/hostname"))?;
    line.split('/')
        .find(|part| part.len() == 64 && part.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .map(str::to_owned)
}
