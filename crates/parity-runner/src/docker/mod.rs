//! Talks to Docker through its client.
//!
//! Folders are mounted at the paths that they have here, so paths in output mean the same inside
//! and out. When parity is itself in a container, the containers that it starts are its siblings.

mod pull;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use pull::image;
use serde_json::Value;

use crate::environment::{Changes, Environment};
use crate::process::Launch;
use crate::tool::Tool;

/// The exit code by which `docker run` says that it failed itself.
pub(crate) const FAILED: i32 = 125;
/// Runs `$1` under bash where the image has it, so that a script means the same as outside. `$2` has more options.
pub(crate) const SHELL: &str = r#"if command -v bash >/dev/null 2>&1; then exec bash --noprofile --norc $2 -o pipefail -c -- "$1"; fi
if (set -o pipefail) 2>/dev/null; then exec sh $2 -o pipefail -c "$1"; fi
exec sh $2 -c "$1""#;
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) struct Docker {
    pub(crate) client: Tool,
    /// What Docker says of the container that parity is in, if it is in one.
    own: Option<Value>,
}

impl Docker {
    pub(crate) fn connect(environment: &Environment) -> Result<Self, String> {
        let client =
            Tool::find(environment, "docker").ok_or("`image:` needs `docker` on PATH; install Docker")?;
        let mut docker = Self { client, own: None };
        // Without a daemon, some clients exit 1, which would read as a program's own failure.
        docker.call(&["version"]).map_err(|cause| format!("Docker cannot be reached: {cause}"))?;
        docker.own = own_container_id().and_then(|id| docker.inspect("container", &id).ok());
        Ok(docker)
    }

    /// Cancelling does not stop it, since it also cleans up.
    pub(crate) fn call(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        self.client.call(arguments).timeout(PATIENCE).output()
    }

    pub(crate) fn inspect(&self, kind: &str, name: &str) -> Result<Value, String> {
        let listed: Value = serde_json::from_slice(&self.call(&[kind, "inspect", name])?)
            .map_err(|error| error.to_string())?;
        Ok(listed[0].clone())
    }

    /// The two arguments that mount `path` at the same path.
    pub(crate) fn mount(&self, path: &Path, is_writable: bool) -> Result<[OsString; 2], String> {
        let unshared =
            || format!("`{}` exists only in parity's own container; mount it from the host", path.display());
        let source = self.on_host(path).ok_or_else(unshared)?;
        let (source, target) = (mount_field("source", &source), mount_field("target", path));
        let access = if is_writable { "" } else { ",readonly" };
        Ok(["--mount".into(), format!("type=bind,{source},{target}{access}").into()])
    }

    /// The daemon resolves a mount's source on its own host, where a container's paths do not exist.
    pub(crate) fn on_host(&self, path: &Path) -> Option<PathBuf> {
        let Some(own) = &self.own else { return Some(path.to_owned()) };
        let mounts = own["Mounts"].as_array().into_iter().flatten().filter_map(|mount| {
            let inside = path.strip_prefix(mount["Destination"].as_str()?).ok()?;
            Some((inside.components().count(), Path::new(mount["Source"].as_str()?).join(inside)))
        });
        mounts.min().map(|(_, source)| source.components().collect())
    }

    /// The network that parity's own container is on, unless that is the usual one.
    pub(crate) fn own_network(&self) -> Option<&str> {
        self.own.as_ref()?["HostConfig"]["NetworkMode"].as_str().filter(|network| *network != "default")
    }

    /// The network on which loopback is parity's own.
    pub(crate) fn shared_network(&self) -> String {
        match self.own.as_ref().and_then(|own| own["Id"].as_str()) {
            Some(id) if self.own_network() != Some("host") => format!("container:{id}"),
            _ => "host".to_owned(),
        }
    }

    /// `docker run`, with `env` for the container. `words` are its further options, the image and the arguments.
    pub(crate) fn launch(&self, name: &str, mut env: Changes, cwd: &Path, words: Vec<OsString>) -> Launch {
        let mut argv: Vec<OsString> =
            ["docker", "run", "--rm", "--init", "--name", name, "--env", "CI", "--workdir"]
                .map(Into::into)
                .into();
        argv.push(cwd.into());
        // A value stays out of the process list, unless it would change how the client behaves.
        env.retain(|name, value| {
            let steers_client = matches!(name.as_str(), "PATH" | "HOME")
                || ["DOCKER_", "LD_"].iter().any(|prefix| name.starts_with(prefix));
            let mut argument = OsString::from(name);
            if let (true, Some(value)) = (steers_client, value) {
                argument.push("=");
                argument.push(value);
            }
            argv.extend(["--env".into(), argument]);
            !steers_client
        });
        argv.extend(words);
        Launch { program: self.client.file.clone().into(), argv, env, cwd: cwd.into(), confinement: None }
    }

    /// It may be gone already.
    pub(crate) fn remove(&self, name: &str) {
        let _ = self.call(&["rm", "--force", name]);
    }
}

/// The two arguments that put an empty file or folder in the place of one.
pub(crate) fn empty_mount(path: &Path) -> [OsString; 2] {
    let kind = if path.is_dir() { "tmpfs" } else { "bind,source=/dev/null,readonly" };
    ["--mount".into(), format!("type={kind},{}", mount_field("target", path)).into()]
}

/// The argument of `--mount` is a CSV record, so each field that holds a path is quoted.
fn mount_field(name: &str, path: &Path) -> String {
    format!("\"{name}={}\"", path.to_string_lossy().replace('"', "\"\""))
}

pub(crate) fn container_name(purpose: &str) -> String {
    format!("parity-{purpose}-{:016x}", fastrand::u64(..))
}

/// Docker mounts `/etc/hostname` from a folder named for the container, whatever its host name is.
fn own_container_id() -> Option<String> {
    let mounts = std::fs::read_to_string("/proc/self/mountinfo").ok()?;
    let line = mounts.lines().find(|line| line.split(' ').nth(4) == Some("/etc/hostname"))?;
    line.split('/')
        .find(|part| part.len() == 64 && part.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .map(str::to_owned)
}
