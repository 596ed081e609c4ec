//! Where in a conversation a difference lies.

/// The fields of the form, in the order in which a person reads them. Any other comes first.
const FIELDS: [&str; 5] = ["model", "instructions", "tools", "settings", "turns"];

/// A path such as `$[1].turns[2].calls[0].name`, in its parts.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// The request's index.
    pub(super) record: usize,
    /// All of the path after that.
    pub(super) rest: &'a str,
    /// Such as `turns[2]`, and then `calls[0]`.
    pub(super) steps: [Step<'a>; 2],
    /// How many keys the path has.
    pub(super) depth: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Step<'a> {
    pub(super) key: &'a str,
    pub(super) index: Option<usize>,
}

impl<'a> Place<'a> {
    pub(super) fn of(path: &'a str) -> Self {
        let (record, rest) = path.strip_prefix("$[").and_then(|it| it.split_once(']')).unwrap_or_default();
        let steps = rest.split('.').skip(1).map(|step| {
            let (key, index) = step.split_once('[').unwrap_or((step, ""));
            Step { key, index: index.split(']').next().and_then(|index| index.parse().ok()) }
        });
        let (depth, mut steps) = (steps.clone().count() + rest.matches("['").count(), steps);
        let steps = [(); 2].map(|()| steps.next().unwrap_or_default());
        Self { record: record.parse().unwrap_or(0), rest, steps, depth }
    }

    pub(super) fn rank(self) -> (Option<usize>, Option<usize>) {
        (FIELDS.iter().position(|field| *field == self.steps[0].key), self.steps[0].index)
    }
}
