//! The config's `cutover`.

use serde_json::Value;

use super::forms::*;

pub(super) fn settings() -> Value {
    map([
        ("evidence", text(), "The folder of evidence; by default `parity-evidence`."),
        ("platforms", texts(), "The required platforms; by default those that have a report."),
        ("artifacts", map_of(text()), "A path for each platform that has a build of its own."),
        ("allowed_signers", text(), "The file that says who may sign; by default `allowed_signers`."),
        ("receipts", texts(), "Gates that take a receipt. A new name makes a new gate."),
        ("gates", gates(), "Each gate's settings, or `{ off: REASON }`."),
    ])
}

fn off() -> Key {
    ("off", text(), "Why this gate does not apply.")
}

fn gate(keys: &[Key]) -> Value {
    either([map([keys, &[off()]].concat()), flag()])
}

fn gates() -> Value {
    let layers = [("may_skip", texts(), "Layers that may be skipped.")];
    let baseline = [
        ("cases", texts(), "Ids, in which `*` is any text; by default all."),
        ("one_sided", texts(), "The ids of the cases that may pass on one side alone."),
        ("any_build", flag(), "Whether a report may be of another build of the same commit."),
    ];
    let inventory = [
        ("min", share(), "The share of rows that are verified; by default `98%`."),
        ("rest", choice(["dropped", "any"]), "What the other rows must be."),
    ];
    let shadow = [
        ("min", share(), "The parity that the lower bound must reach; by default `99%`."),
        ("samples", whole(), "The fewest samples; by default 7."),
        ("count_unwatched", flag(), "Whether a match counts although something was `unwatched`."),
        ("other_terms", texts(), "Digests of other targets and rules under which a match counts."),
        ("expect_failure", flag(), "Whether legacy is meant never to exit 0."),
        ("max_dropped", share(), "The share of calls that may be impossible to compare; by default `50%`."),
        ("platforms", texts(), "Those whose builds need samples; by default the required ones."),
        ("confidence", either([share(), flag()]), "Of the lower bound, or `off`; by default `95%`."),
    ];
    let mutation = [
        ("figure", text(), "The figure that a step reports; by default `kill_rate`."),
        ("min", share(), "By default `80%`."),
    ];
    let soak = [
        ("step", text(), "Only the step or the layer of this name."),
        ("max_growth", size(), "By default `1GB`."),
        ("duration", period(), "The least time for which it ran."),
    ];
    let smoke = [
        ("checklist", text(), "By default `smoke.md`."),
        ("platforms", texts(), "Instead of the required platforms."),
    ];
    let signoff = [
        ("approvals", whole(), "By default 1."),
        ("reviewers", texts(), "The accounts whose reviews count; by default any that may write."),
    ];
    let canary = [
        ("cohort", whole(), "The fewest calls. Required."),
        ("hosts", whole(), "The fewest hosts; by default 1."),
        ("duration", period(), "The least time for which it served. Required."),
        ("abort", abort(), "The highest value of each metric. Required."),
        ("platforms", texts(), "Those whose builds need a canary; by default the required ones."),
    ];
    let live = [("min", share(), "By default `95%`."), ("samples", whole(), "By default 20.")];
    map([
        ("layers", gate(&layers), "Every layer passed on each platform."),
        ("baseline", gate(&baseline), "Each baseline case matched, with the build that is released."),
        ("waivers", gate(&[]), "No waiver is `to-do` or has expired."),
        ("corrections", gate(&[]), "Every correction is verified."),
        ("inventory", gate(&inventory), "Enough rows are verified, and the rest are dropped."),
        ("shadow", gate(&shadow), "This build's samples show enough parity."),
        ("mutation", gate(&mutation), "The tests kill enough mutants."),
        ("soak", gate(&soak), "Each measured step stayed small, and left nothing running."),
        ("figures", figures(), "Each named figure is within its limits."),
        ("smoke", gate(&smoke), "Each platform has a receipt for the checklist."),
        ("signoff", gate(&signoff), "Enough reviewers signed or approved."),
        ("canary", gate(&canary), "This build has served enough, within the abort thresholds."),
        ("live", gate(&live), "Parity holds while this build serves."),
    ])
}

fn figures() -> Value {
    let limit = map([
        ("min", text(), "The lowest value, in the unit that the figure's name implies."),
        ("max", text(), "The highest value, in the unit that the figure's name implies."),
    ]);
    let mut figures = map([off()]);
    figures["additionalProperties"] = with_one_of(&["min", "max"], limit);
    either([figures, flag()])
}

fn abort() -> Value {
    let time = || either([number(), duration()]);
    map([
        ("crash_rate", share(), "The share of calls that crashed."),
        ("error_rate", share(), "The share of calls that did not exit 0."),
        ("mismatch_rate", share(), "The share of samples that did not match."),
        ("tool_error_rate", share(), "The share of tool calls that failed."),
        ("p50_ms", time(), "The median time of a call."),
        ("p99_ms", time(), "The 99th percentile of the time."),
        ("p99_memory", either([number(), size()]), "The 99th percentile of the memory."),
        ("mean_tokens", number(), "Of the sampled calls."),
        ("mean_cost", number(), "Of the sampled calls."),
        ("new_error_classes", number(), "How many classes of error are new."),
    ])
}
