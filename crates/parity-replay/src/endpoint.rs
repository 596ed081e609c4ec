//! A loopback port, and the connections that one side makes to it.

use std::io;
use std::net::{self, Ipv4Addr, SocketAddr};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};

use crate::plan::Plan;
use crate::session::Session;
use crate::{Hub, Transcript};

const BACKLOG: i32 = 1024;
/// How long a connection may stay open once the program and all that it started have ended.
const LINGER: Duration = Duration::from_secs(2);

/// Both sides of a case use it in turn, so that its address is no difference.
pub struct Endpoint {
    socket: OwnedFd,
    address: SocketAddr,
}

impl Endpoint {
    /// Until it is served, the port is taken and refuses connections.
    pub fn bind() -> io::Result<Self> {
        let socket: OwnedFd = tokio::net::TcpSocket::new_v4()?.as_fd().try_clone_to_owned()?;
        rustix::io::ioctl_fionbio(&socket, false)?;
        rustix::net::bind(&socket, &SocketAddr::from((Ipv4Addr::LOCALHOST, 0)))?;
        let address = rustix::net::getsockname(&socket)?.try_into()?;
        Ok(Self { socket, address })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// A listener on this machine's loopback.
    pub fn listen(&self) -> io::Result<net::TcpListener> {
        rustix::net::listen(&self.socket, BACKLOG)?;
        Ok(self.socket.try_clone()?.into())
    }
}

/// One side's use of a service.
pub struct Serving {
    runtime: Handle,
    session: Arc<Session>,
    has_ended: watch::Sender<bool>,
    /// Each task holds a clone of the sender, so the receiver learns when the last is done.
    busy: (mpsc::Sender<()>, mpsc::Receiver<()>),
    /// Off for a program that outlives its turn, whose idle connections would hold up the end of that.
    pub keeps_connections: bool,
}

impl Hub {
    pub fn serve(&self, plan: Plan) -> Serving {
        let (has_ended, ending) = watch::channel(false);
        Serving {
            runtime: self.runtime.handle().clone(),
            session: Arc::new(Session::new(plan, ending)),
            has_ended,
            busy: mpsc::channel(1),
            keeps_connections: true,
        }
    }
}

impl Serving {
    /// Answers the connections to a listener, which may be in a container's own network.
    pub fn accept_on(&self, listener: net::TcpListener) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        let _inside = self.runtime.enter();
        let (listener, session, busy) =
            (TcpListener::from_std(listener)?, self.session.clone(), self.busy.0.clone());
        let keep_alive = self.keeps_connections;
        self.runtime.spawn(async move {
            let serve = |stream| _ = tokio::spawn(converse(stream, session.clone(), busy.clone(), keep_alive));
            loop {
                tokio::select! {
                    accepted = listener.accept() => match accepted {
                        Ok((stream, _)) => serve(stream),
                        Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                        Err(error) => break session.fail(format!("its endpoint could not take a connection: {error}")),
                    },
                    () = session.ended() => break,
                }
            }
            // A request sent just before the program ended is its own, and not the next side's.
            let Ok(listener) = listener.into_std() else { return };
            for stream in listener.incoming().map_while(Result::ok) {
                stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream)).into_iter().for_each(serve);
            }
        });
        Ok(())
    }

    /// Call it once the program has ended. `is_abandoned` says whether to stop waiting for an upstream.
    pub fn finish(self, is_abandoned: &dyn Fn() -> bool) -> Transcript {
        const RECHECK: Duration = Duration::from_millis(50);
        let (own, mut all_done) = self.busy;
        drop(own);
        self.has_ended.send_replace(true);
        self.runtime.block_on(async {
            while tokio::time::timeout(RECHECK, all_done.recv()).await.is_err() {
                if is_abandoned() {
                    let reason =
                        "the program ended, and parity gave up waiting for the upstream to finish a reply";
                    return self.session.fail(reason.to_owned());
                }
            }
        });
        self.session.transcript()
    }
}

async fn converse(stream: TcpStream, session: Arc<Session>, busy: mpsc::Sender<()>, keep_alive: bool) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| session.clone().answer(request, busy.clone()));
    // With `half_close`, a request still counts when its sender does not wait for the reply.
    let connection = http1::Builder::new()
        .half_close(true)
        .keep_alive(keep_alive)
        .auto_date_header(false)
        .serve_connection(TokioIo::new(stream), service);
    let lingered = async {
        session.ended().await;
        tokio::time::sleep(LINGER).await;
    };
    tokio::select! {
        ended = connection => {
            if let Some(error) = ended.err().filter(|error| error.is_parse()) {
                session.refuse(format!("something that is not a plain HTTP/1 request ({error})"));
            }
        }
        () = lingered => {}
    }
}
