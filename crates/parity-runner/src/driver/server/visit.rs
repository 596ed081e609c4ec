//! One run's use of a side's server: starting it, watching it, and stopping it.

use std::io;
use std::net::TcpStream;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use parity_config::scenario::http::Request;
use parity_config::scenario::{Ending, Run, Source};
use parity_evaluate::capture::{Attempt, RunResult};
use parity_http::{Address, Clients, Peer};
use parity_report::Which;

use super::process::{InContainer, Server, ServerLog};
use crate::driver::container::Container;
use crate::driver::services::Servings;
use crate::driver::{Abort, CaseRun, Worker};
use crate::process::{Finished, Job, JobKind, SocketSource, Stopped};

/// Each wait has a timeout of its own, and the server as a whole has none.
const LIFETIME: Duration = Duration::from_secs(366 * 24 * 3600);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
/// A process closes its connections a moment before its end is known.
const TIME_TO_DIE: Duration = Duration::from_millis(300);
/// Docker reports the end only once it has taken the container down.
const TIME_TO_DIE_IN_A_CONTAINER: Duration = Duration::from_secs(10);

/// Why the remaining requests are not sent.
pub(super) enum Halt {
    /// Completes "the side …". An ending stands for the server's own.
    Fault(Option<Ending>, String),
    /// Completes "its server ended …".
    Death(String),
    Abort(Abort),
}

impl Halt {
    pub(super) fn fault(fault: String) -> Self {
        Self::Fault(None, fault)
    }
}

impl<T: Into<Abort>> From<T> for Halt {
    fn from(abort: T) -> Self {
        Self::Abort(abort.into())
    }
}

pub(super) struct Visit<'v, 'a, 'w> {
    case_run: &'v CaseRun<'a>,
    which: Which,
    run: &'v Run,
    servings: &'v Servings<'a>,
    worker: &'v mut Worker<'w>,
    log: ServerLog,
    /// Of each start of the server that has ended.
    ends: Vec<Finished>,
    /// What kept the server from being watched.
    trouble: Option<Stopped>,
    /// Whether the services answer inside the server's container.
    has_listeners: bool,
    /// Whether the server wrote to a database when it started, which a reset would take from it.
    wrote_at_start: bool,
}

impl Peer for Visit<'_, '_, '_> {
    fn connect(&mut self, address: &Address) -> io::Result<TcpStream> {
        match &mut self.worker.server {
            Some(server) => server.connect(address),
            None => address.connect(),
        }
    }

    fn is_alive(&mut self) -> bool {
        self.attend(Duration::ZERO)
    }
}

impl<'v, 'a, 'w> Visit<'v, 'a, 'w> {
    pub(super) fn new(
        case_run: &'v CaseRun<'a>,
        (which, run): (Which, &'v Run),
        servings: &'v Servings<'a>,
        worker: &'v mut Worker<'w>,
    ) -> Self {
        let (log, ends) = Default::default();
        Self {
            case_run,
            which,
            run,
            servings,
            worker,
            log,
            ends,
            trouble: None,
            has_listeners: false,
            wrote_at_start: false,
        }
    }

    /// Starts the server unless it runs already, and waits until it is ready.
    pub(super) fn begin(&mut self, clients: &mut Clients) -> Result<(), Halt> {
        let is_new = self.worker.server.is_none() && self.case_run.is_kept(self.which);
        self.await_ready(clients)?;
        self.wrote_at_start |= is_new && !self.case_run.has_only_the_seed(self.which, self.worker);
        Ok(())
    }

    fn await_ready(&mut self, clients: &mut Clients) -> Result<(), Halt> {
        let settings = self.case_run.session.sides[self.which].side.server.as_ref();
        let ready = settings.and_then(|it| it.ready.as_deref());
        match settings.and_then(|it| it.url.as_ref()) {
            _ if self.worker.server.is_some() => return Ok(self.answer_services()?),
            Some(_) if ready.is_none() => return Ok(()),
            Some(_) => {}
            None => self.start(&clients.address)?,
        }
        let (timeout, started) = (self.case_run.case.timeout, Instant::now());
        let probe = ready.map(|path| Request { client: "\0ready".to_owned(), ..Request::get(path) });
        loop {
            if !self.attend((started.elapsed() / 20).clamp(Duration::from_millis(1), LONGEST_PAUSE)) {
                return Err(Halt::Death("before it was ready".to_owned()));
            }
            self.answer_services()?;
            let left = timeout.saturating_sub(started.elapsed());
            let lack = match probe.as_ref().map(|probe| (probe, clients.send(probe, left, self))) {
                None if self.connect(&clients.address).is_ok() => return Ok(self.answer_services()?),
                Some((_, Ok(response))) if (200..300).contains(&response.status) => {
                    return Ok(self.answer_services()?);
                }
                Some((probe, Ok(response))) => format!("`{}` gave {}", probe.name(), response.status),
                _ => "nothing answered on its port; it must listen on `$PORT`".to_owned(),
            };
            if left.is_zero() {
                let fault = format!("was not ready within the timeout of {timeout:?}, since {lack}");
                return Err(Halt::Fault(Some(Ending::TimedOut), fault));
            }
        }
    }

    pub(super) fn restart(&mut self, clients: &mut Clients) -> Result<(), Halt> {
        if !self.is_alive() {
            return Err(Halt::Death("before its restart".to_owned()));
        }
        self.stop();
        self.await_ready(clients)
    }

    fn start(&mut self, address: &Address) -> Result<(), Halt> {
        let (case_run, which, worker) = (self.case_run, self.which, &mut *self.worker);
        let has_own_network = case_run.has_own_network(which);
        // Whatever that is, it would answer for both sides, and so they would match.
        if !has_own_network && address.connect().is_ok() {
            return Err(format!("another program listens on the port that was chosen for {which}").into());
        }
        let ports: Vec<_> = self.servings.iter().map(|(_, port, _)| *port).collect();
        let (launch, container, _) = case_run.launch(which, self.run, worker, &ports)?;
        let sockets = has_own_network.then(|| SocketSource::open(worker.sandbox.folder())).transpose()?;
        let container = container.map(|Container { name, handover, .. }| InContainer {
            name,
            sockets,
            handover: handover.map(|(handover, _)| handover),
            listeners: Vec::new(),
        });
        let job = Job {
            umask: case_run.umask,
            limits: case_run.limits.map(|limits| (limits, worker.sandbox.root().into())),
            ..Job::new(launch, JobKind::Program, LIFETIME)
        };
        self.has_listeners = false;
        match Server::start(worker.context, &mut worker.program, job, container) {
            Ok(server) => worker.server = Some(server),
            Err(stopped) => self.trouble = Some(stopped),
        }
        Ok(())
    }

    fn answer_services(&mut self) -> io::Result<()> {
        let Some(server) = self.worker.server.as_mut().filter(|_| !self.has_listeners) else { return Ok(()) };
        for (port, listener) in
            server.listeners(|port, it| self.case_run.databases.accept_on(self.which, port, it))?
        {
            self.has_listeners = true;
            for (.., serving) in self.servings.iter().filter(|(_, own, _)| own == port) {
                serving.accept_on(listener.try_clone()?)?;
            }
        }
        Ok(())
    }

    /// Says whether the server still runs.
    fn attend(&mut self, patience: Duration) -> bool {
        let Worker { server, program, context, .. } = &mut *self.worker;
        let outcome = match server {
            _ if self.trouble.is_some() => return false,
            Some(server) => server.attend(program, patience, &mut self.log),
            None if context.cancel.is_set() => Err(Stopped::Cancelled),
            None => {
                std::thread::sleep(patience);
                Ok(true)
            }
        };
        outcome.map_err(|stopped| self.trouble = Some(stopped)).unwrap_or(false)
    }

    /// Many servers log an error's cause only after they have answered.
    pub(super) fn await_log(&mut self) {
        self.attend(LONGEST_PAUSE);
    }

    pub(super) fn dies_soon(&mut self) -> bool {
        let started = Instant::now();
        let has_image = self.case_run.session.sides[self.which].image.is_some();
        let patience = if has_image { TIME_TO_DIE_IN_A_CONTAINER } else { TIME_TO_DIE };
        while self.worker.server.is_some() && started.elapsed() < patience {
            if !self.attend(LONGEST_PAUSE) {
                return true;
            }
        }
        false
    }

    fn stop(&mut self) {
        let Some(server) = self.worker.server.take() else { return };
        if self.trouble.is_some() {
            return server.discard();
        }
        match server.stop(&mut self.worker.program, &mut self.log) {
            Ok(finished) => self.ends.push(finished),
            Err(stopped) => self.trouble = Some(stopped),
        }
    }

    /// Stops the server unless it is to be kept. Also gives the first of legacy's files that it was kept from using.
    pub(super) fn end(mut self, halt: Option<Halt>) -> Result<(RunResult, Option<PathBuf>), Abort> {
        let (case_run, which) = (self.case_run, self.which);
        // What was refused is told only when the server ends, and must count against this case alone.
        let is_kept = halt.is_none()
            && case_run.is_kept(which)
            && !self.wrote_at_start
            && self.is_alive()
            && self.worker.server.as_mut().is_some_and(|server| {
                let was_refused = server.was_refused(&mut self.worker.program, &mut self.log);
                was_refused.map_err(|stopped| self.trouble = Some(stopped)) == Ok(false)
            });
        if !is_kept {
            // What it says on being stopped would push its last requests out of sight.
            let is_unread = self.run.expect[which].checks.is_empty() && case_run.case.observe.is_empty();
            let length = (halt.is_none() && self.is_alive() && is_unread).then_some(self.log.0.len());
            self.stop();
            self.log.0.truncate(length.unwrap_or(usize::MAX));
        }
        let own_ending = self.ends.last().map_or(Ending::Exited(0), |finished| finished.ending.clone());
        let (ending, fault) = match (self.trouble, halt) {
            (Some(Stopped::Cancelled), _) => return Err(Abort::Cancelled),
            (_, Some(Halt::Abort(abort))) => return Err(abort),
            (Some(Stopped::NotStarted(cause)), _) if which == Which::Legacy => {
                return Err(case_run.not_started(which, self.run, &cause));
            }
            (Some(stopped @ Stopped::NotStarted(_)), _) => (Ending::Exited(127), Some(stopped.to_string())),
            (Some(stopped), _) => return Err(format!("{which} {stopped}").into()),
            (None, Some(Halt::Fault(ending, fault))) => (ending.unwrap_or(own_ending), Some(fault)),
            (None, Some(Halt::Death(when))) => (own_ending.clone(), Some(describe_death(&own_ending, &when))),
            (None, None) if own_ending == Ending::Exited(0) => (own_ending, None),
            (None, None) => {
                (own_ending.clone(), Some(describe_death(&own_ending, "after its last response")))
            }
        };
        let log = self.log.0;
        let is_in_container = case_run.session.sides[which].image.is_some();
        if let Some(complaint) = Container::complaint(&ending, [&log.clone().into(), &Default::default()])
            .filter(|_| is_in_container)
        {
            return Err(format!("{}'s container could not start: {complaint}", which.key()).into());
        }
        let mut result = RunResult { fault, refused_writes: Some(Vec::new()), ..RunResult::ended(ending) };
        let is_own = |address: &str| {
            let own = case_run.servers[which].iter().map(|place| place.address.port);
            own.chain(case_run.services.ports())
                .chain(case_run.databases.ports(which))
                .any(|port| address == format!("127.0.0.1:{port}"))
        };
        let mut forbidden = None;
        for finished in self.ends {
            let connections = finished.connections.iter().filter(|it| !is_own(&it.address));
            result
                .connections
                .extend(connections.map(|it| Attempt { target: it.to_string(), refused: it.refused }));
            result
                .refused_writes
                .get_or_insert_default()
                .extend(finished.refused_writes.into_iter().flatten());
            result.peak_memory = result.peak_memory.max(finished.peak_memory.filter(|_| !is_in_container));
            result.leftovers.extend(finished.leftovers);
            result.exceeded = finished.exceeded;
            forbidden = forbidden.or(finished.forbidden);
        }
        *result.artifacts.entry(&Source::STDOUT) = log.clone().into();
        *result.artifacts.entry(&Source::STDERR) = log.into();
        Ok((result, forbidden))
    }
}

fn describe_death(ending: &Ending, when: &str) -> String {
    let advice = if *ending == Ending::Exited(0) { "; a server must stay in the foreground" } else { "" };
    format!("ended with {ending} {when}{advice}")
}
