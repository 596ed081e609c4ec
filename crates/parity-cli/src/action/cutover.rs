//! `mode: cutover`: decides from a folder of evidence, and posts that as a check of its own.

use std::path::Path;

use parity_files::Diagnostic;
use parity_github::{Api, CheckResult, Conclusion, Context, Error, State, runner};
use parity_production::cutover::Reviews;
use parity_report::cutover::{Answer, Blocker};

use super::omissions::{CHECK, Omissions, STATUS};
use super::{inputs, log, step};
use crate::checkout::git;
use crate::cutover::release::ReleaseArgs;
use crate::cutover::{CutoverArgs, DECISION, Workflow};
use crate::exit::Exit;
use crate::failure::Failure;

/// What is posted. Whatever went wrong, it is HOLD.
struct Posting {
    answer: Answer,
    exit: Exit,
    title: String,
    markdown: String,
    /// The path of `cutover.json`.
    file: Option<String>,
}

/// No `name` has a `/` or a space, so no run of the tests can pass in this check's place.
pub(super) fn post(context: &Context, api: Option<&Api>, name: &str, workspace: &Path) -> Exit {
    let (commit, link) = (&context.run.commit, context.run_url());
    let set_status = |api: &Api, state, description: &str| {
        api.set_status(&format!("parity/{name}/cutover"), commit, state, description, link.as_deref())
    };
    // A job that dies must not leave an earlier GO standing.
    let _ = api.map(|api| set_status(api, State::Pending, "The evidence is being read"));
    let Posting { answer, exit, title, markdown, file } =
        decide(context, api, workspace).unwrap_or_else(refusal);
    let outputs =
        [("verdict", answer.verdict().as_str().to_owned()), ("decision", answer.word().to_lowercase())];
    step::emit(outputs.into_iter().chain(file.map(|file| ("report", file))), &markdown);
    if let Some(api) = api {
        let (conclusion, state) = match answer {
            Answer::Go => (Conclusion::Success, State::Success),
            Answer::Hold | Answer::Rollback => (Conclusion::Failure, State::Failure),
        };
        let result = CheckResult { conclusion, title: &title, summary: &markdown, annotations: &[] };
        let mut omissions = Omissions::default();
        omissions.note(CHECK, api.complete_check(&format!("Parity {name} cutover"), commit, None, &result));
        omissions.note(STATUS, set_status(api, state, &title));
        omissions.explain();
    }
    exit
}

fn decide(context: &Context, api: Option<&Api>, workspace: &Path) -> Result<Posting, Failure> {
    let config = inputs::config(workspace)?;
    let faults = wrong_checkout(context, &workspace.join(&config).with_file_name("")).into_iter().collect();
    let artifacts = runner::input("artifact").unwrap_or_default();
    let arguments = CutoverArgs {
        evidence: inputs::path_in(workspace, "evidence")?.into_iter().collect(),
        release: ReleaseArgs {
            config: Some(config),
            artifacts: artifacts
                .lines()
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(str::to_owned)
                .collect(),
        },
        ..CutoverArgs::default()
    };
    let reviews = api.zip(context.event.pull_request()).map(|(api, pull)| reviews(api, pull.number, context));
    let decided = arguments.decide(Workflow { reviews, faults })?;
    let (answer, document) = (decided.decision.decision, &decided.documents[0]);
    let file = match decided.publish(&arguments) {
        Ok(_) => arguments.folder().map(|folder| folder.join(DECISION).display().to_string()),
        Err(failure) if answer == Answer::Go => return Err(failure),
        Err(failure) => {
            log::warning(failure.to_string().trim_end());
            None
        }
    };
    Ok(Posting {
        answer,
        exit: answer.verdict().into(),
        title: format!("{}: {}", document.word, document.headline),
        markdown: document.to_markdown(),
        file,
    })
}

/// The check lands on this run's commit, so the evidence may not be of another.
fn wrong_checkout(context: &Context, root: &Path) -> Option<Blocker> {
    let (checked_out, head) = (git(root, &["rev-parse", "--verify", "HEAD"])?, &context.run.commit);
    (checked_out != *head).then(|| {
        Blocker::new(
            format!("{checked_out} is checked out, but this run is about {head}"),
            "on a pull request, give `actions/checkout` `ref: ${{ github.event.pull_request.head.sha }}`",
        )
    })
}

fn reviews(api: &Api, pull_request: u64, context: &Context) -> Result<Reviews, Blocker> {
    let ask = || {
        let approving = api.approvers(pull_request, &context.run.commit)?;
        Ok(Reviews { approving, requesting_changes: api.objectors(pull_request)? })
    };
    ask().map_err(|error: Error| {
        let remedy = "give the job `pull-requests: read`, and run it again";
        Blocker::new(format!("the pull request's reviews cannot be read: {error}"), remedy)
    })
}

fn refusal(failure: Failure) -> Posting {
    failure.print();
    let cause = failure.diagnostics.first().map(Diagnostic::to_string).unwrap_or_default();
    log::error(&cause);
    let document = parity_render::production::undecided(&cause);
    let (title, markdown) = (format!("{}: {cause}", document.word), document.to_markdown());
    Posting { answer: Answer::Hold, exit: failure.exit, title, markdown, file: None }
}
