//! A case with its defaults applied.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parity_diff::Identity;
use parity_report::{SourceLine, Which};

use super::cue::Action;
use super::http::HttpStep;
use super::{Call, CaseOptions, Expect, Placed, Run, Source, Target};
use crate::Database;
use crate::conditions::Conditions;

#[derive(Debug, Clone, Default)]
pub struct Case {
    pub id: String,
    pub name: String,
    /// The name as it was written, when `each` or `calls` made this case.
    pub family: Option<String>,
    /// Present when `calls` made it.
    pub call: Option<Call>,
    pub description: Option<String>,
    /// The ids of the inventory's and the corrections' rows that it is evidence for.
    pub proves: Vec<String>,
    pub source: SourceLine,
    /// At least one.
    pub runs: Vec<Run>,
    pub timeout: Duration,
    pub files: Vec<Placed>,
    pub databases: Arc<[Database]>,
    pub setup: Option<String>,
    pub teardown: Option<String>,
    /// Relative to the sandbox root, and inside it.
    pub cwd: PathBuf,
    pub targets: Vec<Target>,
    /// What is shown side by side, and never compared.
    pub observe: Vec<Source>,
    pub known_gap: Option<String>,
    pub known_gap_upkeep: parity_report::Ownership,
    /// The one side on which it runs.
    pub only: Option<Which>,
    /// Why a side cannot run it.
    pub unsupported: [Option<String>; 2],
    pub conditions: Conditions,
    pub options: CaseOptions,
    /// As written, its keys that are declared neither `checked` nor `harmless`.
    pub unchecked: Vec<String>,
}

impl Case {
    pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

    /// Whether it runs on both sides, so that what legacy does in it is compared.
    pub fn is_two_sided(&self) -> bool {
        Which::BOTH.into_iter().all(|which| self.runs_on(which))
    }

    /// All that it compares or observes.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.targets.iter().map(|target| &target.source).chain(&self.observe)
    }

    /// What a report calls a target of one run.
    pub fn target_name(&self, source: &Source, run: usize) -> String {
        if self.runs.len() > 1 && source.is_of_a_run() {
            format!("{source}#{}", run + 1)
        } else {
            source.to_string()
        }
    }

    /// Whether `cross` made it.
    pub fn is_crossed(&self) -> bool {
        self.runs.iter().any(|run| run.is_always_legacy)
    }

    pub fn has_http(&self) -> bool {
        self.runs.iter().any(Run::is_http)
    }

    /// Whether every file that a side changes is its output. A server's are its own, unless the case compares them.
    pub fn has_output_files(&self) -> bool {
        !self.has_http()
            || self.sources().any(|source| matches!(*source, Source::OtherFiles | Source::EFFECTS))
    }

    pub fn expectations(&self, which: Which) -> impl Iterator<Item = &Expect> {
        self.runs.iter().map(move |run| &run.expect[which])
    }

    pub fn runs_on(&self, which: Which) -> bool {
        self.only.is_none_or(|only| only == which) && self.unsupported.iter().all(Option::is_none)
    }

    /// Whether some run starts the side's own command, and not one that the case gives.
    pub fn uses_command_of(&self, which: Which) -> bool {
        self.runs_on(which) && self.runs.iter().any(|run| run.sides[which].command.is_none())
    }

    /// What `--case` and an inventory row may call it.
    pub fn names(&self) -> Vec<String> {
        parity_report::case_names(&self.id, &self.name, self.family.as_deref())
    }

    /// The id that selects all the cases that were written as one with it.
    pub fn written_id(&self) -> Option<String> {
        Some([self.id.strip_suffix(&self.name)?, self.family.as_ref()?].concat())
    }

    /// Makes it one of several cases that were written as one.
    pub(super) fn add_label(&mut self, label: &str) {
        self.family.get_or_insert_with(|| self.name.clone());
        let mut suffix = String::from("[");
        for next in label.chars().chain([']']) {
            if next.is_control() { suffix.extend(next.escape_default()) } else { suffix.push(next) }
        }
        self.name += &suffix;
        self.id += &suffix;
    }

    /// Whether the case reads this measurement of a side.
    pub fn measures(&self, source: &Source, which: Which) -> bool {
        let is_bounded = |expect: &Expect| {
            if *source == Source::WALL_TIME {
                expect.wall_time.is_some()
            } else {
                expect.peak_memory.is_some()
            }
        };
        self.sources().any(|named| named == source) || self.expectations(which).any(is_bounded)
    }

    /// The paths whose state the case names, whether or not a side changes them.
    pub fn named_files(&self, which: Which) -> impl Iterator<Item = &super::Files> {
        self.sources().filter_map(Source::files).chain(self.expectations(which).flat_map(Expect::files))
    }

    /// Changes when anything changes that bears on what legacy is given or what is captured of it.
    ///
    /// Frozen results store this, so a field that a case does not use must add nothing to it. Rules
    /// are no part of it, since captures are stored before them.
    pub fn fingerprint(&self) -> Identity {
        let mut print = Fingerprint::default();
        for run in &self.runs {
            let side = &run.sides[Which::Legacy];
            print.add("run", [""]);
            print.add("command", side.command.iter().flatten());
            print.add("argv", &side.argv);
            print.add("env", side.env.iter().flat_map(|(name, value)| [name, value]));
            print.add("stdin", (!run.stdin.is_empty()).then(|| run.stdin.identity()));
            print.add("pipeline", &run.pipeline);
            print.add("terminal", run.terminal.map(|size| format!("{}x{}", size.columns, size.rows)));
            print.add("http", run.http.iter().map(HttpStep::identity));
            print.add("run setup", &run.setup);
            for cue in &run.cues {
                print.add("wait_for", &cue.output);
                print.add("after", cue.delay.map(|delay| delay.as_micros().to_string()));
                match &cue.action {
                    Action::Keys(keys) => print.add("keys", [keys]),
                    Action::Signal(name) => print.add("signal", [name]),
                    Action::Run(script) => print.add("script", [script]),
                }
            }
        }
        print.add("files", self.files.iter().map(Placed::identity));
        print.add("databases", self.databases.iter().map(Database::identity));
        print.add("setup", &self.setup);
        print.add("cwd", Some(self.cwd.as_os_str().as_encoded_bytes()).filter(|cwd| !cwd.is_empty()));
        print.add("allow", self.options.allow.phrases());
        print.add(
            "replies",
            self.options.scripts.iter().map(|(service, script)| script.identity().and(service)),
        );
        print.add("unchecked", &self.unchecked);
        let measured = [Source::WALL_TIME, Source::PEAK_MEMORY]
            .into_iter()
            .filter(|source| self.measures(source, Which::Legacy));
        let mut captured: Vec<_> =
            self.sources().cloned().chain(measured).map(|source| source.to_string()).collect();
        captured.extend(self.named_files(Which::Legacy).map(|files| format!("fs:{}", files.path.display())));
        captured.sort();
        captured.dedup();
        print.add("captured", captured);
        print.0
    }

    /// Of all that either side is given, and not of what is compared or expected. Waivers store it.
    pub fn input_identity(&self) -> Identity {
        Identity::of(Which::BOTH.map(|which| {
            let mut bare = Self { targets: Vec::new(), observe: Vec::new(), ..self.clone() };
            for run in &mut bare.runs {
                (run.sides[Which::Legacy], run.expect) = (run.sides[which].clone(), Default::default());
            }
            bare.fingerprint()
        }))
    }
}

#[derive(Default)]
struct Fingerprint(Identity);

impl Fingerprint {
    fn add<P: AsRef<[u8]>>(&mut self, field: &str, parts: impl IntoIterator<Item = P>) {
        let mut parts = parts.into_iter().peekable();
        if parts.peek().is_some() {
            self.0 = self.0.and(field).and(Identity::of(parts));
        }
    }
}
