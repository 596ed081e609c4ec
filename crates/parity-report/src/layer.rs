//! What a report says about layers, their steps and their tests.

use serde::{Deserialize, Serialize};

use super::{CaseTally, CodeCoverage, Exploration, Figure, SourceLine, is_default};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LayerReport {
    pub name: String,
    pub status: LayerStatus,
    /// The sentence that this layer proves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    /// The programs and the variables that it needs, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// Why the layer did not pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Wall time.
    #[serde(default)]
    pub duration_ms: u64,
    /// The tests in the reports that its steps named.
    #[serde(default)]
    pub tests: TestCounts,
    /// Present on a layer with scenarios.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<CaseTally>,
    #[serde(default)]
    pub steps: Vec<StepReport>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum LayerStatus {
    Passed,
    Failed,
    Skipped,
    #[default]
    #[serde(other)]
    Error,
}

impl LayerStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
            Self::Error => "error",
        }
    }

    /// Whether this result keeps what comes after it from running.
    pub fn stops_the_run(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }
}

/// A step of a layer, its `needs`, or something that a side does once, such as its `build`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct StepReport {
    pub name: String,
    pub status: LayerStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// Why the step did not pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default)]
    pub duration_ms: u64,
    /// The end of what a step that did not pass printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// The command that runs this step's layer again.
    #[serde(default)]
    pub reproduce: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLine>,
    /// Whether it names test reports.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reads_reports: bool,
    /// Whether it belongs to a side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub of_a_side: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<TestResult>,
    /// What it reported or was measured at. A name is repeated where shards differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    /// Present when the step is a layer's `explore`, and has run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exploration: Option<Box<Exploration>>,
    /// Present when the step is a layer's `coverage`, and has run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code_coverage: Option<Box<CodeCoverage>>,
}

impl StepReport {
    /// Whether it is a side's `after`.
    pub fn is_after(&self) -> bool {
        self.of_a_side && self.name.starts_with("after ")
    }

    /// The same step, had it not run.
    #[must_use]
    pub fn skipped(&self, reason: &str) -> Self {
        let (status, reason) = (LayerStatus::Skipped, Some(reason.to_owned()));
        let (output, tests, figures, exploration, code_coverage) = Default::default();
        Self {
            status,
            reason,
            duration_ms: 0,
            output,
            tests,
            figures,
            exploration,
            code_coverage,
            ..self.clone()
        }
    }
}

/// One test from a runner's report.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestResult {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub classname: String,
    pub name: String,
    /// A second name by which rows find it: the method of a .NET test, or a title without its groups.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub alias: String,
    pub status: TestStatus,
    /// The runner's message for a failure or a skip.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// Whether it passed only on a retry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flaky: bool,
    /// The suites or tests that enclose it, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suites: Vec<String>,
    /// The file that defines it, as the runner names it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Where it failed, or else where a failed test is defined. The file is as the runner names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_at: Option<SourceLine>,
    /// Its TAP subtests at every depth. Rows can name them, but they are not counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtests: Vec<TestResult>,
}

impl TestResult {
    pub fn with_subtests(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.subtests)
    }

    /// Its status, or `flaky`.
    pub fn outcome(&self) -> &'static str {
        if self.flaky { "flaky" } else { self.status.as_str() }
    }

    /// Its id, and where it failed.
    pub fn id_and_place(&self) -> String {
        self.failed_at.as_ref().map_or_else(|| self.id(), |place| format!("{} ({place})", self.id()))
    }

    /// The name under which people see this test.
    pub fn id(&self) -> String {
        if self.classname.is_empty() || self.classname == self.name {
            self.name.clone()
        } else {
            format!("{}::{}", self.classname, self.name)
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum TestStatus {
    Passed,
    Failed,
    #[default]
    #[serde(other)]
    Skipped,
}

impl TestStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestCounts {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl TestCounts {
    pub fn of<'a>(tests: impl IntoIterator<Item = &'a TestResult>) -> Self {
        let mut counts = Self::default();
        for test in tests {
            match test.status {
                TestStatus::Passed => counts.passed += 1,
                TestStatus::Failed => counts.failed += 1,
                TestStatus::Skipped => counts.skipped += 1,
            }
        }
        counts
    }

    pub fn total(&self) -> usize {
        self.passed.saturating_add(self.failed).saturating_add(self.skipped)
    }
}
