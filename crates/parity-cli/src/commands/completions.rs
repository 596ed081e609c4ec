//! `parity completions`.

use clap_complete::Shell;
use parity_app::CommandStatus;
use parity_app::Failure;

use crate::terminal::print_file;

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

pub(crate) fn completions(
    arguments: &CompletionsArgs,
    mut command: clap::Command,
) -> Result<CommandStatus, Failure> {
    // The generator panics when it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "parity", &mut script);
    print_file(&script)
}
