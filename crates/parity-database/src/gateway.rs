//! A port on this machine that leads to one database of a server, and to no other.
//!
//! A confined side may use only this port, wherever the server is.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use rustix::event::{PollFd, PollFlags, poll};

/// Reads how a client begins, and gives the connection to the server if the client may have it.
type Admit = dyn Fn(&mut TcpStream) -> io::Result<OwnedFd> + Send + Sync;

pub struct Gateway {
    port: u16,
    shared: Arc<Shared>,
    _own: Acceptor,
    /// In the network of the side's latest container.
    guest: std::cell::Cell<Option<Acceptor>>,
}

struct Shared {
    admit: Box<Admit>,
    was_used: AtomicBool,
}

impl Gateway {
    pub(crate) fn open(admit: Box<Admit>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let shared = Arc::new(Shared { admit, was_used: AtomicBool::new(false) });
        let port = listener.local_addr()?.port();
        Ok(Self { port, _own: Acceptor::start(listener, shared.clone())?, shared, guest: None.into() })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Also serves a listener in a container's own network.
    pub fn accept_on(&self, listener: TcpListener) -> io::Result<()> {
        self.guest.set(Some(Acceptor::start(listener, self.shared.clone())?));
        Ok(())
    }

    /// Whether a client has sent anything since its database was last read or reset.
    pub fn was_used(&self) -> bool {
        self.shared.was_used.load(Ordering::SeqCst)
    }

    /// Whether a client has sent anything since this was last asked.
    pub(crate) fn take_use(&self) -> bool {
        self.shared.was_used.swap(false, Ordering::SeqCst)
    }
}

/// Accepts connections until it is dropped.
struct Acceptor(Option<(UnixStream, JoinHandle<()>)>);

impl Acceptor {
    fn start(listener: TcpListener, shared: Arc<Shared>) -> io::Result<Self> {
        let (stop, stopped) = UnixStream::pair()?;
        listener.set_nonblocking(true)?;
        let thread = thread::Builder::new().spawn(move || {
            loop {
                let mut both =
                    [listener.as_fd(), stopped.as_fd()].map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN));
                if poll(&mut both, None).is_ok() && !both[1].revents().is_empty() {
                    return;
                }
                if let Ok((client, _)) = listener.accept() {
                    let shared = shared.clone();
                    // A client that cannot be served sees its connection closed.
                    let _ = thread::Builder::new().spawn(move || relay(client, &shared));
                }
            }
        })?;
        Ok(Self(Some((stop, thread))))
    }
}

impl Drop for Acceptor {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            let _ = stop.shutdown(Shutdown::Both);
            let _ = thread.join();
        }
    }
}

fn relay(mut client: TcpStream, shared: &Shared) -> io::Result<()> {
    client.set_nonblocking(false)?;
    client.set_nodelay(true)?;
    // Reading, writing and shutting down are the same calls for every kind of stream socket.
    let server = UnixStream::from((shared.admit)(&mut client)?);
    let hang_up = || {
        let _ = (client.shutdown(Shutdown::Both), server.shutdown(Shutdown::Both));
    };
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || {
            let _ = copy(&server, &client, || ());
            hang_up();
        })?;
        let _ = copy(&client, &server, || shared.was_used.store(true, Ordering::SeqCst));
        hang_up();
        Ok(())
    })
}

fn copy(mut from: impl Read, mut to: impl Write, notice: impl Fn()) -> io::Result<()> {
    let mut buffer = [0; 32 << 10];
    loop {
        match from.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(count) => {
                notice();
                to.write_all(&buffer[..count])?;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
