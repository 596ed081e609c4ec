//! Output that is shown side by side and never compared.

use std::collections::BTreeMap;
use std::io::{self, Read};

use parity_diff::{Identity, Input};
use parity_report::{Observation, Observed};

use crate::CaseContext;
use crate::capture::Capture;

const MAX_SHOWN_BYTES: usize = 8 << 10;
/// How many files of one path or glob are shown for each side.
const MAX_FILES: usize = 20;

pub(super) fn observations(
    context: &CaseContext<'_>,
    sides: [Option<&Capture>; 2],
) -> io::Result<Vec<Observation>> {
    let mut observations = Vec::new();
    for source in &context.case.observe {
        let mut by_name: BTreeMap<String, [Option<Observed>; 2]> = BTreeMap::new();
        for (side, capture) in
            sides.into_iter().enumerate().filter_map(|(side, capture)| Some((side, capture?)))
        {
            for run in 0..if source.is_of_a_run() { capture.runs.len() } else { 1 } {
                if let Some(artifact) = capture.produced(run).artifact(source) {
                    let name = context.case.target_name(source, run);
                    by_name.entry(name).or_default()[side] = Some(observe(context, artifact.input())?);
                }
            }
            let produced = capture.produced(0);
            let listing = source.files().map(|files| produced.named(files)).unwrap_or_default();
            let files = listing.iter().filter_map(|(name, entry)| Some((name, entry.file()?)));
            for (name, location) in files.take(MAX_FILES) {
                let name = format!("fs:{}", context.replacements.show(name.as_os_str().as_encoded_bytes()));
                by_name.entry(name).or_default()[side] = Some(observe(context, Input::File(location))?);
            }
        }
        if by_name.is_empty() {
            by_name.entry(source.to_string()).or_default();
        }
        observations.extend(by_name.into_iter().map(|(target, [legacy, candidate])| Observation {
            target,
            legacy,
            candidate,
        }));
    }
    Ok(observations)
}

fn observe(context: &CaseContext<'_>, input: Input<'_>) -> io::Result<Observed> {
    let (digest, bytes) = Identity::of_content(input.open()?)?;
    // Enough more is read that a secret which begins in the part shown is scrubbed whole.
    let holdback = context.holdback;
    let mut start = Vec::new();
    input.open()?.take((MAX_SHOWN_BYTES + holdback) as u64).read_to_end(&mut start)?;
    let mut shown = context.replacements.apply(&start).into_owned();
    let is_cut = bytes > start.len() as u64;
    shown.truncate(if is_cut { shown.len().saturating_sub(holdback) } else { shown.len() });
    Ok(Observed {
        bytes,
        sha256: digest.to_hex(),
        truncated: is_cut || shown.len() > MAX_SHOWN_BYTES,
        text: parity_diff::shown::start(&shown, MAX_SHOWN_BYTES),
    })
}
