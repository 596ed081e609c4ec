//! Starts one run of a side in a container of its own, which is then what confines it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use parity_config::scenario::{Ending, Run};
use parity_evaluate::capture::Spool;
use parity_files::paths;
use parity_report::Which;
use rustix::process::{getegid, geteuid};

use super::launch::Command;
use super::{Abort, CaseRun, Worker};
use crate::docker::{self, Docker};
use crate::process::{Launch, ListenerHandover, NO_CORE_DUMPS, ResourceLimits, SocketSource};
use crate::sandbox::Sandbox;

/// The exit code of a container whose program died of SIGKILL.
pub(super) const KILLED: i32 = 137;
/// How Docker, and the init process that it adds, begin their own complaints.
const OWN_ERRORS: [(i32, &str); 5] = [
    (docker::FAILED, "docker: "),
    (126, "docker: "),
    (127, "docker: "),
    (126, "[FATAL tini"),
    (127, "[FATAL tini"),
];

pub(super) struct Container<'a> {
    pub(super) docker: &'a Docker,
    pub(super) name: String,
    /// Where it hands over the listeners for the services, and their ports.
    pub(super) handover: Option<(ListenerHandover, Vec<u16>)>,
}

impl<'a> Container<'a> {
    /// `ports` are those on which parity is to listen in the container's own network.
    pub(super) fn new(docker: &'a Docker, ports: Option<&[u16]>, sandbox: &Sandbox<'_>) -> io::Result<Self> {
        let handover = ports
            .map(|ports| {
                io::Result::Ok((ListenerHandover::open(sandbox.folder().join("listeners"))?, ports.to_vec()))
            })
            .transpose()?;
        Ok(Self { docker, name: docker::container_name("side"), handover })
    }

    pub(super) fn signal(&self, name: &str) -> bool {
        self.docker.call(&["kill", "--signal", name, &self.name]).is_ok()
    }

    /// Ending the client does not end the container.
    pub(super) fn remove(&self) {
        self.docker.remove(&self.name);
    }

    /// What Docker said, if the program never started.
    pub(super) fn complaint(ending: &Ending, streams: [&Spool; 2]) -> Option<String> {
        let text = String::from_utf8_lossy(&streams.map(Spool::head).join(&b'\n')).into_owned();
        let mut beginnings = OWN_ERRORS.iter().filter(|(code, _)| *ending == Ending::Exited(*code));
        beginnings
            .find_map(|(_, beginning)| text.lines().find(|line| line.starts_with(beginning)))
            .map(str::to_owned)
    }
}

impl CaseRun<'_> {
    /// Whether the side is in a container that cannot reach this machine's loopback.
    pub(super) fn has_own_network(&self, which: Which) -> bool {
        let (allow, is_free) = (&self.case.options.allow, self.session.context.options.allows_side_effects);
        self.session.sides[which].image.is_some() && !is_free && !allow.network && allow.ports.is_empty()
    }

    pub(super) fn in_container(
        &self,
        container: &Container<'_>,
        (which, image): (Which, &str),
        run: &Run,
        mut command: Command,
        worker: &Worker<'_>,
    ) -> Result<Launch, Abort> {
        let context = self.session.context;
        let is_free = context.options.allows_side_effects;
        let network =
            if self.has_own_network(which) { "none".to_owned() } else { container.docker.shared_network() };
        // As this user, it leaves no file that parity cannot read or remove.
        let user = format!("{}:{}", geteuid().as_raw(), getegid().as_raw());
        let mut words: Vec<OsString> =
            ["--network", &network, "--user", &user, "--log-driver", "none"].map(Into::into).into();
        let keeps_file_access = !is_free && self.session.needs_file_access(which, &self.case.options.allow);
        let flags = [
            ("--cap-drop=ALL", !is_free),
            ("--cap-add=DAC_OVERRIDE", keeps_file_access),
            ("--cap-add=FOWNER", keeps_file_access),
            ("--security-opt=no-new-privileges", !is_free),
            ("--ipc=private", !is_free),
            ("--read-only", !is_free),
            ("--interactive", !run.stdin.is_empty() || run.terminal.is_some()),
            ("--tty", run.terminal.is_some()),
        ];
        words.extend(flags.into_iter().filter(|(_, is_wanted)| *is_wanted).map(|(flag, _)| flag.into()));
        words.extend(self.limits.iter().flat_map(limit_flags).map(Into::into));
        // Otherwise the client would keep Ctrl-P for itself.
        words.extend(run.terminal.map(|_| "--detach-keys=ctrl-^,ctrl-^,ctrl-^".into()));
        if run.pipeline.is_some() {
            self.export_program(Path::new("/bin/sh"), &command.words, &mut command.env, worker)?;
        }
        let writable = self.writable(run, worker)?;
        let sources = [&context.project.root, &self.session.sides[which].root]
            .map(|root| (paths::repository(root), is_free));
        let mounts = sources
            .into_iter()
            .chain([(worker.sandbox.folder(), is_free)])
            .chain(writable.iter().map(|path| (path.as_path(), true)));
        for (path, is_writable) in mounts.collect::<BTreeMap<_, _>>() {
            words.extend(container.docker.mount(path, is_writable)?);
        }
        let history = parity_git::outside_folder(sources[1].0).filter(|it| !it.starts_with(sources[0].0));
        words.extend(
            history.and_then(|folder| container.docker.mount(&folder, false).ok()).into_iter().flatten(),
        );
        let legacy = self.forbidden_to(which, run);
        words.extend(legacy.forbidden.iter().flat_map(|path| docker::empty_mount(path)));
        for path in &legacy.readable {
            words.extend(container.docker.mount(path, is_free)?);
        }
        if let Some(pipeline) = &run.pipeline {
            // As on this machine, a signal reaches all of a pipeline.
            command.env.insert("TINI_KILL_PROCESS_GROUP".to_owned(), Some("1".into()));
            command.words = vec![
                "sh".into(),
                "-c".into(),
                docker::SHELL.into(),
                "sh".into(),
                self.roots(which).expand(pipeline),
            ];
        }
        let lends_sockets = run.is_http() && self.has_own_network(which);
        if lends_sockets || container.handover.is_some() {
            words.extend(container.docker.mount(self.session.portable_helper()?.0, false)?);
        }
        if lends_sockets {
            let lender = SocketSource::words(self.session.portable_helper()?.1, worker.sandbox.folder());
            command.words = [lender, command.words].concat();
        }
        if let Some((handover, ports)) = &container.handover {
            let (_, helper) = self.session.portable_helper()?;
            let ports = ports.iter().map(u16::to_string).collect::<Vec<_>>().join(",");
            command.words = [helper, &[handover.path.clone().into(), ports.into()], &command.words].concat();
        }
        let mut program = command.words.into_iter();
        words.extend(
            ["--entrypoint".into()].into_iter().chain(program.next()).chain([image.into()]).chain(program),
        );
        Ok(container.docker.launch(&container.name, command.env, &command.cwd, words))
    }
}

/// Its output and its sandbox are measured from outside, as any program's are.
fn limit_flags(limits: &ResourceLimits) -> [String; 5] {
    [
        format!("--memory={}", limits.memory_bytes),
        format!("--memory-swap={}", limits.memory_bytes),
        format!("--pids-limit={}", limits.processes),
        format!("--ulimit=fsize={}", limits.file_bytes),
        format!("--ulimit=core={NO_CORE_DUMPS}"),
    ]
}
