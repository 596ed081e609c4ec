//! Says whether a run can serve as the baseline, or whether something other than the case decided what it did.

use std::io;

use parity_config::scenario::{Case, Ending, Expect, Run, Script};
use parity_gate::toolchain::{self, Place};
use parity_report::Which;

use crate::CaseContext;
use crate::capture::{Capture, Defect, RunResult};
use crate::denial::{self, Confined};

/// Why this run cannot serve as the baseline, if it cannot.
pub fn of_baseline(
    context: &CaseContext<'_>,
    which: Which,
    run: &Run,
    result: &RunResult,
) -> io::Result<Option<Defect>> {
    if let Some(resource) = result.exceeded {
        return Ok(Some(Defect::BadEnding(format!(
            "{which} went over the limit on {resource}, and was stopped"
        ))));
    }
    if let Some(fault) = &result.fault {
        let refused = result.refused_writes.iter().flatten().next();
        let cause =
            refused.map(|path| format!("\nit was kept from writing `{path}`, which `allow` can permit"));
        return Ok(Some(Defect::BadEnding(format!("{which} {fault}{}", cause.unwrap_or_default()))));
    }
    let missed = result.missed_cue.as_ref().map(|missed| format!("for {which}, {missed}"));
    let Some(bad) = bad_ending(context.case, run, which, &result.ending) else {
        return Ok(interference(context, which, run, result)?
            .or(missed.map(Defect::MissedCue))
            .or_else(|| no_reply(context.case, which, result)));
    };
    let refused = result.refused_writes.iter().flatten().next();
    let cause = refused.map(|path| format!("it was kept from writing `{path}`, which `allow` can permit"));
    let place = context.sides[which].place;
    let lack =
        (place == Place::Action && result.ending == Ending::Exited(127)).then(|| toolchain::way_out(place));
    let lines: Vec<_> = [missed, Some(bad), cause.or(lack)].into_iter().flatten().collect();
    Ok(Some(Defect::BadEnding(lines.join("\n"))))
}

/// Two drivers that give up on a call in the same way say nothing of their libraries.
fn no_reply(case: &Case, which: Which, result: &RunResult) -> Option<Defect> {
    let is_missing = case.call.is_some() && result.stdout().size() == 0;
    (is_missing && !case.runs[0].foresees(which, &result.ending)).then(|| {
        Defect::NoReply(format!(
            "{which} ended with {} and gave no reply; have its driver catch the error, and reply with it",
            result.ending
        ))
    })
}

/// With no legacy beside it, nothing else would show that it never got going.
pub(crate) fn of_lone_candidate(context: &CaseContext<'_>, capture: &Capture) -> io::Result<Option<Defect>> {
    let of_run =
        |(run, result): (&Run, &RunResult)| match bad_ending(context.case, run, capture.side, &result.ending)
        {
            Some(bad) if matches!(result.ending, Ending::Exited(_)) => Ok(Some(Defect::BadEnding(bad))),
            _ => interference(context, capture.side, run, result),
        };
    context.case.runs.iter().zip(&capture.runs).find_map(|each| of_run(each).transpose()).transpose()
}

/// An ending that the case does not foresee, and that says nothing about the program.
pub fn bad_ending(case: &Case, run: &Run, which: Which, ending: &Ending) -> Option<String> {
    let (what, expectation) = match ending {
        _ if run.foresees(which, ending) => return None,
        Ending::TimedOut => {
            let of_server = if case.call.is_none() && !case.has_http() {
                ", or, if it is a server, start it with `serve`"
            } else {
                ""
            };
            return Some(format!(
                "{which} ran past the timeout of {:?}; raise `timeout`{of_server}",
                case.timeout
            ));
        }
        Ending::Exited(126) => ("exited 126, which means that a command could not be run".to_owned(), "126"),
        Ending::Exited(127) => ("exited 127, which means that a command was not found".to_owned(), "127"),
        Ending::Signalled(name) if ending.is_crash() => (format!("died of {name}"), name.as_str()),
        _ => return None,
    };
    Some(format!("{which} {what}; if that is intended, write `expect: {{exit_code: {expectation}}}`"))
}

fn interference(
    context: &CaseContext<'_>,
    which: Which,
    run: &Run,
    result: &RunResult,
) -> io::Result<Option<Defect>> {
    if let Some(sign) = sign_of_denial(context, which, run, result)? {
        return Ok(Some(Defect::Refused(denial::reason(which, &sign))));
    }
    let mut written = run.sides[which].argv.iter().chain(&run.pipeline).chain(&context.case.setup);
    if !written.any(|text| text.contains("/dev/full"))
        && let Some(full) =
            with_output(context, result, |output| denial::full_disk(which, output, &run.expect[which]))?
    {
        return Ok(Some(Defect::Refused(full)));
    }
    let stderr = String::from_utf8_lossy(result.stderr().head());
    let is_absent = |line: &&str| line.starts_with("bash: ") && line.ends_with(": command not found");
    // A later command would hide its exit code.
    if let (Some(_), Some(line)) = (&run.pipeline, stderr.lines().find(is_absent)) {
        return Ok(Some(Defect::NotStarted(format!(
            "the pipeline needs a program that was not found: {line}"
        ))));
    }
    if result.ending == Ending::Exited(0) || run.foresees(which, &result.ending) {
        return Ok(None);
    }
    let way_out = toolchain::way_out(context.sides[which].place);
    Ok(toolchain::absent_library(&stderr)
        .map(|lack| Defect::NotStarted(format!("{which} could not start, since {lack}; {way_out}"))))
}

/// For a side that differs from the other.
pub fn hint_of_denial(context: &CaseContext<'_>, capture: &Capture) -> Option<String> {
    let mut runs = context.case.runs.iter().zip(&capture.runs);
    let sign = runs.find_map(|(run, result)| sign_of_denial(context, capture.side, run, result).ok()?)?;
    Some(
        context
            .replacements
            .show(format!("{} {sign}, so confinement may have stopped it", capture.side).as_bytes()),
    )
}

fn sign_of_denial(
    context: &CaseContext<'_>,
    which: Which,
    run: &Run,
    result: &RunResult,
) -> io::Result<Option<String>> {
    let (guards, refused) = (&context.sides[which].confinement, Vec::from_iter(result.refused().cloned()));
    let guards_files = guards.files || guards.metadata;
    let options = &context.case.options;
    let breaks_connections = options.scripts.values().any(Script::breaks_connections)
        || options.faults.iter().any(|it| it.reply.fault.is_some());
    let guards_network = guards.tcp && !breaks_connections;
    with_output(context, result, |output| {
        Confined { guards_files, guards_network, ending: &result.ending, output, refused: &refused }
            .sign(&run.expect[which])
    })
}

/// Whether the case says that it is about a write that is refused.
pub(crate) fn expects_refusal(context: &CaseContext<'_>, expect: &Expect, result: &RunResult) -> bool {
    with_output(context, result, |output| denial::is_expected(output, expect)).unwrap_or(false)
}

/// Lends the start and the end of each stream, as assertions see them.
fn with_output<T>(
    context: &CaseContext<'_>,
    result: &RunResult,
    read: impl FnOnce(&[&[u8]]) -> T,
) -> io::Result<T> {
    let (stderr, stdout) = (result.stderr(), result.stdout());
    let tails = [stderr.tail()?, stdout.tail()?];
    let parts =
        [stderr.head(), stdout.head(), &tails[0], &tails[1]].map(|part| context.replacements.apply(part));
    Ok(read(&parts.each_ref().map(|part| &**part)))
}
