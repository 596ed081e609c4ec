//! How a program ended.

use std::fmt;

use parity_files::Diagnostic;

use crate::yaml::Node;

/// A shell reports a child's death by signal as this plus the signal's number.
const SHELL_SIGNAL_BASE: i32 = 128;
/// The signals by which a program dies rather than ends.
const CRASHES: [&str; 8] = ["ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "SEGV", "SYS"];
const SIGNALS: [(&str, i32); 21] = [
    ("HUP", 1),
    ("INT", 2),
    ("QUIT", 3),
    ("ILL", 4),
    ("TRAP", 5),
    ("ABRT", 6),
    ("BUS", numbered(7, 10)),
    ("FPE", 8),
    ("KILL", 9),
    ("USR1", numbered(10, 30)),
    ("SEGV", 11),
    ("USR2", numbered(12, 31)),
    ("PIPE", 13),
    ("ALRM", 14),
    ("TERM", 15),
    ("XCPU", 24),
    ("XFSZ", 25),
    ("VTALRM", 26),
    ("PROF", 27),
    ("WINCH", 28),
    ("SYS", numbered(31, 12)),
];

const fn numbered(on_linux: i32, on_macos: i32) -> i32 {
    if cfg!(target_os = "macos") { on_macos } else { on_linux }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// The signal's name without `SIG`, or its number.
    Signalled(String),
    TimedOut,
}

/// On Linux. The name is without `SIG`.
pub fn signal_number(name: &str) -> Option<i32> {
    SIGNALS.into_iter().find(|(known, _)| *known == name).map(|(_, number)| number)
}

impl Ending {
    /// The signal that it died of, or that a shell or a container reports by its code.
    fn signal(&self) -> Option<&str> {
        match self {
            Self::Signalled(name) => Some(name),
            Self::Exited(code) => SIGNALS
                .into_iter()
                .find(|(_, number)| SHELL_SIGNAL_BASE + number == *code)
                .map(|(name, _)| name),
            Self::TimedOut => None,
        }
    }

    pub fn is_death_by(&self, signal: &str) -> bool {
        self.signal() == Some(signal)
    }

    pub fn is_crash(&self) -> bool {
        self.crash().is_some()
    }

    /// The signal by which it crashed.
    pub fn crash(&self) -> Option<&'static str> {
        self.signal().and_then(|signal| CRASHES.into_iter().find(|crash| *crash == signal))
    }

    /// The reverse of how it is displayed, for all but a timeout.
    pub fn parse(text: &str) -> Option<Self> {
        match text.strip_prefix("signal ") {
            Some(name) => Some(Self::Signalled(name.to_owned())),
            None => text.parse().ok().map(Self::Exited),
        }
    }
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
        Err(_) if signal_number(name).is_some() => Ok(Ending::Signalled(name.to_owned())),
        Err(_) => Err(node
            .error(format!("`{text}` is neither an exit code nor a signal"))
            .help("write a number from 0 to 255, or a name such as `SEGV`")),
    }
}
