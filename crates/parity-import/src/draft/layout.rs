//! Where each of a call's paths lies in the sandbox. No name that was made up for one run of the suite is left.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use parity_diff::Replacements;
use parity_evaluate::SANDBOX_PLACEHOLDER;

use super::paths::{self, Area, bytes};
use super::selection::Selection;
use crate::call::Call;
use crate::places::{Places, Root};
use crate::reason::{LeftOut, Reason};

const ROOT: &str = "${SANDBOX_ROOT}";
/// A sandbox has these already, and does not compare what is in the second.
const RESERVED: [&str; 2] = ["home", "tmp"];

pub(super) struct Layout<'a> {
    places: &'a Places,
    moves: Vec<Move>,
    /// Each made-up name, and its new one.
    renames: Vec<(String, String)>,
    /// The folder that holds the loose files, if there are any.
    pub(super) loose: Option<String>,
}

struct Move {
    real: PathBuf,
    /// Empty for the root, and otherwise with a `/` before it.
    inside: String,
    /// Whether `real` is the start of a name.
    is_open: bool,
}

/// Hands out `work`, `work2` and so on.
struct Names(HashSet<String>);

impl<'a> Layout<'a> {
    pub(super) fn of(call: &Call, places: &'a Places, selection: &Selection<'_>) -> Self {
        let points = Vec::from_iter(
            selection.mentions.iter().map(PathBuf::as_path).chain(selection.files.iter().copied()),
        );
        let mut layout = Self { places, moves: Vec::new(), renames: Vec::new(), loose: None };
        let area_of = |path: &Path| Area::of(path, call, places);
        let own = area_of(&call.cwd);
        let in_own =
            HashSet::from_iter(points.iter().copied().filter(|path| own.is_some() && area_of(path) == own));
        let mut names = Names(RESERVED.map(str::to_owned).into());
        if own.is_some() {
            layout.place_cwd(call, &in_own, &mut names);
        }
        let mut areas = Vec::from_iter(own);
        for area in points.iter().filter_map(|path| area_of(path)) {
            if areas
                .iter()
                .any(|known| *known == area || matches!(known, Area::Loose(_)) && known.holds(area.path()))
            {
                continue;
            }
            let inside = match &area {
                Area::Source(_) => names.take("source"),
                Area::Temporary(_) => names.take("work"),
                Area::Loose(path) => {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    let is_random = paths::ends_at_random(&name);
                    let new = names.take(if is_random { "file" } else { &name });
                    layout
                        .renames
                        .extend((is_random && name.len() > 5).then(|| (name.into_owned(), new.clone())));
                    format!("{}/{new}", layout.loose.get_or_insert_with(|| names.take("files")))
                }
            };
            let is_open = matches!(area, Area::Loose(_));
            layout.moves.push(Move { real: area.path().to_owned(), inside: format!("/{inside}"), is_open });
            areas.push(area);
        }
        points.into_iter().chain([&*call.cwd]).for_each(|path| layout.rename_in(path, call, &mut names));
        layout
    }

    /// Gives each made-up name in the path a plain one.
    fn rename_in(&mut self, path: &Path, call: &Call, names: &mut Names) {
        let is_below_a_move =
            |path: &&Path| self.moves.iter().any(|it| path.starts_with(&it.real) && *path != it.real);
        for path in Vec::from_iter(path.ancestors().filter(is_below_a_move)).into_iter().rev() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_a_caller = |digits: &&str| {
                digits.len() > 2 && digits.parse().is_ok_and(|pid| call.callers.contains(&pid))
            };
            let pid = name.split(|it: char| !it.is_ascii_digit()).find(is_a_caller);
            let is_made = call.before(path).is_some_and(|it| it.is_new && it.is_folder());
            let (old, new) = match (paths::made_up(&name), pid) {
                (Some(part), _) => (part, "temp".to_owned()),
                (_, Some(pid)) => (&*name, name.replace(pid, "pid")),
                _ if is_made && name.len() > 6 && paths::ends_at_random(&name) => (&*name, "temp".to_owned()),
                _ => continue,
            };
            if self.renames.iter().all(|(known, _)| known != old) {
                self.renames.push((old.to_owned(), names.take(&new)));
            }
        }
    }

    /// The innermost folder that holds the working folder and these paths becomes the sandbox root, if it can.
    fn place_cwd(&mut self, call: &Call, points: &HashSet<&Path>, names: &mut Names) {
        let mut folders = call.cwd.ancestors();
        let base =
            folders.find(|folder| points.iter().all(|path| path.starts_with(folder))).unwrap_or(&call.cwd);
        // The suite may have made the working folder inside its source folder.
        let is_made = |folder: &&Path| {
            let is_a_word =
                folder.file_name().is_some_and(|it| it.as_encoded_bytes().iter().all(u8::is_ascii_lowercase));
            matches!(self.places.root(folder), Some(Root::Source(_)))
                && !is_a_word
                && call.before(folder).is_some_and(|it| it.is_new)
        };
        let made = call.cwd.ancestors().take_while(|folder| *folder != base).filter(is_made).last();
        let all = points.iter().copied().chain([&*call.cwd]);
        let first: HashSet<_> = all
            .filter_map(|path| {
                Some(path.strip_prefix(base).ok()?.iter().next()?.to_string_lossy().into_owned())
            })
            .collect();
        // A listing of the sandbox root would show `home` and `tmp`. One of legacy's search for its code does not count.
        let mut children =
            call.files.iter().filter(|(path, file)| path.parent() == Some(base) && file.before.is_some());
        let has_all = children.all(|(path, _)| points.contains(path.as_path()));
        let is_whole = call.files.get(base).is_some_and(|it| (it.is_listed && has_all) || it.may_change);
        let inside = if is_whole || !first.is_disjoint(&names.0) {
            format!("/{}", names.take("work"))
        } else {
            String::new()
        };
        names.0.extend(first);
        self.moves.push(Move { real: base.to_owned(), inside, is_open: false });
        if let Some((made, above)) = made.and_then(|made| Some((made, self.inside(made.parent()?)?))) {
            let inside = Path::new("/").join(above).join(names.take("work")).to_string_lossy().into_owned();
            self.moves.push(Move { real: made.to_owned(), inside, is_open: false });
        }
    }

    /// From the sandbox root. `None` for a path that has no place there.
    pub(super) fn inside(&self, path: &Path) -> Option<String> {
        let holds = |it: &&Move| {
            if it.is_open { bytes(path).starts_with(bytes(&it.real)) } else { path.starts_with(&it.real) }
        };
        let Move { real, inside, .. } =
            self.moves.iter().filter(holds).max_by_key(|it| bytes(&it.real).len())?;
        let moved = [inside.as_bytes(), &bytes(path)[bytes(real).len()..]].concat();
        Some(String::from_utf8_lossy(&self.renamed(moved)).trim_start_matches('/').to_owned())
    }

    /// The text as a case has it, and whether a root must be expanded in it.
    pub(super) fn rewrite(&self, text: &[u8]) -> Result<(Vec<u8>, bool), LeftOut> {
        let written = Vec::from_iter(self.moves.iter().map(|it| format!("{ROOT}{}", it.inside)));
        let pairs =
            self.moves.iter().zip(&written).map(|(it, new)| (bytes(&it.real), it.is_open, new.as_bytes()));
        let text = paths::without_aliases(text, self.places);
        let moved = paths::replace(&text, &Vec::from_iter(pairs));
        let home = self.places.home.as_ref().map(|home| [bytes(home), b"/"].concat());
        let sources = self
            .places
            .roots()
            .filter(|root| matches!(root, Root::Source(_)))
            .map(|root| (bytes(root.path()), false));
        let private = Vec::from_iter(
            sources.chain([(bytes(&self.places.own), false)]).chain(home.as_deref().map(|it| (it, true))),
        );
        let stand_in = paths::occurrences(&text, &[(bytes(&self.places.own), false)])
            .first()
            .map(|_| bytes(&self.places.own));
        if let Some(folder) =
            stand_in.or(paths::occurrences(&moved, &private).first().map(|(_, index)| private[*index].0))
        {
            return Err(
                Reason::ForeignFile.because(format!("its input names `{}`", String::from_utf8_lossy(folder)))
            );
        }
        let has_root = moved != text;
        Ok((self.renamed(moved), has_root))
    }

    fn renamed(&self, text: Vec<u8>) -> Vec<u8> {
        let mut renames = Replacements::default();
        self.renames.iter().for_each(|(old, new)| renames.add(old.as_bytes(), new));
        if self.renames.is_empty() { text } else { renames.apply(&text).into_owned() }
    }

    /// Makes a path read the same whether legacy printed it in the suite or in a sandbox.
    pub(super) fn hide(&self, replacements: &mut Replacements) {
        let spellings = self
            .moves
            .iter()
            .map(|it| (&it.real, &it.real))
            .chain([(&self.places.project, &self.places.project)]);
        for (spelt, real) in spellings {
            let Some(inside) = self.inside(real) else { continue };
            let placeholder = format!("{SANDBOX_PLACEHOLDER}/{inside}").trim_end_matches('/').to_owned();
            let aliases = self
                .places
                .aliases
                .iter()
                .filter_map(|(alias, of)| Some(alias.join(spelt.strip_prefix(of).ok()?)));
            for spelt in aliases.chain([spelt.clone()]) {
                replacements.add(bytes(&spelt.components().collect::<PathBuf>()), &placeholder);
            }
        }
        self.renames.iter().for_each(|(old, new)| replacements.add(old.as_bytes(), new));
    }
}

impl Names {
    fn take(&mut self, name: &str) -> String {
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}{number}")));
        names.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}
