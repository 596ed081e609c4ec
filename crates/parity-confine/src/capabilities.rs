//! Takes root's privileges from a thread. Capabilities belong to a thread, and pass to what it starts.

use std::io;

use rustix::io::Errno;
use rustix::thread::{self, CapabilitySet, CapabilitySets};

/// What lets root use another user's files. Landlock and the supervisor still decide which it may change.
const FILE_ACCESS: CapabilitySet = CapabilitySet::DAC_OVERRIDE.union(CapabilitySet::FOWNER);

/// For good. The ambient ones go with the inheritable ones.
pub(crate) fn drop_all(keeps_file_access: bool) -> io::Result<()> {
    // Otherwise root would get them all back with its next `exec`.
    thread::set_no_new_privs(true)?;
    let held = thread::capabilities(None)?;
    let kept = if keeps_file_access { held.permitted & FILE_ACCESS } else { CapabilitySet::empty() };
    if held.effective.contains(CapabilitySet::SETPCAP) {
        let each = (0..u64::BITS).map(|bit| CapabilitySet::from_bits_retain(1 << bit));
        for capability in each.filter(|capability| !kept.contains(*capability)) {
            match thread::remove_capability_from_bounding_set(capability) {
                // The kernel knows no more.
                Err(Errno::INVAL) => break,
                removed => removed?,
            }
        }
    }
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(thread::set_capabilities(None, sets)?)
}

/// For what the supervisor does in a program's place.
pub(crate) fn without<T>(act: impl FnOnce() -> T) -> Result<T, Errno> {
    let held = thread::capabilities(None)?;
    thread::set_capabilities(None, CapabilitySets { effective: CapabilitySet::empty(), ..held })?;
    let outcome = act();
    thread::set_capabilities(None, held).map(|()| outcome)
}
