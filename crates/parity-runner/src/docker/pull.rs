//! Gets an image, in the action's container with the runner's login.
//!
//! The runner keeps that login in its own home, which it does not mount. So a sibling container pulls with it, and
//! it never comes near the programs under test.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Docker, mount_field};
use crate::Context;

const SOCKET: &str = "/var/run/docker.sock";
/// What the daemon says of a mount whose source is not there.
const NO_SOURCE: &str = "source path does not exist";

/// What Docker says of the image, once it is here.
pub(crate) fn image(context: &Context<'_>, name: &str) -> Result<Value, String> {
    let docker = context.docker()?;
    docker.inspect("image", name).or_else(|_| {
        let pull = docker.client.call(&["pull", "--quiet", "--", name]).until(context.cancel).output();
        let pull = pull.or_else(|cause| match context.options.is_in_action {
            true => (with_runners_login(context, docker, name).unwrap_or(Err(cause))).map_err(|cause| {
                format!("{cause}; if it is private, log in or `docker pull` it in a step before the action")
            }),
            false => Err(cause),
        });
        pull.and_then(|_| docker.inspect("image", name))
            .map_err(|cause| format!("Docker cannot get the image `{name}`: {cause}"))
    })
}

/// `None` when no login is found.
fn with_runners_login(context: &Context<'_>, docker: &Docker, name: &str) -> Option<Result<Vec<u8>, String>> {
    let own_image = docker.own.as_ref()?["Image"].as_str()?;
    let socket = docker.mount(Path::new(SOCKET), true).ok()?;
    let pull = |folder: PathBuf| {
        let source = mount_field("source", &folder.join("config.json"));
        let login = format!("type=bind,{source},target=/login/config.json,readonly");
        let mut words: Vec<OsString> = ["run", "--rm", "--mount", &login].map(Into::into).into();
        words.extend(socket.clone());
        words.extend(["--entrypoint", "docker", own_image, "--config", "/login"].map(Into::into));
        words.extend(["pull", "--quiet", "--", name].map(Into::into));
        docker.client.call(&words).until(context.cancel).output()
    };
    let is_found = |pull: &Result<_, String>| !pull.as_ref().is_err_and(|cause| cause.contains(NO_SOURCE));
    config_folders(context, docker)?.into_iter().map(pull).find(is_found)
}

/// Where the runner's Docker client may keep its settings, as paths on the host.
fn config_folders(context: &Context<'_>, docker: &Docker) -> Option<Vec<PathBuf>> {
    if let Some(folder) = context.environment.get("DOCKER_CONFIG").filter(|it| !it.is_empty()) {
        // One that is mounted has been tried already.
        return docker.on_host(Path::new(folder)).is_none().then(|| vec![folder.into()]);
    }
    // The runner does not say where its home is, but it usually works below it.
    let workspace = docker.on_host(Path::new(context.environment.get("GITHUB_WORKSPACE")?))?;
    Some(workspace.ancestors().skip(1).map(|folder| folder.join(".docker")).collect())
}
