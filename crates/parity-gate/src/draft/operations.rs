//! The operations of a server's API description.

use std::collections::HashSet;

use parity_config::inventory::NewRow;
use parity_config::openapi::{self, Operation};
use parity_config::project::Project;
use parity_config::scenario::http::Value;
use parity_report::Which;

use super::row;

pub fn from_operations(operations: &[Operation]) -> Vec<NewRow> {
    let of_operation = |operation: &Operation| {
        let Operation { method, path, summary, tag, file, .. } = operation;
        let about = if summary.is_empty() { String::new() } else { format!(": {summary}") };
        let description = format!("The operation `{}`{about}", operation.name());
        let row = row("operation", &format!("{method}:{path}"), tag.as_deref().unwrap_or("api"), description);
        NewRow { source_ref: file.clone(), ..row }
    };
    operations.iter().map(of_operation).collect()
}

/// Those to which no case sends a request. A case for one side alone compares nothing, and does not count.
pub fn unreached_operations(project: &Project) -> Vec<&Operation> {
    let runs = project.all_cases().filter(|case| case.is_two_sided()).flat_map(|case| &case.runs);
    let mut sent = HashSet::new();
    for run in runs {
        let value_of = &mut |name: &str| run.sides[Which::Legacy].env.get(name).map(|it| Value::of_text(it));
        sent.extend(run.requests().map(|request| (request.method, request.filled(value_of).path)));
    }
    let reached = sent.iter().filter_map(|(method, path)| openapi::find(project.operations(), method, path));
    let reached: HashSet<_> = reached.map(Operation::name).collect();
    project.operations().iter().filter(|operation| !reached.contains(&operation.name())).collect()
}
