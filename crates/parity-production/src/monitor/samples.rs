//! Counts samples, and the distinct calls among them. It keeps four bytes of each.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use parity_report::monitor::{Calls, Parity};

use super::counts::{Ratio, entry};
use crate::samples::{Record, SampleOutcome};
use crate::statistics;

#[derive(Default)]
pub(crate) struct Samples {
    pub(crate) ratio: Ratio,
    /// For each salt, its samples' digests, whose lowest bit is set for a mismatch.
    digests: HashMap<String, Vec<u32>>,
    /// Of the samples that have no digest. The matches may all be one call, and the mismatches all distinct.
    unnamed: Ratio,
}

impl Samples {
    pub(crate) fn add(&mut self, record: &Record) {
        if !record.outcome.is_sample() {
            return;
        }
        let is_match = record.outcome == SampleOutcome::Matched;
        self.ratio.add(is_match);
        match &record.call {
            // Two digests that fall together make one call too few, and never one too many.
            Some(call) => entry(&mut self.digests, &call.salt_id)
                .push((FixedState::default().hash_one(&call.digest) as u32) << 1 | u32::from(!is_match)),
            None => self.unnamed.add(is_match),
        }
    }

    pub(super) fn and(mut self, other: &Self) -> Self {
        (self.ratio, self.unnamed) = (self.ratio.and(other.ratio), self.unnamed.and(other.unnamed));
        other.digests.iter().for_each(|(salt, digests)| entry(&mut self.digests, salt).extend(digests));
        self
    }

    pub(crate) fn salts(&self) -> usize {
        self.digests.len()
    }

    pub(crate) fn unnamed_matches(&self) -> u64 {
        self.unnamed.part
    }

    pub(crate) fn parity(&self, confidence: f64) -> Parity {
        statistics::parity((self.ratio.part, self.ratio.whole), self.calls(), confidence)
    }

    /// Hosts with different salts may have had the very same calls, so only one salt's matches are sure to be distinct.
    fn calls(&self) -> Calls {
        let mut calls =
            Calls { matched: self.unnamed.part.min(1), differed: self.unnamed.whole - self.unnamed.part };
        for digests in self.digests.values() {
            let (mut sorted, mut matched) = (digests.clone(), Ratio::default());
            sorted.sort_unstable();
            for call in sorted.chunk_by(|left, right| left >> 1 == right >> 1) {
                matched.add(call.iter().all(|digest| digest & 1 == 0));
            }
            calls.matched = calls.matched.max(matched.part);
            calls.differed += matched.whole - matched.part;
        }
        calls
    }
}
