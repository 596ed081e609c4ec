//! A server that parity has started.

use std::io;
use std::net::{TcpListener, TcpStream};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use parity_config::scenario::Ending;
use parity_http::Address;
use rustix::process::{Pid, kill_process_group};

use crate::Context;
use crate::process::{
    Finished, Job, ListenerHandover, ProcessEvent, Running, Sink, SocketSource, Stopped, Supervisor,
    gentle_signal,
};

/// How long it has to end once it is asked to, as for writing out its coverage.
const GRACE: Duration = Duration::from_secs(5);
/// How much of the end of its log is kept.
const LOG_BYTES: usize = 256 << 10;
/// So that a server which floods its log still lets a wait end.
const MAX_READS_AT_ONCE: usize = 64;

/// Its methods take the supervisor that started it.
pub(in crate::driver) struct Server<'a> {
    context: &'a Context<'a>,
    running: Running<'static>,
    /// Until its process id has come.
    events: Option<Receiver<ProcessEvent>>,
    pid: Option<Pid>,
    container: Option<InContainer>,
}

pub(super) struct InContainer {
    pub(super) name: String,
    /// `None` when it shares parity's network.
    pub(super) sockets: Option<SocketSource>,
    /// Until the container has handed over its listeners.
    pub(super) handover: Option<ListenerHandover>,
    pub(super) listeners: Vec<(u16, TcpListener)>,
}

/// Both of a server's streams, as they came.
#[derive(Default)]
pub(super) struct ServerLog(pub(super) Vec<u8>);

impl ServerLog {
    fn take(&mut self, bytes: &[u8]) -> ControlFlow<()> {
        self.0.extend_from_slice(bytes);
        if self.0.len() > 2 * LOG_BYTES {
            self.0.drain(..self.0.len() - LOG_BYTES);
        }
        ControlFlow::Continue(())
    }
}

impl<'a> Server<'a> {
    pub(super) fn start(
        context: &'a Context<'a>,
        supervisor: &mut Supervisor,
        job: Job<'static>,
        container: Option<InContainer>,
    ) -> Result<Self, Stopped> {
        let (audience, events) = mpsc::channel();
        let running = supervisor.start(Job { audience: Some(audience), ..job }, context.cancel)?;
        Ok(Self { context, running, events: Some(events), pid: None, container })
    }

    /// Reads what it has logged, waiting up to `patience` for the first of that. Says whether it still runs.
    pub(super) fn attend(
        &mut self,
        supervisor: &mut Supervisor,
        mut patience: Duration,
        log: &mut ServerLog,
    ) -> Result<bool, Stopped> {
        for _ in 0..MAX_READS_AT_ONCE {
            let mut has_logged = false;
            supervisor.attend(
                &mut self.running,
                std::mem::take(&mut patience),
                self.context.cancel,
                &mut |_, bytes| {
                    has_logged = true;
                    log.take(bytes)
                },
            )?;
            if !has_logged {
                break;
            }
        }
        let events = self.events.iter().flat_map(Receiver::try_iter);
        if let Some(pid) = { events }
            .find_map(|it| if let ProcessEvent::Started { pid, .. } = it { Some(pid) } else { None })
        {
            (self.pid, self.events) = (Pid::from_raw(pid), None);
        }
        Ok(!self.running.has_ended() && !self.running.is_over())
    }

    pub(super) fn connect(&mut self, address: &Address) -> io::Result<TcpStream> {
        match self.container.as_mut().and_then(|container| container.sockets.as_mut()) {
            Some(sockets) => address.connect_with(|address| sockets.connect(address)),
            None => address.connect(),
        }
    }

    /// Those in its container's own network, by their ports. They are empty until the container has made them.
    /// `offer` may take each for good.
    pub(super) fn listeners(
        &mut self,
        offer: impl Fn(u16, TcpListener) -> io::Result<Option<TcpListener>>,
    ) -> io::Result<&[(u16, TcpListener)]> {
        let Some(InContainer { handover, listeners, .. }) = &mut self.container else { return Ok(&[]) };
        if let Some(handover) = handover.take_if(|handover| handover.has_caller()) {
            handover.receive(|port, listener| {
                listeners.extend(offer(port, listener)?.map(|listener| (port, listener)));
                Ok(())
            })?;
        }
        Ok(listeners)
    }

    /// Whether confinement has refused it anything since it started.
    pub(super) fn was_refused(
        &mut self,
        supervisor: &mut Supervisor,
        log: &mut ServerLog,
    ) -> Result<bool, Stopped> {
        supervisor.was_refused(&mut self.running, self.context.cancel, &mut |_, bytes| log.take(bytes))
    }

    /// For one whose supervisor has failed, and has ended all that is outside a container.
    pub(super) fn discard(self) {
        if let Some(container) = self.container {
            self.context.docker().iter().for_each(|docker| docker.remove(&container.name));
        }
    }

    /// Asks it to end, and then ends all that it started. Its ending is 0 if it lived until now.
    pub(super) fn stop(
        mut self,
        supervisor: &mut Supervisor,
        log: &mut ServerLog,
    ) -> Result<Finished, Stopped> {
        let docker =
            self.container.as_ref().and_then(|it| Some((self.context.docker().ok()?, it.name.clone())));
        let outcome = self.attend(supervisor, Duration::ZERO, log).and_then(|is_alive| {
            match (&docker, self.pid) {
                _ if !is_alive => {}
                (Some((docker, name)), _) => _ = docker.call(&["kill", "--signal", "TERM", name]),
                // A shell that started it would not pass the signal on.
                (None, Some(pid)) => _ = kill_process_group(pid, gentle_signal(pid)),
                (None, None) => {}
            }
            self.running.allow(GRACE);
            let sink: &mut Sink<'_> = &mut |_, bytes| log.take(bytes);
            while !self.running.is_over() {
                supervisor.attend(&mut self.running, Duration::MAX, self.context.cancel, sink)?;
            }
            Ok((is_alive, supervisor.finish(self.running, self.context.cancel, sink)?))
        });
        let has_exited =
            matches!(&outcome, Ok((_, finished)) if matches!(finished.ending, Ending::Exited(_)));
        docker.iter().filter(|_| !has_exited).for_each(|(docker, name)| docker.remove(name));
        let (was_alive, finished) = outcome?;
        Ok(if was_alive && finished.exceeded.is_none() {
            Finished { ending: Ending::Exited(0), ..finished }
        } else {
            finished
        })
    }
}
