//! Compares what holds an artifact's content. Those who read legacy's gzip, tar or PNG cannot read another kind.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::Path;

use crate::read::archive::{is_tar, is_zip};
use crate::read::image::{JPEG_MAGIC, PNG_MAGIC};
use crate::{CompareOptions, Diff, Difference, Error, Format, Input, Packing};

const TAR: &str = "a tar archive";

/// Compares two artifacts that have the same readers: two streams, or two files with this `name`.
pub fn compare_in_place(
    name: &str,
    inputs: [Input<'_>; 2],
    options: &CompareOptions<'_>,
) -> Result<Diff, Error> {
    let mut outcome = crate::compare(inputs[0], inputs[1], options)?;
    if !options.format.unpacks() {
        return Ok(outcome);
    }
    let (name, kinds) = (Path::new(name), [kind(inputs[0])?, kind(inputs[1])?]);
    let packings = [inputs[0].packing()?, inputs[1].packing()?];
    // Those who read a tar or a picture look at its content, unless its name tells them what it is.
    let is_named_packed = name
        .extension()
        .is_some_and(|it| ["gz", "tgz", "zst"].iter().any(|end| it.eq_ignore_ascii_case(end)));
    let may_differ = options.format == Format::Image && Format::of_file(name) != Some(Format::Image);
    let shown = match kinds {
        [Some(old), Some(new)] if old != new && !may_differ => [old, new].map(str::to_owned),
        _ if packings[0] != packings[1] && (kinds[0] != Some(TAR) || is_named_packed) => {
            packings.map(describe)
        }
        _ => return Ok(outcome),
    };
    outcome.add_apart(difference(&shown));
    Ok(outcome)
}

/// For files whose records are one list.
pub(crate) fn compare_packings(sides: [&[(String, Input<'_>)]; 2]) -> io::Result<Option<Difference>> {
    let [legacy, candidate] = sides.map(|files| {
        let each = files.iter().map(|(_, input)| input.packing().map(describe));
        each.collect::<io::Result<BTreeSet<_>>>().map(|all| Vec::from_iter(all).join(", and "))
    });
    let shown = [legacy?, candidate?];
    Ok((shown[0] != shown[1] && !shown.iter().any(String::is_empty)).then(|| difference(&shown)))
}

fn describe(packing: Option<Packing>) -> String {
    packing.map_or("not packed".to_owned(), |it| format!("packed with {}", it.name()))
}

fn difference([legacy, candidate]: &[String; 2]) -> Difference {
    Difference::new("$", Some(legacy.as_bytes()), Some(candidate.as_bytes()))
        .with_note("a program that reads legacy's output could not read the candidate's")
}

fn kind(input: Input<'_>) -> io::Result<Option<&'static str>> {
    let mut start = Vec::new();
    // Damage is reported when the content is compared.
    let _ = input.open_unpacked()?.take(512).read_to_end(&mut start);
    let kinds = [
        (is_zip(&start), "a zip archive"),
        (is_tar(&start), TAR),
        (start.starts_with(PNG_MAGIC), "a PNG image"),
        (start.starts_with(JPEG_MAGIC), "a JPEG image"),
    ];
    Ok(kinds.into_iter().find_map(|(is, name)| is.then_some(name)))
}
