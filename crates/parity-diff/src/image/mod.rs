//! Compares two images by their size and their pixels.

mod pictures;

use bumpalo::Bump;

pub use self::pictures::Pictures;
use crate::node::{Node, Value};
use crate::path::{self, Document};
use crate::read::image::{Image, Pixel};
use crate::rule::{Action, Rule};
use crate::side::{Fault, both_readable};
use crate::{CompareOptions, Diff, Difference, Error, Identity, Input, Remainder};

/// How many of a 16-bit channel's steps make one of the 255 in which people give a tolerance.
const STEP: f64 = 257.0;

pub(crate) fn compare(inputs: [Input<'_>; 2], options: &CompareOptions<'_>) -> Result<Diff, Error> {
    let mut outcome = Diff::new(options);
    let images = inputs.map(|input| Ok::<_, Fault>(Image::decode(&input.load_unpacked()??)?));
    let identify = |_: &Image| Identity::of_sides(inputs, options);
    let Some(images) = both_readable(images, options.format, &mut outcome, identify)? else {
        return Ok(outcome);
    };
    outcome.remainder = Remainder::Compared;
    let tolerance = tolerance(options);
    let (abs, rel) = tolerance.map_or((0.0, 0.0), |(_, limits)| limits);
    let is_close = |old: Pixel, new: Pixel| {
        let near =
            |(old, new): (u16, u16)| f64::from(old.abs_diff(new)) <= (abs * STEP).max(rel * f64::from(old));
        old == new || old.into_iter().zip(new).all(near)
    };
    let sizes = images.each_ref().map(|it| format!("{} wide and {} high", it.width, it.height));
    let (mut difference, mut hidden) = (changed("$.size", sizes.map(Some)), 0);
    if difference.is_none() {
        (difference, hidden) = pixels(&images, &is_close);
    }
    if let Some((rule, _)) = tolerance {
        (outcome.usage[rule].matched, outcome.usage[rule].hidden) = (2, hidden);
    }
    if let Some(difference) = difference {
        let identity = difference.identity.and(Identity::of(images.each_ref().map(Image::digest)));
        let pictures = options.wants_hint.then(|| Pictures::of(&images, &is_close)).flatten().map(Box::new);
        outcome.add_apart(Difference { identity, pictures, ..difference });
    }
    let orientations = images.each_ref().map(|it| Some(format!("Exif orientation {}", it.orientation)));
    let rests = images.map(|it| Some(format!("more bytes after its end, with the SHA-256 {}", it.rest?)));
    [changed("$.orientation", orientations), changed("$.rest", rests)]
        .into_iter()
        .flatten()
        .for_each(|difference| outcome.add_apart(difference));
    Ok(outcome)
}

fn changed(path: &str, values: [Option<String>; 2]) -> Option<Difference> {
    let [legacy, candidate] =
        values.map(|value| Some(value.unwrap_or_else(|| "nothing".to_owned()).into_bytes()));
    (legacy != candidate).then(|| Difference::new(path, legacy.as_deref(), candidate.as_deref()))
}

/// The index of the last rule on `$` or `$.pixels`, with its `abs` and `rel`, unless that rule is `exact`.
fn tolerance(options: &CompareOptions<'_>) -> Option<(usize, (f64, f64))> {
    let arena = Bump::new();
    let root = arena.alloc(Node::object(vec![(b"pixels", Node::new(Value::Number("0")))], &arena));
    let rules = options.rules.iter().enumerate().filter_map(|(index, rule)| match rule {
        Rule::At(paths, _) if path::select(paths, Document { root, untyped: false }).is_empty() => None,
        Rule::At(_, Action::Tolerance(tolerance)) => Some(Some((index, tolerance.approximately()))),
        Rule::At(_, Action::Exact) => Some(None),
        _ => None,
    });
    { rules }.next_back()?
}

/// One difference for all the pixels that are not close, and how many others are not the same.
fn pixels(images: &[Image; 2], is_close: &dyn Fn(Pixel, Pixel) -> bool) -> (Option<Difference>, usize) {
    let [legacy, candidate] = images;
    let (mut count, mut hidden, mut most, mut first) = (0, 0, 0, None);
    let (mut bottom, mut left, mut right) = (0, usize::MAX, 0);
    for (row, column) in (0..legacy.height).flat_map(|row| (0..legacy.width).map(move |column| (row, column)))
    {
        let Some((old, new)) = legacy.pixel(row, column).zip(candidate.pixel(row, column)) else { continue };
        if old == new {
            continue;
        } else if is_close(old, new) {
            hidden += 1;
            continue;
        }
        first.get_or_insert((row, column, [old, new]));
        most = old.into_iter().zip(new).map(|(old, new)| old.abs_diff(new)).fold(most, u16::max);
        (count, bottom, left, right) = (count + 1, row, left.min(column), right.max(column));
    }
    let level = |sample: u16| (f64::from(sample) / STEP * 1000.0).round() / 1000.0;
    let difference = first.and_then(|(row, column, pixels)| {
        let shown = pixels.map(|pixel| {
            let [red, green, blue, opacity] = pixel.map(level);
            Some(format!("row {row}, column {column}: red {red}, green {green}, blue {blue}, opacity {opacity}"))
        });
        let (total, most) = (legacy.width * legacy.height, level(most));
        let note = format!(
            "{count} of {total} pixels {}, by up to {most} of 255, in rows {row} to {bottom} and columns {left} to {right}",
            if count == 1 { "differs" } else { "differ" }
        );
        Some(changed("$.pixels", shown)?.with_note(note))
    });
    (difference, hidden)
}
