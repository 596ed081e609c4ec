//! Starts confined programs from a process that stays free.
//!
//! Every restriction belongs to a thread, and passes to what it starts. So one lasting thread
//! holds the seccomp filter, and starts another for each set of Landlock rules. That one starts
//! programs for as long as their rules stay the same, since making it costs a tenth of a small case.

use std::collections::HashMap;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

use crate::ruleset::{Grant, Rules, SignalGuard};
use crate::supervisor::{self, Supervisor};
use crate::{Abilities, Attempts, Descendants, Footprint, Policy, capabilities};

/// It confines one program at a time: a new policy also governs what is left of the last program.
pub struct Jailer {
    abilities: Abilities,
    /// The lasting threads, since each guard of signals has a filter of its own.
    orders: HashMap<SignalGuard, Sender<Order>>,
    latest: Option<Starter>,
    supervisor: Option<Supervisor>,
}

/// Asks for a thread that starts these commands under these rules.
type Order = (Arc<Grant>, Receiver<Command>, Sender<io::Result<Child>>);

/// Its thread ends when it is dropped.
struct Starter {
    grant: Arc<Grant>,
    commands: Sender<Command>,
    children: Receiver<io::Result<Child>>,
}

impl Jailer {
    pub fn new(abilities: Abilities, descendants: Descendants) -> Self {
        let supervisor = abilities.supervisor.then(|| Supervisor::new(descendants));
        Self { abilities, orders: HashMap::new(), latest: None, supervisor }
    }

    /// Also fails when one of the abilities turns out to be absent.
    pub fn spawn(&mut self, command: Command, mut policy: Policy) -> io::Result<Child> {
        let grant = Arc::new(Grant::of(&policy, self.abilities)?);
        if !self.orders.contains_key(&grant.signals) {
            self.orders.insert(grant.signals, self.start_lasting_thread(grant.signals).map_err(unconfined)?);
        }
        if let Some(supervisor) = &self.supervisor {
            policy.hosts.push(std::process::id().cast_signed());
            supervisor.govern(policy);
        }
        let starter = self.latest.take().filter(|latest| latest.grant == grant).unwrap_or_else(|| {
            let ((commands, incoming), (outgoing, children)) = (mpsc::channel(), mpsc::channel());
            let _ = self.orders[&grant.signals].send((grant.clone(), incoming, outgoing));
            Starter { grant, commands, children }
        });
        let _ = starter.commands.send(command);
        let child =
            starter.children.recv().map_err(|_| io::Error::other("the confining thread has ended"))??;
        self.latest = Some(starter);
        Ok(child)
    }

    /// Those of the latest program. Only a supervisor sees any.
    pub fn attempts(&self) -> Option<Attempts> {
        self.supervisor.as_ref().map(Supervisor::attempts)
    }

    /// Only a supervisor sees it.
    pub fn footprint(&self) -> Option<Footprint> {
        self.supervisor.as_ref().map(Supervisor::footprint)
    }

    /// Removes the shared objects that its programs have made. Until then, each program may use those of the last.
    pub fn release(&self) {
        self.supervisor.iter().for_each(Supervisor::release);
    }

    fn start_lasting_thread(&self, signals: SignalGuard) -> io::Result<Sender<Order>> {
        let (orders, incoming) = mpsc::channel::<Order>();
        let (ready, readiness) = mpsc::channel();
        let abilities = self.abilities;
        thread::Builder::new().spawn(move || {
            let filter = || supervisor::filter_this_thread(signals == SignalGuard::Supervisor);
            let _ = ready.send(abilities.supervisor.then(filter).transpose());
            let rules = Arc::new(Rules::new(abilities));
            for order in incoming {
                let rules = rules.clone();
                // If this fails, the order's channels close, and so `spawn` fails.
                let _ = thread::Builder::new().spawn(move || start_all(order, &rules));
            }
        })?;
        let listener = readiness.recv().map_err(io::Error::other)??;
        if let Some((supervisor, listener)) = self.supervisor.as_ref().zip(listener) {
            supervisor.listen(listener)?;
        }
        Ok(orders)
    }
}

fn start_all((grant, commands, children): Order, rules: &Rules) {
    if let Err(error) = rules.enforce(&grant).and_then(|()| capabilities::drop_all(grant.keeps_file_access)) {
        let _ = children.send(Err(unconfined(error)));
        return;
    }
    for mut command in commands {
        let child = command.spawn();
        // It holds the program's ends of the pipes.
        drop(command);
        let _ = children.send(child);
    }
}

fn unconfined(error: io::Error) -> io::Error {
    io::Error::other(format!("it could not be confined: {error}"))
}
