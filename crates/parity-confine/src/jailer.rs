//! Starts confined programs from a process that stays free.
//!
//! Both kinds of restriction belong to a thread, and pass to what it starts. So one lasting thread
//! holds the seccomp filter, and starts a short-lived one for each program's Landlock rules.

use std::io;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::ruleset::Rules;
use crate::supervisor::{self, Supervisor};
use crate::{Abilities, Attempts, Descendants, Policy};

/// It confines one program at a time: a new policy also governs what is left of the last program.
pub struct Jailer {
    orders: Sender<(Command, Policy)>,
    children: Receiver<io::Result<Child>>,
    supervisor: Option<Supervisor>,
}

impl Jailer {
    /// Fails when one of the `abilities` turns out to be absent.
    pub fn new(abilities: Abilities, descendants: Descendants) -> io::Result<Self> {
        let (orders, incoming) = mpsc::channel();
        let (outgoing, children) = mpsc::channel();
        let (ready, readiness) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let _ = ready.send(abilities.supervisor.then(supervisor::filter_this_thread).transpose());
            let rules = Rules::new(abilities);
            for (command, policy) in incoming {
                let _ = outgoing.send(start(command, &policy, &rules));
            }
        })?;
        let listener = readiness.recv().map_err(io::Error::other)??;
        let supervisor = listener.map(|listener| Supervisor::start(listener, descendants)).transpose()?;
        Ok(Self { orders, children, supervisor })
    }

    pub fn spawn(&self, command: Command, policy: Policy) -> io::Result<Child> {
        if let Some(supervisor) = &self.supervisor {
            supervisor.govern(policy.clone());
        }
        self.orders
            .send((command, policy))
            .map_err(|_| io::Error::other("the confining thread has ended"))?;
        self.children.recv().map_err(io::Error::other)?
    }

    /// Those of the latest program. Only a supervisor sees any.
    pub fn attempts(&self) -> Option<Attempts> {
        self.supervisor.as_ref().map(Supervisor::attempts)
    }
}

fn start(mut command: Command, policy: &Policy, rules: &Rules) -> io::Result<Child> {
    thread::scope(|scope| {
        let confined = thread::Builder::new().spawn_scoped(scope, || {
            rules.enforce(policy)?;
            command.spawn()
        })?;
        confined.join().unwrap_or_else(|_| Err(io::Error::other("confining it failed")))
    })
}
