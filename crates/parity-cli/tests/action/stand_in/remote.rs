//! A real git remote: `git http-backend` behind a check of the token.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Request, Response, TOKEN};

pub(super) fn answer(root: &Path, request: &Request, may_push: bool) -> Response {
    let credentials = BASE64_STANDARD.encode(format!("x-access-token:{TOKEN}"));
    if request.header("authorization") != format!("Basic {credentials}") {
        return Response::error(401, "Invalid username or token")
            .with_header("WWW-Authenticate: Basic realm=\"GitHub\"");
    }
    if !may_push
        && (request.path.ends_with("git-receive-pack") || request.query.ends_with("git-receive-pack"))
    {
        return Response::error(403, "Write access to repository not granted");
    }
    let mut body = tempfile::tempfile().unwrap();
    body.write_all(&request.body).and_then(|()| body.rewind()).unwrap();
    let output = git_command(root)
        .arg("http-backend")
        .env("GIT_PROJECT_ROOT", root)
        .env("GIT_HTTP_EXPORT_ALL", "1")
        .env("REMOTE_USER", "x-access-token")
        .env("REQUEST_METHOD", &request.method)
        .env("PATH_INFO", &request.path)
        .env("QUERY_STRING", &request.query)
        .env("CONTENT_TYPE", request.header("content-type"))
        .env("HTTP_CONTENT_ENCODING", request.header("content-encoding"))
        .env("HTTP_GIT_PROTOCOL", request.header("git-protocol"))
        .stdin(body)
        .output()
        .unwrap();
    let end = output.stdout.windows(4).position(|bytes| bytes == b"\r\n\r\n").expect("CGI headers");
    let headers: Vec<_> = str::from_utf8(&output.stdout[..end]).unwrap().lines().map(str::to_owned).collect();
    let status = headers.iter().find_map(|header| header.strip_prefix("Status: ")?[..3].parse().ok());
    Response { status: status.unwrap_or(200), headers, body: output.stdout[end + 4..].to_vec() }
}

/// git without the settings of whoever runs the tests.
pub(super) fn git_command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "safe.directory=*"]);
    command.current_dir(folder);
    command
}

/// Runs git, which must succeed, and returns what it printed.
pub(crate) fn git(folder: &Path, args: &[&str]) -> String {
    let output = git_command(folder).args(args).output().unwrap();
    assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
