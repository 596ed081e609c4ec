//! Settles the two sides from the config and the command line.

use parity_files::Diagnostic;
use parity_report::Which;

use super::load::Loader;
use super::{Layer, Purpose, Request};
use crate::config::{Config, Server, Side};
use crate::coverage::CoverageRecipe;
use crate::frozen::Frozen;
use crate::scenario::{Case, Run, Source};
use crate::{command, values};

impl Loader<'_> {
    pub(super) fn sides(
        &mut self,
        request: &Request,
        config: &Config,
        layers: &[Layer],
        frozen: &Frozen,
    ) -> Option<[Side; 2]> {
        let cases = || layers.iter().flat_map(Layer::cases);
        if cases().next().is_none() {
            let wants_cases =
                request.commands.iter().any(Option::is_some) || request.purpose.stored_side().is_some();
            if self.errors.is_empty() && wants_cases {
                let error = Diagnostic::new("there are no scenario files to run the two commands on");
                self.errors.push(error.help("name scenario files, or add a layer with `scenarios`"));
            }
            return None;
        }
        let mut sides = Which::BOTH.map(|which| {
            let is_replaced = match request.purpose.stored_side() {
                Some(stored) => stored != which,
                _ => frozen.in_use && which == Which::Legacy,
            };
            let is_needed = !is_replaced && cases().any(|case| case.uses_command_of(which));
            let side = self.side(which, request.commands[which].as_deref(), config, is_needed);
            if !is_replaced && side.line.is_some() {
                self.check_kind(which, &side, cases());
            }
            side
        });
        if request.purpose == Purpose::Coverage {
            let recipe = &mut sides[Which::Legacy].coverage;
            match request.recipe.as_deref().map(CoverageRecipe::named) {
                Some(Ok(named)) => *recipe = Some(named),
                Some(Err(error)) => self.errors.push(error),
                None if recipe.is_some() => {}
                None => {
                    self.errors
                        .push(Diagnostic::new("nothing says how to measure legacy's code").help(format!(
                        "give `--recipe NAME`, or write `coverage: NAME` under `legacy`, with one of `{}`",
                        Vec::from_iter(CoverageRecipe::names()).join("`, `")
                    )))
                }
            }
        }
        let entries = sides.iter().flat_map(Side::commands).flat_map(|words| command::entries(words));
        for word in entries.filter(|word| !word.starts_with(['.', '/'])) {
            let holds_jars =
                word.strip_suffix("/*").is_some_and(|folder| self.place.root.join(folder).is_dir());
            if holds_jars || (word.contains(['.', '/']) && self.place.root.join(word).is_file()) {
                self.warnings.push(format!(
                    "a command looks for `{word}` in its sandbox; for the project's file, write `./{word}`"
                ));
            }
        }
        cases().for_each(|case| self.check_containers(case, &sides));
        Some(sides)
    }

    pub(super) fn side(
        &mut self,
        which: Which,
        flag: Option<&str>,
        config: &Config,
        is_needed: bool,
    ) -> Side {
        let name = which.key();
        let Some(flag) = flag else {
            if config.sides[which].is_none() && is_needed {
                let error = Diagnostic::new(format!("the cases need a `{name}` command")).help(format!(
                    "add `{name}: {{ command: ./program }}` to the config, or give `--{name} CMD`"
                ));
                match config.layers.iter().find_map(|layer| layer.scenarios.first()) {
                    Some((_, position)) => self.refuse_config(error.at(*position)),
                    None => self.errors.push(error),
                }
            }
            return config.sides[which].clone().unwrap_or_default();
        };
        self.record(name, flag);
        let refuse =
            |error: Diagnostic| Diagnostic { message: format!("--{name}: {}", error.message), ..error };
        let mut command =
            values::split_command(flag).map_err(|error| self.errors.push(refuse(error))).unwrap_or_default();
        // On a command line, `./` means the working folder, as it does in the shell.
        if self.place.working_folder != self.place.root {
            let anchored = |entry: &str| match command::is_relative(entry) {
                true => self.place.working_folder.join(entry).into(),
                false => entry.into(),
            };
            let words = command::rewrite(&command, anchored);
            command = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        }
        // It is the server too, for the cases that have requests.
        let ready = config.sides[which].as_ref().and_then(|side| side.server.as_ref()?.ready.clone());
        let server = Some(Server { command: command.clone(), ready, ..Server::default() });
        Side { command, server, ..Side::default() }
    }

    /// Refuses the first case that would start a program as a server, or a server as a program.
    fn check_kind<'c>(&mut self, which: Which, side: &Side, cases: impl Iterator<Item = &'c Case>) {
        for case in cases.filter(|case| case.runs_on(which)) {
            let is_lacking = |run: &&Run| {
                let lacks = if run.is_http() { side.server.is_none() } else { side.is_only_a_server };
                lacks && run.sides[which].command.is_none()
            };
            if let Some(run) = case.runs.iter().find(is_lacking) {
                let error = match run.is_http() {
                    true => Diagnostic::new(format!("this case has `http`, but {which} is not a server"))
                        .help(format!("give `{}` a `serve` or a `url` in the config", which.key())),
                    false => {
                        Diagnostic::new(format!("this case has no `http`, but {which} is only a server"))
                            .help(format!(
                                "add requests, or give `{}` a `command` in the config",
                                which.key()
                            ))
                    }
                };
                return self
                    .refuse(&self.place.root.join(&case.source.file), [error.on_line(case.source.line)]);
            }
        }
    }

    /// A container's processes are out of sight, and would read as none at all.
    /// On macOS, so would a daemon.
    fn check_containers(&mut self, case: &Case, sides: &[Side; 2]) {
        for which in Which::BOTH.into_iter().filter(|which| case.runs_on(*which)) {
            let in_container = sides[which].image.is_some();
            let counts_leftovers = case.sources().any(|source| *source == Source::LEFTOVERS)
                || case.expectations(which).any(|expect| expect.leftovers.is_some());
            let unseen = [
                (counts_leftovers && (in_container || cfg!(target_os = "macos")), Source::LEFTOVERS),
                (case.measures(&Source::PEAK_MEMORY, which) && in_container, Source::PEAK_MEMORY),
            ];
            if let Some((_, source)) = unseen.into_iter().find(|(is_used, _)| *is_used) {
                let error = Diagnostic::new(format!(
                    "`{source}` cannot be seen for {which}, which runs {}",
                    if in_container { "in a container" } else { "on macOS" }
                ));
                let error = error
                    .on_line(case.source.line)
                    .help("assert it for the other side alone, under `expect`");
                self.refuse(&self.place.root.join(&case.source.file), [error]);
            }
        }
    }
}
