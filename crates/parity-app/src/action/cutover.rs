//! `mode: cutover`: decides from a folder of evidence, and posts that as a check of its own.

use std::path::Path;

use parity_files::Diagnostic;
use parity_github::{Api, CheckResult, Conclusion, Context, Error, State, runner};
use parity_production::cutover::{Reviews, WorkflowEvidence};
use parity_production::release::ReleaseRequest;
use parity_report::cutover::{Answer, Blocker};

use super::log::JobLog;
use super::omissions::{CHECK, Omissions, STATUS};
use super::{inputs, step};
use crate::cutover::{self, CutoverRequest, DECISION};
use crate::failure::Failure;
use crate::frontend::Notice;
use crate::status::CommandStatus;

/// What is posted. Whatever went wrong, it is HOLD.
struct CutoverPost {
    answer: Answer,
    status: CommandStatus,
    title: String,
    markdown: String,
    /// The path of `cutover.json`.
    file: Option<String>,
}

/// No `name` has a `/` or a space, so no run of the tests can pass in this check's place.
pub(super) fn post(
    context: &Context,
    api: Option<&Api>,
    name: &str,
    workspace: &Path,
    log: JobLog<'_>,
) -> CommandStatus {
    let (commit, link) = (&context.run.commit, context.run_url());
    let set_status = |api: &Api, state, description: &str| {
        api.set_status(&format!("parity/{name}/cutover"), commit, state, description, link.as_deref())
    };
    // A job that dies must not leave an earlier GO standing.
    let _ = api.map(|api| set_status(api, State::Pending, "The evidence is being read"));
    let CutoverPost { answer, status, title, markdown, file } =
        decide(context, api, workspace, log).unwrap_or_else(|failure| refusal(&failure, log));
    let outputs =
        [("verdict", answer.verdict().as_str().to_owned()), ("decision", answer.word().to_lowercase())];
    step::emit(outputs.into_iter().chain(file.map(|file| ("report", file))), &markdown, log);
    if let Some(api) = api {
        let (conclusion, state) = match answer {
            Answer::Go => (Conclusion::Success, State::Success),
            Answer::Hold | Answer::Rollback => (Conclusion::Failure, State::Failure),
        };
        let result = CheckResult { conclusion, title: &title, summary: &markdown, annotations: &[] };
        let mut omissions = Omissions::new(log);
        omissions.note(CHECK, api.complete_check(&format!("Parity {name} cutover"), commit, None, &result));
        omissions.note(STATUS, set_status(api, state, &title));
        omissions.explain();
    }
    status
}

fn decide(
    context: &Context,
    api: Option<&Api>,
    workspace: &Path,
    log: JobLog<'_>,
) -> Result<CutoverPost, Failure> {
    let config = inputs::config(workspace)?;
    let faults = wrong_checkout(context, &workspace.join(&config).with_file_name("")).into_iter().collect();
    let artifacts = runner::input("artifact").unwrap_or_default();
    let evidence = inputs::path_in(workspace, "evidence")?.into_iter().collect();
    let artifacts = artifacts.lines().map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect();
    let reviews = api.zip(context.event.pull_request()).map(|(api, pull)| reviews(api, pull.number, context));
    let folder = cutover::usual_folder(Some(&config));
    let (answer, publication) = cutover::cutover(CutoverRequest {
        evidence,
        release: ReleaseRequest { config: Some(config), artifacts },
        workflow: WorkflowEvidence { reviews, faults },
        out: Some(folder.clone()),
    })?;
    let document = &publication.documents[0];
    log.frontend.notify(publication.notice());
    let file = match publication.write(log.frontend) {
        Ok(_) => Some(folder.join(DECISION).display().to_string()),
        Err(failure) if answer == Answer::Go => return Err(failure),
        Err(failure) => {
            log.warning(failure.to_string().trim_end());
            None
        }
    };
    Ok(CutoverPost {
        answer,
        status: answer.verdict().into(),
        title: format!("{}: {}", document.word, document.headline),
        markdown: document.to_markdown(),
        file,
    })
}

/// The check lands on this run's commit, so the evidence may not be of another.
fn wrong_checkout(context: &Context, root: &Path) -> Option<Blocker> {
    let (checked_out, head) = (parity_git::head(root)?, &context.run.commit);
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

fn refusal(failure: &Failure, log: JobLog<'_>) -> CutoverPost {
    log.frontend.notify(Notice::Failed(failure));
    let cause = failure.diagnostics.first().map(Diagnostic::to_string).unwrap_or_default();
    log.error(&cause);
    let document = parity_render::production::undecided(&cause);
    let (title, markdown) = (format!("{}: {cause}", document.word), document.to_markdown());
    CutoverPost { answer: Answer::Hold, status: failure.status, title, markdown, file: None }
}
