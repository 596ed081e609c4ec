//! The gate of shadow parity.

use std::collections::BTreeSet;

use parity_report::cutover::{Blocker, Build};
use parity_report::monitor::Parity;
use parity_report::{count, percent};

use super::samples::{Counts, Doubt};
use super::{Assessment, Dossier};
use crate::statistics;

/// The reasons for which the same kind of call is dropped every time. The others strike calls by chance.
const NEVER_COMPARED: [&str; 4] = ["arguments", "streams", "terminal", "too-large"];
/// With fewer matches, a majority of failures says little.
const FEWEST_FOR_A_MAJORITY: u64 = 10;
const NAME_THE_BUILD: &str = "give the candidate an `artifact` in each host's config, check that it exists there, and start a new \
     log on that host";

impl Dossier<'_> {
    pub(super) fn shadow(&self) -> Assessment {
        let gate = &self.settings.gates.shadow;
        let (target, confidence) = (percent(gate.min), percent(gate.confidence));
        let surely = if gate.uses_bound { format!(", with {confidence} confidence") } else { String::new() };
        let least = count(gate.samples as usize, "sample");
        let mut assessment = Assessment::of(format!(
            "Shadow parity is at least {target} over at least {least} of this build{surely}"
        ));
        let builds = Build::distinct(&self.release.builds);
        if builds.is_empty() {
            assessment
                .block("no sample counts while the release's build is unknown", "see the gate `evidence`");
        }
        for build in &builds {
            let mut found = self.judge_samples(build);
            if !self.is_required(build, gate.platforms.as_deref()) {
                found = Assessment::default();
                found.find("no samples are asked for");
            }
            self.add_build(&mut assessment, build, found);
        }
        let others = self.evidence.monitor.candidates.iter();
        let others = others.filter(|trial| !trial.artifact.is_empty() && !builds.contains(&trial.artifact));
        note_uncounted(others.map(|trial| trial.parity.samples).sum(), "of other builds", &mut assessment);
        self.require_coverage(&mut assessment);
        self.require_current_rules(&mut assessment);
        assessment
    }

    fn judge_samples(&self, build: &str) -> Assessment {
        let (none, mut assessment) = (Counts::default(), Assessment::default());
        let counts = self.evidence.samples.of(build).unwrap_or(&none);
        self.require_parity(counts, &mut assessment);
        self.require_remainder(counts, &mut assessment);
        // Why a sample does not count matters only while too few do.
        let is_closed = assessment.blockers.is_empty();
        for remark in self.remarks(counts) {
            if is_closed { assessment.find(remark.cause) } else { assessment.blockers.push(remark) }
        }
        if let Some(trial) = self.trial(build) {
            note_uncounted(trial.synthetic, "synthetic", &mut assessment);
            note_uncounted(trial.dropped, "dropped", &mut assessment);
        }
        assessment
    }

    fn require_parity(&self, counts: &Counts, assessment: &mut Assessment) {
        let gate = &self.settings.gates.shadow;
        let parity = counts.counted.parity(gate.confidence);
        let is_enough = |parity: &Parity| {
            let shown = if gate.uses_bound { parity.bound } else { parity.rate };
            parity.samples >= gate.samples && shown.is_some_and(|shown| shown >= gate.min)
        };
        if is_enough(&parity) {
            return assessment.find(parity.to_string());
        }
        let more = statistics::clean_samples_needed(&parity, is_enough);
        let more = more.map(|more| format!("collect {}", count(more as usize, "more clean sample")));
        let remedy = match more {
            None => format!(
                "no number of samples can show {}; lower `min`, or begin with a new build",
                percent(gate.min)
            ),
            Some(more) if parity.samples == 0 => {
                format!("{more} with `parity shadow`, and copy its logs to `{}`", self.settings.evidence())
            }
            Some(more) if parity.matched < parity.samples => {
                format!("{more}, or fix the mismatches and start again with the new build")
            }
            Some(more) if gate.uses_bound && parity.calls.matched < parity.matched => {
                format!("{more}, each with other arguments or input")
            }
            Some(more) => more,
        };
        match parity.samples {
            0 => assessment.block("this build has no samples that count", remedy),
            _ => assessment.block(parity.to_string(), remedy),
        }
    }

    /// Two sides that are broken alike match, and so do two whose work nobody watches.
    fn require_remainder(&self, counts: &Counts, assessment: &mut Assessment) {
        let matched = counts.counted.ratio.part;
        let may_fail = self.settings.gates.shadow.expect_failure;
        let succeed = "collect samples that succeed, or set `expect_failure: true` here";
        if matched > 0 && counts.silent == matched {
            assessment.block(
                "in every match that counts, the program exited 0 and printed, wrote and requested nothing",
                "have the shadow's `outputs` or `record` cover what it does, or give the shadow `compare: [exit_code]`",
            );
        } else if matched > 0 && counts.failed == matched && !may_fail {
            assessment.block(
                "no match that counts has exited 0, so both sides may be broken in the same way",
                succeed,
            );
        } else if matched >= FEWEST_FOR_A_MAJORITY && counts.refused * 2 > matched && !may_fail {
            let cause =
                format!("in {} of {matched} matches, both sides only failed with a message", counts.refused);
            assessment.block(cause, succeed);
        }
    }

    fn remarks(&self, counts: &Counts) -> Vec<Blocker> {
        let samples = |number: u64| count(number as usize, "sample");
        let doubts = counts.doubted.iter().map(|(doubt, matches)| {
            let (how, remedy) = self.explain(doubt);
            Blocker::new(format!("not counted: {} that matched {how}", samples(*matches)), remedy)
        });
        let mut remarks: Vec<_> = doubts.collect();
        if counts.unnamed > 0 {
            let cause = format!("counted against it: {} of a build that is unknown", samples(counts.unnamed));
            remarks.push(Blocker::new(cause, NAME_THE_BUILD));
        }
        let (uses_bound, counted) = (self.settings.gates.shadow.uses_bound, &counts.counted);
        if uses_bound && counted.unnamed_matches() > 1 {
            remarks.push(Blocker::new(
                format!(
                    "counted as one call: {} with no digest of the call",
                    samples(counted.unnamed_matches())
                ),
                "install this version of parity on the hosts",
            ));
        }
        if uses_bound && counted.salts() > 1 {
            remarks.push(Blocker::new(
                format!(
                    "the hosts have {} different salts and may have had the same calls, so the matches under only one salt count",
                    counted.salts()
                ),
                "copy the file `salt`, in the folder of samples beside the log, from one host to the others",
            ));
        }
        remarks
    }

    /// What completes "N samples that matched …", and the remedy.
    fn explain(&self, doubt: &Doubt) -> (String, String) {
        match doubt {
            Doubt::NoBuild => ("with a build that is unknown".to_owned(), NAME_THE_BUILD.to_owned()),
            Doubt::NoTerms => (
                "with no digest of the host's targets and rules".to_owned(),
                "install this version of parity on the hosts".to_owned(),
            ),
            Doubt::OtherTerms(terms) => (
                format!("under other targets or rules than this config's, with the terms `{terms}`"),
                format!(
                    "give the hosts this config's `shadow` and rules; or, if theirs hid no more, list `{terms}` under `other_terms` here"
                ),
            ),
            Doubt::Unwatched => {
                let example = self.evidence.monitor.unwatched.keys().next();
                let example = example.map(|first| format!(", such as `{first}`")).unwrap_or_default();
                (
                    format!("with files or connections left uncompared{example}"),
                    "have the shadow's `outputs`, `inputs` or `record` cover them, or set `count_unwatched: true` here"
                        .to_owned(),
                )
            }
        }
    }

    /// The samples speak only for the kinds of call that can be compared.
    fn require_coverage(&self, assessment: &mut Assessment) {
        let monitor = &self.evidence.monitor;
        let kinds = monitor.dropped.iter().filter(|it| NEVER_COMPARED.contains(&it.reason.as_str()));
        let Some(most) = kinds.clone().max_by_key(|it| it.count) else { return };
        let dropped: u64 = kinds.map(|it| it.count).sum();
        let share = dropped as f64 / (dropped + monitor.parity.samples) as f64;
        let cause = format!(
            "{} of the sampled calls in the monitor's window could not be compared, most often as `{}`: {}",
            percent(share),
            most.reason,
            most.detail
        );
        if share > self.settings.gates.shadow.max_dropped {
            assessment
                .block(cause, "adjust the shadow so that it takes those calls, or raise `max_dropped` here");
        } else {
            assessment.find(cause);
        }
    }

    /// No report lists a rule that only the shadow has.
    fn require_current_rules(&self, assessment: &mut Assessment) {
        let today = parity_config::ownership::day_of(self.now);
        let rules =
            self.shadow.iter().flat_map(|shadow| shadow.targets()).flat_map(|target| target.rules.iter());
        let expired: BTreeSet<_> =
            rules.filter(|it| it.upkeep.on(&today).expired).map(|it| &it.text).collect();
        for rule in expired {
            assessment.block(
                format!("the rule `{rule}` has expired"),
                "remove it, or give its `expires` a later date",
            );
        }
    }
}

fn note_uncounted(samples: u64, why: &str, assessment: &mut Assessment) {
    if samples > 0 {
        assessment.find(format!("not counted: {} {why}", count(samples as usize, "sample")));
    }
}
