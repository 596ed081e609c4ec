//! Times `parity diff` on large traces, beside jq with sort and diff, and Python's deepdiff.
//!
//! It needs bash, GNU time and jq, and a Python with deepdiff, which `PYTHON` may name.

mod generate;

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use generate::{Workload, write_pair};
use serde_json::Value;

const IGNORE: &str = "- ignore: [$..timestamp, $..trace_id, $..span_id, $..agent_id]\n";
const UNORDERED: &str = "- unordered: $\n";
const JQ: &str = r#"normal() { jq -cS 'del(.timestamp, .trace_id, .span_id, .agent_id)' "$1" | LC_ALL=C sort; }
diff <(normal "$1") <(normal "$2")"#;
const DEEPDIFF: &str = "import json, sys
from deepdiff import DeepDiff
noise = {'timestamp', 'trace_id', 'span_id', 'agent_id'}
sides = [[{k: v for k, v in json.loads(line).items() if k not in noise} for line in open(path)] for path in sys.argv[1:]]
print(DeepDiff(*sides, ignore_order=True))";

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Bench {
    folder: tempfile::TempDir,
    traces: [PathBuf; 2],
}

struct Measured {
    seconds: f64,
    stdout: String,
}

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let bench = Bench { traces: ["legacy", "candidate"].map(|name| folder.path().join(name)), folder };
    let python = std::env::var("PYTHON").unwrap_or_else(|_| "python3".to_owned());
    let three_faults = [("changed", 1), ("extra", 1), ("missing", 1)];
    let mut out = std::io::stdout();
    writeln!(out, "| Workload | Median | Peak memory |\n|---|--:|--:|")?;

    bench.write(Workload::ThreeFaults, 100_000)?;
    let small = bench.parity("100,000 events, three faults", UNORDERED, 9, Some(&three_faults))?;
    let jq = bench.measure("The same, with jq, sort and diff", &["bash", "-c", JQ, "bash"], 3)?;
    let deepdiff = bench.measure("The same, with deepdiff", &[&python, "-c", DEEPDIFF], 1)?;
    if ![&jq, &deepdiff].iter().all(|peer| peer.stdout.contains("changed")) {
        return Err("a peer did not find the changed value; are jq and deepdiff installed?".into());
    }
    bench.parity(
        "The same, with `rename` on a field",
        &format!("{UNORDERED}- rename: $[*].payload.step\n"),
        3,
        Some(&three_faults),
    )?;
    bench.parity("The same, in order", "", 3, None)?;
    bench.write(Workload::NothingInCommon, 100_000)?;
    bench.parity("100,000 events, nothing in common", UNORDERED, 3, None)?;
    bench.write(Workload::NearlyIdentical, 100_000)?;
    bench.parity("100,000 near-identical events, all changed", UNORDERED, 3, None)?;
    bench.parity(
        "The same, equal under `tolerance`",
        &format!("{UNORDERED}- {{ tolerance: $..step, abs: 2 }}\n"),
        3,
        Some(&[]),
    )?;
    bench.write(Workload::ThreeFaults, 1_000_000)?;
    let large = bench.parity("1,000,000 events, three faults", UNORDERED, 5, Some(&three_faults))?;

    let [jq, deepdiff, growth] = [jq.seconds, deepdiff.seconds, large].map(|seconds| seconds / small);
    writeln!(
        out,
        "\n{jq:.1} times as fast as jq, {deepdiff:.0} times as fast as deepdiff; ten times the events take {growth:.1} times as long"
    )?;
    Ok(())
}

impl Bench {
    fn write(&self, workload: Workload, events: usize) -> Outcome<()> {
        write_pair(workload, events, self.traces.each_ref().map(PathBuf::as_path))?;
        // Otherwise the kernel writes the files out while the first run is being timed.
        self.traces.iter().try_for_each(|trace| Ok(std::fs::File::open(trace)?.sync_all()?))
    }

    /// `expected` counts the differences by kind. Without it, there must be some.
    fn parity(
        &self,
        name: &str,
        rules: &str,
        runs: usize,
        expected: Option<&[(&str, usize)]>,
    ) -> Outcome<f64> {
        let file = self.folder.path().join("rules.yaml");
        std::fs::write(&file, format!("{IGNORE}{rules}"))?;
        let command = [
            env!("CARGO_BIN_EXE_parity"),
            "diff",
            "--as",
            "jsonl",
            "--json",
            "--rules",
            &file.to_string_lossy(),
        ];
        let measured = self.measure(name, &command, runs)?;
        let result: Value = serde_json::from_str(&measured.stdout)?;
        let mut kinds: Vec<_> = result["differences"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|it| it["kind"].as_str())
            .collect();
        kinds.sort_unstable();
        let counts: Vec<_> =
            kinds.chunk_by(|left, right| left == right).map(|same| (same[0], same.len())).collect();
        if result["verdict"] == "unproven"
            || expected.map_or(counts.is_empty(), |expected| counts != expected)
        {
            return Err(format!("{name}: the verdict is {}, with {counts:?}", result["verdict"]).into());
        }
        Ok(measured.seconds)
    }

    fn measure(&self, name: &str, command: &[&str], runs: usize) -> Outcome<Measured> {
        let memory = self.folder.path().join("memory");
        let mut results = Vec::new();
        for _ in 0..runs {
            let started = Instant::now();
            let output = Command::new("time")
                .args(["--quiet", "--format=%M", "--output"])
                .arg(&memory)
                .args(command)
                .args(&self.traces)
                .output()?;
            results.push(Measured {
                seconds: started.elapsed().as_secs_f64(),
                stdout: String::from_utf8(output.stdout)?,
            });
        }
        results.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
        let median = results.swap_remove(runs / 2);
        writeln!(std::io::stdout(), "| {name} | {:.2} s | {:.0} MB |", median.seconds, megabytes(&memory)?)?;
        Ok(median)
    }
}

fn megabytes(kibibytes: &Path) -> Outcome<f64> {
    Ok(std::fs::read_to_string(kibibytes)?.trim().parse::<f64>()? * 1024.0 / 1e6)
}
