//! Searches small programs, each against itself with one bug switched on.
//!
//! A model wrote the programs and their bugs, without sight of the search. `witnesses/` has an input for each bug.

use std::fs;
use std::path::PathBuf;

use crate::search::{Outcome, Search};

const TRIES: u64 = 600;
const SEEDS: [u32; 2] = [1, 2];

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

pub(crate) fn bugs() -> Outcome<String> {
    let mut table = format!("| Bug | First try, with seeds {SEEDS:?} | Cases |\n|---|--:|--:|\n");
    let (bugs, mut found, mut most_cases) = (planted()?, [0; SEEDS.len()], 0);
    for (program, bug) in &bugs {
        let (mut firsts, mut cases) = (Vec::new(), Vec::new());
        for (seed, found) in SEEDS.into_iter().zip(&mut found) {
            let search = search(program, bug, TRIES, seed)?;
            let first = search.finds().iter().filter_map(|find| find["found_at"].as_u64()).min();
            if first == Some(0) {
                return Err(format!("a case of {program} shows {bug} by itself").into());
            }
            *found += usize::from(first.is_some());
            most_cases = most_cases.max(search.finds().len());
            firsts.push(first.map_or("none".to_owned(), |number| number.to_string()));
            cases.push(search.finds().len().to_string());
        }
        table += &format!("| {program}: {bug} | {} | {} |\n", firsts.join(", "), cases.join(", "));
    }
    Ok(format!(
        "{table}\nOf {} bugs, {found:?} are found in {TRIES} tries, with at most {most_cases} cases for one",
        bugs.len()
    ))
}

pub(crate) fn itself() -> Outcome<String> {
    let finds = search("tally", "none", 10_000, 1)?.finds().len();
    Ok(format!("A program against itself gives {finds} finds in 10,000 tries"))
}
