//! The words in which every view describes a search.

use parity_report::{Exploration, Find, FindSeverity, LegacyFailure, count};

const MAX_FLAGS: usize = 12;

/// What was searched, in a line.
pub fn extent(search: &Exploration) -> String {
    let tries = crate::words::tries(search.tries);
    format!("{tries} from {}, with seed {}", count(search.cases, "case"), search.seed)
}

/// How far it can be trusted, each in a sentence after a label.
pub fn facts(search: &Exploration) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    if search.tries > 0 {
        let growth = match search.was_growing() {
            _ if search.ended_early => "the search ended early, with nothing more to try or to keep",
            true => "new ones were still appearing, so a longer search may find more",
            false => "none was new in the last fifth of the tries",
        };
        facts.push(("behaviours", format!("{} distinct; {growth}", search.behaviours)));
        facts.push(("rejected", format!("legacy rejected {} of the tries", search.rejected)));
    }
    if search.unsteady > 0 {
        let why = "where legacy differed from itself, or a difference did not come again";
        facts.push(("dropped", format!("{} of the tries, {why}", search.unsteady)));
    }
    facts.extend(
        (search.waived > 0)
            .then(|| ("waived", format!("{} of the tries differed only as waivers allow", search.waived))),
    );
    if !search.never_accepted.is_empty() && search.tries > 0 {
        let (named, rest) = search.never_accepted.split_at(search.never_accepted.len().min(MAX_FLAGS));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        facts.push(("untested", format!("legacy accepted no try with {}{more}", named.join(", "))));
    }
    if search.unreached > 0 {
        facts.push((
            "not varied",
            format!("{}, for which the search was too short", count(search.unreached, "case")),
        ));
    }
    facts.extend(search.skipped.iter().map(|skipped| {
        let others = if skipped.cases > 1 {
            format!(" and {}", count(skipped.cases - 1, "more case"))
        } else {
            String::new()
        };
        ("not varied", format!("{}{others}, since {}", skipped.case, skipped.reason))
    }));
    facts.extend(search.fault.iter().map(|fault| ("warning", fault.clone())));
    facts
}

pub fn severity(find: &Find) -> &'static str {
    match find.severity {
        FindSeverity::Crash => "crash",
        FindSeverity::Output => "output",
        FindSeverity::Rejection => "rejection",
        FindSeverity::Wording => "both fail",
    }
}

pub fn origin(find: &Find) -> String {
    match find.found_at {
        0 => format!("{}, shrunk from {}, which already diverges", find.case.id, find.seed),
        number => format!("{}, from {} at try {number}", find.case.id, find.seed),
    }
}

pub fn legacy_failure(failure: &LegacyFailure) -> String {
    format!("legacy itself {} in {} of the tries, which does not fail the run", failure.how, failure.tries)
}
