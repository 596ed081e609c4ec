//! The side effects that a project or a case permits.

use parity_files::Diagnostic;

use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{Fields, Node};

const KEYS: &[YamlKey] = &[
    key(
        "paths",
        form::texts,
        "Files, devices and folders that a side may write, and in which it may connect to Unix sockets. \
         They must exist, and are relative to the project root.",
    ),
    key("ports", || form::one_or_list(form::whole()), "Ports on loopback that a side may connect to."),
    key("network", form::flag, "Whether a side may connect to any address."),
    key(
        "writes",
        form::flag,
        "Whether parity may send methods other than GET, HEAD and OPTIONS to a side's \
         [`url`](servers.md#url).",
    ),
    key(
        "legacy",
        form::flag,
        "Whether the candidate may use [legacy's files](side-effects.md#legacys-files). Such a case \
         verifies no inventory row.",
    ),
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Allow {
    /// As written: relative to the project root, and with `${…}` in them.
    pub paths: Vec<String>,
    /// On loopback.
    pub ports: Vec<u16>,
    pub network: bool,
    /// Whether the candidate may use legacy's files, as a half-done port does.
    pub legacy: bool,
    /// Whether a server that runs already may be sent requests that change it.
    pub writes: bool,
}

impl Allow {
    pub(crate) fn form() -> Form {
        form::named("allow", form::map(KEYS))
    }

    pub(crate) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, KEYS)?;
        let each = |key| Ok::<_, Diagnostic>(fields.read(key, Node::one_or_more)?.unwrap_or_default().iter());
        let port = |node: &Node| {
            let port = node.text("a port")?.parse().ok().filter(|port| *port > 0);
            port.ok_or_else(|| {
                node.error("a port is a number from 1 to 65535")
                    .help("for another host, write `network: true`")
            })
        };
        Ok(Self {
            paths: each("paths")?.map(|path| path.filled("a path")).collect::<Result<_, _>>()?,
            ports: each("ports")?.map(port).collect::<Result<_, _>>()?,
            network: fields.optional("network", Node::flag)?.unwrap_or(false),
            writes: fields.optional("writes", Node::flag)?.unwrap_or(false),
            legacy: fields.optional("legacy", Node::flag)?.unwrap_or(false),
        })
    }

    pub(crate) fn add(&mut self, more: Self) {
        self.paths.extend(more.paths);
        self.ports.extend(more.ports);
        self.network |= more.network;
        self.legacy |= more.legacy;
        self.writes |= more.writes;
    }

    /// One phrase for each side effect.
    pub fn phrases(&self) -> impl Iterator<Item = String> {
        let paths = self.paths.iter().map(|path| format!("path {path}"));
        paths
            .chain(self.ports.iter().map(|port| format!("port {port}")))
            .chain(self.network.then(|| "the network".to_owned()))
    }
}
