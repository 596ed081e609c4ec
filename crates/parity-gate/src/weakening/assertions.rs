//! Changes to what a case asserts, as it comes out for each run and each side.

use parity_config::scenario::{Case, Ending, Expect};

pub(super) fn relaxations(old: &Case, case: &Case) -> Vec<String> {
    let pairs = old.runs.iter().zip(&case.runs).flat_map(|(old, run)| old.expect.iter().zip(&run.expect));
    pairs.flat_map(|(old, now)| of_one_side(old, now)).collect()
}

fn of_one_side(old: &Expect, now: &Expect) -> Vec<String> {
    // A new field does not compile until it is compared here.
    let Expect {
        ending,
        wall_time,
        peak_memory,
        denied,
        leftovers,
        written,
        exists: _,
        absent: _,
        checks: _,
        responses: _,
    } = old;
    let typed = [
        changed(ending, &now.ending).map(as_written),
        lifted(*wall_time, now.wall_time).map(|it| format!("wall_time: {it:?}")),
        lifted(*peak_memory, now.peak_memory).map(|it| format!("peak_memory: {it}")),
        changed(leftovers, &now.leftovers).map(|it| format!("leftovers: {it}")),
    ];
    let written = written.iter().filter(|text| !now.written.contains(text)).cloned();
    let gone = typed.into_iter().flatten().chain(written);
    // These assert little, and turn an error or a crash into a result.
    let is_fault = |ending: &&Ending| ending.is_crash() || matches!(ending, Ending::Exited(126 | 127));
    let excuses = [
        if ending.is_none() { now.ending.as_ref().filter(is_fault).map(as_written) } else { None },
        (now.denied && !denied).then(|| "denied: true".to_owned()),
    ];
    gone.map(|text| format!("the assertion `{text}` was removed or changed"))
        .chain(excuses.into_iter().flatten().map(|text| format!("`{text}` now excuses what would not pass")))
        .collect()
}

fn as_written(ending: &Ending) -> String {
    format!("exit_code: {}", ending.to_string().trim_start_matches("signal "))
}

/// The old value, if it is gone or another.
fn changed<'a, T: PartialEq>(old: &'a Option<T>, now: &Option<T>) -> Option<&'a T> {
    if old == now { None } else { old.as_ref() }
}

/// The old upper bound, if it is gone or higher.
fn lifted<T: PartialOrd + Copy>(old: Option<T>, now: Option<T>) -> Option<T> {
    old.filter(|old| now.is_none_or(|now| now > *old))
}
