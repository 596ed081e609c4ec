//! Checks TAP's test points against their plans, at the top and in each set of subtests.

/// The sets of test points that are still open, outermost first.
#[derive(Default)]
pub(super) struct Plans(Vec<Level>);

#[derive(Default)]
struct Level {
    indent: usize,
    /// There are several where the output of several programs was joined.
    plans: Vec<usize>,
    /// Each test point's number, if it has one.
    numbers: Vec<Option<usize>>,
}

impl Plans {
    pub(super) fn add_plan(&mut self, indent: usize, count: usize) {
        self.level(indent).plans.push(count);
    }

    pub(super) fn add_point(&mut self, indent: usize, number: Option<usize>) {
        self.level(indent).numbers.push(number);
    }

    /// Ends the subtests that are indented further, and says what is wrong with them. They need no plan.
    pub(super) fn close_below(&mut self, indent: usize) -> Option<String> {
        let closed = self.0.split_off(self.0.partition_point(|level| level.indent <= indent));
        let flaw = closed.iter().filter(|level| !level.plans.is_empty()).find_map(Level::flaw)?;
        Some(format!("has a set of subtests that {flaw}"))
    }

    /// Whether a plan or a test point stands at the top level.
    pub(super) fn has_top(&self) -> bool {
        self.0.first().is_some_and(|level| level.indent == 0)
    }

    /// What is wrong with the top level, or with the subtests after its last line.
    pub(super) fn finish(mut self) -> Option<String> {
        self.level(0).flaw().or_else(|| self.close_below(0))
    }

    fn level(&mut self, indent: usize) -> &mut Level {
        let at = self.0.partition_point(|level| level.indent < indent);
        if self.0.get(at).is_none_or(|level| level.indent != indent) {
            self.0.insert(at, Level { indent, ..Level::default() });
        }
        &mut self.0[at]
    }
}

impl Level {
    fn flaw(&self) -> Option<String> {
        let planned = self.plans.iter().copied().fold(0, usize::saturating_add);
        if self.plans.is_empty() {
            return Some("has no plan such as `1..5`, so it may be cut short".to_owned());
        } else if planned != self.numbers.len() {
            return Some(format!("plans {planned} tests but holds {}", self.numbers.len()));
        }
        let mut numbers = self.numbers.iter();
        for &count in &self.plans {
            let mut is_taken = vec![false; count];
            for (place, number) in (1..=count).zip(&mut numbers) {
                let number = number.unwrap_or(place);
                match number.checked_sub(1).and_then(|index| is_taken.get_mut(index)) {
                    None => {
                        return Some(format!("has a test {number}, which is outside its plan `1..{count}`"));
                    }
                    Some(true) => return Some(format!("has test {number} twice, so another is missing")),
                    Some(is_taken) => *is_taken = true,
                }
            }
        }
        None
    }
}
