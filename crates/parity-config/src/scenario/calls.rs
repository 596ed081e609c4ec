//! `calls`: makes a case of each line of a file. One process of each side answers them all.

use std::collections::HashMap;
use std::sync::Arc;

use parity_files::Diagnostic;
use parity_report::Which;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::data_file::{DataFile, label_of, parse_json};
use super::{Case, InputContent, Source};

/// A case's place among the calls of its file. Its own line is also its `stdin`.
#[derive(Debug, Clone)]
pub struct Call {
    /// Each with its line break. The cases that share a process share this very list.
    pub lines: Arc<[String]>,
    pub index: usize,
}

impl Call {
    /// The last call also answers for the files, and for all else that is known only once the process has ended.
    pub fn is_last(&self) -> bool {
        self.index + 1 == self.lines.len()
    }
}

impl Case {
    /// Whether both are calls that go to the same process.
    pub fn shares_process_with(&self, other: &Self) -> bool {
        matches!((&self.call, &other.call), (Some(one), Some(other)) if Arc::ptr_eq(&one.lines, &other.lines))
    }
}

/// Gives each of `cases` once for each call. `key` has the fields that name a call.
pub(super) fn expand(cases: &[Case], file: &DataFile, key: &[String]) -> Result<Vec<Case>, Diagnostic> {
    cases.iter().try_for_each(check)?;
    let labels = labels(file, key)?;
    if cases.len() * labels.len() > super::data_file::MAX_CASES {
        return Err(Diagnostic::new("`each` and `calls` together expand to more cases than the limit")
            .help("split the case"));
    }
    let mut expanded = Vec::with_capacity(cases.len() * labels.len());
    for written in cases {
        let lines: Arc<[String]> = file.lines().map(|(_, line)| [line, "\n"].concat()).collect();
        for (index, (_, label)) in labels.iter().enumerate() {
            let mut case = Case { call: Some(Call { lines: Arc::clone(&lines), index }), ..written.clone() };
            case.runs[0].stdin = InputContent::Text(lines[index].clone());
            case.add_label(label);
            expanded.push(case);
        }
    }
    Ok(expanded)
}

/// Each with the number of its line.
fn labels(file: &DataFile, key: &[String]) -> Result<Vec<(usize, String)>, Diagnostic> {
    let mut times: HashMap<&str, usize> = HashMap::new();
    let mut labels = Vec::new();
    for (number, line) in file.lines() {
        let label = if key.is_empty() {
            // A library that keeps state may answer the same call in another way.
            parse_json(line).map(|IgnoredAny| {
                match times.entry(line).and_modify(|it| *it += 1).or_insert(1) {
                    1 => label_of(line),
                    time => format!("{} #{time}", label_of(line)),
                }
            })
        } else {
            parse_json(line).and_then(|call| key_of(&call, key))
        };
        labels.push((number, label.map_err(|error| error.on_line(number).in_file(&file.path))?));
    }
    let fix = "`key` must tell the calls apart; list more fields in it, or leave it out";
    file.check(labels.iter().map(|(number, label)| (*number, &**label)), fix)?;
    Ok(labels)
}

fn key_of(call: &Value, key: &[String]) -> Result<String, Diagnostic> {
    let part = |field: &String| {
        let nested = || {
            field.trim_start_matches("$.").split('.').try_fold(call, |value, name| {
                value.get(name).or_else(|| value.get(name.parse::<usize>().ok()?))
            })
        };
        match call.get(field).or_else(nested) {
            Some(Value::String(text)) => Ok(text.clone()),
            Some(value) => Ok(value.to_string()),
            None => Err(Diagnostic::new(format!("this call has no `{field}`, which is the case's `key`"))
                .help("add it to the call, or correct `key`")),
        }
    };
    Ok(label_of(&key.iter().map(part).collect::<Result<Vec<_>, _>>()?.join(", ")))
}

/// Refuses what has no meaning for one call among many.
fn check(case: &Case) -> Result<(), Diagnostic> {
    let run = &case.runs[0];
    let on_a_side = |holds: &dyn Fn(Which) -> bool| Which::BOTH.into_iter().any(holds);
    let is_measured = |source| on_a_side(&|which| case.measures(&source, which));
    let own_case = "give that a case of its own, without `calls`";
    let conflicts = [
        (!run.stdin.is_empty(), "`stdin`", "remove it, since the calls are the input"),
        (case.runs.len() > 1, "several `runs`", own_case),
        (run.terminal.is_some() || !run.cues.is_empty(), "a `terminal` or `during`", own_case),
        (is_measured(Source::WALL_TIME) || is_measured(Source::PEAK_MEMORY), "a measurement", own_case),
        (
            on_a_side(&|which| case.named_files(which).next().is_some()),
            "a path under `compare`, `observe` or `expect`",
            "the target `files` compares them all after the last call, and `adjust` gives a path its rules",
        ),
        (
            case.only.is_none() && case.targets.iter().all(|target| target.source != Source::STDOUT),
            "targets that leave out the replies",
            "compare `stdout`",
        ),
    ];
    match conflicts.into_iter().find(|(holds, ..)| *holds) {
        Some((_, what, fix)) => {
            Err(Diagnostic::new(format!("a case with `calls` cannot have {what}")).help(fix))
        }
        None => Ok(()),
    }
}
