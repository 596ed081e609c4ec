//! Connections on loopback: whose server it is, and a `connect` that sends nothing. These need Landlock.

use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::process::Command;

use serde_json::Value;

use crate::project::{PARITY_LAYER, Project};

/// Both sides run this Perl, with `to(PORT)` for an address on loopback and `udp()` for a new socket.
fn perl(code: &str) -> Project {
    let helpers = "sub to { pack_sockaddr_in shift, INADDR_LOOPBACK } sub udp { socket my $s, AF_INET, SOCK_DGRAM, 0; $s }";
    Project::twins(&format!("exec perl -MSocket=:all -MIO::Socket::INET -e '$| = 1; {helpers} {code}'"))
}

fn receiver() -> (UdpSocket, u16) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    let port = socket.local_addr().unwrap().port();
    (socket, port)
}

/// Asserts the one line that both sides print, and all the requests in legacy's ledger.
#[track_caller]
fn assert_prints(project: Project, line: &str, requests: &[&str]) {
    let run = project.case(&format!("expect: {{ stdout: {{ line: '{line}' }} }}")).run().matches();
    let listed = run.case()["legacy"]["effects"]["requests"].as_array().cloned().unwrap_or_default();
    assert_eq!(listed, requests);
}

#[test]
fn a_port_is_out_of_reach_once_another_program_has_taken_it_over() {
    let project = perl(
        "my $own = IO::Socket::INET->new(Listen => 9, LocalAddr => q(127.0.0.7), ReusePort => 1); my $port = $own->sockport;
         sub reach { print IO::Socket::INET->new(qq(127.0.0.7:$port)) ? q(yes ) : q(no ) } reach; reach;
         open P, qq(>$ENV{PROJECT_ROOT}/port); print P $port; close P; select undef, undef, undef, 0.01 until -e qq($ENV{PROJECT_ROOT}/taken);
         reach; close $own; reach",
    );
    let project = project
        .open_to_sides()
        .case("only: legacy\nexpect: { denied: true, stdout: { line: 'yes yes no no ' } }");
    let child = project.command(&["run", "--no-book"]).spawn().unwrap();
    let address = std::net::SocketAddr::from(([127, 0, 0, 7], project.await_pid("port") as u16));
    // It shares the port at first, so that either of the two could get a connection.
    let socket = rustix::net::socket_with(
        rustix::net::AddressFamily::INET,
        rustix::net::SocketType::STREAM,
        rustix::net::SocketFlags::CLOEXEC | rustix::net::SocketFlags::NONBLOCK,
        None,
    );
    let other = TcpListener::from(socket.unwrap());
    rustix::net::sockopt::set_socket_reuseport(&other, true).unwrap();
    rustix::net::bind(&other, &address).unwrap();
    rustix::net::listen(&other, 9).unwrap();
    let project = project.file("taken", "");
    project.collect(child.wait_with_output().unwrap()).cases_are(&["covered"]);
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_server_on_every_address_of_both_families_is_found() {
    let project = perl(
        "socket S, AF_INET6, SOCK_STREAM, 0; bind S, pack_sockaddr_in6(0, IN6ADDR_ANY); listen S, 9;
         my ($port) = unpack_sockaddr_in6 getsockname S; print IO::Socket::INET->new(qq(127.0.0.1:$port)) ? q(yes) : q(no)",
    );
    assert_prints(project, "yes", &[]);
}

#[test]
fn a_server_stays_in_reach_when_it_passes_to_another_process() {
    let project = perl(
        "my $own = IO::Socket::INET->new(Listen => 9, LocalAddr => q(127.0.0.1)); my $port = $own->sockport;
         sub reach { print IO::Socket::INET->new(qq(127.0.0.1:$port)) ? q(yes ) : q(no ) } reach;
         my $child = fork or sleep 300; close $own; reach; kill 9, $child; wait",
    );
    assert_prints(project, "yes yes ", &[]);
}

#[test]
fn trying_the_other_address_of_localhost_first_is_no_request() {
    let project = perl(
        "my $own = IO::Socket::INET->new(Listen => 9, LocalAddr => q(127.0.0.1)); my $port = $own->sockport;
         socket S, AF_INET6, SOCK_STREAM, 0; connect S, pack_sockaddr_in6($port, IN6ADDR_LOOPBACK);
         print IO::Socket::INET->new(qq(127.0.0.1:$port)) ? q(yes) : q(no)",
    );
    assert_prints(project, "yes", &[]);
}

#[test]
fn a_connect_that_sends_nothing_works_and_is_no_request() {
    let (_receiver, port) = receiver();
    let project = perl(&format!(
        "for (1..600) {{ my $s = udp; connect $s, to({port}) or die; $own = getsockname $s }} print inet_ntoa((unpack_sockaddr_in $own)[1])"
    ));
    assert_prints(project, "127.0.0.1", &[]);
}

#[test]
fn a_datagram_after_it_is_refused_and_reported_however_it_is_sent() {
    let (receiver, port) = receiver();
    for send in [
        "syswrite $s, q(hi)".to_owned(),
        "send $s, q(hi), 0".to_owned(),
        format!("send $s, q(hi), 0, to({port})"),
        "open D, q(>&), $s; close $s; syswrite D, q(hi)".to_owned(),
        "my $sent = syswrite $s, q(hi); connect $s, pack(q(S x14), AF_UNSPEC); $sent".to_owned(),
        // More sockets come and go than the supervisor keeps, before the datagram and after it.
        "others(); my $sent = syswrite $s, q(hi); close $s; others(); $sent".to_owned(),
        format!("$s = udp; bind $s, to(0); connect $s, to({port}) and syswrite $s, q(hi)"),
    ] {
        let project = perl(&format!(
            "my $s = udp; connect $s, to({port}) or die; sub others {{ connect udp, to({port}) or die for 1..300 }}
             print do {{ {send} }} ? q(sent) : q(refused)"
        ));
        assert_prints(project, "refused", &[&format!("udp 127.0.0.1:{port}")]);
    }
    assert_eq!(receiver.recv(&mut [0; 2]).unwrap_err().kind(), ErrorKind::WouldBlock);
    perl(&format!("my $s = udp; connect $s, to({port}); syswrite $s, q(hi) or print $!"))
        .run()
        .errs("confinement may have stopped it");
}

#[test]
fn the_socket_can_go_on_to_a_server_of_its_own() {
    let (_receiver, port) = receiver();
    let project = perl(&format!(
        "my ($own, $s) = (udp, udp); bind $own, to(0); $s->blocking(0); connect $s, to({port}) or die;
         connect $s, getsockname $own or die; syswrite $s, q(hi); sysread $own, $_, 2; print $_, $s->blocking"
    ));
    assert_prints(project, "hi0", &[]);
}

const GO: &str = r#"package main
import ("fmt"; "net"; "os")
func main() { addresses, err := net.LookupIP(os.Args[1]); fmt.Println(len(addresses), err == nil) }"#;
const PYTHON: &str = "import socket, sys
try: print(len(socket.getaddrinfo(sys.argv[1], 8080, type=socket.SOCK_STREAM)), 'true')
except OSError: print('0 false')";

#[test]
#[ignore = "needs Go, Python, iproute2, and root or sudo for a hosts file of its own"]
fn go_and_the_c_library_sort_two_addresses_and_a_real_lookup_is_still_refused() {
    let sides = "legacy: { command: ./lookup, build: go build lookup.go }\ncandidate: { command: python3 ./lookup.py }";
    let project = Project::empty()
        .file("lookup.go", GO)
        .file("lookup.py", PYTHON)
        .file("hosts", "127.0.0.1 localhost\n::1 localhost\n")
        .file("resolv.conf", "nameserver 127.0.0.1\n")
        .file("parity.yaml", format!("{sides}\nlayers:\n{PARITY_LAYER}"))
        .cases("cases: [{ name: known, argv: [localhost] }, { name: unknown, argv: [absent.invalid] }]");
    let script = "mount --bind hosts /etc/hosts && mount --bind resolv.conf /etc/resolv.conf && ip link set lo up \
                  && exec \"$0\" run --no-book";
    let mut command = Command::new("env");
    command.args(
        (!rustix::process::geteuid().is_root())
            .then_some(["sudo", "--non-interactive", "env"])
            .into_iter()
            .flatten(),
    );
    command.arg(format!("PATH={}:/usr/sbin", std::env::var("PATH").unwrap()));
    command.args(["unshare", "--mount", "--net", "sh", "-c", script, env!("CARGO_BIN_EXE_parity")]);
    let run = project.finish(command.current_dir(project.root()));
    let run = run.cases_are(&["matched", "error"]).says("legacy was refused `udp 127.0.0.1:53`");
    for side in ["legacy", "candidate"] {
        assert_eq!(run.case()[side]["effects"]["requests"], Value::Null);
    }
}
