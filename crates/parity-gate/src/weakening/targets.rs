//! Changes to what a case compares, and on what terms.

use parity_config::scenario::{Case, Source, Target};
use parity_diff::Format;

use super::{Loosenings, rules};

pub(super) fn compare(old: &Case, case: &Case, found: &mut Loosenings) {
    let mut all = Vec::new();
    for before in &old.targets {
        let namesakes = case.targets.iter().filter(|target| target.source == before.source);
        let nearest = namesakes.map(|target| relaxations(before, target)).min_by_key(Vec::len);
        all.extend(
            nearest.unwrap_or_else(|| vec![of_target(format!("`{}` is no longer compared", before.source))]),
        );
    }
    // `files` leaves out whatever another target or an observation names.
    if let Some(rest) = old.targets.iter().find(|target| target.source == Source::OtherFiles) {
        let is_new =
            |source: &Source| source.files().is_some() && !old.sources().any(|named| named == source);
        let named = case.targets.iter().filter(|target| is_new(&target.source));
        all.extend(named.flat_map(|target| relaxations(rest, target)));
        // With `files` goes whether a process is left running.
        let is_of_processes =
            |source: &Source| *source == Source::LEFTOVERS && !old.sources().any(|it| it == source);
        let observed = case.observe.iter().filter(|source| is_new(source) || is_of_processes(source));
        all.extend(observed.map(|source| of_target(format!("`{source}` is only observed"))));
    }
    for (kind, message, source) in all {
        found.note(kind, message, source.or(Some(&case.source)), &case.id);
    }
}

type Relaxation<'a> = (&'static str, String, Option<&'a parity_report::SourceLine>);

fn of_target<'a>(message: String) -> Relaxation<'a> {
    ("target", message, None)
}

fn relaxations<'a>(before: &Target, target: &'a Target) -> Vec<Relaxation<'a>> {
    // A new field does not compile until it is compared here.
    let Target { source, format, rules, optional, reviews_extras, merges, label: _ } = target;
    let name = |format: Format| match format {
        Format::Text => "text in which CRLF is LF".to_owned(),
        format => format.to_string(),
    };
    let is_as_exact = *format == before.format || *format == Format::Bytes;
    let terms = [
        (!is_as_exact)
            .then(|| format!("`{source}` is read as {}, and not {}", name(*format), name(before.format))),
        (*optional && !before.optional && before.source.files().is_some())
            .then(|| format!("`{source}` is optional")),
        (*reviews_extras && !before.reviews_extras).then(|| format!("extras in `{source}` no longer fail")),
        (*merges && !before.merges).then(|| format!("the files of `{source}` are merged")),
    ];
    let of_rules = rules::relaxations(&before.rules, rules);
    let of_rules = of_rules.into_iter().map(|(message, source)| ("rule", message, source));
    terms.into_iter().flatten().map(of_target).chain(of_rules).collect()
}

/// Whether the two would judge any output alike.
pub(super) fn are_the_same(before: &[Target], now: &[Target]) -> bool {
    let terms = |it: &Target| (it.format, it.optional, it.reviews_extras, it.merges);
    before.len() == now.len()
        && before.iter().zip(now).all(|(old, new)| {
            old.source == new.source
                && terms(old) == terms(new)
                && rules::are_the_same(&old.rules, &new.rules)
        })
}
