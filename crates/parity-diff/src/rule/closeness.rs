//! How near two numbers, and how alike two strings, must be.

use bigdecimal::{BigDecimal, One, RoundingMode, ToPrimitive, Zero};
use rapidfuzz::distance::levenshtein;

use crate::number::{self, Decimal};

/// The longest string whose similarity is worked out. The work grows with its square.
pub(crate) const MAX_FUZZY_BYTES: usize = 1 << 20;

#[derive(Debug, Clone)]
pub struct Tolerance {
    abs: BigDecimal,
    rel: BigDecimal,
    /// The two as floats.
    rough: [f64; 2],
}

impl Tolerance {
    /// `rel` is a share of legacy's value. With both, either is enough. `None` if one is negative.
    pub fn new(abs: Option<Decimal>, rel: Option<Decimal>) -> Option<Self> {
        let [abs, rel] = [abs, rel].map(|limit| limit.map_or_else(BigDecimal::zero, |limit| limit.0));
        let rough = [&abs, &rel].map(|limit| number::rough(limit.to_string().as_bytes()).unwrap_or(f64::NAN));
        (abs >= BigDecimal::zero() && rel >= BigDecimal::zero()).then_some(Self { abs, rel, rough })
    }

    pub(crate) fn is_within(&self, other: &Self) -> bool {
        self.abs <= other.abs && self.rel <= other.rel
    }

    /// `abs` and `rel`.
    pub(crate) fn approximately(&self) -> (f64, f64) {
        [&self.abs, &self.rel].map(|limit| limit.to_f64().unwrap_or(0.0)).into()
    }

    /// Whether the candidate's number is near enough to legacy's.
    pub(crate) fn admits(&self, legacy: &[u8], candidate: &[u8]) -> bool {
        let rough = number::rough(legacy).zip(number::rough(candidate));
        rough.and_then(|(old, new)| self.admits_roughly(old, new)).unwrap_or_else(|| {
            let both = number::decimal(legacy).zip(number::decimal(candidate));
            both.map(|(old, new)| (self.around(&old), new))
                .is_some_and(|((low, high), new)| low <= new && new <= high)
        })
    }

    /// `None` where the rounding of floats could bear on the answer.
    pub(crate) fn admits_roughly(&self, legacy: f64, candidate: f64) -> Option<bool> {
        const ROUNDING: f64 = 1e-13;
        const SMALLEST: f64 = 1e-100;
        let [abs, rel] = self.rough;
        let (limit, distance) = (f64::max(legacy.abs() * rel, abs), (legacy - candidate).abs());
        // The last term covers numbers that are too small for a float, and a `rel` that is.
        let doubt = (legacy.abs() + candidate.abs() + limit + abs) * ROUNDING + SMALLEST * (1.0 + rel);
        ((distance - limit).abs() > doubt).then_some(distance < limit)
    }

    /// The lowest and the highest number that the candidate may give.
    pub(crate) fn around(&self, legacy: &BigDecimal) -> (BigDecimal, BigDecimal) {
        let distance = (legacy.abs() * &self.rel).max(self.abs.clone());
        (legacy - &distance, legacy + distance)
    }
}

#[derive(Debug, Clone)]
pub struct Similarity {
    /// The share of the longer string that may need editing.
    slack: BigDecimal,
}

impl Similarity {
    /// `None` unless `min` is above 0, at which everything would be equal, and at most 1.
    pub fn at_least(min: Decimal) -> Option<Self> {
        (min.0 > BigDecimal::zero() && min.0 <= BigDecimal::one())
            .then(|| Self { slack: BigDecimal::one() - min.0 })
    }

    pub(crate) fn is_within(&self, other: &Self) -> bool {
        self.slack <= other.slack
    }

    /// Levenshtein similarity: one less the edits over the longer length, in characters.
    pub(crate) fn holds(&self, legacy: &[u8], candidate: &[u8]) -> bool {
        let [legacy, candidate] = [legacy, candidate].map(characters);
        let longer = BigDecimal::from(legacy.len().max(candidate.len()) as u64);
        let edits = (longer * &self.slack).with_scale_round(0, RoundingMode::Down).to_usize().unwrap_or(0);
        let limit = levenshtein::Args::default().score_cutoff(edits);
        levenshtein::distance_with_args(legacy.iter().copied(), candidate.iter().copied(), &limit).is_some()
    }
}

/// A byte that is not UTF-8 is a character of its own, and no other.
pub(crate) fn characters(bytes: &[u8]) -> Vec<u32> {
    let stray = |byte: &u8| char::MAX as u32 + 1 + u32::from(*byte);
    bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().map(u32::from).chain(chunk.invalid().iter().map(stray)))
        .collect()
}
