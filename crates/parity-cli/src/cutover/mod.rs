//! `parity cutover`. It reads evidence, and writes none.

pub(crate) mod evidence;
pub(crate) mod release;

use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use parity_config::project::{self, Project, Purpose, Request};
use parity_files::{Diagnostic, paths};
use parity_production::cutover::{Dossier, Reviews, decide};
use parity_render::production::{self, Document};
use parity_report::cutover::{Answer, Blocker, Decision};

use self::release::ReleaseArgs;
use crate::exit::Exit;
use crate::failure::Failure;
use crate::outputs::BOOK;
use crate::project_args::out_folder;
use crate::publication::{self, Publication};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity cutover
  parity cutover downloads/ /var/log/app/shadow.jsonl --artifact dist/app --json

Exit codes: 0 GO, 1 ROLLBACK, 2 bad usage or a bad config, 3 HOLD";
pub(crate) const DECISION: &str = "cutover.json";
const SUMMARY: &str = "cutover.md";

#[derive(Debug, Default, clap::Args)]
pub(crate) struct CutoverArgs {
    /// Reports, receipts and shadow logs, and folders of them [default: the config's folder of evidence].
    pub(crate) evidence: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) release: ReleaseArgs,
    /// Print JSON, and write no files without --out.
    #[arg(long)]
    pub(crate) json: bool,
    /// Where the decision goes [default: .parity/cutover beside the config].
    #[arg(long, value_name = "FOLDER")]
    pub(crate) out: Option<PathBuf>,
}

/// What a workflow knows besides.
#[derive(Default)]
pub(crate) struct Workflow {
    pub(crate) reviews: Option<Result<Reviews, Blocker>>,
    pub(crate) faults: Vec<Blocker>,
}

pub(crate) struct Decided {
    pub(crate) decision: Decision,
    /// The decision's, and the monitor's if there are logs.
    pub(crate) documents: Vec<Document>,
}

pub(crate) fn cutover(arguments: &CutoverArgs) -> Result<Exit, Failure> {
    arguments.decide(Workflow::default())?.publish(arguments)
}

impl CutoverArgs {
    pub(crate) fn folder(&self) -> Option<PathBuf> {
        let usual = || out_folder(None, self.release.config.as_deref()).join("cutover");
        self.out.clone().or_else(|| (!self.json).then(usual))
    }

    pub(crate) fn decide(&self, workflow: Workflow) -> Result<Decided, Failure> {
        self.withdraw_decision()?;
        let (config, now) = (self.release.project()?, SystemTime::now());
        let usual = [here(&config, config.production.cutover.evidence())];
        let places = if self.evidence.is_empty() { &usual } else { &self.evidence[..] };
        let mut release = self.release.release(&config, places, None);
        release.faults.extend(workflow.faults);
        let loaded = self.load(Purpose::Compare);
        if let Ok(project) = &loaded {
            // A run with `--live` leaves the frozen results out of its digest.
            let live = project.frozen.in_use.then(|| self.load(Purpose::CompareLive).ok()).flatten();
            release.definitions =
                live.iter().chain([project]).map(|it| it.definition.sha256.clone()).collect();
        }
        let mut evidence =
            evidence::gather(&config, places, (&release.builds, &self.release.paths(&config)), now);
        evidence.reviews = workflow.reviews;
        evidence.faults.extend(loaded.as_ref().err().into_iter().flatten().cloned().map(Blocker::from));
        let smoke = loaded.as_ref().map_or(&[][..], |project| &project.production.smoke);
        let decision = decide(&Dossier {
            settings: &config.production.cutover,
            smoke,
            shadow: config.production.shadow.as_ref(),
            release: &release,
            evidence: &evidence,
            now,
        });
        // A rollback stands whatever else is missing.
        if decision.decision != Answer::Rollback {
            loaded?;
        }
        let monitor = (evidence.monitor.lines.records > 0).then(|| production::monitor(&evidence.monitor));
        Ok(Decided {
            documents: [production::cutover(&decision)].into_iter().chain(monitor).collect(),
            decision,
        })
    }

    fn load(&self, purpose: Purpose) -> Result<Project, Vec<Diagnostic>> {
        project::load(&Request { config: self.release.config.clone(), purpose, ..Request::default() })
    }

    /// A run that stops at a bad config must not leave an old GO behind.
    fn withdraw_decision(&self) -> Result<(), Diagnostic> {
        let Some(folder) = self.folder() else { return Ok(()) };
        let book = folder.join(BOOK);
        if book.exists()
            && !(book.join("cutover.html").exists() && parity_render::is_replaceable_by_book(&book))
        {
            return Err(Diagnostic::new(format!(
                "the decision would replace `{}`, which is not its own",
                book.display()
            ))
            .help("choose another folder with `--out`"));
        }
        // What cannot be removed cannot be written either, and that is reported.
        let _ = [DECISION, SUMMARY].map(|name| std::fs::remove_file(folder.join(name)));
        let _ = std::fs::remove_dir_all(book);
        Ok(())
    }
}

impl Decided {
    pub(crate) fn publish(&self, arguments: &CutoverArgs) -> Result<Exit, Failure> {
        let (json, markdown) = (publication::json(&self.decision), self.documents[0].to_markdown());
        let publication = Publication {
            folder: arguments.folder(),
            files: &[(DECISION, &json), (SUMMARY, &markdown)],
            documents: &self.documents,
        };
        if arguments.json {
            let _ = std::io::stdout().write_all(json.as_bytes());
        } else {
            publication.show();
        }
        publication.write(self.decision.decision.verdict().into())
    }
}

/// A path from the config, as it is reached from the working folder.
pub(crate) fn here(project: &Project, path: &str) -> PathBuf {
    let working_folder = std::env::current_dir().unwrap_or_default();
    let near = paths::relative(&working_folder, &project.root.join(path));
    PathBuf::from(if near.is_empty() { "." } else { &near })
}
