//! Writes pairs of agent traces that differ by noise, and by the faults that a workload plants.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use fastrand::Rng;

const TYPES: [&str; 5] =
    ["agent.created", "chat.message", "tool.execution.started", "tool.execution.updated", "finding.created"];
const STATES: [&str; 3] = ["queued", "running", "completed"];
const TOOLS: [&str; 6] = ["shell", "editor", "browser", "search", "notes", "fetch"];
const WORDS: [&str; 12] = [
    "order", "basket", "price", "stock", "refund", "invoice", "user", "retry", "cache", "index", "queue",
    "report",
];
/// Events change places only with their neighbours, as they do when agents run at once.
const SHUFFLED_RUN: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Workload {
    /// One event lost, one added and one changed.
    ThreeFaults,
    NothingInCommon,
    /// The events differ from each other in one number, and from their counterparts by a half.
    NearlyIdentical,
}

pub(crate) fn write_pair(workload: Workload, events: usize, paths: [&Path; 2]) -> io::Result<()> {
    for (side, path) in paths.into_iter().enumerate() {
        let mut noise = Rng::with_seed(side as u64);
        let mut steps: Vec<usize> = (0..events).collect();
        match (workload, side) {
            (Workload::ThreeFaults, 1) => steps[events / 3] = events,
            (Workload::NothingInCommon, 1) => steps.iter_mut().for_each(|step| *step += events),
            _ => {}
        }
        steps.chunks_mut(SHUFFLED_RUN).for_each(|run| noise.shuffle(run));
        let mut file = BufWriter::new(File::create(path)?);
        for step in steps {
            let mut fields = match workload {
                Workload::NearlyIdentical => content(0, &format!("{step}.{}", side * 5), false),
                _ => content(
                    step,
                    &step.to_string(),
                    workload == Workload::ThreeFaults && side == 1 && step == events / 2,
                ),
            };
            fields.extend(noisy_fields(&mut noise));
            noise.shuffle(&mut fields);
            writeln!(file, "{{{}}}", fields.join(", "))?;
        }
        file.flush()?;
    }
    Ok(())
}

/// The fields that depend on `seed` alone.
fn content(seed: usize, step: &str, is_changed: bool) -> Vec<String> {
    let mut rng = Rng::with_seed(seed as u64 + 2);
    let mut pick = |words: &[&'static str]| words[rng.usize(..words.len())];
    let (kind, state, tool, page) = (pick(&TYPES), pick(&STATES), pick(&TOOLS), pick(&WORDS));
    let text = (0..16).map(|_| pick(&WORDS)).collect::<Vec<_>>().join(" ");
    let tool = if is_changed { "changed" } else { tool };
    let args = format!(r#"{{"url": "/shop/{page}/{}", "depth": {}}}"#, rng.u32(..1_000_000), rng.u8(..9));
    vec![
        format!(r#""event_type": "{kind}""#),
        format!(r#""status": "{state}""#),
        format!(r#""payload": {{"step": {step}, "tool": "{tool}", "args": {args}, "content": "{text}"}}"#),
    ]
}

fn noisy_fields(rng: &mut Rng) -> [String; 4] {
    [
        format!(
            r#""timestamp": "2026-03-09T14:{:02}:{:02}.{:06}Z""#,
            rng.u8(..60),
            rng.u8(..60),
            rng.u32(..1_000_000)
        ),
        format!(r#""trace_id": "{:032x}""#, rng.u128(..)),
        format!(r#""span_id": "{:016x}""#, rng.u64(..)),
        format!(r#""agent_id": "agent_{:08x}""#, rng.u32(..)),
    ]
}
