//! Where each side's server is, and the servers that a worker keeps from case to case.
//!
//! Two kept servers are alive at once, so each has a sandbox, a port and supervisors of its own. They change places
//! with the worker's own for the side's turn.

use std::mem::swap;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use parity_config::scenario::http::SERVER_PLACEHOLDER;
use parity_config::scenario::{Case, Invocation, Run, Script, Source};
use parity_diff::{Identity, Replacements};
use parity_evaluate::SANDBOX_PLACEHOLDER;
use parity_http::Address;
use parity_report::Which;

use super::late_writes::LastRead;
use super::ports::Port;
use super::process::{Server, ServerLog};
use crate::driver::databases::may_add_to_seed;
use crate::driver::services::Endpoints;
use crate::driver::{Abort, CaseRun, Worker};
use crate::environment::Roots;
use crate::process::Supervisor;
use crate::sandbox::{Sandbox, Scratch};
use crate::side::Session;

/// The ways in which a server on this machine may spell its host before its port.
const LOCAL_HOSTS: [&str; 5] = ["127.0.0.1:", "127.0.0.1%3A", "localhost:", "localhost%3A", "0.0.0.0:"];

/// What a worker has for its servers.
#[derive(Default)]
pub(in crate::driver) struct Servers<'a> {
    /// That of the servers which are not kept.
    port: OnceLock<Result<Port, String>>,
    kept: [Option<Kept<'a>>; 2],
    /// A kept server is told the services' addresses only once.
    pub(in crate::driver) endpoints: OnceLock<Endpoints>,
    pub(super) last_read: [Option<LastRead>; 2],
    pub(super) late_writes: Vec<(String, Which)>,
}

struct Kept<'a> {
    port: OnceLock<Result<Port, String>>,
    /// Of all that it was started with.
    surroundings: Identity,
    server: Option<Server<'a>>,
    program: Supervisor,
    scripts: Supervisor,
    has_run_scripts: bool,
    sandbox: Sandbox<'a>,
}

impl Drop for Kept<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}

impl<'a> Servers<'a> {
    pub(in crate::driver) fn new(session: &Session<'_>, scratch: &'a Scratch) -> Self {
        let kept = session.sides.each_ref().map(|prepared| {
            prepared.side.server.as_ref().is_some_and(|server| server.is_reused).then(|| Kept {
                port: OnceLock::new(),
                surroundings: Identity::default(),
                server: None,
                program: session.context.supervisor(),
                scripts: session.context.supervisor(),
                has_run_scripts: false,
                sandbox: Sandbox::new(scratch),
            })
        });
        Self { kept, ..Self::default() }
    }

    pub(super) fn stop_all(&mut self) {
        self.kept.iter_mut().flatten().for_each(Kept::stop);
    }

    /// Also adds the places to the `replacements`, so that they are no difference.
    pub(in crate::driver) fn places(
        &self,
        session: &Session<'_>,
        case: &Case,
        replacements: &mut Replacements,
    ) -> Result<[Option<Place>; 2], String> {
        let mut places = [None, None];
        for which in Which::BOTH.into_iter().filter(|_| case.has_http()) {
            let (context, server) = (session.context, session.sides[which].side.server.as_ref());
            let is_started = context.project.starts(case, which);
            // Coverage is written when a process ends, and rows that are stored must include a background task's.
            let needs_the_end = context.instrumentation.is_some()
                || (context.project.purpose.stored_side().is_some() && !case.databases.is_empty());
            let may_share = is_started && !needs_the_end && may_share_a_server(case);
            let kept = self.kept[which].as_ref().filter(|_| may_share);
            let address = match server.and_then(|server| server.url.as_ref()).filter(|_| is_started) {
                Some(url) => {
                    let roots = Roots { sandbox: None, project: &context.project.root };
                    let unset =
                        context.environment.first_unset(url).map(|name| format!("; `{name}` is not set"));
                    Address::parse(&context.environment.expand_value(url, roots).to_string_lossy())
                        .ok_or_else(|| {
                            format!(
                                "{which}'s `url` is not an HTTP address without credentials{}",
                                unset.unwrap_or_default()
                            )
                        })?
                }
                None => {
                    let port = kept.map_or(&self.port, |kept| &kept.port).get_or_init(Port::reserve);
                    Address::on_loopback(port.as_ref().map_err(String::clone)?.number)
                }
            };
            replacements.add(address.url().as_bytes(), SERVER_PLACEHOLDER);
            for host in
                LOCAL_HOSTS.iter().filter(|_| LOCAL_HOSTS.iter().any(|it| address.authority.starts_with(it)))
            {
                replacements.add(format!("{host}{}", address.port).as_bytes(), format!("{host}<PORT>"));
            }
            if let Some(Kept { sandbox, .. }) = kept {
                replacements.add(sandbox.root().as_os_str().as_encoded_bytes(), SANDBOX_PLACEHOLDER);
                replacements.add(
                    sandbox.folder().as_os_str().as_encoded_bytes(),
                    format!("{SANDBOX_PLACEHOLDER}/.."),
                );
            }
            places[which] =
                Some(Place { address, kept_root: kept.map(|kept| kept.sandbox.root().to_owned()) });
        }
        Ok(places)
    }
}

/// Where one side's server is in a case.
pub struct Place {
    pub(in crate::driver) address: Address,
    /// The sandbox of a server that is kept.
    pub(in crate::driver) kept_root: Option<PathBuf>,
}

/// Whether it looks at nothing that takes a server's own end, or its own sandbox, to see.
fn may_share_a_server(case: &Case) -> bool {
    let needs_the_end = [Source::OtherFiles, Source::EFFECTS, Source::LEFTOVERS];
    let looks_closer = |which: Which| {
        case.named_files(which).next().is_some()
            || case.measures(&Source::PEAK_MEMORY, which)
            || case.expectations(which).any(|expect| expect.leftovers.is_some())
    };
    matches!(&case.runs[..], [run] if run.setup.is_none())
        && case.teardown.is_none()
        && !case.databases.iter().any(|database| may_add_to_seed(case, database))
        && !case.sources().any(|source| needs_the_end.contains(source))
        && !Which::BOTH.into_iter().any(looks_closer)
        && !case.options.scripts.values().any(|script| matches!(script, Script::Unreachable))
}

impl CaseRun<'_> {
    /// Whether the side's server, with its sandbox, outlives this case.
    pub(in crate::driver) fn is_kept(&self, which: Which) -> bool {
        self.kept_root(which).is_some()
    }

    /// A search gets a fresh server for each input, so that what it finds comes again.
    pub(in crate::driver) fn kept_root(&self, which: Which) -> Option<&PathBuf> {
        self.servers[which].as_ref()?.kept_root.as_ref().filter(|_| self.limits.is_none())
    }

    /// Whether a variable is left out of the server's own, since it is there for the requests.
    pub(in crate::driver) fn withholds(&self, which: Which, run: &Run, name: &str) -> bool {
        self.is_kept(which)
            && run
                .requests()
                .any(|it| it.variables().into_iter().chain(it.expect.variables()).any(|used| used == name))
    }

    /// Whether the worker's server goes on into this case, with its databases reset. If not, it is stopped.
    pub(in crate::driver) fn goes_on(&self, which: Which, worker: &mut Worker<'_>) -> Result<bool, Abort> {
        worker.look_for_late_writes(self.session, which);
        // A turn with a fresh server uses the same databases, and may cut the kept one's connections.
        if let Some(kept) = worker.servers.kept[which].as_mut().filter(|_| !self.case.databases.is_empty()) {
            kept.surroundings = Identity::default();
        }
        let goes_on = worker.server.is_some() && self.reset_databases(which, worker)?;
        if !goes_on {
            worker.stop_server();
        }
        Ok(goes_on)
    }

    /// Lends `turn` the worker with the side's kept server in it, if that still runs and suits this case.
    pub(super) fn with_kept<T>(
        &self,
        which: Which,
        worker: &mut Worker<'_>,
        turn: impl FnOnce(&mut Worker<'_>) -> T,
    ) -> T {
        let Some(mut kept) = worker.servers.kept[which].take_if(|_| self.is_kept(which)) else {
            return turn(worker);
        };
        let (case, run) = (self.case, &self.case.runs[0]);
        let Invocation { command, argv, .. } = &run.sides[which];
        let given = (
            command,
            argv,
            self.written_env(which, run),
            &case.files,
            &case.setup,
            &case.cwd,
            &case.options.allow,
        );
        let surroundings = Identity::of([format!("{given:?}")]);
        kept.exchange(worker);
        let is_alive = worker.server.as_mut().is_some_and(|server| {
            server.attend(&mut worker.program, Duration::ZERO, &mut ServerLog::default()).unwrap_or(false)
        });
        if std::mem::replace(&mut kept.surroundings, surroundings) != surroundings || !is_alive {
            worker.stop_server();
        }
        let outcome = turn(worker);
        kept.exchange(worker);
        worker.servers.kept[which] = Some(kept);
        outcome
    }
}

impl<'a> Kept<'a> {
    fn stop(&mut self) {
        if let Some(server) = self.server.take() {
            let _ = server.stop(&mut self.program, &mut ServerLog::default());
        }
    }

    fn exchange(&mut self, worker: &mut Worker<'a>) {
        swap(&mut self.server, &mut worker.server);
        swap(&mut self.program, &mut worker.program);
        swap(&mut self.scripts, &mut worker.scripts);
        swap(&mut self.has_run_scripts, &mut worker.has_run_scripts);
        swap(&mut self.sandbox, &mut worker.sandbox);
    }
}

impl Worker<'_> {
    /// For one whose log and ending no case needs.
    fn stop_server(&mut self) {
        if let Some(server) = self.server.take() {
            let _ = server.stop(&mut self.program, &mut ServerLog::default());
        }
    }
}
