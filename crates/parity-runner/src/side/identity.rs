//! Says what each side really is.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use parity_config::scenario::Case;
use parity_config::{Allow, command};
use parity_diff::Identity;
use parity_files::paths;
use parity_report::{CaseReport, EvidenceKind, SideReport, Sides, Which};

use super::words::{resolve, with_jars};
use super::{Prepared, Session};
use crate::{BuildArtifact, Context};

/// `cases` has one report for each of the project's cases.
pub(crate) fn report(session: &Session<'_>, cases: &[CaseReport]) -> Sides {
    let project = session.context.project;
    let is_live_twin =
        |(case, report): (&Case, &CaseReport)| report.frozen_from.is_none() && session.is_one_program(case);
    let are_twins = session.sides.iter().all(|side| side.is_ready)
        && session.are_twins()
        && project.cases().zip(cases).any(is_live_twin);
    let [legacy, candidate] = session.sides.each_ref().map(|prepared| {
        let started = project.cases().zip(cases).filter(|(_, report)| report.side(prepared.which).is_some());
        let started =
            started.filter(|(_, report)| prepared.which == Which::Candidate || report.frozen_from.is_none());
        let allowances: BTreeMap<Vec<String>, &Allow> =
            started.map(|(case, _)| (case.options.allow.phrases().collect(), &case.options.allow)).collect();
        SideReport {
            evidence: if are_twins || prepared.side.is_synthetic {
                EvidenceKind::Synthetic
            } else {
                EvidenceKind::Production
            },
            confinement: allowances
                .values()
                .map(|allow| session.confinement(prepared.which, allow))
                .reduce(|left, right| left.and(&right)),
            ..prepared.report.clone()
        }
    });
    Sides { legacy, candidate }
}

impl Prepared<'_> {
    /// Records the program's file and the files in its command and on its search paths, as they are once it is built.
    pub(crate) fn identify(&mut self, context: &Context<'_>) {
        self.is_ready = true;
        if let Some(program) =
            self.find(context, &self.side.command).and_then(|program| program.canonicalize().ok())
        {
            self.report.sha256 = digest(&program);
            self.report.program = Some(paths::relative(&self.root, &program));
        }
        let artifact = self.side.artifact.as_ref().map(|path| BuildArtifact { path: self.root.join(path) });
        self.report.artifact = artifact.and_then(|artifact| artifact.sha256().ok());
        let entries = command::entries(&self.side.command).skip(usize::from(self.image.is_none()));
        let named = entries.filter_map(command::path_in_project).chain(self.search_paths());
        let files = named.flat_map(|path| with_jars(self.root.join(path)));
        self.report.files =
            files.filter_map(|file| Some((paths::relative(&self.root, &file), digest(&file)?))).collect();
    }

    /// `None` for a program in an image.
    pub(super) fn find(&self, context: &Context<'_>, command: &[String]) -> Option<PathBuf> {
        let env = context.project.surroundings.0[self.which].clone();
        let changes =
            context.environment.for_step(&self.side.env.clone().into_iter().chain(env).collect(), &self.root);
        let name = resolve(command.first().filter(|_| self.side.image.is_none())?, self.roots(None));
        context.environment.find_program(&name, &changes, Path::new("/"))
    }

    /// `output` is what the side's `version` script printed.
    pub(crate) fn learn_version(&mut self, output: &str, pinned: Option<&str>) -> Result<(), String> {
        let lines = || output.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines().find(|line| line.contains(|it: char| it.is_ascii_digit())).or(lines().next());
        let first = first.ok_or("it printed no version")?;
        self.report.version = Some(format!("{first:.200}"));
        match pinned {
            // Later lines name other things, such as a licence's version.
            Some(pinned) if !names_version(first, pinned) => {
                Err(format!("{} is `{first:.200}`, but its version is pinned to `{pinned}`", self.which))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn version(&self) -> Option<String> {
        self.report.version.clone()
    }

    /// Of its settings and of the project's files in its command and on its search paths. `None` when it, or one of those, is gone.
    pub(crate) fn origin(&self) -> Option<&str> {
        self.origin.get_or_init(|| self.work_out_origin()).as_deref()
    }

    fn work_out_origin(&self) -> Option<String> {
        let side = self.side;
        let settings = [&side.argv0, &side.image, &side.git_ref].map(Identity::of);
        let mut origin = Identity::of(&side.command)
            .and(Identity::of(settings))
            .and(Identity::of(side.env.iter().flat_map(|(name, value)| [name, value])));
        origin = side.commands().skip(1).map(Identity::of).fold(origin, Identity::and);
        // What a build makes need not be the same twice.
        let is_source = side.git_ref.is_none() && side.build.is_none();
        let found = |path| with_jars(self.root.join(path));
        let searched = self.search_paths().flat_map(found).filter(|file| file.is_file());
        for file in side
            .commands()
            .flat_map(|words| command::paths_in_project(words))
            .flat_map(found)
            .chain(searched)
            .filter(|_| is_source)
        {
            origin = origin.and(if file.is_dir() { String::new() } else { digest(&file)? });
        }
        (!side.command.is_empty()).then(|| format!("{:.32}", origin.to_hex()))
    }
}

pub(super) fn digest(file: &Path) -> Option<String> {
    let content = File::open(file.is_file().then_some(file)?).ok()?;
    Some(Identity::of_content(content).ok()?.0.to_hex())
}

/// `9.1` is in `sort 9.1` and in `v9.1.2`, but not in `9.10` or `1.9.1`.
fn names_version(line: &str, pinned: &str) -> bool {
    line.match_indices(pinned).any(|(at, _)| {
        let (before, after) = (&line[..at], &line[at + pinned.len()..]);
        !before.trim_end_matches('.').ends_with(|it: char| it.is_ascii_digit())
            && !after.starts_with(|it: char| it.is_ascii_alphanumeric())
    })
}
