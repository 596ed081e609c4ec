//! How each side is called in one run.

use parity_files::Diagnostic;
use parity_report::Which;

use crate::keys::{Form, YamlKey, form, key};
use crate::values::{self, Env};
use crate::yaml::Fields;

/// Those that are for both sides.
pub(super) const SHARED_KEYS: &[YamlKey] = &[
    key("argv", || form::list(form::text()), "Arguments that are appended to each side's command.").checked(),
    key("env", form::env, "Variables to add, for the program and for `setup`.").checked(),
];
pub(super) const SIDE_KEYS: &[YamlKey] = &[
    key(
        "legacy",
        side_form,
        "How legacy is called, if [the sides are called \
         differently](running.md#sides-that-are-called-differently).",
    )
    .checked(),
    key("candidate", side_form, "How the candidate is called, if the sides are called differently.")
        .checked(),
    WHOLE_COMMANDS[0],
    WHOLE_COMMANDS[1],
];
const WHOLE_COMMANDS: [YamlKey; 2] = [
    key(
        "python_command",
        form::texts,
        "Legacy's whole command line, in any language. The case's `argv` is not appended.",
    )
    .checked(),
    key(
        "rust_command",
        form::texts,
        "The candidate's whole command line, in any language. The case's `argv` is not appended.",
    )
    .checked(),
];
const KEYS: &[YamlKey] = &[
    key("command", form::texts, "Overrides this side's command."),
    key("argv", || form::list(form::text()), "Overrides the case's `argv` for this side."),
    key("env", form::env, "More variables for this side."),
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    /// Replaces the side's command.
    pub command: Option<Vec<String>>,
    pub argv: Vec<String>,
    pub env: Env,
}

fn side_form() -> Form {
    form::named("invocation", form::map(KEYS))
}

/// What is said of one side overrides what is said of both.
pub(super) fn read(sides: &mut [Invocation; 2], fields: &Fields<'_>) -> Result<(), Diagnostic> {
    for which in Which::BOTH {
        let side = &mut sides[which];
        side.read_arguments(fields)?;
        if let Some(command) = fields.optional(WHOLE_COMMANDS[which].name, values::command)? {
            (side.command, side.argv) = (Some(command), Vec::new());
        }
        fields.optional(which.key(), |node, what| {
            let own = Fields::of(node, what, KEYS)?;
            side.command = own.read("command", values::command)?.or(side.command.take());
            side.read_arguments(&own)
        })?;
    }
    Ok(())
}

impl Invocation {
    /// `argv` replaces, and `env` merges.
    fn read_arguments(&mut self, fields: &Fields<'_>) -> Result<(), Diagnostic> {
        if let Some(argv) = fields.optional("argv", values::words)? {
            self.argv = argv;
        }
        self.env.extend(fields.optional("env", values::env)?.unwrap_or_default());
        Ok(())
    }
}
