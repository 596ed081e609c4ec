//! Holds identifiers to one correspondence across all the targets of a case.
//!
//! All that holds an identifier, in any target, is put into one tree for each side, and the two trees are
//! labelled together. So no target's guess binds another, and the order of the targets does not matter.

mod known;
mod read;
mod scopes;
mod tree;

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bumpalo::Bump;
pub(crate) use known::NO_IDENTIFIERS;
pub use known::{Identifiers, MIN_FOLLOWED_BYTES};

use self::scopes::Scopes;
use self::tree::Builder;
use crate::compare::ties;
use crate::{CompareOptions, Diff, Difference, Error, Format, Input, Kind, Listing};

/// One target, as both sides produced it.
pub struct Part<'a> {
    pub sides: [Content<'a>; 2],
    /// A rule is told from others by its address, so one that several targets have must be one value.
    pub options: CompareOptions<'a>,
    /// For each rule, its `ids`.
    pub names: Vec<Option<&'a str>>,
    /// May choose another format than that of `terms` for a file.
    pub format_of: &'a dyn Fn(&Path) -> Option<Format>,
}

#[derive(Clone)]
pub enum Content<'a> {
    Single(Input<'a>),
    /// Files that pair by name.
    Files(Listing<'a>),
    /// Files whose records make one list.
    Merged(Listing<'a>),
}

#[derive(Default)]
pub struct Correspondence {
    /// For the terms on which each part is then compared.
    pub identifiers: Identifiers,
    /// For each part, the places at which the sides have identifiers that do not correspond.
    broken: Vec<Vec<Difference>>,
}

impl<'a> Part<'a> {
    /// On these terms in place of its own, which lack the identifiers.
    pub fn compare(&self, options: &CompareOptions<'_>) -> Result<Diff, Error> {
        match &self.sides {
            [Content::Single(legacy), Content::Single(candidate)] => {
                crate::compare(*legacy, *candidate, options)
            }
            [Content::Merged(legacy), Content::Merged(candidate)] => {
                crate::compare_merged(&[legacy.clone(), candidate.clone()], options)
            }
            sides => {
                let files = |side: &Content<'a>| match side {
                    Content::Files(files) | Content::Merged(files) => files.clone(),
                    Content::Single(_) => Listing::new(),
                };
                crate::compare_files(&sides.each_ref().map(files), options, self.format_of)
            }
        }
    }

    /// For a part that is all there is.
    pub fn compare_alone(&self) -> Result<Diff, Error> {
        let correspondence = Correspondence::of(std::slice::from_ref(self))?;
        let mut outcome =
            self.compare(&CompareOptions { identifiers: &correspondence.identifiers, ..self.options })?;
        correspondence.add_to(0, &mut outcome);
        Ok(outcome)
    }

    /// Each identifier on one side, as often as it stands there, with the index of the rule that says it is one.
    pub fn identifiers(&self, side: usize) -> Vec<(usize, Vec<u8>)> {
        let mut all = Vec::new();
        read::each_id(self, side, &mut |rule, id| all.push((usize::from(rule), id.to_vec())));
        all
    }
}

impl Correspondence {
    /// How the note of each of its differences begins.
    pub const NOTE: &str = "these identifiers do not correspond one to one across the case";

    pub fn of(parts: &[Part<'_>]) -> Result<Self, Error> {
        if read::is_one_table_that_quotes_none(parts) {
            return Ok(Self::default());
        }
        let mut scopes = Scopes::of(parts);
        if scopes.has_lost_ids {
            let advice = "a `match` with `ids` rewrites something that is not in a string; use `rename` with `ids` for it";
            return Err(Error::Limit(advice.to_owned()));
        }
        if scopes.is_empty() || (scopes.identifiers.is_empty() && read::is_one_rename(parts)) {
            return Ok(Self::default());
        }
        let (arena, entries) = (Bump::new(), ties::entries_rule());
        let mut builder = Builder::new(&arena, &scopes, entries.iter().collect());
        let roots = [0, 1].map(|side| builder.side(parts, side));
        let rules = builder.finish()?;
        let Some(rules) = rules else { return Ok(Self::default()) };
        let found = ties::check(roots, &rules, arena.allocated_bytes())?;
        scopes.identifiers.pair(&found.counterparts);
        let mut broken = vec![Vec::new(); parts.len()];
        for ties::Broken { part, file, difference } in found.broken {
            let options = CompareOptions { identifiers: &scopes.identifiers, ..parts[part].options };
            let file = file.filter(|file| !file.is_empty());
            let name =
                file.and_then(|file| read::name(Path::new(std::ffi::OsStr::from_bytes(file)), &options));
            let file = name.map(|name| String::from_utf8_lossy(&name).into_owned());
            broken[part].push(Difference { file, ..difference });
        }
        Ok(Self { identifiers: scopes.identifiers, broken })
    }

    /// Adds to a part's own outcome what that could not see. A place that differs already is not listed twice.
    pub fn add_to(&self, part: usize, outcome: &mut Diff) {
        let Some(broken) = self.broken.get(part).filter(|broken| !broken.is_empty()) else { return };
        let others = || outcome.listed().filter(|it| it.kind != Kind::Extra && it.path != "$");
        let places: HashSet<_> = others().map(|it| (&it.file, &*it.path)).collect();
        let around: HashSet<_> = others().flat_map(place_and_holders).collect();
        let is_known = |broken: &Difference| {
            place_and_holders(broken).any(|place| places.contains(&place))
                || (broken.path != "$" && around.contains(&(&broken.file, &*broken.path)))
        };
        let new: Vec<_> = broken.iter().filter(|it| !is_known(it)).collect();
        for difference in new {
            if !outcome.has_room() {
                outcome.unlisted = Some(outcome.unlisted.unwrap_or_default().and(difference.identity));
            }
            outcome.add(difference.clone());
        }
    }
}

/// Its file, with its path and with each path that holds that one.
fn place_and_holders(difference: &Difference) -> impl Iterator<Item = (&Option<String>, &str)> {
    let path = &*difference.path;
    let ends = path.match_indices(['.', '[']).map(|(end, _)| end).chain([path.len()]);
    ends.map(move |end| (&difference.file, &path[..end]))
}

impl Identifiers {
    /// Those of both sides of these parts, with nothing said of which corresponds to which.
    pub fn of(parts: &[Part<'_>]) -> Self {
        Scopes::of(parts).identifiers.unpaired()
    }
}
