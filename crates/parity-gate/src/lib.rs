//! Judges test reports, cases and the feature inventory
