//! A local upstream, and projects whose sides call it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use crate::project::{Project, Run};

pub(crate) const CASSETTE: &str = "parity-cassettes/t/only.yaml";

/// `ask METHOD PATH [BODY|@FILE [HEADER=VALUE…]]` prints the status, and the body as it comes.
const CLIENT: &str = r#"#!/usr/bin/env perl
use HTTP::Tiny; $| = 1;
my ($method, $path, $body, @headers) = @ARGV;
if ($body =~ /^@(.*)/) { local $/; open my $file, '<:raw', $1 or die; $body = <$file> }
my $reply = HTTP::Tiny->new->request($method, "$ENV{API}$path", {
    headers => { map { split /=/, $_, 2 } @headers }, length $body ? (content => $body) : (),
    $ENV{STREAM} ? (data_callback => sub { print $_[0]; system $ENV{STREAM} }) : () });
print "$reply->{status} $reply->{content}\n";
print "$_: $reply->{headers}{$_}\n" for split ' ', $ENV{SHOW};
"#;

#[derive(Debug, Clone)]
pub(crate) struct Asked {
    /// Such as `GET /v1/job?id=1`.
    pub(crate) route: String,
    pub(crate) headers: String,
    pub(crate) body: Vec<u8>,
    /// How many requests came before it.
    pub(crate) index: usize,
}

pub(crate) struct Upstream {
    pub(crate) address: SocketAddr,
    asked: Arc<Mutex<Vec<Asked>>>,
}

impl Upstream {
    /// `answer` writes the whole reply, after which the connection is closed.
    pub(crate) fn raw(answer: impl Fn(&Asked, &mut TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let upstream = Self { address: listener.local_addr().unwrap(), asked: Arc::default() };
        let (log, answer) = (upstream.asked.clone(), Arc::new(answer));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let (log, answer) = (log.clone(), answer.clone());
                std::thread::spawn(move || {
                    let mut asked = read(&stream);
                    let mut log = log.lock().unwrap();
                    asked.index = log.len();
                    log.push(asked.clone());
                    drop(log);
                    answer(&asked, &mut stream);
                });
            }
        });
        upstream
    }

    pub(crate) fn saying(body: impl Fn(&Asked) -> String + Send + Sync + 'static) -> Self {
        Self::raw(move |asked, stream| reply(stream, 200, "", body(asked).as_bytes()))
    }

    pub(crate) fn fine() -> Self {
        Self::saying(|_| "fine".to_owned())
    }

    pub(crate) fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }

    /// The config's `services`, with `more` keys for the one service.
    pub(crate) fn service(&self, more: &str) -> String {
        format!("services:\n  api: {{ upstream: 'http://{}/v1', env: API, {more} }}\n", self.address)
    }

    pub(crate) fn pair(&self, legacy: &str, candidate: &str) -> Project {
        callers(legacy, candidate).config(&self.service(""))
    }

    pub(crate) fn twins(&self, script: &str) -> Project {
        self.pair(script, script)
    }
}

fn read(stream: &TcpStream) -> Asked {
    let mut reader = BufReader::new(stream);
    let lines: Vec<_> =
        (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = lines.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    Asked { route: lines[0].replace(" HTTP/1.1", ""), headers: lines[1..].join("\n"), body, index: 0 }
}

/// Each of the `headers` ends in CRLF.
pub(crate) fn reply(stream: &mut TcpStream, status: u16, headers: &str, body: &[u8]) {
    let head = format!("HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\n\r\n", body.len());
    let _ = stream.write_all(&[head.as_bytes(), body].concat());
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Two scripts that can `ask` a service which has no upstream.
pub(crate) fn callers(legacy: &str, candidate: &str) -> Project {
    let project = Project::empty().file("ask", CLIENT).case("").config("services: { api: { env: API } }");
    project.caller("legacy", legacy).caller("candidate", candidate)
}

impl Project {
    pub(crate) fn caller(self, side: &str, script: &str) -> Self {
        self.script(side, &format!("ask() {{ perl \"$PROJECT_ROOT/ask\" \"$@\"; }}\n{script}"))
    }

    pub(crate) fn record(&self) -> Run {
        self.record_with(&[])
    }

    pub(crate) fn record_with(&self, arguments: &[&str]) -> Run {
        self.finish(self.command(&["record", "--no-book"]).args(arguments))
    }

    /// Its cassette is recorded with legacy on both sides, so that only replay meets the candidate.
    pub(crate) fn recorded(self) -> Self {
        self.record_with(&["--candidate", "env ./legacy"]).exits(0);
        self
    }

    /// Asserts that each side prints this.
    pub(crate) fn printing(self, stdout: &str) -> Self {
        self.case(&format!("expect: {{ stdout: {{ contains: {stdout:?} }} }}"))
    }
}
