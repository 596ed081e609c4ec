//! Reads the sides' API descriptions.

use std::collections::HashSet;

use parity_files::paths;
use parity_report::Which;

use super::load::Loader;
use crate::config::Config;
use crate::openapi::{self, Operation};

impl Loader<'_> {
    /// Legacy's come first. Once legacy is frozen, its description may have been deleted with it.
    pub(super) fn operations(&mut self, config: &Config, is_frozen: bool) -> Vec<Operation> {
        let (mut operations, mut shapes) = (Vec::new(), HashSet::new());
        for which in Which::BOTH {
            let Some(server) = config.sides[which].as_ref().and_then(|side| side.server.as_ref()) else {
                continue;
            };
            let Some(path) = server.openapi.as_ref().map(|file| self.place.root.join(file)) else { continue };
            if is_frozen && which == Which::Legacy && !path.exists() {
                continue;
            }
            let Some(text) = self.read(&path) else { continue };
            self.record("openapi", &text);
            let file = paths::relative(&self.place.root, &path);
            match openapi::parse(&text, &file, server.url.as_deref()) {
                Ok(description) => {
                    self.warnings.extend(description.unfollowed.map(|reference| {
                        format!("{file}: `{reference}` is not in this file, so requests that need it may not be valid")
                    }));
                    operations
                        .extend(description.operations.into_iter().filter(|it| shapes.insert(it.shape())));
                }
                Err(error) => self.refuse(&path, [error]),
            }
        }
        operations
    }
}
