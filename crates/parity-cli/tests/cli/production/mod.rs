//! A candidate beside legacy in production, and the decision to switch over.

mod cutover;
pub(crate) mod shadow;
