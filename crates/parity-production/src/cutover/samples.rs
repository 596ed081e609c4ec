//! Sorts each build's samples into those that count under the released config, and those that do not.

use std::collections::BTreeMap;

use parity_config::project::Project;
use parity_config::shadow::Shadow;
use parity_report::Which;
use parity_report::cutover::Build;

use crate::monitor::{Ratio, Samples, entry};
use crate::samples::{Record, SampleOutcome, ShowedOnly};

pub(super) struct Counter {
    /// The digests of the terms that hide no more than the config's.
    terms: Vec<String>,
    count_unwatched: bool,
    released: Vec<String>,
    builds: foldhash::HashMap<String, Counts>,
}

/// Why a match proves nothing. A difference counts however little was compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    NoBuild,
    NoTerms,
    OtherTerms(String),
    Unwatched,
}

#[derive(Default)]
pub(super) struct Counts {
    /// Every mismatch, and each match that is not in doubt.
    pub(super) counted: Samples,
    pub(super) doubted: BTreeMap<Doubt, u64>,
    /// The mismatches that name no build, and so may be this one's.
    pub(super) unnamed: u64,
    /// Of the matches that count, those in which legacy did not exit 0.
    pub(super) failed: u64,
    /// Those of them in which it showed only a message.
    pub(super) refused: u64,
    /// Those in which it exited 0, and showed nothing.
    pub(super) silent: u64,
    /// The samples of calls that the build served: in the whole logs, and in the window.
    pub(super) served: [Served; 2],
}

#[derive(Default, Clone, Copy)]
pub(super) struct Served {
    /// As their hosts judged them, which can only hide a mismatch.
    pub(super) all: Ratio,
    /// Those that were judged as the released config would judge them.
    pub(super) strict: Ratio,
}

impl Served {
    pub(super) fn doubted(self) -> u64 {
        self.all.part - self.strict.part
    }

    /// As if each match in doubt had differed.
    pub(super) fn at_worst(self) -> Ratio {
        Ratio { part: self.strict.part, whole: self.all.whole }
    }
}

impl Counter {
    pub(super) fn new(project: &Project, builds: &[Build]) -> Self {
        let gate = &project.production.cutover.gates.shadow;
        let own = project.production.shadow.as_ref().map(Shadow::digest_of_terms);
        Self {
            terms: gate.other_terms.iter().cloned().chain(own).collect(),
            count_unwatched: gate.count_unwatched,
            released: Build::distinct(builds),
            builds: foldhash::HashMap::default(),
        }
    }

    /// `is_recent` says whether the call lies in the monitor's window.
    pub(super) fn add(&mut self, record: &Record, is_recent: bool) {
        if record.synthetic || !record.outcome.is_sample() {
            return;
        }
        let unnamed = [String::new()].into_iter().chain(self.released.iter().filter(|_| is_recent).cloned());
        for build in record.artifact.clone().map_or_else(|| unnamed.collect(), |build| vec![build]) {
            let doubt = self.doubt(record);
            entry(&mut self.builds, &build).add(record, doubt, is_recent);
        }
    }

    pub(super) fn of(&self, build: &str) -> Option<&Counts> {
        self.builds.get(build)
    }

    fn doubt(&self, record: &Record) -> Option<Doubt> {
        match &record.terms {
            _ if record.artifact.is_none() => Some(Doubt::NoBuild),
            None => Some(Doubt::NoTerms),
            Some(terms) if !self.terms.contains(terms) => Some(Doubt::OtherTerms(terms.clone())),
            Some(_) => (!record.unwatched.is_empty() && !self.count_unwatched).then_some(Doubt::Unwatched),
        }
    }
}

impl Counts {
    fn add(&mut self, record: &Record, doubt: Option<Doubt>, is_recent: bool) {
        let is_match = record.outcome == SampleOutcome::Matched;
        if record.serving == Which::Candidate {
            for served in &mut self.served[..=usize::from(is_recent)] {
                served.all.add(is_match);
                if doubt.is_none() {
                    served.strict.add(is_match);
                }
            }
        }
        if let Some(doubt) = doubt
            && is_match
        {
            *self.doubted.entry(doubt).or_default() += 1;
            return;
        }
        self.counted.add(record);
        self.unnamed += u64::from(record.artifact.is_none());
        if is_match {
            let has_failed = record.legacy.as_ref().is_some_and(|run| run.ended != "0");
            self.failed += u64::from(has_failed);
            self.refused += u64::from(has_failed && record.showed_only == Some(ShowedOnly::Stderr));
            self.silent += u64::from(!has_failed && record.showed_only == Some(ShowedOnly::ExitCode));
        }
    }
}
