//! Mutations of text, line by line.

use std::ops::Range;

use fastrand::Rng;

use super::{Kind, MUTATED_BYTES, Mutation, change_characters, quoted, swap};

/// Each line that is not blank, with its number, and without its line end.
pub(super) fn lines(content: &[u8]) -> Vec<(usize, Range<usize>)> {
    let mut start = 0;
    let each = content.split_inclusive(|byte| *byte == b'\n').zip(1..).filter_map(|(line, number)| {
        let range = start..start + line.trim_ascii_end().len();
        start += line.len();
        (!range.is_empty()).then_some((number, range))
    });
    each.collect()
}

/// The line with its end.
pub(super) fn whole(content: &[u8], line: &Range<usize>) -> Range<usize> {
    line.start
        ..content[line.end..]
            .iter()
            .position(|byte| *byte == b'\n')
            .map_or(content.len(), |end| line.end + end + 1)
}

pub(super) fn mutations(content: &[u8], random: &mut Rng) -> Vec<Mutation> {
    let (lines, mut all) = (lines(content), Vec::new());
    for (index, (number, range)) in
        lines.iter().enumerate().take_while(|(_, (_, range))| range.start < MUTATED_BYTES)
    {
        let line = &content[range.clone()];
        // Lines that differ only in their numbers say the same thing.
        let family: String = line
            .iter()
            .filter(|byte| byte.is_ascii_alphabetic())
            .take(20)
            .map(|byte| char::from(*byte))
            .collect();
        let mut add = |kind, (range, replacement), description| {
            all.push(Mutation { kind, family: family.clone(), range, replacement, description })
        };
        add(
            Kind::DropItem,
            (whole(content, range), Vec::new()),
            format!("drops line {number}, {}", quoted(line)),
        );
        add(Kind::Add, (range.start..range.start, [line, b"\n"].concat()), format!("repeats line {number}"));
        for (changed, what) in change_characters(line, random) {
            let description = format!("changes {what} in line {number}, to {}", quoted(&changed));
            add(Kind::ChangeValue, (range.clone(), changed), description);
        }
        if let Some((next, other)) = lines.get(index + 1).filter(|(_, other)| content[other.clone()] != *line)
        {
            add(Kind::Swap, swap(content, range, other), format!("swaps lines {number} and {next}"));
        }
    }
    all
}
