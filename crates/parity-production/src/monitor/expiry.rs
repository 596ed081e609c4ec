//! Finds the expired rules that hosts still compare under.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use super::DAY;
use super::counts::Named;
use crate::samples::Record;

/// The time of each host's latest sample, and its expired rules. So the next sample after a renewal clears them.
#[derive(Default)]
pub(super) struct ExpiredRules(Named<(Option<SystemTime>, BTreeMap<String, String>)>);

impl ExpiredRules {
    pub(super) fn add(&mut self, record: &Record, time: SystemTime) {
        // Only a call that got as far as comparing has read its rules.
        if record.terms.is_some() {
            let latest = self.0.at(&record.host);
            if latest.0 <= Some(time) {
                *latest = (Some(time), record.expired_rules.clone());
            }
        }
    }

    /// A host that has been silent for a day while others sampled may be gone, as containers go, and is left out.
    pub(super) fn messages(&self) -> Vec<String> {
        let newest = self.0.each().filter_map(|(_, (time, _))| *time).max();
        let mut hosts = BTreeMap::new();
        for (host, (time, rules)) in self.0.each() {
            if time.map(|time| time + Duration::from_secs(DAY)) >= newest {
                rules.iter().for_each(|rule| _ = hosts.entry(rule).or_insert(host));
            }
        }
        let message = |((rule, day), host)| {
            format!(
                "the rule `{rule}` expired on {day}; remove it, or give `expires` a later date, in the \
                 config on `{host}`"
            )
        };
        hosts.into_iter().map(message).collect()
    }
}
