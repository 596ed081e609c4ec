//! The repository in which parity lives, which is also the action's name.

/// Its owner and its name, with a `/` between them.
const FULL_NAME: &str = env!("CARGO_PKG_REPOSITORY").split_at("https://github.com/".len()).1;

/// What a workflow writes after `uses:`.
pub(crate) fn action() -> String {
    format!("{FULL_NAME}@v1")
}

/// Without the owner, as a fork has it too.
pub(crate) fn name() -> &'static str {
    FULL_NAME.rsplit('/').next().unwrap_or(FULL_NAME)
}
