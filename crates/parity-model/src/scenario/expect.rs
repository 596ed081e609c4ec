//! What a side must do, whatever the other does.

use std::fmt;

use crate::Diagnostic;
use crate::yaml::{Fields, Node};

const KEYS: [&str; 3] = ["legacy", "candidate", "exit_code"];
const SIGNALS: [&str; 20] = [
    "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE",
    "ALRM", "TERM", "XCPU", "XFSZ", "VTALRM", "PROF", "SYS",
];

/// How a program ended.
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

#[derive(Debug, Clone, Default)]
pub struct Expectations {
    pub legacy: Expect,
    pub candidate: Expect,
}

#[derive(Debug, Clone, Default)]
pub struct Expect {
    pub ending: Option<Ending>,
}

impl Expectations {
    pub(super) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, &KEYS)?;
        let both = Expect::read(&fields)?;
        let side = |name| {
            let own = fields.read(name, |node, what| Expect::read(&Fields::of(node, what, &KEYS[2..])?))?;
            Ok::<_, Diagnostic>(Expect {
                ending: own.and_then(|own| own.ending).or_else(|| both.ending.clone()),
            })
        };
        Ok(Self { legacy: side("legacy")?, candidate: side("candidate")? })
    }
}

impl Expect {
    fn read(fields: &Fields<'_>) -> Result<Self, Diagnostic> {
        Ok(Self { ending: fields.read("exit_code", ending)? })
    }
}

fn ending(node: &Node, what: &str) -> Result<Ending, Diagnostic> {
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
