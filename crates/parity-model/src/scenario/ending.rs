//! How a program ended.

use std::fmt;

use crate::Diagnostic;
use crate::yaml::Node;

const SIGNALS: [&str; 20] = [
    "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE",
    "ALRM", "TERM", "XCPU", "XFSZ", "VTALRM", "PROF", "SYS",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// The signal's name without `SIG`, or its number.
    Signalled(String),
    TimedOut,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(code) => write!(f, "{code}"),
            Self::Signalled(name) => write!(f, "signal {name}"),
            Self::TimedOut => f.write_str("timeout"),
        }
    }
}

pub(super) fn read(node: &Node, what: &str) -> Result<Ending, Diagnostic> {
    let text = node.text(what)?;
    let name = text.trim_start_matches("signal ").trim_start_matches("SIG");
    match text.parse::<u8>() {
        Ok(code) => Ok(Ending::Exited(code.into())),
        Err(_) if SIGNALS.contains(&name) => Ok(Ending::Signalled(name.to_owned())),
        Err(_) => Err(node
            .error(format!("`{text}` is neither an exit code nor a signal"))
            .help("write a number from 0 to 255, or a name such as `SEGV`")),
    }
}
