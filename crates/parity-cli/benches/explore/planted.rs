//! Searches small programs, each against itself with one bug switched on.
//!
//! A model wrote the programs and their bugs, without sight of the search. `witnesses/` has an input for each bug.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use crate::search::{Outcome, Search};

const TRIES: u64 = 600;
const SEEDS: [u32; 3] = [1, 2, 3];

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "benches/explore/programs", name].iter().collect()
}

/// Each with its program.
fn planted() -> Outcome<Vec<(String, String)>> {
    let table = fs::read_to_string(path("bugs.tsv"))?;
    let rows = table.lines().map(|line| line.split('\t').map(str::to_owned));
    Ok(rows.filter_map(|mut cells| cells.next().zip(cells.next())).collect())
}

fn search(program: &str, bug: &str, tries: u64, seed: u32) -> Outcome<Search> {
    let [legacy, candidate] =
        ["none", bug].map(|bug| format!("command: perl ./{program}.pl, env: {{ BUG: {bug} }}"));
    let cases = fs::read_to_string(path(&format!("{program}.yaml")))?;
    Search::run([&legacy, &candidate], &cases, tries, seed, &[&path(&format!("{program}.pl"))])
}

/// Prints each bug's row as soon as it has one. Words choose bugs or programs, and numbers choose seeds.
pub(crate) fn bugs(words: &[String]) -> Outcome<String> {
    let mut bugs = planted()?;
    let is_named = |(program, bug): &(String, String)| words.contains(program) || words.contains(bug);
    if bugs.iter().any(is_named) {
        bugs.retain(is_named);
    }
    let named: Vec<u32> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let (seeds, mut out) = (if named.is_empty() { &SEEDS[..] } else { &named }, std::io::stdout());
    writeln!(out, "| Bug | First try, with seeds {seeds:?} | Cases |\n|---|--:|--:|")?;
    let (mut found, mut most_cases) = (vec![0; seeds.len()], 0);
    for (program, bug) in &bugs {
        let (mut firsts, mut cases) = (Vec::new(), Vec::new());
        for (seed, found) in seeds.iter().zip(&mut found) {
            let search = search(program, bug, TRIES, *seed)?;
            let first = search.finds().iter().filter_map(|find| find["found_at"].as_u64()).min();
            if first == Some(0) {
                return Err(format!("a case of {program} shows {bug} by itself").into());
            }
            *found += usize::from(first.is_some());
            most_cases = most_cases.max(search.finds().len());
            firsts.push(first.map_or("none".to_owned(), |number| number.to_string()));
            cases.push(search.finds().len().to_string());
        }
        writeln!(out, "| {program}: {bug} | {} | {} |", firsts.join(", "), cases.join(", "))?;
    }
    Ok(format!(
        "\nOf {} bugs, {found:?} are found in {TRIES} tries, with at most {most_cases} cases for one",
        bugs.len()
    ))
}

/// Whether the word chooses a program, a bug or a seed.
pub(crate) fn knows(word: &str) -> Outcome<bool> {
    Ok(word.parse::<u32>().is_ok() || planted()?.iter().any(|(program, bug)| program == word || bug == word))
}

pub(crate) fn itself() -> Outcome<String> {
    let search = search("tally", "none", 10_000, 1)?;
    Ok(format!(
        "A program against itself gives {} finds in {} tries",
        search.finds().len(),
        search.result["tries"]
    ))
}
