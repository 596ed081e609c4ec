//! Decides whether a case or a layer runs here and now.

use parity_config::conditions::{Conditions, LOCAL_EVENT, Need, Needed, When, event_named};

/// Where a run finds itself.
pub trait Surroundings {
    /// `None` when it is unset or empty.
    fn variable(&self, name: &str) -> Option<String>;
    fn has_program(&self, name: &str) -> bool;
}

/// Why something does not run.
pub enum UnmetCondition {
    Skipped(String),
    /// A need is missing, so what it would have shown is unproven.
    Lacking(String),
}

pub fn unmet_condition(conditions: &Conditions, here: &dyn Surroundings) -> Option<UnmetCondition> {
    for skip in &conditions.skips {
        let reason = match (cause(&skip.when, here), &skip.reason) {
            (None, _) => continue,
            (Some(cause), Some(reason)) if cause.is_empty() => reason.trim().to_owned(),
            (Some(cause), Some(reason)) => format!("{} ({cause})", reason.trim()),
            (Some(cause), None) => cause,
        };
        return Some(UnmetCondition::Skipped(reason));
    }
    let is_missing = |need: &&Need| match &need.what {
        Needed::Program(name) => !here.has_program(name),
        Needed::Variable(name) => here.variable(name).is_none(),
    };
    // An optional need that is missing must not hide a required one.
    let missing = conditions.needs.iter().filter(is_missing).min_by_key(|need| need.optional)?;
    let reason = format!("it needs {}, which was not found", missing.what);
    Some(if missing.optional {
        UnmetCondition::Skipped(reason)
    } else {
        UnmetCondition::Lacking(format!("{reason}; provide it, or mark the need `optional: true`"))
    })
}

/// Whether this event skips something that the nightly run does not.
pub(crate) fn is_left_to_the_night<'a>(
    all: impl IntoIterator<Item = &'a Conditions> + Copy,
    here: &dyn Surroundings,
) -> bool {
    let skips_on = |event: &str| {
        all.into_iter().flat_map(|conditions| &conditions.skips).any(|skip| match &skip.when {
            When::Always => true,
            When::Event { among, holds } => is_among(event, among) == *holds,
            When::Variable { .. } => false,
        })
    };
    !skips_on(event_named("nightly")) && skips_on(&event(here))
}

fn event(here: &dyn Surroundings) -> String {
    let named = here.variable("PARITY_EVENT").or_else(|| here.variable("GITHUB_EVENT_NAME"));
    event_named(named.as_deref().unwrap_or(LOCAL_EVENT)).to_owned()
}

/// A review's run posts the pull request's gate, so it may not skip what that one runs.
fn is_among(event: &str, named: &[&str]) -> bool {
    named.contains(&event) || (event == "pull_request_review" && named.contains(&"pull_request"))
}

/// What makes the condition hold, in words.
fn cause(when: &When, here: &dyn Surroundings) -> Option<String> {
    match when {
        When::Always => Some(String::new()),
        When::Variable { name, value, holds } => {
            let is_on = |found: &String| !["0", "false"].contains(&found.to_ascii_lowercase().as_str());
            let is_met = here
                .variable(name)
                .is_some_and(|found| value.as_ref().map_or(is_on(&found), |value| *value == found));
            let state = value.as_ref().map_or("on".to_owned(), |value| format!("`{value}`"));
            (is_met == *holds).then(|| format!("`{name}` is {}{state}", if is_met { "" } else { "not " }))
        }
        When::Event { among, holds } => {
            let event = event(here);
            let event = event.as_str();
            let names = among.iter().map(|name| match *name == event_named("nightly") {
                true => format!("`{name}` or `nightly`"),
                false => format!("`{name}`"),
            });
            let wanted = if *holds {
                String::new()
            } else {
                format!(", and not {}", Vec::from_iter(names).join(" or "))
            };
            (is_among(event, among) == *holds).then(|| format!("the event is `{event}`{wanted}"))
        }
    }
}
