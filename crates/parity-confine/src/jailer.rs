//! Starts confined programs from a process that stays free.
//!
//! Both kinds of restriction belong to a thread, and pass to what it starts. So one lasting thread
//! holds the seccomp filter, and starts another for each set of Landlock rules. That one starts
//! programs for as long as their rules stay the same, since making it costs a tenth of a small case.

use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

use crate::ruleset::{Grant, Rules};
use crate::supervisor::{self, Supervisor};
use crate::{Abilities, Attempts, Descendants, Policy};

/// It confines one program at a time: a new policy also governs what is left of the last program.
pub struct Jailer {
    orders: Sender<Order>,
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
    /// Fails when one of the `abilities` turns out to be absent.
    pub fn new(abilities: Abilities, descendants: Descendants) -> io::Result<Self> {
        let (orders, incoming) = mpsc::channel::<Order>();
        let (ready, readiness) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let _ = ready.send(abilities.supervisor.then(supervisor::filter_this_thread).transpose());
            let rules = Arc::new(Rules::new(abilities));
            for order in incoming {
                let rules = rules.clone();
                // If this fails, the order's channels close, and so `spawn` fails.
                let _ = thread::Builder::new().spawn(move || start_all(order, &rules));
            }
        })?;
        let listener = readiness.recv().map_err(io::Error::other)??;
        let supervisor = listener.map(|listener| Supervisor::start(listener, descendants)).transpose()?;
        Ok(Self { orders, latest: None, supervisor })
    }

    pub fn spawn(&mut self, command: Command, policy: Policy) -> io::Result<Child> {
        let grant = Arc::new(Grant::of(&policy)?);
        if let Some(supervisor) = &self.supervisor {
            supervisor.govern(policy);
        }
        let starter = self.latest.take().filter(|latest| latest.grant == grant).unwrap_or_else(|| {
            let ((commands, incoming), (outgoing, children)) = (mpsc::channel(), mpsc::channel());
            let _ = self.orders.send((grant.clone(), incoming, outgoing));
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
}

fn start_all((grant, commands, children): Order, rules: &Rules) {
    if let Err(error) = rules.enforce(&grant) {
        let _ = children.send(Err(error));
        return;
    }
    for mut command in commands {
        let child = command.spawn();
        // It holds the program's ends of the pipes.
        drop(command);
        let _ = children.send(child);
    }
}
