//! Picks the differences that a waiver shows its reviewer, and writes each value as one short line.

use std::collections::{HashMap, HashSet};

use parity_config::waivers::{CaseDigests, Example};
use parity_render::visible;
use parity_report::{CaseReport, Difference, Report};

const MAX_SHOWN_CHARACTERS: usize = 90;
/// How much of what two long values share is shown before the first character that differs.
const LEAD_IN_CHARACTERS: usize = 30;
/// When more waivers are written at once, each gets one example, so that a reviewer can still read them all.
const MAX_WAIVERS_WITH_TWO: usize = 5;

pub(super) struct Examples<'a> {
    cases: HashMap<&'a str, &'a CaseReport>,
    has_room_for_two: bool,
}

impl<'a> Examples<'a> {
    pub(super) fn new(report: &'a Report, new_waivers: usize) -> Self {
        let cases = report.cases.iter().map(|case| (&*case.id, case)).collect();
        Self { cases, has_room_for_two: new_waivers <= MAX_WAIVERS_WITH_TWO }
    }

    /// The smallest that the report lists in full. The smallest often says little, so one of middling size follows.
    pub(super) fn pick(&self, cases: &[CaseDigests]) -> Vec<Example> {
        let mut all = Vec::new();
        for (covered, case) in cases.iter().filter_map(|it| Some((it, *self.cases.get(&*it.case)?))) {
            let digests: HashSet<_> = covered.digests.iter().collect();
            let own = case.blocking().filter(|it| it.digest.as_ref().is_some_and(|it| digests.contains(it)));
            all.extend(own.map(|difference| (case, difference)));
        }
        // The title of its cause gives the exit codes already.
        let is_of_output = |(_, it): &(_, &Difference)| !it.target.starts_with("exit_code");
        if all.iter().any(is_of_output) {
            all.retain(is_of_output);
        }
        all.sort_by_key(|(_, difference)| difference.size_as_example());
        let Some(&(case, smallest)) = all.first() else { return Vec::new() };
        let is_another = |(_, it): &&(_, &Difference)| {
            it.values() != smallest.values() && it.size_as_example() < usize::MAX
        };
        let second = all[all.len() / 2..].iter().find(is_another).filter(|_| self.has_room_for_two);
        [&(case, smallest)].into_iter().chain(second).map(|(case, it)| example(case, it)).collect()
    }
}

fn example(case: &CaseReport, difference: &Difference) -> Example {
    let within = match &difference.lines {
        _ if difference.path != "$" => format!(", {}", difference.path),
        Some(lines) => format!(", line {}", lines.legacy),
        None => String::new(),
    };
    let values = difference.values().map(|value| value.as_deref().map(one_line));
    let shared = match &values {
        [Some(legacy), Some(candidate)] => {
            legacy.iter().zip(candidate).take_while(|(old, new)| old == new).count()
        }
        _ => 0,
    };
    let is_long = values.iter().flatten().any(|value| value.len() > MAX_SHOWN_CHARACTERS);
    let start = if is_long { shared.saturating_sub(LEAD_IN_CHARACTERS) } else { 0 };
    let [legacy, candidate] = values.map(|value| value.map(|value| excerpt(&value, start)));
    Example { place: format!("{}, {}{within}", case.id, difference.target), legacy, candidate }
}

fn one_line(value: &[u8]) -> Vec<char> {
    let chunks = value.utf8_chunks().map(|chunk| {
        visible::line(&chunk.valid().replace('\n', "\\n")) + &chunk.invalid().escape_ascii().to_string()
    });
    chunks.collect::<String>().chars().collect()
}

fn excerpt(value: &[char], start: usize) -> String {
    let end = value.len().min(start + MAX_SHOWN_CHARACTERS);
    let [before, after] = [start > 0, end < value.len()].map(|is_cut| is_cut.then_some(&'…'));
    before.into_iter().chain(&value[start..end]).chain(after).collect()
}
