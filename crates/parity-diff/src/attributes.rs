//! What a file has besides its kind and its content, and how that is compared.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::mem::discriminant;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::extended::{self, ExtendedAttributes};
use crate::nature::Nature;
use crate::rule::Aspect;
use crate::{CompareOptions, Diff, Difference, Entry, Error, Identity, Listing};

const PERMISSIONS: u32 = 0o7777;
const EXECUTABLE: u32 = 0o111;
const OWNER_EXECUTABLE: u32 = 0o100;

/// `None` stands for what is not known, which differs from nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Attributes {
    /// The permission bits, with setuid, setgid and sticky.
    pub mode: Option<u32>,
    /// The user and the group.
    pub owner: Option<[u32; 2]>,
    /// As `user:group`. Only a tar has them, and unpacking it goes by these before the numbers.
    pub owner_names: Option<String>,
    pub modified: Option<Modified>,
    /// The first of the file's other names, if it has any.
    pub hard_link: Option<Option<PathBuf>>,
    pub extended: Option<ExtendedAttributes>,
}

/// A modification time, in each of the ways in which a program may have meant it. Two match if any of these does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Modified {
    /// Since 1970.
    pub seconds: Option<i64>,
    /// These are never compared, and only tell a kept time from the present one.
    pub nanoseconds: u32,
    /// Whether it lies in the time during which the side ran.
    pub is_now: bool,
    /// Whether this very file had it before the side ran.
    pub is_unchanged: bool,
    /// The fewest and the most seconds by which it may lie after a moment at which the side ran.
    pub offset: Option<[i64; 2]>,
    /// The file that had this time before the side ran.
    pub kept_from: Option<PathBuf>,
}

impl Attributes {
    pub(crate) fn of(path: &Path, metadata: &Metadata) -> Self {
        Self {
            mode: Some(metadata.mode() & PERMISSIONS),
            owner: Some([metadata.uid(), metadata.gid()]),
            owner_names: None,
            modified: Some(Modified {
                seconds: Some(metadata.mtime()),
                nanoseconds: metadata.mtime_nsec() as u32,
                ..Modified::default()
            }),
            hard_link: Some(None),
            extended: extended::read_extended_attributes(path).ok(),
        }
    }

    /// Whether both are known to have something that is not the same.
    pub fn differ_from(&self, other: &Self) -> bool {
        fn unequal<T: PartialEq>(left: &Option<T>, right: &Option<T>) -> bool {
            left.is_some() && right.is_some() && left != right
        }
        unequal(&self.mode, &other.mode)
            || unequal(&self.owner, &other.owner)
            || unequal(&self.owner_names, &other.owner_names)
            || unequal(&self.hard_link, &other.hard_link)
            || unequal(&self.extended, &other.extended)
            || self
                .modified
                .as_ref()
                .zip(other.modified.as_ref())
                .is_some_and(|(own, other)| !own.matches(other))
    }
}

impl Modified {
    /// Stands in `kept_from` for any file that `setup` made in the side's own turn.
    pub const SETUP: &str = "/setup";

    fn matches(&self, other: &Self) -> bool {
        (self.is_now && other.is_now)
            || (self.seconds.is_some() && self.seconds == other.seconds)
            || (self.kept_from.is_some() && self.kept_from == other.kept_from)
            || self
                .offset
                .zip(other.offset)
                .is_some_and(|(own, other)| own[0] <= other[1] && other[0] <= own[1])
    }

    fn describe(&self, options: &CompareOptions<'_>) -> String {
        let date = self.seconds.and_then(|seconds| {
            let moment =
                std::time::UNIX_EPOCH + std::time::Duration::from_secs(u32::try_from(seconds).ok()?.into());
            Some(humantime::format_rfc3339_seconds(moment).to_string())
        });
        match (&self.kept_from, date) {
            _ if self.is_now => "modified now".to_owned(),
            _ if self.is_unchanged => "not modified".to_owned(),
            (Some(file), _) if file == Path::new(Self::SETUP) => "modified when `setup` ran".to_owned(),
            (Some(file), _) => {
                format!(
                    "modified when {} was",
                    options.replacements.show(file.as_os_str().as_encoded_bytes())
                )
            }
            (_, Some(date)) => format!("modified at {date}"),
            _ => format!("modified {} seconds from 1970", self.seconds.unwrap_or_default()),
        }
    }

    /// A time that may follow the clock is another in each run, so a waiver cannot be tied to it.
    fn identify(&self, options: &CompareOptions<'_>) -> String {
        match self.offset {
            Some([_, most]) if !self.is_now && !self.is_unchanged && self.kept_from.is_none() => {
                if most < 0 { "earlier" } else { "later" }.to_owned()
            }
            _ => self.describe(options),
        }
    }
}

/// Adds the differences between two entries, if they are of one kind, to the `outcome` of their content.
/// `name_of` gives a path as the rules have it.
pub(crate) fn compare(
    entries: [&Entry; 2],
    name_of: &dyn Fn(&Path) -> Result<Vec<u8>, Error>,
    options: &CompareOptions<'_>,
    outcome: &mut Diff,
) -> Result<(), Error> {
    let [Some(legacy), Some(candidate)] = entries.map(Entry::attributes) else { return Ok(()) };
    if discriminant(entries[0]) != discriminant(entries[1]) {
        return Ok(());
    }
    let content_differs = outcome.blocking() > 0;
    let shown = |nature, values: [String; 2]| changed(nature, values.map(String::into_bytes));
    if let Some(modes) = both([legacy.mode, candidate.mode]) {
        // That only one file is executable is a difference of its own.
        let is_told = entries[0].file().is_some() && (modes[0] ^ modes[1]) & OWNER_EXECUTABLE != 0;
        let differ = (modes[0] ^ modes[1]) & if is_told { !EXECUTABLE } else { PERMISSIONS } != 0;
        let difference =
            differ.then(|| shown(Nature::FileMode, modes.map(|mode| format!("mode {mode:03o}"))));
        outcome.add_unless_hidden(Aspect::FileModes, difference, options);
    }
    let numbers = both([legacy.owner, candidate.owner]).filter(|owners| owners[0] != owners[1]);
    let names = both([&legacy.owner_names, &candidate.owner_names].map(Option::as_ref));
    let owners = numbers.map(|it| it.map(|[user, group]| format!("{user}:{group}")));
    if let Some(owners) = owners.or(names.filter(|it| it[0] != it[1]).map(|it| it.map(String::clone))) {
        let difference = shown(Nature::FileOwner, owners.map(|owner| format!("owned by {owner}")));
        outcome.add_unless_hidden(Aspect::FileModes, Some(difference), options);
    }
    if let Some(times) = both([legacy.modified.as_ref(), candidate.modified.as_ref()]) {
        // That only one side wrote to the file shows in its content already.
        let is_told = content_differs
            && times.iter().any(|it| it.is_now)
            && times.iter().any(|it| it.is_unchanged && !it.is_now);
        let difference = (!is_told && !times[0].matches(times[1])).then(|| Difference {
            identity: Identity::of(times.map(|time| time.identify(options))),
            ..shown(Nature::FileTime, times.map(|time| time.describe(options)))
        });
        outcome.add_unless_hidden(Aspect::FileTimes, difference, options);
    }
    if let Some(links) = both([legacy.hard_link.as_ref(), candidate.hard_link.as_ref()])
        && links.iter().any(|link| link.is_some())
    {
        let [legacy, candidate] = links.map(|link| match link {
            Some(other) => name_of(other).map(|other| [b"a hard link to ", &other[..]].concat()),
            None => Ok(b"a file of its own".to_vec()),
        });
        let values = [legacy?, candidate?];
        outcome.add_unless_hidden(
            Aspect::HardLinks,
            (values[0] != values[1]).then(|| changed(Nature::HardLinks, values)),
            options,
        );
    }
    if let Some(all) = both([legacy.extended.as_ref(), candidate.extended.as_ref()]) {
        compare_extended(all.map(|one| vec![one]), options, outcome);
    }
    Ok(())
}

/// Compares which attributes occur among the entries of each side.
fn compare_extended(sides: [Vec<&ExtendedAttributes>; 2], options: &CompareOptions<'_>, outcome: &mut Diff) {
    for (aspect, nature, none) in [
        (Aspect::FileModes, Nature::AccessList, "no access control list"),
        (Aspect::ExtendedAttributes, Nature::ExtendedAttributes, "no extended attributes"),
    ] {
        let describe = |one: &&ExtendedAttributes| {
            extended::describe(one, nature == Nature::AccessList, options.replacements)
        };
        let found = sides.each_ref().map(|all| BTreeSet::from_iter(all.iter().map(describe)));
        if found.iter().flatten().all(Option::is_none) {
            continue;
        }
        let values = found.map(|set| {
            Vec::from_iter(set.iter().map(|one| one.as_deref().unwrap_or(none))).join("\n\n").into_bytes()
        });
        outcome.add_unless_hidden(aspect, (values[0] != values[1]).then(|| changed(nature, values)), options);
    }
}

/// Entries whose names do not count cannot be paired, so it is compared which modes and extended attributes occur among them.
pub fn compare_modes(sides: &[Listing<'_>; 2], options: &CompareOptions<'_>, outcome: &mut Diff) {
    for (kind, is_folder) in [("files", false), ("folders", true)] {
        let modes = sides.each_ref().map(|listing| {
            let entries = listing.iter().filter(|(_, entry)| entry.is_folder() == is_folder);
            let modes: BTreeSet<_> = entries.filter_map(|(_, entry)| entry.attributes()?.mode).collect();
            let modes: Vec<_> = modes.iter().map(|mode| format!("{mode:03o}")).collect();
            (!modes.is_empty()).then(|| format!("{kind} of mode {}", modes.join(", ")))
        });
        if let Some(modes) = both(modes) {
            let difference =
                (modes[0] != modes[1]).then(|| changed(Nature::FileMode, modes.map(String::into_bytes)));
            outcome.add_unless_hidden(Aspect::FileModes, difference, options);
        }
        let extended = sides.each_ref().map(|listing| {
            let entries = listing.iter().filter(|(_, entry)| entry.is_folder() == is_folder);
            let known: Vec<_> =
                entries.filter_map(|(_, entry)| entry.attributes()?.extended.as_ref()).collect();
            (!known.is_empty()).then_some(known)
        });
        if let Some(extended) = both(extended) {
            compare_extended(extended, options, outcome);
        }
    }
}

fn both<T>([legacy, candidate]: [Option<T>; 2]) -> Option<[T; 2]> {
    Some([legacy?, candidate?])
}

fn changed(nature: Nature, [legacy, candidate]: [Vec<u8>; 2]) -> Difference {
    Difference::new("$", Some(&legacy), Some(&candidate)).of_nature(nature)
}
