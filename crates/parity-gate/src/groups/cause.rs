//! Puts one difference in words that others with the same cause share.

use parity_model::report::{CaseReport, Difference, DifferenceKind, SideRun, Symptom};

use super::shape::{self, Shaper};

pub(super) fn of(case: &CaseReport, difference: &Difference) -> (Symptom, String) {
    let shaper = Shaper::for_case(case);
    if let (None, Some(note)) = (&difference.digest, &difference.note) {
        return (Symptom::Failure, shape::without_numbers(note));
    }
    // When the sides end differently, all else that differs follows from why.
    if let Some((legacy, candidate)) = case.legacy.as_ref().zip(case.candidate.as_ref())
        && let Some((old, new)) = endings(legacy).zip(endings(candidate)).find(|(old, new)| old != new)
    {
        let (symptom, failed) =
            if new == "0" { (Symptom::SilentSuccess, legacy) } else { (Symptom::Failure, candidate) };
        let said = failed
            .stderr
            .lines()
            .find(|line| !line.trim().is_empty())
            .map(|line| format!(": {}", shaper.opening(line)));
        return (
            symptom,
            format!("the candidate ends with {new} and legacy with {old}{}", said.unwrap_or_default()),
        );
    }
    let target = difference
        .target
        .split_once('#')
        .filter(|(name, _)| !name.contains(':'))
        .map_or(&*difference.target, |(name, _)| name);
    let symptom = if target == "stderr" { Symptom::Wording } else { Symptom::SilentOutput };
    let is_whole_file =
        difference.path == "$" && difference.lines.is_none() && difference.kind != DifferenceKind::Changed;
    let place = match target.split_once(':') {
        Some((prefix, file)) if !is_whole_file => format!("{prefix}:{}", shape::kind_of_file(file)),
        _ => shape::without_numbers(target),
    };
    (symptom, format!("`{place}`: {}", what(difference, &shaper)))
}

fn endings(run: &SideRun) -> impl Iterator<Item = &String> {
    run.ended_earlier.iter().chain([&run.ended])
}

fn what(difference: &Difference, shaper: &Shaper<'_>) -> String {
    let kind = difference.kind.as_str();
    match (&difference.legacy, &difference.candidate) {
        _ if difference.path != "$" => format!("`{}` is {kind}", shape::any_index(&difference.path)),
        _ if difference.encoding.is_some() => "bytes that are not text differ".to_owned(),
        (None, None) => "more differs than is listed".to_owned(),
        (Some(old), Some(new)) if difference.lines.is_some() => shaper.change(old, new),
        (Some(lines), None) | (None, Some(lines)) if difference.lines.is_some() => {
            match lines.lines().find(|line| !line.trim().is_empty()) {
                Some(line) => format!("lines like {} are {kind}", shaper.opening(line)),
                None => format!("blank lines are {kind}"),
            }
        }
        _ => difference.note.as_deref().map_or(format!("it is {kind}"), shape::without_numbers),
    }
}
