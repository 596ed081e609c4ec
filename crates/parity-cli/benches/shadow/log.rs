//! Writes six days of calls from twenty hosts, with the candidate serving on the last.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use fastrand::Rng;
use parity_production::samples::{CallDigest, Measured, Record, SampleOutcome, ToolUse, log};
use parity_report::{Usage, Which};

const SPAN: Duration = Duration::from_secs(6 * 24 * 3600);
const LABELS: [&str; 3] = ["quick", "standard", "deep"];
const TOOLS: [&str; 5] = ["read", "write", "search", "shell", "browse"];

/// One call in `one_in` is a sample.
pub(crate) fn write(path: &Path, records: usize, one_in: usize) -> io::Result<()> {
    let (mut file, mut random) = (BufWriter::new(File::create(path)?), Rng::with_seed(1));
    let start = SystemTime::now() - SPAN;
    for number in 0..records {
        let progress = number as f64 / records as f64;
        let serving = if progress < 5.0 / 6.0 { Which::Legacy } else { Which::Candidate };
        let mut record =
            Record::new(format!("{:016x}", random.u64(..)), start + SPAN.mul_f64(progress), serving);
        record.host = format!("web-{}", random.u8(..20));
        LABELS[random.usize(..LABELS.len())].clone_into(&mut record.label);
        if number % one_in == 0 {
            sample(&mut record, &mut random);
        } else {
            *record.side_mut(serving) = Some(run(&mut random));
        }
        record.artifact = record.candidate.is_some().then(|| "5f1c9a0b".repeat(8));
        file.write_all(&log::line_of(&record)?)?;
    }
    // Otherwise the kernel writes the file out while the first run is being timed.
    file.into_inner()?.sync_all()
}

fn run(random: &mut Rng) -> Measured {
    Measured {
        ended: if random.u8(..50) == 0 { "1" } else { "0" }.to_owned(),
        ms: f64::from(random.u32(1000..5_000_000)) / 1000.0,
        memory: Some(random.u64(5_000_000..500_000_000)),
        ..Measured::default()
    }
}

fn sample(record: &mut Record, random: &mut Rng) {
    for which in Which::BOTH {
        let (input_tokens, output_tokens) = (random.u64(100..50_000), random.u64(10..5000));
        let tool = |_| ToolUse {
            name: TOOLS[random.usize(..TOOLS.len())].to_owned(),
            ms: Some(f64::from(random.u16(..))),
            failed: random.u8(..30) == 0,
        };
        let tools = (0..3).map(tool).collect();
        *record.side_mut(which) = Some(Measured {
            usage: Some(Usage { input_tokens, output_tokens, ..Usage::default() }),
            cost: Some((3 * input_tokens + 15 * output_tokens) as f64 / 1e6),
            tools,
            ..run(random)
        });
    }
    record.terms = Some("5f1c9a0b77e2".to_owned());
    let digest = format!("{:012x}", random.u64(..1 << 48));
    record.call = Some(CallDigest { salt_id: "77e25f1c9a0b".to_owned(), digest });
    record.outcome = if random.u8(..200) == 0 { SampleOutcome::Diverged } else { SampleOutcome::Matched };
    if record.outcome == SampleOutcome::Diverged {
        record.fields = vec![format!("stdout $.field{}", random.u8(..12))];
    }
}
