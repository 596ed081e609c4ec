//! Runs a step in a container of its own.

use std::ffi::OsString;
use std::path::Path;
use std::time::SystemTime;

use parity_config::scenario::Ending;
use parity_files::paths;

use crate::docker::{self, Docker};
use crate::environment::{self, Changes};
use crate::process::Launch;
use crate::{Context, ownership};

/// Gives the paths on its input to the owner of `$1`, as the container sees that owner.
const CHOWN: &str = r#"xargs -0 chown -hR "$(stat -c %u:%g "$1")" --"#;
/// Older versions of git, and libgit2, take this setting only from a file. The container is thrown away afterwards.
const TRUST: &str = r"(printf '\n[safe]\n\tdirectory = *\n' >>/etc/gitconfig) 2>/dev/null";

pub(super) struct Container<'a> {
    docker: &'a Docker,
    image: &'a str,
    name: String,
    /// The repository that holds the step's root, or else that root.
    shared: &'a Path,
    /// The arguments that mount `shared` and join this container's network.
    placement: Vec<OsString>,
    started: SystemTime,
}

impl<'a> Container<'a> {
    pub(super) fn prepare(context: &'a Context<'_>, image: &'a str, root: &'a Path) -> Result<Self, String> {
        docker::image(context, image)?;
        let (docker, shared) = (context.docker()?, paths::repository(root));
        let mut placement: Vec<OsString> = docker.mount(shared, true)?.into();
        if let Some(instrumentation) = context.instrumentation {
            placement.extend(docker.mount(&instrumentation.folder, true)?);
        }
        let history = parity_git::outside_folder(shared).and_then(|folder| docker.mount(&folder, false).ok());
        placement.extend(history.into_iter().flatten());
        placement.extend(
            docker.own_network().into_iter().flat_map(|network| ["--network".into(), network.into()]),
        );
        Ok(Self {
            docker,
            image,
            name: docker::container_name("step"),
            shared,
            placement,
            started: SystemTime::now(),
        })
    }

    /// Only the step's own variables and `CI` go in, since this machine's paths mean nothing there.
    pub(super) fn launch(&self, script: &str, cwd: &Path, mut env: Changes) -> Launch {
        // The image's user is seldom the owner of the files.
        environment::trust(&mut env, self.shared, 0);
        let shell = format!("{TRUST}\n{}", docker::SHELL);
        let command = ["--entrypoint", "sh", self.image, "-c", &shell, "sh", script, "-e"].map(Into::into);
        self.docker.launch(&self.name, env, cwd, [&self.placement[..], &command].concat())
    }

    /// Removes the container if it still runs, and tells Docker's failures from the step's.
    pub(super) fn finish(self, ending: Result<Ending, String>) -> Result<Ending, String> {
        if !matches!(ending, Ok(Ending::Exited(_))) {
            self.docker.remove(&self.name);
        }
        if ending == Ok(Ending::Exited(docker::FAILED)) {
            return Err(format!(
                "Docker could not start a container from `{}`; check that it is made for this machine",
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
            let _ = self.docker.client.call(&arguments).stdin(&list).timeout(docker::PATIENCE).output();
        }
    }
}
