//! Assertions on the events that a path selects from a log.

use foldhash::HashSet;

use super::{Bounds, Violation, among_sequences};
use crate::node::Node;
use crate::path::{self, Document};
use crate::{Field, JsonPath, Predicate, shown};

/// Where an event that is an object has its type.
const TYPE_KEYS: [&[u8]; 3] = [b"event_type", b"type", b"event"];

#[derive(Debug, Clone)]
pub struct Events {
    pub select: JsonPath,
    /// The path as it was written.
    pub written: String,
    /// Types that must occur in this order, with any others between them.
    pub order: Vec<String>,
    /// The types must be exactly one of these sequences.
    pub one_of: Vec<Vec<String>>,
    pub count: Option<Bounds>,
    pub sum: Option<Bounds>,
    pub every: Vec<Predicate>,
    pub unique: Vec<Field>,
}

impl Events {
    pub(super) fn check(&self, document: Document<'_>) -> Vec<Violation> {
        let events = path::select(std::slice::from_ref(&self.select), document);
        let written = &self.written;
        if events.is_empty() && self.count.is_none() {
            return vec![Violation::new(
                format!("has no event at `{written}`; add `count: {{min: 0}}` if that is allowed"),
                "",
            )];
        }
        let types: Vec<String> = events
            .iter()
            .filter(|_| !self.order.is_empty() || !self.one_of.is_empty())
            .map(|event| type_of(event))
            .collect();
        let miscount = self.count.as_ref().filter(|bounds| !bounds.includes(events.len() as u64));
        let whole = [
            miscount.map(|bounds| {
                Violation::new(format!("must have {bounds} of `{written}`"), events.len().to_string())
            }),
            self.out_of_order(&types),
            among_sequences("the events", &types, &self.one_of),
            self.sum.as_ref().and_then(|bounds| match crate::apply::total(&events, document.untyped) {
                Ok((_, 0)) if !events.is_empty() => {
                    Some(Violation::new(format!("must have a number at `{written}`"), "null"))
                }
                Ok((total, _)) if bounds.includes(total.clone()) => None,
                Ok((total, _)) => Some(Violation::new(
                    format!("must have a sum of {bounds} at `{written}`"),
                    total.to_plain_string(),
                )),
                Err(value) => Some(Violation::new(format!("must have only numbers at `{written}`"), value)),
            }),
        ];
        let unmet = self.every.iter().filter_map(|condition| {
            let breaking: Vec<_> =
                events.iter().copied().filter(|event| !condition.holds(event, document)).collect();
            offenders(&format!("must meet `{condition}` in every event"), &breaking, document)
        });
        let repeated = self.unique.iter().filter_map(|field| {
            let mut seen = HashSet::default();
            let breaking: Vec<_> = events
                .iter()
                .copied()
                .filter(|event| !field.of(event).is_some_and(|id| seen.insert(id.plain_form())))
                .collect();
            offenders(
                &format!("must have a `{field}` in every event, and never repeat one"),
                &breaking,
                document,
            )
        });
        whole.into_iter().flatten().chain(unmet).chain(repeated).collect()
    }

    fn out_of_order(&self, types: &[String]) -> Option<Violation> {
        let mut rest = types.iter();
        let absent = self.order.iter().position(|wanted| !rest.any(|seen| seen == wanted))?;
        let after = absent
            .checked_sub(1)
            .map(|before| format!(" after `{}`", self.order[before]))
            .unwrap_or_default();
        Some(Violation::new(format!("must have the event `{}`{after}", self.order[absent]), types.join(", ")))
    }
}

/// Shows the first of the events that break a rule, and counts them all.
fn offenders(rule: &str, breaking: &[&Node<'_>], document: Document<'_>) -> Option<Violation> {
    let first = *breaking.first()?;
    let record = document.root.items().iter().position(|record| contains(record, first));
    let violation = Violation::new(
        format!("{rule}; this is the first of {} that do not", breaking.len()),
        first.to_json(),
    );
    Some(Violation { path: record.map_or("$".to_owned(), |index| format!("$[{index}]")), ..violation })
}

fn contains(node: &Node<'_>, wanted: &Node<'_>) -> bool {
    std::ptr::addr_eq(node, wanted) || node.children().any(|child| contains(child, wanted))
}

pub(super) fn type_of(event: &Node<'_>) -> String {
    let named =
        event.scalar_text().or_else(|| TYPE_KEYS.iter().find_map(|key| event.get(key)?.scalar_text()));
    named.map_or_else(|| event.to_json(), |name| shown::text(name).into_owned())
}
