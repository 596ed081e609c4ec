//! The Common Test Report Format: one JSON document. Early reporters do not write its `reportFormat`.

use parity_report::{TestResult, TestStatus};
use serde::Deserialize;
use serde_json::Value;

use super::{NOT_RUN, TestReport, dotnet};

/// The tools that put a test's groups before its title.
const JOIN_TITLES: [&str; 5] = ["jest", "vitest", "mocha", "jasmine", "cypress"];
const OF_DOTNET: [&str; 4] = ["xunit", "nunit", "mstest", "dotnet"];

#[derive(Deserialize)]
struct Document {
    results: Results,
}

#[derive(Deserialize)]
struct Results {
    #[serde(default)]
    tool: Value,
    #[serde(default)]
    summary: Value,
    tests: Vec<Test>,
}

/// Reporters disagree on the types of the optional fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    name: String,
    status: Status,
    #[serde(flatten)]
    more: Value,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Failed,
    Skipped,
    Pending,
    Other,
}

pub(super) fn parse(text: &str) -> Result<TestReport, String> {
    let Document { results: Results { tool, summary, tests } } =
        serde_json::from_str(text).map_err(|error| match error.is_eof() {
            true => format!("is cut short at line {}", error.line()),
            false => format!("is not CTRF ({error}); {}", super::foreign::WAY_OUT),
        })?;
    let tool = tool["name"].as_str().unwrap_or_default().to_lowercase();
    let mut report = TestReport {
        tests: tests.iter().map(|test| test.result(&tool)).collect(),
        incomplete: tests.iter().find_map(Test::flaw),
    };
    let claimed = |key: &str| summary[key].as_u64().unwrap_or(0) as usize;
    // xUnit.net counts a fixture's errors as `other`, and lists no test for them.
    let others = tests.iter().filter(|test| test.status == Status::Other).count();
    let failures = claimed("failed").saturating_add(claimed("other").saturating_sub(others));
    report.check_totals((claimed("tests"), tests.len()), failures);
    if never_stopped(&summary) {
        report.incomplete.get_or_insert("is cut short: the run never ends".to_owned());
    }
    Ok(report)
}

fn never_stopped(timed: &Value) -> bool {
    timed["stop"] == 0 && timed["start"].as_f64().is_some_and(|start| start > 0.0)
}

impl Test {
    fn text(&self, key: &str) -> &str {
        self.more[key].as_str().unwrap_or_default()
    }

    /// pytest reports the test that an interruption stopped as passed.
    fn is_unfinished(&self) -> bool {
        self.status == Status::Passed && never_stopped(&self.more)
    }

    fn flaw(&self) -> Option<String> {
        let is_known_skip = || NOT_RUN.iter().any(|word| self.text("rawStatus").eq_ignore_ascii_case(word));
        match self.status {
            _ if self.is_unfinished() => Some(format!("is cut short: `{}` never ends", self.name)),
            // It may stand for a timeout or a crash.
            Status::Other if !is_known_skip() => {
                Some(format!("gives `{}` the status `other`, which is neither a pass nor a skip", self.name))
            }
            _ => None,
        }
    }

    fn result(&self, tool: &str) -> TestResult {
        let status = match self.status {
            Status::Passed if !self.is_unfinished() => TestStatus::Passed,
            Status::Failed => TestStatus::Failed,
            _ => TestStatus::Skipped,
        };
        let mut tries = self.more["retryAttempts"].as_array().into_iter().flatten();
        let failed_try = tries.find(|attempt| attempt["status"] == "failed");
        let flaky = status == TestStatus::Passed && (self.more["flaky"] == true || failed_try.is_some());
        let told = if status == TestStatus::Passed { failed_try } else { Some(&self.more) };
        let notes = told.into_iter().flat_map(|it| [&it["message"], &it["trace"]]).filter_map(Value::as_str);
        TestResult {
            status,
            flaky,
            message: notes.collect::<Vec<_>>().join("\n"),
            file: self.text("filePath").to_owned(),
            line: self.more["line"].as_u64().map(|line| line as usize),
            ..self.named(tool)
        }
    }

    fn named(&self, tool: &str) -> TestResult {
        let (name, is_one_of) = (self.name.trim(), |tools: &[&str]| tools.iter().any(|it| tool.contains(it)));
        let suites: Vec<_> = match &self.more["suite"] {
            Value::Array(suites) => suites.iter().filter_map(Value::as_str).collect(),
            joined => joined.as_str().into_iter().flat_map(|joined| joined.split(" > ")).collect(),
        };
        let test = if is_one_of(&OF_DOTNET) {
            let [class, method] = ["type", "method"].map(|key| self.more["extra"][key].as_str());
            dotnet::named(class.unwrap_or_default(), name, method.unwrap_or_default())
        } else {
            let title = if is_one_of(&JOIN_TITLES) { title(name, &suites) } else { None };
            TestResult {
                name: name.to_owned(),
                alias: title.unwrap_or_default().to_owned(),
                ..TestResult::default()
            }
        };
        TestResult {
            suites: suites.into_iter().filter(|it| !it.is_empty()).map(str::to_owned).collect(),
            ..test
        }
    }
}

/// What follows the groups in a full title. The first of the suites may be the file, which the title lacks.
fn title<'a>(full: &'a str, suites: &[&str]) -> Option<&'a str> {
    let after = |rest: &'a str, group: &&str| {
        let rest = rest.strip_prefix(group)?;
        rest.strip_prefix(" > ").or_else(|| rest.strip_prefix(' '))
    };
    (0..suites.len().min(2)).find_map(|first| suites[first..].iter().try_fold(full, after))
}
