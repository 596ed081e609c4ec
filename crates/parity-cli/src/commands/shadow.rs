//! `parity shadow`. It ends as the serving side did, and adds nothing to its output.

use std::convert::Infallible;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, FromArgMatches};
use parity_app::Failure;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity shadow --config /etc/app/parity.yaml -- \"$@\"
  PARITY_SHADOW_FORCE=1 parity shadow -- report --month 3 </dev/null >out 2>err

Variables:
  PARITY_SHADOW_SAMPLE_RATE  the share of calls that are sampled [default: 0.1]
  PARITY_SHADOW_FORCE=1      sample every call
  PARITY_SHADOW_SERVE        the side that serves: legacy or candidate
  PARITY_SHADOW_LOG          the path of the log
  PARITY_SHADOW_LABEL        the label under which the monitor counts this call";

#[derive(Debug, Args)]
pub(crate) struct ShadowArgs {
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Run the shadowing side without confinement, so that what it writes and sends happens a second time.
    #[arg(long)]
    allow_side_effects: bool,
    /// The arguments of the call.
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

impl ShadowArgs {
    /// Spares each call in production the building of every other command's parser. Help and mistakes give `None`.
    pub(crate) fn of_this_call() -> Option<Self> {
        let mut words = std::env::args_os().skip(1).peekable();
        words.peek().filter(|word| *word == "shadow")?;
        let matches = Self::augment_args(clap::Command::new("shadow")).try_get_matches_from(words).ok()?;
        Self::from_arg_matches(&matches).ok()
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn shadow(_: ShadowArgs) -> Result<Infallible, Failure> {
    Err(parity_files::Diagnostic::new("shadow mode needs Linux, where the second side can be confined")
        .into())
}

#[cfg(target_os = "linux")]
#[expect(clippy::exit, reason = "the code is the program's, and none of parity's own")]
pub(crate) fn shadow(arguments: ShadowArgs) -> Result<Infallible, Failure> {
    use std::io::Write;
    use std::os::unix::process::ExitStatusExt;

    use parity_config::project;
    use parity_files::files::describe;
    use parity_production::shadow::{self, Call, Served};

    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let call = Call {
        serving_config: project::load_serving_config(arguments.config.as_deref(), &variable)?,
        arguments: arguments.arguments,
        allows_side_effects: arguments.allow_side_effects,
    };
    let code = match shadow::serve(&call) {
        Ok(Served { status, lost_output: Some((error, mut stderr)) }) => {
            let _ = writeln!(stderr, "write error: {}", describe(&error));
            status.code().filter(|code| *code != 0).unwrap_or(1)
        }
        Ok(Served { status, .. }) => {
            status.signal().into_iter().for_each(shadow::die_of);
            shadow::shell_code(status).into()
        }
        Err(error) => {
            let side = call.serving_config.serving.serve;
            let _ = writeln!(std::io::stderr(), "parity: {side} could not be started: {}", describe(&error));
            shadow::start_failure_code(&error).into()
        }
    };
    std::process::exit(code)
}
