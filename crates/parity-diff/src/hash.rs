//! Hashes that are never stored.

use std::hash::{BuildHasher, Hash};

/// A quick hash, for what only guides an explanation or a search whose result is then checked.
pub(crate) fn quick(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
