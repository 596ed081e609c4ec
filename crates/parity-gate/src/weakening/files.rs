//! Changes to the project's files that legacy is made of, that a case hands to it, or that a step runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parity_config::project::Project;
use parity_config::scenario::{Action, Case};
use parity_config::{Side, Step, command};
use parity_files::paths;
use parity_report::Which;

use super::Loosenings;

/// The files that differ from the base's, relative to the project root.
pub(super) struct Changed<'a>(BTreeSet<&'a Path>);

impl<'a> Changed<'a> {
    pub(super) fn of(names: impl Iterator<Item = &'a String>) -> Self {
        Self(names.map(Path::new).collect())
    }

    /// Whether it is such a file, a folder that holds one, or in a submodule that moved.
    /// The root itself would hold every change.
    pub(super) fn has(&self, path: impl AsRef<Path>) -> bool {
        let path = plain(path.as_ref());
        let next = self.0.range::<&Path, _>(&*path..).next();
        (path.file_name().is_some() && next.is_some_and(|file| file.starts_with(&path)))
            || path.ancestors().any(|folder| self.0.contains(folder))
    }
}

/// Making legacy agree with the candidate passes as well as the reverse.
pub(super) fn of_legacy(base: &Project, imports: &[String], changed: &Changed<'_>, found: &mut Loosenings) {
    let Some([legacy, candidate]) = sides(base) else { return };
    let mut own = of_side(legacy);
    // The folder in which legacy is built holds its sources, unless the candidate or the cases are there too.
    let scenarios = base.layers.iter().flat_map(|layer| &layer.files).map(PathBuf::from);
    let others: Vec<_> =
        of_side(candidate).into_iter().chain(build_folder(candidate)).chain(scenarios).collect();
    own.extend(build_folder(legacy).filter(|folder| others.iter().all(|other| !other.starts_with(folder))));
    own.extend(imports.iter().map(PathBuf::from));
    own.retain(|path| changed.has(path));
    for path in own.iter().filter(|path| !own.iter().any(|other| other != *path && other.starts_with(path))) {
        found.note("legacy", legacys_own(path), None, "");
    }
}

/// A step that only starts a script is changed by changing that script.
pub(super) fn of_steps(base: &Project, changed: &Changed<'_>, found: &mut Loosenings) {
    let candidate = base.sides.as_ref().map(|sides| &sides[Which::Candidate]);
    let tested: Vec<_> = candidate
        .iter()
        .flat_map(|side| side.commands())
        .flat_map(|words| command::entries(words))
        .flat_map(of_word)
        .collect();
    let of_layers = base.layers.iter().flat_map(|layer| &layer.steps);
    for step in of_layers.chain(candidate.into_iter().flat_map(Side::steps)) {
        for path in scripts(step).filter(|path| changed.has(path) && !tested.contains(path)) {
            found.note("step", format!("`{}`, which a step runs, changed", path.display()), None, "");
        }
    }
}

/// The project's files that a step starts as commands, or gives to a shell.
fn scripts(step: &Step) -> impl Iterator<Item = PathBuf> {
    let commands = step.run.iter().flat_map(|script| script.split(['\n', ';', '&', '|']));
    commands.filter_map(|command| {
        let mut words = command.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        let word = match words.find(|word| !word.contains('='))? {
            "sh" | "bash" | "source" | "." => words.next()?,
            word => Some(word).filter(|word| word.contains('/'))?,
        };
        let in_cwd = || plain(&Path::new(step.cwd.as_deref().unwrap_or_default()).join(word));
        Some(mentioned(word).pop().unwrap_or_else(in_cwd))
    })
}

/// `None` under `ref`, since legacy's paths then lead to another commit.
fn sides(base: &Project) -> Option<&[Side; 2]> {
    base.sides.as_ref().filter(|sides| sides[Which::Legacy].git_ref.is_none())
}

fn build_folder(side: &Side) -> Option<PathBuf> {
    Some(plain(side.build.as_ref()?.cwd.as_ref()?.as_ref()))
}

/// The kind and the message of each change. What `files` and `fixtures` copy is part of the case itself.
pub(super) fn of_case(base: &Project, case: &Case, changed: &Changed<'_>) -> Vec<(&'static str, String)> {
    let Some([_, candidate]) = sides(base) else { return Vec::new() };
    let mut own = BTreeSet::new();
    let mut given: BTreeSet<_> = case.setup.iter().flat_map(|script| mentioned(script)).collect();
    for run in &case.runs {
        let [legacy, other] = &run.sides;
        own.extend(legacy.command.iter().flat_map(|words| command::entries(words)).flat_map(of_word));
        // A search path that both sides have may as well lead to the candidate.
        let values = legacy
            .env
            .iter()
            .filter(|(name, it)| !command::is_search_path(name) || other.env.get(*name) != Some(it));
        let cues =
            run.cues.iter().filter_map(|cue| if let Action::Run(it) = &cue.action { Some(it) } else { None });
        let texts = legacy.argv.iter().chain(values.map(|(_, it)| it)).chain(&run.pipeline).chain(&run.setup);
        given.extend(texts.chain(cues).flat_map(|text| mentioned(text)));
    }
    let of_candidate = of_side(candidate);
    given.retain(|path| changed.has(path) && !of_candidate.contains(path));
    let own = own.iter().filter(|path| changed.has(path)).map(|path| ("legacy", legacys_own(path)));
    own.chain(given.iter().map(|path| ("case", format!("`{}`, which a case reads, changed", path.display()))))
        .collect()
}

fn legacys_own(path: &Path) -> String {
    format!("legacy's own `{}` changed", path.display())
}

fn of_side(side: &Side) -> BTreeSet<PathBuf> {
    let scripts = side.steps().filter(|step| step.cwd.is_none()).filter_map(|step| step.run.as_deref());
    let words = side
        .commands()
        .flat_map(|words| command::entries(words))
        .chain(scripts.flat_map(str::split_whitespace));
    let variables = side.env.values().flat_map(|value| mentioned(value));
    words
        .flat_map(of_word)
        .chain(variables)
        .chain(side.artifact.iter().map(|it| plain(it.as_ref())))
        .collect()
}

fn of_word(word: &str) -> Vec<PathBuf> {
    if command::is_relative(word) {
        // Java's `lib/*` stands for the jars in that folder.
        vec![plain(word.strip_suffix("/*").unwrap_or(word).as_ref())]
    } else {
        mentioned(word)
    }
}

/// What follows each `PROJECT_ROOT`: to the end of the text, since a name may have spaces, and to that of a shell's word.
fn mentioned(text: &str) -> Vec<PathBuf> {
    let rests = text.split("PROJECT_ROOT").skip(1);
    let rests = rests.filter_map(|rest| rest.trim_start_matches(['}', '"']).strip_prefix('/'));
    let readings = rests.flat_map(|rest| {
        let word = rest.split(|it: char| it.is_whitespace() || "\"'`:;,|&<>()".contains(it)).next();
        [Some(rest), rest.split(['"', '\'']).next(), word].into_iter().flatten()
    });
    // A glob or a variable may stand for anything in its folder.
    let fixed = |path: &str| -> PathBuf {
        path.split('/').take_while(|part| !paths::is_glob(part) && !part.contains('$')).collect()
    };
    readings.map(|path| plain(&fixed(path))).collect()
}

fn plain(path: &Path) -> PathBuf {
    paths::confine(path).unwrap_or_else(|| path.to_owned())
}
