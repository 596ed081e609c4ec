//! Where a server is.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

use hyper::Uri;
use parity_config::scenario::http::Request;

const CONNECT_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct Address {
    pub(crate) is_secure: bool,
    pub(crate) host: String,
    pub port: u16,
    /// As the `Host` header has it.
    pub authority: String,
    /// What stands before each request's path.
    prefix: String,
}

impl Address {
    pub fn on_loopback(port: u16) -> Self {
        let host = Ipv4Addr::LOCALHOST.to_string();
        Self { is_secure: false, authority: format!("{host}:{port}"), host, port, prefix: String::new() }
    }

    /// `None` unless it is an HTTP address without credentials or a query.
    pub fn parse(url: &str) -> Option<Self> {
        let uri = url.parse::<Uri>().ok().filter(|uri| uri.query().is_none() && !url.contains('@'))?;
        let is_secure = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))? == "https";
        Some(Self {
            is_secure,
            host: uri.host()?.trim_matches(['[', ']']).to_owned(),
            port: uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 }),
            authority: uri.authority()?.to_string(),
            prefix: uri.path().trim_end_matches('/').to_owned(),
        })
    }

    /// With no `/` at its end.
    pub fn url(&self) -> String {
        format!("{}://{}{}", if self.is_secure { "https" } else { "http" }, self.authority, self.prefix)
    }

    /// `open` connects to one of the host's addresses.
    pub fn connect_with(
        &self,
        mut open: impl FnMut(SocketAddr) -> io::Result<TcpStream>,
    ) -> io::Result<TcpStream> {
        let mut addresses: Vec<_> = (&*self.host, self.port).to_socket_addrs()?.collect();
        // A server that binds `localhost` may get only this one.
        if self.host.parse() == Ok(IpAddr::from(Ipv4Addr::LOCALHOST)) {
            addresses.push((Ipv6Addr::LOCALHOST, self.port).into());
        }
        let first = addresses.first().map_or(Err(io::ErrorKind::NotFound.into()), |first| open(*first));
        first.or_else(|error| addresses.iter().skip(1).find_map(|other| open(*other).ok()).ok_or(error))
    }

    pub fn connect(&self) -> io::Result<TcpStream> {
        self.connect_with(|address| TcpStream::connect_timeout(&address, CONNECT_PATIENCE))
    }

    /// A saved link may be a whole address, which must be this server's.
    pub(crate) fn target(&self, request: &Request) -> Result<String, String> {
        let target = request.target();
        let path = target.strip_prefix(&self.url()).unwrap_or(&target);
        match path.starts_with('/') {
            true => Ok(format!("{}{path}", self.prefix)),
            false => Err(format!("`{}` is no path on this server", request.path)),
        }
    }
}
