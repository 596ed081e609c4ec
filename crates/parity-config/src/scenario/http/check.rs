//! Refuses a case whose requests do not go with the rest of it.

use std::collections::HashSet;

use parity_files::Diagnostic;
use parity_report::Which;

use crate::scenario::{Case, Run, Source};

pub(in crate::scenario) fn check(case: &Case, has_calls: bool) -> Result<(), Diagnostic> {
    let mut targets = case.targets.iter().map(|target| &target.source);
    match targets.find(|source| !case.runs.iter().any(|run| run.compares(source))) {
        Some(&Source::RESPONSES) => {
            return Err(Diagnostic::new("`compare` names `responses`, but the case has no requests")
                .help("add `http`, or remove that target"));
        }
        Some(source) => {
            return Err(Diagnostic::new(format!("a server's `{source}` is not compared"))
                .help("give this case `compare: [responses]`; `expect` can look at the log"));
        }
        None if !case.has_http() => return Ok(()),
        None => {}
    }
    let is_program = |run: &Run| {
        !run.stdin.is_empty() || run.pipeline.is_some() || run.terminal.is_some() || !run.cues.is_empty()
    };
    if has_calls || case.runs.iter().any(|run| run.is_http() && is_program(run)) {
        return Err(Diagnostic::new(
            "`http` cannot be combined with `stdin`, `pipeline`, `terminal`, `during` or `calls`",
        )
        .help("remove that key, or give it an item of `runs` of its own"));
    }
    let mut saved = HashSet::from(["PORT"]);
    for (run, request) in case.runs.iter().flat_map(|run| run.requests().map(move |request| (run, request))) {
        let is_set = |name: &String| {
            Which::BOTH
                .into_iter()
                .all(|which| !case.runs_on(which) || run.sides[which].env.contains_key(name))
        };
        let is_own = |name: &String| request.save.iter().any(|save| save.name == *name);
        let mut used = request.variables();
        used.extend(request.expect.variables().into_iter().filter(|name| !is_own(name)));
        if let Some(name) = used.iter().find(|name| !saved.contains(name.as_str()) && !is_set(name)) {
            return Err(Diagnostic::new(format!("`${{{name}}}` has no value in `{}`", request.name())).help(
                format!("`save` it in an earlier request, or set it in the case's `env`; for the plain text, write `$${{{name}}}`"),
            ));
        }
        let is_inherited = |name: &&String| {
            run.sides.iter().any(|side| side.env.get(*name).is_some_and(|it| it.contains("${")))
        };
        if let Some(name) = request.expect.variables().iter().find(is_inherited) {
            return Err(Diagnostic::new(format!(
                "`expect` cannot look for `${{{name}}}`, whose value is not in the case"
            ))
            .help("write the text itself; a secret appears in a response as `<secret:NAME>`"));
        }
        saved.extend(request.save.iter().map(|save| save.name.as_str()));
    }
    Ok(())
}
