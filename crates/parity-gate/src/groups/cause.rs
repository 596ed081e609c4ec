//! Puts one difference in words that others with the same cause share.

use parity_report::{CaseReport, Difference, DifferenceKind, SideRun, Symptom};

use super::shape::{self, Shaper};

pub(super) fn of(case: &CaseReport, difference: &Difference) -> (Symptom, String) {
    let shaper = Shaper::for_case(case);
    if let (None, Some(note)) = (&difference.digest, &difference.note) {
        return (Symptom::Failure, shape::without_numbers(note));
    }
    // A request that had no reply is why all else differs.
    if let Some(miss) = case.blocking().find(|it| {
        it.target.starts_with("requests:") && it.note.as_ref().is_some_and(|note| note.contains("recorded"))
    }) {
        let own =
            if difference.target == miss.target && difference.note.is_some() { difference } else { miss };
        return (
            Symptom::SilentOutput,
            format!("`{}`: `{}` is {}", own.target, shape::any_index(&own.path), own.kind.as_str()),
        );
    }
    // When the sides end differently, all else that differs follows from why.
    if let Some((legacy, candidate)) = case.legacy.as_ref().zip(case.candidate.as_ref())
        && let Some((old, new)) = endings(legacy).zip(endings(candidate)).find(|(old, new)| old != new)
    {
        let (symptom, failed) =
            if new == "0" { (Symptom::SilentSuccess, legacy) } else { (Symptom::Failure, candidate) };
        // A difference has the text as the rules left it.
        let on_stderr = case
            .differences
            .iter()
            .filter(|it| it.target.starts_with("stderr") && it.lines.is_some() && it.encoding.is_none());
        let ruled = on_stderr
            .filter_map(|it| if new == "0" { it.legacy.as_ref() } else { it.candidate.as_ref() })
            .next();
        let said = ruled
            .unwrap_or(&failed.stderr)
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
    (symptom, format!("`{place}`: {}", what(case, difference, &shaper)))
}

/// The id that the case has before `each` expands it.
fn written_as(case: &CaseReport) -> String {
    let tier = case.id.strip_suffix(&case.name).unwrap_or_default();
    format!("`{tier}{}`", case.family.as_ref().unwrap_or(&case.name).replace('`', "ˋ"))
}

/// The field of a JSON record that says what sort of thing it is.
fn sort_of(record: &str) -> Option<String> {
    ["code", "rule", "event_type", "type", "kind", "tool", "path", "name"].into_iter().find_map(|field| {
        let (value, _) = record.split_once(&format!("\"{field}\":\""))?.1.split_once('"')?;
        Some(format!("`{field}: {:.40}`", shape::without_numbers(value).replace('`', "ˋ")))
    })
}

fn endings(run: &SideRun) -> impl Iterator<Item = &String> {
    run.ended_earlier.iter().chain([&run.ended])
}

fn what(case: &CaseReport, difference: &Difference, shaper: &Shaper<'_>) -> String {
    let kind = difference.kind.as_str();
    let is_a_path_of_one_side = difference.kind != DifferenceKind::Changed && difference.lines.is_none();
    match (&difference.legacy, &difference.candidate) {
        (Some(record), None) | (None, Some(record))
            if difference.path != "$" && sort_of(record).is_some() =>
        {
            format!(
                "`{}` is {kind}, with {}",
                shape::any_index(&difference.path),
                sort_of(record).unwrap_or_default()
            )
        }
        _ if difference.path != "$" => format!("`{}` is {kind}", shape::any_index(&difference.path)),
        // Nothing is known of why these differ, so they go with no other case's.
        (None, None) => format!("more differs than is listed, in {}", written_as(case)),
        _ if (difference.encoding.is_some() && !is_a_path_of_one_side)
            || (difference.kind == DifferenceKind::Changed
                && difference.lines.is_none()
                && difference.note.as_ref().is_some_and(|note| !note.starts_with(Difference::FOUND_BY))) =>
        {
            format!("it differs as a whole, in {}", written_as(case))
        }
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
