//! The causes in what the sides wrote, where how they ended does not explain it.

use parity_diff::nature::{self, Nature};
use parity_report::{CaseReport, Difference};

use super::cause::{Cause, CauseKind};
use super::{endings, findings, place};

pub(super) fn of(case: &CaseReport, difference: &Difference) -> Cause {
    let on_stderr = place::target(difference) == "stderr";
    let kind = if on_stderr { CauseKind::Diagnostics } else { CauseKind::Output };
    let place = place::of(case, difference);
    let note = remark(difference);
    let nature = match (difference.nature.as_deref().and_then(Nature::named), &note) {
        (Some(nature), _) => nature,
        (None, Some(note)) if place::target(difference) == "effects" => return Cause::titled(kind, note),
        (None, Some(note)) => return Cause::titled(kind, format!("{place}, {note}")),
        (None, None) => match nature_of_values(difference) {
            Some(nature) => nature,
            None => return Cause::titled(kind, "more differs than the report lists"),
        },
    };
    if !nature.is_of_form()
        && nature != Nature::LineOrder
        && let Some(phrase) = findings::phrase(difference)
    {
        return Cause::titled(kind, phrase);
    }
    let both_fail = endings::both_fail(case, difference);
    if both_fail && let Some(cause) = of_rejection(difference, nature) {
        return cause;
    }
    let phrase = match nature {
        Nature::LineEnds | Nature::KeyOrder | Nature::Escapes | Nature::NumberSpelling => {
            return Cause::titled(CauseKind::Form, nature.phrase());
        }
        _ if nature.is_of_form() => {
            return Cause::titled(CauseKind::Form, format!("{} {place}", nature.phrase()));
        }
        Nature::Message => {
            let title = format!("{} {place}", nature.phrase());
            return Cause::titled(CauseKind::Diagnostics, title);
        }
        Nature::FileMode => return Cause::titled(kind, permissions(difference).unwrap_or(nature.phrase())),
        Nature::FileTime
        | Nature::FileOwner
        | Nature::HardLinks
        | Nature::AccessList
        | Nature::ExtendedAttributes
        | Nature::FileKind => {
            return Cause::titled(kind, nature.phrase());
        }
        Nature::MissingFile | Nature::ExtraFile => {
            let side = if nature == Nature::MissingFile { "legacy" } else { "the candidate" };
            return Cause::titled(
                kind,
                format!("there are {} that only {side} has", place::files(difference)),
            );
        }
        Nature::MissingItem | Nature::ExtraItem if let Some(verb) = change_of_row(difference) => {
            format!(
                "only {} {verb} a row",
                if nature == Nature::MissingItem { "legacy" } else { "the candidate" }
            )
        }
        Nature::MissingItem | Nature::ExtraItem if let Some(sort) = place::sort_of(case, difference) => {
            let verb = if nature == Nature::MissingItem { "leaves out" } else { "adds" };
            format!("the candidate {verb} a record with {sort}")
        }
        _ => nature.phrase().to_owned(),
    };
    // What was printed on the way to an error matters less than a result does. A linter fails without one.
    let complain = [&case.legacy, &case.candidate].into_iter().flatten().any(|run| !run.stderr.is_empty());
    let when = if both_fail && complain { "where both fail, " } else { "" };
    let why = note.filter(|_| difference.path != "$").map(|note| format!(" ({note})")).unwrap_or_default();
    Cause::titled(kind, format!("{when}{phrase} {place}{why}"))
}

/// A database's items are changes, so an item that the candidate adds may be a row that it removes.
fn change_of_row(difference: &Difference) -> Option<&'static str> {
    let record = difference.legacy.as_ref().or(difference.candidate.as_ref())?;
    let verbs = [("added", "adds"), ("changed", "changes"), ("removed", "removes")];
    let (_, verb) =
        verbs.into_iter().find(|(change, _)| record.contains(&format!(r#""_change":"{change}""#)))?;
    difference.target.starts_with("db:").then_some(verb)
}

/// For the messages with which both sides fail.
fn of_rejection(difference: &Difference, nature: Nature) -> Option<Cause> {
    let is_stderr = place::target(difference) == "stderr" && difference.path == "$";
    let (kind, title) = match nature {
        Nature::OnlyLegacyWrites if is_stderr => {
            (CauseKind::Diagnostics, "both fail, but only legacy says why")
        }
        Nature::OnlyCandidateWrites if is_stderr => {
            (CauseKind::Diagnostics, "both fail, but only the candidate says why")
        }
        Nature::Sign | Nature::Number if is_stderr => {
            (CauseKind::Diagnostics, "both fail, but their messages have other numbers")
        }
        _ if is_stderr || (nature == Nature::Message && place::target(difference) == "stdout") => {
            (CauseKind::Rewording, "both fail, and word the error differently")
        }
        _ => return None,
    };
    Some(Cause::titled(kind, title))
}

/// For a difference that has no nature on record.
fn nature_of_values(difference: &Difference) -> Option<Nature> {
    let [legacy, candidate] = difference.values();
    let nature = match [legacy.as_deref(), candidate.as_deref()] {
        [None, None] => return None,
        [legacy, candidate] if difference.path == "$" => {
            nature::of_texts(legacy.unwrap_or_default(), candidate.unwrap_or_default())
        }
        values => nature::of_values(&difference.path, values),
    };
    // An excerpt does not show that the rest is only form too.
    Some(if nature.is_of_form() && (difference.truncated || legacy == candidate) {
        Nature::Text
    } else {
        nature
    })
}

/// The first clause of its note, unless that has figures of this one difference.
fn remark(difference: &Difference) -> Option<String> {
    let clause = difference.note.as_ref()?.split(';').next()?;
    let is_general = !clause.starts_with(Difference::FOUND_BY)
        && (clause.contains("YAML") || !clause.contains(|it: char| it.is_ascii_digit()));
    is_general.then(|| clause.to_owned())
}

fn permissions(difference: &Difference) -> Option<&'static str> {
    let mode = |value: &Option<String>| u32::from_str_radix(value.as_ref()?.strip_prefix("mode ")?, 8).ok();
    Some(match mode(&difference.candidate)? & !mode(&difference.legacy)? {
        0 => "the candidate gives files narrower permissions",
        _ => "the candidate gives files wider permissions",
    })
}

/// The sort of change and its place, whatever else the case did.
pub(super) fn of_change(case: &CaseReport, difference: &Difference) -> String {
    let nature =
        difference.nature.as_deref().and_then(Nature::named).or_else(|| nature_of_values(difference));
    format!("{} {}", nature.unwrap_or(Nature::Text).phrase(), place::of(case, difference))
}
