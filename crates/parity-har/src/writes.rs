//! Which earlier write a request may depend on through the server's data alone, with no id or cookie between them.

use std::collections::HashMap;

use crate::recording::Exchange;

/// A shorter value is too often the same by chance.
const MIN_BYTES: usize = 3;

/// The index of the first write to each path, and of the first with each value.
#[derive(Default)]
pub(crate) struct Writes<'a> {
    by_path: HashMap<&'a str, usize>,
    by_value: HashMap<String, (usize, &'a str)>,
}

impl<'a> Writes<'a> {
    /// A `GET /items` depends on a `POST /items`, and a login on the registration that had the same name.
    /// A login changes no data, and so the next one does not depend on it.
    pub(crate) fn follow(
        &mut self,
        index: usize,
        exchange: &'a Exchange,
        values: Vec<String>,
        is_login: bool,
    ) -> usize {
        let path = exchange.path.trim_end_matches('/');
        let ends = path.match_indices('/').map(|(at, _)| at).skip(1).chain([path.len()]);
        let of_paths = ends.filter_map(|end| self.by_path.get(&path[..end]).copied());
        let of_values = values.iter().filter_map(|value| self.by_value.get(value));
        let of_values = of_values.filter(|(_, other)| *other != path).map(|(index, _)| *index);
        let earliest = of_paths.chain(of_values).min().unwrap_or(index);
        if exchange.is_write() && exchange.status.is_some_and(|status| status < 400) {
            if !is_login {
                self.by_path.entry(path).or_insert(index);
            }
            for value in values.into_iter().filter(|value| value.len() >= MIN_BYTES) {
                self.by_value.entry(value).or_insert((index, path));
            }
        }
        earliest
    }
}
