//! `parity diff` on two texts, for the modules that test comparing.

use crate::project::{Project, Run, describe};

/// A format, and a YAML list of rules.
#[derive(Clone, Copy)]
pub(crate) struct CompareOptions<'a>(pub(crate) &'a str, pub(crate) &'a str);

impl CompareOptions<'_> {
    pub(crate) fn diff(self, legacy: impl AsRef<[u8]>, candidate: impl AsRef<[u8]>) -> Run {
        self.diff_with(&[], legacy, candidate)
    }

    pub(crate) fn diff_with(
        self,
        flags: &[&str],
        legacy: impl AsRef<[u8]>,
        candidate: impl AsRef<[u8]>,
    ) -> Run {
        let project = Project::empty().file("l", legacy).file("c", candidate).file("rules.yaml", self.1);
        project.json(&[&["diff", "l", "c", "--as", self.0, "--rules", "rules.yaml"], flags].concat())
    }

    #[track_caller]
    pub(crate) fn equal(self, legacy: &str, candidate: &str) -> Run {
        let run = self.diff(legacy, candidate).exits(0);
        assert_eq!(run.report["differences"], serde_json::json!([]));
        run
    }

    /// Each expected difference is `PATH KIND: LEGACY | CANDIDATE`.
    #[track_caller]
    pub(crate) fn differ(self, legacy: &str, candidate: &str, expected: &[&str]) -> Run {
        let run = self.diff(legacy, candidate).exits(1);
        let found = describe(&run.report["differences"]);
        assert_eq!(found.iter().map(|line| &line["l ".len()..]).collect::<Vec<_>>(), expected);
        run
    }
}

impl Project {
    /// Runs a command with `--json`, and takes what it prints for the report.
    pub(crate) fn json(&self, arguments: &[&str]) -> Run {
        let run = self.finish(self.command(arguments).arg("--json"));
        Run { report: serde_json::from_str(&run.stdout).unwrap_or_default(), ..run }
    }
}
