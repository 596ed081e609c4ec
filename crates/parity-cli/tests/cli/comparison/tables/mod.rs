//! Tables: CSV as it is exported, SQLite, Parquet, fixed-width records, and any of them at any size.

mod csv;
mod fixed;
mod large;
mod parquet;
mod sqlite;

use crate::project::{Run, describe};

impl Run {
    /// For `parity diff`. Each difference is `PATH KIND: LEGACY | CANDIDATE`.
    #[track_caller]
    fn lists(self, expected: &[&str]) -> Self {
        let found = describe(&self.report["differences"]);
        assert_eq!(Vec::from_iter(found.iter().filter_map(|line| Some(line.split_once(' ')?.1))), expected);
        self.exits((!expected.is_empty()).into())
    }
}
