//! `parity completions`.

use std::io::{self, Write};

use clap_complete::Shell;
use parity_files::{Diagnostic, files};

use crate::exit::Exit;
use crate::failure::Failure;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity completions bash >~/.local/share/bash-completion/completions/parity
  parity completions zsh >~/.zfunc/_parity
  parity completions fish >~/.config/fish/completions/parity.fish";

#[derive(Debug, clap::Args)]
pub(crate) struct CompletionsArgs {
    /// The shell that will read the script.
    shell: Shell,
}

pub(crate) fn completions(arguments: &CompletionsArgs, mut command: clap::Command) -> Result<Exit, Failure> {
    // The generator panics when it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "parity", &mut script);
    print(&script)
}

/// Prints a file that the user will save. A reader that has had enough is no fault.
pub(crate) fn print(content: &[u8]) -> Result<Exit, Failure> {
    let mut stdout = io::stdout();
    match stdout.write_all(content).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(format!("cannot write the output: {}", files::describe(&error))).into())
        }
        _ => Ok(Exit::Pass),
    }
}
