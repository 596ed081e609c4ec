//! Compares how the lines of two texts end, apart from what they say. A side that has changed its
//! line ends then makes one difference, and does not bury the others.

use std::io::{self, BufRead, BufReader};

use sha2::{Digest, Sha256};

use crate::input::MAX_LOADED_BYTES;
use crate::nature::Nature;
use crate::rule::Aspect;
use crate::{CompareOptions, Diff, Difference, Error, Format, Identity, Input, Rule};

/// Whether the line ends of these terms are compared here, and not as part of each line.
pub(crate) fn are_apart(options: &CompareOptions<'_>) -> bool {
    options.format == Format::Stream
        || (options.format == Format::ExactText && Aspect::LineEnds.rule_in(options).is_some())
        || kept_by(options).is_some()
}

fn kept_by(options: &CompareOptions<'_>) -> Option<usize> {
    if options.format.is_structured() && !options.format.is_read_first() {
        options.rules.iter().position(|rule| matches!(rule, Rule::ExactLineEnds))
    } else {
        None
    }
}

/// `read_as` compares the two in a format that passes over line ends.
pub(crate) fn compare(
    inputs: [Input<'_>; 2],
    options: &CompareOptions<'_>,
    read_as: impl Fn(Format) -> Result<Diff, Error>,
) -> Result<Diff, Error> {
    let is_text = !options.format.is_structured();
    if is_text && inputs[0].size()?.max(inputs[1].size()?) > MAX_LOADED_BYTES {
        return read_as(Format::ExactText);
    }
    let open = |input| if is_text { Input::open(input) } else { Input::open_unpacked(input) };
    let [legacy, candidate] = match inputs.map(|input| LineEnds::of(open(input)?)) {
        [Ok(legacy), Ok(candidate)] => [legacy, candidate],
        // The format's own reading says what is damaged.
        [Err(error), _] | [_, Err(error)] if error.kind() == io::ErrorKind::InvalidData => {
            return read_as(options.format);
        }
        [Err(error), _] | [_, Err(error)] => return Err(error.into()),
    };
    // A stream with a NUL may be a list of names, but a data file has no lines.
    let may_be_data = options.format == Format::ExactText
        || (is_text && legacy.is_binary && Format::of_content(inputs[0]).is_some());
    if may_be_data && (legacy.is_binary || candidate.is_binary) {
        return read_as(Format::ExactText);
    }
    let mut outcome = read_as(if is_text { Format::Text } else { options.format })?;
    kept_by(options).into_iter().for_each(|rule| outcome.usage[rule].matched += 2);
    if legacy.with_cr + candidate.with_cr == 0 || legacy.lines == 0 || candidate.lines == 0 {
        return Ok(outcome);
    }
    let differ = match outcome.blocking() {
        _ if legacy.identity() == candidate.identity() => false,
        // The rules may remove the very lines whose ends differ.
        0 if is_text => !read_as(Format::ExactText).is_ok_and(|exact| exact.blocking() == 0),
        _ => legacy.lines == candidate.lines || !(legacy.is_mixed() && candidate.is_mixed()),
    };
    let difference = differ.then(|| Difference {
        identity: Identity::of([legacy.identity(), candidate.identity()]),
        nature: Some(Nature::LineEnds),
        ..Difference::new("$", Some(legacy.describe().as_bytes()), Some(candidate.describe().as_bytes()))
    });
    outcome.add_unless_hidden(Aspect::LineEnds, difference, options);
    Ok(outcome)
}

#[derive(Default)]
struct LineEnds {
    lines: u64,
    with_cr: u64,
    first_with_cr: Option<u64>,
    /// Of the numbers of the lines that end with CRLF.
    places: Sha256,
    is_binary: bool,
}

impl LineEnds {
    fn of(text: impl io::Read) -> io::Result<Self> {
        let (mut ends, mut reader, mut last) = (Self::default(), BufReader::new(text), 0);
        while let block @ [.., end] = reader.fill_buf()? {
            for at in memchr::memchr_iter(b'\n', block) {
                ends.lines += 1;
                if at.checked_sub(1).map_or(last, |before| block[before]) == b'\r' {
                    ends.with_cr += 1;
                    ends.first_with_cr.get_or_insert(ends.lines);
                    ends.places.update(ends.lines.to_le_bytes());
                }
            }
            ends.is_binary |= memchr::memchr(0, block).is_some();
            let length = block.len();
            last = *end;
            reader.consume(length);
        }
        Ok(ends)
    }

    fn is_mixed(&self) -> bool {
        (1..self.lines).contains(&self.with_cr)
    }

    fn identity(&self) -> Identity {
        if self.is_mixed() {
            Identity(self.places.clone().finalize().into())
        } else {
            Identity::of([self.describe()])
        }
    }

    fn describe(&self) -> String {
        match self.first_with_cr {
            None => "lines that end with LF".to_owned(),
            Some(first) if self.is_mixed() => format!(
                "CRLF at the end of {} of {} lines, the first of which is line {first}",
                self.with_cr, self.lines
            ),
            Some(_) => "lines that end with CRLF".to_owned(),
        }
    }
}
