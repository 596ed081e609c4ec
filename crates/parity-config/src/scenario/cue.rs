//! What happens to a program while it runs: keys, signals and commands, each at its moment.

use std::fmt;
use std::time::Duration;

use parity_files::{Diagnostic, suggest};

use crate::keys::{Form, YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

const KEYS: &[YamlKey] = &[
    key("wait_for", form::text, "Text that the program must print first, on either stream."),
    key("after", form::duration, "How long to wait before the action, after any `wait_for`."),
    key(
        "keys",
        form::text,
        "An action that types on the program's terminal. In double quotes, `\\r` is Enter, `\\x03` is \
         Ctrl-C and `\\x04` is Ctrl-D.",
    )
    .one_of(),
    key(
        "signal",
        form::text,
        "An action that sends `HUP`, `INT`, `QUIT`, `KILL`, `USR1`, `USR2`, `PIPE`, `ALRM`, `TERM`, `WINCH` \
         or `ABRT` to the program, or to a whole pipeline. Dying of that signal is not a crash.",
    )
    .one_of(),
    key(
        "run",
        form::texts,
        "An action that runs a bash script in the sandbox root, unconfined. `PROGRAM_PID` holds the \
         program's process id.",
    )
    .one_of(),
];
const TERMINAL_KEYS: &[YamlKey] = &[
    key("columns", form::whole, "The terminal's width. The default is 80."),
    key("rows", form::whole, "The terminal's height. The default is 24."),
];

/// The signals that a case may send. One that stops a program could only end in a timeout.
const SIGNALS: [&str; 11] =
    ["HUP", "INT", "QUIT", "KILL", "USR1", "USR2", "PIPE", "ALRM", "TERM", "WINCH", "ABRT"];

#[derive(Debug, Clone)]
pub struct Cue {
    /// Text that the program must print first, on either stream, after what the last cue waited for.
    pub output: Option<String>,
    /// How long to wait after that.
    pub delay: Option<Duration>,
    pub action: Action,
}

#[derive(Debug, Clone)]
pub enum Action {
    Keys(String),
    /// Its name without `SIG`.
    Signal(&'static str),
    Run(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Terminal {
    pub columns: u16,
    pub rows: u16,
}

impl Cue {
    pub(super) fn list_form() -> Form {
        form::one_or_list(form::named("cue", form::map(KEYS)))
    }

    pub(super) fn read_list(node: &Node) -> Result<Vec<Self>, Diagnostic> {
        node.one_or_many().iter().map(Self::read).collect()
    }

    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, "a cue", KEYS)?;
        let actions = [
            fields.read("keys", filled_text)?.map(Action::Keys),
            fields.read("signal", signal)?.map(Action::Signal),
            fields.read("run", values::filled_script)?.map(Action::Run),
        ];
        let mut actions = actions.into_iter().flatten();
        let (Some(action), None) = (actions.next(), actions.next()) else {
            return Err(node
                .error("each item of `during` must have exactly one action")
                .help("give it one of `keys`, `signal` and `run`"));
        };
        Ok(Self {
            output: fields.read("wait_for", filled_text)?,
            delay: fields.read("after", values::duration)?,
            action,
        })
    }
}

/// Blanks count here: a key or a prompt may be nothing else.
fn filled_text(node: &Node, what: &str) -> Result<String, Diagnostic> {
    match node.text(what)? {
        "" => Err(node.error(format!("{what} is empty")).help("give it a value, or remove it")),
        text => Ok(text.to_owned()),
    }
}

fn signal(node: &Node, what: &str) -> Result<&'static str, Diagnostic> {
    let written = node.text(what)?.to_ascii_uppercase();
    let name = written.trim_start_matches("SIG");
    let unknown = || {
        node.error(format!("`{written}` is not a signal that a case can send")).help(suggest(name, &SIGNALS))
    };
    SIGNALS.into_iter().find(|known| *known == name).ok_or_else(unknown)
}

impl fmt::Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.action {
            Action::Keys(keys) => write!(f, "type {keys:?}")?,
            Action::Signal(name) => write!(f, "send {name}")?,
            Action::Run(script) => write!(f, "run {:?}", script.trim())?,
        }
        self.delay.iter().try_for_each(|delay| write!(f, " after {delay:?}"))?;
        self.output.iter().try_for_each(|output| write!(f, " on {output:?}"))
    }
}

impl Terminal {
    pub const USUAL: Self = Self { columns: 80, rows: 24 };

    pub(super) fn form() -> Form {
        form::named("terminal", form::either([form::flag(), form::map(TERMINAL_KEYS)]))
    }

    /// A flag, or a size.
    pub(super) fn read(node: &Node, what: &str) -> Result<Option<Self>, Diagnostic> {
        if node.as_map().is_none() {
            return Ok(node.flag(what)?.then_some(Self::USUAL));
        }
        let fields = Fields::of(node, what, TERMINAL_KEYS)?;
        let number = |node: &Node, what: &str| {
            let number = node.text(what)?.parse().ok().filter(|number| *number > 0);
            number.ok_or_else(|| {
                node.error(format!("{what} must be a number from 1 to 65535")).help("write one such as `80`")
            })
        };
        Ok(Some(Self {
            columns: fields.read("columns", number)?.unwrap_or(Self::USUAL.columns),
            rows: fields.read("rows", number)?.unwrap_or(Self::USUAL.rows),
        }))
    }
}
