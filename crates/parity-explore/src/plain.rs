//! Takes one special thing out of an input, to learn whether a difference needs it.

use regex::bytes::Captures;

use crate::features::{self, EMPTY_ARGUMENT, NO_LAST_NEWLINE};
use crate::input::{Input, Item, Place};
use crate::options::{Command, CommandLine};
use crate::requests::Step;

/// What stands in for each character of a feature. The first two keep the length, which may be all that matters.
const STAND_INS: [&[u8]; 3] = [b"x", b"1", b""];

/// Inputs that may lack the feature or the flag, and are otherwise like this one.
pub(crate) fn without(input: &Input, seed: &Input, program: &Command, feature: &str) -> Vec<Input> {
    let line = CommandLine::read(program, &input.argv);
    let uses = line.options.iter().rev().filter(|used| used.flag.is_some_and(|flag| flag.name() == feature));
    let mut uses: Vec<_> = uses.map(|used| used.words.clone()).collect();
    uses.dedup();
    if !uses.is_empty() {
        let mut shorter = input.clone();
        uses.into_iter().for_each(|words| _ = shorter.argv.drain(words));
        return vec![shorter];
    }
    if let Some(name) = feature.strip_prefix(features::HEADER).map(str::trim) {
        let mut shorter = input.clone();
        let requests = shorter.requests.iter_mut().filter_map(Step::request_mut);
        requests.for_each(|request| request.headers.retain(|(own, _)| own != name));
        return vec![shorter];
    }
    let has_it = |place: &Place| {
        let is_own = place.is_content() && input.get(place) == seed.get(place);
        let is_own = is_own || seed.has_value(input.get(place));
        !is_own
            && !matches!(place, Place::Variable(_))
            && features::of_text(input.get(place), place).contains(&feature)
    };
    let places: Vec<_> = input.places().filter(has_it).collect();
    let changed = |new: &dyn Fn(&Place) -> Vec<u8>| {
        let mut changed = input.clone();
        places.iter().try_for_each(|place| changed.set(place, new(place))).map(|()| changed)
    };
    let mut all = vec![
        Input { condition: None, ..input.clone() },
        Input { env: seed.env.clone(), ..input.clone() },
        with_plain_files(input, seed),
    ];
    if feature == NO_LAST_NEWLINE {
        all.extend(changed(&|place| [input.get(place), b"\n"].concat()));
    } else if feature == EMPTY_ARGUMENT {
        all.extend(changed(&|_| STAND_INS[0].to_vec()));
    } else if let Some(pattern) = features::pattern(feature) {
        all.extend(STAND_INS.into_iter().filter_map(|stand_in| {
            changed(&|place| {
                pattern.replace_all(input.get(place), |it: &Captures<'_>| plain(it, stand_in)).into()
            })
        }));
    }
    all.extend(changed(&|place| if place.is_content() { seed } else { input }.get(place).to_vec()));
    all.dedup();
    all
}

/// Only the group `it` is replaced, or else the punctuation of the match, or else all of it.
fn plain(found: &Captures<'_>, stand_in: &[u8]) -> Vec<u8> {
    let (whole, group) = (found.get_match(), found.name("it"));
    if group.is_none() && found[0].iter().any(u8::is_ascii_punctuation) {
        return found[0].split(u8::is_ascii_punctuation).collect::<Vec<_>>().join(stand_in);
    }
    let special = group.unwrap_or(whole);
    let (before, after) = (special.start() - whole.start(), special.end() - whole.start());
    let text = String::from_utf8_lossy(special.as_bytes());
    let replaced = text.chars().flat_map(|it| match it {
        '\n' => b"\n",
        '\t' if !stand_in.is_empty() => b" ",
        _ => stand_in,
    });
    found[0][..before].iter().chain(replaced).chain(&found[0][after..]).copied().collect()
}

/// With ordinary files, each under the name that it has in the seed, and with those that the input has lost.
pub(crate) fn with_plain_files(input: &Input, seed: &Input) -> Input {
    let mut plain = input.clone();
    for (name, item) in &input.files {
        let ordinary = match item {
            Item::ReadOnly(content) => Some(Item::File(content.clone())),
            Item::Link(target) => {
                plain.files.remove(&format!("{}{target}", &name[..name.rfind('/').map_or(0, |at| at + 1)]))
            }
            Item::File(_) | Item::Folder => None,
        };
        plain.files.extend(ordinary.map(|item| (name.clone(), item)));
    }
    for (name, item) in seed.files.iter().filter(|(name, _)| !input.files.contains_key(*name)) {
        let is_new = |word: &&String| plain.files.contains_key(*word) && !seed.files.contains_key(*word);
        let renamed = plain.argv.iter().find(is_new).filter(|_| !input.argv.contains(name)).cloned();
        let item = renamed.as_ref().and_then(|it| plain.files.remove(it)).unwrap_or_else(|| item.clone());
        plain
            .argv
            .iter_mut()
            .filter(|word| Some(&**word) == renamed.as_ref())
            .for_each(|it| it.clone_from(name));
        plain.files.insert(name.clone(), item);
    }
    plain
}
