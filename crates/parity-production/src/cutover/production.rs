//! The gates that watch the candidate while it serves: the canary, and live parity.

use parity_config::cutover::CanaryLimits;
use parity_report::cutover::Build;
use parity_report::monitor::{Canary, Trial};
use parity_report::{amount, count, percent};

use super::samples::Served;
use super::{Assessment, Dossier, or_switch_off, short};
use crate::monitor::Ratio;

const ROLL_BACK: &str = "set `serve: legacy` on every host now, and then fix the candidate";
const MISMATCH_RATE: &str = "mismatch_rate";

impl Dossier<'_> {
    /// A rollback must not wait for a missing artifact, so without one it goes by the last build that served.
    fn watched_builds(&self) -> Vec<String> {
        if self.release.builds.is_empty() {
            let last = self.evidence.monitor.candidates.iter().find(|trial| trial.canary.is_some());
            return vec![last.map(|trial| trial.artifact.clone()).unwrap_or_default()];
        }
        Build::distinct(&self.release.builds)
    }

    /// Its canary, and the samples of that in the whole logs and in the window.
    fn served(&self, build: &str) -> Option<(&Canary, [Served; 2])> {
        let samples = self.evidence.samples.of(build).map(|counts| counts.served).unwrap_or_default();
        Some((self.trial(build)?.canary.as_ref()?, samples))
    }

    pub(super) fn canary(&self) -> Assessment {
        let Some(limits) = &self.settings.gates.canary else {
            let mut assessment = Assessment::of("A canary has served, within its abort thresholds");
            let remedy =
                or_switch_off("give `canary` a `cohort`, a `duration` and `abort` metrics", "canary");
            assessment.block("the config sets no canary", remedy);
            return assessment;
        };
        let mut assessment = Assessment::of(format!(
            "A canary has served {} on {} for {}, within its abort thresholds",
            count(limits.cohort as usize, "call"),
            count(limits.hosts as usize, "host"),
            humantime::format_duration(limits.duration)
        ));
        for build in self.watched_builds() {
            let mut found = Assessment::default();
            match self.served(&build) {
                Some(served) => judge_canary(limits, served, &mut found),
                None => found.block(
                    "this build has served no call",
                    "set `serve: candidate` on the canary's hosts, and copy their logs to the evidence",
                ),
            }
            if found.is_breached || self.is_required(&build, limits.platforms.as_deref()) {
                self.add_build(&mut assessment, &build, found);
            }
        }
        // A candidate that is missing from its host fails every call, and has no digest.
        let monitor = &self.evidence.monitor;
        let unnamed =
            monitor.candidates.iter().find(|it| it.artifact.is_empty() && it.last_seen >= monitor.from);
        if let Some(canary) = unnamed.and_then(|trial| trial.canary.as_ref()) {
            assessment.block(
                format!(
                    "{} went to a candidate whose build is unknown",
                    count(canary.cohort as usize, "call")
                ),
                "give the candidate an `artifact` in each host's config, check that it exists there, and \
                 start a new log on that host",
            );
        }
        assessment
    }

    /// Another build's failure says nothing of this one, but it may be the one that is in production.
    pub(super) fn other_breaches(&self) -> impl Iterator<Item = String> {
        let (monitor, builds) = (&self.evidence.monitor, self.watched_builds());
        let is_other = move |trial: &&Trial| !builds.contains(&trial.artifact) && !trial.artifact.is_empty();
        let recent =
            monitor.candidates.iter().filter(is_other).filter(|trial| trial.last_seen >= monitor.from);
        recent.filter_map(|trial| {
            let (served, mut assessment) = (self.served(&trial.artifact)?, Assessment::default());
            if !self.settings.off.contains_key("live") {
                self.judge_live(served.1, &mut assessment);
            }
            self.settings
                .gates
                .canary
                .iter()
                .for_each(|limits| judge_canary(limits, served, &mut assessment));
            let breach = assessment.blockers.into_iter().find(|blocker| blocker.remedy == ROLL_BACK)?;
            Some(format!(
                "roll back the other build {} if it still serves; it was last seen at {}, and {}",
                short(&trial.artifact),
                trial.last_seen,
                breach.cause
            ))
        })
    }

    pub(super) fn live(&self) -> Assessment {
        let gate = &self.settings.gates.live;
        let (target, least) = (percent(gate.min), count(gate.samples as usize, "sample"));
        let mut assessment =
            Assessment::of(format!("Live parity is not under {target} over {least} or more"));
        for build in self.watched_builds() {
            let mut found = Assessment::default();
            match self.served(&build) {
                Some((_, samples)) => self.judge_live(samples, &mut found),
                None => found.find("this build has not served yet"),
            }
            self.add_build(&mut assessment, &build, found);
        }
        assessment
    }

    fn judge_live(&self, samples: [Served; 2], assessment: &mut Assessment) {
        let gate = &self.settings.gates.live;
        let is_low = |ratio: Ratio| ratio.whole >= gate.samples && ratio.rate() < Some(gate.min);
        let spelled =
            |ratio: Ratio| format!("{} of {} matched", ratio.part, count(ratio.whole as usize, "sample"));
        // A long good past must not hide a bad week, nor one host's loose matches another's mismatches.
        let spans = ["since it first served", "in the monitor's window"].into_iter().zip(samples);
        let mut ratios = spans.flat_map(|(span, served)| [(span, served.strict), (span, served.all)]);
        if let Some((span, ratio)) = ratios.find(|(_, ratio)| is_low(*ratio)) {
            assessment.is_breached = true;
            let cause = format!("live parity is under {} {span}: {}", percent(gate.min), spelled(ratio));
            return assessment.block(cause, ROLL_BACK);
        }
        assessment.find(spelled(samples[0].strict));
        require_certainty("live parity", samples, is_low, assessment);
    }
}

/// Holds the gate when only matches that do not count keep it from a breach.
fn require_certainty(
    figure: &str,
    samples: [Served; 2],
    is_breach: impl Fn(Ratio) -> bool,
    assessment: &mut Assessment,
) {
    if let Some(served) = samples.into_iter().find(|served| is_breach(served.at_worst())) {
        let doubted = count(served.doubted() as usize, "sample");
        assessment.block(
            format!(
                "{figure} is based on {doubted} whose match does not count, as a host may have judged it \
                 more loosely"
            ),
            "give the hosts this config's `artifact`, `shadow` and rules, make sure that nothing is \
             `unwatched`, and collect more samples",
        );
    }
}

fn mismatch_rate(ratio: Ratio) -> Option<f64> {
    Ratio { part: ratio.whole - ratio.part, ..ratio }.rate()
}

fn judge_canary(
    limits: &CanaryLimits,
    (canary, samples): (&Canary, [Served; 2]),
    assessment: &mut Assessment,
) {
    let (calls, hosts) = (count(canary.cohort as usize, "call"), count(canary.hosts as usize, "host"));
    assessment.find(format!("it has served {calls} on {hosts} over {}", amount("seconds", canary.seconds)));
    for (metric, threshold) in &limits.abort {
        let limit = amount(metric, *threshold);
        // A long good past must not hide a bad week.
        let spans = [("", &canary.metrics), (" in the monitor's window", &canary.metrics_in_window)];
        let values = spans.iter().zip(samples).filter_map(|((span, metrics), served)| {
            let strict = if metric == MISMATCH_RATE { mismatch_rate(served.strict) } else { None };
            Some((metrics.get(metric)?.max(strict.unwrap_or(f64::MIN)), span))
        });
        let breach = values.clone().find(|(value, _)| value > threshold);
        match breach.or(values.clone().next()).map(|(value, span)| amount(metric, value) + span) {
            Some(value) if breach.is_none() => {
                assessment.find(format!("`{metric}` is {value}, within {limit}"));
                let is_breach = |ratio| metric == MISMATCH_RATE && mismatch_rate(ratio) > Some(*threshold);
                require_certainty(&format!("`{metric}`"), samples, is_breach, assessment);
            }
            Some(value) => {
                assessment.is_breached = true;
                assessment
                    .block(format!("`{metric}` is {value}, over its abort threshold of {limit}"), ROLL_BACK);
            }
            None => assessment.block(
                format!("the logs have no measurement of `{metric}`"),
                "sample some of the canary's calls, and check that `shadow.read` finds it in them",
            ),
        }
    }
    // To say how a breached canary could grow would be to advise keeping it.
    if assessment.is_breached {
        return;
    }
    for (has, least, noun) in [(canary.cohort, limits.cohort, "call"), (canary.hosts, limits.hosts, "host")] {
        if has < least {
            let cause = format!("the canary is too small: {has} of {}", count(least as usize, noun));
            assessment
                .block(cause, format!("add {}", count((least - has) as usize, &format!("more {noun}"))));
        }
    }
    let lacking = limits.duration.as_secs_f64() - canary.seconds;
    if lacking > 0.0 {
        let remedy = format!("let it serve for another {}", amount("seconds", lacking.ceil()));
        assessment.block("the canary is too short", remedy);
    }
}
