//! Compares all that a command printed with a file in `snapshots/`.

use std::fs;
use std::path::Path;

use crate::project::{Project, Run};

impl Project {
    /// Asserts all that `parity` prints for these arguments. With `UPDATE_SNAPSHOTS` set, stores it first.
    #[track_caller]
    pub(super) fn prints(&self, arguments: &[&str], snapshot: &str) {
        let Run { code, stdout, stderr, .. } = self.finish(&mut self.command(arguments));
        let streams =
            [("stdout", stdout), ("stderr", stderr)].into_iter().filter(|(_, text)| !text.is_empty());
        let streams: String = streams.map(|(name, text)| format!("--- {name}\n{text}")).collect();
        let printed = format!("$ parity {}\n--- exit code {}\n{streams}", arguments.join(" "), code.unwrap());
        let printed: String = printed
            .lines()
            .filter(|line| !is_about_slowness(line))
            .map(|line| self.masked(line) + "\n")
            .collect();

        let file =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cli/wording/snapshots/{snapshot}.txt"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&file, &printed).unwrap();
        }
        let stored = fs::read_to_string(&file).unwrap_or_default();
        assert!(
            printed == stored,
            "{printed}\nis not\n\n{stored}\nIf that is meant, set UPDATE_SNAPSHOTS=1."
        );
    }

    /// Masks what depends on the clock, the kernel, the machine or the temporary folder.
    fn masked(&self, line: &str) -> String {
        let line = line.trim_end().replace(self.root().to_str().unwrap(), "<project>");
        if line.starts_with("  confined ") {
            return "  confined <what the kernel can guard>".to_owned();
        }
        if let Some(label) = ["      time ", "    memory "].into_iter().find(|label| line.starts_with(label))
        {
            return format!("{label}<against legacy's>");
        }
        if let Some((before, _)) = line.split_once(", after ").filter(|_| line.starts_with("     ended ")) {
            return format!("{before}, after <time>");
        }
        if line.starts_with("  export ") && line.contains(" TMPDIR=") {
            return "  export <HOME, TMPDIR, and where this machine's toolchains are>".to_owned();
        }
        let Some((before, after)) = line.split_once("s] ") else { return line };
        match before.split_once('[') {
            Some((label, _)) => format!("{label}[ <time>] {after}"),
            None => line,
        }
    }
}

/// A busy machine can make any case slow.
fn is_about_slowness(line: &str) -> bool {
    line.starts_with("      slow ")
        || line.starts_with("           t/") && line.contains(" against legacy's ")
}
