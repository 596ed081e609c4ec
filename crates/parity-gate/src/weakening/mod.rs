//! Compares the gate's own definition with the base commit's, so that a change cannot loosen its judge unseen.

mod assertions;
mod cases;
mod files;
mod rows;
mod rules;
mod settings;
mod structure;
mod targets;

use std::collections::HashMap;

pub use cases::BaseSettings;
use parity_config::project::{BaseDefinition, BaseGate, Project};
use parity_config::weakening::{Approvals, WeakeningPolicy};
use parity_report::{CaseReport, Loosening, Problem, SourceLine, Subject, Verdict, Weakening, count};

const MAX_AFFECTED: usize = 20;

/// `None` when the run has no base.
pub(crate) fn of(project: &Project) -> Option<Weakening> {
    let BaseGate { policy, definition, approvals } = project.base.gate.as_ref()?;
    let history = project.base.history.as_ref().and_then(|history| history.as_ref().ok());
    let mut found = Loosenings::default();
    let unknown = match definition {
        BaseDefinition::Absent => Some("the base has no config".to_owned()),
        BaseDefinition::Unreadable(reason) => Some(reason.clone()),
        BaseDefinition::Loaded(base, base_files) => {
            let changed = files::Changed::of(base_files.changed.iter());
            let pairs = cases::pairs(base, project);
            settings::compare(base, project, &mut found);
            for name in &base_files.workflows {
                found.note("workflow", format!("`{name}`, which runs the gate, changed"), None, "");
            }
            files::of_legacy(base, &base_files.imports, &changed, &mut found);
            files::of_steps(base, &changed, &mut found);
            rows::compare(base, project, &pairs, &mut found);
            structure::compare(base, project, &pairs, &changed, &mut found);
            cases::compare(base, project, &pairs, &changed, &mut found);
            None
        }
    };
    Some(Weakening {
        base: history.map(|history| history.base.clone()),
        unknown,
        changes: found.changes,
        blocks: policy.blocks,
        remedy: if policy.blocks { remedy(policy) } else { String::new() },
        allowed_by: if policy.blocks { allowance(policy, approvals) } else { None },
    })
}

fn remedy(policy: &WeakeningPolicy) -> String {
    let label = policy.label.iter().map(|label| format!("the label `{label}`"));
    let review = policy.review.then(|| "an approving review".to_owned());
    label.chain(review).collect::<Vec<_>>().join(" or ") + ", after its latest push"
}

fn allowance(policy: &WeakeningPolicy, approvals: &Approvals) -> Option<String> {
    // GitHub's labels are the same in any letter case.
    let is_given = |label: &&String| approvals.labels.iter().any(|given| given.eq_ignore_ascii_case(label));
    let label = policy.label.as_ref().filter(is_given).map(|label| format!("the label `{label}`"));
    let reviewer = if policy.review { approvals.reviewers.first() } else { None };
    reviewer.map(|login| format!("the review of `{login}`")).or(label)
}

pub(crate) fn judge(
    weakening: &Weakening,
    cases: &[CaseReport],
    problems: &mut Vec<Problem>,
    warnings: &mut Vec<String>,
) {
    let relying = cases.iter().filter(|case| case.fails_at_base).count();
    let (verdict, what) = match (&weakening.unknown, weakening.changes.len()) {
        (Some(reason), _) => {
            (Verdict::Unproven, format!("the gate's definition was not compared with the base's: {reason}"))
        }
        (None, 0) if relying == 0 => return,
        (None, 0) => {
            (Verdict::Fail, format!("the base's gate would fail {}", count(relying, "passing case")))
        }
        (None, changes) => (Verdict::Fail, format!("the gate is weakened by {}", count(changes, "change"))),
    };
    if weakening.blocks && weakening.allowed_by.is_none() {
        problems.push(Problem {
            verdict,
            about: Subject::Run,
            name: String::new(),
            message: format!(
                "{what}; to allow that, give the pull request {}; if that starts no run, run this job again",
                weakening.remedy
            ),
            source: weakening.changes.iter().find_map(|change| change.source.clone()),
        });
    } else if weakening.unknown.is_some() {
        warnings.push(what);
    }
}

/// One rule in `defaults` is one change, however many cases have it.
#[derive(Default)]
struct Loosenings {
    changes: Vec<Loosening>,
    /// Each message's place in `changes`, and the last id that it was noted of.
    seen: HashMap<String, (usize, String)>,
}

impl Loosenings {
    /// `id` is that of the case or the row that it bears on, or empty.
    fn note(&mut self, kind: &str, message: String, source: Option<&SourceLine>, id: &str) {
        let (index, last) = self.seen.entry(message).or_insert_with_key(|message| {
            let (kind, message, source) = (kind.to_owned(), message.clone(), source.cloned());
            self.changes.push(Loosening { kind, message, source, ..Loosening::default() });
            (self.changes.len() - 1, String::new())
        });
        if last != id {
            id.clone_into(last);
            let change = &mut self.changes[*index];
            change.affected += 1;
            change.affects.extend((change.affected <= MAX_AFFECTED).then(|| id.to_owned()));
        }
    }
}

fn config_line(project: &Project, line: usize) -> Option<SourceLine> {
    Some(SourceLine { file: project.config_file.clone()?, line })
}
