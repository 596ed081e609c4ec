//! Measures `explore`: the planted bugs that it finds, its false finds, the cost of a try, its memory and its shrinking.
//!
//! It needs Perl, GNU time, and a kernel with Landlock. Arguments name the parts to run; by default all.
//! After `bugs`, further ones name the programs, the bugs or the seeds, as in `bugs todo exact-fit 7`.

mod planted;
mod search;

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use search::{Outcome, Search};

/// It gets the arguments, and gives its result in words.
type Part = fn(&[String]) -> Outcome<String>;

const ECHO: &str = "/bin/echo";
const ROUNDS: usize = 7;
const PARTS: [(&str, Part); 5] = [
    ("bugs", planted::bugs),
    ("itself", |_| planted::itself()),
    ("cost", |_| cost()),
    ("memory", |_| memory()),
    ("shrinking", |_| shrinking()),
];

fn main() -> Outcome<()> {
    let named: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for word in &named {
        let is_of_bugs = named[0] == "bugs" && planted::knows(word)?;
        if !is_of_bugs && PARTS.iter().all(|(name, _)| name != word) {
            return Err(format!("`{word}` is no part, and nothing that may follow `bugs`").into());
        }
    }
    for (_, part) in PARTS.iter().filter(|(name, _)| named.is_empty() || named.iter().any(|it| it == name)) {
        writeln!(std::io::stdout(), "{}\n", part(&named)?)?;
    }
    Ok(())
}

fn echoes(tries: u64) -> Outcome<Search> {
    let side = format!("command: {ECHO}");
    let search = Search::run([&side, &side], "cases: [{ name: echo, argv: [one, 2] }]", tries, 1, &[])?;
    if search.result["tries"] == tries { Ok(search) } else { Err("the search ended early".into()) }
}

fn cost() -> Outcome<String> {
    let (folder, tries) = (tempfile::tempdir()?, 2000);
    let words = folder.path().join("words");
    std::fs::write(&words, (0..2 * tries).map(|number| format!("{number}\n")).collect::<String>())?;
    let mut seconds = [Vec::new(), Vec::new()];
    // The two take turns, so that a machine whose speed drifts treats them alike.
    for _ in 0..ROUNDS {
        let (started, mut xargs) = (Instant::now(), Command::new("xargs"));
        xargs.arg("--arg-file").arg(&words).args(["-P", search::JOBS, "-n1", ECHO]);
        xargs.env_remove("LD_LIBRARY_PATH").stdout(Stdio::null()).status()?;
        seconds[0].push(started.elapsed().as_secs_f64());
        seconds[1].push(echoes(tries)?.seconds);
    }
    let [bare, searched] = seconds.map(|mut all| {
        all.sort_by(f64::total_cmp);
        all[ROUNDS / 2]
    });
    let ratio = searched / bare;
    Ok(format!(
        "{tries} tries take {searched:.2} s, and xargs starts as many pairs in {bare:.2} s: {ratio:.2} times as long"
    ))
}

fn memory() -> Outcome<String> {
    let [short, long] = [echoes(10_000)?.megabytes, echoes(100_000)?.megabytes];
    Ok(format!("The peak is {short:.1} MB after 10,000 tries, and {long:.1} MB after 100,000"))
}

/// The seed itself diverges, on one character of one line.
fn shrinking() -> Outcome<String> {
    let line =
        |number| format!("line {number} has some {} in it\\n", if number == 71 { "wo~rds" } else { "words" });
    let text: String = (0..110).map(line).collect();
    let cases = format!("cases: [{{ name: long, vary: [stdin], stdin: \"{text}\" }}]");
    let search = Search::run(["command: cat", "command: tr -d ~"], &cases, 1, 1, &[])?;
    let (runs, bytes) =
        (&search.result["shrinking_runs"], &search.result["finds"][0]["case"]["input"]["bytes"]);
    Ok(format!("A find in {} bytes shrinks to {bytes} in {runs} runs", text.len() - 110))
}
