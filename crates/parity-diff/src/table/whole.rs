//! The identity of a whole table, which is what its list would have if it were loaded.

use bumpalo::Bump;
use sha2::{Digest as _, Sha256};

use super::source::Source;
use crate::Identity;
use crate::canonical::Canon;
use crate::identity::Identifier;
use crate::node::Mode;
use crate::side::Fault;
use crate::store::Buckets;

/// `buckets` is empty, and has room to sort the records of an unordered table.
pub(super) fn identity(source: &Source<'_>, mode: Mode, mut buckets: Buckets) -> Result<Identity, Fault> {
    let mut hasher = Sha256::new();
    let mut add = |identity: &[u8; 32]| {
        hasher.update(32u64.to_le_bytes());
        hasher.update(identity);
    };
    let of_block = |text: &[u8], arena: &Bump| {
        let list = source.marked(source.records(text, arena)?.0, arena, &mut source.no_usage())?;
        let identifier = Identifier::new(Canon { rules: source.options.rules, labels: &[] });
        Ok(Vec::from_iter(list.kept_children().map(|record| identifier.of(record).0)))
    };
    source.each_block(of_block, |_, identities| {
        for identity in &identities {
            match (mode, identity.first_chunk()) {
                (Mode::Unordered(_), Some(start)) => {
                    buckets.push(buckets.for_hash(u64::from_be_bytes(*start)), identity)?
                }
                _ => add(identity),
            }
        }
        Ok(())
    })?;
    for bucket in 0..buckets.len() {
        let mut bytes = Vec::new();
        buckets.read(bucket, &mut bytes).map_err(crate::Error::from)?;
        let identities = bytes.as_chunks_mut().0;
        identities.sort_unstable();
        identities.iter().for_each(&mut add);
    }
    Ok(Identity(hasher.finalize().into()).and("list"))
}
