//! The command that serves a call, and the call's label.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use parity_runner::environment::{Environment, Roots};
use parity_runner::side::command_words;

use super::Call;

/// It runs in the caller's folder with the caller's variables, and only the side's own `env` over them.
pub(super) fn command(call: &Call, environment: &Environment) -> Command {
    let project = &call.serving_config.project;
    let side = project
        .sides
        .as_ref()
        .map(|sides| sides[call.serving_config.serving.serve].clone())
        .unwrap_or_default();
    let cwd = std::env::current_dir().unwrap_or_default();
    let roots = Roots { sandbox: Some(&cwd), project: Path::new(&project.root) };
    let mut words = command_words(&side.command, roots).into_iter();
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).args(&call.arguments);
    command.envs(side.env.iter().map(|(name, value)| (name, environment.expand_value(value, roots))));
    if let Some(name) = &side.argv0 {
        command.arg0(roots.expand(name));
    }
    command
}

/// Expands `${1}` to an argument, `${--mode}` to an option's value, and any other name to a variable.
pub(super) fn label(template: &str, arguments: &[OsString], environment: &Environment) -> String {
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
    let option = |name: &str| {
        arguments.iter().enumerate().find_map(|(index, argument)| match argument.strip_prefix(name)? {
            "" => arguments.get(index + 1).map(ToString::to_string),
            rest => rest.strip_prefix('=').map(str::to_owned),
        })
    };
    let value = |name: &str| match name.parse::<usize>() {
        Ok(number) => arguments.get(number.checked_sub(1)?).map(ToString::to_string),
        Err(_) if name.starts_with('-') => option(name),
        Err(_) => environment.get(name).map(|value| value.to_string_lossy().into_owned()),
    };
    let mut pieces = template.split("${");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |label, piece| match piece.split_once('}') {
        Some((name, rest)) => label + &value(name).unwrap_or_default() + rest,
        None => label + "${" + piece,
    })
}
